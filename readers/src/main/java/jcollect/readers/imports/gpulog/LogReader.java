package jcollect.readers.imports.gpulog;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.Decimals;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.text.TextLines;
import jcollect.readers.imports.table.Words;
import jcollect.readers.kernels.DeviceTimeline;
import jcollect.readers.kernels.KernelNames;
import jcollect.readers.remarks.LogLines;
import org.jspecify.annotations.Nullable;

/** Hands each line of a log to the reader of its format and rank, and gathers the runs. */
final class LogReader {
  private static final int MAX_ROWS = 1_000_000;
  private static final int MAX_PROCESSES = 100_000;
  private static final int CACHED_KERNELS = 1000;

  /** Open MPI's --tag-output, MPICH's -prepend-rank, and srun's --label. */
  private static final Pattern TAG =
      Pattern.compile(
          "(\\[[0-9]{1,9},[0-9]{1,9}\\]<std(?:err|out)>:|\\[[0-9]{1,9}\\]|[0-9]{1,9}:)");

  private static final Pattern SHELL_TIME =
      Pattern.compile(
          "(real|user|sys)[\\s:]+(?:([0-9]{1,6})m ?)?([0-9]{1,9}(?:[.,][0-9]{1,9})?)s?");
  private static final Pattern GNU_TIME =
      Pattern.compile(
          "([0-9]{1,9}\\.[0-9]+)user ([0-9]{1,9}\\.[0-9]+)system"
              + " (?:([0-9]{1,5}):)?([0-9]{1,2}):([0-9]{1,2}(?:\\.[0-9]+)?)elapsed");

  /** A piece of everything that is looked for in the middle of a line. */
  private static final Words NOTABLE =
      new Words(
          "==",
          "Name",
          "num=",
          "_SYNC",
          "(us)",
          "l launch",
          ", Gen",
          ", Loop",
          ", Acc",
          "user ",
          "er stats",
          "Total",
          "CorrId",
          ".sqlite",
          ".qdstrm",
          ", Stream ",
          "nvocations",
          "(RDTSC)");

  final KernelNames names = new KernelNames();

  private final String name;
  private final List<LoggedRun> runs = new ArrayList<>();
  private final Map<String, Rank> ranks = new LinkedHashMap<>();
  private final Map<String, LoggedRun> latestRuns = new HashMap<>();
  private final Map<String, SpanSite> kernels = new HashMap<>();
  private String line = "";
  private long number;
  private int rows;
  private int processes;
  private int instances;
  private boolean numberTags;
  private boolean hasRemarks;
  private boolean hasCounts;
  private boolean hasLikwid;
  private boolean cutHere;
  private boolean ended;
  private @Nullable LoggedRun timingRun;
  private @Nullable LoggedRun profilerRun;

  /** The readers of the lines that have one label, or none. */
  private final class Rank {
    final AccTiming timing;
    final Nvprof profiler = new Nvprof(LogReader.this);
    final NsightSystems systems;
    final NsightCompute compute;
    String above = "";

    Rank(boolean tagged) {
      timing = new AccTiming(LogReader.this, tagged);
      systems = new NsightSystems(LogReader.this, tagged);
      compute = new NsightCompute(LogReader.this, tagged);
    }
  }

  LogReader(String name) {
    this.name = name;
  }

  void read(TextLines lines) throws IOException {
    LogLines log = new LogLines(lines);
    Rank plain = rank("");
    for (String text = log.next(); text != null; text = log.next()) {
      line = text;
      number = lines.number();
      cutHere = lines.wasUnended();
      if (plain.compute.takeProcess(text)) {
        continue; // It starts as MPICH's label does.
      }
      int tagEnd = tagEnd(text);
      if (tagEnd > 0) {
        Rank rank = rank(text.substring(0, tagEnd));
        String rest = text.substring(tagEnd).strip();
        if (!rank.compute.takeProcess(rest)) {
          take(rest, rank);
        }
      } else {
        take(text, plain);
      }
    }
    ended = true;
    for (Rank rank : ranks.values()) {
      rank.timing.finish();
      rank.profiler.finish();
      rank.systems.finish();
      rank.compute.finish();
    }
    runs.removeIf(run -> run.processes.stream().allMatch(process -> process.sections.isEmpty()));
    for (LoggedRun run : runs) {
      lines.cut().ifPresent(run::say);
      if (hasCounts) {
        run.say(
            Diagnostic.note(
                "The log also holds the counts of perf stat. Add #stat to its name to read"
                    + " those."));
      }
      if (hasLikwid) {
        run.say(
            Diagnostic.note(
                "The log also holds LIKWID's tables. Add #likwid to its name to read those."));
      }
    }
  }

