package jcollect.analysis.stats;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The 95% interval for how far one side's runs lie above another's: the shifts that the
 * Mann-Whitney test does not reject. With ties it is, if anything, too wide.
 */
public final class HodgesLehmann {
  private static final double TAIL = 0.025;
  private static final double NORMAL_QUANTILE = 1.959963984540054;

  private final int firstCount;
  private final int secondCount;

  /**
   * How many of the smallest differences, and of the largest, lie outside; -1 if N is too small.
   */
  private final int outside;

  /** Takes the numbers of runs on the two sides. */
  public HodgesLehmann(int firstCount, int secondCount) {
    this.firstCount = firstCount;
    this.secondCount = secondCount;
    double pairs = (double) firstCount * secondCount;
    int total = firstCount + secondCount;
    if (total > MannWhitney.MOST_EXACT) {
      outside =
          (int)
              Math.max(
                  -1,
                  Math.floor(
                      pairs / 2 - 0.5 - NORMAL_QUANTILE * Math.sqrt(pairs * (total + 1) / 12)));
      return;
    }
    double[] ways = MannWhitney.waysBySum(IntStream.range(0, total).toArray(), secondCount);
    double allowed = TAIL * Arrays.stream(ways).sum();
    int least = secondCount * (secondCount - 1) / 2;
    int u = 0;
    for (double so = ways[least]; so <= allowed; so += ways[least + u]) {
      u++;
    }
    outside = u - 1;
  }

  /** Whether there are enough runs for any interval to have 95%. */
  public boolean canTell() {
    return outside >= 0;
  }

  public Optional<Interval> of(double[] first, double[] second) {
    if (!canTell()) {
      return Optional.empty();
    }
    double[] differences = new double[firstCount * secondCount];
    for (int i = 0; i < differences.length; i++) {
      differences[i] = second[i / firstCount] - first[i % firstCount];
    }
    Arrays.sort(differences);
    return Optional.of(
        new Interval(differences[outside], differences[differences.length - 1 - outside]));
  }

  /** NaN of no values, or if any is NaN. */
  public static double median(double[] values) {
    if (values.length <= 1) {
      return values.length == 0 ? Double.NaN : values[0];
    }
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return Double.isNaN(sorted[sorted.length - 1])
        ? Double.NaN
        : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
