package jcollect.collector.perf;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jcollect.collector.record.Detail;
import jcollect.collector.record.Later;
import jcollect.collector.record.Listener;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;
import org.jspecify.annotations.Nullable;

/** When jcollect pauses, resumes and stops measuring: by the clock, and by {@code -control}. */
public final class Schedule implements AutoCloseable {
  private static final int MOST_COMPLAINTS = 5;

  private final Detail detail;
  private final Listener listener;
  private final @Nullable ControlFifo fifo;
  private final List<String> commands = new ArrayList<>();
  private long resumeAt = Long.MAX_VALUE;
  private long stopAt = Long.MAX_VALUE;
  private boolean toldToStop;
  private int complaints;

  /** Opens the FIFO, or throws why it cannot. */
  public Schedule(Detail detail, Listener listener) {
    this.detail = detail;
    this.listener = listener;
    fifo = detail.control().isEmpty() ? null : new ControlFifo(detail.control());
  }

  public boolean startsPaused() {
    return detail.startPaused() || detail.delayNanos() > 0;
  }

  /** Takes the time at which the run began. */
  public void begin(long startNanos) {
    if (detail.delayNanos() > 0) {
      resumeAt = startNanos + detail.delayNanos();
    }
    if (detail.durationNanos() > 0) {
      stopAt = startNanos + detail.delayNanos() + detail.durationNanos();
    }
  }

  /** What can be read when a command comes; negative if none can. */
  public int descriptor() {
    return fifo == null ? -1 : fifo.descriptor();
  }

  /** The time up to which to follow the run: now, or the first deadline that has passed. */
  public long nextMoment() {
    // Read before the clock, so that no command takes effect earlier than it was given.
    if (fifo != null) {
      commands.addAll(fifo.commands());
    }
    return Math.min(System.nanoTime(), Math.min(resumeAt, stopAt));
  }

  /**
   * Passes on the pauses and resumptions that are due at that moment. Returns false if it was a
   * deadline, so that there is more of the run to follow at once.
   */
  public boolean obey(long moment, Consumer<Boolean> setPaused) {
    if (moment >= resumeAt) {
      resumeAt = Long.MAX_VALUE;
      setPaused.accept(false);
      return false;
    }
    for (String command : hasStopped(moment) ? List.<String>of() : commands) {
      switch (command) {
        case "pause", "disable", "resume", "enable" -> {
          resumeAt = Long.MAX_VALUE;
          setPaused.accept(command.equals("pause") || command.equals("disable"));
        }
        case "stop" -> {
          stopAt = moment;
          toldToStop = true;
        }
        default -> complain(command);
      }
    }
    commands.clear();
    return true;
  }

  private void complain(String command) {
    if (complaints++ < MOST_COMPLAINTS) {
      listener.say(
          Diagnostic.warning(
              "-control got '" + command + "', which is not pause, resume or stop."));
    }
  }

  public boolean hasStopped(long moment) {
    return moment >= stopAt;
  }

  /** How long to wait for the next deadline, up to so many milliseconds. */
  public int waitMillis(int most) {
    long nanos = Math.min(resumeAt, stopAt);
    return nanos == Long.MAX_VALUE
        ? most
        : (int) Math.max(0, Math.min(most, (nanos - System.nanoTime()) / 1_000_000 + 1));
  }

  /** Writes what the user must know of the part that was measured. */
  public void explain(Later later, boolean everMeasured, boolean commandEnded) {
    List<Diagnostic> notes = new ArrayList<>();
    if (!everMeasured) {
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
      later.write((recording, contexts) -> recording.paths().site(SpanSite.PAUSED));
      notes.add(
          Diagnostic.note(
              "Measuring stopped "
                  + (toldToStop ? "at the word of -control" : "at the end of -duration")
                  + ", and the command ran on."));
    }
    later.write((recording, contexts) -> notes.forEach(recording.writer()::add));
  }

  @Override
  public void close() {
    if (fifo != null) {
      fifo.close();
    }
  }
}
