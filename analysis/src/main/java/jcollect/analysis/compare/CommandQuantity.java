package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.analysis.render.Column;

/**
 * A time of the whole command, which is the same whatever row is asked about.
 *
 * @param <R> the rows of the comparison that it is part of
 */
final class CommandQuantity<R> extends Quantity<R> {
  private final CommandTime time;

  private CommandQuantity(CommandTime time, List<Side> sides) {
    super(new Column(time.name(), Column.Role.FIGURE, "", "s", true), sides);
    this.time = time;
  }

  /** If every side has it. */
  static <R> Optional<Quantity<R>> of(CommandTime time, List<Side> sides) {
    return sides.stream().allMatch(side -> time.seconds(side).length > 0)
        ? Optional.of(new CommandQuantity<>(time, sides))
        : Optional.empty();
  }

  /** The rows' own quantities after wall time, with system time after CPU time if there is one. */
  static <R> List<Quantity<R>> addedTo(List<Quantity<R>> own, List<Side> sides) {
    List<Quantity<R>> all = new ArrayList<>();
    CommandQuantity.<R>of(CommandTime.WALL_TIME, sides).ifPresent(all::add);
    all.addAll(own);
    // -elapsed records it by routine, under the same name.
    if (named(CommandTime.SYSTEM_TIME.name(), own).isEmpty()) {
      int place = all.stream().map(Quantity::meaning).toList().indexOf("CPU_TIME") + 1;
      CommandQuantity.<R>of(CommandTime.SYSTEM_TIME, sides)
          .ifPresent(time -> all.add(Math.max(1, place), time));
    }
    return all;
  }

  @Override
  boolean isOfCommand() {
    return true;
  }

  @Override
  String method(int side) {
    return "measured";
  }

  @Override
  public int runs(int side) {
    return time.seconds(sides.get(side)).length;
  }

  @Override
  public double[] values(int side, R row) {
    return time.seconds(sides.get(side));
  }

  /** The machine's state moves it by an amount that one run cannot tell, so it gets no hint. */
  @Override
  public double samplingMargin(int side, R row) {
    return Double.NaN;
  }
}
