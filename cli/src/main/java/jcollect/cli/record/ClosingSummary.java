package jcollect.cli.record;

import java.nio.file.Files;
import java.util.List;
import jcollect.analysis.elapsed.ElapsedReport;
import jcollect.analysis.elapsed.Part;
import jcollect.analysis.gpu.GpuReport;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Printable;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Caveats;
import jcollect.analysis.report.MissingWork;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.TopDownSummary;
import jcollect.analysis.report.View;
import jcollect.cli.jprof.RuntimeCommand;
import jcollect.cli.output.Console;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.catalog.Catalog;
import jcollect.events.formula.MetricBook;
import jcollect.events.output.OutputName;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.StackNode;
import jcollect.events.store.ProfileReader;

/** What jcollect says last: doubts, the top few routines, and the next command to try. */
final class ClosingSummary {
  private ClosingSummary() {}

  /** Nothing that happens here may change how jcollect ends. */
  static void tell(Console console, String file, boolean quiet) {
    try {
      if (Files.isRegularFile(OsText.path(file))) {
        summarise(console, file, quiet);
      }
    } catch (UserError e) {
      console.fail(e);
    } catch (RuntimeException | Error e) {
      console.crash(e);
    }
  }

  /** Of many ranks only the first speaks, and the others may still be writing. */
  static void tellOfRank(
      Console console, String file, int rank, boolean quiet, List<String> views) {
    if (rank == 0) {
      tell(console, file, true);
    }
    if (rank == 0 && !quiet && file.contains("/")) {
      String folder = file.substring(0, file.lastIndexOf('/'));
      console.tell("wrote " + file + "; each rank writes its own there");
      console.tell(
          "next: jprof"
              + (views.isEmpty() ? "" : " " + views.get(views.size() - 1))
              + (folder.equals(OutputName.USUAL_PROFILE)
                  ? ""
                  : " " + Printable.shellWord(folder + "/")));
    }
  }

  private static void summarise(Console console, String file, boolean quiet) {
    Dataset data = Dataset.read(file, "");
    sayWarnings(console, MissingWork.byLauncher(data.profile()));
    if (quiet) {
      sayWarnings(console, Caveats.ofRecording(data));
      return;
    }
    // One event alone makes no built-in rate, and trying them all would slow every short run.
    MetricBook metrics =
        data.measures().size() > 1
            ? new Catalog(List.of()).metrics(data.profile().metrics())
            : new MetricBook();
    ProfileReport report = new ProfileReport(data, metrics, View.OVERVIEW);
    Table top = report.brief();
    console.tell(
        "wrote "
            + file
            + data.profile().ending().map(ending -> " (" + ending.describe() + ")").orElse(""));
    if (!top.rows().isEmpty()) {
      console.tell(top);
    }
    for (String sentence : TopDownSummary.of(data, report.figures()).values()) {
      console.tell(sentence);
    }
    boolean timed =
        data.profile().spans().anyOnHost()
            || data.measures().get(data.measures().size() - 1).isThreadClock();
    String parallel =
        !data.profile().spans().hasTotals(SpanSite.Family.RUNTIME)
            ? ""
            : RuntimeCommand.tell(console, file, report);
    if (timed) {
      tellElapsed(console, report, file);
    }
    boolean gpu = data.profile().spans().hasTotals(SpanSite.Family.GPU);
    if (gpu) {
      new GpuReport(report, View.OVERVIEW, "", List.of()).brief().ifPresent(console::tell);
    }
    sayWarnings(console, report.caveats());
    boolean mistakable = file.startsWith("-") || file.matches("[a-z]+");
    String profile =
        file.equals(OutputName.USUAL_PROFILE)
            ? ""
            : " " + Printable.shellWord(mistakable ? "./" + file : file);
    boolean stacks = false;
    for (StackNode node : data.profile().stacks()) {
      stacks |= node.caller() >= 0 && !data.profile().hasOnlyTotals();
    }
    String view =
        !parallel.isEmpty() ? parallel : gpu ? " gpu" : timed ? " elapsed" : stacks ? " calls" : "";
    if (parallel.isEmpty() && !data.profile().memory().objects().isEmpty()) {
      view = data.profile().run().isSimulated() ? " advise" : " -by array";
    }
    console.tell(
        "next: jprof"
            + view
            + profile
            + report
                .routineToLookAt()
                .map(
                    name ->
                        ", or jprof source" + profile + " -routine " + Printable.shellWord(name))
                .orElse(""));
  }

  private static void tellElapsed(Console console, ProfileReport report, String file) {
    ElapsedReport elapsed =
        new ElapsedReport(
            report,
            new ElapsedReport.Choice(Part.WHOLE, false, "", ""),
            samples -> ProfileReader.read(file, samples));
    elapsed.brief().ifPresent(console::tell);
    sayWarnings(console, elapsed.caveats());
  }

  private static void sayWarnings(Console console, List<Diagnostic> caveats) {
    for (Diagnostic caveat : caveats) {
      if (caveat.level() != Diagnostic.Level.NOTE) {
        console.say(caveat);
      }
    }
  }
}
