package jcollect.analysis.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs one more profile's things with those already known, by ever looser keys. A pair is made
 * only where it is the one choice of both, so the order of the profiles does not matter.
 */
final class Pairing<T> {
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

  /** Pairs those that share more traits with each other than with any other, and any at all. */
  void byLikeness(Function<T, Set<?>> traits) {
    int[] olds = IntStream.range(0, known.size()).filter(i -> !taken.get(i)).toArray();
    int[] news = IntStream.range(0, fresh.size()).filter(i -> partner[i] < 0).toArray();
    Map<Integer, Integer> choiceOfOld = choices(known, olds, fresh, news, traits);
    choices(fresh, news, known, olds, traits)
        .forEach(
            (index, old) -> {
              if (index.equals(choiceOfOld.get(old))) {
                pair(index, old);
              }
            });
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

  /** For each chooser that has one, the one candidate with which it shares the most traits. */
  private Map<Integer, Integer> choices(
      List<T> from, int[] choosers, List<T> among, int[] candidates, Function<T, Set<?>> traits) {
    Map<Object, List<Integer>> holders = new HashMap<>();
    for (int candidate : candidates) {
      for (Object trait : traits.apply(among.get(candidate))) {
        holders.computeIfAbsent(trait, unseen -> new ArrayList<>()).add(candidate);
      }
    }
    Map<Integer, Integer> choices = new HashMap<>();
    for (int chooser : choosers) {
      Map<Integer, Integer> shared = new HashMap<>();
      for (Object trait : traits.apply(from.get(chooser))) {
        holders
            .getOrDefault(trait, List.of())
            .forEach(other -> shared.merge(other, 1, Integer::sum));
      }
      int most = shared.isEmpty() ? 0 : Collections.max(shared.values());
      shared.values().removeIf(count -> count < most);
      if (shared.size() == 1) {
        choices.put(chooser, shared.keySet().iterator().next());
      }
    }
    return choices;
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
