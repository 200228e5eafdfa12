package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;

/**
 * Columns that describe a comparison's rows, each with the way to its cell.
 *
 * @param <R> a row
 */
final class RowColumns<R> {
  final Map<String, Function<R, Cell>> cells = new LinkedHashMap<>();

  List<Column> columns(Column.Role role) {
    List<Column> columns = new ArrayList<>();
    cells.keySet().forEach(name -> columns.add(Column.of(name, role)));
    return columns;
  }

  List<Cell> cells(R row) {
    List<Cell> found = new ArrayList<>();
    cells.values().forEach(cell -> found.add(cell.apply(row)));
    return found;
  }

  /** For a row that was not matched: a name in the first column, and nothing in the others. */
  List<Cell> label(String name) {
    List<Cell> row = new ArrayList<>(Collections.nCopies(cells.size(), Cell.MISSING));
    row.set(0, Cell.of(name));
    return row;
  }
}
