package jcollect.cli.jprof;

import java.nio.file.Files;
import java.util.List;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Printable;
import jcollect.cli.options.ForeignOptions;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.cli.output.SavedFile;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.FileKind;
import jcollect.events.output.OutputName;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Profile;
import jcollect.events.store.ProfileReader;
import jcollect.readers.imports.ProfileSource;

/** {@code jprof import}. */
final class ImportCommand implements Subcommand {
  @Override
  public String usage() {
    return """
    Usage: jprof import FILE [-o PROFILE] [options]

    Saves another tool's data as one of jcollect's profiles, with its routines, lines
    and sources, so that it can be read where the binaries are not. Every view also
    opens such a FILE directly. It may be gzipped, or - for standard input.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("The profile");
    options.value("o", "PROFILE", "jprof.out unless named. An earlier one is kept as PROFILE.old");
    options.flag("no-source", "Keep source text out of it");
    options.heading("What the file lacks");
    options.value("I", "FOLDER", "Where to look for sources. Repeatable");
    options.value("remarks", "FILE", "A compiler's log or report, or a folder of them. Repeatable");
    ForeignOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    if (given.words().size() != 1) {
      throw new UserError(
          "cannot import " + Numbers.of(given.words().size(), "file"),
          "it takes one",
          "write: jprof import perf.data -o PROFILE");
    }
    if (given.has("no-source") && given.has("I")) {
      throw new UserError(
          "cannot use -I with -no-source", "one adds what the other keeps out", "leave one out");
    }
    String name = given.words().get(0);
    String output;
    try (ProfileSource source =
        new ProfileSource(name, ForeignOptions.of(given, 0, 1, true, environment))) {
      output =
          SavedFile.write(
              SavedFile.name(given, OutputName.USUAL_PROFILE),
              FileKind.PROFILE,
              List.of(name),
              out -> source.save(out, given.all("remarks"), given.all("I")));
    }
    if (Files.isRegularFile(OsText.path(output)) && !output.equals(SavedFile.STANDARD_OUTPUT)) {
      Profile saved = ProfileReader.read(output, batch -> {});
      saved.diagnostics().stream()
          .filter(each -> each.level() != Diagnostic.Level.NOTE)
          .forEach(console::say);
      console.tell(
          "wrote "
              + output
              + ", with "
              + Numbers.of(saved.measures().size(), "event")
              + " and "
              + Numbers.of(saved.sources().size(), "source file")
              + ". Read it with: jprof "
              + Printable.shellWord(output));
      SavedFile.tellOfSources(console, List.copyOf(saved.sources().keySet()), "jprof -format json");
    }
    return 0;
  }
}
