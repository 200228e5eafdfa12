package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Routines;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.Positions;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.TableBuilder;
import jcollect.analysis.report.View;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/** The overview, the regions and their threads, and the largest loss. */
public final class OpenMpReport {
  public static final List<Key> KEYS =
      List.of(Key.TOTAL, Key.REGION, Key.THREAD, Key.RANK, Key.WAIT);

  private static final int ROWS = 20;
  private static final int BRIEF_ROWS = 5;
  private static final int REGIONS_WITH_THREADS = 3;
  private static final int THREAD_ROWS = 64;
  private static final double NEGLIGIBLE_SHARE = 0.001;
  private static final double NOTABLE_COST = 0.02;

  private final ProfileReport report;
  private final SpanQuery spans;
  private final View view;
  private final Set<Key> by;
  private final List<RegionTeams> all;
  private final List<RegionTeams> chosen;
  private final Overview.ProcessTotals ofProcesses;
  private final Overview overview;
  private final RegionEvents events;
  private final List<WaitRow> waits;

  /** Takes some of {@link #KEYS}, or none for every table. */
  public OpenMpReport(String name, ProfileReport report, View view, Set<Key> by) {
    this.report = report;
    this.view = view;
    this.by = by;
    spans = new SpanQuery(report.data(), view.inlining());
    RuntimeNotes.require(spans, SpanSite.Kind.TEAM, "-openmp", name);
    if (by.contains(Key.WAIT) && by.size() > 1) {
      throw new UserError(
          "cannot split waits further", "they are summed by line", "give -by wait alone");
    }
    if (by.contains(Key.RANK)) {
      report.data().selection().requireRanks();
    }
    all = RegionTeams.all(spans);
    chosen = Routines.keep(view.routine(), spans.data(), all, teams -> teams.frame);
    ofProcesses = new Overview.ProcessTotals(spans);
    overview = new Overview(spans, ofProcesses, all, -1);
    events = new RegionEvents(report.data());
    waits = WaitRow.all(spans, overview.ranks);
  }

  public Report report() {
    Report whole = report.briefly(this::forPeople, this::forPrograms, caveats());

    String runtimes =
        spans.of(SpanSite.Kind.RUNTIME).totals().stream()
            .map(runtime -> runtime.site().name())
            .distinct()
            .collect(Collectors.joining(", "));
    whole.facts().put("Runtime", runtimes);
    whole.about().put("runtime", runtimes);
    largestLoss().ifPresent(loss -> whole.about().put("largest_loss", loss));
    return whole;
  }

  public RegionSheet sheet() {
    return new RegionSheet(report, all, overview, events);
  }

  /** Absent where there are no times. */
  public Optional<String> largestLoss() {
    return spans.hasTimes()
        ? Optional.of(Loss.largest(overview, RegionRow.of(spans, all, false, false), waits))
        : Optional.empty();
  }

  private boolean isOfWhole() {
    return !by.isEmpty() && Set.of(Key.TOTAL, Key.RANK).containsAll(by);
  }

  private List<RegionRow> rows(boolean byThread) {
    List<RegionRow> rows = RegionRow.of(spans, chosen, by.contains(Key.RANK), byThread);
    if (!spans.hasTimes() && !byThread) {
      rows =
          Sorting.largestFirst(
              rows, row -> report.leadingEvent().value(events.of(row).orElseThrow()));
    }
    return regionData(byThread).sorted(rows, view.sort());
  }

  private Table forPrograms() {
    int most = view.top().orElse(0);
    if (by.contains(Key.WAIT)) {
      return waitTable(false, most);
    } else if (isOfWhole()) {
      return totals(false, most);
    }
    return regionData(by.contains(Key.THREAD)).build("", rows(by.contains(Key.THREAD)), most);
  }

  private TableBuilder<RegionRow> regionData(boolean byThread) {
    TableBuilder<RegionRow> table = keys(false);
    table.number("thread", RegionRow::thread);
    if (byThread) {
      table.number("tid", RegionRow::tid);
    }
    table
        .count("instances", RegionRow::instances)
        .count("threads", RegionRow::threads)
        .seconds("elapsed", RegionRow::elapsed);
    for (ThreadState part : ThreadState.values()) {
      table.seconds(part.word(), row -> part.measured(row.spent(part)));
    }
    table.seconds("sync", RegionRow::sync).seconds("overhead", RegionRow::overhead);
    table
        .share("imbalance", row -> row.saving() / row.elapsed())
        .seconds("saving", RegionRow::saving);
    addSpread(table);
    report.figures().forEach(figure -> addEvent(table, figure));
    return table.detail("basis", row -> RuntimeNotes.basis(spans, row.allTeams()));
  }

