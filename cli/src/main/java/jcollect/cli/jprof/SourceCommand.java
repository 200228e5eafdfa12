package jcollect.cli.jprof;

import jcollect.analysis.listing.AsmReport;
import jcollect.analysis.listing.SourceReport;
import jcollect.analysis.listing.SourceView;
import jcollect.analysis.report.ProfileReport;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;

/** {@code jprof source}. */
final class SourceCommand implements Subcommand {
  private static final int USUAL_CONTEXT = 2;

  @Override
  public String usage() {
    return """
    Usage: jprof source [PROFILE] [options]
    Shows the hot loops of a routine, with their counts and the compiler's remarks: of the
    routine with the hottest spot, unless one is named. -top counts loops here.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("What to show");
    options.value("file", "NAME", "The hot loops of this file");
    options.flag("all", "Whole routines, and every remark in the compiler's words");
    options.flag("asm", "Counts by instruction, interleaved with the source");
    options.value("context", "N", "Lines around each hot loop (2)");
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    TableOptions table = new TableOptions(given, environment).flat();
    SourceView view =
        new SourceView(
            given.text("file", ""),
            given.has("all"),
            given.count("context", "lines").orElse(USUAL_CONTEXT));
    ProfileReport report = table.openWithCode(table.oneProfile(console));
    console.print(
        given.has("asm")
            ? new AsmReport(report, view, new Objdump(environment)).full()
            : new SourceReport(report, view).full(),
        table.format());
    return 0;
  }
}
