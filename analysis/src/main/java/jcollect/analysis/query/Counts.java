package jcollect.analysis.query;

import jcollect.events.profile.SampleBatch;

/** The samples of every measure in one row, summed over all runs and not yet scaled. */
public final class Counts {
  private static final long[] NONE = {};

  private final long[] weights;
  private final long[] samples;
  private final double[] squares;

  /** By run, then by measure. Empty where there is one run. */
  private final long[] weightsByRun;

  /**
   * By measure, the time in which a counted event had a counter; then that in which it had none.
   */
  private long[] countedMicros = NONE;

  /** By measure, then by kind. Empty unless some estimate from windows is among them. */
  private double[] deviations = {};

  private int cells;

  Counts(int measures, int runs) {
    weights = new long[measures];
    samples = new long[measures];
    squares = new double[measures];
    weightsByRun = new long[runs > 1 ? runs * measures : 0];
  }

  void add(int run, int measure, long weight, long observations, double squaredWeights) {
    weights[measure] += weight;
    samples[measure] += observations;
    squares[measure] += squaredWeights;
    if (weightsByRun.length > 0) {
      weightsByRun[run * weights.length + measure] += weight;
    }
  }

  void addTime(int measure, long micros, boolean hadCounter) {
    if (countedMicros.length == 0) {
      countedMicros = new long[2 * weights.length];
    }
    countedMicros[2 * measure + (hadCounter ? 0 : 1)] += micros;
  }

  void addDeviation(int measure, int kind, double more) {
    makeRoomForDeviations();
    deviations[measure * SampleBatch.DEVIATIONS + kind] += more;
  }

  private void makeRoomForDeviations() {
    if (deviations.length == 0) {
      deviations = new double[weights.length * SampleBatch.DEVIATIONS];
    }
  }

  double deviation(int measure, int kind) {
    return deviations.length == 0 ? 0 : deviations[measure * SampleBatch.DEVIATIONS + kind];
  }

  /** Of an estimate from windows, in the units of its weight. */
  double variance(int measure) {
    double sum = 0;
    for (int i = 0; i < SampleBatch.DEVIATIONS; i++) {
      sum += Math.pow(deviation(measure, i), 2);
    }
    return sum;
  }

  void addCell() {
    cells++;
  }

  /** Adds counts of the same dataset. */
  public void add(Counts other) {
    for (int measure = 0; measure < weights.length; measure++) {
      weights[measure] += other.weights[measure];
      samples[measure] += other.samples[measure];
      squares[measure] += other.squares[measure];
    }
    for (int i = 0; i < other.countedMicros.length; i++) {
      addTime(i / 2, other.countedMicros[i], i % 2 == 0);
    }
    for (int i = 0; i < other.deviations.length; i++) {
      makeRoomForDeviations();
      deviations[i] += other.deviations[i];
    }
    cells += other.cells;
    for (int i = 0; i < weightsByRun.length; i++) {
      weightsByRun[i] += other.weightsByRun[i];
    }
  }

  public long weight(int measure) {
    return weights[measure];
  }

  public long samples(int measure) {
    return samples[measure];
  }

  long weight(int run, int measure) {
    return weightsByRun.length == 0
        ? weights[measure]
        : weightsByRun[run * weights.length + measure];
  }

  /** The part of the row's time in which an event had a counter; NaN if it is not recorded. */
  double countedShare(int measure) {
    return countedMicros.length == 0
        ? Double.NaN
        : countedMicros[2 * measure]
            / (double) (countedMicros[2 * measure] + countedMicros[2 * measure + 1]);
  }

  int cells() {
    return cells;
  }

  double squares(int measure) {
    return squares[measure];
  }
}
