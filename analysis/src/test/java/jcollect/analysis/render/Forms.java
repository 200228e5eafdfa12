package jcollect.analysis.render;

import java.io.StringWriter;
import java.util.List;

/** The forms that are written row by row, as whole texts. */
public final class Forms {
  private Forms() {}

  public static String csv(Table table) {
    StringWriter text = new StringWriter();
    CsvForm form = new CsvForm(table.columns(), text);
    table.rows().forEach(form::row);
    form.end(List.of());
    return text.toString();
  }

  public static String json(Report report) {
    StringWriter text = new StringWriter();
    Table table = report.data().get();
    JsonForm form = new JsonForm(report.about(), table.columns(), text);
    table.rows().forEach(form::row);
    form.end(report.caveats());
    return text.toString();
  }
}
