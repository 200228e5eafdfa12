package jcollect.analysis.advice;

import java.util.Optional;
import jcollect.analysis.bounds.Bound;
import jcollect.analysis.bounds.Load;
import jcollect.analysis.code.Mix;
import jcollect.analysis.nest.Orders;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.source.Syntax;
import jcollect.events.profile.Gist;

/**
 * The flag or the {@code restrict} that would let the compiler vectorise a loop which the core
 * holds back.
 */
record CompilerRemedies(Dataset data, HotLoop loop) {
  /** What is left of code's time in the core, once it is optimised. */
  private static final double OPTIMISED = 1.0 / 3;

  Optional<Entry> entry() {
    Load load = loop.load();
    Bound bound = load.bound();
    if (bound.kind() != Bound.Kind.CORE && !bound.level().equals("L1D")) {
      return Optional.empty();
    }
    Gains gains = new Gains(loop);
    if (data.profile().locations().get(loop.locations.nextSetBit(0)).unoptimised()) {
      return Optional.of(
          entry(
              Finding.Remedy.FLAG,
              (loop.time() - gains.stalled()) * (1 - OPTIMISED),
              "It was compiled without optimisation.",
              "Build it with `-O2` or `-O3`."));
    }
    Optional<Gist.Obstacle> said =
        data
            .commentary()
            .at(loop.frame.file(), loop.frame.line(), loop.frame.fullName()::equals)
            .stream()
            .flatMap(remark -> remark.gist().obstacle().stream())
            .findFirst()
            .filter(any -> load.mix().vectorBits() == 0 || bound.is(Bound.InCore.CHAIN));
    boolean waitsForItsSum =
        bound.is(Bound.InCore.CHAIN)
            && load.mix().turn().filter(Mix.Turn::chainsArithmetic).isPresent()
            && loop.source()
                .filter(nest -> new Orders(nest).sums() && nest.stridedBy(0).isEmpty())
                .isPresent();
    String evidence =
        said.map(obstacle -> "The compiler did not vectorise it: " + obstacle.words() + ".")
            .orElse(
                "Each addition to its sum waits for the one before, since the compiler may not"
                    + " change their order.");
    return said.or(() -> Optional.of(Gist.Obstacle.ROUNDING).filter(any -> waitsForItsSum))
        .map(
            obstacle ->
                entry(
                    obstacle == Gist.Obstacle.OVERLAP
                        ? Finding.Remedy.RESTRICT
                        : Finding.Remedy.FLAG,
                    gains.ofVectorising(),
                    evidence,
                    remedy(obstacle)));
  }

  private Entry entry(Finding.Remedy remedy, double gain, String evidence, String advice) {
    return Entry.of(loop, Optional.empty(), "", remedy, gain, evidence, advice);
  }

  /** A second directive over a loop would not compile. */
  private String asSimd(String clause, boolean fortran) {
    return loop.source().filter(nest -> nest.hasDirective(0)).isPresent()
        ? "see that its OpenMP directive has `simd"
            + clause
            + (fortran ? "` after `do`" : "` after `for`")
        : "put " + (fortran ? "`!$omp simd" : "`#pragma omp simd") + clause + "` over the loop";
  }

  private String remedy(Gist.Obstacle obstacle) {
    boolean fortran = Syntax.of(loop.frame.file()) == Syntax.FORTRAN;
    return switch (obstacle) {
      case OVERLAP ->
          "If its arrays never overlap, say so: "
              + (fortran
                  ? "pass them as plain arguments in the place of pointers"
                  : "declare their pointers `restrict` (in C++, `__restrict`)")
              + ", or "
              + asSimd("", fortran)
              + " and build with `-fopenmp-simd`.";
      case ROUNDING ->
          "Let the sum be taken in another order: "
              + asSimd(" reduction(+:SUM)", fortran)
              + ", with a scalar as its sum, and build with"
              + " `-fopenmp-simd`; or build this file with `-fassociative-math -fno-signed-zeros"
              + " -fno-trapping-math`. That changes the rounding.";
      case ERRNO ->
          "Build with `-fno-math-errno`, unless the program reads `errno` after its mathematical"
              + " functions.";
    };
  }
}
