package jcollect.readers.imports.gpulog;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import jcollect.events.base.OsText;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Unit;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.annotate.Annotations;
import jcollect.readers.annotate.SampledCode;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.readers.imports.foreign.ImportedRun;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.kernels.DeviceTimeline;
import jcollect.readers.kernels.KernelNames;
import jcollect.readers.kernels.Launches;
import jcollect.readers.recording.Sources;

/** Writes one run of a log as an ordinary profile. */
final class LoggedProfile {
  private static final Pattern SOURCE =
      Pattern.compile("(?i).*\\.(c|cc|cpp|cxx|cu|cuf|h|hpp|f|for|f77|f90|f95|f03|f08)");

  private final LoggedRun run;
  private final Destination to;
  private final KernelNames names = new KernelNames();
  private final List<List<SpanTotal>> rows = new ArrayList<>();
  private final List<LoggedMeasure> measures;
  private final ProfileWriter writer;
  private final SampledCode code = new SampledCode();
  private final Map<List<Object>, Integer> locations = new HashMap<>();
  private final List<Frame> frames = new ArrayList<>();

  LoggedProfile(LoggedRun run, Destination to) {
    this.run = run;
    this.to = to;
    run.processes.forEach(
        process ->
            rows.add(
                Launches.placed(
                    run.format.equals(Nvprof.FORMAT)
                        ? once(process)
                        : List.copyOf(process.totals.values()),
                    names)));
    List<LoggedMeasure> found = LoggedMeasure.in(rows.stream().flatMap(List::stream).toList());
    Optional<CpuTree> cpu =
        run.processes.stream()
            .map(process -> process.cpu)
            .filter(tree -> tree != null && !tree.nodes.isEmpty())
            .findFirst();
    measures = found.isEmpty() && cpu.isEmpty() ? List.of(LoggedMeasure.LAUNCHES) : found;
    List<Measure> all = new ArrayList<>(measures.stream().map(LoggedMeasure::measure).toList());
    cpu.ifPresent(tree -> all.add(cpuMeasure(tree)));
    all.addAll(run.compute == null ? List.of() : run.compute.measures());

    writer =
        to.begin(
            new ImportedRun(run.format, run.format).command(run.command).ledBy(all.get(0).name()),
            all,
            run.compute == null ? List.of() : run.compute.metrics());
  }

  /** A trace and a summary of one process tell of the same work, and the trace tells more. */
  private static List<SpanTotal> once(LoggedProcess process) {
    boolean traced = process.isTraced();
    return process.totals.values().stream()
        .filter(
            row ->
                !traced
                    || !row.device().isKnown()
                    || !row.site().stream().isEmpty()
                    || row.site().name().contains("Memcpy"))
        .toList();
  }

  private static Measure cpuMeasure(CpuTree tree) {
    return tree.hasTimes
        ? new Measure(
            "CPU_TIME",
            "CPU_TIME",
            "",
            Unit.NANOSECONDS,
            Basis.SAMPLED,
            Scope.USER,
            tree.frequencyHz > 0 ? period(tree) : 0,
            0,
            Measure.NO_SKID,
            "Time that the profiler sampled on the CPU.",
            "The profiler samples threads that wait, too.")
        : Measure.withoutCounter(
            "CPU_SHARE",
            "",
            Unit.EVENTS,
            Basis.SAMPLED,
            "Parts in 10,000 of the CPU's samples: the log gives no times.");
  }

  private static long period(CpuTree tree) {
    return 1_000_000_000 / tree.frequencyHz;
  }

