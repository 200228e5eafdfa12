package jcollect.readers.imports.meaning;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import jcollect.events.catalog.Family;
import jcollect.events.catalog.TopDown;
import jcollect.events.formula.Formula;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;

/** The top-down shares that the catalogue's formulas give of another tool's counts. */
final class TopDownRatios {
  /** Events whose formulas differ between processors. */
  private static final Pattern NEEDS_PROCESSOR =
      Pattern.compile(
          "(?i)(?:IDQ_UOPS_NOT_DELIVERED\\.CORE|INT_MISC\\.UOP_DROPPING|TOPDOWN_.*|de_no_dispatch_per_slot.*|stall_slot.*)");

  private final List<Measure> measures;
  private final Map<String, Double> coverage;

  /**
   * Takes, by a measure's name, the part of the run in which it was counted, where that is known.
   */
  TopDownRatios(List<Measure> measures, Map<String, Double> coverage) {
    this.measures = measures;
    this.coverage = coverage;
  }

  /**
   * Takes the family of each kind of core by its PMU. Where shares are one kind's, each metric's
   * name ends in its kind's.
   */
  List<Metric> on(Map<String, Family> kinds) {
    if (measures.stream().allMatch(measure -> !measure.meaning().isEmpty())) {
      return List.of();
    }
    Map<String, TopDown> fitting = new LinkedHashMap<>();
    kinds.forEach(
        (pmu, family) ->
            family
                .topDown()
                .filter(model -> !of(model, "").isEmpty())
                .ifPresent(model -> fitting.put(pmu, model)));
    if (fitting.isEmpty()) {
      fitting.put("cpu_core", TopDown.ofSlots());
    }
    List<Metric> metrics = new ArrayList<>();
    fitting.forEach(
        (pmu, model) -> metrics.addAll(of(model, suffix(fitting.size() > 1 ? pmu : onlyKind()))));
    return metrics;
  }

  /** The kind of core, if perf counted on one alone of a hybrid chip's; else empty. */
  private String onlyKind() {
    List<String> kinds =
        measures.stream()
            .map(measure -> EventName.parse(measure.name()))
            .filter(EventName::isOnOneKind)
            .map(EventName::pmu)
            .filter(pmu -> pmu.startsWith("cpu_"))
            .distinct()
            .toList();
    return kinds.size() == 1 ? kinds.get(0) : "";
  }

  private static String suffix(String kind) {
    return kind.isEmpty() ? "" : "_" + kind.toUpperCase(Locale.ROOT);
  }

  static boolean needProcessor(List<Measure> measures) {
    return measures.stream().anyMatch(measure -> NEEDS_PROCESSOR.matcher(bare(measure)).matches());
  }

  private List<Metric> of(TopDown model, String suffix) {
    Optional<String> cycles = find(model, "CPU_CLK_UNHALTED");
    return model.metrics(
        event ->
            find(model, event)
                .map(
                    column ->
                        cycles
                            .map(first -> inTermsOf(first, column))
                            .orElse(new Formula.Name(column))),
        suffix);
  }

  /**
   * perf counts cycles anew in each group that takes turns, and divides by the group's own. An
   * event's group is the one with its coverage.
   */
  private Formula inTermsOf(String cycles, String column) {
    Formula count = new Formula.Name(column);
    Double own = coverage.get(column);
    if (own != null && !own.equals(coverage.get(cycles))) {
      for (int turn = 2; coverage.containsKey(cycles + "#" + turn); turn++) {
        if (own.equals(coverage.get(cycles + "#" + turn))) {
          return new Formula.Infix(
              Formula.Operator.DIVIDE,
              new Formula.Infix(Formula.Operator.TIMES, count, new Formula.Name(cycles)),
              new Formula.Name(cycles + "#" + turn));
        }
      }
    }
    return count;
  }

  /** Sums over kinds of core stand first among the measures, and so are found first. */
  private Optional<String> find(TopDown model, String event) {
    return model.perfNames(event).stream()
        .flatMap(name -> measures.stream().filter(measure -> bare(measure).equalsIgnoreCase(name)))
        .findFirst()
        .or(() -> measures.stream().filter(measure -> measure.meaning().equals(event)).findFirst())
        .map(Measure::name);
  }

  private static String bare(Measure measure) {
    return EventName.parse(measure.name()).bare();
  }
}
