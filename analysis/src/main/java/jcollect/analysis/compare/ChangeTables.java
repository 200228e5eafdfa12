package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.analysis.verdict.Change;
import jcollect.analysis.verdict.Judge;

/** The tables of a comparison of two profiles. */
final class ChangeTables<R> {
  /** Medians do not add up as counts do, so this row holds what the others leave of the total. */
  static final String REMAINDER = "[remainder of medians]";

  static final int ROWS = 10;
  static final int BRIEF_ROWS = 5;

  private final Comparison<R> comparison;

  ChangeTables(Comparison<R> comparison) {
    this.comparison = comparison;
  }

  Table totals(boolean all) {
    List<Quantity<R>> quantities =
        comparison.quantities(comparison.totals()).stream()
            .filter(quantity -> all || quantity.isFeatured())
            .toList();
    boolean intervals =
        quantities.stream()
            .anyMatch(quantity -> !Percent.interval(comparison.total(quantity)).isEmpty());
    List<Column> columns = new ArrayList<>(List.of(Column.of("measure", Column.Role.KEY)));
    addFigures(columns, intervals);
    columns.add(Column.of("evidence", Column.Role.EXCERPT));
    List<List<Cell>> rows = new ArrayList<>();
    for (Quantity<R> quantity : quantities) {
      Change change = comparison.total(quantity);
      List<Cell> row = new ArrayList<>(List.of(Cell.of(quantity.name())));
      addFigures(row, quantity, change, intervals);
      row.add(
          Cell.of(
              quantity.basis()
                  + change.evidence().map(evidence -> ", " + evidence.word()).orElse("")));
      rows.add(row);
    }
    return new Table("Totals" + scope(), columns, rows, List.of());
  }

  private String scope() {
    return comparison.scope().isEmpty() ? "" : " in " + comparison.scope();
  }

  /** The leading quantity, and then briefly the others, unless {@code -sort} chose one. */
  List<Table> forEachQuantity(MatchedRows<R> matched) {
    Quantity<R> lead = comparison.lead();
    List<Table> all = new ArrayList<>(List.of(forPeople(matched, lead, 2 * ROWS)));
    if (comparison.asked.view().sort().isEmpty() || comparison.sortsByKey()) {
      comparison.quantities(matched).stream()
          .filter(quantity -> quantity.isFeatured() && !quantity.equals(lead))
          .forEach(quantity -> all.add(forPeople(matched, quantity, BRIEF_ROWS)));
    }
    return all;
  }

  /** The rows in which one quantity changed most. Takes how many, unless the user said. */
  Table forPeople(MatchedRows<R> matched, Quantity<R> quantity, int usualRows) {
    List<R> all = comparison.withValues(matched, quantity);
    List<R> shown = comparison.shown(all, quantity, usualRows);
    List<Change> changes = shown.stream().map(comparison.judge(quantity, matched)::of).toList();
    boolean intervals = changes.stream().anyMatch(change -> !Percent.interval(change).isEmpty());
    RowColumns<R> names = matched.keysForPeople(shown);
    List<String> notes = shown.stream().map(matched::note).toList();
    boolean noted = notes.stream().anyMatch(note -> !note.isEmpty());
    List<Column> columns = names.columns(Column.Role.KEY);
    addFigures(columns, intervals);
    if (noted) {
      columns.add(Column.of("note", Column.Role.PROSE));
    }
    List<List<Cell>> rows = new ArrayList<>();
    for (int i = 0; i < shown.size(); i++) {
      List<Cell> row = names.cells(shown.get(i));
      addFigures(row, quantity, changes.get(i), intervals);
      if (noted) {
        row.add(Cell.of(notes.get(i)));
      }
      rows.add(row);
    }
    Change total = comparison.total(quantity);
    return new Table(
        matched.title(quantity.name())
            + scope()
            + " ("
            + quantity.basis()
            + total.evidence().map(evidence -> ", " + evidence.word()).orElse("")
            + ")",
        columns,
        rows,
        footnotes(
            quantity,
            all.size() - shown.size(),
            withoutResidue(
                total.difference() - changes.stream().mapToDouble(Change::difference).sum(),
                total.before() + total.after())));
  }

  private static double withoutResidue(double difference, double scale) {
    return Math.abs(difference) < 1e-12 * Math.abs(scale) ? 0 : difference;
  }

  private List<String> footnotes(Quantity<R> quantity, int hidden, double rest) {
    if (hidden == 0) {
      return List.of();
    }
    String change =
        quantity.isEvent() && Double.isFinite(rest)
            ? ", leaving "
                + (rest < 0 ? "-" : "+")
                + quantity.format(Math.abs(rest))
                + " of the total change"
            : "";
    return List.of(Numbers.of(hidden, "more row") + change + "; -top 0 shows all.");
  }

