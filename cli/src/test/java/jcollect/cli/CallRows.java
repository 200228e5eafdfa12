package jcollect.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads the rows of {@code jprof calls} as paths. */
final class CallRows {
  private CallRows() {}

  /**
   * Each row with the names that lead to it, joined by semicolons. Two, such as the program's
   * _start and the loader's, may have the same.
   */
  static List<Map.Entry<String, Map<String, String>>> byPath(List<Map<String, String>> rows) {
    List<Map.Entry<String, Map<String, String>>> paths = new ArrayList<>();
    List<String> path = new ArrayList<>();
    for (Map<String, String> row : rows) {
      path.subList(Integer.parseInt(row.get("depth")), path.size()).clear();
      path.add(row.get("routine"));
      paths.add(Map.entry(String.join(";", path), row));
    }
    return paths;
  }

  /** A column's sum over the rows whose paths match. */
  static double sum(List<Map<String, String>> rows, String pattern, String column) {
    return byPath(rows).stream()
        .filter(row -> row.getKey().matches(pattern))
        .mapToDouble(row -> Workbench.number(row.getValue(), column))
        .sum();
  }
}
