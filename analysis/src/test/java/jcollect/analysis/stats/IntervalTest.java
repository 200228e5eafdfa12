package jcollect.analysis.stats;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IntervalTest {
  @TempDir Path folder;

  @Test
  void theDesignsExampleIsNotClampedToOne() {
    Interval rate = Interval.ofRatio(new Sampled(930, 1), new Sampled(1000, 1));
    assertEquals(0.85, rate.low(), 0.005);
    assertEquals(1.02, rate.high(), 0.005);
  }

  @Test
  void intervalsAreSciPys() {
    double[][] cases = {
      {0, 30}, {1, 30}, {7.5, 41.25}, {930, 1000}, {5_000_000, 40}, {3_000_000, 9_000_000}
    };
    String script =
        """
        /usr/bin/python3 -c '
        from scipy.stats import beta, gamma
        for a, b in CASES:
            low, high = beta.ppf(.025, a, b + 1) if a else 0, beta.ppf(.975, a + 1, b)
            print(low / (1 - low) * 10 / 4, high / (1 - high) * 10 / 4, 10 * gamma.ppf(.025, a) if a else 0, 10 * gamma.ppf(.975, a + 1))'
        """;
    String[] lines =
        Shell.output(folder, script.replace("CASES", Arrays.deepToString(cases))).split("\n");
    for (int i = 0; i < cases.length; i++) {
      Interval ratio = Interval.ofRatio(new Sampled(cases[i][0], 10), new Sampled(cases[i][1], 4));
      Interval count = Interval.ofCount(new Sampled(cases[i][0], 10));
      double[] found = {ratio.low(), ratio.high(), count.low(), count.high()};
      for (int j = 0; j < found.length; j++) {
        double expected = Double.parseDouble(lines[i].split(" ")[j]);
        assertEquals(expected, found[j], 1e-5 * expected, lines[i]);
      }
    }
  }

  @Test
  void oneHeavySampleAmongLightOnesCountsAsOne() {
    assertEquals(1, Sampled.of(1e6 + 100, 1e12 + 100, 1).samples(), 0.001);
  }

  /** Poisson samples of two periods, as when the kernel steers towards a frequency. */
  @Test
  void intervalsCoverTheTruthAtLeast95TimesIn100() {
    Random random = new Random(3);
    int ratioCovered = 0;
    int shareCovered = 0;
    for (int trial = 0; trial < 1000; trial++) {
      Sampled a = draw(random, 30_000);
      Sampled b = draw(random, 90_000);
      Interval ratio = Interval.ofRatio(a, b);
      double[] counts = {a.samples() * a.eventsPerSample(), b.samples() * b.eventsPerSample()};
      Interval share =
          Interval.propagate(
              x -> x[0] / (x[0] + x[1]),
              counts,
              Map.of(0, Interval.ofCount(a), 1, Interval.ofCount(b)));
      ratioCovered += ratio.low() <= 1 / 3.0 && 1 / 3.0 <= ratio.high() ? 1 : 0;
      shareCovered += share.low() <= 0.25 && 0.25 <= share.high() ? 1 : 0;
    }
    assertTrue(ratioCovered >= 940 && ratioCovered <= 990, "ratio " + ratioCovered);
    assertTrue(shareCovered >= 940 && shareCovered <= 990, "share " + shareCovered);
  }

  private static Sampled draw(Random random, double events) {
    double sum = 0;
    double squares = 0;
    for (double period : new double[] {100, 700}) {
      for (double at = random.nextExponential() * period;
          at < events / 2;
          at += random.nextExponential() * period) {
        sum += period;
        squares += period * period;
      }
    }
    return Sampled.of(sum, squares, 1);
  }
}
