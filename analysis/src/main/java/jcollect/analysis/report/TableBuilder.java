package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Referent;
import jcollect.analysis.render.Table;
import jcollect.events.profile.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table from rows of any type: each column comes with the function that gives its cell. A
 * figure that is NaN is unknown.
 */
public final class TableBuilder<T> {
  private final boolean forPeople;
  private final List<Column> columns = new ArrayList<>();
  private final List<Function<T, Cell>> cells = new ArrayList<>();

  private Optional<Function<T, Referent>> referent = Optional.empty();

  /** Takes whether the table is to be read, or else is for CSV and JSON. */
  public TableBuilder(boolean forPeople) {
    this.forPeople = forPeople;
  }

  public TableBuilder<T> add(Column column, Function<T, Cell> cell) {
    columns.add(column);
    cells.add(cell);
    return this;
  }

  public TableBuilder<T> add(String name, Column.Role role, Function<T, Cell> cell) {
    return add(Column.of(name, role), cell);
  }

  /** An event or a metric, which is unknown in a row without counts. */
  public TableBuilder<T> add(Figure figure, Function<T, @Nullable Counts> counts) {
    return add(
        figure.column(),
        row -> {
          Counts own = counts.apply(row);
          return own == null ? Cell.MISSING : figure.cell(own);
        });
  }

  /** Any other figure. */
  public TableBuilder<T> figure(String name, Function<T, Cell> cell) {
    return add(name, Column.Role.FIGURE, cell);
  }

  /** Text that names a row. */
  public TableBuilder<T> key(String name, Function<T, String> text) {
    return add(name, Column.Role.KEY, row -> Cell.of(text.apply(row)));
  }

  /** A number that names a row; one that is negative is unknown. */
  public TableBuilder<T> number(String name, ToIntFunction<T> value) {
    return add(name, Column.Role.KEY, row -> Cell.ofNumber(value.applyAsInt(row)));
  }

  /** A line of the source, of which 0 is unknown. */
  public TableBuilder<T> line(String name, ToIntFunction<T> line) {
    return add(name, Column.Role.KEY, row -> Cell.ofLine(line.applyAsInt(row)));
  }

  /** Says what each row is about. It makes no column. */
  public TableBuilder<T> about(Function<T, Referent> what) {
    referent = Optional.of(what);
    return this;
  }

  /** The columns that say where in the source a row is, which it is then about. */
  public TableBuilder<T> place(Function<T, Frame> frame) {
    about(row -> Referent.at(frame.apply(row)));
    key("routine", row -> frame.apply(row).routine());
    return forPeople
        ? key("line", row -> Positions.of(frame.apply(row)))
        : key("file", row -> frame.apply(row).file()).line("line", row -> frame.apply(row).line());
  }

  /** Text that says more of a row. */
  public TableBuilder<T> detail(String name, Function<T, String> text) {
    return add(name, Column.Role.DETAIL, row -> Cell.of(text.apply(row)));
  }

  /** A plain number. */
  public TableBuilder<T> real(String name, ToDoubleFunction<T> value) {
    return figure(name, row -> Cell.of(value.applyAsDouble(row)));
  }

  public TableBuilder<T> count(String name, ToDoubleFunction<T> value) {
    return figure(name, row -> Cell.ofCount(value.applyAsDouble(row)));
  }

  public TableBuilder<T> seconds(String name, ToDoubleFunction<T> value) {
    return add(
        new Column(name, Column.Role.FIGURE, "", "s", false),
        row -> {
          double seconds = value.applyAsDouble(row);
          return forPeople && Double.isFinite(seconds)
              ? new Cell.Amount(seconds, Double.NaN, 0)
              : Cell.of(seconds);
        });
  }

  public TableBuilder<T> share(String name, ToDoubleFunction<T> value) {
    return add(
        new Column(name, Column.Role.FIGURE, "", "%", false),
        row -> {
          double share = value.applyAsDouble(row);
          return forPeople && Double.isFinite(share) ? Cell.ofShare(share) : Cell.of(share);
        });
  }

  public TableBuilder<T> bar(String name, ToDoubleFunction<T> fraction) {
    return add(name, Column.Role.BAR, row -> Cell.of(Math.min(1, fraction.applyAsDouble(row))));
  }

  public List<Column> columns() {
    return columns;
  }

  /** The place of the column of that name, or -1. */
  int indexOf(String name) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  /** Compares two rows by the key in one column. */
  int compare(int column, T one, T other) {
    return Cell.compare(cells.get(column).apply(one), cells.get(column).apply(other));
  }

  /** Keys in their own order, figures largest first; in the given order if no column is named. */
  public List<T> sorted(List<T> rows, String column) {
    if (column.isEmpty()) {
      return rows;
    }
    int index = indexOf(column);
    if (index < 0) {
      throw Sorting.noSuchColumn(column, columns.stream().map(Column::name).toList());
    }
    return columns.get(index).role() == Column.Role.KEY
        ? rows.stream().sorted((one, other) -> compare(index, one, other)).toList()
        : Sorting.largestFirst(rows, row -> value(cells.get(index).apply(row)));
  }

  private static double value(Cell cell) {
    if (cell instanceof Cell.Whole whole) {
      return (double) whole.value();
    } else if (cell instanceof Cell.Real real) {
      return real.value();
    } else if (cell instanceof Cell.Amount amount) {
      return amount.value();
    }
    return cell instanceof Cell.Range range ? range.value() : Double.NaN;
  }

  /**
   * Takes how many rows to show, or 0 for all, and tells people how many more there are. Empty
   * footnotes are left out.
   */
  public Table build(String title, List<T> rows, int most, String... footnotes) {
    List<T> shown = Sorting.first(rows, most);
    List<String> notes = new ArrayList<>();
    if (shown.size() < rows.size() && forPeople) {
      notes.add(Numbers.of(rows.size() - shown.size(), "more row") + "; -top 0 shows all.");
    }
    Stream.of(footnotes).filter(note -> !note.isEmpty()).forEach(notes::add);
    return build(title, shown, notes);
  }

  /** A table for programs may be long and is read once, so its cells are made as they are read. */
  public Table build(String title, List<T> rows, List<String> footnotes) {
    List<List<Cell>> lazy = Table.lazyRows(rows.size(), i -> cellsOf(rows.get(i)));
    List<Referent> referents =
        referent
            .map(what -> Table.lazyRows(rows.size(), i -> what.apply(rows.get(i))))
            .orElse(List.of());
    return new Table(title, columns, forPeople ? List.copyOf(lazy) : lazy, footnotes, referents);
  }

  public List<Cell> cellsOf(T row) {
    List<Cell> made = new ArrayList<>(cells.size());
    for (Function<T, Cell> cell : cells) {
      made.add(cell.apply(row));
    }
    return made;
  }
}
