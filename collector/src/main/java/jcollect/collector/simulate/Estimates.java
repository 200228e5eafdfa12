package jcollect.collector.simulate;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import jcollect.collector.simulate.SeenInstruction.Level;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SampleBatch;

/**
 * Works out what one process image did between its windows. Executions are known exactly there, so
 * each instruction's counts are those that it had for each execution in the windows, times those.
 * All windows measure the nearer levels, and only the long ones the last.
 *
 * <p>Leaving out each group of windows in turn gives an estimate's deviations, which add up over
 * instructions as their errors do.
 */
final class Estimates {
  private static final int BIAS = Sight.GROUPS;
  private static final int UNSEEN = SampleBatch.UNSEEN;

  /** What cold caches have seen counts only where nothing else is known. */
  private static final double NEXT_TO_NOTHING = 1e-4;

  /** So does an earlier part of the run. */
  private static final double FADING = 1e-2;

  /** The start of a run may be unlike the rest, and counts mostly where the windows saw little. */
  private static final double WEIGHT_OF_THE_START = 0.1;

  /** What ran less often in a report of the start is not kept, as counts.c knows. */
  private static final int FEWEST_MEASURED = 256;

  /** Estimates are written after so many long windows, so that a kill loses no more. */
  private static final int WINDOWS_AT_ONCE = 32;

  /** For caches that warming has left a little unlike those of a whole simulation. */
  private static final double BIAS_SHARE = 0.02;

  /** A miss that has few others beside it stands for at most so many times a window's weight. */
  private static final double MOST_WEIGHTS_A_MISS = 4;

  /** About that of the first window that is drawn. */
  private static final double FIRST_WEIGHT = 256;

  private static final Set<String> LINE_MISSES = Set.of("L1D_MISSES", "L2_MISSES", "LLC_MISSES");

  private static final int LINES_OF_A_LONG_STRING = 1 << 15;

  private static final double DEVIATIONS_TO_AN_END = 1.96;

  /** Of an instruction in some thread and set of regions; and perhaps on a path and an object. */
  record Cell(int context, long regions, long calls, long module, long offset, long object) {}

  /**
   * What a row has, whichever measures are wanted.
   *
   * @param first its misses of L1D and L1I
   * @param outer its misses of L2
   * @param unsure those of them whose lines the window had not met, in a last level not yet
   *     refilled; or, between windows, lines of new memory that it may have been the first to use
   */
  record Work(long executions, long references, long turns, long first, long outer, long unsure) {
    static Work untraced(long executions, long turns, long filled) {
      return new Work(executions, 0, turns, 0, 0, filled);
    }
  }

  /** Takes an estimate for each measure, with its deviations. */
  interface Sink {
    void add(Cell cell, int measure, long count, long[] deviations);
  }

  /** How a measure's count follows from executions. */
  enum Rule {
    /** Exactly. */
    OF_EXECUTIONS,
    /** Exactly, unless masks switch accesses off. */
    REFERENCES,
    NEAR,
    LAST_LEVEL,
    /** It needs all levels to be warm. */
    TIME;

    /** Takes the name of the model's counter. */
    static Rule of(String counter) {
      if (counter.equals("INST_RETIRED") || counter.startsWith("FP_")) {
        return OF_EXECUTIONS;
      }
      return counter.equals("L1D_REFS")
          ? REFERENCES
          : counter.startsWith("LLC_")
              ? LAST_LEVEL
              : counter.equals(Measure.MODEL_TIME) ? TIME : NEAR;
    }

    boolean isEstimated() {
      return this != OF_EXECUTIONS && this != REFERENCES;
    }

    boolean isFar() {
      return this == LAST_LEVEL || this == TIME;
    }
  }

  /** The windows of the nearer levels, or those of the last. */
  private static final class Series {
    double weight = WEIGHT_OF_THE_START;
    double greatestWeight = FIRST_WEIGHT;
    int latest;

    /** Of all that they have seen, for code that they have not. */
    double references;

    void weigh(long next) {
      weight = (double) next;
      greatestWeight = Math.max(greatestWeight, weight);
    }

    int group() {
      return weight > 0 ? latest % Sight.GROUPS : Sight.COLD;
    }

    double factor() {
      return weight > 0 ? weight : NEXT_TO_NOTHING;
    }
  }

  private final List<String> counters;
  private final Rule[] rules;

  /** The measure of the time in the core, or -1. */
  private final int core;

