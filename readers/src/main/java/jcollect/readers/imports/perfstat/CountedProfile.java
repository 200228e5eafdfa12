package jcollect.readers.imports.perfstat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jcollect.events.base.Names;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Scope;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Total;
import jcollect.events.profile.Unit;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.ImportedRun;
import jcollect.readers.imports.meaning.GenericRatios;
import jcollect.readers.imports.meaning.Meaning;
import jcollect.readers.imports.meaning.PerfNames;
import jcollect.readers.imports.meaning.RecordedCpu;

/**
 * Writes runs that have only totals. Each total is one row, at a place that stands for the whole
 * run.
 */
public final class CountedProfile {
  /** No program runs this many instructions without a reference, a branch or a cycle. */
  private static final long MANY_INSTRUCTIONS = 10_000_000;

  private static final double NOMINAL_NANOS = 1e9;
  private static final Pattern NEVER_ZERO =
      Pattern.compile(
          "cycles|instructions|branches|cache-references|L1-[di]cache-loads|LLC-loads|dTLB-loads");

  private final RecordedCpu cpu;
  private final Destination to;

  public CountedProfile(RecordedCpu cpu, Destination to) {
    this.cpu = cpu;
    this.to = to;
  }

  /** Takes repeats of one command, which all have the same events. */
  public void write(ImportedRun described, List<CountedRun> runs) throws IOException {
    List<Measure> measures =
        new ArrayList<>(CoreKinds.join(runs.get(0)).stream().map(this::measure).toList());
    Map<String, Double> coverage = new HashMap<>();
    runs.get(0).counts().forEach(count -> coverage.put(count.event(), count.share()));
    List<Metric> metrics = new ArrayList<>(cpu.metrics(measures, coverage));
    Map<String, Integer> printed = new LinkedHashMap<>();
    for (PrintedRatio ratio : runs.stream().flatMap(run -> run.ratios().stream()).toList()) {
      if (!GenericRatios.hasCounts(ratio.name(), measures)
          && printed.putIfAbsent(ratio.column(), measures.size()) == null) {
        Scope scope = measures.isEmpty() ? Scope.BOTH : measures.get(0).scope();
        measures.add(ratio.measure(scope));
        if (ratio.rows() > 0) {
          measures.add(ratio.rowsMeasure(scope));
        }
        metrics.add(ratio.metric());
      }
    }
    String lead =
        measures.stream()
            .filter(measure -> measure.opened().equals("hardware:3"))
            .findFirst()
            .orElse(measures.get(0))
            .name();
    ProfileWriter writer =
        to.begin(
            described.repeated(runs.size() > 1 ? runs.size() : 0).ledBy(lead), measures, metrics);
    Location wholeRun = new Location(to.module(CodeModule.WHOLE_RUN), 0, "", List.of());
    int stack = to.stack(StackNode.ROOT, writer.add(wholeRun));
    for (CountedRun run : runs) {
      String program = run.everyCpu() ? run.command() : run.command().replaceFirst(" .*", "");
      Map<String, Integer> places = new HashMap<>();
      ToIntFunction<String> contexts =
          place ->
              places.computeIfAbsent(
                  place,
                  unseen -> to.addProcess(Context.UNKNOWN_ID, place.isEmpty() ? program : place));
      List<CoreKinds.Joined> events = CoreKinds.join(run);
      Set<String> dead = dead(events, measures);
      for (int i = 0; i < events.size(); i++) {
        Count count = events.get(i).count();
        to.addSample(i, contexts.applyAsInt(""), stack, 0, count.value(), 0);
        for (Map.Entry<String, double[]> kind : events.get(i).shares().entrySet()) {
          double running = dead.contains(count.event()) ? 0 : kind.getValue()[1];
          writer.add(total(i, kind.getKey(), count.value(), kind.getValue()[0], running));
        }
      }
      Map<String, List<PrintedRatio>> byColumn =
          run.ratios().stream().collect(Collectors.groupingBy(PrintedRatio::column));
      printed.forEach(
          (column, measure) ->
              add(byColumn.getOrDefault(column, List.of()), measure, contexts, stack, writer));
      run.diagnostics().forEach(to::add);
      explain(run, events, dead);
      if (runs.size() > 1) {
        writer.endRepetition(false, run.ending());
      }
    }
    cpu.caveat(measures).ifPresent(to::add);
    to.finish(
        new Ending(
            Ending.STATUS_NOT_GIVEN,
            0,
            mean(runs, Ending::wallNanos),
            mean(runs, Ending::userNanos),
            mean(runs, Ending::systemNanos)));
  }

