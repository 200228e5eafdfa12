package jcollect.analysis.nest;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.Designator;
import jcollect.analysis.parse.Excerpt;
import jcollect.analysis.parse.Intrinsics;
import jcollect.analysis.parse.Node;
import jcollect.analysis.source.Outline;
import jcollect.analysis.source.Syntax;

/** What some lines of source read and write, in the order in which they do. */
final class Body {
  /** Beyond these, nothing is made of the text. */
  private static final int MOST_LINES = 600;

  private static final int MOST_REFERENCES = 3000;

  private static final Pattern MATHEMATICAL =
      Pattern.compile(
          "(?i)(?:std::)?(?:f?(?:abs|min|max|ma|mod)|sqrt?|cbrt|pow|exp|log|a?(?:sin|cos|tan)h?|floor|ceil|static_cast<.*)[fl]?|.*\\.size");
  private static final Pattern MACRO = Pattern.compile("[A-Z_][A-Z\\d_]{2,}");
  private static final Pattern EXTREME = Pattern.compile("(?i)[\\w:]*m(?:ax|in)\\w?");

  final List<Reference> references = new ArrayList<>();

  /** Of the loops that count, by their lines. */
  final Map<Integer, List<Header>> headers = new HashMap<>();

  /** The lines at which a branch begins. */
  final List<Integer> branches = new ArrayList<>();

  private final Syntax syntax;
  private boolean plain;
  private int statements;
  private int line;

  Body(Outline outline, String file, int first, int last) {
    syntax = outline.syntax();
    try {
      if (last - first < MOST_LINES) {
        Excerpt written = Excerpt.ofBody(outline, file, first, last);
        Optional<Excerpt> spelledOut = new Shorthands(outline, first).spelledOut(written);
        Excerpt excerpt = spelledOut.orElse(written);
        plain = spelledOut.isPresent() && !excerpt.root.hasError();
        excerpt.statements().forEach(each -> statement(each, excerpt));
      }
    } catch (Unsupported e) {
      plain = false;
    }
    Set<String> written = written();
    plain &=
        references.stream()
            .noneMatch(each -> each.isCalled() && !written.contains(each.name()) && !isPure(each));
  }

  /** A macro from another file that takes an index probably stands for an element. */
  private boolean isPure(Reference call) {
    return MATHEMATICAL.matcher(call.name()).matches()
        || (MACRO.matcher(call.name()).matches()
            && call.subscripts().stream()
                .noneMatch(
                    argument ->
                        !argument.isIndirect()
                            && !Collections.disjoint(argument.names(), indexes())));
  }

  /** Whether its references are all that it does: it has no calls, jumps or input and output. */
  boolean isPlain() {
    return plain;
  }

  /** The heads of loops and branches count. */
  int statements() {
    return statements;
  }

  Set<String> indexes() {
    return headers.values().stream()
        .flatMap(List::stream)
        .map(Header::key)
        .collect(Collectors.toSet());
  }

  Set<String> written() {
    return references.stream()
        .filter(Reference::writes)
        .map(Reference::name)
        .collect(Collectors.toSet());
  }

  private void statement(Node node, Excerpt excerpt) {
    Stream<Node> within = node.parts().stream();
    if (node.is("compound_statement", "else_clause", "attributed_statement")) {
      within.forEach(each -> statement(each, excerpt));
      return;
    } else if (node.type.startsWith("end_")
        || node.is("block_label_start_expression", "block_label", "attribute_declaration")
        || node.line().matches("(?i)(continue|cycle)?( \\w+)?;?")) {
      return;
    }
    statements++;
    line = excerpt.lineOf(node);
    Optional<Header> header =
        node.is("for_statement", "do_loop_statement", "do_label_statement")
            ? Header.of(node, syntax)
            : Optional.empty();
    if (header.isPresent()) {
      headers.computeIfAbsent(line, unseen -> new ArrayList<>()).add(header.get());
      within
          .filter(
              each ->
                  syntax == Syntax.C
                      ? each.isField("body")
                      : !each.is("loop_control_expression", "statement_label_reference"))
          .forEach(each -> statement(each, excerpt));
    } else if (node.is("declaration")) {
      node.all("declarator").stream()
          .filter(each -> each.is("init_declarator"))
          .forEach(this::initialise);
    } else if (node.is("expression_statement")) {
      within.forEach(each -> effect(each, excerpt));
    } else if (node.is("assignment_statement")) {
      assign(node);
    } else {
      boolean isBranch = node.is("if_statement", "elseif_clause");
      plain &= isBranch;
      if (isBranch) {
        branches.add(line);
      }
      parts(node, excerpt);
    }
  }

