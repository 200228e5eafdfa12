package jcollect.cli.jprof;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jcollect.analysis.elapsed.Part;
import jcollect.analysis.listing.Disassembler;
import jcollect.analysis.parse.Project;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Inlining;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Tally;
import jcollect.analysis.report.MissingWork;
import jcollect.analysis.report.View;
import jcollect.analysis.views.Subject;
import jcollect.cli.options.FolderProject;
import jcollect.cli.options.ForeignOptions;
import jcollect.cli.options.Options;
import jcollect.cli.options.Seconds;
import jcollect.cli.options.UserDefinitions;
import jcollect.cli.output.Console;
import jcollect.cli.output.Format;
import jcollect.events.base.Environment;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.catalog.Catalog;
import jcollect.events.formula.MetricBook;
import jcollect.events.output.ArrayTask;
import jcollect.events.output.LatestProfile;
import jcollect.events.output.OutputName;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SampleBatch;
import jcollect.events.store.ProfileReader;
import jcollect.readers.annotate.Annotations;
import jcollect.readers.imports.LatestLog;
import jcollect.readers.imports.ProfileSource;

/** The options that every table takes, and the profiles as they ask to have them read. */
final class TableOptions {
  private static final int MAX_SEPARATE_RUNS = 100;
  private final LatestLog latestLog = new LatestLog();
  private final Options.Given given;
  private final Format format;
  private final View view;
  private final Catalog catalog;
  private final Environment environment;
  private boolean stacks = true;
  private String endOption = "to";

  TableOptions(Options.Given given, Environment environment) {
    this(given, environment, given.keys());
  }

  /** For a view that reads {@code -by} itself. */
  TableOptions(Options.Given given, Environment environment, List<Key> by) {
    this.given = given;
    this.environment = environment;
    format = given.choice("format", Format.TEXT);
    view =
        new View(
            by,
            given.text("sort", ""),
            given.count("top", "rows, or 0 for all"),
            given.text("routine", ""),
            given.choice("inline", Inlining.USER),
            UserDefinitions.askedMetrics(given));
    catalog = UserDefinitions.load(given, environment);
  }

  static void declare(Options options) {
    options.value("routine", "NAME", "Only this routine");
    options.value("exe", "PROGRAM", "Only the processes that ran PROGRAM");
    options.value("thread", "N", "Only this thread");
    options.value("rank", "N", "Only this MPI rank");
    options.value("region", "NAME", "Only within this region, frame, task or traced routine");
    options.value("from", "S", "Only from S seconds after the start");
    options.value("to", "S", "Only until then");
    options.value(
        "inline",
        "WHICH",
        "Count inlined code toward its innermost or outermost frame;\n"
            + "by default the innermost in your own source (user)");
    options.value("sort", "COLUMN", "An event or metric, largest first; or a key");
    options.value("top", "N", "Only the first N rows; 0 for all");
    options.heading("What the profile lacks");
    options.value("I", "FOLDER", "Where to look for sources. Repeatable");
    options.value("remarks", "FILE", "A compiler's log or report, or a folder of them. Repeatable");
    ForeignOptions.declare(options);
    options.heading("Columns and form");
    UserDefinitions.declare(options);
    options.value("format", "FORM", "text (the default), csv, json, markdown or html");
  }

  /** For a view whose {@code -to} means something else. */
  TableOptions endingAt(String option) {
    endOption = option;
    return this;
  }

  /** Where no callers are looked at, an importer need not find them. */
  void withStacks(boolean wanted) {
    stacks = wanted;
  }

  Format format() {
    return format;
  }

  Part part() {
    long from = given.has("from") ? Seconds.nanos(given, "from") : 0;
    long to = given.has(endOption) ? Seconds.nanos(given, endOption) : Long.MAX_VALUE;
    if (from >= to) {
      throw new UserError(
          "cannot use -" + endOption + " " + given.text(endOption, ""),
          "it is not later than -from",
          "give both in seconds from the start of the run");
    }
    return new Part(given.text("region", ""), from, to);
  }

  View view() {
    return view;
  }

  /** The name of the profile, for a view that takes just one. */
  String oneProfile(Console console) {
    List<String> words = given.words();
    if (!words.isEmpty()
        && !Files.exists(OsText.path(words.get(0)))
        && !Names.nearest(words.get(0), Subcommands.names()).isEmpty()) {
      throw new UserError(
          "cannot read " + words.get(0),
          "there is no such file, and no such view here",
          Names.suggest(words.get(0), Subcommands.names(), "see jprof -help"));
    }
    if (words.size() > 1) {
      throw new UserError(
          "cannot read " + Names.some(words, 3) + " together",
          "this view reads one profile at a time",
          "name one; or set them side by side with jprof compare");
    }
    return words.isEmpty() ? latest(OutputName.USUAL_PROFILE, console) : words.get(0);
  }

