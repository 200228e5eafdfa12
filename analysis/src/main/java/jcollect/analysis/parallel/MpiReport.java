package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Referent;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Positions;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.TableBuilder;
import jcollect.analysis.report.View;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.RankSet;
import jcollect.events.profile.SpanSite;

/** Ranks, calls, lines and messages, and the rank that the others wait for. */
public final class MpiReport {
  public static final List<Key> KEYS =
      List.of(Key.TOTAL, Key.CALL, Key.LINE, Key.RANK, Key.SIZE, Key.PEER);

  private static final int ROWS = 20;
  private static final int BRIEF_ROWS = 10;
  private static final int RANK_ROWS = 16;

  private final ProfileReport report;
  private final SpanQuery spans;
  private final View view;
  private final Set<Key> by;
  private final SpanGroup all;
  private final SpanGroup chosen;
  private final Map<Integer, Long> lifeByRank;
  private final BitSet ranks = new BitSet();
  private final RankTimes rankTimes;
  private final LateRanks lateRanks;
  private final Optional<String> waitedFor;

  /** Takes some of {@link #KEYS}, or none for every table. */
  public MpiReport(String name, ProfileReport report, View view, Set<Key> by) {
    this.report = report;
    this.view = view;
    this.by = by;
    spans = new SpanQuery(report.data(), view.inlining());
    RuntimeNotes.require(spans, SpanSite.Kind.CALL, "-mpi", name);
    if ((by.contains(Key.SIZE) || by.contains(Key.PEER))
        && (by.size() > 1 || !view.routine().isEmpty())) {
      throw new UserError(
          "cannot split sizes or peers further",
          "they are summed for each rank",
          "give that key alone, with -rank N for one rank");
    }
    all = spans.of(SpanSite.Kind.CALL).counted().onChosenThread();
    chosen = all.inRoutine(view.routine());
    all.totals().stream().mapToInt(spans::rank).filter(rank -> rank >= 0).forEach(ranks::set);
    lifeByRank = spans.of(SpanSite.Kind.RANK).counted().sums(spans::rank, Amount.SUM);
    rankTimes = new RankTimes(spans, chosen);
    lateRanks = new LateRanks(spans, all);
    double whole = spans.seconds(lifeByRank.values().stream().mapToDouble(Long::doubleValue).sum());
    waitedFor =
        whole > 0 && ranks.cardinality() > 1
            ? Optional.of(share(whole) + lateRanks.sentence(whole))
            : Optional.empty();
  }

  public Report report() {
    Report whole =
        report.briefly(
            this::forPeople,
            () -> table(by.isEmpty() ? Set.of(Key.CALL) : by, false, 0),
            caveats());
    waitedFor.ifPresent(sentence -> whole.about().put("waited_for", sentence));
    return whole;
  }

  /** Absent where there are no times, or no ranks to set beside one another. */
  public Optional<String> waitedFor() {
    return waitedFor;
  }

  /** Empty where pauses, or threads of an older profile, leave it unknown. */
  private String share(double whole) {
    SpanGroup calls = all.where(CallRow::isCommunication);
    List<CallRow> lines = CallRow.of(spans, calls, Set.of(Key.LINE));
    RankTimes times = new RankTimes(spans, all);
    double share =
        CallRow.of(spans, calls, Set.of(Key.RANK)).stream()
                .mapToDouble(row -> row.time() * times.unshared(row.rank()))
                .sum()
            / whole;
    return lines.isEmpty() || Double.isNaN(share) || share > 1 || RuntimeNotes.hasPauses(spans)
        ? ""
        : "Ranks spend "
            + Numbers.percent(share)
            + " of their time in MPI, the largest part in "
            + lines.get(0).call()
            + " in "
            + Positions.withRoutine(lines.get(0).frame())
            + ". ";
  }

  private List<Table> forPeople() {
    List<Table> tables = new ArrayList<>();
    if (by.isEmpty()) {
      boolean everything = view.routine().isEmpty();
      if (everything) {
        tables.add(table(Set.of(Key.RANK), true, RANK_ROWS));
      }
      tables.add(table(Set.of(Key.CALL), true, BRIEF_ROWS));
      tables.add(table(Set.of(Key.LINE), true, BRIEF_ROWS));
      Table sizes = Messages.sizes(spans, true, "", 0);
      if (everything && !sizes.rows().isEmpty()) {
        tables.add(sizes);
        tables.add(Messages.pairs(spans, true, "", view.top().orElse(BRIEF_ROWS)));
      }
    } else {
      tables.add(table(by, true, by.contains(Key.SIZE) ? 0 : ROWS));
    }
    waitedFor().ifPresent(sentence -> tables.add(Table.conclusion("Who is waited for", sentence)));
    return tables;
  }

  private Table table(Set<Key> keys, boolean forPeople, int usualRows) {
    int most = view.top().orElse(usualRows);
    if (keys.contains(Key.SIZE)) {
      return Messages.sizes(spans, forPeople, view.sort(), most);
    } else if (keys.contains(Key.PEER)) {
      return Messages.pairs(spans, forPeople, view.sort(), most);
    }
    boolean ofRanks = keys.equals(Set.of(Key.RANK));
    boolean ofCalls = keys.contains(Key.CALL) || keys.contains(Key.LINE);
    List<CallRow> rows =
        CallRow.of(spans, ofCalls ? chosen : chosen.where(CallRow::isCommunication), keys);
    if (ofRanks && forPeople && (most == 0 || rows.size() <= most)) {
      rows = rows.stream().sorted(Comparator.comparingInt(CallRow::rank)).toList();
    }
    rows = columns(keys, false).sorted(rows, ofRanks && by.isEmpty() ? "" : view.sort());
    String title =
        ofRanks
            ? "Ranks, from MPI_Init to MPI_Finalize"
            : keys.contains(Key.LINE) ? "Calling lines" : "Calls";
    return columns(keys, forPeople)
        .build(
            title
                + " ("
                + RuntimeNotes.basis(spans)
                + (keys.contains(Key.RANK) ? ")" : "; summed over ranks)"),
            rows,
            most,
            rows.isEmpty() ? "There were none." : ofRanks ? spread(rows) : "");
  }

