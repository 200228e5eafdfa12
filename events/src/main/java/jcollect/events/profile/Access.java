package jcollect.events.profile;

import java.util.List;

/**
 * How one instruction of one thread went through one object, in some stretch of a simulated run.
 *
 * @param stack a node that names the object
 * @param bytes the width of the access
 * @param inner the steps from each address to the next
 * @param outer the steps between the starts of runs of the inner stride
 * @param uses for each of {@link Cause#LEVELS}
 * @param far the misses of a fully associative first level, of which the reuses are a sample
 * @param falseWrites those to a line in which another thread had just written other bytes
 * @param trueWrites repeated writes to bytes that another thread had just written
 */
public record Access(
    int context,
    int stack,
    int bytes,
    boolean writes,
    Steps inner,
    Steps outer,
    long lowest,
    long highest,
    List<Use> uses,
    long far,
    long falseWrites,
    long trueWrites,
    List<Reuse> reuses) {
  /** Of so many steps, all but the breaks were of this many bytes. */
  public record Steps(long count, long stride, long breaks) {}

  /** The lines that it fetched into a level, and how many of their bytes were used there. */
  public record Use(long lines, long bytes) {}

  /**
   * Sampled accesses that were alike.
   *
   * @param lines how many other lines the thread had used since this one, rounded down to an eighth
   *     of a power of two; 0 at its first use
   * @param previous the location that fetched the line before
   * @param sameCall whether that was in the same call of the routine
   * @param otherBytes whether that was for other bytes of the line
   */
  public record Reuse(
      long lines, int previous, boolean sameCall, boolean otherBytes, long samples) {}
}
