package jcollect.collector.perf;

import com.carrotsearch.hppc.IntArrayList;
import jcollect.collector.linux.Libc;

/** The descriptors of one event: one for each processor and, when attached, for each thread. */
final class Copies {
  private final Kernel kernel;
  private final IntArrayList fds = new IntArrayList();
  private Reading last = Reading.NOTHING;

  Copies(Kernel kernel) {
    this.kernel = kernel;
  }

  void add(int fd) {
    fds.add(fd);
  }

  void setEnabled(boolean enabled) {
    for (int i = 0; i < fds.size(); i++) {
      Ioctl.setEnabled(fds.get(i), enabled);
    }
  }

  /**
   * Stops this event and starts others, a processor at a time, so that the gap on each is brief.
   */
  void handOverTo(Copies... successors) {
    for (int i = 0; i < fds.size(); i++) {
      Ioctl.setEnabled(fds.get(i), false);
      for (Copies successor : successors) {
        if (i < successor.fds.size()) {
          Ioctl.setEnabled(successor.fds.get(i), true);
        }
      }
    }
  }

  /** The sum over processors. A thread is on one at a time, so the times enabled do not add up. */
  Reading read() {
    Reading sum = Reading.NOTHING;
    long enabled = 0;
    for (int i = 0; i < fds.size(); i++) {
      Reading reading = kernel.read(fds.get(i));
      sum = sum.plus(reading);
      enabled = Math.max(enabled, reading.enabledNanos());
    }
    if (!fds.isEmpty()) {
      last = new Reading(sum.count(), enabled, sum.runningNanos(), sum.lostSamples());
    }
    return last;
  }

  /** What {@link #read} gave last. Reading interrupts every running thread; this does not. */
  Reading last() {
    return last;
  }

  /** The last reading stays. */
  void close() {
    for (int i = 0; i < fds.size(); i++) {
      Libc.close(fds.get(i));
    }
    fds.clear();
  }
}
