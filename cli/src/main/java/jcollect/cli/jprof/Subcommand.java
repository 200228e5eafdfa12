package jcollect.cli.jprof;

import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;

/** One of jprof's views. */
interface Subcommand {
  /** What its help prints above the options. */
  String usage();

  void declare(Options options);

  /** Returns the exit status. The given words no longer hold the view's name. */
  int run(Options.Given given, Console console, Environment environment);
}
