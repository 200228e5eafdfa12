package jcollect.cli.jprof;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import jcollect.analysis.advice.AdvicePatch;
import jcollect.analysis.views.Subject;
import jcollect.cli.options.FolderProject;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.cli.output.SavedFile;
import jcollect.collector.trial.SourceTree;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.FileKind;
import jcollect.events.output.OutputName;
import jcollect.events.profile.Diagnostic;
import jcollect.events.text.TextFile;
import org.jspecify.annotations.Nullable;

/** {@code jprof advise}, which with {@code -patch} reads the sources and prints a diff. */
final class AdviseCommand implements Subcommand {
  private static final List<String> DATABASES =
      List.of("compile_commands.json", "build/compile_commands.json");

  /** An entry of a compilation database, which has its command in one form or the other. */
  private record Compiled(
      @Nullable String directory,
      @Nullable String file,
      @Nullable String command,
      @Nullable List<String> arguments) {}

  private final ViewCommand view;

  AdviseCommand(ViewCommand view) {
    this.view = view;
  }

  @Override
  public String usage() {
    return view.usage();
  }

  @Override
  public void declare(Options options) {
    view.declare(options);
    options.heading("Changing the source");
    options.flag(
        "patch",
        "Print the first safe change for each finding, for patch -p1\n"
            + "in the folder of the recording");
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    if (!given.has("patch")) {
      return view.run(given, console, environment);
    } else if (given.has("format")) {
      throw new UserError(
          "cannot use -format with -patch", "a patch is a unified diff", "leave one of them out");
    }
    TableOptions table = new TableOptions(given, environment, List.of());
    String name = table.oneProfile(console);
    Subject subject = table.subject(name);
    SourceTree sources = sources(subject.data().profile().run().folder(), environment);
    AdvicePatch patch = new AdvicePatch(subject.report(), name, new FolderProject(sources));
    SavedFile.write(
        OutputName.given(SavedFile.STANDARD_OUTPUT),
        FileKind.PATCH,
        List.of(),
        out -> out.write(OsText.encode(patch.text())));
    patch.notes().forEach(console::say);
    if (!patch.text().isEmpty() && !sources.knowsTheBuild()) {
      console.say(
          Diagnostic.note(
              "Macros were expanded without the build's -D options, since there is no"
                  + " compile_commands.json. jcollect -tune sees those, and times each change."));
    }
    return 0;
  }

  static SourceTree sources(String folder, Environment environment) {
    String problem = "cannot write a patch";
    if (folder.isEmpty() || !Files.isDirectory(OsText.path(folder))) {
      throw new UserError(
          problem,
          folder.isEmpty()
              ? "the profile does not say where it was recorded"
              : "the folder of the recording, " + folder + ", is not here",
          "record with jcollect -arrays, and run this on the same machine");
    }
    try {
      SourceTree sources = new SourceTree(OsText.path(folder), environment);
      for (String name : DATABASES) {
        if (Files.isRegularFile(OsText.path(folder + "/" + name))) {
          learn(folder + "/" + name, sources);
        }
      }
      return sources;
    } catch (IOException e) {
      throw new UserError(problem, e, "see that you may read " + folder);
    }
  }

  private static void learn(String database, SourceTree sources) throws IOException {
    try {
      Compiled[] all =
          new Gson().fromJson(TextFile.read(OsText.path(database), 256 << 20), Compiled[].class);
      for (Compiled each : all == null ? new Compiled[0] : all) {
        if (each != null && each.directory != null && each.file != null) {
          sources.learn(
              each.directory,
              each.file,
              each.arguments != null ? each.arguments : words(Objects.toString(each.command, "")));
        }
      }
    } catch (JsonParseException e) {
      throw new UserError(
          "cannot read " + database,
          "it is not a JSON list of commands",
          "make it again, or remove it");
    }
  }

  /** The format gives a meaning only to double quotes and the backslash. */
  private static List<String> words(String command) {
    return Pattern.compile("(?:[^\\s\"\\\\]++|\\\\.|\"(?:[^\"\\\\]++|\\\\.)*+\")++")
        .matcher(command)
        .results()
        .map(word -> word.group().replaceAll("\\\\(.)|\"", "$1"))
        .toList();
  }
}
