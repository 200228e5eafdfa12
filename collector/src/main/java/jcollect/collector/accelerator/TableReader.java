package jcollect.collector.accelerator;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jcollect.collector.probe.Probe;
import jcollect.collector.probe.ProbeFolder;
import jcollect.collector.probe.ProbeRun;
import jcollect.collector.probe.ThreadContexts;
import jcollect.collector.probe.WrittenTotals;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.readers.kernels.DeviceTimeline;
import jcollect.readers.kernels.KernelNames;
import jcollect.readers.kernels.Launches;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;

/** Copies the probes' tables into the profile as they grow, and at last warns of what they lack. */
final class TableReader implements Probe.Drain {
  private static final List<SpanSite.Kind> KINDS =
      List.of(
          SpanSite.Kind.KERNEL, SpanSite.Kind.TRANSFER, SpanSite.Kind.API, SpanSite.Kind.OPENACC);

  private final ProbeFolder folder;
  private final ThreadContexts threads;
  private final Recording recording;
  private final long startNanos;
  private final KernelNames names = new KernelNames();
  private final DeviceTimeline timeline;
  private final Map<Path, Progress> progress = new HashMap<>();
  private final Map<Integer, WrittenTotals> totals = new HashMap<>();
  private final Map<Integer, WrittenTotals> queuedTotals = new HashMap<>();
  private final Set<String> seen = new HashSet<>();
  private long missed;
  private long dropped;

  /** How far one table has been copied: the names and places of its rows, and its spans. */
  private static final class Progress {
    final List<SpanSite> sites = new ArrayList<>();
    int spans;
  }

  TableReader(ProbeRun run) {
    folder = run.folder();
    threads = run.threads();
    recording = run.recording();
    startNanos = run.startNanos();
    timeline = new DeviceTimeline(recording.writer(), site -> recording.paths().site(site));
  }

  /** Whether any process has made a table for the probe of that name. */
  boolean hasSeen(String probe) {
    return seen.contains(probe);
  }

  @Override
  public void copy(boolean last) {
    Map<Integer, List<SpanTotal>> byContext = new TreeMap<>();
    try {
      for (String probe : List.of(CudaProbe.NAME, OpenAccProbe.NAME)) {
        for (Path file : folder.filesOldestFirst(probe)) {
          seen.add(probe);
          read(file, probe.equals(CudaProbe.NAME), byContext, last);
        }
      }
    } catch (IOException e) {
      say(
          Diagnostic.partial(
              "Some accelerator work is missing: "
                  + OsText.name(folder.path())
                  + " cannot be read ("
                  + UserError.reason(e)
                  + ")."));
    }
    byContext.forEach(
        (context, rows) -> {
          List<SpanTotal> placed = Launches.placed(rows, names);
          boolean timed = rows.stream().anyMatch(row -> row.device().isKnown());
          write(totals, context, placed);
          write(queuedTotals, context, timed ? List.of() : Launches.queued(placed, names));
        });
    if (last) {
      byContext.values().forEach(this::checkOpenAcc);
      finish();
    }
  }

  /** Puts these in the place of the process's earlier rows. */
  private void write(Map<Integer, WrittenTotals> written, int context, List<SpanTotal> rows) {
    written.computeIfAbsent(context, unseen -> new WrittenTotals(recording.writer())).update(rows);
  }

