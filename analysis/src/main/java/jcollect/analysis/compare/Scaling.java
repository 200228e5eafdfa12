package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;

/**
 * Speed-up and efficiency against the first profile, where the numbers of threads differ. The whole
 * command has its wall time, and routines have {@link RoutineTimes}.
 */
final class Scaling<R> {
  /** The seconds that something took on each side. The routine is absent for the whole command. */
  record Entry<R>(Optional<R> routine, List<Double> seconds) {}

  private final Comparison<R> comparison;
  private final int[] threads;
  private final List<Entry<R>> entries = new ArrayList<>();

  Scaling(Comparison<R> comparison) {
    this.comparison = comparison;
    threads = comparison.sides.stream().mapToInt(Side::threads).toArray();
    if (Arrays.stream(threads).distinct().count() > 1
        && Arrays.stream(threads).allMatch(count -> count > 0)) {
      comparison.quantities().stream()
          .filter(quantity -> quantity.is(CommandTime.WALL_TIME))
          .forEach(
              wall ->
                  entries.add(
                      new Entry<>(
                          Optional.empty(), bySide(side -> wall.value(side, comparison.total())))));
      entries.addAll(comparison.routineTimes());
    }
  }

  List<Entry<R>> entries() {
    return entries;
  }

  private List<Double> bySide(IntFunction<Double> value) {
    return IntStream.range(0, threads.length).mapToObj(value).toList();
  }

  double speedUp(Entry<R> entry, int side) {
    return entry.seconds().get(0) / entry.seconds().get(side);
  }

  double efficiency(Entry<R> entry, int side) {
    return speedUp(entry, side) * threads[0] / threads[side];
  }

  /** Takes each side's heading. None where the threads are the same, or nothing was timed. */
  List<Table> tables(List<String> labels) {
    if (entries.isEmpty()) {
      return List.of();
    }
    TableBuilder<Entry<R>> table = new TableBuilder<>(true);
    table.key(
        "routine",
        entry -> entry.routine().map(comparison.contributors()::name).orElse("(wall time)"));
    for (int i = 1; i < threads.length; i++) {
      int side = i;
      table.figure(
          labels.get(side) + " (" + Numbers.of(threads[side], "thread") + ")",
          entry -> cell(entry, side));
    }
    return List.of(
        table.build(
            "Speed-up and efficiency against "
                + labels.get(0)
                + " ("
                + Numbers.of(threads[0], "thread")
                + ")",
            entries,
            List.of(
                "A routine's are estimated from the samples of its busiest thread, and leave out"
                    + " waiting."
                    + (comparison.sides.stream()
                            .allMatch(side -> side.data().runs().nativeCount() > 1)
                        ? ""
                        : " Run-to-run variation was not measured."))));
  }

  private Cell cell(Entry<R> entry, int side) {
    double speedUp = speedUp(entry, side);
    return Double.isFinite(speedUp)
        ? Cell.of(
            Numbers.value(speedUp, "") + "x, " + Math.round(100 * efficiency(entry, side)) + "%",
            speedUp)
        : Cell.MISSING;
  }
}
