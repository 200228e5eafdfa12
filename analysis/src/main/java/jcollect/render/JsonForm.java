package jcollect.render;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** CSV's rows under {@code rows}, beside a version, what the report is about, and its caveats. */
public final class JsonForm {
  private static final int VERSION = 1;

  private JsonForm() {}

  public static String of(Report report) {
    Map<String, Object> top = new LinkedHashMap<>();
    top.put("version", VERSION);
    top.putAll(report.about());
    top.put(
        "caveats",
        report.caveats().stream().map(c -> TextForm.label(c) + ": " + c.text()).toList());
    Table table = report.data().get();
    List<String> names = Fields.names(table);
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (List<Cell> row : table.rows()) {
      List<@Nullable Object> values = Fields.values(table, row);
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      for (int i = 0; i < names.size(); i++) {
        fields.put(names.get(i), values.get(i));
      }
      rows.add(fields);
    }
    top.put("rows", rows);
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.setIndent("  ");
      write(json, top);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text + "\n";
  }

  private static void write(JsonWriter json, @Nullable Object value) throws IOException {
    if (value instanceof Optional<?> optional) {
      write(json, optional.orElse(null));
    } else if (value instanceof Map<?, ?> map) {
      json.beginObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        write(json.name(Printable.of(entry.getKey().toString())), entry.getValue());
      }
      json.endObject();
    } else if (value instanceof Collection<?> list) {
      json.beginArray();
      for (Object item : list) {
        write(json, item);
      }
      json.endArray();
    } else if (value instanceof String text) {
      json.value(Printable.of(text));
    } else if (value == null) {
      json.nullValue();
    } else {
      json.jsonValue(Fields.plain(value));
    }
  }
}
