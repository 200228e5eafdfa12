package jcollect.analysis.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import jcollect.analysis.stats.Interval;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.catalog.BuiltInMetrics;
import jcollect.events.formula.Constant;
import jcollect.events.formula.Derivation;
import jcollect.events.formula.FormulaParser;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.SampleBatch;

/** A metric whose events are all in one profile. It is computed from a row's summed counts. */
public final class BoundMetric {
  /** With fewer samples of a divisor than this, a ratio is mostly noise. */
  public static final int FEWEST_SAMPLES = 30;

  private static final double SMALL_STEP = 1e-3;
  private static final double ROUNDING = 1e-6;

  private final Dataset data;
  private final Derivation derivation;
  private final int[] measures;
  private final Map<Constant, Double> constants = new EnumMap<>(Constant.class);

  private BoundMetric(Dataset data, Derivation derivation, int[] measures) {
    this.data = data;
    this.derivation = derivation;
    this.measures = measures;
    for (Constant constant : derivation.constants()) {
      double divisor = constant == Constant.WALL_TIME ? data.divisor() : 1;
      constants.put(
          constant, constant.value(data.profile(), data.selection().threadCount()) / divisor);
    }
  }

  /**
   * Every metric of the book that the profile can give.
   *
   * @param demanded names of metrics for which lacking an event is an error
   */
  public static List<BoundMetric> bindAll(Dataset data, MetricBook book, List<String> demanded) {
    Map<String, OptionalInt> found = new HashMap<>();
    Function<String, OptionalInt> find = name -> found.computeIfAbsent(name, data::findMeasure);
    Set<String> musts = new HashSet<>();
    for (String name : demanded) {
      musts.add(book.require(name).name());
    }
    List<BoundMetric> bound = new ArrayList<>();
    for (Metric metric : book.all()) {
      boolean must = musts.contains(metric.name());
      Derivation derivation =
          book.derive(
              metric.asFeatured(must || isShown(metric, data)),
              name -> find.apply(name).isPresent());
      List<String> missing = new ArrayList<>();
      int[] measures = new int[derivation.inputs().size()];
      for (int i = 0; i < measures.length; i++) {
        measures[i] = find.apply(derivation.inputs().get(i)).orElse(-1);
        if (measures[i] < 0) {
          missing.add(derivation.inputs().get(i));
        }
      }
      boolean shadowed = find.apply(metric.name()).isPresent();
      if (must && (shadowed || !missing.isEmpty())) {
        throw lacking(data, metric, missing);
      }
      if (missing.isEmpty() && !shadowed) {
        BoundMetric candidate = new BoundMetric(data, derivation, measures);
        if (must || !BuiltInMetrics.isBuiltIn(metric) || candidate.makesSense()) {
          bound.add(candidate);
        }
      }
    }
    return bound;
  }

  /** A built-in ratio of an event that the report leaves out is left out with it. */
  private static boolean isShown(Metric metric, Dataset data) {
    List<String> details = data.profile().run().simulation().details();
    return metric.featured()
        && (details.isEmpty()
            || BuiltInMetrics.all().stream()
                .noneMatch(builtIn -> builtIn.formula().equals(metric.formula()))
            || Collections.disjoint(FormulaParser.parse(metric.formula()).names(), details));
  }

  private static UserError lacking(Dataset data, Metric metric, List<String> missing) {
    String problem = "cannot compute " + metric.name();
    if (missing.isEmpty()) {
      return new UserError(
          problem, "an event of the profile has that name", "call the metric something else");
    }
    List<String> recorded = data.measures().stream().map(Measure::name).toList();
    return new UserError(
        problem,
        "the profile lacks "
            + Names.list(missing, "and")
            + "; it has "
            + Names.list(recorded, "and"),
        "record again, and give jcollect this -metric: it brings its events");
  }

  /**
   * Unasked, no built-in metric mixes user and kernel counts, or simulated and measured ones, or
   * rests on an unknown constant.
   */
  private boolean makesSense() {
    for (int measure : measures) {
      Measure one = data.measures().get(measure);
      Measure first = data.measures().get(measures[0]);
      if (one.scope() != first.scope()
          || (one.basis() == Basis.SIMULATED) != (first.basis() == Basis.SIMULATED)) {
        return false;
      }
    }
    return !constants.containsValue(Double.NaN);
  }

  public Metric metric() {
    return derivation.metric();
  }

  /** The indexes of the measures that it rests on. */
  public int[] measures() {
    return measures.clone();
  }

  public boolean needsSockets() {
    return Arrays.stream(measures).anyMatch(i -> data.measures().get(i).isOfSockets());
  }

  public boolean hasSamplingError() {
    return Arrays.stream(measures).anyMatch(this::isSampled);
  }

  /** The value alone, which is quick; NaN where it is unknown. */
  public double value(Counts counts) {
    return obstacle(counts).isPresent() ? Double.NaN : evaluate(arguments(counts));
  }

