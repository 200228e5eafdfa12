package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;
import jcollect.analysis.verdict.Change;
import jcollect.analysis.verdict.Judge;

/** The tables of a comparison of two profiles. */
final class ChangeTables<R> {
  /** Medians do not add up as counts do, so this row holds what the others leave of the total. */
  static final String REMAINDER = "[remainder of medians]";

  static final int ROWS = 10;
  static final int BRIEF_ROWS = 5;

  /** A line of a table. The remainder of medians has no row. */
  private record Line<R>(Optional<R> row, Quantity<R> quantity, Change change) {
    Cell of(Function<R, Cell> column, Cell ofRemainder) {
      return row.map(column).orElse(ofRemainder);
    }
  }

  private final Comparison<R> comparison;

  ChangeTables(Comparison<R> comparison) {
    this.comparison = comparison;
  }

  /** Takes whether to show the quantities that are not featured too. */
  Table totals(boolean all) {
    List<Line<R>> lines =
        comparison.quantities(comparison.totals()).stream()
            .filter(quantity -> quantity.isFeatured() || (all && !quantity.isOnlyAnInput()))
            .map(quantity -> line(comparison.total(), quantity, comparison.total(quantity)))
            .toList();
    TableBuilder<Line<R>> table = new TableBuilder<>(true);
    table.key("measure", line -> line.quantity().name());
    addFigures(table, lines);
    table.add("evidence", Column.Role.EXCERPT, line -> Cell.of(evidence(line.quantity())));
    return table.build("Totals" + scope(), lines, List.of());
  }

  /** The leading quantity, and then briefly the others, unless {@code -sort} chose an event. */
  List<Table> forEachQuantity(MatchedRows<R> rows) {
    Quantity<R> lead = comparison.lead();
    List<Table> all = new ArrayList<>(List.of(forPeople(rows, lead, 2 * ROWS)));
    boolean ofEvents = comparison.hasEvents();
    if (comparison.asked.view().sort().isEmpty() || comparison.sortsByKey() || !ofEvents) {
      comparison.quantities(rows).stream()
          .filter(quantity -> quantity.isFeatured() && !quantity.equals(lead))
          .filter(quantity -> ofEvents || quantity.isComparable(0, 1))
          .forEach(quantity -> all.add(forPeople(rows, quantity, BRIEF_ROWS)));
    }
    return all;
  }

  /** The rows in which one quantity changed most. Takes how many, unless the user said. */
  Table forPeople(MatchedRows<R> rows, Quantity<R> quantity, int usualRows) {
    List<R> all = comparison.withValues(rows, quantity);
    List<R> shown = comparison.shown(all, quantity, usualRows);
    Judge<R> judge = comparison.judge(quantity, rows);
    List<Line<R>> lines = shown.stream().map(row -> line(row, quantity, judge.of(row))).toList();
    TableBuilder<Line<R>> table = new TableBuilder<>(true);
    addKeys(table, rows.keysForPeople(shown));
    addFigures(table, lines);
    if (shown.stream().anyMatch(row -> !rows.note(row).isEmpty())) {
      table.add(
          "note", Column.Role.PROSE, line -> line.of(row -> Cell.of(rows.note(row)), Cell.MISSING));
    }
    return table.build(
        rows.title(quantity.name())
            + scope()
            + " ("
            + (comparison.hasEvents() ? evidence(quantity) : quantity.basis())
            + ")",
        lines,
        all.size() == shown.size()
            ? List.of()
            : List.of(describeHidden(all.size() - shown.size(), quantity, lines)));
  }

  /** One line for each row and quantity. They are worked out as they are read. */
  Table forPrograms() {
    MatchedRows<R> rows = comparison.rows();
    List<Quantity<R>> quantities = comparison.quantities(rows);
    TableBuilder<Line<R>> table = new TableBuilder<>(false);
    addKeys(table, rows.keysForPrograms());
    table.figure("measure", line -> Cell.of(line.quantity().name()));
    table.figure("before", line -> line.quantity().cell(line.change().before()));
    table.figure("after", line -> line.quantity().cell(line.change().after()));
    table
        .real("change", line -> line.row().isEmpty() ? Double.NaN : line.change().fraction())
        .real("low", line -> line.change().low())
        .real("high", line -> line.change().high());
    table.figure("verdict", line -> Cell.of(line.change().verdict().word()));
    table.figure(
        "evidence",
        line -> Cell.of(line.change().evidence().map(Change.Evidence::word).orElse("")));
    table.figure("difference", line -> line.quantity().cell(line.change().difference()));
    table.real("p", line -> line.change().p());
    table.figure("basis", line -> Cell.of(line.quantity().basis()));
    rows.details()
        .forEach(
            (name, cell) ->
                table.add(name, Column.Role.DETAIL, line -> line.of(cell, Cell.MISSING)));
    return table.build("", lazyLines(rows, quantities), List.of());
  }

