package jcollect.readers.binary.elf;

import org.jspecify.annotations.Nullable;

/** A section's bytes, which another thread may still be expanding. */
public final class Arriving {
  private final Cursor all;
  private long ready;
  private boolean hasEnded;
  private @Nullable Malformed failure;

  Arriving(Cursor all) {
    this.all = all;
  }

  /** Bytes that are all there. */
  static Arriving whole(Cursor all) {
    Arriving whole = new Arriving(all);
    whole.end(null);
    return whole;
  }

  /** A new cursor at the start, good only as far as has been awaited. */
  public Cursor start() {
    return all.at(all.position());
  }

  /** Waits for the bytes before an offset, or for all. Throws {@link Malformed} once they fail. */
  public synchronized void await(long offset) {
    boolean interrupted = false;
    while (ready < offset && !hasEnded) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (failure != null) {
      throw failure;
    }
  }

  synchronized void add(int bytes) {
    ready += bytes;
    notifyAll();
  }

  synchronized void end(@Nullable Malformed cause) {
    hasEnded = true;
    failure = cause;
    notifyAll();
  }
}
