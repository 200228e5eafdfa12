package jcollect.analysis.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.advice.Finding.Remedy;
import jcollect.analysis.nest.Crossing;
import jcollect.analysis.nest.Fusion;
import jcollect.events.profile.Access;
import jcollect.events.profile.Cause;
import org.jspecify.annotations.Nullable;

/** Which remedy, if any, a walk's misses at one level call for. */
final class Rules {
  /**
   * A line that comes round only after nearly all of the loop's data has gone by is being streamed
   * again, as in the next time step. No tile helps that.
   */
  private static final double WITHIN_A_PASS = 0.75;

  /** Two sweeps follow one another if little else is used between them. */
  private static final double BACK_TO_BACK = 1.25;

  /** A single pair of sweeps is how every program sets its data and then uses it. */
  private static final double FEWEST_PASSES_TO_FUSE = 1.5;

  private static final int TRIFLE = 4;

  private final HotLoops loops;
  private final HotLoop loop;
  private final Level level;
  private final long footprintLines;
  private @Nullable Strides strides;

  Rules(HotLoops loops, HotLoop loop, Level level) {
    this.loops = loops;
    this.loop = loop;
    this.level = level;
    footprintLines = HotLoop.footprint(loop.walks) / level.lineBytes();
  }

  List<Suspect> of(Walk walk) {
    List<Suspect> suspects = new ArrayList<>();
    if (level.index() == 0) {
      long sharing = level.misses(walk.counts(), Cause.SHARING);
      suspects.add(
          new Suspect(
              walk,
              Cause.SHARING,
              Remedy.SEPARATE,
              sharing,
              (double) walk.sum(Access::falseWrites)));
      suspects.add(
          new Suspect(
              walk,
              Cause.SHARING,
              Remedy.PRIVATISE,
              sharing,
              (double) walk.sum(Access::trueWrites)));
    }
    long conflicts = level.misses(walk.counts(), Cause.CONFLICT);
    if (walk.stride().isPresent() && isAligned(walk)) {
      suspects.add(new Suspect(walk, Cause.CONFLICT, Remedy.PAD, conflicts, (double) conflicts));
      if (conflictsEndInTiles(walk)) {
        suspects.add(new Suspect(walk, Cause.CONFLICT, Remedy.TILE, conflicts, (double) conflicts));
      }
    }
    long strided = level.misses(walk.counts(), Cause.STRIDE);
    if (wastesLines(walk)) {
      double unused = 1 - walk.usedBytes(level) / level.lineBytes();
      double avoidable =
          Math.min(
              (double) strided,
              unused
                  * (double)
                      (strided
                          + level.misses(walk.counts(), Cause.COLD)
                          + level.misses(walk.counts(), Cause.CAPACITY)));
      strideRemedy(walk)
          .ifPresent(
              remedy -> suspects.add(new Suspect(walk, Cause.STRIDE, remedy, strided, avoidable)));
    }
    // Streaming from the second level into the first is what hardware hides best.
    if (level.index() > 0
        && level.misses(walk.counts(), Cause.CAPACITY) > 0
        && walk.stride().orElse(0) != 0) {
      tiling(walk).ifPresent(suspects::add);
      if (walk.isDense(level.lineBytes())) {
        fusion(walk).ifPresent(suspects::add);
      }
    }
    suspects.removeIf(suspect -> suspect.weight() <= 0);
    return suspects;
  }

  /**
   * Data that nearly fills a cache has conflicts however it is laid out. Padding helps a stride
   * that falls on few sets, or more streams in one set than it has ways.
   */
  private boolean isAligned(Walk walk) {
    if (!walk.isDense(level.lineBytes())) {
      return level.setsReached(walk.stride().orElseThrow()) < level.cache().sets()
          && walk.stride().orElseThrow() != 0;
    }
    long span = level.cache().sets() * level.lineBytes();
    return loop.walks.stream()
                .filter(other -> other.isDense(level.lineBytes()))
                .filter(
                    other ->
                        Math.floorMod(other.lowest() - walk.lowest() + level.lineBytes(), span)
                            <= 2L * level.lineBytes())
                .map(
                    other ->
                        Math.floorDiv(other.lowest() - walk.lowest() + level.lineBytes(), span))
                .distinct()
                .count()
            > level.cache().ways()
        || walk.outerStride().stream()
            .anyMatch(
                outer ->
                    outer != 0
                        && 4 * level.setsReached(outer) <= level.cache().sets()
                        && walk.references() * Math.abs(walk.stride().orElseThrow())
                            < walk.runs() * Math.abs(outer) / 2);
  }

  /**
   * A transposition whose column would fit the first level has only conflicts. Tiles mend those
   * too, if a tile's column fits its sets, and unlike padding they leave the rest of the program
   * alone.
   */
  private boolean conflictsEndInTiles(Walk walk) {
    return level.index() == 0
        && !walk.isDense(level.lineBytes())
        && !wastesLines(walk)
        && level.setsReached(walk.stride().orElseThrow()) * level.cache().ways()
            >= level.elements(walk)
        && loop.source().stream().anyMatch(nest -> nest.alongRows().isPresent())
        && loop.betterOrder().isEmpty()
        && Strides.ofReturning(loop, level, walk).remedy() == Remedy.TILE;
  }

  /** Lines that conflicts throw out early are no sign of a bad order. */
  private boolean wastesLines(Walk walk) {
    return level.misses(walk.counts(), Cause.STRIDE) > level.misses(walk.counts(), Cause.CONFLICT);
  }

