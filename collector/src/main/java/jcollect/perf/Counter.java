package jcollect.perf;

import java.util.BitSet;

/**
 * One event as it will be opened on one kind of core.
 *
 * @param measure its index in the profile, or {@link #AUXILIARY}
 * @param pmu the kind of core; for a software event, "software"
 */
public record Counter(int measure, String pmu, BitSet cpus, PerfAttr attr) {
  /** Stands for a leader that is opened only because its group needs it, and is not reported. */
  public static final int AUXILIARY = -1;

  public Counter with(PerfAttr other) {
    return new Counter(measure, pmu, cpus, other);
  }
}
