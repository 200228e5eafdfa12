package jcollect.analysis.parallel;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** Turns the summed times of a rank's calls into its wall-clock time: threads may call at once. */
final class RankTimes {
  private final Map<Integer, Long> inside = new HashMap<>();
  private final Map<Integer, Long> summed = new HashMap<>();
  private final Set<Integer> threaded = new HashSet<>();
  private final boolean hasAllCalls;

  /** Takes the calls that are reported on. */
  RankTimes(Books books, List<SpanTotal> calls) {
    hasAllCalls = calls.size() == books.counted(SpanSite.Kind.CALL).size();
    for (SpanTotal account : books.counted(SpanSite.Kind.IN_MPI)) {
      inside.merge(books.rank(account), account.sum(), Long::sum);
    }
    Map<Integer, Integer> callerByProcess = new HashMap<>();
    for (SpanTotal call : calls) {
      if (CallRow.isCommunication(call.site().name())) {
        summed.merge(books.rank(call), call.sum(), Long::sum);
        if (callerByProcess.computeIfAbsent(books.process(call), key -> call.context())
            != call.context()) {
          threaded.add(books.rank(call));
        }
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
