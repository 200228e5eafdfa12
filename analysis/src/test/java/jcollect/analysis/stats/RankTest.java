package jcollect.analysis.stats;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SciPy is the witness. It enumerates every permutation where there are ties. */
class RankTest {
  private static final String SCIPY =
      """
      import json, numpy as np
      from scipy import stats
      def less(a, b, side):
          if len(a) + len(b) > 60:
              return stats.mannwhitneyu(b, a, alternative=side, method='asymptotic').pvalue
          if len(set(a + b)) == len(a + b):
              return stats.mannwhitneyu(b, a, alternative=side, method='exact').pvalue
          u = lambda x, y, axis: (x[..., :, None] > y[..., None, :]).sum((-1, -2)) + (x[..., :, None] == y[..., None, :]).sum((-1, -2)) / 2
          return stats.permutation_test((np.array(b), np.array(a)), u, vectorized=True, n_resamples=np.inf, alternative=side).pvalue
      def interval(a, b):
          # The shifts that the test does not reject, found on samples of the same size without ties.
          x, y = np.random.default_rng(1).random(len(a)), np.random.default_rng(2).random(len(b))
          steps = np.sort(np.subtract.outer(y, x).ravel())
          k = -1
          while less(list(x + steps[k + 1] - 1e-12), list(y), 'greater') <= 0.025:
              k += 1
          d = np.sort(np.subtract.outer(b, a).ravel())
          return [d[k], d[-1 - k]] if k >= 0 else []
      print(json.dumps([[less(a, b, 'less'), less(a, b, 'greater')] + interval(a, b) for a, b in json.load(open('cases'))]))
      """;

  @TempDir Path folder;

  @Test
  void pValuesAndIntervalsAreSciPys() throws IOException {
    Random random = new Random(5);
    List<double[][]> cases = new ArrayList<>();
    for (int[] sizes :
        new int[][] {
          {2, 2}, {3, 3}, {3, 4}, {4, 4}, {2, 8}, {5, 3}, {7, 6}, {8, 8}, {10, 10}, {12, 20},
          {31, 33}
        }) {
      cases.add(
          new double[][] {
            random.doubles(sizes[0]).toArray(), random.doubles(sizes[1], 0.3, 1.3).toArray()
          });
      if (sizes[0] + sizes[1] <= 16 || sizes[0] > 30) {
        cases.add(
            new double[][] {
              random.ints(sizes[0], 0, 4).asDoubleStream().toArray(),
              random.ints(sizes[1], 1, 5).asDoubleStream().toArray()
            });
      }
    }
    cases.add(new double[][] {{7, 7, 7, 7}, {7, 7, 7, 7, 7}});
    Files.writeString(folder.resolve("cases"), new Gson().toJson(cases));
    Files.writeString(folder.resolve("witness.py"), SCIPY);
    double[][] expected =
        new Gson().fromJson(Shell.output(folder, "/usr/bin/python3 witness.py"), double[][].class);
    for (int i = 0; i < cases.size(); i++) {
      double[] a = cases.get(i)[0];
      double[] b = cases.get(i)[1];
      MannWhitney test = MannWhitney.of(a, b);
      Optional<Interval> shift = new HodgesLehmann(a.length, b.length).of(a, b);
      double[] found =
          shift
              .map(s -> new double[] {test.below(), test.above(), s.low(), s.high()})
              .orElse(new double[] {test.below(), test.above()});
      assertArrayEquals(expected[i], found, 1e-11, Arrays.deepToString(cases.get(i)));
    }
  }

  @Test
  void threeRunsASideCanNeverShowAChange() {
    assertEquals(
        0.1, MannWhitney.of(new double[] {1, 2, 3}, new double[] {4, 5, 6}).twoSided(), 1e-15);
    assertFalse(new HodgesLehmann(3, 3).canTell());
    assertTrue(new HodgesLehmann(4, 4).canTell());
  }

  @Test
  void adjustmentsAreThoseWorkedOutOnPaper() {
    double[] p = {0.04, 0.005, 0.03, 0.9};
    assertArrayEquals(
        new double[] {0.16 / 3, 0.02, 0.16 / 3, 0.9}, ManyTests.benjaminiHochberg(p), 1e-15);
    assertArrayEquals(new double[] {0.09, 0.02, 0.09, 0.9}, ManyTests.holm(p), 1e-15);
  }
}
