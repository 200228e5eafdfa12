package jcollect.cli.jprof;

import jcollect.analysis.advice.AdviceReport;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;

/** {@code jprof advise}. */
final class AdviseCommand implements Subcommand {
  @Override
  public String usage() {
    return """
    Usage: jprof advise [PROFILE] [options]

    Says why the hot loops miss, and what to try, by the misses that could be avoided. Record with
    jcollect -arrays -engine simulate; of any other profile it can say only where to look.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("What to show");
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    TableOptions table = new TableOptions(given, environment).flat();
    String name = table.oneProfile(console);
    console.print(new AdviceReport(table.open(name), name).full(), table.format());
    return 0;
  }
}
