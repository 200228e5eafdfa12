package jcollect.events.profile;

import org.jspecify.annotations.Nullable;

/**
 * Samples in columns: row i of each describes the same one. A simulated row has a weight and no
 * observations. A row of deviations has neither.
 */
public final class SampleBatch {
  public static final int CAPACITY = 1 << 15;

  /**
   * An estimate from windows has this many deviations. Those of any set of estimates are added up,
   * each kind by itself, and the squares of the sums then add up to their variance.
   */
  public static final int DEVIATIONS = 10;

  /** The one of them that is for code which no window measured. */
  public static final int UNSEEN = DEVIATIONS - 1;

  private final int[] measures = new int[CAPACITY];
  private final int[] contexts = new int[CAPACITY];
  private final int[] stacks = new int[CAPACITY];
  private final long[] timesMicros = new long[CAPACITY];
  private final long[] weights = new long[CAPACITY];
  private final int[] observations = new int[CAPACITY];
  private long @Nullable [][] deviations;
  private int size;

  /** Adds a row to a batch that is not full. Time runs from the command's start. */
  public void add(int measure, int context, int stack, long timeMicros, long weight, int observed) {
    measures[size] = measure;
    contexts[size] = context;
    stacks[size] = stack;
    timesMicros[size] = timeMicros;
    weights[size] = weight;
    observations[size++] = observed;
  }

  /** Gives the latest row deviations, if it is to have any. */
  public void setDeviations(long @Nullable [] own) {
    if (own != null) {
      deviations = deviations == null ? new long[CAPACITY][] : deviations;
      deviations[size - 1] = own;
    }
  }

  public long @Nullable [] deviations(int row) {
    return deviations == null ? null : deviations[row];
  }

  public boolean isFull() {
    return size == CAPACITY;
  }

  public void clear() {
    size = 0;
    deviations = null;
  }

  public int size() {
    return size;
  }

  public int measure(int row) {
    return measures[row];
  }

  public int context(int row) {
    return contexts[row];
  }

  public int stack(int row) {
    return stacks[row];
  }

  public long timeMicros(int row) {
    return timesMicros[row];
  }

  public long weight(int row) {
    return weights[row];
  }

  public int observations(int row) {
    return observations[row];
  }
}
