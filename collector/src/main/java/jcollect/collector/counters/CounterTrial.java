package jcollect.collector.counters;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import jcollect.collector.linux.Scheduler;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Counter;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Reading;
import jcollect.collector.perf.Refusal;
import jcollect.collector.perf.TrialGroup;
import jcollect.events.base.UserError;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;
import jcollect.readers.perf.PerfAttr;

/**
 * Finds out how some events can really be sampled, by opening them on a thread of ours and doing
 * work. Tables do not tell: a group may not fit, or open and never run, an event may count and give
 * no samples, and a virtual machine's counter may run and never count.
 */
public final class CounterTrial {

  /** For an event of unknown rate: few can come faster than instructions do. */
  private static final double HIGHEST_RATE_PER_SECOND = 4e9;

  private static final long ONLY_COUNT = 0;
  private static final long SHORTEST_TIMER_NANOS = 10_000;

  private final Kernel kernel;
  private final Machine machine;
  private final List<HardwareEvent> events;
  private final long intervalNanos;
  private final List<List<Counter>> groups = new ArrayList<>();
  private final Map<Integer, Refusal> refusals = new HashMap<>();
  private final Set<Integer> unmoved = new HashSet<>();

  /** Runs the trial. In its counters, {@code measure} is an index into {@code events}. */
  public CounterTrial(
      Kernel kernel, Machine machine, List<HardwareEvent> events, long intervalNanos) {
    this.kernel = kernel;
    this.machine = machine;
    this.events = events;
    this.intervalNanos = intervalNanos;
    Map<String, List<Counter>> wanted = new LinkedHashMap<>();
    for (int index = 0; index < events.size(); index++) {
      HardwareEvent event = events.get(index);
      if (event.missing().isPresent()) {
        refusals.put(index, event.missing().get());
      }
      for (HardwareEvent.Target target : event.targets()) {
        String group = event.group().isEmpty() || event.isSoftware() ? "#" + index : event.group();
        wanted
            .computeIfAbsent(target.pmu() + " " + group, key -> new ArrayList<>())
            .add(counter(index, target));
      }
    }
    for (List<Counter> group : wanted.values()) {
      groups.addAll(
          group.get(0).attr().code().isSoftware()
              ? tryGroup(group)
              : Scheduler.onCpus(group.get(0).cpus(), () -> tryGroup(withPrecisions(group))));
    }
  }

  /** Tries events that are to be counted, and not sampled. */
  public static CounterTrial counting(Kernel kernel, Machine machine, List<HardwareEvent> events) {
    return new CounterTrial(kernel, machine, events, ONLY_COUNT);
  }

  /** Why an event counts on no kind of core. */
  public Optional<Refusal> refusal(int event) {
    return counters(event).isEmpty() ? Optional.ofNullable(refusals.get(event)) : Optional.empty();
  }

  /** Whether an event that need not move in the trial did not, and so may be dead. */
  public boolean stayedAtZero(int event) {
    return unmoved.contains(event);
  }

  /** Whether a counter's samples can give the address of the data, at the precision that it got. */
  public boolean hasAddresses(Counter counter) {
    HardwareEvent event = events.get(counter.measure());
    return event.isSoftware()
        ? event.meaning().contains("FAULTS")
        : target(counter).hasAddresses() && counter.attr().precision() > 0;
  }

  /** The groups that work. */
  public List<List<Counter>> groups() {
    return groups;
  }

  /** Describes an event that works, as it was granted. */
  public Measure measure(int index) {
    HardwareEvent event = events.get(index);
    if (intervalNanos == ONLY_COUNT) {
      return new Measure(
          event.name(),
          event.meaning(),
          event.opened(),
          event.unit(),
          Basis.COUNTED,
          event.scope(),
          0,
          0,
          Measure.NO_SKID,
          event.about(),
          event.caveat());
    }
    int precision = Measure.NO_SKID;
    for (Counter counter : counters(index)) {
      precision = event.isSoftware() ? precision : Math.min(precision, counter.attr().precision());
    }
    return new Measure(
        event.name(),
        event.meaning(),
        event.opened(),
        event.unit(),
        Basis.SAMPLED,
        event.scope(),
        period(event),
        period(event) == 0 ? frequencyHz() : 0,
        precision,
        event.about(),
        event.caveat());
  }

  private List<Counter> counters(int event) {
    List<Counter> found = new ArrayList<>();
    for (List<Counter> group : groups) {
      for (Counter counter : group) {
        if (counter.measure() == event) {
          found.add(counter);
        }
      }
    }
    return found;
  }

  private long period(HardwareEvent event) {
    if (event.unit() != Unit.NANOSECONDS) {
      return event.period();
    }
    long nanos = event.period() == 0 ? intervalNanos : event.period();
    if (nanos < SHORTEST_TIMER_NANOS) { // The kernel would use that period, and not say so.
      throw new UserError(
          "cannot sample " + event.name() + " every " + nanos + " ns",
          "its period is in nanoseconds, and the kernel's shortest is " + SHORTEST_TIMER_NANOS,
          "leave the period out, and use -interval MS");
    }
    return nanos;
  }

  private long frequencyHz() {
    long wanted = Math.max(1, Math.round(1e9 / intervalNanos));
    return Math.min(wanted, machine.setting("perf_event_max_sample_rate", wanted));
  }

