package jcollect.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jcollect.base.Names;
import jcollect.base.UserError;
import jcollect.catalog.Catalog;
import jcollect.catalog.EventSet;
import jcollect.catalog.EventSpec;
import jcollect.catalog.StandardEvent;
import jcollect.counters.CounterTrial;
import jcollect.counters.EventResolver;
import jcollect.counters.HardwareEvent;
import jcollect.launch.Command;
import jcollect.linux.Libc;
import jcollect.machine.Machine;
import jcollect.perf.Counter;
import jcollect.perf.Kernel;
import jcollect.perf.Refusal;
import jcollect.perf.Sampler;
import jcollect.profile.Basis;
import jcollect.profile.Cause;
import jcollect.profile.Diagnostic;
import jcollect.profile.Measure;
import jcollect.profile.Metric;
import jcollect.profile.Scope;
import jcollect.profile.Unit;
import jcollect.record.Engine;
import jcollect.record.Listener;
import jcollect.record.Plan;
import jcollect.record.ProgramFilter;
import jcollect.simulate.Geometry;
import jcollect.simulate.Screening;
import jcollect.simulate.Simulator;

/** Chooses between counters and the simulator. Every refusal comes before the command starts. */
public final class Planner {
  public static final int MAX_EVENTS = 64;

  private final Kernel kernel;
  private final Machine machine;
  private final Catalog catalog;
  private final EventResolver resolver;
  private final Request request;
  private final List<EventSet> sets = new ArrayList<>();
  private final List<Diagnostic> notes = new ArrayList<>();

  public Planner(Kernel kernel, Machine machine, Catalog catalog, Request request) {
    this.kernel = kernel;
    this.machine = machine;
    this.catalog = catalog;
    this.resolver = new EventResolver(machine, catalog);
    this.request = request;
    for (String name : request.sets()) {
      sets.add(catalog.set(name));
    }
    if (sets.isEmpty() && request.events().isEmpty() && request.metrics().isEmpty()) {
      sets.add(catalog.set(request.engine().simulates() || request.arrays() ? "dcache" : "time"));
    }
  }

  public Plan plan(Command command, ProgramFilter filter, Listener listener) {
    if (!request.cache().isEmpty()) {
      geometry(); // A wrong one is refused even where it would go unused.
    }
    if (request.engine().simulates()) {
      return simulate(command, filter, listener, "");
    }
    Wishes wishes = wishes(false);
    List<HardwareEvent> events = resolve(wishes);
    CounterTrial trial =
        request.count()
            ? CounterTrial.counting(kernel, machine, events)
            : new CounterTrial(kernel, machine, events, request.intervalNanos());
    for (int i = 0; i < events.size(); i++) {
      Optional<Refusal> refusal = trial.refusal(i);
      if (refusal.isPresent() && wishes.all().get(i).required()) {
        return withoutCounter(events.get(i).name(), refusal.get(), command, filter, listener);
      }
    }
    return sample(wishes, events, trial, command, filter, listener);
  }

  private Wishes wishes(boolean simulated) {
    List<EventSet> wanted = new ArrayList<>(sets);
    if (request.detail().elapsed() && !simulated) {
      wanted.add(catalog.set("time"));
    }
    Wishes wishes =
        new Wishes(
            request, wanted, catalog, simulated ? List.of() : machine.familyMetrics(), simulated);
    if (wishes.all().size() > MAX_EVENTS) {
      throw new UserError(
          "too many events",
          wishes.all().size() + " are asked for, and the limit is " + MAX_EVENTS,
          "record them in several runs");
    }
    return wishes;
  }

  private List<HardwareEvent> resolve(Wishes wishes) {
    List<HardwareEvent> events = new ArrayList<>();
    Set<String> columns = new HashSet<>();
    for (Wishes.Wish wish : wishes.all()) {
      HardwareEvent event = resolver.resolve(wish.spec());
      String column = event.name();
      if (columns.contains(Names.key(column))) {
        column += event.scope().suffix();
      }
      if (!columns.add(Names.key(column))) {
        throw new UserError(
            "cannot record " + wish.spec().text(),
            "another event is called " + event.name(),
            "remove or rename one");
      }
      events.add(event.named(column));
    }
    for (List<String> ratio : wishes.ratios()) {
      joinGroups(events, ratio);
    }
    return events;
  }

  /** Puts the named events, with the groups that they are in already, into one group. */
  private static void joinGroups(List<HardwareEvent> events, List<String> names) {
    Predicate<HardwareEvent> named =
        event ->
            names.stream()
                .anyMatch(
                    name ->
                        name.equalsIgnoreCase(event.name())
                            || name.equalsIgnoreCase(event.meaning()));
    Set<String> joined =
        events.stream()
            .filter(named)
            .map(HardwareEvent::group)
            .filter(g -> !g.isEmpty())
            .collect(Collectors.toSet());
    events.replaceAll(
        event ->
            named.test(event) || joined.contains(event.group())
                ? event.inGroup(names.toString())
                : event);
  }

