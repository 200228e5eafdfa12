package jcollect.analysis.query;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.Arrays;
import java.util.function.Consumer;
import jcollect.events.profile.SampleBatch;

/**
 * Samples summed by thread and stack as they are read, so that memory follows the amount of code
 * that ran, and not the length of the run.
 *
 * <p>Most instructions have few of a simulation's measures, so each cell has a chain of entries,
 * for just those that it has. An entry is a word with the next one's place above its own measure
 * and kind, and then its sums.
 */
public final class Tally implements Consumer<SampleBatch> {
  /** A weight without observations, which has no sampling error. */
  private static final int COUNT = 0;

  /** A weight, its observations, and its squares as a double's bits. */
  private static final int SAMPLES = 1;

  private static final int SQUARES = 3;

  /** Those of an estimate from windows, each as a double's bits. */
  private static final int DEVIATIONS = 2;

  private static final int KIND_BITS = 2;
  private static final int[] WORDS_BY_KIND = {2, 4, 1 + SampleBatch.DEVIATIONS};
  private static final int PAGE_BITS = 12;
  private static final int PAGE_WORDS = 1 << PAGE_BITS;

  private long[] keys = new long[64];

  /** By cell. No entry has the place 0. */
  private int[] firstEntries = new int[64];

  private int cells;

  /** By stack, 1 more than its first cell. Most samples need look no further. */
  private int[] firstCells = new int[0];

  /** The others, by context and then by stack, since a context's samples come together. */
  private final IntObjectHashMap<IntIntHashMap> laterCells = new IntObjectHashMap<>();

  private long[][] pages = {new long[PAGE_WORDS]};
  private int words = 1;

  @Override
  public void accept(SampleBatch batch) {
    for (int row = 0; row < batch.size(); row++) {
      int cell = cell(batch.context(row), batch.stack(row));
      long weight = batch.weight(row);
      int observations = batch.observations(row);
      int entry =
          entry(cell, batch.measure(row) << KIND_BITS | (observations > 0 ? SAMPLES : COUNT));
      add(entry + 1, weight);
      if (observations > 0) {
        add(entry + 2, observations);
        addReal(entry + SQUARES, (double) weight * weight / observations);
      }
      long[] deviations = batch.deviations(row);
      if (deviations != null) {
        entry = entry(cell, batch.measure(row) << KIND_BITS | DEVIATIONS);
        for (int i = 0; i < deviations.length; i++) {
          addReal(entry + 1 + i, (double) deviations[i]);
        }
      }
    }
  }

  private long word(int at) {
    return pages[at >> PAGE_BITS][at & (PAGE_WORDS - 1)];
  }

  private double real(int at) {
    return Double.longBitsToDouble(word(at));
  }

  private void add(int at, long more) {
    pages[at >> PAGE_BITS][at & (PAGE_WORDS - 1)] += more;
  }

  private void addReal(int at, double more) {
    pages[at >> PAGE_BITS][at & (PAGE_WORDS - 1)] = Double.doubleToRawLongBits(real(at) + more);
  }

  private int next(int entry) {
    return (int) (word(entry) >>> 32);
  }

  private int measure(int entry) {
    return (int) word(entry) >> KIND_BITS;
  }

  private static int kind(long head) {
    return (int) head & ((1 << KIND_BITS) - 1);
  }

  /** Finds or makes one. Takes its measure above its kind. */
  private int entry(int cell, int tag) {
    for (int entry = firstEntries[cell]; entry != 0; entry = next(entry)) {
      if ((int) word(entry) == tag) {
        return entry;
      }
    }
    int entry = words;
    words = Math.addExact(words, WORDS_BY_KIND[kind(tag)]);
    int page = words >> PAGE_BITS;
    if (page == pages.length) {
      pages = Arrays.copyOf(pages, 2 * page);
    }
    if (pages[page] == null) {
      pages[page] = new long[PAGE_WORDS];
    }
    add(entry, (long) firstEntries[cell] << 32 | tag);
    firstEntries[cell] = entry;
    return entry;
  }

  private int cell(int context, int stack) {
    if (stack >= firstCells.length) {
      firstCells = Arrays.copyOf(firstCells, stack + stack / 2 + 64);
    }
    long key = ((long) context << 32) | stack;
    if (firstCells[stack] == 0) {
      firstCells[stack] = newCell(key) + 1;
    }
    if (keys[firstCells[stack] - 1] == key) {
      return firstCells[stack] - 1;
    }
    IntIntHashMap later = laterCells.get(context);
    if (later == null) {
      later = new IntIntHashMap();
      laterCells.put(context, later);
    }
    int cell = later.getOrDefault(stack, -1);
    if (cell < 0) {
      cell = newCell(key);
      later.put(stack, cell);
    }
    return cell;
  }

  private int newCell(long key) {
    if (cells == keys.length) {
      keys = Arrays.copyOf(keys, cells + cells / 2);
      firstEntries = Arrays.copyOf(firstEntries, keys.length);
    }
    keys[cells] = key;
    return cells++;
  }

  /** The same sums, given a new number for each stack. Those that share one are added up. */
  Tally merging(int[] stackNumbers) {
    Tally merged = new Tally();
    for (int from = 0; from < cells; from++) {
      int cell = merged.cell(context(from), stackNumbers[stack(from)]);
      for (int entry = firstEntries[from]; entry != 0; entry = next(entry)) {
        int to = merged.entry(cell, (int) word(entry));
        int kind = kind(word(entry));
        for (int i = 1; i < WORDS_BY_KIND[kind]; i++) {
          if (kind == DEVIATIONS || i == SQUARES) {
            merged.addReal(to + i, real(entry + i));
          } else {
            merged.add(to + i, word(entry + i));
          }
        }
      }
    }
    return merged;
  }

  int cells() {
    return cells;
  }

  int context(int cell) {
    return (int) (keys[cell] >>> 32);
  }

  int stack(int cell) {
    return (int) keys[cell];
  }

  long weight(int cell, int measure) {
    long sum = 0;
    for (int entry = firstEntries[cell]; entry != 0; entry = next(entry)) {
      sum += measure(entry) == measure && kind(word(entry)) != DEVIATIONS ? word(entry + 1) : 0;
    }
    return sum;
  }

  /** For counted events, whose observations are microseconds with a counter, or without one. */
  void addCountedTo(Counts counts, int cell, int run, boolean hadCounter) {
    counts.addCell();
    for (int entry = firstEntries[cell]; entry != 0; entry = next(entry)) {
      int kind = kind(word(entry));
      if (kind != DEVIATIONS) {
        counts.add(run, measure(entry), word(entry + 1), 0, 0);
        counts.addTime(measure(entry), kind == SAMPLES ? word(entry + 2) : 0, hadCounter);
      }
    }
  }

  void addTo(Counts counts, int cell, int run) {
    for (int entry = firstEntries[cell]; entry != 0; entry = next(entry)) {
      switch (kind(word(entry))) {
        case COUNT -> counts.add(run, measure(entry), word(entry + 1), 0, 0);
        case SAMPLES ->
            counts.add(
                run, measure(entry), word(entry + 1), word(entry + 2), real(entry + SQUARES));
        default -> {
          for (int i = 0; i < SampleBatch.DEVIATIONS; i++) {
            counts.addDeviation(measure(entry), i, real(entry + 1 + i));
          }
        }
      }
    }
  }
}
