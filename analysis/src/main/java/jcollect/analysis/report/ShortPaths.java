package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import jcollect.analysis.query.Row;
import jcollect.events.base.OsText;

/** Shortens names as far as keeps different things apart. */
public final class ShortPaths {
  private ShortPaths() {}

  public static Function<String, String> of(List<String> paths) {
    return distinct(
        paths,
        List.of(
            OsText::baseName, path -> path.replaceFirst("^.*/(?=[^/]+/[^/]+$)", ""), path -> path));
  }

  public static Function<Row, String> routines(List<Row> rows) {
    return distinct(
        rows,
        List.of(
            row -> row.frame().routine(),
            row -> row.frame().fullName(),
            row -> row.frame().fullName() + within(row.frame().routineFile()),
            row ->
                row.frame().fullName()
                    + within(row.frame().routineFile())
                    + within(row.module().path())));
  }

  private static String within(String path) {
    return path.isEmpty() ? "" : " (" + OsText.baseName(path) + ")";
  }

  /**
   * Gives each thing the first of its spellings that no different one shares. The last is its
   * identity.
   */
  private static <T> Function<T, String> distinct(
      List<T> things, List<Function<T, String>> spellings) {
    Function<T, String> identity = spellings.get(spellings.size() - 1);
    List<Map<String, Set<String>>> bearers = new ArrayList<>();
    for (Function<T, String> spelling : spellings) {
      bearers.add(
          things.stream()
              .collect(
                  Collectors.groupingBy(
                      spelling, Collectors.mapping(identity, Collectors.toSet()))));
    }
    return thing -> {
      for (int i = 0; i < spellings.size(); i++) {
        String name = spellings.get(i).apply(thing);
        if (bearers.get(i).getOrDefault(name, Set.of()).size() <= 1) {
          return name;
        }
      }
      return identity.apply(thing);
    };
  }
}