  private Plan sample(
      Wishes wishes,
      List<HardwareEvent> events,
      CounterTrial trial,
      Command command,
      ProgramFilter filter,
      Listener listener) {
    List<Measure> measures = new ArrayList<>();
    int[] measureOf = new int[events.size()];
    for (int i = 0; i < events.size(); i++) {
      measureOf[i] = measures.size();
      Optional<Refusal> refusal = trial.refusal(i);
      if (refusal.isPresent()) {
        warn(events.get(i).name() + " is not counted: " + refusal.get().cause() + ".");
        continue;
      }
      measures.add(trial.measure(i));
      if (trial.stayedAtZero(i) && events.get(i).meaning().isEmpty()) {
        warn(
            events.get(i).name()
                + " read 0 in a trial before the run. If it stays 0, suspect its code or a dead"
                + " counter.");
      }
    }
    List<List<Counter>> groups = new ArrayList<>();
    for (List<Counter> group : trial.groups()) {
      List<Counter> renumbered = new ArrayList<>();
      for (Counter counter : group) {
        renumbered.add(
            new Counter(
                counter.measure() == Counter.AUXILIARY
                    ? Counter.AUXILIARY
                    : measureOf[counter.measure()],
                counter.pmu(),
                counter.cpus(),
                counter.attr()));
      }
      groups.add(renumbered);
    }
    if (!request.cache().isEmpty()) {
      warn("-cache is ignored, since nothing is simulated. Use it with -dcache -engine simulate.");
    }
    if (request.count()) {
      return planOf(
          new CountPlanner(kernel, machine, request, filter).engine(measures, groups),
          wishes,
          machine.familyMetrics());
    }
    if (request.detail().isPlain() && !request.arrays() && !filter.usesRegions(command)) {
      return planOf(
          new Sampler(kernel, machine, measures, groups), wishes, machine.familyMetrics());
    }
    DetailPlanner detailed = new DetailPlanner(request.detail(), command, filter);
    Engine engine =
        detailed.withRuntimes(
            () ->
                detailed.sampler(
                    kernel, machine, measures, groups, request.arrays(), listener, notes));
    return planOf(engine, wishes, machine.familyMetrics());
  }

  private Plan withoutCounter(
      String event, Refusal refusal, Command command, ProgramFilter filter, Listener listener) {
    List<Wishes.Wish> simulated = wishes(true).all();
    boolean can = simulated.stream().allMatch(wish -> simulable(wish.spec()).isPresent());
    boolean cacheSet =
        !sets.isEmpty() && simulated.stream().anyMatch(wish -> !isInstructions(wish.spec()));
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
            .anyMatch(wish -> simulable(wish.spec()).isPresent() && !isInstructions(wish.spec()))) {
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
    new DetailPlanner(request.detail(), command, filter).checkSimulated(why);
    Wishes wishes = wishes(true);
    Geometry geometry = geometry();
    List<Measure> measures = new ArrayList<>();
    for (Wishes.Wish wish : wishes.all()) {
      HardwareEvent named = resolver.resolve(wish.spec());
      StandardEvent event =
          simulable(wish.spec())
              .orElseThrow(
                  () ->
                      new UserError(
                          "cannot simulate " + wish.spec().text(),
                          "the simulator counts only user code's instructions, and its cache and"
                              + " TLB accesses, by their standard names",
                          "record it in a run of its own, without -engine simulate"));
      if (!event.group().equals("L2") || geometry.level("L2").isPresent()) {
        measures.add(
            new Measure(
                named.name(),
                event.name(),
                "",
                Unit.EVENTS,
                Basis.SIMULATED,
                Scope.USER,
                0,
                0,
                Measure.NO_SKID,
                event.simulated(),
                ""));
      } else if (wish.required()) {
        throw new UserError(
            "cannot simulate " + event.name(),
            "the caches have no level between L1D and LLC",
            "add -cache L2=1M:16");
      }
    }
    for (String level : request.arrays() ? Cause.LEVELS : List.<String>of()) {
      if (measures.stream().anyMatch(measure -> measure.meaning().equals(level + "_MISSES"))) {
        Arrays.stream(Cause.values()).forEach(cause -> measures.add(cause.measure(level)));
      }
    }
    Screening screening =
        new Screening(command, filter, request.engine() == Request.EngineChoice.VALGRIND);
    if (screening.forbids()) {
      Planner timing = new Planner(kernel, machine, catalog, request.forTiming());
      return screening.instead(() -> timing.plan(command, filter, listener), why);
    }
    Engine engine =
        new DetailPlanner(request.detail(), command, filter)
            .withRuntimes(
                () -> {
                  Simulator simulator =
                      new Simulator(
                          measures,
                          geometry,
                          command,
                          filter,
                          screening,
                          request.detail(),
                          request.arrays(),
                          listener);
                  notes.addAll(simulator.warnings());
                  return simulator;
                });
    if (!why.isEmpty()) {
      notes.add(Diagnostic.note(why));
    }
    return planOf(engine, wishes, List.of());
  }

  private Geometry geometry() {
    return new Geometry(
        request.cache(), machine.caches(), machine.cacheLevels(), Libc.getpagesize());
  }

  private Plan planOf(Engine engine, Wishes wishes, List<Metric> familyMetrics) {
    List<Metric> metrics = new ArrayList<>(familyMetrics);
    metrics.addAll(catalog.userMetrics());
    metrics.addAll(wishes.metrics());
    List<String> names = new ArrayList<>();
    for (EventSet set : sets) {
      names.add(set.name());
    }
    String lead = wishes.lead().isEmpty() ? engine.measures().get(0).name() : wishes.lead();
    return new Plan(engine, names, lead, metrics, notes);
  }

  private void warn(String text) {
    notes.add(Diagnostic.warning(text));
  }
}
