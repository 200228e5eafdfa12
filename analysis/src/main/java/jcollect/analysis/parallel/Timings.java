package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/**
 * A profile's regions or MPI calls, with each run's seconds apart, for comparisons.
 *
 * @param name a region's routine, or the call
 * @param frame where a region stands; nameless for a call
 * @param rank -1 unless it is one rank's
 * @param byMeasure the seconds of a mean rank in each run
 */
public record Timings(String name, Frame frame, int rank, Map<String, double[]> byMeasure) {
  public static List<Timings> ofRegions(Books books, boolean byRank) {
    List<Timings> all = new ArrayList<>();
    for (RegionRow row : RegionRow.of(books, TeamRecord.all(books), byRank, false)) {
      Map<String, double[]> values = new LinkedHashMap<>();
      Map<Integer, List<TeamRecord>> byRun = RegionRow.split(row.records(), record -> record.run);
      BiConsumer<String, ToDoubleFunction<RegionRow>> add =
          (measure, value) ->
              values.put(
                  measure,
                  IntStream.range(0, books.runCount())
                      .mapToObj(
                          run ->
                              new RegionRow(
                                  books, byRun.getOrDefault(run, List.of()), -1, -1, row.ranks()))
                      .mapToDouble(one -> value.applyAsDouble(one) * books.runCount())
                      .toArray());
      add.accept("elapsed", RegionRow::elapsed);
      add.accept("work", one -> one.spent(Spent.WORK));
      add.accept("sync", RegionRow::sync);
      add.accept("overhead", RegionRow::overhead);
      add.accept("idle", one -> one.spent(Spent.IDLE));
      add.accept("instances", RegionRow::instances);
      all.add(new Timings(row.frame().routine(), row.frame(), row.rank(), values));
    }
    return all;
  }

  /** Calls and bytes are those of a mean rank too. */
  public static List<Timings> ofCalls(Books books, boolean byRank) {
    List<SpanTotal> accounts = books.counted(SpanSite.Kind.CALL);
    double ranks = byRank ? 1 : (double) accounts.stream().mapToInt(books::rank).distinct().count();
    Map<List<Object>, Timings> all = new LinkedHashMap<>();
    for (SpanTotal account : accounts) {
      int rank = byRank ? books.rank(account) : -1;
      Timings own =
          all.computeIfAbsent(
              List.of(account.site().name(), rank),
              key ->
                  new Timings(account.site().name(), Frame.UNNAMED, rank, new LinkedHashMap<>()));
      BiConsumer<String, Double> add =
          (measure, value) ->
              own.byMeasure
                      .computeIfAbsent(measure, key -> new double[books.runCount()])[
                      books.run(account)] +=
                  value / ranks;
      add.accept("time", books.seconds((double) account.sum()) * books.runCount());
      add.accept("calls", (double) account.count());
      if (account.get(Amount.CALLS_WITH_BYTES) > 0) {
        add.accept("bytes", (double) account.get(Amount.BYTES));
      }
    }
    return List.copyOf(all.values());
  }
}
