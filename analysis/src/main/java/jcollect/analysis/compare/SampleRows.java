package jcollect.analysis.compare;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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
import jcollect.analysis.report.ShortPaths;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.profile.FrameKind;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.SystemPaths;

/** Samples in matched rows, grouped by some keys. */
final class SampleRows implements MatchedRows<Group> {
  private static final Set<String> SORT_KEYS =
      Set.of("routine", "file", "line", "module", "thread", "process", "rank", "array");

  private final SampleComparison comparison;
  private final List<Key> keys;
  private final int last;

  SampleRows(SampleComparison comparison, List<Key> keys) {
    this.comparison = comparison;
    this.keys = keys;
    last = comparison.sides.size() - 1;
  }

  @Override
  public List<Group> all() {
    return comparison.matching.by(keys);
  }

  @Override
  public boolean isTotal() {
    return keys.contains(Key.TOTAL);
  }

  @Override
  public String title(String quantity) {
    return quantity + " by " + Names.list(keys.stream().map(Key::word).toList(), "and");
  }

  @Override
  public boolean isOn(int side, Group group) {
    return group.isOn(side);
  }

  @Override
  public String name(Group group) {
    return isTotal() ? comparison.scope() : group.latest().frame().routine();
  }

  @Override
  public boolean isOwn(Group group) {
    return !SystemPaths.isSystem(group.latest().module().path())
        && !group.latest().frame().kind().isLabel();
  }

  @Override
  public Optional<Function<Group, Cell>> sortKey(String word) {
    String column = word.toLowerCase(Locale.ROOT);
    return SORT_KEYS.contains(column)
        ? Optional.of(keysForPrograms().getOrDefault(column, group -> Cell.MISSING))
        : Optional.empty();
  }

  @Override
  public String note(Group group) {
    Match match = match(group);
    String remarks = keys.contains(Key.LOOP) ? RemarkChanges.of(comparison, group).text() : "";
    return Stream.of(
            match == Match.BOTH ? "" : match == Match.BLOCK ? "one block" : match.word(), remarks)
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("; "));
  }

  @Override
  public Map<String, Function<Group, Cell>> details() {
    Map<String, Function<Group, Cell>> cells = new LinkedHashMap<>();
    if (keys.stream().anyMatch(Key::hasLine)
        && comparison.sides.stream()
            .noneMatch(side -> side.profile().build().remarks().isEmpty())) {
      cells.put("remarks", group -> Cell.of(RemarkChanges.of(comparison, group).text()));
    }
    return cells;
  }

  @Override
  public Map<String, Function<Group, Cell>> keysForPrograms() {
    Map<String, Function<Group, Cell>> cells = new LinkedHashMap<>();
    for (Key key : keys) {
      if (key == Key.ROUTINE || key.hasLine()) {
        cells.put("routine", group -> Cell.of(group.latest().frame().routine()));
      }
      if (key == Key.FILE || key.hasLine()) {
        cells.put("file", group -> Cell.of(group.latest().frame().file()));
      }
      if (key.hasLine()) {
        cells.put("line_before", group -> Cell.ofLine(group.firstLine(0)));
        cells.put("line_after", group -> Cell.ofLine(group.firstLine(last)));
        cells.put("line", group -> Cell.ofLine(line(group)));
        cells.put("end_line_before", group -> Cell.ofLine(group.lastLine(0)));
        cells.put("end_line_after", group -> Cell.ofLine(group.lastLine(last)));
      }
      addPlain(cells, key, path -> path);
    }
    if (cells.containsKey("routine")) {
      cells.putIfAbsent("file", group -> Cell.of(group.latest().frame().routineFile()));
      cells.putIfAbsent("module", group -> Cell.of(group.latest().module().path()));
      cells.put("full_name", group -> Cell.of(group.latest().frame().fullName()));
      cells.put(
          "routine_before",
          group -> Cell.of(group.row(0).map(row -> row.frame().routine()).orElse("")));
    } else if (keys.contains(Key.FILE)) {
      cells.putIfAbsent(
          "module",
          group ->
              group.latest().frame().file().isEmpty()
                  ? Cell.of(group.latest().module().path())
                  : Cell.MISSING);
    }
    if (!keys.contains(Key.TOTAL)) {
      cells.put("match", group -> Cell.of(match(group).word()));
    }
    return cells;
  }

  @Override
  public Map<String, Function<Group, Cell>> keysForPeople(List<Group> groups) {
    Map<String, Function<Group, Cell>> cells = new LinkedHashMap<>();
    List<Row> rows =
        keys.contains(Key.TOTAL) ? List.of() : groups.stream().map(Group::latest).toList();
    Function<Row, String> routine = ShortPaths.routines(rows);
    Function<String, String> file =
        ShortPaths.of(rows.stream().map(row -> row.frame().file()).toList());
    for (Key key : keys) {
      if (key == Key.ROUTINE || key.hasLine()) {
        cells.put(
            "routine",
            group ->
                Cell.of(
                    formerly(group, row -> row.frame().routine()) + routine.apply(group.latest())));
      }
      if (key.hasLine()) {
        cells.put(key.word(), group -> Cell.of(position(group, file, key)));
      }
      if (key == Key.FILE) {
        cells.put(
            "file",
            group ->
                Cell.of(
                    group.latest().frame().file().isEmpty()
                        ? FrameKind.inModule(OsText.baseName(group.latest().module().path()))
                        : formerly(group, row -> OsText.baseName(row.frame().file()))
                            + file.apply(group.latest().frame().file())));
      }
      addPlain(cells, key, OsText::baseName);
    }
    return cells;
  }

  private void addPlain(
      Map<String, Function<Group, Cell>> cells, Key key, UnaryOperator<String> path) {
    switch (key) {
      case TOTAL -> cells.put("total", group -> Cell.of("total"));
      case MODULE ->
          cells.put("module", group -> Cell.of(path.apply(group.latest().module().path())));
      case ARRAY -> cells.put("array", group -> Cell.of(group.latest().array().name()));
      case THREAD ->
          cells.put("thread", group -> new Cell.Whole(group.latest().context().thread()));
      case RANK -> cells.put("rank", group -> Cell.ofNumber(process(group).rank()));
      case PROCESS ->
          cells.put("process", group -> Cell.of(OsText.baseName(process(group).program())));
      default -> {}
    }
  }

  /** Whether it is on both sides, and unedited as far as it was grouped. */
  private Match match(Group group) {
    return group.isOn(0) && group.isOn(last) && group.isEdited()
        ? Match.BLOCK
        : Match.of(group.isOn(0), group.isOn(last));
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
