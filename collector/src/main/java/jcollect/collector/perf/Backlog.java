package jcollect.collector.perf;

import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import jcollect.collector.record.Later;
import jcollect.events.base.Threads;
import jcollect.events.profile.SpanSite;
import jcollect.readers.binary.unwind.Unwinder;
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
  private final StackWriter writer;
  private final Contexts contexts;
  private final BlockingQueue<Batch> batches = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(ROOM_BYTES);
  private List<Runnable> pending = new ArrayList<>();
  private Samples samples = new Samples();
  private int pendingBytes;

  /** Entries in order, with the time up to which the run has been followed. */
  record Batch(List<Runnable> entries, int bytes, long timeNanos, boolean last) {}

  /**
   * A batch's samples, packed so that the backlog holds some seconds of a large node's. It stands
   * among the entries once for each, and writes the next whenever it is run.
   */
  private final class Samples implements Runnable {
    static final int HEADER_WORDS = 5;
    static final Unwinder.Outcome[] OUTCOMES = Unwinder.Outcome.values();

    final LongArrayList words = new LongArrayList();
    final Queue<List<SpanSite>> spans = new ArrayDeque<>();
    int next;

    @Override
    public void run() {
      long[] all = words.buffer;
      int at = next;
      long shape = all[at];
      next += HEADER_WORDS + (int) (shape >> 32);
      Trace trace =
          new Trace(
              Arrays.copyOfRange(all, at + HEADER_WORDS, next),
              OUTCOMES[(byte) (shape >> 8)],
              (byte) shape != 0);
      writer.sample(
          (short) (shape >> 16),
          (int) (all[at + 1] >> 32),
          (int) all[at + 1],
          all[at + 2],
          all[at + 3],
          trace,
          all[at + 4],
          spans.remove());
    }
  }

  Backlog(Recording recording, StackWriter writer) {
    this.recording = recording;
    this.writer = writer;
    contexts = writer.tracker::context;
  }

  @Override
  public void write(Entry entry) {
    add(() -> entry.writeTo(recording, contexts), 0);
  }

  /** Takes an entry that holds on to so many words of its own. */
  void add(Runnable entry, int words) {
    append(entry, ENTRY_BYTES + 8 * words);
  }

  /** See {@link StackWriter#sample}. */
  @SuppressWarnings("EnumOrdinal") // It is turned back within this class.
  void addSample(
      int measure,
      int pid,
      int tid,
      long timeNanos,
      long weight,
      Trace trace,
      long dataAddress,
      List<SpanSite> within) {
    long[] addresses = trace.addresses();
    samples.words.add(
        (long) addresses.length << 32
            | (long) measure << 16
            | trace.outcome().ordinal() << 8
            | (trace.inKernel() ? 1 : 0),
        (long) pid << 32 | Integer.toUnsignedLong(tid));
    samples.words.add(timeNanos, weight, dataAddress);
    samples.words.add(addresses);
    samples.spans.add(within);
    append(samples, 8 * (Samples.HEADER_WORDS + addresses.length + 1));
  }

  private void append(Runnable entry, int bytes) {
    pending.add(entry);
    pendingBytes += bytes;
    if (pendingBytes >= BATCH_BYTES) {
      handOver(0, false);
    }
  }

  void handOver(long timeNanos, boolean last) {
    room.acquireUninterruptibly(pendingBytes);
    batches.add(new Batch(pending, pendingBytes, timeNanos, last));
    pending = new ArrayList<>();
    samples = new Samples();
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