  private final Sink sink;
  private final LongObjectHashMap<List<SeenInstruction>> sitesByPlace = new LongObjectHashMap<>();

  /** By a context above a set of regions, and then by place. */
  private final LongObjectHashMap<LongObjectHashMap<SeenInstruction>> sitesByOwner =
      new LongObjectHashMap<>();

  private final Series near = new Series();
  private final Series far = new Series();
  private final double[] totals;

  /** The same, of short windows alone. */
  private final double[] coldTotals;

  private double coldReferences;
  private boolean hasSkipped;
  private int longWindows;
  private long instructions;
  private long unseenInstructions;

  /** Takes the names of the model's counters, by measure. */
  Estimates(List<String> counters, Sink sink) {
    this.counters = counters;
    rules = counters.stream().map(Rule::of).toArray(Rule[]::new);
    core = counters.indexOf(Measure.MODEL_CORE_TIME);
    this.sink = sink;
    totals = new double[rules.length];
    coldTotals = new double[rules.length];
  }

  /** Each report of the run's start, which is simulated whole, stands in for a window. */
  void beginReport() {
    near.latest += hasSkipped ? 0 : 1;
    far.latest += hasSkipped ? 0 : 1;
  }

  boolean hasSkipped() {
    return hasSkipped;
  }

  void beginWindow(boolean isLong) {
    near.latest++;
    far.latest += isLong ? 1 : 0;
    if (isLong && ++longWindows % WINDOWS_AT_ONCE == 0) {
      settle(false);
    }
  }

  /** The rows that follow stand for so many times as much of the run; with 0, levels are cold. */
  void setWeights(long ofNear, long ofFar) {
    hasSkipped = true;
    near.weigh(ofNear);
    far.weigh(ofFar);
  }

  /** Whether the rows that come now have any counts of the profile as they are. */
  boolean isMeasuring() {
    return near.weight > 0;
  }

  boolean isMeasuring(int measure) {
    return seriesOf(measure).weight > 0;
  }

  private Series seriesOf(int measure) {
    return rules[measure].isFar() ? far : near;
  }

  /** The share of the estimated instructions that were never traced. */
  double unseenShare(long measuredInstructions) {
    return unseenInstructions / (double) Math.max(1, instructions + measuredInstructions);
  }

  private SeenInstruction siteOf(Cell cell) {
    long place = cell.offset ^ (cell.module << 48);
    long owner = ((long) cell.context << 32) | cell.regions;
    if (!sitesByOwner.containsKey(owner)) {
      sitesByOwner.put(owner, new LongObjectHashMap<>());
    }
    LongObjectHashMap<SeenInstruction> own = sitesByOwner.get(owner);
    SeenInstruction site = own.get(place);
    if (site == null) {
      site =
          new SeenInstruction(
              new Cell(cell.context, cell.regions, 0, cell.module, cell.offset, -1), rules.length);
      own.put(place, site);
      if (!sitesByPlace.containsKey(place)) {
        sitesByPlace.put(place, new ArrayList<>(1));
      }
      sitesByPlace.get(place).add(site);
    }
    return site;
  }

  void addUntraced(Cell cell, Work work, long[] counts) {
    SeenInstruction site = siteOf(cell);
    site.executions += work.executions;
    site.filled += work.unsure;
    site.allExecutions += work.executions;
    site.near.unmeasuredTurns += work.turns;
    site.far.unmeasuredTurns += work.turns;
    for (int measure = 0; measure < rules.length; measure++) {
      site.counts[measure] += rules[measure].isEstimated() ? 0 : counts[measure];
    }
  }

  void addTraced(Cell cell, Work work, long[] counts) {
    if (!hasSkipped && Math.max(work.turns, work.references) < FEWEST_MEASURED) {
      return;
    }
    SeenInstruction site = siteOf(cell);
    boolean isShort = isMeasuring() && far.weight == 0;
    if (!isMeasuring()) {
      addUntraced(cell, Work.untraced(work.executions, work.turns, 0), counts);
    } else if (isShort) {
      site.far.unmeasuredTurns += work.turns;
      coldReferences += near.weight * (double) work.references;
    }
    see(site.near, near, work);
    see(site.far, far, work);
    site.unsure += far.weight * (double) work.unsure;
    site.seenExecutions += near.factor() * (double) work.executions;
    for (int measure = 0; measure < rules.length; measure++) {
      if (counts[measure] != 0) {
        Series series = seriesOf(measure);
        site.countOf(cell, measure).add(series.group(), series.factor() * (double) counts[measure]);
        totals[measure] += series.factor() * (double) counts[measure];
        coldTotals[measure] += isShort ? near.weight * (double) counts[measure] : 0;
      }
    }
  }

