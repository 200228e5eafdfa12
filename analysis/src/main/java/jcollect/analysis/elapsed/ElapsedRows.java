package jcollect.analysis.elapsed;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.report.Figure;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Measure;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.TypedName;
import org.jspecify.annotations.Nullable;

/** The rows of {@code jprof elapsed} that were asked for, in order, and the figures of each. */
final class ElapsedRows {
  /** A mean number of busy threads needs this many periods of elapsed time. */
  private static final int FEWEST_PERIODS = 10;

  final TracedRows spans;
  final @Nullable SampledRows sampled;

  /** Of what was traced, and of what was sampled. */
  final List<ElapsedRow> exact;

  final List<ElapsedRow> estimated;

  private final ProfileReport report;
  private final Dataset data;
  private final ElapsedReport.Choice choice;
  private final int runs;
  private final Map<String, ToDoubleFunction<ElapsedRow>> figures = new LinkedHashMap<>();

  ElapsedRows(
      ProfileReport report, ElapsedReport.Choice choice, Consumer<Consumer<SampleBatch>> samples) {
    this.report = report;
    this.choice = choice;
    data = report.data();
    runs = Math.max(1, data.runs().nativeCount());
    defineFigures();
    spans = new TracedRows(data, choice.part());
    sampled =
        data.profile().samplesElapsedTime()
            ? new SampledRows(data, report.view().inlining(), samples)
            : null;
    List<ElapsedRow> all = new ArrayList<>(choice.byThread() ? spans.byThread() : spans.bySite());
    int traced = all.size();
    if (sampled != null) {
      all.addAll(choice.byThread() ? sampled.byThread() : sampled.byRoutine());
    }
    Predicate<ElapsedRow> wanted = matcher(all);
    exact = sorted(all.subList(0, traced).stream().filter(wanted).toList());
    estimated = sorted(all.subList(traced, all.size()).stream().filter(wanted).toList());
  }

  private void defineFigures() {
    figures.put(
        "calls",
        row ->
            row.spans() == null
                ? Double.NaN
                : (row.spans().count() + row.spans().get(Amount.UNTIMED)) / (double) runs);
    figures.put("elapsed", ElapsedRow::elapsed);
    figures.put("self", ElapsedRow::self);
    figures.put("min", row -> row.seconds(Amount.MIN));
    figures.put("avg", row -> row.seconds(Amount.SUM) / row.of(SpanTotal::count));
    figures.put("max", row -> row.seconds(Amount.MAX));
    figures.put("total", row -> row.seconds(Amount.INSIDE) / runs);
    figures.put("threads", row -> row.threads() == 0 ? Double.NaN : row.threads());
    figures.put("busy_threads", this::busyThreads);
    figures.put("off_cpu", ElapsedRow::offCpu);
    figures.put("first_start", row -> row.seconds(Amount.FIRST_START));
    figures.put("last_end", row -> row.seconds(Amount.LAST_END));
    figures.put("start_lag", ElapsedRow::startLag);
    figures.put("end_lag", ElapsedRow::endLag);
  }

  Set<String> figureNames() {
    return figures.keySet();
  }

  double figure(String name, ElapsedRow row) {
    return requireNonNull(figures.get(name)).applyAsDouble(row);
  }

  private double busyThreads(ElapsedRow row) {
    int timer = Measure.timerAmong(data.measures());
    if (timer < 0
        || row.isPause()
        || row.elapsed() * 1e9 < FEWEST_PERIODS * (double) data.measures().get(timer).period()) {
      return Double.NaN;
    }
    OptionalInt system = data.findMeasure(Measure.SYSTEM_TIME);
    return (data.value(row.counts(), timer)
            + (system.isPresent() ? data.value(row.counts(), system.getAsInt()) : 0))
        / row.elapsed();
  }

  private Predicate<ElapsedRow> matcher(List<ElapsedRow> rows) {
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
  List<ElapsedRow> sorted(List<ElapsedRow> rows) {
    ToDoubleFunction<ElapsedRow> key = sortKey();
    Map<SpanSite, Double> largest = new HashMap<>();
    for (ElapsedRow row : rows) {

      largest.merge(row.site(), Sorting.size(key.applyAsDouble(row)), Math::max);
    }
    return rows.stream()
        .sorted(
            Sorting.largestFirst((ElapsedRow row) -> requireNonNull(largest.get(row.site())))
                .thenComparing(row -> row.site().fullName())
                .thenComparing(row -> row.site().kind()))
        .toList();
  }

  private ToDoubleFunction<ElapsedRow> sortKey() {
    String name = choice.sort().isEmpty() ? "elapsed" : choice.sort().toLowerCase(Locale.ROOT);
    Map<String, ToDoubleFunction<ElapsedRow>> keys = new LinkedHashMap<>(figures);
    keys.put("routine", row -> 0);
    List<String> known = new ArrayList<>(keys.keySet());
    for (Figure figure : report.figures()) {
      known.add(figure.column().name());
      keys.putIfAbsent(
          figure.column().name().toLowerCase(Locale.ROOT), row -> figure.value(row.counts()));
    }
    ToDoubleFunction<ElapsedRow> key = keys.get(name);
    if (key == null) {
      throw Sorting.noSuchColumn(choice.sort(), known);
    }
    return key;
  }
}
