package jcollect.analysis.parallel;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.query.SpanGroup;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;

/** Point-to-point and one-sided messages, counted where they start: by size, and by pair. */
final class Messages {
  private static final int MOST_BITS = 62;

  private Messages() {}

  /** The bytes that went from one rank to another, and the messages that were sent with them. */
  private record Pair(int from, int to, double count, double bytes) {
    Pair plus(Pair other) {
      return new Pair(from, to, count + other.count, bytes + other.bytes);
    }
  }

  static Table sizes(SpanQuery spans, boolean forPeople, String sort, int most) {
    List<SpanGroup> rows =
        spans
            .of(SpanSite.Kind.SIZE)
            .counted()
            .where(size -> size.count() > 0 || size.get(Amount.BYTES) > 0)
            .by(Set.of(Key.SIZE))
            .stream()
            .sorted(Comparator.comparingInt(Messages::bits))
            .toList();
    double largest = rows.stream().mapToDouble(row -> row.mean(Amount.COUNT)).max().orElse(1);
    TableBuilder<SpanGroup> table =
        new TableBuilder<SpanGroup>(forPeople)
            .count("from_bytes", row -> (double) ((1L << bits(row)) >> 1))
            .count("to_bytes", row -> (double) ((1L << bits(row)) - 1))
            .count("messages", row -> row.mean(Amount.COUNT))
            .count("bytes", row -> row.mean(Amount.BYTES));
    if (forPeople) {
      table.bar("", row -> row.mean(Amount.COUNT) / largest);
    } else {
      table.detail("basis", row -> RuntimeNotes.basis(spans));
    }
    return table.build("Message sizes", table.sorted(rows, sort), most, none(rows));
  }

  private static int bits(SpanGroup size) {
    return Math.min(size.first().site().index(), MOST_BITS);
  }

  static Table pairs(SpanQuery spans, boolean forPeople, String sort, int most) {
    Map<List<Integer>, Pair> pairs = new HashMap<>();
    for (SpanGroup peer : spans.of(SpanSite.Kind.PEER).counted().by(List.of(Key.RANK, Key.PEER))) {
      int own = spans.rank(peer.first());
      int other = peer.first().site().index();
      for (Pair pair :
          List.of(
              new Pair(own, other, peer.mean(Amount.COUNT), peer.mean(Amount.BYTES)),
              new Pair(other, own, 0, peer.mean(Amount.FETCHED)))) {
        if (pair.count() > 0 || pair.bytes() > 0) {
          pairs.merge(List.of(pair.from(), pair.to()), pair, Pair::plus);
        }
      }
    }
    List<Pair> rows =
        pairs.values().stream()
            .sorted(
                Sorting.largestFirst(Pair::bytes)
                    .thenComparingInt(Pair::from)
                    .thenComparingInt(Pair::to))
            .toList();
    TableBuilder<Pair> table =
        new TableBuilder<Pair>(forPeople)
            .number("rank", Pair::from)
            .number("to", Pair::to)
            .count("messages", Pair::count)
            .count("bytes", Pair::bytes);
    if (!forPeople) {
      table.detail("basis", row -> RuntimeNotes.basis(spans));
    }
    return table.build("Who sends to whom", table.sorted(rows, sort), most, none(rows));
  }

  private static String none(List<?> rows) {
    return rows.isEmpty() ? "There were no point-to-point or one-sided messages." : "";
  }
}
