package jcollect.perf;

import java.util.ArrayList;
import java.util.List;
import jcollect.agent.Agent;
import jcollect.launch.Child;
import jcollect.linux.Poll;
import jcollect.profile.Diagnostic;
import jcollect.profile.SpanSite;
import jcollect.record.Detail;
import jcollect.record.Listener;
import org.jspecify.annotations.Nullable;

/**
 * The thread that follows a run closely. Each round takes the records up to its start, and then
 * obeys the clock and the FIFO.
 */
final class Follower {
  private static final long HAND_OVER_NANOS = 50_000_000;
  private static final long TOTALS_NANOS = 500_000_000;
  private static final int MOST_COMPLAINTS = 5;

  private final Detail detail;
  private final OpenEvents events;
  private final Observer observer;
  private final Backlog backlog;
  private final Child child;
  private final @Nullable Agent agent;
  private final @Nullable ControlFifo fifo;
  private final Listener listener;
  private final long startNanos;
  private volatile boolean abandoned;
  private long resumeAt;
  private long stopAt;
  private int complaints;
  private boolean sawTheEnd;

  Follower(
      Detail detail,
      OpenEvents events,
      Observer observer,
      Backlog backlog,
      Child child,
      @Nullable Agent agent,
      @Nullable ControlFifo fifo,
      Listener listener) {
    this.detail = detail;
    this.events = events;
    this.observer = observer;
    this.backlog = backlog;
    this.child = child;
    this.agent = agent;
    this.fifo = fifo;
    this.listener = listener;
    startNanos = child.startNanos();
    resumeAt = detail.delayNanos() > 0 ? startNanos + detail.delayNanos() : Long.MAX_VALUE;
    stopAt =
        detail.durationNanos() > 0
            ? startNanos + detail.delayNanos() + detail.durationNanos()
            : Long.MAX_VALUE;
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
    Poll poll = events.rings.poll(child.endDescriptor(), fifo == null ? -1 : fifo.descriptor());
    RingMerger merger = new RingMerger(events.rings.all(), observer.decoder);
    // Blocked threads must be seen before they wake, and the agent's rings wake no one.
    int roundMillis = detail.elapsed() ? 2 : agent != null || observer.followsHeap() ? 5 : 50;
    if (detail.startPaused() || detail.delayNanos() > 0) {
      observer.pauses.setAll(true, startNanos);
    }
    List<String> commands = new ArrayList<>();
    long nextHandOver = 0;
    long nextTotals = startNanos + TOTALS_NANOS;
    while (!abandoned) {
      boolean ended = child.hasEnded();
      // Read before the clock, so that no command takes effect earlier than it was given.
      if (fifo != null) {
        commands.addAll(fifo.commands());
      }
      long now = Math.min(System.nanoTime(), Math.min(resumeAt, stopAt));
      round(merger, now);
      boolean caughtUp = now < resumeAt;
      if (!caughtUp) {
        setPaused(false, now);
      } else if (now < stopAt) {
        obey(commands, now);
        commands.clear();
      }
      if ((ended && caughtUp) || now >= stopAt) {
        events.disable();
        sawTheEnd = ended;
        finish(now, ended && now < stopAt);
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
      long untilDue = (Math.min(resumeAt, stopAt) - System.nanoTime()) / 1_000_000 + 1;
      poll.await(
          ended ? 0 : (int) Math.max(0, Math.min(Math.min(roundMillis, events.steer()), untilDue)));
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

  private void obey(List<String> commands, long now) {
    for (String command : commands) {
      switch (command) {
        case "pause", "disable" -> setPaused(true, now);
        case "resume", "enable" -> setPaused(false, now);
        case "stop" -> stopAt = now;
        default -> {
          if (complaints++ < MOST_COMPLAINTS) {
            listener.say(
                Diagnostic.warning(
                    "-control got '" + command + "', which is not pause, resume or stop."));
          }
        }
      }
    }
  }

  private void setPaused(boolean paused, long now) {
    resumeAt = Long.MAX_VALUE;
    observer.pauses.setAll(paused, now);
    if (agent != null) {
      agent.setPaused(paused, now);
    }
  }

  private void finish(long now, boolean commandEnded) {
    observer.finish(now, commandEnded);
    List<Diagnostic> notes = new ArrayList<>();
    if (!observer.pauses.everMeasured()) {
      notes.add(
          Diagnostic.warning(
              "Nothing was measured: "
                  + (detail.delayNanos() > 0
                      ? "the run was shorter than -delay."
                      : "the run started paused, and was never resumed. Call jcollect_resume, add"
                          + " -itt for __itt_resume, or write resume to the FIFO of -control.")));
    }
    if (!commandEnded && detail.pid() == 0) {
      // The rest of the run is one more pause, of a length that is not known yet.
      backlog.write((recording, contexts) -> recording.paths().site(SpanSite.PAUSED));
      notes.add(
          Diagnostic.note(
              "Measuring stopped "
                  + (detail.durationNanos() > 0
                          && now >= startNanos + detail.delayNanos() + detail.durationNanos()
                      ? "at the end of -duration"
                      : "at the word of -control")
                  + ", and the command ran on."));
    }
    backlog.write((recording, contexts) -> notes.forEach(recording.writer()::add));
  }
}
