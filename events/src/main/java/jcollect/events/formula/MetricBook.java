package jcollect.events.formula;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Metric;

/** Metrics by name. Of two with one name, the one added later holds. */
public final class MetricBook {
  public static final int MAX_CHAIN = 100;

  private final Map<String, Metric> metrics = new LinkedHashMap<>();
  private final Map<String, Formula> parsed = new HashMap<>();

  public void addAll(Collection<Metric> more) {
    for (Metric metric : more) {
      metrics.put(Names.key(metric.name()), metric);
      parsed.remove(Names.key(metric.name()));
    }
  }

  public List<Metric> all() {
    return List.copyOf(metrics.values());
  }

  public Optional<Metric> find(String name) {
    return Optional.ofNullable(metrics.get(Names.key(name)));
  }

  /** A metric that the user named. */
  public Metric require(String name) {
    Metric metric = metrics.get(Names.key(name));
    if (metric == null) {
      List<String> known = metrics.values().stream().map(Metric::name).toList();
      throw new UserError(
          "unknown metric '" + name + "'",
          "it is neither built in nor defined",
          Names.suggest(name, known, "define it with -metric 'NAME=FORMULA'"));
    }
    return metric;
  }

  /**
   * Follows a metric through those that it names. A name that {@code isEvent} accepts is not
   * followed: what was measured comes before what could be derived.
   */
  public Derivation derive(Metric metric, Predicate<String> isEvent) {
    Map<String, Formula> steps = new LinkedHashMap<>();
    Map<String, String> inputs = new LinkedHashMap<>();
    visit(metric, isEvent, new ArrayList<>(), steps, inputs);
    return new Derivation(metric, steps, List.copyOf(inputs.values()));
  }

  private void visit(
      Metric metric,
      Predicate<String> isEvent,
      List<String> path,
      Map<String, Formula> steps,
      Map<String, String> inputs) {
    String key = Names.key(metric.name());
    if (steps.containsKey(key)) {
      return;
    }
    int earlier = path.indexOf(metric.name());
    path.add(metric.name());
    if (earlier >= 0) {
      throw new UserError(
          "the metric " + metric.name() + " is circular",
          String.join(" needs ", path.subList(earlier, path.size())),
          "write one of them in terms of events");
    }
    if (path.size() > MAX_CHAIN) {
      throw new UserError(
          "the metric " + path.get(0) + " is nested too deep",
          "it rests on a chain of more than " + MAX_CHAIN + " metrics",
          "write some of them in terms of events");
    }
    Formula formula = formula(metric);
    for (String name : formula.names()) {
      Metric inner = isEvent.test(name) ? null : metrics.get(Names.key(name));
      if (inner != null) {
        visit(inner, isEvent, path, steps, inputs);
      } else if (Constant.named(name).isEmpty()) {
        inputs.putIfAbsent(Names.key(name), name);
      }
    }
    path.remove(path.size() - 1);
    steps.put(key, formula);
  }

  private Formula formula(Metric metric) {
    try {
      return parsed.computeIfAbsent(
          Names.key(metric.name()), key -> FormulaParser.parse(metric.formula()));
    } catch (FormulaError e) {
      throw new UserError(
          "cannot read the formula of " + metric.name(), e.what(), "define it anew with -metric");
    }
  }
}