  private static void addFigures(List<Column> columns, boolean intervals) {
    Stream.of("before", "after", "change", "95% interval", "verdict")
        .filter(name -> intervals || !name.startsWith("95"))
        .forEach(name -> columns.add(Column.of(name, Column.Role.FIGURE)));
  }

  private void addFigures(List<Cell> row, Quantity<R> quantity, Change change, boolean intervals) {
    Collections.addAll(
        row,
        Cell.of(quantity.format(change.before())),
        Cell.of(quantity.format(change.after())),
        Cell.of(Percent.change(change)));
    if (intervals) {
      row.add(new Cell.Text(Percent.interval(change)));
    }
    row.add(Cell.of(change.evidence().isEmpty() ? "" : change.verdict().word()));
  }

  /** One row for each matched row and quantity. They are worked out as they are read. */
  Table forPrograms() {
    MatchedRows<R> matched = comparison.rows();
    List<Quantity<R>> quantities = comparison.quantities(matched);
    List<R> shown = comparison.forPrograms();
    RowColumns<R> names = matched.keysForPrograms();
    RowColumns<R> details = matched.details();
    List<Column> columns = names.columns(Column.Role.KEY);
    Stream.of(
            "measure",
            "before",
            "after",
            "change",
            "low",
            "high",
            "verdict",
            "evidence",
            "difference",
            "p",
            "basis")
        .forEach(name -> columns.add(Column.of(name, Column.Role.FIGURE)));
    columns.addAll(details.columns(Column.Role.DETAIL));
    List<Judge<R>> judges =
        quantities.stream().map(quantity -> comparison.judge(quantity, matched)).toList();
    List<String> bases = quantities.stream().map(Quantity::basis).toList();
    List<List<Cell>> remainders =
        shown.size() == matched.all().size()
            ? remainders(shown, quantities, names, columns.size())
            : List.of();
    int width = quantities.size();
    int[] pairs =
        IntStream.range(0, shown.size() * width)
            .filter(pair -> quantities.get(pair % width).appliesTo(shown.get(pair / width)))
            .toArray();
    IntFunction<List<Cell>> cellsAt =
        index -> {
          if (index >= pairs.length) {
            return remainders.get(index - pairs.length);
          }
          R row = shown.get(pairs[index] / width);
          int which = pairs[index] % width;
          List<Cell> cells = names.cells(row);
          addFields(cells, quantities.get(which), judges.get(which).of(row), bases.get(which));
          cells.addAll(details.cells(row));
          return cells;
        };
    return new Table(
        "", columns, Table.lazyRows(pairs.length + remainders.size(), cellsAt), List.of());
  }

  private List<List<Cell>> remainders(
      List<R> all, List<Quantity<R>> quantities, RowColumns<R> names, int width) {
    List<List<Cell>> rows = new ArrayList<>();
    for (Quantity<R> quantity : quantities) {
      if (!quantity.isEvent() || Math.max(quantity.runs(0), quantity.runs(1)) < 3) {
        continue;
      }
      Change total = comparison.total(quantity);
      double before = remainder(all, quantity, 0, total.before());
      double after = remainder(all, quantity, 1, total.after());
      if (Math.abs(before) + Math.abs(after) > 0) {
        List<Cell> row = names.label(REMAINDER);
        Collections.addAll(
            row,
            Cell.of(quantity.name()),
            quantity.cell(before),
            quantity.cell(after),
            Cell.MISSING,
            Cell.MISSING,
            Cell.MISSING);
        Collections.addAll(
            row,
            Cell.of(Change.Verdict.UNSURE.word()),
            evidence(total),
            total.evidence().isEmpty() ? Cell.MISSING : quantity.cell(after - before),
            Cell.MISSING,
            Cell.of(quantity.basis()));
        row.addAll(Collections.nCopies(width - row.size(), Cell.MISSING));
        rows.add(row);
      }
    }
    return rows;
  }

  private double remainder(List<R> all, Quantity<R> quantity, int side, double total) {
    return withoutResidue(
        total - all.stream().mapToDouble(row -> quantity.value(side, row)).sum(), total);
  }

  private void addFields(List<Cell> row, Quantity<R> quantity, Change change, String basis) {
    Collections.addAll(
        row,
        Cell.of(quantity.name()),
        quantity.cell(change.before()),
        quantity.cell(change.after()),
        Cell.of(change.fraction()),
        Cell.of(change.low()),
        Cell.of(change.high()),
        Cell.of(change.verdict().word()),
        evidence(change),
        quantity.cell(change.difference()),
        Cell.of(change.p()),
        Cell.of(basis));
  }

  private static Cell evidence(Change change) {
    return Cell.of(change.evidence().map(Change.Evidence::word).orElse(""));
  }
}
