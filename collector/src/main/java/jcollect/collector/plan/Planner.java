package jcollect.collector.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jcollect.collector.count.MemoryTraffic;
import jcollect.collector.counters.CounterTrial;
import jcollect.collector.counters.EventResolver;
import jcollect.collector.counters.HardwareEvent;
import jcollect.collector.counters.Ibs;
import jcollect.collector.launch.Command;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Refusal;
import jcollect.collector.perf.Rings;
import jcollect.collector.perf.Sampler;
import jcollect.collector.probe.Probe;
import jcollect.collector.record.Engine;
import jcollect.collector.record.Listener;
import jcollect.collector.record.Plan;
import jcollect.collector.record.ProgramFilter;
import jcollect.collector.simulate.Screening;
import jcollect.collector.simulate.SimulatedMeasures;
import jcollect.collector.simulate.SimulatedProcessor;
import jcollect.collector.simulate.Simulator;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.EventSet;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Roofs;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;
import org.jspecify.annotations.Nullable;

/** Chooses between counters and the simulator. Every refusal comes before the command starts. */
public final class Planner {
  public static final int MAX_EVENTS = 64;

  private final Kernel kernel;
  private final Machine machine;
  private final Catalog catalog;
  private final EventResolver resolver;
  private final Request request;
  private final SamplerPlanner sampling;
  private final List<Probe> probes;
  private final List<EventSet> sets = new ArrayList<>();
  private final List<Diagnostic> notes = new ArrayList<>();

  /** The sets as the counters record them. */
  private List<EventSet> counted = sets;

  private @Nullable Environment environment;

  /** Takes the probes that options have named, which are new for each plan. */
  public Planner(
      Kernel kernel, Machine machine, Catalog catalog, Request request, List<Probe> probes) {
    this.probes = probes;
    this.kernel = kernel;
    this.machine = machine;
    this.catalog = catalog;
    this.resolver = new EventResolver(machine, catalog);
    this.request = request;
    sampling = new SamplerPlanner(kernel, machine, request);
    for (String name : request.sets()) {
      sets.add(catalog.set(name));
    }
    if (sets.isEmpty() && request.events().isEmpty() && request.metrics().isEmpty()) {
      sets.add(
          request.engine().simulates() || request.arrays()
              ? catalog.set("dcache")
              : request.count() ? CountPlanner.usualEvents(machine) : catalog.set("time"));
    }
  }

  public Plan plan(Command command, ProgramFilter filter, Listener listener) {
    environment = command.environment();
    Plan plan = chooseEngine(command, filter, listener);
    for (Probe probe : probes) {
      if (!probe.canBeSimulated() && plan.engine().isSimulated()) {
        plan.engine().close();
        throw new UserError(
            "cannot use " + probe.option() + " under the simulator",
            "the simulator's clock says nothing of the program",
            "record it in a run of its own, without the cache events");
      }
    }
    return plan;
  }

  private Plan chooseEngine(Command command, ProgramFilter filter, Listener listener) {
    if (!request.cache().isEmpty()) {
      processor(command); // A wrong one is refused even where it would go unused.
    }
    if (request.count()) {
      CountPlanner.check(request);
    }
    if (request.engine().simulates()) {
      return simulate(command, filter, listener, "");
    }
    CounterChoice choice = choose(sets, request.count());
    Optional<CounterChoice.Missing> missing = choice.missing();
    if (missing.isPresent()) {
      Optional<CounterChoice> inner = innerLevel(missing.get());
      if (inner.isEmpty()) {
        return missing.get().refusal().equals(Refusal.NO_SAMPLES) && !request.arrays()
            ? countInstead(missing.get(), command, filter, listener)
            : withoutCounter(
                missing.get().event(), missing.get().refusal(), command, filter, listener);
      }
      choice = inner.get();
    }
    if (request.arrays() && !choice.hasAddresses()) {
      Optional<CounterChoice> addressed = withAddresses(choice);
      if (addressed.isEmpty()) {
        return withoutAddresses(command, filter, listener);
      }
      choice = addressed.get();
    }
    if (!request.cache().isEmpty()) {
      warn("-cache is ignored, since nothing is simulated. Use it with -dcache -engine simulate.");
    }
    return request.count()
        ? planOf(
            new CountPlanner(kernel, machine, request, listener)
                .engine(choice, command, probing(probes, command, filter)),
            choice)
        : sample(choice, command, filter, listener);
  }

