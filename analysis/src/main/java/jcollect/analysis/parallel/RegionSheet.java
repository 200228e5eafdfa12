package jcollect.analysis.parallel;

import java.util.List;
import java.util.function.ObjIntConsumer;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.query.ThreadNames;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.profile.SpanSite;

/** OpenMP's tables as the page draws them: the time in each state is a part of a bar. */
public final class RegionSheet {
  private final ProfileReport report;
  private final SpanQuery spans;
  private final List<RegionTeams> all;
  private final Overview overview;
  private final RegionEvents events;

  RegionSheet(ProfileReport report, List<RegionTeams> all, Overview overview, RegionEvents events) {
    this.report = report;
    this.all = all;
    this.overview = overview;
    this.events = events;
    spans = overview.spans;
  }

  /** Gives each cell of a dataset that is a region's work, with that region. */
  public static void forEachCellOfWork(Dataset data, ObjIntConsumer<SpanSite> visitor) {
    RegionEvents.forEachOfWork(data, visitor);
  }

  private static Column column(ThreadState state) {
    return new Column(state.word(), Column.Role.BAR, "", "s", false);
  }

  /** One row. */
  public Table whole() {
    TableBuilder<Overview> table = new TableBuilder<>(false);
    for (ThreadState state : ThreadState.values()) {
      table.add(column(state), row -> Cell.of(state.measured(row.spent(state))));
    }
    return table.build(
        "The threads' time in regions (" + overview.basis() + ")", List.of(overview), 0);
  }

  public Table regions() {
    TableBuilder<RegionRow> table =
        new TableBuilder<RegionRow>(true)
            .place(RegionRow::frame)
            .about(RegionRow::referent)
            .count("instances", RegionRow::instances)
            .seconds("elapsed", RegionRow::elapsed)
            .seconds("saving", RegionRow::saving);
    return addStates(table)
        .build(
            "Regions (" + RuntimeNotes.basis(spans, all) + "; means over each team)",
            RegionRow.of(spans, all, false, false),
            0,
            spans.hasTimes()
                ? "Select a region to see its threads. saving: what perfect balance would save."
                : "Select a region to see its threads.");
  }

  /** Each thread of each rank in each region. */
  public Table threads() {
    ThreadNames names = new ThreadNames(spans.data());
    TableBuilder<RegionRow> table =
        new TableBuilder<RegionRow>(false)
            .about(RegionRow::referent)
            .key("thread", row -> row.context().map(names::of).orElseGet(() -> byTurns(row)))
            .seconds("elapsed", RegionRow::elapsed);
    addStates(table);
    report.figures().stream()
        .filter(figure -> figure instanceof Figure.OfEvent && figure.featured())
        .forEach(figure -> table.add(figure, row -> events.of(row).orElse(null)));
    return table.build("Threads of", RegionRow.of(spans, all, true, true), 0);
  }

  private static String byTurns(RegionRow row) {
    return (row.rank() < 0 ? "" : "rank " + row.rank() + ", ")
        + "several threads (OpenMP "
        + row.thread()
        + ")";
  }

  private TableBuilder<RegionRow> addStates(TableBuilder<RegionRow> table) {
    for (ThreadState state : spans.hasTimes() ? ThreadState.values() : new ThreadState[0]) {
      table.add(column(state), row -> Cell.of(state.measured(row.spent(state))));
    }
    return table;
  }
}
