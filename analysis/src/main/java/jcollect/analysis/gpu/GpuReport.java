package jcollect.analysis.gpu;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.BuildCaveats;
import jcollect.analysis.report.Caveats;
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
  private final Work work;
  private final Field sort;
  private final List<Category> categories;
  private final GpuTables tables;

  /**
   * Takes a report on the whole profile, the view that chooses among the GPU's rows, and the column
   * to sort by or empty text.
   */
  public GpuReport(ProfileReport report, View view, String column, List<Split> splits) {
    this.report = report;
    this.view = view;
    Dataset data = report.data();
    if (!isAbout(data)) {
      throw new UserError(
          "there is no GPU work to show",
          data.profile().run().isImported()
              ? "the file tells only of the CPU"
              : "the profile was recorded without -openacc or -cuda",
          "record with jcollect -openacc or -cuda, or name a log of NVCOMPILER_ACC_TIME=1 or"
              + " nvprof");
    }
    work = new Work(data, splits, view.routine());
    sort = column.isEmpty() ? Field.TOTAL : Field.named(column);
    categories =
        Stream.of(
                SpanSite.Kind.KERNEL,
                SpanSite.Kind.TRANSFER,
                SpanSite.Kind.API,
                SpanSite.Kind.OPENACC)
            .map(kind -> new Category(work, kind, sort))
            .toList();
    tables = new GpuTables(work, categories);
  }

  /** Whether the accelerator was watched, even if it did nothing. */
  public static boolean isAbout(Dataset data) {
    return data.profile().spans().hasTotals(SpanSite.Family.GPU)
        || data.findMeasure("LAUNCHES").isPresent()
        || data.profile().run().sets().stream().anyMatch(List.of("openacc", "cuda")::contains);
  }

  public static boolean hasRoutine(Dataset data, String name) {
    return new TypedName(name, List.of())
        .among(Work.included(data).stream().map(row -> row.site().place()).toList())
        .isPresent();
  }

  public Report report() {
    List<Diagnostic> caveats = new ArrayList<>(Caveats.ofRecording(work.data));
    caveats.addAll(BuildCaveats.ofSources(work.data.profile()));

    if (work.runs > 1) {
      caveats.add(
          Diagnostic.note(
              "Calls, totals and bytes are the mean of "
                  + work.runs
                  + " runs; min and max are of all."));
    }
    if (work.data.profile().spans().leaveSamplesOut() || work.data.thread().isPresent()) {
      caveats.add(
          Diagnostic.warning(
              "The GPU's figures are not limited as the samples are: they cover whole processes,"
                  + " pauses included."));
    }
    Report whole =
        report.around(
            this::forPeople, () -> tables.forPrograms(sort, view.top().orElse(0)), List.of());
    Map<String, String> facts = new LinkedHashMap<>(whole.facts());
    facts.keySet().retainAll(Set.of("Command", "Run", "Machine", "Imported"));
    Map<String, Object> about = new LinkedHashMap<>(whole.about());
    about.put("basis", Basis.TRACED.word());
    about.put(
        "explanations",
        forPeople().stream()
            .flatMap(table -> table.footnotes().stream())
            .filter(text -> !text.startsWith("..."))
            .toList());
    return new Report(facts, whole.tables(), caveats, about, whole.data());
  }

  /** For one of a log's runs that tells only of the CPU. */
  public static Report ofNothing(ProfileReport run) {
    Table none =
        new Table(
            "This run tells only of the CPU: see jprof calls.", List.of(), List.of(), List.of());
    return run.around(() -> List.of(none), () -> none, List.of()).briefly();
  }

  private List<Table> forPeople() {
    List<Table> all = new ArrayList<>();
    Explanations explanations = new Explanations(work);
    int most = view.top().orElse(ROWS);
    boolean onHost =
        !work.unmerged.isEmpty()
            && work.unmerged.stream().anyMatch(row -> row.site().device().equals(SpanSite.HOST))
            && categories.get(0).rows.isEmpty();
    for (Category category : categories) {
      if (!category.rows.isEmpty()) {
        all.add(tables.forPeople(category, most, explanations.of(category)));
      } else if (onHost && category.kind == SpanSite.Kind.TRANSFER) {
        all.add(
            new Table(
                "Launches, transfers, bytes and waits: not measured",
                List.of(),
                List.of(),
                List.of(
                    "The constructs ran on the host, where the runtime reports none of these.")));
      }
    }
    if (all.isEmpty()) {
      all.add(
          new Table(
              "No kernels, transfers, CUDA calls or OpenACC constructs were seen.",
              List.of(),
              List.of(),
              List.of()));
    }
    new Accounting(work).table(view.routine().isEmpty()).ifPresent(all::add);
    List<SpanTotal> kernels = categories.get(0).rows;
    new KernelLoops(work)
        .table(kernels.subList(0, most == 0 ? kernels.size() : Math.min(most, kernels.size())))
        .ifPresent(all::add);
    return all;
  }

  /** The first few rows of the first category that has any. */
  public Optional<Table> brief() {
    return categories.stream()
        .filter(category -> !category.rows.isEmpty())
        .findFirst()
        .map(category -> tables.forPeople(category, BRIEF_ROWS, List.of()));
  }
}
