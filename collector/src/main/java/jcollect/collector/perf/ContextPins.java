package jcollect.collector.perf;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.cursors.ObjectCursor;
import java.nio.ByteBuffer;
import java.util.List;
import jcollect.collector.linux.Libc;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.RecordDecoder;

/**
 * Keeps short threads from carrying off their creator's samples, on kernels before 6.12.
 *
 * <p>When a processor switches between two threads whose events are clones, the kernel swaps the
 * events instead of stopping and starting them. A thread that then exits takes along its creator's
 * progress towards the next sample, and a routine that keeps starting threads is never sampled. But
 * a new thread's events count as clones only if it inherited all its creator's. So each thread that
 * creates others is given a "pin": an event that is not inherited, and never enabled.
 */
final class ContextPins {
  /** They must leave descriptors for reading binaries. */
  private static final int MOST_THREADS = 400;

  private final Kernel kernel;
  private final List<PerfAttr> pins;
  private final IntObjectHashMap<int[]> fdsByThread = new IntObjectHashMap<>();

  /**
   * Before Linux 6.2, a thread's software and hardware events are cloned apart: each needs a pin.
   */
  ContextPins(Kernel kernel, List<PerfAttr> pins) {
    this.kernel = kernel;
    this.pins = pins;
  }

  /** Takes a record of any kind. A new process is pinned before it is known to create anything. */
  void notice(ByteBuffer bytes, int at) {
    int type = bytes.getInt(at);
    if (type == RecordDecoder.PERF_RECORD_FORK) {
      pin(bytes.getInt(at + 20));
      if (bytes.getInt(at + 8) != bytes.getInt(at + 12)) {
        pin(bytes.getInt(at + 16));
      }
    } else if (type == RecordDecoder.PERF_RECORD_EXIT) {
      int[] fds = fdsByThread.remove(bytes.getInt(at + 16));
      if (fds != null) {
        close(fds);
      }
    }
  }

  /** Takes a thread's ID, or 0 for the calling thread. One that has gone is passed over. */
  void pin(int tid) {
    if (fdsByThread.containsKey(tid) || fdsByThread.size() >= MOST_THREADS) {
      return;
    }
    int[] fds = new int[pins.size()];
    for (int i = 0; i < fds.length; i++) {
      fds[i] =
          kernel.openOn(tid, pins.get(i).with(PerfAttr.DISABLED), Kernel.ANY_CPU, Kernel.NO_GROUP);
    }
    if (fds[0] >= 0) {
      fdsByThread.put(tid, fds);
    } else {
      close(fds);
    }
  }

  void close() {
    for (ObjectCursor<int[]> fds : fdsByThread.values()) {
      close(fds.value);
    }
    fdsByThread.clear();
  }

  private static void close(int[] fds) {
    for (int fd : fds) {
      if (fd >= 0) {
        Libc.close(fd);
      }
    }
  }
}
