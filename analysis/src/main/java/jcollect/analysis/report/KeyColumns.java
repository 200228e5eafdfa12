package jcollect.analysis.report;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Referent;
import jcollect.analysis.source.Loop;
import jcollect.events.base.OsText;
import jcollect.events.profile.Context;
import jcollect.events.profile.FrameKind;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.SourceText;

/** The columns that say which row is which. People get short names, and programs whole ones. */
final class KeyColumns {
  private final Dataset data;
  private final TableBuilder<Row> table;
  private final Map<String, List<String>> sourceLines = new HashMap<>();

  private KeyColumns(Dataset data, boolean forPeople) {
    this.data = data;
    table = new TableBuilder<>(forPeople);
  }

  static TableBuilder<Row> forPrograms(Dataset data, List<Key> keys) {
    KeyColumns made = new KeyColumns(data, false);
    boolean byFile = keys.contains(Key.LINE) || keys.contains(Key.FILE);
    for (Key key : keys) {
      if (key == Key.TOTAL) {
        made.key("total", row -> Cell.of("total"));
      }
      if (key == Key.ROUTINE || key.hasLine()) {
        made.key("routine", row -> Cell.of(row.frame().routine()));
      }
      if (key.hasLine() || key == Key.FILE) {
        made.key("file", row -> Cell.of(row.frame().file()));
      }
      if (key.hasLine()) {
        made.key("line", row -> Cell.ofLine(row.frame().line()));
      }
      if (key == Key.LOOP) {
        made.key("end_line", row -> Cell.ofLine(row.loop().map(Loop::lastLine).orElse(0)));
        made.key(
            "depth",
            row ->
                row.loop()
                    .<Cell>map(loop -> new Cell.Whole(loop.depth()))
                    .orElse(row.isOutsideLoops() ? new Cell.Whole(0) : Cell.MISSING));
      }
      if (key == Key.MODULE) {
        made.key("module", row -> Cell.of(row.module().path()));
      }
      if (key == Key.ARRAY) {
        made.key("array", row -> Cell.of(row.array().name()));
        made.key("array_kind", row -> Cell.of(row.array().kind()));
        made.key("array_origin", row -> Cell.of(row.array().origin()));
        made.key(
            "array_bytes",
            row -> row.array().bytes() == 0 ? Cell.MISSING : new Cell.Whole(row.array().bytes()));
      }
      if (key == Key.THREAD) {
        made.key("thread", KeyColumns::thread);
        made.key("tid", row -> id(row.context().tid()));
      }
      if (key == Key.RANK
          || ((key == Key.THREAD || key == Key.PROCESS) && !data.selection().ranks().isEmpty())) {
        made.key("rank", row -> Cell.ofNumber(data.selection().rankOf(row.context())));
      }
      if (key == Key.THREAD || key == Key.PROCESS) {
        made.key("process", row -> Cell.of(OsText.baseName(made.process(row).program())));
        made.key("pid", row -> id(made.process(row).pid()));
      }
    }
    if (keys.contains(Key.ROUTINE) || keys.stream().anyMatch(Key::hasLine)) {
      made.key("file", row -> Cell.of(row.frame().routineFile()));
      made.key("module", row -> Cell.of(row.module().path()));
      made.key("full_name", row -> Cell.of(row.frame().fullName()));
    } else if (byFile) { // Code with no file has a row for each module.
      made.key(
          "module",
          row -> row.frame().file().isEmpty() ? Cell.of(row.module().path()) : Cell.MISSING);
    }
    return made.table;
  }

