package jcollect.analysis.query;

import java.util.Locale;

/** A figure by which timed things are compared. It is in seconds, unless it is a count. */
public enum SpanMeasure {
  ELAPSED,
  SELF,
  WORK,
  SYNC,
  OVERHEAD,
  IDLE,
  TIME,
  INSTANCES,
  CALLS,
  BYTES,
  KERNEL_TIME,
  KERNEL_ELAPSED,
  LAUNCHES;

  public boolean isCount() {
    return this == INSTANCES || this == CALLS || this == BYTES || this == LAUNCHES;
  }

  /** As the view of its spans names it: those of kernels are spelt as events. */
  public String word() {
    return compareTo(KERNEL_TIME) >= 0 ? name() : name().toLowerCase(Locale.ROOT);
  }
}
