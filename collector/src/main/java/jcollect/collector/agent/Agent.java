package jcollect.collector.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import jcollect.collector.probe.Control;
import jcollect.collector.probe.Probe;
import jcollect.collector.probe.ProbeLibrary;
import jcollect.collector.probe.ProbeRun;
import jcollect.collector.probe.ProbeSet;
import jcollect.collector.record.OpenProfile;
import jcollect.events.base.Environment;
import jcollect.events.base.Threads;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * The probe that keeps spans. Other probes share its library or mark its timeline, and the engine
 * reads that through a {@link Timeline}. While the program runs, this answers waiting processes.
 */
public final class Agent implements Probe {
  /**
   * A traced call enters it while the program's vector registers are live, so nothing may touch
   * those: not our code, nor a library routine that the compiler or the loader slips in.
   */
  public static final ProbeLibrary LIBRARY =
      ProbeLibrary.of(
          "agent",
          "agent",
          "agent",
          "annotations.h agent.h counters.h timeline.h thunks.h counters.c counts.c counting.c"
              + " timeline.c spans.c threads.c signals.c marks.c regions.c itt.c calls.c thunks.c"
              + " patches.c agent.c",
          "-mgeneral-regs-only",
          "-fno-builtin",
          "-fno-stack-protector",
          "-U_FORTIFY_SOURCE",
          "-Wl,-z,initfirst");

  private static final long LOOK_NANOS = 2_000_000;
  private static final long IDLE_LOOK_NANOS = 500_000_000;
  private static final long PROMISE_NANOS = 3_000_000_000L;
  private static final long LONGEST_ANSWER_NANOS = 120_000_000_000L;
  private static final String QUESTION = "ask-";

  private final ProbeSet probes;
  private final String option;
  private final boolean required;
  private final List<Diagnostic> faults = new CopyOnWriteArrayList<>();
  private final Set<String> answered = new HashSet<>();
  private @Nullable FutureTask<Boolean> server;
  private @Nullable Thread serving;
  private volatile boolean stopped;
  private volatile @Nullable Throwable fault;

  /**
   * Takes the set that it will join, and whether an option needs it, or only the program's regions.
   */
  public Agent(ProbeSet probes, String option, boolean required) {
    this.probes = probes;
    this.option = option;
    this.required = required;
  }

  /** The probes of its run, which name its sites. */
  public ProbeSet probes() {
    return probes;
  }

  Control control() {
    return probes.folder().control();
  }

  @Override
  public String option() {
    return option;
  }

  @Override
  public ProbeLibrary library(Environment environment) {
    return LIBRARY;
  }

  @Override
  public Diagnostic unavailable(UserError why) {
    if (required) {
      throw why;
    }
    return Diagnostic.warning(
        "The program's regions and pauses are not recorded: "
            + why.observed()
            + "; "
            + why.remedy()
            + ".");
  }

  @Override
  public void prepare(Path folder) {
    // A backlog longer than one timeline's would keep the samples waiting too long.
    long spare = folder.toFile().getUsableSpace() / 8 / (8 * ThreadLog.BLOCK_EVENTS);
    control().allowBlocks(Math.min(ThreadLog.MAX_BLOCKS, spare));
  }

  @Override
  public void start() {
    control().answerUntil(System.nanoTime() + PROMISE_NANOS);
    control().tick(System.nanoTime());
    FutureTask<Boolean> task = new FutureTask<>(this::serve, true);
    serving = Threads.start("agent", task);
    server = task;
  }

  public void setPaused(boolean paused, long timeNanos) {
    control().setPaused(paused, timeNanos);
  }

  /** From now on the agent records nothing, and waits for nothing. */
  public void stop() {
    stopped = true;
    control().stop();
  }

  @Override
  public Diagnostic notLoaded() {
    return Diagnostic.sawNothing(
        option,
        "jcollect's agent was not loaded. The program may be static or"
            + " setuid, or started without LD_PRELOAD.");
  }

  @Override
  public void warn(ProbeRun run) {
    faults.forEach(run::say);
    Throwable own = fault;
    if (own != null) {
      run.say(Diagnostic.partial("Tracing stopped early: " + OpenProfile.explain(own)));
    }
    if (run.hadNoRoom(LIBRARY.name())) {
      run.say(
          Diagnostic.partial(
              "Some threads' calls and regions are missing: they could not make their files in "
                  + run.folder().path().getParent()
                  + ". Free some space there, or raise ulimit -f, -n or -v."));
    }
    run.sayIfTold(
        "too-far-ahead",
        Diagnostic.partial(
            "Some threads' calls and regions are missing: hundreds of threads or processes began"
                + " while jcollect was stopped, or thousands before it could look."));
    run.sayIfTold(
        "pauses-lost",
        Diagnostic.partial(
            "The program paused and resumed faster than jcollect could follow, so some samples"
                + " are on the wrong side. Pause around larger pieces of work."));
  }

  /**
   * A process that has asked waits only while we keep promising, so it is never left waiting. The
   * answers are worked out on another thread, so that no promise need be long.
   */
  private void serve() {
    try {
      keepPromising();
    } catch (RuntimeException | Error e) {
      control().answerUntil(0);
      fault = e;
    }
  }

  private void keepPromising() {
    FutureTask<Boolean> answering = null;
    long seen = 0;
    long asked = 0;
    long pauseNanos = probes.needsAttention() ? LOOK_NANOS : IDLE_LOOK_NANOS;
    while (!stopped) {
      long now = System.nanoTime();
      boolean idle = answering == null || answering.isDone();
      if (idle && control().questions() != seen) {
        seen = control().questions();
        asked = now;
        answering = new FutureTask<>(this::answerAll, true);
        Threads.start("answers", answering);
      }
      boolean able =
          faults.isEmpty() && fault == null && (idle || now - asked < LONGEST_ANSWER_NANOS);
      control().answerUntil(able ? now + PROMISE_NANOS : 0);
      control().tick(System.nanoTime());
      LockSupport.parkNanos(pauseNanos);
    }
  }

  private void answerAll() {
    try {
      for (Map.Entry<String, String> question : probes.folder().messages(QUESTION).entrySet()) {
        if (answered.add(question.getKey())) {
          probes.answer(question.getKey().substring(QUESTION.length()), question.getValue());
        }
      }
    } catch (IOException e) {
      faults.add(probes.folder().unreadable(e));
    } catch (RuntimeException | Error e) {
      fault = e;
    }
  }

  @Override
  public void close() {
    stopped = true;
    if (server != null) {
      LockSupport.unpark(serving);
      Threads.result(server);
    }
  }
}
