package jcollect.analysis.render;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Diagnostic;
import org.jspecify.annotations.Nullable;

/** CSV's rows under {@code rows}, beside a version, what the report is about, and its caveats. */
public final class JsonForm implements RowWriter {
  private static final int VERSION = 1;

  private final List<Column> columns;
  private final List<String> names;
  private final Writer out;
  private final JsonWriter json;

  public JsonForm(Map<String, Object> about, List<Column> columns, Writer out) {
    this.columns = columns;
    this.out = out;
    names = Fields.names(columns).stream().map(Printable::of).toList();
    json = new JsonWriter(out);
    json.setIndent("  ");
    try {
      json.beginObject().name("version").value(VERSION);
      for (Map.Entry<String, Object> entry : about.entrySet()) {
        write(json.name(entry.getKey()), entry.getValue());
      }
      json.name("rows").beginArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void row(List<Cell> cells) {
    List<@Nullable Object> values = Fields.values(columns, cells);
    try {
      json.beginObject();
      for (int i = 0; i < names.size(); i++) {
        write(json.name(names.get(i)), values.get(i));
      }
      json.endObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void end(List<Diagnostic> caveats) {
    try {
      write(
          json.endArray().name("caveats"),
          caveats.stream().map(c -> TextForm.label(c) + ": " + c.text()).toList());
      json.endObject();
      out.append('\n').flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An object for {@code about}, with its fields in the order given. */
  public static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }

  private static void write(JsonWriter json, @Nullable Object value) throws IOException {
    JsonTree.write(json, value, (to, leaf) -> to.jsonValue(Fields.plain(leaf)));
  }
}
