package jcollect.analysis.html;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.base.Names;
import jcollect.events.formula.Formula;
import jcollect.events.formula.FormulaError;
import jcollect.events.formula.FormulaParser;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Metric;

/** Parsed formulas, in the form that the script reads. */
final class FormulaData {
  private FormulaData() {}

  /** Each metric's tree, by the key of its name. */
  static Map<String, Object> of(MetricBook book) {
    Map<String, Object> trees = new LinkedHashMap<>();
    for (Metric metric : book.all()) {
      try {
        trees.put(Names.key(metric.name()), tree(FormulaParser.parse(metric.formula())));
      } catch (FormulaError unusable) {
        // A stored formula that this version cannot read has no column in any report either.
      }
    }
    return trees;
  }

  /** A number, a name, or a list of an operator and two trees. */
  static Object tree(Formula formula) {
    if (formula instanceof Formula.Literal literal) {
      return literal.value();
    } else if (formula instanceof Formula.Name name) {
      return name.text();
    } else if (formula instanceof Formula.Negation negation) {
      return List.of("-", 0.0, tree(negation.operand()));
    } else if (formula instanceof Formula.Infix infix) {
      return List.of(
          String.valueOf(infix.operator().sign()), tree(infix.left()), tree(infix.right()));
    }
    String function = ((Formula.Extreme) formula).largest() ? "max" : "min";
    return formula.operands().stream()
        .map(FormulaData::tree)
        .reduce((left, right) -> List.of(function, left, right))
        .orElseThrow();
  }
}