  private TableBuilder<CallRow> columns(Set<Key> keys, boolean forPeople) {
    TableBuilder<CallRow> table = new TableBuilder<>(forPeople);
    boolean ofRanks = keys.equals(Set.of(Key.RANK));
    if (keys.contains(Key.CALL) || keys.contains(Key.LINE) || !forPeople) {
      table.key("call", row -> row.call());
    }
    if (keys.contains(Key.LINE)) {
      table.place(CallRow::frame);
    } else if (keys.equals(Set.of(Key.CALL))) {
      table.about(row -> Referent.of(SpanSite.named(SpanSite.Kind.MPI, row.call()), Frame.UNNAMED));
    }
    if (keys.contains(Key.RANK) || !forPeople) {
      table.number("rank", CallRow::rank);
    }
    table.count("calls", CallRow::count);
    if (forPeople && !spans.hasTimes()) {
      return table.count("bytes", CallRow::bytes);
    }
    table.seconds(forPeople && ofRanks ? "in MPI" : "time", ofRanks ? this::inside : CallRow::time);
    if (!forPeople || (!ofRanks && !keys.contains(Key.LINE))) {
      table
          .seconds("min", CallRow::least)
          .seconds("avg", row -> row.time() / row.count())
          .seconds("max", CallRow::most);
    }
    if (ofRanks) {
      table.share("share", row -> inside(row) / life(row));
      if (forPeople) {
        table.bar("", row -> inside(row) / life(row));
      }
      table.seconds("outside", this::outside).seconds("elapsed", this::life);
      boolean compares = waitedFor().isPresent();
      table.seconds("waited_for", row -> compares ? lateRanks.caused(row.rank()) : Double.NaN);
    }
    table.count("bytes", CallRow::bytes);
    int count = Math.max(1, ranks.cardinality());
    if (!keys.contains(Key.RANK) && (count > 1 || !forPeople)) {
      table.seconds("rank_min", row -> spans.seconds(row.leastOfRanks(count)));
      table
          .seconds("rank_mean", row -> row.time() / count)
          .seconds("rank_max", row -> spans.seconds(row.mostOfRanks()));
    }
    return forPeople ? table : table.detail("basis", row -> RuntimeNotes.basis(spans));
  }

  private double life(CallRow row) {
    Long nanos = lifeByRank.get(row.rank());
    return nanos == null || RuntimeNotes.hasPauses(spans)
        ? Double.NaN
        : spans.seconds((double) nanos);
  }

  /** The time in which at least one of a rank's threads was in MPI. */
  private double inside(CallRow row) {
    return row.time() * rankTimes.unshared(row.rank());
  }

  /** Unknown where only one routine's calls are shown. */
  private double outside(CallRow row) {
    return inside(row) > life(row) || !view.routine().isEmpty()
        ? Double.NaN
        : life(row) - inside(row);
  }

  private String spread(List<CallRow> rows) {
    DoubleSummaryStatistics times = rows.stream().mapToDouble(this::inside).summaryStatistics();
    return rows.size() < 2 || Double.isNaN(times.getSum())
        ? ""
        : "In MPI, over "
            + Numbers.of(rows.size(), "rank")
            + ": "
            + Numbers.spread(times, Numbers::seconds)
            + ". waited_for estimates how long the others waited for it.";
  }

  private List<Diagnostic> caveats() {
    List<Diagnostic> caveats =
        RuntimeNotes.caveats(spans, "Calls and bytes are exact; events include MPI's polling.");
    SpanGroup started =
        spans.of(SpanSite.Kind.RANK).counted().where(rank -> rank.get(Amount.JOB_SIZE) > 0);
    BitSet missing = new BitSet();
    missing.set(0, Math.toIntExact(started.get(Amount.JOB_SIZE)));
    missing.andNot(ranks);
    boolean launched = spans.profile().jobRank().isPresent();
    if (!missing.isEmpty() && spans.data().selection().rank().isEmpty() && !launched) {
      caveats.add(
          Diagnostic.partial(
              "Nothing was recorded of "
                  + RankSet.describe(missing)
                  + ". For ranks on other nodes, put jcollect after the launcher: mpirun jcollect"
                  + " -mpi PROGRAM."));
    }
    if (started.totals().size() > (long) ranks.cardinality() * spans.runCount()) {
      caveats.add(
          Diagnostic.note(
              "The command ran several MPI jobs, and ranks of one number are added together."));
    }
    if (rankTimes.anyThreaded() && spans.hasTimes()) {
      caveats.add(
          Diagnostic.note(
              "Several threads of a rank called MPI. The times of calls are summed over them; a"
                  + " rank's time in MPI is that in which at least one was in a call."));
    }
    long uncounted = all.get(Amount.UNCOUNTED_RECEIVES);
    if (uncounted > 0) {
      caveats.add(
          Diagnostic.note(
              "Bytes leave out "
                  + Numbers.of(uncounted, "posted receive")
                  + " whose size no wait or test was seen to give."));
    }
    return caveats;
  }
}
