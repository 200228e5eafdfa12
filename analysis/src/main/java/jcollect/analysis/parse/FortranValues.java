package jcollect.analysis.parse;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.loops.Effects;
import jcollect.analysis.loops.Expr;
import jcollect.analysis.loops.Expr.Element;
import jcollect.analysis.loops.Expr.Operation;
import jcollect.analysis.loops.Expr.Reach;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.loops.Variable;
import jcollect.analysis.parse.FortranScopes.Entity;
import jcollect.analysis.source.FortranText;
import jcollect.analysis.source.Syntax;
import org.treesitter.TSLanguage;
import org.treesitter.TreeSitterFortran;

/** Reads the expressions and the simple statements of Fortran. */
final class FortranValues {
  private final FortranScopes scopes;
  private final TSLanguage language = new TreeSitterFortran();
  private final Map<Entity, Variable> variables = new HashMap<>();
  private final Map<Variable, Entity> entities = new HashMap<>();

  FortranValues(FortranScopes scopes) {
    this.scopes = scopes;
  }

  Entity entityOf(Variable variable) {
    return requireNonNull(entities.get(variable));
  }

  Node parse(String expression) {
    Node tree = Node.parse(language, "program p\nv = " + expression + "\nend program\n");
    return tree.descendants()
        .filter(node -> node.is("assignment_statement") && !tree.hasError())
        .findFirst()
        .orElseThrow(() -> Unsupported.because("", expression, " cannot be parsed"))
        .get("right");
  }

  private static String key(Node name) {
    return Syntax.FORTRAN.key(name.text());
  }

  private Variable variable(Entity entity, String spelling) {
    Variable known = variables.get(entity);
    if (known == null) {
      Pattern word = Pattern.compile("(?i)(?<!\\w)" + entity.name + "(?!\\w)");
      boolean isLocal =
          !entity.is("dummy", "common", "save", "target", "pointer", "allocatable")
              && !entity.scope.text().matches("(sub)?module(?!subroutine|function|procedure).*")
              && !scopes.savesAll(entity.scope)
              && entity.scope.children.stream()
                  .filter(each -> each.kind == Construct.Kind.UNIT)
                  .flatMap(Construct::all)
                  .filter(each -> word.matcher(each.statement.written()).find())
                  .noneMatch(each -> scopes.find(entity.name, each).equals(Optional.of(entity)));
      known =
          new Variable(
              spelling,
              entity.name,
              entity.type.replace("doublep", "double p").replace("doublec", "double c"),
              isLocal);
      variables.put(entity, known);
      entities.put(known, entity);
    }
    return known;
  }

  /** The names on the way to an element, each with its subscripts. */
  private static void steps(Node node, List<Node> names, List<List<Node>> subscripts) {
    if (node.is("call_expression")
        && node.parts().size() == 2
        && !node.part(0).is("call_expression")) {
      steps(node.part(0), names, subscripts);
      subscripts.set(subscripts.size() - 1, node.part(1).parts());
      return;
    } else if (node.is("derived_type_member_expression")) {
      steps(node.part(0), names, subscripts);
    } else if (!node.text().matches("[A-Za-z]\\w*")) {
      throw node.unknown();
    }
    names.add(node.is("derived_type_member_expression") ? node.part(1) : node);
    subscripts.add(List.of());
  }

  Element element(Node node, Construct at) {
    List<Node> names = new ArrayList<>();
    List<List<Node>> given = new ArrayList<>();
    steps(node, names, given);
    Entity root = scopes.variable(key(names.get(0)), at);
    Entity entity = root;
    StringBuilder pattern = new StringBuilder();
    List<Expr> subscripts = new ArrayList<>();
    String block = root.name;
    int rows = 0;
    Reach reach = !root.is("dummy") ? Reach.OWN : root.is("target") ? Reach.PASSED : Reach.PROMISED;
    for (int step = 0; step < names.size(); step++) {
      if (step > 0) {
        entity = scopes.component(entity, key(names.get(step))).orElseThrow(() -> notPlain(node));
      }
      pattern.append(step > 0 ? "%" : "").append(entity.name);
      List<Node> own = given.get(step);
      if (entity.is("equivalence")) {
        throw Unsupported.because(
            "", entity.name, " may share its storage, by EQUIVALENCE or the like");
      } else if (entity.rank == 0 && !own.isEmpty()) {
        throw Unsupported.because("it calls ", names.get(step).text(), "");
      } else if (entity.rank != own.size() || entity.is("volatile", "asynchronous", "external")) {
        throw notPlain(node);
      } else if (entity.is("pointer")) {
        block = pattern.toString();
        rows = subscripts.size();
        reach = Reach.POINTED;
      } else if (entity.is("allocatable") && step > 0) {
        block = pattern.toString();
        rows = subscripts.size();
      }
      int last = subscripts.size() + own.size() - 1;
      if (!own.isEmpty()) {
        pattern.append(
            IntStream.range(0, own.size())
                .mapToObj(each -> "{" + (last - each) + "}")
                .collect(Collectors.joining(",", "(", ")")));
      }
      for (int each = own.size() - 1; each >= 0; each--) {
        subscripts.add(value(own.get(each), at));
      }
    }
    if (!entity.type.matches("(integer|real|double|complex|logical).*")) {
      throw notPlain(node);
    }
    boolean isWhole = entity.type.startsWith("integer");
    int bytes =
        entity.type.matches("\\D*[12]\\)?") && isWhole
            ? 1
            : entity.type.matches("integer|logical|real|\\D*4\\)?") ? 4 : 8;
    return new Element(
        variable(root, names.get(0).text()),
        pattern.toString(),
        subscripts,
        block,
        rows,
        reach,
        isWhole ? Expr.Kind.SIGNED : Expr.Kind.REAL,
        bytes,
        node.bare().toLowerCase(Locale.ROOT));
  }

