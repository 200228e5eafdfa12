package jcollect.events.catalog;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.formula.Formula;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Metric;

/**
 * One core's top-down formulas, and their events: a file under {@code topdown/}.
 *
 * <p>A metric may have several formulas. The first whose events can all be had is taken, so that
 * one file serves with and without Hyper-Threading, and for what perf chose to count.
 */
public final class TopDown {
  /** In these formulas, events are quoted and metrics are not. */
  private static final Pattern NAME = Pattern.compile("'([^']+)'|\\b[A-Z]\\w+");

  private static final String ALTERNATIVES = " \\| ";

  private final DataFile file;

  /**
   * An event that jcollect can count for these formulas.
   *
   * @param code absent if the kernel names it under {@code /sys}
   * @param rare whether a healthy counter may read 0 over a short stretch of ordinary code
   * @param needsSmt whether it is of use only where threads share a core
   */
  public record Event(
      String name, Optional<EventCode> code, String about, boolean rare, boolean needsSmt) {}

  TopDown(String id) {
    file = DataFile.loadWithIncludes("topdown/", id);
  }

  /** The formulas that need only the four classes of slot, by the kernel's names for them. */
  public static TopDown ofSlots() {
    return new TopDown("slots");
  }

  public String source() {
    return file.get("source");
  }

  /** Finds an event in any letter case. */
  public Optional<Event> event(String asked) {
    for (String name : file.entriesWith("about")) {
      if (name.equalsIgnoreCase(asked) && !name.startsWith("metric.")) {
        return Optional.of(
            new Event(
                name,
                Optional.of(file.get(name + ".code"))
                    .filter(code -> !code.isEmpty())
                    .map(EventCode::parse),
                file.get(name + ".about"),
                file.get(name + ".rare").equals("true"),
                file.get(name + ".needs").equals("smt")));
      }
    }
    return Optional.empty();
  }

  /** Events with the same group fit the counters together. */
  public String groupOf(String event) {
    return file.get(event + ".group");
  }

  /** The names under which perf prints an event, the likeliest first. */
  public List<String> perfNames(String event) {
    String names = file.get(event + ".perf");
    return List.of((names.isEmpty() ? event : names).split(ALTERNATIVES));
  }

  /** The metrics of a machine that can count all that there is. */
  public List<Metric> metrics() {
    return metrics(name -> event(name).isPresent());
  }

  /** The metrics of a machine that counts the standard events, and those others that pass. */
  public List<Metric> metrics(Predicate<String> countable) {
    return metrics(
        name ->
            StandardEvent.find(name).isPresent() || countable.test(name)
                ? Optional.of(new Formula.Name(name))
                : Optional.empty(),
        "");
  }

  /**
   * The shares that can be had, and after them the metrics that those rest on.
   *
   * @param counts gives what stands for each event that can be had
   * @param suffix follows each metric's name
   */
  public List<Metric> metrics(Function<String, Optional<Formula>> counts, String suffix) {
    Map<String, String> formulas = new LinkedHashMap<>();
    for (TopDownShare share : TopDownShare.values()) {
      formulas.putAll(formulas(share.name(), counts, suffix));
    }
    List<Metric> metrics = new ArrayList<>();
    for (TopDownShare share : TopDownShare.values()) {
      String formula = formulas.remove(share.name());
      if (formula != null) {
        metrics.add(new Metric(share.name() + suffix, formula, share.about(), "%", true));
      }
    }
    formulas.forEach(
        (name, formula) ->
            metrics.add(
                new Metric(
                    name + suffix, formula, file.get("metric." + name + ".about"), "", false)));
    return metrics;
  }

  /** The events that the shares among these metrics rest on: of all, or of the essential ones. */
  public static Set<String> inputs(List<Metric> metrics, boolean onlyEssential) {
    MetricBook book = new MetricBook();
    book.addAll(metrics);
    Set<String> names = new LinkedHashSet<>();
    for (TopDownShare share : TopDownShare.values()) {
      book.find(share.name())
          .filter(any -> share.isEssential() || !onlyEssential)
          .ifPresent(metric -> names.addAll(book.derive(metric, name -> false).inputs()));
    }
    return names;
  }

  /** A metric's formula with those of the metrics beneath it; nothing if it cannot be had. */
  private Map<String, String> formulas(
      String metric, Function<String, Optional<Formula>> counts, String suffix) {
    String alternatives = file.get("metric." + metric);
    if (alternatives.isEmpty() || alternatives.equals("none")) {
      return Map.of();
    }
    for (String formula : alternatives.split(ALTERNATIVES)) {
      Map<String, String> found = new LinkedHashMap<>();
      StringBuilder renamed = new StringBuilder();
      Matcher name = NAME.matcher(formula);
      boolean possible = true;
      while (possible && name.find()) {
        Optional<String> text;
        if (name.group(1) != null) {
          text =
              counts
                  .apply(name.group(1))
                  .map(
                      count ->
                          count instanceof Formula.Name
                              ? count.print()
                              : "(" + count.print() + ")");
        } else {
          found.putAll(formulas(name.group(), counts, suffix));
          text = Optional.of(name.group() + suffix).filter(any -> found.containsKey(name.group()));
        }
        possible = text.isPresent();
        name.appendReplacement(renamed, Matcher.quoteReplacement(text.orElse("")));
      }
      if (possible) {
        found.put(metric, name.appendTail(renamed).toString());
        return found;
      }
    }
    return Map.of();
  }
}
