package jcollect.collector.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import jcollect.collector.counters.CounterTrial;
import jcollect.collector.counters.EventResolver;
import jcollect.collector.counters.HardwareEvent;
import jcollect.collector.linux.Scheduler;
import jcollect.collector.machine.CoreKind;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Reading;
import jcollect.collector.perf.Refusal;
import jcollect.collector.perf.TrialGroup;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.CountCheck;
import jcollect.events.catalog.CountCheck.Verdict;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.SampleCheck;
import jcollect.events.profile.Scope;
import jcollect.readers.perf.PerfAttr;

/** Counts and samples events over known work, and sets what they read against what they should. */
public final class EventCheck {
  private final Kernel kernel;
  private final Machine machine;
  private final Map<List<String>, SampleCheck> sampling = new HashMap<>();

  /** One event on one kind of core, with its results so far. */
  private static final class Subject {
    final HardwareEvent event;
    final HardwareEvent.Target target;
    final boolean hasExpectations;
    final List<CountCheck> results = new ArrayList<>();
    long sum;

    Subject(HardwareEvent event, HardwareEvent.Target target, boolean hasExpectations) {
      this.event = event;
      this.target = target;
      this.hasExpectations = hasExpectations;
    }
  }

  public EventCheck(Kernel kernel, Machine machine) {
    this.kernel = kernel;
    this.machine = machine;
  }

  /**
   * Checks the standard events, the user's own, and those in the lists that {@code -event} gave.
   */
  public List<CountCheck> run(Catalog catalog, List<String> eventOptions) {
    EventResolver resolver = new EventResolver(machine, catalog);
    Map<String, HardwareEvent> events = new LinkedHashMap<>();
    for (HardwareEvent event : resolver.listed(false)) {
      events.put(event.name(), event);
    }
    for (String list : eventOptions) {
      for (String spec : EventSpec.splitList(list)) {
        HardwareEvent event = resolver.resolve(EventSpec.parse(spec));
        events.put(event.name(), event);
      }
    }
    return run(List.copyOf(events.values())).stream()
        .map(
            result ->
                result.with(
                    Optional.ofNullable(sampling.get(List.of(result.event(), result.pmu())))))
        .toList();
  }

  /** Returns each event's results, in the order of the events. */
  private List<CountCheck> run(List<HardwareEvent> events) {
    List<Expectations.Trial> trials = Expectations.of(machine);
    CounterTrial opening = CounterTrial.counting(kernel, machine, events);
    List<Subject> subjects = new ArrayList<>();
    Map<String, CountCheck> refused = new HashMap<>();
    for (int i = 0; i < events.size(); i++) {
      HardwareEvent event = events.get(i);
      Optional<Refusal> refusal = opening.refusal(i).filter(why -> !why.equals(Refusal.DEAD));
      if (refusal.isPresent()) {
        refused.put(
            event.name(),
            new CountCheck(
                event.name(),
                "",
                Verdict.UNAVAILABLE,
                OptionalLong.empty(),
                OptionalLong.empty(),
                0,
                refusal.get().cause()));
      } else {
        boolean expected =
            event.scope() != Scope.KERNEL
                && trials.stream().anyMatch(trial -> trial.perStep().containsKey(event.meaning()));
        event.targets().forEach(target -> subjects.add(new Subject(event, target, expected)));
      }
    }
    for (CoreKind kind : machine.kinds()) {
      boolean first = kind.equals(machine.kinds().get(0));
      List<Subject> here =
          subjects.stream()
              .filter(
                  s ->
                      s.target.pmu().equals(kind.name())
                          || (first && s.target.cpus().equals(machine.cpus())))
              .toList();
      Scheduler.onCpus(
          kind.cpus(),
          () -> {
            trials.forEach(trial -> perform(trial, here));
            return true;
          });
    }
    List<CountCheck> results = new ArrayList<>();
    for (HardwareEvent event : events) {
      Optional.ofNullable(refused.get(event.name())).ifPresent(results::add);
      subjects.stream()
          .filter(subject -> subject.event.equals(event))
          .forEach(subject -> results.addAll(conclude(subject)));
    }
    return results;
  }

