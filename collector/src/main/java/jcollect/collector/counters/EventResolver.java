package jcollect.collector.counters;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import jcollect.collector.machine.CoreKind;
import jcollect.collector.machine.Machine;
import jcollect.collector.machine.Pmu;
import jcollect.collector.perf.Refusal;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.Definitions;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.Family;
import jcollect.events.catalog.GenericEvent;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;
import org.jspecify.annotations.Nullable;

/** Gives every spelling of an event its codes on this machine, and says what it means here. */
public final class EventResolver {
  /** The privilege, interrupt and enable bits, which libpfm sets and the kernel owns. */
  private static final long X86_CONTROL_BITS = 0x53_0000;

  private final Machine machine;
  private final Catalog catalog;
  private final CoreCodes codes;
  private @Nullable TopDownEvents topDown;

  public EventResolver(Machine machine, Catalog catalog) {
    this.machine = machine;
    this.catalog = catalog;
    this.codes = new CoreCodes(machine);
  }

  /** Worked out on first use, which most runs never come to. */
  public TopDownEvents topDown() {
    if (topDown == null) {
      topDown = new TopDownEvents(machine);
    }
    return topDown;
  }

  /** Whether a name means anything here, countable or not. */
  public boolean knows(String name) {
    try {
      return find(EventSpec.parse(name)).isPresent();
    } catch (UserError malformed) {
      return false;
    }
  }

  /**
   * The standard events and the user's own; if asked, also perf's generic ones and those under
   * /sys.
   */
  public List<HardwareEvent> listed(boolean withKernelNames) {
    Map<String, String> names = new LinkedHashMap<>();
    Consumer<String> add = name -> names.putIfAbsent(Names.key(name), name);
    for (StandardEvent event : StandardEvent.all()) {
      if (!event.isPartOfASum()
          || machine.kinds().stream()
              .anyMatch(kind -> kind.family().entry(event.name()).isPresent())) {
        add.accept(event.name());
      }
    }
    catalog.userEvents().forEach(event -> add.accept(event.name()));
    if (withKernelNames) {
      GenericEvent.all().forEach(event -> add.accept(event.name()));
      machine
          .kinds()
          .forEach(
              kind ->
                  kind.pmu().aliases().stream()
                      .filter(alias -> StandardEvent.find(alias).isEmpty())
                      .forEach(add));
    }
    List<HardwareEvent> events = new ArrayList<>();
    for (String name : names.values()) {
      try {
        events.add(resolve(EventSpec.parse(name)));
      } catch (UserError e) { // Written for another machine, perhaps.
        Optional<Refusal> why =
            Optional.of(new Refusal(e.problem() + ": " + e.observed(), e.remedy()));
        events.add(
            new HardwareEvent(
                name, "", Unit.EVENTS, Scope.USER, 0, "", false, "", "", List.of(), why));
      }
    }
    return events;
  }

  /** Throws only for a specification that means nothing; one that cannot be counted says why. */
  public HardwareEvent resolve(EventSpec asked) {
    Optional<Definitions.UserEvent> defined = catalog.userEvent(asked.name());
    EventSpec spec = defined.map(event -> event.spec().overriddenBy(asked)).orElse(asked);
    Found found =
        codes.withMask(find(spec).orElseThrow(() -> unknown(spec, defined.isPresent())), spec);
    if (defined.isPresent()) {
      found = asDefined(found, defined.get());
    }
    Optional<StandardEvent> standard = StandardEvent.find(found.meaning());
    if (standard.isPresent()
        && standard.get().scope() != Scope.USER
        && spec.scope().equals(Optional.of(Scope.USER))) {
      throw new UserError(
          "cannot count " + spec.text(),
          "it happens only in the kernel",
          "leave out the limit to user code");
    }
    return new HardwareEvent(
        found.name(),
        found.meaning(),
        standard.map(StandardEvent::unit).orElse(Unit.EVENTS),
        spec.scope().or(() -> standard.map(StandardEvent::scope)).orElse(Scope.USER),
        spec.period() != 0 ? spec.period() : standard.map(StandardEvent::period).orElse(0L),
        standard.map(StandardEvent::group).orElse(found.name().startsWith("cache-") ? "cache" : ""),
        standard.isPresent() ? !standard.get().rare() : isCommon(found),
        found.about(),
        found.caveat(),
        found.targets(),
        found.missing());
  }

