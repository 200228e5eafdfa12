package jcollect.analysis.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.BuildCaveats;
import jcollect.analysis.report.Caveats;
import jcollect.analysis.report.Fact;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.events.base.UserError;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.TypedName;

/** {@code jprof gpu}: the accelerator's categories, each with what its figures mean. */
public final class GpuReport {
  private static final int ROWS = 10;
  private static final int BRIEF_ROWS = 5;

  private final ProfileReport report;
  private final View view;
  private final GpuTotals gpu;
  private final GpuFigure sort;
  private final List<Category> categories;
  private final GpuTables tables;

  /**
   * Takes a report on the whole profile, the view that chooses among the GPU's rows, and the column
   * to sort by or empty text.
   */
  public GpuReport(ProfileReport report, View view, String column, List<Key> splits) {
    this.report = report;
    this.view = view;
    Dataset data = report.data();
    if (!data.profile().watchesGpu()) {
      throw new UserError(
          "there is no GPU work to show",
          data.profile().run().isImported()
              ? "the file tells only of the CPU"
              : "the profile was recorded without -openacc or -cuda",
          "record with jcollect -openacc or -cuda, or name a log of NVCOMPILER_ACC_TIME=1, nsys"
              + " stats, ncu or nvprof");
    }
    gpu = new GpuTotals(data, splits, view.routine());
    sort = column.isEmpty() ? GpuFigure.TOTAL : GpuFigure.named(column);
    categories =
        Stream.of(
                SpanSite.Kind.KERNEL,
                SpanSite.Kind.TRANSFER,
                SpanSite.Kind.API,
                SpanSite.Kind.OPENACC)
            .map(kind -> new Category(gpu, kind, sort))
            .toList();
    tables = new GpuTables(gpu, categories);
  }

  /** Reads the comma list of {@code -by}. */
  public static List<Key> keys(String list) {
    return Key.parse(
        list,
        List.of(Key.KERNEL, Key.PROCESS, Key.RANK, Key.DEVICE, Key.STREAM),
        given ->
            new UserError(
                "cannot split the GPU's rows by '" + given + "'",
                "each is one kernel, transfer, call or construct",
                "give -by process, rank, device or stream; for sums by routine or line, leave out"
                    + " gpu"));
  }

  public static boolean hasRoutine(Dataset data, String name) {
    return new TypedName(name, List.of())
        .among(GpuTotals.included(data).stream().map(row -> row.site().place()).toList())
        .isPresent();
  }

  public Report report() {
    List<Diagnostic> caveats = new ArrayList<>(Caveats.ofRecording(gpu.data));
    caveats.addAll(BuildCaveats.ofSources(gpu.data.profile()));

    if (gpu.runs > 1) {
      caveats.add(
          Diagnostic.note(
              "Calls, totals and bytes are the mean of "
                  + gpu.runs
                  + " runs; min and max are of all."));
    }
    if (gpu.data.profile().spans().leaveSamplesOut() || gpu.data.selection().thread().isPresent()) {
      caveats.add(
          Diagnostic.warning(
              "The GPU's figures are not limited as the samples are: they cover whole processes,"
                  + " pauses included."));
    }
    Map<String, Object> about = report.about();
    about.put("basis", Basis.TRACED.word());
    about.put("explanations", explanations());
    return new Report(
        report.facts(Set.of(Fact.COMMAND, Fact.RUN, Fact.MACHINE, Fact.IMPORTED)),
        this::forPeople,
        caveats,
        about,
        () -> tables.forPrograms(sort, view.top().orElse(0)));
  }

  /** For one of a log's runs that tells only of the CPU. */
  public static Report ofNothing(ProfileReport run) {
    Table none = Table.saying("This run tells only of the CPU: see jprof calls.");
    return run.briefly(() -> List.of(none), () -> none, List.of());
  }

  private List<Table> forPeople() {
    return withCategories(
        (category, notes) -> tables.forPeople(category, view.top().orElse(ROWS), notes));
  }

  /** The sentences under the tables, apart from those that count the rows left out. */
  private List<String> explanations() {
    return withCategories((category, notes) -> new Table("", List.of(), List.of(), notes)).stream()
        .flatMap(table -> table.footnotes().stream())
        .toList();
  }

  /** All tables, given the way to make that of a category with its explanations. */
  private List<Table> withCategories(BiFunction<Category, List<String>, Table> ofCategory) {
    List<Table> all = new ArrayList<>();
    Explanations explanations = new Explanations(gpu);
    int most = view.top().orElse(ROWS);
    boolean onHost =
        !gpu.unmerged.isEmpty()
            && gpu.unmerged.stream().anyMatch(row -> row.site().device().equals(SpanSite.HOST))
            && categories.get(0).rows.isEmpty();
    for (Category category : categories) {
      if (!category.rows.isEmpty()) {
        all.add(ofCategory.apply(category, explanations.of(category)));
      } else if (onHost && category.kind == SpanSite.Kind.TRANSFER) {
        all.add(
            Table.saying(
                "Launches, transfers, bytes and waits: not measured",
                "The constructs ran on the host, where the runtime reports none of these."));
      }
    }
    if (all.isEmpty()) {
      all.add(Table.saying("No kernels, transfers, CUDA calls or OpenACC constructs were seen."));
    }
    new TimeBreakdown(gpu).table(view.routine().isEmpty()).ifPresent(all::add);
    List<SpanTotal> kernels = categories.get(0).rows;
    new KernelLoops(gpu).table(Sorting.first(kernels, most)).ifPresent(all::add);
    return all;
  }

  /** The name of the kernel that sorts first. */
  public Optional<String> firstKernel() {
    return categories.get(0).rows.stream().findFirst().map(row -> GpuTotals.label(row.site()));
  }

  /** The title of the table whose first row that is. */
  public String kernelsTitle() {
    return tables.title(categories.get(0));
  }

  /** A sentence on whether launches cost more than their kernels, where that was measured. */
  public Optional<String> launchOverhead() {
    return Explanations.ofOverhead(categories.get(0));
  }

  /** The first few rows of the first category that has any. */
  public Optional<Table> brief() {
    return categories.stream()
        .filter(category -> !category.rows.isEmpty())
        .findFirst()
        .map(category -> tables.forPeople(category, BRIEF_ROWS, List.of()));
  }
}
