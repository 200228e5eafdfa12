package jcollect.analysis.parallel;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.Positions;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/**
 * Finds the rank that the others wait for. A send or a blocking receive knows its peer. In any
 * other call that blocks, the rank that spends least time came last, and the others' excess is
 * waiting for it.
 */
final class LateRanks {
  private static final Pattern BLOCKS =
      Pattern.compile(
          "MPI_(?:Barrier|Bcast|All.*|Reduce.*|Gatherv?|Scatterv?|Scan|Exscan|Neighbor_.*|Wait.*|Test.*"
              + "|Win_fence|File_.*_(?:all|ordered)|Finalize)");
  private static final double NEGLIGIBLE = 0.02;

  /** Ranks within this part of the range from the least did not wait either. */
  private static final double TIE = 0.1;

  private final SpanQuery spans;
  private final Map<Integer, Long> inMpi = new HashMap<>();
  private final Map<Integer, Double> caused = new TreeMap<>();
  private final Map<Integer, Map<String, Double>> where = new HashMap<>();
  private final RankTimes times;
  private double inFinalize;

  LateRanks(SpanQuery spans, SpanGroup calls) {
    this.spans = spans;
    times = new RankTimes(spans, calls);
    List<CallRow> lines = CallRow.of(spans, calls, Set.of(Key.LINE));
    for (CallRow line : lines) {
      line.nanosByRank()
          .forEach(
              (rank, nanos) ->
                  inMpi.merge(
                      rank, line.call().startsWith("MPI_Init") ? 0 : once(rank, nanos), Long::sum));
    }
    // Ranks may meet in one collective from different lines, as a root and the others often do.
    Map<Object, List<CallRow>> meetings = new LinkedHashMap<>();
    for (CallRow line : lines) {
      if (BLOCKS.matcher(line.call()).matches()) {
        meetings
            .computeIfAbsent(
                line.nanosByRank().size() == inMpi.size() ? line.calls() : line.call(),
                key -> new ArrayList<>())
            .add(line);
      }
    }
    meetings.values().forEach(this::blameLast);
    for (SpanTotal peer : spans.of(SpanSite.Kind.PEER).counted().totals()) {
      if (peer.site().index() != spans.rank(peer)) {
        blame(
            peer.site().index(),
            "messages to and from it",
            spans.seconds((double) once(spans.rank(peer), peer.sum())));
      }
    }
  }

  /** Threads that wait together are one rank that waits. */
  private long once(int rank, long nanos) {
    double part = times.unshared(rank);
    return part < 1 ? (long) ((double) nanos * part) : nanos;
  }

  /** In a reduction only the root waits; of the others, the late one is least in MPI overall. */
  private void blameLast(List<CallRow> lines) {
    Map<Integer, Long> byRank = new TreeMap<>();
    for (CallRow line : lines) {
      line.nanosByRank()
          .forEach(
              (rank, n) ->
                  byRank.merge(
                      rank,
                      CallRow.isCommunication(line.calls().first()) ? once(rank, n) : n,
                      Long::sum));
    }
    LongSummaryStatistics nanos = byRank.values().stream().mapToLong(n -> n).summaryStatistics();
    double tied = nanos.getMin() + TIE * (nanos.getMax() - nanos.getMin());
    int last =
        byRank.entrySet().stream()
            .filter(each -> each.getValue() <= tied)
            .map(Map.Entry::getKey)
            .min(Comparator.comparingLong(rank -> inMpi.getOrDefault(rank, 0L)))
            .orElseThrow();
    double excess = spans.seconds(nanos.getSum() - (double) nanos.getMin() * nanos.getCount());
    CallRow longest = lines.get(0);
    inFinalize += longest.call().equals("MPI_Finalize") ? excess : 0;
    blame(last, longest.call() + " in " + Positions.withRoutine(longest.frame()), excess);
  }

  private void blame(int rank, String place, double seconds) {
    caused.merge(rank, seconds, Double::sum);
    where.computeIfAbsent(rank, key -> new HashMap<>()).merge(place, seconds, Double::sum);
  }

  /** The seconds that all others together waited for a rank. */
  double caused(int rank) {
    return caused.getOrDefault(rank, 0.0);
  }

  /** Takes the time of all ranks together, up to MPI_Finalize. */
  String sentence(double lives) {
    double whole = lives + inFinalize;
    int rank =
        caused.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(-1);
    double all = caused.values().stream().mapToDouble(seconds -> seconds).sum();
    double usual = (all - caused(rank)) / Math.max(1, inMpi.size() - 1);
    if (caused(rank) - usual <= NEGLIGIBLE * whole) {
      return "No rank stands out: none is waited for longer than the others by over 2% of the"
          + " ranks' time.";
    }
    return "The others wait most for rank "
        + rank
        + ": about "
        + Numbers.seconds(caused(rank))
        + " between them ("
        + Numbers.percent(caused(rank) / whole)
        + " of all ranks' time), most of it in "
        + Collections.max(requireNonNull(where.get(rank)).entrySet(), Map.Entry.comparingByValue())
            .getKey()
        + ". See what it does with jprof -rank "
        + rank
        + ".";
  }
}
