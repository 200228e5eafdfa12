package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.events.base.Names;

/** The tables of a comparison of two profiles. */
final class ChangeTables {
  /** Medians do not add up as counts do, so this row holds what the others leave of the total. */
  static final String REMAINDER = "[remainder of medians]";

  private final Comparison comparison;

  ChangeTables(Comparison comparison) {
    this.comparison = comparison;
  }

  Table totals(boolean all) {
    List<Quantity> quantities =
        comparison.quantities(List.of(Key.TOTAL)).stream()
            .filter(quantity -> all || quantity.isFeatured())
            .toList();
    boolean intervals =
        quantities.stream().anyMatch(quantity -> !comparison.total(quantity).interval().isEmpty());
    List<Column> columns = new ArrayList<>(List.of(Column.of("measure", Column.Role.KEY)));
    addFigures(columns, intervals);
    columns.add(Column.of("evidence", Column.Role.EXCERPT));
    List<List<Cell>> rows = new ArrayList<>();
    for (Quantity quantity : quantities) {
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
    return comparison.asked.view().routine().isEmpty()
        ? ""
        : " in " + comparison.asked.view().routine();
  }

  /** The rows in which one quantity changed most. Takes how many, unless the user said. */
  Table forPeople(List<Key> keys, Quantity quantity, int usualRows) {
    List<Group> all = comparison.withCounts(keys, quantity);
    List<Group> shown = comparison.shown(all, quantity, usualRows);
    Judge judge = comparison.judge(quantity, keys);
    List<Change> changes = shown.stream().map(judge::of).toList();
    boolean intervals = changes.stream().anyMatch(change -> !change.interval().isEmpty());
    GroupColumns names = GroupColumns.forPeople(comparison, keys, shown);
    List<String> notes = shown.stream().map(group -> note(comparison, group, names, keys)).toList();
    boolean noted = notes.stream().anyMatch(note -> !note.isEmpty());
    List<Column> columns = names.columns();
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
        quantity.name()
            + " by "
            + Names.list(keys.stream().map(Key::word).toList(), "and")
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

  private static List<String> footnotes(Quantity quantity, int hidden, double rest) {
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

  static String note(Comparison comparison, Group group, GroupColumns names, List<Key> keys) {
    String match = names.match(group);
    String remarks = keys.contains(Key.LOOP) ? RemarkChanges.of(comparison, group) : "";
    return Stream.of(
            match.equals("both") ? "" : match.equals("block") ? "one block" : match, remarks)
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("; "));
  }

  private static void addFigures(List<Column> columns, boolean intervals) {
    Stream.of("before", "after", "change", "95% interval", "verdict")
        .filter(name -> intervals || !name.startsWith("95"))
        .forEach(name -> columns.add(Column.of(name, Column.Role.FIGURE)));
  }

  private static void addFigures(
      List<Cell> row, Quantity quantity, Change change, boolean intervals) {
    Collections.addAll(
        row,
        Cell.of(quantity.format(change.before())),
        Cell.of(quantity.format(change.after())),
        Cell.of(change.percent()));
    if (intervals) {
      row.add(new Cell.Text(change.interval()));
    }
    row.add(Cell.of(change.evidence().isEmpty() ? "" : change.verdict().word()));
  }

  /** One row for each group and quantity. They are worked out as they are read. */
  Table forPrograms(List<Key> keys) {
    List<Quantity> quantities = comparison.quantities(keys);
    List<Group> all = comparison.ranked(keys, comparison.lead());
    int most = comparison.asked.view().top().orElse(0);
    List<Group> groups = most == 0 || most >= all.size() ? all : all.subList(0, most);
    GroupColumns names = GroupColumns.forPrograms(comparison, keys);
    List<Column> columns = names.columns();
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
    boolean remarks =
        keys.stream().anyMatch(Key::hasLine)
            && comparison.sides.stream()
                .noneMatch(side -> side.profile().build().remarks().isEmpty());
    if (remarks) {
      columns.add(Column.of("remarks", Column.Role.DETAIL));
    }
    List<Judge> judges =
        quantities.stream().map(quantity -> comparison.judge(quantity, keys)).toList();
    List<String> bases = quantities.stream().map(Quantity::basis).toList();
    List<List<Cell>> remainders =
        groups.size() == all.size()
            ? remainders(all, quantities, names, columns.size())
            : List.of();
    int count = groups.size() * quantities.size();
    IntFunction<List<Cell>> row =
        index -> {
          if (index >= count) {
            return remainders.get(index - count);
          }
          Group group = groups.get(index / quantities.size());
          int which = index % quantities.size();
          List<Cell> cells = names.cells(group);
          addFields(cells, quantities.get(which), judges.get(which).of(group), bases.get(which));
          if (remarks) {
            cells.add(Cell.of(RemarkChanges.of(comparison, group)));
          }
          return cells;
        };
    return new Table("", columns, Table.lazyRows(count + remainders.size(), row), List.of());
  }

  private List<List<Cell>> remainders(
      List<Group> all, List<Quantity> quantities, GroupColumns names, int width) {
    List<List<Cell>> rows = new ArrayList<>();
    for (Quantity quantity : quantities) {
      if (!quantity.isEvent() || Math.max(quantity.runs(0), quantity.runs(1)) < 3) {
        continue;
      }
      Change total = comparison.total(quantity);
      double before = remainder(all, quantity, 0, total.before());
      double after = remainder(all, quantity, 1, total.after());
      if (Math.abs(before) + Math.abs(after) > 0) {
        List<Cell> row = names.label(REMAINDER, Cell.MISSING);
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

  private static double remainder(List<Group> all, Quantity quantity, int side, double total) {
    return withoutResidue(
        total - all.stream().mapToDouble(group -> quantity.value(side, group.counts(side))).sum(),
        total);
  }

  private static void addFields(List<Cell> row, Quantity quantity, Change change, String basis) {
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
