package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Referent;
import jcollect.analysis.render.Table;
import jcollect.analysis.views.Section;
import jcollect.events.base.OsText;
import jcollect.events.profile.Diagnostic;

/** Any report's typed tables, in the form that the script reads. */
final class TableData {
  static final int MOST_ROWS = 20_000;

  /** Absent on the page of a lone report, whose rows lead nowhere. */
  private final Optional<Referents> referents;

  TableData(Optional<Referents> referents) {
    this.referents = referents;
  }

  Map<String, Object> of(Section section) {
    return object(
        "id", section.id(),
        "title", section.title(),
        "summary", section.summary(),
        "caveats", section.caveats().stream().map(TableData::of).toList(),
        "panels", section.panels().stream().map(this::of).toList());
  }

  private Map<String, Object> of(Section.Panel panel) {
    return object(
        "shape", panel.shape().name().toLowerCase(Locale.ROOT),
        "table", of(panel.table()),
        "more", panel.more().map(this::of),
        "place", referents.flatMap(known -> panel.place().map(Referent::at).map(known::of)),
        "bytes", bytes(panel.text()));
  }

  /** In base64, since a patch must keep the bytes of a file that is not UTF-8. */
  static String bytes(String text) {
    return Base64.getEncoder().encodeToString(OsText.encode(text));
  }

  static Map<String, Object> of(Diagnostic caveat) {
    return object("level", caveat.level().name().toLowerCase(Locale.ROOT), "text", caveat.text());
  }

  private Map<String, Object> of(Table table) {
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
        "things",
            referents
                .map(
                    known ->
                        table
                            .referents()
                            .subList(0, Math.min(table.referents().size(), MOST_ROWS))
                            .stream()
                            .map(known::of)
                            .toList())
                .orElse(List.of()),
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
      Map<String, Object> fields = object("value", amount.value(), "share", amount.share());
      if (amount.low() < amount.high()) {
        fields.putAll(object("low", amount.low(), "high", amount.high()));
      }
      return fields;
    } else if (cell instanceof Cell.Range range) {
      return object("value", range.value(), "low", range.low(), "high", range.high());
    }
    return Optional.empty();
  }
}
