package jcollect.analysis.parse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.analysis.source.Syntax;

/**
 * A variable, a field or an element, as an expression names it: {@code g(l)%u(i, j)}.
 *
 * @param path without subscripts, as it is spelled: {@code g%u}, {@code p.x}
 * @param root its first name
 * @param spelling up to its first subscripts
 * @param field the first that follows subscripts, as {@code x} in {@code p[i].x}; or empty
 * @param subscripts the one that varies fastest in memory comes last
 * @param isCalled whether C has it in round brackets: a routine, or an array of unknown layout
 * @param isWrapped whether a macro stands around its name, as in {@code (ARRAY(a))[i]}
 */
public record Designator(
    String path,
    String root,
    String spelling,
    String field,
    List<Node> subscripts,
    boolean isCalled,
    boolean isWrapped) {

  /** Brackets, stars and Fortran's signs make no difference to it. */
  public static Optional<Designator> of(Node given, Syntax syntax) {
    Node node = given.withoutBrackets();
    if (node.is("identifier", "qualified_identifier", "this", "template_function")) {
      return Optional.of(named(node.bare(), false));
    } else if (node.is("pointer_expression") && node.has("*")) {
      return of(node.get("argument"), syntax);
    } else if (node.is("unary_expression") && syntax == Syntax.FORTRAN && isFirstOfOne(node)) {
      return of(node.get("argument"), syntax);
    } else if (node.is("field_expression", "derived_type_member_expression")) {
      String sign = syntax == Syntax.FORTRAN ? "%" : node.has("->") ? "->" : ".";
      return of(node.part(0), syntax).map(whole -> whole.member(sign, node.part(1).bare()));
    } else if (node.is("subscript_expression")) {
      Node array = node.part(0);
      List<Node> subscripts =
          node.find("indices").map(Node::parts).orElseGet(() -> node.all("index"));
      return wrapped(array).or(() -> of(array, syntax)).map(whole -> whole.at(subscripts, false));
    } else if (node.is("call_expression") && node.parts().size() == 2 && !isCast(node)) {
      List<Node> arguments = new ArrayList<>(node.part(1).parts());
      if (syntax == Syntax.FORTRAN) {
        Collections.reverse(arguments);
      }
      return of(node.part(0), syntax).map(whole -> whole.at(arguments, syntax == Syntax.C));
    }
    return Optional.empty();
  }

  /** The grammar reads {@code -a(i)} as an element of {@code -a}. */
  private static boolean isFirstOfOne(Node signed) {
    return signed
        .parent()
        .filter(whole -> whole.is("call_expression", "derived_type_member_expression"))
        .isPresent();
  }

  /** To the grammar, {@code (REAL)(x)} is a call. */
  private static boolean isCast(Node call) {
    return call.part(0).is("parenthesized_expression")
        && call.part(0).bare().matches("\\(([A-Z]\\w*|\\w+_t)\\)");
  }

  private static Designator named(String name, boolean isWrapped) {
    return new Designator(name, name, name, "", List.of(), false, isWrapped);
  }

  private static Optional<Designator> wrapped(Node array) {
    Node call = array.withoutBrackets();
    return Optional.of(call)
        .filter(any -> !call.equals(array) && call.is("call_expression"))
        .map(any -> call.get("arguments").parts())
        .filter(arguments -> arguments.size() == 1 && arguments.get(0).is("identifier"))
        .map(arguments -> named(arguments.get(0).text(), true));
  }

  private Designator member(String sign, String name) {
    return new Designator(
        path + sign + name,
        root,
        isWhole() ? path + sign + name : spelling,
        isWhole() || !field.isEmpty() ? field : name,
        subscripts,
        isCalled,
        isWrapped);
  }

  private Designator at(List<Node> more, boolean calls) {
    List<Node> all = Stream.concat(subscripts.stream(), more.stream()).toList();
    return new Designator(path, root, spelling, field, all, isCalled || calls, isWrapped);
  }

  /** Whether it has neither subscripts nor arguments. */
  public boolean isWhole() {
    return subscripts.isEmpty() && !isCalled;
  }
}
