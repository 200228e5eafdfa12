package jcollect.analysis.advice;

import java.util.List;
import java.util.OptionalInt;
import jcollect.analysis.nest.Reference;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Printable;
import jcollect.analysis.source.Syntax;
import jcollect.events.base.Names;
import jcollect.events.profile.Cause;

/** What to do about a finding, in the terms of its source. The suspects are heaviest first. */
final class Remedies {
  private final Rules rules;
  private final HotLoop loop;
  private final Level level;
  private final List<Suspect> suspects;
  private final Walk walk;
  private final String name;
  private final boolean fortran;
  private final LoopChanges changes;

  Remedies(Rules rules, HotLoop loop, Level level, List<Suspect> suspects) {
    this.rules = rules;
    this.loop = loop;
    this.level = level;
    this.suspects = suspects;
    walk = suspects.get(0).walk();
    name =
        Names.list(
            suspects.stream()
                .map(suspect -> loop.nameOf(suspect.walk(), level.lineBytes()))
                .distinct()
                .limit(4)
                .toList(),
            "and");
    fortran = Syntax.of(walk.position.file()) == Syntax.FORTRAN;
    changes = new LoopChanges(loop);
  }

  /** Lines that no allowed tile brings round sooner are being streamed. */
  boolean isPossible() {
    Suspect first = suspects.get(0);
    return first.remedy() != Finding.Remedy.TILE
        || first.cause() != Cause.CAPACITY
        || !rules.forbids(strips());
  }

  String sentence() {
    Suspect first = suspects.get(0);
    return switch (first.remedy()) {
      case INTERCHANGE -> interchange();
      case TILE ->
          first.cause() != Cause.CAPACITY
              ? changes.squareTiles(
                  Strides.ofReturning(loop, level, walk).depth(), Tiles.side(level, walk))
              : changes.strips(
                  strips().depth(),
                  strips().size(),
                  "What is used between two uses of a line then fits in half of "
                      + tiled().name()
                      + ".");
      case TRANSPOSE -> transpose();
      case PAD -> pad();
      case SPLIT -> split();
      case REORDER -> reorder();
      case FUSE ->
          changes.fuse(
              first.partner().orElseThrow(),
              rules.fusionWith(first.partner().orElseThrow()).orElseThrow());
      case SEPARATE ->
          "Separate the threads' data: let each work in a local variable and store it once (in"
              + " OpenMP, "
              + (fortran ? "`!$omp ... reduction`" : "`#pragma omp ... reduction`")
              + "), or give each thread's part of "
              + name
              + " its own "
              + level.lineBytes()
              + "-byte line ("
              + (fortran
                  ? "a leading dimension of "
                      + elementsOfALine()
                      + ", of which only the first element is used"
                  : "`alignas(" + level.lineBytes() + ")` on its type")
              + "). If threads take alternate elements, use `schedule(static)`.";
      case PRIVATISE ->
          "Give each thread its own copy of "
              + name
              + " and combine them at the end, as OpenMP's `reduction` does.";
      case PREFETCH, HUGEPAGES, REUSE, RESTRICT, FLAG ->
          throw new IllegalStateException("no rule of misses gives it");
    };
  }

  private String interchange() {
    String purpose =
        walk.position.file().isEmpty()
            ? "the innermost one runs over neighbouring elements of " + name
            : "the innermost one runs over the "
                + fastest()
                + " subscript of "
                + name
                + ", along which "
                + (fortran ? "Fortran" : "C")
                + " lays it out";
    boolean isKnown =
        loop.source().stream().anyMatch(nest -> nest.alongRows().isPresent())
            || (loop.nest().size() >= 2
                && walk.outerStride().stream()
                    .anyMatch(outer -> outer != 0 && Math.abs(outer) < level.lineBytes()));
    return isKnown
        ? changes.interchange(rules.strides().depth(), purpose)
        : "Reorder the loops so that "
            + purpose
            + ". If their dependences forbid that, store it transposed.";
  }

  private String fastest() {
    return fortran ? "first" : "last";
  }

  private String transpose() {
    String obstacle = rules.strides().obstacle();
    return "Store "
        + name
        + " transposed, so that the subscript which this loop runs over is the "
        + fastest()
        + ", in its declaration and wherever it is used. That pays only if no hotter loop runs the"
        + " other way."
        + (obstacle.isEmpty()
            ? ""
            : " Do not interchange the loops: iterations depend on one another through `"
                + obstacle
                + "`, and the results would change.");
  }

