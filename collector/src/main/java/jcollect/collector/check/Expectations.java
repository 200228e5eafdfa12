package jcollect.collector.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import jcollect.collector.linux.Libc;
import jcollect.collector.machine.Machine;
import jcollect.events.profile.CacheLevel;

/** The trials of {@code -check-events}: for each piece of known work, what each event must read. */
final class Expectations {
  /** In place of a count: the time that the thread's own clock gives. */
  static final double THREAD_CLOCK = -1;

  private static final double EXACT = 0.01;
  private static final double ROUGH = 0.3;
  private static final int LARGEST_BLOCK_BYTES = 1 << 30;

  private Expectations() {}

  /**
   * One trial.
   *
   * @param tolerance as a fraction of the expected count, or of the steps where that is 0
   * @param perStep by standard event
   */
  record Trial(
      String about,
      long steps,
      double tolerance,
      Supplier<KnownWork> work,
      Map<String, Double> perStep) {}

  static List<Trial> of(Machine machine) {
    Map<String, Long> sizes = new HashMap<>();
    machine.caches().forEach(level -> sizes.put(level.name(), level.bytes()));
    long last = sizes.getOrDefault("LLC", 32L << 20);
    int beyondAll =
        (int) Math.min(LARGEST_BLOCK_BYTES, Long.highestOneBit(Math.max(16 << 20, 8 * last)));
    List<Trial> trials = new ArrayList<>();
    trials.add(
        new Trial(
            "a countdown",
            50_000_000,
            EXACT,
            KnownWork::countdown,
            Map.of("INST_RETIRED", 2.0, "BRANCHES", 1.0, "BRANCH_MISSES", 0.0)));
    trials.add(
        new Trial(
            "dependent additions",
            10_000_000,
            ROUGH,
            KnownWork::chainOfAdditions,
            Map.of("CPU_CLK_UNHALTED", 8.0, "CPU_TIME", THREAD_CLOCK)));
    trials.add(
        new Trial(
            "random branches",
            4_000_000,
            0.1,
            KnownWork::coinTosses,
            Map.of("BRANCH_MISSES", 0.5)));
    trials.add(
        new Trial(
            "first touches of pages",
            2000,
            EXACT,
            () -> KnownWork.firstTouches(2000),
            Map.of("PAGE_FAULTS", 1.0, "MINOR_FAULTS", 1.0, "MAJOR_FAULTS", 0.0)));
    for (int elements : new int[] {1, 2, 4}) {
      trials.add(
          new Trial(
              "additions of " + elements + " at a time",
              4_000_000,
              0.05,
              () -> KnownWork.floatingAdditions(elements),
              Map.of(
                  "FP_OPS",
                  (double) elements,
                  "FP_FIXED_OPS",
                  (double) elements,
                  "FP_INST_X" + elements,
                  1.0)));
    }
    // A level's event must also stay still while the data fits there, or it counts some other
    // level.
    trials.add(
        chase(
            8 << 10,
            true,
            Map.of(
                "L1D_REFS",
                1.0,
                "L1D_MISSES",
                0.0,
                "L2_REFS",
                0.0,
                "DTLB_REFS",
                1.0,
                "DTLB_MISSES",
                0.0)));
    long second = sizes.getOrDefault("L2", sizes.getOrDefault("LLC", 0L));
    if (second >= 8 * sizes.getOrDefault("L1D", 64L << 10)) {
      trials.add(
          chase(
              (int) Long.highestOneBit(second / 2),
              true,
              Map.of("L1D_MISSES", 1.0, "L2_MISSES", 0.0, "LLC_MISSES", 0.0)));
    }
    if (sizes.containsKey("L2") && last >= 16 * second) {
      trials.add(chase((int) Long.highestOneBit(4 * second), true, Map.of("LLC_MISSES", 0.0)));
    }
    trials.add(
        chase(
            beyondAll,
            true,
            Map.of(
                "L1D_MISSES",
                1.0,
                "L2_REFS",
                1.0,
                "L2_MISSES",
                1.0,
                "LLC_REFS",
                1.0,
                "LLC_MISSES",
                1.0)));
    trials.add(chase(256 << 20, false, Map.of("DTLB_MISSES", 1.0)));
    trials.add(
        new Trial(
            "jumps to new lines",
            1 << 18,
            0.5,
            () -> KnownWork.jumps(1 << 18, KnownWork.LINE_BYTES),
            Map.of("L1I_MISSES", 1.0)));
    int page = Libc.getpagesize();
    int pages = (64 << 20) / page;
    trials.add(
        new Trial(
            "jumps to new pages",
            pages,
            0.5,
            () -> KnownWork.jumps(pages, page),
            Map.of("ITLB_MISSES", 1.0)));
    return trials;
  }

  private static Trial chase(int bytes, boolean hugePages, Map<String, Double> perStep) {
    String about =
        "random loads in " + CacheLevel.size(bytes) + (hugePages ? "" : " of small pages");
    return new Trial(
        about, 1_000_000, ROUGH, () -> KnownWork.pointerChase(bytes, hugePages), perStep);
  }
}
