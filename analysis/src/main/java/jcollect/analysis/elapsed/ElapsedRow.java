package jcollect.analysis.elapsed;

import java.util.Optional;
import java.util.function.ToDoubleFunction;
import jcollect.analysis.query.Counts;
import jcollect.analysis.render.Referent;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Context;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import org.jspecify.annotations.Nullable;

/**
 * One row of wall-clock time, in seconds of a mean run. What is unknown is NaN.
 *
 * @param thread whose row it is, or null for all threads'
 * @param spans what was traced; null where the row is sampled, or has only its events
 * @param offCpu the part of the elapsed time in which no thread inside was running
 * @param lowerBound whether threads may have been inside at times that could not be compared
 * @param startLag how long after the first thread this one entered, on average; likewise for
 *     leaving
 */
record ElapsedRow(
    SpanSite site,
    @Nullable Context thread,
    @Nullable SpanTotal spans,
    int threads,
    double elapsed,
    double self,
    double offCpu,
    boolean lowerBound,
    double startLag,
    double endLag,
    Counts counts) {

  boolean isPause() {
    return site.kind() == SpanSite.Kind.PAUSE;
  }

  Referent referent() {
    Frame frame = site.kind() == SpanSite.Kind.ROUTINE ? site.place() : Frame.UNNAMED;
    return Referent.of(site, frame).on(Optional.ofNullable(thread));
  }

  boolean isPartlyTimed() {
    return lowerBound || (spans != null && spans.get(Amount.UNTIMED) > 0);
  }

  double of(ToDoubleFunction<SpanTotal> figure) {
    return spans == null || spans.count() == 0 ? Double.NaN : figure.applyAsDouble(spans);
  }

  /** An amount of nanoseconds of all runs, which a total need not give. */
  double seconds(Amount amount) {
    return of(total -> amount.isKnown(total.get(amount)) ? total.get(amount) / 1e9 : Double.NaN);
  }
}
