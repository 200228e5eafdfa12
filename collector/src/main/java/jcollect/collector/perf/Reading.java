package jcollect.collector.perf;

/** What reading an event's descriptor gives, its inherited copies included. */
public record Reading(long count, long enabledNanos, long runningNanos, long lostSamples) {
  public static final Reading NOTHING = new Reading(0, 0, 0, 0);

  /** This, followed by another stretch of time. */
  public Reading plus(Reading later) {
    return new Reading(
        count + later.count,
        enabledNanos + later.enabledNanos,
        runningNanos + later.runningNanos,
        lostSamples + later.lostSamples);
  }

  /** What has been added since an earlier reading. */
  public Reading minus(Reading earlier) {
    return new Reading(
        count - earlier.count,
        enabledNanos - earlier.enabledNanos,
        runningNanos - earlier.runningNanos,
        lostSamples - earlier.lostSamples);
  }
}
