package jcollect.analysis.elapsed;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.calls.Labels;
import jcollect.analysis.calls.Paths;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.Unit;
import org.jspecify.annotations.Nullable;

/** Lays the rows of {@code jprof elapsed} out, for people and for programs. */
final class ElapsedTables {
  private static final int ROWS = 20;
  private static final int THREAD_ROWS = 64;
  private static final int BRIEF_ROWS = 8;

  private final ProfileReport report;
  private final Dataset data;
  private final ElapsedReport.Choice choice;
  private final ElapsedRows elapsed;

  ElapsedTables(ProfileReport report, ElapsedReport.Choice choice, ElapsedRows elapsed) {
    this.report = report;
    this.choice = choice;
    this.elapsed = elapsed;
    data = report.data();
  }

  /** Seconds, with the unit that suits them. */
  static String time(double seconds) {
    if (seconds == 0 || seconds >= 0.9995e-3) {
      return Numbers.seconds(seconds);
    }
    return seconds >= 0.9995e-6
        ? Numbers.value(seconds * 1e6, "us")
        : Math.round(seconds * 1e9) + " ns";
  }

  /** A routine that was both traced and sampled has one row, the exact one. */
  Table forPrograms() {
    Map<List<Object>, ElapsedRow> others = new LinkedHashMap<>();
    elapsed.estimated.forEach(row -> others.put(identity(row), row));
    Map<List<Object>, ElapsedRow> twins = new HashMap<>(others);
    elapsed.exact.forEach(row -> others.remove(identity(row)));
    Set<ElapsedRow> bySamples = new HashSet<>(others.values());
    TableBuilder<ElapsedRow> table = new TableBuilder<>(false);
    table.key("routine", row -> row.site().name());
    addThread(table, true);
    for (String name : elapsed.figureNames()) {
      if (name.equals("total")) {
        report.figures().forEach(figure -> table.add(figure, ElapsedTables::events));
      }
      if (choice.byThread() || !name.endsWith("_lag")) {
        table.real(
            name,
            row ->
                elapsed.figure(
                    name, name.equals("off_cpu") ? twins.getOrDefault(identity(row), row) : row));
      }
    }
    for (int measure : countedMeasures()) {
      table.real(
          data.measures().get(measure).name() + "_coverage",
          row -> row.isPause() ? Double.NaN : data.coverage(row.counts(), measure));
    }
    table.detail("kind", row -> row.site().kind().word());
    table.detail("file", row -> row.site().file());
    table.detail("module", row -> row.site().module());
    table.detail("full_name", row -> row.site().fullName());
    table.detail(
        "basis", row -> basis(bySamples.contains(row) || row.spans() == null, row.isPartlyTimed()));
    table.detail(
        "events_basis",
        row ->
            RunFacts.basis(data)
                + (isPartlyMatched(row) && !data.profile().isPartial() ? ", partial" : ""));
    List<ElapsedRow> rows =
        elapsed.sorted(Stream.concat(elapsed.exact.stream(), others.values().stream()).toList());
    return table.build("", rows, report.view().top().orElse(0));
  }

  private static List<Object> identity(ElapsedRow row) {
    return List.of(row.site(), Optional.ofNullable(row.thread()));
  }

  /** Counts are split by the agent itself, and need no matching. */
  private boolean isPartlyMatched(ElapsedRow row) {
    return row.spans() != null
        && row.spans().get(Amount.UNMATCHED) > 0
        && !data.profile().hasOnlyTotals();
  }

  private int[] countedMeasures() {
    return IntStream.range(0, data.measures().size())
        .filter(i -> data.profile().hasOnlyTotals() && !data.measures().get(i).isOfSockets())
        .filter(i -> data.measures().get(i).unit() != Unit.MILLIONTHS)
        .toArray();
  }

  private double leastCoverage(ElapsedRow row) {
    return Arrays.stream(countedMeasures())
        .mapToDouble(measure -> row.isPause() ? 1 : data.coverage(row.counts(), measure))
        .min()
        .orElse(1);
  }

  private String basis(boolean bySamples, boolean partial) {
    return bySamples
        ? RunFacts.basis(data)
        : Basis.TRACED.word() + (partial || data.profile().isPartial() ? ", partial" : "");
  }

  private static @Nullable Counts events(ElapsedRow row) {
    return row.isPause() ? null : row.counts();
  }

  private void addThread(TableBuilder<ElapsedRow> table, boolean withIds) {
    if (!choice.byThread()) {
      return;
    }
    table.add(
        "thread", Column.Role.KEY, row -> new Cell.Whole(requireNonNull(row.thread()).thread()));
    if (withIds) {
      table.add("tid", Column.Role.KEY, row -> new Cell.Whole(requireNonNull(row.thread()).tid()));
    }
    if (withIds || data.selection().processCount() > 1) {
      table.add(
          "pid",
          Column.Role.KEY,
          row ->
              new Cell.Whole(
                  data.profile().processes().get(requireNonNull(row.thread()).process()).pid()));
    }
  }

  List<Table> forPeople() {
    List<Table> tables = new ArrayList<>();
    int most = report.view().top().orElse(choice.byThread() ? THREAD_ROWS : ROWS);
    if (!elapsed.exact.isEmpty() || elapsed.sampled == null) {
      tables.add(table(true, most, false));
    }
    if (elapsed.sampled != null) {
      tables.add(table(false, most, false));
    }
    return tables;
  }