  private void read(Path file, boolean cuda, Map<Integer, List<SpanTotal>> byContext, boolean last)
      throws IOException {
    Progress copied = progress.computeIfAbsent(file, unseen -> new Progress());
    TableFile table = TableFile.read(file, copied.spans).orElse(null);
    if (table == null) {
      if (last) {
        say(noRoom(folder));
      }
      return;
    }
    int pid = (int) table.get(TableFile.Header.PID);
    String program = table.text(TableFile.Header.PROGRAM);
    int context = threads.ofProcess(pid, program, last);
    if (context < 0) {
      return;
    }
    List<SpanTotal> rows = new ArrayList<>();
    for (int i = 0; i < table.rowCount(); i++) {
      if (i == copied.sites.size()) {
        copied.sites.add(site(table, i, pid));
      }
      rows.add(row(table, i, copied.sites.get(i), context));
    }
    for (TableFile.Instance each : table.timeline()) {
      timeline.add(
          copied.sites.get(each.row()),
          context,
          each.startNanos() - startNanos,
          each.endNanos() - startNanos);
    }
    copied.spans = table.spanCount();
    byContext
        .computeIfAbsent(context, unseen -> new ArrayList<>())
        .addAll(rows.stream().filter(row -> row.count() > 0).toList());
    if (last) {
      rows.stream().filter(row -> row.device().isKnown()).forEach(timeline::expect);
      missed += table.get(TableFile.Header.MISSED);
      dropped += table.get(TableFile.Header.DROPPED);
      if (table.get(TableFile.Header.CUT) > 0) {
        say(
            Diagnostic.warning(
                "Some accelerator names are cut at 4,000 bytes. Those that differ only beyond that"
                    + " share a row."));
      }
      if (cuda) {
        checkCuda(table, rows);
      }
    }
  }

  /** Without its origin, which may become known later. */
  private SpanSite site(TableFile table, int i, int pid) {
    SpanSite.Kind kind = KINDS.get((int) (table.get(i, TableFile.Field.KIND) & 3));
    String name = table.text(i, TableFile.Field.NAME);
    String detail = table.text(i, TableFile.Field.DETAIL);
    boolean kernel = kind == SpanSite.Kind.KERNEL;
    return SpanSite.onGpu(
        kind,
        kernel
            ? names.readable(name.isEmpty() ? "[no name]" : name)
            : name + (detail.isEmpty() ? "" : " (" + detail + ")"),
        kernel ? names.place(name) : place(table, i, pid),
        "",
        number(table.get(i, TableFile.Field.DEVICE)),
        number(table.get(i, TableFile.Field.STREAM)));
  }

  private static SpanTotal row(TableFile table, int i, SpanSite site, int context) {
    boolean moves =
        site.kind() == SpanSite.Kind.TRANSFER
            || site.name().startsWith(Launches.UPLOAD)
            || site.name().startsWith(Launches.DOWNLOAD);
    long onDevice = table.get(i, TableFile.Field.ON_DEVICE);
    long calls = onDevice > 0 ? onDevice : table.get(i, TableFile.Field.ON_HOST);
    String origin = table.text(i, TableFile.Field.ORIGIN);
    SpanSite whole =
        SpanSite.onGpu(
            site.kind(), site.name(), site.place(), origin, site.device(), site.stream());
    return SpanTotal.of(
            whole,
            calls,
            table.times(i, TableFile.Field.ON_DEVICE, calls),
            table.times(i, TableFile.Field.ON_HOST, calls))
        .with(
            Amount.SELF,
            site.kind() == SpanSite.Kind.OPENACC
                ? table.get(i, TableFile.Field.SELF)
                : SpanTotal.UNKNOWN)
        .with(Amount.BYTES, moves ? table.get(i, TableFile.Field.BYTES) : SpanTotal.UNKNOWN)
        .withShapes(table.shape(i, TableFile.Field.GRID), table.shape(i, TableFile.Field.BLOCK))
        .at(whole, context);
  }

  private static String number(long value) {
    return value == TableFile.ON_HOST ? SpanSite.HOST : value < 0 ? "" : Long.toString(value);
  }

  /** NVIDIA's runtime names the line. With gcc's it is that of the call into the runtime. */
  private Frame place(TableFile table, int i, int pid) {
    String file = table.text(i, TableFile.Field.FILE);
    long offset = table.get(i, TableFile.Field.OFFSET);
    if (offset < 0) {
      Frame frame =
          names.routine(
              table.text(i, TableFile.Field.ROUTINE),
              file,
              Math.max(0, (int) table.get(i, TableFile.Field.LINE)));
      if (!file.isEmpty()) {
        recording.keep(frame);
      }
      return frame;
    }
    String module = realName(file.isEmpty() ? table.text(TableFile.Header.PROGRAM) : file);
    MappedCode code = recording.codeAt(module, pid);
    recording.location(code, offset);
    Frame frame =
        recording.locate(code, offset).frames().stream().findFirst().orElse(Frame.UNNAMED);
    if (frame.line() == 0) {
      say(
          Diagnostic.warning(
              "Some OpenACC constructs have no line: compile "
                  + OsText.baseName(module)
                  + " with -g."));
    }
    return frame.at(frame.file(), frame.line());
  }

