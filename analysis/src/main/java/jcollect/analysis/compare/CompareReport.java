package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.JsonForm;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.View;
import jcollect.analysis.stats.MannWhitney;
import jcollect.events.profile.Diagnostic;

/** Before and after: what happened in sentences, then in tables, and what the gates make of it. */
public final class CompareReport {
  private static final int ROWS = 10;
  private static final int BRIEF_ROWS = 5;
  private static final int ROUTINES_WITH_SOURCE = 3;
  private static final double LEAST_CHANGE_WORTH_SOURCE = 0.05;

  private final Comparison comparison;
  private final ChangeTables tables;
  private final Gates gates;
  private final View view;

  public CompareReport(Side before, Side after, CompareView asked) {
    comparison = new Comparison(List.of(before, after), asked);
    tables = new ChangeTables(comparison);
    gates = new Gates(comparison);
    view = asked.view();
  }

  public Gates.Outcome outcome() {
    return gates.outcome();
  }

  /** One for each gate. */
  public List<String> gateSentences() {
    return gates.results().stream().map(Gates.Result::sentence).toList();
  }

  /** The changes in full, for drawing. */
  public ChangeSheet sheet() {
    return new ChangeSheet(comparison, sources());
  }

  public Report full() {
    List<Key> keys =
        comparison.asked.source() && view.by().isEmpty() ? List.of(Key.LINE) : comparison.keys();
    comparison.matching.by(
        view.by().isEmpty() && !view.routine().isEmpty() ? List.of(Key.LOOP) : keys);
    Differences differences = new Differences(comparison.sides);
    List<String> summary = new ArrayList<>(Summary.of(comparison));
    summary.addAll(gateSentences());
    List<Diagnostic> caveats = new ArrayList<>(CompareCaveats.of(comparison, differences));
    caveats.addAll(method());
    if (caveats.stream().anyMatch(caveat -> caveat.text().startsWith(CompareCaveats.UNRELATED))) {
      summary.add(0, CompareCaveats.UNRELATED + ", and may be of unrelated programs.");
    }
    if (comparison.asked.source() || keys.contains(Key.LOOP)) {
      comparison.sides.stream()
          .filter(side -> !side.profile().build().remarks().isEmpty())
          .forEach(
              side ->
                  side.report()
                      .remarkAdvice()
                      .forEach(
                          doubt ->
                              caveats.add(Diagnostic.warning(side.name() + ": " + doubt.text()))));
    }
    Map<String, Object> about =
        JsonForm.object(
            "before", comparison.sides.get(0).about(),
            "after", comparison.sides.get(1).about(),
            "differences", differences.all(),
            "summary", summary,
            "gates",
                gates.results().stream()
                    .map(
                        result ->
                            JsonForm.object(
                                "measure",
                                result.gate().measure(),
                                "limit",
                                result.gate().limit(),
                                "outcome",
                                result.outcome().word(),
                                "reason",
                                result.sentence()))
                    .toList());
    return new Report(
        summary,
        differences.facts(List.of("Before", "After")),
        this::forPeople,
        caveats,
        about,
        () -> tables.forPrograms(keys));
  }

