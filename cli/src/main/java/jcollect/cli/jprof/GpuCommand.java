package jcollect.cli.jprof;

import java.util.List;
import jcollect.analysis.gpu.GpuReport;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.ProfileReport;
import jcollect.cli.options.Options;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;

/** {@code jprof gpu}. */
final class GpuCommand implements Subcommand {
  @Override
  public String usage() {
    return """
    Usage: jprof gpu [PROFILE] [options]

    Kernels, transfers, CUDA calls and OpenACC constructs, with what their figures mean. PROFILE is
    from jcollect -openacc or -cuda, or is a log with the output of NVCOMPILER_ACC_TIME=1,
    PGI_ACC_TIME=1, nvprof or PGPROF.
    """;
  }

  @Override
  public void declare(Options options) {
    options.heading("Rows");
    options.value("by", "KEY[,KEY]", "Keep apart each process, rank, device or stream");
    TableOptions.declare(options);
  }

  @Override
  public int run(Options.Given given, Console console, Environment environment) {
    for (String option : List.of("thread", "region", "from", "to")) {
      if (given.has(option)) {
        throw new UserError(
            "cannot use -" + option + " with gpu",
            "the GPU's figures are totals for whole processes",
            "leave it out; -routine, -exe and -by narrow the rows");
      }
    }
    List<Key> splits =
        given.has("by") ? GpuReport.keys(String.join(",", given.all("by"))) : List.of();
    TableOptions table = new TableOptions(given, environment, List.of()).flat();
    String name = table.oneProfile(console);
    List<ProfileReport> runs =
        table.separateRuns(name).stream()
            .map(run -> CallsCommand.openWhole(table, run, ""))
            .toList();
    boolean any = runs.stream().anyMatch(run -> GpuReport.isAbout(run.data()));
    List<Report> reports =
        runs.stream()
            .map(
                run ->
                    any && !GpuReport.isAbout(run.data())
                        ? GpuReport.ofNothing(run)
                        : new GpuReport(run, table.view(), table.view().sort(), splits).report())
            .toList();
    ReportCommand.print(console, table.format(), name, runs, reports);
    return 0;
  }
}
