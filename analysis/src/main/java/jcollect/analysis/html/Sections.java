package jcollect.analysis.html;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.elapsed.ElapsedReport;
import jcollect.analysis.elapsed.Part;
import jcollect.analysis.gpu.GpuReport;
import jcollect.analysis.parallel.MpiReport;
import jcollect.analysis.parallel.OpenMpReport;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.SpanSite;

/** The views that are made of other reports, each only where the profile has its data. */
public final class Sections {
  /** With more pairs of a thread and a stack, elapsed time is not split by thread. */
  private static final int MOST_CELLS_BY_THREAD = 100_000;

  private static final List<String> PARTS =
      List.of(
          "work", "barrier", "lock", "other_sync", "reduction", "atomic", "other_overhead", "idle");

  private final String name;
  private final ProfileReport report;
  private final Dataset data;
  private final View view;
  private final MetricBook metrics;

  /** Takes the profile's name, for the commands that reports suggest. */
  public Sections(String name, ProfileReport whole, MetricBook metrics) {
    this.name = name;
    this.metrics = metrics;
    data = whole.data();
    view =
        new View(
            List.of(), "", OptionalInt.of(0), "", whole.view().inlining(), whole.view().metrics());
    report = new ProfileReport(data, metrics, view);
  }

  /** Takes the part of the run that was read, and a way to read its samples once more. */
  public List<Section> all(Part part, Consumer<Consumer<SampleBatch>> samples) {
    List<Section> all = new ArrayList<>();
    boolean whole = data.profile().spans().limit().isEmpty();
    if (whole && SpanQuery.has(data, SpanSite.Kind.TEAM)) {
      all.add(openMp());
    }
    if (whole && SpanQuery.has(data, SpanSite.Kind.CALL)) {
      all.add(mpi());
    }
    if (GpuReport.isAbout(data)) {
      all.add(gpu());
    }
    if (!data.profile().memory().objects().isEmpty()) {
      all.add(new MemorySection(data, metrics, view).build(name));
    }
    if (ElapsedReport.hasAnything(data)) {
      all.add(
          elapsed(
              byThread ->
                  new ElapsedReport(
                          report, new ElapsedReport.Choice(part, byThread, "", ""), samples)
                      .report()));
    }
    return all;
  }

  private Section elapsed(Function<Boolean, Report> byThread) {
    Section section = Section.of("elapsed", "Elapsed", byThread.apply(false));
    if (data.threadCount() > 1 && data.cells() > MOST_CELLS_BY_THREAD) {
      Table note =
          new Table(
              "By thread",
              List.of(),
              List.of(),
              List.of(
                  "Left out, beyond the limit of "
                      + Numbers.whole(MOST_CELLS_BY_THREAD)
                      + " pairs of a thread and a stack. jprof elapsed -by thread shows it."));
      return section.with(List.of(Section.Panel.of(Section.Shape.FOLDED, note)));
    }
    return data.threadCount() > 1
        ? section.with(
            panels(Section.Shape.FOLDED, byThread.apply(true)).stream()
                .map(panel -> panel.titled(panel.table().title() + ", by thread"))
                .toList())
        : section;
  }

  private Report openMp(Key... keys) {
    return new OpenMpReport(name, report, view, Set.of(keys)).report();
  }

