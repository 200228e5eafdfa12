package jcollect.events.formula;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** A parsed formula. Whatever cannot be computed, such as a division by zero, comes out as NaN. */
public sealed interface Formula {
  /** The value, given those of the names. It is finite or NaN. */
  double evaluate(ToDoubleFunction<String> names);

  /** Text that parses back to an equal formula, with no needless parentheses. */
  String print();

  List<Formula> operands();

  /** How tightly the printed form holds together; higher is tighter. */
  int precedence();

  /** The names that it uses, in order of appearance. */
  default Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    Deque<Formula> todo = new ArrayDeque<>(List.of(this));
    while (!todo.isEmpty()) {
      Formula next = todo.pop();
      if (next instanceof Name name) {
        names.add(name.text());
      }
      for (int i = next.operands().size() - 1; i >= 0; i--) {
        todo.push(next.operands().get(i));
      }
    }
    return names;
  }

  private String printWithin(int outerPrecedence) {
    return precedence() < outerPrecedence ? "(" + print() + ")" : print();
  }

  int NEGATION = 3;
  int ATOM = 5;

  /** The infix operators. */
  enum Operator {
    PLUS('+', 1),
    MINUS('-', 1),
    TIMES('*', 2),
    DIVIDE('/', 2),
    POWER('^', 4);

    final char sign;
    final int precedence;

    Operator(char sign, int precedence) {
      this.sign = sign;
      this.precedence = precedence;
    }

    public char sign() {
      return sign;
    }
  }

  /** A finite number that is not negative. */
  record Literal(double value) implements Formula {
    @Override
    public double evaluate(ToDoubleFunction<String> names) {
      return value;
    }

    @Override
    public String print() {
      return value == Math.rint(value) && value < 1e15
          ? Long.toString((long) value)
          : Double.toString(value);
    }

    @Override
    public List<Formula> operands() {
      return List.of();
    }

    @Override
    public int precedence() {
      return ATOM;
    }
  }

  /** An event, a metric or a constant. */
  record Name(String text) implements Formula {
    @Override
    public double evaluate(ToDoubleFunction<String> names) {
      return names.applyAsDouble(text);
    }

    @Override
    public String print() {
      String quote = FormulaParser.isPlainName(text) ? "" : text.contains("'") ? "\"" : "'";
      return quote + text + quote;
    }

    @Override
    public List<Formula> operands() {
      return List.of();
    }

    @Override
    public int precedence() {
      return ATOM;
    }
  }

  /** A leading minus. */
  record Negation(Formula operand) implements Formula {
    @Override
    public double evaluate(ToDoubleFunction<String> names) {
      return -operand.evaluate(names);
    }

    @Override
    public String print() {
      return "-" + operand.printWithin(NEGATION);
    }

    @Override
    public List<Formula> operands() {
      return List.of(operand);
    }

    @Override
    public int precedence() {
      return NEGATION;
    }
  }

  /** Two operands and an operator. */
  record Infix(Operator operator, Formula left, Formula right) implements Formula {
    @Override
    public double evaluate(ToDoubleFunction<String> names) {
      double a = left.evaluate(names);
      double b = right.evaluate(names);
      double result =
          switch (operator) {
            case PLUS -> a + b;
            case MINUS -> a - b;
            case TIMES -> a * b;
            case DIVIDE -> a / b;
            case POWER -> Double.isNaN(a) ? a : Math.pow(a, b); // pow(NaN, 0) would be 1
          };
      return Double.isFinite(result) ? result : Double.NaN;
    }

    @Override
    public String print() {
      boolean power = operator == Operator.POWER; // The one operator that groups to the right.
      return left.printWithin(power ? ATOM : precedence())
          + " "
          + operator.sign
          + " "
          + right.printWithin(power ? NEGATION : precedence() + 1);
    }

    @Override
    public List<Formula> operands() {
      return List.of(left, right);
    }

    @Override
    public int precedence() {
      return operator.precedence;
    }
  }

  /** {@code max} or {@code min} of one or more operands. */
  record Extreme(boolean largest, List<Formula> operands) implements Formula {
    @Override
    public double evaluate(ToDoubleFunction<String> names) {
      double result = largest ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      for (Formula operand : operands) {
        double value = operand.evaluate(names);
        result = largest ? Math.max(result, value) : Math.min(result, value);
      }
      return result;
    }

    @Override
    public String print() {
      return operands.stream()
          .map(Formula::print)
          .collect(Collectors.joining(", ", largest ? "max(" : "min(", ")"));
    }

    @Override
    public int precedence() {
      return ATOM;
    }
  }
}
