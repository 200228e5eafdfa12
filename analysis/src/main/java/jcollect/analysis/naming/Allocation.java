package jcollect.analysis.naming;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.analysis.source.Outline;
import jcollect.analysis.source.Outlines;
import jcollect.events.profile.Frame;

/**
 * What a source line that allocates shows of the variables that get the memory.
 *
 * @param line the first of its statement
 * @param targets in the order in which they are allocated; empty if the line does not show them
 * @param handsOn whether its routine gives the memory to its caller, who may have a better name
 * @param isMereWrapper whether, besides, its own name for the memory says nothing
 * @param text the statement's, without comments
 * @param parameter the place of the parameter through which its caller gets the targets, or -1
 * @param isPointerToPointer whether that parameter is one
 */
record Allocation(
    int line,
    List<String> targets,
    boolean handsOn,
    boolean isMereWrapper,
    String text,
    int parameter,
    boolean isPointerToPointer) {
  /** Lines that are longer, and routines' lines beyond so many, are not looked at. */
  static final int LONGEST_STATEMENT = 2000;

  static final int MOST_LINES = 200;

  private static final Pattern ASSIGNED_CALL =
      Pattern.compile("^[^(]*=\\s*+(?:\\w++::)*+(\\w++)\\s*+\\(");
  private static final Pattern WRAPPER = Pattern.compile("(?i)alloc|^operator new");

  /** The same statement, once its callee has shown which of its arguments get the memory. */
  Allocation giving(List<String> renamed, Frame frame, Outline outline) {
    return Syntax.of(frame.file()) == Syntax.FORTRAN
        ? FortranAllocations.of(outline, line, text, renamed)
        : CAllocations.of(outline, frame, line, text, renamed);
  }

  /**
   * Whether, in {@code x = f(v)}, the memory is not what {@code f} gives but a container that is
   * made for it. Takes the library's routines that lie between the statement and the allocator.
   */
  boolean copiesAnArgument(List<String> library) {
    Matcher call = ASSIGNED_CALL.matcher(text);
    return library.stream().anyMatch(routine -> routine.startsWith("std::"))
        && call.find()
        && library.stream().noneMatch(routine -> routine.contains(call.group(1)));
  }

  /** Whether its targets are fields of what its routine returns. */
  boolean givesWhole() {
    return handsOn
        && !targets.isEmpty()
        && targets.stream().allMatch(target -> target.matches("\\w++(\\.|->).*"));
  }

  /** Those fields, of a variable that is given what the routine returns. */
  List<String> partsOf(String whole) {
    return targets.stream()
        .map(target -> whole + target.substring(Arguments.root(target).length()))
        .toList();
  }

  static Allocation at(Frame frame, Outlines outlines) {
    Optional<Outline> outline = outlines.of(frame.file());
    if (outline.isEmpty()) {
      boolean wrapper = WRAPPER.matcher(frame.routine()).find();
      return new Allocation(frame.line(), List.of(), wrapper, wrapper, "", -1, false);
    }
    return Syntax.of(frame.file()) == Syntax.FORTRAN
        ? FortranAllocations.at(outline.get(), frame)
        : CAllocations.at(outline.get(), frame);
  }

  /** {@code g%u} for {@code g(l)%u(0:n)}. */
  static String withoutGroups(String text, char opener, char closer) {
    StringBuilder kept = new StringBuilder();
    int depth = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      depth += c == opener ? 1 : 0;
      if (depth == 0) {
        kept.append(c);
      }
      depth -= c == closer && depth > 0 ? 1 : 0;
    }
    return kept.toString();
  }
}
