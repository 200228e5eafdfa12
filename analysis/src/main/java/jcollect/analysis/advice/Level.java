package jcollect.analysis.advice;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Cause;

/**
 * A simulated cache whose misses have causes.
 *
 * @param index its place in {@link Cause#LEVELS}
 * @param missesMeasure the index of its misses among the profile's measures
 * @param causeMeasures those of its causes
 */
record Level(int index, CacheLevel cache, int missesMeasure, Map<Cause, Integer> causeMeasures) {
  /** From the innermost. Empty for a profile without causes. */
  static List<Level> all(Dataset data) {
    List<Level> levels = new ArrayList<>();
    for (CacheLevel cache : data.profile().run().simulatedCaches()) {
      Map<Cause, Integer> causes = new EnumMap<>(Cause.class);
      for (Cause cause : Cause.values()) {
        simulated(data, cause.column(cache.name()))
            .ifPresent(measure -> causes.put(cause, measure));
      }
      OptionalInt misses = simulated(data, cache.name() + "_MISSES");
      if (causes.size() == Cause.values().length
          && misses.isPresent()
          && Cause.LEVELS.contains(cache.name())) {
        levels.add(new Level(Cause.LEVELS.indexOf(cache.name()), cache, misses.getAsInt(), causes));
      }
    }
    return levels;
  }

  private static OptionalInt simulated(Dataset data, String meaning) {
    return IntStream.range(0, data.measures().size())
        .filter(i -> data.measures().get(i).meaning().equals(meaning))
        .findFirst();
  }

  String name() {
    return cache.name();
  }

  int lineBytes() {
    return cache.lineBytes();
  }

  long lines() {
    return cache.bytes() / cache.lineBytes();
  }

  /** How many of a walk's elements a line holds. */
  long elements(Walk walk) {
    return Math.max(1, lineBytes() / walk.elementBytes());
  }

  long misses(Counts counts) {
    return counts.weight(missesMeasure);
  }

  long misses(Counts counts, Cause cause) {
    return counts.weight(requireNonNull(causeMeasures.get(cause)));
  }

  /** How many of its sets a walk of this stride falls on. */
  long setsReached(long stride) {
    long span = cache.sets() * cache.lineBytes();
    long common = BigInteger.valueOf(span).gcd(BigInteger.valueOf(stride)).longValue();
    return Math.max(1, span / Math.max(common, cache.lineBytes()));
  }
}
