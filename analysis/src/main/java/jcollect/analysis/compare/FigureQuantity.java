package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.report.Figure;
import jcollect.analysis.stats.HodgesLehmann;
import jcollect.analysis.stats.Interval;
import jcollect.analysis.stats.Sampled;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;

/** An event or metric that every side has. */
final class FigureQuantity extends Quantity<Group> {
  private static final int LEAST_SAMPLES = 20;

  /** One for each side. */
  private final List<Figure> figures;

  /** For each side, the indexes of the measures that the figure rests on. */
  private final int[][] measures;

  private FigureQuantity(Column column, List<Side> sides, List<Figure> figures) {
    super(column, sides);
    this.figures = figures;
    measures = figures.stream().map(Figure::measures).toArray(int[][]::new);
  }

  /** Events, then metrics. Throws if no event is on all sides. */
  static List<Quantity<Group>> common(List<Side> sides) {
    List<Quantity<Group>> common = new ArrayList<>();
    Set<Figure> used = new HashSet<>();
    for (Figure figure : sides.get(0).report().figures()) {
      List<Figure> figures =
          sides.stream().flatMap(side -> counterpart(figure, side).stream()).toList();
      if (figures.size() == sides.size() && used.add(figures.get(1))) {
        boolean uncertain = figures.stream().anyMatch(each -> each.column().uncertain());
        Column column = figure.column();
        common.add(
            new FigureQuantity(
                new Column(column.name(), column.role(), column.topic(), column.unit(), uncertain),
                sides,
                figures));
      }
    }
    if (common.stream().noneMatch(Quantity::isEvent)) {
      throw new UserError(
          "cannot compare " + Names.list(sides.stream().map(Side::name).toList(), "with"),
          "they have no event in common: "
              + sides.stream()
                  .map(
                      side ->
                          side.name()
                              + " has "
                              + Names.some(
                                  side.data().measures().stream().map(Measure::name).toList(), 4))
                  .collect(Collectors.joining("; ")),
          "record them with the same options");
    }
    return common;
  }

  /** By name; or, for an event, by what it means. */
  private static Optional<Figure> counterpart(Figure figure, Side side) {
    List<Figure> kin =
        side.report().figures().stream()
            .filter(other -> other.getClass() == figure.getClass())
            .toList();
    return kin.stream()
        .filter(other -> other.column().name().equalsIgnoreCase(figure.column().name()))
        .findFirst()
        .or(
            () ->
                kin.stream()
                    .filter(
                        other ->
                            figure instanceof Figure.OfEvent a
                                && other instanceof Figure.OfEvent b
                                && !a.measure().meaning().isEmpty()
                                && a.measure().meaning().equals(b.measure().meaning())
                                && a.measure().scope() == b.measure().scope())
                    .findFirst());
  }

  @Override
  boolean isNamed(String word) {
    return super.isNamed(word)
        || (isEvent()
            && sides.get(0).data().findMeasure(word).equals(OptionalInt.of(event(0).index())));
  }

  @Override
  boolean isFeatured() {
    return figures.stream().anyMatch(Figure::featured);
  }

  @Override
  boolean isOfUserCode() {
    return measures(0).allMatch(measure -> measure.scope() == Scope.USER);
  }

  @Override
  String meaning() {
    return isEvent() ? event(0).measure().meaning() : "";
  }

  @Override
  List<String> inputMeanings() {
    return measures(0).map(Measure::meaning).toList();
  }

  private Figure.OfEvent event(int side) {
    return (Figure.OfEvent) figures.get(side);
  }

  private Stream<Measure> measures(int side) {
    return Arrays.stream(measures[side]).mapToObj(sides.get(side).data().measures()::get);
  }

  @Override
  String method(int side) {
    String words =
        measures(side)
            .flatMap(measure -> measure.basisWords().stream())
            .distinct()
            .collect(Collectors.joining(", "));
    return words.isEmpty() ? "measured" : words;
  }

  @Override
  public boolean isExact(int side) {
    return isSimulated(side) && measures(side).noneMatch(Measure::isEstimated);
  }

  @Override
  public boolean isSimulated(int side) {
    return inputs(side) > 0
        && measures(side).allMatch(measure -> measure.basis() == Basis.SIMULATED)
        && runs(side) <= 1;
  }

  /** Valgrind's own tools have two levels, which all threads share. */
  private boolean isValgrinds(int side) {
    return sides.get(side).data().findMeasure("Ir").isPresent();
  }

  @Override
  public int runs(int side) {
    return values(side, sides.get(side).data().total()).length;
  }

