package jcollect.analysis.compare;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.stats.HodgesLehmann;
import jcollect.analysis.verdict.Measured;
import org.jspecify.annotations.Nullable;

/**
 * Something that every profile has a value of, with its name, unit and basis: an event or metric, a
 * time of the whole command, or a measure of spans.
 *
 * @param <R> a matched row
 */
abstract class Quantity<R> implements Measured<R> {
  /** Lighter rows are not tested: they could show nothing, and would dilute those that can. */
  static final double LEAST_SHARE = 0.001;

  final Column column;
  final List<Side> sides;
  private @Nullable String basis;

  Quantity(Column column, List<Side> sides) {
    this.column = column;
    this.sides = sides;
  }

  /** The one that a user's word means. */
  static <R> Optional<Quantity<R>> named(String name, List<Quantity<R>> all) {
    return all.stream().filter(each -> each.isNamed(name)).findFirst();
  }

  String name() {
    return column.name();
  }

  boolean isNamed(String word) {
    return name().equalsIgnoreCase(word);
  }

  /** Whether it belongs to the whole command, and to no row. */
  boolean isOfCommand() {
    return false;
  }

  boolean is(CommandTime time) {
    return isOfCommand() && name().equals(time.name());
  }

  /** Whether it is an amount of which each row has a share. */
  boolean isEvent() {
    return column.role() == Column.Role.EVENT;
  }

  boolean isMetric() {
    return column.role() == Column.Role.METRIC;
  }

  boolean isPerCall() {
    return !sides.get(0).per().isEmpty();
  }

  /** Whether people are shown it unasked. */
  boolean isFeatured() {
    return true;
  }

  /** Whether it leaves out what the kernel does for the program. */
  boolean isOfUserCode() {
    return false;
  }

  /** The standard event that it is, or empty. */
  String meaning() {
    return "";
  }

  /** Whether a row is of a kind that has it: a barrier has no bytes. */
  boolean appliesTo(R row) {
    return true;
  }

  /** Such as "simulated" or "sampled". */
  abstract String method(int side);

  /** The method, and whether the profile is partial. One label for all sides. */
  String basis() {
    if (basis == null) {
      basis =
          IntStream.range(0, sides.size())
              .mapToObj(
                  side -> method(side) + (sides.get(side).profile().isPartial() ? ", partial" : ""))
              .distinct()
              .collect(Collectors.joining(" against "));
    }
    return basis;
  }

  /** Why two sides' values are not of one kind; empty if they are. */
  String mismatch(int one, int other) {
    return "";
  }

  @Override
  public boolean isComparable(int one, int other) {
    return mismatch(one, other).isEmpty();
  }

  /** For a gate on two sides that are not comparable: why, and what to record. */
  String whyIncomparable() {
    return "it is " + mismatch(0, 1) + ". Record both with the same options and -engine";
  }

  @Override
  public boolean isComplete(int side, R row) {
    return sides.get(side).isComplete();
  }

  /** That of the median run; NaN where it is unknown. */
  double value(int side, R row) {
    return HodgesLehmann.median(values(side, row));
  }

  /** How many events it is computed from. With none, no row is too light to show. */
  int inputs(int side) {
    return 0;
  }

  /** A row's amount of one of those events, over all runs. */
  double weight(int side, int input, R row) {
    return 0;
  }

  /** The same of the whole profile. */
  double wholeWeight(int side, int input) {
    return 0;
  }

  /** Whether it is sampled, and neither of two sides has enough samples for a gate. */
  boolean hasTooFewSamples(R row) {
    return false;
  }

  String format(double value) {
    if (!Double.isFinite(value)) {
      return "unknown";
    }
    return isMetric() || (isPerCall() && column.unit().isEmpty())
        ? Numbers.value(value, column.unit())
        : Numbers.amount(value, column.unit(), column.uncertain());
  }

  /** As programs get it: events are whole. */
  Cell cell(double value) {
    return Cell.of(isEvent() && column.unit().isEmpty() && !isPerCall() ? Math.rint(value) : value);
  }

  /** The meanings of the events that it rests on. */
  List<String> inputMeanings() {
    return List.of(meaning());
  }

  /** Whether it is there only for a metric to show. */
  boolean isOnlyAnInput() {
    return false;
  }
}
