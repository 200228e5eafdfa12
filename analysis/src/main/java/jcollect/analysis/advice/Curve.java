package jcollect.analysis.advice;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import jcollect.events.profile.Access;

/** Misses against the size of a fully associative cache that each thread has to itself. */
final class Curve {
  /** The sampled distances are rounded down to so many parts of a power of two. */
  private static final int STEPS = 8;

  /** At the working set, all but this share of the misses that a cache can remove are gone. */
  private static final double REMAINING = 0.1;

  /** Estimated accesses, by the least number of lines that they may have waited for. */
  private final NavigableMap<Long, Double> byDistance = new TreeMap<>();

  private double firstUses;
  private long samples;

  /**
   * The exact number of accesses that went beyond the first level is shared out as their samples
   * are.
   */
  Curve(List<Walk> walks) {
    List<Access> accesses = walks.stream().flatMap(walk -> walk.accesses.stream()).toList();
    List<Access.Reuse> reuses =
        accesses.stream().flatMap(access -> access.reuses().stream()).toList();
    samples = reuses.stream().mapToLong(Access.Reuse::samples).sum();
    double scale =
        (double) accesses.stream().mapToLong(Access::far).sum() / (double) Math.max(1, samples);
    for (Access.Reuse reuse : reuses) {
      if (reuse.lines() == 0) {
        firstUses += scale * (double) reuse.samples();
      } else {
        byDistance.merge(reuse.lines(), scale * (double) reuse.samples(), Double::sum);
      }
    }
  }

  long samples() {
    return samples;
  }

  /** For a cache no smaller than the simulated first level. */
  long misses(long lines) {
    double misses = firstUses;
    for (Map.Entry<Long, Double> bucket : byDistance.entrySet()) {
      double beyond =
          (double) (end(bucket.getKey()) - lines)
              / (double) (end(bucket.getKey()) - bucket.getKey());
      misses += bucket.getValue() * Math.max(0, Math.min(1, beyond));
    }
    return Math.round(misses);
  }

  /** In lines; absent if it fits the simulated first level, or no line is used again. */
  OptionalLong workingSet() {
    double all = byDistance.values().stream().mapToDouble(Double::doubleValue).sum();
    double left = all;
    for (Map.Entry<Long, Double> bucket : byDistance.entrySet()) {
      left -= bucket.getValue();
      if (left <= REMAINING * all) {
        return all > REMAINING * firstUses
            ? OptionalLong.of(end(bucket.getKey()))
            : OptionalLong.empty();
      }
    }
    return OptionalLong.empty();
  }

  private static long end(long start) {
    return start + Math.max(1, Long.highestOneBit(start) / STEPS);
  }
}