  /** As the kernel names a mapped file. */
  private static String realName(String module) {
    try {
      return OsText.name(OsText.path(module).toRealPath());
    } catch (IOException gone) {
      return module;
    }
  }

  private void checkCuda(TableFile table, List<SpanTotal> rows) {
    String problem = table.text(TableFile.Header.PROBLEM);
    if (!problem.isEmpty()) {
      say(
          Diagnostic.warning(
              "-cuda could not start CUPTI ("
                  + problem
                  + "): "
                  + (problem.contains("MULTIPLE_SUBSCRIBERS") || problem.contains("MAX_LIMIT")
                      ? "another profiler is attached, and CUPTI serves only one. Run without nsys,"
                          + " ncu, nvprof or the program's own profiler."
                      : problem.contains("PRIVILEGES")
                          ? "the driver keeps profiling to administrators. Ask for"
                              + " NVreg_RestrictProfilingToAdminUsers=0."
                          : "it may not suit this driver or device. Set "
                              + Cupti.VARIABLE
                              + " to the toolkit that the program was built with.")));
      return;
    }
    if (table.get(TableFile.Header.FINISHED) == 0) {
      say(
          Diagnostic.partial(
              "The last kernels and CUDA calls are missing: a process was killed, left by _exit or"
                  + " exec, or still ran when measuring stopped, so CUPTI did not hand over its"
                  + " buffers."));
    } else if (rows.stream().allMatch(row -> row.site().kind() == SpanSite.Kind.API)) {
      say(
          Diagnostic.warning(
              "A process started CUDA, but never touched the device: it ran no kernel and copied"
                  + " nothing. Check CUDA_VISIBLE_DEVICES, and the errors that its CUDA calls"
                  + " return."));
    }
    if (rows.stream()
        .anyMatch(row -> row.site().kind() == SpanSite.Kind.KERNEL && !row.host().isKnown())) {
      say(
          Diagnostic.note(
              "Some launches could not be matched with their calls, so their kernels' elapsed time"
                  + " and launch overhead are unknown."));
    }
  }

  private void checkOpenAcc(List<SpanTotal> rows) {
    if (rows.stream().anyMatch(row -> row.site().device().equals(SpanSite.HOST))) {
      say(
          Diagnostic.warning(
              "OpenACC constructs ran on the host, not on a device, so their launches, transfers,"
                  + " bytes and waits are not measured. To use a device, build with offloading"
                  + " (gcc -foffload=nvptx-none, nvc -acc=gpu), and check ACC_DEVICE_TYPE."));
    } else if (rows.stream().anyMatch(row -> row.site().name().startsWith(Launches.LAUNCH))
        && rows.stream().noneMatch(row -> row.get(Amount.BYTES) >= 0)) {
      say(
          Diagnostic.note(
              "The OpenACC runtime reported no transfers. gcc's never does, nor waits, so with it"
                  + " they are not measured: add -cuda."));
    }
  }

  static Diagnostic noRoom(ProbeFolder folder) {
    return Diagnostic.partial(
        "A process's accelerator work is missing: it could not make its 11 MB file in "
            + folder.path().getParent()
            + ". Free some space there, or raise ulimit -f or -v.");
  }

  private void finish() {
    timeline.finish();
    if (dropped > 0) {
      say(
          Diagnostic.partial(
              "CUPTI dropped "
                  + dropped
                  + " records, or could not time them, so calls and totals are too low. Synchronise"
                  + " with the device now and then, and before the program ends."));
    }
    if (missed > 0) {
      say(
          Diagnostic.partial(
              missed
                  + " accelerator events are in no total: a process can have 16,384 different"
                  + " kernels, streams and constructs, with 4 MiB of names, nested 16 deep."));
    }
  }

  private void say(Diagnostic diagnostic) {
    recording.writer().add(diagnostic);
  }
}
