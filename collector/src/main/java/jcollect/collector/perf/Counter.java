package jcollect.collector.perf;

import java.util.BitSet;
import jcollect.readers.perf.PerfAttr;

/**
 * One event as it will be opened on one kind of core.
 *
 * @param measure its index in the profile, or {@link #AUXILIARY}
 * @param pmu the kind of core; for a software event, "software"
 */
public record Counter(int measure, String pmu, BitSet cpus, PerfAttr attr, Period period) {
  /** Stands for a leader that is opened only because its group needs it, and is not reported. */
  public static final int AUXILIARY = -1;

  /**
   * Whether the period of {@code attr} may give way to shorter ones, if the event turns out rare.
   */
  public enum Period {
    FIXED,
    /** It suits the event's usual rate, and can stay where steering would cost too much. */
    USUAL,
    /** Nothing is known of the event's rate, so it is always steered. */
    GUESSED
  }

  public Counter(int measure, String pmu, BitSet cpus, PerfAttr attr) {
    this(measure, pmu, cpus, attr, Period.FIXED);
  }

  public Counter with(PerfAttr other) {
    return new Counter(measure, pmu, cpus, other, period);
  }

  public Counter numbered(int otherMeasure) {
    return new Counter(otherMeasure, pmu, cpus, attr, period);
  }

  /** The next prime. A round period could keep step with a loop, and see only one of its loads. */
  public static long primePeriod(double wanted) {
    long period = Math.max(3, Math.round(wanted)) | 1;
    for (long divisor = 3; divisor * divisor <= period; divisor += 2) {
      if (period % divisor == 0) {
        period += 2;
        divisor = 1;
      }
    }
    return period;
  }
}
