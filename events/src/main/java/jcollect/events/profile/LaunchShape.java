package jcollect.events.profile;

import java.util.Arrays;
import java.util.List;

/** The range of a kernel's grid or block in each dimension; all 0 if unknown. */
public record LaunchShape(long minX, long maxX, long minY, long maxY, long minZ, long maxZ) {
  public static final LaunchShape NONE = of(0, 0, 0);

  /** The amounts that hold a grid, and a block, in the order of this record's components. */
  static final List<Amount> GRID = sixFrom(Amount.GRID_MIN_X);

  static final List<Amount> BLOCK = sixFrom(Amount.BLOCK_MIN_X);

  private static List<Amount> sixFrom(Amount first) {
    List<Amount> all = List.of(Amount.values());
    return List.copyOf(all.subList(all.indexOf(first), all.indexOf(first) + 6));
  }

  public static LaunchShape of(long x, long y, long z) {
    return new LaunchShape(x, x, y, y, z, z);
  }

  static LaunchShape in(SpanTotal total, List<Amount> amounts) {
    long[] ends = amounts.stream().mapToLong(total::get).toArray();
    return ends[1] <= 0
        ? NONE
        : new LaunchShape(ends[0], ends[1], ends[2], ends[3], ends[4], ends[5]);
  }

  long[] amounts() {
    long[] ends = {minX, maxX, minY, maxY, minZ, maxZ};
    if (maxX == 0) {
      Arrays.fill(ends, SpanTotal.UNKNOWN);
    }
    return ends;
  }

  /** The range that holds both; unknown if either is. */
  public LaunchShape plus(LaunchShape other) {
    return maxX == 0 || other.maxX == 0
        ? NONE
        : new LaunchShape(
            Math.min(minX, other.minX),
            Math.max(maxX, other.maxX),
            Math.min(minY, other.minY),
            Math.max(maxY, other.maxY),
            Math.min(minZ, other.minZ),
            Math.max(maxZ, other.maxZ));
  }

  public boolean varies() {
    return minX != maxX || minY != maxY || minZ != maxZ;
  }

  /** As PGI's runtime writes it: {@code 128}, {@code 32x4094}, {@code 1-64x8}; or empty. */
  public String text() {
    return maxX == 0
        ? ""
        : range(minX, maxX)
            + (maxY > 1 || maxZ > 1 ? "x" + range(minY, maxY) : "")
            + (maxZ > 1 ? "x" + range(minZ, maxZ) : "");
  }

  private static String range(long min, long max) {
    return min == max ? Long.toString(min) : min + "-" + max;
  }
}