  private CounterChoice choose(List<EventSet> from, boolean count) {
    return new CounterChoice(
        requested(from, false),
        resolver,
        events ->
            count
                ? CounterTrial.counting(kernel, machine, events)
                : new CounterTrial(
                    kernel, machine, sampling.forStacks(events), request.intervalNanos()),
        request.arrays() && !count);
  }

  /**
   * Cloud machines of less than a socket may count the core's own caches, and not the shared one.
   */
  private Optional<CounterChoice> innerLevel(CounterChoice.Missing missing) {
    if (!machine.hasCorePmu()
        || !missing.event().equals("LLC_MISSES")
        || missing.refusal().equals(Refusal.NO_SAMPLES)) {
      return Optional.empty();
    }
    for (String level : List.of("L2", "L1D")) {
      List<EventSet> inner = sets.stream().map(set -> withLastLevel(set, level)).toList();
      CounterChoice choice = choose(inner, request.count());
      if (choice.missing().isEmpty()) {
        counted = inner;
        choice.warnings.add(
            0,
            Diagnostic.warning(
                "LLC_MISSES cannot be counted: "
                    + missing.refusal().cause()
                    + ". "
                    + level
                    + " is the outermost cache that can, and stands in its place. For the last"
                    + " level, add -engine simulate."));
        return Optional.of(choice);
      }
    }
    return Optional.empty();
  }

  private static EventSet withLastLevel(EventSet set, String level) {
    if (!set.builtIn() || !set.events().get(0).equals("LLC_MISSES")) {
      return set;
    }
    List<String> events =
        set.events().stream().map(event -> event.replaceFirst("^LLC_", level + "_")).toList();
    return new EventSet(set.name(), set.about(), events, set.simulated(), set.metrics(), true);
  }

  /** The same events, behind one of loads whose samples say which data they were of. */
  private Optional<CounterChoice> withAddresses(CounterChoice plain) {
    for (String event : List.of("LLC_LOAD_MISSES", "L1D_MISSES")) {
      if (resolver.resolve(EventSpec.parse(event)).hasAddresses()) {
        List<EventSet> led = new ArrayList<>(counted);
        led.add(0, new EventSet("", "", List.of(event), List.of(), List.of(), true));
        CounterChoice choice = choose(led, false);
        if (choice.missing().isEmpty() && choice.hasAddresses()) {
          plain.warnings.stream()
              .filter(said -> !choice.warnings.contains(said))
              .forEach(notes::add);
          return Optional.of(choice);
        }
      }
    }
    return Ibs.ifPermitted(kernel, machine, request.intervalNanos()).map(plain::ledBy);
  }

  private Plan withoutAddresses(Command command, ProgramFilter filter, Listener listener) {
    String why = "no event that can be sampled here gives the address of its data";
    boolean can =
        requested(windows().simulated(), true).all().stream()
            .allMatch(each -> simulable(each.spec()).isPresent());
    if (can && request.engine() == Request.EngineChoice.AUTO) {
      return simulate(command, filter, listener, "-arrays is simulated, since " + why + ".");
    }
    throw new UserError(
        "cannot use -arrays", why, "use -arrays -engine simulate, or -event PAGE_FAULTS:1");
  }

  private RequestedEvents requested(List<EventSet> from, boolean simulated) {
    List<EventSet> wanted = new ArrayList<>(from);
    if (request.detail().elapsed() && !simulated) {
      wanted.add(catalog.set("time"));
    }
    RequestedEvents requested =
        new RequestedEvents(
            request,
            wanted,
            catalog,
            simulated ? List.of() : machine.familyMetrics(),
            resolver,
            simulated);
    if (requested.all().size() > MAX_EVENTS) {
      throw new UserError(
          "too many events",
          requested.all().size() + " are asked for, and the limit is " + MAX_EVENTS,
          "record them in several runs");
    }
    return requested;
  }

  private Plan sample(
      CounterChoice choice, Command command, ProgramFilter filter, Listener listener) {
    Optional<Rings> rings = sampling.rings(choice, command, filter);
    if (rings.isEmpty()) {
      return countInstead(
          new CounterChoice.Missing(choice.measures.get(0).name(), Refusal.NO_LOCKED_MEMORY),
          command,
          filter,
          listener);
    }
    if (request.detail().elapsed() && Measure.timerAmong(choice.measures) < 0) {
      throw new UserError(
          "cannot use -elapsed",
          "it needs samples of CPU_TIME in user code",
          "add -event CPU_TIME:u");
    }
    ProbePlanner probing = probing(probes, command, filter);
    return planOf(
        probing.around(
            () ->
                sampling.sampler(
                    choice,
                    rings.get(),
                    probing.agent(List.of()),
                    request.arrays() ? probing.heap() : null,
                    listener)),
        choice);
  }