  private Section openMp() {
    OpenMpReport regions = new OpenMpReport(name, report, view, Set.of(Key.REGION));
    Report main = regions.report();
    Report total = openMp(Key.TOTAL);
    List<Section.Panel> panels = panels(Section.Shape.TABLE, total);
    if (regions.largestLoss().isPresent()) {
      Table rows =
          split(
              main.data().get(),
              "Regions (traced; means over each team)",
              List.of("routine", "file", "line", "instances", "elapsed", "saving"),
              "Select a region to see its threads. saving: what perfect balance would save.");
      Table threads =
          split(
              openMp(Key.REGION, Key.THREAD).data().get(),
              "Threads of",
              List.of("routine", "file", "line", "thread", "elapsed"));
      panels.add(0, new Section.Panel(Section.Shape.STACKED, rows, Optional.of(threads)));
      panels.add(
          0,
          Section.Panel.of(
              Section.Shape.WHOLE,
              split(total.data().get(), "The threads' time in regions (traced)", List.of())));
      panels(Section.Shape.FOLDED, main)
          .forEach(
              panel ->
                  panels.add(
                      panel.table().title().equals(rows.title())
                          ? panel.titled("More figures of regions")
                          : panel));
      panels.addAll(panels(Section.Shape.FOLDED, openMp(Key.WAIT)));
    } else {
      panels.addAll(panels(Section.Shape.TABLE, main));
      panels.addAll(panels(Section.Shape.FOLDED, openMp(Key.REGION, Key.THREAD)));
    }
    return section("openmp", "OpenMP", regions.largestLoss(), panels, main);
  }

  /** Keeps the named columns, and marks those of a thread's states as parts of a whole. */
  private static Table split(Table table, String title, List<String> kept, String... footnotes) {
    List<String> names = table.columns().stream().map(Column::name).toList();
    List<Integer> indexes =
        Stream.concat(kept.stream(), PARTS.stream()).map(names::indexOf).toList();
    return new Table(
        title,
        indexes.stream()
            .map(table.columns()::get)
            .map(
                column ->
                    PARTS.contains(column.name())
                        ? new Column(column.name(), Column.Role.BAR, "", "s", false)
                        : column)
            .toList(),
        table.rows().stream().map(row -> indexes.stream().map(row::get).toList()).toList(),
        List.of(footnotes));
  }

  private Report mpi(Key... keys) {
    return new MpiReport(name, report, view, Set.of(keys)).report();
  }

  private Section mpi() {
    MpiReport ranks = new MpiReport(name, report, view, Set.of(Key.RANK));
    Report main = ranks.report();
    List<Section.Panel> panels = panels(Section.Shape.TABLE, main);
    panels.addAll(panels(Section.Shape.MATRIX, mpi(Key.PEER)));
    Stream.of(Key.CALL, Key.LINE, Key.SIZE)
        .forEach(key -> panels.addAll(panels(Section.Shape.TABLE, mpi(key))));
    return section("mpi", "MPI", ranks.waitedFor(), panels, main);
  }

  private Section gpu() {
    Report gpu = new GpuReport(report, view, "", List.of()).report();
    Table rows = gpu.data().get();
    Table all = new Table("Every figure (traced)", rows.columns(), rows.rows(), List.of());
    Section section =
        Section.of("gpu", "GPU details", gpu)
            .with(List.of(Section.Panel.of(Section.Shape.FOLDED, all)));
    List<Finding> findings = new ArrayList<>();
    for (Table table : gpu.tables().get()) {
      if (table.title().startsWith("GPU kernels")
          && !table.rows().isEmpty()
          && table.rows().get(0).get(0) instanceof Cell.Text kernel) {
        findings.add(
            new Finding(
                "GPU",
                "The kernel with the most time is " + Markup.brief(kernel.text()) + ".",
                "gpu"));
      }
      table.footnotes().stream()
          .filter(text -> text.startsWith("Launch overhead dominates"))
          .forEach(text -> findings.add(new Finding("Launches", text, "gpu")));
    }
    return section.finding(findings);
  }

  private static Section section(
      String id, String title, Optional<String> verdict, List<Section.Panel> panels, Report main) {
    return new Section(
        id,
        title,
        verdict.stream().toList(),
        panels,
        main.caveats(),
        verdict.map(sentence -> new Finding(title, sentence, id)).stream().toList());
  }

  /** The tables that have rows: those without are sentences, or say that there were none. */
  private static List<Section.Panel> panels(Section.Shape shape, Report report) {
    return report.tables().get().stream()
        .filter(table -> !table.rows().isEmpty())
        .map(table -> Section.Panel.of(shape, table))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
