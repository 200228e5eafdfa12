package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/** The overview, the regions and their threads, and the largest loss. */
public final class OpenMpReport {
  public static final List<String> KEYS = List.of("total", "region", "thread", "rank", "wait");

  private static final int ROWS = 20;
  private static final int BRIEF_ROWS = 5;
  private static final int REGIONS_WITH_THREADS = 3;
  private static final int THREAD_ROWS = 64;
  private static final double NEGLIGIBLE_SHARE = 0.001;
  private static final double NOTABLE_COST = 0.02;

  private final ProfileReport report;
  private final Books books;
  private final View view;
  private final Set<String> by;
  private final List<TeamRecord> all;
  private final List<TeamRecord> chosen;
  private final Overview.Tallies tallies;
  private final Overview overview;
  private final RegionEvents events;
  private final List<WaitRow> waits;

  /** Takes some of {@link #KEYS}, or none for every table. */
  public OpenMpReport(String name, ProfileReport report, View view, Set<String> by) {
    this.report = report;
    this.view = view;
    this.by = by;
    books = new Books(report.data(), view.inlining());
    books.require(SpanSite.Kind.TEAM, "-openmp", name);
    if (by.contains("wait") && by.size() > 1) {
      throw new UserError(
          "cannot split waits further", "they are summed by line", "give -by wait alone");
    }
    if (by.contains("rank")) {
      report.data().requireRanks();
    }
    all = TeamRecord.all(books);
    chosen = Books.inRoutine(view.routine(), books.data, all, record -> record.frame);
    tallies = new Overview.Tallies(books);
    overview = new Overview(books, tallies, all, -1);
    events = new RegionEvents(report.data());
    waits = WaitRow.all(books, overview.ranks);
  }

  public Report report() {
    Report whole = report.around(this::forPeople, this::forPrograms, caveats()).briefly();
    Map<String, String> facts = new LinkedHashMap<>(whole.facts());
    Map<String, Object> about = new LinkedHashMap<>(whole.about());
    String runtimes =
        books.of(SpanSite.Kind.RUNTIME).stream()
            .map(runtime -> runtime.site().name())
            .distinct()
            .collect(Collectors.joining(", "));
    facts.put("Runtime", runtimes);
    about.put("runtime", runtimes);
    largestLoss().ifPresent(loss -> about.put("largest_loss", loss));
    return new Report(facts, whole.tables(), whole.caveats(), about, whole.data());
  }

  /** Absent where there are no times. */
  public Optional<String> largestLoss() {
    return books.hasTimes()
        ? Optional.of(Loss.largest(overview, RegionRow.of(books, all, false, false), waits))
        : Optional.empty();
  }

  private boolean isOfWhole() {
    return !by.isEmpty() && Set.of("total", "rank").containsAll(by);
  }

  private List<RegionRow> rows(boolean byThread) {
    List<RegionRow> rows = RegionRow.of(books, chosen, by.contains("rank"), byThread);
    if (!books.hasTimes() && !byThread) {
      ToDoubleFunction<RegionRow> lead =
          row -> -report.leadingEvent().value(events.of(row).orElseThrow());
      rows = rows.stream().sorted(Comparator.comparingDouble(lead)).toList();
    }
    return regionData(byThread).sorted(rows, view.sort());
  }

  private Table forPrograms() {
    int most = view.top().orElse(0);
    if (by.contains("wait")) {
      return waitTable(false, most);
    } else if (isOfWhole()) {
      return totals(false, most);
    }
    return regionData(by.contains("thread")).build("", rows(by.contains("thread")), most);
  }