  /** For a planner of time alone. The agent joins the probes of the simulated run. */
  private Optional<Sampler> timer(
      Command command, ProgramFilter filter, Optional<ProbePlanner> withAgent, Listener listener) {
    CounterChoice choice = choose(sets, false);
    if (choice.missing().isPresent()) {
      return Optional.empty();
    }
    return sampling
        .rings(choice, command, filter)
        .map(
            rings ->
                sampling.sampler(
                    choice,
                    rings,
                    withAgent.map(probing -> probing.agent(List.of())).orElse(null),
                    null,
                    listener));
  }

  private WindowsPlanner windows() {
    return new WindowsPlanner(request, sets, catalog.set("dcache"));
  }

  private ProbePlanner probing(List<Probe> asked, Command command, ProgramFilter filter) {
    return new ProbePlanner(request.detail(), asked, command, filter, notes);
  }

  /** A job that has waited for its turn must start, even if only totals can be had of it. */
  private Plan countInstead(
      CounterChoice.Missing unsampled, Command command, ProgramFilter filter, Listener listener) {
    Refusal why = unsampled.refusal();
    CounterChoice choice = choose(counted, true);
    if (choice.missing().isPresent() || request.detail().pid() != 0) {
      throw why.asError("cannot sample " + unsampled.event());
    }
    warn(
        "Only the whole command's totals are counted, with no routines, since "
            + unsampled.event()
            + " cannot be sampled: "
            + why.cause()
            + ". For samples, "
            + why.remedy()
            + ".");
    CountPlanner counting = new CountPlanner(kernel, machine, request, listener);
    List<Probe> withoutAgent =
        probes.stream().filter(probe -> probe.loading() == Probe.Loading.BY_A_RUNTIME).toList();
    return planOf(
        probing(withoutAgent, command, filter).around(() -> counting.totals(choice)), choice);
  }

  private Plan planOf(Engine engine, CounterChoice choice) {
    notes.addAll(0, choice.warnings);
    return planOf(engine, choice.requested, machine.familyMetrics());
  }

  private Plan withoutCounter(
      String event, Refusal refusal, Command command, ProgramFilter filter, Listener listener) {
    List<RequestedEvents.Event> simulated = requested(windows().simulated(), true).all();
    boolean can = simulated.stream().allMatch(each -> simulable(each.spec()).isPresent());
    if (refusal.equals(Refusal.onlySimulated())) {
      if (request.engine() != Request.EngineChoice.AUTO) {
        throw refusal.asError("cannot count " + event);
      }
      return simulate(command, filter, listener, "Only the simulator has " + event + ".");
    }
    boolean cacheSet =
        !sets.isEmpty() && simulated.stream().anyMatch(each -> !isInstructions(each.spec()));
    if (can && cacheSet && request.engine() == Request.EngineChoice.AUTO) {
      try {
        String why =
            event
                + " cannot be counted: "
                + refusal.cause()
                + ". For real counts, "
                + refusal.remedy()
                + ".";
        return simulate(command, filter, listener, why);
      } catch (UserError e) {
        throw new UserError(
            "cannot count " + event + ", and " + e.problem(),
            refusal.cause() + ", and " + e.observed(),
            e.remedy() + "; or " + refusal.remedy());
      }
    }
    String other = can ? "add -engine simulate; or " : "";
    if (!can
        && simulated.stream()
            .anyMatch(each -> simulable(each.spec()).isPresent() && !isInstructions(each.spec()))) {
      other = "record the cache events by themselves, and they can be simulated; or ";
    } else if (!can
        && !machine.hasCorePmu()
        && StandardEvent.find(event).flatMap(StandardEvent::software).isEmpty()) {
      other = "-time needs no counter, and -dcache can be simulated; otherwise ";
    }
    throw new UserError("cannot count " + event, refusal.cause(), other + refusal.remedy());
  }

  private boolean isInstructions(EventSpec spec) {
    return simulable(spec).filter(event -> event.name().equals("INST_RETIRED")).isPresent();
  }

