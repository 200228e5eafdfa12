package jcollect.analysis.nest;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.Excerpt;
import jcollect.analysis.parse.Node;
import jcollect.analysis.source.Definition;
import jcollect.analysis.source.Loop;
import jcollect.analysis.source.Outline;
import jcollect.analysis.source.Syntax;

/**
 * Two nests that the source shows to run one straight after the other, and whose bodies could be
 * one.
 *
 * @param sameBounds whether they are written with the same bounds
 * @param linesBetween whether statements stand between them, which could go before both
 * @param isChecked whether their dependences were read, as they are not across routines
 */
public record Fusion(boolean sameBounds, boolean linesBetween, boolean isChecked) {
  private static final Set<String> REDUCTIONS =
      Set.of("sum", "maxval", "minval", "dot_product", "norm2");

  /** Takes two nests of one routine. */
  public static Optional<Fusion> of(Nest first, Nest second) {
    List<Loop> early = first.loops.stream().filter(loop -> !second.loops.contains(loop)).toList();
    List<Loop> late = second.loops.stream().filter(loop -> !first.loops.contains(loop)).toList();
    int depths = early.size();
    if (depths == 0 || depths != late.size() || first.line(0) > second.line(0)) {
      return Optional.empty();
    }
    Loop leader = early.get(depths - 1);
    Loop follower = late.get(depths - 1);
    Body between = new Body(first.outline, first.file, leader.lastLine() + 1, follower.line() - 1);
    Body one = first.bodyOf(leader);
    Body two = second.bodyOf(follower);
    // Fortran writes a function as it does an element, and either may be a clock or a message.
    if (!between.isPlain()
        || !between.references.stream().allMatch(Reference::isScalar)
        || !between.branches.isEmpty()
        || IntStream.range(leader.lastLine() + 1, follower.line())
            .anyMatch(
                line ->
                    first.outline.loopsAround(line).size() > first.depths() - depths
                        && line < follower.firstLine())
        || needsAll(one, between)
        || needsAll(one, two)
        || between.written().stream()
            .anyMatch(name -> one.references.stream().anyMatch(each -> each.name().equals(name)))) {
      return Optional.empty();
    }
    List<Header> ours = headers(first, depths);
    List<Header> theirs = headers(second, depths);
    if (ours.size() < depths || theirs.size() < depths) { // Array statements, say.
      return isPointwise(first) && isPointwise(second)
          ? Optional.of(new Fusion(true, !between.references.isEmpty(), false))
          : Optional.empty();
    }
    for (Reference a : one.references) {
      for (Reference b : two.references) {
        if (a.name().equals(b.name())
            && !a.isScalar()
            && (a.writes() || b.writes())
            && !comesFirst(a, b, ours, theirs, first)) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(
        new Fusion(
            IntStream.range(0, depths).allMatch(i -> ours.get(i).hasBoundsOf(theirs.get(i))),
            !between.references.isEmpty(),
            one.isPlain() && two.isPlain()));
  }

  /** Takes the nests of two routines, their names, and a file that may call both. */
  public static Optional<Fusion> across(
      Nest first, String leader, Nest second, String follower, Outline caller, String file) {
    boolean reduces =
        first.within(first.depths() - 1).stream()
            .anyMatch(each -> each.isScalar() && each.use() == Reference.Use.ACCUMULATE);
    if (reduces || !isPointwise(first) || !isPointwise(second)) {
      return Optional.empty();
    }
    return caller.routines().stream()
            .anyMatch(routine -> callsInTurn(caller, file, routine, leader, follower))
        ? Optional.of(new Fusion(true, false, false))
        : Optional.empty();
  }

  private static boolean callsInTurn(
      Outline outline, String file, Definition routine, String leader, String follower) {
    Syntax syntax = outline.syntax();
    if (IntStream.rangeClosed(routine.line() + 1, routine.lastLine())
        .noneMatch(line -> syntax.key(outline.text(line)).contains(syntax.key(leader)))) {
      return false;
    }
    try {
      Excerpt excerpt = Excerpt.ofBody(outline, file, routine.line(), routine.lastLine());
      Set<Node> later =
          excerpt.usesOf(follower).stream()
              .flatMap(Fusion::statementOf)
              .collect(Collectors.toSet());
      return excerpt.usesOf(leader).stream()
          .flatMap(Fusion::statementOf)
          .flatMap(
              call ->
                  call.parent().orElseThrow().parts().stream()
                      .filter(each -> each.start > call.start)
                      .limit(1))
          .anyMatch(later::contains);
    } catch (Unsupported e) {
      return false;
    }
  }

  private static Stream<Node> statementOf(Node name) {
    return name.ancestors()
        .filter(
            each ->
                each.is(
                    "expression_statement",
                    "declaration",
                    "subroutine_call",
                    "assignment_statement"))
        .limit(1);
  }

  /** From the outermost. */
  private static List<Header> headers(Nest nest, int depths) {
    return IntStream.range(0, depths)
        .mapToObj(i -> nest.header(depths - 1 - i))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Whether it touches each array at one place only, as a stencil does not. */
  private static boolean isPointwise(Nest nest) {
    return nest.elements().stream()
        .filter(each -> !each.isIndirect())
        .collect(
            Collectors.groupingBy(
                Reference::name,
                Collectors.mapping(
                    each -> each.subscripts().stream().map(Index::key).toList(),
                    Collectors.toSet())))
        .values()
        .stream()
        .allMatch(places -> places.size() == 1);
  }

  /** Whether later code reads a scalar that the nest computes, before it has set that itself. */
  private static boolean needsAll(Body nest, Body later) {
    Set<String> computed =
        nest.references.stream()
            .filter(each -> each.isScalar() && each.use() == Reference.Use.ACCUMULATE)
            .map(Reference::name)
            .collect(Collectors.toSet());
    if (nest.statements() > 1) { // In an array statement, a bare name is a whole array.
      nest.references.stream()
          .filter(each -> each.isScalar() && each.writes())
          .forEach(each -> computed.add(each.name()));
    } else if (nest.references.stream()
        .noneMatch(each -> !each.isScalar() && REDUCTIONS.contains(each.name()))) {
      computed.clear();
    } else {
      computed.addAll(nest.written());
    }
    return computed.stream()
        .flatMap(
            name -> later.references.stream().filter(each -> each.name().equals(name)).limit(1))
        .anyMatch(each -> each.use() == Reference.Use.READ);
  }

  /** Whether, in one body, the first would still reach each element no later than the second. */
  private static boolean comesFirst(
      Reference a, Reference b, List<Header> ours, List<Header> theirs, Nest nest) {
    Map<String, String> ourNames = new HashMap<>();
    IntStream.range(0, ours.size())
        .forEach(i -> ourNames.put(theirs.get(i).key(), ours.get(i).key()));
    List<Index> renamed = b.subscripts().stream().map(each -> each.renamed(ourNames)).toList();
    Set<String> indexes = new HashSet<>(nest.indexes());
    Optional<Distance> distance =
        Distance.between(
            a.subscripts(),
            renamed,
            indexes,
            nest.indexesOf(nest.loops),
            nest.changing(ours.size() - 1));
    for (Header header : distance.isEmpty() ? List.<Header>of() : ours) {
      long later =
          distance.get().known().getOrDefault(header.key(), (long) -header.direction())
              * header.direction();
      if (later != 0) {
        return later > 0;
      }
    }
    return true;
  }
}
