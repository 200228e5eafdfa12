package jcollect.analysis.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanTotal;
import org.jspecify.annotations.Nullable;

/**
 * Some span totals, to filter, group and sum. It is immutable. Groups come in the order of their
 * first totals, and figures are those of a mean run.
 */
public final class SpanGroup {
  private final SpanQuery query;
  private final List<SpanTotal> totals;
  private @Nullable SpanTotal sum;

  SpanGroup(SpanQuery query, List<SpanTotal> totals) {
    this.query = query;
    this.totals = totals;
  }

  public List<SpanTotal> totals() {
    return totals;
  }

  public boolean isEmpty() {
    return totals.isEmpty();
  }

  /** Stands for the group in whatever its totals share. */
  public SpanTotal first() {
    return totals.get(0);
  }

  public SpanGroup where(Predicate<SpanTotal> wanted) {
    List<SpanTotal> kept = new ArrayList<>();
    for (SpanTotal total : totals) {
      if (wanted.test(total)) {
        kept.add(total);
      }
    }
    return query.group(kept);
  }

  /** Without a simulated run that stands beside native ones. */
  public SpanGroup counted() {
    return where(total -> query.run(total) != SpanQuery.NO_RUN);
  }

  /** Keeps to the thread that is reported on, if there is one. */
  public SpanGroup onChosenThread() {
    return where(total -> query.data().includes(total.context()));
  }

  /** Keeps to the routine that a user named, unless that is empty. Throws if there is none. */
  public SpanGroup inRoutine(String name) {
    return query.group(Routines.keep(name, query.data(), totals, query::place));
  }

  /** A group for each value of some keys. Threads and processes are matched across runs. */
  public List<SpanGroup> by(Collection<Key> keys) {
    List<Key> ordered = List.copyOf(keys);
    return List.copyOf(split(total -> identity(ordered, total)).values());
  }

  private List<Object> identity(List<Key> keys, SpanTotal total) {
    Object[] parts = new Object[keys.size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = query.identity(keys.get(i), total);
    }
    return Arrays.asList(parts);
  }

  public <K> Map<K, SpanGroup> split(Function<SpanTotal, K> key) {
    Map<K, SpanGroup> groups = new LinkedHashMap<>();
    for (SpanTotal total : totals) {
      groups
          .computeIfAbsent(key.apply(total), unseen -> query.group(new ArrayList<>()))
          .totals
          .add(total);
    }
    return groups;
  }

  /** For each value of a key, an additive amount over all runs. */
  public <K> Map<K, Long> sums(Function<SpanTotal, K> key, Amount amount) {
    Map<K, Long> sums = new LinkedHashMap<>();
    BiFunction<Long, Long, Long> plus = amount::combine;
    for (SpanTotal total : totals) {
      sums.merge(key.apply(total), total.get(amount), plus);
    }
    return sums;
  }

  /** All of them together, under the first one's site and context. There must be one. */
  public SpanTotal sum() {
    if (sum == null) {
      sum = totals.stream().reduce(SpanTotal::plus).orElseThrow();
    }
    return sum;
  }

  /** An amount over all runs; 0 if there are no totals. */
  public long get(Amount amount) {
    return isEmpty() ? 0 : sum().get(amount);
  }

  /** An amount in its own unit; 0 if there are no totals, and NaN if it is unknown. */
  public double mean(Amount amount) {
    return isEmpty() ? 0 : query.mean(sum(), amount);
  }

  /** An amount of nanoseconds, in seconds; NaN if it is unknown or only simulated. */
  public double seconds(Amount amount) {
    return query.hasTimes() ? mean(amount) / 1e9 : Double.NaN;
  }

  /**
   * An additive amount in each run that counts, in its own unit: 0 where there are no totals, or
   * NaN.
   */
  public double[] inEachRun(Amount amount) {
    double[] values = new double[query.runCount()];
    counted()
        .sums(query::run, amount)
        .forEach((run, value) -> values[run] = amount.isKnown(value) ? (double) value : Double.NaN);
    return values;
  }

  /** How many ranks have totals here. Processes that are no ranks count as one. */
  public int ranks() {
    return (int) totals.stream().mapToInt(query::rank).distinct().count();
  }
}
