package jcollect.analysis.views;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Finding;

/**
 * One way of looking at a profile. Listed in {@link Views}, it is a command of jprof. If it applies
 * to a profile, it also has a section on the page, a category in PGPROF's report, and a line in
 * jcollect's closing summary, all made of its report and its findings unless it says otherwise.
 *
 * <p>Every view is instantiated at each start, so it holds no state, and only calls its reports.
 */
public interface ProfileView {
  /** Its word on the command line, and the name of its section in links. */
  String name();

  /** Its line in {@code jprof -help}. */
  String about();

  /** What its own help says above the options. */
  String description();

  /** Its own options. Those that every table takes follow under its last heading. */
  default void declare(OptionList options) {
    options.heading("Rows");
  }

  /** Refuses bad values of its own options, before a profile is read. */
  default void check(Arguments arguments) {}

  /** Whether it looks at call stacks, which an importer must otherwise not spend time on. */
  default boolean needsCallers() {
    return false;
  }

  /** Whether it shows each of the separate runs that a log may hold, and not just one. */
  default boolean showsEachRun() {
    return false;
  }

  /**
   * Whether to show it without being asked. This is called after every recording, so it must be
   * quick, and load no report.
   */
  boolean appliesTo(Dataset data);

  /** Throws a {@code UserError} that says what to record, if the profile lacks its data. */
  Report report(Subject subject, Arguments arguments);

  /** One report for each run. There are several runs only if it {@link #showsEachRun}. */
  default List<Report> reports(List<Subject> runs, Arguments arguments) {
    List<Report> reports = new ArrayList<>();
    for (Subject run : runs) {
      reports.add(report(run, arguments));
    }
    return reports;
  }

  /** What it finds worth a look in a profile that it applies to, the most important first. */
  default List<Finding> findings(Subject subject) {
    return List.of();
  }

  /** What it adds to the closing summary. */
  default Brief brief(Subject subject) {
    return Brief.saying(findings(subject).stream().limit(1).map(Finding::text).toList(), name());
  }

  /** Whether the page has it. That may take longer to tell than {@link #appliesTo}. */
  default boolean isOnPage(Subject subject) {
    return appliesTo(subject.data());
  }

  /** A short table that stands at the head of the page's summary. */
  default Optional<Table> headline(Subject subject) {
    return Optional.empty();
  }

  /** What it adds to the page. */
  default Optional<Section> section(Subject subject) {
    String title = name().substring(0, 1).toUpperCase(Locale.ROOT) + name().substring(1);
    return Optional.of(Section.of(name(), title, report(subject, Arguments.NONE)));
  }

  /** What it adds to {@code jprof -i}. Takes the whole profile, and {@code -routine} or nothing. */
  default Optional<Report> category(Subject whole, String routine) {
    return routine.isEmpty() ? Optional.of(report(whole, Arguments.NONE)) : Optional.empty();
  }
}