  private TableBuilder<RegionRow> keys(boolean forPeople) {
    TableBuilder<RegionRow> table = new TableBuilder<>(forPeople);
    table.place(RegionRow::frame).about(RegionRow::referent);
    return by.contains(Key.RANK) ? table.number("rank", RegionRow::rank) : table;
  }

  private void addSpread(TableBuilder<RegionRow> table) {
    if (overview.ranks > 1 && !by.contains(Key.RANK)) {
      table.seconds("rank_min", row -> row.elapsedOverRanks().getMin());
      table.seconds("rank_max", row -> row.elapsedOverRanks().getMax());
    }
  }

  private void addEvent(TableBuilder<RegionRow> table, Figure figure) {
    table.add(figure, row -> events.of(row).orElse(null));
  }

  private Table totals(boolean forPeople, int most) {
    TableBuilder<Overview> table = new TableBuilder<>(forPeople);
    List<Overview> rows = List.of(overview);
    if (by.contains(Key.RANK)) {
      table.number("rank", row -> row.rank);
      rows =
          RegionRow.split(all, teams -> teams.rank).entrySet().stream()
              .map(own -> new Overview(spans, ofProcesses, own.getValue(), own.getKey()))
              .toList();
    }
    for (String key :
        forPeople ? List.<String>of() : List.of("routine", "file", "line", "thread")) {
      table.key(key, row -> "");
    }
    table
        .count("instances", Overview::instances)
        .count("threads", Overview::threads)
        .seconds("elapsed", Overview::inside);
    table.seconds("outside", Overview::outside);
    for (ThreadState part : ThreadState.values()) {
      table.seconds(part.word(), row -> part.measured(row.spent(part)));
    }
    if (!forPeople) {
      table
          .seconds("profile_time", Overview::profileTime)
          .share("parallel_share", row -> row.inside() / row.profileTime());
      table
          .count("threads_created", Overview::threadsCreated)
          .seconds("idle_outside", Overview::idleOutside);
      report.figures().forEach(figure -> table.add(figure, row -> row.counts));
      table.detail("basis", row -> row.basis());
    }
    return table.build(
        (by.contains(Key.RANK) ? "Ranks (" : "Overview (") + overview.basis() + ")",
        table.sorted(rows, view.sort()),
        most);
  }

  private Table waitTable(boolean forPeople, int most) {
    TableBuilder<WaitRow> table =
        new TableBuilder<WaitRow>(forPeople).key("wait", row -> row.kind());
    table.place(WaitRow::frame);
    table.count("count", WaitRow::count).seconds("time", WaitRow::seconds);
    if (!forPeople) {
      table.detail("basis", row -> overview.basis());
    }
    List<WaitRow> rows =
        by.isEmpty()
            ? waits.stream()
                .filter(row -> row.seconds() >= NEGLIGIBLE_SHARE * overview.inside())
                .toList()
            : table.sorted(
                Routines.keep(view.routine(), spans.data(), waits, WaitRow::frame), view.sort());
    return table.build(
        "Waits within regions, summed over threads",
        rows,
        most,
        rows.isEmpty() ? "There were none but at regions' ends." : "");
  }

  private List<Table> forPeople() {
    int most = view.top().orElse(ROWS);
    List<Table> tables = new ArrayList<>();
    boolean everything = by.isEmpty() && view.routine().isEmpty();
    if (spans.hasTimes() && (everything || by.equals(Set.of(Key.TOTAL)))) {
      tables.add(overview.table());
    }
    if (by.contains(Key.WAIT)) {
      tables.add(waitTable(true, most));
    } else if (isOfWhole() && (by.contains(Key.RANK) || !spans.hasTimes())) {
      tables.add(totals(true, view.top().orElse(THREAD_ROWS)));
    } else if (!isOfWhole()) {
      List<RegionRow> regions = rows(false);
      if (!by.contains(Key.THREAD)) {
        tables.add(regionTable(regions, most));
        tables.add(eventTable(regions, most));
      }
      int detailed = everything ? REGIONS_WITH_THREADS : most == 0 ? regions.size() : most;
      if (by.isEmpty() || by.contains(Key.THREAD)) {
        regions.stream().limit(detailed).forEach(region -> tables.add(threadTable(region)));
      }
      Table waited = waitTable(true, BRIEF_ROWS);
      if (everything && spans.hasTimes() && !waited.rows().isEmpty()) {
        tables.add(waited);
      }
    }
    largestLoss().ifPresent(loss -> tables.add(Table.conclusion("Largest loss", loss)));
    return tables;
  }