  /** Takes one ratio at each place; none if this run lacks it. */
  private void add(
      List<PrintedRatio> places,
      int measure,
      ToIntFunction<String> contexts,
      int stack,
      ProfileWriter writer) {
    long sum = 0;
    long rows = 0;
    double share = 0;
    for (PrintedRatio ratio : places) {
      int context = contexts.applyAsInt(ratio.place());
      to.addSample(measure, context, stack, 0, ratio.millionths(), 0);
      if (ratio.rows() > 0) {
        to.addSample(measure + 1, context, stack, 0, ratio.rows(), 0);
      }
      sum += ratio.millionths();
      rows += ratio.rows();
      share = Math.max(Count.LEAST_SHARE, ratio.share());
    }
    writer.add(total(measure, "", sum, 1, share));
    if (rows > 0) {
      writer.add(total(measure + 1, "", rows, 1, share));
    }
  }

  /** Takes the two times as parts of the run, since the file gives only their ratio. */
  private static Total total(int measure, String kind, long value, double enabled, double running) {
    return new Total(
        measure,
        kind,
        Math.round(value * running),
        Math.round(enabled * NOMINAL_NANOS),
        Math.round(running * NOMINAL_NANOS));
  }

  private Measure measure(CoreKinds.Joined event) {
    Count count = event.count();
    Meaning meaning = event.name().meaningOn(cpu);
    // A code or a vendor's name is one kind's own.
    boolean doubtful =
        event.shares().size() > 1 && !meaning.opened().matches("(?:hardware|cache):.*");
    meaning = doubtful ? meaning.unnamed() : meaning;
    return new Meaning(
            meaning.standard(),
            meaning.opened(),
            count.isTime() ? Unit.NANOSECONDS : Unit.EVENTS,
            count.unit().isEmpty() ? meaning.about() : "In " + count.unit() + ".",
            meaning.caveat())
        .counted(count.event(), event.name().scope());
  }

  /** The events that read 0 although they cannot have been, with the misses that go with them. */
  private static Set<String> dead(List<CoreKinds.Joined> events, List<Measure> measures) {
    Map<String, Count> byName = new HashMap<>();
    boolean busy = false;
    for (int i = 0; i < events.size(); i++) {
      Count count = events.get(i).count();
      String name = PerfNames.codeOf(events.get(i).name().bare()).map(PerfNames::nameOf).orElse("");
      busy |=
          name.matches("instructions|cycles|(?:task|cpu)-clock")
              && count.value() >= MANY_INSTRUCTIONS * (count.isTime() ? 10 : 1);
      if (count.share() > 0 && count.value() == 0 && measures.get(i).scope() != Scope.KERNEL) {
        byName.put(name, count);
      }
    }
    Set<String> dead = new TreeSet<>();
    for (Map.Entry<String, Count> zero :
        busy ? byName.entrySet() : Set.<Map.Entry<String, Count>>of()) {
      String whole =
          zero.getKey()
              .replace("cache-misses", "cache-references")
              .replace("load-misses", "loads")
              .replace("branch-misses", "branches");
      boolean wholeCounts =
          events.stream()
              .anyMatch(other -> other.name().bare().equals(whole) && other.count().value() > 0);
      if (NEVER_ZERO.matcher(whole).matches() && (whole.equals(zero.getKey()) || !wholeCounts)) {
        dead.add(zero.getValue().event());
      }
    }
    return dead;
  }

  private void explain(CountedRun run, List<CoreKinds.Joined> events, Set<String> dead) {
    List<Count> absent =
        events.stream().map(CoreKinds.Joined::count).filter(count -> count.share() == 0).toList();
    warn(
        dead,
        " read 0 although the program did much work. That is a dead counter, as virtual machines"
            + " often have, and no perfect cache: the count is unknown.");
    warn(
        absent.stream().filter(count -> !count.supported()).map(Count::event).toList(),
        ": not supported where perf ran, and so unknown.");
    warn(
        absent.stream().filter(Count::supported).map(Count::event).toList(),
        ": never got a counter, and so unknown. Count fewer events at once, or for longer.");
    if (events.stream().anyMatch(event -> event.shares().size() > 1)) {
      to.add(
          Diagnostic.note(
              run.everyCpu()
                  ? "The kinds of core are added up."
                  : "The kinds of core are added up, each for the time that the command spent on"
                      + " it. perf's own lines scale each kind to the whole run, so their sum is"
                      + " higher."));
    }
  }

  private void warn(Collection<String> events, String what) {
    if (!events.isEmpty()) {
      to.add(Diagnostic.warning(Names.some(events, 8) + what));
    }
  }

  private static long mean(List<CountedRun> runs, ToLongFunction<Ending> time) {
    long[] times = runs.stream().map(CountedRun::ending).mapToLong(time).toArray();
    return Arrays.stream(times).anyMatch(each -> each < 0)
        ? Ending.UNKNOWN_TIME
        : Math.round(Arrays.stream(times).average().orElseThrow());
  }
}
