package jcollect.events.store;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.function.IntToLongFunction;
import jcollect.events.profile.SampleBatch;

/** A batch of samples as delta-coded columns. */
final class SampleColumns {
  /** The columns of the latest batch, kept for the next. */
  private long[] measure = new long[0];

  private long[] context = new long[0];
  private int[] stack = new int[0];
  private long[] time = new long[0];
  private long[] weight = new long[0];
  private long[] observations = new long[0];

  static Encoder encode(SampleBatch batch) {
    // One thread's samples of one event are evenly spaced and alike in weight, so that in this
    // order the differences are small and repeat. The sort is stable, and keeps them in time.
    int[] rows =
        IndirectSort.mergesort(
            0,
            batch.size(),
            (a, b) ->
                batch.measure(a) != batch.measure(b)
                    ? Integer.compare(batch.measure(a), batch.measure(b))
                    : Integer.compare(batch.context(a), batch.context(b)));
    Encoder out = new Encoder();
    out.number(rows.length);
    differences(out, rows, batch::measure);
    differences(out, rows, batch::context);
    for (int row : rows) {
      out.number(batch.stack(row));
    }
    differences(out, rows, batch::timeMicros);
    differences(out, rows, batch::weight);
    differences(out, rows, batch::observations);
    return out;
  }

  /** Replaces the batch's rows, given how many measures, contexts and stacks there are. */
  void decode(Decoder in, SampleBatch batch, int measures, int contexts, int stacks) {
    int size = in.index(SampleBatch.CAPACITY + 1);
    if (size > stack.length) {
      measure = new long[size];
      context = new long[size];
      stack = new int[size];
      time = new long[size];
      weight = new long[size];
      observations = new long[size];
    }
    sums(in, size, measure);
    sums(in, size, context);
    for (int row = 0; row < size; row++) {
      stack[row] = in.index(stacks);
    }
    sums(in, size, time);
    sums(in, size, weight);
    sums(in, size, observations);
    batch.clear();
    for (int row = 0; row < size; row++) {
      if (weight[row] < 0) {
        throw new Damage("a sample has a negative weight");
      }
      batch.add(
          Decoder.checkIndex(measure[row], measures),
          Decoder.checkIndex(context[row], contexts),
          stack[row],
          time[row],
          weight[row],
          Decoder.checkIndex(observations[row], Integer.MAX_VALUE));
    }
  }

  private static void differences(Encoder out, int[] rows, IntToLongFunction column) {
    long previous = 0;
    for (int row : rows) {
      long value = column.applyAsLong(row);
      out.number(value - previous);
      previous = value;
    }
  }

  private static void sums(Decoder in, int size, long[] values) {
    long value = 0;
    for (int row = 0; row < size; row++) {
      value += in.number();
      values[row] = value;
    }
  }
}
