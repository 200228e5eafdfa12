package jcollect.analysis.stats;

import java.util.Arrays;
import org.apache.commons.math3.distribution.NormalDistribution;

/**
 * The Mann-Whitney test. It is exact, with ties too: every way of dealing the observed values to
 * the two sides is counted. Beyond {@link #MOST_EXACT} values, the normal approximation takes over.
 *
 * @param below the chance that the second side would rank this low or lower, if the sides were
 *     alike
 * @param above the chance that it would rank this high or higher
 */
public record MannWhitney(double below, double above) {
  public static final int MOST_EXACT = 60;

  public double twoSided() {
    return Math.min(1, 2 * Math.min(below, above));
  }

  public static MannWhitney of(double[] first, double[] second) {
    double[] all = new double[first.length + second.length];
    // Adding 0 turns -0 into 0, which sorting would keep apart.
    Arrays.setAll(all, i -> (i < first.length ? first[i] : second[i - first.length]) + 0.0);
    Arrays.sort(all);
    // Twice the mean rank of each value, counted from 0, is whole.
    int[] ranks = new int[all.length];
    double ties = 0;
    for (int start = 0, end = 0; start < all.length; start = end) {
      while (end < all.length && all[end] == all[start]) {
        end++;
      }
      Arrays.fill(ranks, start, end, start + end - 1);
      ties += Math.pow(end - start, 3) - (end - start);
    }
    int observed = 0;
    for (double value : second) {
      observed += ranks[Arrays.binarySearch(all, value + 0.0)];
    }
    return all.length <= MOST_EXACT
        ? exact(ranks, second.length, observed)
        : normal(first.length, second.length, observed, ties);
  }

  private static MannWhitney exact(int[] ranks, int chosen, int observed) {
    double[] ways = waysBySum(ranks, chosen);
    double all = Arrays.stream(ways).sum();
    return new MannWhitney(
        Arrays.stream(ways, 0, observed + 1).sum() / all,
        Arrays.stream(ways, observed, ways.length).sum() / all);
  }

  /** In how many ways each sum can be made of so many of the ranks. */
  static double[] waysBySum(int[] ranks, int chosen) {
    int most = Arrays.stream(ranks, ranks.length - chosen, ranks.length).sum();
    double[][] ways = new double[chosen + 1][most + 1];
    ways[0][0] = 1;
    for (int i = 0; i < ranks.length; i++) {
      for (int count = Math.min(chosen, i + 1);
          count >= Math.max(1, chosen - (ranks.length - 1 - i));
          count--) {
        double[] with = ways[count];
        double[] without = ways[count - 1];
        for (int sum = Math.min(most, count * ranks[i]); sum >= ranks[i]; sum--) {
          with[sum] += without[sum - ranks[i]];
        }
      }
    }
    return ways[chosen];
  }

  private static MannWhitney normal(double m, double n, int observed, double ties) {
    double total = m + n;
    double excess = observed / 2.0 - n * (total - 1) / 2;
    double deviation = Math.sqrt(m * n / 12 * (total + 1 - ties / (total * (total - 1))));
    if (!(deviation > 0)) {
      return new MannWhitney(1, 1);
    }
    NormalDistribution normal = new NormalDistribution(null, 0, deviation);
    return new MannWhitney(
        normal.cumulativeProbability(excess + 0.5), normal.cumulativeProbability(0.5 - excess));
  }
}
