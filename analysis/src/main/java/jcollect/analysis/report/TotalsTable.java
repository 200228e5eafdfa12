package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Coverage;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Estimate;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.events.catalog.BuiltInMetrics;
import jcollect.events.catalog.TopDownShare;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;

/** The table of totals. */
final class TotalsTable {
  private TotalsTable() {}

  /** The events and metrics of one row, one to a line, with the evidence for each. */
  static Table of(
      String title,
      Dataset data,
      List<Figure> figures,
      Counts counts,
      boolean withCounted,
      boolean explained) {
    boolean sampled =
        data.measures().stream().anyMatch(measure -> measure.basis() == Basis.SAMPLED);
    TableBuilder<Figure> table =
        new TableBuilder<Figure>(true)
            .key("measure", figure -> figure.column().name())
            .figure("total", figure -> total(figure, counts));
    if (data.runs().nativeCount() > 1) {
      table.figure("range", figure -> RunTable.range(figure, counts));
    }
    if (sampled && data.profile().run().isSimulated()) {
      table.figure(
          "basis",
          figure ->
              figure instanceof Figure.OfEvent event
                  ? Cell.of(event.measure().basisLabel())
                  : Cell.BLANK);
    }
    if (sampled) {
      table.figure("samples", ifMeasured(event -> new Cell.Whole(counts.samples(event.index()))));
    }
    if (sampled && withCounted && !data.profile().run().isImported()) {
      table.figure("counted", ifMeasured(TotalsTable::counted));
    }
    if (IntStream.range(0, data.measures().size())
        .anyMatch(
            i ->
                data.coverage(counts, i) < 1 && data.measures().get(i).unit() != Unit.MILLIONTHS)) {
      table.figure(
          "coverage", ifMeasured(event -> Cell.ofShare(data.coverage(counts, event.index()))));
    }
    Function<Figure, String> meaning =
        figure -> explained || !isStandard(figure) ? meaning(data, figure, counts) : "";
    if (figures.stream().map(meaning).anyMatch(text -> !text.isEmpty())) {
      table.add("meaning", Column.Role.PROSE, figure -> Cell.of(meaning.apply(figure)));
    }
    OptionalDouble system = withCounted ? SystemTime.of(data) : OptionalDouble.empty();
    List<String> footnotes = new ArrayList<>();
    system.ifPresent(
        seconds ->
            footnotes.add(
                Measure.SYSTEM_TIME
                    + ", which the kernel spent on the whole command, was "
                    + Numbers.seconds(seconds)
                    + "; with user time, "
                    + Numbers.seconds(
                        seconds + data.profile().ending().orElseThrow().userNanos() / 1e9)
                    + "."));
    return table.build(title + " (" + RunFacts.basis(data) + ")", figures, footnotes);
  }

  /** Whether its name says all that there is to say. */
  private static boolean isStandard(Figure figure) {
    return figure instanceof Figure.OfEvent event
        ? event.measure().name().equals(event.measure().meaning())
            && event.measure().scope() == Scope.USER
        : BuiltInMetrics.isBuiltIn(((Figure.OfMetric) figure).bound().metric())
            || TopDownShare.named(figure.column().name()).isPresent();
  }

  private static Cell total(Figure figure, Counts counts) {
    if (figure.cell(counts) instanceof Cell.Range range) {
      return Cell.of(
          Numbers.range(range.value(), range.low(), range.high(), figure.column().unit()),
          range.value());
    }
    if (figure.cell(counts) instanceof Cell.Amount amount && amount.low() < amount.high()) {
      String interval = figure.format(amount.low()) + " to " + figure.format(amount.high());
      return Cell.of(figure.format(amount.value()) + " (" + interval + ")", amount.value());
    }
    double value = figure.value(counts);
    return Cell.of(
        !Double.isNaN(value)
            ? figure.format(value)
            : figure instanceof Figure.OfEvent ? "not counted" : "unknown",
        value);
  }

  /** Metrics and simulated events have no samples and no counter. */
  private static Function<Figure, Cell> ifMeasured(Function<Figure.OfEvent, Cell> cell) {
    return figure ->
        figure instanceof Figure.OfEvent event && event.measure().basis() != Basis.SIMULATED
            ? cell.apply(event)
            : Cell.BLANK;
  }

  private static Cell counted(Figure.OfEvent event) {
    Coverage coverage = event.data().coverage(event.index());
    return RunFacts.counted(event.measure(), coverage)
        .map(
            total ->
                Cell.of(
                    Numbers.amount(total, event.column().unit(), coverage.isMultiplexed()), total))
        .orElse(Cell.MISSING);
  }

  private static String meaning(Dataset data, Figure figure, Counts counts) {
    if (figure instanceof Figure.OfMetric of) {
      Metric metric = of.bound().metric();
      // The formula of another tool's ratio only says how it is stored.
      if (Arrays.stream(of.measures())
          .anyMatch(i -> data.measures().get(i).unit() == Unit.MILLIONTHS)) {
        return metric.about();
      }
      String text =
          BuiltInMetrics.isBuiltIn(metric)
              ? metric.about()
              : (metric.about() + " = " + metric.formula()).strip();
      return of.bound().estimate(counts) instanceof Estimate.Unknown unknown
          ? text + " Unknown: " + unknown.reason() + "."
          : text;
    }
    Measure measure = ((Figure.OfEvent) figure).measure();

    boolean said =
        data.profile().run().isImported()
            && data.measures().stream().allMatch(other -> other.scope() == measure.scope());
    return (measure.about()
            + (measure.scope() == Scope.USER || said || measure.isOfSockets()
                ? ""
                : " In " + measure.scope().words() + "."))
        .strip();
  }
}
