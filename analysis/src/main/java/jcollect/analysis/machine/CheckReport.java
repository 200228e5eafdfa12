package jcollect.analysis.machine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.base.Names;
import jcollect.events.catalog.CountCheck;
import jcollect.events.catalog.SampleCheck;
import jcollect.events.profile.Diagnostic;

/** The report of {@code -check-events}. */
public final class CheckReport {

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
    List<String> reasons =
        results.stream()
            .filter(result -> result.verdict() == CountCheck.Verdict.UNAVAILABLE)
            .map(CountCheck::detail)
            .distinct()
            .toList();
    List<String> footnotes =
        new ArrayList<>(List.of("CPU_TIME is in nanoseconds, against the thread's own clock."));
    for (int i = 0; i < reasons.size(); i++) {
      footnotes.add("(" + (i + 1) + ") Unavailable: " + reasons.get(i) + ".");
    }
    return new TableBuilder<CountCheck>(true)
        .key("event", result -> name(result, hybrid))
        .key("verdict", result -> word(result.verdict()) + addition(result, reasons))
        .figure("expected", result -> Cell.of(result.expected()))
        .figure("measured", result -> Cell.of(result.measured()))
        .add("trial", Column.Role.PROSE, result -> Cell.of(trial(result)))
        .build("Counted against known counts", results, footnotes);
  }

  /** What follows a verdict: by how much a count differs, or the number of a footnote. */
  private static String addition(CountCheck result, List<String> reasons) {
    return switch (result.verdict()) {
      case DIFFERS ->
          " by " + (result.difference() > 0 ? "+" : "") + Numbers.percent(result.difference());
      case UNAVAILABLE -> " (" + (reasons.indexOf(result.detail()) + 1) + ")";
      default -> "";
    };
  }

  private static String trial(CountCheck result) {
    return switch (result.verdict()) {
      case DIFFERS ->
          result.detail() + (result.expected().orElse(0) == 0 ? " (as a share of the steps)" : "");
      case UNAVAILABLE -> "";
      default -> result.detail();
    };
  }

  private static Table sampling(List<CountCheck> results, boolean hybrid) {
    Map<String, CountCheck> rows = new LinkedHashMap<>();
    results.stream()
        .filter(result -> result.sampling().isPresent())
        .forEach(result -> rows.put(name(result, hybrid), result));
    return withSampling(
            new TableBuilder<CountCheck>(true).key("event", result -> name(result, hybrid)))
        .build(
            "Sampled over the same work",
            List.copyOf(rows.values()),
            0,
            "The samples' weight should be what was counted, and they should be in place: on the"
                + " work's own instructions.");
  }

  private static TableBuilder<CountCheck> withSampling(TableBuilder<CountCheck> table) {
    return table
        .key("sampling", result -> result.sampling().map(check -> word(check.verdict())).orElse(""))
        .figure("precision", ifSampled(SampleCheck::precision))
        .figure("samples", ifSampled(SampleCheck::samples))
        .figure("in_place", ifSampled(SampleCheck::inPlace))
        .figure("weight", ifSampled(SampleCheck::weight))
        .figure("counted", ifSampled(SampleCheck::counted));
  }

  private static Function<CountCheck, Cell> ifSampled(ToLongFunction<SampleCheck> count) {
    return result -> Cell.of(result.sampling().stream().mapToLong(count).findFirst());
  }

  private static Table forPrograms(List<CountCheck> results) {
    return withSampling(
            new TableBuilder<CountCheck>(false)
                .key("event", CountCheck::event)
                .key("pmu", CountCheck::pmu)
                .key("verdict", result -> word(result.verdict()))
                .figure("expected", result -> Cell.of(result.expected()))
                .figure("measured", result -> Cell.of(result.measured()))
                .real(
                    "difference",
                    result -> result.expected().isPresent() ? result.difference() : Double.NaN)
                .detail("detail", CountCheck::detail))
        .build("", results, 0);
  }

  private static String name(CountCheck result, boolean hybrid) {
    return result.event() + (hybrid && !result.pmu().isEmpty() ? " " + result.pmu() : "");
  }

  private static String word(Enum<?> verdict) {
    return verdict.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
