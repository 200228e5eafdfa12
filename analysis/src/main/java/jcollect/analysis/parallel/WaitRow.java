package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** The waits of one kind at one line, summed over the threads of a mean run and rank. */
record WaitRow(String kind, Frame frame, double count, double seconds) {
  /** A body's last call is a jump, and so seems to come from the runtime. */
  private static final Frame AT_THE_END = Frame.named("[at a region's end]", "");

  /** Longest first. */
  static List<WaitRow> all(SpanQuery spans, int ranks) {
    Function<SpanTotal, Frame> place =
        wait -> isInRuntime(spans, wait) ? AT_THE_END : spans.place(wait);
    List<WaitRow> rows = new ArrayList<>();
    for (SpanGroup waits :
        spans
            .of(SpanSite.Kind.WAIT)
            .counted()
            .where(wait -> wait.count() > 0 || !wait.site().name().equals("barrier"))
            .split(wait -> identity(wait, place.apply(wait)))
            .values()) {
      rows.add(
          new WaitRow(
              waits.first().site().name(),
              place.apply(waits.first()),
              waits.mean(Amount.COUNT) / ranks,
              waits.seconds(Amount.SUM) / ranks));
    }
    return Sorting.largestFirst(rows, WaitRow::seconds);
  }

  private static List<Object> identity(SpanTotal wait, Frame at) {
    return List.of(wait.site().name(), at.fullName(), at.file(), at.line());
  }

  private static boolean isInRuntime(SpanQuery spans, SpanTotal wait) {
    int location = wait.site().location();
    return location >= 0
        && RegionEvents.isInRuntime(spans.profile(), spans.profile().locations().get(location));
  }

  boolean isForLock() {
    return !kind.equals("barrier") && !kind.equals("tasks");
  }

  String what() {
    return kind.equals("lock") ? kind : kind + " section";
  }
}
