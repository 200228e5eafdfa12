package jcollect.readers.imports.likwid;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import jcollect.readers.imports.table.Cells;
import jcollect.readers.imports.table.Numerals;
import org.jspecify.annotations.Nullable;

/** One of LIKWID's tables, in a frame of bars or in CSV. */
final class Table {
  private static final int MOST_COLUMNS = 19_000;
  private static final Pattern THREAD =
      Pattern.compile("(?i)(?:HWThread|core|GPU) ?\\d{1,6}|\\S{1,200}:\\d{1,7}:\\d{1,6}");
  private static final Pattern ABSENT = Pattern.compile("(?i)-|-?nan|-?inf|nil|");

  /** What its rows are. Those of sums have LIKWID's statistics over the threads. */
  enum Kind {
    INFO,
    EVENTS,
    EVENT_SUMS,
    METRICS,
    METRIC_SUMS
  }

  final Kind kind;
  final List<String> threads;

  private final char delimiter;
  private final int labels;
  private final int width;
  private final int sum;
  private final int greatest;
  private final Cells cells;
  private final Numerals numerals;
  private int rows;
  private boolean rounded;

  private Table(List<String> names, int labels, char delimiter, Numerals numerals) {
    this.delimiter = delimiter;
    this.labels = labels;
    this.numerals = numerals;
    width = names.size();
    sum = names.indexOf("sum");
    greatest = names.indexOf("max");
    boolean events = labels == 2;
    kind =
        names.get(0).startsWith("region")
            ? Kind.INFO
            : sum >= 0
                ? (events ? Kind.EVENT_SUMS : Kind.METRIC_SUMS)
                : (events ? Kind.EVENTS : Kind.METRICS);
    threads = sum >= 0 ? List.of(Region.ALL_THREADS) : List.copyOf(names.subList(labels, width));
    // A metric's name may hold the delimiter, as "L3|MEM evict" does.
    cells = new Cells(width + 3);
  }

  /** A further table under the same header. A log has many, and they share its names. */
  Table again() {
    return new Table(this);
  }

  private Table(Table earlier) {
    kind = earlier.kind;
    threads = earlier.threads;
    delimiter = earlier.delimiter;
    labels = earlier.labels;
    width = earlier.width;
    sum = earlier.sum;
    greatest = earlier.greatest;
    cells = earlier.cells;
    numerals = earlier.numerals;
  }

  /** Null unless the line is such a header. */
  static @Nullable Table of(String line, Numerals numerals) {
    char delimiter = Cells.delimiterOf(line);
    if (delimiter == ' ') {
      return null;
    }
    List<String> names = new ArrayList<>(Cells.names(line.toLowerCase(Locale.ROOT), delimiter));
    while (!names.isEmpty() && names.get(names.size() - 1).isEmpty()) {
      names.remove(names.size() - 1);
    }
    int labels = names.size() > 1 && names.get(1).equals("counter") ? 2 : 1;
    if (names.size() <= labels
        || names.size() > MOST_COLUMNS
        || !names.get(0).matches(labels == 2 ? "event" : "metric|region info")) {
      return null;
    }
    List<String> columns = names.subList(labels, names.size());
    return columns.containsAll(List.of("sum", "min", "max", "avg"))
            || columns.stream().allMatch(name -> THREAD.matcher(name).matches())
        ? new Table(names, labels, delimiter, numerals)
        : null;
  }

  boolean isFramed() {
    return delimiter == '|';
  }

  boolean isOfSums() {
    return sum >= 0;
  }

  int rows() {
    return rows;
  }

  /** Whether a count has come with an exponent, and so with only its first digits. */
  boolean isRounded() {
    return rounded;
  }

  /** Returns whether the line is a row. It is kept if there is a region to take it. */
  boolean take(String line, @Nullable Region to) {
    int count = cells.splitCsv(line, delimiter);
    int extra = 0;
    while (labels == 1
        && extra < 2
        && count > width + extra
        && !cells.is(width + extra, "")
        && Double.isNaN(cells.real(1 + extra, numerals))) {
      extra++;
    }
    if (count < width
        || cells.is(0, "")
        || (count > width + extra && !cells.is(width + extra, ""))) {
      return false;
    }
    String name = cells.get(0);
    for (int piece = 1; piece <= extra; piece++) {
      name += delimiter + cells.get(piece);
    }
    name = isOfSums() && name.endsWith(" STAT") ? name.substring(0, name.length() - 5) : name;
    String lower = name.toLowerCase(Locale.ROOT);
    boolean time = lower.contains("rdtsc");
    boolean calls = lower.equals("call count") || lower.equals("region calls");
    String counter = labels == 2 ? cells.get(1) : "";
    boolean whole = calls || (labels == 2 && !time && EventColumns.isCount(counter));
    double[] row = new double[threads.size()];
    for (int thread = 0; thread < row.length; thread++) {
      int column = extra + (!isOfSums() ? labels + thread : time || calls ? greatest : sum);
      row[thread] = whole ? cells.whole(column, numerals) : cells.real(column, numerals);
      if (Double.isNaN(row[thread]) && !ABSENT.matcher(cells.get(column)).matches()) {
        return false;
      }
      rounded |= whole && to != null && numerals.step() > 1;
    }
    rows++;
    if (to != null && time) {
      // That of the region's own table has more digits than the metric.
      to.seconds = to.seconds.length == 0 ? row : to.seconds;
    } else if (to != null && calls) {
      to.calls = row;
    } else if (to != null && labels == 2) {
      to.events.put(new Region.Event(name, counter), row);
    } else if (to != null && kind != Kind.INFO && (!isOfSums() || MetricColumns.addsUp(name))) {
      to.metrics.put(name, row);
    }
    return true;
  }
}
