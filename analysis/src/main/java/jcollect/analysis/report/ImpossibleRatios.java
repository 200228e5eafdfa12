package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Estimate;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.stats.Interval;
import jcollect.events.base.Names;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Metric;

/**
 * Questions a ratio that passes its bound by more than sampling error explains. The value stays as
 * it is, since it is the evidence that something is wrong.
 */
final class ImpossibleRatios {
  /** No core retires more. */
  private static final double WIDEST_CORE = 16;

  /** For rounding, and for counters that are not read at the same instant. */
  private static final double SLACK = 0.01;

  private static final int HEAVIEST_ROWS = 20;

  private ImpossibleRatios() {}

  /** Looks at the total; and, where that is sound, at the first rows of a table. */
  static List<Diagnostic> of(Dataset data, List<Figure> figures, List<Row> rows) {
    List<Diagnostic> found = new ArrayList<>();
    for (Figure figure : figures) {
      if (figure instanceof Figure.OfMetric of && !Double.isNaN(most(of.bound().metric()))) {
        BoundMetric ratio = of.bound();
        boolean inTotal = isImpossible(ratio, data.total());
        List<Row> odd =
            rows.stream()
                .limit(inTotal ? 0 : HEAVIEST_ROWS)
                .filter(row -> isImpossible(ratio, row.counts()))
                .toList();
        if (inTotal || !odd.isEmpty()) {
          double value = ratio.value(inTotal ? data.total() : odd.get(0).counts());
          found.add(
              Diagnostic.warning(
                  ratio.metric().name()
                      + " is "
                      + figure.format(value)
                      + (inTotal ? "" : where(odd))
                      + ", which is impossible for events that count the same things, since it"
                      + " cannot "
                      + (value < 0
                          ? "be negative"
                          : "exceed " + figure.format(most(ratio.metric())))
                      + ". "
                      + cause(data, ratio, inTotal)));
        }
      }
    }
    return found;
  }

  /** NaN if it has no bound. A percentage is a part of a whole. */
  private static double most(Metric metric) {
    return metric.unit().equals("%") ? 1 : metric.name().equals("IPC") ? WIDEST_CORE : Double.NaN;
  }

  private static boolean isImpossible(BoundMetric ratio, Counts counts) {
    double value = ratio.value(counts);
    Interval exact = new Interval(value, value);
    return isOutside(ratio, exact)
        && ratio.estimate(counts) instanceof Estimate.Known known
        && isOutside(ratio, known.interval().orElse(exact));
  }

  private static boolean isOutside(BoundMetric ratio, Interval interval) {
    return interval.low() > (1 + SLACK) * most(ratio.metric()) || interval.high() < -SLACK;
  }

  private static String where(List<Row> odd) {
    String routine = odd.get(0).frame().routine();
    return (routine.isEmpty() ? " in one row" : " in a row of " + routine)
        + (odd.size() > 1 ? ", and as far out in " + Numbers.of(odd.size() - 1, "other") : "");
  }

  private static String cause(Dataset data, BoundMetric ratio, boolean inTotal) {
    List<String> partly =
        Arrays.stream(ratio.measures())
            .filter(measure -> data.coverage(measure).share() < 1)
            .mapToObj(measure -> data.measures().get(measure).name())
            .toList();
    return (partly.isEmpty()
            ? ""
            : Names.list(partly, "and") + " had a counter for only part of the run. ")
        + (!inTotal && ratio.hasSamplingError()
            ? "Samples may land in other code than caused them. "
            : "")
        + "One event may include prefetches or speculation that the other leaves out, or a"
        + " virtual machine may count wrongly. Judge by the counts, not by this ratio.";
  }
}
