package jcollect.events.store;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.List;
import jcollect.events.profile.SampleBatch;

/**
 * Exact counts that are not in the log yet, summed by measure, context and stack. A simulation
 * reports every busy instruction every second, so appending each report would make the file grow by
 * the size of the program times the length of the run. They wait in the checkpoint instead.
 */
final class PendingCounts {
  /** Counts are appended whenever the run has grown by one part in so many. */
  private static final int APPENDS_A_LENGTH = 32;

  /** About 100 MB. Hundreds of short threads in a large program bring more within a second. */
  static final int MOST_ROWS = 1 << 21;

  private final List<Sums> byMeasure = new ArrayList<>();
  private long latestMicros;
  private long dueMicros;
  private int rows;
  private boolean changed;

  /** One measure's, as columns. A key is a context above a stack. */
  private static final class Sums {
    final LongIntHashMap rowByKey = new LongIntHashMap();
    final LongArrayList keys = new LongArrayList();
    final LongArrayList counts = new LongArrayList();
    final LongArrayList timesMicros = new LongArrayList();
  }

  void add(int measure, int context, int stack, long timeMicros, long count) {
    while (byMeasure.size() <= measure) {
      byMeasure.add(new Sums());
    }
    Sums sums = byMeasure.get(measure);
    long key = ((long) context << 32) | stack;
    int row = sums.rowByKey.getOrDefault(key, -1);
    if (row < 0) {
      sums.rowByKey.put(key, sums.keys.size());
      rows++;
      sums.keys.add(key);
      sums.counts.add(count);
      sums.timesMicros.add(timeMicros);
    } else {
      sums.counts.set(row, sums.counts.get(row) + count);
      sums.timesMicros.set(row, timeMicros);
    }
    latestMicros = Math.max(latestMicros, timeMicros);
    changed = true;
  }

  boolean isFull() {
    return rows >= MOST_ROWS;
  }

  boolean areDue() {
    return isFull() || latestMicros >= dueMicros;
  }

  /** Whether any came since they were last encoded. */
  boolean haveChanged() {
    return changed;
  }

  /** The payloads of chunks of samples. */
  List<Encoder> encode() {
    List<Encoder> payloads = new ArrayList<>();
    SampleBatch batch = new SampleBatch();
    for (int measure = 0; measure < byMeasure.size(); measure++) {
      Sums sums = byMeasure.get(measure);
      for (int row = 0; row < sums.keys.size(); row++) {
        long key = sums.keys.get(row);
        batch.add(
            measure,
            (int) (key >> 32),
            (int) key,
            sums.timesMicros.get(row),
            sums.counts.get(row),
            0);
        if (batch.isFull()) {
          payloads.add(SampleColumns.encode(batch));
          batch.clear();
        }
      }
    }
    if (batch.size() > 0) {
      payloads.add(SampleColumns.encode(batch));
    }
    changed = false;
    return payloads;
  }

  /** Hands them over for good. */
  List<Encoder> drain() {
    List<Encoder> payloads = encode();
    byMeasure.clear();
    rows = 0;
    dueMicros = latestMicros + latestMicros / APPENDS_A_LENGTH;
    return payloads;
  }
}
