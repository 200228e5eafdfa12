package jcollect.analysis.tune;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;
import jcollect.analysis.stats.Interval;
import jcollect.analysis.tune.Candidate.Outcome;
import jcollect.events.profile.Diagnostic;

/**
 * What a search tried, and what came of it.
 *
 * @param last the comparison of the original with all that was kept, if it came to that
 * @param holds whether the patch has anything in it
 * @param isFinished whether nothing was left to try
 */
record TuneReport(
    List<Candidate> candidates,
    Optional<Contest> last,
    boolean holds,
    boolean isFinished,
    String patch,
    List<Diagnostic> caveats) {
  Report full() {
    Map<String, Object> about = new LinkedHashMap<>();
    about.put("patch", patch);
    about.put("basis", "measured");
    last.filter(any -> holds)
        .ifPresent(
            contest -> {
              about.put("before", Contest.median(contest.before()));
              about.put("after", Contest.median(contest.after()));
              about.put("runs", contest.rounds());
            });
    return new Report(Map.of(), this::forPeople, caveats, about, this::forPrograms);
  }

  private static String range(Optional<Interval> interval) {
    return interval
        .map(
            each ->
                " ("
                    + Numbers.signedPercent(each.low())
                    + " to "
                    + Numbers.signedPercent(each.high())
                    + ")")
        .orElse("");
  }

  private List<Table> forPeople() {
    List<Table> tables = new ArrayList<>();
    if (!candidates.isEmpty()) {
      tables.add(
          new TableBuilder<Candidate>(true)
              .key("loop", each -> each.file() + ":" + each.line())
              .key("outcome", each -> each.outcome().words())
              .figure(
                  "time",
                  each ->
                      Double.isNaN(each.after())
                          ? Cell.BLANK
                          : Cell.of(
                              Numbers.signedPercent(each.change()) + range(each.interval()),
                              each.change()))
              .add("candidate", Column.Role.PROSE, each -> Cell.of(detail(each)))
              .build(
                  "Candidates (measured)",
                  candidates,
                  0,
                  "time: of the whole run, against the best program until then. Without a 95%"
                      + " interval, it is from too few runs to tell."));
    }
    tables.add(Table.conclusion("Result", verdict()));
    return tables;
  }

  private static String detail(Candidate each) {
    return each.detail()
        + (each.reason().isEmpty()
            ? ""
            : (each.outcome() == Outcome.KEPT ? ". " : ": ") + each.reason());
  }

  private String verdict() {
    if (!holds) {
      boolean wasTimed = candidates.stream().anyMatch(each -> each.outcome() == Outcome.NO_GAIN);
      return (!isFinished
              ? "The search ended before a gain was confirmed"
              : candidates.isEmpty()
                  ? "No hot loop has a change that is worth trying"
                  : wasTimed
                      ? "No safe change made the program measurably faster"
                      : "No change could be made safely")
          + ", so "
          + patch
          + " is empty.";
    }
    String apply = "Apply it with: patch -p1 < " + patch;
    return last.map(
                contest ->
                    "With "
                        + patch
                        + " the run takes "
                        + Numbers.seconds(Contest.median(contest.after()))
                        + " in place of "
                        + Numbers.seconds(Contest.median(contest.before()))
                        + ", "
                        + Numbers.signedPercent(contest.change())
                        + range(contest.interval())
                        + ": medians of "
                        + contest.rounds()
                        + " fresh runs each, with a 95% interval. ")
            .orElse("")
        + apply;
  }

  private Table forPrograms() {
    return new TableBuilder<Candidate>(false)
        .key("routine", Candidate::routine)
        .key("file", Candidate::file)
        .line("line", Candidate::line)
        .detail("remedy", Candidate::remedy)
        .detail("detail", TuneReport::detail)
        .seconds("before", Candidate::before)
        .seconds("after", Candidate::after)
        .real("change", Candidate::change)
        .real("low", each -> each.interval().map(Interval::low).orElse(Double.NaN))
        .real("high", each -> each.interval().map(Interval::high).orElse(Double.NaN))
        .detail("outcome", each -> each.outcome().words())
        .detail("basis", each -> Double.isNaN(each.after()) ? "" : "measured")
        .build("", candidates, 0);
  }
}
