package jcollect.cli.jprof;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jcollect.analysis.export.CallgrindForm;
import jcollect.analysis.export.Export;
import jcollect.analysis.export.Folded;
import jcollect.analysis.export.Pprof;
import jcollect.analysis.export.Speedscope;
import jcollect.analysis.export.Trace;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Printable;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.views.Subject;
import jcollect.cli.options.ForeignOptions;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.cli.output.SavedFile;
import jcollect.events.base.Environment;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.output.FileKind;
import jcollect.events.output.OutputName;
import jcollect.events.profile.Diagnostic;

/** {@code jprof export}. */
final class ExportCommand implements Subcommand {
  private enum Target {
    PPROF("go tool pprof -http=: "),
    CALLGRIND("kcachegrind "),
    FOLDED("flamegraph.pl "),
    SPEEDSCOPE("speedscope "),
    TRACE("ui.perfetto.dev, under Open trace file: ");

    private final String reader;

    Target(String reader) {
      this.reader = reader;
    }
  }

  @Override
  public String usage() {
    return """
    Usage: jprof export [PROFILE] -to FORMAT [-o FILE] [options]

    Writes a profile for another tool, on standard output unless -o names a file.

      pprof       go tool pprof: every event, with lines and threads
      callgrind   KCachegrind: every event, with lines and calls
      folded      flame graphs: one event
      speedscope  speedscope: every event
      trace       Perfetto: threads over time, with their stacks and spans
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("What to write");
    options.value("to", "FORMAT", "pprof, callgrind, folded, speedscope or trace");
    options.value("o", "FILE", "An earlier export is kept as FILE.old");
    options.value("event", "NAME", "Only this event");
    options.value("by", "routine|line", "Whether the frames of flame graphs keep lines apart");
    options.value("inline", "WHICH", "The innermost frame kept: user, innermost or outermost");
    options.heading("Which part");
    options.value("exe", "PROGRAM", "Only the processes that ran PROGRAM");
    options.value("thread", "N", "Only this thread");
    options.value("region", "NAME", "Only within this region, frame, task or traced routine");
    options.value("from", "S", "Only from S seconds after the start");
    options.value("until", "S", "Only until then");
    options.heading("What the profile lacks");
    ForeignOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    if (!given.has("to")) {
      throw new UserError(
          "cannot export",
          "no format is named",
          "give -to pprof, callgrind, folded, speedscope or trace");
    }
    Target target = given.choice("to", Target.PPROF);
    String output = given.text("o", SavedFile.STANDARD_OUTPUT);
    if (target == Target.PPROF
        && output.equals(SavedFile.STANDARD_OUTPUT)
        && Console.isTerminal(1)) {
      throw new UserError(
          "cannot write pprof's format to a terminal",
          "it is binary",
          "name a file: -o profile.pb.gz");
    }
    TableOptions table = new TableOptions(given, environment).endingAt("until");
    if (!Set.of(Key.ROUTINE, Key.LINE).containsAll(table.view().by())) {
      throw new UserError(
          "cannot export -by " + given.text("by", ""),
          "a frame is a routine or a line",
          "give -by routine or -by line");
    }
    String name = table.oneProfile(console);
    Subject subject = table.subject(name);
    ProfileReport report = subject.report();
    Export export = new Export(report, given.text("event", ""));
    Set<String> notes = new LinkedHashSet<>();
    String written =
        SavedFile.write(
            OutputName.given(output),
            FileKind.EXPORT,
            List.of(name),
            out -> {
              Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
              switch (target) {
                case PPROF -> Pprof.write(export, out);
                case CALLGRIND -> CallgrindForm.write(export, text);
                case FOLDED -> Folded.write(export, text);
                case SPEEDSCOPE -> Speedscope.write(export, text);
                case TRACE -> {
                  Trace trace = new Trace(export);
                  subject.origin().readAgain(trace);
                  notes.addAll(trace.write(text, table.part().fromNanos(), table.part().toNanos()));
                }
              }
              text.flush();
            });
    report.caveats().stream()
        .filter(caveat -> caveat.level() != Diagnostic.Level.NOTE)
        .forEach(console::say);
    if (target == Target.FOLDED && export.events().size() > 1) {
      notes.add(
          "Folded stacks hold one event, here "
              + export.leadLabel()
              + ". -event chooses among "
              + Names.some(export.events(), 10)
              + ".");
    }
    notes.forEach(note -> console.say(Diagnostic.note(note)));
    if (!output.equals(SavedFile.STANDARD_OUTPUT)) {
      console.tell(
          "wrote "
              + written
              + " ("
              + RunFacts.basis(report.data())
              + "). Open it with "
              + target.reader
              + Printable.shellWord(written));
    }
    return 0;
  }
}
