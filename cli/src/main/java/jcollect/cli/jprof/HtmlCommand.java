package jcollect.cli.jprof;

import java.util.ArrayList;
import java.util.List;
import jcollect.analysis.html.Page;
import jcollect.cli.options.Options;
import jcollect.cli.output.Browser;
import jcollect.cli.output.Console;
import jcollect.cli.output.Format;
import jcollect.cli.output.SavedFile;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.FileKind;
import jcollect.events.output.OutputName;

/** {@code jprof html}. */
public final class HtmlCommand implements Subcommand {
  private static final String USUAL_NAME = "jprof.html";

  private final String usualName;

  HtmlCommand() {
    this(USUAL_NAME);
  }

  private HtmlCommand(String usualName) {
    this.usualName = usualName;
  }

  @Override
  public String usage() {
    return """
    Usage: jprof html [PROFILE] [-o FILE] [-open] [options]

    Writes the visual profiler: one page that holds the profile and needs no network.
    jprof compare -format html makes one of a comparison.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("The page");
    declareOutput(options);
    options.heading("Rows");
    TableOptions.declare(options);
  }

  static void declareOutput(Options options) {
    options.value(
        "o", "FILE", "Where to write the page (" + USUAL_NAME + "); - for standard output");
    options.flag("open", "Open it in a browser");
    options.flag("no-source", "Keep source text and instructions out of it");
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    TableOptions table = new TableOptions(given, environment);
    for (String option : List.of("routine", "top", "format")) {
      if (given.has(option) && !(option.equals("format") && table.format() == Format.HTML)) {
        throw new UserError(
            "cannot use -" + option + " here",
            "the page holds every routine, and has one form",
            "leave it out, and search or sort on the page");
      }
    }
    String name = table.oneProfile(console);
    Page page = Page.of(table.subject(name));
    save(
        page,
        SavedFile.name(given, usualName),
        List.of(name),
        given.has("open"),
        console,
        environment);
    return 0;
  }

  /** Where {@code compare} puts its page: on standard output, unless it must be a file. */
  OutputName outputOf(Options.Given given) {
    return SavedFile.name(given, given.has("open") ? usualName : SavedFile.STANDARD_OUTPUT);
  }

  static void save(
      Page page,
      OutputName file,
      List<String> inputs,
      boolean open,
      Console console,
      Environment environment) {
    boolean piped = file.text().equals(SavedFile.STANDARD_OUTPUT);
    if (piped && open) {
      throw new UserError(
          "cannot use -open with -o -", "a browser needs a file", "name one with -o FILE");
    }
    String written = SavedFile.write(file, FileKind.PAGE, inputs, page::writeTo);
    if (!piped) {
      console.tell(
          "wrote "
              + written
              + (open ? Browser.open(OsText.path(written).normalize(), environment) : ""));
      SavedFile.tellOfSources(console, page.sources(), "its summary");
    }
  }

  /** For {@code jcollect -tune}: its page goes to standard output, unless it is to be opened. */
  public static void saveTuning(Page page, boolean open, Console console, Environment environment) {
    OutputName file =
        open ? OutputName.chosen("tune.html") : OutputName.given(SavedFile.STANDARD_OUTPUT);
    save(page, file, List.of(), open, console, environment);
  }

  /** For {@code jcollect -open}: the page goes beside the profile, or the last of two. */
  public static void openRecorded(List<String> files, Console console, Environment environment) {
    HtmlCommand html = new HtmlCommand(files.get(files.size() - 1) + ".html");
    List<String> words = new ArrayList<>(List.of("-open", "--"));
    words.addAll(files);
    new Jprof(console, environment).run(files.size() == 1 ? html : new CompareCommand(html), words);
  }
}