  /** Without a period of its own, an event starts at the one that suits it when it is frequent. */
  private Counter counter(int index, HardwareEvent.Target target) {
    HardwareEvent event = events.get(index);
    PerfAttr attr = PerfAttr.counting(target.code(), event.scope());
    if (intervalNanos == ONLY_COUNT || period(event) != 0) {
      return new Counter(
          index,
          target.pmu(),
          target.cpus(),
          intervalNanos == ONLY_COUNT ? attr : attr.sampled(period(event)));
    }
    Optional<StandardEvent> known =
        StandardEvent.find(event.meaning()).filter(standard -> standard.ratePerSecond() > 0);
    double rate = known.map(StandardEvent::ratePerSecond).orElse(HIGHEST_RATE_PER_SECOND);
    Counter.Period period =
        known.isEmpty()
            ? Counter.Period.GUESSED
            : known.get().steady() ? Counter.Period.FIXED : Counter.Period.USUAL;
    return new Counter(
        index,
        target.pmu(),
        target.cpus(),
        attr.sampled(Counter.primePeriod(rate / frequencyHz())),
        period);
  }

  /** Those of the counters whose samples arrive, each with the precision at which they do. */
  private List<Counter> withPrecisions(List<Counter> wanted) {
    if (intervalNanos == ONLY_COUNT || !machine.hasCorePmu()) {
      return wanted;
    }
    List<Counter> sampling = new ArrayList<>();
    for (Counter counter : wanted) {
      List<Counter> led = withLeader(List.of(counter));
      List<PerfAttr> leaders = led.size() > 1 ? List.of(led.get(0).attr()) : List.of();
      OptionalInt precision =
          new SamplingTrial(kernel, leaders, mustMove(counter))
              .precision(counter.attr(), target(counter).bestPrecision());
      if (precision.isPresent()) {
        sampling.add(counter.with(counter.attr().withPrecision(precision.getAsInt())));
      } else {
        refusals.put(counter.measure(), Refusal.NO_SAMPLES);
      }
    }
    return sampling;
  }

  /** Returns the groups into which the working ones of these counters fall. */
  private List<List<Counter>> tryGroup(List<Counter> wanted) {
    List<Counter> led = withLeader(wanted);
    List<Counter> members = new ArrayList<>();
    List<Counter> left = new ArrayList<>();
    List<Counter> working = new ArrayList<>();
    boolean split = false;
    try (TrialGroup trial = new TrialGroup(kernel)) {
      for (Counter counter : led) {
        int errno = trial.add(counter.attr());
        if (errno == 0) {
          members.add(counter);
        } else if (anyReported(members)) {
          left.add(counter); // It may only be that it does not fit beside the others.
        } else {
          refusals.put(counter.measure(), Refusal.of(errno, counter.attr(), machine));
        }
      }
      if (members.isEmpty() || members.get(0).attr().code().isSoftware()) {
        working.addAll(members);
      } else {
        List<Reading> readings = exercise(trial, members);
        split = readings.get(0).runningNanos() == 0 && wanted.size() > 1;
        for (int i = 0; i < members.size() && !split; i++) {
          if (members.get(i).measure() == Counter.AUXILIARY
              || works(members.get(i), readings.get(i))) {
            working.add(members.get(i));
          }
        }
      }
    }
    List<List<Counter>> result = new ArrayList<>();
    if (split) { // The kernel's check of a group overlooks the counter that its watchdog holds.
      int half = (wanted.size() + 1) / 2;
      result.addAll(tryGroup(wanted.subList(0, half)));
      result.addAll(tryGroup(wanted.subList(half, wanted.size())));
      return result;
    }
    if (anyReported(working)) {
      result.add(working);
    }
    if (!left.isEmpty()) {
      result.addAll(tryGroup(left));
    }
    return result;
  }

  private static boolean anyReported(List<Counter> group) {
    return !group.isEmpty() && group.get(group.size() - 1).measure() != Counter.AUXILIARY;
  }

  /**
   * Puts first the event that one of these needs for its leader, and adds it if it is not there.
   */
  private List<Counter> withLeader(List<Counter> wanted) {
    List<Counter> led = new ArrayList<>(wanted);
    for (Counter member : wanted) {
      Optional<EventCode> code = target(member).leader();
      if (code.isPresent()) {
        PerfAttr attr = PerfAttr.counting(code.get(), events.get(member.measure()).scope());
        Counter leader =
            wanted.stream()
                .filter(other -> other.attr().code().equals(code.get()))
                .findFirst()
                .orElse(
                    new Counter(
                        Counter.AUXILIARY,
                        member.pmu(),
                        member.cpus(),
                        attr.clockedAs(member.attr())));
        led.remove(leader);
        led.add(0, leader);
        break;
      }
    }
    return led;
  }

  private HardwareEvent.Target target(Counter counter) {
    for (HardwareEvent.Target target : events.get(counter.measure()).targets()) {
      if (target.pmu().equals(counter.pmu())) {
        return target;
      }
    }
    throw new IllegalStateException("a counter has no target on " + counter.pmu());
  }

  private List<Reading> exercise(TrialGroup trial, List<Counter> members) {
    List<Reading> readings = trial.count(Exercise::brief);
    for (int i = 0; i < members.size(); i++) {
      if (readings.get(i).runningNanos() == 0
          || (readings.get(i).count() == 0 && mustMove(members.get(i)))) {
        return trial.count(Exercise::thorough);
      }
    }
    return readings;
  }

  private boolean mustMove(Counter counter) {
    return counter.measure() != Counter.AUXILIARY
        && events.get(counter.measure()).common()
        && events.get(counter.measure()).scope() != Scope.KERNEL;
  }

  private boolean works(Counter counter, Reading reading) {
    if (reading.runningNanos() == 0 || (reading.count() == 0 && mustMove(counter))) {
      refusals.put(
          counter.measure(), reading.runningNanos() == 0 ? Refusal.NEVER_RUNS : Refusal.DEAD);
      return false;
    }
    if (reading.count() == 0) {
      unmoved.add(counter.measure());
    }
    return true;
  }
}
