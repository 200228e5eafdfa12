package jcollect.collector.count;

import java.util.ArrayList;
import java.util.List;
import jcollect.collector.perf.Counter;
import jcollect.events.profile.Total;

/**
 * Turns readings into what was counted, and estimates for the time in which an event had no
 * counter.
 *
 * <p>Each row is scaled by its own times, and stretch by stretch, so that neither another region
 * nor another phase lends it a rate. On a hybrid processor a counter is enabled all the time but
 * can run only on its own kind of core, so it is scaled to the time spent there and no further.
 */
final class Scaler {
  /** A rate is not taken from less running time than this, while more may come. */
  private static final long ENOUGH_NANOS = 50_000_000;

  /** Groups are read one after another, so their times differ by this much with no cause. */
  private static final double WHOLE = 0.995;

  private static final int NO_KIND = -1;

  private final Groups groups;
  private final List<String> kinds;
  private final int[] kindOfGroup;
  private final List<Part> parts = new ArrayList<>();

  /** Takes a row's events, and the time that they stand for. */
  interface Sink {
    void add(int measure, long events, long nanos, boolean estimated);
  }

  /** One measure on one kind of core, with its sums over all rows. */
  private static final class Part {
    final int measure;
    final String pmu;
    final int kind;

    /** Negative where that kind lacks the event. */
    final int group;

    final int member;
    long count;
    long enabledNanos;
    long runningNanos;

    Part(int measure, String pmu, int kind, int group, int member) {
      this.measure = measure;
      this.pmu = pmu;
      this.kind = kind;
      this.group = group;
      this.member = member;
    }
  }

  /** A thread's counts within one set of spans; or the whole command's. */
  final class Row {
    private final Sink sink;
    private final long[] taken = new long[groups.words()];
    private final Rate[] rates = new Rate[parts.size()];

    Row(Sink sink) {
      this.sink = sink;
      for (int i = 0; i < rates.length; i++) {
        rates[i] = new Rate();
      }
    }

    /** Takes all that the row has counted so far, and writes the increase unless it is unwanted. */
    void advance(long[] reading, boolean wanted) {
      long[] increase = new long[taken.length];
      for (int i = 0; i < taken.length; i++) {
        increase[i] = Math.max(0, reading[i] - taken[i]);
        taken[i] += increase[i];
      }
      double[] shares = sharesOfKinds(increase);
      for (int i = 0; i < rates.length && wanted; i++) {
        add(parts.get(i), rates[i], increase, shares);
      }
    }

    private void add(Part part, Rate rate, long[] increase, double[] shares) {
      long possible =
          part.kind == NO_KIND
              ? increase[groups.enabledAt(part.group)]
              : Math.round(longestEnabled(increase) * shares[part.kind]);
      long running = part.group < 0 ? 0 : increase[groups.runningAt(part.group)];
      long count = part.group < 0 ? 0 : increase[groups.countAt(part.group, part.member)];
      long missed = running >= WHOLE * possible ? 0 : possible - running;
      part.count += count;
      part.runningNanos += running;
      part.enabledNanos += running + missed;
      if (running > 0 || count > 0) {
        sink.add(part.measure, count, running, false);
      }
      rate.add(count, running, missed);
      if (rate.recentNanos >= ENOUGH_NANOS) {
        estimate(part, rate, rate.recentCount, rate.recentNanos);
      } else if (part.group < 0) {
        estimate(part, rate, 0, 0);
      }
    }

    /** Writes the estimates that were waiting for a rate. */
    void finish() {
      for (int i = 0; i < rates.length; i++) {
        Part part = parts.get(i);
        Rate rate = rates[i];
        // A row that never had a counter shows as not counted, but is part of wider rows that had.
        boolean ran = rate.nanos > 0;
        estimate(part, rate, ran ? rate.count : part.count, ran ? rate.nanos : part.runningNanos);
      }
    }

    private void estimate(Part part, Rate rate, long count, long nanos) {
      if (rate.missedNanos > 0) {
        double events = (double) count * rate.missedNanos / Math.max(1, nanos);
        sink.add(part.measure, Math.round(events), rate.missedNanos, true);
      }
      rate.recentCount = 0;
      rate.recentNanos = 0;
      rate.missedNanos = 0;
    }
  }

  /** What a row has counted of one part: in all, and since its last estimate. */
  private static final class Rate {
    long count;
    long nanos;
    long recentCount;
    long recentNanos;
    long missedNanos;

    void add(long events, long running, long missed) {
      count += events;
      nanos += running;
      recentCount += events;
      recentNanos += running;
      missedNanos += missed;
    }
  }

  /** Takes the names of the kinds of core that the run may use. */
  Scaler(Groups groups, List<String> kinds) {
    this.groups = groups;
    this.kinds = kinds.size() > 1 ? kinds : List.of();
    kindOfGroup = new int[groups.size()];
    for (int i = 0; i < groups.size(); i++) {
      kindOfGroup[i] = this.kinds.indexOf(groups.get(i).get(0).pmu());
      for (int member = 0; member < groups.get(i).size(); member++) {
        Counter counter = groups.get(i).get(member);
        if (counter.measure() != Counter.AUXILIARY) {
          parts.add(new Part(counter.measure(), counter.pmu(), kindOfGroup[i], i, member));
        }
      }
    }
    for (Part part : List.copyOf(parts)) {
      for (int kind = 0; kind < this.kinds.size() && part.kind != NO_KIND; kind++) {
        if (!hasPart(part.measure, kind)) {
          parts.add(new Part(part.measure, kinds.get(kind), kind, -1, 0));
        }
      }
    }
  }

  private boolean hasPart(int measure, int kind) {
    return parts.stream().anyMatch(part -> part.measure == measure && part.kind == kind);
  }

  /**
   * The part of a stretch that was spent on each kind of core. The kernel does not say, but the
   * longest that any group ran there does: exactly, unless groups took turns.
   */
  private double[] sharesOfKinds(long[] increase) {
    double[] shares = new double[kinds.size()];
    boolean[] counts = new boolean[kinds.size()];
    double enabled = (double) Math.max(1, longestEnabled(increase));
    for (int i = 0; i < groups.size(); i++) {
      int kind = kindOfGroup[i];
      if (kind != NO_KIND) {
        shares[kind] = Math.max(shares[kind], increase[groups.runningAt(i)] / enabled);
        counts[kind] = true;
      }
    }
    double seen = 0;
    int blind = 0;
    for (int kind = 0; kind < shares.length; kind++) {
      seen += shares[kind];
      blind += counts[kind] ? 0 : 1;
    }
    for (int kind = 0; kind < shares.length; kind++) {
      if (blind == 0) {
        shares[kind] = seen == 0 ? 1.0 / shares.length : shares[kind] / seen;
      } else if (!counts[kind]) {
        shares[kind] = Math.max(0, 1 - seen) / blind;
      }
    }
    return shares;
  }

  /** The kernel may give 0 for a group on whose kind of core the thread never ran. */
  private long longestEnabled(long[] increase) {
    long longest = 0;
    for (int i = 0; i < groups.size(); i++) {
      longest = Math.max(longest, kindOfGroup[i] == NO_KIND ? 0 : increase[groups.enabledAt(i)]);
    }
    return longest;
  }

  /** Takes whether any thread has been counted at all: if not, no event is known, even to be 0. */
  List<Total> totals(boolean anyCounted) {
    List<Total> totals = new ArrayList<>();
    for (Part part : parts) {
      long enabled = anyCounted ? part.enabledNanos : 1;
      totals.add(new Total(part.measure, part.pmu, part.count, enabled, part.runningNanos));
    }
    return totals;
  }
}
