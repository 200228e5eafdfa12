package jcollect.analysis.compare;

import static jcollect.analysis.compare.Made.asking;
import static jcollect.analysis.compare.Made.at;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.Key;
import jcollect.analysis.verdict.Change;
import jcollect.analysis.verdict.Judge;
import org.apache.commons.math3.random.RandomGenerator;
import org.apache.commons.math3.random.Well19937c;
import org.junit.jupiter.api.Test;

/** The rates of false alarms, of finds and of coverage, over many noisy comparisons. */
class VerdictIT {
  private static final int TRIALS = 1000;

  private final RandomGenerator random = new Well19937c(5);

  /**
   * Ten runs of 8 routines. Each run is slowed as a whole, and each routine again: about 20 times
   * Poisson's variance in all.
   */
  private Side noisy(double factor) {
    Made made = Made.sampled("/p", 10);
    for (int run = 0; run < 10; run++) {
      double machine = Math.exp(0.03 * random.nextGaussian());
      for (int routine = 0; routine < 8; routine++) {
        double mean =
            (10_000 >> routine) * machine * factor * Math.exp(0.01 * random.nextGaussian());
        made.count(
            Math.round(mean + Math.sqrt(mean) * random.nextGaussian()),
            at("r" + routine, "/a.c", 1));
      }
      made.endRun();
    }
    return made.side();
  }

  @Test
  void falseAlarmsAreRareAPlantedChangeIsFoundAndIntervalsCover() {
    int alarms = 0;
    int alarmsInAnyRow = 0;
    int found = 0;
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Side base = noisy(1);
      SampleComparison same = new SampleComparison(List.of(base, noisy(1)), asking(""));
      alarms += total(same).verdict().isChange() ? 1 : 0;
      Judge<Group> judge = same.judge(same.lead(), same.by(Key.ROUTINE));
      alarmsInAnyRow +=
          same.matching.by(List.of(Key.ROUTINE)).stream()
                  .anyMatch(row -> judge.of(row).verdict().isChange())
              ? 1
              : 0;
      Change planted = total(new SampleComparison(List.of(base, noisy(1.1)), asking("")));
      found += planted.verdict() == Change.Verdict.HIGHER ? 1 : 0;
      covered += planted.low() <= 0.1 && planted.high() >= 0.1 ? 1 : 0;
    }
    String figures = List.of(alarms, alarmsInAnyRow, found, covered).toString();
    assertTrue(
        alarms <= 0.05 * TRIALS
            && alarmsInAnyRow <= 0.05 * TRIALS
            && found >= 0.99 * TRIALS
            && covered >= 0.93 * TRIALS,
        figures);
  }

  private static Change total(SampleComparison comparison) {
    return comparison.total(comparison.meaning("LLC_MISSES").orElseThrow());
  }
}
