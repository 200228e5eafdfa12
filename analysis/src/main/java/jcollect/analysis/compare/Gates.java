package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.compare.Change.Evidence;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Key;
import jcollect.analysis.stats.Interval;
import jcollect.analysis.stats.MannWhitney;
import jcollect.analysis.stats.ManyTests;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Run;

/**
 * Decides gates. One fails only if the change is shown to be beyond its limit, and passes only if
 * it is shown to be within it.
 */
public final class Gates {
  /** One tail of the 95% that every interval has. */
  private static final double ALPHA = Judge.ALPHA / 2;

  /** In the order of their weight: any failure decides the whole. */
  public enum Outcome {
    PASSED,
    UNDECIDED,
    FAILED;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A gate's outcome, and the sentence that says why. */
  record Result(Gate gate, Outcome outcome, String sentence) {}

  private final Comparison comparison;
  private final List<Result> results = new ArrayList<>();

  Gates(Comparison comparison) {
    this.comparison = comparison;
    List<Gate> gates = comparison.asked.gates();
    List<Quantity> quantities = gates.stream().map(this::find).toList();
    List<Optional<MannWhitney>> tests =
        IntStream.range(0, gates.size())
            .mapToObj(i -> test(gates.get(i), quantities.get(i)))
            .toList();
    int[] tested = IntStream.range(0, gates.size()).filter(i -> tests.get(i).isPresent()).toArray();
    double[] beyond =
        ManyTests.holm(
            Arrays.stream(tested).mapToDouble(i -> tests.get(i).orElseThrow().above()).toArray());
    for (int i = 0; i < gates.size(); i++) {
      int place = Arrays.binarySearch(tested, i);
      results.add(
          decide(
              gates.get(i),
              quantities.get(i),
              place >= 0 && beyond[place] <= ALPHA,
              tests.get(i).filter(test -> test.below() <= ALPHA).isPresent()));
    }
  }

  List<Result> results() {
    return results;
  }

  Outcome outcome() {
    return results.stream()
        .map(Result::outcome)
        .max(Comparator.naturalOrder())
        .orElse(Outcome.PASSED);
  }

  private Quantity find(Gate gate) {
    List<Quantity> all = comparison.quantities(List.of(Key.TOTAL));
    List<String> names = all.stream().map(Quantity::name).toList();
    String problem = "cannot gate on " + gate.measure();
    Optional<Quantity> found = Quantity.named(gate.measure(), all);
    if (found.isEmpty()
        && Stream.of(CommandTime.WALL_TIME, CommandTime.SYSTEM_TIME)
            .anyMatch(time -> time.name().equalsIgnoreCase(gate.measure()))) {
      throw comparison.asked.view().routine().isEmpty()
          ? new UserError(
              problem,
              "a simulated or unfinished run has no wall time or system time",
              "record both with jcollect -repeat 10")
          : new UserError(
              problem,
              "it belongs to the whole command, and -routine is given",
              "gate the routine on CPU_TIME");
    }
    return found.orElseThrow(
        () ->
            new UserError(
                problem,
                "it is not in both profiles, which share " + Names.some(names, 12),
                Names.suggest(
                    gate.measure(),
                    names,
                    "record both with -event or -metric " + gate.measure())));
  }

  /** The later runs against the earlier ones moved to the limit, turned so that above is worse. */
  private Optional<MannWhitney> test(Gate gate, Quantity quantity) {
    Change change = comparison.total(quantity);
    if (!change.rests(Evidence.REPEATS) || !obstacle(quantity, change).isEmpty()) {
      return Optional.empty();
    }
    double[] limits = quantity.values(0, comparison.total().counts(0));
    double[] later = quantity.values(1, comparison.total().counts(1));
    return Optional.of(
        MannWhitney.of(
            Arrays.stream(limits)
                .map(value -> gate.direction() * (value + gate.limit() * Math.abs(value)))
                .toArray(),
            Arrays.stream(later).map(value -> gate.direction() * value).toArray()));
  }

