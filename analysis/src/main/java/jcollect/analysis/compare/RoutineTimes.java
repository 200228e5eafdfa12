package jcollect.analysis.compare;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Key;

/** Estimates how long each heavy routine took, as the CPU time of its busiest thread. */
final class RoutineTimes {
  private static final double LEAST_SHARE = 0.01;

  private RoutineTimes() {}

  /** Heaviest first. Where there is no CPU time, cycles stand for it. */
  static List<Scaling.Entry<Group>> of(SampleComparison comparison) {
    return comparison
        .meaning("CPU_TIME")
        .or(() -> comparison.meaning("CPU_CLK_UNHALTED"))
        .map(time -> of(comparison, (FigureQuantity) time))
        .orElse(List.of());
  }

  private static List<Scaling.Entry<Group>> of(SampleComparison comparison, FigureQuantity time) {
    Map<Integer, List<Group>> threadsOf =
        comparison.matching.by(List.of(Key.ROUTINE, Key.THREAD)).stream()
            .collect(Collectors.groupingBy(comparison.matching::numberOf));
    double least = LEAST_SHARE * time.value(0, comparison.total());
    return comparison.by(Key.ROUTINE).all().stream()
        .filter(
            routine ->
                time.value(0, routine) >= least
                    && time.samples(0, routine) >= BoundMetric.FEWEST_SAMPLES)
        .sorted(Comparator.comparingDouble(routine -> -time.value(0, routine)))
        .map(
            routine -> {
              List<Group> threads =
                  threadsOf.getOrDefault(comparison.matching.numberOf(routine), List.of());
              return new Scaling.Entry<>(
                  Optional.of(routine),
                  IntStream.range(0, comparison.sides.size())
                      .mapToObj(side -> busiest(threads, time, side))
                      .toList());
            })
        .toList();
  }

  /** Threads of one number in several processes are summed, so their mean stands for each. */
  private static double busiest(List<Group> threads, FigureQuantity time, int side) {
    return threads.stream().mapToDouble(thread -> time.value(side, thread)).max().orElse(0)
        / time.sides.get(side).processes();
  }
}
