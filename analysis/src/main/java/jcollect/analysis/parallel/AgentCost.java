package jcollect.analysis.parallel;

import java.util.List;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Measure;
import jcollect.events.profile.RuntimeFrames;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** An estimate of what following a thread's changes of state added to its time. */
record AgentCost(double timedNanos, double untimedNanos) {
  /** With its sums and marks, a timed change takes about this many readings of the clock. */
  private static final double READINGS = 1.5;

  /** The clock's cost was measured. What else the samples in the agent show goes to the untimed. */
  static AgentCost of(Books books) {
    double timed =
        READINGS
            * (double)
                books.counted(SpanSite.Kind.RUNTIME).stream()
                    .mapToLong(runtime -> runtime.get(Amount.CLOCK_COST))
                    .min()
                    .orElse(0);
    List<SpanTotal> members = books.counted(SpanSite.Kind.MEMBER);
    double untimedChanges = sum(members, Amount.UNTIMED_CHANGES);
    if (untimedChanges == 0) {
      return new AgentCost(timed, 0);
    }
    double rest = sampledNanos(books) - timed * sum(members, Amount.TIMED_CHANGES);
    return new AgentCost(timed, Math.max(0, Math.min(timed, rest / untimedChanges)));
  }

  private static double sum(List<SpanTotal> members, Amount amount) {
    return members.stream().mapToDouble(member -> (double) member.get(amount)).sum();
  }

  /** Of all runs; 0 without a timer. */
  private static double sampledNanos(Books books) {
    Dataset data = books.data;
    int timer = Measure.timerAmong(data.measures());
    Counts own = data.newCounts();
    for (int cell = 0; cell < data.cells(); cell++) {
      String module = books.profile.modules().get(data.location(cell).module()).path();
      if (RuntimeFrames.isOpenMpAgent(module)
          && data.includes(books.profile.contexts().get(data.context(cell)))) {
        data.add(cell, own);
      }
    }
    return timer < 0 ? 0 : 1e9 * data.value(own, timer) * books.runCount();
  }

  double nanos(TeamRecord.Member member) {
    return timedNanos * (double) member.clockReadings
        + untimedNanos * (double) member.untimedChanges;
  }
}
