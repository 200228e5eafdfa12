package jcollect.collector.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.collector.counters.CounterTrial;
import jcollect.collector.counters.EventResolver;
import jcollect.collector.counters.HardwareEvent;
import jcollect.collector.counters.TopDownEvents;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Refusal;
import jcollect.collector.simulate.SimulatorBuild;
import jcollect.events.base.Environment;
import jcollect.events.base.Names;
import jcollect.events.catalog.Availability;
import jcollect.events.catalog.Availability.Kind;
import jcollect.events.catalog.Availability.Status;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.Definitions;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.EventSet;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.Family;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.catalog.TopDown;
import jcollect.events.formula.Constant;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Metric;

/** Finds out which events, sets and metrics can be had, for {@code -list-events}. */
public final class EventInventory {
  private final Catalog catalog;
  private final boolean searched;
  private final List<Availability> items = new ArrayList<>();

  /** The events behind the top-down shares. Only a search brings them into the list. */
  private final List<Availability> shareInputs = new ArrayList<>();

  private List<Metric> shares = List.of();
  private String noShares = "the catalogue has no formulas for it";

  /** What is said of the machine or processor, and all that was looked for. */
  public record Listed(Map<String, String> facts, List<Availability> items) {}

  private EventInventory(Catalog catalog, boolean searched) {
    this.catalog = catalog;
    this.searched = searched;
  }

  /** Tries each event. A search also gets those that the plain list leaves out. */
  public static Listed forMachine(
      Kernel kernel, Machine machine, Catalog catalog, Environment environment, boolean searched) {
    EventInventory inventory = new EventInventory(catalog, searched);
    List<HardwareEvent> events = new EventResolver(machine, catalog).listed(searched);
    CounterTrial trial = CounterTrial.counting(kernel, machine, events);
    Optional<String> noSimulator = SimulatorBuild.obstacle(environment);
    for (int i = 0; i < events.size(); i++) {
      HardwareEvent event = events.get(i);
      Optional<Refusal> refusal = trial.refusal(i);
      Optional<StandardEvent> standard = StandardEvent.find(event.name());
      boolean simulated =
          refusal.isPresent()
              && noSimulator.isEmpty()
              && standard.filter(StandardEvent::canBeSimulated).isPresent();
      List<Family.Entry> entries =
          machine.kinds().stream()
              .flatMap(kind -> kind.family().entry(event.name()).stream())
              .toList();
      inventory.items.add(
          new Availability(
              Kind.EVENT,
              event.name(),
              refusal.isEmpty()
                  ? Status.COUNTED
                  : simulated ? Status.SIMULATED : Status.UNAVAILABLE,
              refusal.map(Refusal::cause).orElse(""),
              simulated ? "" : event.opened(),
              simulated ? standard.get().simulated() : event.about(),
              simulated || event.caveat().equals(event.about()) ? "" : event.caveat(),
              standard.map(StandardEvent::aliases).orElse(List.of()),
              simulated
                  ? ""
                  : entries.stream()
                      .map(Family.Entry::source)
                      .distinct()
                      .collect(Collectors.joining("; ")),
              refusal.isPresent() ? "" : precision(event)));
    }
    inventory.addTopDown(kernel, machine, new EventResolver(machine, catalog));
    Map<String, String> facts = MachineState.describe(kernel, machine);
    facts.put("Simulator", noSimulator.map(why -> "unavailable: " + why).orElse("available"));
    return inventory.complete(facts, machine.familyMetrics());
  }

  private void addTopDown(Kernel kernel, Machine machine, EventResolver resolver) {
    TopDownEvents topDown = resolver.topDown();
    shares = topDown.metrics();
    noShares = topDown.refusal().cause();
    List<HardwareEvent> events =
        topDown.inputs().stream()
            .filter(name -> StandardEvent.find(name).isEmpty())
            .map(name -> resolver.resolve(EventSpec.parse(name)))
            .toList();
    CounterTrial trial = CounterTrial.counting(kernel, machine, events);
    for (int i = 0; i < events.size(); i++) {
      HardwareEvent event = events.get(i);
      String reason = trial.refusal(i).map(Refusal::cause).orElse("");
      shareInputs.add(
          new Availability(
              Kind.EVENT,
              event.name(),
              reason.isEmpty() ? Status.COUNTED : Status.UNAVAILABLE,
              reason,
              event.opened(),
              event.about(),
              "",
              List.of(),
              topDown.source(),
              ""));
    }
  }

