package jcollect.readers.imports.gpulog;

import static java.util.Objects.requireNonNull;

import jcollect.events.base.UserError;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.LaunchShape;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTimes;
import jcollect.events.profile.SpanTotal;
import jcollect.readers.imports.table.Figures;
import org.jspecify.annotations.Nullable;

/**
 * Reads one rank's "Accelerator Kernel Timing data". Indentation is often lost, so only the words
 * count; other output may stand between the lines.
 */
final class AccTiming {
  static final String FORMAT = "accelerator timing";
  static final String HEADING = "Accelerator Kernel Timing data";

  private final LogReader log;
  private final boolean tagged;
  private @Nullable LoggedRun run;
  private @Nullable LoggedProcess process;

  /** The last two lines of other text since one of ours: a file and a routine, perhaps. */
  private String last = "";

  private String lastButOne = "";
  private boolean outputSince;
  private boolean cuptiMissing;
  private boolean sawElapsed;

  /** Whether a heading came before the data under the last was complete. */
  private boolean overlapped;

  private @Nullable Frame routine;
  private String device = "";
  private long stated = SpanTotal.UNKNOWN;
  private long listed;
  private String region = "";
  private int regionLine;
  private @Nullable AccEntry entry;

  /** A line whose figures are incomplete, which only the log's last may be. */
  private @Nullable UserError torn;

  AccTiming(LogReader log, boolean tagged) {
    this.log = log;
    this.tagged = tagged;
  }

  /** Returns whether the line is ours. Only a notable one is searched. */
  boolean take(String text, boolean notable) {
    if (torn != null) {
      throw torn;
    }
    if (text.endsWith(HEADING)) {
      begin();
    } else if (notable && text.contains("devicenum=") && namesRoutine(text)) {
      beginRoutine(text);
    } else if (process == null || !takeFigures(text, notable)) {
      takeOther(text, notable);
      return false;
    }
    last = "";
    lastButOne = "";
    outputSince = false;
    return true;
  }

  private void takeOther(String text, boolean notable) {
    if (text.startsWith("libcupti.so") && text.endsWith("not found")) {
      cuptiMissing = true;
    } else if (text.startsWith("Timing may be affected by asynchronous")) {
      say(
          Diagnostic.warning(
              "The runtime says that async clauses may have affected these times. Set"
                  + " PGI_ACC_SYNCHRONOUS=1 (NVCOMPILER_ACC_SYNCHRONOUS=1) to time each kernel by"
                  + " itself."));
    } else if (notable && text.contains("ACC_SYNCHRONOUS was set")) {
      say(Diagnostic.note("async clauses were disabled in this run, so nothing overlapped."));
    } else if (!notable || !text.contains("ACC_SYNCHRONOUS to 1")) {
      if (routine != null && !outputSince && (text.startsWith("...") || text.startsWith("[...]"))) {
        say(Diagnostic.partial("Lines are left out at line " + log.number() + "."));
      }
      lastButOne = last;
      last = text;
      outputSince = true;
    }
  }

  /** A heading with only other text under it is somebody's mention of one. */
  private void dropIfEmpty() {
    if (run != null
        && routine == null
        && !lastButOne.isEmpty()
        && !LoggedProfile.isSource(lastButOne)
        && !overlapped) {
      run.processes.remove(process);
      process = null;
    }
  }

  private void begin() {
    dropIfEmpty();
    boolean afterFile = lastButOne.isEmpty() && LoggedProfile.isSource(last);
    boolean another = process != null && (tagged || (outputSince && !afterFile));
    boolean incomplete =
        process != null
            && (routine == null
                || afterFile
                || isWaiting()
                || isHalfway()
                || (stated < 0 && !device.isEmpty())
                || stated > listed + openNanos());
    overlapped = !another && (overlapped || incomplete);
    if (overlapped && afterFile) {
      throw log.mixed("a heading stands between a file and its routine");
    }
    endRoutine();
    LoggedRun joined = log.timingRun(another && (!tagged || log.timingRun(false).equals(run)));
    run = joined;
    process = log.addProcess(joined, Context.UNKNOWN_ID);
    process.sections.add("heading");
    if (overlapped) {
      say(
          Diagnostic.warning(
              "Ranks printed at the same time. Each routine's times add up to its time(us), but may"
                  + " be under the wrong process."));
    } else if (joined.processes.size() > 1 && !tagged) {
      say(
          Diagnostic.note(
              "Timing data that follows other timing data directly is taken for another rank of the"
                  + " same run."));
    }
  }

  private static boolean namesRoutine(String text) {
    int at = text.indexOf("devicenum=");
    return at > 0
        && text.charAt(at - 1) <= ' '
        && Figures.isDigit(text, at + "devicenum=".length());
  }

