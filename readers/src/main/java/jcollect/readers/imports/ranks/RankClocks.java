package jcollect.readers.imports.ranks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jcollect.events.base.UserError;
import jcollect.events.profile.RankSet;
import jcollect.events.store.ProfileReader;

/**
 * Puts all ranks' times on one axis. Ranks of one host read one clock. Each other host is set
 * against the first by the {@link Collectives} of its lowest rank.
 */
final class RankClocks {
  private final Map<Integer, Long> zeros = new HashMap<>();
  private final BitSet aligned = new BitSet();
  private final BitSet unaligned = new BitSet();
  private final long earliest;
  private long doubtNanos;

  /** Takes them in the order of their ranks. */
  RankClocks(List<RankFile> files) {
    Map<Object, List<RankFile>> byClock = new LinkedHashMap<>();
    for (RankFile file : files) {
      Object clock = file.knowsItsZero() ? file.host() : file.rank();
      byClock.computeIfAbsent(clock, unseen -> new ArrayList<>()).add(file);
    }
    RankFile first = files.get(0);
    Optional<Collectives> reference = byClock.size() > 1 ? collectives(first) : Optional.empty();
    for (List<RankFile> together : byClock.values()) {
      long error = together.get(0).equals(first) ? 0 : errorOf(together, first, reference);
      together.forEach(file -> zeros.put(file.rank(), file.zeroEpochNanos() - error));
    }
    earliest = zeros.values().stream().mapToLong(zero -> zero).min().orElse(0);
  }

  /** How far a clock is ahead of the first rank's. */
  private long errorOf(List<RankFile> together, RankFile first, Optional<Collectives> reference) {
    RankFile own = together.get(0);
    Optional<Collectives.Shift> found =
        reference.flatMap(theirs -> collectives(own).flatMap(calls -> calls.shiftTo(theirs)));
    together.forEach(file -> (found.isPresent() ? aligned : unaligned).set(file.rank()));
    if (found.isEmpty()) {
      return 0;
    }
    Collectives.Shift shift = found.get();
    long byClocks = own.zeroEpochNanos() - first.zeroEpochNanos();
    boolean clocksAreBetter =
        shift.isRough()
            && own.knowsItsZero()
            && shift.least() <= byClocks
            && byClocks <= shift.most();
    long chosen = clocksAreBetter ? byClocks : shift.nanos();
    doubtNanos =
        Math.max(
            doubtNanos,
            Math.max(Math.abs(chosen - shift.least()), Math.abs(shift.most() - chosen)));
    return byClocks - chosen;
  }

  private static Optional<Collectives> collectives(RankFile file) {
    try {
      return Optional.of(new Collectives(ProfileReader.read(file.name(), batch -> {}).spans()));
    } catch (UserError damaged) {
      return Optional.empty(); // It is reported when its turn comes to be merged.
    }
  }

  /** How long after the earliest rank's this one's times begin. */
  long lateNanos(int rank) {
    return zeros.getOrDefault(rank, earliest) - earliest;
  }

  /** How far the ranks' times can be trusted to agree; empty if they share a clock. */
  String doubt() {
    List<String> sentences = new ArrayList<>();
    if (!aligned.isEmpty()) {
      BigDecimal millis =
          BigDecimal.valueOf(doubtNanos, 6).round(new MathContext(2, RoundingMode.UP));
      sentences.add(
          "The times of "
              + RankSet.describe(aligned)
              + " are from another clock than the first rank's. They were aligned by MPI's"
              + " collectives, and may be off by up to "
              + millis.stripTrailingZeros().toPlainString()
              + " ms.");
    }
    if (!unaligned.isEmpty()) {
      sentences.add(
          "The times of "
              + RankSet.describe(unaligned)
              + " are from another clock than the first rank's, and may be off by any amount:"
              + " aligning them needs the collectives that jcollect -mpi records.");
    }
    return String.join(" ", sentences);
  }
}
