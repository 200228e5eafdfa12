package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.report.ShortPaths;
import jcollect.events.base.OsText;
import jcollect.events.profile.FrameKind;
import jcollect.events.profile.ProcessImage;

/** The columns that say which row of a comparison is which. */
final class GroupColumns {
  private static final Set<String> SORT_KEYS =
      Set.of("routine", "file", "line", "module", "thread", "process", "rank", "array");

  private final Comparison comparison;
  private final int last;
  private final Map<String, Function<Group, Cell>> cells = new LinkedHashMap<>();

  private GroupColumns(Comparison comparison) {
    this.comparison = comparison;
    last = comparison.sides.size() - 1;
  }

  static boolean isKey(String column) {
    return SORT_KEYS.contains(column.toLowerCase(Locale.ROOT));
  }

  static Comparator<Group> order(Comparison comparison, List<Key> keys, String column) {
    Function<Group, Cell> cell =
        forPrograms(comparison, keys)
            .cells
            .getOrDefault(column.toLowerCase(Locale.ROOT), group -> Cell.MISSING);
    return Comparator.comparing(cell, Cell::compare);
  }

  static GroupColumns forPrograms(Comparison comparison, List<Key> keys) {
    GroupColumns made = new GroupColumns(comparison);
    for (Key key : keys) {
      if (key == Key.ROUTINE || key.hasLine()) {
        made.cells.put("routine", group -> Cell.of(group.latest().frame().routine()));
      }
      if (key == Key.FILE || key.hasLine()) {
        made.cells.put("file", group -> Cell.of(group.latest().frame().file()));
      }
      if (key.hasLine()) {
        made.cells.put("line_before", group -> Cell.ofLine(group.firstLine(0)));
        made.cells.put("line_after", group -> Cell.ofLine(group.firstLine(made.last)));
        made.cells.put("line", group -> Cell.ofLine(made.line(group)));
        made.cells.put("end_line_before", group -> Cell.ofLine(group.lastLine(0)));
        made.cells.put("end_line_after", group -> Cell.ofLine(group.lastLine(made.last)));
      }
      made.addPlain(key, path -> path);
    }
    if (made.cells.containsKey("routine")) {
      made.cells.putIfAbsent("file", group -> Cell.of(group.latest().frame().routineFile()));
      made.cells.putIfAbsent("module", group -> Cell.of(group.latest().module().path()));
      made.cells.put("full_name", group -> Cell.of(group.latest().frame().fullName()));
      made.cells.put(
          "routine_before",
          group -> Cell.of(group.row(0).map(row -> row.frame().routine()).orElse("")));
    } else if (keys.contains(Key.FILE)) {
      made.cells.putIfAbsent(
          "module",
          group ->
              group.latest().frame().file().isEmpty()
                  ? Cell.of(group.latest().module().path())
                  : Cell.MISSING);
    }
    if (!keys.contains(Key.TOTAL)) {
      made.cells.put("match", group -> Cell.of(made.match(group)));
    }
    return made;
  }

  static GroupColumns forPeople(Comparison comparison, List<Key> keys, List<Group> groups) {
    GroupColumns made = new GroupColumns(comparison);
    List<Row> rows =
        keys.contains(Key.TOTAL) ? List.of() : groups.stream().map(Group::latest).toList();
    Function<Row, String> routine = ShortPaths.routines(rows);
    Function<String, String> file =
        ShortPaths.of(rows.stream().map(row -> row.frame().file()).toList());
    for (Key key : keys) {
      if (key == Key.ROUTINE || key.hasLine()) {
        made.cells.put(
            "routine",
            group ->
                Cell.of(
                    made.formerly(group, row -> row.frame().routine())
                        + routine.apply(group.latest())));
      }
      if (key.hasLine()) {
        made.cells.put(key.word(), group -> Cell.of(made.position(group, file, key)));
      }
      if (key == Key.FILE) {
        made.cells.put(
            "file",
            group ->
                Cell.of(
                    group.latest().frame().file().isEmpty()
                        ? FrameKind.inModule(OsText.baseName(group.latest().module().path()))
                        : made.formerly(group, row -> OsText.baseName(row.frame().file()))
                            + file.apply(group.latest().frame().file())));
      }
      made.addPlain(key, OsText::baseName);
    }
    return made;
  }

  private void addPlain(Key key, UnaryOperator<String> path) {
    switch (key) {
      case TOTAL -> cells.put("total", group -> Cell.of("total"));
      case MODULE ->
          cells.put("module", group -> Cell.of(path.apply(group.latest().module().path())));
      case ARRAY -> cells.put("array", group -> Cell.of(group.latest().array().name()));
      case THREAD ->
          cells.put("thread", group -> new Cell.Whole(group.latest().context().thread()));
      case RANK ->
          cells.put(
              "rank",
              group ->
                  process(group).rank() < 0 ? Cell.MISSING : new Cell.Whole(process(group).rank()));
      case PROCESS ->
          cells.put("process", group -> Cell.of(OsText.baseName(process(group).program())));
      default -> {}
    }
  }

  List<Column> columns() {
    return cells.keySet().stream()
        .map(name -> Column.of(name, Column.Role.KEY))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  List<Cell> cells(Group group) {
    List<Cell> row = new ArrayList<>();
    cells.values().forEach(cell -> row.add(cell.apply(group)));
    return row;
  }

  /** For a row that is no code: a name in the first column, and nothing in the others. */
  List<Cell> label(String name, Cell nothing) {
    List<Cell> row = new ArrayList<>(Collections.nCopies(cells.size(), nothing));
    row.set(0, Cell.of(name));
    return row;
  }

  /** Whether it is on both sides, and unedited as far as it was grouped. */
  String match(Group group) {
    if (!group.isOn(0) || !group.isOn(last)) {
      return group.isOn(0) ? "only before" : group.isOn(last) ? "only after" : "only between";
    }
    return group.isEdited() ? "block" : "both";
  }

  private ProcessImage process(Group group) {
    int side =
        IntStream.rangeClosed(0, last)
            .filter(each -> group.row(each).isPresent())
            .max()
            .orElseThrow();
    return comparison.sides.get(side).profile().processes().get(group.latest().context().process());
  }

  private int line(Group group) {
    return IntStream.rangeClosed(0, last)
        .map(side -> group.firstLine(last - side))
        .filter(line -> line > 0)
        .findFirst()
        .orElse(0);
  }

  private String formerly(Group group, Function<Row, String> name) {
    return group
        .row(0)
        .map(name)
        .filter(old -> !old.equals(name.apply(group.latest())) && !FrameKind.of(old).isLabel())
        .map(old -> old + " -> ")
        .orElse("");
  }

  private String position(Group group, Function<String, String> file, Key key) {
    List<String> ranges =
        Stream.of(0, last)
            .filter(side -> group.firstLine(side) > 0)
            .map(
                side ->
                    group.firstLine(side)
                        + (group.lastLine(side) > group.firstLine(side)
                            ? "-" + group.lastLine(side)
                            : ""))
            .distinct()
            .toList();
    if (ranges.isEmpty()) {
      return key == Key.LOOP && !group.latest().frame().file().isEmpty()
          ? group.latest().isOutsideLoops() ? "(outside loops)" : "(no known loop)"
          : "";
    }
    return file.apply(group.latest().frame().file()) + ":" + String.join(" -> ", ranges);
  }
}
