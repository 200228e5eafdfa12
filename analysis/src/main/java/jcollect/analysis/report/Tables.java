package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jcollect.analysis.code.RunCode;
import jcollect.analysis.query.Coverage;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.MissCosts;
import jcollect.analysis.query.Row;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.events.base.UserError;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;

/** Makes a dataset's tables, sorted and cut to length. */
final class Tables {
  /** The overview leaves out rows that are this light. */
  private static final double NEGLIGIBLE_SHARE = 0.0005;

  private final Dataset data;
  private final View view;
  private final Grouping grouping;
  private final List<Figure> figures;
  private final Lead usual;
  private final Figure lead;
  private final boolean sortsByKey;
  private final Map<List<Key>, List<Row>> rowsByKeys = new HashMap<>();

  Tables(Dataset data, View view, List<Figure> figures, List<Key> keys) {
    this.data = data;
    this.view = view;
    this.figures = figures;
    grouping = new Grouping(data, view.inlining(), view.routine());
    List<String> keyNames =
        KeyColumns.forPrograms(data, keys).columns().stream().map(Column::name).toList();
    sortsByKey = keyNames.contains(view.sort().toLowerCase(Locale.ROOT));
    usual = Lead.of(data, figures, !keys.contains(Key.ARRAY));
    lead =
        view.sort().isEmpty() || sortsByKey
            ? usual.figure()
            : Lead.named(data, figures, view.sort()).orElseThrow(() -> unknownColumn(keyNames));
  }

  Lead usual() {
    return usual;
  }

  boolean sortsByKey() {
    return sortsByKey;
  }

  /** The figure that rows are ranked by. */
  Figure lead() {
    return lead;
  }

  /**
   * Heaviest first. Ties go to the other events, then to names, so that the order is always the
   * same.
   */
  List<Row> rows(List<Key> keys) {
    return rowsByKeys.computeIfAbsent(keys, this::rank);
  }

  private List<Row> rank(List<Key> keys) {
    record Ranked(Row row, double value) {}
    List<Ranked> ranked = new ArrayList<>();
    for (Row row : grouping.by(keys)) {
      ranked.add(new Ranked(row, Sorting.size(lead.value(row.counts()))));
    }
    TableBuilder<Row> names = KeyColumns.forPrograms(data, keys);
    int key = sortsByKey ? names.indexOf(view.sort()) : -1;
    ranked.sort(
        (a, b) -> {
          int order = key < 0 ? 0 : names.compare(key, a.row(), b.row());
          order = order != 0 ? order : Double.compare(b.value(), a.value());
          if (order == 0 && keys.contains(Key.LOOP)) {
            order =
                Double.compare(lead.value(b.row().inclusive()), lead.value(a.row().inclusive()));
          }
          for (int i = 0; i < data.measures().size() && order == 0; i++) {
            order = Long.compare(b.row().counts().weight(i), a.row().counts().weight(i));
          }
          for (int i = 0; i < names.columns().size() && order == 0; i++) {
            order = names.compare(i, a.row(), b.row());
          }
          return order;
        });
    return ranked.stream().map(Ranked::row).toList();
  }

