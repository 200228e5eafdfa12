package jcollect.analysis.nest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.analysis.naming.Brackets;
import org.jspecify.annotations.Nullable;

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

  private static final int LONGEST = 160;
  private static final int MOST_TERMS = 32;
  private static final Pattern CAST =
      Pattern.compile("\\((?:(?:unsigned|long|int|(?:std::)?\\w+_t) ?)++\\)");
  private static final Pattern ATOM =
      Pattern.compile("(\\d{1,7})[uUlL]*+|[A-Za-z_]\\w*+(?:(?:\\.|->|%)[A-Za-z_]\\w*+)*+");

  /**
   * Empty for anything but such a sum.
   *
   * @param changing the other variables whose values change in the nest
   */
  static Optional<Subscript> of(String text, Set<String> indexes, Set<String> changing) {
    Map<List<String>, Long> terms =
        text.length() > LONGEST ? null : sum(CAST.matcher(text).replaceAll("").replace(" ", ""));
    if (terms == null) {
      return Optional.empty();
    }
    Map<String, Map<String, Long>> dimensions = new TreeMap<>();
    boolean literalRows = false;
    for (Map.Entry<List<String>, Long> term : terms.entrySet()) {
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

  /** The coefficient of each product of names; null if it is no polynomial. */
  private static @Nullable Map<List<String>, Long> sum(String text) {
    Map<List<String>, Long> sum = new HashMap<>();
    Map<List<String>, Long> product = Map.of(List.of(), 1L);
    boolean wantsFactor = true;
    for (int at = 0; at <= text.length(); ) {
      char c = at < text.length() ? text.charAt(at) : '+';
      Matcher atom = ATOM.matcher(text).region(at, text.length());
      Map<List<String>, Long> factor = Map.of(List.of(), c == '-' ? -1L : 1L);
      if (c == '+' || c == '-' || (c == '*' && !wantsFactor)) {
        if (c != '*' && !wantsFactor) {
          product.forEach((names, coefficient) -> sum.merge(names, coefficient, Long::sum));
          product = Map.of(List.of(), 1L);
        }
        wantsFactor = true;
        at++;
      } else if (wantsFactor && c == '(') {
        int end = Brackets.after(text, at);
        factor = sum(text.substring(at + 1, Math.max(at + 1, end - 1)));
        wantsFactor = false;
        at = end;
      } else if (wantsFactor && atom.lookingAt()) {
        factor =
            atom.group(1) == null
                ? Map.of(List.of(atom.group()), 1L)
                : Map.of(List.of(), Long.parseLong(atom.group(1)));
        wantsFactor = false;
        at = atom.end();
      } else {
        return null;
      }
      if (factor == null || factor.size() * product.size() > MOST_TERMS) {
        return null;
      }
      product = times(product, factor);
    }
    sum.values().removeIf(coefficient -> coefficient == 0);
    return sum;
  }

  private static Map<List<String>, Long> times(
      Map<List<String>, Long> a, Map<List<String>, Long> b) {
    Map<List<String>, Long> product = new HashMap<>();
    a.forEach(
        (left, x) ->
            b.forEach(
                (right, y) ->
                    product.merge(
                        Stream.concat(left.stream(), right.stream()).sorted().toList(),
                        x * y,
                        Long::sum)));
    return product;
  }
}