  private boolean isCommon(Found found) {
    return found.meaning().isEmpty()
        ? found.name().startsWith("cache-")
        : topDown().event(found.meaning()).filter(event -> !event.rare()).isPresent();
  }

  /** A user may give a standard event its code on a processor that the catalogue lacks. */
  private static Found asDefined(Found found, Definitions.UserEvent event) {
    Optional<String> standard = StandardEvent.find(event.name()).map(StandardEvent::name);
    String caveat = found.caveat();
    if (standard.isPresent() && !standard.get().equals(found.meaning())) {
      if (!found.meaning().isEmpty()) {
        throw new UserError(
            "cannot define " + event.name() + " as " + event.spec().text(),
            "that counts " + found.meaning() + " here",
            "give the event a name of your own");
      }
      caveat = "This is your own definition (" + event.spec().text() + "), not the catalogue's.";
    }
    return new Found(
        event.name(),
        standard.orElse(found.meaning()),
        event.about().isEmpty() ? found.about() : event.about(),
        caveat,
        found.targets(),
        found.missing());
  }

  private Optional<Found> find(EventSpec spec) {
    if (!spec.pmu().isEmpty()) {
      return Optional.of(onPmu(spec));
    }
    String name = spec.name();
    Optional<StandardEvent> standard = StandardEvent.find(name);
    if (standard.isPresent()) {
      return Optional.of(
          codes.standard(standard.get(), standard.get().spelling(name).orElseThrow()));
    }
    Optional<GenericEvent> generic = GenericEvent.find(name);
    if (generic.isPresent()) {
      return Optional.of(codes.generic(generic.get()));
    }
    OptionalLong raw = EventSpec.rawCode(name);
    if (raw.isPresent()) {
      EventCode code = new EventCode(EventCode.PERF_TYPE_RAW, raw.getAsLong());
      return Optional.of(
          codes.coded(
              name.toLowerCase(Locale.ROOT),
              "A raw event of the core's PMU.",
              kind -> Optional.of(code)));
    }
    return ofTopDown(name)
        .or(() -> aliasUnderSys(spec))
        .or(() -> vendorName(name))
        .or(() -> throughLibpfm(name));
  }

  /** Its name is its meaning, since the catalogue vouches for its code. */
  private Optional<Found> ofTopDown(String name) {
    return topDown()
        .event(name)
        .map(
            event ->
                new Found(
                    event.name(),
                    event.name(),
                    event.about(),
                    "",
                    codes.coded(name, "", kind -> topDown().codeOn(kind, event.name())).targets(),
                    Optional.empty()));
  }

  private Found onPmu(EventSpec spec) {
    String name =
        spec.terms().getOrDefault("name", "").isEmpty()
            ? spec.name()
            : requireNonNull(spec.terms().get("name"));
    if (StandardEvent.find(name).isPresent()) {
      throw new UserError(
          "cannot name an event " + name,
          "that is a standard event's name",
          "choose another, or define it as [event." + name + "]");
    }
    String about = "An event of the PMU " + spec.pmu() + ".";
    boolean anyCore = spec.pmu().equalsIgnoreCase("cpu");
    if (anyCore && !machine.hasCorePmu()) {
      return Found.refused(name, "", about, Refusal.noPmu(machine));
    }
    Predicate<CoreKind> meant = kind -> anyCore || kind.name().equalsIgnoreCase(spec.pmu());
    if (machine.kinds().stream().anyMatch(meant)) {
      return codes.coded(
          name,
          about,
          kind -> Optional.of(kind).filter(meant).map(k -> k.pmu().encode(spec, spec.terms())));
    }
    List<String> names = machine.pmus().stream().map(Pmu::name).toList();
    return machine.pmus().stream()
        .filter(pmu -> pmu.name().equalsIgnoreCase(spec.pmu()))
        .findFirst()
        .map(pmu -> outsideCores(name, pmu, pmu.encode(spec, spec.terms())))
        .orElseGet(
            () ->
                Found.refused(
                    name,
                    "",
                    about,
                    new Refusal(
                        "this machine has no PMU " + spec.pmu(),
                        Names.suggest(spec.pmu(), names, "it has " + Names.some(names, 10)))));
  }

