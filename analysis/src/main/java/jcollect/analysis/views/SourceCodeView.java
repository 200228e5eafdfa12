package jcollect.analysis.views;

import jcollect.analysis.listing.AsmReport;
import jcollect.analysis.listing.SourceReport;
import jcollect.analysis.listing.SourceView;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.base.UserError;

/** {@code jprof source}. */
final class SourceCodeView implements ProfileView {
  private static final int USUAL_CONTEXT = 2;

  @Override
  public String name() {
    return "source";
  }

  @Override
  public String about() {
    return "Hot loops, with counts and the compiler's remarks";
  }

  @Override
  public String description() {
    return """
    Shows the hot loops of a routine, with their counts and the compiler's remarks: of the
    routine with the hottest spot, unless one is named. -top counts loops here.
    """;
  }

  @Override
  public void declare(OptionList options) {
    options.heading("What to show");
    options.value("file", "NAME", "The hot loops of this file");
    options.flag("all", "Whole routines, and every remark in the compiler's words");
    options.flag("asm", "Counts by instruction, interleaved with the source");
    options.value("context", "N", "Lines around each hot loop (2)");
  }

  @Override
  public void check(Arguments arguments) {
    choice(arguments);
  }

  private static SourceView choice(Arguments arguments) {
    return new SourceView(
        arguments.text("file", ""),
        arguments.has("all"),
        arguments.count("context", "lines").orElse(USUAL_CONTEXT));
  }

  /** It is shown only when it is asked for. */
  @Override
  public boolean appliesTo(Dataset data) {
    return false;
  }

  @Override
  public Report report(Subject subject, Arguments arguments) {
    ProfileReport report = subject.report();
    if (subject.data().profile().hasOnlyTotals()) {
      throw new UserError(
          "there is no code to show",
          subject.name() + " has only totals, counted over the whole run",
          "take samples: jcollect without -count, or perf record");
    }
    return arguments.has("asm")
        ? new AsmReport(report, choice(arguments), subject.origin().disassembler()).full()
        : new SourceReport(report, choice(arguments)).full();
  }
}
