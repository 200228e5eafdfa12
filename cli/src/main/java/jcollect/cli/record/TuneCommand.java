package jcollect.cli.record;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import jcollect.analysis.html.Page;
import jcollect.analysis.parse.Project;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Report;
import jcollect.analysis.tune.Search;
import jcollect.analysis.tune.Trials;
import jcollect.cli.jprof.HtmlCommand;
import jcollect.cli.options.FolderProject;
import jcollect.cli.options.Options;
import jcollect.cli.options.Seconds;
import jcollect.cli.output.Console;
import jcollect.cli.output.Format;
import jcollect.cli.output.SavedFile;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.trial.Workshop;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.FileKind;
import jcollect.events.output.OutputName;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Secrets;
import jcollect.events.text.TextFile;

/** {@code -tune}: joins the search to the copy of the user's folder. */
final class TuneCommand implements Trials {
  private static final int LARGEST_SOURCE_BYTES = 64 << 20;
  private static final Set<String> OPTIONS =
      Set.of("tune", "build", "patch", "budget", "check", "format", "quiet", "exe", "open");

  /** A step that works on the copy. */
  private interface Step<T> {
    T take() throws IOException;
  }

  private final Options.Given given;
  private final RecordCommand command;
  private final Console console;
  private final Workshop workshop;
  private final long start;
  private OutputName patch;
  private String patchText = "";

  private TuneCommand(
      Options.Given given, RecordCommand command, Console console, Workshop workshop, long start) {
    this.given = given;
    this.command = command;
    this.console = console;
    this.workshop = workshop;
    this.start = start;
    patch = patchName(given);
  }

  static void declare(Options options) {
    options.heading("Tuning");
    options.flag(
        "tune",
        "Try changes to the hot loops in a copy of this folder, and\n"
            + "write those that make COMMAND faster as a patch");
    options.value("build", "'COMMAND'", "With -tune: builds the program, with -g");
    options.value("patch", "FILE", "With -tune: where the patch goes (tune.patch)");
    options.value("budget", "TIME", "With -tune: the time limit (150 s, or 60 runs and 20 builds)");
  }

  static boolean isAsked(Options.Given given) {
    return !Collections.disjoint(given.names(), List.of("tune", "build", "patch", "budget"));
  }

  private static OutputName patchName(Options.Given given) {
    return given.has("patch")
        ? OutputName.given(given.text("patch", ""))
        : OutputName.chosen("tune.patch");
  }

  private static void check(Options.Given given) {
    if (!given.has("tune") || given.text("build", "").isBlank() || given.words().isEmpty()) {
      throw new UserError(
          "cannot tune",
          "that needs -tune, -build and a COMMAND together",
          "write, say: jcollect -tune -build 'make' ./solver input.dat");
    }
    for (String option : given.names()) {
      if (!OPTIONS.contains(option)) {
        throw new UserError(
            "cannot use -" + option + " with -tune",
            "a search chooses what to record, and keeps no profile",
            "leave it out");
      }
    }
    if (given.text("patch", "").equals(SavedFile.STANDARD_OUTPUT)) {
      throw new UserError(
          "cannot use -patch -", "the patch is written anew after each gain", "name a file");
    }
    SavedFile.checkPossible(patchName(given), FileKind.PATCH);
  }

  static int run(
      Options.Given given, RecordCommand command, Console console, Inheritance inheritance) {
    check(given);
    Format format = given.choice("format", Format.TEXT);
    double budget = given.has("budget") ? Seconds.nanos(given, "budget") / 1e9 : 0;
    long start = System.nanoTime();
    Workshop.Commands commands =
        new Workshop.Commands(given.text("build", ""), given.words(), given.text("check", ""));
    int signal;
    try (Workshop workshop = new Workshop(commands, inheritance)) {
      try {
        TuneCommand trials = new TuneCommand(given, command, console, workshop, start);
        trials.tell("building in a copy of this folder");
        workshop.buildOriginal();
        trials.show(
            new Search(trials, !commands.check().isEmpty(), budget).run(() -> trials.patch.text()),
            format);
      } catch (Workshop.Interrupted early) {
        console.tell("stopped before the search began");
      }
      signal = workshop.stopSignal();
    } catch (IOException e) {
      throw new UserError(
          "cannot work on a copy of this folder", e, "set TMPDIR to a folder with room");
    }
    return RecordCommand.endAs(new Ending(0, signal, 0, 0, 0));
  }

  private void show(Report report, Format format) {
    if (format != Format.HTML) {
      console.print(report, format);
    }
    if (format == Format.HTML || given.has("open")) {
      String title = String.join(" ", Secrets.masked(given.words()));
      Page page = Page.tuning(title, report, patchText, TuneCommand::original);
      HtmlCommand.saveTuning(
          page, given.has("open"), console, workshop.inheritance().environment());
    }
  }

  /** The user's own file, which the search leaves as it is. */
  private static String original(String file) {
    try {
      return TextFile.read(OsText.path(file), LARGEST_SOURCE_BYTES);
    } catch (IOException | UserError unreadable) {
      return "";
    }
  }

  private <T> T inCopy(Step<T> step) {
    try {
      return step.take();
    } catch (Workshop.Interrupted e) {
      throw new Stopped("it was interrupted");
    } catch (IOException e) {
      throw new Stopped(
          "the copy cannot be written ("
              + UserError.reason(e)
              + "); set TMPDIR to a folder with room");
    }
  }

  @Override
  public String folder() {
    return workshop.root();
  }

  @Override
  public Project project(int build) {
    return inCopy(() -> new FolderProject(workshop.sources(build)));
  }

  @Override
  public boolean mayChange(String file) {
    return inCopy(() -> workshop.isUsers(file));
  }

  @Override
  public Built build(int from, String file, String text) {
    return inCopy(
        () -> {
          try {
            return new Built(workshop.build(from, file, text), "");
          } catch (Workshop.DoesNotBuild e) {
            return new Built(-1, String.valueOf(e.getMessage()));
          }
        });
  }

  @Override
  public void forget(int build) {
    inCopy(
        () -> {
          workshop.forget(build);
          return build;
        });
  }

  @Override
  public Timing run(int build, double limit) {
    Workshop.Result result = inCopy(() -> workshop.run(build, limit));
    return new Timing(result.seconds(), result.isCut(), result.difference());
  }

  @Override
  public Dataset profile(int build) {
    return inCopy(
        () -> {
          String file = workshop.scratchFile("profile.out");
          command.sampleTime(workshop.prepare(build, 0, Map.of()), file, workshop.inheritance());
          workshop.checkNotStopped();
          return Dataset.read(file, OsText.baseName(given.text("exe", "")));
        });
  }

  @Override
  public List<String> watch(int build, double limit) {
    return inCopy(() -> workshop.watch(build, limit));
  }

  @Override
  public List<Diagnostic> caveats() {
    return inCopy(workshop::caveats);
  }

  @Override
  public void save(String text) {
    String name =
        SavedFile.write(patch, FileKind.PATCH, List.of(), out -> out.write(OsText.encode(text)));
    patchText = text;
    patch = new OutputName(name, OutputName.Origin.REDRAFTED);
  }

  @Override
  public void tell(String progress) {
    if (!given.has("quiet")) {
      console.tell(String.format(Locale.ROOT, "[%3.0f s] %s", seconds(), progress));
    }
  }

  @Override
  public double seconds() {
    return (System.nanoTime() - start) / 1e9;
  }
}
