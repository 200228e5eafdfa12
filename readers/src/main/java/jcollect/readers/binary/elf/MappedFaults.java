package jcollect.readers.binary.elf;

/**
 * Makes the error from reading a truncated mapping arrive where it can be caught.
 *
 * <p>HotSpot 17 lets the faulting read return rubbish, and throws its {@link InternalError} only
 * when the thread next returns from the VM's runtime, which may be in quite unrelated code.
 */
public final class MappedFaults {
  /** Not a constant, so that no compiler can expand the allocation below in line. */
  private static volatile byte[][] sink = new byte[0][0];

  private MappedFaults() {}

  /** Throws the pending error, if any: arrays of two dimensions are allocated by the runtime. */
  public static void deliver() {
    sink = new byte[sink.length][0];
  }
}
