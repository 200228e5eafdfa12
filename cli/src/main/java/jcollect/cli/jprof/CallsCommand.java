package jcollect.cli.jprof;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import jcollect.analysis.calls.CallReport;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SpanSite;

/** {@code jprof calls}. */
final class CallsCommand implements Subcommand {
  @Override
  public String usage() {
    return """
    Usage: jprof calls [PROFILE] [options]
    The call tree of a profile that was recorded with -stacks or -elapsed. With -routine NAME, what
    that routine calls, or from the bottom, what calls it.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("Rows");
    options.value("mode", "MODE", "top-down (the default), bottom-up, or flat");
    options.value(
        "threshold", "PERCENT", "Leave out smaller rows (0.5 in text; 0 in CSV and JSON)");
    options.flag("all-frames", "Keep the frames that start threads and OpenMP regions");
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    TableOptions table = new TableOptions(given, environment);
    CallReport.Choice choice =
        new CallReport.Choice(
            mode(given, "mode", CallReport.Mode.TOP_DOWN),
            threshold(given),
            table.view().routine(),
            given.has("all-frames"));
    console.print(
        new CallReport(openTree(table, table.oneProfile(console)), choice).report(),
        table.format());
    return 0;
  }

  /** The profile without {@code -routine}, which may name one that has no samples of its own. */
  static ProfileReport openWhole(TableOptions table, String name, String sort) {
    return whole(table, table.read(name), sort);
  }

  /** Likewise. Of a profiler's log, the tree is the CPU's unless another column is asked for. */
  static ProfileReport openTree(TableOptions table, String name) {
    Dataset data = table.read(name);
    boolean log =
        data.profile().run().isImported() && data.profile().spans().hasTotals(SpanSite.Family.GPU);
    String sort = table.view().sort();
    return whole(table, data, log && sort.isEmpty() ? sampled(data).orElse("") : sort);
  }

  /** The name of the first measure that is sampled. */
  static Optional<String> sampled(Dataset data) {
    return data.measures().stream()
        .filter(measure -> measure.basis() == Basis.SAMPLED)
        .map(Measure::name)
        .findFirst();
  }

  private static ProfileReport whole(TableOptions table, Dataset data, String sort) {
    View view = table.view();
    return new ProfileReport(
        data,
        table.metrics(data),
        new View(List.of(), sort, view.top(), "", view.inlining(), view.metrics()));
  }

  static CallReport.Mode mode(Options.Given given, String option, CallReport.Mode otherwise) {
    String text = given.text(option, otherwise.word());
    for (CallReport.Mode mode : CallReport.Mode.values()) {
      if (mode.word().replace("-", "").equalsIgnoreCase(text.replaceAll("[-_ ]", ""))) {
        return mode;
      }
    }
    throw new UserError(
        "cannot use -" + option + " " + text,
        "there is no such choice",
        "give top-down, bottom-up or flat");
  }

  private static OptionalDouble threshold(Options.Given given) {
    String text = given.text("threshold", "0").strip();
    String number = text.replaceFirst(" ?%$", "").replace(',', '.');
    if (!number.matches("[0-9]{0,3}\\.?[0-9]{1,9}") || Double.parseDouble(number) > 100) {
      throw new UserError(
          "cannot use -threshold " + text,
          "it is not a percentage",
          "give from 0 to 100, such as 0.5");
    }
    return given.has("threshold")
        ? OptionalDouble.of(Double.parseDouble(number) / 100)
        : OptionalDouble.empty();
  }
}
