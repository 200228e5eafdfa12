package jcollect.analysis.render;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Rows under columns.
 *
 * @param footnotes sentences that stand under it in the forms that people read
 * @param referents what each row is about; or none at all
 */
public record Table(
    String title,
    List<Column> columns,
    List<List<Cell>> rows,
    List<String> footnotes,
    List<Referent> referents) {

  private static final List<Column> CONCLUSION =
      List.of(Column.of("conclusion", Column.Role.PROSE));

  public Table(String title, List<Column> columns, List<List<Cell>> rows, List<String> footnotes) {
    this(title, columns, rows, footnotes, List.of());
  }

  public Table titled(String other) {
    return new Table(other, columns, rows, footnotes, referents);
  }

  /** A title over sentences, with no rows. */
  public static Table saying(String title, String... sentences) {
    return new Table(title, List.of(), List.of(), List.of(sentences));
  }

  /** A sentence that is a report's last word, and so stands after the notes. */
  public static Table conclusion(String title, String sentence) {
    return new Table(title, CONCLUSION, List.of(), List.of(sentence));
  }

  boolean isConclusion() {
    return columns.size() == 1 && columns.get(0).name().equals(CONCLUSION.get(0).name());
  }

  /** Rows that are made as they are read, for a table too long to keep. */
  public static <T> List<T> lazyRows(int count, IntFunction<T> row) {
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return row.apply(index);
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  /** A row that is blank but for its last cells. */
  public static List<Cell> endingIn(List<Column> columns, Cell... last) {
    List<Cell> row = new ArrayList<>(Collections.nCopies(columns.size() - last.length, Cell.BLANK));
    Collections.addAll(row, last);
    return row;
  }
}
