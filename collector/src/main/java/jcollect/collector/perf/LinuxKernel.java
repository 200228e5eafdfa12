package jcollect.collector.perf;

import jcollect.collector.linux.Libc;
import jcollect.events.base.Host;
import jcollect.readers.perf.PerfAttr;

/** The kernel that we run on. */
public final class LinuxKernel implements Kernel {
  private static final long PERF_FLAG_FD_CLOEXEC = 8;

  @Override
  public int openOn(int tid, PerfAttr attr, int cpu, int groupFd) {
    long perfEventOpen = Host.isArm() ? 241 : 298;
    long fd = Libc.syscall(perfEventOpen, attr.bytes(), tid, cpu, groupFd, PERF_FLAG_FD_CLOEXEC);
    return fd < 0 ? -Libc.errno() : (int) fd;
  }

  @Override
  public Reading read(int fd) {
    long[] values = new long[4];
    if (Libc.read(fd, values, 8L * values.length) < 0) {
      throw new IllegalStateException("cannot read a counter: " + Libc.reason(Libc.errno()));
    }
    return new Reading(values[0], values[1], values[2], values[3]);
  }
}