  /** The profile that a default name means. If there is a choice, the user is told of it. */
  String latest(String usualName, Console console) {
    LatestProfile latest = LatestProfile.of(usualName, ArrayTask.nameIn(environment.entries()));
    if (!latest.others().isEmpty()) {
      console.tell(
          "reading "
              + latest.name()
              + ", the latest; also here: "
              + Names.some(latest.others(), 8));
    } else if (!latest.name().equals(usualName)) {
      console.tell("reading " + latest.name());
    }
    return latest.name();
  }

  /**
   * The runs in a file that stay apart, each under the name that selects it; else just the name.
   */
  List<String> separateRuns(String name) {
    try (ProfileSource source = source(name, 0, 1)) {
      int count = source.parts().size();
      if (count > MAX_SEPARATE_RUNS) {
        throw new UserError(
            "cannot show all of " + name,
            "it holds " + count + " separate runs, and the limit is " + MAX_SEPARATE_RUNS,
            "name one, as " + name + "#1, or split the file");
      }
      return count == 0
          ? List.of(name)
          : IntStream.rangeClosed(1, count).mapToObj(i -> name + "#" + i).toList();
    }
  }

  private ProfileSource source(String name, int index, int count) {
    return new ProfileSource(
        name, ForeignOptions.of(given, index, count, stacks, environment), latestLog);
  }

  private Profile read(String name, int index, int count, Consumer<SampleBatch> samples) {
    try (ProfileSource source = source(name, index, count)) {
      return part().read(name, source::read, samples);
    }
  }

  /** One of several profiles. An option that is given once for each has a value for each. */
  Dataset read(String name, int index, int count) {
    List<String> programs = given.valuesFor("exe", index, count);
    Tally tally = new Tally();
    Profile profile = read(name, index, count, tally);
    if (given.has("remarks") || given.has("I")) {
      profile =
          Annotations.afterwards(
              profile,
              given.valuesFor("remarks", index, count),
              given.valuesFor("I", index, count));
    }
    // Every view reads its profile here, and shows the profile's diagnostics.
    List<Diagnostic> warnings = new ArrayList<>(MissingWork.of(profile));
    warnings.addAll(
        UserDefinitions.replacedMetrics(
            catalog, environment, profile.measures(), profile.metrics()));
    profile = profile.annotated(profile.sources(), profile.build(), warnings);
    if (given.has("no-source")) {
      profile = profile.annotated(Map.of(), profile.build().withoutCode(), List.of());
    }
    return new Dataset(
        profile,
        tally,
        programs.isEmpty() ? "" : programs.get(programs.size() - 1),
        given.count("thread", "a thread, from 0"),
        given.count("rank", "a rank, from 0"));
  }

  /** The user's metrics, those that came with the profile, and the built-in ones. */
  private MetricBook metrics(Dataset data) {
    List<Metric> stored = data.profile().metrics();
    catalog.checkForReport(stored, data.measures().stream().map(Measure::name).toList());
    return catalog.metrics(stored);
  }

  Subject subject(String name) {
    return subject(name, read(name, 0, 1), 0, 1);
  }

  /** One subject for each of a file's {@link #separateRuns}. */
  List<Subject> eachRun(String name) {
    List<Subject> runs = new ArrayList<>();
    for (String run : ProfileReader.isProfile(name) ? List.of(name) : separateRuns(name)) {
      runs.add(subject(run));
    }
    return runs;
  }

  /** One of several profiles, which has been read. */
  Subject subject(String name, Dataset data, int index, int count) {
    Subject.Origin origin =
        new Subject.Origin() {
          @Override
          public String name() {
            return name;
          }

          @Override
          public Part part() {
            return TableOptions.this.part();
          }

          @Override
          public void readAgain(Consumer<SampleBatch> samples) {
            read(name, index, count, samples);
          }

          @Override
          public Disassembler disassembler() {
            return new Objdump(environment);
          }

          @Override
          public Project project(String folder) {
            return new FolderProject(AdviseCommand.sources(folder, environment));
          }
        };
    return new Subject(origin, data, metrics(data), view);
  }
}
