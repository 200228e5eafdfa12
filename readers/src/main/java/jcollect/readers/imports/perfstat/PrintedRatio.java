package jcollect.readers.imports.perfstat;

import java.util.Locale;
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
 * @param kind the kind of core on a hybrid processor; else empty
 * @param value a fraction, if the unit is {@code %}
 * @param share the part of the run in which its events had counters
 */
public record PrintedRatio(String name, String kind, String unit, double value, double share) {
  private static final double MILLION = 1e6;

  String column() {
    return "perf_" + name + suffix() + "_ppm";
  }

  long millionths() {
    return Math.round(value * MILLION);
  }

  Measure measure(Scope scope) {
    return new Meaning("", column(), Unit.MILLIONTHS, "perf's " + name + ", in millionths.", "")
        .counted(column(), scope);
  }

  Metric metric() {
    String own =
        GenericRatios.printedAs(name).map(GenericRatios.Ratio::name).orElse("PERF_" + name);
    return new Metric(
        (own + suffix()).toUpperCase(Locale.ROOT),
        column() + " / 1000000",
        "As perf printed it" + (kind.isEmpty() ? "" : " for " + kind) + ", rounded.",
        unit,
        true);
  }

  private String suffix() {
    return kind.isEmpty() ? "" : "_" + kind;
  }
}
