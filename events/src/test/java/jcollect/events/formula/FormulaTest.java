package jcollect.events.formula;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import jcollect.events.profile.Metric;
import jcollect.testing.Shell;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaTest {
  private static final Map<String, Double> VALUES =
      Map.of("A", 3.0, "b_2", 0.5, "zero", 0.0, "cache-misses:u", 1234.0);

  @Provide
  Arbitrary<Formula> formulas() {
    Arbitrary<Formula> leaves =
        Arbitraries.oneOf(
            Arbitraries.of(0.0, 1.0, 2.0, 0.25, 1000.0, 1e-7, 1e20).map(Formula.Literal::new),
            Arbitraries.of(new TreeSet<>(VALUES.keySet())).map(Formula.Name::new));
    return Arbitraries.recursive(
        () -> leaves,
        smaller -> {
          Arbitrary<Formula> part = Arbitraries.oneOf(leaves, smaller, smaller);
          return Arbitraries.frequencyOf(
              Tuple.of(
                  6,
                  Combinators.combine(Arbitraries.of(Formula.Operator.class), part, part)
                      .as(Formula.Infix::new)),
              Tuple.of(1, part.map(Formula.Negation::new)),
              Tuple.of(
                  1,
                  Combinators.combine(
                          Arbitraries.of(true, false), part.list().ofMinSize(2).ofMaxSize(3))
                      .as(Formula.Extreme::new)));
        },
        0,
        4);
  }

  @Property
  void aPrintedFormulaParsesBackToItself(@ForAll("formulas") Formula formula) {
    assertEquals(formula, FormulaParser.parse(formula.print()));
  }

  /** Python parses the printed text by its own grammar, which has our precedences. */
  @Property(tries = 5, shrinking = ShrinkingMode.OFF)
  void valuesAreThoseOfPython(@ForAll @Size(400) List<@From("formulas") Formula> formulas)
      throws IOException {
    Path script = Files.createTempFile("formulas", ".py");
    Files.writeString(
        script,
        """
        import ast, math
        names = {'A': 3.0, 'b_2': 0.5, 'zero': 0.0, 'cache-misses:u': 1234.0}
        def value(node):
            if isinstance(node, ast.Constant):
                return names[node.value] if isinstance(node.value, str) else float(node.value)
            if isinstance(node, ast.Name): return names[node.id]
            if isinstance(node, ast.UnaryOp): return -value(node.operand)
            if isinstance(node, ast.Call): return eval(node.func.id)([value(a) for a in node.args])
            a, b = value(node.left), value(node.right)
            result = {ast.Add: a.__add__, ast.Sub: a.__sub__, ast.Mult: a.__mul__,
                      ast.Div: a.__truediv__, ast.Pow: lambda b: math.pow(a, b)}[type(node.op)](b)
            if not math.isfinite(result): raise OverflowError
            return result
        def show(text):
            try: print(value(ast.parse(text.replace('^', '**'), mode='eval').body))
            except (ArithmeticError, ValueError): print('NaN')
        """
            + formulas.stream()
                .map(formula -> "show(\"" + formula.print() + "\")\n")
                .collect(Collectors.joining()));
    String[] answers =
        Shell.output(script.getParent(), "python3 " + script + "; rm " + script).split("\n");
    for (int i = 0; i < formulas.size(); i++) {
      double expected = Double.parseDouble(answers[i]);
      double found = FormulaParser.parse(formulas.get(i).print()).evaluate(VALUES::get);
      assertEquals(
          expected,
          found,
          Double.isNaN(expected) ? 0 : 1e-9 * Math.max(1, Math.abs(expected)),
          formulas.get(i).print());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2^3^2|512",
        "-2^2|-4",
        "2^-1|0.5",
        "8/4/2|1",
        "1-2-3|-4",
        "MIN(3,2e0)*.5|1",
        "1/zero|NaN",
        "(0/0)^0|NaN",
        "max(1,1/0)|NaN"
      })
  void workedOutOnPaper(String text, double expected) {
    assertEquals(expected, FormulaParser.parse(text).evaluate(VALUES::get));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "A +|3|it ends",
        "A B|2|an operator",
        "(A|2|')'",
        "2,5|1|decimal point",
        "1x|0|not a number",
        "log(A)|0|no function",
        "A/'x|2|never closed",
        "1e999|0|too large"
      })
  void faultsArePointedAt(String text, int offset, String said) {
    FormulaError error = assertThrows(FormulaError.class, () -> FormulaParser.parse(text));
    assertEquals(offset, error.offset());
    assertContains(error.what(), said);
  }

  @Test
  void limitsAreGenerousAndNamed() {
    assertEquals(
        1, FormulaParser.parse("(".repeat(100) + "1" + ")".repeat(100)).evaluate(VALUES::get));
    assertEquals(1000, FormulaParser.parse("1" + "+1".repeat(999)).evaluate(VALUES::get));
    for (String deep :
        List.of(
            "(".repeat(1_000_000), "-".repeat(1_000_000), "2^".repeat(500), "min(".repeat(500))) {
      assertContains(
          assertThrows(FormulaError.class, () -> FormulaParser.parse(deep)).what(),
          "nested too deep");
    }
    assertContains(
        assertThrows(FormulaError.class, () -> FormulaParser.parse("1+".repeat(5000))).what(),
        "too long");
  }

  @Test
  void aMetricNamedTwiceAtEveryLevelIsWorkedOutOnce() {
    MetricBook book = new MetricBook();
    book.addAll(List.of(metric("M0", "X")));
    for (int i = 1; i <= 80; i++) {
      book.addAll(List.of(metric("M" + i, "M" + (i - 1) + " + m" + (i - 1))));
    }
    assertEquals(
        Math.pow(2, 80),
        book.derive(book.require("m80"), name -> false).evaluate(new double[] {1}, Map.of()));
  }

  @Test
  void ratiosAreSeenThroughOtherMetrics() {
    MetricBook book = new MetricBook();
    book.addAll(
        List.of(
            metric("BYTES", "B * LINE_BYTES"),
            metric("R", "1 / BYTES * A"),
            metric("S", "A / (A + B)")));
    Derivation ratio = book.derive(book.require("R"), name -> false);
    assertEquals(List.of("B", "A"), ratio.inputs());
    assertEquals(Optional.of(new Derivation.Ratio(1, 0)), ratio.ratio());
    Derivation share = book.derive(book.require("S"), name -> false);
    assertEquals(Optional.empty(), share.ratio());
    assertEquals(Set.of(Set.of(0, 1)), share.divisors());
  }

  private static Metric metric(String name, String formula) {
    return new Metric(name, formula, "", "", true);
  }
}
