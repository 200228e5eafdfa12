package jcollect.analysis.query;

import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import jcollect.events.profile.Total;

/**
 * What a measure's counters say of themselves, over the whole command.
 *
 * @param counted their own total for one run, scaled for multiplexing; absent where there is none
 * @param scale what turns sampled weights into estimates for the whole run
 * @param share of the command's time, the part in which the event had a counter
 * @param missedCores kinds of core on which the command ran, and the event never did
 */
public record Coverage(
    OptionalDouble counted,
    double scale,
    double share,
    Set<String> missedCores,
    long lostSamples,
    long droppedSamples,
    long throttles) {

  /** Two clocks of the kernel differ by this much when nothing is multiplexed. */
  static final double WHOLE = 0.995;

  /** Each kind of core is scaled by itself: it had no chance to count while the others ran. */
  static Coverage of(List<Total> totals, int runs) {
    if (runs == 0) {
      return new Coverage(OptionalDouble.empty(), 1, 0, Set.of(), 0, 0, 0);
    }
    double raw = 0;
    double scaled = 0;
    double enabled = 0;
    double running = 0;
    long lost = 0;
    long dropped = 0;
    long throttles = 0;
    for (Total total : totals) {
      enabled += (double) total.enabledNanos();
    }
    Set<String> missed = new TreeSet<>();
    for (Total total : totals) {
      double ran = (double) total.runningNanos();
      double could = (double) total.enabledNanos();
      raw += (double) total.count();
      scaled += total.count() * (ran == 0 || ran >= WHOLE * could ? 1 : could / ran);
      running += ran;
      lost += total.lostSamples();
      dropped += total.droppedSamples();
      throttles += total.throttles();
      if (ran == 0 && could > (1 - WHOLE) * enabled) {
        missed.add(total.pmu());
      }
    }
    double share = running >= WHOLE * enabled ? 1 : running / enabled;
    OptionalDouble counted =
        totals.isEmpty() || share == 0 ? OptionalDouble.empty() : OptionalDouble.of(scaled / runs);
    return new Coverage(
        counted, raw == 0 ? 1 : scaled / raw, share, missed, lost, dropped, throttles);
  }

  /** For an event that was only counted: its one row is the estimate, and needs no scaling. */
  Coverage ofEstimate() {
    return new Coverage(
        OptionalDouble.empty(), 1, share, missedCores, lostSamples, droppedSamples, throttles);
  }

  /** The event never had a counter, so nothing is known of it: not even that it was 0. */
  public boolean neverRan() {
    return share == 0;
  }

  public boolean isMultiplexed() {
    return scale > 1;
  }
}
