package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import jcollect.analysis.listing.Excerpt;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;

/** What {@code -tune} tried: the fields of its JSON, the lines around each loop, and its patch. */
final class TuningData {
  private static final int LINES_BEFORE = 3;
  private static final int LINES_AFTER = 12;

  private TuningData() {}

  /** Takes what gives a file's original text, which is empty if it cannot be read. */
  static Map<String, Object> of(Report report, String patch, UnaryOperator<String> textOf) {
    Table table = report.data().get();
    List<Object> candidates = new ArrayList<>();
    for (List<Cell> row : table.rows()) {
      Map<String, Object> fields = new LinkedHashMap<>();
      for (int i = 0; i < row.size(); i++) {
        fields.put(table.columns().get(i).name(), TableData.cell(row.get(i)));
      }
      if (fields.get("file") instanceof String file
          && row.get(List.copyOf(fields.keySet()).indexOf("line")) instanceof Cell.Whole line) {
        long first = Math.max(1, line.value() - LINES_BEFORE);
        List<String> lines =
            textOf
                .apply(file)
                .lines()
                .skip(first - 1)
                .limit(LINES_BEFORE + LINES_AFTER)
                .map(Excerpt::expand)
                .toList();
        fields.put("excerpt", object("first", first, "lines", lines));
      }
      candidates.add(fields);
    }
    List<Table> tables = report.tables().get();
    Map<String, Object> data = new LinkedHashMap<>(report.about());
    data.putAll(
        object(
            "candidates",
            candidates,
            "notes",
            tables.size() > 1 ? tables.get(0).footnotes() : List.of(),
            "bytes",
            TableData.bytes(patch)));
    return data;
  }
}
