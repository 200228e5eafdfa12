package jcollect.analysis.views;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jcollect.analysis.parallel.MpiReport;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.View;
import jcollect.events.profile.SpanSite;

/** {@code jprof mpi}. */
final class MpiView extends RuntimeView {
  @Override
  public String name() {
    return "mpi";
  }

  @Override
  public String about() {
    return "Where MPI ranks wait, and what they send";
  }

  @Override
  public String description() {
    return """
    Where MPI ranks wait: by rank, call and line, with message sizes and who sends to whom.
    Record with jcollect -mpi mpirun ..., or mpirun jcollect -mpi ...
    """;
  }

  @Override
  String title() {
    return "MPI";
  }

  @Override
  List<Key> keys() {
    return MpiReport.KEYS;
  }

  @Override
  SpanSite.Kind kind() {
    return SpanSite.Kind.CALL;
  }

  @Override
  Report report(Subject whole, View selection, Set<Key> by) {
    return new MpiReport(whole.name(), whole.report(), selection, by).report();
  }

  private static MpiReport byRank(Subject whole) {
    return whole.once(
        MpiReport.class,
        () -> new MpiReport(whole.name(), whole.report(), whole.selection(), Set.of(Key.RANK)));
  }

  @Override
  Optional<String> verdict(Subject whole) {
    return byRank(whole).waitedFor();
  }

  @Override
  Section section(Subject whole, Optional<String> verdict) {
    Report ranks = byRank(whole).report();
    List<Section.Panel> panels = new ArrayList<>(Section.panels(Section.Shape.TABLE, ranks));
    panels.addAll(panels(Section.Shape.MATRIX, whole, Key.PEER));
    for (Key key : List.of(Key.CALL, Key.LINE, Key.SIZE)) {
      panels.addAll(panels(Section.Shape.TABLE, whole, key));
    }
    return new Section(name(), title(), verdict.stream().toList(), panels, ranks.caveats());
  }
}
