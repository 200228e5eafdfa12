package jcollect.collector.linux;

import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import jcollect.events.base.Threads;

/** What the kernel's scheduler knows of our own threads: their affinity and their CPU time. */
public final class Scheduler {
  private static final int CLOCK_THREAD_CPUTIME_ID = 3;
  private static final int MASK_WORDS = 128;

  private Scheduler() {}

  /**
   * Runs work on a thread of its own that is bound to some processors, and waits for it. Our other
   * threads keep their affinity, because the program inherits it.
   */
  public static <T> T onCpus(BitSet cpus, Supplier<T> work) {
    FutureTask<T> task =
        new FutureTask<>(
            () -> {
              Libc.sched_setaffinity(
                  0, MASK_WORDS * 8, Arrays.copyOf(cpus.toLongArray(), MASK_WORDS));
              return work.get();
            });
    Threads.start("bound", task);
    return Threads.result(task);
  }

  /** The calling thread's own time on a processor. */
  public static long cpuNanos() {
    long[] time = new long[2];
    Libc.clock_gettime(CLOCK_THREAD_CPUTIME_ID, time);
    return time[0] * 1_000_000_000 + time[1];
  }

  /** The processors that the calling thread may run on now; empty if the kernel will not say. */
  public static BitSet affinity() {
    long[] mask = new long[MASK_WORDS];
    Libc.sched_getaffinity(0, MASK_WORDS * 8, mask);
    return BitSet.valueOf(mask);
  }

  /** The cpuset: all the processors to which the program could widen its affinity. */
  public static BitSet cpuset() {
    BitSet all = new BitSet();
    all.set(0, MASK_WORDS * Long.SIZE);
    return onCpus(all, Scheduler::affinity);
  }
}
