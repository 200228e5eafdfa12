package jcollect.readers.imports.gpulog;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.LaunchShape;
import jcollect.readers.imports.gpulog.ComputeLaunch.Reading;
import jcollect.readers.imports.table.Cells;
import jcollect.readers.imports.table.Figures;
import jcollect.readers.imports.table.Numerals;
import jcollect.readers.imports.table.Words;
import org.jspecify.annotations.Nullable;

/** Finds the runs, processes and launches in what {@code ncu} printed, and reads its text. */
final class NsightCompute {
  static final String FORMAT = "Nsight Compute";

  private static final int LONGEST_METRIC = 400;
  private static final int LONGEST_TAIL = 200;
  private static final int MOST_READINGS = 20_000;
  private static final Pattern PROCESS =
      Pattern.compile("\\[([0-9]{1,9})\\] ([^@]{1,300})@[\\w.:-]+");

  /** What follows a kernel's name. Old versions have the date, and summaries the count. */
  private static final Pattern TAIL =
      Pattern.compile(
          "(?: (?<grid>\\([\\d, ]+\\))x(?<block>\\([\\d, ]+\\)))?(?<rest>(?:, (?:\\d{4}-\\w+-\\d+"
              + " [\\d:]+|(?:Context|Stream|Device|CC|Invocations|Block Size|Grid Size)"
              + " \\d+(?:[.,]\\d+)?|\\d+ invocations))++)$");

  private static final Pattern COUNT = Pattern.compile("Invocations (\\d{1,12})|(\\d{1,12}) inv");

  /** A metric's line, where its columns are not two blanks apart. */
  private static final Pattern NARROW =
      Pattern.compile(
          "(.+?)(?: (%|[a-zA-Z/]*(?:[a-z]s|second|byte|\\bs)|(?<=\\.\\w{1,40} )[a-z/]+))?((?:"
              + " [\\d.,]+)+)");

  /** A piece of each name of {@link ComputeMetric}, and of all that users choose. */
  private static final Words WANTED =
      new Words("Dura", " Size", "Hit R", "y Thr", "y [%", ") Thr", ") [%", "SM [", "d Occ", "__");

  final Numerals numerals = new Numerals();

  private final LogReader log;
  private final boolean tagged;
  private final Map<List<String>, Optional<Reading>> readings = new HashMap<>();
  private final Cells cells = new Cells(5);
  private @Nullable LoggedRun run;
  private @Nullable LoggedProcess process;
  private @Nullable ComputeLaunch launch;
  private @Nullable ComputeCsv csv;

  /** The process whose launches come next. */
  private int pid = Context.UNKNOWN_ID;

  private String program = "";
  private String error = "";
  private boolean ended = true;
  private boolean summary;
  private boolean inTable;

  /** Whether the metrics have kept their blanks. */
  private boolean aligned;

  private long announced;
  private long launches;
  private int earlierSize;

  /** Takes whether its lines are labelled with a rank. */
  NsightCompute(LogReader log, boolean tagged) {
    this.log = log;
    this.tagged = tagged;
  }

  /** Returns whether the line names a process, as in {@code [4711] a.out@127.0.0.1}. */
  boolean takeProcess(String text) {
    Matcher named = text.startsWith("[") && text.indexOf('@') > 0 ? PROCESS.matcher(text) : null;
    if (named == null || !named.matches()) {
      return false;
    }
    int id = Integer.parseInt(named.group(1));
    if (run != null && run.processes.stream().anyMatch(each -> each.pid == id)) {
      finish();
    }
    enterProcess(id, named.group(2));
    return true;
  }

  void enterProcess(int id, String name) {
    pid = id;
    program = name;
  }

