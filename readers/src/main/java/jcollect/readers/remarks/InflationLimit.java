package jcollect.readers.remarks;

/** How far compressed remarks may grow. */
final class InflationLimit {
  static final String EXCEEDED = "it inflates to more than 64 MB and 500 times its size";

  private InflationLimit() {}

  static long of(long packedBytes) {
    return Math.max(64L << 20, 500 * packedBytes);
  }
}
