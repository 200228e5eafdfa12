package jcollect.cli;

import java.util.List;
import java.util.OptionalInt;
import jcollect.base.Names;
import jcollect.base.UserError;
import jcollect.catalog.Catalog;
import jcollect.launch.Environment;
import jcollect.profile.Measure;
import jcollect.profile.Metric;
import jcollect.query.Dataset;
import jcollect.query.Inlining;
import jcollect.query.Key;
import jcollect.report.ProfileReport;
import jcollect.report.View;

/** The command that reads profiles. It never loads native code. */
final class Jprof {
  private static final int BAD_USAGE_OR_INPUT = 2;
  private static final String USAGE =
      """
      Usage: jprof [PROFILE] [options]

      Reports on a profile that jcollect recorded (jprof.out unless named): the run, then
      its routines, hottest lines and threads. Options take one dash or two.
      """;

  private final Console console;
  private final Environment environment;

  Jprof(Console console, Environment environment) {
    this.console = console;
    this.environment = environment;
  }

  static Options options() {
    Options options = new Options("jprof", false);
    options.heading("Rows");
    options.value("by", "KEY[,KEY]", "total, routine, line, file, module, thread or process");
    options.value("routine", "NAME", "Only this routine");
    options.value("exe", "PROGRAM", "Only the processes that ran PROGRAM");
    options.value(
        "inline",
        "WHICH",
        "Count inlined code toward its innermost or outermost frame;\n"
            + "by default the innermost in your own source (user)");
    options.value("sort", "COLUMN", "An event or metric, largest first; or a key");
    options.value("top", "N", "Only the first N rows; 0 for all");
    options.heading("Columns and form");
    UserDefinitions.declare(options);
    options.value("format", "FORM", "text (the default), csv, json or markdown");
    options.flag("help", "This text");
    options.flag("version", "The version");
    return options;
  }

  int run(List<String> words) {
    try {
      Options options = options();
      Options.Given given = options.parse(words);
      if (given.has("help")) {
        console.print(USAGE + options.help());
      } else if (given.has("version")) {
        console.print("jprof " + Main.version() + "\n");
      } else {
        report(given);
      }
      return 0;
    } catch (UserError e) {
      console.fail(e);
    } catch (RuntimeException | Error e) {
      console.crash(e);
    }
    return BAD_USAGE_OR_INPUT;
  }

  private void report(Options.Given given) {
    Format format = given.choice("format", Format.TEXT);
    View view =
        new View(
            given.has("by") ? Key.parseList(String.join(",", given.all("by"))) : List.of(),
            given.text("sort", ""),
            top(given),
            given.text("routine", ""),
            given.choice("inline", Inlining.USER),
            UserDefinitions.askedMetrics(given));
    Catalog catalog = UserDefinitions.load(given, environment);
    Dataset data = Dataset.read(profileName(given.words()), given.text("exe", ""));
    List<Metric> stored = data.profile().metrics();
    catalog.checkForReport(stored, data.measures().stream().map(Measure::name).toList());
    console.print(new ProfileReport(data, catalog.metrics(stored), view).full(), format);
  }

  private static String profileName(List<String> words) {
    if (words.size() > 1) {
      throw new UserError(
          "cannot read " + Names.some(words, 3) + " together",
          "this version has no views by name, and reads one profile at a time",
          "name one profile, and choose its table with -by");
    }
    return words.isEmpty() ? Jcollect.DEFAULT_OUTPUT : words.get(0);
  }

  private static OptionalInt top(Options.Given given) {
    String text = given.text("top", "0");
    if (!text.matches("[0-9]{1,9}")) {
      throw new UserError(
          "cannot use -top " + text,
          "it is not a number of rows",
          "give a whole number, or 0 for all");
    }
    return given.has("top") ? OptionalInt.of(Integer.parseInt(text)) : OptionalInt.empty();
  }
}
