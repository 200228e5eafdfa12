package jcollect.perf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Puts the records of all processors in order of time.
 *
 * <p>A round empties every ring once. A record that is still to come was not in its ring during
 * this round, so it is younger than anything that the round before saw. All up to that is safe.
 */
final class RecordSorter {
  private final RecordDecoder decoder;
  private final ByteArrayOutputStream waiting = new ByteArrayOutputStream();
  private long newestOfLastRound = Long.MIN_VALUE;

  RecordSorter(RecordDecoder decoder) {
    this.decoder = decoder;
  }

  /** Takes a round's records, and decodes those that are safe; after the last round, all. */
  void accept(byte[] round, boolean last) {
    waiting.writeBytes(round);
    byte[] all = waiting.toByteArray();
    waiting.reset();
    ByteBuffer bytes = ByteBuffer.wrap(all).order(ByteOrder.nativeOrder());
    IntArrayList offsets = new IntArrayList();
    LongArrayList times = new LongArrayList();
    for (int at = 0; at < all.length; at += RecordDecoder.size(bytes, at)) {
      if (RecordDecoder.size(bytes, at) < 16) {
        throw new IllegalStateException("a ring holds a record that is too short");
      }
      offsets.add(at);
      times.add(decoder.time(bytes, at));
    }
    long safe = last ? Long.MAX_VALUE : newestOfLastRound;
    for (int i :
        IndirectSort.mergesort(
            0, times.size(), (a, b) -> Long.compare(times.get(a), times.get(b)))) {
      int at = offsets.get(i);
      if (times.get(i) <= safe) {
        decoder.decode(bytes, at);
      } else {
        waiting.write(all, at, RecordDecoder.size(bytes, at));
        newestOfLastRound = times.get(i);
      }
    }
  }
}
