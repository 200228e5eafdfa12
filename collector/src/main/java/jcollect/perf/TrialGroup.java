package jcollect.perf;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import jcollect.linux.Libc;

/** A group of events on the calling thread, to see whether they open and what they count. */
public final class TrialGroup implements AutoCloseable {
  private final Kernel kernel;
  private final IntArrayList fds = new IntArrayList();

  public TrialGroup(Kernel kernel) {
    this.kernel = kernel;
  }

  /** Returns 0, or the error number with which the kernel refused to add the event. */
  public int add(PerfAttr attr) {
    int fd =
        fds.isEmpty()
            ? kernel.open(attr.with(PerfAttr.DISABLED), Kernel.ANY_CPU, Kernel.NO_GROUP)
            : kernel.open(attr, Kernel.ANY_CPU, fds.get(0));
    if (fd >= 0) {
      fds.add(fd);
    }
    return Math.max(0, -fd);
  }

  /** Counts during the work, and returns each event's reading since it was added. */
  public List<Reading> count(Runnable work) {
    OpenEvents.setEnabled(fds.get(0), true);
    work.run();
    OpenEvents.setEnabled(fds.get(0), false);
    List<Reading> readings = new ArrayList<>();
    for (int fd : fds.toArray()) {
      readings.add(kernel.read(fd));
    }
    return readings;
  }

  @Override
  public void close() {
    for (int fd : fds.toArray()) {
      Libc.close(fd);
    }
  }
}