  /** Of what has no rule of its own. */
  private void parts(Node node, Excerpt excerpt) {
    for (Node part : node.parts()) {
      if (part.type.endsWith("statement")
          || part.is("declaration", "else_clause", "elseif_clause")) {
        statement(part, excerpt);
      } else if (part.descendants().anyMatch(each -> each.type.endsWith("statement"))) {
        parts(part, excerpt);
      } else {
        read(part);
      }
    }
  }

  private void effect(Node node, Excerpt excerpt) {
    if (node.is("comma_expression")) {
      node.parts().forEach(each -> effect(each, excerpt));
    } else if (node.is("assignment_expression")) {
      assign(node);
    } else if (node.is("update_expression")) {
      use(node.part(0), Reference.Use.ACCUMULATE);
    } else {
      plain = false;
      parts(node.parent().orElseThrow(), excerpt);
    }
  }

  private void initialise(Node declarator) {
    read(declarator.get("value"));
    plain &= !declarator.part(0).is("reference_declarator");
    declarator.part(0).declared().ifPresent(name -> use(name, Reference.Use.DECLARE));
  }

  private void assign(Node assignment) {
    Node target = assignment.get("left");
    Node value = assignment.get("right");
    List<Node> rest =
        assignment.has("=") ? accumulated(target, value.withoutBrackets()) : List.of();
    if (!rest.isEmpty()) {
      rest.forEach(this::read);
    } else if (value.is("assignment_expression")) {
      assign(value);
    } else {
      read(value);
    }
    if (!rest.isEmpty()
        || Stream.of("+=", "-=", "*=", "|=", "&=", "^=").anyMatch(assignment::has)) {
      use(target, Reference.Use.ACCUMULATE);
    } else {
      if (!assignment.has("=")) {
        read(target);
      }
      use(target, Reference.Use.WRITE);
    }
  }

  /** What joins the target in {@code s = s + a - b} or {@code s = max(s, a)}; else empty. */
  private List<Node> accumulated(Node target, Node value) {
    List<Node> added = new ArrayList<>();
    List<Node> taken = new ArrayList<>();
    if (value.is("call_expression") && EXTREME.matcher(value.part(0).bare()).matches()) {
      added.addAll(value.part(1).parts());
    } else {
      Node left = value;
      for (;
          left.is("binary_expression", "math_expression") && (left.has("+") || left.has("-"));
          left = left.get("left")) {
        (left.has("+") ? added : taken).add(0, left.get("right"));
      }
      added.add(0, left);
    }
    String own = syntax.key(target.withoutBrackets().bare());
    Optional<Node> self =
        added.stream()
            .filter(each -> syntax.key(each.withoutBrackets().bare()).equals(own))
            .findFirst();
    self.ifPresent(added::remove);
    added.addAll(taken);
    added.sort(Comparator.comparingInt(each -> each.start));
    return self.isPresent() ? added : List.of();
  }

  private void read(Node node) {
    if (node.is("assignment_expression")) {
      plain = false;
      assign(node);
    } else if (node.is("update_expression")) {
      plain = false;
      use(node.part(0), Reference.Use.ACCUMULATE);
    } else if (!node.is("sizeof_expression", "type_descriptor")) {
      use(node, Reference.Use.READ);
    }
  }

  private void use(Node node, Reference.Use use) {
    Optional<Designator> place = Designator.of(node, syntax);
    if (references.size() >= MOST_REFERENCES) {
      throw new Unsupported("it has too many references");
    } else if (place.isEmpty()) {
      plain &=
          use == Reference.Use.READ
              && !node.is("pointer_expression", "new_expression", "lambda_expression");
      node.parts().forEach(this::read);
      return;
    }
    plain &=
        !place.get().isWrapped()
            && (use == Reference.Use.READ || !node.withoutBrackets().is("pointer_expression"));
    place.get().subscripts().stream()
        .sorted(Comparator.comparingInt(each -> each.start))
        .forEach(this::read);
    if (use != Reference.Use.READ || syntax == Syntax.C || !Intrinsics.isOne(place.get())) {
      references.add(
          new Reference(
              place.get(),
              node.withoutBrackets().line().replaceFirst("^[-+] ?", ""),
              syntax,
              use,
              line,
              statements));
    }
  }
}
