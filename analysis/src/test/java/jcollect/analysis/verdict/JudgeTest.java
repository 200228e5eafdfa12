package jcollect.analysis.verdict;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import jcollect.analysis.stats.Interval;
import jcollect.analysis.verdict.Change.Verdict;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

@PropertyDefaults(tries = 100)
class JudgeTest {
  /** By side, then by row, the value in each run. */
  record Values(List<List<List<Double>>> sides, boolean exact) implements Measured<Integer> {
    @Override
    public int runs(int side) {
      return sides.get(side).get(0).size();
    }

    @Override
    public double[] values(int side, Integer row) {
      return sides.get(side).get(row).stream().mapToDouble(value -> value).toArray();
    }

    @Override
    public boolean isExact(int side) {
      return exact && runs(side) == 1;
    }

    List<Integer> rows() {
      return IntStream.range(0, sides.get(0).size()).boxed().toList();
    }

    Judge<Integer> judge(int before, int after) {
      return new Judge<>(this, before, after, rows(), OptionalDouble.empty());
    }

    List<Change> changes(int before, int after) {
      return rows().stream().map(judge(before, after)::of).toList();
    }

    List<Outcome> gates(int before, int after, double limit) {
      Judge<Integer> judge = judge(before, after);
      return LimitCheck.decide(rows().stream().map(row -> judge.against(limit, row)).toList());
    }

    Values withEachRow(UnaryOperator<List<Double>> change) {
      return new Values(
          sides.stream().map(side -> side.stream().map(change).toList()).toList(), exact);
    }
  }

  /** Few levels and little noise, so that ties, zeros and every verdict are common. */
  @Provide
  Arbitrary<Values> values() {
    Arbitrary<Integer> runs = Arbitraries.of(1, 1, 3, 4, 6, 8);
    return Combinators.combine(
            Arbitraries.integers().between(1, 4), runs, runs, Arbitraries.of(true, false))
        .flatAs(
            (rows, first, second, exact) ->
                Combinators.combine(side(rows, first), side(rows, second))
                    .as((before, after) -> new Values(List.of(before, after), exact)));
  }

  private static Arbitrary<List<List<Double>>> side(int rows, int runs) {
    return Arbitraries.of(0, 1000, 1000, 1030, 2000)
        .flatMap(
            level ->
                Arbitraries.integers()
                    .between(0, level / 100)
                    .map(noise -> (double) level + noise)
                    .list()
                    .ofSize(runs))
        .list()
        .ofSize(rows);
  }

  @Property
  void aSideAgainstItselfNeverChangesOrFailsAGate(@ForAll("values") Values values) {
    for (Change change : values.changes(0, 0)) {
      assertEquals(0, change.difference());
      assertFalse(change.verdict().isChange());
      change.shift().ifPresent(shift -> assertEquals(-shift.low(), shift.high(), 0));
    }
    assertFalse(values.gates(0, 0, 0).contains(Outcome.FAILED));
  }

  @Property
  void swappingTheSidesMirrorsEveryChange(@ForAll("values") Values values) {
    List<Change> backward = values.changes(1, 0);
    List<Change> forward = values.changes(0, 1);
    for (int row : values.rows()) {
      Change there = forward.get(row);
      Change back = backward.get(row);
      assertEquals(
          switch (there.verdict()) {
            case LOWER -> Verdict.HIGHER;
            case HIGHER -> Verdict.LOWER;
            default -> there.verdict();
          },
          back.verdict());
      assertEquals(there.p(), back.p(), 1e-12);
      assertEquals(there.evidence(), back.evidence());
      assertEquals(
          there.shift().map(shift -> new Interval(0 - shift.high(), 0 - shift.low())),
          back.shift());
    }
  }

  @Property
  void theOrderOfRunsDoesNotMatter(@ForAll("values") Values values, @ForAll Random random) {
    Values shuffled =
        values.withEachRow(
            runs -> {
              List<Double> copy = new ArrayList<>(runs);
              Collections.shuffle(copy, random);
              return copy;
            });
    assertEquals(values.changes(0, 1), shuffled.changes(0, 1));
    assertEquals(values.gates(0, 1, 0.03), shuffled.gates(0, 1, 0.03));
  }

  @Property
  void theOrderOfRowsDoesNotMatter(@ForAll("values") Values values, @ForAll Random random) {
    List<Integer> rows = new ArrayList<>(values.rows());
    Collections.shuffle(rows, random);
    Judge<Integer> judge = new Judge<>(values, 0, 1, rows, OptionalDouble.empty());
    assertEquals(values.changes(0, 1), values.rows().stream().map(judge::of).toList());
  }

  /** Powers of two scale without rounding, so even a value on a threshold stays there. */
  @Property
  void theUnitDoesNotMatter(
      @ForAll("values") Values values, @ForAll @IntRange(min = -40, max = 40) int power) {
    Values scaled =
        values.withEachRow(runs -> runs.stream().map(value -> Math.scalb(value, power)).toList());
    assertEquals(unitless(values), unitless(scaled));
    assertEquals(values.gates(0, 1, 0.03), scaled.gates(0, 1, 0.03));
  }

  private static List<?> unitless(Values values) {
    return values.changes(0, 1).stream()
        .map(it -> List.of(it.fraction(), it.low(), it.high(), it.p(), it.verdict()))
        .toList();
  }

  @Property
  void aLooserLimitNeverMakesAGateWorse(
      @ForAll("values") Values values, @ForAll @IntRange(max = 120) int percent) {
    List<Outcome> tight = values.gates(0, 1, percent / 100.0);
    List<Outcome> loose = values.gates(0, 1, (percent + 2) / 100.0);
    for (int row : values.rows()) {
      assertTrue(loose.get(row).compareTo(tight.get(row)) <= 0);
    }
  }

  @Property
  void oneMeasuredRunNeverShowsSamenessOrDecidesAGate(@ForAll("values") Values values) {
    Values once = new Values(values.withEachRow(runs -> runs.subList(0, 1)).sides(), false);
    once.changes(0, 1).forEach(change -> assertNotEquals(Verdict.SAME, change.verdict()));
    once.gates(0, 1, 0.03).forEach(outcome -> assertEquals(Outcome.UNDECIDED, outcome));
  }

  private static Values sameRows(int rows, List<Double> before, List<Double> after) {
    return new Values(
        List.of(Collections.nCopies(rows, before), Collections.nCopies(rows, after)), false);
  }

  /** Four runs wholly above four others are 1 of 70 ways to deal them; at either end, 2. */
  @Example
  void holmsCorrectionSpansAllChecks() {
    List<Double> before = List.of(100.0, 101.0, 102.0, 103.0);
    List<Double> after = List.of(200.0, 201.0, 202.0, 203.0);
    Change change = sameRows(1, before, after).changes(0, 1).get(0);
    assertEquals(2 / 70.0, change.p(), 1e-12);
    assertEquals(Optional.of(new Interval(97, 103)), change.shift());
    assertEquals(List.of(Outcome.FAILED), sameRows(1, before, after).gates(0, 1, 0.05));
    assertEquals(
        List.of(Outcome.UNDECIDED, Outcome.UNDECIDED),
        sameRows(2, before, after).gates(0, 1, 0.05));
  }
}
