package jcollect.analysis.parallel;

import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Measure;
import jcollect.events.profile.RuntimeFrames;
import jcollect.events.profile.SpanSite;

/** An estimate of what following a thread's changes of state added to its time. */
record AgentCost(double timedNanos, double untimedNanos) {
  /** With its sums and marks, a timed change takes about this many readings of the clock. */
  private static final double READINGS = 1.5;

  /** The clock's cost was measured. What else the samples in the agent show goes to the untimed. */
  static AgentCost of(SpanQuery spans) {
    double timed =
        READINGS
            * (double)
                spans.of(SpanSite.Kind.RUNTIME).counted().totals().stream()
                    .mapToLong(runtime -> runtime.get(Amount.CLOCK_COST))
                    .min()
                    .orElse(0);
    SpanGroup members = spans.of(SpanSite.Kind.MEMBER).counted();
    double untimedChanges = (double) members.get(Amount.UNTIMED_CHANGES);
    if (untimedChanges == 0) {
      return new AgentCost(timed, 0);
    }
    double rest = sampledNanos(spans) - timed * (double) members.get(Amount.TIMED_CHANGES);
    return new AgentCost(timed, Math.max(0, Math.min(timed, rest / untimedChanges)));
  }

  /** Of all runs; 0 without a timer. */
  private static double sampledNanos(SpanQuery spans) {
    Dataset data = spans.data();
    int timer = Measure.timerAmong(data.measures());
    Counts own = data.newCounts();
    for (int cell = 0; cell < data.cells(); cell++) {
      String module = spans.profile().modules().get(data.location(cell).module()).path();
      if (RuntimeFrames.isOpenMpAgent(module) && data.includes(data.context(cell))) {
        data.add(cell, own);
      }
    }
    return timer < 0 ? 0 : 1e9 * data.value(own, timer) * spans.runCount();
  }

  double nanos(RegionTeams.Member member) {
    return timedNanos * member.get(Amount.TIMED_CHANGES)
        + untimedNanos * member.get(Amount.UNTIMED_CHANGES);
  }
}
