package jcollect.collector.linux;

/** Waits until one of some descriptors can be read. */
public final class Poll {
  private static final long POLLIN = 1;
  private static final long POLLERR_HUP_NVAL = 0x38;
  private static final long IGNORED_FD = 0xffff_ffffL;

  private final long[] entries;

  public Poll(int... fds) {
    entries = new long[fds.length];
    for (int i = 0; i < fds.length; i++) {
      entries[i] = fds[i] | (POLLIN << 32);
    }
  }

  /** Whether a read would not wait, or the other end has gone. */
  public static boolean isReadable(int fd) {
    return Libc.poll(new Poll(fd).entries, 1, 0) > 0;
  }

  /** A descriptor that hangs up ends the wait once, and is ignored from then on. */
  public void await(int timeoutMillis) {
    if (Libc.poll(entries, entries.length, timeoutMillis) > 0) {
      for (int i = 0; i < entries.length; i++) {
        if (((entries[i] >>> 48) & POLLERR_HUP_NVAL) != 0) {
          entries[i] = IGNORED_FD;
        }
      }
    }
  }
}
