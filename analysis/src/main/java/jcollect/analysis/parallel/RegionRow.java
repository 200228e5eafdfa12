package jcollect.analysis.parallel;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/**
 * Some records, as one row. Times are those of a mean run and a mean rank.
 *
 * @param rank -1 unless the row is one rank's
 * @param thread -1 unless the row is one thread's
 * @param ranks how many ranks the row is the mean of
 */
record RegionRow(Books books, List<TeamRecord> records, int rank, int thread, int ranks) {
  /** Rows for regions, longest first; each split by rank or thread if that is asked for. */
  static List<RegionRow> of(Books books, List<TeamRecord> all, boolean byRank, boolean byThread) {
    int ranks =
        (int) books.of(SpanSite.Kind.TEAM).stream().mapToInt(books::rank).distinct().count();
    List<RegionRow> regions = new ArrayList<>();
    all.stream()
        .collect(
            Collectors.groupingBy(record -> record.site, LinkedHashMap::new, Collectors.toList()))
        .forEach((site, own) -> regions.add(new RegionRow(books, own, -1, -1, ranks)));
    regions.sort(Comparator.comparingDouble(row -> -row.nanos(record -> (double) record.elapsed)));
    return regions.stream()
        .flatMap(row -> byRank ? row.byRank().stream() : Stream.of(row))
        .flatMap(row -> byThread ? row.byThread().stream() : Stream.of(row))
        .toList();
  }

  static Map<Integer, List<TeamRecord>> split(
      List<TeamRecord> all, Function<TeamRecord, Integer> key) {
    return all.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
  }

  List<RegionRow> byRank() {
    return split(records, record -> record.rank).entrySet().stream()
        .map(own -> new RegionRow(books, own.getValue(), own.getKey(), thread, 1))
        .toList();
  }

  List<RegionRow> byThread() {
    return records.stream()
        .flatMap(record -> record.members.keySet().stream())
        .distinct()
        .sorted()
        .filter(number -> books.data.thread().orElse(number) == number)
        .map(number -> new RegionRow(books, records, rank, number, ranks))
        .toList();
  }

  Frame frame() {
    return records.get(0).frame;
  }

  private double nanos(ToDoubleFunction<TeamRecord> value) {
    return records.stream().filter(record -> record.run >= 0).mapToDouble(value).sum() / ranks;
  }

  private double own(ToDoubleFunction<TeamRecord> whole, ToDoubleFunction<TeamRecord.Member> part) {
    return nanos(
        record ->
            thread < 0
                ? whole.applyAsDouble(record)
                : record.members.containsKey(thread)
                    ? part.applyAsDouble(record.members.get(thread))
                    : 0);
  }

  double instances() {
    return own(record -> (double) record.instances, member -> (double) member.instances)
        / books.runCount();
  }

  int threads() {
    return records.stream().mapToInt(TeamRecord::threads).max().orElse(0);
  }

  double elapsed() {
    return books.seconds(own(record -> (double) record.elapsed, member -> (double) member.elapsed));
  }

  double spent(Spent... parts) {
    return Stream.of(parts)
        .mapToDouble(
            part ->
                books.seconds(
                    own(record -> record.mean(part), member -> (double) member.parts[part.index])))
        .sum();
  }

  double sync() {
    return spent(Spent.BARRIER, Spent.LOCK, Spent.OTHER_SYNC);
  }

  double overhead() {
    return spent(Spent.REDUCTION, Spent.ATOMIC, Spent.OTHER_OVERHEAD);
  }

  /** Reductions and atomics may be inline code, so none seen is not none done. */
  double measured(Spent part) {
    double seconds = spent(part);
    return seconds == 0 && (part == Spent.REDUCTION || part == Spent.ATOMIC) ? Double.NaN : seconds;
  }

  /** What the agent added to a mean thread's time. */
  double agentsTime() {
    return books.seconds(nanos(record -> record.mean(books.agentCost()::nanos)));
  }

  double saving() {
    return thread < 0 ? books.seconds(nanos(TeamRecord::imbalance)) : Double.NaN;
  }

  boolean isNested() {
    return records.stream().allMatch(record -> record.nestedElapsed == record.elapsed);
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

  /** The kernel's ID of this row's thread in the first run, or -1 if several took turns. */
  int tid() {
    List<Integer> contexts =
        records.stream()
            .filter(record -> record.run == 0 && record.members.containsKey(thread))
            .flatMap(record -> requireNonNull(record.members.get(thread)).contexts.stream())
            .toList();
    return contexts.size() == 1 ? books.profile.contexts().get(contexts.get(0)).tid() : -1;
  }
}
