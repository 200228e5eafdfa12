package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.analysis.views.Section;
import jcollect.events.profile.Diagnostic;

/** Any report's typed tables, in the form that the script reads. */
final class TableData {
  static final int MOST_ROWS = 20_000;

  private TableData() {}

  static Map<String, Object> of(Section section) {
    return object(
        "id", section.id(),
        "title", section.title(),
        "summary", section.summary(),
        "caveats", section.caveats().stream().map(TableData::of).toList(),
        "panels",
            section.panels().stream()
                .map(
                    panel ->
                        object(
                            "shape",
                            panel.shape().name().toLowerCase(Locale.ROOT),
                            "table",
                            of(panel.table()),
                            "more",
                            panel.more().map(TableData::of),
                            "place",
                            panel.place().map(at -> object("file", at.file(), "line", at.line()))))
                .toList());
  }

  static Map<String, Object> of(Diagnostic caveat) {
    return object("level", caveat.level().name().toLowerCase(Locale.ROOT), "text", caveat.text());
  }

  static Map<String, Object> of(Table table) {
    List<String> footnotes = new ArrayList<>(table.footnotes());
    int count = table.rows().size();
    if (count > MOST_ROWS) {
      footnotes.add(
          "The page holds the first "
              + Numbers.whole(MOST_ROWS)
              + " of "
              + Numbers.of(count, "row")
              + "; -format csv has all.");
    }
    return object(
        "title", table.title(),
        "columns",
            table.columns().stream()
                .map(
                    column ->
                        object(
                            "name", column.name(),
                            "role", column.role().name().toLowerCase(Locale.ROOT),
                            "unit", column.unit(),
                            "uncertain", column.uncertain()))
                .toList(),
        "rows",
            table.rows().subList(0, Math.min(count, MOST_ROWS)).stream()
                .map(row -> row.stream().map(TableData::cell).toList())
                .toList(),
        "footnotes", footnotes);
  }

  /** Text is itself, what is unknown is null, and a figure is an object. */
  static Object cell(Cell cell) {
    if (cell instanceof Cell.Text text) {
      return Double.isNaN(text.value())
          ? text.text()
          : object("value", text.value(), "text", text.text());
    } else if (cell instanceof Cell.Aside aside) {
      return " ".repeat(aside.indent()) + ">> " + aside.text();
    } else if (cell instanceof Cell.Whole whole) {
      return object("value", whole.value(), "whole", true);
    } else if (cell instanceof Cell.Real real) {
      return object("value", real.value());
    } else if (cell instanceof Cell.Amount amount) {
      return object("value", amount.value(), "share", amount.share());
    } else if (cell instanceof Cell.Range range) {
      return object("value", range.value(), "low", range.low(), "high", range.high());
    }
    return Optional.empty();
  }
}
