package jcollect.events.base;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Starts threads that never hold up exit, and waits for what they hand over. */
public final class Threads {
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
