package jcollect.cli.jprof;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import jcollect.analysis.compare.CompareReport;
import jcollect.analysis.compare.CompareView;
import jcollect.analysis.compare.Gate;
import jcollect.analysis.compare.PerCall;
import jcollect.analysis.compare.Percent;
import jcollect.analysis.compare.Side;
import jcollect.analysis.compare.SpanKind;
import jcollect.analysis.compare.Sweep;
import jcollect.analysis.html.Page;
import jcollect.analysis.match.Rename;
import jcollect.analysis.query.Condenser;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.View;
import jcollect.analysis.verdict.Outcome;
import jcollect.analysis.views.OverviewView;
import jcollect.analysis.views.Subject;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.cli.output.Format;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;

/** {@code jprof compare}. */
final class CompareCommand implements Subcommand {
  private static final int GATE_FAILED = 1;
  private static final int MAX_PROFILES = 100;

  /** A profile is whole in memory while it is read, however many cores there are. */
  private static final int READ_AT_ONCE = 3;

  private final HtmlCommand html;

  CompareCommand(HtmlCommand html) {
    this.html = html;
  }

  @Override
  public String usage() {
    return """
    Usage: jprof compare [BEFORE AFTER [MORE...]] [options]
    Says whether a change helped, where, and how sure that is (before.out and after.out unless
    named). More than two profiles are a sweep, with one column each. -exe, -I and -remarks may
    be given once for each profile, in their order. -by kernel compares the GPU's kernels.
    -by region and -by call compare OpenMP's regions and MPI's calls; -by span, the times of
    traced routines and named regions. -fail-over takes their measures too, as in elapsed=5.
    Exit status: 0; 1 if a gate failed; 2 if one cannot be decided, or for bad input.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("Comparing");
    options.flag("source", "The source diff of the routines that changed most");
    options.value(
        "fail-over",
        "MEASURE=PERCENT",
        "Exit 1 if MEASURE is shown to have risen by more, in total\n"
            + "or in -routine; fallen, if PERCENT is negative. Repeatable");
    options.value(
        "per",
        "ROUTINE",
        "For runs that did unequal work: figures for each call of\n"
            + "ROUTINE, or each instance of a region");
    options.value("rename", "OLD=NEW", "Count routine OLD with routine NEW. Repeatable");
    options.value("threshold", "PERCENT", "A change within this is 'same' (2; if simulated, 1)");
    options.flag("sweep", "One column each, even for two profiles");
    options.heading("With -format html");
    HtmlCommand.declareOutput(options);
    options.heading("Rows");
    OverviewView.declareKeys(options);
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    List<Key> by = given.has("by") ? SpanKind.parseKeys(given.list("by")) : List.of();
    boolean ofSpans = SpanKind.among(by).isPresent();
    TableOptions table = new TableOptions(given, environment, by);
    boolean page = table.format() == Format.HTML || (!given.has("format") && given.has("open"));
    if (!page && (given.has("o") || given.has("open"))) {
      throw new UserError(
          "cannot use -o or -open here", "they are for the page", "add -format html");
    }
    table.withStacks(page);
    CompareView asked =
        new CompareView(
            table.view(),
            given.all("rename").stream().map(Rename::parse).toList(),
            threshold(given),
            given.all("fail-over").stream().map(Gate::parse).toList(),
            given.has("source"));
    List<String> names =
        names(
            given.words().size() == 1 && Files.exists(OsText.path(given.words().get(0)))
                ? table.separateRuns(given.words().get(0))
                : given.words().isEmpty()
                    ? List.of(
                        table.latest("before.out", console), table.latest("after.out", console))
                    : given.words());
    boolean sweep = names.size() > 2 || given.has("sweep");
    if (sweep && (asked.source() || !asked.gates().isEmpty())) {
      throw new UserError(
          "cannot use " + (asked.source() ? "-source" : "-fail-over") + " in a sweep",
          "it needs one before and one after",
          "name two profiles");
    }
    if (ofSpans && asked.source()) {
      throw new UserError(
          "cannot use -source with -by " + given.list("by"),
          "only samples have lines",
          "leave out one of them");
    }
    List<Dataset> datasets = read(names, table, sweep ? new Condenser(by)::condense : data -> data);
    // A routine or a column may be on one side only, so the comparison alone looks for them.
    View whole = table.view().whole("", OptionalInt.empty());
    List<Subject> subjects =
        IntStream.range(0, names.size())
            .mapToObj(i -> table.subject(names.get(i), datasets.get(i), i, names.size()))
            .map(subject -> subject.selecting(whole))
            .toList();
    List<Side> sides = subjects.stream().map(subject -> sideOf(subject, given)).toList();
    Consumer<Page> save =
        made ->
            HtmlCommand.save(
                made, html.outputOf(given), names, given.has("open"), console, environment);
    Consumer<Report> print =
        page
            ? tables -> save.accept(Page.of(String.join(", ", names), tables))
            : tables -> console.print(tables, table.format());
    if (sweep) {
      print.accept(Sweep.of(sides, asked));
      return 0;
    }
    CompareReport report = new CompareReport(sides.get(0), sides.get(1), asked);
    if (page && !ofSpans) {

      save.accept(Page.comparing(report.full(), report.sheet(), subjects));
    } else {
      print.accept(report.full());
    }
    if (table.format() != Format.TEXT || report.outcome() != Outcome.PASSED) {
      report.gateSentences().forEach(console::tell);
    }
    return switch (report.outcome()) {
      case PASSED -> 0;
      case FAILED -> GATE_FAILED;
      case UNDECIDED -> Jprof.BAD_USAGE_OR_INPUT;
    };
  }

  private static List<Dataset> read(
      List<String> names, TableOptions table, UnaryOperator<Dataset> keep) {
    List<Dataset> datasets = new ArrayList<>();
    for (int first = 0; first < names.size(); first += READ_AT_ONCE) {
      IntStream.range(first, Math.min(names.size(), first + READ_AT_ONCE))
          .parallel()
          .mapToObj(i -> keep.apply(table.read(names.get(i), i, names.size())))
          .forEachOrdered(datasets::add);
    }
    return datasets;
  }

  private static Side sideOf(Subject subject, Options.Given given) {
    Side side = new Side(subject.name(), subject.report());
    return given.has("per") ? PerCall.of(side, subject.metrics(), given.text("per", "")) : side;
  }

  private static List<String> names(List<String> words) {
    if (words.size() == 1 || words.size() > MAX_PROFILES) {
      throw new UserError(
          "cannot compare " + Numbers.of(words.size(), "profile"),
          "it takes from 2 to " + MAX_PROFILES,
          "write: jprof compare BEFORE AFTER. The run before the last is kept as jprof.out.old");
    }
    return words;
  }

  private static OptionalDouble threshold(Options.Given given) {
    if (!given.has("threshold")) {
      return OptionalDouble.empty();
    }
    String problem = "cannot use -threshold " + given.text("threshold", "");
    double fraction = Percent.parse(given.text("threshold", ""), problem);
    if (fraction < 0) {
      throw new UserError(problem, "it is negative", "give 0 or more");
    }
    return OptionalDouble.of(fraction);
  }
}