  /** Names are as short as keeps these rows apart. */
  static TableBuilder<Row> forPeople(Dataset data, List<Key> keys, List<Row> rows) {
    KeyColumns made = new KeyColumns(data, true);
    Function<Row, String> routine = ShortPaths.routines(rows);
    Function<Row, String> file = shortPaths(rows, row -> row.frame().file());
    Function<Row, String> module = shortPaths(rows, row -> row.module().path());
    boolean severalProcesses =
        rows.stream().map(row -> row.context().process()).distinct().count() > 1;
    for (Key key : keys) {
      if (key == Key.ROUTINE || key.hasLine()) {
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
      if (key == Key.LOOP) {
        made.key(
            "loop",
            row ->
                Cell.of(
                    row.loop()
                        .map(loop -> file.apply(row) + ":" + loop.lines())
                        .orElseGet(() -> made.whyNoLoop(row))));
      }
      if (key == Key.FILE) {
        made.key(
            "file",
            row ->
                Cell.of(
                    row.frame().file().isEmpty()
                        ? FrameKind.inModule(module.apply(row))
                        : file.apply(row)));
      }
      if (key == Key.MODULE) {
        made.key("module", row -> Cell.of(module.apply(row)));
      }
      if (key == Key.ARRAY) {
        made.key("array", row -> Cell.of(row.array().name()));
        made.add(
            "from",
            Column.Role.DETAIL,
            row ->
                !row.array().isVariable()
                    ? Cell.BLANK
                    : Cell.of(row.array().isStatic() ? row.array().kind() : row.array().origin()));
        made.add(
            "size",
            Column.Role.DETAIL,
            row ->
                row.array().bytes() == 0
                    ? Cell.BLANK
                    : Cell.of(Numbers.bytes(row.array().bytes()), (double) row.array().bytes()));
      }
      if (key == Key.RANK
          || ((key == Key.THREAD || key == Key.PROCESS)
              && data.selection().ranks().cardinality() > 1)) {
        made.key("rank", row -> Cell.ofNumber(data.selection().rankOf(row.context())));
      }
      if (key == Key.PROCESS || (key == Key.THREAD && severalProcesses)) {
        made.key("process", row -> Cell.of(OsText.baseName(made.process(row).program())));
        made.key("pid", row -> id(made.process(row).pid()));
      }
      if (key == Key.THREAD) {
        made.key("thread", KeyColumns::thread);
      }
    }
    if (keys.contains(Key.ROUTINE)) {
      made.table.about(row -> Referent.at(row.frame().at("", 0)));
    }
    if (keys.contains(Key.LOOP) && rows.stream().anyMatch(row -> !row.digest(data).isEmpty())) {
      made.add("remarks", Column.Role.PROSE, row -> Cell.of(row.digest(data)));
    } else if (keys.stream().anyMatch(Key::hasLine)
        && rows.stream().anyMatch(row -> !made.source(row).isEmpty())) {
      made.add("source", Column.Role.EXCERPT, row -> Cell.of(made.source(row)));
    } else if (keys.equals(List.of(Key.ROUTINE))) {
      made.add("module", Column.Role.DETAIL, row -> Cell.of(module.apply(row)));
    }
    return made.table;
  }

  private void key(String name, Function<Row, Cell> cell) {
    add(name, Column.Role.KEY, cell);
  }

  /** Several keys may bring the same column, which the first one fills. */
  private void add(String name, Column.Role role, Function<Row, Cell> cell) {
    if (table.indexOf(name) < 0) {
      table.add(name, role, cell);
    }
  }

  private static Cell thread(Row row) {
    return row.context().tid() < 0 ? Cell.MISSING : new Cell.Whole(row.context().thread());
  }

  private static Cell id(int id) {
    return id == Context.UNKNOWN_ID ? Cell.MISSING : new Cell.Whole(id);
  }

  private String whyNoLoop(Row row) {
    if (!data.profile().sources().containsKey(row.frame().file())) {
      return "(no source)";
    }
    return row.isOutsideLoops() ? "(outside loops)" : "(no line)";
  }

  private ProcessImage process(Row row) {
    return data.profile().processes().get(row.context().process());
  }

  private String source(Row row) {
    SourceText source = data.profile().sources().get(row.frame().file());
    if (source == null || row.frame().line() == 0) {
      return "";
    }
    List<String> lines = sourceLines.computeIfAbsent(source.path(), path -> source.lines());
    return row.frame().line() > lines.size()
        ? ""
        : lines.get(row.frame().line() - 1).strip().replaceAll("\\s+", " ");
  }

  private static Function<Row, String> shortPaths(List<Row> rows, Function<Row, String> path) {
    return path.andThen(ShortPaths.of(rows.stream().map(path).toList()));
  }
}
