package jcollect.analysis.nest;

import java.util.Map;
import java.util.Optional;
import jcollect.analysis.parse.CountedFor;
import jcollect.analysis.parse.Node;
import jcollect.analysis.parse.Words;
import jcollect.analysis.source.Syntax;

/**
 * The head of a counted loop.
 *
 * @param opening what comes before the index: {@code for (int } or {@code do 10 }
 * @param comparison as C writes it
 * @param step as written: {@code 1}, {@code -1}, {@code tile}
 */
public record Header(
    Syntax syntax,
    String opening,
    String index,
    Node from,
    String comparison,
    Node to,
    String step) {

  /** Takes any loop. */
  static Optional<Header> of(Node loop, Syntax syntax) {
    return syntax == Syntax.FORTRAN
        ? ofFortran(loop)
        : CountedFor.of(loop).flatMap(parts -> ofC(loop, parts));
  }

  private static Optional<Header> ofC(Node loop, CountedFor parts) {
    return parts
        .step()
        .map(
            step ->
                new Header(
                    Syntax.C,
                    loop.textBefore(parts.index()),
                    parts.index().text(),
                    parts.first(),
                    parts.test(),
                    parts.last(),
                    step));
  }

  private static Optional<Header> ofFortran(Node loop) {
    return loop.parts().stream()
        .filter(each -> each.is("loop_control_expression") && !each.hasError())
        .findFirst()
        .map(
            control ->
                new Header(
                    Syntax.FORTRAN,
                    loop.textBefore(control),
                    control.part(0).text(),
                    control.part(1),
                    "<=",
                    control.part(2),
                    control.parts().size() > 3 ? control.part(3).line() : "1"));
  }

  /** The index as references have it. */
  String key() {
    return syntax.key(index);
  }

  int direction() {
    return step.startsWith("-") ? -1 : 1;
  }

  Index first() {
    return Index.of(from, syntax);
  }

  Index last() {
    return Index.of(to, syntax);
  }

  boolean boundsMention(String name) {
    return first().names().contains(name) || last().names().contains(name);
  }

  boolean hasBoundsOf(Header other) {
    return bounds().equals(other.bounds());
  }

  private String bounds() {
    return syntax.key(String.join(";", from.bare(), comparison, to.bare(), step.replace(" ", "")));
  }

  /** Some text, as it will be so many iterations later. */
  public String ahead(String text, long iterations) {
    String size = step.replaceFirst("^-", "");
    String later =
        index
            + (direction() < 0 ? " - " : " + ")
            + iterations
            + (size.equals("1") ? "" : " * (" + size + ")");
    return new Words(syntax == Syntax.FORTRAN).replace(text, Map.of(key(), later), false);
  }

  /** Whether the two heads below can be written for it. */
  public boolean countsUpByOne() {
    return step.equals("1") && !comparison.startsWith(">");
  }

  /** The head of a loop over its tiles. */
  public String overTiles(String tile, long size) {
    if (syntax == Syntax.FORTRAN) {
      return "do " + tile + " = " + from.line() + ", " + to.line() + ", " + size;
    }
    String declared = opening.stripTrailing().endsWith("(") ? "for (long " : opening;
    return declared
        + tile
        + " = "
        + from.line()
        + "; "
        + tile
        + test()
        + to.line()
        + "; "
        + tile
        + " += "
        + size
        + ")";
  }

  /** Its own head, within one tile. */
  public String withinTile(String tile, long size) {
    String end = tile + " + " + (comparison.equals("<=") ? size - 1 : size);
    String own = to.line();
    return opening
        + index
        + " = "
        + tile
        + (syntax == Syntax.FORTRAN
            ? ", min(" + end + ", " + own + ")"
            : "; " + index + test() + "(" + end + " < " + own + " ? " + end + " : " + own + "); "
                + index + "++)");
  }

  private String test() {
    return comparison.equals("<=") ? " <= " : " < ";
  }
}
