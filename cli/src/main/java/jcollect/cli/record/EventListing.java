package jcollect.cli.record;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.collector.check.MachineState;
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
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Metric;

/** The report of {@code -list-events}: events, sets and metrics, and which of them can be had. */
final class EventListing {
  private static final String COUNTED = "counted";
  private static final String SIMULATED = "simulated";
  private static final String UNAVAILABLE = "unavailable";
  private static final List<String> FIELDS =
      List.of(
          "kind",
          "name",
          "status",
          "reason",
          "definition",
          "about",
          "caveat",
          "aliases",
          "source",
          "precision");

  private final Catalog catalog;
  private final String word;
  private final List<Item> items = new ArrayList<>();

  /** The events behind the top-down shares. Only a word brings them into the list. */
  private final List<Item> shareInputs = new ArrayList<>();

  private List<Metric> shares = List.of();
  private String noShares = "the catalogue has no formulas for it";

  /** One row, with its fields in the order of {@link #FIELDS}. */
  private record Item(
      String kind,
      String name,
      String status,
      String reason,
      String definition,
      String about,
      String caveat,
      String aliases,
      String source,
      String precision) {
    Item(String kind, String name, String status, String reason, String definition, String about) {
      this(kind, name, status, reason, definition, about, "", "", "", "");
    }

    List<String> fields() {
      return List.of(
          kind, name, status, reason, definition, about, caveat, aliases, source, precision);
    }
  }

  private EventListing(Catalog catalog, String word) {
    this.catalog = catalog;
    this.word = Names.key(word);
  }

  static Report forMachine(
      Kernel kernel, Machine machine, Catalog catalog, Environment environment, String word) {
    EventListing listing = new EventListing(catalog, word);
    List<HardwareEvent> events = new EventResolver(machine, catalog).listed(!word.isEmpty());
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
      listing.items.add(
          new Item(
              "event",
              event.name(),
              refusal.isEmpty() ? COUNTED : simulated ? SIMULATED : UNAVAILABLE,
              refusal.map(Refusal::cause).orElse(""),
              simulated ? "" : event.opened(),
              simulated ? standard.get().simulated() : event.about(),
              simulated || event.caveat().equals(event.about()) ? "" : event.caveat(),
              String.join(", ", standard.map(StandardEvent::aliases).orElse(List.of())),
              simulated
                  ? ""
                  : entries.stream()
                      .map(Family.Entry::source)
                      .distinct()
                      .collect(Collectors.joining("; ")),
              refusal.isPresent() ? "" : precision(event)));
    }
    listing.addTopDown(kernel, machine, new EventResolver(machine, catalog));
    Map<String, String> facts = MachineState.describe(kernel, machine);
    facts.put("Simulator", noSimulator.map(why -> "unavailable: " + why).orElse("available"));
    return listing.report(facts, machine.familyMetrics());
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
          new Item(
              "event",
              event.name(),
              reason.isEmpty() ? COUNTED : UNAVAILABLE,
              reason,
              event.opened(),
              event.about(),
              "",
              "",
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
                      new Item(
                          "event",
                          name,
                          "listed",
                          "",
                          event.code().map(EventCode::describe).orElse(""),
                          event.about(),
                          "",
                          "",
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
  static Report forFamilies(List<Family> families, Catalog catalog, String word) {
    EventListing listing = new EventListing(catalog, word);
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
        listing.addCatalogued(
            event,
            family,
            families.size() > 1 && event.software().isEmpty() ? family.id() + ": " : "");
      }
    }
    for (Definitions.UserEvent event : catalog.userEvents()) {
      listing.items.add(
          new Item(
              "event",
              event.name(),
              "listed",
              "",
              event.spec().text(),
              event.about(),
              "",
              "",
              "your definitions",
              ""));
    }
    (families.size() > 1 ? Optional.of(TopDown.ofSlots()) : families.get(0).topDown())
        .ifPresent(listing::addTopDown);
    return listing.report(facts, families.get(0).metrics());
  }

