package jcollect.events.catalog;

import java.util.ArrayList;
import java.util.List;
import jcollect.events.profile.Metric;

/** The metrics of {@code metrics.properties}, which every profile has without storing them. */
public final class BuiltInMetrics {
  private static final List<Metric> ALL = load();

  private BuiltInMetrics() {}

  public static List<Metric> all() {
    return ALL;
  }

  /** Whether a metric is one of these as it stands, featured or not. */
  public static boolean isBuiltIn(Metric metric) {
    return ALL.stream()
        .anyMatch(
            own -> own.name().equals(metric.name()) && own.formula().equals(metric.formula()));
  }

  private static List<Metric> load() {
    DataFile file = DataFile.load("metrics.properties");
    List<Metric> metrics = new ArrayList<>();
    for (String name : file.entriesWith("formula")) {
      metrics.add(
          new Metric(
              name,
              file.get(name + ".formula"),
              file.get(name + ".about"),
              file.get(name + ".unit"),
              file.get(name + ".featured").equals("true")));
    }
    return List.copyOf(metrics);
  }
}
