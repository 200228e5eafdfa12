package jcollect.analysis.tune;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.Edit;
import jcollect.analysis.parse.Lines;
import jcollect.analysis.parse.Project;
import jcollect.analysis.parse.Unit;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.rewrite.Change;
import jcollect.analysis.rewrite.Proposals;
import jcollect.analysis.tune.Candidate.Outcome;
import jcollect.events.profile.Diagnostic;

/**
 * {@code jcollect -tune}: profiles, tries changes on the hot loops, and goes round again while any
 * is kept. New orders come first on all loops, since they gain most and make every later run
 * shorter.
 */
public final class Search {
  private static final double LEAST_BUDGET = 150;
  private static final int RUNS_IN_A_BUDGET = 60;
  private static final int BUILDS_IN_A_BUDGET = 20;
  private static final double SLOW_SECONDS = 3;
  private static final int FINAL_ROUNDS = 7;

  private final Trials trials;
  private final boolean hasCheck;
  private final Referee referee;
  private final Set<List<String>> tried = new HashSet<>();
  private final List<Diagnostic> caveats = new ArrayList<>();
  private double budget;
  private double build;
  private double original;
  private boolean ranOut;
  private boolean isThreaded;

  /** Takes the seconds that it may take, or 0 to go by the program's. */
  public Search(Trials trials, boolean hasCheck, double budget) {
    this.trials = trials;
    this.hasCheck = hasCheck;
    this.budget = budget;
    referee = new Referee(trials, hasCheck, this::hasTime);
  }

  /** Whether one more candidate can be built, timed and watched, and the last comparison made. */
  private boolean hasTime() {
    int rounds = finalRounds();
    ranOut |=
        trials.seconds()
                + 2 * build
                + rounds * (original + referee.seconds())
                + 2 * Contest.FEWEST_ROUNDS * referee.seconds()
            > budget;
    return !ranOut;
  }

  private int finalRounds() {
    return original > SLOW_SECONDS ? Contest.FEWEST_ROUNDS : FINAL_ROUNDS;
  }

  /** The original must have been built. Takes the name of the patch, for the report. */
  public Report run(Supplier<String> patchName) {
    Optional<Contest> last = Optional.empty();
    boolean isFinished = false;
    try {
      search();
      isFinished = !ranOut;
      if (!referee.patch.isEmpty()) {
        last = Optional.of(confirm());
      }
    } catch (Trials.Stopped stopped) {
      caveats.add(
          Diagnostic.warning(
              "The search ended early: "
                  + stopped.getMessage()
                  + "."
                  + (referee.patch.isEmpty()
                      ? ""
                      : " The patch has what was kept until then, without a last comparison.")));
    }
    boolean holds = !referee.patch.isEmpty() && last.stream().allMatch(Contest::isWon);
    if (!holds) {
      String difference = last.map(Contest::difference).orElse("");
      referee.candidates.replaceAll(
          each ->
              each.outcome() != Outcome.KEPT
                  ? each
                  : difference.isEmpty()
                      ? each.ending(Outcome.NO_GAIN, "fresh runs did not confirm it")
                      : each.ending(Outcome.CHANGES_RESULTS, "in a fresh run, " + difference));
      trials.save("");
    }
    if (!hasCheck
        && referee.candidates.stream()
            .anyMatch(each -> each.outcome() == Outcome.CHANGES_RESULTS)) {
      caveats.add(
          Diagnostic.note(
              "A safe change can alter the last digits of a result, since compilers fuse and"
                  + " vectorise arithmetic by the order of the loops. If you can accept that, give"
                  + " -check."));
    }
    return new TuneReport(referee.candidates, last, holds, isFinished, patchName.get(), caveats)
        .full();
  }

  private void search() {
    build = trials.seconds();
    trials.tell("running the unchanged program");
    referee.timeBest();
    referee.timeBest();
    if (referee.seconds() < SLOW_SECONDS) {
      referee.timeBest();
    }
    original = referee.seconds();
    budget =
        budget > 0
            ? budget
            : Math.max(LEAST_BUDGET, BUILDS_IN_A_BUDGET * build + RUNS_IN_A_BUDGET * original);
    caveats.addAll(trials.caveats());
    for (boolean changed = true; changed && hasTime(); ) {
      List<HotSpot> spots = profile();
      changed = pass(spots, Proposals::interchanges) || pass(spots, this::otherChanges);
    }
    if (ranOut) {
      caveats.add(
          Diagnostic.note(
              "The time limit of "
                  + Numbers.seconds(budget)
                  + " ended the search; -budget sets another."));
    }
  }

  private List<HotSpot> profile() {
    trials.tell("profiling");
    Dataset data = trials.profile(referee.best());
    isThreaded = data.selection().threadCount() > data.selection().processCount();
    List<HotSpot> spots = HotSpot.of(data, trials.project(referee.best()), trials::mayChange);
    if (referee.best() == 0) {
      OutOfReach.of(data, spots, trials::mayChange).ifPresent(caveats::add);
    }
    return spots;
  }

  private List<Change> otherChanges(Proposals proposals) {
    return Stream.of(
            proposals.barrier().stream().toList(),
            proposals.layouts(isThreaded),
            proposals.fusions(),
            proposals.refinements())
        .flatMap(List::stream)
        .toList();
  }

  /**
   * Returns whether anything was kept. A loop that has changed since the profile waits for the
   * next.
   */
  private boolean pass(List<HotSpot> spots, Function<Proposals, List<Change>> kind) {
    boolean kept = false;
    for (HotSpot spot : spots) {
      if (!hasTime()) {
        break;
      }
      Project project = trials.project(referee.best());
      String text = project.text(spot.file());
      int line = Patch.lineIn(spot.text(), text, spot.line());
      if (line > 0) {
        List<Change> changes;
        Optional<Edit> unfusing = Optional.empty();
        try {
          Unit unit = Unit.read(spot.file(), project);
          changes = kind.apply(new Proposals(unit, line));
          unfusing = unit.unfusing(line);
        } catch (Unsupported why) {
          changes = List.of(Change.refused("", "any change", line, why));
        }
        kept |= referee.judge(spot, text, untried(spot, text, changes), unfusing);
      }
    }
    return kept;
  }

  private List<Change> untried(HotSpot spot, String text, List<Change> changes) {
    Lines lines = new Lines(text);
    return changes.stream()
        .filter(change -> change.isLegal() || !referee.hasRewritten(spot.file(), change.line()))
        .filter(
            change ->
                tried.add(
                    List.of(
                        spot.file(),
                        change.detail(),
                        change.obstacle(),
                        change.isLegal()
                            ? lines.between(change.line(), change.lastLine()).toString()
                            : "" + referee.patch.originalLine(spot.file(), change.line()))))
        .toList();
  }

  /**
   * Choosing among many flatters the winner, so its gain is measured on runs that chose nothing.
   */
  private Contest confirm() {
    trials.tell("comparing the original with the tuned program, on fresh runs");
    Contest contest = new Contest();
    while (contest.rounds() < finalRounds()
        || (!contest.isWon()
            && contest.change() < -Contest.LEAST_GAIN
            && contest.rounds() < 2 * FINAL_ROUNDS
            && contest.difference().isEmpty()
            && trials.seconds() + 2 * original < budget)) {
      contest.round(trials, 0, referee.best(), original);
    }
    return contest;
  }
}
