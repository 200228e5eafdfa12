package jcollect.events.profile;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Sets of ranks, in words. */
public final class RankSet {
  private static final int MOST_RANGES = 12;

  private RankSet() {}

  /** "rank 3", or "ranks 0-2, 5". */
  public static String describe(BitSet ranks) {
    List<String> ranges = new ArrayList<>();
    int from = ranks.nextSetBit(0);
    for (;
        from >= 0 && ranges.size() < MOST_RANGES;
        from = ranks.nextSetBit(ranks.nextClearBit(from))) {
      int to = ranks.nextClearBit(from) - 1;
      ranges.add(from + (to > from ? "-" + to : ""));
    }
    int more = from < 0 ? 0 : ranks.get(from, ranks.length()).cardinality();
    return (ranks.cardinality() == 1 ? "rank " : "ranks ")
        + String.join(", ", ranges)
        + (more > 0 ? " and " + more + " more" : "");
  }
}
