package jcollect.analysis.elapsed;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.calls.CallReport;
import jcollect.analysis.calls.Labels;
import jcollect.analysis.calls.Paths;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.RunFacts;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.TypedName;
import org.jspecify.annotations.Nullable;

/** {@code jprof elapsed}: traced routines and regions, then every routine by samples. */
public final class ElapsedReport {
  private static final int ROWS = 20;
  private static final int THREAD_ROWS = 64;
  private static final int BRIEF_ROWS = 8;

  /** A mean number of busy threads needs this many periods of elapsed time. */
  private static final int FEWEST_PERIODS = 10;

  private final ProfileReport report;
  private final Dataset data;
  private final Choice choice;
  private final int runs;
  private final SpanRows spans;
  private final @Nullable SampledRows sampled;
  private final Map<String, ToDoubleFunction<Timed>> figures = new LinkedHashMap<>();
  private final List<Timed> exact;
  private final List<Timed> estimated;

  /**
   * What the user asked to see.
   *
   * @param sort one of this table's own columns, an event or a metric; or empty
   */
  public record Choice(Part part, boolean byThread, String routine, String sort) {}

  /** Takes a report whose view has no routine or sort, and a way to read its samples once more. */
  public ElapsedReport(
      ProfileReport report, Choice choice, Consumer<Consumer<SampleBatch>> samples) {
    this.report = report;
    this.choice = choice;
    data = report.data();
    runs = Math.max(1, data.runs().nativeCount());
    if (!hasAnything(data)) {
      throw new UserError(
          "there is no wall-clock time to show",
          "the profile has no traced calls or regions, and was recorded without -elapsed",
          "record again with jcollect -elapsed, or -trace ROUTINE");
    }
    defineFigures();
    spans = new SpanRows(data, choice.part());
    sampled =
        SampledRows.canBeHad(data)
            ? new SampledRows(data, report.view().inlining(), samples)
            : null;
    List<Timed> all = new ArrayList<>(choice.byThread() ? spans.byThread() : spans.bySite());
    int traced = all.size();
    if (sampled != null) {
      all.addAll(choice.byThread() ? sampled.byThread() : sampled.byRoutine());
    }
    Predicate<Timed> wanted = matcher(all);
    exact = sorted(all.subList(0, traced).stream().filter(wanted).toList());
    estimated = sorted(all.subList(traced, all.size()).stream().filter(wanted).toList());
  }