  /** The few longest rows, for the end of a recording. */
  Optional<Table> brief() {
    boolean traced = elapsed.exact.stream().anyMatch(row -> !row.isPause());
    return traced || !elapsed.estimated.isEmpty()
        ? Optional.of(table(traced, BRIEF_ROWS, true))
        : Optional.empty();
  }

  private Table table(boolean traced, int most, boolean brief) {
    List<ElapsedRow> all = traced ? elapsed.exact : elapsed.estimated;
    List<ElapsedRow> rows = Sorting.first(all, most);
    TableBuilder<ElapsedRow> table = new TableBuilder<>(true);
    Function<ElapsedRow, Paths.Routine> routine =
        row ->
            new Paths.Routine(
                row.site().name(), row.site().fullName(), row.site().file(), row.site().module());
    Labels labels = new Labels(rows.stream().map(routine).toList());
    table.about(ElapsedRow::referent).key("routine", row -> labels.of(routine.apply(row)));
    if (rows.stream().anyMatch(row -> row.site().kind() != SpanSite.Kind.ROUTINE)) {
      table.key("kind", row -> row.site().kind().word());
    }
    addThread(table, false);
    boolean counted = data.profile().hasOnlyTotals();
    boolean shared = rows.stream().anyMatch(row -> row.threads() > 1);
    List<String> names = new ArrayList<>(List.of("calls", "elapsed", "self"));
    if (!traced) {
      Collections.addAll(names, "off_cpu", "busy_threads");
    } else if (choice.byThread()) {
      Collections.addAll(
          names, "min", "avg", "max", "first_start", "last_end", "start_lag", "end_lag");
    } else if (brief && counted) {
      names.remove("self");
    } else {
      names.addAll(brief ? List.of("avg") : List.of("min", "avg", "max"));
      names.addAll(shared && !brief ? List.of("threads", "total") : List.of());
    }
    names.removeIf(name -> rows.stream().allMatch(row -> Double.isNaN(elapsed.figure(name, row))));
    for (String name : names) {
      table.add(new Column(name, Column.Role.FIGURE, "time", "", false), row -> cell(name, row));
    }
    boolean scaled = rows.stream().anyMatch(row -> leastCoverage(row) < 1);
    if (scaled) {
      table.add(
          new Column("coverage", Column.Role.FIGURE, "time", "", false),
          row -> Cell.ofShare(leastCoverage(row)));
    }
    for (Figure figure : brief && !counted ? List.of(report.lead()) : report.figures()) {
      if (figure.featured()
          && !figure.column().name().equals(Measure.OFF_CPU_TIME)
          && !figure.isOfSockets()) {
        table.add(figure, ElapsedTables::events);
      }
    }
    List<String> footnotes = new ArrayList<>();
    if (all.size() > rows.size() && (counted || !brief)) {
      footnotes.add(
          Numbers.of(all.size() - rows.size(), "more row")
              + (brief ? "; jprof elapsed " : "; ")
              + "-top 0 shows all.");
    }
    if (scaled) {
      footnotes.add(
          "coverage: the least part of the row's time in which any event had a counter. An event"
              + " that had none there is not counted (-).");
    }
    if (!brief) {
      footnotes.addAll(
          all.isEmpty() ? List.of("Nothing was recorded.") : explanations(traced, names));
    }
    String title =
        !traced
            ? "Wall-clock time of every routine (" + RunFacts.basis(data) + ")"
            : names.isEmpty()
                ? "Regions (" + RunFacts.basis(data) + ")"
                : "Wall-clock time ("
                    + basis(false, false)
                    + "; events "
                    + RunFacts.basis(data)
                    + ")";
    return table.build(title, rows, footnotes);
  }

  private Cell cell(String name, ElapsedRow row) {
    double value = elapsed.figure(name, row);
    if (Double.isNaN(value)) {
      return Cell.MISSING;
    }
    return switch (name) {
      case "calls", "threads" -> Cell.ofCount(value);
      case "busy_threads" -> Cell.of(String.format(Locale.ROOT, "%.2f", value), value);
      default ->
          Cell.of(
              time(value) + (name.equals("elapsed") && row.isPartlyTimed() ? " (partial)" : ""),
              value);
    };
  }

  private List<String> explanations(boolean traced, List<String> columns) {
    if (columns.isEmpty()) {
      return data.hasClock()
          ? List.of()
          : List.of("The simulator has no clock: -repeat N adds native runs, with their times.");
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        "elapsed: "
            + (choice.byThread() ? "the thread" : "at least one thread")
            + " was inside; recursion counts once."
            + (traced
                ? " self: less the traced routines, or the regions, within it."
                : " self: in its own code. off_cpu: inside, and none running. busy_threads: the"
                    + " mean number running.")
            + (columns.contains("total") ? " total: summed over threads; see -by thread." : "")
            + (columns.contains("start_lag")
                ? " start_lag and end_lag: how long after the earliest thread it entered and left,"
                    + " on average."
                : ""));
    if (traced && choice.part().isWhole()) {
      SpanCaveats.cost(elapsed.spans.bySite(), Math.max(1, data.runs().nativeCount()))
          .ifPresent(lines::add);
    } else if (traced) {
      lines.add("Calls are cut to this part of the run, and recursive ones are not counted.");
    }
    return lines;
  }
}