  private void perform(Expectations.Trial trial, List<Subject> subjects) {
    List<Subject> concerned =
        subjects.stream()
            .filter(
                s ->
                    s.hasExpectations
                        ? trial.perStep().containsKey(s.event.meaning())
                        : s.sum == 0 && !s.event.isSoftware())
            .toList();
    if (concerned.isEmpty()) {
      return;
    }
    try (KnownWork work = trial.work().get()) {
      for (Subject subject : concerned) {
        work.rewind();
        long measured = measure(subject, trial, work);
        boolean caused =
            !subject.hasExpectations
                || trial.perStep().getOrDefault(subject.event.meaning(), 0.0) != 0;
        List<String> key = List.of(subject.event.name(), subject.target.pmu());
        if (caused && measured >= SamplingCheck.FEWEST_EVENTS && !sampling.containsKey(key)) {
          SamplingCheck.of(
                  kernel,
                  machine,
                  subject.event,
                  subject.target.pmu(),
                  work,
                  trial.steps() + 1,
                  measured)
              .ifPresent(check -> sampling.put(key, check));
        }
      }
    }
  }

  private long measure(Subject subject, Expectations.Trial trial, KnownWork work) {
    try (TrialGroup group = new TrialGroup(kernel)) {
      Scope scope = subject.event.scope();
      subject
          .target
          .leader()
          .filter(code -> !code.equals(subject.target.code()))
          .ifPresent(code -> group.add(PerfAttr.counting(code, scope)));
      return group.add(PerfAttr.counting(subject.target.code(), scope)) == 0
          ? measure(subject, trial, work, group)
          : 0;
    }
  }

  private static long count(TrialGroup group, Runnable work) {
    List<Reading> readings = group.count(work);
    return readings.get(readings.size() - 1).count();
  }

  /** The cost of getting there from Java is measured too, with one step, and taken off. */
  private static long measure(
      Subject subject, Expectations.Trial trial, KnownWork work, TrialGroup group) {
    long warm = count(group, () -> work.run(1));
    long before = count(group, () -> work.run(1));
    long start = Scheduler.cpuNanos();
    long after = count(group, () -> work.run(trial.steps() + 1));
    long nanos = Scheduler.cpuNanos() - start;
    Double perStep = subject.hasExpectations ? trial.perStep().get(subject.event.meaning()) : null;
    long measured = Math.max(0, (after - before) - (before - warm));
    subject.sum += after;

    if (perStep != null) {
      long expected =
          perStep == Expectations.THREAD_CLOCK ? nanos : Math.round(perStep * trial.steps());
      double difference =
          (measured - expected) / (double) (expected == 0 ? trial.steps() : expected);
      Verdict verdict =
          Math.abs(difference) <= trial.tolerance() ? Verdict.AGREES : Verdict.DIFFERS;
      subject.results.add(
          new CountCheck(
              subject.event.name(),
              subject.target.pmu(),
              verdict,
              OptionalLong.of(expected),
              OptionalLong.of(measured),
              difference,
              trial.about()));
    }
    return measured;
  }

  private static List<CountCheck> conclude(Subject subject) {
    HardwareEvent event = subject.event;
    boolean shouldHaveMoved =
        subject.results.stream().anyMatch(result -> result.expected().orElse(0) > 0);
    if (subject.sum == 0 && shouldHaveMoved) {
      return subject.results.stream()
          .filter(result -> result.expected().orElse(0) > 0)
          .limit(1)
          .map(
              r ->
                  new CountCheck(
                      r.event(),
                      r.pmu(),
                      Verdict.DEAD,
                      r.expected(),
                      r.measured(),
                      r.difference(),
                      r.detail()))
          .toList();
    }
    if (!subject.results.isEmpty()) {
      return subject.results;
    }
    Verdict verdict = Verdict.COUNTS;
    String detail = "it moves, but no count is known for it";
    if (subject.sum == 0) {
      boolean excused =
          event.isSoftware()
              || event.scope() == Scope.KERNEL
              || (!event.meaning().isEmpty() && !event.common());
      verdict = excused ? Verdict.UNTESTED : Verdict.DEAD;
      detail =
          excused
              ? "it opens, but no trial causes it"
              : "it read 0 in every trial: a wrong code, a dead counter, or an event that none"
                  + " causes";
    }
    OptionalLong measured =
        verdict == Verdict.UNTESTED ? OptionalLong.empty() : OptionalLong.of(subject.sum);
    return List.of(
        new CountCheck(
            event.name(),
            subject.target.pmu(),
            verdict,
            OptionalLong.empty(),
            measured,
            0,
            detail));
  }
}
