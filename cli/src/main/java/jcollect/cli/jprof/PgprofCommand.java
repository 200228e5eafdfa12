package jcollect.cli.jprof;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.analysis.render.Report;
import jcollect.analysis.views.Categories;
import jcollect.analysis.views.Subject;
import jcollect.analysis.views.Views;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.store.ProfileReader;

/**
 * PGPROF's spellings: {@code jprof -o a.prof ./a.out} records, and {@code jprof -i a.prof} reports.
 */
final class PgprofCommand implements Subcommand {
  private static final String PROFILING = "cpu-profiling";
  private static final String MODE = Categories.MODE;

  /** Whether words that name no view are PGPROF's: one of its options precedes any command. */
  static boolean isMeant(List<String> words) {
    for (String word :
        words.subList(0, words.contains("--") ? words.indexOf("--") : words.size())) {
      String option = word.startsWith("--") ? word.substring(1) : word;
      if (option.equals("-o")
          || option.equals("-i")
          || option.startsWith("-cpu-profiling")
          || option.startsWith("-o=")
          || option.startsWith("-i=")) {
        return true;
      }
    }
    return false;
  }

  /** jcollect's words for the same, if these ask for a recording. */
  static Optional<List<String>> recording(List<String> words) {
    List<String> rest = new ArrayList<>();
    int at = 0;
    boolean output = false;
    boolean stacks = true;
    for (; at < words.size(); at++) {
      String[] parts = words.get(at).split("=", 2);
      String option = parts[0].replaceFirst("^--?", "-");
      boolean hasNext = parts.length == 1 && at + 1 < words.size();
      if (option.equals("-" + PROFILING)) {
        String value =
            parts.length > 1
                ? parts[1]
                : hasNext && words.get(at + 1).matches("on|off") ? words.get(++at) : "on";
        stacks = !value.equals("off");
      } else if (option.equals("-" + MODE)) {
        at += hasNext ? 1 : 0;
      } else if (option.equals("-open")) {
        rest.add(option);
      } else if (option.equals("-o")) {
        output = true;
        rest.addAll(words.subList(at, at + (hasNext ? 2 : 1)));
        at += hasNext ? 1 : 0;
      } else {
        break;
      }
    }
    rest.addAll(words.subList(at, words.size()));
    if (stacks) {
      rest.add(0, "-stacks");
    }
    return output ? Optional.of(rest) : Optional.empty();
  }

  /** PGPROF's {@code --cpu-profiling} may stand without a value, even before a file's name. */
  static List<String> withValues(List<String> words) {
    List<String> filled = new ArrayList<>(words);
    for (int i = 0; i < filled.size(); i++) {
      if (filled.get(i).matches("--?" + PROFILING)
          && (i + 1 == filled.size() || !filled.get(i + 1).matches("(?i)on|off"))) {
        filled.add(++i, "on");
      }
    }
    return filled;
  }

  private enum Switch {
    ON,
    OFF
  }

  @Override
  public String usage() {
    return """
    Usage: jprof -o PROFILE [jcollect's options] COMMAND [ARG...]
           jprof -i PROFILE [options]
    As PGPROF had them: the first records with stacks, and the second prints all that a profile holds.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("PGPROF's");
    options.value("i", "PROFILE", "The profile to read");
    options.value(PROFILING, "[on|off]", "on: only the CPU's category; off: all but that");
    options.value(MODE, "MODE", "bottom-up (the default), top-down or flat");
    options.heading("Rows");
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    TableOptions table = new TableOptions(given, environment);
    if (given.has("i") && !given.words().isEmpty()) {
      throw new UserError(
          "cannot use '" + given.words().get(0) + "' here",
          "-i has named the profile",
          "leave it out");
    }
    String name = given.has("i") ? given.text("i", "") : table.oneProfile(console);
    if (!given.has("i")
        && Files.isExecutable(OsText.path(name))
        && !ProfileReader.isProfile(name)) {
      throw new UserError(
          "cannot record " + name,
          "no profile is named",
          "write: jprof -o a.prof " + name + "; then jprof -i a.prof");
    }
    Categories.Wanted wanted =
        !given.has(PROFILING)
            ? Categories.Wanted.ALL
            : given.choice(PROFILING, Switch.ON) == Switch.ON
                ? Categories.Wanted.ONLY_CPU
                : Categories.Wanted.ALL_BUT_CPU;
    List<Subject> runs = table.eachRun(name);
    List<Report> reports =
        runs.stream().map(run -> Categories.of(run, wanted, given, Views.ALL)).toList();
    ViewCommand.print(console, table.format(), name, runs, reports);
    return 0;
  }
}
