package jcollect.analysis.nest;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A subscript as a sum of loop indexes, in one or more dimensions: {@code (i - 1) * n + j} is
 * {@code i - 1} in the dimension {@code n} and {@code j} in {@link #UNIT}.
 *
 * @param dimensions by what multiplies them: each index's coefficient, and the constant under ""
 */
record Subscript(Map<String, Map<String, Long>> dimensions) {
  static final String UNIT = "";

  /** A literal factor from this size on is the length of a row. */
  private static final int SHORTEST_ROW = 8;

  /**
   * Empty for anything but such a sum.
   *
   * @param changing the other variables whose values change in the nest
   */
  static Optional<Subscript> of(Index index, Set<String> indexes, Set<String> changing) {
    if (index.sum().isEmpty()) {
      return Optional.empty();
    }
    Map<String, Map<String, Long>> dimensions = new TreeMap<>();
    boolean literalRows = false;
    for (Map.Entry<List<String>, Long> term : index.sum().get().terms().entrySet()) {
      List<String> own = term.getKey().stream().filter(indexes::contains).toList();
      List<String> factors = new ArrayList<>(term.getKey());
      factors.removeAll(own);
      if (own.size() > 1 || factors.stream().anyMatch(changing::contains)) {
        return Optional.empty();
      }
      long coefficient = term.getValue();
      if (!own.isEmpty() && Math.abs(coefficient) >= SHORTEST_ROW) {
        literalRows = true;
        factors.add(Long.toString(Math.abs(coefficient)));
        coefficient = Long.signum(coefficient);
      }
      dimensions
          .computeIfAbsent(String.join("*", factors), unseen -> new TreeMap<>())
          .put(own.isEmpty() ? "" : own.get(0), coefficient);
    }
    long constant = dimensions.getOrDefault(UNIT, Map.of()).getOrDefault("", 0L);
    return literalRows && Math.abs(constant) >= SHORTEST_ROW
        ? Optional.empty()
        : Optional.of(new Subscript(dimensions));
  }

  Map<String, Long> in(String dimension) {
    return dimensions.getOrDefault(dimension, Map.of());
  }
}
