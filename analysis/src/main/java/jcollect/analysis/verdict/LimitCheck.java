package jcollect.analysis.verdict;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import jcollect.analysis.stats.Interval;
import jcollect.analysis.stats.MannWhitney;
import jcollect.analysis.stats.ManyTests;
import jcollect.analysis.verdict.Change.Evidence;

/**
 * One change against a gate's limit. It fails only if the change is shown to be beyond the limit,
 * and passes only if it is shown to be within it.
 */
public final class LimitCheck {
  /** One tail of the 95% that every interval has. */
  private static final double ALPHA = Judge.ALPHA / 2;

  private final double limit;
  private final int direction;
  private final Change change;
  private final boolean decidable;

  /** The later runs against the earlier ones moved to the limit, turned so that above is worse. */
  private final Optional<MannWhitney> ranks;

  /** Takes the fraction by which the quantity may rise; or, if it is negative, fall. */
  LimitCheck(double limit, Change change, boolean complete, double[] before, double[] after) {
    this.limit = limit;
    this.change = change;
    direction = limit < 0 ? -1 : 1;
    decidable = complete && change.shift().isPresent() && !change.restsOn(Evidence.ONE_RUN);
    ranks =
        decidable && change.restsOn(Evidence.REPEATS)
            ? Optional.of(
                MannWhitney.of(
                    Arrays.stream(before)
                        .map(value -> direction * (value + limit * Math.abs(value)))
                        .toArray(),
                    Arrays.stream(after).map(value -> direction * value).toArray()))
            : Optional.empty();
  }

  /**
   * The outcome of each check, in their order. Holm's correction keeps the chance that any fails by
   * accident to that of one.
   */
  public static List<Outcome> decide(List<LimitCheck> checks) {
    int[] ranked =
        IntStream.range(0, checks.size()).filter(i -> checks.get(i).ranks.isPresent()).toArray();
    double[] beyond =
        ManyTests.holm(
            Arrays.stream(ranked)
                .mapToDouble(i -> checks.get(i).ranks.orElseThrow().above())
                .toArray());
    return IntStream.range(0, checks.size())
        .mapToObj(
            i -> {
              int place = Arrays.binarySearch(ranked, i);
              return checks.get(i).outcome(place >= 0 && beyond[place] <= ALPHA);
            })
        .toList();
  }

  private Outcome outcome(boolean shownBeyond) {
    if (!decidable) {
      return Outcome.UNDECIDED;
    }
    // Runs that never vary tie, and ties leave a rank test nothing to show. So the worse end of the
    // interval can pass a gate too.
    Interval shift = change.shift().orElseThrow();
    boolean within =
        (direction > 0 ? shift.high() : -shift.low()) <= Math.abs(limit * change.before());
    if (change.restsOn(Evidence.EXACT) ? !within : shownBeyond) {
      return Outcome.FAILED;
    }
    return within || ranks.orElseThrow().below() <= ALPHA ? Outcome.PASSED : Outcome.UNDECIDED;
  }
}
