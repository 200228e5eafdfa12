package jcollect.analysis.nest;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How many iterations of each loop lie between two references when they touch one element.
 *
 * @param known by index: its value at the second reference, less that at the first
 */
record Distance(Map<String, Long> known) {
  /**
   * Empty if they never touch one element.
   *
   * @param indexes those of all loops around either
   * @param common those of the loops around both
   */
  static Optional<Distance> between(
      List<Index> first,
      List<Index> second,
      Set<String> indexes,
      Set<String> common,
      Set<String> changing) {
    Distance distance = new Distance(new HashMap<>());
    if (first.size() != second.size()) {
      return Optional.of(distance);
    }
    for (int i = 0; i < first.size(); i++) {
      Optional<Subscript> a = Subscript.of(first.get(i), indexes, changing);
      Optional<Subscript> b = Subscript.of(second.get(i), indexes, changing);
      if (a.isPresent() && b.isPresent() && !distance.add(a.get(), b.get(), common)) {
        return Optional.empty();
      }
    }

    return Optional.of(distance);
  }

  /** Returns false if the two are never equal. */
  private boolean add(Subscript a, Subscript b, Set<String> common) {
    Set<String> dimensions = new HashSet<>(a.dimensions().keySet());
    dimensions.addAll(b.dimensions().keySet());
    Map<String, Long> found = new HashMap<>();
    for (String dimension : dimensions) {
      Map<String, Long> left = new HashMap<>(a.in(dimension));
      Map<String, Long> right = new HashMap<>(b.in(dimension));
      long gap = left.getOrDefault("", 0L) - right.getOrDefault("", 0L);
      left.remove("");
      right.remove("");
      if (left.isEmpty() && right.isEmpty() && gap != 0) {
        return !dimensions.equals(Set.of(Subscript.UNIT)); // Else an offset of unknown size.
      } else if (left.equals(right) && left.size() == 1 && common.containsAll(left.keySet())) {
        Map.Entry<String, Long> only = left.entrySet().iterator().next();
        if (gap % only.getValue() != 0) {
          return false;
        }
        found.put(only.getKey(), gap / only.getValue());
      }
    }
    found.forEach(known::putIfAbsent);
    return true;
  }
}
