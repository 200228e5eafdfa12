package jcollect.analysis.views;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.analysis.gpu.GpuReport;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Printable;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Finding;
import jcollect.analysis.report.View;
import jcollect.events.base.UserError;

/** {@code jprof gpu}. */
final class GpuView implements ProfileView {
  @Override
  public String name() {
    return "gpu";
  }

  @Override
  public String about() {
    return "Kernels, transfers, CUDA calls and OpenACC, explained";
  }

  @Override
  public String description() {
    return """

    Kernels, transfers, CUDA calls and OpenACC constructs, with what their figures mean. PROFILE is
    from jcollect -openacc or -cuda, or is a log with the output of NVCOMPILER_ACC_TIME=1,
    PGI_ACC_TIME=1, nsys stats, ncu, nvprof or PGPROF.
    """;
  }

  @Override
  public void declare(OptionList options) {
    options.heading("Rows");
    options.value("by", "KEY[,KEY]", "Keep apart each process, rank, device or stream");
  }

  @Override
  public void check(Arguments arguments) {
    for (String option : List.of("thread", "region", "from", "to")) {
      if (arguments.has(option)) {
        throw new UserError(
            "cannot use -" + option + " with gpu",
            "the GPU's figures are totals for whole processes",
            "leave it out; -routine, -exe and -by narrow the rows");
      }
    }
    splits(arguments);
  }

  private static List<Key> splits(Arguments arguments) {
    return arguments.has("by") ? GpuReport.keys(arguments.list("by")) : List.of();
  }

  @Override
  public boolean showsEachRun() {
    return true;
  }

  @Override
  public boolean appliesTo(Dataset data) {
    return data.profile().watchesGpu();
  }

  @Override
  public Report report(Subject subject, Arguments arguments) {
    View asked = subject.selection();
    return new GpuReport(subject.whole("").report(), asked, asked.sort(), splits(arguments))
        .report();
  }

  /** A run without GPU work is no error, if another in the log has some. */
  @Override
  public List<Report> reports(List<Subject> runs, Arguments arguments) {
    boolean any = runs.stream().anyMatch(run -> appliesTo(run.data()));
    return runs.stream()
        .map(
            run ->
                any && !appliesTo(run.data())
                    ? GpuReport.ofNothing(run.whole("").report())
                    : report(run, arguments))
        .toList();
  }

  private static GpuReport ofAll(Subject whole) {
    return whole.once(
        GpuReport.class, () -> new GpuReport(whole.report(), whole.selection(), "", List.of()));
  }

  @Override
  public List<Finding> findings(Subject subject) {
    GpuReport report = ofAll(subject);
    Finding.Target here = new Finding.InSection(name());
    return Stream.of(
            report
                .firstKernel()
                .map(kernel -> "The kernel with the most time is " + Printable.brief(kernel) + ".")
                .map(
                    text ->
                        new Finding(
                            "GPU", text, new Finding.InTable(name(), report.kernelsTitle()))),
            report.launchOverhead().map(text -> new Finding("Launches", text, here)))
        .flatMap(Optional::stream)
        .toList();
  }

  @Override
  public Brief brief(Subject subject) {
    Optional<Table> table = ofAll(subject).brief();
    return table.isEmpty() ? Brief.NOTHING : new Brief(List.of(), table, List.of(), name());
  }

  @Override
  public Optional<Section> section(Subject subject) {
    Report report = ofAll(subject).report();
    Table all = report.data().get().titled("Every figure (traced)");
    return Optional.of(
        Section.of(name(), "GPU details", report)
            .with(List.of(Section.Panel.of(Section.Shape.FOLDED, all))));
  }

  /** A routine that launched nothing is left to the CPU's category, if there is one. */
  @Override
  public Optional<Report> category(Subject whole, String routine) {
    Dataset data = whole.data();
    return routine.isEmpty()
            || CallsView.sampled(data).isEmpty()
            || GpuReport.hasRoutine(data, routine)
        ? Optional.of(
            new GpuReport(whole.report(), whole.selection().withRoutine(routine), "", List.of())
                .report())
        : Optional.empty();
  }
}
