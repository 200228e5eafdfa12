package jcollect.collector.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jcollect.collector.counters.CounterTrial;
import jcollect.collector.counters.EventResolver;
import jcollect.collector.counters.HardwareEvent;
import jcollect.collector.counters.Ibs;
import jcollect.collector.perf.Counter;
import jcollect.collector.perf.Refusal;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.readers.perf.SampleLayout;

/** The counters that the requested events come to on this machine, once they have been tried. */
final class CounterChoice {
  final RequestedEvents requested;
  final List<Measure> measures = new ArrayList<>();
  final List<List<Counter>> groups = new ArrayList<>();
  final List<Diagnostic> warnings = new ArrayList<>();
  private Optional<Missing> missing = Optional.empty();
  private boolean hasAddresses;

  /** An event that cannot be had, and without which the recording is pointless. */
  record Missing(String event, Refusal refusal) {}

  /** Takes whether the events that can give data addresses should. */
  CounterChoice(
      RequestedEvents requested,
      EventResolver resolver,
      Function<List<HardwareEvent>, CounterTrial> tryThem,
      boolean withAddresses) {
    this.requested = requested;
    List<HardwareEvent> events = resolve(requested, resolver);
    CounterTrial trial = tryThem.apply(events);
    int[] measureOf = new int[events.size()];
    for (int i = 0; i < events.size(); i++) {
      String name = events.get(i).name();
      Optional<Refusal> refusal = trial.refusal(i);
      measureOf[i] = measures.size();
      if (refusal.isEmpty()) {
        measures.add(trial.measure(i));
      } else if (!requested.all().get(i).required()) {
        warnings.add(Diagnostic.warning(name + " is not counted: " + refusal.get().cause() + "."));
      } else if (missing.isEmpty()) {
        missing = Optional.of(new Missing(name, refusal.get()));
      }
      if (refusal.isEmpty() && trial.stayedAtZero(i) && events.get(i).meaning().isEmpty()) {
        warnings.add(
            Diagnostic.warning(
                name
                    + " read 0 in a trial before the run. If it stays 0, suspect its code or a dead"
                    + " counter."));
      }
    }
    for (List<Counter> tried : trial.groups()) {
      List<Counter> group = new ArrayList<>();
      for (Counter counter : tried) {
        if (counter.measure() == Counter.AUXILIARY) {
          group.add(counter);
        } else {
          boolean addressed = withAddresses && trial.hasAddresses(counter);
          hasAddresses |= addressed;
          group.add(
              counter
                  .with(counter.attr().withFields(addressed ? SampleLayout.PERF_SAMPLE_ADDR : 0))
                  .numbered(measureOf[counter.measure()]));
        }
      }
      groups.add(group);
    }
  }

  Optional<Missing> missing() {
    return missing;
  }

  /** Whether some samples will have the address of their data. */
  boolean hasAddresses() {
    return hasAddresses;
  }

  /** Makes IBS the first measure, by which reports are sorted. */
  CounterChoice ledBy(Ibs ibs) {
    for (List<Counter> group : groups) {
      group.replaceAll(
          counter ->
              counter.measure() == Counter.AUXILIARY
                  ? counter
                  : counter.numbered(counter.measure() + 1));
    }
    measures.add(0, ibs.measure());
    groups.add(List.of(ibs.counter()));
    hasAddresses = true;
    return this;
  }

  private static List<HardwareEvent> resolve(RequestedEvents requested, EventResolver resolver) {
    List<HardwareEvent> events = new ArrayList<>();
    Set<String> columns = new HashSet<>();
    for (RequestedEvents.Event each : requested.all()) {
      HardwareEvent event = resolver.resolve(each.spec());
      String column = event.name();
      if (columns.contains(Names.key(column))) {
        column += event.scope().suffix();
      }
      if (!columns.add(Names.key(column))) {
        throw new UserError(
            "cannot record " + each.spec().text(),
            "another event is called " + event.name(),
            "remove or rename one");
      }
      events.add(event.named(column));
    }
    for (List<String> ratio : requested.ratios()) {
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
}
