package jcollect.analysis.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import jcollect.analysis.naming.ArrayNames;
import jcollect.analysis.source.Commentary;
import jcollect.analysis.source.Outlines;
import jcollect.analysis.stats.Interval;
import jcollect.analysis.stats.Sampled;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RankSet;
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
  private final BitSet processes = new BitSet();
  private final OptionalInt thread;
  private final OptionalInt rank;
  private final BitSet ranks = new BitSet();
  private @Nullable Outlines outlines;
  private @Nullable ArrayNames arrays;
  private @Nullable Commentary commentary;
  private final Runs runs;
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
    this.rank = rank;
    this.thread = thread;
    this.profile = profile;
    this.tally = tally;
    onlyTotals = profile.hasOnlyTotals();
    this.program = program.isEmpty() ? profile.run().program() : program;
    runs = new Runs(profile);
    select(program);
    selectRanks();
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
        add(cell, includes(context) ? total : wholeCommand);
        if (isUnsampled(context)) {
          add(cell, unsampled);
        }
      }
    }
    wholeCommand.add(total);
    if (thread.isPresent() && threadCount() == 0) {
      throw new UserError(
          "no thread " + thread.getAsInt(),
          "the program had none of that number",
          "see jprof -by thread");
    }
  }

  /** The same, with every amount divided by a number of calls. */
  public Dataset per(double calls) {
    return new Dataset(profile, tally, program, thread, rank, calls);
  }

  /** The same samples in a profile of fewer stacks, given the new number of each. */
  Dataset merging(Profile smaller, int[] stackNumbers) {
    return new Dataset(smaller, tally.merging(stackNumbers), program, thread, rank, divisor);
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

  /** The binary may be long gone, so it is known by its name alone. */
  private void select(String asked) {
    List<ProcessImage> all = profile.processes();
    boolean recorded = asked.isEmpty() || asked.equals(profile.run().program());
    String tail = "/" + asked.replaceFirst("^(\\.{0,2}/)+", "");
    for (String ending : List.of(tail, "/" + OsText.baseName(asked))) {
      for (int i = 0; i < all.size(); i++) {
        processes.set(i, recorded ? all.get(i).selected() : all.get(i).program().endsWith(ending));
        processes.set(i, processes.get(i) && runs.ofProcess(i) != Runs.UNFINISHED);
      }
      if (!processes.isEmpty() || recorded) {
        return;
      }
    }
    throw new UserError(
        "-exe " + asked + " matches no process",
        "the profile has " + programsThatRan(),
        "name one of those");
  }

  private void selectRanks() {
    BitSet all = new BitSet();
    for (int i = processes.nextSetBit(0); i >= 0; i = processes.nextSetBit(i + 1)) {
      int own = profile.processes().get(i).rank();
      processes.set(i, rank.orElse(own) == own);
      if (own >= 0) {
        all.set(own);
        ranks.set(own, processes.get(i));
      }
    }
    if (rank.isPresent() && ranks.isEmpty() && !all.isEmpty()) {
      throw new UserError(
          "no rank " + rank.getAsInt(),
          "the profile has " + RankSet.describe(all),
          "name one of those");
    } else if (rank.isPresent()) {
      requireRanks();
    }
  }

  /** Throws unless some process is known to be a rank. */
  public void requireRanks() {
    if (ranks.isEmpty()) {
      throw new UserError(
          "cannot tell ranks apart",
          "the profile knows of none",
          "record with jcollect -mpi mpirun ..., or with mpirun jcollect ...");
    }
  }

  /** The ranks that are reported on. */
  public BitSet ranks() {
    return ranks;
  }

  /** The one rank that was asked for. */
  public OptionalInt rank() {
    return rank;
  }

  /** -1 for a thread of no rank, such as the launcher's. */
  public int rankOf(Context context) {
    return profile.processes().get(context.process()).rank();
  }

  public boolean includesProcess(int process) {
    return processes.get(process);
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

  /** Whether a context is no thread, and only holds what was counted but not sampled. */
  public boolean isUnsampled(Context context) {
    return profile.processes().get(context.process()).isUnsampled();
  }

  /** The number of the thread that is reported on, if it is not all of them. */
  public OptionalInt thread() {
    return thread;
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

  public Runs runs() {
    return runs;
  }

  /** In one run. */
  public int processCount() {
    int[] byRun = new int[runs.count()];
    int most = 0;
    for (int i = processes.nextSetBit(0); i >= 0; i = processes.nextSetBit(i + 1)) {
      most =
          Math.max(most, profile.processes().get(i).isUnsampled() ? 0 : ++byRun[runs.ofProcess(i)]);
    }
    return most;
  }

  /** In one run. */
  public int threadCount() {
    int[] byRun = new int[runs.count()];
    int most = 0;
    for (Context context : profile.contexts()) {
      most =
          Math.max(
              most,
              includes(context) && !isUnsampled(context)
                  ? ++byRun[runs.ofProcess(context.process())]
                  : 0);
    }
    return most;
  }

  public String programsThatRan() {
    Set<String> programs = new LinkedHashSet<>();
    for (ProcessImage process : profile.processes()) {
      if (!process.isUnsampled()) {
        programs.add(process.program());
      }
    }
    return programs.isEmpty() ? "no processes" : Names.some(programs, 12);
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
    return processes.isEmpty()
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
        && thread.isEmpty()
        && rank.isEmpty()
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

  /** Whether a thread is among those reported on. */
  public boolean includes(Context context) {
    return processes.get(context.process())
        && (thread.isEmpty() || (thread.getAsInt() == context.thread() && !isUnsampled(context)));
  }

  /** The same, given its index. */
  public boolean includes(int context) {
    return includes(profile.contexts().get(context));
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
