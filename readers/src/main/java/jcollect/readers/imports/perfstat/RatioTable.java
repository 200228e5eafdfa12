package jcollect.readers.imports.perfstat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import jcollect.events.base.Decimals;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.imports.table.Cells;
import jcollect.readers.imports.table.Figures;
import jcollect.readers.imports.table.Numerals;
import jcollect.readers.imports.table.Words;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --metric-only} and {@code --topdown} print: a header of ratios, and a row for the
 * run, or one for each interval and place. The counts behind them are not given.
 */
final class RatioTable {
  private static final int MAX_LENGTH = 20_000;
  private static final int MAX_PLACES = 20_000;

  /** A header without a heading above it must have one of these. */
  private static final Words SIGNS =
      new Words(
          "tma_",
          "retiring",
          "per cycle",
          " of all ",
          "%  ",
          "  time ",
          " time,",
          "GHz,",
          "{\"unit\"");

  private static final Pattern PLACE =
      Pattern.compile("[SN]\\d+(?:-[A-Z]+\\d+)*|CPU\\d+|[^\\s\\d-].{0,30}-\\d+");
  private static final Pattern NO_VALUE = Pattern.compile("(?:-?nan|-?inf|none|)%?");
  private static final int DECIMALS_OF_A_TIME = 9;
  private static final Pattern JSON_FIELD =
      Pattern.compile("\"([^\"]{1,200})\" *: *(?:\"([^\"]*)\"|(-?[\\d.]+(?:,\\d+)?))");

  /** What stands before the ratios, and its name in a header. */
  private static final Pattern LEADING =
      Pattern.compile(
          "time|interval|cpus?|core|socket|die|node|cache|cluster|comm-pid|thread|cgroup|ctrs|counters|aggregate-number");

  private final List<RatioName> names = new ArrayList<>();

  /** Where each name ends in its line; so does its number, unless colours have shifted that. */
  private final List<Integer> ends = new ArrayList<>();

  /** A blank for the human form, and a brace for JSON. */
  private final char delimiter;

  private final Map<String, RatioName> keys = new HashMap<>();
  private final Numerals numerals = new Numerals();

  /** By place: for each name, the sum of its values and how many there are. */
  private final Map<String, double[]> sums = new LinkedHashMap<>();

  private final Set<Integer> negative = new TreeSet<>();
  private final BitSet signed = new BitSet();
  private String wrapped = "";
  private double time = -1;
  private long rows;
  private long firstUnread;

  private RatioTable(char delimiter) {
    this.delimiter = delimiter;
  }

  /** Null unless the line is a header. Takes whether it comes first under perf's heading. */
  static @Nullable RatioTable of(String line, boolean headed) {
    if (line.length() > MAX_LENGTH || (!headed && !SIGNS.anyIn(line))) {
      return null;
    }
    String text = line.strip();
    char delimiter = text.startsWith("{") ? '{' : Cells.delimiterOf(text.replace("\t", "  "));
    delimiter = delimiter == ' ' && text.contains("\t") && !text.contains("   ") ? '\t' : delimiter;
    RatioTable table = new RatioTable(delimiter);
    List<String> cells = new ArrayList<>();
    if (delimiter == '{') {
      JSON_FIELD
          .matcher(text)
          .results()
          .forEach(field -> cells.add(field.group(field.group(1).equals("unit") ? 2 : 1)));
    } else if (delimiter != ' ') {
      cells.addAll(Cells.names(text, delimiter));
    } else if (!table.addNames(line)) {
      return null;
    }
    for (String cell : cells) {
      String name = Objects.toString(cell, "");
      if (!name.isEmpty() && !LEADING.matcher(name).matches()) {
        Optional<RatioName> read = RatioName.of(name);
        if (read.isEmpty()) {
          return null;
        }
        table.names.add(read.get());
        table.keys.put(name, read.get());
      }
    }
    boolean perfs =
        headed
            || table.names.stream().anyMatch(RatioName::isPerfs)
            || text.matches("# {6,}time .*");
    return perfs
            && !table.names.isEmpty()
            && !cells.contains("counter-value")
            && !cells.contains("metric-unit")
        ? table
        : null;
  }

