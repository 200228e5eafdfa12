package jcollect.analysis.advice;

import java.util.Comparator;
import java.util.List;
import jcollect.events.profile.Access;

/** Which loop to tile, and by how much, so that lines come round while a level still holds them. */
record Tiles(int depth, long size) {
  private static final int FEWEST_ROWS = 4;
  private static final int LONGEST_SIDE = 32;

  /** For a transposition. A tile's column must also fit the sets that its stride falls on. */
  static long side(Level level, Walk walk) {
    long fitting = (long) Math.sqrt(level.cache().bytes() / (4.0 * walk.elementBytes()));
    long column = level.setsReached(walk.stride().orElseThrow()) * level.cache().ways();
    return Math.max(
        level.elements(walk),
        Long.highestOneBit(Math.min(LONGEST_SIDE, Math.min(fitting, column / 4))));
  }

  /**
   * For lines that come round after so many bytes. Half of the cache is left to whatever else goes
   * by.
   */
  static Tiles strips(HotLoop loop, Level level, Walk walk, long distance) {
    double room = level.cache().bytes() / 2.0;
    List<Walk> moving = loop.walks.stream().filter(each -> each.stride().orElse(0) != 0).toList();
    long fetched =
        level.lineBytes() * moving.stream().mapToLong(each -> each.sum(Access::far)).sum();
    // An array may be dense across rows, so a row is the shortest run that a busy walk has.
    Walk rowwise =
        moving.stream()
            .filter(each -> 2 * each.references() >= walk.references())
            .min(Comparator.comparingDouble(each -> rowLength(each, level)))
            .orElse(walk);
    long rows =
        moving.stream()
            .filter(
                each ->
                    each.position.equals(rowwise.position)
                        && each.stride().equals(rowwise.stride()))
            .mapToLong(Walk::runs)
            .max()
            .orElse(1);
    double fetchedByARow = (double) fetched / (double) Math.max(1, rows);
    if ((loop.nest().isEmpty() || loop.nest().size() >= 3)
        && (double) distance > FEWEST_ROWS * fetchedByARow
        && room >= FEWEST_ROWS * fetchedByARow) {
      return new Tiles(1, Long.highestOneBit((long) (room / fetchedByARow)));
    }
    long fitting = (long) (rowLength(rowwise, level) * room / (double) distance);
    return new Tiles(0, Long.highestOneBit(Math.max(level.elements(walk), fitting)));
  }

  /** In iterations. */
  private static double rowLength(Walk walk, Level level) {
    double elements =
        walk.isDense(level.lineBytes())
            ? Math.min(Math.abs(walk.stride().orElseThrow()), walk.widthBytes())
                / (double) walk.elementBytes()
            : 1;
    return (double) (walk.references() * walk.copies)
        * elements
        / (double) Math.max(1, walk.runs());
  }
}
