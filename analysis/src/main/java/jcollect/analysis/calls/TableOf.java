package jcollect.analysis.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Table;

/** Columns, each with the way from a row to its cell. */
public final class TableOf<T> {
  private final List<Column> columns = new ArrayList<>();
  private final List<Function<T, Cell>> cells = new ArrayList<>();

  /** A number, which is unknown if it is not finite. */
  public static Cell real(double value) {
    return Double.isFinite(value) ? new Cell.Real(value) : Cell.MISSING;
  }

  public void add(Column column, Function<T, Cell> cell) {
    columns.add(column);
    cells.add(cell);
  }

  public Table build(String title, List<T> rows, List<String> footnotes) {
    return new Table(
        title,
        columns,
        rows.stream().map(row -> cells.stream().map(cell -> cell.apply(row)).toList()).toList(),
        footnotes);
  }
}
