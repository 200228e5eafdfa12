package jcollect.analysis.naming;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.analysis.parse.Node;
import jcollect.events.profile.Frame;

/**
 * What a source line that allocates shows of the variables that get the memory.
 *
 * @param line the first of its statement
 * @param statements those on the line, or the one at the call's column
 * @param targets in the order in which they are allocated; empty if the line does not show them
 * @param handsOn whether its routine gives the memory to its caller, who may have a better name
 * @param isMereWrapper whether, besides, its own name for the memory says nothing
 * @param parameter the place of the parameter through which its caller gets the targets, or -1
 * @param isPointerToPointer whether that parameter is one
 */
record Allocation(
    int line,
    List<Node> statements,
    List<String> targets,
    boolean handsOn,
    boolean isMereWrapper,
    int parameter,
    boolean isPointerToPointer) {

  private static final Pattern WRAPPER = Pattern.compile("(?i)alloc|^operator new");

  /** For a call whose source cannot be read. */
  static Allocation unread(Frame frame) {
    boolean wrapper = WRAPPER.matcher(frame.routine()).find();
    return new Allocation(frame.line(), List.of(), List.of(), wrapper, wrapper, -1, false);
  }

  /** What tells it from other statements of its file. */
  List<Object> place() {
    return List.of(line, statements.stream().map(Node::text).toList());
  }

  Stream<Node> nodes() {
    return statements.stream().flatMap(Node::descendants);
  }

  /**
   * Whether, in {@code x = f(v)}, the memory is not what {@code f} gives but a container that is
   * made for it. Takes the library's routines that lie between the statement and the allocator.
   */
  boolean copiesAnArgument(List<String> library) {
    return library.stream().anyMatch(routine -> routine.startsWith("std::"))
        && nodes()
            .filter(
                each ->
                    each.is("call_expression") && (each.isField("value") || each.isField("right")))
            .limit(1)
            .map(call -> call.part(0))
            .filter(called -> called.bare().matches("[\\w:]+"))
            .map(called -> Arguments.shortName(called.bare()))
            .anyMatch(name -> library.stream().noneMatch(routine -> routine.contains(name)));
  }

  /** Whether its targets are fields of what its routine returns. */
  boolean givesWhole() {
    return handsOn
        && !targets.isEmpty()
        && targets.stream().noneMatch(target -> target.equals(Arguments.root(target)));
  }

  /** Those fields, of a variable that is given what the routine returns. */
  List<String> partsOf(String whole) {
    return targets.stream()
        .map(target -> whole + target.substring(Arguments.root(target).length()))
        .toList();
  }
}
