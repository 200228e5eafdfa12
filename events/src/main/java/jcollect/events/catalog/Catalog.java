package jcollect.events.catalog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.formula.Constant;
import jcollect.events.formula.FormulaParser;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Metric;

/** The built-in sets and metrics, with the user's definitions laid over them. */
public final class Catalog {
  private final List<Definitions> layers;
  private final Map<String, Definitions.UserEvent> events = new LinkedHashMap<>();
  private final Map<String, EventSet> sets = new LinkedHashMap<>();
  private final Map<String, Metric> userMetrics = new LinkedHashMap<>();

  /** Of two definitions with one name, that in the earlier layer holds. */
  public Catalog(List<Definitions> nearestFirst) {
    layers = nearestFirst;
    for (EventSet set : EventSet.builtIns()) {
      sets.put(Names.key(set.name()), set);
    }
    for (int i = layers.size() - 1; i >= 0; i--) {
      Definitions layer = layers.get(i);
      events.keySet().removeAll(layer.metrics().keySet());
      userMetrics.keySet().removeAll(layer.events().keySet());
      events.putAll(layer.events());
      userMetrics.putAll(layer.metrics());
      sets.putAll(layer.sets());
    }
  }

  public List<Definitions.UserEvent> userEvents() {
    return List.copyOf(events.values());
  }

  public Optional<Definitions.UserEvent> userEvent(String name) {
    return Optional.ofNullable(events.get(Names.key(name)));
  }

  public List<Metric> userMetrics() {
    return List.copyOf(userMetrics.values());
  }

  public List<EventSet> sets() {
    return List.copyOf(sets.values());
  }

  public EventSet set(String name) {
    EventSet set = sets.get(Names.key(name));
    if (set == null) {
      List<String> known = sets.values().stream().map(EventSet::name).toList();
      throw new UserError(
          "unknown set '" + name + "'",
          "it is neither built in nor in a definitions file",
          Names.suggest(name, known, "choose from " + Names.some(known, 20)));
    }
    return set;
  }

  /**
   * Every metric: the built-in ones, then {@code between} (a family's, or a profile's), then the
   * user's.
   */
  public MetricBook metrics(List<Metric> between) {
    MetricBook book = new MetricBook();
    book.addAll(BuiltInMetrics.all());
    book.addAll(between);
    book.addAll(userMetrics.values());
    return book;
  }

  /** The names of all events that are known without asking a machine. */
  public List<String> eventNames() {
    List<String> names = new ArrayList<>();
    events.values().forEach(event -> names.add(event.name()));
    StandardEvent.all().forEach(event -> names.add(event.name()));
    StandardEvent.all().forEach(event -> names.addAll(event.aliases()));
    GenericEvent.all().forEach(event -> names.add(event.name()));
    return names;
  }

  /**
   * Refuses circular metrics and names that mean nothing, also in definitions that are not in use.
   * Names that only a machine can judge (those with punctuation) wait until they are recorded, so
   * that one file can serve several machines.
   *
   * @param otherEvents further events that exist: those asked for, or a profile's
   * @param machineKnows whether this machine has an event of that name
   */
  public void check(
      List<Metric> between, List<String> otherEvents, Predicate<String> machineKnows) {
    if (events.isEmpty()
        && userMetrics.isEmpty()
        && layers.stream().allMatch(l -> l.sets().isEmpty())) {
      return;
    }
    MetricBook book = metrics(between);
    List<String> known = new ArrayList<>(otherEvents);
    known.addAll(eventNames());
    book.all().forEach(metric -> known.add(metric.name()));
    Arrays.stream(Constant.values()).forEach(constant -> known.add(constant.name()));
    Arrays.stream(TopDownShare.values()).forEach(share -> known.add(share.name()));
    Set<String> keys = known.stream().map(Names::key).collect(Collectors.toSet());
    Predicate<String> exists =
        name ->
            keys.contains(Names.key(name))
                || !name.matches("[\\w-]+")
                || EventSpec.rawCode(name).isPresent()
                || machineKnows.test(name);
    for (Definitions layer : layers) {
      layer.metrics().values().forEach(metric -> checkNames(layer, metric, exists, known));
      layer.sets().values().forEach(set -> checkNames(layer, set, book, exists, known));
    }
    Set<String> sound = new HashSet<>();
    for (Metric metric : userMetrics.values()) {
      book.derive(metric, name -> sound.contains(Names.key(name)));
      sound.add(Names.key(metric.name()));
    }
  }

  /** As {@link #check}, where only a profile's events matter: sets are not used, so they pass. */
  public void checkForReport(List<Metric> stored, List<String> recordedEvents) {
    new Catalog(layers.stream().map(Definitions::withoutSets).toList())
        .check(stored, recordedEvents, name -> false);
  }

  private static void checkNames(
      Definitions layer, Metric metric, Predicate<String> exists, List<String> known) {
    for (String name : FormulaParser.parse(metric.formula()).names()) {
      if (!exists.test(name)) {
        Matcher word =
            Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)").matcher(metric.formula());
        int index = word.find() ? word.start() : 0;
        String otherwise =
            metric.formula().startsWith(name + "-", index)
                ? "quote a name that holds a hyphen: 'cache-misses'"
                : "see jcollect -list-events";
        throw layer
            .placeOf(metric.name())
            .errorWithin(
                metric.formula(),
                index,
                name + ", in the formula of " + metric.name() + ", is no event, metric or constant",
                Names.suggest(name, known, otherwise));
      }
    }
  }

  private static void checkNames(
      Definitions layer,
      EventSet set,
      MetricBook book,
      Predicate<String> exists,
      List<String> known) {
    Place place = layer.placeOf(set);
    for (String event : set.events()) {
      String name;
      try {
        name = EventSpec.parse(event).name();
      } catch (UserError e) {
        throw place.error(e.problem() + ": " + e.observed(), e.remedy(), 0);
      }
      if (!exists.test(name)) {
        throw place.error(
            "the set " + set.name() + " names the unknown event " + name,
            Names.suggest(name, known, "see jcollect -list-events"),
            0);
      }
    }
    for (String metric : set.metrics()) {
      if (book.find(metric).isEmpty() && TopDownShare.named(metric).isEmpty()) {
        throw place.error(
            "the set " + set.name() + " names the unknown metric " + metric,
            Names.suggest(
                metric,
                book.all().stream().map(Metric::name).toList(),
                "define it as [metric.NAME]"),
            0);
      }
    }
  }
}
