package jcollect.analysis.compare;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Table;

/**
 * What {@link SourceDiff} shows of one routine, as a table or as data for the page.
 *
 * @param file which tells its language
 */
record RoutineDiff(String title, String file, List<Row> rows, List<String> footnotes) {
  /** What a row is. */
  enum Kind {
    KEPT,
    REMOVED,
    ADDED,
    /** It stands for lines that are left out. */
    GAP,
    /** How the compiler's remarks on the line above changed. */
    REMARK,
    /** Likewise, where they tell of an optimisation that is not made. */
    MISSED
  }

  /**
   * One row. Its lists have the side before, then the side after.
   *
   * @param lines 0 on a side that does not have it
   * @param indent of a remark: that of its line
   */
  record Row(Kind kind, List<Cell.Text> counts, List<Integer> lines, String text, int indent) {
    static final Cell.Text NO_COUNT = new Cell.Text("");
    static final Row GAP = without(Kind.GAP, "...", 0);

    /** A row that is no line of either side. */
    static Row without(Kind kind, String text, int indent) {
      return new Row(kind, List.of(NO_COUNT, NO_COUNT), List.of(0, 0), text, indent);
    }

    private List<Cell> cells() {
      List<Cell> cells = new ArrayList<>(counts);
      lines.forEach(line -> cells.add(line == 0 ? Cell.BLANK : Cell.of(Integer.toString(line))));
      cells.add(
          switch (kind) {
            case KEPT, GAP -> Cell.of("  " + text);
            case REMOVED -> Cell.of("- " + text);
            case ADDED -> Cell.of("+ " + text);
            case REMARK, MISSED -> new Cell.Aside(text, 2 + indent);
          });
      return cells;
    }

    private Map<String, Object> fields() {
      return object(
          "kind", kind.name().toLowerCase(Locale.ROOT),
          "counts", counts.stream().map(Cell.Text::text).toList(),
          "values", counts.stream().map(Cell.Text::value).toList(),
          "lines", lines,
          "text", text);
    }
  }

  Table table() {
    List<Column> columns = new ArrayList<>();
    if (!rows.isEmpty()) {
      Stream.of("before", "after", "old", "new")
          .forEach(name -> columns.add(Column.of(name, Column.Role.FIGURE)));
      columns.add(Column.of("  source", Column.Role.CODE));
    }
    return new Table(title, columns, rows.stream().map(Row::cells).toList(), footnotes);
  }

  Map<String, Object> fields() {
    return object(
        "title", title,
        "file", file,
        "footnotes", footnotes,
        "rows", rows.stream().map(Row::fields).toList());
  }
}
