package jcollect.analysis.stats;

import com.carrotsearch.hppc.sorting.IndirectSort;

/** Adjusts p-values for the number of tests that were made. */
public final class ManyTests {
  private ManyTests() {}

  /** Benjamini and Hochberg's: of the findings at a level, about that share at most is false. */
  public static double[] benjaminiHochberg(double[] p) {
    int[] order = order(p);
    double[] adjusted = new double[p.length];
    double least = 1;
    for (int rank = p.length; rank >= 1; rank--) {
      least = Math.min(least, p[order[rank - 1]] * p.length / rank);
      adjusted[order[rank - 1]] = least;
    }
    return adjusted;
  }

  /** Holm's: the chance of any false finding at a level is that level at most. */
  public static double[] holm(double[] p) {
    int[] order = order(p);
    double[] adjusted = new double[p.length];
    double most = 0;
    for (int rank = 0; rank < p.length; rank++) {
      most = Math.max(most, Math.min(1, p[order[rank]] * (p.length - rank)));
      adjusted[order[rank]] = most;
    }
    return adjusted;
  }

  private static int[] order(double[] p) {
    return IndirectSort.mergesort(0, p.length, (a, b) -> Double.compare(p[a], p[b]));
  }
}
