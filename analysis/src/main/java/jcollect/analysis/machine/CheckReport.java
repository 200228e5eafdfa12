package jcollect.analysis.machine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.events.base.Names;
import jcollect.events.catalog.CountCheck;
import jcollect.events.catalog.SampleCheck;
import jcollect.events.profile.Diagnostic;

/** The report of {@code -check-events}. */
public final class CheckReport {
  private static final List<String> SAMPLING_COLUMNS =
      List.of("sampling", "precision", "samples", "in_place", "weight", "counted");

  private CheckReport() {}

  /** Takes whether the machine has several kinds of core, and what to do about a dead counter. */
  public static Report of(
      Map<String, String> facts, List<CountCheck> results, boolean hybrid, String remedyIfDead) {
    List<Diagnostic> caveats = new ArrayList<>();
    List<String> dead = named(results, CountCheck.Verdict.DEAD);
    if (!dead.isEmpty()) {
      caveats.add(
          Diagnostic.warning(
              "Dead: "
                  + Names.list(dead, "and")
                  + ". Check the code if it is your own; "
                  + remedyIfDead
                  + "."));
    }
    if (!named(results, CountCheck.Verdict.DIFFERS).isEmpty()) {
      caveats.add(
          Diagnostic.note(
              "A counter that differs need not be broken: prefetches, page walks and busy"
                  + " neighbours count too. Read its caveat in -list-events, and check again on an"
                  + " idle machine."));
    }
    return new Report(
        facts,
        () -> List.of(forPeople(results, hybrid), sampling(results, hybrid)),
        caveats,
        Map.of("machine", facts),
        () -> forPrograms(results));
  }

  private static List<String> named(List<CountCheck> results, CountCheck.Verdict verdict) {
    return results.stream()
        .filter(result -> result.verdict() == verdict)
        .map(CountCheck::event)
        .distinct()
        .toList();
  }

  private static Table forPeople(List<CountCheck> results, boolean hybrid) {
    List<List<Cell>> rows = new ArrayList<>();
    Map<String, Integer> reasons = new LinkedHashMap<>();
    for (CountCheck result : results) {
      String verdict = word(result.verdict());
      String detail = result.detail();
      if (result.verdict() == CountCheck.Verdict.DIFFERS) {
        verdict +=
            " by " + (result.difference() > 0 ? "+" : "") + Numbers.percent(result.difference());
        detail += result.expected().orElse(0) == 0 ? " (as a share of the steps)" : "";
      } else if (result.verdict() == CountCheck.Verdict.UNAVAILABLE) {
        verdict += " (" + reasons.computeIfAbsent(detail, reason -> reasons.size() + 1) + ")";
        detail = "";
      }
      rows.add(
          List.of(
              Cell.of(name(result, hybrid)),
              Cell.of(verdict),
              cell(result.expected()),
              cell(result.measured()),
              Cell.of(detail)));
    }
    List<Column> columns =
        List.of(
            Column.of("event", Column.Role.KEY),
            Column.of("verdict", Column.Role.KEY),
            Column.of("expected", Column.Role.FIGURE),
            Column.of("measured", Column.Role.FIGURE),
            Column.of("trial", Column.Role.PROSE));
    List<String> footnotes =
        new ArrayList<>(List.of("CPU_TIME is in nanoseconds, against the thread's own clock."));
    reasons.forEach(
        (reason, number) -> footnotes.add("(" + number + ") Unavailable: " + reason + "."));
    return new Table("Counted against known counts", columns, rows, footnotes);
  }

  private static Table sampling(List<CountCheck> results, boolean hybrid) {
    Map<String, List<Cell>> rows = new LinkedHashMap<>();
    for (CountCheck result : results) {
      if (result.sampling().isPresent()) {
        List<Cell> row = new ArrayList<>(List.of(Cell.of(name(result, hybrid))));
        row.addAll(cells(result.sampling().get()));
        rows.put(name(result, hybrid), row);
      }
    }
    List<Column> columns = new ArrayList<>(List.of(Column.of("event", Column.Role.KEY)));
    SAMPLING_COLUMNS.forEach(
        name ->
            columns.add(
                Column.of(name, columns.size() == 1 ? Column.Role.KEY : Column.Role.FIGURE)));
    return new Table(
        "Sampled over the same work",
        columns,
        List.copyOf(rows.values()),
        List.of(
            "The samples' weight should be what was counted, and they should be in place: on the"
                + " work's own instructions."));
  }

  private static List<Cell> cells(SampleCheck check) {
    return List.of(
        Cell.of(word(check.verdict())),
        new Cell.Whole(check.precision()),
        new Cell.Whole(check.samples()),
        new Cell.Whole(check.inPlace()),
        new Cell.Whole(check.weight()),
        new Cell.Whole(check.counted()));
  }

  private static Table forPrograms(List<CountCheck> results) {
    List<List<Cell>> rows = new ArrayList<>();
    for (CountCheck result : results) {
      Cell difference =
          result.expected().isPresent() ? new Cell.Real(result.difference()) : Cell.MISSING;
      List<Cell> row =
          new ArrayList<>(
              List.of(
                  Cell.of(result.event()),
                  Cell.of(result.pmu()),
                  Cell.of(word(result.verdict())),
                  cell(result.expected()),
                  cell(result.measured()),
                  difference,
                  Cell.of(result.detail())));
      row.addAll(
          result
              .sampling()
              .map(CheckReport::cells)
              .orElse(Collections.nCopies(SAMPLING_COLUMNS.size(), Cell.MISSING)));
      rows.add(row);
    }
    List<String> names =
        new ArrayList<>(
            List.of("event", "pmu", "verdict", "expected", "measured", "difference", "detail"));
    names.addAll(SAMPLING_COLUMNS);
    return new Table(
        "", names.stream().map(name -> Column.of(name, Column.Role.KEY)).toList(), rows, List.of());
  }

  private static String name(CountCheck result, boolean hybrid) {
    return result.event() + (hybrid && !result.pmu().isEmpty() ? " " + result.pmu() : "");
  }

  private static String word(Enum<?> verdict) {
    return verdict.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static Cell cell(OptionalLong count) {
    return count.isPresent() ? new Cell.Whole(count.getAsLong()) : Cell.MISSING;
  }
}
