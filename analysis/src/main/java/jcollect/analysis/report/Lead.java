package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Cause;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;

/**
 * What a report goes by when the user has not said: time, with what it was recorded for beside it.
 *
 * @param time absent if the profile has none by routine
 * @param recordedFor the first event or metric that was asked for, unless it has nothing
 */
public record Lead(Optional<Figure> time, Figure recordedFor) {
  /**
   * @param isOfCode false for a report on arrays, which samples of time do not tell apart
   */
  static Lead of(Dataset data, List<Figure> figures, boolean isOfCode) {
    Figure asked = named(data, figures, data.profile().run().lead()).orElse(figures.get(0));
    if (asked.isOnlyAnInput()) {
      asked = figures.stream().filter(figure -> !figure.isOnlyAnInput()).findFirst().orElse(asked);
    }
    Figure recordedFor = asked;
    for (int i = 0; i < figures.size() && !(recordedFor.value(data.total()) > 0); i++) {
      recordedFor =
          figures.get(i).value(data.total()) > 0 && !figures.get(i).isOnlyAnInput()
              ? figures.get(i)
              : asked;
    }
    return new Lead(
        isOfCode && !data.profile().hasOnlyTotals() ? time(data, figures) : Optional.empty(),
        recordedFor);
  }

  /** Measured time, unless the model has one and too few samples were taken. */
  private static Optional<Figure> time(Dataset data, List<Figure> figures) {
    Optional<Figure> best = Optional.empty();
    for (String name : List.of(Measure.MODEL_TIME, "CPU_CLK_UNHALTED", "CPU_TIME")) {
      for (int i = 0; i < data.measures().size(); i++) {
        if (data.measures().get(i).meaning().equals(name)
            && data.measures().get(i).scope() != Scope.KERNEL
            && data.value(data.total(), i) > 0
            && (best.isEmpty() || data.total().samples(i) >= BoundMetric.FEWEST_SAMPLES)) {
          best = Optional.of(figures.get(i));
          break;
        }
      }
    }
    return best;
  }

  static Optional<Figure> named(Dataset data, List<Figure> figures, String name) {
    OptionalInt measure = data.findMeasure(name);
    return measure.isPresent()
        ? Optional.of(figures.get(measure.getAsInt()))
        : figures.stream()
            .filter(figure -> figure.column().name().equalsIgnoreCase(name))
            .findFirst();
  }

  Figure figure() {
    return time.orElse(recordedFor);
  }

  /** What stands beside a figure that leads: if that is time, what was asked for, with its rate. */
  public List<Figure> beside(Figure leading, List<Figure> figures) {
    if (!time.equals(Optional.of(leading)) || leading.equals(recordedFor)) {
      return List.of();
    }
    List<Figure> beside = new ArrayList<>(List.of(recordedFor));
    String topic = recordedFor.column().topic();
    figures.stream()
        .filter(
            figure -> recordedFor instanceof Figure.OfEvent && figure instanceof Figure.OfMetric)
        .filter(
            figure ->
                figure.featured() && !topic.isEmpty() && figure.column().topic().equals(topic))
        .findFirst()
        .ifPresent(beside::add);
    return beside;
  }

  /** Whether it has the misses of several levels, of which one matters most for a row. */
  public static boolean hasLevels(Dataset data) {
    return Cause.LEVELS.stream()
            .filter(level -> data.findMeasure(level + "_MISSES").isPresent())
            .count()
        > 1;
  }
}
