package jcollect.readers.imports.gpulog;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import jcollect.events.base.Names;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.Unit;
import jcollect.readers.imports.gpulog.ComputeLaunch.Reading;

/** Gives the ordinary views a run's metrics from Nsight Compute, so that they can be compared. */
final class ComputeFigures {
  /** Beyond this they are a raw page, and no choice of the user's. */
  static final int MOST_OTHERS = 40;

  private static final double NOTABLE_SPREAD = 0.05;
  private static final String WEIGHT = "ncu_weight";

  /** By process and kernel. */
  private final Map<LoggedProcess, Map<SpanSite, Kernel>> kernels = new HashMap<>();

  /** For each metric, how many launches have it. */
  private final Map<Reading, Long> seen = new LinkedHashMap<>();

  private final Map<ComputeMetric, Reading> percentages = new EnumMap<>(ComputeMetric.class);
  private final Set<String> uneven = new LinkedHashSet<>();
  private long launches;
  private boolean tooMany;

  private static final class Kernel {
    final Map<Reading, Double> sums = new HashMap<>();
    final Map<ComputeMetric, Double> firstRates = new EnumMap<>(ComputeMetric.class);
    double weight;
  }

  ComputeFigures() {
    for (ComputeMetric metric : ComputeMetric.values()) {
      if (metric.amount != null) {
        percentages.put(metric, new Reading(metric.column(), metric, "%", 1, false));
      }
    }
  }

  /** Returns how many figures it holds that it did not before. */
  int add(LoggedProcess process, ComputeLaunch launch) {
    Kernel kernel =
        kernels
            .computeIfAbsent(process, unseen -> new HashMap<>())
            .computeIfAbsent(launch.site, unseen -> new Kernel());
    int before = kernel.sums.size();
    launches++;
    kernel.weight += launch.weight();
    percentages.forEach(
        (metric, reading) -> {
          double value = launch.get(metric);
          if (!Double.isNaN(value)) {
            add(kernel, reading, value * launch.weight());
            double first = kernel.firstRates.merge(metric, value, (earlier, later) -> earlier);
            if (Math.abs(value - first) > NOTABLE_SPREAD && metric.name().endsWith("_HIT_RATE")) {
              uneven.add(launch.site.place().routine());
            }
          }
        });
    tooMany |= launch.others.size() > MOST_OTHERS || seen.size() > 2 * MOST_OTHERS;
    if (!tooMany) {
      launch.others.forEach(
          (reading, value) ->
              add(kernel, reading, value * (reading.isSum() ? launch.count : launch.weight())));
    }
    return kernel.sums.size() - before;
  }

  /** Whether further metrics than those of {@link ComputeMetric} would only be dropped. */
  boolean isFull() {
    return tooMany;
  }

  private void add(Kernel kernel, Reading reading, double amount) {
    kernel.sums.merge(reading, amount, Double::sum);
    seen.merge(reading, 1L, Long::sum);
  }

  /** A sum or a mean over kernels needs the metric of every launch. */
  private List<Reading> columns() {
    return seen.keySet().stream()
        .filter(reading -> reading.metric() != null || !tooMany)
        .filter(reading -> seen.getOrDefault(reading, 0L) == launches)
        .toList();
  }

  private static String column(Reading reading) {
    return reading.isSum() ? reading.name() : "ncu_" + reading.name().replaceAll("\\W", "_");
  }

  /** None, or the weight and then one for each metric. */
  List<Measure> measures() {
    List<Measure> measures = new ArrayList<>();
    for (Reading reading : columns()) {
      String about = reading.unit().isEmpty() ? "" : " Its unit is " + reading.unit() + ".";
      measures.add(
          reading.isSum()
              ? measure(
                  column(reading),
                  reading.unit().equals("ns") ? Unit.NANOSECONDS : Unit.EVENTS,
                  "Nsight Compute's, summed over launches." + about)
              : measure(
                  column(reading),
                  Unit.MILLIONTHS,
                  "Each launch's value in parts of 10,000, times its " + WEIGHT + "."));
    }
    if (!measures.isEmpty()) {
      measures.add(
          0, measure(WEIGHT, Unit.MILLIONTHS, "What launches count for: their time, if known."));
    }
    return measures;
  }

  private static Measure measure(String name, Unit unit, String about) {
    return Measure.withoutCounter(name, "", unit, Basis.TRACED, about);
  }

  List<Metric> metrics() {
    return columns().stream()
        .filter(reading -> !reading.isSum())
        .map(
            reading ->
                new Metric(
                    reading.metric() != null
                        ? reading.name()
                        : Names.key(column(reading)).toUpperCase(Locale.ROOT) + "_MEAN",
                    column(reading) + " / " + WEIGHT + " / " + Amount.PARTS,
                    "Nsight Compute's: the mean of the launches, weighted by their time.",
                    reading.unit().equals("%") ? "%" : "",
                    true))
        .toList();
  }

  /** A kernel's weight for each of the {@link #measures}. */
  long[] weights(LoggedProcess process, SpanSite site) {
    Kernel kernel = kernels.getOrDefault(process, Map.of()).get(site);
    List<Reading> columns = columns();
    if (kernel == null || columns.isEmpty()) {
      return new long[0];
    }
    long[] weights = new long[1 + columns.size()];
    weights[0] = Math.round(kernel.weight);
    for (int i = 0; i < columns.size(); i++) {
      Reading reading = columns.get(i);
      weights[1 + i] =
          Math.round(kernel.sums.getOrDefault(reading, 0.0) * (reading.isSum() ? 1 : Amount.PARTS));
    }
    return weights;
  }

  List<Diagnostic> notes() {
    List<Diagnostic> notes = new ArrayList<>();
    notes.add(
        Diagnostic.note(
            "These are only the launches that Nsight Compute measured, each alone. Unless told"
                + " otherwise it empties the caches before each and fixes the clocks, so times and"
                + " hit rates may differ from a real run's."));
    if (!uneven.isEmpty()) {
      notes.add(
          Diagnostic.note(
              "Hit rates differ by over 5 points between launches of "
                  + Names.some(uneven, 4)
                  + ", so their mean is not the share of all accesses that hit."));
    }
    List<String> others =
        columns().stream().filter(each -> each.metric() == null).map(Reading::name).toList();
    if (!others.isEmpty()) {
      notes.add(
          Diagnostic.note(
              "The overview and jprof compare have the metrics that were chosen by name: "
                  + Names.some(others, 2)
                  + "."));
    }
    List<String> dropped =
        seen.keySet().stream()
            .filter(each -> each.metric() == null && !others.contains(each.name()))
            .map(Reading::name)
            .toList();
    if (tooMany) {
      notes.add(
          Diagnostic.note(
              "Only the times, hit rates and other figures of jprof gpu are read. To compare"
                  + " further metrics, choose up to "
                  + MOST_OTHERS
                  + " with ncu --metrics."));
    } else if (!dropped.isEmpty()) {
      notes.add(
          Diagnostic.note(
              "Left out, since only some launches have them: " + Names.some(dropped, 2) + "."));
    }
    return notes;
  }
}
