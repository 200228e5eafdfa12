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
 * @param unsure the indexes that the subscripts tie in some way that cannot be worked out. The rest
 *     may have any distance.
 */
record Distance(Map<String, Long> known, Set<String> unsure) {
  /**
   * Empty if they never touch one element.
   *
   * @param indexes those of all loops around either
   * @param common those of the loops around both
   */
  static Optional<Distance> between(
      List<String> first,
      List<String> second,
      Set<String> indexes,
      Set<String> common,
      Set<String> changing) {
    Distance distance = new Distance(new HashMap<>(), new HashSet<>());
    if (first.size() != second.size()) {
      return Optional.of(new Distance(Map.of(), common));
    }
    for (int i = 0; i < first.size(); i++) {
      Optional<Subscript> a = Subscript.of(first.get(i), indexes, changing);
      Optional<Subscript> b = Subscript.of(second.get(i), indexes, changing);
      if (a.isEmpty() || b.isEmpty()) {
        distance.unsure.addAll(common);
      } else if (!distance.add(a.get(), b.get(), common)) {
        return Optional.empty();
      }
    }
    distance.unsure.removeAll(distance.known.keySet());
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
        if (dimensions.equals(Set.of(Subscript.UNIT))) {
          return false;
        }
        unsure.addAll(common); // An offset of unknown size.
        return true;
      } else if (left.equals(right) && left.size() == 1 && common.containsAll(left.keySet())) {
        Map.Entry<String, Long> only = left.entrySet().iterator().next();
        if (gap % only.getValue() != 0) {
          return false;
        }
        found.put(only.getKey(), gap / only.getValue());
      } else {
        unsure.addAll(left.keySet());
        unsure.addAll(right.keySet());
      }
    }
    found.forEach(known::putIfAbsent);
    return true;
  }

  boolean isZero(String index) {
    return known.getOrDefault(index, 1L) == 0;
  }
}
