package jcollect.cli.jprof;

import java.util.List;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.report.SeparateRuns;
import jcollect.analysis.views.ProfileView;
import jcollect.analysis.views.Subject;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.cli.output.Format;
import jcollect.events.base.Environment;

/** Runs a view of one profile: reads the profile as the options ask, and prints the report. */
final class ViewCommand implements Subcommand {
  private final ProfileView view;

  ViewCommand(ProfileView view) {
    this.view = view;
  }

  @Override
  public String usage() {
    return view.name().isEmpty()
        ? Subcommands.usage()
        : "Usage: jprof " + view.name() + " [PROFILE] [options]\n" + view.description();
  }

  @Override
  public void declare(Options options) {
    view.declare(options);
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    view.check(given);
    TableOptions table = new TableOptions(given, environment, List.of());
    table.withStacks(view.needsCallers());
    String name = table.oneProfile(console);
    List<Subject> runs = view.showsEachRun() ? table.eachRun(name) : List.of(table.subject(name));
    print(console, table.format(), name, runs, view.reports(runs, given));
    return 0;
  }

  /** Prints one view's report on each of a file's runs. */
  static void print(
      Console console, Format format, String name, List<Subject> runs, List<Report> reports) {
    if (runs.size() == 1) {
      console.print(reports.get(0), format);
    } else if (format == Format.CSV || format == Format.JSON) {
      console.print(
          SeparateRuns.joined(
              reports,
              runs.stream().map(run -> RunFacts.command(run.data().profile().run())).toList()),
          format);
    } else {
      for (int i = 0; i < runs.size(); i++) {
        console.print(i == 0 ? "" : "\n");
        console.print(SeparateRuns.headed(reports.get(i), name, i, runs.size()), format);
      }
    }
  }
}
