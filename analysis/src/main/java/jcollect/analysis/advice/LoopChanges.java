package jcollect.analysis.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import jcollect.analysis.nest.Crossing;
import jcollect.analysis.nest.Fusion;
import jcollect.analysis.nest.Header;
import jcollect.analysis.source.Syntax;
import jcollect.events.base.Names;

/** Says how to interchange, tile or fuse one nest: in its own code, where that can be read. */
record LoopChanges(HotLoop loop) {
  private static final String UNCHECKED =
      " Its dependences could not be read from the source, so check first that no iteration needs"
          + " one that would then come later";

  /** Brings the loop at that depth inside all the others. */
  String interchange(int depth, String purpose) {
    String swap =
        depth == 1
            ? "Interchange " + at(0) + " and " + at(1)
            : "Move " + at(depth) + " inside " + at(0);
    boolean skewed =
        loop.source().stream()
            .anyMatch(
                nest ->
                    depth < nest.depths()
                        && nest.header(0).isPresent()
                        && nest.boundsVary(0, depth));
    return preparation(0, depth)
        + swap
        + ", so that "
        + purpose
        + "."
        + (skewed
            ? " The inner bounds depend on "
                + brief(depth)
                + ": rewrite both, so that the same iterations run."
            : "")
        + conditions(0, depth)
        + (hasDirective(depth)
            ? " Its directive may go on the new outer loop only if that one's iterations write"
                + " different elements."
            : "");
  }

  /** Puts tiles of the innermost loop, and of the one at that depth, around the latter. */
  String squareTiles(int depth, long side) {
    return preparation(0, depth)
        + "Tile "
        + at(depth)
        + " and "
        + at(0)
        + " by "
        + side
        + " x "
        + side
        + ": put "
        + overTiles(depth, depth, side)
        + " and, within it, "
        + overTiles(0, depth, side)
        + " outside "
        + brief(depth)
        + ", and "
        + withinTile(depth, depth, side)
        + " and "
        + withinTile(0, depth, side)
        + ". Interchange would only move the stride to another array."
        + declaration()
        + conditions(0, depth)
        + (hasDirective(depth)
            ? " The directive moves to the outermost new loop, with the indexes within it private."
            : "");
  }

  /** Puts tiles of the loop at that depth around the next one out. */
  String strips(int depth, long size, String gain) {
    return preparation(depth, depth + 1)
        + "Tile "
        + at(depth)
        + " by "
        + size
        + ": put "
        + overTiles(depth, depth + 1, size)
        + " outside "
        + at(depth + 1)
        + ", and "
        + withinTile(depth, depth + 1, size)
        + ". "
        + gain
        + declaration()
        + conditions(depth, depth + 1)
        + (hasDirective(depth + 1) ? " The directive stays on " + brief(depth + 1) + "." : "");
  }

  String fuse(HotLoop leader, Fusion fusion) {
    return "Fuse this loop with the one in "
        + leader.where()
        + ": put this body after that one, so that each element is used for both while it is"
        + " cached."
        + (fusion.sameBounds()
            ? ""
            : " Their bounds are not written alike: cover both ranges, and let an `if` keep each"
                + " body to its own.")
        + (fusion.linesBetween() ? " The statements between them go before both." : "")
        + (fusion.isChecked() ? "" : UNCHECKED + ".");
  }

  /** What must be done first if the outer loop has statements beside the inner one. */
  private String preparation(int inner, int outer) {
    Crossing crossing = loop.crossing(inner, outer).orElse(null);
    if (crossing == null) {
      return "";
    }
    List<String> moves = new ArrayList<>();
    if (!crossing.linesBefore().isEmpty()) {
      moves.add(
          "what comes before "
              + brief(inner)
              + " ("
              + lines(crossing.linesBefore())
              + ") into a copy of it ahead of the nest");
    }
    if (!crossing.linesAfter().isEmpty()) {
      moves.add(
          "what follows "
              + brief(inner)
              + " ("
              + lines(crossing.linesAfter())
              + ") into a copy of it after the nest");
    }
    return (crossing.scalars().isEmpty()
            ? ""
            : "Make "
                + quoted(crossing.scalars())
                + (crossing.scalars().size() > 1 ? " arrays" : " an array")
                + ", with an element for each iteration of "
                + brief(outer)
                + (outer > inner + 1 ? " and of those between. " : ". "))
        + (moves.isEmpty()
            ? ""
            : "Split " + brief(outer) + ": move " + String.join(", and ", moves) + ". ");
  }

  private String conditions(int inner, int outer) {
    Crossing crossing = loop.crossing(inner, outer).orElse(null);
    if (crossing == null) {
      return UNCHECKED + ".";
    }
    return (crossing.sums().isEmpty()
            ? ""
            : " The terms of "
                + quoted(crossing.sums())
                + " then come in another order, which can change the rounding.")
        + (crossing.verdict() == Crossing.Verdict.ALLOWED
            ? ""
            : UNCHECKED
                + (crossing.obstacle().isEmpty()
                    ? "."
                    : ", above all through `" + crossing.obstacle() + "`."));
  }

  private String declaration() {
    return Syntax.of(loop.frame.file()) == Syntax.FORTRAN
        ? " Declare each new index as an integer."
        : "";
  }

  private static String lines(SortedSet<Integer> lines) {
    return lines.size() == 1
        ? "line " + lines.first()
        : "lines " + lines.first() + " to " + lines.last();
  }

  static String quoted(List<String> names) {
    return Names.list(names.stream().map(name -> "`" + name + "`").toList(), "and");
  }

  private String overTiles(int depth, int outside, long size) {
    return header(depth)
        .map(
            header ->
                isRectangular(depth, outside)
                    ? "`" + header.overTiles(tileIndex(header), size) + "`"
                    : "a loop `"
                        + tileIndex(header)
                        + "` that goes in steps of "
                        + size
                        + ", in the same direction, over all values that `"
                        + header.index()
                        + "` ever takes,")
        .orElse("a loop over its tiles");
  }

  private String withinTile(int depth, int outside, long size) {
    return isRectangular(depth, outside)
        ? header(depth)
            .map(
                header ->
                    "make line "
                        + loop.nest().get(depth).line()
                        + " `"
                        + header.withinTile(tileIndex(header), size)
                        + "`")
            .orElseThrow()
        : "keep " + brief(depth) + " to those of its iterations that lie in the tile";
  }

  private boolean isRectangular(int depth, int outside) {
    return header(depth).filter(Header::countsUpByOne).isPresent()
        && (depth == outside
            || outside >= loop.nest().size()
            || !loop.source().orElseThrow().boundsVary(depth, outside));
  }

  private String tileIndex(Header header) {
    return loop.source().orElseThrow().tileIndex(header);
  }

  private boolean hasDirective(int depth) {
    return loop.source().stream().anyMatch(nest -> nest.hasDirective(depth));
  }

  private Optional<Header> header(int depth) {
    return loop.source().flatMap(nest -> nest.header(depth));
  }

  private String at(int depth) {
    return brief(depth)
        + (header(depth).isPresent() ? " (line " + loop.nest().get(depth).line() + ")" : "");
  }

  private String brief(int depth) {
    if (depth >= loop.nest().size()) {
      return depth == 0
          ? "the inner loop"
          : depth == 1 ? "the loop around it" : "the next loop outward";
    }
    return header(depth)
        .map(header -> "the `" + header.index() + "` loop")
        .orElse("the loop at line " + loop.nest().get(depth).line());
  }
}
