package jcollect.readers.imports.gpulog;

import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.LaunchShape;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTimes;
import jcollect.events.profile.SpanTotal;
import jcollect.readers.imports.table.Cells;
import jcollect.readers.imports.table.Figures;

/** Sums the rows of one of nvprof's tables, in text or CSV. */
final class ProfilerTable {
  /** nvprof prints 1.7e+10s where a clock went wrong. */
  private static final double LONGEST_NANOS = 1e17;

  private static final Pattern POSITION = Pattern.compile("(\\w+)@(.*?):([0-9]{1,8})( \\(.*)?");

  private final LogReader log;
  private final LoggedRun run;
  private final LoggedProcess process;
  private final Columns columns;
  private final String device;
  private final int name;
  private final int start;
  private final int duration;
  private final int size;
  private final int[] grid;
  private final int[] block;
  private final int deviceColumn;
  private final int stream;
  private final TraceSums work;
  private final TraceSums apiCalls;
  private final BiFunction<String, Cells, SpanSite> sitesOnDevice = this::siteOnDevice;
  private String category;
  private double percent;
  private int rows;
  private int otherLines;
  private boolean anyRow;

  ProfilerTable(
      LogReader log,
      LoggedRun run,
      LoggedProcess process,
      Columns columns,
      String title,
      String device) {
    this.log = log;
    this.run = run;
    this.process = process;
    this.columns = columns;
    this.device = device;
    category =
        title.startsWith("Profiling") || title.isEmpty()
            ? "GPU activities"
            : title.replace(":", "");
    name = columns.index("Name");
    start = columns.index("Start");
    duration = columns.index("Duration");
    size = columns.index("Size");
    grid = shapeColumns("Grid");
    block = shapeColumns("Block");
    deviceColumn = columns.index("Device");
    stream = columns.index("Stream");
    work = new TraceSums(log, process, deviceColumn, stream);
    apiCalls = new TraceSums(log, process, -1, -1);
  }

  /** Returns whether the line is a row. Other output may stand between rows. */
  boolean take(String text) {
    Cells cells = text.startsWith("==") ? null : columns.split(text);
    boolean taken =
        cells != null
            && switch (columns.layout()) {
              case SUMMARY -> takeSummary(cells);
              case UNIFIED_MEMORY -> takeUnifiedMemory(cells);
              case GPU_TRACE, API_TRACE -> takeInstance(cells);
            };
    if (taken) {
      otherLines = 0;
      anyRow = true;
      return true;
    }
    if (cells != null && columns.isCsv() && !anyRow && columns.takeUnits(cells)) {
      return true;
    }
    if (start >= 0 && otherLines++ == 0 && (Figures.isDigit(text, 0) || text.contains("..."))) {
      run.say(
          Diagnostic.partial("The trace is cut short or abridged at line " + log.number() + "."));
    }
    return false;
  }

  private long nanos(double value) {
    if (value > LONGEST_NANOS) {
      run.say(
          Diagnostic.warning(
              "The profiler printed an impossible time at line "
                  + log.number()
                  + ", which is left unknown."));
    }
    return value < 0 || value > LONGEST_NANOS ? SpanTotal.UNKNOWN : Math.round(value);
  }

  private boolean takeSummary(Cells cells) {
    double share = Figures.percent(cells.get(columns.index("Time(%)")));
    double total = columns.amount(cells, columns.index("Time"));
    double min = columns.amount(cells, columns.index("Min"));
    double max = columns.amount(cells, columns.index("Max"));
    long calls = cells.plainWhole(columns.index("Calls"));
    if (share < 0 || total < 0 || min < 0 || max < 0 || calls < 0 || cells.get(name).isEmpty()) {
      return false;
    }
    String type = columns.index("Type") < 0 ? "" : cells.get(columns.index("Type"));
    if (!type.isEmpty() && !type.equals(category)) {
      endCategory();
      category = type;
    }
    percent += share;
    rows++;
    if (percent > 101 + 0.005 * rows) {
      throw log.mixed("the shares of \"" + category + "\" pass 100% here");
    }
    if (cells.get(name).contains("%  ") && cells.get(name).matches(".*[0-9]% +[0-9.]+[mun]?s .*")) {
      throw log.mixed("two rows run into each other");
    }
    SpanTimes times = new SpanTimes(nanos(total), nanos(min), nanos(max));
    if (category.startsWith("GPU")) {
      log.add(
          process,
          SpanTotal.of(log.onDevice(cells.get(name), device, ""), calls, times, SpanTimes.NONE));
    } else if (category.startsWith("API")) {
      log.add(process, SpanTotal.of(call(cells.get(name)), calls, SpanTimes.NONE, times));
    } else if (category.startsWith("OpenACC")) {
      long self = category.contains("excl") ? times.sum() : SpanTotal.UNKNOWN;
      log.add(
          process,
          SpanTotal.of(construct(cells.get(name)), calls, SpanTimes.NONE, times)
              .with(Amount.SELF, self));
    } else {
      run.say(Diagnostic.note("The section \"" + category + "\" is not read."));
    }
    return true;
  }

