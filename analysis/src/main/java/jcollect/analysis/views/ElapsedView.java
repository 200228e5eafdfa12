package jcollect.analysis.views;

import java.util.List;
import java.util.Optional;
import jcollect.analysis.elapsed.ElapsedReport;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.events.base.UserError;

/** {@code jprof elapsed}. */
final class ElapsedView implements ProfileView {
  /** With more pairs of a thread and a stack, the page does not split elapsed time by thread. */
  private static final int MOST_CELLS_BY_THREAD = 100_000;

  @Override
  public String name() {
    return "elapsed";
  }

  @Override
  public String about() {
    return "Wall-clock time of routines and regions";
  }

  @Override
  public String description() {
    return """
    Wall-clock time: exact for regions and for what jcollect -trace named, and sampled for every
    routine with jcollect -elapsed.
    """;
  }

  @Override
  public void declare(OptionList options) {
    options.heading("Rows");
    options.value("by", "KEY", "routine (the default), or thread: each routine on each thread");
  }

  @Override
  public void check(Arguments arguments) {
    if (!List.of(Key.ROUTINE, Key.THREAD).containsAll(arguments.keys())) {
      throw new UserError(
          "cannot show elapsed time by " + arguments.list("by"),
          "only routines and regions have one",
          "give -by routine or -by thread");
    }
  }

  @Override
  public boolean needsCallers() {
    return true;
  }

  @Override
  public boolean appliesTo(Dataset data) {
    return data.profile().hasElapsedTime();
  }

  @Override
  public Report report(Subject subject, Arguments arguments) {
    ElapsedReport.Choice choice =
        new ElapsedReport.Choice(
            subject.origin().part(),
            arguments.keys().contains(Key.THREAD),
            subject.selection().routine(),
            subject.selection().sort());
    return new ElapsedReport(subject.whole("").report(), choice, subject.origin()::readAgain)
        .report();
  }

  private static ElapsedReport ofAll(Subject whole, boolean byThread) {
    return new ElapsedReport(
        whole.report(),
        new ElapsedReport.Choice(whole.origin().part(), byThread, "", ""),
        whole.origin()::readAgain);
  }

  @Override
  public Brief brief(Subject subject) {
    ElapsedReport report = ofAll(subject, false);
    return new Brief(List.of(), report.brief(), report.caveats(), name());
  }

  @Override
  public Optional<Section> section(Subject subject) {
    Section section = Section.of(name(), "Elapsed", ofAll(subject, false).report());
    return Optional.of(
        subject.data().selection().threadCount() > 1 ? section.with(byThread(subject)) : section);
  }

  private static List<Section.Panel> byThread(Subject subject) {
    if (subject.data().cells() > MOST_CELLS_BY_THREAD) {
      String reason =
          "Left out, beyond the limit of "
              + Numbers.whole(MOST_CELLS_BY_THREAD)
              + " pairs of a thread and a stack. jprof elapsed -by thread shows it.";
      return List.of(Section.Panel.of(Section.Shape.FOLDED, Table.saying("By thread", reason)));
    }
    return Section.panels(Section.Shape.FOLDED, ofAll(subject, true).report()).stream()
        .map(panel -> panel.titled(panel.table().title() + ", by thread"))
        .toList();
  }

  @Override
  public Optional<Report> category(Subject whole, String routine) {
    return Optional.of(ofAll(whole, false).report());
  }
}
