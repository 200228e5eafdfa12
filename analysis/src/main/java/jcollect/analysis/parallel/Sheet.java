package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;

/** A table in the making: columns, each with the way to its cells. */
final class Sheet<T> {
  private final boolean forPeople;
  private final List<Column> columns = new ArrayList<>();
  private final List<Function<T, Cell>> cells = new ArrayList<>();

  Sheet(boolean forPeople) {
    this.forPeople = forPeople;
  }

  Sheet<T> add(Column column, Function<T, Cell> cell) {
    columns.add(column);
    cells.add(cell);
    return this;
  }

  Sheet<T> key(String name, Function<T, Cell> cell) {
    return add(Column.of(name, Column.Role.KEY), cell);
  }

  /** A number that names a row; one that is negative is unknown. */
  Sheet<T> number(String name, ToIntFunction<T> value) {
    return key(
        name,
        row -> value.applyAsInt(row) < 0 ? Cell.MISSING : new Cell.Whole(value.applyAsInt(row)));
  }

  /** Here and below, NaN is unknown. A mean over runs need not be whole. */
  Sheet<T> count(String name, ToDoubleFunction<T> value) {
    return add(
        Column.of(name, Column.Role.FIGURE),
        row -> {
          double count = value.applyAsDouble(row);
          return count == Math.rint(count) ? new Cell.Whole((long) count) : Cell.of(count);
        });
  }

  Sheet<T> seconds(String name, ToDoubleFunction<T> value) {
    return add(
        new Column(name, Column.Role.FIGURE, "", "s", false),
        row -> {
          double seconds = value.applyAsDouble(row);
          return forPeople && Double.isFinite(seconds)
              ? new Cell.Amount(seconds, Double.NaN, 0)
              : Cell.of(seconds);
        });
  }

  Sheet<T> share(String name, ToDoubleFunction<T> value) {
    return add(
        new Column(name, Column.Role.FIGURE, "", "%", false),
        row -> {
          double share = value.applyAsDouble(row);
          return forPeople && Double.isFinite(share)
              ? Cell.of(Numbers.percent(share))
              : Cell.of(share);
        });
  }

  Sheet<T> bar(String name, ToDoubleFunction<T> fraction) {
    return add(
        Column.of(name, Column.Role.BAR), row -> Cell.of(Math.min(1, fraction.applyAsDouble(row))));
  }

  /** Keys in their own order, figures largest first; in the given order if no column is named. */
  List<T> sorted(List<T> rows, String column) {
    if (column.isEmpty()) {
      return rows;
    }
    List<String> names = columns.stream().map(Column::name).toList();
    int index =
        IntStream.range(0, names.size())
            .filter(i -> names.get(i).equalsIgnoreCase(column))
            .findFirst()
            .orElseThrow(
                () ->
                    new UserError(
                        "cannot sort by '" + column + "'",
                        "this table has no such column",
                        Names.suggest(column, names, "choose from " + String.join(", ", names))));
    Function<T, Cell> cell = cells.get(index);
    return rows.stream()
        .sorted(
            columns.get(index).role() == Column.Role.KEY
                ? Comparator.comparing(cell, Cell::compare)
                : Comparator.comparingDouble(row -> -size(cell.apply(row))))
        .toList();
  }

  private static double size(Cell cell) {
    if (cell instanceof Cell.Whole whole) {
      return (double) whole.value();
    } else if (cell instanceof Cell.Real real) {
      return real.value();
    } else if (cell instanceof Cell.Amount amount) {
      return amount.value();
    }
    return cell instanceof Cell.Range range ? range.value() : Double.NEGATIVE_INFINITY;
  }

  /** Takes how many rows to show, or 0 for all. */
  Table build(String title, List<T> rows, int most, String... footnotes) {
    int shown = most == 0 ? rows.size() : Math.min(most, rows.size());
    List<String> notes = new ArrayList<>();
    if (shown < rows.size() && forPeople) {
      notes.add(Numbers.of(rows.size() - shown, "more row") + "; -top 0 shows all.");
    }
    Stream.of(footnotes).filter(note -> !note.isEmpty()).forEach(notes::add);
    return new Table(
        title,
        columns,
        Table.lazyRows(shown, i -> cells.stream().map(cell -> cell.apply(rows.get(i))).toList()),
        notes);
  }
}