  /** Returns whether the line belongs to the launch or the CSV that is being read. */
  boolean takeRow(String text) {
    if (csv != null) {
      if (log.isCutHere() && text.startsWith("\"") && !text.endsWith("\"") && !text.endsWith(",")) {
        sayDamaged();
      } else if (csv.take(text)) {
        return true;
      } else if (text.matches("(?s)\"?\\d+\"?[,;\t]\"?\\d.*")
          || (log.isCutHere() && text.startsWith("\""))) {
        sayDamaged();
      }
      return false;
    }
    if (launch == null) {
      return false;
    }
    if (text.startsWith("---")) {
      inTable = false;
      return true;
    }
    if (text.length() > LONGEST_METRIC || !Figures.isDigit(text, text.length() - 1)) {
      return false;
    }
    if (text.contains(", ")) {
      return false; // The next kernel, or advice.
    }
    inTable = text.startsWith("  ", text.lastIndexOf(' ') - 1);
    if (WANTED.anyIn(text) && !log.isCutHere()) {
      takeMetric(text);
    }
    return true;
  }

  /** A name, perhaps a unit, and a value; in a summary, the least, the greatest and the mean. */
  private void takeMetric(String text) {
    int numbers = summary ? 3 : 1;
    int count = cells.splitWide(text);
    if (count <= numbers || Double.isNaN(cells.real(count - 1, numerals))) {
      Matcher narrow = aligned ? null : NARROW.matcher(text.replaceAll("\\s+", " "));
      if (narrow == null || !narrow.matches()) {
        return;
      }
      String unit = narrow.group(2) == null ? "" : "  " + narrow.group(2);
      count = cells.splitWide(narrow.group(1) + unit + narrow.group(3).replace(" ", "  "));
    } else {
      aligned = true;
    }
    if (count == numbers + 1 || count == numbers + 2) {
      Reading reading = reading(cells.get(0), count == numbers + 2 ? cells.get(1) : "");
      if (reading != null) {
        add(reading, cells, count - 1, count - numbers, summary ? count - 2 : count - 1);
      }
    }
  }

  /** Null for a metric that is not kept. */
  @Nullable Reading reading(String name, String unit) {
    if (readings.size() > MOST_READINGS) {
      readings.clear();
    }
    List<String> key = List.of(name, unit);
    Optional<Reading> known = readings.get(key);
    if (known == null) {
      known = Optional.ofNullable(Reading.of(name, unit));
      readings.put(key, known);
    }
    return known.orElse(null);
  }

  /** Takes the columns of a metric's mean, least and greatest value. */
  void add(Reading reading, Cells row, int mean, int least, int greatest) {
    if (launch == null
        || (reading.metric() == null
            && (launch.others.size() > ComputeFigures.MOST_OTHERS || figures().isFull()))) {
      return;
    }
    double value = number(reading, row, mean);
    if (Double.isNaN(value)
        && reading.metric() != null
        && !row.get(mean).matches("(?i).*(?:n/a|nan|no data).*")) {
      sayDamaged();
    }
    launch.add(
        reading,
        value,
        least == mean ? value : number(reading, row, least),
        greatest == mean ? value : number(reading, row, greatest));
  }

  private double number(Reading reading, Cells row, int column) {
    return reading.whole() ? row.whole(column, numerals) : row.real(column, numerals);
  }

  private void sayDamaged() {
    if (run != null) {
      run.say(
          Diagnostic.partial(
              "Line " + log.number() + " is left out: it is a row that is cut short or damaged."));
    }
  }

  /** Returns whether a notable line is ours. Takes the line above it too. */
  boolean take(String text, String above) {
    if (text.startsWith("==ERROR== ") && (announced > 0 || launches > 0)) {
      error =
          error.isEmpty()
              ? text.substring("==ERROR== ".length(), Math.min(text.length(), LONGEST_TAIL))
              : error;
      return true;
    }
    if (text.startsWith("==PROF== ")) {
      if (launches > 0 && (text.contains("Connected to") || text.contains("Profiling \""))) {
        finish();
      }
      announced += text.contains("Profiling \"") ? 1 : 0;
      return true;
    }
    // Where a paste has wrapped the line, the name stands above.
    if ((text.contains(", Stream ") || text.contains("nvocations"))
        && takeKernel(text.startsWith("(") ? above + " " + text : text)) {
      return true;
    }
    ComputeCsv header = ComputeCsv.of(text, this);
    if (header != null) {
      if (launches > 0) {
        finish();
      }
      csv = header;
    }
    return header != null;
  }

