package jcollect.events.formula;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Recursive descent over this grammar.
 *
 * <pre>
 * sum     = product { ("+" | "-") product }
 * product = signed { ("*" | "/") signed }
 * signed  = ("-" | "+") signed | atom [ "^" signed ]
 * atom    = number | name | quoted name | "(" sum ")" | ("min" | "max") "(" sum { "," sum } ")"
 * </pre>
 */
public final class FormulaParser {
  public static final int MAX_NESTING = 100;
  public static final int MAX_OPERANDS = 1000;

  private final String text;
  private int at;
  private int nesting;
  private int operands;

  private FormulaParser(String text) {
    this.text = text;
  }

  /** Parses a whole formula, or throws a {@link FormulaError}. */
  public static Formula parse(String text) {
    FormulaParser parser = new FormulaParser(text);
    Formula formula = parser.sum();
    if (parser.skipBlanks()) {
      throw parser.unexpected("an operator");
    }
    return formula;
  }

  /** Whether a name needs no quotes. */
  public static boolean isPlainName(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (!isNamePart(name.charAt(i))) {
        return false;
      }
    }
    return !name.isEmpty() && !isNumberPart(name.charAt(0));
  }

  private Formula sum() {
    return chain(true, Formula.Operator.PLUS, Formula.Operator.MINUS);
  }

  private Formula product() {
    return chain(false, Formula.Operator.TIMES, Formula.Operator.DIVIDE);
  }

  private Formula chain(boolean ofProducts, Formula.Operator one, Formula.Operator other) {
    Formula left = ofProducts ? product() : signed();
    while (true) {
      Formula.Operator operator = take(one.sign) ? one : take(other.sign) ? other : null;
      if (operator == null) {
        return left;
      }
      left = new Formula.Infix(operator, left, ofProducts ? product() : signed());
    }
  }

  private Formula signed() {
    if (nesting++ > MAX_NESTING) {
      throw new FormulaError(at, "it is nested too deep: the limit is " + MAX_NESTING + " levels");
    }
    Formula result;
    if (take('-')) {
      result = new Formula.Negation(signed());
    } else if (take('+')) {
      result = signed();
    } else {
      result = atom();
      if (take('^')) {
        result = new Formula.Infix(Formula.Operator.POWER, result, signed());
      }
    }
    nesting--;
    return result;
  }

  private Formula atom() {
    if (take('(')) {
      Formula inner = sum();
      expectClosing();
      return inner;
    }
    if (++operands > MAX_OPERANDS) {
      throw new FormulaError(at, "it is too long: the limit is " + MAX_OPERANDS + " operands");
    }
    char first = skipBlanks() ? text.charAt(at) : ' ';
    if (first == '\'' || first == '"') {
      return quoted(first);
    }
    if (isNumberPart(first)) {
      return number();
    }
    if (!isNamePart(first)) {
      throw unexpected("a number, a name or '('");
    }
    int start = at;
    while (at < text.length() && isNamePart(text.charAt(at))) {
      at++;
    }
    String name = text.substring(start, at);
    return take('(') ? call(name, start) : new Formula.Name(name);
  }

  private Formula call(String name, int start) {
    boolean largest = name.equalsIgnoreCase("max");
    if (!largest && !name.equalsIgnoreCase("min")) {
      throw new FormulaError(start, name + " is no function: there are min and max");
    }
    List<Formula> arguments = new ArrayList<>();
    do {
      arguments.add(sum());
    } while (take(','));
    expectClosing();
    return new Formula.Extreme(largest, List.copyOf(arguments));
  }

  private Formula quoted(char quote) {
    int end = text.indexOf(quote, at + 1);
    if (end <= at + 1) {
      throw new FormulaError(at, end < 0 ? "this quote is never closed" : "the name is empty");
    }
    String name = text.substring(at + 1, end);
    at = end + 1;
    return new Formula.Name(name);
  }

  private Formula number() {
    int start = at;
    while (at < text.length() && (isNamePart(text.charAt(at)) || isExponentSign())) {
      at++;
    }
    String digits = text.substring(start, at);
    try {
      // BigDecimal takes plain decimal numbers only, where parseDouble would take "1f" too.
      double value = new BigDecimal(digits).doubleValue();
      if (Double.isFinite(value)) {
        return new Formula.Literal(value);
      }
      throw new FormulaError(start, digits + " is too large");
    } catch (NumberFormatException e) {
      throw new FormulaError(start, digits + " is not a number");
    }
  }

  private boolean isExponentSign() {
    return "+-".indexOf(text.charAt(at)) >= 0 && "eE".indexOf(text.charAt(at - 1)) >= 0;
  }

  private void expectClosing() {
    if (!take(')')) {
      throw unexpected("an operator or ')'");
    }
  }

  private FormulaError unexpected(String wanted) {
    if (!skipBlanks()) {
      return new FormulaError(at, "it ends where " + wanted + " should follow");
    }
    String found = Character.toString(text.codePointAt(at));
    String hint =
        found.equals(",")
            ? " (numbers take a decimal point, and no separators)"
            : found.charAt(0) > '~' ? " (it is a typographic sign: type the plain one)" : "";
    return new FormulaError(at, "'" + found + "' stands where " + wanted + " should" + hint);
  }

  private boolean take(char wanted) {
    boolean found = skipBlanks() && text.charAt(at) == wanted;
    if (found) {
      at++;
    }
    return found;
  }

  /** Returns whether any text is left. */
  private boolean skipBlanks() {
    while (at < text.length()
        && (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at)))) {
      at++;
    }
    return at < text.length();
  }

  private static boolean isNumberPart(char c) {
    return (c >= '0' && c <= '9') || c == '.';
  }

  private static boolean isNamePart(char c) {
    return isNumberPart(c) || c == '_' || Character.isLetter(c);
  }
}
