package jcollect.readers.perf;

import com.carrotsearch.hppc.IntArrayList;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Puts the records of all processors in order of time.
 *
 * <p>A round empties every ring once. A record that is still to come was not in its ring during
 * this round, so it is younger than anything that the round before saw. All up to that is safe.
 */
public final class RecordSorter {
  /** Old recordings mark no rounds. When this much waits, its older half is taken to be safe. */
  private static final int MAX_WAITING_BYTES = 32 << 20;

  private static final int ROW = Sample.PACKED_WORDS;
  private static final int ROW_BYTES = 8 * ROW;

  private final RecordDecoder decoder;
  private Waiting waiting = new Waiting();
  private Waiting spare = new Waiting();
  private long newest = Long.MIN_VALUE;
  private long latest = Long.MIN_VALUE;
  private long newestOfLastRound = Long.MIN_VALUE;

  /**
   * Each record has a row of words, which starts with its time. A plain sample, as nearly all
   * records are, is read once and waits in its row, beside its layout. Any other waits as a copy.
   */
  private static final class Waiting {
    long[] rows = new long[0];
    Object[] layoutsOrCopies = new Object[0];
    int count;
    int bytes;

    /** Returns where the new row starts. */
    int add(Object layoutOrCopy) {
      if (count == layoutsOrCopies.length) {
        layoutsOrCopies = Arrays.copyOf(layoutsOrCopies, 2 * count + 64);
        rows = Arrays.copyOf(rows, ROW * layoutsOrCopies.length);
      }
      layoutsOrCopies[count] = layoutOrCopy;
      bytes += bytesOf(layoutOrCopy);
      return ROW * count++;
    }
  }

  public RecordSorter(RecordDecoder decoder) {
    this.decoder = decoder;
  }

  /** Takes one record of the current round, with the type and size in its header. */
  public void add(ByteBuffer bytes, int at, int type, int size) {
    if (waiting.bytes > MAX_WAITING_BYTES) {
      release(Long.MIN_VALUE, waiting.bytes / 2);
    }
    Sample plain = decoder.readIfPlain(bytes, at, type, size);
    int row;
    if (plain != null) {
      row = waiting.add(plain.layout());
      plain.pack(waiting.rows, row);
    } else {
      long time = decoder.time(bytes, at);
      byte[] copy = new byte[size];
      bytes.get(at, copy);
      row = waiting.add(ByteBuffer.wrap(copy).order(bytes.order()));
      waiting.rows[row] = time;
    }
    latest = waiting.rows[row];
    if (waiting.rows[row] > newest) {
      newest = waiting.rows[row];
    }
  }

  /** The time of the record that was added last. */
  public long latestNanos() {
    return latest;
  }

  /** Decodes the records up to a time, when it is known that no older one is still to come. */
  public void releaseUpTo(long nanos) {
    release(nanos, waiting.bytes);
  }

  /** Decodes the records that are safe; after the last round, all. */
  public void endRound(boolean last) {
    long safe = last ? Long.MAX_VALUE : newestOfLastRound;
    newestOfLastRound = newest;
    release(safe, waiting.bytes);
  }

  /** Decodes all up to a time, and then as many as leave no more than so many bytes. */
  private void release(long safeNanos, int bytesToLeave) {
    Waiting from = waiting;
    // Swapped first, so that a record that cannot be decoded is not met again.
    waiting = spare;
    waiting.count = 0;
    waiting.bytes = 0;
    spare = from;
    int left = from.bytes;
    for (int i : inOrder(from.rows, from.count)) {
      Object held = from.layoutsOrCopies[i];
      if (from.rows[ROW * i] > safeNanos && left <= bytesToLeave) {
        int row = waiting.add(held);
        System.arraycopy(from.rows, ROW * i, waiting.rows, row, ROW);
      } else if (held instanceof SampleLayout layout) {
        decoder.decode(layout, from.rows, ROW * i);
        left -= ROW_BYTES;
      } else {
        decoder.decode((ByteBuffer) held, 0);
        left -= bytesOf(held);
      }
    }
    Arrays.fill(from.layoutsOrCopies, 0, from.count, null);
  }

  private static int bytesOf(Object layoutOrCopy) {
    return layoutOrCopy instanceof SampleLayout
        ? ROW_BYTES
        : 2 * ROW_BYTES + ((ByteBuffer) layoutOrCopy).capacity();
  }

  /**
   * Each processor's records come in order, so runs of them are merged, and equal times keep their
   * order.
   */
  private static int[] inOrder(long[] rows, int count) {
    int[] order = new int[count];
    IntArrayList runs = new IntArrayList();
    for (int i = 0; i < count; i++) {
      order[i] = i;
      if (i == 0 || rows[ROW * i] < rows[ROW * (i - 1)]) {
        runs.add(i);
      }
    }
    int[] merged = new int[runs.size() > 1 ? count : 0];
    for (int width = 1; width < runs.size(); width *= 2) {
      for (int run = 0; run < runs.size(); run += 2 * width) {
        int middle = run + width < runs.size() ? runs.get(run + width) : count;
        int end = run + 2 * width < runs.size() ? runs.get(run + 2 * width) : count;
        int a = runs.get(run);
        int b = middle;
        for (int to = a; to < end; to++) {
          merged[to] =
              b == end || (a < middle && rows[ROW * order[a]] <= rows[ROW * order[b]])
                  ? order[a++]
                  : order[b++];
        }
      }
      int[] swap = order;
      order = merged;
      merged = swap;
    }
    return order;
  }
}
