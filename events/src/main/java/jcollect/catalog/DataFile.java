package jcollect.catalog;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One of the catalogue's properties files, whose keys keep their order. */
final class DataFile {
  private final Map<String, String> values = new LinkedHashMap<>();

  private DataFile() {}

  static DataFile load(String name) {
    DataFile file = new DataFile();
    try (InputStream in = open(name)) {
      new InOrder(file.values).load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file;
  }

  static InputStream open(String name) {
    // Through the module, the search skips the JDK's own resources, which saves milliseconds.
    try {
      return requireNonNull(
          DataFile.class.getModule().getResourceAsStream("jcollect/catalog/" + name), name);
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
    List<String> items = new ArrayList<>();
    for (String item : get(key).split(",")) {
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
    for (String key : values.keySet()) {
      int dot = key.indexOf('.');
      if (dot > 0 && key.substring(dot + 1).equals(field)) {
        names.add(key.substring(0, dot));
      }
    }
    return names;
  }

  private static final class InOrder extends Properties {
    private static final long serialVersionUID = 1;

    private final transient Map<String, String> target;

    InOrder(Map<String, String> target) {
      this.target = target;
    }

    @Override
    public synchronized @Nullable Object put(Object key, Object value) {
      return target.put((String) key, ((String) value).strip());
    }
  }
}
