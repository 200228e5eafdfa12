package jcollect.readers.imports.gpulog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.LaunchShape;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTimes;
import jcollect.events.profile.SpanTotal;
import jcollect.readers.imports.gpulog.SystemsColumns.Field;
import jcollect.readers.imports.table.Cells;
import jcollect.readers.imports.table.Figures;
import jcollect.readers.imports.table.Numerals;
import org.jspecify.annotations.Nullable;

/** Sums the rows of one of {@code nsys stats}' tables. */
final class SystemsTable {
  private static final double LONGEST_NANOS = 1e17;
  private static final Pattern CUDA_CALL = Pattern.compile("_*cu(?:da)?[A-Z].*");
  private static final Pattern CONSTRUCT =
      Pattern.compile(
          "((?:Compute|Data) Construct|Enqueue \\w+|(?:Enter|Exit) Data|Update|Wait|Device"
              + " \\w+|Runtime Shutdown|Create|Delete|Alloc|Free)(?:@(.*?)(?::([0-9]{1,8}))?)?");

  final SystemsColumns columns;

  /** The table's own rows. Another table of the run may tell of the same work. */
  final LoggedProcess rows = new LoggedProcess(Context.UNKNOWN_ID);

  final List<Diagnostic> diagnostics = new ArrayList<>();

  private final LogReader log;
  private final Numerals numerals;
  private final TraceSums trace;
  private final BiFunction<String, Cells, SpanSite> traceSites = this::siteInTrace;
  private final Map<Field, Double> units = new EnumMap<>(Field.class);

  /** The name of a row that is no work of CUDA's or OpenACC's; empty if there was none. */
  private String foreign = "";

  private long count;
  private double sum;
  private double largest;
  private double shareOfLargest;
  private boolean sharesHaveDecimals;

  /** Takes the line above the header, which in old versions has the unit. */
  SystemsTable(LogReader log, SystemsColumns columns, Numerals numerals, String title) {
    this.log = log;
    this.columns = columns;
    this.numerals = numerals;
    trace = new TraceSums(log, rows, columns.index(Field.DEVICE), columns.index(Field.STREAM));
    for (Field field : Field.values()) {
      boolean size = columns.isOfSizes() || field == Field.BYTES;
      String unit = columns.unit(field);
      String unnamed = size ? (title.contains("(bytes)") ? "B" : "KiB") : "ns";
      units.put(field, NsightUnits.scale(unit.isEmpty() ? unnamed : unit));
    }
  }

  /** Returns whether the line is a row. */
  boolean take(String line) {
    boolean taken =
        columns.isText()
            ? Figures.isDigit(line, 0)
                && (take(columns.split(line, true)) || take(columns.split(line, false)))
            : take(columns.split(line, false));
    count += taken ? 1 : 0;
    return taken;
  }

  private boolean take(@Nullable Cells cells) {
    return cells != null
        && !cells.is(columns.index(Field.NAME), "")
        && (columns.isTrace() ? takeInstance(cells) : takeSummary(cells));
  }

  boolean isEmpty() {
    return count == 0;
  }

  String foreign() {
    return foreign;
  }

  /** Nanoseconds or bytes; NaN if the cell has no such number, or there is no such column. */
  private double amount(Cells cells, Field field) {
    double unit = requireNonNull(units.get(field));
    int column = columns.index(field);
    double value =
        unit == 1 && field != Field.AVG
            ? cells.whole(column, numerals)
            : cells.real(column, numerals);
    return value >= 0 && value * unit < LONGEST_NANOS ? value * unit : Double.NaN;
  }

  private static long known(double value) {
    return Double.isNaN(value) ? SpanTotal.UNKNOWN : Math.round(value);
  }

  private boolean takeSummary(Cells cells) {
    double share = cells.percent(columns.index(Field.SHARE), numerals);
    double calls = cells.whole(columns.index(Field.COUNT), numerals);
    double average = amount(cells, Field.AVG);
    double slack = numerals.step() * requireNonNull(units.get(Field.AVG)) * calls;
    Field field = columns.isOfSizes() ? Field.SIZE : Field.TIME;
    double total = amount(cells, field);
    slack += numerals.step() * requireNonNull(units.get(field));
    double min = amount(cells, Field.MIN);
    double max = amount(cells, Field.MAX);
    // The average is the witness that the row is whole, and that its locale was read rightly.
    if (!(total >= 0 && calls >= 1 && calls < LONGEST_NANOS && calls == Math.rint(calls))
        || (columns.has(Field.SHARE) && !(share >= 0 && share <= 100))
        || (columns.has(Field.AVG) && !(Math.abs(average * calls - total) <= slack + total / 100))
        || (columns.has(Field.MAX) && Double.isNaN(max))) {
      return false;
    }
    sum += total;
    sharesHaveDecimals |= share != Math.rint(share);
    if (total > largest) {
      largest = total;
      shareOfLargest = share;
    }
    String name = cells.get(columns.index(Field.NAME));
    SpanSite site = site(name, cells.get(columns.index(Field.CATEGORY)));
    SpanTimes times = new SpanTimes(known(total), known(min), known(max));
    if (site == null) {
      foreign = foreign.isEmpty() ? name : foreign;
    } else if (columns.isOfSizes()) {
      // A size that is rounded to 0.000 says nothing.
      log.add(
          rows,
          SpanTotal.of(site, (long) calls, SpanTimes.NONE, SpanTimes.NONE)
              .with(Amount.BYTES, total > 0 ? Math.round(total) : SpanTotal.UNKNOWN));
    } else if (site.kind().isOnDevice()) {
      log.add(
          rows,
          SpanTotal.of(site, (long) calls, times, SpanTimes.NONE)
              .withShapes(shape(cells, Field.GRID), shape(cells, Field.BLOCK)));
    } else {
      log.add(rows, SpanTotal.of(site, (long) calls, SpanTimes.NONE, times));
    }
    return true;
  }