  private Sheet<RegionRow> regionData(boolean byThread) {
    Sheet<RegionRow> sheet = keys(false);
    sheet.number("thread", RegionRow::thread);
    if (byThread) {
      sheet.number("tid", RegionRow::tid);
    }
    sheet
        .count("instances", RegionRow::instances)
        .count("threads", RegionRow::threads)
        .seconds("elapsed", RegionRow::elapsed);
    for (Spent part : Spent.values()) {
      sheet.seconds(part.word(), row -> row.measured(part));
    }
    sheet.seconds("sync", RegionRow::sync).seconds("overhead", RegionRow::overhead);
    sheet
        .share("imbalance", row -> row.saving() / row.elapsed())
        .seconds("saving", RegionRow::saving);
    addSpread(sheet);
    report.figures().forEach(figure -> addEvent(sheet, figure));
    return sheet.add(
        Column.of("basis", Column.Role.DETAIL), row -> Cell.of(books.basis(row.records())));
  }

  private Sheet<RegionRow> keys(boolean forPeople) {
    Sheet<RegionRow> sheet = new Sheet<>(forPeople);
    Books.addPlace(sheet, forPeople, RegionRow::frame);
    return by.contains("rank") ? sheet.number("rank", RegionRow::rank) : sheet;
  }

  private void addSpread(Sheet<RegionRow> sheet) {
    if (overview.ranks > 1 && !by.contains("rank")) {
      sheet.seconds("rank_min", row -> row.elapsedOverRanks().getMin());
      sheet.seconds("rank_max", row -> row.elapsedOverRanks().getMax());
    }
  }

  private void addEvent(Sheet<RegionRow> sheet, Figure figure) {
    sheet.add(figure.column(), row -> events.of(row).map(figure::cell).orElse(Cell.MISSING));
  }

  private Table totals(boolean forPeople, int most) {
    Sheet<Overview> sheet = new Sheet<>(forPeople);
    List<Overview> rows = List.of(overview);
    if (by.contains("rank")) {
      sheet.number("rank", row -> row.rank);
      rows =
          RegionRow.split(all, record -> record.rank).entrySet().stream()
              .map(own -> new Overview(books, tallies, own.getValue(), own.getKey()))
              .toList();
    }
    for (String key :
        forPeople ? List.<String>of() : List.of("routine", "file", "line", "thread")) {
      sheet.key(key, row -> Cell.MISSING);
    }
    sheet
        .count("instances", Overview::instances)
        .count("threads", Overview::threads)
        .seconds("elapsed", Overview::inside);
    sheet.seconds("outside", Overview::outside);
    for (Spent part : Spent.values()) {
      sheet.seconds(part.word(), row -> row.measured(part));
    }
    if (!forPeople) {
      sheet
          .seconds("profile_time", Overview::profileTime)
          .share("parallel_share", row -> row.inside() / row.profileTime());
      sheet
          .count("threads_created", Overview::threadsCreated)
          .seconds("idle_outside", Overview::idleOutside);
      report
          .figures()
          .forEach(figure -> sheet.add(figure.column(), row -> figure.cell(row.counts)));
      sheet.add(Column.of("basis", Column.Role.DETAIL), row -> Cell.of(row.basis()));
    }
    return sheet.build("Ranks (" + overview.basis() + ")", sheet.sorted(rows, view.sort()), most);
  }

  private Table waitTable(boolean forPeople, int most) {
    Sheet<WaitRow> sheet = new Sheet<WaitRow>(forPeople).key("wait", row -> Cell.of(row.kind()));
    Books.addPlace(sheet, forPeople, WaitRow::frame);
    sheet.count("count", WaitRow::count).seconds("time", WaitRow::seconds);
    if (!forPeople) {
      sheet.add(Column.of("basis", Column.Role.DETAIL), row -> Cell.of(overview.basis()));
    }
    List<WaitRow> rows =
        by.isEmpty()
            ? waits.stream()
                .filter(row -> row.seconds() >= NEGLIGIBLE_SHARE * overview.inside())
                .toList()
            : sheet.sorted(
                Books.inRoutine(view.routine(), books.data, waits, WaitRow::frame), view.sort());
    return sheet.build(
        "Waits within regions, summed over threads",
        rows,
        most,
        rows.isEmpty() ? "There were none but at regions' ends." : "");
  }

