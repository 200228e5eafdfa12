package jcollect.analysis.parallel;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanTotal;

/**
 * MPI calls summed by some keys, over the ranks of a mean run. A key that is not used is empty, or
 * -1.
 */
final class CallRow {
  final String call;
  final Frame frame;
  final int rank;
  final Map<Integer, Long> nanosByRank = new HashMap<>();
  private final Books books;
  private long calls;
  private long nanos;
  private long least = Long.MAX_VALUE;
  private long most;
  private long bytes;
  private boolean hasBytes;

  private CallRow(Books books, String call, Frame frame, int rank) {
    this.books = books;
    this.call = call;
    this.frame = frame;
    this.rank = rank;
  }

  /** Longest first. */
  static List<CallRow> of(Books books, List<SpanTotal> accounts, Set<String> by) {
    Map<List<Object>, CallRow> rows = new LinkedHashMap<>();
    Frame nowhere = Frame.UNNAMED;
    for (SpanTotal account : accounts) {
      String call = by.contains("call") || by.contains("line") ? account.site().name() : "";
      Frame frame = by.contains("line") ? books.caller(account) : nowhere;
      int rank = by.contains("rank") ? books.rank(account) : -1;
      rows.computeIfAbsent(
              List.of(call, frame.fullName(), frame.file(), frame.line(), rank),
              key -> new CallRow(books, call, frame, rank))
          .add(account);
    }
    return rows.values().stream()
        .sorted(Comparator.comparingLong(row -> books.hasTimes() ? -row.nanos : -row.calls))
        .toList();
  }

  /** Whether a call lies between MPI_Init and MPI_Finalize, and is neither. */
  static boolean isCommunication(String call) {
    return !call.startsWith("MPI_Init")
        && !call.equals("MPI_Finalize")
        && !call.equals("MPI_Abort");
  }

  private void add(SpanTotal account) {
    calls += account.count();
    nanos += account.sum();
    least = account.count() == 0 ? least : Math.min(least, account.get(Amount.MIN));
    most = Math.max(most, account.get(Amount.MAX));
    bytes += account.get(Amount.BYTES);
    hasBytes |= account.get(Amount.CALLS_WITH_BYTES) > 0;
    nanosByRank.merge(books.rank(account), account.sum(), Long::sum);
  }

  double calls() {
    return (double) calls / books.runCount();
  }

  double time() {
    return books.seconds((double) nanos);
  }

  double least() {
    return calls == 0 ? Double.NaN : books.seconds((double) least) * books.runCount();
  }

  double most() {
    return books.seconds((double) most) * books.runCount();
  }

  double bytes() {
    return hasBytes ? (double) bytes / books.runCount() : Double.NaN;
  }

  /** A rank that never made the call counts as 0. */
  double leastOfRanks(int ranks) {
    return books.seconds(
        nanosByRank.size() < ranks ? 0 : (double) Collections.min(nanosByRank.values()));
  }

  double mostOfRanks() {
    return books.seconds((double) Collections.max(nanosByRank.values()));
  }
}
