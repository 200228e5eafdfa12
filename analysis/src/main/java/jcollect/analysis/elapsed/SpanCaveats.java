package jcollect.analysis.elapsed;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Numbers;
import jcollect.events.base.Names;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** What must be said of spans that did not simply begin and end, and of what tracing cost. */
public final class SpanCaveats {
  private static final double DISTORTING = 0.1;

  private SpanCaveats() {}

  /** What bears on any table of a profile that has spans. */
  public static List<Diagnostic> of(Dataset data) {
    List<Diagnostic> found = new ArrayList<>();
    List<ElapsedRow> rows = new TracedRows(data, Part.WHOLE).bySite();
    tell(
        found,
        rows,
        Amount.STRAY,
        row -> true,
        Diagnostic::warning,
        "Unbalanced: ends without a beginning on their thread, which have no time: ",
        ". Check the names, and that each region ends on the thread on which it began.");
    tell(
        found,
        rows,
        Amount.UNFINISHED,
        row -> !isRoutine(row),
        Diagnostic::warning,
        "Unbalanced: regions that were never ended, and are timed until their thread or the"
            + " recording did: ",
        ".");
    tell(
        found,
        rows,
        Amount.UNFINISHED,
        SpanCaveats::isRoutine,
        Diagnostic::note,
        "Calls that never returned are timed until their thread or the recording ended: ",
        ".");
    tell(
        found,
        rows,
        Amount.ABANDONED,
        row -> true,
        Diagnostic::note,
        "Calls that were left by an exception or longjmp are timed until the catch or jump: ",
        ".");
    tell(
        found,
        rows,
        Amount.UNTIMED,
        row -> true,
        Diagnostic::warning,
        "Some calls are counted but have no time, since their end was not seen: ",
        ". They switched stacks, met with a signal while being timed, ended in exec or a tail call"
            + " to dlopen or dlsym, were nested over 32,768 deep, or were cut off within a"
            + " recursion.");
    tell(
        found,
        rows,
        Amount.UNMATCHED,
        row -> !data.profile().hasOnlyTotals(),
        Diagnostic::warning,
        "Some calls came too fast to be matched with the samples, so their events are too low: ",
        ". Their calls and each thread's times are still exact.");
    List<String> distorted = new ArrayList<>();
    for (ElapsedRow row : rows) {
      double share = row.of(spans -> ownCostNanos(row, spans) / spans.get(Amount.INSIDE));
      if (share > DISTORTING) {
        distorted.add(
            row.site().name()
                + " ("
                + (share >= 1 ? "most" : "up to " + Numbers.percent(share))
                + ")");
      }
    }
    if (!distorted.isEmpty()) {
      found.add(
          Diagnostic.warning(
              "Tracing's own cost distorts the times of "
                  + Names.some(distorted, 5)
                  + ": they, or traced routines within them, are too short. Trace their callers"
                  + " only, or use -elapsed."));
    }
    return found;
  }

  private static boolean isRoutine(ElapsedRow row) {
    return row.site().kind() == SpanSite.Kind.ROUTINE;
  }

  private static double ownCostNanos(ElapsedRow row, SpanTotal spans) {
    return isRoutine(row)
        ? (spans.count() + spans.get(Amount.NESTED)) * (spans.get(Amount.COST) / 1000.0)
        : 0;
  }

  /** The sentence on what tracing cost, if anything was traced. */
  static Optional<String> cost(List<ElapsedRow> rows, int runs) {
    double calls = 0;
    double nanos = 0;
    for (ElapsedRow row : rows) {
      SpanTotal spans = row.spans();
      if (spans != null && isRoutine(row) && spans.get(Amount.COST) > 0) {
        calls += (double) spans.count();
        nanos += spans.count() * (spans.get(Amount.COST) / 1000.0);
      }
    }
    return calls == 0
        ? Optional.empty()
        : Optional.of(
            "Tracing cost about "
                + ElapsedTables.time(nanos / calls / 1e9)
                + " a call, as measured at the start, so "
                + ElapsedTables.time(nanos / runs / 1e9)
                + " in all. It is not subtracted.");
  }

  private static void tell(
      List<Diagnostic> found,
      List<ElapsedRow> rows,
      Amount count,
      Predicate<ElapsedRow> wanted,
      Function<String, Diagnostic> level,
      String before,
      String after) {
    List<String> cases = new ArrayList<>();
    for (ElapsedRow row : rows) {
      long times = row.spans() == null ? 0 : row.spans().get(count);
      if (times > 0 && wanted.test(row)) {
        cases.add(row.site().name() + " (" + Numbers.whole(times) + ")");
      }
    }
    if (!cases.isEmpty()) {
      found.add(level.apply(before + Names.some(cases, 5) + after));
    }
  }
}