  /** Reads "main NVIDIA devicenum=0". */
  private void beginRoutine(String text) {
    if (process == null) {
      begin();
      say(Diagnostic.partial("The timing data has no heading, so its start may be missing."));
    }
    int at = text.indexOf("devicenum=");
    String words = text.substring(0, at).strip();
    int gap = Math.max(words.lastIndexOf(' '), words.lastIndexOf('\t'));
    String name = gap < 0 ? words : words.substring(0, gap).strip();
    String file = last.isEmpty() && routine != null && !overlapped ? routine.file() : last;
    if (text.indexOf("devicenum=", at + 1) >= 0
        || name.contains("time(us)")
        || (overlapped && (file.isEmpty() || !lastButOne.isEmpty()))) {
      throw log.mixed("it cannot be told which file and routine this line names");
    }
    enter(name, file);
    device = Long.toString(Figures.whole(text, at + "devicenum=".length()));
  }

  private void enter(String name, String file) {
    endRoutine();
    routine = log.names.routine(name, file.replace("/./", "/"), 0);
    device = "";
    requireNonNull(run).saysCuptiIsMissing |= cuptiMissing;
    cuptiMissing = false;
  }

  private boolean takeFigures(String text, boolean notable) {
    if (Figures.isDigit(text, 0)) {
      AccEntry next = AccEntry.of(text);
      if (next != null && (routine != null || next.name.equals("region"))) {
        beginEntry(next);
        return true;
      } else if (next != null) {
        torn = log.mixed("an entry follows no routine");
        return true;
      }
    } else if (text.startsWith("grid:")) {
      AccEntry kernel = entry;
      if (kernel == null
          || kernel.kind != SpanSite.Kind.KERNEL
          || !kernel.grid.equals(LaunchShape.NONE)) {
        return stray("a grid follows no launch");
      }
      kernel.takeShapes(text);
      return true;
    } else if (routine != null && isRegionOf2012() && text.contains("=") && takeRegion(text)) {
      return true;
    } else if (text.startsWith("device time(us):") || text.startsWith("time(us): total=")) {
      return takeTimes(text, true);
    } else if (text.startsWith("elapsed time(us):")) {
      return takeTimes(text, false);
    } else if (text.startsWith("time(us):") && routine != null) {
      if (stated >= 0 || entry != null) {
        return stray("a routine has a second time(us)");
      }
      String figure = text.substring("time(us):".length()).strip();
      stated =
          Math.max(SpanTotal.UNKNOWN, 1000 * (figure.isEmpty() ? 1 : Figures.whole(figure, 0)));
      return true;
    }
    if (routine != null
        && notable
        && (text.contains(" time(us): total=") || text.contains(": kernel launched "))) {
      return stray("other text runs into this line");
    }
    return false;
  }

  /** Long after the data, such a line is only somebody's quotation of it. */
  private boolean stray(String observed) {
    if (!overlapped && (routine == null || !lastButOne.isEmpty())) {
      return false;
    }
    torn = log.mixed(observed);
    return true;
  }

  private void beginEntry(AccEntry next) {
    if (next.name.equals("region") && !lastButOne.isEmpty()) {
      enter(last, lastButOne);
    } else if (next.name.equals("region") && !last.isEmpty() && routine != null) {
      enter(last, routine.file());
    } else if (routine == null) {
      return;
    }
    if (overlapped
        && (stated < 0
            || (next.kind == SpanSite.Kind.OPENACC
                ? next.line < regionLine || region.equals(next.name + " at " + next.line)
                : region.isEmpty()))) {
      throw log.mixed("this entry is out of its routine's order");
    }
    endEntry();
    entry = next;
    if (next.kind == SpanSite.Kind.OPENACC) {
      regionLine = next.line;
      region = next.name + " at " + next.line;
    }
  }

  private boolean isRegionOf2012() {
    return entry != null && entry.name.equals("region");
  }

  /** In 2012 a region had its own times, with one sum for all its transfers. */
  private boolean takeRegion(String text) {
    AccEntry open = requireNonNull(entry);
    if (text.startsWith("w/o init:")) {
      return takeTimes(text, false);
    }
    if (!text.startsWith("time(us):")
        && !text.startsWith("kernels=")
        && !text.startsWith("data=")) {
      return false;
    }
    long init = AccEntry.field(text, "init=");
    long data = AccEntry.field(text, "data=");
    if (init >= 0) {
      add(
          SpanTotal.of(
              site(SpanSite.Kind.OPENACC, "device init", open.line, ""),
              open.calls,
              SpanTimes.NONE,
              SpanTimes.ofSum(init)));
    }
    if (data >= 0) {
      add(
          SpanTotal.of(
              site(SpanSite.Kind.TRANSFER, "copyin and copyout", open.line, region),
              SpanTotal.UNKNOWN,
              SpanTimes.ofSum(data),
              SpanTimes.NONE));
    }
    if (text.contains("total=") && init < 0) {
      open.host = SpanTimes.ofSum(AccEntry.field(text, "total="));
    }
    return true;
  }

