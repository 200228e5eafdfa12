package jcollect.readers.imports.perfstat;

import java.util.Locale;
import java.util.Map;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;
import jcollect.readers.imports.meaning.GenericRatios;
import jcollect.readers.imports.meaning.Meaning;

/**
 * A ratio as perf worked it out for one run. It is kept as a measure, so that each run has its own,
 * and shown through a metric.
 *
 * @param name perf's
 * @param kind the kind of core on a hybrid processor, or 2 for the second of one name; else empty
 * @param value a fraction, if the unit is {@code %}
 * @param share the part of the run in which its events had counters
 * @param place the processor, where perf printed a row for each; else empty
 * @param rows how many of perf's rows the value is the mean of; 0 if it is the whole run's
 */
public record PrintedRatio(
    String name, String kind, String unit, double value, double share, String place, long rows) {
  /** perf's names for ratios that are built-in metrics. */
  private static final Map<String, String> BUILT_IN =
      Map.of(
          "insn_per_cycle",
          "IPC",
          "branch_miss_rate",
          "BRANCH_MISS_RATE",
          "cache_miss_rate",
          "CACHE_MISS_RATE");

  private static final double MILLION = 1e6;

  String column() {
    return "perf_" + name + suffix() + (rows > 0 ? "_sum" : "") + "_ppm";
  }

  /** The column that counts the rows of a mean. */
  String rowsColumn() {
    return "perf_" + name + suffix() + "_rows";
  }

  Measure rowsMeasure(Scope scope) {
    return new Meaning(
            "", rowsColumn(), Unit.MILLIONTHS, "How many rows give perf's " + name + ".", "")
        .counted(rowsColumn(), scope);
  }

  long millionths() {
    return Math.round(value * MILLION * (double) Math.max(1, rows));
  }

  Measure measure(Scope scope) {
    return new Meaning("", column(), Unit.MILLIONTHS, "perf's " + name + ", in millionths.", "")
        .counted(column(), scope);
  }

  Metric metric() {
    String own =
        GenericRatios.printedAs(name)
            .map(GenericRatios.Ratio::name)
            .orElse(BUILT_IN.getOrDefault(name, "PERF_" + name));
    return new Metric(
        ((rows > 0 ? "MEAN_" : "") + own + suffix()).toUpperCase(Locale.ROOT),
        column() + " / 1000000" + (rows > 0 ? " / " + rowsColumn() : ""),
        rows > 0
            ? "The plain mean of the rows that perf printed; not the whole run's ratio."
            : "As perf printed it" + (kind.matches("\\d*") ? "" : " for " + kind) + ", rounded.",
        unit,
        true);
  }

  private String suffix() {
    return kind.isEmpty() ? "" : "_" + kind;
  }
}
