package jcollect.events.profile;

/**
 * A counter's own reading over the whole command, on one kind of core. It is never stored scaled.
 *
 * @param pmu the kind of core; a later total for the same measure and PMU replaces an earlier one
 * @param enabledNanos how long the command ran on those cores
 * @param runningNanos for how much of that the event had a counter
 * @param lostSamples those that found their buffer full
 * @param droppedSamples those that the kernel or the processor discarded, though there was room
 */
public record Total(
    int measure,
    String pmu,
    long count,
    long enabledNanos,
    long runningNanos,
    long lostSamples,
    long throttles,
    long droppedSamples) {
  /** In place of a PMU: the processors that a rank moved to, away from those it was bound to. */
  public static final String OTHER_PROCESSORS = "other processors";

  /** Of a counter that takes no samples, or that missed none. */
  public Total(int measure, String pmu, long count, long enabledNanos, long runningNanos) {
    this(measure, pmu, count, enabledNanos, runningNanos, 0, 0, 0);
  }
}
