package jcollect.analysis.nest;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.analysis.parse.CountedFor;
import jcollect.analysis.parse.Designator;
import jcollect.analysis.parse.Excerpt;
import jcollect.analysis.parse.Node;
import jcollect.analysis.parse.Words;
import jcollect.analysis.source.Outline;
import jcollect.analysis.source.Syntax;

/** Spells out what hides an element in a nest: the macros of its own file, and references. */
final class Shorthands {
  private static final int MOST_ROUNDS = 12;
  private static final int MOST_CHARACTERS = 1 << 18;

  /** Brackets that a macro has around its parameter are not needed around these. */
  private static final String[] ATOMS = {"identifier", "number_literal", "subscript_expression"};

  private static final Pattern DEFINITION = Pattern.compile("\\s*+#\\s*+define\\s++(\\w++)");
  private static final Pattern BRACKETED_NAME = Pattern.compile("(?<![\\w)\\]])\\((\\w++)\\)");

  /** The parameters are absent for a plain name. */
  private record Macro(Optional<List<String>> parameters, String text) {}

  private final Outline outline;
  private final Map<String, Integer> linesOfMacros = new HashMap<>();
  private final Map<String, Optional<Macro>> macros = new HashMap<>();

  /** Takes the line above which macros are defined. */
  Shorthands(Outline outline, int below) {
    this.outline = outline;
    for (int line = 1; line < below; line++) {
      Matcher definition = DEFINITION.matcher(outline.text(line));
      if (definition.lookingAt() && !outline.isLeftOut(line)) {
        linesOfMacros.put(definition.group(1), line);
      }
    }
  }

  private Optional<Macro> macro(String name) {
    return Optional.ofNullable(linesOfMacros.get(name))
        .flatMap(line -> macros.computeIfAbsent(name, unread -> read(line)));
  }

  /** One that stands for a number stays a name. */
  private Optional<Macro> read(int first) {
    StringBuilder whole = new StringBuilder(outline.text(first));
    for (int line = first;
        outline.text(line).endsWith("\\") && whole.length() < MOST_CHARACTERS;
        line++) {
      whole.replace(whole.length() - 1, whole.length(), " " + outline.text(line + 1));
    }
    Node definition = Excerpt.ofDefinition(whole.toString().replaceAll("/\\*.*?\\*/|/[/*].*", " "));
    Optional<List<String>> parameters =
        definition.find("parameters").map(list -> list.parts().stream().map(Node::text).toList());
    String text = definition.find("value").map(Node::line).orElse("");
    return Optional.of(new Macro(parameters, text))
        .filter(any -> parameters.isPresent() || text.matches(".*\\w ?[\\[(].*"));
  }

  /** Empty if that does not end. The heads of loops stay as they are, since advice quotes them. */
  Optional<Excerpt> spelledOut(Excerpt written) {
    Excerpt excerpt = written;
    for (int round = 0;
        round < MOST_ROUNDS && excerpt.root.text().length() < MOST_CHARACTERS;
        round++) {
      Map<Node, String> replacements = new LinkedHashMap<>();
      find(excerpt.root, new HashMap<>(), excerpt.syntax, replacements);
      if (replacements.isEmpty()) {
        return Optional.of(excerpt);
      }
      excerpt = excerpt.replacing(replacements);
    }
    return Optional.empty();
  }

  /** Takes what the references in scope stand for. */
  private void find(
      Node node, Map<String, String> references, Syntax syntax, Map<Node, String> found) {
    Optional<String> meaning = meaningOf(node, references, syntax);
    if (meaning.isPresent()) {
      found.put(node, meaning.get());
    } else if (node.is("declaration")
        && node.all("declarator").stream().allMatch(Shorthands::isReference)) {
      for (Node each : node.all("declarator")) {
        references.put(
            each.part(0).part(0).text(),
            new Words(false).substitute(each.get("value").line(), references));
      }
      found.put(node, ";");
    } else if (node.is("for_statement") && CountedFor.of(node).isPresent()) {
      find(node.get("body"), references, syntax, found);
    } else if (!node.is("loop_control_expression")) {
      Map<String, String> own =
          node.is("compound_statement") ? new HashMap<>(references) : references;
      node.parts().forEach(part -> find(part, own, syntax, found));
    }
  }

  private static boolean isReference(Node declarator) {
    return declarator.is("init_declarator")
        && declarator.has("=")
        && declarator.part(0).is("reference_declarator")
        && declarator.part(0).part(0).is("identifier")
        && Designator.of(declarator.get("value"), Syntax.C).isPresent();
  }

  private Optional<String> meaningOf(Node node, Map<String, String> references, Syntax syntax) {
    if (node.is("identifier")) {
      return Optional.ofNullable(references.get(node.text()))
          .or(
              () ->
                  macro(node.text()).filter(macro -> macro.parameters.isEmpty()).map(Macro::text));
    }
    Macro macro =
        node.is("call_expression") && node.parts().size() == 2
            ? macro(node.part(0).text()).orElse(null)
            : null;
    if (macro == null
        || macro.parameters.isEmpty()
        || macro.parameters.get().size() != node.part(1).parts().size()) {
      return Optional.empty();
    }
    Map<String, String> arguments = new HashMap<>();
    Set<String> atoms = new HashSet<>();
    for (int i = 0; i < macro.parameters.get().size(); i++) {
      Node argument = node.part(1).part(i);
      arguments.put(
          syntax.key(macro.parameters.get().get(i)),
          new Words(false).substitute(argument.line(), references));
      if (argument.is(ATOMS)) {
        atoms.add(macro.parameters.get().get(i));
      }
    }
    String text =
        BRACKETED_NAME
            .matcher(macro.text)
            .replaceAll(name -> atoms.contains(name.group(1)) ? "$1" : "$0");
    return Optional.of(new Words(syntax == Syntax.FORTRAN).substitute(text, arguments));
  }
}
