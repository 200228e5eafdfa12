package jcollect.readers.imports.gpulog;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import jcollect.events.profile.Context;
import jcollect.readers.imports.gpulog.ComputeLaunch.Reading;
import jcollect.readers.imports.table.Cells;
import jcollect.readers.imports.table.Words;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code ncu --csv}. The details page has one for each metric of a launch; the raw page
 * has one for each launch, under a row of units.
 */
final class ComputeCsv {
  private static final int MOST_COLUMNS = 20_000;
  private static final Words KERNEL_NAME = new Words("Kernel");

  private final NsightCompute to;
  private final List<String> printed;
  private final List<String> names;
  private final char delimiter;
  private final Cells cells;
  private final int kernel;
  private final int metric;
  private final int unit;
  private final int value;

  /** The columns that tell launches apart, and what they held in the latest row. */
  private final int[] keys;

  private final String[] latest;

  /** On the raw page, by column. */
  private final Map<Integer, Reading> readings = new LinkedHashMap<>();

  private boolean anyRow;

  private ComputeCsv(NsightCompute to, List<String> printed, char delimiter) {
    this.to = to;
    this.printed = printed;
    this.delimiter = delimiter;
    names = printed.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    cells = new Cells(names.size());
    kernel = names.indexOf("kernel name");
    metric = names.indexOf("metric name");
    unit = names.indexOf("metric unit");
    value = Math.max(names.indexOf("metric value"), names.indexOf("average"));
    keys =
        (names.contains("id")
                ? Stream.of("id", "process id")
                : Stream.of(
                    "process id", "kernel name", "grid size", "block size", "device id", "device"))
            .mapToInt(names::indexOf)
            .toArray();
    latest = new String[keys.length];
    Arrays.fill(latest, "\0");
  }

  /** Null unless the line is such a header. */
  static @Nullable ComputeCsv of(String line, NsightCompute to) {
    char delimiter = Cells.delimiterOf(line);
    if (delimiter == ' ' || !KERNEL_NAME.anyIn(line)) {
      return null;
    }
    ComputeCsv csv = new ComputeCsv(to, Cells.names(line, delimiter), delimiter);
    boolean fits =
        csv.metric >= 0 ? csv.value >= 0 : csv.names.stream().anyMatch(name -> name.contains("__"));
    return csv.kernel >= 0 && csv.keys[0] >= 0 && fits && csv.names.size() <= MOST_COLUMNS
        ? csv
        : null;
  }

  /** Returns whether the line is a row. */
  boolean take(String text) {
    int count = cells.splitCsv(text, delimiter);
    boolean numbered = cells.whole(keys[0], to.numerals) >= 0;
    if (metric < 0 && !anyRow && !numbered && count > 0) {
      return takeUnits(text, count);
    }
    if (!numbered
        || count <= Math.max(kernel, value)
        || (metric < 0 && (readings.isEmpty() || (count < names.size() && delimiter != '\t')))
        || cells.is(kernel, "")) {
      return false;
    }
    anyRow = true;
    beginIfNew();
    if (metric < 0) {
      readings.forEach((column, reading) -> to.add(reading, cells, column, column, column));
    } else {
      Reading reading = to.reading(cells.get(metric), cells.get(unit));
      boolean summary = names.get(value).equals("average");
      if (reading != null) {
        to.add(
            reading,
            cells,
            value,
            summary ? names.indexOf("minimum") : value,
            summary ? names.indexOf("maximum") : value);
      }
    }
    return true;
  }

  private boolean takeUnits(String text, int count) {
    // A row that starts with empty cells has lost them with its blanks, if tabs part the cells.
    if (delimiter == '\t' && count < names.size()) {
      cells.splitCsv("\t".repeat(names.size() - count) + text, delimiter);
    } else if (count < names.size()) {
      return false;
    }
    for (int column = 0; column < names.size() && cells.is(kernel, ""); column++) {
      Reading reading = Reading.of(printed.get(column), cells.get(column));
      if (reading != null
          && names.get(column).contains("__")
          && !(cells.is(column, "") && readings.containsKey(column))) {
        readings.put(column, reading);
      }
    }
    return cells.is(kernel, "");
  }

  private void beginIfNew() {
    boolean same = metric >= 0;
    for (int i = 0; i < keys.length; i++) {
      if (!cells.is(keys[i], latest[i])) {
        latest[i] = cells.get(keys[i]);
        same = false;
      }
    }
    if (!same) {
      double pid = cells.whole(names.indexOf("process id"), to.numerals);
      double count = cells.whole(names.indexOf("invocations"), to.numerals);
      to.enterProcess(
          pid < Integer.MAX_VALUE ? (int) pid : Context.UNKNOWN_ID, get("process name"));
      to.begin(
          cells.get(kernel),
          count >= 1 && count < 1e12 ? (long) count : 1,
          NsightUnits.shape(get("grid size")),
          NsightUnits.shape(get("block size")),
          get("device") + get("device id"),
          get("stream"));
    }
  }

  private String get(String name) {
    return cells.get(names.indexOf(name));
  }
}
