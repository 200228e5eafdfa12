package jcollect.analysis.naming;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import jcollect.analysis.parse.Designator;
import jcollect.analysis.parse.Node;
import jcollect.analysis.source.Syntax;

/** Finds the variables that get memory in a statement of C or C++. */
final class CTargets {
  private static final Pattern WITH_OUT_ARGUMENT = Pattern.compile(".*(memalign|[aA]lloc\\w*)");
  private static final Pattern GROWTH =
      Pattern.compile("resize|reserve|assign|push_back|push_front|emplace\\w*|insert|append|reset");
  private static final Pattern MACRO = Pattern.compile("[A-Z0-9_]*(ALLOC|DECL)[A-Z0-9_]*");
  private static final Pattern TYPE =
      Pattern.compile("char|short|int|long|float|double|unsigned|void|bool|\\w+_t");
  private static final Pattern NO_ALLOCATOR =
      Pattern.compile(
          "(std::)?(ato[ifl]|strto\\w+|strlen|\\w*printf|\\w*scanf|f?get\\w+|fread|fwrite|m(in|ax)(<.*>)?)");

  /** The first that finds any decides. */
  private static final List<Function<Node, Optional<String>>> RULES =
      List.of(
          CTargets::outArgument,
          CTargets::grown,
          CTargets::assigned,
          CTargets::inMacro,
          CTargets::constructed);

  private CTargets() {}

  static List<String> of(Node statement) {
    List<Node> nodes =
        statement.descendants().sorted(Comparator.comparingInt(node -> node.start)).toList();
    return RULES.stream()
        .map(rule -> nodes.stream().flatMap(node -> rule.apply(node).stream()).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** The target of {@code x = y}, which allocates if they are containers. */
  static List<String> ofCopy(Node statement) {
    return statement.parts().stream()
        .filter(
            each ->
                valueOf(each)
                    .flatMap(value -> Designator.of(value, Syntax.C))
                    .filter(place -> !place.isCalled())
                    .isPresent())
        .flatMap(each -> targetOf(each).stream())
        .toList();
  }

  static Node withoutCasts(Node given) {
    Node node = given.withoutBrackets();
    if (node.is("cast_expression")) {
      return withoutCasts(node.get("value"));
    }
    boolean isCast =
        node.is("call_expression")
            && node.part(1).parts().size() == 1
            && (node.part(0).is("parenthesized_expression")
                || node.part(0).bare().matches("\\w+_cast<.*"));
    return isCast ? withoutCasts(node.part(1).part(0)) : node;
  }

  private static Optional<String> pathOf(Node node) {
    return Designator.of(node, Syntax.C)
        .filter(place -> !place.isCalled())
        .map(place -> place.path().replaceFirst("^this->", ""));
  }

  private static Optional<Node> firstArgument(Node call, Pattern name) {
    return call.is("call_expression", "function_declarator")
            && name.matcher(call.part(0).bare()).matches()
        ? call.part(1).parts().stream().findFirst()
        : Optional.empty();
  }

  private static Optional<String> outArgument(Node call) {
    return firstArgument(call, WITH_OUT_ARGUMENT)
        .map(CTargets::withoutCasts)
        .filter(argument -> argument.is("pointer_expression") && argument.has("&"))
        .flatMap(address -> pathOf(address.part(0)));
  }

  private static Optional<String> grown(Node method) {
    return method.is("field_expression")
            && method.isField("function")
            && GROWTH.matcher(method.part(1).text()).matches()
        ? pathOf(method.part(0))
        : Optional.empty();
  }

  private static Optional<Node> valueOf(Node node) {
    return node.is("assignment_expression", "init_declarator", "field_declaration") && node.has("=")
        ? node.find("right").or(() -> node.find("value")).or(() -> node.find("default_value"))
        : Optional.empty();
  }

  private static Optional<String> targetOf(Node node) {
    return node.is("assignment_expression")
        ? pathOf(node.part(0))
        : node.find("declarator").flatMap(Node::declared).map(Node::text);
  }

  private static Optional<String> assigned(Node node) {
    return valueOf(node).filter(CTargets::mayAllocate).flatMap(any -> targetOf(node));
  }

  private static boolean mayAllocate(Node given) {
    Node value = withoutCasts(given);
    return value.is("new_expression", "compound_literal_expression")
        || (value.is("call_expression")
            && !value.part(0).is("primitive_type")
            && !NO_ALLOCATOR.matcher(value.part(0).bare()).matches())
        || (value.is("conditional_expression")
            && value.parts().stream().skip(1).anyMatch(CTargets::mayAllocate));
  }

  /** With a type among its arguments, it is to the grammar a declarator that lacks its own type. */
  private static Optional<String> inMacro(Node call) {
    return firstArgument(call, MACRO)
        .map(Node::text)
        .filter(
            name ->
                name.matches("[A-Za-z_]\\w*")
                    && call.part(1).parts().size() > 1
                    && !TYPE.matcher(name).matches());
  }

  /** To a parser, {@code vector<int> v(n)} declares a routine. */
  private static Optional<String> constructed(Node node) {
    boolean isMade =
        node.is("function_declarator")
            || (node.is("init_declarator")
                && node.get("value").is("argument_list", "initializer_list"));
    return isMade
            && node.part(0).is("identifier")
            && node.parent()
                .filter(
                    whole ->
                        whole.is("declaration")
                            && !whole.get("type").is("primitive_type", "sized_type_specifier"))
                .isPresent()
        ? Optional.of(node.part(0).text())
        : Optional.empty();
  }
}
