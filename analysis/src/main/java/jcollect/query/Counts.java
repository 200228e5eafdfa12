package jcollect.query;

/** The samples of every measure in one row, summed and not yet scaled. */
public final class Counts {
  private final long[] weights;
  private final long[] samples;
  private final double[] squares;

  Counts(int measures) {
    weights = new long[measures];
    samples = new long[measures];
    squares = new double[measures];
  }

  void add(int measure, long weight, long observations, double squaredWeights) {
    weights[measure] += weight;
    samples[measure] += observations;
    squares[measure] += squaredWeights;
  }

  public long weight(int measure) {
    return weights[measure];
  }

  public long samples(int measure) {
    return samples[measure];
  }

  double squares(int measure) {
    return squares[measure];
  }
}
