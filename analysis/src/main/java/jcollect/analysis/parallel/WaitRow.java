package jcollect.analysis.parallel;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** The waits of one kind at one line, summed over the threads of a mean run and rank. */
record WaitRow(String kind, Frame frame, double count, double seconds) {
  /** A body's last call is a jump, and so seems to come from the runtime. */
  private static final Frame AT_THE_END = Frame.named("[at a region's end]", "");

  /** Longest first. */
  static List<WaitRow> all(Books books, int ranks) {
    Map<List<Object>, WaitRow> rows = new LinkedHashMap<>();
    for (SpanTotal wait : books.counted(SpanSite.Kind.WAIT)) {
      Frame frame = books.isInRuntime(wait) ? AT_THE_END : books.caller(wait);
      if (wait.count() > 0 || !wait.site().name().equals("barrier")) {
        rows.merge(
            List.of(wait.site().name(), frame.fullName(), frame.file(), frame.line()),
            new WaitRow(
                wait.site().name(),
                frame,
                (double) wait.count() / ranks / books.runCount(),
                books.seconds((double) wait.sum() / ranks)),
            (a, b) -> new WaitRow(a.kind, a.frame, a.count + b.count, a.seconds + b.seconds));
      }
    }
    return rows.values().stream().sorted(Comparator.comparingDouble(row -> -row.seconds)).toList();
  }

  boolean isForLock() {
    return !kind.equals("barrier") && !kind.equals("tasks");
  }

  String what() {
    return kind.equals("lock") ? kind : kind + " section";
  }
}
