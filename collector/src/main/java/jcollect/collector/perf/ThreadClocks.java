package jcollect.collector.perf;

import java.nio.file.AccessDeniedException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import jcollect.collector.launch.RunningProcess;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;
import org.jspecify.annotations.Nullable;

/**
 * {@code -elapsed}: accounts for the part of each thread's life that the samples of CPU time miss.
 *
 * <p>The kernel tells when a thread leaves and regains a processor, but not where. So the stack of
 * a thread that is still blocked at the end of a round is read there and then. A wait too short to
 * be seen goes to the last short one that was, which makes the waits a sample like any other.
 */
final class ThreadClocks {
  static final List<Measure> MEASURES =
      List.of(
          measure(
              Measure.OFF_CPU_TIME,
              "context switches",
              "Time that threads spent asleep, blocked, or waiting for a processor"),
          measure(
              Measure.SYSTEM_TIME,
              "context switches, less CPU_TIME",
              "Time on a processor that has no sample: in the kernel, as estimated"));

  static final int OFF_CPU = 0;
  static final int SYSTEM = 1;

  private static final long PIECE_NANOS = 50_000_000;
  private static final long SHORT_WAIT_NANOS = 10_000_000;
  private static final long RECENT_NANOS = 200_000_000;
  private static final long LONGEST_SILENCE_NANOS = 1_000_000_000;
  private static final int LOOKS_A_ROUND = 256;

  private final Sink sink;
  private final long periodNanos;
  private final Map<Integer, Clock> clocks = new HashMap<>();
  private final Set<Clock> unseen = new LinkedHashSet<>();
  private long nextPieces;
  private boolean denied;

  /** Takes time that ends at a moment. */
  interface Sink {
    void add(int which, LiveProcess process, int tid, long endNanos, long nanos, Trace trace);
  }

  private static final class Clock {
    final LiveProcess process;
    final int tid;
    boolean off;
    boolean blocked;

    /** Time up to here is in one of the debts, or has been passed on. */
    long since;

    long offDebt;
    long onDebt;
    long leftAt;
    Trace latest = Trace.UNKNOWN;
    @Nullable Trace seen;
    long seenAt;
    @Nullable Trace shortWait;
    long shortWaitAt;

    Clock(LiveProcess process, int tid, long since) {
      this.process = process;
      this.tid = tid;
      this.since = since;
    }
  }

  ThreadClocks(Sink sink, long periodNanos) {
    this.sink = sink;
    this.periodNanos = periodNanos;
  }

  private static Measure measure(String name, String opened, String about) {
    return new Measure(
        name,
        name,
        opened,
        Unit.NANOSECONDS,
        Basis.SAMPLED,
        Scope.USER,
        0,
        0,
        Measure.NO_SKID,
        about,
        "");
  }

  /** A thread that existed before we came may be in any state; its first record tells. */
  void adopt(LiveProcess process, int tid, long timeNanos) {
    switched(process, tid, timeNanos, true, false);
  }

  void switched(LiveProcess process, int tid, long timeNanos, boolean out, boolean preempted) {
    Clock clock = clock(process, tid, timeNanos);
    if (out) {
      clock.off = false; // Were it off, we should have been wrong about that, or lost a record.
      settle(clock, timeNanos);
      clock.off = true;
      clock.blocked = !preempted;
      clock.leftAt = timeNanos;
      clock.seen = null;
      if (clock.blocked) {
        unseen.add(clock);
      }
    } else if (clock.off) {
      settle(clock, timeNanos);
      passOnWait(clock, timeNanos, periodNanos);
      clock.off = false;
      unseen.remove(clock);
    }
  }

  /** Takes a sample of CPU time, before it is passed on. */
  void sampled(LiveProcess process, int tid, long timeNanos, long weight, Trace trace) {
    Clock clock = clock(process, tid, timeNanos - weight);
    clock.off = false;
    settle(clock, timeNanos);
    clock.onDebt -= weight;
    passOnSystemTime(clock, timeNanos - weight, trace, periodNanos / 2);
    clock.latest = trace;
  }