  private String reorder() {
    return loop.candidates(walk, level.lineBytes()).stream()
        .findFirst()
        .map(
            element ->
                "Bring together the iterations that touch neighbouring elements of "
                    + name
                    + ": sort or bucket them by the subscript of `"
                    + Printable.clip(element.text(), 60)
                    + "`, or renumber the elements in the order in which they are first visited."
                    + " That pays only if the order is used many times.")
        .orElse(
            "Store the elements of "
                + name
                + " in the order in which they are visited, in one array. If they are much larger"
                + " than what this loop uses of them, also move the other fields into an array of"
                + " their own.");
  }

  private Tiles strips() {
    return strips(tiled());
  }

  private Tiles strips(Level fitted) {
    return Tiles.strips(loop, fitted, walk, new Evidence(loop, level, suspects).distanceBytes());
  }

  /** A tile that fits L2 mends the last level's misses too, if it is one of the same loop. */
  private Level tiled() {
    return Level.all(loop.load().meter().data()).stream()
        .filter(inner -> inner.index() == 1 && strips(inner).depth() == strips(level).depth())
        .findFirst()
        .orElse(level);
  }

  private String pad() {
    OptionalInt declared =
        loop.source().stream()
            .flatMap(
                nest ->
                    nest.stridedBy(nest.stridedBy(0).isEmpty() ? 1 : 0).stream().map(nest::bytesOf))
            .distinct()
            .reduce((one, other) -> OptionalInt.empty())
            .orElse(OptionalInt.empty());
    int bytes = declared.orElse(walk.elementBytes());
    // A vector does not show what its elements are.
    String amount =
        level.lineBytes()
            + " bytes ("
            + (declared.isEmpty() && walk.widthBytes() > walk.elementBytes()
                ? level.lineBytes() / Double.BYTES
                    + " elements of 8 bytes, or "
                    + level.lineBytes() / Float.BYTES
                    + " of 4"
                : Numbers.of(Math.max(1, level.lineBytes() / bytes), "element")
                    + " of "
                    + Numbers.of(bytes, "byte"))
            + ")";
    String opening =
        "Pad the " + (fortran ? "leading dimension" : "rows") + " of " + name + " by " + amount;
    int depth = walk.isDense(level.lineBytes()) ? 1 : 0;
    long stride = Math.abs(depth == 1 ? walk.outerStride().orElse(0) : walk.stride().orElseThrow());
    // A short inner loop may have been unrolled completely, so that the next one makes the stride.
    boolean overPlanes =
        loop.source().stream()
            .anyMatch(
                nest -> {
                  int mover = nest.stridedBy(0).isEmpty() ? 1 : 0;
                  return nest.stridedBy(mover).stream()
                      .anyMatch(each -> nest.skipsPlanes(each, mover));
                });
    if (overPlanes) {
      return "The stride is a whole plane, so pad the plane. "
          + opening
          + ", and each even dimension between that and this loop's by one element, so that the"
          + " stride is an odd number of lines. The loops keep their bounds.";
    }
    return depth == 1
        ? opening
            + "; if they are separate arrays, start each that much further into its block than the"
            + " one before."
        : opening
            + ", so that the stride is "
            + Numbers.of(stride + level.lineBytes(), "byte")
            + " in place of "
            + Numbers.whole(stride)
            + ". The loops keep their bounds.";
  }

  private String split() {
    long stride = Math.abs(walk.stride().orElseThrow());
    List<String> fields =
        loop.source().stream()
            .flatMap(nest -> nest.elements().stream())
            .map(Reference::field)
            .filter(field -> !field.isEmpty())
            .distinct()
            .toList();
    return "Split the records of "
        + name
        + " ("
        + Numbers.of(stride, "byte")
        + " apart): keep what this loop uses"
        + (fields.isEmpty() ? "" : " (" + LoopChanges.quoted(fields) + ")")
        + " in an array of its own, as "
        + (fortran
            ? "a derived type of arrays in place of an array of derived types"
            : "a struct of arrays in place of an array of structs")
        + "."
        + (fields.isEmpty()
            ? " If they are a matrix's " + (fortran ? "columns" : "rows") + ", store it transposed."
            : "");
  }

  private long elementsOfALine() {
    return level.elements(walk);
  }
}
