package jcollect.readers.imports.likwid;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Host;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Total;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.ImportedRun;
import jcollect.readers.imports.meaning.RecordedCpu;

/** Writes one group's tables as {@code jcollect -count} would: totals by region and thread. */
final class LikwidProfile {
  private static final int MAX_MEASURES = 1000;
  private static final long NOMINAL_NANOS = 1_000_000_000;
  private static final double LONGEST_SECONDS = 1e8;

  private final Group group;
  private final Destination to;
  private final RecordedCpu cpu;
  private final List<Column> columns;
  private final MetricColumns printed;
  private final ProfileWriter writer;
  private final Map<String, Integer> processes = new HashMap<>();
  private final Map<String, Integer> contexts = new HashMap<>();
  private final Set<String> incomplete = new LinkedHashSet<>();
  private final boolean[] counted;

  /** Takes what {@code -cpu} names, or empty text. */
  LikwidProfile(Group group, String cpuOption, Destination to) {
    this.group = group;
    this.to = to;
    cpu = RecordedCpu.described(group.processorType, cpuOption);
    List<Region> regions = List.copyOf(group.regions.values());
    long rows =
        regions.stream()
            .flatMap(
                each ->
                    Stream.concat(each.events.keySet().stream(), each.metrics.keySet().stream()))
            .distinct()
            .count();
    if (rows > MAX_MEASURES) {
      throw new UserError(
          "cannot read " + group.describe(),
          "its regions have over " + MAX_MEASURES + " different events and metrics",
          "keep only the tables that you need");
    }
    columns = new ArrayList<>(EventColumns.of(regions, cpu));
    printed = new MetricColumns(regions, List.copyOf(columns));
    if (columns.isEmpty() && printed.columns.isEmpty()) {
      throw new UserError(
          "cannot read " + group.describe(),
          "it has times, but no events or metrics: it is cut short",
          "paste all that likwid-perfctr printed");
    }
    columns.addAll(printed.columns);
    counted = new boolean[columns.size()];
    List<Measure> measures = columns.stream().map(Column::measure).toList();
    List<Metric> metrics = new ArrayList<>(cpu.metrics(measures, Map.of()));
    metrics.addAll(printed.metrics);
    Measure lead =
        measures.stream()
            .filter(measure -> measure.meaning().equals("CPU_CLK_UNHALTED"))
            .findFirst()
            .orElse(measures.get(0));
    Host host = new Host("", "", "", group.processor, cpu.families(), 0, 0, List.of());
    String format = "LIKWID" + (group.name.isEmpty() ? "" : " (" + group.name + ")");
    writer =
        to.begin(new ImportedRun(format, format).on(host).ledBy(lead.name()), measures, metrics);
  }

  void write() throws IOException {
    to.module(CodeModule.WHOLE_RUN);
    group.regions.forEach(this::add);
    for (int measure = 0; measure < columns.size(); measure++) {
      writer.add(new Total(measure, "", 0, NOMINAL_NANOS, counted[measure] ? NOMINAL_NANOS : 0));
    }
    group.diagnostics.forEach(to::add);
    explain();
    Region whole = group.regions.get("");
    long wall = whole == null ? -1 : nanos(Arrays.stream(whole.seconds).max().orElse(-1));
    to.finish(
        new Ending(Ending.STATUS_NOT_GIVEN, 0, wall, Ending.UNKNOWN_TIME, Ending.UNKNOWN_TIME));
  }

  private static long nanos(double seconds) {
    return seconds >= 0 && seconds < LONGEST_SECONDS ? Math.round(1e9 * seconds) : -1;
  }

  private void add(String name, Region region) {
    SpanSite site = SpanSite.named(SpanSite.Kind.REGION, name);
    int mark = StackNode.ROOT;
    List<Frame> frames = List.of();
    if (!name.isEmpty()) {
      Location span = new Location(to.module(CodeModule.SPAN), writer.add(site), "", List.of());
      mark = to.stack(StackNode.ROOT, writer.add(span));
      frames = List.of(site.frame());
    }
    int wholeRun = to.module(CodeModule.WHOLE_RUN);
    int stack = to.stack(mark, writer.add(new Location(wholeRun, 0, "", frames)));
    int uncounted =
        to.stack(mark, writer.add(new Location(wholeRun, CodeModule.ESTIMATED, "", frames)));
    for (int thread = 0; thread < region.threads.size(); thread++) {
      int context = contexts.computeIfAbsent(region.threads.get(thread), this::addThread);
      // A thread that never entered the region has no ratios, and nothing is missing.
      double calls = Region.at(region.calls, thread);
      for (int measure = 0; measure < columns.size() && calls != 0; measure++) {
        double weight = columns.get(measure).weight().applyAsDouble(region, thread);
        boolean known = weight >= 0 && weight < 0x1p62;
        counted[measure] |= known;
        if (!known && measure < columns.size() - printed.columns.size()) {
          incomplete.add(columns.get(measure).measure().name());
        }
        // As under -count, a row's observations tell for how much of it there was a counter.
        to.addSample(
            measure, context, known ? stack : uncounted, 0, known ? Math.round(weight) : 0, 1);
      }
      long nanos = nanos(Region.at(region.seconds, thread));
      if (!name.isEmpty() && nanos >= 0 && calls >= 1 && calls < 0x1p50) {
        writer.add(
            SpanTotal.of(site, context)
                .with(
                    List.of(Amount.COUNT, Amount.SUM, Amount.INSIDE), (long) calls, nanos, nanos));
      }
    }
  }

  /**
   * A thread has the number of its hardware thread. Under likwid-mpirun, each rank is a process.
   */
  private int addThread(String label) {
    if (label.equals(Region.ALL_THREADS)) {
      return to.addProcess(Context.UNKNOWN_ID, "");
    }
    String[] parts = label.split(":");
    String rank = parts.length < 3 ? "" : "rank " + parts[parts.length - 2];
    int process =
        processes.computeIfAbsent(
            rank,
            unseen ->
                writer.add(
                    new ProcessImage(
                        Context.UNKNOWN_ID, rank.isEmpty() ? CodeModule.UNKNOWN : rank, true)));
    return writer.add(new Context(process, Integer.parseInt(label.replaceFirst(".*\\D", "")), 0));
  }

  private void explain() {
    if (group.regions.size() > 1) {
      to.add(
          Diagnostic.note(
              "LIKWID does not say whether one region lies within another, and counts nothing"
                  + " outside them. A total over regions is only their sum."));
    }
    if (!incomplete.isEmpty()) {
      to.add(
          Diagnostic.warning(
              Names.some(incomplete, 6)
                  + ": the file has no count for some threads or regions, so sums over those are"
                  + " too low, or unknown."));
    }
    if (contexts.containsKey(Region.ALL_THREADS)) {
      to.add(
          Diagnostic.note(
              "The file has only LIKWID's sums over threads (STAT). Its sums of ratios mean"
                  + " nothing, and are left out."));
    } else if (contexts.size() > 1) {
      to.add(
          Diagnostic.note(
              "Threads have the numbers of their hardware threads. What a socket shares, such as"
                  + " memory and energy, LIKWID gives to one of them."));
    }
    List<String> hidden =
        printed.metrics.stream()
            .filter(metric -> metric.featured() && printed.ofOneCell.contains(metric.name()))
            .map(Metric::name)
            .toList();
    if (!hidden.isEmpty()) {
      to.add(
          Diagnostic.note(
              Names.some(hidden, 4)
                  + " cannot be combined over threads or regions: see "
                  + (group.hasMarkers() ? "jprof elapsed" : "jprof")
                  + " -by thread."));
    }
  }
}