  @Override
  String mismatch(int one, int other) {
    IntFunction<Set<Boolean>> simulated =
        side ->
            measures(side)
                .map(measure -> measure.basis() == Basis.SIMULATED)
                .collect(Collectors.toSet());
    IntFunction<Set<Scope>> scopes =
        side -> measures(side).map(Measure::scope).collect(Collectors.toSet());
    if (!simulated.apply(one).equals(simulated.apply(other))) {
      return "simulated on one side and measured on the other";
    }
    if (isSimulated(one) && isValgrinds(one) != isValgrinds(other)) {
      return "simulated by different tools";
    }
    if (measures(one).anyMatch(measure -> measure.basis() == Basis.COUNTED)
        != measures(other).anyMatch(measure -> measure.basis() == Basis.COUNTED)) {
      return "counted on one side and sampled on the other";
    }
    if (isEvent() && !event(other).measure().meaning().equals(event(one).measure().meaning())) {
      return "another event on each side";
    }
    if (!scopes.apply(one).equals(scopes.apply(other))) {
      return "counted in kernel code on only one side";
    }
    if (figures.get(one) instanceof Figure.OfMetric a
        && figures.get(other) instanceof Figure.OfMetric b) {
      return a.bound()
              .metric()
              .formula()
              .replace(" ", "")
              .equalsIgnoreCase(b.bound().metric().formula().replace(" ", ""))
          ? ""
          : "defined by two formulas";
    }
    boolean otherCode =
        isEvent()
            && meaning().isEmpty()
            && !event(one).measure().opened().equals(event(other).measure().opened());
    return otherCode ? "another event on each side" : "";
  }

  @Override
  public double[] values(int side, Group row) {
    return values(side, row.counts(side));
  }

  private double[] values(int side, Counts counts) {
    return figures.get(side).valuesByRun(counts);
  }

  /** The value of the median run in some of a side's samples, such as one line's. */
  double valueOf(int side, Counts counts) {
    return HodgesLehmann.median(values(side, counts));
  }

  @Override
  int inputs(int side) {
    return measures[side].length;
  }

  @Override
  double weight(int side, int input, Group row) {
    return (double) row.counts(side).weight(measures[side][input]);
  }

  @Override
  double wholeWeight(int side, int input) {
    return (double) sides.get(side).data().total().weight(measures[side][input]);
  }

  /** Of all the events that it rests on, in all runs. */
  long samples(int side, Group row) {
    long samples = 0;
    for (int measure : measures[side]) {
      Dataset data = sides.get(side).data();
      samples +=
          data.measures().get(measure).isEstimated()
              ? (long) data.evidence(row.counts(side), measure).samples()
              : row.counts(side).samples(measure);
    }
    return samples;
  }

  @Override
  public boolean isWorthTesting(int one, int other, Group row) {
    double own = 0;
    double all = 0;
    for (int side : new int[] {one, other}) {
      for (int input = 0; input < inputs(side); input++) {
        own += weight(side, input, row);
        all += wholeWeight(side, input);
      }
    }
    return own >= LEAST_SHARE * all
        && (!column.uncertain() || samples(one, row) + samples(other, row) >= LEAST_SAMPLES);
  }

  @Override
  boolean hasTooFewSamples(Group row) {
    return isEvent()
        && column.uncertain()
        && Math.max(samples(0, row), samples(1, row)) < BoundMetric.FEWEST_SAMPLES;
  }

  @Override
  public Optional<Interval> samplingShift(int before, int after, Group row) {
    double a = value(before, row);
    if (isEvent()
        && a > 0
        && samples(before, row) > 0
        && event(before).column().uncertain()
        && event(after).column().uncertain()) {
      Interval ratio = Interval.ofRatio(sampled(after, row), sampled(before, row));
      return Optional.of(new Interval(a * (ratio.low() - 1), a * (ratio.high() - 1)));
    }
    Optional<Interval> first = samplingError(before, row);
    Optional<Interval> second = samplingError(after, row);
    return first.isEmpty() || second.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Interval.propagate(
                values -> values[1] - values[0],
                new double[] {a, value(after, row)},
                Map.of(0, first.get(), 1, second.get())));
  }

  @Override
  public double samplingMargin(int side, Group row) {
    if (!isEvent()) {
      return samplingError(side, row)
          .map(interval -> (interval.high() - interval.low()) / 2)
          .orElse(Double.NaN);
    }
    Basis basis = event(side).measure().basis();
    if (basis == Basis.TRACED) {
      return 0;
    }
    if (basis == Basis.COUNTED) {
      // No sampling error; but small counts vary by about their root.
      return column.unit().isEmpty() ? Interval.NORMAL_QUANTILE * Math.sqrt(value(side, row)) : 0;
    }
    Sampled sampled = sampled(side, row);
    return Interval.NORMAL_QUANTILE * Math.sqrt(sampled.samples()) * sampled.eventsPerSample();
  }

  /** The interval of one side's value, over all its runs. */
  private Optional<Interval> samplingError(int side, Group row) {
    Figure figure = figures.get(side);
    Counts counts = row.counts(side);
    if (!figure.column().uncertain()) {
      return Optional.of(new Interval(figure.value(counts), figure.value(counts)));
    }
    if (isEvent()) {
      return Optional.of(Interval.ofCount(sampled(side, row)));
    }
    return figure.cell(counts) instanceof Cell.Range range
        ? Optional.of(new Interval(range.low(), range.high()))
        : Optional.empty();
  }

  private Sampled sampled(int side, Group row) {
    return sides.get(side).data().evidence(row.counts(side), event(side).index());
  }

  @Override
  boolean isOnlyAnInput() {
    return figures.get(0).isOnlyAnInput();
  }
}