  /** Returns false, and adds none, unless the line is all names. */
  private boolean addNames(String line) {
    int before = names.size();
    int at = line.stripLeading().startsWith("#") ? line.indexOf('#') + 1 : 0;
    Matcher name = RatioName.FORM.matcher(line);
    while (at < line.length()) {
      if (line.charAt(at) <= ' ') {
        at++;
      } else if (name.region(at, line.length()).lookingAt()
          && (name.end() == line.length() || line.charAt(name.end()) <= ' ')
          && !name.group().matches("counts|events")) {
        at = name.end();
        if (!names.isEmpty() || !LEADING.matcher(name.group()).matches()) {
          names.add(RatioName.of(name));
          ends.add(at);
        }
      } else {
        names.subList(before, names.size()).clear();
        ends.subList(before, ends.size()).clear();
        return false;
      }
    }
    return true;
  }

  boolean isEmpty() {
    return sums.isEmpty();
  }

  /** Whether another header only repeats this one, as perf's does every 25 intervals. */
  boolean isRepeatedBy(RatioTable other) {
    return time >= 0 && names.equals(other.names);
  }

  /** Whether a row's time shows that it is another run's. */
  boolean isBefore(String line) {
    if (time < 0) {
      return false;
    }
    String text = line.stripLeading();
    int end = 0;
    while (Figures.isDigit(text, end)) {
      end++;
    }
    end += 1 + DECIMALS_OF_A_TIME;
    return end <= text.length() && timeIn(text.substring(0, end)) < time;
  }

  /** The end of an interval; NaN if the cell is none. */
  private double timeIn(String cell) {
    int mark = cell.length() - DECIMALS_OF_A_TIME - 1;
    return mark > 0 && (cell.charAt(mark) == '.' || cell.charAt(mark) == ',')
        ? numerals.real(Figures.bytes(cell), 0, cell.length())
        : Double.NaN;
  }

  /** The same header, for another run. */
  RatioTable again() {
    RatioTable next = new RatioTable(delimiter);
    next.names.addAll(names);
    next.ends.addAll(ends);
    next.keys.putAll(keys);
    return next;
  }

  /** Returns whether the line is a row, or more of the header. Takes it with its indentation. */
  boolean take(String line, long number, boolean cut) {
    if (line.length() > MAX_LENGTH || line.isBlank()) {
      return false;
    }
    if (delimiter == ' '
        && rows == 0
        && wrapped.isEmpty()
        && RatioName.isKnownIn(line)
        && addNames(line)) {
      return true; // Mail has wrapped it.
    }
    Row row = new Row();
    boolean shaped =
        switch (delimiter) {
          case ' ' -> row.takeText(wrapped.isEmpty() ? line : wrapped + line);
          case '{' -> row.takeJson(line);
          default -> row.takeCsv(line);
        };
    if (!shaped || (rows > 0 && row.end < 0 && time < 0 && sums.containsKey(row.place))) {
      return false;
    }
    // A last line without its end may have lost digits, or whole numbers.
    boolean half = cut && (Figures.isDigit(line, line.length() - 1) || row.hasGaps);
    if (row.values.size() == names.size() && !half) {
      add(row);
      wrapped = "";
    } else if (delimiter == ' ' && wrapped.isEmpty() && row.values.size() < names.size() && !cut) {
      wrapped = line + " ";
    } else {
      firstUnread = firstUnread == 0 ? number : firstUnread;
      wrapped = "";
    }
    return true;
  }

  /** One line's cells. A ratio that perf could not work out is NaN. */
  private final class Row {
    final List<Double> values = new ArrayList<>();
    final BitSet percentages = new BitSet();
    String place = "";
    double end = -1;
    boolean hasGaps;
    private boolean countDue;

    /** Returns whether it was a time, a place, its number of processors, or a cgroup. */
    private boolean takeLeading(String cell) {
      if (!values.isEmpty() || cell.isEmpty()) {
        return false;
      }
      boolean digit = Figures.isDigit(cell, 0);
      double stamp = digit && end < 0 && place.isEmpty() ? timeIn(cell) : Double.NaN;
      if (stamp >= 0) {
        end = stamp;
      } else if (countDue && digit) {
        countDue = false;
      } else if (!digit
          && place.isEmpty()
          && (sums.containsKey(cell) || PLACE.matcher(cell).matches())) {
        place = cell;
        countDue = (cell.charAt(0) == 'S' || cell.charAt(0) == 'N') && Figures.isDigit(cell, 1);
      } else if (!digit
          && !cell.matches("-?(?:nan|inf|\\d.*)%?")
          && cell.matches("\\S*[./]\\S*")
          && cell.length() < 200) {
        place = (place + " " + cell).strip();
      } else {
        return false;
      }
      return true;
    }

