package jcollect.collector.record;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import jcollect.collector.launch.Child;
import jcollect.collector.launch.Command;
import jcollect.collector.launch.Inheritance;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.JobRank;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.recording.Recording;
import org.jspecify.annotations.Nullable;

/** A profile that runs are being recorded into. Once one has started, nothing here can stop it. */
public final class OpenProfile {
  private final OutputFile output;
  private final ProfileWriter writer;
  private final Recording recording;
  private final Optional<JobRank> rank;
  private final List<String> remarkFiles;
  private final Listener listener;
  private @Nullable String file;
  private boolean warnedOfFailure;

  OpenProfile(
      OutputFile output,
      Recording recording,
      Optional<JobRank> rank,
      List<String> remarkFiles,
      Listener listener) {
    this.rank = rank;
    this.output = output;
    this.writer = recording.writer();
    this.recording = recording;
    this.remarkFiles = remarkFiles;
    this.listener = listener;
  }

  public ProfileWriter writer() {
    return writer;
  }

  /** Runs the command to its end. The file gets its name when the first run has started. */
  public Ending run(Engine engine, Command command, Inheritance inheritance) {
    Child child = engine.start(command, inheritance);
    try {
      if (file == null) {
        file = output.commit(listener);
        if (rank.isPresent()) {
          writer.add(rank.get().startedAt(epochNanosAt(child.startNanos())));
          writer.flush();
        }
      }
      recording.beforeEachFlush(
          () -> recording.updateBuild(remarkFiles), () -> engine.collect(child, recording));
      recording.flush();
    } catch (RuntimeException | Error e) {
      giveUp(Diagnostic.Level.PARTIAL, "Recording stopped early: ", e);
    }
    warnOfFailure();
    Ending ending = child.await();
    if (child.stopSignal() != 0 && ending.signal() == 0) {
      writer.add(
          Diagnostic.warning(
              "The run may have been cut short: it got "
                  + Ending.signalName(child.stopSignal())
                  + ", and later ended with "
                  + ending.describe()
                  + "."));
    }
    return ending;
  }

  /**
   * The wall clock at a time of the monotonic one. The best of a few tries leaves out preemption.
   */
  private static long epochNanosAt(long monotonicNanos) {
    long ahead = Long.MIN_VALUE;
    for (int i = 0; i < 3; i++) {
      Instant now = Instant.now();
      ahead =
          Math.max(ahead, now.getEpochSecond() * 1_000_000_000 + now.getNano() - System.nanoTime());
    }
    return monotonicNanos + ahead;
  }

  /** Marks the profile as whole. Returns its name, unless it never got one or has lost it. */
  public Optional<String> finish(Ending ending) {
    if (file == null) {
      return Optional.empty();
    }
    try {
      recording.addBuild(remarkFiles);
    } catch (RuntimeException | Error e) {
      giveUp(Diagnostic.Level.WARNING, "Remarks and instructions are not all stored: ", e);
    }
    try {
      writer.finish(ending);
    } catch (RuntimeException | Error e) {
      giveUp(Diagnostic.Level.PARTIAL, "Recording stopped early: ", e);
    }
    warnOfFailure();
    if (output.wasDisplaced()) {
      listener.say(Diagnostic.warning(file + " was replaced or removed during the run."));
      return Optional.empty();
    }
    return Optional.of(file);
  }

  /** Throws nothing: were jcollect to end before the program, a scheduler would end that too. */
  private void giveUp(Diagnostic.Level level, String what, Throwable cause) {
    try {
      recording.forget();
      Diagnostic diagnostic = new Diagnostic(level, what + explain(cause));
      writer.add(diagnostic);
      listener.say(diagnostic);
      writer.flush();
    } catch (RuntimeException | Error again) {
      writer.abandon();
    }
  }

  /** Why some of our own work failed, and what to do, as sentences. */
  public static String explain(Throwable cause) {
    String why =
        cause instanceof OutOfMemoryError || cause.getCause() instanceof OutOfMemoryError
            ? "jcollect ran out of memory. Raise ulimit -v, or set JCOLLECT_JAVA_OPTIONS=-Xmx2g"
            : cause instanceof UserError
                ? "jcollect " + cause.getMessage()
                : "please report this fault in jcollect: " + cause;
    return why + ". The command is not affected.";
  }

  private void warnOfFailure() {
    if (writer.failure().isPresent() && !warnedOfFailure) {
      warnedOfFailure = true;
      listener.say(
          Diagnostic.warning(
              "Cannot write "
                  + file
                  + " any more: "
                  + UserError.reason(writer.failure().orElseThrow())
                  + ". The command is not affected, and what was written opens as a partial"
                  + " profile."));
    }
  }
}
