package jcollect.analysis.match;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs one more profile's things with those already known, by ever looser keys. A pair is made
 * only where it is the one choice of both, so the order of the profiles does not matter.
 */
final class Pairing<T> {
  private static final int MOST_TO_WEIGH = 300;

  private final List<T> known;
  private final List<T> fresh;
  private final int[] partner;
  private final BitSet taken = new BitSet();

  /** What finds no partner is added to {@code known} at the end. */
  Pairing(List<T> known, List<T> fresh) {
    this.known = known;
    this.fresh = fresh;
    partner = new int[fresh.size()];
    Arrays.fill(partner, -1);
  }

  /** A null key pairs with nothing. */
  void by(Function<T, @Nullable Object> key) {
    Map<Object, Integer> old = unique(known, i -> !taken.get(i), key);
    unique(fresh, i -> partner[i] < 0 && !old.isEmpty(), key)
        .forEach(
            (value, index) -> {
              if (index >= 0 && old.getOrDefault(value, -1) >= 0) {
                pair(index, old.getOrDefault(value, -1));
              }
            });
  }

  /** Pairs those that are most like each other, and at all alike. */
  void byLikeness(ToIntBiFunction<T, T> likeness) {
    int[] olds = IntStream.range(0, known.size()).filter(i -> !taken.get(i)).toArray();
    int[] news = IntStream.range(0, fresh.size()).filter(i -> partner[i] < 0).toArray();
    if (Math.min(olds.length, news.length) == 0
        || Math.max(olds.length, news.length) > MOST_TO_WEIGH) {
      return;
    }
    int[][] scores = new int[news.length][olds.length];
    for (int n = 0; n < news.length; n++) {
      T thing = fresh.get(news[n]);
      Arrays.setAll(scores[n], o -> likeness.applyAsInt(known.get(olds[o]), thing));
    }
    for (int n = 0; n < news.length; n++) {
      int best = soleBest(scores[n]);
      if (best >= 0 && soleBest(Arrays.stream(scores).mapToInt(row -> row[best]).toArray()) == n) {
        pair(news[n], olds[best]);
      }
    }
  }

  /** For each fresh thing, its index among the known. */
  int[] finish() {
    for (int i = 0; i < partner.length; i++) {
      if (partner[i] < 0) {
        partner[i] = known.size();
        known.add(fresh.get(i));
      }
    }
    return partner;
  }

  private void pair(int freshIndex, int knownIndex) {
    partner[freshIndex] = knownIndex;
    taken.set(knownIndex);
  }

  private static int soleBest(int[] scores) {
    int most = Arrays.stream(scores).max().orElse(0);
    int[] best = IntStream.range(0, scores.length).filter(i -> scores[i] == most).toArray();
    return most > 0 && best.length == 1 ? best[0] : -1;
  }

  /** By key, the index of the one thing that has it, or -1 if several do. */
  private Map<Object, Integer> unique(
      List<T> things, IntPredicate free, Function<T, @Nullable Object> key) {
    Map<Object, Integer> found = new HashMap<>();
    for (int i = 0; i < things.size(); i++) {
      Object value = free.test(i) ? key.apply(things.get(i)) : null;
      if (value != null) {
        found.merge(value, i, (one, other) -> -1);
      }
    }
    return found;
  }
}
