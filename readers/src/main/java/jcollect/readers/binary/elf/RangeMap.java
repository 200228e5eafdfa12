package jcollect.readers.binary.elf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Maps addresses below 2^63 to numbers. Where ranges overlap, the highest number wins. */
public final class RangeMap {
  public static final int NONE = -1;

  /** Value i holds from start i to start i + 1. */
  private final long[] starts;

  private final int[] values;

  private RangeMap(long[] starts, int[] values) {
    this.starts = starts;
    this.values = values;
  }

  /** The number at an address, or {@link #NONE}. */
  public int get(long address) {
    int found = Arrays.binarySearch(starts, address);
    int index = found >= 0 ? found : -found - 2;
    return index < 0 ? NONE : values[index];
  }

  /** Shows each disjoint range, in order. */
  public void forEach(Visitor visitor) {
    for (int i = 0; i < starts.length; i++) {
      if (values[i] != NONE) {
        visitor.visit(starts[i], starts[i + 1], values[i]);
      }
    }
  }

  public long heapBytes() {
    return 12L * starts.length;
  }

  /** Takes a range, whose end is exclusive. */
  public interface Visitor {
    void visit(long start, long end, int value);
  }

  /** Takes ranges in any order. */
  public static final class Builder {
    private final LongArrayList starts = new LongArrayList();
    private final LongArrayList ends = new LongArrayList();
    private final IntArrayList values = new IntArrayList();

    public void add(long start, long end, int value) {
      if (start >= 0 && start < end) {
        starts.add(start);
        ends.add(end);
        values.add(value);
      }
    }

    public int size() {
      return starts.size();
    }

    public RangeMap build() {
      long[] from = starts.buffer;
      long[] to = ends.buffer;
      int[] value = values.buffer;
      int[] order = IndirectSort.mergesort(0, size(), (a, b) -> Long.compare(from[a], from[b]));
      PriorityQueue<Integer> open = new PriorityQueue<>(Comparator.comparingInt(i -> -value[i]));
      LongArrayList edges = new LongArrayList();
      IntArrayList winners = new IntArrayList();
      int next = 0;
      int last = NONE;
      // The winner can change only where a range starts, or where the winner ends.
      while (next < order.length || !open.isEmpty()) {
        long edge = next < order.length ? from[order[next]] : Long.MAX_VALUE;
        if (!open.isEmpty()) {
          edge = Math.min(edge, to[open.element()]);
        }
        while (!open.isEmpty() && to[open.element()] <= edge) {
          open.remove();
        }
        while (next < order.length && from[order[next]] == edge) {
          open.add(order[next++]);
        }
        int winner = open.isEmpty() ? NONE : value[open.element()];
        if (winner != last) {
          edges.add(edge);
          winners.add(winner);
          last = winner;
        }
      }
      return new RangeMap(edges.toArray(), winners.toArray());
    }
  }
}
