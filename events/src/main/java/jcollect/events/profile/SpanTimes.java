package jcollect.events.profile;

/** The sum of some spans' nanoseconds, with the shortest and the longest. Each may be unknown. */
public record SpanTimes(long sum, long min, long max) {
  public static final SpanTimes NONE = ofSum(SpanTotal.UNKNOWN);

  public static SpanTimes ofSum(long sum) {
    return new SpanTimes(sum, SpanTotal.UNKNOWN, SpanTotal.UNKNOWN);
  }

  public boolean isKnown() {
    return sum >= 0;
  }
}
