package jcollect.readers.imports.gpulog;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.readers.imports.table.Cells;
import jcollect.readers.imports.table.Words;
import org.jspecify.annotations.Nullable;

/** The header of one of {@code nsys stats}' tables, which tells how to split and read its rows. */
final class SystemsColumns {
  private static final int LONGEST_HEADER = 2000;
  private static final Words SIGNS = new Words("Total", "CorrId");
  private static final Pattern TEXT_NAME =
      Pattern.compile(
          "(?i)(?:Total Time|Num Calls|NVTX Range|\\.{3}|[^\\s(]++)(?: ?\\([^)]{1,10}\\))?");
  private static final Pattern WITH_UNIT = Pattern.compile("(.*?) ?\\((.{1,10})\\)");
  private static final Set<String> OF_OTHER_REPORTS =
      Set.of("style", "range", "nvtx range", "pid", "tid", "source");
  private static final Pattern RULE = Pattern.compile("-+");

  /** What a column holds, with the names that the versions give it. */
  enum Field {
    SHARE("time", "%"),
    TIME("total time"),
    SIZE("total"),
    COUNT("instances", "num calls", "calls", "count", "operations"),
    AVG("avg", "average"),
    MIN("min", "minimum"),
    MAX("max", "maximum"),
    NAME("name", "operation"),
    CATEGORY("category"),
    GRID("gridxyz"),
    BLOCK("blockxyz"),
    START("start"),
    DURATION("duration"),
    GRID_X("grdx"),
    GRID_Y("grdy"),
    GRID_Z("grdz"),
    BLOCK_X("blkx"),
    BLOCK_Y("blky"),
    BLOCK_Z("blkz"),
    BYTES("bytes"),
    DEVICE("device"),
    STREAM("strm"),
    UNUSED("med", "median", "stddev", "...");

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<String> names;

    Field(String... names) {
      this.names = List.of(names);
    }
  }

  private final List<String> names = new ArrayList<>();
  private final Map<Field, Integer> places = new EnumMap<>(Field.class);
  private final Map<Field, String> units = new EnumMap<>(Field.class);
  private final char delimiter;
  private final Cells cells;
  private final int lastUsed;
  private final boolean trace;
  private boolean hasOthers;

  /** Where each column of a trace ends in text. Its rows have blank cells. */
  private int[] ends = new int[0];

  private SystemsColumns(List<String> printed, char delimiter) {
    this.delimiter = delimiter;
    for (String each : printed) {
      Matcher unit = WITH_UNIT.matcher(each);
      String name = (unit.matches() ? unit.group(1) : each).toLowerCase(Locale.ROOT);
      Field field =
          Stream.of(Field.values()).filter(it -> it.names.contains(name)).findFirst().orElse(null);
      // In CSV, a column that a user has added does no harm.
      hasOthers |= field == null && (delimiter == ' ' || OF_OTHER_REPORTS.contains(name));
      if (field != null && places.putIfAbsent(field, names.size()) == null) {
        units.put(field, unit.matches() ? unit.group(2) : "");
      }
      // In text, each of a shape's three numbers is a cell.
      boolean shape = delimiter == ' ' && (field == Field.GRID || field == Field.BLOCK);
      names.addAll(Collections.nCopies(shape ? 3 : 1, name));
    }
    cells = new Cells(names.size());
    trace = has(Field.START, Field.DURATION) && names.contains("corrid");
    lastUsed = Math.max(index(Field.NAME), Math.max(index(Field.TIME), index(Field.DURATION)));
  }

  /** Null unless the line is such a header. */
  static @Nullable SystemsColumns of(String line) {
    if (line.length() > LONGEST_HEADER || !SIGNS.anyIn(line)) {
      return null;
    }
    char delimiter = Cells.delimiterOf(line);
    SystemsColumns columns =
        new SystemsColumns(
            delimiter == ' '
                ? TEXT_NAME.matcher(line).results().map(MatchResult::group).toList()
                : Cells.names(line, delimiter),
            delimiter);
    return columns.isTrace()
            || (columns.has(Field.SHARE, Field.TIME, Field.COUNT)
                && (!columns.isText() || columns.index(Field.SHARE) == 0))
            || (columns.isOfSizes() && !columns.hasOthers)
        ? columns
        : null;
  }

  boolean isTrace() {
    return trace;
  }

  boolean isOfSizes() {
    return has(Field.SIZE, Field.COUNT, Field.NAME) && !has(Field.TIME);
  }

  /** Whether it is one of the reports on CUDA's work, by its columns. */
  boolean isReadable() {
    return has(Field.NAME) && (isTrace() ? !names.contains("result") : !hasOthers);
  }

  /** Whether it counts calls, and neither kernels nor transfers. */
  boolean isOfCalls() {
    return has(Field.COUNT) && names.get(index(Field.COUNT)).endsWith("calls");
  }

  /** Whether it counts instances, as only the tables of kernels and of ranges do. */
  boolean isOfInstances() {
    return names.contains("instances");
  }

  boolean isText() {
    return delimiter == ' ';
  }

  /** What is the same in two tables of one report. */
  String signature() {
    return String.join(",", names);
  }

  boolean has(Field... fields) {
    return Stream.of(fields).allMatch(places::containsKey);
  }

  /** -1 if there is none. */
  int index(Field field) {
    Integer place = places.get(field);
    return place == null ? -1 : place;
  }

  /** Empty where the header names none. */
  String unit(Field field) {
    return units.getOrDefault(field, "");
  }

  /** Returns whether the line is the rule of dashes under the header. */
  boolean takeRule(String line) {
    if (line.chars().anyMatch(c -> "-+|:= \t".indexOf(c) < 0)) {
      return false;
    }
    int[] found = RULE.matcher(line).results().mapToInt(MatchResult::end).toArray();
    ends = isText() && isTrace() && found.length == names.size() ? found : ends;
    return true;
  }

  /**
   * A cell for each column, valid until the next call; null if the line has too few.
   *
   * @param wideGaps whether cells of text may hold single spaces, as French numbers do
   */
  @Nullable Cells split(String line, boolean wideGaps) {
    boolean whole =
        !isText()
            ? cells.splitCsv(line, delimiter) > lastUsed
            : ends.length > 0 ? cells.splitAt(line, ends) : cells.splitText(line, false, wideGaps);
    return whole ? cells : null;
  }
}