  private boolean takeKernel(String text) {
    Matcher tail = TAIL.matcher(text);
    int shapes = text.lastIndexOf(")x(");
    if (!tail.find(
        Math.max(1, shapes > 0 ? text.lastIndexOf(" (", shapes) : text.length() - LONGEST_TAIL))) {
      return false;
    }
    String rest = tail.group("rest");
    Matcher count = COUNT.matcher(rest);
    boolean several = count.find();
    if (!several && !rest.contains("Stream")) {
      return false;
    }
    csv = null;
    begin(
        text.substring(0, tail.start()),
        several ? Math.max(1, Long.parseLong(count.group(count.group(1) == null ? 2 : 1))) : 1,
        NsightUnits.shape(Objects.toString(tail.group("grid"), "")),
        NsightUnits.shape(Objects.toString(tail.group("block"), "")),
        after(rest, ", Device "),
        after(rest, ", Stream "));
    summary = several;
    inTable = true;
    return true;
  }

  private static String after(String text, String label) {
    int at = text.indexOf(label);
    int end = at < 0 ? -1 : text.indexOf(',', at + 1);
    return at < 0 ? "" : text.substring(at + label.length(), end < 0 ? text.length() : end);
  }

  void begin(
      String kernel,
      long count,
      LaunchShape grid,
      LaunchShape block,
      String device,
      String stream) {
    endLaunch();
    if (run == null || ended) {
      LoggedRun latest = log.latestRun(FORMAT);
      run = tagged && latest != null && latest != run ? latest : log.newRun(FORMAT, log.number());
      run.command = run.command.isEmpty() ? program : run.command;
      process = null;
      ended = false;
    }
    if (process == null || process.pid != pid) {
      LoggedRun own = run;
      process =
          own.processes.stream()
              .filter(each -> each.pid == pid && !tagged)
              .findFirst()
              .orElseGet(() -> log.addProcess(own, pid));
      process.sections.add("launches");
    }
    launches += count;
    launch = new ComputeLaunch(log.kernel(kernel, device, stream), count, grid, block);
  }

  private ComputeFigures figures() {
    LoggedRun own = requireNonNull(run);
    if (own.compute == null) {
      own.compute = new ComputeFigures();
    }
    return own.compute;
  }

  private void endLaunch() {
    if (launch != null && process != null) {
      log.add(process, launch.total());
      for (int added = figures().add(process, launch); added > 0; added--) {
        log.countRow();
      }
      earlierSize = launch.size();
    }
    launch = null;
  }

  void finish() {
    // Half a launch would make its kernel's figures unknown.
    boolean half = launch != null && launch.size() < earlierSize && !figures().isFull();
    if (run != null && launch != null && (half || (inTable && csv == null && log.hasEnded()))) {
      run.say(
          Diagnostic.partial(
              half
                  ? "The last launch lacks some of its metrics and is left out: the log is cut"
                      + " short."
                  : "The log stops within a launch's metrics: it is cut short."));
      launch = half ? null : launch;
    } else if (run != null && !ended && announced > launches) {
      run.say(
          Diagnostic.partial(
              "ncu measured "
                  + announced
                  + " launches, but the log has the results of "
                  + launches
                  + ": it is cut short or abridged."));
    }
    if (run != null && !ended && !error.isEmpty()) {
      run.say(Diagnostic.warning("The profiler said: " + error));
    }
    endLaunch();
    error = "";
    csv = null;
    ended = true;
    announced = 0;
    launches = 0;
    earlierSize = 0;
    aligned = false;
    enterProcess(Context.UNKNOWN_ID, "");
  }
}
