package jcollect.collector.plan;

import java.util.List;
import java.util.Optional;
import jcollect.collector.agent.Agent;
import jcollect.collector.arrays.HeapRing;
import jcollect.collector.counters.HardwareEvent;
import jcollect.collector.launch.Command;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.RingBudget;
import jcollect.collector.perf.Rings;
import jcollect.collector.perf.Sampler;
import jcollect.collector.record.Listener;
import jcollect.collector.record.ProgramFilter;
import org.jspecify.annotations.Nullable;

/** Fits a sampler's events and rings to what else is asked for. */
record SamplerPlanner(Kernel kernel, Machine machine, Request request) {
  /**
   * A precise sample has the instruction that caused it, but the stack of the later interrupt, and
   * the two do not unwind together. So with stacks, only events that need precision keep it.
   */
  List<HardwareEvent> forStacks(List<HardwareEvent> events) {
    return !request.detail().stacks()
        ? events
        : events.stream()
            .map(
                event ->
                    event.hasAddresses() && (request.arrays() || event.meaning().isEmpty())
                        ? event
                        : event.imprecise())
            .toList();
  }

  Optional<Rings> rings(CounterChoice choice, Command command, ProgramFilter filter) {
    boolean plain = request.detail().isPlain() && !request.arrays() && !filter.usesRegions(command);
    RingBudget budget = RingBudget.of(machine, command, !filter.takesAll());
    Rings.Size size =
        plain
            ? Rings.Size.plain(choice.measures)
            : Rings.Size.detailed(
                choice.measures, request.detail().stacks(), budget.cpus().cardinality());
    return Rings.reserve(kernel, machine, budget, size);
  }

  Sampler sampler(
      CounterChoice choice,
      Rings rings,
      @Nullable Agent agent,
      @Nullable HeapRing heap,
      Listener listener) {
    return new Sampler(
        kernel,
        machine,
        choice.measures,
        choice.groups,
        rings,
        request.detail(),
        agent,
        request.arrays(),
        heap,
        listener);
  }
}
