package jcollect.events.formula;

import java.util.Optional;
import java.util.function.ToDoubleFunction;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Run;

/** The facts of a machine and a run that a formula may name. */
public enum Constant {
  LINE_BYTES("bytes in a cache line"),
  L1D_SIZE("bytes in the first-level data cache"),
  L2_SIZE("bytes in the second-level cache"),
  LLC_SIZE("bytes in the last-level cache"),
  WALL_TIME("seconds from the command's start to its end; unknown when only simulated"),
  THREADS("threads in the processes that are reported on"),
  CPUS("processors that the run was allowed"),
  SVE_BITS("bits in an Arm scalable vector; 128 where there are none");

  private final String about;

  Constant(String about) {
    this.about = about;
  }

  public String about() {
    return about;
  }

  public static Optional<Constant> named(String name) {
    for (Constant constant : values()) {
      if (constant.name().equalsIgnoreCase(name)) {
        return Optional.of(constant);
      }
    }
    return Optional.empty();
  }

  /** The value for a profile of which {@code threads} are reported on; NaN where unknown. */
  public double value(Profile profile, int threads) {
    Run run = profile.run();

    return switch (this) {
      case LINE_BYTES -> cache(run, "L1D", CacheLevel::lineBytes);
      case L1D_SIZE -> cache(run, "L1D", CacheLevel::bytes);
      case L2_SIZE -> cache(run, "L2", CacheLevel::bytes);
      case LLC_SIZE -> cache(run, "LLC", CacheLevel::bytes);
      case WALL_TIME -> profile.nativeEnding().map(profile.spans()::wallSeconds).orElse(Double.NaN);
      case THREADS -> profile.knowsThreads() ? threads : Double.NaN;
      case CPUS -> run.host().cpus() == 0 ? Double.NaN : run.host().cpus();
      case SVE_BITS -> run.host().vectorBits() == 0 ? Double.NaN : run.host().vectorBits();
    };
  }

  private static double cache(Run run, String name, ToDoubleFunction<CacheLevel> figure) {
    for (CacheLevel level : run.isSimulated() ? run.simulatedCaches() : run.host().caches()) {
      if (level.name().equals(name)) {
        return figure.applyAsDouble(level);
      }
    }
    return Double.NaN;
  }
}
