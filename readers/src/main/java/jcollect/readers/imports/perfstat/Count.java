package jcollect.readers.imports.perfstat;

/**
 * One event's count over a run, as perf gives it.
 *
 * @param value scaled up by perf to the whole run; time is in nanoseconds
 * @param share the part of the run in which it had a counter; 0 if it was not counted
 * @param unit perf's word for it, if it is neither events nor time
 */
public record Count(
    String event, long value, double share, boolean supported, boolean isTime, String unit) {
  /** A share that perf rounds to 0.00% still gave a count. */
  static final double LEAST_SHARE = 1e-5;
}
