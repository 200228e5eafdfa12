package jcollect.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import jcollect.base.OsText;
import jcollect.profile.ProcessImage;
import jcollect.profile.Profile;
import jcollect.profile.SourceText;
import jcollect.query.Key;
import jcollect.query.Row;
import jcollect.render.Cell;
import jcollect.render.Column;

/** The columns that say which row is which. People get short names, and programs whole ones. */
final class KeyColumns {
  private final Profile profile;
  private final Map<String, Function<Row, Cell>> cells = new LinkedHashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, String[]> sourceLines = new HashMap<>();

  private KeyColumns(Profile profile) {
    this.profile = profile;
  }

  static KeyColumns forPrograms(Profile profile, List<Key> keys) {
    KeyColumns made = new KeyColumns(profile);
    boolean byFile = keys.contains(Key.LINE) || keys.contains(Key.FILE);
    for (Key key : keys) {
      if (key == Key.TOTAL) {
        made.key("total", row -> Cell.of("total"));
      }
      if (key == Key.ROUTINE || key == Key.LINE) {
        made.key("routine", row -> Cell.of(row.frame().routine()));
      }
      if (key == Key.LINE || key == Key.FILE) {
        made.key("file", row -> Cell.of(row.frame().file()));
      }
      if (key == Key.LINE) {
        made.key(
            "line",
            row -> row.frame().line() == 0 ? Cell.MISSING : new Cell.Whole(row.frame().line()));
      }
      if (key == Key.MODULE) {
        made.key("module", row -> Cell.of(row.module().path()));
      }
      if (key == Key.THREAD) {
        made.key("thread", row -> new Cell.Whole(row.context().thread()));
        made.key("tid", row -> new Cell.Whole(row.context().tid()));
      }
      if (key == Key.THREAD || key == Key.PROCESS) {
        made.key("process", row -> Cell.of(OsText.baseName(made.process(row).program())));
        made.key("pid", row -> new Cell.Whole(made.process(row).pid()));
      }
    }
    if (keys.contains(Key.ROUTINE) || keys.contains(Key.LINE)) {
      made.key("file", row -> Cell.of(row.frame().routineFile()));
      made.key("module", row -> Cell.of(row.module().path()));
      made.key("full_name", row -> Cell.of(row.frame().fullName()));
    } else if (byFile) { // Code with no file has a row for each module.
      made.key(
          "module",
          row -> row.frame().file().isEmpty() ? Cell.of(row.module().path()) : Cell.MISSING);
    }
    return made;
  }

  /** Names are as short as keeps these rows apart. */
  static KeyColumns forPeople(Profile profile, List<Key> keys, List<Row> rows) {
    KeyColumns made = new KeyColumns(profile);
    Function<Row, String> routine =
        distinct(
            rows,
            List.of(
                row -> row.frame().routine(),
                row -> row.frame().fullName(),
                row -> row.frame().fullName() + within(row.frame().routineFile()),
                row ->
                    row.frame().fullName()
                        + within(row.frame().routineFile())
                        + within(row.module().path())));
    Function<Row, String> file = shortPaths(rows, row -> row.frame().file());
    Function<Row, String> module = shortPaths(rows, row -> row.module().path());
    boolean severalProcesses =
        rows.stream().map(row -> row.context().process()).distinct().count() > 1;
    for (Key key : keys) {
      if (key == Key.ROUTINE || key == Key.LINE) {
        made.key("routine", row -> Cell.of(routine.apply(row)));
      }
      if (key == Key.LINE) {
        made.key(
            "line",
            row ->
                row.frame().line() == 0
                    ? Cell.MISSING
                    : Cell.of(file.apply(row) + ":" + row.frame().line()));
      }
      if (key == Key.FILE) {
        made.key(
            "file",
            row ->
                Cell.of(
                    row.frame().file().isEmpty()
                        ? "[in " + module.apply(row) + "]"
                        : file.apply(row)));
      }
      if (key == Key.MODULE) {
        made.key("module", row -> Cell.of(module.apply(row)));
      }
      if (key == Key.PROCESS || (key == Key.THREAD && severalProcesses)) {
        made.key("process", row -> Cell.of(OsText.baseName(made.process(row).program())));
        made.key("pid", row -> new Cell.Whole(made.process(row).pid()));
      }
      if (key == Key.THREAD) {
        made.key("thread", row -> new Cell.Whole(row.context().thread()));
      }
    }
    if (keys.contains(Key.LINE) && rows.stream().anyMatch(row -> !made.source(row).isEmpty())) {
      made.add("source", Column.Role.EXCERPT, row -> Cell.of(made.source(row)));
    } else if (keys.equals(List.of(Key.ROUTINE))) {
      made.add("module", Column.Role.DETAIL, row -> Cell.of(module.apply(row)));
    }
    return made;
  }

  List<Column> columns() {
    return columns;
  }

  boolean has(String column) {
    return cells.containsKey(column);
  }

  Cell cell(String column, Row row) {
    return requireNonNull(cells.get(column)).apply(row);
  }

  private void key(String name, Function<Row, Cell> cell) {
    add(name, Column.Role.KEY, cell);
  }

  private void add(String name, Column.Role role, Function<Row, Cell> cell) {
    if (cells.putIfAbsent(name, cell) == null) {
      columns.add(Column.of(name, role));
    }
  }

  private ProcessImage process(Row row) {
    return profile.processes().get(row.context().process());
  }

  private String source(Row row) {
    SourceText source = profile.sources().get(row.frame().file());
    if (source == null || row.frame().line() == 0) {
      return "";
    }
    String[] lines =
        sourceLines.computeIfAbsent(source.path(), path -> source.text().split("\r\n|\n|\r"));
    return row.frame().line() > lines.length
        ? ""
        : lines[row.frame().line() - 1].strip().replaceAll("\\s+", " ");
  }

  private static String within(String path) {
    return path.isEmpty() ? "" : " (" + OsText.baseName(path) + ")";
  }

  private static Function<Row, String> shortPaths(List<Row> rows, Function<Row, String> path) {
    return distinct(
        rows,
        List.of(
            path.andThen(OsText::baseName),
            path.andThen(p -> p.replaceFirst("^.*/(?=[^/]+/[^/]+$)", "")),
            path));
  }

  /**
   * Gives each row the first of its spellings that no different thing shares. The last is its
   * identity.
   */
  private static Function<Row, String> distinct(
      List<Row> rows, List<Function<Row, String>> spellings) {
    Function<Row, String> identity = spellings.get(spellings.size() - 1);
    List<Map<String, Set<String>>> bearers = new ArrayList<>();
    for (Function<Row, String> spelling : spellings) {
      bearers.add(
          rows.stream()
              .collect(
                  Collectors.groupingBy(
                      spelling, Collectors.mapping(identity, Collectors.toSet()))));
    }
    return row -> {
      for (int i = 0; i < spellings.size(); i++) {
        String name = spellings.get(i).apply(row);
        if (bearers.get(i).getOrDefault(name, Set.of()).size() <= 1) {
          return name;
        }
      }
      return identity.apply(row);
    };
  }
}