    private boolean takeValue(String cell) {
      return takeValue(cell, Figures.bytes(cell), 0, cell.length());
    }

    private boolean takeValue(String line, byte[] bytes, int from, int to) {
      boolean percent = to > from && bytes[to - 1] == '%';
      double value = numerals.real(bytes, from, to - (percent ? 1 : 0));
      if (percent) {
        percentages.set(values.size());
      }
      values.add(value);
      return !Double.isNaN(value) || NO_VALUE.matcher(line).region(from, to).matches();
    }

    boolean takeText(String line) {
      List<Integer> valueEnds = new ArrayList<>();
      byte[] bytes = Figures.bytes(line);
      for (int at = 0; at < bytes.length; at++) {
        while (at < bytes.length && (bytes[at] & 0xff) <= ' ') {
          at++;
        }
        int start = at;
        while (at < bytes.length && (bytes[at] & 0xff) > ' ') {
          at++;
        }
        if (start == at || bytes[start] == '(') {
          break; // The spread under -r, or the share of time.
        } else if (!values.isEmpty() || !takeLeading(line.substring(start, at))) {
          if (!takeValue(line, bytes, start, at)) {
            return false;
          }
          valueEnds.add(at);
        }
      }
      if (values.size() < names.size() && wrapped.isEmpty()) {
        spread(valueEnds);
      }
      return !valueEnds.isEmpty();
    }

    /** Where some cells are blank, the others must stand under their names. */
    private void spread(List<Integer> valueEnds) {
      List<Double> placed = new ArrayList<>(Collections.nCopies(names.size(), Double.NaN));
      BitSet moved = new BitSet();
      int column = 0;
      for (int i = 0; i < valueEnds.size(); i++, column++) {
        while (column < ends.size() && ends.get(column) < valueEnds.get(i) - 2) {
          column++;
        }
        if (column == ends.size() || ends.get(column) > valueEnds.get(i) + 2 || !isOneLine()) {
          return;
        }
        placed.set(column, values.get(i));
        if (percentages.get(i)) {
          moved.set(column);
        }
      }
      hasGaps = true;
      values.clear();
      values.addAll(placed);
      percentages.clear();
      percentages.or(moved);
    }

    boolean takeCsv(String line) {
      for (String each : line.strip().split(delimiter == '|' ? "\\|" : "" + delimiter, -1)) {
        String cell = each.replace("\"", "").strip();
        if (!takeLeading(cell) && !takeValue(cell)) {
          return false;
        }
      }
      // Each cell is followed by the delimiter, and events without a ratio add empty ones.
      while (values.size() > names.size() && values.get(values.size() - 1).isNaN()) {
        values.remove(values.size() - 1);
      }
      if (values.size() > names.size()) {
        values.removeIf(value -> value.isNaN());
      }
      return values.stream().anyMatch(value -> !value.isNaN());
    }

    boolean takeJson(String line) {
      List<RatioName> order = new ArrayList<>();
      for (Matcher field = JSON_FIELD.matcher(line); field.find(); ) {
        String key = field.group(1);
        String cell = field.group(field.group(2) == null ? 3 : 2).strip();
        if (key.equals("interval")) {
          end = Decimals.parse(cell).orElse(-1);
        } else if (LEADING.matcher(key).matches()) {
          place +=
              key.matches("ctrs|counters|aggregate-number")
                  ? ""
                  : (key.equals("cpu") ? "CPU" : "") + cell;
        } else if (takeValue(cell) && (key.equals("metric-value") || nameOf(key).isPresent())) {
          order.add(nameOf(key).orElse(names.get(Math.min(order.size(), names.size() - 1))));
        } else {
          return false;
        }
      }
      // Whatever has rewritten the file may have moved the keys.
      if (!order.equals(names) && order.size() == names.size()) {
        List<Double> given = List.copyOf(values);
        for (int i = 0; i < names.size(); i++) {
          values.set(
              i,
              order.contains(names.get(i)) ? given.get(order.indexOf(names.get(i))) : Double.NaN);
        }
      }
      return !values.isEmpty();
    }
  }

