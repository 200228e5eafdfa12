package jcollect.events.catalog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One of the catalogue's files of {@code key = value} lines. {@link java.util.Properties} would
 * lose their order, and takes several times as long in a JVM that has just started.
 */
final class DataFile {
  private final Map<String, String> values = new LinkedHashMap<>();

  private DataFile() {}

  static DataFile load(String name) {
    DataFile file = new DataFile();
    for (String line : lines(name)) {
      int equals = line.indexOf(" = ");
      if (equals < 0) {
        throw new IllegalStateException(name + " has a line that is not 'key = value': " + line);
      }
      file.values.put(line.substring(0, equals), line.substring(equals + 3));
    }
    return file;
  }

  /** A file laid over those of the same folder that it includes. */
  static DataFile loadWithIncludes(String folder, String id) {
    DataFile own = load(folder + id + ".properties");
    if (own.get("include").isEmpty()) {
      return own;
    }
    DataFile whole = loadWithIncludes(folder, own.get("include"));
    whole.values.putAll(own.values);
    return whole;
  }

  /** A resource's lines, without blank ones and comments. */
  static List<String> lines(String name) {
    // Through the module, the search skips the JDK's own resources.
    Module module = DataFile.class.getModule();
    try (InputStream in =
        requireNonNull(module.getResourceAsStream("jcollect/events/catalog/" + name), name)) {
      List<String> lines = new ArrayList<>();
      byte[] bytes = in.readAllBytes();
      int start = 0;
      for (int at = 0; at <= bytes.length; at++) {
        if (at == bytes.length || bytes[at] == '\n' || bytes[at] == '\r') {
          if (at > start && bytes[start] != '#') {
            lines.add(new String(bytes, start, at - start, StandardCharsets.ISO_8859_1));
          }
          start = at + 1;
        }
      }
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The value, or empty text. */
  String get(String key) {
    return values.getOrDefault(key, "");
  }

  /** A comma-separated value. */
  List<String> list(String key) {
    return items(get(key));
  }

  static List<String> items(String value) {
    List<String> items = new ArrayList<>();
    for (String item : value.split(",")) {
      if (!item.isBlank()) {
        items.add(item.strip());
      }
    }
    return items;
  }

  Set<String> keys() {
    return values.keySet();
  }

  /** Each NAME that has a key NAME.field. */
  List<String> entriesWith(String field) {
    List<String> names = new ArrayList<>();
    String suffix = "." + field;
    for (String key : values.keySet()) {
      if (key.endsWith(suffix)) {
        names.add(key.substring(0, key.length() - suffix.length()));
      }
    }
    return names;
  }
}