  private boolean takeUnifiedMemory(Cells cells) {
    long calls = cells.plainWhole(columns.index("Count"));
    String time = cells.get(columns.index("Total Time"));
    double nanos = Figures.amount(time);
    double bytes = columns.amount(cells, columns.index("Total Size"));
    if (calls < 0 || (nanos < 0 && !time.equals("-"))) {
      return false;
    }
    if (bytes < 0 || nanos < 0) {
      run.say(
          Diagnostic.note(
              "Unified memory: "
                  + calls
                  + " "
                  + cells.get(name)
                  + (nanos < 0 ? "" : " took " + time)
                  + "."));
    } else {
      SpanSite site = log.onDevice("[Unified Memory " + cells.get(name) + "]", device, "");
      log.add(
          process,
          SpanTotal.of(site, calls, SpanTimes.ofSum(nanos(nanos)), SpanTimes.NONE)
              .with(Amount.BYTES, Math.round(bytes)));
    }
    return true;
  }

  private boolean takeInstance(Cells cells) {
    double from = columns.amount(cells, start);
    double length = columns.amount(cells, duration);
    String what = cells.get(name);
    boolean bracketed = !what.isEmpty() && what.charAt(0) == '[';
    if (from >= 0
        && bracketed
        && (what.startsWith("[Unified Memory")
            ? !what.contains("Memcpy")
            : what.startsWith("[Range") || what.startsWith("[Marker"))) {
      return true;
    }
    if (from < 0 || length < 0 || what.isEmpty()) {
      return false;
    }
    long nanos = nanos(length);

    LaunchShape blocks = shape(cells, grid);
    if (!bracketed && blocks.maxX() == 0) {
      int arguments = what.indexOf(" (");
      TraceSums.Sum sum =
          apiCalls.of(
              arguments < 0 ? what : what.substring(0, arguments),
              cells,
              (call, row) -> call(call));
      sum.add(nanos, SpanTotal.UNKNOWN, LaunchShape.NONE, LaunchShape.NONE);
      return true;
    }
    // In text, a kernel's name is followed by its correlation ID.
    int id = what.endsWith("]") ? what.lastIndexOf('[') - 1 : -1;
    boolean numbered = id > 0 && what.charAt(id) == ' ' && Figures.isDigit(what, id + 2);
    TraceSums.Sum sum = work.of(numbered ? what.substring(0, id) : what, cells, sitesOnDevice);
    SpanSite site = sum.site;
    sum.add(nanos, Math.round(columns.amount(cells, size)), blocks, shape(cells, block));
    if (nanos >= 0 && from < LONGEST_NANOS && log.hasRoomInTimeline()) {
      process.timeline.add(
          new LoggedProcess.Instance(site, Math.round(from), Math.round(from) + nanos));
    }
    return true;
  }

  /** In text a shape is one column, and in CSV three. */
  private int[] shapeColumns(String of) {
    return (columns.isCsv() ? Stream.of(" X", " Y", " Z") : Stream.of(" Size"))
        .mapToInt(axis -> columns.index(of + axis))
        .toArray();
  }

  private static LaunchShape shape(Cells cells, int[] axes) {
    if (axes[0] < 0 || axes.length == 1) {
      return axes[0] < 0 ? LaunchShape.NONE : cells.shape(axes[0]);
    }
    long x = axes[1] < 0 || axes[2] < 0 ? -1 : cells.plainWhole(axes[0]);
    return x < 0
        ? LaunchShape.NONE
        : LaunchShape.of(
            x, Math.max(1, cells.plainWhole(axes[1])), Math.max(1, cells.plainWhole(axes[2])));
  }

  private SpanSite siteOnDevice(String what, Cells cells) {
    return log.onDevice(
        what,
        deviceNumber(cells.get(deviceColumn)),
        cells.is(stream, "-") ? "" : cells.get(stream));
  }

  /** The 0 of "Tesla K80 (0)"; the name, where a narrow column has cut that off. */
  static String deviceNumber(String text) {
    int open = text.lastIndexOf('(');
    return open >= 0 && text.endsWith(")") ? text.substring(open + 1, text.length() - 1) : text;
  }

  static SpanSite call(String what) {
    return SpanSite.onGpu(SpanSite.Kind.API, what, Frame.UNNAMED, "", "", "");
  }

  /** Reads "acc_enqueue_launch@jacobi.c:10 (main_10_gpu)". */
  private SpanSite construct(String what) {
    Matcher at = POSITION.matcher(what);
    return at.matches()
        ? SpanSite.onGpu(
            SpanSite.Kind.OPENACC,
            at.group(1) + Objects.requireNonNullElse(at.group(4), ""),
            log.names.routine("", at.group(2), Integer.parseInt(at.group(3))),
            "",
            "",
            "")
        : SpanSite.onGpu(SpanSite.Kind.OPENACC, what, Frame.UNNAMED, "", "", "");
  }

  /** The profiler's own shares are the witness that all the rows are there. */
  private void endCategory() {
    if (rows > 0 && percent < 99.98 - 0.005 * rows) {
      run.say(
          Diagnostic.partial(
              String.format(
                  Locale.ROOT,
                  "The rows of \"%s\" add up to %.1f%%, so the log is cut short or abridged. Shares"
                      + " are of the rows that it has.",
                  category,
                  percent)));
    }
    percent = 0;
    rows = 0;
  }

  void end() {
    work.flush();
    apiCalls.flush();
    endCategory();
    if (!anyRow) {
      run.say(
          Diagnostic.partial(
              "A table has no rows that can be read, before line " + (log.number() + 1) + "."));
    }
  }
}