  public static boolean hasAnything(Dataset data) {
    return data.profile().spans().anyOnHost() || SampledRows.canBeHad(data);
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

  private void defineFigures() {
    figures.put(
        "calls",
        row ->
            row.spans() == null
                ? Double.NaN
                : (row.spans().count() + row.spans().get(Amount.UNTIMED)) / (double) runs);
    figures.put("elapsed", Timed::elapsed);
    figures.put("self", Timed::self);
    figures.put("min", row -> row.of(total -> total.get(Amount.MIN) / 1e9));
    figures.put("avg", row -> row.of(total -> total.sum() / 1e9 / total.count()));
    figures.put("max", row -> row.of(total -> total.get(Amount.MAX) / 1e9));
    figures.put("total", row -> row.of(total -> total.get(Amount.INSIDE) / 1e9 / runs));
    figures.put("threads", row -> row.threads() == 0 ? Double.NaN : row.threads());
    figures.put("busy_threads", this::busyThreads);
    figures.put("off_cpu", Timed::offCpu);
    figures.put("first_start", row -> row.of(total -> total.get(Amount.FIRST_START) / 1e9));
    figures.put("last_end", row -> row.of(total -> total.get(Amount.LAST_END) / 1e9));
    figures.put("start_lag", Timed::startLag);
    figures.put("end_lag", Timed::endLag);
  }

  private double figure(String name, Timed row) {
    return requireNonNull(figures.get(name)).applyAsDouble(row);
  }

  private double busyThreads(Timed row) {
    int timer = Measure.timerAmong(data.measures());
    if (timer < 0
        || row.site().kind() == SpanSite.Kind.PAUSE
        || row.elapsed() * 1e9 < FEWEST_PERIODS * (double) data.measures().get(timer).period()) {
      return Double.NaN;
    }
    OptionalInt system = data.findMeasure(Measure.SYSTEM_TIME);
    return (data.value(row.counts(), timer)
            + (system.isPresent() ? data.value(row.counts(), system.getAsInt()) : 0))
        / row.elapsed();
  }

  private Predicate<Timed> matcher(List<Timed> rows) {
    String name = choice.routine();
    if (name.isEmpty()) {
      return row -> true;
    }
    Optional<Predicate<Frame>> meant =
        new TypedName(name, data.profile().build().aliases())
            .among(rows.stream().map(row -> row.site().frame()).toList());
    if (meant.isPresent()) {
      return row -> meant.get().test(row.site().frame());
    }
    throw new UserError(
        "no routine '" + name + "'",
        "none of that name has any elapsed time in the profile",
        Names.suggest(
            name,
            rows.stream().map(row -> row.site().name()).toList(),
            "see jprof elapsed -top 0"));
  }

  /** A routine's threads stay together, in their order. */
  private List<Timed> sorted(List<Timed> rows) {
    ToDoubleFunction<Timed> key = sortKey();
    Map<SpanSite, Double> largest = new HashMap<>();
    for (Timed row : rows) {
      double value = key.applyAsDouble(row);
      largest.merge(row.site(), Double.isNaN(value) ? Double.NEGATIVE_INFINITY : value, Math::max);
    }
    return rows.stream()
        .sorted(
            Comparator.comparingDouble((Timed row) -> -requireNonNull(largest.get(row.site())))
                .thenComparing(row -> row.site().fullName())
                .thenComparing(row -> row.site().kind()))
        .toList();
  }

  private ToDoubleFunction<Timed> sortKey() {
    String name = choice.sort().isEmpty() ? "elapsed" : choice.sort().toLowerCase(Locale.ROOT);
    Map<String, ToDoubleFunction<Timed>> keys = new LinkedHashMap<>(figures);
    keys.put("routine", row -> 0);
    List<String> known = new ArrayList<>(keys.keySet());
    for (Figure figure : report.figures()) {
      known.add(figure.column().name());
      keys.putIfAbsent(
          figure.column().name().toLowerCase(Locale.ROOT), row -> figure.value(row.counts()));
    }
    ToDoubleFunction<Timed> key = keys.get(name);
    if (key == null) {
      throw new UserError(
          "cannot sort by '" + choice.sort() + "'",
          "this table has no such column",
          Names.suggest(name, known, "choose from " + String.join(", ", known)));
    }
    return key;
  }

  public Report report() {
    return report.around(this::forPeople, this::forPrograms, caveats());
  }

  /** A counted profile's overview: its totals, and then the spans, which are all its detail. */
  public Report after(Report totals) {
    List<Diagnostic> caveats = new ArrayList<>(totals.caveats());
    caveats.addAll(caveats());
    caveats.sort(Comparator.comparing(Diagnostic::level));
    return new Report(
        totals.summary(),
        totals.facts(),
        () -> Stream.concat(totals.tables().get().stream(), brief().stream()).toList(),
        caveats,
        totals.about(),
        totals.data());
  }

  public List<Diagnostic> caveats() {
    List<Diagnostic> caveats = new ArrayList<>(SpanCaveats.of(data));
    if (!spans.unlisted().isEmpty()) {
      caveats.add(
          Diagnostic.warning(
              "The times of "
                  + Names.some(spans.unlisted(), 5)
                  + " within this part are unknown: there were too many spans to list them all."));
    }
    if (exact.stream().anyMatch(Timed::lowerBound)) {
      caveats.add(
          Diagnostic.note(
              "An elapsed time marked partial is a lower bound: not all of its threads' calls could"
                  + " be set side by side."));
    }
    if (sampled != null) {
      caveats.addAll(CallReport.caveats(data, sampled.tree));
      if (estimated.stream().anyMatch(row -> row.threads() > 1)) {
        caveats.add(
            Diagnostic.note(
                "Where several threads visit a routine for less than the sampling interval at a"
                    + " time, its sampled elapsed time assumes that they do so independently. -by"
                    + " thread gives the least that it can be, and -trace the truth."));
      }
    }
    return caveats;
  }

  private static List<Timed> first(List<Timed> rows, int most) {
    return most == 0 || most >= rows.size() ? rows : rows.subList(0, most);
  }

  /** A routine that was both traced and sampled has one row, the exact one. */
  private Table forPrograms() {
    Map<List<Object>, Timed> others = new LinkedHashMap<>();
    estimated.forEach(row -> others.put(identity(row), row));
    Map<List<Object>, Timed> twins = new HashMap<>(others);
    exact.forEach(row -> others.remove(identity(row)));
    Set<Timed> bySamples = new HashSet<>(others.values());
    TableBuilder<Timed> table = new TableBuilder<>(false);
    table.key("routine", row -> row.site().name());
    addThread(table, true);
    for (String name : figures.keySet()) {
      if (name.equals("total")) {
        report.figures().forEach(figure -> table.add(figure.column(), row -> events(figure, row)));
      }
      if (choice.byThread() || !name.endsWith("_lag")) {
        table.real(
            name,
            row ->
                figure(
                    name, name.equals("off_cpu") ? twins.getOrDefault(identity(row), row) : row));
      }
    }
    for (int measure : countedMeasures()) {
      table.add(
          Column.of(data.measures().get(measure).name() + "_coverage", Column.Role.FIGURE),
          row -> isPause(row) ? Cell.MISSING : new Cell.Real(data.coverage(row.counts(), measure)));
    }
    table.detail("kind", row -> row.site().kind().word());
    table.detail("file", row -> row.site().file());
    table.detail("module", row -> row.site().module());
    table.detail("full_name", row -> row.site().fullName());
    table.detail(
        "basis", row -> basis(bySamples.contains(row) || row.spans() == null, isPartlyTimed(row)));
    table.detail(
        "events_basis",
        row ->
            RunFacts.basis(data)
                + (isPartlyMatched(row) && !data.profile().isPartial() ? ", partial" : ""));
    List<Timed> rows = sorted(Stream.concat(exact.stream(), others.values().stream()).toList());
    return table.build("", first(rows, report.view().top().orElse(0)), List.of());
  }

  private static List<Object> identity(Timed row) {
    return List.of(row.site(), Optional.ofNullable(row.thread()));
  }

  /** Counts are split by the agent itself, and need no matching. */
  private boolean isPartlyMatched(Timed row) {
    return row.spans() != null
        && row.spans().get(Amount.UNMATCHED) > 0
        && !data.profile().hasOnlyTotals();
  }

  private static boolean isPause(Timed row) {
    return row.site().kind() == SpanSite.Kind.PAUSE;
  }

  private int[] countedMeasures() {
    return IntStream.range(0, data.measures().size())
        .filter(i -> data.profile().hasOnlyTotals() && !data.measures().get(i).isOfSockets())
        .toArray();
  }

  private double leastCoverage(Timed row) {
    return Arrays.stream(countedMeasures())
        .mapToDouble(measure -> isPause(row) ? 1 : data.coverage(row.counts(), measure))
        .min()
        .orElse(1);
  }

  private static boolean isPartlyTimed(Timed row) {
    return row.lowerBound() || (row.spans() != null && row.spans().get(Amount.UNTIMED) > 0);
  }

  private String basis(boolean bySamples, boolean partial) {
    return bySamples
        ? RunFacts.basis(data)
        : Basis.TRACED.word() + (partial || data.profile().isPartial() ? ", partial" : "");
  }

  private static Cell events(Figure figure, Timed row) {
    return isPause(row) ? Cell.MISSING : figure.cell(row.counts());
  }

  private void addThread(TableBuilder<Timed> table, boolean withIds) {
    if (!choice.byThread()) {
      return;
    }
    table.add(
        Column.of("thread", Column.Role.KEY),
        row -> new Cell.Whole(requireNonNull(row.thread()).thread()));
    if (withIds) {
      table.add(
          Column.of("tid", Column.Role.KEY),
          row -> new Cell.Whole(requireNonNull(row.thread()).tid()));
    }
    if (withIds || data.processCount() > 1) {
      table.add(
          Column.of("pid", Column.Role.KEY),
          row ->
              new Cell.Whole(
                  data.profile().processes().get(requireNonNull(row.thread()).process()).pid()));
    }
  }

  public List<Table> forPeople() {
    List<Table> tables = new ArrayList<>();
    int most = report.view().top().orElse(choice.byThread() ? THREAD_ROWS : ROWS);
    if (!exact.isEmpty() || sampled == null) {
      tables.add(table(true, most, false));
    }
    if (sampled != null) {
      tables.add(table(false, most, false));
    }
    return tables;
  }

  /** The few longest rows, for the end of a recording. */
  public Optional<Table> brief() {
    boolean traced = exact.stream().anyMatch(row -> row.site().kind() != SpanSite.Kind.PAUSE);
    return traced || !estimated.isEmpty()
        ? Optional.of(table(traced, BRIEF_ROWS, true))
        : Optional.empty();
  }

  private Table table(boolean traced, int most, boolean brief) {
    List<Timed> all = traced ? exact : estimated;
    List<Timed> rows = first(all, most);
    TableBuilder<Timed> table = new TableBuilder<>(true);
    Function<Timed, Paths.Routine> routine =
        row ->
            new Paths.Routine(
                row.site().name(), row.site().fullName(), row.site().file(), row.site().module());
    Labels labels = new Labels(rows.stream().map(routine).toList());
    table.key("routine", row -> labels.of(routine.apply(row)));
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
    names.removeIf(name -> rows.stream().allMatch(row -> Double.isNaN(figure(name, row))));
    for (String name : names) {
      table.add(new Column(name, Column.Role.FIGURE, "time", "", false), row -> cell(name, row));
    }
    boolean scaled = rows.stream().anyMatch(row -> leastCoverage(row) < 1);
    if (scaled) {
      table.add(
          new Column("coverage", Column.Role.FIGURE, "time", "", false),
          row -> Cell.of(Numbers.percent(leastCoverage(row))));
    }
    for (Figure figure : brief && !counted ? List.of(report.lead()) : report.figures()) {
      if (figure.featured()
          && !figure.column().name().equals(Measure.OFF_CPU_TIME)
          && !figure.isOfSockets()) {
        table.add(figure.column(), row -> events(figure, row));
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

  private Cell cell(String name, Timed row) {
    double value = figure(name, row);
    if (Double.isNaN(value)) {
      return Cell.MISSING;
    }
    return switch (name) {
      case "calls", "threads" ->
          value == Math.rint(value) ? new Cell.Whole((long) value) : new Cell.Real(value);
      case "busy_threads" -> Cell.of(String.format(Locale.ROOT, "%.2f", value));
      default ->
          Cell.of(time(value) + (name.equals("elapsed") && isPartlyTimed(row) ? " (partial)" : ""));
    };
  }

  private List<String> explanations(boolean traced, List<String> columns) {
    if (columns.isEmpty()) {
      return data.runs().nativeCount() > 0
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
      SpanCaveats.cost(spans.bySite(), runs).ifPresent(lines::add);
    } else if (traced) {
      lines.add("Calls are cut to this part of the run, and recursive ones are not counted.");
    }
    return lines;
  }
}
