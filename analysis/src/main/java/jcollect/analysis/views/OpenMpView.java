package jcollect.analysis.views;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jcollect.analysis.parallel.OpenMpReport;
import jcollect.analysis.parallel.RegionSheet;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.View;
import jcollect.events.profile.SpanSite;

/** {@code jprof openmp}. */
final class OpenMpView extends RuntimeView {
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
    RegionSheet sheet = byRegion(whole).sheet();
    List<Table> tables = regions.tables().get();
    List<Section.Panel> panels = new ArrayList<>();
    verdict.ifPresent(timed -> panels.add(Section.Panel.of(Section.Shape.WHOLE, sheet.whole())));
    panels.add(
        new Section.Panel(Section.Shape.STACKED, sheet.regions(), Optional.of(sheet.threads())));
    panels.addAll(panels(Section.Shape.TABLE, whole, Key.TOTAL));
    panels.add(
        Section.Panel.of(Section.Shape.FOLDED, tables.get(0)).titled("More figures of regions"));
    panels.addAll(
        Section.panels(
            verdict.isPresent() ? Section.Shape.FOLDED : Section.Shape.TABLE,
            tables.subList(1, tables.size())));
    verdict.ifPresent(timed -> panels.addAll(panels(Section.Shape.FOLDED, whole, Key.WAIT)));
    return new Section(name(), title(), verdict.stream().toList(), panels, regions.caveats());
  }
}
