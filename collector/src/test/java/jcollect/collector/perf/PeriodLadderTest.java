package jcollect.collector.perf;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class PeriodLadderTest {
  private static final long MILLISECOND = 1_000_000;

  /** A counter that is looked at every 10 ms, and whose rungs each keep their own remainder. */
  private static final class Run {
    final PeriodLadder ladder = new PeriodLadder(4_000_037, 8, MILLISECOND);
    final long[] carried = new long[ladder.rungs()];
    long count;
    long millis;
    int rung;
    int moves;
    long samples;

    /** Returns the weight of the samples that fall within the phase. */
    long phase(long length, long eventsPerMillisecond) {
      long weight = 0;
      for (long end = millis + length; millis < end; ) {
        count += eventsPerMillisecond;
        carried[rung] += eventsPerMillisecond;
        long taken = carried[rung] / ladder.period(rung);
        carried[rung] %= ladder.period(rung);
        samples += taken;
        weight += taken * ladder.period(rung);
        if (++millis % 10 == 0) {
          int next = ladder.observe(new Reading(count, 0, millis * MILLISECOND, 0));
          moves += next == rung ? 0 : 1;
          rung = next;
        }
      }
      return weight;
    }
  }

  @Property(tries = 200)
  void anySteadyRateSettlesNearTheInterval(
      @ForAll @DoubleRange(min = 1.3, max = 6.9) double digits) {
    Run run = new Run();
    run.phase(1000, Math.round(Math.pow(10, digits)));
    long before = run.samples;
    run.phase(1000, Math.round(Math.pow(10, digits)));
    assertTrue(
        run.samples - before >= 250 && run.samples - before <= 2001,
        run.samples - before + " a second");
  }

  @Test
  void aQuietPhaseBetweenBurstsGetsItsOwnWeight() {
    Run run = new Run();
    long heavy = 0;
    long light = 0;
    for (int round = 0; round < 600; round++) {
      heavy += run.phase(3, 1000);
      light += run.phase(30, 10);
    }
    assertEquals(1_800_000, (double) heavy, 0.02 * 1_800_000);
    assertEquals(180_000, (double) light, 0.03 * 180_000);
  }

  @Test
  void anEventThatNeverHappensStaysWhereAFloodCannotReachIt() {
    Run run = new Run();
    run.phase(5000, 0);
    assertEquals(0, run.moves);
  }

  @Test
  void aFloodEndsAtTheNextLookAndIsNotInvitedAgain() {
    Run run = new Run();
    run.phase(2000, 20);
    assertEquals(37, run.ladder.period(run.rung));
    run.phase(10, 1_000_000);
    long before = run.samples;
    int moves = run.moves;
    for (int round = 0; round < 20; round++) {
      run.phase(500, 1_000_000);
      run.phase(500, 20);
    }
    assertTrue(run.samples - before <= 4 * 20_000, run.samples - before + " samples");
    assertTrue(run.moves - moves <= 1, run.moves + " moves");
  }

  @Property(tries = 200)
  void aPeriodIsTheNextPrime(@ForAll @LongRange(min = 3, max = 20_000_000_000L) long wanted) {
    assertEquals(
        BigInteger.valueOf(wanted - 1).nextProbablePrime().longValue(),
        Counter.primePeriod((double) wanted));
  }
}
