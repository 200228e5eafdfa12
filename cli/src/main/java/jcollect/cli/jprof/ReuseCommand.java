package jcollect.cli.jprof;

import jcollect.analysis.advice.ReuseReport;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;

/** {@code jprof reuse}. */
final class ReuseCommand implements Subcommand {
  @Override
  public String usage() {
    return """
    Usage: jprof reuse [PROFILE] [options]

    Shows each hot loop's working set, and its misses in caches of other sizes, from one run that
    was recorded with jcollect -arrays -engine simulate.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("What to show");
    options.value("cache", "SIZES", "The sizes to predict, such as 48K,1.25M,105M");
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    TableOptions table = new TableOptions(given, environment).flat();
    console.print(
        new ReuseReport(table.open(table.oneProfile(console)), String.join(",", given.all("cache")))
            .full(),
        table.format());
    return 0;
  }
}
