package jcollect.analysis.views;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import jcollect.analysis.calls.CallReport;
import jcollect.analysis.calls.Paths;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.View;
import jcollect.events.base.UserError;

/** PGPROF's report, {@code jprof -i}: all that a profile holds, one category after another. */
public final class Categories {
  /** The option that chooses the form of the CPU's category. */
  public static final String MODE = "cpu-profiling-mode";

  /** Which categories {@code --cpu-profiling} asks for. */
  public enum Wanted {
    ALL,
    ONLY_CPU,
    ALL_BUT_CPU
  }

  private Categories() {}

  public static Report of(
      Subject subject, Wanted wanted, Arguments arguments, List<ProfileView> views) {
    CallReport.Mode mode = CallsView.mode(arguments, MODE, CallReport.Mode.BOTTOM_UP);
    Subject whole = CallsView.forTree(subject);
    Dataset data = subject.data();
    boolean hasCpu = !data.profile().watchesGpu() || CallsView.sampled(data).isPresent();
    if (wanted == Wanted.ONLY_CPU && !hasCpu) {
      throw new UserError(
          "there is nothing to show",
          subject.name() + " holds no CPU category",
          "leave out --cpu-profiling");
    }
    List<Report> categories = new ArrayList<>();
    for (ProfileView view : Views.Order.PGPROF.of(views)) {
      if (view instanceof CallsView) {
        if (wanted != Wanted.ALL_BUT_CPU && hasCpu) {
          categories.add(cpu(subject, whole, mode, arguments.has(MODE)));
        }
      } else if (wanted != Wanted.ONLY_CPU && view.appliesTo(data)) {
        view.category(whole, subject.selection().routine()).ifPresent(categories::add);
      }
    }
    if (categories.isEmpty()) {
      throw new UserError(
          "there is nothing to show",
          subject.name() + " holds only the CPU's category",
          "leave out --cpu-profiling off");
    }
    return joined(categories);
  }

  /** The call tree; or the overview, if there are no callers and no tree was asked for. */
  private static Report cpu(
      Subject subject, Subject whole, CallReport.Mode mode, boolean modeGiven) {
    View asked = subject.selection();
    return (modeGiven && mode != CallReport.Mode.FLAT)
            || new Paths(subject.data(), asked.inlining(), false).hasCallers()
        ? new CallReport(
                whole.report(),
                new CallReport.Choice(mode, OptionalDouble.empty(), asked.routine(), false))
            .report()
        : subject.report().full();
  }

  /** CSV and JSON have one table, which is the first category's. */
  private static Report joined(List<Report> categories) {
    Report first = categories.get(0);
    return new Report(
        first.facts(),
        () -> categories.stream().flatMap(report -> report.tables().get().stream()).toList(),
        categories.stream().flatMap(report -> report.caveats().stream()).distinct().toList(),
        first.about(),
        first.data());
  }
}
