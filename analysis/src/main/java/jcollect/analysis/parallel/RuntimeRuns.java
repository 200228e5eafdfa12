package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanMeasure;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.query.SpanRuns;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/** A profile's OpenMP regions or MPI calls in each run: those of a mean rank, or of each rank. */
public final class RuntimeRuns {
  private RuntimeRuns() {}

  public static List<SpanRuns> ofRegions(SpanQuery spans, boolean byRank) {
    List<SpanRuns> all = new ArrayList<>();
    for (RegionRow row : RegionRow.of(spans, RegionTeams.all(spans), byRank, false)) {
      SpanRuns region = new SpanRuns(spans, row.allTeams().get(0).site, row.frame(), row.rank());
      Map<Integer, List<RegionTeams>> byRun = RegionRow.split(row.allTeams(), teams -> teams.run);
      int runs = spans.runCount();
      for (int run = 0; run < runs; run++) {
        // A row gives the mean of all runs, to which only this one adds.
        RegionRow one =
            new RegionRow(spans, byRun.getOrDefault(run, List.of()), -1, -1, row.ranks());
        region.add(SpanMeasure.ELAPSED, run, runs * one.elapsed());
        region.add(SpanMeasure.WORK, run, runs * one.spent(ThreadState.WORK));
        region.add(SpanMeasure.SYNC, run, runs * one.sync());
        region.add(SpanMeasure.OVERHEAD, run, runs * one.overhead());
        region.add(SpanMeasure.IDLE, run, runs * one.spent(ThreadState.IDLE));
        region.add(SpanMeasure.INSTANCES, run, runs * one.instances());
      }
      if (row.allTeams().stream().anyMatch(RegionTeams::isEstimated)) {
        Stream.of(SpanMeasure.WORK, SpanMeasure.SYNC, SpanMeasure.OVERHEAD, SpanMeasure.IDLE)
            .forEach(region::markEstimated);
      }
      if (row.isNested()) {
        region.leaveOutOfTotal();
      }
      all.add(region);
    }
    return all;
  }

  /** One for each call and calling routine. */
  public static List<SpanRuns> ofCalls(SpanQuery spans, boolean byRank) {
    SpanGroup calls = spans.of(SpanSite.Kind.CALL).counted();
    int ranks = byRank ? 1 : calls.ranks();
    List<SpanRuns> all = new ArrayList<>();
    for (SpanGroup own : calls.by(List.of(Key.CALL, Key.ROUTINE, byRank ? Key.RANK : Key.TOTAL))) {
      SpanSite site = own.first().site();
      SpanRuns call =
          new SpanRuns(
              spans,
              site,
              Frame.named(site.name(), site.name()),
              byRank ? spans.rank(own.first()) : -1);
      call.setCaller(spans.place(own.first()));
      call.add(SpanMeasure.TIME, own, Amount.SUM, 1e9 * ranks);
      call.add(SpanMeasure.CALLS, own, Amount.COUNT, ranks);
      if (own.get(Amount.CALLS_WITH_BYTES) > 0) {
        call.add(SpanMeasure.BYTES, own, Amount.BYTES, ranks);
      }
      if (!CallRow.isCommunication(own.first())) {
        call.leaveOutOfTotal();
      }
      all.add(call);
    }
    return all;
  }
}
