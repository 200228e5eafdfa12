package jcollect.analysis.render;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes maps, collections, optionals and text as JSON, and leaves all else to its caller. */
public final class JsonTree {
  /** How numbers are written, and whatever else the caller knows. */
  public interface Leaves {
    void write(JsonWriter json, Object value) throws IOException;
  }

  private JsonTree() {}

  public static void write(JsonWriter json, @Nullable Object value, Leaves leaves)
      throws IOException {
    if (value instanceof Optional<?> optional) {
      write(json, optional.orElse(null), leaves);
    } else if (value instanceof Map<?, ?> map) {
      json.beginObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        write(json.name(Printable.of(entry.getKey().toString())), entry.getValue(), leaves);
      }
      json.endObject();
    } else if (value instanceof Collection<?> list) {
      json.beginArray();
      for (Object item : list) {
        write(json, item, leaves);
      }
      json.endArray();
    } else if (value instanceof String text) {
      json.value(Printable.of(text));
    } else if (value == null) {
      json.nullValue();
    } else {
      leaves.write(json, value);
    }
  }
}
