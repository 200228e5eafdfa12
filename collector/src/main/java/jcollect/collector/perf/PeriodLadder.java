package jcollect.collector.perf;

/**
 * Chooses among a few fixed periods of one event, so that its samples come at about the interval
 * asked for.
 *
 * <p>The kernel's frequency mode would do that too, but wrongly: its period lags behind the rate,
 * so a quiet phase is charged for the end of a busy one, or passed over. With a fixed period every
 * event has the same chance of being sampled. The period of a running thread's event cannot be
 * changed, so each rung is an event of its own, and one of them is enabled at a time.
 */
final class PeriodLadder {
  /** Intel's driver refuses periods under 32. */
  private static final long SHORTEST_PERIOD = 37;

  private static final double SMALLEST_STEP = 8;
  private static final double LARGEST_STEP = 256;

  /** A rung is chosen if it would take at most this many samples in an interval... */
  private static final double SAMPLES_TO_ENTER = 2;

  /** ...and left when it takes more than this many, and some to spare. */
  private static final double SAMPLES_TO_LEAVE = 4;

  private static final double SPARE_SAMPLES = 100;
  private static final long FIRST_PATIENCE_INTERVALS = 10;
  private static final long LONGEST_PATIENCE_INTERVALS = 10_000;

  private final long[] periods;
  private final double intervalNanos;
  private int rung;
  private double patienceIntervals = FIRST_PATIENCE_INTERVALS;
  private Reading previous = Reading.NOTHING;
  private Reading windowStart = Reading.NOTHING;

  /** Starts at the longest period, which is safe at any rate, and has at most so many rungs. */
  PeriodLadder(long longestPeriod, int mostRungs, long intervalNanos) {
    this.intervalNanos = (double) intervalNanos;
    double range = Math.max(1, longestPeriod / (double) SHORTEST_PERIOD);
    int steps = (int) Math.min(mostRungs - 1, Math.ceil(Math.log(range) / Math.log(SMALLEST_STEP)));
    double step = steps == 0 ? 1 : Math.min(LARGEST_STEP, Math.pow(range, 1.0 / steps));
    periods = new long[steps + 1];
    periods[0] = longestPeriod;
    for (int i = 1; i <= steps; i++) {
      periods[i] = Counter.primePeriod(longestPeriod / Math.pow(step, i));
    }
  }

  int rungs() {
    return periods.length;
  }

  long period(int index) {
    return periods[index];
  }

  /** Takes the event's reading since the start, over all rungs, and returns the rung to use now. */
  int observe(Reading now) {
    Reading recent = now.minus(previous);
    Reading window = now.minus(windowStart);
    previous = now;
    double allowed = SAMPLES_TO_LEAVE * intervals(recent) + SPARE_SAMPLES;
    if (rung > 0 && recent.count() > allowed * periods[rung]) {
      moveTo(lowestFor(recent.count() / (SAMPLES_TO_ENTER * intervals(recent))), 4);
      windowStart = now;
    } else if (intervals(window) >= patienceIntervals && now.count() >= SHORTEST_PERIOD) {
      // A program that has been busy will be again, and a brief lull earns only a small step.
      double perInterval =
          Math.max(window.count() / intervals(window), now.count() / intervals(now));
      int fitting = lowestFor(perInterval / SAMPLES_TO_ENTER);
      if (fitting > rung) {
        moveTo(
            Math.min(fitting, Math.max(rung + 1, lowestFor(periods[rung] / intervals(window)))), 2);
      }
      windowStart = now;
    }
    return rung;
  }

  private void moveTo(int next, int morePatience) {
    rung = next;
    patienceIntervals = Math.min(LONGEST_PATIENCE_INTERVALS, morePatience * patienceIntervals);
  }

  /** The last rung whose period is at least this, or else the first. */
  private int lowestFor(double period) {
    int lowest = 0;
    while (lowest + 1 < periods.length && periods[lowest + 1] >= period) {
      lowest++;
    }
    return lowest;
  }

  private double intervals(Reading reading) {
    return reading.runningNanos() / intervalNanos;
  }
}
