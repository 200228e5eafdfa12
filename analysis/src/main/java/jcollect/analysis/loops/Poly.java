package jcollect.analysis.loops;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A polynomial with whole coefficients. A symbol is a loop's index, or the text of something that
 * the nest does not change. Overflow throws {@link ArithmeticException}.
 *
 * @param terms by their sorted symbols; none is 0
 */
public record Poly(Map<List<String>, Long> terms) {
  public static final Poly ZERO = new Poly(Map.of());

  public static Poly of(long constant) {
    return term(List.of(), constant);
  }

  public static Poly of(String symbol) {
    return term(List.of(symbol), 1);
  }

  static Poly term(List<String> symbols, long coefficient) {
    return coefficient == 0 ? ZERO : new Poly(Map.of(symbols, coefficient));
  }

  public Poly plus(Poly other) {
    Map<List<String>, Long> sum = new LinkedHashMap<>(terms);
    other.terms.forEach((symbols, factor) -> sum.merge(symbols, factor, Math::addExact));
    sum.values().removeIf(factor -> factor == 0);
    return new Poly(sum);
  }

  public Poly plus(long constant) {
    return plus(of(constant));
  }

  public Poly minus(Poly other) {
    return plus(other.times(-1));
  }

  public Poly times(long factor) {
    return times(of(factor));
  }

  public Poly times(Poly other) {
    Poly product = ZERO;
    for (Map.Entry<List<String>, Long> own : terms.entrySet()) {
      for (Map.Entry<List<String>, Long> its : other.terms.entrySet()) {
        product =
            product.plus(
                term(
                    Stream.concat(own.getKey().stream(), its.getKey().stream()).sorted().toList(),
                    Math.multiplyExact(own.getValue(), its.getValue())));
      }
    }
    return product;
  }

  public long constant() {
    return terms.getOrDefault(List.<String>of(), 0L);
  }

  public boolean isConstant() {
    return terms.keySet().stream().allMatch(List::isEmpty);
  }

  /** That of the symbol alone. */
  public long coefficient(String symbol) {
    return terms.getOrDefault(List.of(symbol), 0L);
  }

  public boolean mentions(String symbol) {
    return terms.keySet().stream().anyMatch(symbols -> symbols.contains(symbol));
  }

  /** Whether these symbols are multiplied by constants alone. */
  public boolean isLinearIn(Set<String> indexes) {
    return terms.keySet().stream()
        .allMatch(symbols -> symbols.size() < 2 || Collections.disjoint(symbols, indexes));
  }

  /** The terms that have any of these symbols. */
  public Poly partIn(Set<String> indexes) {
    Map<List<String>, Long> part = new LinkedHashMap<>(terms);
    part.keySet().removeIf(symbols -> Collections.disjoint(symbols, indexes));
    return new Poly(part);
  }

  /** The same in another iteration, whose indexes have a mark. */
  Poly marked(Set<String> indexes, String mark) {
    return renamed(symbol -> indexes.contains(symbol) ? symbol + mark : symbol);
  }

  public Poly renamed(UnaryOperator<String> name) {
    Poly all = ZERO;
    for (Map.Entry<List<String>, Long> each : terms.entrySet()) {
      List<String> symbols = each.getKey().stream().map(name).sorted().toList();
      all = all.plus(term(symbols, each.getValue()));
    }
    return all;
  }

  /** As source, which C and Fortran write alike: what is added comes first, and a number last. */
  public String text(UnaryOperator<String> spelling) {
    List<Map.Entry<List<String>, Long>> sorted = new ArrayList<>(terms.entrySet());
    sorted.sort(Comparator.comparingInt(each -> each.getKey().isEmpty() ? 1 : 0));
    sorted.stream()
        .filter(each -> each.getValue() > 0)
        .findFirst()
        .ifPresent(
            first -> {
              sorted.remove(first);
              sorted.add(0, first);
            });
    StringBuilder text = new StringBuilder();
    for (Map.Entry<List<String>, Long> each : sorted) {
      List<String> factors = new ArrayList<>(each.getKey().stream().map(spelling).toList());
      if (Math.abs(each.getValue()) != 1 || factors.isEmpty()) {
        factors.add(0, Long.toString(Math.abs(each.getValue())));
      }
      boolean isAdded = each.getValue() > 0;
      text.append(text.isEmpty() ? (isAdded ? "" : "-") : isAdded ? " + " : " - ");
      text.append(String.join(" * ", factors));
    }
    return text.isEmpty() ? "0" : text.toString();
  }
}
