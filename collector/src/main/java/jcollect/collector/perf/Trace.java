package jcollect.collector.perf;

import java.util.Arrays;
import jcollect.readers.binary.unwind.Unwinder;

/**
 * A stack as runtime addresses, innermost first.
 *
 * @param inKernel whether the first address is the kernel's
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Trace(long[] addresses, Unwinder.Outcome outcome, boolean inKernel) {
  /** Where a thread is of which nothing has been seen. */
  static final Trace UNKNOWN = new Trace(new long[] {0}, Unwinder.Outcome.OUT_OF_REACH, false);

  boolean isTruncated() {
    return outcome == Unwinder.Outcome.NO_INFORMATION || outcome == Unwinder.Outcome.OUT_OF_REACH;
  }

  /** The frames that were on the stack both times, and the routine in which the two part. */
  Trace sharedWith(Trace other) {
    if (isTruncated() || other.isTruncated()) {
      return isTruncated() ? other : this;
    }
    int shared = 0;
    int most = Math.min(addresses.length, other.addresses.length) - 1;
    while (shared < most
        && addresses[addresses.length - 1 - shared]
            == other.addresses[other.addresses.length - 1 - shared]) {
      shared++;
    }
    return new Trace(
        Arrays.copyOfRange(addresses, addresses.length - 1 - shared, addresses.length),
        outcome,
        inKernel && shared == addresses.length - 1);
  }
}
