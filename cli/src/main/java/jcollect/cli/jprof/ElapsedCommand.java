package jcollect.cli.jprof;

import java.util.List;
import jcollect.analysis.elapsed.ElapsedReport;
import jcollect.analysis.query.Key;
import jcollect.analysis.report.View;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;

/** {@code jprof elapsed}. */
final class ElapsedCommand implements Subcommand {
  @Override
  public String usage() {
    return """
    Usage: jprof elapsed [PROFILE] [options]
    Wall-clock time: exact for regions and for what jcollect -trace named, and sampled for every
    routine with jcollect -elapsed.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("Rows");
    options.value("by", "KEY", "routine (the default), or thread: each routine on each thread");
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    TableOptions table = new TableOptions(given, environment);
    View view = table.view();
    if (!List.of(Key.ROUTINE, Key.THREAD).containsAll(view.by())) {
      throw new UserError(
          "cannot show elapsed time by " + String.join(",", given.all("by")),
          "only routines and regions have one",
          "give -by routine or -by thread");
    }
    String name = table.oneProfile(console);
    ElapsedReport report =
        new ElapsedReport(
            CallsCommand.openWhole(table, name, ""),
            new ElapsedReport.Choice(
                table.part(), view.by().contains(Key.THREAD), view.routine(), view.sort()),
            samples -> table.readAgain(name, samples));
    console.print(report.report(), table.format());
    return 0;
  }
}
