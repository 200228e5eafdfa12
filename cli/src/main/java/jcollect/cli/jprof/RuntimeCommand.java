package jcollect.cli.jprof;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.parallel.MpiReport;
import jcollect.analysis.parallel.OpenMpReport;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;
import jcollect.events.base.Names;
import jcollect.events.profile.SpanSite;

/** {@code jprof openmp} and {@code jprof mpi}. */
public final class RuntimeCommand implements Subcommand {
  private final boolean openMp;

  RuntimeCommand(boolean openMp) {
    this.openMp = openMp;
  }

  @Override
  public String usage() {
    return openMp
        ? """
        Usage: jprof openmp [PROFILE] [options]
        Where OpenMP threads work and wait: an overview, each region, its threads, and the
        largest loss. Record with jcollect -openmp.
        """
        : """
        Usage: jprof mpi [PROFILE] [options]
        Where MPI ranks wait: by rank, call and line, with message sizes and who sends to whom.
        Record with jcollect -mpi mpirun ..., or mpirun jcollect -mpi ...
        """;
  }

  @Override
  public void declare(Options options) {
    options.heading("Rows");
    options.value("by", "KEY[,KEY]", Names.list(Key.words(keys()), "or"));
    TableOptions.declare(options);
  }

  private List<Key> keys() {
    return openMp ? OpenMpReport.KEYS : MpiReport.KEYS;
  }

  /** The words of {@code -by}, in lower case. */
  static Set<String> words(Options.Given given) {
    return given.all("by").stream()
        .flatMap(list -> Stream.of(list.split(",", -1)))
        .map(word -> word.strip().toLowerCase(Locale.ROOT))
        .collect(Collectors.toCollection(HashSet::new));
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    Set<Key> by =
        given.has("by")
            ? Set.copyOf(Key.parse(String.join(",", given.all("by")), keys()))
            : Set.of();
    TableOptions table = new TableOptions(given, environment, List.of()).flat();
    String name = table.oneProfile(console);
    ProfileReport whole = CallsCommand.openWhole(table, name, "");
    console.print(
        openMp
            ? new OpenMpReport(name, whole, table.view(), by).report()
            : new MpiReport(name, whole, table.view(), by).report(),
        table.format());
    return 0;
  }

  /** Whichever of the two reports a profile has something for. */
  static List<Report> categories(String name, ProfileReport whole) {
    List<Report> reports = new ArrayList<>();
    if (SpanQuery.hasTimed(whole.data(), SpanSite.Kind.TEAM)) {
      reports.add(new OpenMpReport(name, whole, whole.view(), Set.of()).report());
    }
    if (SpanQuery.hasTimed(whole.data(), SpanSite.Kind.CALL)) {
      reports.add(new MpiReport(name, whole, whole.view(), Set.of()).report());
    }
    return reports;
  }

  /** For jcollect's closing summary. Returns the view to try next, or empty text. */
  public static String tell(Console console, String file, ProfileReport report) {
    String view = "";
    if (SpanQuery.has(report.data(), SpanSite.Kind.TEAM)) {
      new OpenMpReport(file, report, View.OVERVIEW, Set.of())
          .largestLoss()
          .ifPresent(loss -> console.tell("largest OpenMP loss. " + loss));
      view = " openmp";
    }
    if (SpanQuery.has(report.data(), SpanSite.Kind.CALL)) {
      new MpiReport(file, report, View.OVERVIEW, Set.of()).waitedFor().ifPresent(console::tell);
      view = " mpi";
    }
    return view;
  }
}
