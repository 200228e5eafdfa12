package jcollect.analysis.parallel;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.analysis.render.Table;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** Point-to-point and one-sided messages, counted where they start: by size, and by pair. */
final class Messages {
  private static final int MOST_BITS = 62;

  private Messages() {}

  private record Sum(int first, int second, double count, double bytes) {
    Sum plus(Sum other) {
      return new Sum(first, second, count + other.count, bytes + other.bytes);
    }
  }

  private static void add(
      Map<List<Integer>, Sum> sums, Books books, int first, int second, long count, long bytes) {
    if (count > 0 || bytes > 0) {
      sums.merge(
          List.of(first, second),
          new Sum(
              first, second, (double) count / books.runCount(), (double) bytes / books.runCount()),
          Sum::plus);
    }
  }

  static Table sizes(Books books, boolean forPeople, String sort, int most) {
    Map<List<Integer>, Sum> sums = new HashMap<>();
    for (SpanTotal size : books.counted(SpanSite.Kind.SIZE)) {
      add(
          sums,
          books,
          Math.min(size.site().index(), MOST_BITS),
          0,
          size.count(),
          size.get(Amount.BYTES));
    }
    List<Sum> rows = sums.values().stream().sorted(Comparator.comparingInt(Sum::first)).toList();
    double largest = rows.stream().mapToDouble(Sum::count).max().orElse(1);
    Sheet<Sum> sheet =
        new Sheet<Sum>(forPeople)
            .count("from_bytes", row -> (double) ((1L << row.first()) >> 1))
            .count("to_bytes", row -> (double) ((1L << row.first()) - 1))
            .count("messages", Sum::count)
            .count("bytes", Sum::bytes);
    if (forPeople) {
      sheet.bar("", row -> row.count() / largest);
    }
    return sheet.build("Message sizes", sheet.sorted(rows, sort), most, none(rows));
  }

  static Table pairs(Books books, boolean forPeople, String sort, int most) {
    Map<List<Integer>, Sum> sums = new HashMap<>();
    for (SpanTotal peer : books.counted(SpanSite.Kind.PEER)) {
      add(sums, books, books.rank(peer), peer.site().index(), peer.count(), peer.get(Amount.BYTES));
      add(sums, books, peer.site().index(), books.rank(peer), 0, peer.get(Amount.FETCHED));
    }
    List<Sum> rows =
        sums.values().stream()
            .sorted(
                Comparator.comparingDouble((Sum row) -> -row.bytes())
                    .thenComparingInt(Sum::first)
                    .thenComparingInt(Sum::second))
            .toList();
    Sheet<Sum> sheet =
        new Sheet<Sum>(forPeople)
            .number("rank", Sum::first)
            .number("to", Sum::second)
            .count("messages", Sum::count)
            .count("bytes", Sum::bytes);
    return sheet.build("Who sends to whom", sheet.sorted(rows, sort), most, none(rows));
  }

  private static String none(List<Sum> rows) {
    return rows.isEmpty() ? "There were no point-to-point or one-sided messages." : "";
  }
}