  private void take(String text, Rank rank) {
    if (text.isEmpty()) {
      return;
    }
    String above = rank.above;
    rank.above = text;
    if (rank.systems.takeRow(text) || rank.compute.takeRow(text) || rank.profiler.takeRow(text)) {
      return;
    }
    boolean notable = NOTABLE.anyIn(text);
    if (notable && (rank.systems.take(text, above) || rank.compute.take(text, above))) {
      rank.profiler.finish();
    } else if (!rank.profiler.take(text, notable) && !rank.timing.take(text, notable)) {
      takeOther(text, notable);
    }
  }

  /** "12:" is a rank only once it has stood before a heading; otherwise it is a line number. */
  private int tagEnd(String text) {
    char first = text.isEmpty() ? ' ' : text.charAt(0);
    boolean digit = first >= '0' && first <= '9';
    boolean heading =
        (digit || first == '[')
            && (text.endsWith(AccTiming.HEADING)
                || text.endsWith("result:")
                || (digit && isNsightsHeading(text)));
    if (!heading && first != '[' && !(digit && numberTags)) {
      return 0;
    }
    Matcher tag = TAG.matcher(text);
    if (!tag.lookingAt() || (ranks.size() > MAX_PROCESSES && !heading)) {
      return 0;
    }
    numberTags |= digit;
    return tag.end();
  }

  private static boolean isNsightsHeading(String text) {
    int colon = text.lastIndexOf(':', 9);
    return colon > 0
        && (text.startsWith(" ==PROF== ", colon + 1)
            || text.endsWith(" stats report")
            || text.contains("Time (%)"));
  }

  private Rank rank(String tag) {
    if (ranks.size() > 2 * MAX_PROCESSES) {
      throw tooLarge("100,000 processes and runs");
    }
    return ranks.computeIfAbsent(tag, unseen -> new Rank(!tag.isEmpty()));
  }

  private void takeOther(String text, boolean notable) {
    char first = text.charAt(0);
    boolean digit = notable && first >= '0' && first <= '9';
    hasRemarks |=
        digit
            && (text.contains(", Generating ")
                || text.contains(", Loop ")
                || text.contains(", Accelerator "));
    hasCounts |= notable && text.contains("Performance counter stats for ");
    hasLikwid |= notable && text.contains("Runtime (RDTSC)");
    if (runs.isEmpty()) {
      return;
    }
    if (text.startsWith("real") || text.startsWith("user") || text.startsWith("sys")) {
      Matcher time = SHELL_TIME.matcher(text);
      if (time.matches()) {
        time(time.group(1), nanos(null, time.group(2), time.group(3)));
      }
    } else if (digit && text.contains("user ")) {
      Matcher time = GNU_TIME.matcher(text);
      if (time.lookingAt()) {
        time("real", nanos(time.group(3), time.group(4), time.group(5)));
        time("user", nanos(null, null, time.group(1)));
        time("sys", nanos(null, null, time.group(2)));
      }
    }
  }

  private static long nanos(@Nullable String hours, @Nullable String minutes, String seconds) {
    long whole =
        (hours == null ? 0 : 3600 * Long.parseLong(hours))
            + (minutes == null ? 0 : 60 * Long.parseLong(minutes));
    return Math.round(1e9 * (whole + Decimals.value(seconds)));
  }

