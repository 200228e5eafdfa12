package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.RankSet;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** Ranks, calls, lines and messages, and the rank that the others wait for. */
public final class MpiReport {
  public static final List<String> KEYS = List.of("total", "call", "line", "rank", "size", "peer");

  private static final int ROWS = 20;
  private static final int BRIEF_ROWS = 10;
  private static final int RANK_ROWS = 16;

  private final ProfileReport report;
  private final Books books;
  private final View view;
  private final Set<String> by;
  private final List<SpanTotal> all;
  private final List<SpanTotal> chosen;
  private final Map<Integer, Long> lifeByRank = new TreeMap<>();
  private final BitSet ranks = new BitSet();
  private final RankTimes rankTimes;
  private final Laggard laggard;

  /** Takes some of {@link #KEYS}, or none for every table. */
  public MpiReport(String name, ProfileReport report, View view, Set<String> by) {
    this.report = report;
    this.view = view;
    this.by = by;
    books = new Books(report.data(), view.inlining());
    books.require(SpanSite.Kind.CALL, "-mpi", name);
    if ((by.contains("size") || by.contains("peer"))
        && (by.size() > 1 || !view.routine().isEmpty())) {
      throw new UserError(
          "cannot split sizes or peers further",
          "they are summed for each rank",
          "give that key alone, with -rank N for one rank");
    }
    all =
        books.counted(SpanSite.Kind.CALL).stream()
            .filter(account -> books.data.includes(books.profile.contexts().get(account.context())))
            .toList();
    chosen = Books.inRoutine(view.routine(), books.data, all, books::caller);
    all.stream().mapToInt(books::rank).filter(rank -> rank >= 0).forEach(ranks::set);
    for (SpanTotal rank : books.counted(SpanSite.Kind.RANK)) {
      lifeByRank.merge(books.rank(rank), rank.sum(), Long::sum);
    }
    rankTimes = new RankTimes(books, chosen);
    laggard = new Laggard(books, all);
  }

  public Report report() {
    Report whole =
        report
            .around(
                this::forPeople,
                () -> table(by.isEmpty() ? Set.of("call") : by, false, 0),
                caveats())
            .briefly();
    Map<String, Object> about = new LinkedHashMap<>(whole.about());
    waitedFor().ifPresent(sentence -> about.put("waited_for", sentence));
    return new Report(whole.facts(), whole.tables(), whole.caveats(), about, whole.data());
  }

  /** Absent where there are no times, or no ranks to set beside one another. */
  public Optional<String> waitedFor() {
    double whole = books.seconds(lifeByRank.values().stream().mapToDouble(Long::doubleValue).sum());
    return whole > 0 && ranks.cardinality() > 1
        ? Optional.of(share(whole) + laggard.sentence(whole))
        : Optional.empty();
  }

  /** Empty where pauses, or threads of an older profile, leave it unknown. */
  private String share(double whole) {
    List<SpanTotal> calls =
        all.stream().filter(account -> CallRow.isCommunication(account.site().name())).toList();
    List<CallRow> lines = CallRow.of(books, calls, Set.of("line"));
    RankTimes times = new RankTimes(books, all);
    double share =
        CallRow.of(books, calls, Set.of("rank")).stream()
                .mapToDouble(row -> row.time() * times.unshared(row.rank))
                .sum()
            / whole;
    return lines.isEmpty() || Double.isNaN(share) || share > 1 || books.hasPauses()
        ? ""
        : "Ranks spend "
            + Numbers.percent(share)
            + " of their time in MPI, the largest part in "
            + lines.get(0).call
            + " in "
            + Books.describe(lines.get(0).frame)
            + ". ";
  }

  private List<Table> forPeople() {
    List<Table> tables = new ArrayList<>();
    if (by.isEmpty()) {
      boolean everything = view.routine().isEmpty();
      if (everything) {
        tables.add(table(Set.of("rank"), true, RANK_ROWS));
      }
      tables.add(table(Set.of("call"), true, BRIEF_ROWS));
      tables.add(table(Set.of("line"), true, BRIEF_ROWS));
      Table sizes = Messages.sizes(books, true, "", 0);
      if (everything && !sizes.rows().isEmpty()) {
        tables.add(sizes);
        tables.add(Messages.pairs(books, true, "", view.top().orElse(BRIEF_ROWS)));
      }
    } else {
      tables.add(table(by, true, by.contains("size") ? 0 : ROWS));
    }
    waitedFor().ifPresent(sentence -> tables.add(Table.conclusion("Who is waited for", sentence)));
    return tables;
  }

