package jcollect.collector.perf;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import jcollect.collector.machine.CoreKind;
import jcollect.collector.machine.Machine;
import jcollect.events.profile.Total;
import jcollect.readers.perf.SampleLayout;

/** Reads the counters' own totals, with the times from which their coverage follows. */
final class Totals {
  private static final double CLOCKS_AGREE = 0.97;

  private final Machine machine;
  private final OpenEvents events;
  private final List<List<Counter>> groups;
  private final Map<Integer, Reading> trackers;
  private final long unwatchedNanos;

  Totals(Machine machine, OpenEvents events, List<List<Counter>> groups) {
    this.machine = machine;
    this.events = events;
    this.groups = groups;
    long everywhere = events.nanosEverywhere();
    trackers = events.readTrackers();
    long watched = nanosOn(machine.cpus());
    unwatchedNanos = watched < CLOCKS_AGREE * everywhere ? everywhere - watched : 0;
  }

  /**
   * A measure's totals, one for each kind of core. Takes what only the rings have told of it.
   *
   * <p>A per-processor event's own "time enabled" also runs while its thread is on other
   * processors. The trackers never lose their place, so their running time is the time that could
   * be counted.
   */
  List<Total> of(int measure, long throttles, long droppedSamples) {
    List<Total> totals = new ArrayList<>();
    BitSet uncovered = machine.cpus();
    for (int group = 0; group < groups.size(); group++) {
      for (int member = 0; member < groups.get(group).size(); member++) {
        Counter counter = groups.get(group).get(member);
        if (counter.measure() != measure) {
          continue;
        }
        if (counter.attr().hasField(SampleLayout.PERF_SAMPLE_DATA_SRC)) {
          return List.of(); // Its counter also counts the operations that are sifted out.
        }
        Reading sum = events.read(group, member);
        long enabled =
            counter.attr().code().isSoftware()
                ? sum.runningNanos()
                : enabledNanos(sum, nanosOn(counter.cpus()));
        // The kernel also counts as lost a few samples that it discards by itself.
        long lost = events.rings.mayHaveFilled() ? sum.lostSamples() : 0;
        totals.add(
            new Total(
                measure,
                counter.pmu(),
                sum.count(),
                Math.max(enabled, sum.runningNanos()),
                sum.runningNanos(),
                lost,
                totals.isEmpty() ? throttles : 0,
                sum.lostSamples() - lost + (totals.isEmpty() ? droppedSamples : 0)));
        uncovered.andNot(counter.cpus());
      }
    }
    for (CoreKind kind : machine.kinds()) {
      if (kind.cpus().intersects(uncovered)) {
        totals.add(new Total(measure, kind.name(), 0, nanosOn(kind.cpus()), 0));
      }
    }
    if (!events.rings.cpus().equals(machine.cpus())) {
      totals.add(new Total(measure, Total.OTHER_PROCESSORS, 0, unwatchedNanos, 0));
    }
    return totals;
  }

  /** How many records of processes and mappings found their ring full. */
  long lostRecords() {
    long lost = 0;
    for (Reading reading : trackers.values()) {
      lost += reading.lostSamples();
    }
    return lost;
  }

  /**
   * Where the event's own times say that it always ran, a small gap to the trackers is only that of
   * two clocks. A large one is real: some kernels leave out a thread's time on other processors.
   */
  private static long enabledNanos(Reading sum, long trackedNanos) {
    boolean alwaysRan =
        sum.runningNanos() >= sum.enabledNanos()
            && sum.runningNanos() >= CLOCKS_AGREE * trackedNanos;
    return alwaysRan ? sum.runningNanos() : trackedNanos;
  }

  private long nanosOn(BitSet cpus) {
    long nanos = 0;
    for (Map.Entry<Integer, Reading> tracker : trackers.entrySet()) {
      nanos += cpus.get(tracker.getKey()) ? tracker.getValue().runningNanos() : 0;
    }
    return nanos;
  }
}