  /** Tables of CUDA's calls have the same columns as those of the C library's and of MPI's. */
  private @Nullable SpanSite site(String name, String category) {
    if (name.startsWith("[CUDA ")) {
      return log.onDevice(name, "", "");
    }
    if (columns.isOfCalls() || category.endsWith("API")) {
      Matcher construct = CONSTRUCT.matcher(name);
      return construct.matches()
          ? construct(construct)
          : CUDA_CALL.matcher(name).matches() ? ProfilerTable.call(name) : null;
    }
    return columns.isOfInstances() ? log.onDevice(name, "", "") : null;
  }

  /** "Compute Construct@jacobi.c:10", under the name that nvprof and the runtime give it. */
  private SpanSite construct(Matcher at) {
    return SpanSite.onGpu(
        SpanSite.Kind.OPENACC,
        "acc_" + at.group(1).toLowerCase(Locale.ROOT).replace(' ', '_'),
        at.group(3) == null
            ? Frame.UNNAMED
            : log.names.routine("", at.group(2), Integer.parseInt(at.group(3))),
        "",
        "",
        "");
  }

  private LaunchShape shape(Cells cells, Field first) {
    int column = columns.index(first);
    if (column < 0) {
      return LaunchShape.NONE;
    }
    return columns.isText()
        ? NsightUnits.shape(
            cells.whole(column, numerals),
            cells.whole(column + 1, numerals),
            cells.whole(column + 2, numerals))
        : NsightUnits.shape(cells.get(column));
  }

  private LaunchShape shape(Cells cells, Field x, Field y, Field z) {
    return NsightUnits.shape(
        cells.whole(columns.index(x), numerals),
        cells.whole(columns.index(y), numerals),
        cells.whole(columns.index(z), numerals));
  }

  private boolean takeInstance(Cells cells) {
    double start = amount(cells, Field.START);
    double length = amount(cells, Field.DURATION);
    double bytes = amount(cells, Field.BYTES);
    if (Double.isNaN(start + length)
        || (Double.isNaN(bytes) && !cells.is(columns.index(Field.BYTES), ""))) {
      return false;
    }

    TraceSums.Sum work = trace.of(cells.get(columns.index(Field.NAME)), cells, traceSites);
    work.add(
        Math.round(length),
        known(bytes),
        shape(cells, Field.GRID_X, Field.GRID_Y, Field.GRID_Z),
        shape(cells, Field.BLOCK_X, Field.BLOCK_Y, Field.BLOCK_Z));
    if (log.hasRoomInTimeline()) {
      rows.timeline.add(
          new LoggedProcess.Instance(work.site, Math.round(start), Math.round(start + length)));
    }
    return true;
  }

  private SpanSite siteInTrace(String name, Cells cells) {
    return log.onDevice(
        name,
        ProfilerTable.deviceNumber(cells.get(columns.index(Field.DEVICE))),
        cells.get(columns.index(Field.STREAM)));
  }

  /** The share of the largest row is the witness that the others are there. */
  void end() {
    trace.flush();
    rows.totals.replaceAll(
        (site, row) ->
            row.get(Amount.BYTES) == 0 ? row.with(Amount.BYTES, SpanTotal.UNKNOWN) : row);
    // Some versions cut their shares down to whole numbers.
    double covered = (shareOfLargest + (sharesHaveDecimals ? 0.1 : 1)) / (100 * largest / sum);
    if (covered < 0.999 && !rows.totals.isEmpty()) {
      diagnostics.add(
          Diagnostic.partial(
              String.format(
                  Locale.ROOT,
                  "By its own shares, the table before line %d has only about %.0f%% of the time,"
                      + " so it is cut short or abridged. Shares are of the rows that it has.",
                  log.number() + 1,
                  Math.min(99, shareOfLargest * sum / largest))));
    }
  }
}
