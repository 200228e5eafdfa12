package jcollect.readers.imports.meaning;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.events.catalog.EventCode;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;

/** The ratios that perf prints of its generic events, where those are no standard events. */
public final class GenericRatios {
  /**
   * One event over another.
   *
   * @param printedAs the name that recent versions of perf give it, or empty
   */
  public record Ratio(String name, String top, String bottom, String printedAs) {}

  private static final List<Ratio> RATIOS =
      List.of(
          new Ratio("CACHE_MISS_RATE", "cache-misses", "cache-references", ""),
          new Ratio(
              "L1D_LOAD_MISS_RATE", "L1-dcache-load-misses", "L1-dcache-loads", "l1d_miss_rate"),
          new Ratio(
              "L1I_LOAD_MISS_RATE", "L1-icache-load-misses", "L1-icache-loads", "l1i_miss_rate"),
          new Ratio("LLC_LOAD_MISS_RATE", "LLC-load-misses", "LLC-loads", "llc_miss_rate"),
          new Ratio("LLC_STORE_MISS_RATE", "LLC-store-misses", "LLC-stores", ""),
          new Ratio("DTLB_LOAD_MISS_RATE", "dTLB-load-misses", "dTLB-loads", "dtlb_miss_rate"),
          new Ratio("FRONTEND_IDLE", "stalled-cycles-frontend", "cycles", "frontend_cycles_idle"),
          new Ratio("BACKEND_IDLE", "stalled-cycles-backend", "cycles", "backend_cycles_idle"));

  private GenericRatios() {}

  public static Optional<Ratio> printedAs(String name) {
    return RATIOS.stream().filter(ratio -> ratio.printedAs().equals(name)).findFirst();
  }

  /** Whether both counts are there of a ratio that perf printed. */
  public static boolean hasCounts(String printedAs, List<Measure> measures) {
    return printedAs(printedAs)
        .flatMap(
            ratio -> find(measures, ratio.top()).flatMap(top -> find(measures, ratio.bottom())))
        .isPresent();
  }

  static List<Metric> of(List<Measure> measures) {
    List<Metric> metrics = new ArrayList<>();
    for (Ratio ratio : RATIOS) {
      Optional<Measure> top = find(measures, ratio.top());
      Optional<Measure> bottom = find(measures, ratio.bottom());
      if (top.isPresent()
          && bottom.isPresent()
          && top.get().scope() == bottom.get().scope()
          && (top.get().meaning().isEmpty() || bottom.get().meaning().isEmpty())) {
        String about =
            ratio.top().equals("cache-misses")
                ? "cache-misses per cache reference, at an unknown level of cache."
                : "As perf gives it; the kernel chooses the events.";
        metrics.add(
            new Metric(
                ratio.name(), quoted(top.get()) + " / " + quoted(bottom.get()), about, "%", true));
      }
    }
    return metrics;
  }

  /** Sums over kinds of core stand first among the measures, and so are found first. */
  private static Optional<Measure> find(List<Measure> measures, String name) {
    String opened = PerfNames.codeOf(name).map(EventCode::describe).orElse(name);
    return measures.stream()
        .filter(measure -> measure.opened().equals(opened) && !measure.name().contains("'"))
        .findFirst();
  }

  private static String quoted(Measure measure) {
    return "'" + measure.name() + "'";
  }
}