  void ended(int tid, long timeNanos) {
    Clock clock = clocks.remove(tid);
    if (clock != null) {
      unseen.remove(clock);
      close(clock, timeNanos);
    }
  }

  /** Passes on all time up to this moment, as before a pause or at the end. */
  void closeAll(long timeNanos) {
    clocks.values().forEach(clock -> close(clock, timeNanos));
  }

  private void close(Clock clock, long timeNanos) {
    settle(clock, timeNanos);
    if (clock.off) {
      passOnWait(clock, timeNanos, 1);
    }
    passOnSystemTime(clock, timeNanos, clock.latest, 2 * periodNanos);
  }

  /** Called when every record up to this time has been taken. */
  void endRound(long timeNanos, IntPredicate isPaused) {
    if (timeNanos >= nextPieces) {
      nextPieces = timeNanos + PIECE_NANOS;
      for (Clock clock : clocks.values()) {
        if (clock.off && !unseen.contains(clock) && timeNanos - clock.since >= PIECE_NANOS / 2) {
          settle(clock, timeNanos);
          passOnWait(clock, timeNanos, 1);
        } else if (!clock.off && timeNanos - clock.since + clock.onDebt > LONGEST_SILENCE_NANOS) {
          close(clock, timeNanos);
        }
      }
    }
    Iterator<Clock> waiting = unseen.iterator();
    for (int looks = 0; waiting.hasNext() && looks < LOOKS_A_ROUND; ) {
      Clock clock = waiting.next();
      if (!isPaused.test(clock.process.pid)) {
        looks++;
        waiting.remove();
        look(clock);
      }
    }
  }

  /** Whether the kernel has refused to show where a thread is blocked. */
  boolean wasDenied() {
    return denied;
  }

  private void look(Clock clock) {
    try {
      clock.seen = clock.process.lookAt(clock.tid);
      clock.seenAt = System.nanoTime();
    } catch (AccessDeniedException e) {
      // The files of a process that is exiting belong to root.
      denied |= !new RunningProcess(clock.process.pid).program().isEmpty();
    }
  }

  private Clock clock(LiveProcess process, int tid, long timeNanos) {
    return clocks.computeIfAbsent(tid, key -> new Clock(process, tid, timeNanos));
  }

  private static void settle(Clock clock, long timeNanos) {
    long passed = Math.max(0, timeNanos - clock.since);
    clock.since += passed;
    clock.offDebt += clock.off ? passed : 0;
    clock.onDebt += clock.off ? 0 : passed;
  }

  private void passOnWait(Clock clock, long timeNanos, long least) {
    // A look counts only if the thread had not woken by the time that it was over.
    Trace where = clock.seen != null && clock.seenAt <= timeNanos ? clock.seen : null;
    if (where != null) {
      passOnSystemTime(clock, clock.leftAt, where, 2 * periodNanos);
      if (timeNanos - clock.leftAt < SHORT_WAIT_NANOS) {
        clock.shortWait = where;
        clock.shortWaitAt = timeNanos;
      }
      clock.latest = where;
    } else if (clock.blocked && timeNanos - clock.leftAt >= SHORT_WAIT_NANOS) {
      where = Trace.UNKNOWN;
    } else if (clock.blocked && timeNanos - clock.shortWaitAt < RECENT_NANOS) {
      where = clock.shortWait;
    }
    if (clock.offDebt >= least) {
      sink.add(
          OFF_CPU,
          clock.process,
          clock.tid,
          timeNanos,
          clock.offDebt,
          where == null ? clock.latest : where);
      clock.offDebt = 0;
    }
  }

  /** A long stretch without samples was spent somewhere below what its two ends have in common. */
  private void passOnSystemTime(Clock clock, long endNanos, Trace next, long least) {
    if (clock.onDebt >= least) {
      Trace where = clock.onDebt < 3 * periodNanos ? next : next.sharedWith(clock.latest);
      sink.add(SYSTEM, clock.process, clock.tid, endNanos, clock.onDebt, where);
      clock.onDebt = 0;
    }
  }
}
