package jcollect.cli.jprof;

import java.util.List;
import jcollect.analysis.elapsed.ElapsedReport;
import jcollect.analysis.elapsed.Part;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.report.SeparateRuns;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.cli.output.Format;
import jcollect.events.base.Environment;
import jcollect.events.profile.Profile;
import jcollect.events.store.ProfileReader;

/** What jprof shows when no view is named. */
final class ReportCommand implements Subcommand {
  @Override
  public String usage() {
    return """
    Usage: jprof [VIEW] [PROFILE] [options]
           jprof -o PROFILE COMMAND [ARG...]; jprof -i PROFILE     (as PGPROF: see jprof -i x -help)
    Reports on a profile that jcollect recorded (jprof.out unless named). With no VIEW: the
    run, then its routines, hottest lines and threads. Options take one dash or two.

    Views, each with its own -help
    """
        + Views.listing();
  }

  @Override
  public void declare(Options options) {
    options.heading("Rows");
    TableOptions.declareKeys(options);
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    TableOptions table = new TableOptions(given, environment).flat();
    String name = table.oneProfile(console);
    List<String> runs = ProfileReader.isProfile(name) ? List.of(name) : table.separateRuns(name);
    List<ProfileReport> reports = runs.stream().map(table::open).toList();
    print(
        console, table.format(), name, reports, reports.stream().map(ReportCommand::full).toList());
    return 0;
  }

  private static Report full(ProfileReport report) {
    Profile profile = report.data().profile();
    boolean overview = report.view().by().isEmpty() && profile.spans().limit().isEmpty();
    return overview && profile.hasOnlyTotals() && profile.spans().anyOnHost()
        ? new ElapsedReport(report, new ElapsedReport.Choice(Part.WHOLE, false, "", ""), no -> {})
            .after(report.full())
        : report.full();
  }

  /** Prints one view's report on each of a file's runs. */
  static void print(
      Console console, Format format, String name, List<ProfileReport> runs, List<Report> reports) {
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
