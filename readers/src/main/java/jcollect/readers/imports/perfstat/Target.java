package jcollect.readers.imports.perfstat;

import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import jcollect.events.base.Decimals;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.imports.meaning.EventName;
import org.jspecify.annotations.Nullable;

/**
 * Works out whether perf counted a command or whole processors. Only a heading says so, and {@code
 * -I}, {@code -x} and {@code -j} print none; but on a hybrid processor a share of 50% means half of
 * the command's time in the one case, and half of the counter's in the other.
 */
final class Target {
  /** By how many points shares differ through rounding, and the rotation of counters. */
  private static final double SLACK = 1;

  private static final double SAME_TIME = 1.05;

  /** Of the present interval: by kind of core, the share of each event. */
  private final Map<String, Map<String, Double>> shares = new HashMap<>();

  /** Over all intervals: by kind of core, the best share that any event had. */
  private final Map<String, DoubleSummaryStatistics> best = new HashMap<>();

  private final DoubleSummaryStatistics sums = new DoubleSummaryStatistics();
  private final Map<String, Double> enabledNanos = new HashMap<>();
  private @Nullable Boolean stated;
  private @Nullable StatRow latest;
  private boolean taskClock;
  private boolean cpuClock;

  /** Takes what the heading names; empty if there is none. */
  Target(String heading) {
    stated =
        heading.isEmpty() ? null : heading.equals("system wide") || heading.startsWith("CPU(s) ");
  }

  void add(StatRow row) {
    if (!row.place().isEmpty()) {
      stated = row.place().matches("(?:CPU|S|N)?\\d.*");
    }
    taskClock |= row.event().startsWith("task-clock");
    cpuClock |= row.event().startsWith("cpu-clock");
    latest = stated == null && EventName.parse(row.event()).isOnOneKind() ? row : null;
    setShare(row.value().startsWith("<") ? "0" : row.percent().isEmpty() ? "100" : row.percent());
  }

  /** Of the latest row. */
  void setShare(String percent) {
    if (latest != null) {
      String kind = EventName.parse(latest.event()).pmu();
      double share = Decimals.value(percent);
      shares.computeIfAbsent(kind, key -> new HashMap<>()).put(latest.event(), share);
      if (share > SLACK && !latest.nanos().isEmpty() && sums.getCount() == 0) {
        enabledNanos.put(kind, 100 * Double.parseDouble(latest.nanos()) / share);
      }
    }
  }

  void endInterval() {
    if (shares.size() > 1) {
      double sum = 0;
      for (Map.Entry<String, Map<String, Double>> kind : shares.entrySet()) {
        double share = kind.getValue().values().stream().reduce(0.0, Math::max);
        best.computeIfAbsent(kind.getKey(), key -> new DoubleSummaryStatistics()).accept(share);
        sum += share;
      }
      sums.accept(sum);
    }
    shares.clear();
  }

  /** Where nothing proves it, shares that stay the same are those of counters taking turns. */
  boolean isEveryCpu() {
    return proof().orElse(enabledNanos.size() < 2 && sums.getCount() > 1 && isSteady());
  }

  Optional<Diagnostic> caveat() {
    if (proof().isPresent() || best.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Diagnostic.warning(
            "The file does not say whether perf counted a command or whole processors (-a), which"
                + " changes what its shares mean on a hybrid processor. They look like "
                + (isEveryCpu()
                    ? "whole processors'; if they are a command's, the sums are too high."
                    : "a command's; under -a the sums would be too low.")
                + " To settle it, count task-clock too, or cpu-clock under -a."));
  }

  private Optional<Boolean> proof() {
    if (stated != null || best.isEmpty()) {
      return Optional.ofNullable(stated);
    }
    // A command's counters are all enabled for as long as it runs, and run on one kind at a time.
    DoubleSummaryStatistics enabled =
        enabledNanos.values().stream().mapToDouble(nanos -> nanos).summaryStatistics();
    if (sums.getMax() > 100 + SLACK || enabled.getMax() > SAME_TIME * enabled.getMin()) {
      return Optional.of(true);
    }
    if (taskClock != cpuClock) {
      return Optional.of(cpuClock);
    }
    boolean absentFromOne = best.values().stream().anyMatch(kind -> kind.getMin() == 0);
    boolean split =
        sums.getMin() > 100 - SLACK
            && best.values().stream()
                .anyMatch(kind -> Math.abs(kind.getMax() - 100.0 / best.size()) > SLACK);
    return absentFromOne || split ? Optional.of(false) : Optional.empty();
  }

  private boolean isSteady() {
    // The last interval is short, and so the least even.
    return best.values().stream().allMatch(kind -> kind.getMax() - kind.getMin() <= 10 * SLACK);
  }
}
