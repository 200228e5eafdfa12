package jcollect.analysis.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Predicate;
import jcollect.analysis.naming.ArrayNames;
import jcollect.analysis.source.Commentary;
import jcollect.analysis.source.Outlines;
import jcollect.analysis.stats.Interval;
import jcollect.analysis.stats.Sampled;
import jcollect.events.base.UserError;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Total;
import jcollect.events.profile.Unit;
import jcollect.events.store.ProfileReader;
import org.jspecify.annotations.Nullable;

/** A profile with its samples summed, narrowed to the processes that are reported on. */
public final class Dataset {
  /** An estimate that is surer than so many samples would be counts as that many. */
  private static final double MOST_SAMPLES = 1e6;

  private final Profile profile;
  private final Tally tally;
  private final String program;
  private final boolean onlyTotals;
  private final double divisor;
  private final List<Coverage> coverage = new ArrayList<>();
  private @Nullable Outlines outlines;
  private @Nullable ArrayNames arrays;
  private @Nullable Commentary commentary;
  private final Runs runs;
  private final Selection selection;
  private final double[][] scaleByRun;
  private final Counts total;
  private final Counts wholeCommand;
  private final Counts unsampled;

  /** Takes jprof's own {@code -exe}, or empty text to keep the recording's choice. */
  public Dataset(Profile profile, Tally tally, String program) {
    this(profile, tally, program, OptionalInt.empty(), OptionalInt.empty());
  }

  /** Keeps to the threads of one number, and to one rank, as well. */
  public Dataset(
      Profile profile, Tally tally, String program, OptionalInt thread, OptionalInt rank) {
    this(profile, tally, program, thread, rank, 1);
  }

  private Dataset(
      Profile profile,
      Tally tally,
      String program,
      OptionalInt thread,
      OptionalInt rank,
      double divisor) {
    this.divisor = divisor;
    this.profile = profile;
    this.tally = tally;
    onlyTotals = profile.hasOnlyTotals();
    this.program = program.isEmpty() ? profile.run().program() : program;
    runs = new Runs(profile);
    selection = new Selection(profile, runs, program, thread, rank);
    scaleByRun = new double[profile.measures().size()][runs.count()];
    for (int i = 0; i < profile.measures().size(); i++) {
      List<Total> totals = new ArrayList<>();
      List<Integer> own = runs.of(profile.measures().get(i));
      boolean counted = profile.measures().get(i).basis() == Basis.COUNTED;

      for (int run : own) {
        totals.addAll(runs.totals(run, i));
        Coverage once = Coverage.of(runs.totals(run, i), 1);
        scaleByRun[i][run] =
            once.neverRan()
                ? Double.NaN
                : (counted ? 1 : once.scale()) / divisorOf(profile.measures().get(i));
      }
      Coverage all = Coverage.of(totals, own.size());
      coverage.add(counted ? all.ofEstimate() : all);
    }
    total = newCounts();
    wholeCommand = newCounts();
    unsampled = newCounts();
    for (int cell = 0; cell < tally.cells(); cell++) {
      Context context = profile.contexts().get(tally.context(cell));
      if (runs.ofProcess(context.process()) != Runs.UNFINISHED) {
        add(cell, selection.includes(context) ? total : wholeCommand);
        if (selection.isUnsampled(context)) {
          add(cell, unsampled);
        }
      }
    }
    wholeCommand.add(total);
  }

  /** The same, with every amount divided by a number of calls. */
  public Dataset per(double calls) {
    return new Dataset(profile, tally, program, selection.thread(), selection.rank(), calls);
  }

  /** The same samples in a profile of fewer stacks, given the new number of each. */
  Dataset merging(Profile smaller, int[] stackNumbers) {
    return new Dataset(
        smaller,
        tally.merging(stackNumbers),
        program,
        selection.thread(),
        selection.rank(),
        divisor);
  }

  /** What its amounts have been divided by, and so what the run's own times must be. */
  public double divisor() {
    return divisor;
  }

  /** Reads the named profile. */
  public static Dataset read(String file, String program) {
    Tally tally = new Tally();
    return new Dataset(ProfileReader.read(file, tally), tally, program);
  }

  public Selection selection() {
    return selection;
  }

  public Profile profile() {
    return profile;
  }

  public List<Measure> measures() {
    return profile.measures();
  }

  /** The program that is reported on, or empty text for all. */
  public String program() {
    return program;
  }

