package jcollect.analysis.elapsed;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Inlining;
import jcollect.analysis.query.SpanMeasure;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.query.SpanRuns;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** A profile's traced routines and named regions in each run, as {@code jprof elapsed} has them. */
public final class TracedRuns {
  private TracedRuns() {}

  /** Whether any were timed in the threads that are reported on. */
  public static boolean areIn(Dataset data) {
    SpanQuery spans = new SpanQuery(data, Inlining.USER);
    return spans.hasTimes()
        && !spans
            .of(SpanSite.Family.PROGRAM)
            .counted()
            .onChosenThread()
            .where(TracedRuns::isTimed)
            .isEmpty();
  }

  /** Pauses are left out, and so is a region that has only stray ends, or lay within a pause. */
  private static boolean isTimed(SpanTotal total) {
    return total.site().kind() != SpanSite.Kind.PAUSE
        && total.count() + total.get(Amount.UNTIMED) > 0;
  }

  public static List<SpanRuns> of(SpanQuery spans) {
    Map<SpanSite, SpanRuns> found = new LinkedHashMap<>();
    new TracedRows(spans.data(), Part.WHOLE)
        .forEachSiteAndRun(
            (row, run) -> {
              SpanSite site = row.site();
              SpanTotal total = row.spans();
              if (total == null || !isTimed(total)) {
                return;
              }
              SpanRuns span =
                  found.computeIfAbsent(
                      site, unseen -> new SpanRuns(spans, site, site.place(), -1));
              long untimed = total.get(Amount.UNTIMED);
              span.add(SpanMeasure.ELAPSED, run, row.elapsed());
              span.add(SpanMeasure.SELF, run, row.self());
              span.add(SpanMeasure.CALLS, run, (double) (total.count() + untimed));
              if (row.lowerBound() || untimed > 0) {
                span.markIncomplete(SpanMeasure.ELAPSED);
                span.markIncomplete(SpanMeasure.SELF);
              }
            });
    return List.copyOf(found.values());
  }
}
