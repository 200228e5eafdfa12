package jcollect.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import jcollect.counters.CounterTrial;
import jcollect.counters.HardwareEvent;
import jcollect.linux.Libc;
import jcollect.linux.Threads;
import jcollect.machine.CoreKind;
import jcollect.machine.Machine;
import jcollect.perf.Kernel;
import jcollect.perf.PerfAttr;
import jcollect.perf.Refusal;
import jcollect.perf.TrialGroup;
import jcollect.profile.Scope;

/** Counts events over known work, and sets what they read against what they should. */
public final class EventCheck {
  private static final int CLOCK_THREAD_CPUTIME_ID = 3;

  private final Kernel kernel;
  private final Machine machine;

  /** What can be said of a counter, worst last. */
  public enum Verdict {
    AGREES,
    /** It moves, but there is no count to hold it against. */
    COUNTS,
    /** It read 0, and rightly may have. */
    UNTESTED,
    DIFFERS,
    DEAD,
    UNAVAILABLE
  }

  /**
   * One event over one piece of work.
   *
   * @param difference measured less expected, as a fraction of expected (of the steps, if that is
   *     0)
   * @param detail the work, or why the event is unavailable
   */
  public record Result(
      String event,
      String pmu,
      Verdict verdict,
      OptionalLong expected,
      OptionalLong measured,
      double difference,
      String detail) {}

  /** One event on one kind of core, with its results so far. */
  private static final class Subject {
    final HardwareEvent event;
    final HardwareEvent.Target target;
    final boolean hasExpectations;
    final List<Result> results = new ArrayList<>();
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

  /** Returns each event's results, in the order of the events. */
  public List<Result> run(List<HardwareEvent> events) {
    List<Expectations.Trial> trials = Expectations.of(machine);
    CounterTrial opening = CounterTrial.ofEach(kernel, machine, events);
    List<Subject> subjects = new ArrayList<>();
    Map<String, Result> refused = new HashMap<>();
    for (int i = 0; i < events.size(); i++) {
      HardwareEvent event = events.get(i);
      Optional<Refusal> refusal = opening.refusal(i).filter(why -> !why.equals(Refusal.DEAD));
      if (refusal.isPresent()) {
        refused.put(
            event.name(),
            new Result(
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
      Threads.onCpus(
          kind.cpus(),
          () -> {
            trials.forEach(trial -> perform(trial, here));
            return true;
          });
    }
    List<Result> results = new ArrayList<>();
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
        try (TrialGroup group = new TrialGroup(kernel)) {
          if (group.add(PerfAttr.counting(subject.target.code(), subject.event.scope())) == 0) {
            measure(subject, trial, work, group);
          }
        }
      }
    }
  }

  /** The cost of getting there from Java is measured too, with one step, and taken off. */
  private static void measure(
      Subject subject, Expectations.Trial trial, KnownWork work, TrialGroup group) {
    long warm = group.count(() -> work.run(1)).get(0).count();
    long before = group.count(() -> work.run(1)).get(0).count();
    long start = threadNanos();
    long after = group.count(() -> work.run(trial.steps() + 1)).get(0).count();
    long nanos = threadNanos() - start;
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
          new Result(
              subject.event.name(),
              subject.target.pmu(),
              verdict,
              OptionalLong.of(expected),
              OptionalLong.of(measured),
              difference,
              trial.about()));
    }
  }

  private static List<Result> conclude(Subject subject) {
    HardwareEvent event = subject.event;
    boolean shouldHaveMoved =
        subject.results.stream().anyMatch(result -> result.expected().orElse(0) > 0);
    if (subject.sum == 0 && shouldHaveMoved) {
      return subject.results.stream()
          .filter(result -> result.expected().orElse(0) > 0)
          .limit(1)
          .map(
              r ->
                  new Result(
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
        new Result(
            event.name(),
            subject.target.pmu(),
            verdict,
            OptionalLong.empty(),
            measured,
            0,
            detail));
  }

  private static long threadNanos() {
    long[] time = new long[2];
    Libc.clock_gettime(CLOCK_THREAD_CPUTIME_ID, time);
    return time[0] * 1_000_000_000 + time[1];
  }
}
