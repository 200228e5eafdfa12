package jcollect.cli.jprof;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import jcollect.analysis.calls.CallReport;
import jcollect.analysis.calls.Paths;
import jcollect.analysis.elapsed.ElapsedReport;
import jcollect.analysis.gpu.GpuReport;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.ProfileReport;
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
  private static final String MODE = "cpu-profiling-mode";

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
    List<String> names = table.separateRuns(name);
    List<ProfileReport> runs =
        names.stream().map(run -> CallsCommand.openTree(table, run)).toList();
    List<Report> reports =
        IntStream.range(0, runs.size())
            .mapToObj(i -> categories(given, table, names.get(i), runs.get(i)))
            .toList();
    ReportCommand.print(console, table.format(), name, runs, reports);
    return 0;
  }

  private static Report categories(
      Options.Given given, TableOptions table, String name, ProfileReport whole) {
    CallReport.Mode mode = CallsCommand.mode(given, MODE, CallReport.Mode.BOTTOM_UP);
    Switch cpu = given.choice(PROFILING, Switch.ON);
    List<Report> categories = new ArrayList<>();
    boolean gpu = GpuReport.isAbout(whole.data());
    boolean lacksCpu = gpu && CallsCommand.sampled(whole.data()).isEmpty();
    String routine = table.view().routine();
    if (gpu
        && (cpu == Switch.OFF || !given.has(PROFILING))
        && (routine.isEmpty() || lacksCpu || GpuReport.hasRoutine(whole.data(), routine))) {
      categories.add(
          new GpuReport(whole, whole.view().withRoutine(routine), "", List.of()).report());
    }
    if (lacksCpu && cpu == Switch.ON && given.has(PROFILING)) {
      throw new UserError(
          "there is nothing to show", name + " holds no CPU category", "leave out --cpu-profiling");
    }
    if (cpu == Switch.ON && !lacksCpu) {
      boolean tree = given.has(MODE) && mode != CallReport.Mode.FLAT;
      categories.add(
          tree || new Paths(whole.data(), table.view().inlining(), false).hasCallers()
              ? new CallReport(
                      whole,
                      new CallReport.Choice(
                          mode, OptionalDouble.empty(), table.view().routine(), false))
                  .report()
              : table.open(name).full());
    }
    if ((cpu == Switch.OFF || !given.has(PROFILING)) && ElapsedReport.hasAnything(whole.data())) {
      ElapsedReport.Choice choice = new ElapsedReport.Choice(table.part(), false, "", "");
      categories.add(
          new ElapsedReport(whole, choice, samples -> table.readAgain(name, samples)).report());
    }
    if ((cpu == Switch.OFF || !given.has(PROFILING)) && routine.isEmpty()) {
      categories.addAll(RuntimeCommand.categories(name, whole));
    }
    if (categories.isEmpty()) {
      throw new UserError(
          "there is nothing to show",
          name + " holds only the CPU's category",
          "leave out --cpu-profiling off");
    }
    return joined(categories);
  }

  /** CSV and JSON have one table, which is the first category's. */
  private static Report joined(List<Report> categories) {
    Report first = categories.get(0);
    return new Report(
        first.facts(),
        () -> categories.stream().flatMap(report -> report.tables().get().stream()).toList(),
        categories.stream().flatMap(report -> report.caveats().stream()).distinct().toList(),
        first.about(),
        first.data());
  }
}
