package jcollect.analysis.nest;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.loops.Poly;
import jcollect.analysis.parse.Designator;
import jcollect.analysis.parse.Node;
import jcollect.analysis.source.Syntax;

/**
 * A subscript, or a loop's bound.
 *
 * @param key its text without blanks, for comparing
 * @param sum its value, if that is a polynomial of variables
 * @param names the variables in it, and their fields
 * @param isIndirect whether it has an element or a call in it
 */
record Index(String key, Optional<Poly> sum, Set<String> names, boolean isIndirect) {
  private static final int MOST_TERMS = 32;

  static Index of(Node node, Syntax syntax) {
    List<Designator> places = new ArrayList<>();
    findDesignators(node, syntax, places);
    Optional<Poly> sum;
    try {
      sum = sumOf(node, syntax);
    } catch (ArithmeticException e) {
      sum = Optional.empty();
    }
    return new Index(
        syntax.key(node.bare()),
        sum,
        places.stream()
            .flatMap(place -> Stream.of(place.root(), place.path()))
            .map(syntax::key)
            .collect(Collectors.toSet()),
        places.stream().anyMatch(place -> !place.isWhole()));
  }

  private static void findDesignators(Node node, Syntax syntax, List<Designator> places) {
    Optional<Designator> place = Designator.of(node, syntax);
    place.ifPresent(places::add);
    place
        .map(Designator::subscripts)
        .orElseGet(node::parts)
        .forEach(part -> findDesignators(part, syntax, places));
  }

  private static Optional<Poly> sumOf(Node given, Syntax syntax) {
    Node node = given.withoutBrackets();
    String operator = node.find("operator").map(Node::text).orElse("");
    if (node.is("number_literal")) {
      return Optional.of(node.text().replaceFirst("[uUlL]+$", ""))
          .filter(digits -> digits.matches("[-+]?(0|[1-9]\\d{0,6})"))
          .map(digits -> Poly.of(Long.parseLong(digits)));
    } else if (node.is("binary_expression", "math_expression") && operator.matches("[-+*]")) {
      return sumOf(node.get("left"), syntax)
          .flatMap(
              left ->
                  sumOf(node.get("right"), syntax).flatMap(right -> join(left, operator, right)));
    } else if (node.is("unary_expression") && operator.matches("[-+]")) {
      return sumOf(node.get("argument"), syntax).flatMap(value -> join(Poly.ZERO, operator, value));
    } else if (node.is("cast_expression")) {
      return sumOf(node.get("value"), syntax)
          .filter(any -> node.get("type").bare().matches("(unsigned|long|int|(std::)?\\w+_t)+"));
    }
    return Designator.of(node, syntax)
        .filter(place -> place.isWhole() && place.path().equals(node.bare()))
        .map(place -> Poly.of(syntax.key(place.path())));
  }

  private static Optional<Poly> join(Poly left, String operator, Poly right) {
    Poly joined =
        switch (operator) {
          case "+" -> left.plus(right);
          case "-" -> left.minus(right);
          default -> left.times(right);
        };
    return Optional.of(joined).filter(any -> joined.terms().size() <= MOST_TERMS);
  }

  /** With other names for some variables, as far as its sum goes. */
  Index renamed(Map<String, String> others) {
    return new Index(
        key,
        sum.map(own -> own.renamed(name -> others.getOrDefault(name, name))),
        names,
        isIndirect);
  }
}
