package jcollect.analysis.nest;

import java.util.List;
import jcollect.analysis.parse.Designator;
import jcollect.analysis.source.Syntax;

/**
 * One use of a variable or of an element.
 *
 * @param name without subscripts: {@code g%u}, {@code p.x}. Fortran's is in lower case.
 * @param root the variable, of which it may be a field
 * @param subscripts the one that varies fastest in memory comes last
 * @param statement which of the body's statements has it
 */
public record Reference(
    Designator place,
    String name,
    String root,
    String text,
    List<Index> subscripts,
    Use use,
    int line,
    int statement) {

  /** A sum, a maximum and their like only accumulate, so their order matters only to rounding. */
  public enum Use {
    READ,
    WRITE,
    /** A write that begins a variable's life. */
    DECLARE,
    ACCUMULATE
  }

  Reference(Designator place, String text, Syntax syntax, Use use, int line, int statement) {
    this(
        place,
        syntax.key(place.path()),
        syntax.key(place.root()),
        text,
        place.subscripts().stream().map(each -> Index.of(each, syntax)).toList(),
        use,
        line,
        statement);
  }

  public boolean writes() {
    return use != Use.READ;
  }

  boolean isScalar() {
    return place.isWhole();
  }

  boolean isCalled() {
    return place.isCalled();
  }

  /** The field of an element that it names, as {@code x} in {@code p[i].x}; or empty. */
  public String field() {
    return place.field();
  }

  /** The name as the source spells it, up to its subscripts. */
  public String spelling() {
    return place.spelling();
  }

  /** Whether a subscript is itself an element, as in {@code x[column[k]]}. */
  public boolean isIndirect() {
    return subscripts.stream().anyMatch(Index::isIndirect);
  }

  boolean mentions(String index) {
    return subscripts.stream().anyMatch(subscript -> subscript.names().contains(index));
  }
}