  private List<Table> forPeople() {
    int most = view.top().orElse(ROWS);
    List<Table> tables = new ArrayList<>();
    boolean everything = by.isEmpty() && view.routine().isEmpty();
    if (books.hasTimes() && (everything || by.equals(Set.of("total")))) {
      tables.add(overview.table());
    }
    if (by.contains("wait")) {
      tables.add(waitTable(true, most));
    } else if (isOfWhole() && (by.contains("rank") || !books.hasTimes())) {
      tables.add(totals(true, view.top().orElse(THREAD_ROWS)));
    } else if (!isOfWhole()) {
      List<RegionRow> regions = rows(false);
      if (!by.contains("thread")) {
        tables.add(regionTable(regions, most));
        tables.add(eventTable(regions, most));
      }
      int detailed = everything ? REGIONS_WITH_THREADS : most == 0 ? regions.size() : most;
      if (by.isEmpty() || by.contains("thread")) {
        regions.stream().limit(detailed).forEach(region -> tables.add(threadTable(region)));
      }
      Table waited = waitTable(true, BRIEF_ROWS);
      if (everything && books.hasTimes() && !waited.rows().isEmpty()) {
        tables.add(waited);
      }
    }
    largestLoss().ifPresent(loss -> tables.add(Table.conclusion("Largest loss", loss)));
    return tables;
  }

  private Sheet<RegionRow> addTimes(Sheet<RegionRow> sheet) {
    return sheet
        .seconds("work", row -> row.spent(Spent.WORK))
        .seconds("sync", RegionRow::sync)
        .seconds("overhead", RegionRow::overhead)
        .seconds("idle", row -> row.spent(Spent.IDLE));
  }

  private Table regionTable(List<RegionRow> regions, int most) {
    Sheet<RegionRow> sheet =
        keys(true).count("instances", RegionRow::instances).count("threads", RegionRow::threads);
    boolean anyNested = regions.stream().anyMatch(RegionRow::isNested);
    if (anyNested) {
      sheet.key("nested", row -> row.isNested() ? Cell.of("yes") : Cell.BLANK);
    }
    if (!books.hasTimes()) {
      return sheet.build("Regions (" + books.basis() + ")", regions, most);
    }
    addSpread(sheet.seconds("elapsed", RegionRow::elapsed));
    addTimes(sheet)
        .share("imbalance", row -> row.saving() / row.elapsed())
        .seconds("saving", RegionRow::saving);
    return sheet.build(
        "Regions (" + books.basis(chosen) + "; means over each team)",
        regions,
        most,
        "saving: what perfect balance would save; imbalance: that as a share of elapsed."
            + (anyNested ? " A nested region is also work of the one around it." : ""));
  }

  private Table eventTable(List<RegionRow> regions, int most) {
    record Line(Frame frame, int rank, Counts counts) {}
    List<Line> lines = new ArrayList<>();
    regions.stream()
        .limit(most == 0 ? regions.size() : most)
        .forEach(row -> lines.add(new Line(row.frame(), row.rank(), events.of(row).orElseThrow())));
    if (view.routine().isEmpty()) {
      lines.add(new Line(Frame.named("[waiting in the runtime]", ""), -1, events.waiting));
      if (Books.has(books.data, SpanSite.Kind.CALL)) {
        lines.add(new Line(Frame.named("[in MPI, outside regions]", ""), -1, events.inMpi));
      }
      lines.add(new Line(Frame.named("[in no region's work]", ""), -1, events.elsewhere));
    }
    Sheet<Line> sheet = new Sheet<>(true);
    Books.addPlace(sheet, true, Line::frame);
    if (by.contains("rank")) {
      sheet.number("rank", Line::rank);
    }
    shownFigures(false)
        .forEach(figure -> sheet.add(figure.column(), line -> figure.cell(line.counts())));
    return sheet.build(
        "Events of regions (" + report.leadingEvent().measure().basis().word() + ")",
        lines,
        0,
        all.stream().anyMatch(record -> record.nestedElapsed > 0)
            ? "A nested region's events are its own, and not also those of the one around it."
            : "");
  }

