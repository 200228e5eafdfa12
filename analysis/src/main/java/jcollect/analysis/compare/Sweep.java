package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.JsonForm;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ShortPaths;
import jcollect.analysis.verdict.Change;
import jcollect.analysis.verdict.Change.Verdict;
import jcollect.analysis.verdict.Judge;

/** Many profiles side by side, one column each, with the best marked. */
public final class Sweep<R> {
  private static final int ROWS = 12;

  private final Comparison<R> comparison;
  private final List<String> labels;
  private final Scaling<R> scaling;

  /** Which side is best, and the verdict on it against the next best. */
  private record Best(int side, Verdict verdict) {
    String mark() {
      return verdict.isChange() ? "*" : "(*)";
    }
  }

  public static Report of(List<Side> sides, CompareView asked) {
    return new Sweep<>(Comparison.of(sides, asked)).report();
  }

  private Sweep(Comparison<R> comparison) {
    this.comparison = comparison;
    List<Side> sides = comparison.sides;
    scaling = new Scaling<>(comparison);
    Function<String, String> shortName = ShortPaths.of(sides.stream().map(Side::name).toList());
    List<String> names = sides.stream().map(side -> shortName.apply(side.name())).toList();
    labels =
        IntStream.range(0, names.size())
            .mapToObj(
                i -> names.get(i) + (names.indexOf(names.get(i)) < i ? " (" + (i + 1) + ")" : ""))
            .toList();
  }

  private Report report() {
    Differences differences = new Differences(comparison.sides);
    List<String> summary = summary();
    return new Report(
        summary,
        differences.facts(
            IntStream.rangeClosed(1, labels.size())
                .mapToObj(number -> "Profile " + number)
                .toList()),
        this::forPeople,
        new CompareCaveats<>(comparison, comparison.rows(), differences).all(),
        JsonForm.object(
            "profiles",
            comparison.sides.stream().map(Side::about).toList(),
            "differences",
            differences.all(),
            "summary",
            summary),
        this::forPrograms);
  }

  private List<String> summary() {
    List<String> sentences = new ArrayList<>();
    MatchedRows<R> total = comparison.totals();
    for (Quantity<R> quantity : comparison.quantities(total)) {
      Optional<Best> best = best(quantity, comparison.total(), total);
      if (best.isPresent()
          && (quantity.is(CommandTime.WALL_TIME) || quantity.equals(comparison.lead()))) {
        int side = best.get().side();
        sentences.add(
            quantity.name()
                + " ("
                + quantity.basis()
                + ") is best in "
                + labels.get(side)
                + ", at "
                + quantity.format(quantity.value(side, comparison.total()))
                + switch (best.get().verdict()) {
                  case LOWER, HIGHER ->
                      quantity.runs(side) > 1 || quantity.isExact(side)
                          ? "."
                          : ", going by one run.";
                  case SAME -> ", but the next best is as good.";
                  case UNSURE -> ", but the evidence cannot tell it from the next best.";
                });
      }
    }
    if (comparison.quantities().stream()
        .anyMatch(
            quantity ->
                Judge.evidence(quantity, 0, 1).equals(Optional.of(Change.Evidence.ONE_RUN)))) {
      sentences.add(
          "With one run in a profile, run-to-run variation was not measured. Record each with"
              + " -repeat 10.");
    }
    return sentences;
  }

  /** Less is better of an event. Of a metric that is known only for the built-in ones. */
  private int betterDirection(Quantity<R> quantity) {
    if (!quantity.isMetric() || quantity.name().matches(".*(MISS_RATE|MPKI)|CPI")) {
      return -1;
    }
    return quantity.name().equals("IPC") ? 1 : 0;
  }

  private Optional<Best> best(Quantity<R> quantity, R group, MatchedRows<R> matched) {
    int direction = betterDirection(quantity);
    List<Integer> order =
        IntStream.range(0, labels.size())
            .filter(
                side ->
                    Double.isFinite(quantity.value(side, group))
                        && !comparison.sides.get(side).profile().isPartial()
                        && !comparison.sides.get(side).failed())
            .boxed()
            .sorted(Comparator.comparingDouble(side -> -direction * quantity.value(side, group)))
            .toList();
    // A routine that is not there is not the best of its kind.
    boolean absent =
        !matched.isTotal()
            && !IntStream.range(0, labels.size()).allMatch(side -> matched.isOn(side, group));
    if (direction == 0
        || absent
        || order.size() < 2
        || order.stream().anyMatch(side -> !quantity.mismatch(order.get(0), side).isEmpty())) {
      return Optional.empty();
    }
    Judge<R> judge = comparison.judge(quantity, matched, order.get(1), order.get(0));
    return Optional.of(new Best(order.get(0), judge.of(group).verdict()));
  }

