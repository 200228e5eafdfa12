package jcollect.linux;

import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import jcollect.base.UserError;

/**
 * Threads for work that changes a thread's own state in the kernel, or that must not hold up exit.
 */
public final class Threads {
  private static final int CLOCK_THREAD_CPUTIME_ID = 3;
  private static final int MASK_WORDS = 128;
  private static final long MEMORY_PAUSE_NANOS = 50_000_000;

  private Threads() {}

  public static Thread start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    try {
      thread.start();
    } catch (OutOfMemoryError e) {
      throw new UserError(
          "cannot start a thread",
          "the limit on processes or on address space is reached",
          "raise ulimit -u or -v, or the job's limit on tasks");
    }
    return thread;
  }

  /** For a thread that must not die of a full heap: the recording will, and gives up its memory. */
  public static void awaitMemory() {
    LockSupport.parkNanos(MEMORY_PAUSE_NANOS);
  }

  /** The next item that a thread hands over. If that dies first, throws what it threw. */
  public static <T> T next(BlockingQueue<T> items, Future<?> producer) {
    try {
      while (true) {
        boolean done = producer.isDone();
        T item = items.poll(done ? 0 : 1, TimeUnit.SECONDS);
        if (item != null) {
          return item;
        } else if (done) {
          result(producer);
          throw new IllegalStateException("a thread ended without saying so");
        }
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException("nothing interrupts our threads", e);
    }
  }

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
    start("bound", task);
    return result(task);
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
    return onCpus(all, Threads::affinity);
  }

  /** Waits for a result, and throws what its thread threw. */
  public static <T> T result(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException("nothing interrupts our threads", e);
    }
  }
}