  /**
   * The leading event, then misses and rates; in brief, only the first rate of the lead's topic.
   */
  private List<Figure> shownFigures(boolean brief) {
    Figure lead = report.leadingEvent();
    Stream<Figure> others =
        report.figures().stream().filter(figure -> figure.featured() && !figure.equals(lead));
    return Stream.concat(
            Stream.of(lead),
            brief
                ? others
                    .filter(
                        figure ->
                            figure instanceof Figure.OfMetric
                                && figure.column().topic().equals(lead.column().topic()))
                    .limit(1)
                : others.filter(
                    figure ->
                        figure instanceof Figure.OfMetric
                            || !figure.column().name().endsWith("_REFS")))
        .toList();
  }

  private Table threadTable(RegionRow region) {
    Sheet<RegionRow> sheet =
        new Sheet<RegionRow>(true)
            .number("thread", RegionRow::thread)
            .number("tid", RegionRow::tid);
    if (books.hasTimes()) {
      addTimes(sheet).bar("working", row -> row.spent(Spent.WORK) / region.elapsed());
    }
    shownFigures(books.hasTimes()).forEach(figure -> addEvent(sheet, figure));
    return sheet.build(
        "Threads of "
            + Books.describe(region.frame())
            + (region.rank() < 0 ? "" : " on rank " + region.rank()),
        regionData(true).sorted(region.byThread(), view.sort()),
        view.top().isPresent() && view.top().getAsInt() == 0 ? 0 : THREAD_ROWS);
  }

  private List<Diagnostic> caveats() {
    List<Diagnostic> caveats = books.notes("Instances and events are exact for the model.");
    if (books.hasTimes()) {
      caveats.add(
          Diagnostic.note(
              "Atomics and reductions that the compiler puts inline make no call to the runtime, so"
                  + " they cannot be measured, and count as work."));
    }
    List<String> estimated =
        chosen.stream()
            .filter(TeamRecord::isEstimated)
            .map(record -> Books.describe(record.frame))
            .distinct()
            .toList();
    if (!estimated.isEmpty()) {
      caveats.add(
          Diagnostic.note(
              "Chunks, locks or tasks came too fast to time each in "
                  + Names.some(estimated, 3)
                  + ". How its time divides into work, waits and overhead is estimated, from each"
                  + " thread's state every 2 ms. Elapsed times and counts are exact."));
    }
    double agentsShare = overview.agentsTime() / overview.threadsTime();
    if (agentsShare > NOTABLE_COST) {
      caveats.add(
          Diagnostic.warning(
              "The program calls the runtime so often that following it took about "
                  + Numbers.seconds(overview.agentsTime())
                  + " ("
                  + Numbers.percent(agentsShare)
                  + " of the threads' time in regions). That cost is jcollect's: the tables include"
                  + " it, and the largest loss does not."));
    }
    if (overview.ranks > 1) {
      caveats.add(
          Diagnostic.note(
              (books.hasTimes() ? "Times" : "Instances")
                  + " are the mean of "
                  + overview.ranks
                  + " ranks; events are their sum."));
    }
    if (tallies.hasSeveralOpeners) {
      caveats.add(
          Diagnostic.note(
              "Several threads opened regions of their own. The time inside regions is that of the"
                  + " one that spent most there."));
    }
    long unplaced =
        books.profile.spans().totals().stream()
            .filter(total -> total.site().kind() == SpanSite.Kind.PARALLEL)
            .mapToLong(total -> total.get(Amount.UNMATCHED))
            .sum();
    if (unplaced > 0 && !books.profile.hasOnlyTotals()) {
      caveats.add(
          Diagnostic.warning(
              Numbers.whole(unplaced)
                  + " stretches of work came too fast to be matched with samples, so their regions'"
                  + " events are too low. Their times are exact."));
    }
    return caveats;
  }
}
