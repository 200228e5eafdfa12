package jcollect.analysis.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import jcollect.analysis.compare.Change.Evidence;
import jcollect.analysis.compare.Change.Verdict;
import jcollect.analysis.match.Group;
import jcollect.analysis.query.Key;
import jcollect.analysis.render.Numbers;
import jcollect.events.base.Names;
import jcollect.events.profile.Scope;

/** The plain sentences that open a comparison of two profiles. */
final class Summary {
  private static final List<String> LEVELS = List.of("L1D", "L1I", "L2", "LLC", "DTLB", "ITLB");
  private static final int MOST_ROUTINES = 3;
  private static final double MOST_OF_THE_CHANGE = 0.8;

  private final Comparison comparison;
  private final String scope;
  private final List<String> sentences = new ArrayList<>();
  private final Set<Quantity> told = new LinkedHashSet<>();

  private Summary(Comparison comparison) {
    this.comparison = comparison;
    String routine = comparison.asked.view().routine();
    scope = routine.isEmpty() ? "" : " in " + routine;
  }

  static List<String> of(Comparison comparison) {
    Summary summary = new Summary(comparison);
    summary.addTime();
    summary.addMisses();
    summary.addRoutines();
    summary.addEvidence();
    return summary.sentences;
  }

  private Optional<Quantity> wallTime() {
    return comparison.quantities.stream()
        .filter(time -> time.is(CommandTime.WALL_TIME))
        .findFirst();
  }

  private void addTime() {
    Optional<Quantity> wall = wallTime();
    if (wall.isPresent()) {
      sentences.add(
          tell(scope.isEmpty() ? "Wall time" : "The whole command's wall time", wall.get()) + ".");
    } else if (comparison.sides.stream()
        .anyMatch(
            side ->
                side.profile().run().isSimulated()
                    && side.profile().run().repeats() == 0
                    && !side.profile().run().isImported())) {
      sentences.add(
          "Wall time was not measured, since a simulated run has none. Add -repeat 10 to time"
              + " native runs too.");
    } else if (comparison.sides.stream().noneMatch(side -> side.profile().isPartial())) {
      sentences.add("Wall time is unknown, since an imported file does not give it.");
    } else {
      sentences.add(
          "Wall time is unknown, since "
              + (comparison.sides.stream().anyMatch(side -> side.profile().run().isImported())
                  ? "an imported file does not give it."
                  : "a profile stops before its run does."));
    }
    Optional<Quantity> sampled = comparison.meaning("CPU_TIME");
    if (scope.isEmpty()) {
      addAllCpuTime();
    }
    sampled.ifPresent(
        time -> {
          boolean user = time.event(0).measure().scope() == Scope.USER;
          sentences.add(tell("CPU time" + (user ? " in user code" : "") + scope, time) + ".");
        });
  }

  /** Samples are of user code, so they miss a change in what the kernel does for the program. */
  private void addAllCpuTime() {
    Optional<Quantity> system = Quantity.of(CommandTime.SYSTEM_TIME, comparison.sides);
    Optional<Quantity> all = Quantity.of(CommandTime.ALL_CPU_TIME, comparison.sides);
    if (system.isPresent() && all.isPresent()) {
      sentences.add(
          tell("CPU time, with the system's,", all.get())
              + "; system time "
              + fromTo(system.get())
              + ".");
    }
  }

  private void addMisses() {
    boolean fewer = false;
    boolean more = false;
    for (String level : LEVELS) {
      Optional<Quantity> misses = comparison.meaning(level + "_MISSES");
      if (misses.isPresent()) {
        String rate =
            Quantity.named(level + "_MISS_RATE", comparison.quantities)
                .filter(quantity -> Double.isFinite(comparison.total(quantity).difference()))
                .map(quantity -> "; the miss rate " + fromTo(quantity))
                .orElse("");
        sentences.add(tell(level + " misses" + scope, misses.get()) + rate + ".");
        fewer |= comparison.total(misses.get()).verdict() == Verdict.LOWER;
        more |= comparison.total(misses.get()).verdict() == Verdict.HIGHER;
      }
    }
    if (!told.contains(comparison.lead())) {
      sentences.add(tell(comparison.lead().name() + scope, comparison.lead()) + ".");
    }
    Optional<Change> time =
        (scope.isEmpty() ? wallTime() : comparison.meaning("CPU_TIME")).map(comparison::total);
    if (fewer
        && time.isPresent()
        && time.get().verdict() != Verdict.LOWER
        && (time.get().rests(Evidence.REPEATS) || time.get().difference() >= 0)) {
      sentences.add(
          "Fewer misses with no gain in time"
              + (time.get().verdict() == Verdict.UNSURE ? ", as far as these runs can tell" : "")
              + (more ? "; and another level has more." : "."));
    }
  }

  private String fromTo(Quantity quantity) {
    Change change = comparison.total(quantity);
    String before = quantity.format(change.before());
    String after = quantity.format(change.after());
    return before.equals(after) ? "stayed at " + before : "went from " + before + " to " + after;
  }

