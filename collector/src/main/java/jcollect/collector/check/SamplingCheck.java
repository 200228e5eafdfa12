package jcollect.collector.check;

import java.util.List;
import java.util.Optional;
import jcollect.collector.counters.CounterTrial;
import jcollect.collector.counters.HardwareEvent;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Counter;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Refusal;
import jcollect.collector.perf.TrialGroup;
import jcollect.events.catalog.SampleCheck;
import jcollect.events.catalog.SampleCheck.Verdict;
import jcollect.readers.perf.PerfAttr;

/** Samples one event over known work, and judges the samples by what was counted meanwhile. */
final class SamplingCheck {
  /** With fewer events than this, the shortest period gives too few samples to judge by. */
  static final long FEWEST_EVENTS = 1500;

  private static final long SHORTEST_PERIOD = 37;
  private static final long SAMPLES = 200;
  private static final int RING_PAGES = 8;
  private static final double TOLERANCE = 0.1;
  private static final long INTERVAL_NANOS = 1_000_000;

  private SamplingCheck() {}

  /** Takes how many events the steps are known to cause. Empty if the kernel will not sample it. */
  static Optional<SampleCheck> of(
      Kernel kernel,
      Machine machine,
      HardwareEvent event,
      String pmu,
      KnownWork work,
      long steps,
      long events) {
    CounterTrial trial = new CounterTrial(kernel, machine, List.of(event), INTERVAL_NANOS);
    if (trial.refusal(0).equals(Optional.of(Refusal.NO_SAMPLES))) {
      return Optional.of(new SampleCheck(Verdict.NO_SAMPLES, 0, 0, 0, events, 0));
    }
    return trial.groups().stream()
        .filter(group -> group.get(0).pmu().equals(pmu))
        .findFirst()
        .flatMap(
            group ->
                sample(
                    kernel,
                    group,
                    work,
                    steps,
                    Counter.primePeriod(Math.max(SHORTEST_PERIOD, events / (double) SAMPLES))));
  }

  private static Optional<SampleCheck> sample(
      Kernel kernel, List<Counter> counters, KnownWork work, long steps, long period) {
    int last = counters.size() - 1;
    PerfAttr attr = counters.get(last).attr().sampled(period);
    try (TrialGroup group = new TrialGroup(kernel)) {
      if ((last > 0 && group.add(counters.get(0).attr()) != 0)
          || group.add(attr) != 0
          || !group.keepSamples(RING_PAGES)) {
        return Optional.empty();
      }
      work.rewind();
      long counted = group.count(() -> work.run(steps)).get(last).count();
      long[] addresses = group.takeSamples();
      long inPlace = 0;
      for (long address : addresses) {
        inPlace += work.contains(address) ? 1 : 0;
      }
      long weight = period * addresses.length;
      Verdict verdict =
          judge(
              addresses.length,
              Math.abs(weight - counted) / (double) Math.max(1, counted),
              inPlace);
      return Optional.of(
          new SampleCheck(verdict, attr.precision(), addresses.length, weight, counted, inPlace));
    }
  }

  private static Verdict judge(long samples, double weightError, long inPlace) {
    if (samples == 0) {
      return Verdict.NO_SAMPLES;
    } else if (weightError > TOLERANCE) {
      return Verdict.WRONG_WEIGHT;
    }
    return inPlace < (1 - TOLERANCE) * samples ? Verdict.WRONG_PLACE : Verdict.AGREES;
  }
}
