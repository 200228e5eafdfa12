package jcollect.analysis.advice;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jcollect.analysis.advice.Finding.Remedy;
import jcollect.analysis.nest.Crossing;
import jcollect.analysis.nest.Nest;

/** The one remedy for all of a loop's walks that leave most of each line unused at one level. */
record Strides(Remedy remedy, int depth, String obstacle) {
  /**
   * Takes those walks that have a stride. The depth is that of the loop that should be innermost.
   */
  static Strides of(HotLoops loops, HotLoop loop, Level level, List<Walk> strided) {
    if (loop.betterOrder().isPresent()) {
      return new Strides(Remedy.INTERCHANGE, loop.betterOrder().getAsInt(), "");
    }
    Optional<Walk> returning =
        strided.stream()
            .filter(
                walk ->
                    Walk.share(
                            walk.lateReuses(level),
                            reuse -> reuse.otherBytes() && loops.at(reuse.previous()).equals(loop))
                        > 0.5)
            .max(Comparator.comparingLong(Walk::references));
    Nest nest = loop.source().orElse(null);
    boolean isMatrix =
        nest != null && nest.stridedBy(0).stream().anyMatch(each -> each.field().isEmpty());
    OptionalInt along = nest == null ? OptionalInt.empty() : nest.alongRows();
    // With no loop here that runs along the rows, whatever comes back for them is a caller.
    if (returning.isEmpty() || (isMatrix && along.isEmpty())) {
      return new Strides(isMatrix ? Remedy.TRANSPOSE : Remedy.SPLIT, 0, "");
    }
    return ofReturning(loop, level, returning.get());
  }

  /** For a walk whose lines an outer loop comes back to. */
  static Strides ofReturning(HotLoop loop, Level level, Walk returning) {
    Nest nest = loop.source().orElse(null);
    OptionalInt along = nest == null ? OptionalInt.empty() : nest.alongRows();
    int depth = along.orElse(1);
    Optional<Crossing> crossing = loop.crossing(0, depth);
    if (crossing.isPresent() && crossing.get().verdict() == Crossing.Verdict.FORBIDDEN) {
      return new Strides(Remedy.TRANSPOSE, depth, crossing.get().obstacle());
    }
    boolean turnsOthers =
        (nest != null && along.isPresent())
            ? !nest.stridedBy(depth).isEmpty()
            : loop.walks.stream().anyMatch(other -> wouldTurnStrided(other, returning, level));
    return new Strides(turnsOthers ? Remedy.TILE : Remedy.INTERCHANGE, depth, "");
  }

  /** A transposition: this one runs along rows, and the outer loop takes it to the next. */
  private static boolean wouldTurnStrided(Walk other, Walk strided, Level level) {
    boolean outerMovesLittle =
        other.outerStride().stream().anyMatch(outer -> Math.abs(outer) < level.lineBytes())
            && 4 * other.runs() >= strided.runs();
    return other.isDense(level.lineBytes())
        && 8 * other.references() >= strided.references()
        && !outerMovesLittle;
  }
}
