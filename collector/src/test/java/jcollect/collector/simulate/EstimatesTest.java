package jcollect.collector.simulate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcollect.collector.simulate.Estimates.Cell;
import jcollect.collector.simulate.Estimates.Work;
import jcollect.events.profile.SampleBatch;
import org.junit.jupiter.api.Test;

/** One load, of which windows that each stand for 1,000 have seen a part. */
class EstimatesTest {
  private static final List<String> COUNTERS =
      List.of("INST_RETIRED", "L2_MISSES", "LLC_MISSES", "MODEL_TIME", "MODEL_CORE_TIME");
  private static final int INSTRUCTIONS = 0;
  private static final int OUTER = 1;
  private static final int LAST = 2;
  private static final int TIME = 3;
  private static final long MISS_NANOS = 100;
  private static final Cell LOAD = new Cell(0, 0, 0, 0, 64, -1);

  private final long[] counts = new long[COUNTERS.size()];
  private final long[][] deviations = new long[COUNTERS.size()][SampleBatch.DEVIATIONS];
  private final Estimates estimates =
      new Estimates(
          COUNTERS,
          (cell, measure, count, own) -> {
            counts[measure] += count;
            Arrays.setAll(deviations[measure], kind -> deviations[measure][kind] + own[kind]);
          });

  /** A turn takes a nanosecond, and a miss is one of all levels. With weight 0 it is a glimpse. */
  private void window(long weight, long turns, long misses) {
    estimates.beginWindow(true);
    estimates.setWeights(weight, weight);
    estimates.addTraced(
        LOAD,
        new Work(turns, turns, turns, misses, misses, 0),
        new long[] {turns, misses, misses, turns + MISS_NANOS * misses, turns});
  }

  private void runUnseen(long turns) {
    estimates.addUntraced(LOAD, Work.untraced(turns, turns, 0), new long[] {turns, 0, 0, 0, 0});
    estimates.settle(true);
  }

  private double top(int measure) {
    return (double) counts[measure]
        + 1.96 * Math.sqrt(Arrays.stream(deviations[measure]).mapToDouble(d -> 1.0 * d * d).sum());
  }

  @Test
  void theEntryOfALoopThatSpinsBetweenWindowsDoesNotStandForAllItsTurns() {
    window(1000, 2, 2);
    runUnseen(100_000_000);

    assertEquals(100_000_000, counts[INSTRUCTIONS]);
    assertEquals(2 * 4 * 1000, counts[OUTER]);
    assertEquals(2 * 4 * 1000, counts[LAST]);
    assertEquals((double) (100_000_000 + MISS_NANOS * counts[LAST]), (double) counts[TIME], 1);
    assertEquals(100_000_000, top(LAST), 100_000);
  }

  @Test
  void norDoesOneThatWasOnlyGlimpsed() {
    window(0, 1, 1);
    runUnseen(100_000_000);

    assertEquals(4 * 256, counts[LAST]);
  }

  @Test
  void aFewMissesOfCodeThatWindowsSawInProportionAreScaledInFull() {
    window(1000, 50_000, 2);
    window(1000, 50_000, 3);
    runUnseen(100_000_000);

    assertEquals(5_000, counts[LAST]);
    assertEquals(0, deviations[LAST][SampleBatch.UNSEEN]);
  }

  @Test
  void manyMissesGiveTheirRateHoweverLittleOfTheLoopWasSeen() {
    window(1000, 800, 100);
    runUnseen(800_000_000);

    assertEquals(100_000_000, counts[LAST]);
  }

  @Test
  void oneWindowLeavesAMissRateUncertain() {
    window(1000, 80_000, 10_000);
    runUnseen(80_000_000);

    double rateError =
        Math.sqrt(
                IntStream.range(0, SampleBatch.DEVIATIONS)
                    .mapToDouble(
                        kind ->
                            Math.pow(
                                (double) (deviations[LAST][kind] - deviations[OUTER][kind]), 2))
                    .sum())
            / (double) counts[OUTER];
    assertTrue(rateError > 0.25, () -> "" + rateError);
  }
}