  private static void see(Level level, Series series, Work work) {
    level.turns.add(series.group(), series.factor() * (double) work.turns);
    level.outer.add(series.group(), series.factor() * (double) work.outer);
    level.misses += series.factor() * (double) work.first;
    level.missSquares += series.factor() * series.factor() * (double) work.first;
    level.measuredOuter += series.weight >= 1 ? work.outer : 0;
    series.references += series.factor() * (double) work.references;
  }

  /**
   * Gives estimates for all that has not been measured. Unless it is the last time, code that no
   * window has measured waits for one, and what has been seen is as good as forgotten.
   */
  void settle(boolean isLast) {
    for (var place : sitesByPlace.values()) {
      settle(place.value, Rule.NEAR, isLast);
      settle(place.value, Rule.LAST_LEVEL, isLast);
      for (SeenInstruction site : isLast ? List.<SeenInstruction>of() : place.value) {
        for (Level level : List.of(site.near, site.far)) {
          if (level.turns.measured() >= FADING) {
            site.fade(level, rules, FADING);
          }
        }
      }
    }
  }

  /** For the rules of one level. A thread that no window saw at an instruction goes by another. */
  private void settle(List<SeenInstruction> sites, Rule kind, boolean isLast) {
    SeenInstruction best = sites.get(0);
    for (SeenInstruction site : sites) {
      best = site.levelOf(kind).turns.sum() > best.levelOf(kind).turns.sum() ? site : best;
    }
    for (SeenInstruction site : sites) {
      SeenInstruction witness = site.levelOf(kind).turns.measured() > 0 ? site : best;
      if (site.levelOf(kind).unmeasuredTurns > 0
          && (isLast || witness.levelOf(kind).turns.measured() > 0)) {
        estimate(site, witness, kind);
      }
    }
  }

  private void estimate(SeenInstruction site, SeenInstruction witness, Rule kind) {
    boolean isSeen = witness.levelOf(kind).turns.sum() > 0;
    for (int measure = 0; measure < rules.length; measure++) {
      if (rules[measure].isFar() != kind.isFar()) {
        continue;
      }
      if (rules[measure] == Rule.OF_EXECUTIONS ? witness.seenExecutions > 0 : isSeen) {
        spread(site, witness, measure);
      } else {
        addUnseen(site, measure);
      }
    }
    site.levelOf(kind).unmeasuredTurns = 0;
    site.filled = kind.isFar() ? 0 : site.filled;
    if (!kind.isFar()) {
      instructions += site.executions;
      unseenInstructions += isSeen ? 0 : site.executions;
      site.executions = 0;
      if (isSeen) { // Else the last level needs them yet, and this is the last time.
        Arrays.fill(site.counts, 0);
      }
    }
  }

  /**
   * Such code often fills new memory, so its interval reaches to the misses of a stream of doubles,
   * or of a string instruction, whose references are whole lines. It has no misses, but for a
   * string so long that it all but surely misses in each line.
   */
  private void addUnseen(SeenInstruction site, int measure) {
    double linesEach = (double) site.far.unmeasuredTurns / (double) Math.max(1, site.allExecutions);
    boolean isOfLines = LINE_MISSES.contains(counters.get(measure));
    double most = !isOfLines ? 0 : linesEach > 2 ? 1 : 1.0 / 8;
    long count = site.counts[measure];
    long[] deviations = new long[SampleBatch.DEVIATIONS];
    for (int other = 0; rules[measure].isEstimated() && other < rules.length; other++) {
      if (rules[other] == Rule.REFERENCES) {
        deviations[UNSEEN] =
            Math.round(
                Math.max(most / DEVIATIONS_TO_AN_END, usual(measure))
                    * (double) site.counts[other]);
        count = isOfLines && linesEach >= LINES_OF_A_LONG_STRING ? site.counts[other] : count;
      }
    }
    sink.add(site.cell, measure, count, deviations);
  }

  /** For each reference. */
  private double usual(int measure) {
    return seriesOf(measure).references > 0 ? totals[measure] / seriesOf(measure).references : 1;
  }

  /**
   * What a cold last level has counted in code that runs again and again is taken to be too high by
   * as much as in other code.
   */
  private double warmShare(int measure) {
    return rules[measure].isFar() && coldTotals[measure] > 0
        ? Math.min(1, usual(measure) * coldReferences / coldTotals[measure])
        : 1;
  }

