package jcollect.collector.parallel;

import java.util.BitSet;
import java.util.EnumSet;
import java.util.Set;
import java.util.TreeSet;
import jcollect.events.base.OsText;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;

/** What the finished files show of how a run went, for its warnings. */
final class TotalsFacts {
  private static final long ABORTED = 2;

  final Set<SpanSite.Kind> kinds = EnumSet.noneOf(SpanSite.Kind.class);
  final Set<String> programsInRegions = new TreeSet<>();
  final BitSet abortedRanks = new BitSet();
  final BitSet unfinalizedRanks = new BitSet();
  long missed;
  long unmarkedThreads;

  void add(TotalsFile file) {
    missed += file.missed();
    unmarkedThreads += file.unmarkedThreads();
    for (TotalsFile.Entry entry : file.entries()) {
      kinds.add(entry.kind());
      if (entry.kind() == SpanSite.Kind.TEAM && entry.since() != 0) {
        programsInRegions.add(OsText.baseName(file.program()));
      } else if (entry.kind() == SpanSite.Kind.RANK && entry.index() >= 0) {
        int rank = (int) entry.index() & Integer.MAX_VALUE;
        abortedRanks.set(
            rank,
            abortedRanks.get(rank)
                || entry.amounts().get(Amount.numberedFor(entry.kind()).indexOf(Amount.STAGE))
                    == ABORTED);
        unfinalizedRanks.set(rank, unfinalizedRanks.get(rank) || entry.since() != 0);
      }
    }
  }
}
