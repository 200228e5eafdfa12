package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.Figure;
import jcollect.analysis.stats.HodgesLehmann;
import jcollect.analysis.stats.Interval;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;

/**
 * An event or metric that every side has; or a {@link CommandTime}, which has no figures.
 *
 * @param figures one for each side
 */
record Quantity(Column column, List<Side> sides, List<Figure> figures) {
  /** If every side has it. */
  static Optional<Quantity> of(CommandTime time, List<Side> sides) {
    return sides.stream().allMatch(side -> time.seconds(side).length > 0)
        ? Optional.of(
            new Quantity(
                new Column(time.name(), Column.Role.FIGURE, "", "s", true), sides, List.of()))
        : Optional.empty();
  }

  /**
   * Wall time if it is known, then events with the system's time, then metrics. Throws if no event
   * is on all sides.
   */
  static List<Quantity> common(List<Side> sides) {
    List<Quantity> common = new ArrayList<>();
    of(CommandTime.WALL_TIME, sides).ifPresent(common::add);
    Set<Figure> used = new HashSet<>();
    for (Figure figure : sides.get(0).report().figures()) {
      List<Figure> figures =
          sides.stream().flatMap(side -> counterpart(figure, side).stream()).toList();
      if (figures.size() == sides.size() && used.add(figures.get(1))) {
        boolean uncertain = figures.stream().anyMatch(each -> each.column().uncertain());
        Column column = figure.column();
        common.add(
            new Quantity(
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
    // -elapsed records it by routine, under the same name.
    if (named(CommandTime.SYSTEM_TIME.name(), common).isEmpty()) {
      int place = common.stream().map(Quantity::meaning).toList().indexOf("CPU_TIME") + 1;
      of(CommandTime.SYSTEM_TIME, sides).ifPresent(time -> common.add(Math.max(1, place), time));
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

  /** The one that a user's word means. */
  static Optional<Quantity> named(String name, List<Quantity> all) {
    OptionalInt measure = all.get(0).sides().get(0).data().findMeasure(name);
    return all.stream()
        .filter(
            each ->
                each.name().equalsIgnoreCase(name)
                    || (each.isEvent() && measure.equals(OptionalInt.of(each.event(0).index()))))
        .findFirst();
  }

  String name() {
    return column.name();
  }

  boolean isOfCommand() {
    return figures.isEmpty();
  }

  boolean is(CommandTime time) {
    return isOfCommand() && name().equals(time.name());
  }

  boolean isEvent() {
    return column.role() == Column.Role.EVENT;
  }

  boolean isFeatured() {
    return isOfCommand() || figures.stream().anyMatch(Figure::featured);
  }

  /** The standard event that it is, or empty. */
  String meaning() {
    return isEvent() ? event(0).measure().meaning() : "";
  }

  Figure.OfEvent event(int side) {
    return (Figure.OfEvent) figures.get(side);
  }

  /** The indexes of the measures that it rests on. */
  int[] inputs(int side) {
    if (isOfCommand()) {
      return new int[0];
    }
    return figures.get(side) instanceof Figure.OfMetric metric
        ? metric.bound().measures()
        : new int[] {event(side).index()};
  }

  private Stream<Measure> measures(int side) {
    return Arrays.stream(inputs(side)).mapToObj(sides.get(side).data().measures()::get);
  }

  /** Such as "simulated" or "sampled". */
  String basis(int side) {
    String words =
        measures(side)
            .map(measure -> measure.basis().word())
            .distinct()
            .collect(Collectors.joining(", "));
    return (words.isEmpty() ? "measured" : words)
        + (sides.get(side).profile().isPartial() ? ", partial" : "");
  }

  /** One label for all sides. */
  String basis() {
    return IntStream.range(0, sides.size())
        .mapToObj(this::basis)
        .distinct()
        .collect(Collectors.joining(" against "));
  }

  boolean isSimulated(int side) {
    return inputs(side).length > 0
        && measures(side).allMatch(measure -> measure.basis() == Basis.SIMULATED)
        && runs(side) <= 1;
  }

  /** Valgrind's own tools have two levels, which all threads share. */
  private boolean isValgrinds(int side) {
    return sides.get(side).data().findMeasure("Ir").isPresent();
  }

  /** How many runs have it. */
  int runs(int side) {
    return isOfCommand()
        ? CommandTime.valueOf(name()).seconds(sides.get(side)).length
        : figures.get(side).valuesByRun(sides.get(side).data().total()).length;
  }

  /** Why two sides' values are not of one kind; empty if they are. */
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
    if (!isOfCommand()
        && figures.get(one) instanceof Figure.OfMetric a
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

  /** Its value in each run; none where it is unknown. */
  double[] values(int side, Counts counts) {
    return isOfCommand()
        ? CommandTime.valueOf(name()).seconds(sides.get(side))
        : figures.get(side).valuesByRun(counts);
  }

  /** That of the median run; NaN where it is unknown. */
  double value(int side, Counts counts) {
    return HodgesLehmann.median(values(side, counts));
  }

  /** The interval of sampling error, over all runs. */
  Optional<Interval> samplingError(int side, Counts counts) {
    if (isOfCommand()) {
      return Optional.empty();
    }
    Figure figure = figures.get(side);
    if (!figure.column().uncertain()) {
      return Optional.of(new Interval(figure.value(counts), figure.value(counts)));
    }
    if (figure instanceof Figure.OfEvent event) {
      return Optional.of(Interval.ofCount(event.data().evidence(counts, event.index())));
    }
    return figure.cell(counts) instanceof Cell.Range range
        ? Optional.of(new Interval(range.low(), range.high()))
        : Optional.empty();
  }

  String format(double value) {
    if (!Double.isFinite(value)) {
      return "unknown";
    }
    return column.role() == Column.Role.METRIC
        ? Numbers.value(value, column.unit())
        : Numbers.amount(value, column.unit(), column.uncertain());
  }

  /** As programs get it: events are whole. */
  Cell cell(double value) {
    return Cell.of(isEvent() && column.unit().isEmpty() ? Math.rint(value) : value);
  }
}