  private List<Diagnostic> method() {
    List<Diagnostic> notes = new ArrayList<>();
    for (Change.Evidence evidence : Change.Evidence.values()) {
      comparison.quantities.stream()
          .filter(quantity -> comparison.total(quantity).rests(evidence))
          .findFirst()
          .map(
              quantity ->
                  Percent.format(comparison.judge(quantity, List.of(Key.TOTAL)).threshold()))
          .map(
              threshold ->
                  switch (evidence) {
                    case EXACT -> "exact: same means a change within " + threshold + ".";
                    case REPEATS ->
                        "repeats: medians, with Hodges-Lehmann intervals and Mann-Whitney tests,"
                            + " adjusted for the number of rows (Benjamini-Hochberg). same means an"
                            + " interval within "
                            + threshold
                            + ". Rows with under 0.1% of a measure are not tested.";
                    case ONE_RUN ->
                        "one-run: run-to-run variation was not measured, so lower and higher are"
                            + " only hints, given to a change of over 10% and of 5 times the"
                            + " sampling error. Nothing is gated on them.";
                  })
          .ifPresent(text -> notes.add(Diagnostic.note(text)));
    }
    if (comparison.sides.stream().mapToInt(side -> side.data().runs().nativeCount()).sum()
        > MannWhitney.MOST_EXACT) {
      notes.add(
          Diagnostic.note(
              "With over "
                  + MannWhitney.MOST_EXACT
                  + " runs in all, tests and intervals use the normal approximation."));
    }
    if (comparison.asked.source()
        && comparison.sides.stream().anyMatch(side -> side.profile().build().remarks().isEmpty())) {
      notes.add(
          Diagnostic.note(
              "To see the compiler's remarks that came or went, give -remarks twice: the log of"
                  + " each build."));
    }
    return notes;
  }

  private List<Table> forPeople() {
    List<Key> keys = comparison.keys();
    List<Table> all = new ArrayList<>();
    if (comparison.asked.source()) {
      return sources();
    }
    all.add(tables.totals(keys.contains(Key.TOTAL)));
    Quantity lead = comparison.lead();
    if (view.by().isEmpty() && !keys.contains(Key.TOTAL)) {
      if (view.routine().isEmpty()) {
        all.add(tables.forPeople(keys, lead, ROWS));
        comparison
            .meaning("CPU_TIME")
            .filter(time -> !time.equals(lead))
            .ifPresent(time -> all.add(tables.forPeople(keys, time, BRIEF_ROWS)));
      } else {
        all.add(tables.forPeople(List.of(Key.LOOP), lead, ROWS));
      }
    } else if (!keys.contains(Key.TOTAL)) {
      all.add(tables.forPeople(keys, lead, 2 * ROWS));
      comparison.quantities(keys).stream()
          .filter(
              quantity ->
                  quantity.isFeatured()
                      && !quantity.equals(lead)
                      && (view.sort().isEmpty() || comparison.sortsByKey()))
          .forEach(quantity -> all.add(tables.forPeople(keys, quantity, BRIEF_ROWS)));
    }
    if (view.by().isEmpty()
        && view.routine().isEmpty()
        && !comparison.sides.get(0).profile().spans().accounts().isEmpty()) {
      all.addAll(RuntimeChanges.inBrief(comparison.sides, comparison.asked));
    }
    all.addAll(new Scaling(comparison).tables(List.of("before", "after")));
    return all;
  }

  private List<Table> sources() {
    Quantity quantity =
        comparison.lead().isEvent()
            ? comparison.lead()
            : comparison.quantities.stream().filter(Quantity::isEvent).findFirst().orElseThrow();
    Judge judge = comparison.judge(quantity, List.of(Key.ROUTINE));
    int most = view.top().orElse(ROUTINES_WITH_SOURCE);
    List<Table> diffs = new ArrayList<>();
    double least = 0;
    for (Group routine : comparison.ranked(List.of(Key.ROUTINE), quantity)) {
      double size = Math.abs(judge.of(routine).difference());
      if ((most > 0 && diffs.size() == most) || (view.top().isEmpty() && size < least)) {
        break;
      }
      if (comparison.sides.stream()
          .anyMatch(
              side -> side.profile().sources().containsKey(routine.latest().frame().file()))) {
        SourceDiff.of(comparison, quantity, routine).ifPresent(diffs::add);
        least = diffs.isEmpty() ? 0 : Math.max(least, LEAST_CHANGE_WORTH_SOURCE * size);
      }
    }
    return diffs.isEmpty()
        ? List.of(
            new Table(
                "Source",
                List.of(),
                List.of(),
                List.of(
                    "The profiles have no source of the code that has counts. Build with -g, or"
                        + " give -I once for each profile.")))
        : diffs;
  }
}
