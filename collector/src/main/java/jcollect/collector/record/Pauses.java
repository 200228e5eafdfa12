package jcollect.collector.record;

import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import org.jspecify.annotations.Nullable;

/**
 * Whether each process is being measured. jcollect's word holds for all, and a program's for its
 * own process and the children that it goes on to fork; the later of the two counts.
 */
public final class Pauses {
  private final Later later;
  private final long startNanos;
  private final int rootPid;
  private final LongConsumer beforeChange;
  private final Map<Integer, State> states = new HashMap<>();
  private boolean paused;
  private boolean everMeasured;
  private boolean everPaused;

  private final class State {
    final IntSupplier context;
    boolean isPaused;
    long since;
    @Nullable SpanTotal total;

    State(int pid, boolean isPaused, long since) {
      context = later.context(pid, pid);
      this.isPaused = isPaused;
      this.since = since;
    }
  }

  /** Takes what must be told, with the time, before anything is paused or resumed. */
  public Pauses(Later later, int rootPid, long startNanos, LongConsumer beforeChange) {
    this.later = later;
    this.rootPid = rootPid;
    this.startNanos = startNanos;
    this.beforeChange = beforeChange;
  }

  public boolean isPaused(int pid) {
    State state = states.isEmpty() ? null : states.get(pid);
    return state == null ? paused : state.isPaused;
  }

  /** Whether a process has been paused without a break from that time until now. */
  public boolean isPausedSince(int pid, long timeNanos) {
    State state = states.isEmpty() ? null : states.getOrDefault(pid, states.get(rootPid));
    return isPaused(pid) && (state == null || state.since <= timeNanos);
  }

  /** Whether any process was resumed, or never paused. */
  public boolean everPaused() {
    return everPaused;
  }

  public boolean everMeasured() {
    return everMeasured || !paused;
  }

  public void setAll(boolean pause, long timeNanos) {
    beforeChange.accept(timeNanos);
    state(rootPid, timeNanos);
    states.values().forEach(state -> change(state, pause, timeNanos));
    everMeasured |= !pause || timeNanos > startNanos;
    paused = pause;
  }

  public void set(int pid, boolean pause, long timeNanos) {
    beforeChange.accept(timeNanos);
    change(state(pid, timeNanos), pause, timeNanos);
    everMeasured |= !pause;
  }

  public void forked(int pid, int parentPid, long timeNanos) {
    if (isPaused(parentPid) != paused) {
      states.put(pid, new State(pid, !paused, timeNanos));
    }
  }

  public void ended(int pid, long timeNanos) {
    State state = pid == rootPid ? null : states.remove(pid);
    if (state != null) {
      change(state, false, timeNanos);
    }
  }

  public void finish(long timeNanos) {
    states.values().forEach(state -> change(state, false, timeNanos));
  }

  private State state(int pid, long timeNanos) {
    return states.computeIfAbsent(pid, key -> new State(pid, paused, timeNanos));
  }

  private void change(State state, boolean pause, long timeNanos) {
    everPaused |= pause;
    if (state.isPaused == pause) {
      return;
    }
    if (!pause) {
      long end = Math.max(timeNanos, state.since);
      SpanTotal one =
          SpanTotal.ofSpan(SpanSite.PAUSED, 0, state.since - startNanos, end - startNanos);
      SpanTotal total = state.total == null ? one : state.total.plus(one);
      state.total = total;
      later.write(
          (recording, contexts) ->
              recording
                  .writer()
                  .update(
                      total.at(
                          recording.paths().listed(SpanSite.PAUSED), state.context.getAsInt())));
    } else if (state.total == null) { // So that a profile that is cut short knows of the pause.
      later.write((recording, contexts) -> recording.paths().site(SpanSite.PAUSED));
    }
    state.isPaused = pause;
    state.since = timeNanos;
  }
}
