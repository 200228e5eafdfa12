package jcollect.collector.perf;

import jcollect.collector.linux.Libc;

/** The requests that an event's descriptor takes; see perf_event_open(2). */
public final class Ioctl {
  private static final long PERF_EVENT_IOC_ENABLE = 0x2400;
  private static final long PERF_EVENT_IOC_DISABLE = 0x2401;
  private static final long PERF_EVENT_IOC_SET_OUTPUT = 0x2405;
  private static final long PERF_EVENT_IOC_ID = 0x8008_2407L;

  private Ioctl() {}

  /** It reaches the copies that threads have inherited, too. */
  public static void setEnabled(int fd, boolean enabled) {
    Libc.ioctl(fd, enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
  }

  /** Sends an event's records to another's ring. Returns 0, or the error number negated. */
  static int setOutput(int fd, int ringOwner) {
    return Libc.ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ringOwner) == 0 ? 0 : -Libc.errno();
  }

  /** The number by which records name the event. */
  public static long id(int fd) {
    long[] id = new long[1];
    Libc.ioctl(fd, PERF_EVENT_IOC_ID, id);
    return id[0];
  }
}