  private String tell(String subject, Quantity quantity) {
    told.add(quantity);
    Change change = comparison.total(quantity);
    String label =
        quantity.isOfCommand() || quantity.basis().equals("sampled")
            ? subject
            : subject + " (" + quantity.basis() + ")";
    String values =
        "from " + brief(quantity, change.before()) + " to " + brief(quantity, change.after());
    if (Double.isNaN(change.difference())) {
      return label
          + " cannot be compared: "
          + (change.evidence().isEmpty() ? quantity.mismatch(0, 1) : "unknown on one side");
    }
    String interval = change.interval().isEmpty() ? "" : " (" + change.interval() + ")";
    String size =
        Double.isNaN(change.fraction())
            ? ""
            : " by " + Numbers.percent(Math.abs(change.fraction()));
    String range =
        change.interval().isEmpty() || change.low() * change.high() < 0
            ? interval
            : " ("
                + Numbers.percent(Math.min(Math.abs(change.low()), Math.abs(change.high())))
                + " to "
                + Numbers.percent(Math.max(Math.abs(change.low()), Math.abs(change.high())))
                + ")";
    boolean hint = change.rests(Evidence.ONE_RUN);
    return label
        + switch (change.verdict()) {
          case LOWER -> (hint ? " probably fell" : " fell") + size + range + ", " + values;
          case HIGHER -> (hint ? " probably rose" : " rose") + size + range + ", " + values;
          case SAME ->
              " stayed within "
                  + Percent.format(comparison.judge(quantity, List.of(Key.TOTAL)).threshold())
                  + ", at "
                  + brief(quantity, change.after());
          case UNSURE ->
              " went "
                  + values
                  + (Double.isNaN(change.fraction()) ? "" : ", " + change.percent())
                  + interval
                  + ", which "
                  + (change.shift().isEmpty() || hint
                      ? "this evidence cannot judge"
                      : "may be noise");
        };
  }

  private static String brief(Quantity quantity, double value) {
    return quantity.isEvent() && Double.isFinite(value)
        ? Numbers.amount(value, quantity.column().unit(), true)
        : quantity.format(value);
  }

  private void addRoutines() {
    Quantity lead = comparison.lead();
    Change total = comparison.total(lead);
    if (!scope.isEmpty() || !lead.isEvent() || Double.isNaN(total.difference())) {
      return;
    }
    Judge judge = comparison.judge(lead, List.of(Key.ROUTINE));
    List<String> parts = new ArrayList<>();
    double explained = 0;
    List<Group> routines = new ArrayList<>(comparison.matching.by(List.of(Key.ROUTINE)));
    if (routines.size() == 1 && comparison.sides.get(0).profile().hasOnlyTotals()) {
      return;
    }
    ToDoubleFunction<Group> difference =
        group -> lead.value(1, group.counts(1)) - lead.value(0, group.counts(0));
    routines.sort(Comparator.comparingDouble(group -> -Math.abs(difference.applyAsDouble(group))));
    for (Group routine : routines.subList(0, Math.min(MOST_ROUTINES, routines.size()))) {
      Change change = judge.of(routine);
      boolean weighty =
          Math.abs(change.difference()) >= judge.threshold() * Math.abs(total.before());
      if (change.verdict().isChange()
          && weighty
          && !(Math.abs(explained - 1) <= 1 - MOST_OF_THE_CHANGE && total.verdict().isChange())) {
        explained += change.difference() / total.difference();
        parts.add(
            routine.latest().frame().routine()
                + " ("
                + (routine.isOn(0)
                    ? routine.isOn(1) ? change.percent() : "only before"
                    : "only after")
                + ")");
      }
    }
    if (!parts.isEmpty() && total.verdict().isChange()) {
      String share =
          explained > 0.995 ? "all" : explained > 0 ? Math.round(100 * explained) + "%" : "none";
      sentences.add(
          Names.list(parts, "and")
              + (parts.size() == 1 ? " accounts" : " account")
              + " for "
              + share
              + " of the change in "
              + lead.name()
              + ".");
    } else if (!parts.isEmpty()) {
      sentences.add(
          "Within the total, " + lead.name() + " changed in " + Names.list(parts, "and") + ".");
    }
  }

  private void addEvidence() {
    List<String> parts = new ArrayList<>();
    Function<Evidence, Optional<Quantity>> resting =
        evidence ->
            told.stream()
                .filter(quantity -> comparison.total(quantity).rests(evidence))
                .findFirst();
    resting
        .apply(Evidence.EXACT)
        .ifPresent(
            quantity ->
                parts.add(
                    "Simulated counts differ exactly so in the model, which is not the hardware."));
    resting
        .apply(Evidence.REPEATS)
        .ifPresent(
            quantity -> {
              String runs =
                  quantity.runs(0) == quantity.runs(1)
                      ? quantity.runs(0) + " runs a side"
                      : quantity.runs(0) + " runs and " + quantity.runs(1);
              parts.add(
                  comparison.judge(quantity, List.of(Key.TOTAL)).hasEnoughRuns()
                      ? "Measured figures are medians of "
                          + runs
                          + ", with 95% intervals for the variation between runs."
                      : "With "
                          + runs
                          + ", N is too small to tell: record at least 4 a side, and better 10.");
            });
    resting
        .apply(Evidence.ONE_RUN)
        .ifPresent(
            quantity ->
                parts.add(
                    "The evidence is weak: with one run on a side, run-to-run variation was not"
                        + " measured, and intervals show sampling error alone. To be sure, use"
                        + " jcollect -before 'COMMAND' -after 'COMMAND'."));
    if (!parts.isEmpty()) {
      sentences.add(String.join(" ", parts));
    }
  }
}
