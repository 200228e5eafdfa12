package jcollect.analysis.advice;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import jcollect.analysis.bounds.Bound;
import jcollect.analysis.bounds.Load;
import jcollect.analysis.bounds.Meter;
import jcollect.analysis.naming.DataArray;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.source.Syntax;
import jcollect.events.profile.SystemPaths;

/**
 * For a profile without causes: where the time or the misses are, and what remarks say of those
 * loops.
 */
record CounterAdvice(ProfileReport report, Meter meter) {
  private static final double LEAST_SHARE = 0.1;

  /** The outermost level's misses, if the profile has any; else what it was recorded for. */
  Figure.OfEvent event() {
    Dataset data = report.data();
    return Stream.of("LLC", "L2", "L1D")
        .map(level -> data.findMeasure(level + "_MISSES"))
        .filter(
            found ->
                report.view().sort().isEmpty()
                    && found.isPresent()
                    && data.total().weight(found.getAsInt()) > 0)
        .map(found -> (Figure.OfEvent) report.figures().get(found.getAsInt()))
        .findFirst()
        .orElseGet(report::leadingEvent);
  }

  boolean isTooShort() {
    Counts total = report.data().total();
    return event().measure().isExact()
        ? total.weight(event().index()) == 0
        : total.samples(event().index()) < BoundMetric.FEWEST_SAMPLES;
  }

  List<Entry> entries() {
    Figure.OfEvent event = event();
    double total = event.value(report.data().total());
    List<Meter.Loaded> rows =
        report.view().sort().isEmpty()
            ? meter.rows(Key.LOOP, LEAST_SHARE, 0)
            : Sorting.largestFirst(
                    meter.rows(Key.LOOP, 0, 0), each -> event.value(each.row().counts()))
                .stream()
                .filter(each -> event.value(each.row().counts()) >= LEAST_SHARE * total)
                .toList();
    return rows.stream()
        .filter(
            each ->
                !SystemPaths.isSystem(each.row().module().path()) && each.row().module().isFile())
        .map(each -> entry(each.row(), each.load(), event, total))
        .toList();
  }

  private Entry entry(Row row, Load load, Figure.OfEvent event, double total) {
    String meaning = event.measure().meaning();
    String level = meaning.endsWith("_MISSES") ? meaning.replace("_MISSES", "") : "";
    double value = event.value(row.counts());
    String rate =
        report.figures().stream()
            .filter(
                figure ->
                    figure.column().name().equals(level + "_MISS_RATE")
                        && Double.isFinite(figure.value(row.counts())))
            .map(figure -> ", at a miss rate of " + figure.format(figure.value(row.counts())))
            .findFirst()
            .orElse("");
    Optional<DataArray> array = array(row, event);
    Bound bound = load.bound();
    String evidence =
        "It has "
            + Numbers.percent(value / total)
            + " of "
            + event.column().name()
            + rate
            + array.map(most -> ", mostly in " + most.quoted()).orElse("")
            + "."
            + (bound.kind() == Bound.Kind.UNKNOWN
                ? ""
                : " It is held back by " + bound.phrase() + ".");
    CompilersView compiler = new CompilersView(report.data(), row.frame());
    List<String> said =
        Stream.of(
                compiler
                    .ofStrides()
                    .map(
                        text ->
                            text
                                + " See whether the innermost loop runs over the "
                                + (Syntax.of(row.frame().file()) == Syntax.FORTRAN
                                    ? "first"
                                    : "last")
                                + " subscript of each array."),
                compiler.ofOrder())
            .flatMap(Optional::stream)
            .toList();
    String advice = said.isEmpty() ? "This profile does not show why." : String.join(" ", said);
    return new Entry(
        row.frame(),
        row.frame().line(),
        array.map(DataArray::name).orElse(""),
        level,
        "",
        "",
        Double.isNaN(load.time())
            ? event.format(value) + " " + event.column().name()
            : Numbers.seconds(load.time()) + (meter.isModelled() ? " of the model's time" : ""),
        evidence,
        advice,
        level.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Math.round(value)),
        OptionalLong.empty(),
        load.time(),
        Double.NaN,
        List.of(evidence + " " + advice));
  }

  private Optional<DataArray> array(Row loop, Figure.OfEvent event) {
    return report.data().profile().memory().objects().isEmpty()
        ? Optional.empty()
        : report.rows(List.of(Key.LOOP, Key.ARRAY)).stream()
            .filter(
                row ->
                    row.frame().equals(loop.frame())
                        && !row.array().equals(DataArray.NONE)
                        && 2 * event.value(row.counts()) > event.value(loop.counts()))
            .map(Row::array)
            .findFirst();
  }
}