  private static Unsupported notPlain(Node node) {
    return Unsupported.because("", node.text(), " is not known to be a plain number");
  }

  Expr value(Node given, Construct at) {
    Node node = given.withoutBrackets();
    String text = node.bare().toLowerCase(Locale.ROOT);
    if (node.is("number_literal") && text.matches("\\d{1,15}")) {
      return new Expr.Whole(Long.parseLong(text));
    } else if (node.is("number_literal", "boolean_literal")) {
      return new Operation("", List.of(), text.matches("\\d++_\\w++"), text);
    } else if (node.is("call_expression", "derived_type_member_expression")
        && text.matches("[-+].*")) {
      // The grammar takes the sign for a part of the array's name.
      Expr operand = value(parse(text.substring(1)), at);
      return new Operation(text.substring(0, 1), List.of(operand), operand.isWhole(), text);
    } else if (node.is(
        "math_expression",
        "unary_expression",
        "relational_expression",
        "logical_expression",
        "complex_literal")) {
      List<Expr> operands = node.parts().stream().map(each -> value(each, at)).toList();
      boolean isWhole =
          node.is("math_expression", "unary_expression")
              && operands.stream().allMatch(Expr::isWhole);
      String operator = node.find("operator").map(Node::text).orElse("");

      return new Operation(operator, operands, isWhole, text);
    } else if (node.is("call_expression") && node.part(0).text().matches("\\w++")) {
      Optional<Entity> declared = scopes.find(key(node.part(0)), at);
      if (declared.stream()
          .allMatch(
              each -> each.rank == 0 && !each.is("external", "dummy") && each.type.isEmpty())) {
        return intrinsic(node, at, text);
      }
    } else if (node.is("identifier")
        && scopes.variable(text, at).is("parameter")
        && scopes.variable(text, at).rank == 0) {
      return new Operation(
          "", List.of(), scopes.variable(text, at).type.startsWith("integer"), text);
    }
    return element(node, at);
  }

  private Expr intrinsic(Node call, Construct at, String text) {
    String name = key(call.part(0));
    List<Node> arguments = call.part(1).parts();
    boolean isRedefined =
        at.ancestors()
            .flatMap(each -> each.children.stream())
            .anyMatch(
                each ->
                    each.text().startsWith(name + "(") && FortranText.assignment(each.text()) > 0);
    if (name.matches("size|[lu]bound")
        && arguments.size() == 2
        && text.matches("\\w++\\([\\w%]++,(dim=)?\\d\\)")
        && !isRedefined) {
      return new Operation("", List.of(), true, text);
    } else if (name.equals("size") && text.matches("size\\([\\w%]++\\)") && !isRedefined) {
      return new Operation("", List.of(), true, text);
    } else if (isRedefined
        || !name.matches(Intrinsics.WHOLE + "|" + Intrinsics.GENERIC + "|" + Intrinsics.REAL)) {
      throw Unsupported.because("it calls ", call.part(0).text(), "");
    }
    List<Expr> operands =
        arguments.stream()
            .filter(each -> !key(each).matches("kind\\s*[=(].*"))
            .map(each -> value(each, at))
            .toList();
    boolean isWhole =
        (name.matches(Intrinsics.WHOLE) && !name.matches("dn?int"))
            || (name.matches(Intrinsics.GENERIC) && operands.stream().allMatch(Expr::isWhole));
    return new Operation(name.replaceFirst("0$", ""), operands, isWhole, text);
  }

  /** Adds what a statement without loops does. */
  void perform(Construct statement, Effects effects) {
    if (statement.kind == Construct.Kind.IF) {
      branches(statement, statement.children, effects);

    } else {
      perform(statement.statement.written(), statement, effects);
    }
  }

  /** Takes what opens a branch, and all that follows it in its construct. */
  private void branches(Construct opening, List<Construct> rest, Effects effects) {
    int next = (int) rest.stream().takeWhile(each -> !each.isBranch() && !each.isEnd()).count();
    Runnable own = () -> rest.subList(0, next).forEach(each -> perform(each, effects));
    if (!opening.text().contains("(")) {
      own.run();
      return;
    }
    effects.read(condition(opening.statement.written(), opening));
    effects.either(
        own,
        () -> {
          if (next < rest.size() && rest.get(next).isBranch()) {
            branches(rest.get(next), rest.subList(next + 1, rest.size()), effects);
          }
        });
  }

  private Expr condition(String text, Construct at) {
    return value(parse(text.substring(text.indexOf('('), FortranText.find(text, ')', 0) + 1)), at);
  }

  private void perform(String text, Construct at, Effects effects) {
    String bare = text.replace(" ", "").toLowerCase(Locale.ROOT);
    if (FortranText.assignment(bare) > 0) {
      int equals = FortranText.find(text, '=', 0);
      effects.assign(
          element(parse(text.substring(0, equals)), at),
          "",
          value(parse(text.substring(equals + 1)), at));
    } else if (bare.startsWith("if(") && FortranText.find(text, ')', 0) > 0) {
      effects.read(condition(text, at));
      effects.either(() -> perform(FortranText.afterBrackets(text), at, effects), () -> {});
    } else if (bare.matches("(exit|cycle|goto|return|stop|errorstop).*")) {
      throw Unsupported.because("it can leave early, by ", text, "");
    } else if (!bare.equals("continue")) {
      throw Unsupported.because("it has ", text, "");
    }
  }
}
