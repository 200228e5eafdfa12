package jcollect.events.formula;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jcollect.events.base.Names;
import jcollect.events.profile.Metric;
import org.jspecify.annotations.Nullable;

/**
 * A metric with all the metrics beneath it, each worked out once however often it is named.
 *
 * <p>Its <i>inputs</i> are the names that are neither metrics nor constants: events, if anything.
 */
public final class Derivation {
  private final Metric metric;
  private final Map<String, Formula> steps;
  private final List<String> inputs;
  private final Map<String, Shape> shapes = new HashMap<>();
  private final Set<Set<Integer>> divisors = new LinkedHashSet<>();

  /**
   * How a formula depends on the inputs.
   *
   * @param powers the power of each input, if it is a constant times a product of powers
   */
  private record Shape(Set<Integer> uses, @Nullable Map<Integer, Integer> powers) {
    static final Shape CONSTANT = new Shape(Set.of(), Map.of());
  }

  /** A constant times one input over another, both given by their index. */
  public record Ratio(int numerator, int denominator) {}

  /** Takes the formulas by key, each after those that it names; the metric's own is last. */
  Derivation(Metric metric, Map<String, Formula> steps, List<String> inputs) {
    this.metric = metric;
    this.steps = steps;
    this.inputs = inputs;
    for (int i = 0; i < inputs.size(); i++) {
      shapes.put(Names.key(inputs.get(i)), new Shape(Set.of(i), Map.of(i, 1)));
    }
    steps.forEach((key, formula) -> shapes.put(key, shape(formula)));
  }

  public Metric metric() {
    return metric;
  }

  public List<String> inputs() {
    return inputs;
  }

  /** The constants that it rests on. */
  public Set<Constant> constants() {
    Set<Constant> constants = EnumSet.noneOf(Constant.class);
    for (Formula step : steps.values()) {
      step.names().forEach(name -> Constant.named(name).ifPresent(constants::add));
    }
    return constants;
  }

  /** For each division, the indexes of the inputs that its divisor rests on. */
  public Set<Set<Integer>> divisors() {
    return divisors;
  }

  public Optional<Ratio> ratio() {
    Map<Integer, Integer> powers = requireNonNull(shapes.get(Names.key(metric.name()))).powers();
    if (powers == null || inputs.size() != 2) {
      return Optional.empty();
    }
    int first = powers.getOrDefault(0, 0);
    return Math.abs(first) == 1 && powers.getOrDefault(1, 0) == -first
        ? Optional.of(first == 1 ? new Ratio(0, 1) : new Ratio(1, 0))
        : Optional.empty();
  }

  /** The value at these values of the inputs; NaN where it cannot be computed. */
  public double evaluate(double[] inputValues, Map<Constant, Double> constants) {
    Map<String, Double> values = new HashMap<>();
    constants.forEach((constant, value) -> values.put(constant.name(), value));
    for (int i = 0; i < inputValues.length; i++) {
      values.put(Names.key(inputs.get(i)), inputValues[i]);
    }
    double last = Double.NaN;
    for (Map.Entry<String, Formula> step : steps.entrySet()) {
      last = step.getValue().evaluate(name -> values.getOrDefault(Names.key(name), Double.NaN));
      values.put(step.getKey(), last);
    }
    return last;
  }

  private Shape shape(Formula formula) {
    if (formula instanceof Formula.Name name) {
      return shapes.getOrDefault(Names.key(name.text()), Shape.CONSTANT);
    }
    List<Shape> parts = new ArrayList<>();
    Set<Integer> uses = new HashSet<>();
    for (Formula operand : formula.operands()) {
      Shape part = shape(operand);
      parts.add(part);
      uses.addAll(part.uses());
    }
    if (uses.isEmpty()) {
      return Shape.CONSTANT;
    }
    if (!(formula instanceof Formula.Infix infix)) {
      return new Shape(uses, null);
    }
    boolean divides = infix.operator() == Formula.Operator.DIVIDE;
    if (divides && !parts.get(1).uses().isEmpty()) {
      divisors.add(parts.get(1).uses());
    }
    Map<Integer, Integer> left = parts.get(0).powers();
    Map<Integer, Integer> right = parts.get(1).powers();
    if (left == null || right == null || !(divides || infix.operator() == Formula.Operator.TIMES)) {
      return new Shape(uses, null);
    }
    Map<Integer, Integer> powers = new HashMap<>(left);
    right.forEach((input, power) -> powers.merge(input, divides ? -power : power, Integer::sum));
    return new Shape(uses, powers);
  }
}
