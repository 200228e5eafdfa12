package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Column;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.base.Names;
import jcollect.events.formula.Constant;
import jcollect.events.formula.FormulaParser;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Cause;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;

/** A profile's events and metrics, and rows of counts in the form that the script reads. */
final class FigureData {
  /** An interval is slow to find, so in each table only so many rows get theirs. */
  private static final int ROWS_WITH_INTERVALS = 500;

  private static final String EXPOSED = "_EXPOSED_MISSES";

  private final ProfileReport report;
  private final Dataset data;

  FigureData(ProfileReport report) {
    this.report = report;
    data = report.data();
  }

  Map<String, Object> describe(MetricBook book) {
    Map<String, Object> constants = new LinkedHashMap<>();
    int threads = data.selection().threadCount();
    for (Constant constant : Constant.values()) {
      constants.put(constant.name(), constant.value(data.profile(), threads));
    }
    return object(
        "columns",
        report.figures().stream().map(this::describe).toList(),
        "lead",
        report.figures().indexOf(report.lead()),
        "sort",
        report.figure(report.view().sort()).isPresent() || report.view().sort().isEmpty()
            ? report.lead().column().name()
            : report.view().sort().toLowerCase(Locale.ROOT),
        "askedEvent",
        report.askedEvent().index(),
        "leadingEvent",
        report.leadingEvent().index(),
        "constants",
        constants,
        "formulas",
        FormulaData.of(book),
        "aliases",
        aliases(),
        "fewestSamples",
        BoundMetric.FEWEST_SAMPLES,
        "total",
        sums(List.of(data.total())));
  }

  /** Of a level's misses, those that no prefetch had covered. */
  static Optional<Figure> exposedOf(ProfileReport report, Figure misses) {
    return Cause.LEVELS.stream()
        .filter(level -> means(misses, level + "_MISSES"))
        .findFirst()
        .flatMap(level -> report.figure(level + EXPOSED));
  }

  static boolean isExposed(Figure figure) {
    return Cause.LEVELS.stream().anyMatch(level -> means(figure, level + EXPOSED));
  }

  private static boolean means(Figure figure, String standardName) {
    return figure instanceof Figure.OfEvent event && event.measure().meaning().equals(standardName);
  }

  /** The names by which formulas know the events. */
  private Map<String, Integer> aliases() {
    Set<String> names = new LinkedHashSet<>();
    for (Figure figure : report.figures()) {
      if (figure instanceof Figure.OfEvent event) {
        Collections.addAll(names, event.measure().name(), event.measure().meaning());
      } else if (figure instanceof Figure.OfMetric metric) {
        names.addAll(FormulaParser.parse(metric.bound().metric().formula()).names());
      }
    }
    names.remove("");
    Map<String, Integer> aliases = new LinkedHashMap<>();
    names.forEach(name -> data.findMeasure(name).ifPresent(at -> aliases.put(Names.key(name), at)));
    return aliases;
  }

  private Map<String, Object> describe(Figure figure) {
    Column column = figure.column();
    Map<String, Object> fields =
        object(
            "name", column.name(),
            "unit", column.unit(),
            "topic", column.topic(),
            "uncertain", column.uncertain(),
            "featured", figure.featured(),
            "known", !Double.isNaN(figure.value(data.total())));
    if (figure instanceof Figure.OfEvent event) {
      Measure measure = event.measure();
      fields.putAll(
          object(
              "exposed",
              exposedOf(report, event).map(exposed -> exposed.column().name()),
              "about",
              measure.about(),
              "basis",
              measure.basis().word(),
              "estimated",
              measure.isEstimated(),
              "stretch",
              measure.isThreadClock(),
              "total",
              event.value(data.total()),
              "scale",
              event.value(data.total())
                  / (double) Math.max(1, data.total().weight(event.index()))));
    } else if (figure instanceof Figure.OfMetric metric) {
      Metric what = metric.bound().metric();
      fields.putAll(object("about", what.about(), "formula", what.formula()));
    }
    return fields;
  }

  /** Unscaled weights and samples, row after row, and the figures that have intervals. */
  Map<String, Object> sums(List<Counts> rows) {
    Ints weights = new Ints();
    Ints samples = new Ints();
    List<Integer> sampled = new ArrayList<>();
    int measures = data.measures().size();
    for (int row = 0; row < rows.size(); row++) {
      long most = 0;
      for (int measure = 0; measure < measures; measure++) {
        weights.add(rows.get(row).weight(measure));
        samples.add(rows.get(row).samples(measure));
        most = Math.max(most, rows.get(row).samples(measure));
      }
      if (most >= BoundMetric.FEWEST_SAMPLES || data.hasEstimates()) {
        sampled.add(row);
      }
    }
    int lead = report.leadingEvent().index();
    sampled.sort(Comparator.comparingLong(row -> -rows.get(row).weight(lead)));
    Map<String, Object> estimates = new LinkedHashMap<>();
    for (Figure figure : report.figures()) {
      if (figure instanceof Figure.OfMetric
          ? figure.column().uncertain()
          : figure.column().hasIntervals()) {
        Map<Integer, Object> cells = new LinkedHashMap<>();
        for (int row : sampled.subList(0, Math.min(sampled.size(), ROWS_WITH_INTERVALS))) {
          cells.put(row, TableData.cell(figure.cell(rows.get(row))));
        }
        estimates.put(figure.column().name(), cells);
      }
    }
    return object("weights", weights, "samples", samples, "estimates", estimates);
  }
}
