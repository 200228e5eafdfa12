package jcollect.collector.plan;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import jcollect.collector.agent.Agent;
import jcollect.collector.agent.Annotations;
import jcollect.collector.arrays.HeapProbe;
import jcollect.collector.arrays.HeapRing;
import jcollect.collector.count.CounterServer;
import jcollect.collector.launch.Command;
import jcollect.collector.probe.Preloading;
import jcollect.collector.probe.Probe;
import jcollect.collector.probe.ProbeEngine;
import jcollect.collector.probe.ProbeSet;
import jcollect.collector.record.Detail;
import jcollect.collector.record.Engine;
import jcollect.collector.record.ProgramFilter;
import jcollect.collector.trace.Tracing;
import jcollect.events.base.OsText;
import jcollect.events.profile.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Decides which probes one run has, and puts them around its engine. */
final class ProbePlanner {
  private final Detail detail;
  private final List<Probe> asked;
  private final Command command;
  private final ProgramFilter filter;
  private final List<Diagnostic> notes;
  private final Optional<String> program;
  private final ProbeSet probes;

  /** Takes the probes that options have named, and the notes to add to. */
  ProbePlanner(
      Detail detail,
      List<Probe> asked,
      Command command,
      ProgramFilter filter,
      List<Diagnostic> notes) {
    this.detail = detail;
    this.asked = asked;
    this.command = command;
    this.filter = filter;
    this.notes = notes;
    program = program(command, filter);
    probes = new ProbeSet(command.environment(), program, notes);
  }

  /** The engine with the probes that were named, and those that it asks for here as it is made. */
  Engine around(Supplier<Engine> engine) {
    try {
      for (Probe probe : asked) {
        probes.add(List.of(probe));
      }
      return ProbeEngine.around(probes, engine.get());
    } catch (RuntimeException e) {
      probes.close();
      throw e;
    }
  }

  /** Null if the heap cannot be followed. */
  @Nullable HeapRing heap() {
    if (detail.pid() != 0) {
      notes.add(HeapProbe.absent("jcollect did not start the program"));
      return null;
    }
    HeapProbe heap = new HeapProbe();
    return probes.add(List.of(heap)) ? heap.ring() : null;
  }

  /** The agent with the probe that counts, or null if the command's totals are enough. */
  @Nullable Agent countingAgent(CounterServer server) {
    if (filter.takesAll() || detail.pid() != 0 || detail.needsAgent()) {
      return agent(List.of(server));
    }
    program.ifPresent(path -> Preloading.check(path, "-count with -exe"));
    return addAgent(server.option(), true, List.of(server));
  }

  /** The agent, with some more probes in it; null if nothing needs it, or it cannot be had. */
  @Nullable Agent agent(List<Probe> more) {
    if (detail.pid() != 0 || !(detail.needsAgent() || filter.usesRegions(command))) {
      return null;
    }
    String option =
        !detail.runtimes().isEmpty()
            ? "-" + detail.runtimes().get(0)
            : !detail.traced().isEmpty() ? "-trace" : detail.itt() ? "-itt" : "-regions";
    return addAgent(option, detail.needsAgent(), more);
  }

  private @Nullable Agent addAgent(String option, boolean required, List<Probe> more) {
    Agent agent = new Agent(probes, option, required);
    List<Probe> group = new ArrayList<>(List.of(agent));
    if (!detail.traced().isEmpty()) {
      group.add(new Tracing(detail.traced()));
    }
    group.add(new Annotations(detail.regions(), detail.itt()));
    group.addAll(more);
    return probes.add(group) ? agent : null;
  }

  /** The compiled program that will be measured, if that can be told. */
  private static Optional<String> program(Command command, ProgramFilter filter) {
    for (String path : filter.takesAll() ? List.of(command.path()) : filter.files()) {
      if (Files.isRegularFile(OsText.path(path))
          && new Command(path, List.of(), command.environment()).head().startsWith("\177ELF")) {
        return Optional.of(path);
      }
    }
    return Optional.empty();
  }
}
