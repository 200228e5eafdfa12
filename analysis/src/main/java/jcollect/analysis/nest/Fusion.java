package jcollect.analysis.nest;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.source.Loop;
import jcollect.analysis.source.Outline;

/**
 * Two nests that the source shows to run one straight after the other, and whose bodies could be
 * one.
 *
 * @param sameBounds whether they are written with the same bounds
 * @param linesBetween whether statements stand between them, which could go before both
 * @param isChecked whether their dependences were read, as they are not across routines
 */
public record Fusion(boolean sameBounds, boolean linesBetween, boolean isChecked) {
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
        || between.statements.stream()
            .anyMatch(each -> each.text().matches("(?i)(else|case|if|end ?if)\\b.*"))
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
      Nest first, String leader, Nest second, String follower, Outline caller) {
    boolean reduces =
        first.within(first.depths() - 1).stream()
            .anyMatch(each -> each.isScalar() && each.use() == Reference.Use.ACCUMULATE);
    if (reduces || !isPointwise(first) || !isPointwise(second)) {
      return Optional.empty();
    }
    Pattern calls =
        Pattern.compile(
            "(?i)\\b"
                + Pattern.quote(leader)
                + "\\b[^;\n]*+[;\n][^;\n]*?\n?[^;\n]*?\\b"
                + Pattern.quote(follower)
                + "\\b");
    int previous = 0;
    for (int line = 1; line <= caller.lineCount(); line++) {
      if (caller.isCode(line) && caller.text(line).length() < LONGEST_CALL) {
        boolean inRoutine =
            caller.routineAt(line).equals(caller.routineAt(previous))
                && caller.routineAt(line).isPresent();
        if (inRoutine && calls.matcher(caller.text(previous) + "\n" + caller.text(line)).find()) {
          return Optional.of(new Fusion(true, false, false));
        }
        previous = line;
      }
    }
    return Optional.empty();
  }

  private static final int LONGEST_CALL = 300;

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
        .filter(each -> each.subscripts().stream().allMatch(text -> !text.contains("(")))
        .collect(
            Collectors.groupingBy(
                Reference::name, Collectors.mapping(Reference::subscripts, Collectors.toSet())))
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
    if (nest.statements.size() > 1) { // In an array statement, a bare name is a whole array.
      nest.references.stream()
          .filter(each -> each.isScalar() && each.writes())
          .forEach(each -> computed.add(each.name()));
    } else if (nest.statements.stream()
        .noneMatch(
            each -> each.text().matches("(?i).*\\b(sum|maxval|minval|dot_product|norm2) ?\\(.*"))) {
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
    List<String> keys = theirs.stream().map(Header::key).toList();
    List<String> renamed =
        b.subscripts().stream()
            .map(
                text ->
                    WORD.matcher(text)
                        .replaceAll(
                            word ->
                                keys.contains(word.group())
                                    ? ours.get(keys.indexOf(word.group())).key()
                                    : word.group()))
            .toList();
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

  private static final Pattern WORD = Pattern.compile("\\w++");
}