  private TableBuilder<RegionRow> addTimes(TableBuilder<RegionRow> table) {
    return table
        .seconds("work", row -> row.spent(ThreadState.WORK))
        .seconds("sync", RegionRow::sync)
        .seconds("overhead", RegionRow::overhead)
        .seconds("idle", row -> row.spent(ThreadState.IDLE));
  }

  private Table regionTable(List<RegionRow> regions, int most) {
    TableBuilder<RegionRow> table =
        keys(true).count("instances", RegionRow::instances).count("threads", RegionRow::threads);
    boolean anyNested = regions.stream().anyMatch(RegionRow::isNested);
    if (anyNested) {
      table.add("nested", Column.Role.KEY, row -> row.isNested() ? Cell.of("yes") : Cell.BLANK);
    }
    if (!spans.hasTimes()) {
      return table.build("Regions (" + RuntimeNotes.basis(spans) + ")", regions, most);
    }
    addSpread(table.seconds("elapsed", RegionRow::elapsed));
    addTimes(table)
        .share("imbalance", row -> row.saving() / row.elapsed())
        .seconds("saving", RegionRow::saving);
    return table.build(
        "Regions (" + RuntimeNotes.basis(spans, chosen) + "; means over each team)",
        regions,
        most,
        "saving: what perfect balance would save; imbalance: that as a share of elapsed."
            + (anyNested ? " A nested region is also work of the one around it." : ""));
  }

  private Table eventTable(List<RegionRow> regions, int most) {
    record Line(Frame frame, int rank, Counts counts) {}
    List<Line> lines = new ArrayList<>();
    Sorting.first(regions, most)
        .forEach(row -> lines.add(new Line(row.frame(), row.rank(), events.of(row).orElseThrow())));
    if (view.routine().isEmpty()) {
      lines.add(new Line(Frame.named("[waiting in the runtime]", ""), -1, events.waiting));
      if (SpanQuery.has(spans.data(), SpanSite.Kind.CALL)) {
        lines.add(new Line(Frame.named("[in MPI, outside regions]", ""), -1, events.inMpi));
      }
      lines.add(new Line(Frame.named("[in no region's work]", ""), -1, events.elsewhere));
    }
    TableBuilder<Line> table = new TableBuilder<>(true);
    table.place(Line::frame);
    if (by.contains(Key.RANK)) {
      table.number("rank", Line::rank);
    }
    shownFigures(false).forEach(figure -> table.add(figure, Line::counts));
    return table.build(
        "Events of regions (" + report.leadingEvent().measure().basisLabel() + ")",
        lines,
        0,
        all.stream().anyMatch(teams -> teams.nestedElapsed > 0)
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
    TableBuilder<RegionRow> table =
        new TableBuilder<RegionRow>(true)
            .number("thread", RegionRow::thread)
            .number("tid", RegionRow::tid);
    if (spans.hasTimes()) {
      addTimes(table).bar("working", row -> row.spent(ThreadState.WORK) / region.elapsed());
    }
    shownFigures(spans.hasTimes()).forEach(figure -> addEvent(table, figure));
    return table.build(
        "Threads of "
            + Positions.withRoutine(region.frame())
            + (region.rank() < 0 ? "" : " on rank " + region.rank()),
        regionData(true).sorted(region.byThread(), view.sort()),
        view.top().isPresent() && view.top().getAsInt() == 0 ? 0 : THREAD_ROWS);
  }

  private List<Diagnostic> caveats() {
    List<Diagnostic> caveats =
        RuntimeNotes.caveats(spans, "Instances and events are exact for the model.");
    if (spans.hasTimes()) {
      caveats.add(
          Diagnostic.note(
              "Atomics and reductions that the compiler puts inline make no call to the runtime, so"
                  + " they cannot be measured, and count as work."));
    }
    List<String> estimated =
        chosen.stream()
            .filter(RegionTeams::isEstimated)
            .map(teams -> Positions.withRoutine(teams.frame))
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
              (spans.hasTimes() ? "Times" : "Instances")
                  + " are the mean of "
                  + overview.ranks
                  + " ranks; events are their sum."));
    }
    if (ofProcesses.hasSeveralOpeners) {
      caveats.add(
          Diagnostic.note(
              "Several threads opened regions of their own. The time inside regions is that of the"
                  + " one that spent most there."));
    }
    long unplaced =
        spans
            .group(spans.profile().spans().totals())
            .where(total -> total.site().kind() == SpanSite.Kind.PARALLEL)
            .get(Amount.UNMATCHED);
    if (unplaced > 0 && !spans.profile().hasOnlyTotals()) {
      caveats.add(
          Diagnostic.warning(
              Numbers.whole(unplaced)
                  + " stretches of work came too fast to be matched with samples, so their regions'"
                  + " events are too low. Their times are exact."));
    }
    return caveats;
  }
}
