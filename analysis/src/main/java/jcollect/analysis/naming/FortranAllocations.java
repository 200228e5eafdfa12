package jcollect.analysis.naming;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.analysis.parse.Designator;
import jcollect.analysis.parse.Excerpt;
import jcollect.analysis.parse.Node;
import jcollect.analysis.source.FortranStatements;
import jcollect.analysis.source.Outline;
import jcollect.analysis.source.Syntax;
import jcollect.events.profile.Frame;

/** Reads {@code allocate} statements, assignments that allocate, and automatic arrays. */
record FortranAllocations(Outline outline) implements Allocations {
  @Override
  public Syntax syntax() {
    return Syntax.FORTRAN;
  }

  @Override
  public Allocation at(Frame frame) {
    List<FortranStatements.Statement> own =
        outline.statements().stream()
            .filter(each -> each.line() <= frame.line() && frame.line() <= each.lastLine())
            .toList();
    int line = own.isEmpty() ? frame.line() : own.get(0).line();
    List<Node> statements = Excerpt.ofFortran(own).statements();
    List<String> targets =
        statements.stream()
            .flatMap(Node::descendants)
            .flatMap(FortranAllocations::allocated)
            .toList();
    if (!targets.isEmpty()) {
      return of(line, statements, targets);
    }
    String name =
        statements.size() != 1
            ? ""
            : assigned(statements.get(0))
                .orElseGet(() -> String.join(" or ", automatic(statements.get(0), line)));
    return new Allocation(
        line, statements, name.isEmpty() ? List.of() : List.of(name), false, false, -1, false);
  }

  /** To the grammar, {@code allocate} is a function, and {@code type :: a(n)} a range. */
  private static Stream<String> allocated(Node call) {
    return call.is("call_expression") && call.part(0).text().equalsIgnoreCase("allocate")
        ? call.part(1).parts().stream()
            .map(
                item ->
                    item.is("extent_specifier") && item.parts().size() == 2 ? item.part(1) : item)
            .flatMap(item -> Designator.of(item, Syntax.FORTRAN).stream())
            .map(Designator::path)
        : Stream.empty();
  }

  private static Optional<String> assigned(Node statement) {
    return statement.is("assignment_statement")
        ? Designator.of(statement.get("left"), Syntax.FORTRAN)
            .filter(Designator::isWhole)
            .map(place -> place.path() + " or its temporary")
        : Optional.empty();
  }

  /** The local arrays that a declaration shapes. Their order in memory is the compiler's own. */
  private List<String> automatic(Node statement, int line) {
    List<String> attributes =
        statement.parts().stream()
            .filter(each -> each.is("type_qualifier"))
            .map(each -> Syntax.FORTRAN.key(each.bare()))
            .toList();
    if (!statement.is("variable_declaration", "variable_modification")
        || !Collections.disjoint(attributes, List.of("allocatable", "pointer", "parameter"))) {
      return List.of();
    }
    boolean areShaped = attributes.stream().anyMatch(each -> each.startsWith("dimension"));
    List<String> dummies = dummies(line);
    return statement.parts().stream()
        .flatMap(each -> Designator.of(each, Syntax.FORTRAN).stream())
        .filter(
            place ->
                (areShaped || !place.isWhole())
                    && !dummies.contains(Syntax.FORTRAN.key(place.path())))
        .map(Designator::path)
        .toList();
  }

  @Override
  public Allocation giving(Allocation statement, List<String> targets, Frame frame) {
    return of(statement.line(), statement.statements(), targets);
  }

  private Allocation of(int line, List<Node> statements, List<String> targets) {
    int place = dummies(line).indexOf(Syntax.FORTRAN.key(Arguments.commonRoot(targets)));
    return new Allocation(line, statements, targets, false, false, place, false);
  }

  private List<String> dummies(int line) {
    return outline.routineAt(line).stream()
        .flatMap(
            routine ->
                outline.statements().stream()
                    .filter(each -> each.lastLine() >= routine.line())
                    .limit(1))
        .flatMap(head -> Excerpt.ofFortranHead(head).root.descendants())
        .filter(each -> each.is("parameters"))
        .flatMap(list -> list.parts().stream())
        .map(each -> Syntax.FORTRAN.key(each.text()))
        .toList();
  }
}