  private void addCatalogued(StandardEvent event, Family family, String label) {
    String aliases = String.join(", ", event.aliases());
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
          new Item(
              "event",
              event.name(),
              "listed",
              "",
              code,
              label + found.about(),
              found.caveat(),
              aliases,
              found.source(),
              precision(family.isPrecise(found.code()), family.givesAddresses(found.code()))));
    } else if (!event.isPartOfASum()) {
      items.add(
          new Item(
              "event",
              event.name(),
              UNAVAILABLE,
              family.whyMissing(event.name()),
              "",
              label + event.about(),
              "",
              aliases,
              "",
              ""));
    }
  }

  private Report report(Map<String, String> facts, List<Metric> familyMetrics) {
    MetricBook book =
        catalog.metrics(Stream.concat(familyMetrics.stream(), shares.stream()).toList());
    items.removeIf(
        item -> shareInputs.stream().anyMatch(input -> input.name().equals(item.name())));
    items.removeIf(item -> item.status().equals(UNAVAILABLE) && book.find(item.name()).isPresent());
    Map<String, String> statuses = new HashMap<>();
    for (Item item : items) {
      for (String name : (item.name() + ", " + item.aliases()).split(", ")) {
        statuses.put(Names.key(name), item.status());
      }
    }
    shareInputs.forEach(input -> statuses.put(Names.key(input.name()), input.status()));
    items.addAll(word.isEmpty() ? List.of() : shareInputs);
    List<Item> metrics = new ArrayList<>();
    for (Metric metric : book.all()) {
      List<String> inputs =
          book.derive(metric, name -> statuses.containsKey(Names.key(name))).inputs();
      metrics.add(
          derived("metric", metric.name(), metric.formula(), metric.about(), inputs, statuses));
    }
    metrics.forEach(metric -> statuses.put(Names.key(metric.name()), metric.status()));
    for (EventSet set : catalog.sets()) {
      if (set.isTopDown()) {
        items.add(topDownSet(set, statuses));
        continue;
      }
      List<String> members = Stream.concat(set.events().stream(), set.metrics().stream()).toList();
      Item item =
          derived(
              "set",
              set.name(),
              String.join(", ", members),
              set.about(),
              set.builtIn() ? members.subList(0, 1) : members,
              statuses);
      boolean other = item.status().equals(SIMULATED) && !set.simulated().isEmpty();
      items.add(
          other
              ? derived(
                  "set",
                  set.name(),
                  String.join(", ", set.simulated()),
                  set.about(),
                  members.subList(0, 1),
                  statuses)
              : item);
    }
    items.addAll(metrics);
    for (Constant constant : Constant.values()) {
      items.add(new Item("constant", constant.name(), "", "", "", constant.about()));
    }
    List<Item> shown =
        items.stream()
            .filter(
                item ->
                    Stream.of(item.name(), item.aliases(), item.about(), item.definition())
                        .anyMatch(text -> Names.key(text).contains(word)))
            .toList();
    List<Diagnostic> caveats =
        new ArrayList<>(
            List.of(
                Diagnostic.note(
                    "The catalogue's codes come from published tables. Run jcollect -check-events"
                        + " to see whether they hold here.")));
    if (shown.isEmpty()) {
      caveats.add(
          0,
          Diagnostic.warning(
              "Nothing matches; "
                  + Names.suggest(
                      word, items.stream().map(Item::name).toList(), "leave the word out")
                  + "."));
    }
    return new Report(
        facts, () -> tables(shown), caveats, Map.of("machine", facts), () -> data(shown));
  }

  private Item topDownSet(EventSet set, Map<String, String> statuses) {
    List<String> names = shares.stream().filter(Metric::featured).map(Metric::name).toList();
    return shares.isEmpty()
        ? new Item("set", set.name(), UNAVAILABLE, noShares, "", set.about())
        : derived(
            "set",
            set.name(),
            String.join(", ", names),
            set.about(),
            List.copyOf(TopDown.inputs(shares, true)),
            statuses);
  }

  /**
   * A set or a metric is as good as the worst of what it needs. One simulated run has no counters.
   */
  private static Item derived(
      String kind,
      String name,
      String definition,
      String about,
      List<String> needs,
      Map<String, String> statuses) {
    Map<String, List<String>> byStatus =
        needs.stream()
            .collect(
                Collectors.groupingBy(
                    need ->
                        statuses.getOrDefault(Names.key(EventSpec.parse(need).name()), "untried")));
    String status =
        Stream.of(UNAVAILABLE, "untried", SIMULATED, "listed")
            .filter(byStatus::containsKey)
            .findFirst()
            .orElse(COUNTED);
    String reason =
        status.equals(UNAVAILABLE)
            ? "it needs " + Names.list(byStatus.getOrDefault(UNAVAILABLE, List.of()), "and")
            : "";
    boolean timed = definition.contains(Constant.WALL_TIME.name());
    boolean unsimulable =
        byStatus.getOrDefault(COUNTED, List.of()).stream()
            .anyMatch(
                need -> StandardEvent.find(need).filter(StandardEvent::canBeSimulated).isEmpty());
    if (status.equals(SIMULATED) && (timed || unsimulable)) {
      status = UNAVAILABLE;
      reason = "the simulator cannot give all that it needs";
    }
    return new Item(kind, name, status, reason, definition, about);
  }

  private static List<Table> tables(List<Item> items) {
    List<Table> tables = new ArrayList<>();
    for (String kind : List.of("event", "set", "metric", "constant")) {
      List<Item> own = items.stream().filter(item -> item.kind().equals(kind)).toList();
      Map<String, Integer> footnotes = new LinkedHashMap<>();
      List<List<Cell>> rows = new ArrayList<>();
      for (Item item : own) {
        boolean numbered = kind.equals("event") && !item.reason().isEmpty();
        String mark =
            numbered
                ? " ("
                    + footnotes.computeIfAbsent(item.reason(), reason -> footnotes.size() + 1)
                    + ")"
                : "";
        rows.add(
            List.of(Cell.of(item.name()), Cell.of(item.status() + mark), Cell.of(prose(item))));
      }
      List<Column> columns =
          List.of(
              Column.of(kind, Column.Role.KEY),
              Column.of("status", Column.Role.KEY),
              Column.of("meaning", Column.Role.PROSE));
      List<String> notes =
          footnotes.entrySet().stream()
              .map(note -> "(" + note.getValue() + ") Not counted: " + note.getKey() + ".")
              .toList();
      if (!rows.isEmpty()) {
        tables.add(
            new Table(
                Names.key(kind.substring(0, 1)) + kind.substring(1) + "s", columns, rows, notes));
      }
    }
    return tables;
  }

  private static String prose(Item item) {
    String text =
        switch (item.kind()) {
          case "event" ->
              item.about()
                  + " "
                  + item.caveat()
                  + (item.definition().isEmpty()
                      ? ""
                      : " ["
                          + item.definition()
                          + (item.precision().isEmpty() ? "" : "; " + item.precision())
                          + "]")
                  + (item.aliases().isEmpty() ? "" : " Also: " + item.aliases());
          case "set" ->
              item.about()
                  + (item.about().isEmpty() || item.definition().isEmpty() ? "" : ": ")
                  + item.definition();
          case "metric" -> item.about() + " = " + item.definition();
          default -> item.about();
        };
    return text.strip().replaceAll(" +", " ");
  }

  private static Table data(List<Item> items) {
    return new Table(
        "",
        FIELDS.stream().map(name -> Column.of(name, Column.Role.KEY)).toList(),
        items.stream().map(item -> item.fields().stream().map(Cell::of).toList()).toList(),
        List.of());
  }
}