  private Optional<Remedy> strideRemedy(Walk walk) {
    if (walk.stride().isEmpty()) {
      // A gather from a table that the next level holds is how sparse codes are meant to work.
      boolean isCheap = level.index() == 0 && !loop.candidates(walk, level.lineBytes()).isEmpty();
      return isCheap ? Optional.empty() : Optional.of(Remedy.REORDER);
    }
    long stride = Math.abs(walk.stride().orElseThrow());
    // Numbers that lie side by side are no records, though their rows may be half empty.
    return stride == 0 || (stride <= walk.widthBytes() && strides().remedy() == Remedy.SPLIT)
        ? Optional.empty()
        : Optional.of(strides().remedy());
  }

  Strides strides() {
    if (strides == null) {
      strides =
          Strides.of(
              loops,
              loop,
              level,
              loop.walks.stream()
                  .filter(
                      walk ->
                          wastesLines(walk)
                              && walk.stride().orElse(0) != 0
                              && TRIFLE * level.misses(walk.counts(), Cause.STRIDE)
                                  >= level.misses(loop.counts(), Cause.STRIDE) / loop.walks.size())
                  .toList());
    }
    return strides;
  }

  /** Whether the source rules out the tiles that these reuses would need. */
  boolean forbids(Tiles tiles) {
    int outer = tiles.depth() + 1;
    return loop.source().stream().anyMatch(nest -> nest.onlyRepeats(outer))
        || loop.crossing(tiles.depth(), outer).stream()
            .anyMatch(
                crossing ->
                    crossing.verdict() == Crossing.Verdict.FORBIDDEN
                        // As in a factorisation: the subscripts are plain, and tie one iteration to
                        // others.
                        || (!crossing.obstacle().isEmpty()
                            && loop.source().orElseThrow().isReadable()));
  }

  Optional<Fusion> fusionWith(HotLoop leader) {
    return loops.fusion(leader, loop);
  }

  private boolean isOwn(Access.Reuse reuse) {
    return loops.at(reuse.previous()).equals(loop);
  }

  private Optional<Suspect> tiling(Walk walk) {
    // As in an all-pairs loop: each element of the outer one goes over the whole array again.
    boolean rescans =
        walk.outerStride().equals(OptionalLong.of(0))
            && loop.source().stream().anyMatch(nest -> nest.runsOverData(1));
    // Without a loop over time steps, whatever comes round again within a call is used again.
    boolean hasNoSteps =
        loop.source().stream()
            .anyMatch(
                nest ->
                    nest.isReadable()
                        && nest.depths() > 1
                        && IntStream.range(0, nest.depths()).allMatch(nest::runsOverData));
    return late(
        walk,
        Remedy.TILE,
        Optional.empty(),
        reuse ->
            isOwn(reuse)
                && reuse.sameCall()
                && (rescans
                    || hasNoSteps
                    || (double) reuse.lines() < WITHIN_A_PASS * (double) footprintLines));
  }

  private Optional<Suspect> fusion(Walk walk) {
    List<Access.Reuse> late = walk.lateReuses(level);
    Optional<HotLoop> usual =
        late.stream()
            .map(reuse -> loops.at(reuse.previous()))
            .distinct()
            .filter(
                other -> Walk.share(late, reuse -> loops.at(reuse.previous()).equals(other)) > 0.75)
            .findFirst();
    if (usual.isEmpty()
        || usual.get().equals(loop)
        || !usual.get().isUsers()
        || !sweepsAlike(usual.get(), walk)
        || fusionWith(usual.get()).isEmpty()) {
      return Optional.empty();
    }
    List<Walk> both = Stream.concat(loop.walks.stream(), usual.get().walks.stream()).toList();
    double most = BACK_TO_BACK * (double) HotLoop.footprint(both) / level.lineBytes();
    return late(
        walk,
        Remedy.FUSE,
        usual,
        reuse -> loops.at(reuse.previous()).equals(usual.get()) && (double) reuse.lines() <= most);
  }

  /** Whether both loops go through the array again and again, once a pass and in one direction. */
  private boolean sweepsAlike(HotLoop other, Walk walk) {
    List<Walk> own = loop.on(walk.array);
    List<Walk> theirs = other.on(walk.array);
    double fetched = (double) own.stream().mapToLong(each -> each.sum(Access::far)).sum();
    double theirFetched = (double) theirs.stream().mapToLong(each -> each.sum(Access::far)).sum();
    return fetched * level.lineBytes() >= FEWEST_PASSES_TO_FUSE * (double) HotLoop.footprint(own)
        && Math.abs(fetched - theirFetched) <= fetched / 4
        && theirs.stream()
            .anyMatch(
                each ->
                    each.isDense(level.lineBytes())
                        && (each.stride().orElseThrow() > 0) == (walk.stride().orElseThrow() > 0));
  }

  private Optional<Suspect> late(
      Walk walk, Remedy remedy, Optional<HotLoop> partner, Predicate<Access.Reuse> curable) {
    List<Access.Reuse> late = walk.lateReuses(level);
    long misses = level.misses(walk.counts(), Cause.CAPACITY);
    List<Access.Reuse> cured = late.stream().filter(curable).toList();
    return cured.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Suspect(
                walk,
                Cause.CAPACITY,
                remedy,
                misses,
                (double) misses * Walk.share(late, curable),
                cured,
                partner));
  }
}
