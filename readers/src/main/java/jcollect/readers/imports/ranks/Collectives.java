package jcollect.readers.imports.ranks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.Spans;

/**
 * One rank's calls that no rank leaves before all have entered. The nth such call of a name is the
 * same one on every rank, so two ranks' calls bound the difference of their clocks.
 */
final class Collectives {
  /** The libraries make ranks meet in these, though the standard does not ask it. */
  private static final Set<String> ENDS = Set.of("MPI_Init", "MPI_Init_thread", "MPI_Finalize");

  private final Map<String, Long> counts = new HashMap<>();
  private final Map<String, List<Span>> listed = new HashMap<>();

  /**
   * What to add to one rank's times to get another's.
   *
   * @param nanos the likeliest, at which the two leave most calls together
   * @param least the least at which the other leaves no call before this one enters
   * @param most likewise the most; below {@code least} if a clock has drifted or been set
   * @param isRough whether it rests on the start and the end of MPI alone
   */
  record Shift(long nanos, long least, long most, boolean isRough) {}

  Collectives(Spans spans) {
    Set<String> unfit = new HashSet<>();
    for (SpanTotal total : spans.totals()) {
      String name = total.site().name();
      if (total.site().kind() == SpanSite.Kind.CALL) {
        counts.merge(name, total.count(), Long::sum);
        if (!ENDS.contains(name) && total.get(Amount.CALLS_OF_ALL_RANKS) < total.count()) {
          unfit.add(name);
        }
      } else if (total.site().kind() == SpanSite.Kind.MPI && total.get(Amount.UNMATCHED) > 0) {
        unfit.add(name); // The timeline has gaps, so the nth in it is not the nth call.
      }
    }
    counts.keySet().removeAll(unfit);
    for (Span span : spans.timeline()) {
      SpanSite site = spans.sites().get(span.site());
      if (site.kind() == SpanSite.Kind.MPI && counts.containsKey(site.name())) {
        listed.computeIfAbsent(site.name(), name -> new ArrayList<>()).add(span);
      }
    }
  }

  /** Absent if the two have no call in common. */
  Optional<Shift> shiftTo(Collectives other) {
    long least = Long.MIN_VALUE;
    long most = Long.MAX_VALUE;
    boolean isRough = true;
    LongStream.Builder atEnds = LongStream.builder();
    for (Map.Entry<String, List<Span>> each : listed.entrySet()) {
      String name = each.getKey();
      // A pause leaves calls out, and not the same ones on every rank.
      boolean same = counts.getOrDefault(name, 0L).equals(other.counts.get(name));
      List<Span> theirs = same ? other.listed.getOrDefault(name, List.of()) : List.of();
      for (int i = 0; i < Math.min(each.getValue().size(), theirs.size()); i++) {
        Span own = each.getValue().get(i);
        least = Math.max(least, theirs.get(i).startNanos() - own.endNanos());
        most = Math.min(most, theirs.get(i).endNanos() - own.startNanos());
        atEnds.add(theirs.get(i).endNanos() - own.endNanos());
        isRough &= ENDS.contains(name);
      }
    }
    long[] sorted = atEnds.build().sorted().toArray();
    if (sorted.length == 0) {
      return Optional.empty();
    }
    long median = sorted[sorted.length / 2];
    long likeliest = least > most ? median : Math.max(least, Math.min(most, median));
    return Optional.of(new Shift(likeliest, least, most, isRough));
  }
}