  private void addTopDown(TopDown model) {
    shares = model.metrics();
    for (String name : TopDown.inputs(shares, false)) {
      model
          .event(name)
          .ifPresent(
              event ->
                  shareInputs.add(
                      new Availability(
                          Kind.EVENT,
                          name,
                          Status.LISTED,
                          "",
                          event.code().map(EventCode::describe).orElse(""),
                          event.about(),
                          "",
                          List.of(),
                          model.source(),
                          "")));
    }
  }

  /** One text, or one for each kind of core where they differ. */
  private static String precision(HardwareEvent event) {
    Map<String, String> byPmu = new LinkedHashMap<>();
    for (HardwareEvent.Target target : event.targets()) {
      byPmu.put(target.pmu(), precision(target.bestPrecision() > 0, target.hasAddresses()));
    }
    return Set.copyOf(byPmu.values()).size() == 1
        ? byPmu.values().iterator().next()
        : byPmu.entrySet().stream()
            .filter(each -> !each.getValue().isEmpty())
            .map(each -> each.getValue() + " on " + each.getKey())
            .collect(Collectors.joining("; "));
  }

  private static String precision(boolean precise, boolean addresses) {
    return addresses ? "precise, with data addresses" : precise ? "precise" : "";
  }

  /** For a processor that is not here, only the catalogue can speak. */
  public static Listed forFamilies(List<Family> families, Catalog catalog, boolean searched) {
    EventInventory inventory = new EventInventory(catalog, searched);
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "Processor",
        Names.list(families.stream().map(Family::name).toList(), "and")
            + ", from the catalogue; nothing was tried on this machine");
    facts.put(
        "Counters",
        Names.list(families.stream().map(MachineState::documentedCounters).toList(), "and"));
    for (StandardEvent event : StandardEvent.all()) {
      for (Family family : event.software().isPresent() ? families.subList(0, 1) : families) {
        inventory.addCatalogued(
            event,
            family,
            families.size() > 1 && event.software().isEmpty() ? family.id() + ": " : "");
      }
    }
    for (Definitions.UserEvent event : catalog.userEvents()) {
      inventory.items.add(
          new Availability(
              Kind.EVENT,
              event.name(),
              Status.LISTED,
              "",
              event.spec().text(),
              event.about(),
              "",
              List.of(),
              "your definitions",
              ""));
    }
    (families.size() > 1 ? Optional.of(TopDown.ofSlots()) : families.get(0).topDown())
        .ifPresent(inventory::addTopDown);
    return inventory.complete(facts, families.get(0).metrics());
  }

  private void addCatalogued(StandardEvent event, Family family, String label) {
    List<String> aliases = event.aliases();
    Optional<Family.Entry> entry =
        event
            .software()
            .map(code -> new Family.Entry(code, "", event.about(), "", ""))
            .or(() -> family.entry(event.name()));
    if (entry.isPresent()) {
      Family.Entry found = entry.get();
      String code =
          found.code().describe() + (found.vendorName().isEmpty() ? "" : " " + found.vendorName());
      items.add(
          new Availability(
              Kind.EVENT,
              event.name(),
              Status.LISTED,
              "",
              code,
              label + found.about(),
              found.caveat(),
              aliases,
              found.source(),
              precision(family.isPrecise(found.code()), family.givesAddresses(found.code()))));
    } else if (!event.isPartOfASum()) {
      items.add(
          new Availability(
              Kind.EVENT,
              event.name(),
              Status.UNAVAILABLE,
              family.whyMissing(event.name()),
              "",
              label + event.about(),
              "",
              aliases,
              "",
              ""));
    }
  }

  private Listed complete(Map<String, String> facts, List<Metric> familyMetrics) {
    MetricBook book =
        catalog.metrics(Stream.concat(familyMetrics.stream(), shares.stream()).toList());
    items.removeIf(
        item -> shareInputs.stream().anyMatch(input -> input.name().equals(item.name())));
    items.removeIf(
        item -> item.status() == Status.UNAVAILABLE && book.find(item.name()).isPresent());
    Map<String, Status> statuses = new HashMap<>();
    for (Availability item : items) {
      statuses.put(Names.key(item.name()), item.status());
      for (String name : item.aliases()) {
        statuses.put(Names.key(name), item.status());
      }
    }
    shareInputs.forEach(input -> statuses.put(Names.key(input.name()), input.status()));
    items.addAll(searched ? shareInputs : List.of());
    List<Availability> metrics = new ArrayList<>();
    for (Metric metric : book.all()) {
      List<String> inputs =
          book.derive(metric, name -> statuses.containsKey(Names.key(name))).inputs();
      metrics.add(
          derived(Kind.METRIC, metric.name(), metric.formula(), metric.about(), inputs, statuses));
    }
    metrics.forEach(metric -> statuses.put(Names.key(metric.name()), metric.status()));
    for (EventSet set : catalog.sets()) {
      if (set.isTopDown()) {
        items.add(topDownSet(set, statuses));
        continue;
      }
      List<String> members = Stream.concat(set.events().stream(), set.metrics().stream()).toList();
      Availability item =
          derived(
              Kind.SET,
              set.name(),
              String.join(", ", members),
              set.about(),
              set.builtIn() ? members.subList(0, 1) : members,
              statuses);
      boolean other = item.status() == Status.SIMULATED && !set.simulated().isEmpty();
      items.add(
          other
              ? derived(
                  Kind.SET,
                  set.name(),
                  String.join(", ", set.simulated()),
                  set.about(),
                  members.subList(0, 1),
                  statuses)
              : item);
    }
    items.addAll(metrics);
    for (Constant constant : Constant.values()) {
      items.add(
          new Availability(Kind.CONSTANT, constant.name(), Status.NONE, "", "", constant.about()));
    }
    return new Listed(facts, items);
  }

  private Availability topDownSet(EventSet set, Map<String, Status> statuses) {
    List<String> names = shares.stream().filter(Metric::featured).map(Metric::name).toList();
    return shares.isEmpty()
        ? new Availability(Kind.SET, set.name(), Status.UNAVAILABLE, noShares, "", set.about())
        : derived(
            Kind.SET,
            set.name(),
            String.join(", ", names),
            set.about(),
            List.copyOf(TopDown.inputs(shares, true)),
            statuses);
  }

  /**
   * A set or a metric is as good as the worst of what it needs. One simulated run has no counters.
   */
  private static Availability derived(
      Kind kind,
      String name,
      String definition,
      String about,
      List<String> needs,
      Map<String, Status> statuses) {
    Map<Status, List<String>> byStatus =
        needs.stream()
            .collect(
                Collectors.groupingBy(
                    need ->
                        statuses.getOrDefault(
                            Names.key(EventSpec.parse(need).name()), Status.UNTRIED)));
    Status status =
        Stream.of(Status.values()).filter(byStatus::containsKey).findFirst().orElse(Status.COUNTED);
    String reason =
        status == Status.UNAVAILABLE
            ? "it needs " + Names.list(byStatus.getOrDefault(Status.UNAVAILABLE, List.of()), "and")
            : "";
    boolean timed = definition.contains(Constant.WALL_TIME.name());
    boolean unsimulable =
        byStatus.getOrDefault(Status.COUNTED, List.of()).stream()
            .anyMatch(
                need -> StandardEvent.find(need).filter(StandardEvent::canBeSimulated).isEmpty());
    if (status == Status.SIMULATED && (timed || unsimulable)) {
      status = Status.UNAVAILABLE;
      reason = "the simulator cannot give all that it needs";
    }
    return new Availability(kind, name, status, reason, definition, about);
  }
}
