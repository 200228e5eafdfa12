package jcollect.render;

import com.univocity.parsers.csv.CsvWriter;
import com.univocity.parsers.csv.CsvWriterSettings;
import java.io.StringWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One header row, then every row. The caller sends the caveats to stderr. */
public final class CsvForm {
  private CsvForm() {}

  public static String of(Table table) {
    CsvWriterSettings settings = new CsvWriterSettings();
    settings.getFormat().setLineSeparator("\n");
    settings.getFormat().setComment('\0');
    settings.setQuoteEscapingEnabled(true);
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns(Math.max(1, Fields.names(table).size()));
    settings.trimValues(false);
    StringWriter text = new StringWriter();
    CsvWriter csv = new CsvWriter(text, settings);
    csv.writeRow(Fields.names(table).stream().map(CsvForm::field).toList());
    for (List<Cell> row : table.rows()) {
      csv.writeRow(Fields.values(table, row).stream().map(CsvForm::field).toList());
    }
    csv.close();
    return text.toString();
  }

  /** Text that a spreadsheet would run as a formula gets an apostrophe in front. */
  private static @Nullable String field(@Nullable Object value) {
    if (value instanceof String given) {
      String text = Printable.of(given);
      return !text.isBlank() && "=+-@".indexOf(text.strip().charAt(0)) >= 0 ? "'" + text : text;
    }
    return value == null ? null : Fields.plain(value);
  }
}
