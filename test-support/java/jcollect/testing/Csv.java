package jcollect.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads CSV as RFC 4180 gives it, independently of the library that writes ours. */
public final class Csv {
  private static final Pattern FIELD =
      Pattern.compile("\\G(?:\"((?:[^\"]|\"\")*+)\"|([^,\"\n]*))([,\n])");

  private Csv() {}

  public static List<Map<String, String>> rows(String text) {
    List<List<String>> lines = new ArrayList<>();
    List<String> line = new ArrayList<>();
    int end = 0;
    for (Matcher field = FIELD.matcher(text); field.find(); end = field.end()) {
      line.add(field.group(1) != null ? field.group(1).replace("\"\"", "\"") : field.group(2));
      if (field.group(3).equals("\n")) {
        lines.add(line);
        line = new ArrayList<>();
      }
    }
    assertEquals(text.length(), end, text);
    List<Map<String, String>> rows = new ArrayList<>();
    for (List<String> values : lines.subList(1, lines.size())) {
      assertEquals(lines.get(0).size(), values.size(), text);
      Map<String, String> row = new LinkedHashMap<>();
      for (int i = 0; i < values.size(); i++) {
        assertNull(row.put(lines.get(0).get(i), values.get(i)), "a column is there twice");
      }
      rows.add(row);
    }
    return rows;
  }
}
