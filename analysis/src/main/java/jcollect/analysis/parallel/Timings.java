package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/**
 * A profile's regions or MPI calls, with each run's seconds apart, for comparisons.
 *
 * @param name a region's routine, or the call
 * @param frame where a region stands; nameless for a call
 * @param rank -1 unless it is one rank's
 * @param byMeasure the seconds of a mean rank in each run
 */
public record Timings(String name, Frame frame, int rank, Map<String, double[]> byMeasure) {
  public static List<Timings> ofRegions(SpanQuery spans, boolean byRank) {
    List<Timings> all = new ArrayList<>();
    for (RegionRow row : RegionRow.of(spans, RegionTeams.all(spans), byRank, false)) {
      Map<String, double[]> values = new LinkedHashMap<>();
      Map<Integer, List<RegionTeams>> byRun = RegionRow.split(row.records(), teams -> teams.run);
      BiConsumer<String, ToDoubleFunction<RegionRow>> add =
          (measure, value) ->
              values.put(
                  measure,
                  IntStream.range(0, spans.runCount())
                      .mapToObj(
                          run ->
                              new RegionRow(
                                  spans, byRun.getOrDefault(run, List.of()), -1, -1, row.ranks()))
                      .mapToDouble(one -> value.applyAsDouble(one) * spans.runCount())
                      .toArray());
      add.accept("elapsed", RegionRow::elapsed);
      add.accept("work", one -> one.spent(ThreadState.WORK));
      add.accept("sync", RegionRow::sync);
      add.accept("overhead", RegionRow::overhead);
      add.accept("idle", one -> one.spent(ThreadState.IDLE));
      add.accept("instances", RegionRow::instances);
      all.add(new Timings(row.frame().routine(), row.frame(), row.rank(), values));
    }
    return all;
  }

  /** Calls and bytes are those of a mean rank too. */
  public static List<Timings> ofCalls(SpanQuery spans, boolean byRank) {
    SpanGroup calls = spans.of(SpanSite.Kind.CALL).counted();
    double ranks = byRank ? 1 : calls.ranks();
    List<Timings> all = new ArrayList<>();
    for (SpanGroup call : calls.by(byRank ? List.of(Key.CALL, Key.RANK) : List.of(Key.CALL))) {
      BiFunction<Amount, Double, double[]> inRuns =
          (amount, unit) ->
              Arrays.stream(call.inEachRun(amount)).map(value -> value / unit / ranks).toArray();
      Map<String, double[]> values = new LinkedHashMap<>();
      values.put("time", inRuns.apply(Amount.SUM, spans.hasTimes() ? 1e9 : Double.NaN));
      values.put("calls", inRuns.apply(Amount.COUNT, 1.0));
      if (call.get(Amount.CALLS_WITH_BYTES) > 0) {
        values.put("bytes", inRuns.apply(Amount.BYTES, 1.0));
      }
      all.add(
          new Timings(
              call.first().site().name(),
              Frame.UNNAMED,
              byRank ? spans.rank(call.first()) : -1,
              values));
    }
    return all;
  }
}
