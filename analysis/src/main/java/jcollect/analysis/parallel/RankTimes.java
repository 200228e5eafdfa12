package jcollect.analysis.parallel;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** Turns the summed times of a rank's calls into its wall-clock time: threads may call at once. */
final class RankTimes {
  private final Map<Integer, Long> inside;
  private final Map<Integer, Long> summed;
  private final Set<Integer> threaded = new HashSet<>();
  private final boolean hasAllCalls;

  /** Takes the calls that are reported on. */
  RankTimes(SpanQuery spans, SpanGroup calls) {
    hasAllCalls = calls.totals().size() == spans.of(SpanSite.Kind.CALL).counted().totals().size();
    inside = spans.of(SpanSite.Kind.IN_MPI).counted().sums(spans::rank, Amount.SUM);
    SpanGroup communication = calls.where(CallRow::isCommunication);
    summed = communication.sums(spans::rank, Amount.SUM);
    for (SpanGroup own : communication.split(spans::process).values()) {
      if (own.split(SpanTotal::context).size() > 1) {
        threaded.add(spans.rank(own.first()));
      }
    }
  }

  boolean anyThreaded() {
    return !threaded.isEmpty();
  }

  /** What part of the sum is left if time in which threads overlap counts once; NaN if unknown. */
  double unshared(int rank) {
    Long nanos = inside.get(rank);
    return !threaded.contains(rank)
        ? 1
        : nanos == null || !hasAllCalls
            ? Double.NaN
            : Math.min(1, (double) nanos / (double) Math.max(1, summed.getOrDefault(rank, 0L)));
  }
}