  /** Rounding is carried from cell to cell, so that an exact count stays exact. */
  private void spread(SeenInstruction site, SeenInstruction witness, int measure) {
    Rule rule = rules[measure];
    double turns = (double) site.levelOf(rule).unmeasuredTurns;
    boolean isMeasured = witness.levelOf(rule).turns.measured() > 0;
    double supported =
        witness
            .levelOf(rule)
            .supportedShare(turns, MOST_WEIGHTS_A_MISS * seriesOf(measure).greatestWeight);
    double soFar = 0;
    for (SeenInstruction.Part part : witness.parts) {
      Sight count = part.counts()[measure];
      if (count == null) {
        continue;
      }
      double seen =
          rule == Rule.OF_EXECUTIONS
              ? count.sum() * (double) site.executions / witness.seenExecutions
              : witness.rate(count, rule, Sight.NONE) * turns;
      double atThatRate =
          isMeasured || witness.near.turns.groups() < 2 ? seen : seen * warmShare(measure);
      double unsupported = (1 - supported) * ofMisses(witness, part, measure, atThatRate, turns);
      double estimate = atThatRate - unsupported;
      long[] deviations =
          rule == Rule.OF_EXECUTIONS && !witness.hasPaths()
              ? new long[SampleBatch.DEVIATIONS]
              : deviations(
                  witness, count, measure, unsupported > 0 ? turns * estimate / atThatRate : turns);
      if (rule.isEstimated()) {
        deviations[BIAS] = Math.round(BIAS_SHARE * estimate);
        deviations[UNSEEN] =
            Math.round(
                isMeasured
                    ? unsupported / DEVIATIONS_TO_AN_END
                    : Math.max(estimate, seen - estimate) / 2);
      }
      sink.add(
          site.cellOf(part), measure, Math.round(soFar + estimate) - Math.round(soFar), deviations);
      soFar += estimate;
    }
    if (rule == Rule.LAST_LEVEL && witness.unsure > 0) {
      widen(
          site.cellOf(witness.parts.get(0)),
          measure,
          witness.unsure / witness.far.turns.sum() * supported * turns / 2);
    }
    double firstUses = Math.min((double) site.filled, turns); // Each misses in all levels.
    if (firstUses > soFar && LINE_MISSES.contains(counters.get(measure))) {
      widen(site.cell, measure, (firstUses - soFar) / DEVIATIONS_TO_AN_END);
    }
  }

  /** The part of an estimate that is due to misses. */
  private double ofMisses(
      SeenInstruction witness, SeenInstruction.Part part, int measure, double all, double turns) {
    if (!rules[measure].isEstimated() || measure == core) {
      return 0;
    }
    Sight inCore = rules[measure] == Rule.TIME && core >= 0 ? part.counts()[core] : null;
    return inCore == null
        ? all
        : Math.max(0, all - witness.rate(inCore, rules[core], Sight.NONE) * turns);
  }

  private void widen(Cell cell, int measure, double deviation) {
    long[] deviations = new long[SampleBatch.DEVIATIONS];
    deviations[BIAS] = Math.round(deviation);
    sink.add(cell, measure, 0, deviations);
  }

  /**
   * Where one group alone has seen a count, its deviation is a guess: a larger one for the last
   * level, where the same code often hits in one part of a time step and misses in another. Each
   * level's guess goes with another group, or they would cancel in a miss rate, and make that look
   * certain.
   */
  private long[] deviations(SeenInstruction witness, Sight count, int measure, double turns) {
    Rule rule = rules[measure];
    String counter = counters.get(measure);
    int depth =
        rule == Rule.LAST_LEVEL
            ? 2
            : counter.startsWith("L2_") && !counter.equals("L2_REFS") ? 1 : 0;
    double guess = rule == Rule.LAST_LEVEL ? 1 : 0.5;
    long[] deviations = new long[SampleBatch.DEVIATIONS];
    double rate = witness.rate(count, rule, Sight.NONE);
    double widening = witness.baseOf(rule).widening();
    for (int group = 0; group < Sight.GROUPS; group++) {
      double without = witness.rate(count, rule, group);
      if (!Double.isNaN(without)) {
        deviations[group] += Math.round(widening * (without - rate) * turns);
      } else if (rule.isEstimated()) {
        deviations[(group + depth) % Sight.GROUPS] -= Math.round(widening * guess * rate * turns);
      }
    }
    return deviations;
  }
}