  public Coverage coverage(int measure) {
    return coverage.get(measure);
  }

  /** The part of a row's time in which an event had a counter. Of samples, that is the run's. */
  public double coverage(Counts counts, int measure) {
    double own = counts.countedShare(measure);
    return Double.isNaN(own) ? coverage(measure).share() : own >= Coverage.WHOLE ? 1 : own;
  }

  /** The sums over the processes that are reported on. */
  public Counts total() {
    return total;
  }

  /** The sums over every process, which is what counted totals cover. */
  public Counts wholeCommand() {
    return wholeCommand;
  }

  /** The part of {@link #wholeCommand} that was counted but not sampled. */
  public Counts unsampled() {
    return unsampled;
  }

  public Outlines outlines() {
    if (outlines == null) {
      outlines = new Outlines(profile);
    }
    return outlines;
  }

  public Commentary commentary() {
    if (commentary == null) {
      commentary = new Commentary(profile, outlines());
    }
    return commentary;
  }

  public ArrayNames arrays() {
    if (arrays == null) {
      arrays = new ArrayNames(profile, outlines());
    }
    return arrays;
  }

  /** Whether some simulated counts are estimates from windows. */
  public boolean hasEstimates() {
    for (Measure measure : measures()) {
      if (measure.isEstimated()) {
        return true;
      }
    }
    return false;
  }

  /** Of the simulated counts alone. */
  public String simulatedBasis() {
    return Basis.SIMULATED.word() + (hasEstimates() ? ", " + Basis.SAMPLED.word() : "");
  }

  public boolean isTimedBetweenWindows() {
    return profile.run().hasTimeBetweenWindows(measures());
  }

  /** Time is written as it comes, and estimates only now and then, or at a run's end. */
  public boolean countsLagTime() {
    return isTimedBetweenWindows() && profile.ending().isEmpty();
  }

  public Runs runs() {
    return runs;
  }

  /**
   * The estimated events, or seconds, of a mean run; NaN if the event, or the program, was never
   * counted.
   */
  public double value(Counts counts, int measure) {
    if (measures().get(measure).isOfSockets()) {
      return Arrays.stream(valuesByRun(counts, measure)).average().orElse(Double.NaN);
    }
    return coverage(counts, measure) == 0 || neverBegan(measure)
        ? Double.NaN
        : contribution(counts, measure);
  }

  /** No process ran, or the simulation was cut short before it had reported anything. */
  private boolean neverBegan(int measure) {
    return selection.isEmpty()
        || (tally.cells() == 0
            && measures().get(measure).basis() == Basis.SIMULATED
            && profile.isPartial());
  }

  /** What a row adds to the total, even if by itself it was not counted. */
  public double contribution(Counts counts, int measure) {
    return counts.weight(measure) * perWeight(measure);
  }

  /** Like {@link #value}, for each of the runs that have the measure. */
  public double[] valuesByRun(Counts counts, int measure) {
    Measure what = measures().get(measure);
    List<Integer> own = runs.of(what);
    double[] values = new double[own.size()];
    for (int i = 0; i < values.length; i++) {
      int run = own.get(i);
      if (what.isOfSockets()) {
        double all = Coverage.of(runs.totals(run, measure), 1).counted().orElse(Double.NaN);
        values[i] = isEverything(counts) ? what.unit().shown(Math.rint(all)) / divisor : Double.NaN;
      } else {
        values[i] =
            neverBegan(measure) || counts.countedShare(measure) == 0
                ? Double.NaN
                : counts.weight(run, measure) * what.unit().shown(scaleByRun[measure][run]);
      }
    }
    return values;
  }

  /** Whether a row is the total of a report that keeps to no thread, rank or part of the run. */
  private boolean isEverything(Counts counts) {
    return counts.cells() == total.cells()
        && selection.thread().isEmpty()
        && selection.rank().isEmpty()
        && profile.spans().limit().isEmpty();
  }

  /** The 95% interval of an estimate from windows. */
  public Interval interval(Counts counts, int measure) {
    return Interval.ofEstimate(
        value(counts, measure), Math.sqrt(counts.variance(measure)) * perWeight(measure));
  }

  /** One of such an estimate's deviations, in its units. */
  public double deviation(Counts counts, int measure, int kind) {
    return counts.deviation(measure, kind) * perWeight(measure);
  }

