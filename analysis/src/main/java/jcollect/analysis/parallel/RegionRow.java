package jcollect.analysis.parallel;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Referent;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Context;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/**
 * Some processes' teams, as one row. Times are those of a mean run and a mean rank.
 *
 * @param rank -1 unless the row is one rank's
 * @param thread -1 unless the row is one thread's
 * @param ranks how many ranks the row is the mean of
 */
record RegionRow(SpanQuery spans, List<RegionTeams> allTeams, int rank, int thread, int ranks) {
  /** Rows for regions, longest first; each split by rank or thread if that is asked for. */
  static List<RegionRow> of(
      SpanQuery spans, List<RegionTeams> all, boolean byRank, boolean byThread) {
    int ranks = spans.of(SpanSite.Kind.TEAM).ranks();
    List<RegionRow> regions = new ArrayList<>();
    all.stream()
        .collect(
            Collectors.groupingBy(teams -> teams.site, LinkedHashMap::new, Collectors.toList()))
        .forEach((site, own) -> regions.add(new RegionRow(spans, own, -1, -1, ranks)));
    regions.sort(Sorting.largestFirst(row -> row.nanos(teams -> (double) teams.elapsed)));
    return regions.stream()
        .flatMap(row -> byRank ? row.byRank().stream() : Stream.of(row))
        .flatMap(row -> byThread ? row.byThread().stream() : Stream.of(row))
        .toList();
  }

  static Map<Integer, List<RegionTeams>> split(
      List<RegionTeams> all, Function<RegionTeams, Integer> key) {
    return all.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
  }

  List<RegionRow> byRank() {
    return split(allTeams, teams -> teams.rank).entrySet().stream()
        .map(own -> new RegionRow(spans, own.getValue(), own.getKey(), thread, 1))
        .toList();
  }

  List<RegionRow> byThread() {
    return allTeams.stream()
        .flatMap(teams -> teams.members.keySet().stream())
        .distinct()
        .sorted()
        .filter(number -> spans.data().selection().thread().orElse(number) == number)
        .map(number -> new RegionRow(spans, allTeams, rank, number, ranks))
        .toList();
  }

  Frame frame() {
    return allTeams.get(0).frame;
  }

  private double nanos(ToDoubleFunction<RegionTeams> value) {
    return allTeams.stream().filter(teams -> teams.run >= 0).mapToDouble(value).sum() / ranks;
  }

  private double own(
      ToDoubleFunction<RegionTeams> whole, ToDoubleFunction<RegionTeams.Member> part) {
    return nanos(
        teams ->
            thread < 0
                ? whole.applyAsDouble(teams)
                : teams.members.containsKey(thread)
                    ? part.applyAsDouble(teams.members.get(thread))
                    : 0);
  }

  double instances() {
    return own(teams -> (double) teams.instances, member -> member.get(Amount.COUNT))
        / spans.runCount();
  }

  int threads() {
    return allTeams.stream().mapToInt(RegionTeams::threads).max().orElse(0);
  }

  double elapsed() {
    return spans.seconds(own(teams -> (double) teams.elapsed, member -> member.get(Amount.SUM)));
  }

  double spent(ThreadState... parts) {
    return Stream.of(parts)
        .mapToDouble(
            part ->
                spans.seconds(
                    own(teams -> teams.mean(part.amount), member -> member.get(part.amount))))
        .sum();
  }

  double sync() {
    return spent(ThreadState.BARRIER, ThreadState.LOCK, ThreadState.OTHER_SYNC);
  }

  double overhead() {
    return spent(ThreadState.REDUCTION, ThreadState.ATOMIC, ThreadState.OTHER_OVERHEAD);
  }

  /** What the agent added to a mean thread's time. */
  double agentsTime(AgentCost cost) {
    return spans.seconds(nanos(teams -> teams.mean(cost::nanos)));
  }

  double saving() {
    return thread < 0 ? spans.seconds(nanos(RegionTeams::imbalance)) : Double.NaN;
  }

  boolean isNested() {
    return allTeams.stream().allMatch(teams -> teams.nestedElapsed == teams.elapsed);
  }

  /** Over ranks; one that never entered the region counts as 0. */
  DoubleSummaryStatistics elapsedOverRanks() {
    DoubleSummaryStatistics spread =
        byRank().stream().mapToDouble(RegionRow::elapsed).summaryStatistics();
    while (spread.getCount() < ranks) {
      spread.accept(0);
    }
    return spread;
  }

  /** This row's thread in the first run; absent if several took turns. */
  Optional<Context> context() {
    List<Integer> contexts =
        allTeams.stream()
            .filter(teams -> teams.run == 0 && teams.members.containsKey(thread))
            .flatMap(teams -> requireNonNull(teams.members.get(thread)).contexts().stream())
            .toList();
    return contexts.size() == 1
        ? Optional.of(spans.profile().contexts().get(contexts.get(0)))
        : Optional.empty();
  }

  /** The kernel's ID of that thread, or -1. */
  int tid() {
    return context().map(Context::tid).orElse(-1);
  }

  Referent referent() {
    return Referent.of(allTeams.get(0).site, frame()).on(context());
  }
}
