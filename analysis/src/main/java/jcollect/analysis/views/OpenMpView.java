package jcollect.analysis.views;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jcollect.analysis.parallel.OpenMpReport;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.View;
import jcollect.events.profile.SpanSite;

/** {@code jprof openmp}. */
final class OpenMpView extends RuntimeView {
  /** The columns of a thread's states. */
  private static final List<String> PARTS =
      List.of(
          "work", "barrier", "lock", "other_sync", "reduction", "atomic", "other_overhead", "idle");

  @Override
  public String name() {
    return "openmp";
  }

  @Override
  public String about() {
    return "Where OpenMP threads work and wait";
  }

  @Override
  public String description() {
    return """
    Where OpenMP threads work and wait: an overview, each region, its threads, and the
    largest loss. Record with jcollect -openmp.
    """;
  }

  @Override
  String title() {
    return "OpenMP";
  }

  @Override
  List<Key> keys() {
    return OpenMpReport.KEYS;
  }

  @Override
  SpanSite.Kind kind() {
    return SpanSite.Kind.TEAM;
  }

  @Override
  Report report(Subject whole, View selection, Set<Key> by) {
    return new OpenMpReport(whole.name(), whole.report(), selection, by).report();
  }

  private static OpenMpReport byRegion(Subject whole) {
    return whole.once(
        OpenMpReport.class,
        () ->
            new OpenMpReport(whole.name(), whole.report(), whole.selection(), Set.of(Key.REGION)));
  }

  @Override
  Optional<String> verdict(Subject whole) {
    return byRegion(whole).largestLoss();
  }

  @Override
  public Brief brief(Subject subject) {
    return Brief.saying(
        verdict(subject).map(loss -> "largest OpenMP loss. " + loss).stream().toList(), name());
  }

  @Override
  Section section(Subject whole, Optional<String> verdict) {
    Report regions = byRegion(whole).report();
    Report total = report(whole, whole.selection(), Set.of(Key.TOTAL));
    List<Section.Panel> panels = new ArrayList<>();
    if (verdict.isPresent()) {
      List<Table> tables = regions.tables().get();
      Table ofRegions = tables.get(0);
      panels.add(
          Section.Panel.of(
              Section.Shape.WHOLE,
              split(total.data().get(), "The threads' time in regions (traced)", List.of())));
      panels.add(stacked(whole, regions.data().get(), ofRegions.title()));
      panels.addAll(Section.panels(Section.Shape.TABLE, total));
      panels.add(
          Section.Panel.of(Section.Shape.FOLDED, ofRegions).titled("More figures of regions"));
      panels.addAll(Section.panels(Section.Shape.FOLDED, tables.subList(1, tables.size())));
      panels.addAll(panels(Section.Shape.FOLDED, whole, Key.WAIT));
    } else {
      panels.addAll(Section.panels(Section.Shape.TABLE, total));
      panels.addAll(Section.panels(Section.Shape.TABLE, regions));
      panels.addAll(panels(Section.Shape.FOLDED, whole, Key.REGION, Key.THREAD));
    }
    return new Section(name(), title(), verdict.stream().toList(), panels, regions.caveats());
  }

  /** Each region's time by state, which opens that of its threads. */
  private Section.Panel stacked(Subject whole, Table regions, String title) {
    Table rows =
        split(
            regions,
            title,
            List.of("routine", "file", "line", "instances", "elapsed", "saving"),
            "Select a region to see its threads. saving: what perfect balance would save.");
    Table threads =
        split(
            report(whole, whole.selection(), Set.of(Key.REGION, Key.THREAD)).data().get(),
            "Threads of",
            List.of("routine", "file", "line", "thread", "elapsed"));
    return new Section.Panel(Section.Shape.STACKED, rows, Optional.of(threads));
  }

  /** Keeps the named columns, and marks those of a thread's states as parts of a whole. */
  private static Table split(Table table, String title, List<String> kept, String... footnotes) {
    List<String> names = table.columns().stream().map(Column::name).toList();
    List<Integer> indexes =
        Stream.concat(kept.stream(), PARTS.stream()).map(names::indexOf).toList();
    return new Table(
        title,
        indexes.stream()
            .map(table.columns()::get)
            .map(
                column ->
                    PARTS.contains(column.name())
                        ? new Column(column.name(), Column.Role.BAR, "", "s", false)
                        : column)
            .toList(),
        table.rows().stream().map(row -> indexes.stream().map(row::get).toList()).toList(),
        List.of(footnotes));
  }
}