  private Result decide(Gate gate, Quantity quantity, boolean shownBeyond, boolean shownWithin) {
    Change change = comparison.total(quantity);
    String routine = comparison.asked.view().routine();
    String subject = quantity.name() + (routine.isEmpty() ? "" : " in " + routine);
    String limit = "the limit of " + (gate.limit() < 0 ? "" : "+") + Percent.format(gate.limit());
    String obstacle = obstacle(quantity, change);
    if (!obstacle.isEmpty()) {
      return new Result(
          gate, Outcome.UNDECIDED, "Gate undecided on " + subject + ": " + obstacle + ".");
    }
    double allowed = gate.direction() * gate.limit() * Math.abs(change.before());
    // The interval's worse end. Runs that never vary tie, and ties leave a rank test nothing to
    // show.
    Interval shift = change.shift().orElseThrow();
    boolean within = (gate.direction() > 0 ? shift.high() : -shift.low()) <= allowed;
    String found =
        subject
            + " ("
            + quantity.basis()
            + ") changed by "
            + change.percent()
            + (change.interval().isEmpty() ? "" : " (" + change.interval() + ")");
    if (change.rests(Evidence.EXACT) ? !within : shownBeyond) {
      return new Result(
          gate,
          Outcome.FAILED,
          "Gate failed: " + found.replace("by from 0", "from 0") + ", beyond " + limit + ".");
    }
    if (within || shownWithin) {
      return new Result(gate, Outcome.PASSED, "Gate passed: " + found + ", within " + limit + ".");
    }
    int runs =
        Math.min(Run.MAX_REPEATS, Math.max(10, 3 * Math.min(quantity.runs(0), quantity.runs(1))));
    return new Result(
        gate,
        Outcome.UNDECIDED,
        "Gate undecided: "
            + found
            + ", which may be on either side of "
            + limit
            + ". Record more runs (-repeat "
            + runs
            + ") on a quiet machine, or gate on simulated counts.");
  }

  /** Why the evidence can decide nothing, with what to record; empty if it can. */
  private String obstacle(Quantity quantity, Change change) {
    for (Side side : comparison.sides) {
      if (side.profile().isPartial() || side.failed()) {
        return side.name()
            + (side.profile().isPartial() ? " is partial" : " is of a run that failed")
            + ". Record it again";
      }
    }
    for (int side = 0; side < 2 && !comparison.asked.view().routine().isEmpty(); side++) {
      if (!comparison.total().isOn(side)) {
        return comparison.sides.get(side).name()
            + " has no such routine. If it was renamed, say so with -rename OLD=NEW; if it was"
            + " inlined, build with -g";
      }
    }
    if (change.evidence().isEmpty()) {
      return "it is " + quantity.mismatch(0, 1) + ". Record both with the same options and -engine";
    }
    if (Double.isNaN(change.difference())) {
      return "it is unknown on one side. Record both again, for longer";
    }
    if (change.rests(Evidence.EXACT)) {
      return Differences.sameGeometry(comparison.sides)
          ? ""
          : "the simulated caches differ. Record both with the same -cache";
    }
    if (change.rests(Evidence.ONE_RUN)) {
      return "one run a side says nothing of how runs vary. Record with jcollect -before 'COMMAND'"
          + " -after 'COMMAND', or each with -repeat 10; or gate on simulated counts";
    }
    if (quantity.isEvent()
        && quantity.column().uncertain()
        && IntStream.range(0, 2)
            .allMatch(
                side ->
                    comparison.total().counts(side).samples(quantity.event(side).index())
                        < BoundMetric.FEWEST_SAMPLES)) {
      return "it has too few samples. Record longer runs, or lower -interval";
    }
    return change.shift().isEmpty()
        ? "there are too few runs to tell. Record at least 4 of each, and better 10 (-repeat 10)"
        : "";
  }
}
