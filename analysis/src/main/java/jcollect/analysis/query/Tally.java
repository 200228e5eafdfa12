package jcollect.analysis.query;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import jcollect.events.profile.SampleBatch;
import org.jspecify.annotations.Nullable;

/**
 * Samples summed by thread and stack as they are read, so that memory follows the amount of code
 * that ran, and not the length of the run.
 */
public final class Tally implements Consumer<SampleBatch> {
  private final LongIntHashMap cellByKey = new LongIntHashMap();
  private final LongArrayList keys = new LongArrayList();
  private final List<Column> byMeasure = new ArrayList<>();

  /** By stack, 1 more than the cell that it last had. Most samples need look no further. */
  private int[] lastCell = new int[0];

  /**
   * One measure's sums. Each cell's weight, samples and squares (as a double's bits) lie together,
   * so that a sample misses the cache once. Cells beyond the array's end are empty.
   */
  private static final class Column {
    long[] sums = new long[0];

    /** By cell, where there are estimates from windows. */
    double @Nullable [][] deviations;

    void addDeviations(int cell, long[] more) {
      double[] own = deviationsOf(cell, more.length);
      for (int i = 0; i < more.length; i++) {
        own[i] += (double) more[i];
      }
    }

    private double[] deviationsOf(int cell, int kinds) {
      if (deviations == null || cell >= deviations.length) {
        deviations =
            Arrays.copyOf(deviations == null ? new double[0][] : deviations, sums.length / 3);
      }
      if (deviations[cell] == null) {
        deviations[cell] = new double[kinds];
      }
      return deviations[cell];
    }

    /** Adds a cell of another column. */
    void take(int cell, Column other, int from) {
      if (3 * from >= other.sums.length) {
        return;
      }
      add(cell, other.sums[3 * from], 0);
      sums[3 * cell + 1] += other.sums[3 * from + 1];
      addSquares(cell, Double.longBitsToDouble(other.sums[3 * from + 2]));
      if (other.deviations != null
          && from < other.deviations.length
          && other.deviations[from] != null) {
        double[] more = other.deviations[from];
        double[] own = deviationsOf(cell, more.length);
        Arrays.setAll(own, i -> own[i] + more[i]);
      }
    }

    private void addSquares(int cell, double more) {
      sums[3 * cell + 2] =
          Double.doubleToRawLongBits(Double.longBitsToDouble(sums[3 * cell + 2]) + more);
    }

    void add(int cell, long weight, int observations) {
      int at = 3 * cell;
      if (at >= sums.length) {
        sums = Arrays.copyOf(sums, 3 * (cell + cell / 2 + 64));
      }
      sums[at] += weight;
      sums[at + 1] += observations;
      if (observations > 0) { // A weight without any is a count, and has no sampling error.
        addSquares(cell, (double) weight * weight / observations);
      }
    }
  }

  @Override
  public void accept(SampleBatch batch) {
    for (int row = 0; row < batch.size(); row++) {
      int cell = cell(batch.context(row), batch.stack(row));
      while (byMeasure.size() <= batch.measure(row)) {
        byMeasure.add(new Column());
      }
      byMeasure.get(batch.measure(row)).add(cell, batch.weight(row), batch.observations(row));
      long[] deviations = batch.deviations(row);
      if (deviations != null) {
        byMeasure.get(batch.measure(row)).addDeviations(cell, deviations);
      }
    }
  }

  /** Only the stacks that have several cells need the map. */
  private int cell(int context, int stack) {
    if (stack >= lastCell.length) {
      lastCell = Arrays.copyOf(lastCell, stack + stack / 2 + 64);
    }
    long key = ((long) context << 32) | stack;
    int last = lastCell[stack] - 1;
    if (last >= 0 && keys.get(last) == key) {
      return last;
    }
    int cell = last < 0 ? -1 : cellByKey.getOrDefault(key, -1);
    if (last >= 0) {
      cellByKey.put(keys.get(last), last);
    }
    if (cell < 0) {
      cell = keys.size();
      keys.add(key);
    }
    lastCell[stack] = cell + 1;
    return cell;
  }

  /** The same sums, given a new number for each stack. Those that share one are added up. */
  Tally merging(int[] stackNumbers) {
    Tally merged = new Tally();
    byMeasure.forEach(column -> merged.byMeasure.add(new Column()));
    for (int from = 0; from < cells(); from++) {
      int to = merged.cell(context(from), stackNumbers[stack(from)]);
      for (int measure = 0; measure < byMeasure.size(); measure++) {
        merged.byMeasure.get(measure).take(to, byMeasure.get(measure), from);
      }
    }
    return merged;
  }

  int cells() {
    return keys.size();
  }

  int context(int cell) {
    return (int) (keys.get(cell) >>> 32);
  }

  int stack(int cell) {
    return (int) keys.get(cell);
  }

  long weight(int cell, int measure) {
    long[] sums = measure < byMeasure.size() ? byMeasure.get(measure).sums : new long[0];
    return 3 * cell < sums.length ? sums[3 * cell] : 0;
  }

  /** For counted events, whose observations are microseconds with a counter, or without one. */
  void addCountedTo(Counts counts, int cell, int run, boolean hadCounter) {
    counts.addCell();
    for (int measure = 0; measure < byMeasure.size(); measure++) {
      long[] sums = byMeasure.get(measure).sums;
      int at = 3 * cell;
      if (at < sums.length) {
        counts.add(run, measure, sums[at], 0, 0);
        counts.addTime(measure, sums[at + 1], hadCounter);
      }
    }
  }

  void addTo(Counts counts, int cell, int run) {
    for (int measure = 0; measure < byMeasure.size(); measure++) {
      long[] sums = byMeasure.get(measure).sums;
      int at = 3 * cell;
      if (at < sums.length) {
        counts.add(run, measure, sums[at], sums[at + 1], Double.longBitsToDouble(sums[at + 2]));
      }
      double[][] deviations = byMeasure.get(measure).deviations;
      if (deviations != null && cell < deviations.length && deviations[cell] != null) {
        counts.addDeviations(measure, deviations[cell]);
      }
    }
  }
}
