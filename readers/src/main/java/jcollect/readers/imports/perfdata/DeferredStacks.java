package jcollect.readers.imports.perfdata;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Holds samples until their user frames arrive. With {@code perf record --call-graph fp,defer} the
 * kernel reads those once, as the thread leaves the kernel, and a cookie ties them to every sample
 * of that stay. Such a sample may also come just after them.
 */
final class DeferredStacks {
  static final int MAX_WAITING = 1_000_000;
  private static final long[] NO_FRAMES = {};

  /** A thread's latest entry into the kernel. */
  private static final class Entry {
    final long cookie;
    final List<Consumer<long[]>> samples = new ArrayList<>();
    long[] userFrames = NO_FRAMES;

    Entry(long cookie) {
      this.cookie = cookie;
    }
  }

  private final IntObjectHashMap<Entry> byThread = new IntObjectHashMap<>();
  private final LongObjectHashMap<Entry> byCookie = new LongObjectHashMap<>();
  private int waiting;
  private long unmatched;

  /** The sample is given its user frames once; none if they never come. */
  void hold(int tid, long cookie, Consumer<long[]> sample) {
    Entry entry = byThread.get(tid);
    if (entry == null || entry.cookie != cookie) {
      if (entry != null) {
        release(entry);
        byCookie.remove(entry.cookie);
      }
      entry = new Entry(cookie);
      byThread.put(tid, entry);
      byCookie.put(cookie, entry);
    }
    entry.samples.add(sample);
    if (++waiting > MAX_WAITING || entry.userFrames.length > 0) {
      release(entry);
    }
  }

  void arrived(long cookie, long[] userFrames) {
    Entry entry = byCookie.get(cookie);
    if (entry != null) {
      entry.userFrames = userFrames;
      release(entry);
    }
  }

  /** Releases the samples that still wait, and returns how many got no user frames in all. */
  long finish() {
    int[] tids = byThread.keys().toArray();
    Arrays.sort(tids);
    for (int tid : tids) {
      release(byThread.get(tid));
    }
    return unmatched;
  }

  private void release(Entry entry) {
    unmatched += entry.userFrames.length == 0 ? entry.samples.size() : 0;
    waiting -= entry.samples.size();
    entry.samples.forEach(sample -> sample.accept(entry.userFrames));
    entry.samples.clear();
  }
}