  private List<Line<R>> lazyLines(MatchedRows<R> rows, List<Quantity<R>> quantities) {
    List<R> shown = comparison.forPrograms();
    List<Judge<R>> judges = quantities.stream().map(each -> comparison.judge(each, rows)).toList();
    List<Line<R>> remainders =
        shown.size() == rows.all().size()
            ? quantities.stream().flatMap(each -> remainder(shown, each).stream()).toList()
            : List.of();
    int width = quantities.size();
    int[] pairs =
        IntStream.range(0, shown.size() * width)
            .filter(pair -> quantities.get(pair % width).appliesTo(shown.get(pair / width)))
            .toArray();
    return Table.lazyRows(
        pairs.length + remainders.size(),
        index -> {
          if (index >= pairs.length) {
            return remainders.get(index - pairs.length);
          }
          R row = shown.get(pairs[index] / width);
          int which = pairs[index] % width;
          return line(row, quantities.get(which), judges.get(which).of(row));
        });
  }

  private Optional<Line<R>> remainder(List<R> all, Quantity<R> quantity) {
    if (!quantity.isEvent() || Math.max(quantity.runs(0), quantity.runs(1)) < 3) {
      return Optional.empty();
    }
    Change total = comparison.total(quantity);
    double before = remainder(all, quantity, 0, total.before());
    double after = remainder(all, quantity, 1, total.after());
    Change rest =
        new Change(
            before, after, Optional.empty(), Double.NaN, Change.Verdict.UNSURE, total.evidence());
    return Math.abs(before) + Math.abs(after) > 0
        ? Optional.of(new Line<>(Optional.empty(), quantity, rest))
        : Optional.empty();
  }

  private double remainder(List<R> all, Quantity<R> quantity, int side, double total) {
    return withoutRoundingError(
        total - all.stream().mapToDouble(row -> quantity.value(side, row)).sum(), total);
  }

  private static double withoutRoundingError(double difference, double scale) {
    return Math.abs(difference) < 1e-12 * Math.abs(scale) ? 0 : difference;
  }

  private String describeHidden(int hidden, Quantity<R> quantity, List<Line<R>> shown) {
    Change total = comparison.total(quantity);
    double rest =
        withoutRoundingError(
            total.difference() - shown.stream().mapToDouble(it -> it.change().difference()).sum(),
            total.before() + total.after());
    String change =
        quantity.isEvent() && Double.isFinite(rest)
            ? ", leaving "
                + (rest < 0 ? "-" : "+")
                + quantity.format(Math.abs(rest))
                + " of the total change"
            : "";
    return Numbers.of(hidden, "more row") + change + "; -top 0 shows all.";
  }

  private Line<R> line(R row, Quantity<R> quantity, Change change) {
    return new Line<>(Optional.of(row), quantity, change);
  }

  private String scope() {
    return comparison.scope().isEmpty() ? "" : " in " + comparison.scope();
  }

  /** Such as "sampled, repeats". */
  private String evidence(Quantity<R> quantity) {
    return quantity.basis()
        + comparison.total(quantity).evidence().map(kind -> ", " + kind.word()).orElse("");
  }

  /** The remainder of medians is named in the first. */
  private void addKeys(TableBuilder<Line<R>> table, Map<String, Function<R, Cell>> keys) {
    String first = keys.keySet().iterator().next();
    keys.forEach(
        (name, cell) -> {
          Cell ofRemainder = name.equals(first) ? Cell.of(REMAINDER) : Cell.MISSING;
          table.add(name, Column.Role.KEY, line -> line.of(cell, ofRemainder));
        });
  }

  private void addFigures(TableBuilder<Line<R>> table, List<Line<R>> lines) {
    table.figure(
        "before",
        line -> Cell.of(line.quantity().format(line.change().before()), line.change().before()));
    table.figure(
        "after",
        line -> Cell.of(line.quantity().format(line.change().after()), line.change().after()));
    table.figure(
        "change", line -> Cell.of(Percent.change(line.change()), line.change().fraction()));
    if (!comparison.hasEvents()) {
      table.figure(
          "interval", line -> Cell.of(Percent.interval(line.change()), line.change().low()));
    } else if (lines.stream().anyMatch(line -> !Percent.interval(line.change()).isEmpty())) {
      table.figure(
          "95% interval",
          line -> new Cell.Text(Percent.interval(line.change()), line.change().low()));
    }
    table.figure(
        "verdict",
        line -> Cell.of(line.change().evidence().isEmpty() ? "" : line.change().verdict().word()));
  }
}