  /** The evidence for {@link #value}, in its units. */
  public Sampled evidence(Counts counts, int measure) {
    if (measures().get(measure).isEstimated()) {
      double weight = (double) counts.weight(measure);
      double variance = Math.max(counts.variance(measure), weight * weight / MOST_SAMPLES);
      Sampled raw = Sampled.of(weight, weight == 0 ? 0 : variance, Math.sqrt(variance) / 2);
      return new Sampled(raw.samples(), raw.eventsPerSample() * perWeight(measure));
    }
    long rest = unsampled.weight(measure);
    double fixed = (double) Math.max(Math.max(1, rest), measures().get(measure).period());
    double usual =
        Sampled.of(
                (double) (wholeCommand.weight(measure) - rest),
                wholeCommand.squares(measure),
                fixed)
            .eventsPerSample();
    Sampled raw = Sampled.of((double) counts.weight(measure), counts.squares(measure), usual);
    return new Sampled(raw.samples(), raw.eventsPerSample() * perWeight(measure));
  }

  /**
   * Finds an event by its column, its specification, or what it means on the recorded processor.
   */
  public OptionalInt findMeasure(String name) {
    OptionalInt column = first(measure -> measure.name().equalsIgnoreCase(name));
    if (column.isPresent()) {
      return column;
    }
    EventSpec spec;
    try {
      spec = EventSpec.parse(name);
    } catch (UserError noSpecification) {
      return OptionalInt.empty();
    }
    String meaning = StandardEvent.find(spec.name()).map(StandardEvent::name).orElse(spec.name());
    return first(
        measure ->
            (measure
                        .name()
                        .equalsIgnoreCase(
                            spec.name()
                                + (measure.name().length() == spec.name().length()
                                    ? ""
                                    : measure.scope().suffix()))
                    || measure.meaning().equals(meaning))
                && spec.unitMask() == 0
                && spec.scope().orElse(measure.scope()) == measure.scope());
  }

  private OptionalInt first(Predicate<Measure> wanted) {
    for (int i = 0; i < measures().size(); i++) {
      if (wanted.test(measures().get(i))) {
        return OptionalInt.of(i);
      }
    }
    return OptionalInt.empty();
  }

  private double perWeight(int measure) {
    Measure what = measures().get(measure);
    return what.unit().shown(coverage(measure).scale())
        / Math.max(1, runs.of(what).size())
        / divisorOf(what);
  }

  /** Another tool's ratio is the same for each call. */
  private double divisorOf(Measure measure) {
    return measure.unit() == Unit.MILLIONTHS ? 1 : divisor;
  }

  /** Whether the thread of that index is among those reported on. */
  public boolean includes(int context) {
    return selection.includes(profile.contexts().get(context));
  }

  /** How many pairs of a context and a stack have samples. Each such pair is a cell. */
  public int cells() {
    return tally.cells();
  }

  public int context(int cell) {
    return tally.context(cell);
  }

  public int stack(int cell) {
    return tally.stack(cell);
  }

  /** Of one measure, over all runs and not yet scaled. */
  public long weight(int cell, int measure) {
    return tally.weight(cell, measure);
  }

  /** The instruction at which a cell's samples were taken. */
  public Location location(int cell) {
    return profile.locations().get(profile.stacks().get(stack(cell)).location());
  }

  /** Each instruction that has samples in the threads that are reported on, with their sum. */
  public List<Map.Entry<Location, Counts>> byLocation() {
    Map<Integer, Map.Entry<Location, Counts>> sums = new TreeMap<>();
    for (int cell = 0; cell < cells(); cell++) {
      if (includes(context(cell))) {
        int index = profile.stacks().get(stack(cell)).location();
        add(
            cell,
            sums.computeIfAbsent(
                    index, unseen -> Map.entry(profile.locations().get(index), newCounts()))
                .getValue());
      }
    }
    return List.copyOf(sums.values());
  }

  /** Adds a cell whose context is {@linkplain #includes included}. */
  public void add(int cell, Counts to) {
    int run = runs.ofProcess(profile.contexts().get(tally.context(cell)).process());
    if (onlyTotals) {
      tally.addCountedTo(to, cell, run, location(cell).fileOffset() != CodeModule.ESTIMATED);
    } else {
      tally.addTo(to, cell, run);
    }
  }

  public Counts newCounts() {
    return new Counts(measures().size(), runs.count());
  }

  /** Whether the times of its spans say anything of the program. */
  public boolean hasClock() {
    return runs.nativeCount() > 0 || isTimedBetweenWindows();
  }
}
