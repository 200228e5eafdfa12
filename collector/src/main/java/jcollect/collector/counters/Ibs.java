package jcollect.collector.counters;

import java.util.List;
import java.util.Optional;
import jcollect.collector.machine.Machine;
import jcollect.collector.machine.Pmu;
import jcollect.collector.perf.Counter;
import jcollect.collector.perf.Kernel;
import jcollect.events.catalog.EventCode;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Unit;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.SampleLayout;

/**
 * AMD's instruction-based sampling, which is the only source of data addresses there. It follows
 * one operation in so many, of any kind; those that are loads and miss L1D make the measure.
 */
public record Ibs(Measure measure, Counter counter) {
  private static final String PMU = "ibs_op";

  /** Count operations, and not cycles, so that a slow load is no likelier to be chosen. */
  private static final long CNT_CTL = 1 << 19;

  /** The kernel leaves out its own samples, which the processor cannot. From Linux 6.14. */
  private static final long SWFILT = 1;

  /** Few operations are misses, so this takes about four samples in an interval. */
  private static final double OPERATIONS_PER_SAMPLE_AND_NANO = 1;

  /** The driver takes only multiples of this. */
  private static final long PERIOD_UNIT = 16;

  private static final long TRIAL_PERIOD = 8192;

  /**
   * Takes a thread's own samples from Linux 6.2 on; before 6.14, only for one who may see the
   * kernel's.
   */
  public static Optional<Ibs> ifPermitted(Kernel kernel, Machine machine, long intervalNanos) {
    for (Pmu pmu : machine.pmus()) {
      if (pmu.name().equals(PMU)) {
        for (PerfAttr plain :
            List.of(
                PerfAttr.counting(new EventCode(pmu.type(), CNT_CTL, 0, SWFILT), Scope.USER),
                PerfAttr.counting(new EventCode(pmu.type(), CNT_CTL), Scope.BOTH))) {
          PerfAttr attr =
              plain.withFields(SampleLayout.PERF_SAMPLE_ADDR | SampleLayout.PERF_SAMPLE_DATA_SRC);
          if (new SamplingTrial(kernel, List.of(), true).givesSamples(attr.sampled(TRIAL_PERIOD))) {
            long period =
                PERIOD_UNIT
                    * Counter.primePeriod(
                        OPERATIONS_PER_SAMPLE_AND_NANO * intervalNanos / PERIOD_UNIT);
            return Optional.of(
                new Ibs(
                    describe(attr, period),
                    new Counter(0, PMU, machine.cpus(), attr.sampled(period))));
          }
        }
      }
    }
    return Optional.empty();
  }

  private static Measure describe(PerfAttr attr, long period) {
    return new Measure(
        "L1D_LOAD_MISSES",
        "",
        attr.code().describe(),
        Unit.EVENTS,
        Basis.SAMPLED,
        Scope.USER,
        period,
        0,
        2,
        "Completed loads that missed the L1 data cache, from instruction-based sampling (IBS).",
        "Loads only. Prefetches, and loads of a line already on its way, are left out.");
  }
}
