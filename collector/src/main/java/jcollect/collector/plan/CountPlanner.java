package jcollect.collector.plan;

import java.util.ArrayList;
import java.util.List;
import jcollect.collector.agent.Agent;
import jcollect.collector.count.CountSetup;
import jcollect.collector.count.CounterServer;
import jcollect.collector.count.Counting;
import jcollect.collector.count.MemoryTraffic;
import jcollect.collector.launch.Command;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Kernel;
import jcollect.collector.record.Detail;
import jcollect.collector.record.Engine;
import jcollect.collector.record.Launcher;
import jcollect.collector.record.Listener;
import jcollect.events.base.UserError;
import jcollect.events.catalog.EventSet;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;

/** Turns a request to count into an engine, or refuses it. */
final class CountPlanner {
  private final Kernel kernel;
  private final Machine machine;
  private final Request request;
  private final Listener listener;

  CountPlanner(Kernel kernel, Machine machine, Request request, Listener listener) {
    this.kernel = kernel;
    this.machine = machine;
    this.request = request;
    this.listener = listener;
  }

  /** What is counted where no event is named. */
  static EventSet usualEvents(Machine machine) {
    List<String> events = new ArrayList<>(List.of("CPU_TIME", "PAGE_FAULTS"));
    if (machine.hasCorePmu()) {
      events.addAll(List.of("CPU_CLK_UNHALTED", "INST_RETIRED"));
    }
    return new EventSet("count", "", events, List.of(), List.of(), true);
  }

  /** Throws if a request to count asks for what only samples can give. */
  static void check(Request request) {
    Detail detail = request.detail();
    String option =
        detail.elapsed()
            ? "-elapsed"
            : detail.stacks() ? "-stacks" : request.arrays() ? "-arrays" : "";
    if (!option.isEmpty()) {
      throw new UserError(
          "cannot use " + option + " while counting",
          "it needs samples, and -count and -topdown take none",
          "record it in a run of its own; -trace ROUTINE and named regions can be counted");
    }
  }

  /** The engine for {@code -count}. Only the agent can tell programs, threads and spans apart. */
  Engine engine(CounterChoice choice, Command command, ProbePlanner probes) {
    CountSetup setup = setup(choice);
    boolean isRank = Launcher.of(command.environment()).isParallel();
    MemoryTraffic memory = MemoryTraffic.of(kernel, machine, isRank);
    return probes.around(
        () -> {
          CounterServer server = new CounterServer(setup);
          Agent agent = probes.countingAgent(server);
          return agent == null
              ? Counting.ofCommand(setup, memory, request.detail(), listener)
              : Counting.ofThreads(server, agent, memory, request.detail(), listener);
        });
  }

  /**
   * The engine that stands in where samples cannot be had. It needs nothing more of the machine.
   */
  Engine totals(CounterChoice choice) {
    return Counting.ofCommand(
        setup(choice), MemoryTraffic.none(kernel), request.detail(), listener);
  }

  /** The kernel's clocks leave its own time out of their samples, but never out of their counts. */
  private CountSetup setup(CounterChoice choice) {
    List<Measure> measures = new ArrayList<>();
    for (Measure measure : choice.measures) {
      measures.add(measure.unit() == Unit.NANOSECONDS ? measure.in(Scope.BOTH) : measure);
    }
    return new CountSetup(kernel, machine, measures, choice.groups);
  }
}
