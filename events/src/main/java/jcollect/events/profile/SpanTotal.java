package jcollect.events.profile;

/**
 * One thread's spans of one site, summed. A later row for the same two replaces an earlier one.
 * Times are nanoseconds, and moments count from the start of the run.
 *
 * @param calls those that have a length, recursive ones too
 * @param inside the time within any of them, so with recursion counted once
 * @param self that time less the spans within; {@link #UNKNOWN} if some were cut off
 * @param nested how many spans began within them
 * @param costPicos what recording one span cost, or 0 if that is unknown
 */
public record SpanTotal(
    int site,
    int context,
    long calls,
    long sum,
    long min,
    long max,
    long inside,
    long self,
    long nested,
    long bytes,
    long costPicos,
    Moments moments,
    Mishaps mishaps) {

  public static final long UNKNOWN = -1;

  /** The sums wrap around at 64 bits; their differences between threads are still right. */
  public record Moments(long firstStart, long lastEnd, long sumOfStarts, long sumOfEnds) {}

  /**
   * The spans that did not simply begin and end.
   *
   * @param abandoned calls that were left by an exception or longjmp, and are timed until then
   * @param unfinished calls that lasted until their thread or the recording ended
   * @param untimed further calls, whose end was not seen
   * @param stray ends that had no beginning
   * @param dropped calls that could not be matched with the samples
   */
  public record Mishaps(long abandoned, long unfinished, long untimed, long stray, long dropped) {
    public static final Mishaps NONE = new Mishaps(0, 0, 0, 0, 0);

    public Mishaps plus(Mishaps other) {
      return new Mishaps(
          abandoned + other.abandoned,
          unfinished + other.unfinished,
          untimed + other.untimed,
          stray + other.stray,
          dropped + other.dropped);
    }
  }

  /** A site's first span on a thread. */
  public static SpanTotal of(Span span) {
    long length = span.endNanos() - span.startNanos();
    return new SpanTotal(
        span.site(),
        span.context(),
        1,
        length,
        length,
        length,
        length,
        UNKNOWN,
        0,
        0,
        0,
        new Moments(span.startNanos(), span.endNanos(), span.startNanos(), span.endNanos()),
        Mishaps.NONE);
  }

  /** Both together, under this one's site and context. */
  public SpanTotal plus(SpanTotal other) {
    SpanTotal first = calls == 0 ? other : this;
    SpanTotal second = other.calls == 0 ? this : other;
    return new SpanTotal(
        site,
        context,
        calls + other.calls,
        sum + other.sum,
        Math.min(first.min, second.min),
        Math.max(max, other.max),
        inside + other.inside,
        self == UNKNOWN || other.self == UNKNOWN ? UNKNOWN : self + other.self,
        nested + other.nested,
        bytes + other.bytes,
        Math.max(costPicos, other.costPicos),
        new Moments(
            Math.min(first.moments.firstStart, second.moments.firstStart),
            Math.max(first.moments.lastEnd, second.moments.lastEnd),
            moments.sumOfStarts + other.moments.sumOfStarts,
            moments.sumOfEnds + other.moments.sumOfEnds),
        mishaps.plus(other.mishaps));
  }

  /** The same figures, filed elsewhere. */
  public SpanTotal at(int otherSite, int otherContext) {
    return new SpanTotal(
        otherSite,
        otherContext,
        calls,
        sum,
        min,
        max,
        inside,
        self,
        nested,
        bytes,
        costPicos,
        moments,
        mishaps);
  }
}