  private Optional<StandardEvent> simulable(EventSpec asked) {
    // A standard name means itself here, whatever code a user has given it for the counters.
    EventSpec spec =
        catalog
            .userEvent(asked.name())
            .filter(event -> StandardEvent.find(event.name()).isEmpty())
            .map(event -> event.spec().overriddenBy(asked))
            .orElse(asked);
    boolean plain = spec.unitMask() == 0 && spec.scope().orElse(Scope.USER) == Scope.USER;
    return StandardEvent.find(spec.name()).filter(event -> plain && event.canBeSimulated());
  }

  private Plan simulate(Command command, ProgramFilter filter, Listener listener, String why) {
    request.detail().checkSimulated(why);
    RequestedEvents requested = requested(windows().simulated(), true);
    SimulatedProcessor processor = processor(command);
    SimulatedMeasures measures = new SimulatedMeasures(processor);
    for (RequestedEvents.Event each : requested.all()) {
      HardwareEvent named = resolver.resolve(each.spec());
      StandardEvent event =
          simulable(each.spec())
              .orElseThrow(
                  () ->
                      new UserError(
                          "cannot simulate " + each.spec().text(),
                          "the simulator counts only user code's instructions, arithmetic, and"
                              + " cache and TLB accesses, by their standard names",
                          each.spec().text().equalsIgnoreCase("CPU_TIME") && request.cpu().isEmpty()
                              ? "use -engine windows, which samples time between its windows"
                              : "record it in a run of its own"
                                  + (!request.cpu().isEmpty()
                                      ? ", without -cpu"
                                      : request.engine().simulates()
                                          ? ", without -engine "
                                              + request.engine().name().toLowerCase(Locale.ROOT)
                                          : "")));
      measures.add(named.name(), event, each.required());
    }
    if (request.arrays()) {
      measures.addCauses();
    }
    Screening screening =
        Screening.choose(command, filter, request.engine() == Request.EngineChoice.VALGRIND);
    if (screening.forbids()) {
      return screening.instead(() -> timing(probes).plan(command, filter, listener), why);
    }
    ProbePlanner probing = probing(probes, command, filter);
    WindowsPlanner.Timing timing =
        withAgent ->
            timing(List.of())
                .timer(command, filter, Optional.of(probing).filter(any -> withAgent), listener);
    Engine engine =
        probing.around(
            () -> {
              Simulator simulator =
                  new Simulator(
                      measures,
                      SimulatedProcessor.own(machine, command.environment()),
                      command,
                      filter,
                      screening,
                      request.detail(),
                      request.arrays(),
                      windows()
                          .extent(
                              command,
                              screening,
                              measures.has(Measure.MODEL_TIME),
                              filter.usesRegions(command),
                              timing),
                      listener);
              notes.addAll(simulator.warnings());
              return simulator;
            });
    if (!why.isEmpty()) {
      notes.add(Diagnostic.note(why));
    }
    return planOf(engine, requested, measures.metrics());
  }

  private Planner timing(List<Probe> with) {
    return new Planner(kernel, machine, catalog, request.forTiming(), with);
  }

  private SimulatedProcessor processor(Command command) {
    return SimulatedProcessor.of(request.cpu(), request.cache(), machine, command.environment());
  }

  private Plan planOf(Engine engine, RequestedEvents requested, List<Metric> familyMetrics) {
    List<Metric> metrics = new ArrayList<>(familyMetrics);
    metrics.addAll(MemoryTraffic.metrics(engine.measures()));
    metrics.addAll(catalog.userMetrics());
    metrics.addAll(requested.metrics());
    List<String> names = new ArrayList<>();
    for (EventSet set : sets) {
      names.add(set.name());
    }
    if (engine.isSimulated() && windows().needsTime() && !names.contains("time")) {
      names.add("time");
    }
    for (Probe probe : probes) {
      if (probe.isListedAsSet()) {
        names.add(probe.option().substring(1));
      }
    }
    String lead = requested.lead().isEmpty() ? engine.measures().get(0).name() : requested.lead();
    return new Plan(engine, names, lead, metrics, notes, roofs(engine.measures()));
  }

  /** Time alone cannot be set against them, and a short recording need not wait for them. */
  private Optional<Roofs> roofs(List<Measure> measures) {
    return measures.stream().allMatch(measure -> measure.unit() == Unit.NANOSECONDS)
        ? Optional.empty()
        : Optional.of(
            SimulatedProcessor.roofs(request.cpu(), machine, requireNonNull(environment)));
  }

  private void warn(String text) {
    notes.add(Diagnostic.warning(text));
  }
}
