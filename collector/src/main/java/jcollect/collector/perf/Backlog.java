package jcollect.collector.perf;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import jcollect.collector.record.Later;
import jcollect.events.base.Threads;
import jcollect.readers.recording.Recording;

/**
 * What the thread that empties the rings has left for the thread that writes. When it is full the
 * former waits, and the kernel drops samples and says so: memory stays bounded.
 */
final class Backlog implements Later {
  private static final int ROOM_BYTES = 32 << 20;
  private static final int ENTRY_BYTES = 128;
  private static final int BATCH_BYTES = 1 << 20;

  private final Recording recording;
  private final Contexts contexts;
  private final BlockingQueue<Batch> batches = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(ROOM_BYTES);
  private List<Runnable> pending = new ArrayList<>();
  private int pendingBytes;

  /** Entries in order, with the time up to which the run has been followed. */
  record Batch(List<Runnable> entries, int bytes, long timeNanos, boolean last) {}

  Backlog(Recording recording, Contexts contexts) {
    this.recording = recording;
    this.contexts = contexts;
  }

  @Override
  public void write(Entry entry) {
    add(() -> entry.writeTo(recording, contexts), 0);
  }

  void add(Runnable entry, int words) {
    pending.add(entry);
    pendingBytes += ENTRY_BYTES + 8 * words;
    if (pendingBytes >= BATCH_BYTES) {
      handOver(0, false);
    }
  }

  void handOver(long timeNanos, boolean last) {
    room.acquireUninterruptibly(pendingBytes);
    batches.add(new Batch(pending, pendingBytes, timeNanos, last));
    pending = new ArrayList<>();
    pendingBytes = 0;
  }

  Batch next(Future<?> follower) {
    Batch batch = Threads.next(batches, follower);
    room.release(batch.bytes());
    return batch;
  }

  /** Nothing more will be taken, so no one must wait for room. */
  void abandon() {
    batches.clear();
    room.release(Integer.MAX_VALUE / 2);
  }
}