  /** Which of the header's names a key in JSON is. */
  private Optional<RatioName> nameOf(String key) {
    return Optional.ofNullable(keys.get(key));
  }

  private boolean isOneLine() {
    return IntStream.range(1, ends.size()).allMatch(i -> ends.get(i) > ends.get(i - 1));
  }

  private void add(Row row) {
    if (row.end < 0 && time >= 0) {
      return; // The summary, which the intervals have.
    }
    if ((long) sums.size() * names.size() > 50L * MAX_PLACES || sums.size() > MAX_PLACES) {
      throw new UserError(
          "cannot read perf's ratios",
          "they are of over " + MAX_PLACES + " processors or threads",
          "keep only the lines that you need");
    }
    double[] own = sums.get(row.place);
    if (own == null) {
      own = new double[2 * names.size()];
      sums.put(row.place, own);
    }
    for (int i = 0; i < names.size(); i++) {
      double value = row.values.get(i);
      if (value < 0 || value > 1e9) {
        negative.add(i);
      } else if (value >= 0) {
        own[2 * i] += value;
        own[2 * i + 1]++;
      }
    }
    signed.or(row.percentages);
    time = row.end;
    rows++;
  }

  /** One for each name and place. Those of several rows are means. */
  List<PrintedRatio> ratios() {
    List<PrintedRatio> ratios = new ArrayList<>();
    Map<String, Integer> turns = new HashMap<>();
    boolean oldTopDown = names.stream().anyMatch(name -> name.printed().equals("bad speculation"));
    for (int i = 0; i < names.size(); i++) {
      RatioName name = names.get(i).inPercent(signed.get(i), oldTopDown);
      int turn = turns.merge(name.word(), 1, Integer::sum);
      for (Map.Entry<String, double[]> place : sums.entrySet()) {
        double count = place.getValue()[2 * i + 1];
        if (count > 0 && !negative.contains(i)) {
          double mean = place.getValue()[2 * i] / count / (name.unit().equals("%") ? 100 : 1);
          ratios.add(
              new PrintedRatio(
                  name.word(),
                  turn > 1 ? Integer.toString(turn) : "",
                  name.unit(),
                  mean,
                  1,
                  sums.size() > 1 ? place.getKey() : "",
                  rows > 1 ? (long) count : 0));
        }
      }
    }
    return ratios;
  }

  List<Diagnostic> diagnostics() {
    List<Diagnostic> found = new ArrayList<>();
    if (firstUnread > 0 || !wrapped.isEmpty()) {
      found.add(
          Diagnostic.partial(
              (firstUnread > 0 ? "Line " + firstUnread : "The last row")
                  + " is left out: its numbers do not match the names above them."));
    }
    if (rows > 1) {
      found.add(
          Diagnostic.note(
              "perf printed ratios for each "
                  + (time < 0
                      ? "processor"
                      : sums.size() > 1 ? "interval and processor" : "interval")
                  + ", without their counts, so the whole run's are unknown. MEAN_ is the plain"
                  + " mean of its rows, in which an idle one counts as much as a busy one."
                  + (sums.size() > 1 ? " -by process shows each processor." : "")));
    }
    if (sums.size() == 1 && !sums.containsKey("")) {
      found.add(
          Diagnostic.note(
              "These are the ratios of " + sums.keySet().iterator().next() + " alone."));
    }
    if (!negative.isEmpty()) {
      found.add(
          Diagnostic.warning(
              "Left out, as perf printed impossible values: "
                  + Names.some(negative.stream().map(i -> names.get(i).printed()).toList(), 6)
                  + ". Its other ratios may be off too."));
    }
    if (Set.copyOf(names).size() < names.size()) {
      found.add(
          Diagnostic.note(
              "perf printed some names twice, as it does for the two kinds of core, without saying"
                  + " which is which. The second has _2."));
    }
    return found;
  }
}
