package jcollect.analysis.render;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A column as people see it: a heading over printable texts. An event makes two, with its share.
 */
record Strip(Column column, String heading, List<String> texts, boolean rightAligned) {
  static final String UNKNOWN = "-";

  private static final int BAR_WIDTH = 20;

  static List<Strip> of(Table table, int index, boolean unicode) {
    Column column = table.columns().get(index);
    List<String> texts = new ArrayList<>();
    List<String> shares = new ArrayList<>();
    boolean numbers =
        column.role() == Column.Role.EVENT
            || column.role() == Column.Role.METRIC
            || column.role() == Column.Role.FIGURE;
    for (List<Cell> row : table.rows()) {
      Cell cell = row.get(index);
      numbers |= cell instanceof Cell.Whole;
      texts.add(Printable.of(text(column, cell, unicode)));
      shares.add(
          cell instanceof Cell.Amount a && !Double.isNaN(a.share())
              ? Numbers.percent(a.share())
              : cell instanceof Cell.Text ? "" : UNKNOWN);
    }
    Strip main = new Strip(column, Printable.of(column.name()), texts, numbers);
    return column.role() == Column.Role.EVENT
        ? List.of(main, new Strip(column, "share", shares, true))
        : List.of(main);
  }

  private static String text(Column column, Cell cell, boolean unicode) {
    if (cell instanceof Cell.Text text) {
      return text.text();
    }
    if (cell instanceof Cell.Whole whole) {
      return column.role() == Column.Role.FIGURE
          ? Numbers.whole(whole.value())
          : Long.toString(whole.value());
    }
    if (cell instanceof Cell.Real real) {
      return column.role() == Column.Role.BAR
          ? (unicode ? "\u2588" : "#")
              .repeat((int) Math.round(BAR_WIDTH * Math.max(0, Math.min(1, real.value()))))
          : Numbers.value(real.value(), column.unit());
    }
    if (cell instanceof Cell.Amount amount) {
      return Numbers.amount(amount.value(), column.unit(), column.uncertain());
    }
    if (cell instanceof Cell.Range range) {
      return Numbers.range(range.value(), range.low(), range.high(), column.unit());
    }
    return column.role() == Column.Role.EXCERPT || column.role() == Column.Role.PROSE
        ? ""
        : UNKNOWN;
  }

  int width() {
    int width = Printable.width(heading);
    for (String text : texts) {
      width = Math.max(width, Printable.width(text));
    }
    return width;
  }

  Strip cutTo(int width) {
    UnaryOperator<String> cut =
        text ->
            column.role() == Column.Role.EXCERPT
                ? Printable.clip(text, width)
                : Printable.abridge(text, width);
    return new Strip(column, cut.apply(heading), texts.stream().map(cut).toList(), rightAligned);
  }
}
