package jcollect.analysis.parse;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The parts of {@code for (i = first; i test last; update)}. */
public record CountedFor(Node index, Node first, String test, Node last, Node update) {
  /** Empty for any other loop. */
  public static Optional<CountedFor> of(Node loop) {
    if (!loop.is("for_statement")
        || Stream.of("initializer", "condition", "update")
            .anyMatch(part -> loop.find(part).filter(node -> !node.hasError()).isEmpty())) {
      return Optional.empty();
    }
    Node start = loop.get("initializer");
    Node test = loop.get("condition").withoutBrackets();
    List<Node> declared = start.all("declarator");
    boolean declares = declared.size() == 1 && declared.get(0).is("init_declarator");
    if (!(declares || (start.is("assignment_expression") && start.has("=")))
        || !test.is("binary_expression")) {
      return Optional.empty();
    }
    Node index = declares ? declared.get(0).get("declarator") : start.get("left");
    Node first = declares ? declared.get(0).get("value") : start.get("right");
    String operator = test.get("operator").text();
    return index.is("identifier")
            && operator.matches("[<>]=?|!=")
            && test.get("left").withoutBrackets().text().equals(index.text())
        ? Optional.of(new CountedFor(index, first, operator, test.get("right"), loop.get("update")))
        : Optional.empty();
  }

  /** What the update adds, as written: {@code 1}, {@code -1}, {@code tile}. */
  public Optional<String> step() {
    if (!update.is("update_expression", "assignment_expression") || !isIndex(update.part(0))) {
      return Optional.empty();
    } else if (update.is("update_expression")) {
      return Optional.of(update.has("++") ? "1" : "-1");
    }
    Node value = update.get("right").withoutBrackets();
    if (update.has("+=") || update.has("-=")) {
      return Optional.of(signed(update.has("-="), value));
    }
    return update.has("=")
            && value.is("binary_expression")
            && isIndex(value.get("left"))
            && (value.has("+") || value.has("-"))
        ? Optional.of(signed(value.has("-"), value.get("right").withoutBrackets()))
        : Optional.empty();
  }

  private boolean isIndex(Node node) {
    return node.text().equals(index.text());
  }

  private static String signed(boolean isTaken, Node size) {
    return !isTaken
        ? size.line()
        : size.line().startsWith("-") ? "0 - " + size.line() : "-" + size.line();
  }
}
