package jcollect.analysis.compare;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Cell;
import jcollect.analysis.verdict.Change;
import jcollect.analysis.verdict.Judge;
import jcollect.events.base.Names;

/** A comparison for drawing: every quantity's changes, with each run's value, and source diffs. */
public final class ChangeSheet {
  private static final int MOST_ROWS = 300;

  private final SampleComparison comparison;
  private final List<RoutineDiff> diffs;

  ChangeSheet(SampleComparison comparison, List<RoutineDiff> diffs) {
    this.comparison = comparison;
    this.diffs = diffs;
  }

  /** Routines, loops, and whatever else {@code -by} asked for. */
  private List<List<Key>> groupings() {
    return Stream.of(List.of(Key.ROUTINE), List.of(Key.LOOP), asked()).distinct().toList();
  }

  private List<Key> asked() {
    List<Key> by = comparison.asked.view().by();
    if (by.isEmpty() || by.contains(Key.TOTAL)) {
      return List.of(
          by.isEmpty() && !comparison.asked.view().routine().isEmpty() ? Key.LOOP : Key.ROUTINE);
    }
    return by;
  }

  private static String words(List<Key> keys) {
    return Names.list(Key.words(keys), "and");
  }

  /** Maps, lists, text and numbers. Takes what gives the place of a side's row. */
  public Map<String, Object> fields(BiFunction<Integer, Row, Object> placeOf) {
    List<Object> quantities = new ArrayList<>();
    for (Quantity<Group> quantity : comparison.quantities(comparison.totals())) {
      boolean hasRows =
          !quantity.isOfCommand() && (quantity.isFeatured() || quantity.equals(comparison.lead()));
      quantities.add(
          object(
              "featured", quantity.isFeatured(),
              "basis", quantity.basis(),
              "total",
                  change(quantity.name(), quantity, comparison.total(), comparison.total(quantity)),
              "changes",
                  hasRows
                      ? groupings().stream().map(keys -> rows(keys, quantity, placeOf)).toList()
                      : List.of()));
    }
    return object(
        "lead",
        comparison.lead().name(),
        "groupings",
        groupings().stream().map(ChangeSheet::words).toList(),
        "by",
        words(asked()),
        "quantities",
        quantities,
        "diffs",
        diffs.stream().map(RoutineDiff::fields).toList());
  }

  private Map<String, Object> rows(
      List<Key> keys, Quantity<Group> quantity, BiFunction<Integer, Row, Object> placeOf) {
    SampleRows matched = comparison.by(keys);
    boolean hasLines = keys.stream().anyMatch(Key::hasLine);
    List<Group> all = comparison.withValues(matched, quantity);
    Judge<Group> judge = comparison.judge(quantity, matched);
    List<Group> shown = comparison.shown(all, quantity, MOST_ROWS);
    Map<String, Function<Group, Cell>> names = matched.keysForPeople(shown);
    List<Object> rows = new ArrayList<>();
    for (Group group : shown) {
      String name =
          names.values().stream()
              .map(cell -> text(cell.apply(group)))
              .collect(Collectors.joining(" "))
              .strip();
      Map<String, Object> row = change(name, quantity, group, judge.of(group));
      row.put("note", matched.note(group));
      if (hasLines || keys.contains(Key.ROUTINE)) {
        row.put(
            "places",
            IntStream.of(0, 1)
                .mapToObj(
                    side ->
                        group
                            .row(side)
                            .map(
                                own ->
                                    placeOf.apply(
                                        side, placed(own, hasLines ? group.firstLine(side) : 0))))
                .toList());
      }
      rows.add(row);
    }
    return object("rows", rows, "hidden", all.size() - shown.size());
  }

  private static Row placed(Row row, int line) {
    return new Row(
        row.frame().at(row.frame().file(), line), row.module(), row.context(), row.counts());
  }

  private static Map<String, Object> change(
      String name, Quantity<Group> quantity, Group group, Change change) {
    return object(
        "name", name,
        "values", List.of(change.before(), change.after()),
        "texts", List.of(quantity.format(change.before()), quantity.format(change.after())),
        "runs",
            IntStream.of(0, 1)
                .mapToObj(side -> Arrays.stream(quantity.values(side, group)).boxed().toList())
                .toList(),
        "change", change.fraction(),
        "low", change.low(),
        "high", change.high(),
        "percent", Percent.change(change),
        "interval", Percent.interval(change),
        "verdict", change.evidence().isEmpty() ? "" : change.verdict().word(),
        "evidence", change.evidence().map(Change.Evidence::word).orElse(""));
  }

  private static String text(Cell cell) {
    return cell instanceof Cell.Text text
        ? text.text()
        : cell instanceof Cell.Whole whole ? Long.toString(whole.value()) : "";
  }
}
