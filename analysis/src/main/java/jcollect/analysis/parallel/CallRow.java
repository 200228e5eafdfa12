package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanTotal;

/**
 * MPI calls summed by some keys, over the ranks of a mean run. A key that is not used is empty, or
 * -1.
 */
record CallRow(
    String call, Frame frame, int rank, SpanGroup calls, Map<Integer, Long> nanosByRank) {
  /** Longest first. A line's calls are kept apart by name. */
  static List<CallRow> of(SpanQuery spans, SpanGroup calls, Set<Key> by) {
    Set<Key> keys = new HashSet<>(by);
    if (by.contains(Key.LINE)) {
      keys.add(Key.CALL);
    }
    List<CallRow> rows = new ArrayList<>();
    for (SpanGroup group : calls.by(keys)) {
      SpanTotal first = group.first();
      rows.add(
          new CallRow(
              keys.contains(Key.CALL) ? first.site().name() : "",
              keys.contains(Key.LINE) ? spans.place(first) : Frame.UNNAMED,
              keys.contains(Key.RANK) ? spans.rank(first) : -1,
              group,
              group.sums(spans::rank, Amount.SUM)));
    }
    return Sorting.largestFirst(rows, spans.hasTimes() ? CallRow::time : CallRow::count);
  }

  /** Whether a call lies between MPI_Init and MPI_Finalize, and is neither. */
  static boolean isCommunication(SpanTotal total) {
    String call = total.site().name();
    return !call.startsWith("MPI_Init")
        && !call.equals("MPI_Finalize")
        && !call.equals("MPI_Abort");
  }

  double count() {
    return calls.mean(Amount.COUNT);
  }

  double time() {
    return calls.seconds(Amount.SUM);
  }

  double least() {
    return count() == 0 ? Double.NaN : calls.seconds(Amount.MIN);
  }

  double most() {
    return calls.seconds(Amount.MAX);
  }

  double bytes() {
    return calls.get(Amount.CALLS_WITH_BYTES) > 0 ? calls.mean(Amount.BYTES) : Double.NaN;
  }

  /** In nanoseconds of all runs. A rank that never made the call counts as 0. */
  double leastOfRanks(int ranks) {
    return nanosByRank.size() < ranks ? 0 : (double) Collections.min(nanosByRank.values());
  }

  double mostOfRanks() {
    return (double) Collections.max(nanosByRank.values());
  }
}
