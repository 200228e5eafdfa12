package jcollect.analysis.views;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.Finding;
import jcollect.analysis.report.View;
import jcollect.events.base.Names;
import jcollect.events.profile.SpanSite;

/** What the views of OpenMP and MPI share: their {@code -by}, and a verdict as their finding. */
abstract class RuntimeView implements ProfileView {
  /** The heading of its section and of its finding. */
  abstract String title();

  /** What {@code -by} may name. */
  abstract List<Key> keys();

  /** The totals that it reports on. */
  abstract SpanSite.Kind kind();

  abstract Report report(Subject whole, View selection, Set<Key> by);

  /** Where time is lost, in a sentence. Absent where there are no times. */
  abstract Optional<String> verdict(Subject whole);

  abstract Section section(Subject whole, Optional<String> verdict);

  @Override
  public void declare(OptionList options) {
    options.heading("Rows");
    options.value("by", "KEY[,KEY]", Names.list(Key.words(keys()), "or"));
  }

  @Override
  public void check(Arguments arguments) {
    by(arguments);
  }

  private Set<Key> by(Arguments arguments) {
    return arguments.has("by") ? Set.copyOf(Key.parse(arguments.list("by"), keys())) : Set.of();
  }

  @Override
  public boolean appliesTo(Dataset data) {
    return data.profile().spans().hasTotals(SpanSite.Family.RUNTIME) && SpanQuery.has(data, kind());
  }

  @Override
  public Report report(Subject subject, Arguments arguments) {
    return report(subject.whole(""), subject.selection(), by(arguments));
  }

  /** The runtimes' totals cannot be limited to a part of the run. */
  private static boolean isOfWholeRun(Subject subject) {
    return subject.data().profile().spans().limit().isEmpty();
  }

  @Override
  public List<Finding> findings(Subject subject) {
    return isOfWholeRun(subject)
        ? verdict(subject).stream()
            .map(text -> new Finding(title(), text, new Finding.InSection(name())))
            .toList()
        : List.of();
  }

  @Override
  public Optional<Section> section(Subject subject) {
    return isOfWholeRun(subject)
        ? Optional.of(section(subject, verdict(subject)))
        : Optional.empty();
  }

  @Override
  public Optional<Report> category(Subject whole, String routine) {
    return routine.isEmpty() && SpanQuery.hasTimed(whole.data(), kind())
        ? Optional.of(report(whole, whole.selection(), Set.of()))
        : Optional.empty();
  }

  /** The panels of its report by some keys. */
  List<Section.Panel> panels(Section.Shape shape, Subject whole, Key... by) {
    return Section.panels(shape, report(whole, whole.selection(), Set.of(by)));
  }
}