  private Found outsideCores(String name, Pmu pmu, EventCode code) {
    String about = "An event of the PMU " + pmu.name() + ".";
    if (pmu.isUncore()) {
      Refusal why =
          new Refusal(
              pmu.name() + " counts for a whole socket, and cannot tell routines apart",
              "count it with perf stat -a");
      return Found.refused(name, "", about, why);
    }
    for (StandardEvent event : StandardEvent.all()) {
      if (event.software().equals(Optional.of(code))) {
        return codes.standard(event, name);
      }
    }
    HardwareEvent.Target target = new HardwareEvent.Target(pmu.name(), machine.cpus(), code);
    return new Found(name, "", about, "", List.of(target), Optional.empty());
  }

  private Optional<Found> aliasUnderSys(EventSpec spec) {
    Map<String, String> terms = Map.of(spec.name().toLowerCase(Locale.ROOT), "");
    for (CoreKind having : machine.kinds()) {
      Optional<String> alias = having.pmu().alias(spec.name());
      if (alias.isPresent()) {
        String about = "The kernel's name for " + having.pmu().definition(alias.get()) + ".";
        return Optional.of(
            codes.coded(
                alias.get(),
                about,
                kind -> kind.pmu().alias(spec.name()).map(a -> kind.pmu().encode(spec, terms))));
      }
    }
    return machine.pmus().stream()
        .flatMap(
            pmu ->
                pmu
                    .alias(spec.name())
                    .map(alias -> outsideCores(alias, pmu, pmu.encode(spec, terms)))
                    .stream())
        .findFirst();
  }

  /** The vendors' names that the catalogue holds work without libpfm4. */
  private Optional<Found> vendorName(String name) {
    Function<CoreKind, Optional<EventCode>> codeOn =
        kind ->
            StandardEvent.all().stream()
                .flatMap(event -> kind.family().entry(event.name()).stream())
                .filter(entry -> entry.vendorName().equalsIgnoreCase(name.replace(':', '.')))
                .map(Family.Entry::code)
                .findFirst();
    return Optional.of(codes.coded(Names.key(name), "", codeOn))
        .filter(found -> !found.targets().isEmpty());
  }

  private Optional<Found> throughLibpfm(String name) {
    Optional<EventCode> encoded =
        Libpfm.encode(name).filter(code -> !code.isSoftware() && !code.isGeneric());
    if (encoded.isEmpty()) {
      return Optional.empty();
    }
    EventCode code = encoded.get();
    long config = machine.id().isArm() ? code.config() : code.config() & ~X86_CONTROL_BITS;
    EventCode raw = new EventCode(EventCode.PERF_TYPE_RAW, config, code.config1(), code.config2());
    // libpfm picks one PMU, and its code would mean something else on another kind of core.
    Predicate<CoreKind> meant =
        kind ->
            code.type() == kind.pmu().type()
                || (code.type() == EventCode.PERF_TYPE_RAW && !machine.isHybrid());
    String about = "The processor's own event, as libpfm4 encodes it.";
    if (machine.kinds().stream().noneMatch(meant)) {
      Refusal why =
          new Refusal(
              "it is no event of the cores that the run may use", "count it with perf stat");
      return Optional.of(Found.refused(Names.key(name), "", about, why));
    }
    return Optional.of(
        codes.coded(
            Names.key(name), about, kind -> Optional.of(raw).filter(c -> meant.test(kind))));
  }

  private UserError unknown(EventSpec spec, boolean inDefinition) {
    List<String> known = new ArrayList<>(catalog.eventNames());
    machine.pmus().forEach(pmu -> known.addAll(pmu.aliases()));
    return new UserError(
        "unknown event '" + spec.name() + "'",
        (inDefinition ? "a definition names it, but " : "")
            + "it is not in the catalogue or under /sys, and "
            + (Libpfm.isInstalled()
                ? "libpfm4 does not know it here"
                : "libpfm4, which has the processors' own names, is not installed"),
        Names.suggest(spec.name(), known, "see jcollect -list-events"));
  }
}
