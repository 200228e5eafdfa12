package jcollect.analysis.views;

import java.util.List;
import jcollect.analysis.elapsed.ElapsedReport;
import jcollect.analysis.elapsed.Part;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.profile.Profile;

/** What jprof shows when no view is named: the run, its routines, hottest lines and threads. */
public final class OverviewView implements ProfileView {
  OverviewView() {}

  @Override
  public String name() {
    return "";
  }

  @Override
  public String about() {
    return "Reports on a profile";
  }

  @Override
  public String description() {
    return """
    Reports on a profile that jcollect recorded (jprof.out unless named). With no VIEW: the
    run, then its routines, hottest lines and threads. Options take one dash or two.
    """;
  }

  @Override
  public void declare(OptionList options) {
    options.heading("Rows");
    declareKeys(options);
  }

  /** {@code -by}, with the keys of samples. */
  public static void declareKeys(OptionList options) {
    options.value(
        "by",
        "KEY[,KEY]",
        "total, routine, loop, line, file, module, array,\nthread, process or rank");
  }

  @Override
  public void check(Arguments arguments) {
    arguments.keys();
  }

  @Override
  public boolean showsEachRun() {
    return true;
  }

  @Override
  public boolean appliesTo(Dataset data) {
    return true;
  }

  @Override
  public Report report(Subject subject, Arguments arguments) {

    List<Key> by = arguments.keys();
    ProfileReport report = subject.selecting(subject.selection().withKeys(by)).report();
    Profile profile = subject.data().profile();
    boolean overview = by.isEmpty() && profile.spans().limit().isEmpty();
    return overview && profile.hasOnlyTotals() && profile.spans().anyOnHost()
        ? new ElapsedReport(report, new ElapsedReport.Choice(Part.WHOLE, false, "", ""), no -> {})
            .after(report.full())
        : report.full();
  }
}