  /** The value in each run; none where {@link #value} is unknown. */
  public double[] valuesByRun(Counts counts) {
    if (obstacle(counts).isPresent()) {
      return new double[0];
    }
    double[][] inputs = new double[measures.length][];
    int runs = 1;
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = data.valuesByRun(counts, measures[i]);
      runs = Math.max(runs, inputs[i].length);
    }
    List<Ending> endings =
        constants.containsKey(Constant.WALL_TIME) ? data.runs().nativeEndings() : List.of();
    double[] values = new double[Math.max(runs, endings.size())];
    double[] arguments = new double[measures.length];
    Map<Constant, Double> facts = new EnumMap<>(constants);
    for (int run = 0; run < values.length; run++) {
      for (int i = 0; i < inputs.length; i++) {
        arguments[i] =
            inputs[i][Math.min(run, inputs[i].length - 1)]; // One simulated run serves all.
      }
      if (run < endings.size()) {
        facts.put(
            Constant.WALL_TIME,
            data.profile().spans().wallSeconds(endings.get(run)) / data.divisor());
      }
      values[run] = derivation.evaluate(arguments, facts);
    }
    return values;
  }

  public Estimate estimate(Counts counts) {
    double value = value(counts);
    if (Double.isNaN(value)) {
      return new Estimate.Unknown(
          obstacle(counts).orElse("it divides by zero, or has no finite value"));
    }
    return new Estimate.Known(
        value,
        hasSamplingError()
            ? Optional.of(interval(counts))
                .filter(i -> !Double.isNaN(i.low()) && !Double.isNaN(i.high()))
            : Optional.empty());
  }

  private Optional<String> obstacle(Counts counts) {
    for (Map.Entry<Constant, Double> constant : constants.entrySet()) {
      if (constant.getValue().isNaN()) {
        return Optional.of(constant.getKey() + " is unknown for this run");
      }
    }
    if (data.countsLagTime()
        && Arrays.stream(measures)
                .mapToObj(measure -> data.measures().get(measure).basis())
                .distinct()
                .count()
            > 1) {
      return Optional.of("the counts cover less of the run than the time");
    }
    for (int measure : measures) {
      if (data.coverage(counts, measure) == 0) {
        return Optional.of(data.measures().get(measure).name() + " was not counted");
      }
      if (!data.coverage(measure).missedCores().equals(data.coverage(measures[0]).missedCores())) {
        return Optional.of("its events were not counted on the same kinds of core");
      }
    }
    for (Set<Integer> divisor : derivation.divisors()) {
      double samples = 0;
      boolean sampled = false;
      for (int input : divisor) {
        sampled |= isSampled(measures[input]) && !isEstimated(measures[input]);
        samples += data.evidence(counts, measures[input]).samples();
      }
      if (sampled && samples < FEWEST_SAMPLES - ROUNDING) {
        return Optional.of("its divisor has under " + FEWEST_SAMPLES + " samples");
      }
    }
    return Optional.empty();
  }

  private Interval interval(Counts counts) {
    double[] arguments = arguments(counts);
    if (Arrays.stream(measures).filter(this::isSampled).allMatch(this::isEstimated)) {
      return intervalFromWindows(counts, arguments);
    }
    Optional<Derivation.Ratio> ratio = derivation.ratio();
    if (ratio.isPresent()
        && isSampled(measures[0])
        && isSampled(measures[1])
        && measures[0] != measures[1]) {
      int top = ratio.get().numerator();
      int bottom = ratio.get().denominator();
      Interval plain =
          Interval.ofRatio(
              data.evidence(counts, measures[top]), data.evidence(counts, measures[bottom]));
      arguments[top] = plain.low() * arguments[bottom];
      double one = evaluate(arguments);
      arguments[top] = plain.high() * arguments[bottom];
      double other = evaluate(arguments);
      return new Interval(Math.min(one, other), Math.max(one, other));
    }
    Map<Integer, Interval> intervals = new HashMap<>();
    for (int input = 0; input < measures.length; input++) {
      if (isSampled(measures[input])) {
        intervals.put(input, Interval.ofCount(data.evidence(counts, measures[input])));
      }
    }
    return Interval.propagate(this::evaluate, arguments, intervals);
  }

  /** Its inputs come from the same windows, and err together. Their deviations show how. */
  private Interval intervalFromWindows(Counts counts, double[] arguments) {
    double value = evaluate(arguments);
    double variance = 0;
    for (int kind = 0; kind < SampleBatch.DEVIATIONS; kind++) {
      double[] moved = arguments.clone();
      for (int input = 0; input < moved.length; input++) {
        moved[input] += SMALL_STEP * data.deviation(counts, measures[input], kind);
      }
      variance += Math.pow((evaluate(moved) - value) / SMALL_STEP, 2);
    }
    Interval interval = Interval.ofEstimate(value, Math.sqrt(variance));
    boolean isPart = metric().unit().equals("%") && value <= 1;
    return isPart ? new Interval(interval.low(), Math.min(1, interval.high())) : interval;
  }

  private boolean isEstimated(int measure) {
    return data.measures().get(measure).isEstimated();
  }

  private boolean isSampled(int measure) {
    return !data.measures().get(measure).isExact();
  }

  private double[] arguments(Counts counts) {
    double[] arguments = new double[measures.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = data.value(counts, measures[i]);
    }
    return arguments;
  }

  private double evaluate(double[] arguments) {
    return derivation.evaluate(arguments, constants);
  }
}
