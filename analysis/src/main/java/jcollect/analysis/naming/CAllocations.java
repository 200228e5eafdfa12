package jcollect.analysis.naming;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.analysis.parse.Excerpt;
import jcollect.analysis.parse.Node;
import jcollect.analysis.source.Syntax;
import jcollect.events.profile.Frame;

/** Reads C and C++: the statements at a call, and what their routine does with the memory. */
record CAllocations(Excerpt file) implements Allocations {
  @Override
  public Syntax syntax() {
    return Syntax.C;
  }

  @Override
  public Allocation at(Frame frame) {
    List<Node> statements = new ArrayList<>();
    findStatements(file.root, frame.line(), statements);
    List<Node> own =
        statements.stream()
            .filter(each -> frame.column() > 0 && file.covers(each, frame.line(), frame.column()))
            .reduce((outer, inner) -> inner)
            .map(List::of)
            .orElseGet(() -> withoutThoseAround(statements, frame.line()));
    List<String> targets =
        own.stream().flatMap(each -> CTargets.of(each).stream()).distinct().toList();
    int line = own.isEmpty() ? frame.line() : file.lineOf(own.get(0));
    return of(
        line,
        own,
        targets.isEmpty() && own.size() == 1 ? CTargets.ofCopy(own.get(0)) : targets,
        frame);
  }

  /** Those that touch a line, each before any within it. A condition counts as one. */
  private void findStatements(Node node, int line, List<Node> found) {
    if (file.lineOf(node) > line || file.lastLineOf(node) < line) {
      return;
    }
    if (node.is("expression_statement", "declaration", "return_statement", "field_declaration")
        || (node.is("function_declarator") && node.parent().orElseThrow().is("ERROR"))
        || ((node.isField("condition") || node.isField("initializer"))
            && !node.parent().orElseThrow().is("conditional_expression"))) {
      found.add(node);
    }
    node.parts().forEach(part -> findStatements(part, line, found));
  }

  /** A line in a lambda is not that of the statement which has the lambda. */
  private List<Node> withoutThoseAround(List<Node> statements, int line) {
    return statements.stream()
        .filter(
            outer ->
                file.lineOf(outer) == line
                    || statements.stream()
                        .noneMatch(inner -> !inner.equals(outer) && outer.holds(inner)))
        .toList();
  }

  @Override
  public Allocation giving(Allocation statement, List<String> targets, Frame frame) {
    return of(statement.line(), statement.statements(), targets, frame);
  }

  private static Allocation of(int line, List<Node> statements, List<String> targets, Frame frame) {
    String[] scopes = frame.routine().replaceAll("<.*>", "").split("::", -1);
    boolean constructor =
        scopes.length > 1 && scopes[scopes.length - 1].equals(scopes[scopes.length - 2]);
    Optional<Node> routine =
        statements.stream()
            .limit(1)
            .flatMap(Node::ancestors)
            .filter(each -> each.is("function_definition", "lambda_expression"))
            .findFirst();
    boolean returned =
        targets.isEmpty()
            ? statements.stream().anyMatch(each -> each.is("return_statement"))
            : routine.stream()
                .anyMatch(own -> returns(own, statements.get(0), Arguments.root(targets.get(0))));
    boolean mere =
        returned && (targets.isEmpty() || targets.get(0).equals(Arguments.root(targets.get(0))));
    List<Node> parameters = routine.map(CAllocations::parameters).orElse(List.of());
    String root = Arguments.commonRoot(targets);
    for (int place = 0; place < parameters.size() && !mere; place++) {
      Optional<Node> name = parameters.get(place).find("declarator").flatMap(Node::declared);
      if (name.isPresent() && name.get().text().equals(root)) {
        List<Node> around =
            name.get().ancestors().takeWhile(each -> each.type.endsWith("declarator")).toList();
        long stars = around.stream().filter(each -> each.is("pointer_declarator")).count();
        // A pointer that is passed by value, and assigned, is not the caller's.
        if (around.stream().anyMatch(each -> each.is("reference_declarator"))
            || stars > (targets.contains(root) ? 1 : 0)) {
          return new Allocation(line, statements, targets, false, false, place, stars > 1);
        }
      }
    }
    return new Allocation(line, statements, targets, returned || constructor, mere, -1, false);
  }

  private static List<Node> parameters(Node routine) {
    return routine.find("declarator").stream()
        .flatMap(Node::descendants)
        .filter(each -> each.is("parameter_list"))
        .findFirst()
        .map(Node::parts)
        .orElse(List.of());
  }

  /** By itself, or as the first part of what is returned: a smart pointer, or a pair. */
  private static boolean returns(Node routine, Node from, String name) {
    return routine
        .descendants()
        .filter(
            each -> each.is("return_statement") && each.end > from.start && !each.parts().isEmpty())
        .map(each -> CTargets.withoutCasts(each.part(0)))
        .map(
            value ->
                value.is("compound_literal_expression")
                        || (value.is("call_expression") && value.part(0).bare().endsWith(">"))
                    ? value.part(1)
                    : value)
        .flatMap(
            value ->
                value.is("initializer_list", "argument_list")
                    ? value.parts().stream().limit(1)
                    : Stream.of(value))
        .anyMatch(value -> value.text().equals(name));
  }
}
