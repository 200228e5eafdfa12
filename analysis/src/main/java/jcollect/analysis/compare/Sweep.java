package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.JsonForm;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ShortPaths;
import jcollect.analysis.report.TableBuilder;
import jcollect.analysis.verdict.Change;
import jcollect.analysis.verdict.Change.Verdict;
import jcollect.analysis.verdict.Judge;
import jcollect.events.profile.Diagnostic;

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

  /** A line of a table: one measure of one row, with a cell for each side. */
  private record Line<R>(
      R row, String measure, String basis, Optional<Best> best, IntFunction<Cell> cells) {}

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
    Differences differences = new Differences(comparison);
    List<String> summary =
        Stream.concat(PerCall.sentence(comparison.sides).stream(), summary().stream()).toList();
    List<Diagnostic> caveats =
        new ArrayList<>(new CompareCaveats<>(comparison, comparison.rows(), differences).all());
    if (comparison instanceof SpanComparison) {
      caveats.addAll(comparison.closingNotes());
    }
    return new Report(
        summary,
        differences.facts(
            IntStream.rangeClosed(1, labels.size())
                .mapToObj(number -> "Profile " + number)
                .toList()),
        this::forPeople,
        caveats,
        JsonForm.object(
            "profiles",
            IntStream.range(0, labels.size()).mapToObj(comparison::about).toList(),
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

  private Optional<Best> best(Quantity<R> quantity, R row, MatchedRows<R> rows) {
    int direction = betterDirection(quantity);
    List<Integer> order =
        IntStream.range(0, labels.size())
            .filter(
                side ->
                    Double.isFinite(quantity.value(side, row))
                        && !comparison.sides.get(side).profile().isPartial()
                        && !comparison.sides.get(side).failed())
            .boxed()
            .sorted(Comparator.comparingDouble(side -> -direction * quantity.value(side, row)))
            .toList();
    // A routine that is not there is not the best of its kind.
    boolean absent =
        !rows.isTotal()
            && !IntStream.range(0, labels.size()).allMatch(side -> rows.isOn(side, row));
    if (direction == 0
        || !quantity.appliesTo(row)
        || absent
        || order.size() < 2
        || order.stream().anyMatch(side -> !quantity.mismatch(order.get(0), side).isEmpty())) {
      return Optional.empty();
    }
    Judge<R> judge = comparison.judge(quantity, rows, order.get(1), order.get(0));
    return Optional.of(new Best(order.get(0), judge.of(row).verdict()));
  }

  private List<Table> forPeople() {
    MatchedRows<R> rows = comparison.rows();
    TableBuilder<Line<R>> totals = new TableBuilder<>(true);
    totals.key("measure", Line::measure);
    addSides(totals);
    totals.add("basis", Column.Role.EXCERPT, line -> Cell.of(line.basis()));
    List<String> footnotes = new ArrayList<>(comparison.totalsFootnotes());
    footnotes.add("* marks the best, and (*) one that is not shown to be better than the next.");
    List<Table> tables = new ArrayList<>();
    tables.add(
        totals.build(
            "Totals",
            comparison.quantities(comparison.totals()).stream()
                .filter(quantity -> quantity.appliesTo(comparison.total()))
                .filter(
                    quantity ->
                        quantity.isFeatured() || (rows.isTotal() && !quantity.isOnlyAnInput()))
                .map(quantity -> forPeople(quantity, comparison.total(), comparison.totals()))
                .toList(),
            footnotes));
    if (!rows.isTotal()) {
      tables.add(byRows(rows, comparison.lead()));
    }
    tables.addAll(scaling.tables(labels));
    return tables;
  }

  private Table byRows(MatchedRows<R> rows, Quantity<R> quantity) {
    List<R> all = comparison.withValues(rows, quantity);
    List<R> shown = comparison.shown(all, quantity, ROWS);
    TableBuilder<Line<R>> table = new TableBuilder<>(true);
    addKeys(table, rows.keysForPeople(shown));
    addSides(table);
    return table.build(
        rows.title(quantity.name()) + " (" + quantity.basis() + ")",
        shown.stream().map(row -> forPeople(quantity, row, rows)).toList(),
        all.size() > shown.size()
            ? List.of(
                Numbers.of(all.size() - shown.size(), "more row")
                    + "; -top 0 shows all, and -sort another measure.")
            : List.of());
  }

  private Line<R> forPeople(Quantity<R> quantity, R row, MatchedRows<R> rows) {
    Optional<Best> best = best(quantity, row, rows);
    IntFunction<Cell> cells =
        side ->
            Cell.of(
                best.filter(it -> it.side() == side).map(it -> it.mark() + " ").orElse("")
                    + quantity.format(quantity.value(side, row)),
                quantity.value(side, row));
    return new Line<>(row, quantity.name(), quantity.basis(), best, cells);
  }

  private void addKeys(TableBuilder<Line<R>> table, Map<String, Function<R, Cell>> keys) {
    keys.forEach((name, cell) -> table.add(name, Column.Role.KEY, line -> cell.apply(line.row())));
  }

  private void addSides(TableBuilder<Line<R>> table) {
    addSides(table, Set.of());
  }

  /** Takes the names of other columns, which a profile's must not repeat. */
  private void addSides(TableBuilder<Line<R>> table, Set<String> taken) {
    for (int i = 0; i < labels.size(); i++) {
      int side = i;
      String label = labels.get(side);
      table.figure(taken.contains(label) ? "./" + label : label, line -> line.cells().apply(side));
    }
  }

  private Table forPrograms() {
    MatchedRows<R> rows = comparison.rows();
    TableBuilder<Line<R>> table = new TableBuilder<>(false);
    addKeys(table, rows.keysForPrograms());
    table
        .key("measure", Line::measure)
        .detail("best", line -> line.best().map(best -> labels.get(best.side())).orElse(""))
        .detail("verdict", line -> line.best().map(best -> best.verdict().word()).orElse(""))
        .detail("basis", Line::basis);
    Set<String> taken = new HashSet<>(rows.keysForPrograms().keySet());
    Collections.addAll(taken, "measure", "best", "verdict", "basis");
    addSides(table, taken);
    List<Quantity<R>> quantities = comparison.quantities(rows);
    List<Line<R>> lines = new ArrayList<>();
    for (R row : comparison.forPrograms()) {
      for (Quantity<R> quantity : quantities) {
        if (quantity.appliesTo(row)) {
          lines.add(
              new Line<>(
                  row,
                  quantity.name(),
                  quantity.basis(),
                  best(quantity, row, rows),
                  side -> quantity.cell(quantity.value(side, row))));
        }
      }
      for (Scaling.Entry<R> entry : scaling.entries()) {
        if (entry.routine().isPresent() ? entry.routine().get().equals(row) : rows.isTotal()) {
          lines.add(ofScaling(row, "SPEED_UP", entry, side -> scaling.speedUp(entry, side)));
          lines.add(ofScaling(row, "EFFICIENCY", entry, side -> scaling.efficiency(entry, side)));
        }
      }
    }
    return table.build("", lines, List.of());
  }

  private Line<R> ofScaling(R row, String name, Scaling.Entry<R> entry, IntToDoubleFunction value) {
    return new Line<>(
        row,
        name,
        entry.routine().isPresent() ? "estimated" : "measured",
        Optional.empty(),
        side -> Cell.of(value.applyAsDouble(side)));
  }
}