  private Table table(Set<String> keys, boolean forPeople, int usualRows) {
    int most = view.top().orElse(usualRows);
    if (keys.contains("size")) {
      return Messages.sizes(books, forPeople, view.sort(), most);
    } else if (keys.contains("peer")) {
      return Messages.pairs(books, forPeople, view.sort(), most);
    }
    boolean ofRanks = keys.equals(Set.of("rank"));
    boolean ofCalls = keys.contains("call") || keys.contains("line");
    List<SpanTotal> accounts =
        ofCalls
            ? chosen
            : chosen.stream()
                .filter(account -> CallRow.isCommunication(account.site().name()))
                .toList();
    List<CallRow> rows = CallRow.of(books, accounts, keys);
    if (ofRanks && forPeople && (most == 0 || rows.size() <= most)) {
      rows = rows.stream().sorted(Comparator.comparingInt(row -> row.rank)).toList();
    }
    rows = sheet(keys, false).sorted(rows, ofRanks && by.isEmpty() ? "" : view.sort());
    String title =
        ofRanks
            ? "Ranks, from MPI_Init to MPI_Finalize"
            : keys.contains("line") ? "Calling lines" : "Calls";
    return sheet(keys, forPeople)
        .build(
            title + " (" + books.basis() + (keys.contains("rank") ? ")" : "; summed over ranks)"),
            rows,
            most,
            rows.isEmpty() ? "There were none." : ofRanks ? spread(rows) : "");
  }

  private Sheet<CallRow> sheet(Set<String> keys, boolean forPeople) {
    Sheet<CallRow> sheet = new Sheet<>(forPeople);
    boolean ofRanks = keys.equals(Set.of("rank"));
    if (keys.contains("call") || keys.contains("line") || !forPeople) {
      sheet.key("call", row -> Cell.of(row.call));
    }
    if (keys.contains("line")) {
      Books.addPlace(sheet, forPeople, row -> row.frame);
    }
    if (keys.contains("rank") || !forPeople) {
      sheet.number("rank", row -> row.rank);
    }
    sheet.count("calls", CallRow::calls);
    if (forPeople && !books.hasTimes()) {
      return sheet.count("bytes", CallRow::bytes);
    }
    sheet.seconds(forPeople && ofRanks ? "in MPI" : "time", ofRanks ? this::inside : CallRow::time);
    if (!forPeople || (!ofRanks && !keys.contains("line"))) {
      sheet
          .seconds("min", CallRow::least)
          .seconds("avg", row -> row.time() / row.calls())
          .seconds("max", CallRow::most);
    }
    if (ofRanks) {
      sheet.share("share", row -> inside(row) / life(row));
      if (forPeople) {
        sheet.bar("", row -> inside(row) / life(row));
      }
      sheet.seconds("outside", this::outside).seconds("elapsed", this::life);
      boolean compares = waitedFor().isPresent();
      sheet.seconds("waited_for", row -> compares ? laggard.caused(row.rank) : Double.NaN);
    }
    sheet.count("bytes", CallRow::bytes);
    int count = Math.max(1, ranks.cardinality());
    if (!keys.contains("rank") && (count > 1 || !forPeople)) {
      sheet.seconds("rank_min", row -> row.leastOfRanks(count));
      sheet
          .seconds("rank_mean", row -> row.time() / count)
          .seconds("rank_max", CallRow::mostOfRanks);
    }
    return forPeople
        ? sheet
        : sheet.add(Column.of("basis", Column.Role.DETAIL), row -> Cell.of(books.basis()));
  }

  private double life(CallRow row) {
    Long nanos = lifeByRank.get(row.rank);
    return nanos == null || books.hasPauses() ? Double.NaN : books.seconds((double) nanos);
  }

  /** The time in which at least one of a rank's threads was in MPI. */
  private double inside(CallRow row) {
    return row.time() * rankTimes.unshared(row.rank);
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
            + ": minimum "
            + Numbers.seconds(times.getMin())
            + ", mean "
            + Numbers.seconds(times.getAverage())
            + ", maximum "
            + Numbers.seconds(times.getMax())
            + ". waited_for estimates how long the others waited for it.";
  }

  private List<Diagnostic> caveats() {
    List<Diagnostic> caveats =
        books.notes("Calls and bytes are exact; events include MPI's polling.");
    List<SpanTotal> started =
        books.counted(SpanSite.Kind.RANK).stream()
            .filter(rank -> rank.get(Amount.JOB_SIZE) > 0)
            .toList();
    BitSet missing = new BitSet();
    missing.set(
        0,
        (int)
            Math.min(
                Integer.MAX_VALUE,
                started.stream().mapToLong(rank -> rank.get(Amount.JOB_SIZE)).max().orElse(0)));
    missing.andNot(ranks);
    boolean launched = books.profile.jobRank().isPresent();
    if (!missing.isEmpty() && books.data.rank().isEmpty() && !launched) {
      caveats.add(
          Diagnostic.partial(
              "Nothing was recorded of "
                  + RankSet.describe(missing)
                  + ". For ranks on other nodes, put jcollect after the launcher: mpirun jcollect"
                  + " -mpi PROGRAM."));
    }
    if (started.size() > (long) ranks.cardinality() * books.runCount()) {
      caveats.add(
          Diagnostic.note(
              "The command ran several MPI jobs, and ranks of one number are added together."));
    }
    if (rankTimes.anyThreaded() && books.hasTimes()) {
      caveats.add(
          Diagnostic.note(
              "Several threads of a rank called MPI. The times of calls are summed over them; a"
                  + " rank's time in MPI is that in which at least one was in a call."));
    }
    long uncounted =
        all.stream().mapToLong(account -> account.get(Amount.UNCOUNTED_RECEIVES)).sum();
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