  private boolean takeTimes(String text, boolean onDevice) {
    AccEntry open = entry;
    boolean device = onDevice && open != null && open.kind != SpanSite.Kind.OPENACC;
    if (open == null || (device ? open.device : open.host).min() >= 0) {
      return stray("these times follow no entry of their own");
    }
    SpanTimes times = open.times(text);
    if (times == null) {
      torn = log.mixed("these times are incomplete, or not those of " + open.calls + " calls");
    } else if (device) {
      open.device = times;
    } else {
      open.host = times;
      sawElapsed |= open.kind == SpanSite.Kind.KERNEL;
    }
    return true;
  }

  /** Whether a kernel or a transfer has no time yet. */
  private boolean isWaiting() {
    return entry != null
        && entry.kind != SpanSite.Kind.OPENACC
        && !entry.device.isKnown()
        && !entry.host.isKnown();
  }

  /** Whether a compute region lacks its kernel, or a kernel the elapsed time that others have. */
  private boolean isHalfway() {
    return entry != null
        && !entry.host.isKnown()
        && (entry.name.equals("compute region")
            || (entry.kind == SpanSite.Kind.KERNEL && sawElapsed));
  }

  private long openNanos() {
    return entry == null ? 0 : Math.max(0, entry.device.sum());
  }

  private void endEntry() {
    AccEntry done = entry;
    if (done == null) {
      return;
    }
    // Only device times can be checked against time(us), and with them each kernel has both.
    if (overlapped
        && (isWaiting()
            || (done.kind == SpanSite.Kind.KERNEL
                && !(done.device.isKnown() && done.host.isKnown())))) {
      throw log.mixed(
          "the "
              + done.name
              + " at "
              + done.line
              + " before this lacks times that show whose it is");
    } else if (isWaiting()) {
      say(
          Diagnostic.partial(
              "The "
                  + done.name
                  + " at "
                  + done.line
                  + " has no times: the log is cut short or abridged before line "
                  + (log.number() + 1)
                  + "."));
    }
    listed += Math.max(0, done.device.sum());
    // Where CUPTI fails, some releases print zeros for a kernel, though none is that fast.
    boolean unmeasured = done.kind == SpanSite.Kind.KERNEL && done.device.sum() == 0;
    add(
        SpanTotal.of(
                site(
                    done.kind,
                    done.name,
                    done.line,
                    done.kind == SpanSite.Kind.OPENACC ? "" : region),
                isWaiting() && done.kind == SpanSite.Kind.TRANSFER ? SpanTotal.UNKNOWN : done.calls,
                unmeasured ? SpanTimes.NONE : done.device,
                done.host)
            .withShapes(done.grid, done.block));
    entry = null;
  }

  private void endRoutine() {
    endEntry();
    if (routine != null && overlapped && (stated < 0 || region.isEmpty())) {
      throw log.mixed(routine.routine() + " has no figures before this");
    }
    if (routine != null && stated >= 0) {
      if (overlapped && stated != listed) {
        throw log.mixed(
            "the times of "
                + routine.routine()
                + ", which end here, do not add up to its time(us)");
      }
      add(
          SpanTotal.of(
              site(SpanSite.Kind.STATED, "time(us)", 0, ""),
              SpanTotal.UNKNOWN,
              SpanTimes.ofSum(stated),
              SpanTimes.NONE));
    }
    routine = null;
    region = "";
    regionLine = 0;
    stated = SpanTotal.UNKNOWN;
    listed = 0;
  }

  void finish() {
    dropIfEmpty();
    if (process == null) {
      return;
    }
    boolean bare = entry == null;
    boolean halfway = isHalfway();
    boolean atTheEnd = lastButOne.isEmpty();
    boolean tornLine =
        atTheEnd
            && (last.startsWith("/")
                || last.matches("[0-9]+:.*")
                || (!last.isEmpty() && "elapsed time(us): device time(us):".contains(last)));
    overlapped &= !atTheEnd || torn == null;
    endEntry();
    if (torn != null || bare || halfway || tornLine || (atTheEnd && stated > listed)) {
      say(
          Diagnostic.partial(
              "The log stops within the timing data, at line "
                  + log.number()
                  + ". The rest is missing from every figure."));
    }
    endRoutine();
  }

  private SpanSite site(SpanSite.Kind kind, String name, int line, String origin) {
    Frame in = requireNonNull(routine);
    return SpanSite.onGpu(kind, name, in.at(in.file(), line), origin, device, "");
  }

  private void add(SpanTotal row) {
    log.add(requireNonNull(process), row);
  }

  private void say(Diagnostic diagnostic) {
    if (run != null) {
      run.say(diagnostic);
    }
  }
}
