package jcollect.analysis.advice;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import jcollect.analysis.bounds.Bound;
import jcollect.analysis.bounds.Waits;
import jcollect.analysis.code.Mix;
import jcollect.analysis.naming.DataArray;
import jcollect.analysis.nest.Header;
import jcollect.analysis.nest.Nest;
import jcollect.analysis.nest.Reference;
import jcollect.analysis.query.MissCosts;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.source.Syntax;
import jcollect.events.profile.Speeds;

/** The remedies that leave a loop's order and its data's layout as they are. */
final class MemoryRemedies {
  private static final long HUGE_PAGE_BYTES = 2 << 20;
  private static final long LEAST_BUFFER_BYTES = 128 << 10;
  private static final int FEWEST_BLOCKS = 3;
  private static final int NEAREST = 4;
  private static final int FARTHEST = 64;

  private final HotLoop loop;
  private final MissCosts costs;
  private final boolean fortran;

  MemoryRemedies(HotLoop loop, MissCosts costs) {
    this.loop = loop;
    this.costs = costs;
    fortran = Syntax.of(loop.frame.file()) == Syntax.FORTRAN;
  }

  private Optional<Walk> withMost(ToDoubleFunction<Walk> figure) {
    return loop.walks.stream()
        .filter(walk -> figure.applyAsDouble(walk) > 0)
        .max(Comparator.comparingDouble(figure));
  }

  /**
   * For a gather whose addresses are known early, and whose misses do not overlap by themselves.
   */
  Optional<Entry> prefetch() {
    Bound bound = loop.load().bound();
    int level = Speeds.LEVELS.indexOf(bound.level());
    Nest nest = loop.source().orElse(null);
    Walk walk =
        withMost(each -> each.stride().isEmpty() ? costs.exposed(each.counts(), 2) : 0)
            .orElse(null);
    if (bound.kind() != Bound.Kind.LATENCY
        || level < 2
        || nest == null
        || walk == null
        || loop.load().mix().turn().filter(Mix.Turn::chasesPointers).isPresent()) {
      return Optional.empty();
    }
    Reference element =
        nest.elements().stream()
            .filter(each -> each.isIndirect() && nest.mover(each).isPresent())
            .findFirst()
            .orElse(null);
    if (element == null) {
      return Optional.empty();
    }
    Waits waits = new Waits(loop.load());
    double gain =
        new Gains(loop).ofWalks(List.of(walk), 1 - waits.overlap() / costs.speeds().overlap());
    double turnNanos = 1e9 * (loop.time() - gain) / costs.event(walk.counts(), "L1D_REFS");
    long turns = (long) Math.ceil(costs.speeds().levels().get(level).latencyNanos() / turnNanos);
    long distance = Math.max(NEAREST, Math.min(FARTHEST, 4 * Long.highestOneBit(turns)));
    Header header = nest.mover(element).orElseThrow();
    String ahead = header.ahead(element.text(), distance);
    return Optional.of(
        Entry.of(
            loop,
            Optional.of(walk),
            bound.level(),
            Finding.Remedy.PREFETCH,
            gain,
            bound.evidence(),
            "Prefetch "
                + distance
                + " iterations ahead: begin the body of the `"
                + header.index()
                + "` loop with "
                + (fortran
                    ? "`call mm_prefetch("
                        + ahead
                        + ")` (Intel), or a call of a C routine that has `__builtin_prefetch` and"
                        + " is inlined with -flto"
                    : "`__builtin_prefetch(&" + ahead + ");`")
                + ". Leave it out of the last "
                + distance
                + " iterations, or the index is read past its end."));
  }

  Optional<Entry> hugePages() {
    Optional<Walk> walk = withMost(each -> costs.event(each.counts(), "DTLB_MISSES"));
    if (walk.filter(each -> each.array.bytes() < 2 * HUGE_PAGE_BYTES).isPresent()
        || !(new Waits(loop.load()).walks() > 0)) {
      return Optional.empty();
    }
    Waits waits = new Waits(loop.load());
    String name = walk.map(each -> each.array.quoted()).orElse("its large arrays");
    boolean isStatic = walk.filter(each -> each.array.isStatic()).isPresent();
    return Optional.of(
        Entry.of(
            loop,
            walk,
            "DTLB",
            Finding.Remedy.HUGEPAGES,
            Math.min(waits.walks(), waits.stalled()),
            Numbers.amount(loop.load().figure("DTLB_MISSES"), "", true)
                + " of its accesses miss the TLB, and wait for a walk of the page table.",
            "Give "
                + name
                + " huge pages: align it to 2 MiB, and call `madvise(start, bytes, MADV_HUGEPAGE)`"
                + " before its first use."
                + (isStatic
                    ? ""
                    : " Or run with `GLIBC_TUNABLES=glibc.malloc.hugetlb=1` (glibc 2.35 or later).")
                + " Transparent huge pages must not be set to `never`."));
  }

  /** Takes the seconds that the kernel took for each line that was used for the first time. */
  Optional<Entry> reuse(double secondsForALine) {
    Walk walk =
        withMost(each -> isMadeAgain(each) ? costs.event(each.counts(), "LLC_COLD") : 0)
            .orElse(null);
    if (walk == null) {
      return Optional.empty();
    }
    DataArray array = walk.array;
    long blocks = array.reach() / array.bytes();
    double lines =
        loop.on(array).stream().mapToDouble(each -> costs.event(each.counts(), "LLC_COLD")).sum();
    return Optional.of(
        Entry.of(
            loop,
            Optional.of(walk),
            "",
            Finding.Remedy.REUSE,
            secondsForALine * lines * (1 - 1.0 / (double) blocks),
            array.quoted()
                + " ("
                + Numbers.bytes(array.bytes())
                + ") is allocated "
                + Numbers.of(blocks, "time")
                + " at "
                + array.origin()
                + ", and the kernel faults in and clears its pages each time that this loop first"
                + " writes them.",
            "Allocate "
                + array.quoted()
                + " once, and use it again. Or keep freed memory in the process: run with"
                + " `GLIBC_TUNABLES=glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4294967296`."));
  }

  /** Blocks that are kept side by side span as much as they hold. */
  private static boolean isMadeAgain(Walk walk) {
    DataArray array = walk.array;
    return array.bytes() >= LEAST_BUFFER_BYTES
        && array.reach() >= FEWEST_BLOCKS * array.bytes()
        && !walk.accesses.isEmpty()
        && 2 * (walk.highest() - walk.lowest()) < array.reach();
  }
}