  /** Every column, for CSV and JSON. */
  Table forPrograms(List<Key> keys) {
    List<Row> rows = Sorting.first(rows(keys), view.top().orElse(0));
    TableBuilder<Row> table = KeyColumns.forPrograms(data, keys);
    figures.forEach(figure -> table.add(figure, Row::counts));
    if (RankSpread.applies(data, keys)) {
      RankSpread ranks = new RankSpread(data, grouping, keys);
      figures.forEach(
          figure -> ranks.addColumns(figure, figure.column().name() + "_", false, table));
    }
    for (Figure figure : figures) {
      Column column = figure.column();
      if (keys.contains(Key.LOOP)) {
        table.add(column.named(column.name() + "_inclusive"), row -> figure.cell(row.inclusive()));
      }
      if (RunTable.varies(figure, data)) {
        table.real(column.name() + "_min", row -> RunTable.spread(figure, row.counts()).getMin());
        table.real(column.name() + "_max", row -> RunTable.spread(figure, row.counts()).getMax());
        table.real(column.name() + "_sd", row -> RunTable.deviation(figure, row.counts()));
      }
    }
    if (keys.contains(Key.LOOP)) {
      table.detail("remarks", row -> row.digest(data));
    }
    if (keys.equals(List.of(Key.LOOP)) && RunCode.hasExecutions(data)) {
      new LoopColumns(data, grouping).addTo(table, "", false);
    }
    for (int i = 0;
        i < data.measures().size() && keys.contains(Key.TOTAL) && view.routine().isEmpty();
        i++) {
      Measure measure = data.measures().get(i);
      Coverage coverage = data.coverage(i);
      if (measure.basis() == Basis.COUNTED) {
        int index = i;
        table.real(measure.name() + "_coverage", row -> data.coverage(row.counts(), index));
      } else if (measure.basis() == Basis.SAMPLED) {
        Optional<Double> counted = RunFacts.counted(measure, coverage);
        double share = counted.isEmpty() && !coverage.neverRan() ? Double.NaN : coverage.share();
        table.real(measure.name() + "_counted", row -> counted.orElse(Double.NaN));
        table.real(measure.name() + "_coverage", row -> share);
      }
    }
    if (keys.equals(List.of(Key.TOTAL)) && view.routine().isEmpty()) {
      SystemTime.of(data).ifPresent(seconds -> table.real(Measure.SYSTEM_TIME, row -> seconds));
    }
    table.detail("basis", row -> RunFacts.basis(data));
    return table.build("", rows, List.of());
  }

  /**
   * A table to read.
   *
   * @param brief whether to keep to the leading figure and its rate, and to rows that have some
   */
  Table forPeople(String title, List<Key> keys, int most, boolean brief) {
    List<Row> all = rows(keys);
    boolean byRank = keys.equals(List.of(Key.RANK));
    boolean balance =
        byRank
            || (keys.contains(Key.THREAD)
                && Set.of(Key.THREAD, Key.PROCESS, Key.RANK).containsAll(keys));
    List<Row> shown = new ArrayList<>(Sorting.first(all, most));
    if (view.by().isEmpty()
        && view.top().isEmpty()
        && lead instanceof Figure.OfEvent
        && !balance
        && !sortsByKey) {
      shown.removeIf(
          row ->
              lead.value(row.counts()) < NEGLIGIBLE_SHARE * lead.value(data.total())
                  && view.routine().isEmpty());
    }
    if (brief && !balance) {
      shown.removeIf(row -> !(lead.value(row.counts()) > 0));
    }
    if (balance && view.sort().isEmpty()) {
      shown.sort(
          Comparator.comparingInt((Row row) -> data.selection().rankOf(row.context()))
              .thenComparingInt(row -> row.context().process())
              .thenComparingInt(row -> row.context().thread()));
    }
    TableBuilder<Row> table = KeyColumns.forPeople(data, keys, shown);
    table.add(lead, Row::counts);
    String topic = lead.column().topic();
    if (keys.contains(Key.LOOP)) {
      table.add(lead.column().named("inclusive"), row -> lead.cell(row.inclusive()));
    }
    if (!brief && RankSpread.applies(data, keys)) {
      new RankSpread(data, grouping, keys).addColumns(lead, "", true, table);
    }
    if (RunTable.varies(lead, data)) {
      table.add(
          new Column("range", Column.Role.FIGURE, topic, "", false),
          row -> RunTable.range(lead, row.counts()));
    }
    if (!keys.contains(Key.LOOP)
        && lead instanceof Figure.OfEvent event
        && event.column().uncertain()
        && !event.column().hasIntervals()
        && data.measures().size() == 1) {
      table.add(
          new Column("samples", Column.Role.FIGURE, topic, "", false),
          row -> new Cell.Whole(row.counts().samples(event.index())));
    }
    DoubleSummaryStatistics spread =
        all.stream()
            .filter(
                row ->
                    byRank
                        ? data.selection().rankOf(row.context()) >= 0
                        : !balance || !data.selection().isUnsampled(row.context()))
            .mapToDouble(row -> lead.value(row.counts()))
            .filter(Double::isFinite)
            .summaryStatistics();
    if (balance && spread.getMax() > 0 && spread.getMin() >= 0) {
      table.add(
          new Column("balance", Column.Role.BAR, topic, "", false),
          row -> {
            double value = lead.value(row.counts());
            return Double.isNaN(value) || data.selection().isUnsampled(row.context())
                ? Cell.MISSING
                : new Cell.Real(Math.min(1, value / spread.getMax()));
          });
    }
    List<Figure> beside = usual.beside(lead, figures);
    if (keys.equals(List.of(Key.LOOP)) && RunCode.hasExecutions(data)) {
      new LoopColumns(data, grouping).addTo(table, topic, true);
    }
    if (!beside.isEmpty() && Lead.hasLevels(data)) {
      addCostliest(table, topic);
    }
    for (Figure figure : beside) {
      table.add(figure.column().in(topic), row -> figure.cell(row.counts()));
    }
    for (Figure figure : brief && !beside.isEmpty() ? List.<Figure>of() : companions(brief)) {
      if (!beside.contains(figure) && (!keys.contains(Key.ARRAY) || hasAddresses(figure))) {
        table.add(figure, Row::counts);
      }
    }
    List<String> footnotes = new ArrayList<>();
    if (all.size() > shown.size() && !brief) {
      footnotes.add(remainder(all.subList(shown.size(), all.size())));
    }
    if (balance && spread.getCount() > 1 && spread.getAverage() > 0) {
      footnotes.add(describe(spread, byRank ? "rank" : "thread"));
    }
    String scope = view.routine().isEmpty() ? "" : " in " + view.routine();
    return table.build(
        title + scope + " (" + RunFacts.basis(data) + ")",
        shown,
        all.isEmpty() ? List.of("Nothing was recorded.") : footnotes);
  }

