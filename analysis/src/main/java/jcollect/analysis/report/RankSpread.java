package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.events.profile.RankSet;

/** How each row of a table is spread over the ranks. */
final class RankSpread {
  private final TableBuilder<Row> names;
  private final int ranks;
  private final Map<List<Cell>, List<Counts>> byRow = new HashMap<>();

  RankSpread(Dataset data, Grouping grouping, List<Key> keys) {
    names = KeyColumns.forPrograms(data, keys);
    ranks = data.selection().ranks().cardinality();
    List<Key> finer = new ArrayList<>(keys);
    finer.add(Key.RANK);
    for (Row row : grouping.by(finer)) {
      if (data.selection().rankOf(row.context()) >= 0) {
        byRow.computeIfAbsent(names.cellsOf(row), key -> new ArrayList<>()).add(row.counts());
      }
    }
  }

  /** Whether there are several ranks, and rows by those keys have them mixed. */
  static boolean applies(Dataset data, List<Key> keys) {
    return data.selection().ranks().cardinality() > 1
        && Collections.disjoint(keys, List.of(Key.RANK, Key.PROCESS, Key.THREAD));
  }

  /** A rank without the row has none of its events, and no rate. */
  DoubleSummaryStatistics of(Figure figure, Row row) {
    List<Counts> own = byRow.getOrDefault(names.cellsOf(row), List.of());
    DoubleSummaryStatistics spread =
        own.stream().mapToDouble(figure::value).filter(Double::isFinite).summaryStatistics();
    if (figure instanceof Figure.OfEvent && !own.isEmpty() && spread.getCount() == own.size()) {
      int none = ranks - own.size();
      spread.combine(new DoubleSummaryStatistics(none, 0, 0, 0));
    }
    return spread;
  }

  /** Adds the three columns of a figure, whose names start as given. */
  void addColumns(Figure figure, String prefix, boolean forPeople, TableBuilder<Row> table) {
    Map<String, ToDoubleFunction<DoubleSummaryStatistics>> parts = new LinkedHashMap<>();
    parts.put("rank_min", DoubleSummaryStatistics::getMin);
    parts.put("rank_mean", DoubleSummaryStatistics::getAverage);
    parts.put("rank_max", DoubleSummaryStatistics::getMax);
    parts.forEach(
        (name, part) ->
            table.add(
                new Column(prefix + name, Column.Role.FIGURE, figure.column().topic(), "", false),
                row -> {
                  DoubleSummaryStatistics spread = of(figure, row);
                  double value = part.applyAsDouble(spread);
                  return spread.getCount() == 0
                      ? Cell.MISSING
                      : forPeople ? Cell.of(figure.format(value), value) : Cell.of(value);
                }));
  }

  /** For the head of every view: which ranks, and how an event is spread over them. */
  static String describe(Dataset data, Grouping grouping, Figure lead) {
    if (data.selection().ranks().cardinality() == 1) {
      return RankSet.describe(data.selection().ranks()) + " alone";
    }
    List<Key> total = List.of(Key.TOTAL);
    DoubleSummaryStatistics spread =
        new RankSpread(data, grouping, total).of(lead, grouping.by(total).get(0));
    return Numbers.whole(data.selection().ranks().cardinality())
        + (spread.getCount() == 0
            ? ""
            : "; " + lead.column().name() + " " + Numbers.spread(spread, lead::format));
  }
}
