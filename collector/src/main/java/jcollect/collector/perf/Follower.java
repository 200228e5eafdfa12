package jcollect.collector.perf;

import jcollect.collector.agent.Agent;
import jcollect.collector.launch.Child;
import jcollect.collector.linux.Poll;
import jcollect.collector.record.Detail;
import org.jspecify.annotations.Nullable;

/**
 * The thread that empties the rings. Each round takes the records up to its start, and then obeys
 * the clock and the FIFO.
 */
final class Follower {
  private static final long HAND_OVER_NANOS = 50_000_000;
  private static final long TOTALS_NANOS = 500_000_000;

  private final Detail detail;
  private final OpenEvents events;
  private final Observer observer;
  private final Backlog backlog;
  private final Child child;
  private final @Nullable Agent agent;
  private final Schedule schedule;
  private final long startNanos;
  private volatile boolean abandoned;
  private boolean sawTheEnd;

  Follower(
      Detail detail,
      OpenEvents events,
      Observer observer,
      Backlog backlog,
      Child child,
      @Nullable Agent agent,
      Schedule schedule) {
    this.detail = detail;
    this.events = events;
    this.observer = observer;
    this.backlog = backlog;
    this.child = child;
    this.agent = agent;
    this.schedule = schedule;
    startNanos = child.startNanos();
    schedule.begin(startNanos);
  }

  void abandon() {
    abandoned = true;
    backlog.abandon();
  }

  /** Whether the command had ended when measuring did. */
  boolean sawTheEnd() {
    return sawTheEnd;
  }

  void run() {
    try {
      follow();
    } finally {
      observer.close();
      backlog.handOver(Long.MAX_VALUE, true);
    }
  }

  private void follow() {
    Poll poll = events.rings.poll(child.endDescriptor(), schedule.descriptor());
    RingMerger merger = new RingMerger(events.rings.all(), observer.decoder);
    // Blocked threads must be seen before they wake, and the agent's rings wake no one.
    int roundMillis =
        detail.elapsed()
            ? 2
            : agent != null || observer.followsHeap() ? 5 : detail.stacks() ? 50 : 100;
    if (schedule.startsPaused()) {
      observer.pauses.setAll(true, startNanos);
    }
    long nextHandOver = 0;
    long nextTotals = startNanos + TOTALS_NANOS;
    while (!abandoned) {
      boolean ended = child.hasEnded();
      long now = schedule.nextMoment();
      round(merger, now);
      boolean caughtUp = schedule.obey(now, paused -> setPaused(paused, now));
      if ((ended && caughtUp) || schedule.hasStopped(now)) {
        events.disable();
        sawTheEnd = ended;
        boolean commandEnded = ended && !schedule.hasStopped(now);
        observer.finish(now, commandEnded);
        schedule.explain(backlog, observer.pauses.everMeasured(), commandEnded);
        return;
      }
      if (observer.timeline != null && now >= nextTotals) {
        observer.timeline.writeTotals(now);
        nextTotals = now + TOTALS_NANOS;
      }
      if (now >= nextHandOver) {
        backlog.handOver(now, false);
        nextHandOver = now + HAND_OVER_NANOS;
      }
      poll.await(ended ? 0 : schedule.waitMillis(Math.min(roundMillis, events.steer())));
    }
  }

  private void round(RingMerger merger, long now) {
    if (observer.timeline != null) {
      observer.timeline.beginRound(now);
    }
    observer.beginRound(now);
    merger.visitUntil(
        now,
        (bytes, at, timeNanos) -> {
          events.notice(bytes, at);
          observer.visit(bytes, at, timeNanos);
        });
    observer.advanceHeap(now);
    if (observer.timeline != null) {
      observer.timeline.advanceTo(now);
    }
    if (observer.clocks != null) {
      observer.clocks.endRound(now, observer.pauses::isPaused);
    }
  }

  private void setPaused(boolean paused, long now) {
    observer.pauses.setAll(paused, now);
    if (agent != null) {
      agent.setPaused(paused, now);
    }
  }
}
