package jcollect.analysis.naming;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.analysis.parse.Designator;
import jcollect.analysis.parse.Node;
import jcollect.analysis.source.Syntax;

/** Turns a routine's names for its parameters into its caller's: {@code m->v} into {@code p.v}. */
final class Arguments {
  private static final Pattern ROOT = Pattern.compile("\\w++");

  private Arguments() {}

  static String root(String target) {
    Matcher found = ROOT.matcher(target);
    return found.lookingAt() ? found.group() : target;
  }

  /** The one variable that all the targets are, or are parts of; or empty. */
  static String commonRoot(List<String> targets) {
    List<String> roots = targets.stream().map(Arguments::root).distinct().toList();
    return roots.size() == 1 ? roots.get(0) : "";
  }

  /** A routine's name without its scopes, its object and its template's arguments. */
  static String shortName(String routine) {
    return routine.replaceAll("<.*>", "").replaceFirst(".*(::|\\.|->)", "");
  }

  /**
   * What a call makes of its callee's targets. Empty unless the statement calls it once, and with a
   * variable in that place. A type-bound call has an argument that its list does not show, and so
   * does not count.
   */
  static List<String> renamed(Allocation callee, String routine, Allocation caller, Syntax syntax) {
    String name = syntax.key(shortName(routine));
    List<Node> calls =
        caller
            .nodes()
            .filter(
                each -> each.is("call_expression", "subroutine_call") && each.parts().size() == 2)
            .filter(call -> syntax.key(shortName(call.part(0).bare())).equals(name))
            .toList();
    if (calls.size() != 1 || callee.parameter() >= calls.get(0).part(1).parts().size()) {
      return List.of();
    }
    Node actual = calls.get(0).part(1).part(callee.parameter());
    String sign = actual.is("pointer_expression") ? actual.get("operator").text() : "";
    return Designator.of(sign.isEmpty() ? actual : actual.part(0), syntax)
        .filter(place -> !place.isCalled())
        .stream()
        .flatMap(
            place ->
                callee.targets().stream()
                    .map(target -> target.substring(root(target).length()))
                    .map(
                        rest ->
                            switch (sign) {
                              case "&" ->
                                  callee.isPointerToPointer()
                                      ? rest
                                      : rest.replaceFirst("^->", ".");
                              case "*" -> rest.replaceFirst("^\\.", "->");
                              default -> rest;
                            })
                    .map(rest -> place.path() + rest))
        .toList();
  }
}
