package jcollect.analysis.parse;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jcollect.analysis.loops.Expr;
import jcollect.analysis.loops.Expr.Element;
import jcollect.analysis.loops.Head;
import jcollect.analysis.loops.Poly;
import jcollect.analysis.loops.Unsupported;

/** Reads the head of a {@code for} loop. */
record CHeads(CValues values, Unit unit) {
  /** Takes the loop as compiled and as written, and the indexes of the nest's loops around it. */
  Head of(Node compiled, Node written, Set<String> around) {
    Node close = written.children().stream().filter(each -> each.is(")")).findFirst().orElseThrow();
    String text = unit.lines.text.substring(written.start, close.end);
    Unsupported uncounted = Unsupported.because("", text, " does not plainly count");
    CountedFor parts = CountedFor.of(compiled).orElseThrow(() -> uncounted);
    CountedFor own = CountedFor.of(written).orElseThrow(() -> uncounted);
    Element index = values.element(parts.index());
    long step =
        parts
            .step()
            .filter(size -> size.matches("-?[1-9]\\d{0,8}"))
            .map(Long::parseLong)
            .orElse(0L);
    boolean isUp = step > 0;
    if (!index.isWhole()
        || index.bytes() < Integer.BYTES
        || !own.index().text().equals(parts.index().text())
        || step == 0
        || (parts.test().equals("!=")
            ? Math.abs(step) != 1
            : parts.test().startsWith("<") != isUp)) {
      throw uncounted;
    }
    long beyond = parts.test().matches("[<>]=") ? 0 : -Long.signum(step);
    Expr first = values.value(parts.first());
    Expr last = values.value(parts.last());
    List<Expr> firsts = bounds(first, isUp ? "max" : "min", 0);
    List<Expr> lasts = bounds(last, isUp ? "min" : "max", beyond);
    boolean isUnsigned = Stream.of(index, first, last).anyMatch(CHeads::isUnsigned);
    Optional<Head.Range> spelled =
        Optional.of(own)
            .filter(any -> first.isWhole() && last.isWhole())
            .filter(any -> around.stream().noneMatch(name -> unit.expansion.hides(text, name)))
            .filter(
                any -> isAsTight(parts.first(), own.first()) && isAsTight(parts.last(), own.last()))
            .flatMap(any -> spelled(own, around, isUp, beyond));
    String declaredAs =
        written.get("initializer").is("declaration")
            ? unit.lines.text.substring(written.get("initializer").start, own.index().start).strip()
            : "";
    return new Head(
        index.variable(),
        step,
        isUp ? firsts : lasts,
        isUp ? lasts : firsts,
        spelled,
        new Head.Spelling(
            text,
            declaredAs.equals("auto") ? index.variable().type : declaredAs,
            own.index().text(),
            own.update().text(),
            beyond != 0,
            isUnsigned,
            written.get("body").is("compound_statement"),
            unit.lines.lineAt(written.start)),
        Head.Role.PLAIN,
        0);
  }

  static List<Expr> bounds(Expr bound, String extreme, long offset) {
    return bound instanceof Expr.Operation several && several.operator().equals(extreme)
        ? several.operands().stream()
            .flatMap(each -> bounds(each, extreme, offset).stream())
            .toList()
        : List.of(offset == 0 ? bound : bound.plus(offset));
  }

  private static boolean isUnsigned(Expr value) {
    return (value instanceof Element element && element.kind() == Expr.Kind.UNSIGNED)
        || (value instanceof Expr.Operation operation
            && operation.operator().matches("unsigned|cast|\\(\\)"))
        || value.operands().stream().anyMatch(CHeads::isUnsigned);
  }

  /** A macro without brackets, such as {@code 1 << 10}, is no term of a sum. */
  private static boolean isAsTight(Node compiled, Node written) {
    String operator = compiled.find("operator").map(Node::text).orElse("");
    return compiled.bare().equals(written.bare())
        || (!compiled.is("conditional_expression") && operator.matches("|[-+*/%.]|->"));
  }

  private Optional<Head.Range> spelled(
      CountedFor own, Set<String> around, boolean isUp, long beyond) {
    Spelled spelled = new Spelled(around, false);
    try {
      List<Poly> firsts = spelled.bounds(own.first(), isUp ? "max" : "min");
      List<Poly> lasts =
          spelled.bounds(own.last(), isUp ? "min" : "max").stream()
              .map(each -> each.plus(beyond))
              .toList();
      return Optional.of(new Head.Range(isUp ? firsts : lasts, isUp ? lasts : firsts));
    } catch (Unsupported notLinear) {
      return Optional.empty();
    }
  }
}
