package jcollect.analysis.nest;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One use of a variable or of an element.
 *
 * @param name without subscripts: {@code g%u}, {@code p.x}. Fortran's is in lower case.
 * @param subscripts the one that varies fastest in memory comes last
 * @param isCalled whether C has it in round brackets: a routine, or an array of unknown layout
 * @param statement which of the body's statements has it
 */
public record Reference(
    String name,
    String text,
    List<String> subscripts,
    boolean isCalled,
    Use use,
    int line,
    int statement) {
  /** A sum, a maximum and their like only accumulate, so their order matters only to rounding. */
  public enum Use {
    READ,
    WRITE,
    ACCUMULATE
  }

  public boolean writes() {
    return use != Use.READ;
  }

  boolean isScalar() {
    return subscripts.isEmpty() && !isCalled;
  }

  /** The variable, of which it may be a field. */
  String root() {
    return name.split("[.%-]", 2)[0];
  }

  /** The field of an element that it names, as {@code x} in {@code p[i].x}; or empty. */
  public String field() {
    Matcher found = FIELD.matcher(text);
    return !subscripts.isEmpty() && found.find() ? found.group(1) : "";
  }

  /** The name as the source spells it, up to its subscripts. */
  public String spelling() {
    return text.split("[\\[(]", 2)[0].strip();
  }

  /** Whether a subscript is itself an element, as in {@code x[column[k]]}. */
  public boolean isIndirect() {
    return subscripts.stream().anyMatch(subscript -> ELEMENT.matcher(subscript).find());
  }

  boolean mentions(String index) {
    return subscripts.stream().anyMatch(subscript -> Body.mentions(subscript, index));
  }

  private static final Pattern FIELD = Pattern.compile("[\\])] ?(?:\\.|->|%) ?(\\w++)");
  private static final Pattern ELEMENT = Pattern.compile("\\w ?[\\[(]");
}