  void write(Input input, ImportOptions options, boolean hasRemarks) throws IOException {
    run.diagnostics.forEach(writer::add);
    if (run.compute != null) {
      run.compute.notes().forEach(writer::add);
    }
    StatedTimes.warnings(rows.stream().flatMap(List::stream).toList(), run.saysCuptiIsMissing)
        .forEach(writer::add);
    Map<SpanSite, Integer> sites = new HashMap<>();
    DeviceTimeline timeline =
        new DeviceTimeline(writer, site -> sites.computeIfAbsent(site, writer::add));
    String program = run.command.strip().split("\\s+", 2)[0];
    for (int i = 0; i < rows.size(); i++) {
      LoggedProcess process = run.processes.get(i);
      int context = to.addProcess(process.pid, program);
      for (SpanTotal row : rows.get(i)) {
        add(
            row.at(row.site(), context),
            run.compute == null ? new long[0] : run.compute.weights(process, row.site()));
      }
      if (process.isTraced() && run.compute == null) {
        process.totals.values().stream()
            .filter(row -> !row.site().stream().isEmpty())
            .forEach(row -> timeline.expect(row.at(row.site(), context)));
        process.timeline.forEach(
            each -> timeline.add(each.site(), context, each.startNanos(), each.endNanos()));
      }
      if (process.cpu != null) {
        add(process.cpu, context);
      }
      if (process.sections.isEmpty() || process.tablesDue > 0) {
        writer.add(
            Diagnostic.partial(
                "The log lacks the results of a process that was profiled: it is cut short, or that"
                    + " process failed."));
      }
    }
    timeline.finish();
    if (hasRemarks) {
      addRemarks(input.name());
    }
    if (options.keepSource()) {
      Sources sources = new Sources(writer, true);
      frames.forEach(
          frame -> sources.keep(frame.file(), frame.routine(), null, input.modifiedMillis()));
      sources.finish();
    }
    to.finish(
        new Ending(Ending.STATUS_NOT_GIVEN, 0, run.wallNanos, run.userNanos, run.systemNanos));
  }

  /**
   * A row's stack is its routine, under a mark for its category. Takes Nsight Compute's weights
   * too.
   */
  private void add(SpanTotal row, long[] further) {
    writer.add(row);
    SpanSite site = row.site();
    String category =
        switch (site.kind()) {
          case KERNEL -> "[kernels]";
          case TRANSFER -> "[transfers]";
          case API -> "[CUDA API]";
          default -> "[OpenACC]";
        };
    String module = site.kind() == SpanSite.Kind.API ? "[CUDA]" : "[GPU]";
    Frame at = site.place();
    String name = at.line() > 0 ? site.name().split(" ", 2)[0] : site.name();
    int location =
        location(
            module,
            at.routine().isEmpty()
                ? new Frame(name, name, at.file(), at.file(), at.line(), 0)
                : at);
    for (int measure = 0; measure < measures.size() + further.length; measure++) {
      long weight =
          measure < measures.size()
              ? measures.get(measure).of(row)
              : further[measure - measures.size()];
      if (weight >= 0) {
        int root = to.stack(StackNode.ROOT, location(module, Frame.named(category, category)));
        to.addSample(measure, row.context(), to.stack(root, location), 0, weight, 0);
      }
    }
  }

  private void add(CpuTree tree, int context) {
    for (CpuTree.Node node : tree.nodes) {
      if (node.self > 0) {
        Deque<Frame> path = new ArrayDeque<>();
        for (CpuTree.Node each = node; each != null; each = each.parent) {
          if (tree.bottomUp) {
            path.addLast(each.frame);
          } else {
            path.addFirst(each.frame);
          }
        }
        int stack = StackNode.ROOT;
        for (Frame frame : path) {
          stack = to.stack(stack, location("[CPU]", frame));
        }
        long samples =
            tree.hasTimes && tree.frequencyHz > 0
                ? Math.max(1, Math.round(node.self / (double) period(tree)))
                : 0;
        to.addSample(
            measures.size(),
            context,
            stack,
            0,
            node.self,
            (int) Math.min(samples, Integer.MAX_VALUE));
      }
    }
  }

  private int location(String module, Frame frame) {
    Integer index = locations.get(List.of(module, frame));
    if (index == null) {
      Location location = new Location(to.module(module), locations.size(), "", List.of(frame));
      code.add(location, new CodeModule(module, ""));
      frames.add(frame);
      index = writer.add(location);
      locations.put(List.of(module, frame), index);
    }
    return index;
  }

  private void addRemarks(String log) {
    if (!Files.isRegularFile(OsText.path(log))) {
      writer.add(
          Diagnostic.note(
              "The compiler's remarks in the log are read only from a file, not from a pipe."));
      return;
    }
    Annotations found = Annotations.atRecording(code, List.of(), List.of(log));
    found.remarks().forEach(writer::add);
    found.compilations().forEach(writer::add);
  }

  static boolean isSource(String name) {
    return SOURCE.matcher(name).matches();
  }
}
