package jcollect.cli.jprof;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import jcollect.analysis.views.Views;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.cli.output.ThisProcess;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;

/** The command that reads profiles. It never loads native code. */
public final class Jprof {
  static final int BAD_USAGE_OR_INPUT = 2;

  private final Console console;
  private final Environment environment;

  public Jprof(Console console, Environment environment) {
    this.console = console;
    this.environment = environment;
  }

  private static Options options(String name, Subcommand view) {
    Options options = new Options(name, false);
    view.declare(options);
    options.flag("help", "This text");
    options.flag("version", "The version");
    return options;
  }

  public int run(List<String> words) {
    return guarded(() -> dispatch(words));
  }

  /** For a view that jcollect has set up. */
  int run(Subcommand view, List<String> words) {
    return guarded(() -> show("jprof", view, words));
  }

  private int guarded(IntSupplier work) {
    try {
      return work.getAsInt();
    } catch (UserError e) {
      console.fail(e);
    } catch (RuntimeException | Error e) {
      console.crash(e);
    }
    return BAD_USAGE_OR_INPUT;
  }

  private int dispatch(List<String> words) {
    if (!words.isEmpty() && words.get(0).matches("--?open") && placeOfView(words) < 0) {
      return dispatch(Stream.concat(Stream.of("html"), words.stream()).toList());
    }
    List<String> rest = new ArrayList<>(words);
    int at = placeOfView(words);
    boolean pgprof = at < 0 && PgprofCommand.isMeant(words);
    rest = pgprof ? PgprofCommand.withValues(rest) : rest;
    Subcommand view =
        pgprof
            ? new PgprofCommand()
            : at < 0
                ? new ViewCommand(Views.OVERVIEW)
                : Subcommands.named(rest.remove(at)).orElseThrow();
    return show(at < 0 ? "jprof" : "jprof " + words.get(at), view, rest);
  }

  private int show(String name, Subcommand view, List<String> words) {
    Options options = options(name, view);
    Options.Given given = options.parse(words);
    if (given.has("help")) {
      console.print(view.usage() + options.help());
    } else if (given.has("version")) {
      console.print("jprof " + ThisProcess.version() + "\n");
    } else {
      return view.run(given, console, environment);
    }
    return 0;
  }

  /** The words for jcollect, if these are PGPROF's for a recording. */
  public static Optional<List<String>> asRecording(List<String> words) {
    return !words.isEmpty()
            && words.get(0).matches("--?(?:o|o=.*|open|cpu-profiling.*)")
            && placeOfView(words) < 0
        ? PgprofCommand.recording(words)
        : Optional.empty();
  }

  /** A view's name is the first word that is neither one of its options nor a value of one. */
  private static int placeOfView(List<String> words) {
    for (int at = 0; at < words.size() && !words.get(at).equals("--"); at++) {
      Optional<Subcommand> view = Subcommands.named(words.get(at));
      if (view.isPresent()
          && (at == 0 || options("jprof", view.get()).areOnlyOptions(words.subList(0, at)))) {
        return at;
      }
    }
    return -1;
  }
}
