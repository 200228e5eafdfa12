package jcollect.collector.perf;

import java.util.BitSet;
import jcollect.collector.linux.Scheduler;
import jcollect.readers.perf.PerfAttr;

/** The calls whose answers depend on the processor. Tests stand in for other processors here. */
public interface Kernel {
  int ANY_CPU = -1;
  int NO_GROUP = -1;

  /** Opens an event on the calling thread. Returns its descriptor, or the error number negated. */
  default int open(PerfAttr attr, int cpu, int groupFd) {
    return openOn(0, attr, cpu, groupFd);
  }

  /** Like {@link #open}, on any thread; 0 is the calling one. */
  int openOn(int tid, PerfAttr attr, int cpu, int groupFd);

  Reading read(int fd);

  /** All the processors to which the program could widen its affinity. */
  default BitSet cpuset() {
    return Scheduler.cpuset();
  }
}
