package jcollect.analysis.naming;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a routine's names for its parameters into its caller's: {@code m->v} into {@code p.v}. */
final class Arguments {
  private static final Pattern ROOT = Pattern.compile("\\w++");
  private static final Pattern VARIABLE =
      Pattern.compile("([&*]?)\\s*+([A-Za-z_]\\w*+(?:(?:\\.|->|%)\\w++)*+)");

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

  /**
   * What a call makes of its callee's targets. Empty unless the statement calls it once, and with a
   * variable in that place.
   */
  static List<String> renamed(Allocation callee, String routine, Allocation caller, Syntax syntax) {
    String name = routine.replaceAll("<.*>", "").replaceFirst(".*::", "");
    List<MatchResult> calls =
        Pattern.compile(
                "(?<!\\w)" + Pattern.quote(name) + "\\s*+(?:<[^;()]*>)?\\(",
                syntax == Syntax.FORTRAN ? Pattern.CASE_INSENSITIVE : 0)
            .matcher(caller.text())
            .results()
            .toList();
    // A type-bound call has an argument that its list does not show.
    if (calls.size() != 1
        || caller.text().substring(0, calls.get(0).start()).stripTrailing().endsWith("%")) {
      return List.of();
    }
    List<String> actuals = Brackets.split(caller.text().substring(calls.get(0).end()), ',');
    String actual = callee.parameter() < actuals.size() ? actuals.get(callee.parameter()) : "";
    Matcher variable =
        VARIABLE.matcher(
            syntax == Syntax.FORTRAN ? Allocation.withoutGroups(actual, '(', ')') : actual);
    if (!variable.matches()) {
      return List.of();
    }
    return callee.targets().stream()
        .map(target -> target.substring(root(target).length()))
        .map(
            rest ->
                switch (variable.group(1)) {
                  case "&" -> callee.isPointerToPointer() ? rest : rest.replaceFirst("^->", ".");
                  case "*" -> rest.replaceFirst("^\\.", "->");
                  default -> rest;
                })
        .map(rest -> variable.group(2) + rest)
        .toList();
  }
}