  /** Time and instructions belong to no array. */
  private boolean hasAddresses(Figure figure) {
    return Arrays.stream(figure.measures())
        .mapToObj(data.measures()::get)
        .noneMatch(
            measure ->
                Set.of("CPU_TIME", "CPU_CLK_UNHALTED", "INST_RETIRED").contains(measure.meaning()));
  }

  private void addCostliest(TableBuilder<Row> table, String topic) {
    MissCosts costs = new MissCosts(data);
    table.add(
        new Column("costliest misses", Column.Role.FIGURE, topic, "", false),
        row ->
            costs
                .costliest(row.counts())
                .map(
                    event -> {
                      double misses = costs.event(row.counts(), event);
                      return Cell.of(
                          Numbers.amount(misses, "", true) + " " + event.replace("_MISSES", ""),
                          misses);
                    })
                .orElse(Cell.BLANK));
  }

  /** The featured figures beside the lead, each topic together. In brief, only the lead's rate. */
  private List<Figure> companions(boolean brief) {
    Map<String, List<Figure>> byTopic = new LinkedHashMap<>();
    byTopic.put(lead.column().topic(), new ArrayList<>());
    for (Figure figure : figures) {
      if (figure.featured()
          && !figure.isOfSockets()
          && !figure.column().name().equals(lead.column().name())) {
        byTopic.computeIfAbsent(figure.column().topic(), topic -> new ArrayList<>()).add(figure);
      }
    }
    Stream<Figure> own = byTopic.values().iterator().next().stream();
    return (brief
            ? own.filter(Figure.OfMetric.class::isInstance).limit(1)
            : byTopic.values().stream().flatMap(List::stream))
        .toList();
  }

  private String remainder(List<Row> rest) {
    String text = Numbers.of(rest.size(), "more row");
    if (lead instanceof Figure.OfEvent && lead.value(data.total()) > 0) {
      double sum = rest.stream().mapToDouble(row -> lead.value(row.counts())).sum();
      text +=
          ", with "
              + Numbers.percent(sum / lead.value(data.total()))
              + " of "
              + lead.column().name();
    }
    return text + "; -top 0 shows all.";
  }

  /** Which ranks there are, and how the leading figure is spread over them. */
  String describeRanks() {
    return RankSpread.describe(data, grouping, lead);
  }

  private String describe(DoubleSummaryStatistics spread, String noun) {
    return lead.column().name()
        + " over "
        + Numbers.of(spread.getCount(), noun)
        + ": "
        + Numbers.spread(spread, lead::format)
        + " ("
        + Numbers.value(spread.getMax() / spread.getAverage(), "")
        + " times the mean).";
  }

  private UserError unknownColumn(List<String> keyNames) {
    List<String> known = new ArrayList<>(keyNames);
    figures.forEach(figure -> known.add(figure.column().name()));
    return Sorting.noSuchColumn(view.sort(), known);
  }
}
