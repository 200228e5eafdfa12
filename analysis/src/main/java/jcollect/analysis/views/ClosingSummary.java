package jcollect.analysis.views;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Printable;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Caveats;
import jcollect.analysis.report.MissingWork;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.TopDownSummary;
import jcollect.analysis.report.View;
import jcollect.events.catalog.Catalog;
import jcollect.events.formula.MetricBook;
import jcollect.events.output.OutputName;

/** What jcollect says last: warnings, the top few routines, each view's line, and what to try. */
public final class ClosingSummary {
  private ClosingSummary() {}

  /** Passes on each part as it is ready, so that a failure loses only those that follow. */
  public static void of(
      Subject.Origin origin,
      Dataset data,
      boolean quiet,
      List<ProfileView> views,
      Consumer<Brief> parts) {
    parts.accept(Brief.warning(MissingWork.byLauncher(data.profile())));
    if (quiet) {
      parts.accept(Brief.warning(Caveats.ofRecording(data)));
      return;
    }
    // One event alone makes no built-in rate, and trying them all would slow every short run.
    MetricBook metrics =
        data.measures().size() > 1
            ? new Catalog(List.of()).metrics(data.profile().metrics())
            : new MetricBook();
    Subject subject = new Subject(origin, data, metrics, View.OVERVIEW);
    ProfileReport report = subject.report();
    parts.accept(opening(subject));
    parts.accept(Brief.saying(List.copyOf(TopDownSummary.of(data, report.figures()).values()), ""));
    Map<ProfileView, String> suggestions = new HashMap<>();
    for (ProfileView view : Views.Order.CLOSING.applying(views, data)) {
      Brief brief = view.brief(subject);
      parts.accept(brief);
      suggestions.put(view, brief.next());
    }
    parts.accept(Brief.warning(report.caveats()));
    String next = "";
    for (ProfileView view : Views.Order.SUGGESTION.of(views)) {
      next = next.isEmpty() ? suggestions.getOrDefault(view, "") : next;
    }
    parts.accept(Brief.saying(List.of(suggestion(subject, next)), ""));
  }

  /** For one of many ranks, which write into a folder. Takes the views that they recorded for. */
  public static Brief ofRank(String file, List<String> views) {
    String folder = file.substring(0, file.lastIndexOf('/'));
    return Brief.saying(
        List.of(
            "wrote " + file + "; each rank writes its own there",
            "next: jprof"
                + (views.isEmpty() ? "" : " " + views.get(views.size() - 1))
                + (folder.equals(OutputName.USUAL_PROFILE)
                    ? ""
                    : " " + Printable.shellWord(folder + "/"))),
        "");
  }

  private static Brief opening(Subject subject) {
    Table top = subject.report().brief();
    String ending =
        subject.data().profile().ending().map(end -> " (" + end.describe() + ")").orElse("");
    return new Brief(
        List.of("wrote " + subject.name() + ending),
        top.rows().isEmpty() ? Optional.empty() : Optional.of(top),
        List.of(),
        "");
  }

  private static String suggestion(Subject subject, String view) {
    String file = subject.name();
    boolean mistakable = file.startsWith("-") || file.matches("[a-z]+");
    String profile =
        file.equals(OutputName.USUAL_PROFILE)
            ? ""
            : " " + Printable.shellWord(mistakable ? "./" + file : file);
    return "next: jprof"
        + (view.isEmpty() ? "" : " " + view)
        + profile
        + subject
            .report()
            .routineToLookAt()
            .map(name -> ", or jprof source" + profile + " -routine " + Printable.shellWord(name))
            .orElse("");
  }
}
