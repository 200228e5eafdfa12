package jcollect.analysis.render;

import com.univocity.parsers.csv.CsvWriter;
import com.univocity.parsers.csv.CsvWriterSettings;
import java.io.Writer;
import java.util.List;
import jcollect.events.profile.Diagnostic;
import org.jspecify.annotations.Nullable;

/** One header row, then every row. The caller sends the caveats to stderr. */
public final class CsvForm implements RowWriter {
  private final List<Column> columns;
  private final CsvWriter csv;

  public CsvForm(List<Column> columns, Writer out) {
    this.columns = columns;
    List<String> names = Fields.names(columns);
    CsvWriterSettings settings = new CsvWriterSettings();
    settings.getFormat().setLineSeparator("\n");
    settings.getFormat().setComment('\0');
    settings.setQuoteEscapingEnabled(true);
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns(Math.max(1, names.size()));
    settings.trimValues(false);
    csv = new CsvWriter(out, settings);
    csv.writeRow(names.stream().map(CsvForm::field).toList());
  }

  @Override
  public void row(List<Cell> cells) {
    List<@Nullable Object> values = Fields.values(columns, cells);
    values.replaceAll(CsvForm::field);
    csv.writeRow(values.toArray());
  }

  @Override
  public void end(List<Diagnostic> caveats) {
    csv.flush();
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