  /** The first times after a run's output are its own. */
  private void time(String which, long nanos) {
    LoggedRun run = runs.get(runs.size() - 1);
    // Under Nsight's tools most of that time is theirs.
    if (run.format.startsWith("Nsight")
        || run.processes.stream().allMatch(process -> process.sections.isEmpty())) {
      return;
    }
    if (which.equals("real") && run.wallNanos < 0) {
      run.wallNanos = nanos;
    } else if (which.equals("user") && run.userNanos < 0) {
      run.userNanos = nanos;
    } else if (which.equals("sys") && run.systemNanos < 0) {
      run.systemNanos = nanos;
    }
  }

  /** The run to which timing data that starts here belongs. */
  LoggedRun timingRun(boolean isAnother) {
    if (timingRun == null || isAnother || timingRun.wallNanos >= 0) {
      timingRun = newRun(AccTiming.FORMAT, number);
    }
    return timingRun;
  }

  /** The same, for a profiler's tables. */
  LoggedRun profilerRun(boolean isAnother) {
    if (profilerRun == null || isAnother || profilerRun.wallNanos >= 0) {
      profilerRun = newRun(Nvprof.FORMAT, number);
    }
    return profilerRun;
  }

  /** Null if there has been none of that format. */
  @Nullable LoggedRun latestRun(String format) {
    return latestRuns.get(format);
  }

  LoggedRun newRun(String format, long firstLine) {
    LoggedRun run = new LoggedRun(format, firstLine);
    latestRuns.put(format, run);
    runs.add(run);
    return run;
  }

  LoggedProcess addProcess(LoggedRun run, int pid) {
    if (++processes > MAX_PROCESSES) {
      throw tooLarge("100,000 processes and runs");
    }
    return run.addProcess(pid);
  }

  void add(LoggedProcess process, SpanTotal row) {
    SpanTotal earlier = process.totals.putIfAbsent(row.site(), row);
    if (earlier == null) {
      countRow();
    } else {
      process.totals.put(row.site(), earlier.plus(row));
    }
  }

  /** A kernel; or a transfer, whose name is in brackets. */
  SpanSite onDevice(String what, String device, String stream) {
    return what.startsWith("[")
        ? SpanSite.onGpu(
            SpanSite.Kind.TRANSFER, what.strip(), Frame.UNNAMED, "", id(device), id(stream))
        : kernel(what, device, stream);
  }

  SpanSite kernel(String what, String device, String stream) {
    if (kernels.size() > CACHED_KERNELS) {
      kernels.clear();
    }
    return kernels.computeIfAbsent(
        device + "\n" + stream + "\n" + what,
        unseen ->
            SpanSite.onGpu(
                SpanSite.Kind.KERNEL,
                names.readable(what.strip()),
                names.place(what.strip()),
                "",
                id(device),
                id(stream)));
  }

  /** Without the decimals that a spreadsheet adds. */
  private static String id(String number) {
    return number.replaceFirst("(?<=\\d)[.,]0{1,9}$", "");
  }

  /** Whether the log stops within the present line. */
  boolean isCutHere() {
    return cutHere;
  }

  boolean hasEnded() {
    return ended;
  }

  void countRow() {
    if (++rows > MAX_ROWS) {
      throw tooLarge("1,000,000 different rows");
    }
  }

  boolean hasRoomInTimeline() {
    return instances < DeviceTimeline.MAX_SPANS && ++instances > 0;
  }

  private UserError tooLarge(String limit) {
    return new UserError(
        "cannot read " + name,
        "by line " + number + " it is over the limit of " + limit,
        "split it into several files");
  }

  /** Refuses the log at the present line. */
  UserError mixed(String observed) {
    return new UserError(
            "cannot read " + name + " at line " + number,
            observed + ", so the output of several ranks is interleaved, or the text was edited",
            "give each rank its own log (srun --output=log.%t, mpirun --output-filename, nvprof"
                + " --log-file log.%p), or label its lines (srun --label, mpirun --tag-output)")
        .at(line.substring(0, Math.min(line.length(), 200)), 0);
  }

  long number() {
    return number;
  }

  List<LoggedRun> runs() {
    return runs;
  }

  /** Whether the log seems to hold {@code -Minfo} text as well. */
  boolean hasRemarks() {
    return hasRemarks;
  }
}
