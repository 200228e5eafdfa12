package jcollect.analysis.report;

import static jcollect.events.catalog.TopDownShare.BACKEND_BOUND;
import static jcollect.events.catalog.TopDownShare.BACKEND_IDLE;
import static jcollect.events.catalog.TopDownShare.BAD_SPECULATION;
import static jcollect.events.catalog.TopDownShare.CORE_BOUND;
import static jcollect.events.catalog.TopDownShare.FRONTEND_BOUND;
import static jcollect.events.catalog.TopDownShare.FRONTEND_IDLE;
import static jcollect.events.catalog.TopDownShare.L2_MISS_IDLE;
import static jcollect.events.catalog.TopDownShare.MEMORY_BOUND;
import static jcollect.events.catalog.TopDownShare.RETIRING;
import static jcollect.events.catalog.TopDownShare.SMT_CONTENTION;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Numbers;
import jcollect.events.base.Names;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.catalog.TopDownShare;
import jcollect.events.profile.Measure;

/** Says in words what a run's top-down shares mean, and where to look next. */
public final class TopDownSummary {
  /** A loss under this share of the slots is not worth chasing. */
  private static final double NOTABLE = 0.15;

  private final Map<TopDownShare, Double> shares = new EnumMap<>(TopDownShare.class);
  private final Set<String> missedCores = new TreeSet<>();

  private TopDownSummary() {}

  /** Its sentences by their heading: one for the run, or one for each kind of core; or none. */
  public static Map<String, String> of(Dataset data, List<Figure> figures) {
    Map<String, String> lines = new LinkedHashMap<>();
    for (Map.Entry<String, TopDownSummary> each : byKind(data, figures).entrySet()) {
      TopDownSummary summary = each.getValue();
      String kind = each.getKey();
      String gap =
          kind.isEmpty() && !summary.missedCores.isEmpty()
              ? " This leaves out " + Names.list(summary.missedCores, "and") + "."
              : "";
      summary
          .ofSlots()
          .or(summary::ofCycles)
          .ifPresent(text -> lines.put(heading(kind), text + gap));
    }
    return lines;
  }

  /** Likewise by heading, the shares that between them make up all slots. */
  public static Map<String, Map<TopDownShare, Double>> slots(Dataset data, List<Figure> figures) {
    Map<String, Map<TopDownShare, Double>> slots = new LinkedHashMap<>();
    byKind(data, figures)
        .forEach(
            (kind, summary) -> {
              if (summary.has(RETIRING, BAD_SPECULATION, FRONTEND_BOUND, BACKEND_BOUND)) {
                Map<TopDownShare, Double> parts = new EnumMap<>(summary.shares);
                parts.keySet().removeAll(List.of(FRONTEND_IDLE, BACKEND_IDLE, L2_MISS_IDLE));
                parts
                    .keySet()
                    .removeAll(
                        summary.has(MEMORY_BOUND, CORE_BOUND)
                            ? List.of(BACKEND_BOUND)
                            : List.of(MEMORY_BOUND, CORE_BOUND));
                slots.put(heading(kind), parts);
              }
            });
    return slots;
  }

  private static String heading(String kind) {
    return kind.isEmpty() ? "Top-down" : "Top-down, " + kind;
  }

  private static Map<String, TopDownSummary> byKind(Dataset data, List<Figure> figures) {
    Map<String, TopDownSummary> byKind = new LinkedHashMap<>();
    for (Figure figure : figures) {
      if (figure instanceof Figure.OfMetric metric) {
        String name = metric.bound().metric().name();
        int suffix = name.indexOf("_CPU_");
        Optional<TopDownShare> share =
            TopDownShare.named(suffix < 0 ? name : name.substring(0, suffix));
        if (share.isPresent()) {
          String kind = suffix < 0 ? "" : name.substring(suffix + 1).toLowerCase(Locale.ROOT);
          byKind.computeIfAbsent(kind, any -> new TopDownSummary()).add(share.get(), metric, data);
        }
      }
    }
    return byKind;
  }

  /** Whether an event was recorded only for the shares' sake, and says little by itself. */
  static boolean isInput(Dataset data, Measure measure) {
    return data.profile().run().sets().contains("topdown")
        && measure.name().equals(measure.meaning())
        && !measure.isOfSockets()
        && StandardEvent.find(measure.meaning()).isEmpty();
  }

  private void add(TopDownShare share, Figure.OfMetric metric, Dataset data) {
    double value = metric.value(data.total());
    if (!Double.isNaN(value)) {
      shares.put(share, value);
      for (int measure : metric.bound().measures()) {
        missedCores.addAll(data.coverage(measure).missedCores());
      }
    }
  }

  private Optional<String> ofSlots() {
    if (!has(RETIRING, BAD_SPECULATION, FRONTEND_BOUND, BACKEND_BOUND)) {
      return Optional.empty();
    }
    boolean split = has(MEMORY_BOUND, CORE_BOUND);
    List<String> parts = new ArrayList<>();
    parts.add(percent(RETIRING) + " did useful work");
    parts.add(percent(BAD_SPECULATION) + " were lost to wrong predictions");
    parts.add(percent(FRONTEND_BOUND) + " waited for instructions");
    parts.add(
        split
            ? percent(MEMORY_BOUND) + " for caches and memory"
            : percent(BACKEND_BOUND) + " for data or for a unit to execute on");
    if (split) {
      parts.add(percent(CORE_BOUND) + " for the core's own units");
    }
    if (has(SMT_CONTENTION)) {
      parts.add(percent(SMT_CONTENTION) + " went to the core's other thread");
    }
    TopDownShare largest =
        Collections.max(
            split
                ? List.of(BAD_SPECULATION, FRONTEND_BOUND, MEMORY_BOUND, CORE_BOUND)
                : List.of(BAD_SPECULATION, FRONTEND_BOUND, BACKEND_BOUND),
            Comparator.comparing(this::value));
    return Optional.of(
        "Of the pipeline's slots, "
            + Names.list(parts, "and")
            + "."
            + (has(L2_MISS_IDLE)
                ? " In " + percent(L2_MISS_IDLE) + " of cycles it waited for data that missed L2."
                : "")
            + (value(largest) < NOTABLE ? "" : " " + nextStep(largest)));
  }

  private static String nextStep(TopDownShare largestLoss) {
    return switch (largestLoss) {
      case BAD_SPECULATION -> "jcollect -branch shows which branches are mispredicted.";
      case FRONTEND_BOUND -> "jcollect -imisses shows whether the code misses its cache.";
      case MEMORY_BOUND -> "jcollect -dcache shows where the misses are.";
      case CORE_BOUND -> "Look in the hot loops for divisions, and chains of dependent operations.";
      default -> "jcollect -dcache shows whether cache misses are the cause.";
    };
  }

  private Optional<String> ofCycles() {
    return has(FRONTEND_IDLE, BACKEND_IDLE)
        ? Optional.of(
            "In "
                + percent(FRONTEND_IDLE)
                + " of cycles the pipeline waited for instructions, and in "
                + percent(BACKEND_IDLE)
                + " for data or for a unit to execute on. Cycles that were partly used count as"
                + " neither.")
        : Optional.empty();
  }

  private boolean has(TopDownShare... wanted) {
    return shares.keySet().containsAll(List.of(wanted));
  }

  private double value(TopDownShare share) {
    return shares.getOrDefault(share, Double.NaN);
  }

  private String percent(TopDownShare share) {
    return Numbers.value(value(share), "%");
  }
}