  private List<Table> forPeople() {
    MatchedRows<R> matched = comparison.rows();
    MatchedRows<R> total = comparison.totals();
    List<List<Cell>> rows = new ArrayList<>();
    for (Quantity<R> quantity : comparison.quantities(total)) {
      if (quantity.isFeatured() || matched.isTotal()) {
        List<Cell> row = new ArrayList<>(List.of(Cell.of(quantity.name())));
        addValues(row, quantity, comparison.total(), total);
        row.add(Cell.of(quantity.basis()));
        rows.add(row);
      }
    }
    List<Column> columns =
        withSides(new ArrayList<>(List.of(Column.of("measure", Column.Role.KEY))));
    columns.add(Column.of("basis", Column.Role.EXCERPT));
    List<Table> tables = new ArrayList<>();
    tables.add(
        new Table(
            "Totals",
            columns,
            rows,
            List.of(
                "* marks the best, and (*) one that is not shown to be better than the next.")));
    if (!matched.isTotal()) {
      tables.add(byRows(matched, comparison.lead()));
    }
    tables.addAll(scaling.tables(labels));
    return tables;
  }

  private Table byRows(MatchedRows<R> matched, Quantity<R> quantity) {
    List<R> all = comparison.withValues(matched, quantity);
    List<R> shown = comparison.shown(all, quantity, ROWS);
    RowColumns<R> names = matched.keysForPeople(shown);
    List<List<Cell>> rows = new ArrayList<>();
    for (R group : shown) {
      List<Cell> row = names.cells(group);
      addValues(row, quantity, group, matched);
      rows.add(row);
    }
    return new Table(
        matched.title(quantity.name()) + " (" + quantity.basis() + ")",
        withSides(names.columns(Column.Role.KEY)),
        rows,
        all.size() > shown.size()
            ? List.of(
                Numbers.of(all.size() - shown.size(), "more row")
                    + "; -top 0 shows all, and -sort another measure.")
            : List.of());
  }

  private List<Column> withSides(List<Column> columns) {
    labels.forEach(label -> columns.add(Column.of(label, Column.Role.FIGURE)));
    return columns;
  }

  private void addValues(List<Cell> row, Quantity<R> quantity, R group, MatchedRows<R> matched) {
    Optional<Best> best = best(quantity, group, matched);
    for (int side = 0; side < labels.size(); side++) {
      String mark = best.isPresent() && best.get().side() == side ? best.get().mark() + " " : "";
      row.add(Cell.of(mark + quantity.format(quantity.value(side, group))));
    }
  }

  private Table forPrograms() {
    MatchedRows<R> matched = comparison.rows();
    RowColumns<R> names = matched.keysForPrograms();
    List<Column> columns = names.columns(Column.Role.KEY);
    columns.add(Column.of("measure", Column.Role.KEY));
    Stream.of("best", "verdict", "basis")
        .forEach(name -> columns.add(Column.of(name, Column.Role.DETAIL)));
    Set<String> taken = columns.stream().map(Column::name).collect(Collectors.toSet());
    labels.forEach(
        label ->
            columns.add(
                Column.of(taken.contains(label) ? "./" + label : label, Column.Role.FIGURE)));
    List<List<Cell>> rows = new ArrayList<>();
    for (R group : comparison.forPrograms()) {
      for (Quantity<R> quantity : comparison.quantities(matched)) {
        Optional<Best> best = best(quantity, group, matched);
        List<Cell> row = names.cells(group);
        Collections.addAll(
            row,
            Cell.of(quantity.name()),
            Cell.of(best.map(it -> labels.get(it.side())).orElse("")),
            Cell.of(best.map(it -> it.verdict().word()).orElse("")),
            Cell.of(quantity.basis()));
        IntStream.range(0, labels.size())
            .forEach(side -> row.add(quantity.cell(quantity.value(side, group))));
        rows.add(row);
      }
      for (Scaling.Entry<R> entry : scaling.entries()) {
        if (entry.routine().isPresent() ? entry.routine().get().equals(group) : matched.isTotal()) {
          rows.add(
              scalingRow(
                  names.cells(group), "SPEED_UP", entry, side -> scaling.speedUp(entry, side)));
          rows.add(
              scalingRow(
                  names.cells(group),
                  "EFFICIENCY",
                  entry,
                  side -> scaling.efficiency(entry, side)));
        }
      }
    }
    return new Table("", columns, rows, List.of());
  }

  private List<Cell> scalingRow(
      List<Cell> row, String name, Scaling.Entry<R> entry, IntFunction<Double> value) {
    Collections.addAll(
        row,
        Cell.of(name),
        Cell.MISSING,
        Cell.MISSING,
        Cell.of(entry.routine().isPresent() ? "estimated" : "measured"));
    IntStream.range(0, labels.size()).forEach(side -> row.add(Cell.of(value.apply(side))));
    return row;
  }
}
