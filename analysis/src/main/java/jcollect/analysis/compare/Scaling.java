package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;

/**
 * Speed-up and efficiency against the first profile, where the numbers of threads differ. The whole
 * command has its wall time. A routine's time is estimated as the CPU time of its busiest thread.
 */
final class Scaling {
  private static final double LEAST_SHARE = 0.01;

  /** The seconds that something took on each side. A group is absent for the whole command. */
  record Entry(Optional<Group> routine, List<Double> seconds) {}

  private final Comparison comparison;
  private final int[] threads;
  private final List<Entry> entries = new ArrayList<>();

  Scaling(Comparison comparison) {
    this.comparison = comparison;
    threads = comparison.sides.stream().mapToInt(Side::threads).toArray();
    if (Arrays.stream(threads).distinct().count() > 1
        && Arrays.stream(threads).allMatch(count -> count > 0)) {
      comparison.quantities.stream()
          .filter(quantity -> quantity.is(CommandTime.WALL_TIME))
          .forEach(
              wall ->
                  entries.add(
                      new Entry(
                          Optional.empty(),
                          bySide(side -> wall.value(side, comparison.total().counts(side))))));
      clock().ifPresent(this::addRoutines);
    }
  }

  List<Entry> entries() {
    return entries;
  }

  /** Where there is no CPU time, cycles stand for it. */
  private Optional<Quantity> clock() {
    return comparison.meaning("CPU_TIME").or(() -> comparison.meaning("CPU_CLK_UNHALTED"));
  }

  private void addRoutines(Quantity time) {
    Map<Integer, List<Group>> threadsOf =
        comparison.matching.by(List.of(Key.ROUTINE, Key.THREAD)).stream()
            .collect(Collectors.groupingBy(comparison.matching::numberOf));
    double least = LEAST_SHARE * time.value(0, comparison.total().counts(0));
    comparison.matching.by(List.of(Key.ROUTINE)).stream()
        .filter(
            routine ->
                time.value(0, routine.counts(0)) >= least
                    && routine.counts(0).samples(time.event(0).index())
                        >= BoundMetric.FEWEST_SAMPLES)
        .sorted(Comparator.comparingDouble(routine -> -time.value(0, routine.counts(0))))
        .forEach(
            routine -> {
              List<Group> own =
                  threadsOf.getOrDefault(comparison.matching.numberOf(routine), List.of());
              entries.add(
                  new Entry(Optional.of(routine), bySide(side -> busiest(own, time, side))));
            });
  }

  /** Threads of one number in several processes are summed, so their mean stands for each. */
  private double busiest(List<Group> threadsOfRoutine, Quantity time, int side) {
    return threadsOfRoutine.stream()
            .mapToDouble(thread -> time.value(side, thread.counts(side)))
            .max()
            .orElse(0)
        / comparison.sides.get(side).processes();
  }

  private List<Double> bySide(IntFunction<Double> value) {
    return IntStream.range(0, threads.length).mapToObj(value).toList();
  }

  double speedUp(Entry entry, int side) {
    return entry.seconds().get(0) / entry.seconds().get(side);
  }

  double efficiency(Entry entry, int side) {
    return speedUp(entry, side) * threads[0] / threads[side];
  }

  /** Takes each side's heading. None where the threads are the same, or nothing was timed. */
  List<Table> tables(List<String> labels) {
    if (entries.isEmpty()) {
      return List.of();
    }
    List<Column> columns = new ArrayList<>(List.of(Column.of("routine", Column.Role.KEY)));
    for (int side = 1; side < threads.length; side++) {
      columns.add(
          Column.of(
              labels.get(side) + " (" + Numbers.of(threads[side], "thread") + ")",
              Column.Role.FIGURE));
    }
    List<List<Cell>> rows = new ArrayList<>();
    for (Entry entry : entries) {
      List<Cell> row =
          new ArrayList<>(
              List.of(
                  Cell.of(
                      entry
                          .routine()
                          .map(group -> group.latest().frame().routine())
                          .orElse("(wall time)"))));
      for (int side = 1; side < threads.length; side++) {
        double speedUp = speedUp(entry, side);
        row.add(
            Double.isFinite(speedUp)
                ? Cell.of(
                    Numbers.value(speedUp, "")
                        + "x, "
                        + Math.round(100 * efficiency(entry, side))
                        + "%")
                : Cell.MISSING);
      }
      rows.add(row);
    }
    return List.of(
        new Table(
            "Speed-up and efficiency against "
                + labels.get(0)
                + " ("
                + Numbers.of(threads[0], "thread")
                + ")",
            columns,
            rows,
            List.of(
                "A routine's are estimated from the samples of its busiest thread, and leave out"
                    + " waiting."
                    + (comparison.sides.stream()
                            .allMatch(side -> side.data().runs().nativeCount() > 1)
                        ? ""
                        : " Run-to-run variation was not measured."))));
  }
}
