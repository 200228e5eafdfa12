package jcollect.readers.imports.perfstat;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.readers.imports.meaning.EventName;

/**
 * Adds up an event that a hybrid processor counted once on each kind of core.
 *
 * <p>perf scales each kind's count to the whole run, as if the command had never left that kind, so
 * their sum would be far too high. Each is scaled back to the time spent on its kind, which is in
 * proportion to the best share that any event had there.
 */
final class CoreKinds {
  /**
   * One event on all kinds.
   *
   * @param shares by kind, the part of the run spent there, and the part in which it was counted
   */
  record Joined(Count count, EventName name, Map<String, double[]> shares) {}

  private CoreKinds() {}

  static List<Joined> join(CountedRun run) {
    Map<String, Double> best = new TreeMap<>();
    Map<String, List<Count>> byEvent = new LinkedHashMap<>();
    for (Count count : run.counts()) {
      EventName name = nameOf(count);
      if (name.isOnOneKind()) {
        best.merge(name.pmu(), count.share(), Math::max);
      }
    }
    for (Count count : run.counts()) {
      EventName name = nameOf(count);
      String turn = count.event().replaceFirst("^.*?(#\\d+)?$", "$1");
      byEvent
          .computeIfAbsent(
              best.size() > 1 && name.isOnOneKind() ? name.withoutPmu() + turn : count.event(),
              key -> new ArrayList<>())
          .add(count);
    }
    // Counters that belong to processors run all the time, on both kinds at once.
    boolean together =
        run.everyCpu() || best.values().stream().filter(share -> share == 1).count() > 1;
    List<Joined> joined = new ArrayList<>();
    byEvent.forEach(
        (event, counts) -> {
          Count one = counts.get(0);
          joined.add(
              best.size() > 1 && nameOf(one).isOnOneKind()
                  ? sum(event, counts, best, together)
                  : new Joined(one, nameOf(one), Map.of("", new double[] {1, one.share()})));
        });
    return joined;
  }

  private static Joined sum(
      String event, List<Count> counts, Map<String, Double> best, boolean together) {
    double all = best.values().stream().mapToDouble(share -> share).sum();
    Map<String, double[]> shares = new TreeMap<>();
    best.forEach(
        (pmu, share) ->
            shares.put(
                pmu, new double[] {together ? 1.0 / best.size() : all == 0 ? 1 : share / all, 0}));
    BigDecimal value = BigDecimal.ZERO;
    double covered = 0;
    for (Count count : counts) {
      double[] share = requireNonNull(shares.get(nameOf(count).pmu()));
      share[1] = Math.min(share[0], count.share() * (together ? share[0] : 1 / Math.max(1, all)));
      covered += share[1];
      value =
          value.add(
              BigDecimal.valueOf(count.value())
                  .multiply(BigDecimal.valueOf(together ? 1 : share[0])));
    }
    Count one = counts.get(0);
    return new Joined(
        new Count(
            event,
            value.setScale(0, RoundingMode.HALF_EVEN).longValueExact(),
            covered,
            counts.stream().anyMatch(Count::supported),
            one.isTime(),
            one.unit()),
        nameOf(
            counts.stream()
                .filter(count -> count.event().startsWith("cpu_core/"))
                .findFirst()
                .orElse(one)),
        shares);
  }

  private static EventName nameOf(Count count) {
    return EventName.parse(count.event().replaceFirst("#\\d+$", ""));
  }
}
