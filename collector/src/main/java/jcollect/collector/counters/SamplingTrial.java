package jcollect.collector.counters;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import jcollect.collector.perf.Counter;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.TrialGroup;
import jcollect.readers.perf.PerfAttr;

/**
 * Finds the precision at which an event's samples really arrive. That an event opens says little:
 * before Ice Lake the kernel accepts precision on any of Intel's, and one that cannot be precise
 * then gives no samples, or no count. Some virtual machines count, and raise no interrupts.
 */
final class SamplingTrial {
  /** Periods in a trial. Fewer than half as many cannot show that samples are missing. */
  private static final int PERIODS = 8;

  private static final long SHORTEST_PERIOD = 131;
  private static final long NEVER_REACHED = 1L << 30;

  private final Kernel kernel;
  private final List<PerfAttr> leaders;
  private final boolean common;

  private enum Outcome {
    ARRIVE,
    MISSING,
    REFUSED,
    /** The event was too rare, or no ring could be had. */
    UNKNOWN
  }

  /**
   * Prepares to try one event.
   *
   * @param leaders what must come before it in its group, if anything
   * @param common whether more work is sure to move it
   */
  SamplingTrial(Kernel kernel, List<PerfAttr> leaders, boolean common) {
    this.kernel = kernel;
    this.leaders = leaders;
    this.common = common;
  }

  /**
   * The precision to ask for: the best one or 0. Empty if the event counts, yet gives no samples.
   */
  OptionalInt precision(PerfAttr attr, int best) {
    Outcome precise = best > 0 ? outcome(attr.withPrecision(best)) : Outcome.REFUSED;
    if (precise == Outcome.ARRIVE) {
      return OptionalInt.of(best);
    }
    Outcome plain = outcome(attr);
    return plain == Outcome.MISSING
        ? OptionalInt.empty()
        : OptionalInt.of(precise == Outcome.UNKNOWN && plain != Outcome.ARRIVE ? best : 0);
  }

  /** Whether an event gives samples just as it is. */
  boolean givesSamples(PerfAttr attr) {
    return sample(attr, Exercise::brief) == Outcome.ARRIVE;
  }

  private Outcome outcome(PerfAttr attr) {
    long count;
    try (TrialGroup group = new TrialGroup(kernel)) {
      if (!open(group, attr.sampled(NEVER_REACHED))) {
        return Outcome.REFUSED;
      }
      count = group.count(Exercise::brief).get(leaders.size()).count();
    }
    PerfAttr often =
        attr.sampled(Counter.primePeriod(Math.max(SHORTEST_PERIOD, count / (double) PERIODS)));
    Outcome brief =
        count < PERIODS * SHORTEST_PERIOD ? Outcome.UNKNOWN : sample(often, Exercise::brief);
    return brief == Outcome.ARRIVE || (brief == Outcome.UNKNOWN && !common)
        ? brief
        : sample(often, Exercise::thorough);
  }

  private Outcome sample(PerfAttr attr, Runnable work) {
    try (TrialGroup group = new TrialGroup(kernel)) {
      if (!open(group, attr)) {
        return Outcome.REFUSED;
      }
      if (!group.keepSamples(1)) {
        return Outcome.UNKNOWN;
      }
      long count = group.count(work).get(leaders.size()).count();
      return group.takeSamples().length > 0
          ? Outcome.ARRIVE
          : count >= PERIODS / 2 * attr.period() ? Outcome.MISSING : Outcome.UNKNOWN;
    }
  }

  private boolean open(TrialGroup group, PerfAttr attr) {
    List<PerfAttr> all = new ArrayList<>(leaders);
    all.add(attr);
    for (PerfAttr each : all) {
      if (group.add(each) != 0) {
        return false;
      }
    }
    return true;
  }
}
