package jcollect.collector.plan;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import jcollect.collector.agent.Agent;
import jcollect.collector.agent.Annotations;
import jcollect.collector.agent.Extension;
import jcollect.collector.arrays.HeapRing;
import jcollect.collector.launch.Command;
import jcollect.collector.ledger.Companion;
import jcollect.collector.ledger.LedgerEngine;
import jcollect.collector.ledger.RuntimeMarks;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.DetailedSampler;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Rings;
import jcollect.collector.record.Detail;
import jcollect.collector.record.Engine;
import jcollect.collector.record.Listener;
import jcollect.collector.record.ProgramFilter;
import jcollect.collector.trace.Tracing;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import org.jspecify.annotations.Nullable;

/** Turns what {@link Detail} asks for into an engine, or refuses it. */
final class DetailPlanner {
  private final Detail detail;
  private final Command command;
  private final ProgramFilter filter;
  private @Nullable RuntimeMarks marks;
  private List<Extension> counting = List.of();

  DetailPlanner(Detail detail, Command command, ProgramFilter filter) {
    this.detail = detail;
    this.command = command;
    this.filter = filter;
  }

  /** Takes why counters are not used, if that was not the user's choice. */
  void checkSimulated(String why) {
    String option =
        detail.elapsed()
            ? "-elapsed"
            : !detail.traced().isEmpty()
                ? "-trace"
                : detail.pid() != 0
                    ? "-pid"
                    : !detail.control().isEmpty()
                        ? "-control"
                        : detail.delayNanos() > 0 ? "-delay" : "-duration";
    if (detail.elapsed() || !detail.traced().isEmpty() || detail.goesByTheClock()) {
      throw new UserError(
          "cannot "
              + (why.isEmpty() ? "use " : "simulate with ")
              + option
              + (why.isEmpty() ? " under the simulator" : ""),
          detail.pid() != 0
              ? "a program must be started under the simulator"
              : "the simulator's clock says nothing of the program",
          "record time in a run of its own, without the cache events; -stacks and named regions can"
              + " be simulated");
    }
  }

  Engine sampler(
      Kernel kernel,
      Machine machine,
      CounterChoice choice,
      Rings rings,
      boolean arrays,
      Listener listener,
      List<Diagnostic> notes) {
    if (detail.elapsed() && Measure.timerAmong(choice.measures) < 0) {
      throw new UserError(
          "cannot use -elapsed",
          "it needs samples of CPU_TIME in user code",
          "add -event CPU_TIME:u");
    }
    Agent agent = agent(notes);
    return new DetailedSampler(
        kernel,
        machine,
        choice.measures,
        choice.groups,
        rings,
        detail,
        agent,
        arrays,
        arrays ? heap(notes) : null,
        listener);
  }

  /** Without it, static variables are still told apart. */
  private @Nullable HeapRing heap(List<Diagnostic> notes) {
    String why = "jcollect did not start the program";
    try {
      if (detail.pid() == 0) {
        program().ifPresent(path -> Agent.checkProgram(path, "-arrays"));
        return new HeapRing(command.environment());
      }
    } catch (UserError e) {
      why = e.observed();
    }
    notes.add(Diagnostic.warning("-arrays names only static variables here: " + why + "."));
    return null;
  }

  /** The engine, with the agent's companions if {@code -openmp} or {@code -mpi} asks for them. */
  Engine withRuntimes(Supplier<Engine> engine) {
    if (detail.runtimes().isEmpty()) {
      return engine.get();
    }
    List<Companion> companions = Companion.of(detail);
    String option = companions.get(0).option();
    program().ifPresent(path -> Agent.checkProgram(path, option));
    marks = new RuntimeMarks(option);
    return new LedgerEngine(companions, marks, command.environment(), engine);
  }

  /** The agent with the extension that counts, or null if the command's totals are enough. */
  @Nullable Agent countingAgent(Extension server, List<Diagnostic> notes) {
    counting = List.of(server);
    if (filter.takesAll() || detail.pid() != 0 || detail.needsAgent()) {
      return agent(notes);
    }
    program().ifPresent(path -> Agent.checkProgram(path, "-count with -exe"));
    return agentWith(List.of(server, new Annotations(false, false)));
  }

  private @Nullable Agent agent(List<Diagnostic> notes) {
    if (detail.pid() != 0) {
      return null;
    }
    if (detail.needsAgent()) {
      return requiredAgent(notes);
    }
    try {
      if (!filter.usesRegions(command)) {
        return null;
      }
      program().ifPresent(path -> Agent.checkProgram(path, "its regions"));
      return agentWith(List.of(new Annotations(false, false)));
    } catch (UserError e) {
      notes.add(
          Diagnostic.warning(
              "The program's regions and pauses are not recorded: "
                  + e.observed()
                  + "; "
                  + e.remedy()
                  + "."));
      return null;
    }
  }

  private Agent requiredAgent(List<Diagnostic> notes) {
    List<Extension> extensions = new ArrayList<>();
    if (marks != null) {
      extensions.add(marks);
    }
    Extension annotations = new Annotations(detail.regions(), detail.itt());
    Optional<String> program = program();
    String option = detail.traced().isEmpty() ? annotations.option() : "-trace";
    program.ifPresent(path -> Agent.checkProgram(path, option));
    if (!detail.traced().isEmpty()) {
      Tracing tracing = new Tracing(detail.traced(), program, command.environment());
      if (tracing.changesCode()) {
        Tracing.checkPermission();
      }
      notes.addAll(tracing.warnings());
      extensions.add(tracing);
    }
    extensions.add(annotations);
    return agentWith(extensions);
  }

  private Agent agentWith(List<Extension> extensions) {
    Set<Extension> all = new LinkedHashSet<>(extensions);
    all.addAll(counting);
    return new Agent(command.environment(), List.copyOf(all));
  }

  /** The compiled program that will be measured, if that can be told. */
  private Optional<String> program() {
    return (filter.takesAll() ? List.of(command.path()) : filter.files())
        .stream()
            .filter(path -> Files.isRegularFile(OsText.path(path)))
            .filter(
                path ->
                    new Command(path, List.of(), command.environment())
                        .head()
                        .startsWith("\177ELF"))
            .findFirst();
  }
}
