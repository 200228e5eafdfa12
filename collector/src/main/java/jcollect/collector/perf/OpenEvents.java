package jcollect.collector.perf;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.collector.launch.RunningProcess;
import jcollect.collector.linux.Libc;
import jcollect.collector.machine.Machine;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.SampleLayout;
import org.jspecify.annotations.Nullable;

/**
 * The descriptors of a recording. Each processor has its own copy of every event, and a "tracker":
 * an event that reports maps and forks, and always runs.
 *
 * <p>The thread that empties the rings steers, and the one that writes reads the totals.
 */
final class OpenEvents {
  private static final long START_AT_EXEC = PerfAttr.DISABLED | PerfAttr.ENABLE_ON_EXEC;
  private static final long TRACK_PROCESSES =
      PerfAttr.MMAP | PerfAttr.MMAP2 | PerfAttr.COMM | PerfAttr.COMM_EXEC | PerfAttr.TASK;

  private static final int OWN_THREAD = 0;
  private static final int FEWEST_STACKS_IN_A_RING = 16;

  /** Rungs are added only up to this many events in all: a millisecond for each new thread. */
  private static final int AFFORDABLE_EVENTS = 512;

  private static final long SHORTEST_STEERING_GAP_NANOS = 10_000_000;
  private static final long LONGEST_STEERING_GAP_NANOS = 100_000_000;

  /** Steering waits this many times as long as it took. */
  private static final int STEERING_THRIFT = 50;

  final Rings rings;
  private final Kernel kernel;
  private final Machine machine;
  private final List<Measure> measures;
  private final Map<Integer, Copies> trackers = new HashMap<>();
  private final List<OpenGroup> groups = new ArrayList<>();
  private final LongObjectHashMap<SampleLayout> layoutById = new LongObjectHashMap<>();

  /** The command's time on any processor, where some have no ring. */
  private final Copies everywhere;

  private @Nullable ContextPins pins;
  private boolean keepsOwnPeriods = true;
  private long readFormat = PerfAttr.PERF_FORMAT_TOTAL_TIMES | PerfAttr.PERF_FORMAT_LOST;
  private long buildIds = PerfAttr.BUILD_ID;
  private long switches;
  private int stackBytes;
  private boolean stopped;
  private long steeringGapNanos = SHORTEST_STEERING_GAP_NANOS;
  private volatile long nextSteeringNanos = Long.MAX_VALUE;

  /** Takes the rings over. */
  OpenEvents(Kernel kernel, Machine machine, List<Measure> measures, Rings rings) {
    this.kernel = kernel;
    this.machine = machine;
    this.measures = measures;
    this.rings = rings;
    everywhere = new Copies(kernel);
  }

  /** Before opening: have every context switch recorded. */
  void followSwitches() {
    switches = PerfAttr.CONTEXT_SWITCH;
  }

  /** Opens everything on the calling thread, to start at its child's exec. */
  synchronized void open(List<List<Counter>> counters) {
    plan(counters, 1);
    openOn(OWN_THREAD, START_AT_EXEC, counters);
  }

  /** Takes the process that has inherited the events. */
  synchronized void started(int pid) {
    if (pins != null) {
      pins.pin(pid);
    }
  }

  /** Opens everything on each thread of a running process. */
  synchronized void attach(RunningProcess process, List<List<Counter>> counters) {
    process.openOnEveryThread(
        threads -> {
          plan(counters, Math.max(1, threads.size()));
          threads.forEach(tid -> openOn(tid, PerfAttr.DISABLED, counters));
          return !trackers.isEmpty();
        },
        this::closeEvents);
    trackers.values().forEach(tracker -> tracker.setEnabled(true));
    everywhere.setEnabled(true);
    groups.forEach(OpenGroup::start);
  }

  /** Shares out what can be afforded of rungs among the events that could use them. */
  private void plan(List<List<Counter>> counters, int threads) {
    int spare = AFFORDABLE_EVENTS / threads - rings.cpus().cardinality();
    int ladders = 0;
    for (List<Counter> group : counters) {
      int cpus = (int) group.get(0).cpus().stream().filter(rings.cpus()::get).count();
      int own = OpenGroup.ladders(group);
      spare -= cpus * (own == 0 ? group.size() : 2 * group.size() - own);
      ladders += cpus * own;
    }
    for (List<Counter> group : counters) {
      int rungs = spare / Math.max(1, ladders);
      long intervalNanos = 1;
      for (Counter counter : group) {
        rungs = counter.period() == Counter.Period.GUESSED ? Math.max(2, rungs) : rungs;
        if (counter.period() != Counter.Period.FIXED) {
          intervalNanos = 1_000_000_000 / measures.get(counter.measure()).frequencyHz();
        }
      }
      OpenGroup opened = new OpenGroup(kernel, group, rings.cpus(), rungs, intervalNanos);
      groups.add(opened);
      nextSteeringNanos = opened.isSteered() ? System.nanoTime() : nextSteeringNanos;
    }
  }

  private void openOn(int tid, long start, List<List<Counter>> counters) {
    for (int cpu : rings.cpus().stream().toArray()) {
      int fd = openTracker(tid, cpu, start);
      if (fd < 0) {
        return;
      }
      trackers.computeIfAbsent(cpu, key -> new Copies(kernel)).add(fd);
    }
    if (!rings.cpus().equals(machine.cpus())) {
      int fd =
          kernel.openOn(
              tid,
              PerfAttr.dummy().with(PerfAttr.INHERIT | start),
              Kernel.ANY_CPU,
              Kernel.NO_GROUP);
      if (fd >= 0) {
        everywhere.add(fd);
      }
    }
    for (OpenGroup group : groups) {
      group.open(
          (counter, cpu, leader, flags) -> openCounter(counter, tid, cpu, leader, flags), start);
    }
    if (!keepsOwnPeriods) {
      pins = pins == null ? new ContextPins(kernel, pinsFor(counters)) : pins;
      pins.pin(tid);
    }
  }

  private static List<PerfAttr> pinsFor(List<List<Counter>> counters) {
    for (List<Counter> group : counters) {
      PerfAttr attr = group.get(0).attr();
      if (!attr.code().isSoftware()) {
        return List.of(PerfAttr.dummy(), PerfAttr.counting(attr.code(), Scope.USER));
      }
    }
    return List.of(PerfAttr.dummy());
  }

  /** Returns a negative number if the thread has gone, as does {@link #openCounter}. */
  private int openTracker(int tid, int cpu, long start) {
    while (true) {
      PerfAttr attr =
          PerfAttr.dummy()
              .sampled(1)
              .with(PerfAttr.INHERIT | start | switches | TRACK_PROCESSES | buildIds)
              .withReadFormat(readFormat);
      // One inherited event that reads its counter stops the kernel from swapping any of a thread's
      // events with another's; see ContextPins. The tracker takes no samples, so it costs nothing.
      attr = keepsOwnPeriods ? attr.withFields(SampleLayout.PERF_SAMPLE_READ) : attr;
      int fd = kernel.openOn(tid, attr, cpu, Kernel.NO_GROUP);
      if (fd == -Libc.EINVAL && keepsOwnPeriods) {
        keepsOwnPeriods = false; // Before Linux 6.12.
      } else if (fd == -Libc.EINVAL && countsLostSamples()) {
        readFormat = PerfAttr.PERF_FORMAT_TOTAL_TIMES; // Before Linux 6.0.
      } else if (fd == -Libc.EINVAL && buildIds != 0) {
        buildIds = 0; // Before Linux 5.12.
      } else {
        return connected(fd, cpu, attr, Counter.AUXILIARY);
      }
    }
  }

  private int openCounter(Counter counter, int tid, int cpu, int leader, long flags) {
    PerfAttr attr = counter.attr().with(PerfAttr.INHERIT | flags).withReadFormat(readFormat);
    if (attr.stackBytes() > 0) {
      attr = attr.withStack(Math.min(attr.stackBytes(), rings.bytes() / FEWEST_STACKS_IN_A_RING));
      stackBytes = stackBytes == 0 ? attr.stackBytes() : Math.min(stackBytes, attr.stackBytes());
    }
    return connected(kernel.openOn(tid, attr, cpu, leader), cpu, attr, counter.measure());
  }

  private int connected(int fd, int cpu, PerfAttr attr, int measure) {
    if (fd == -Libc.ESRCH) {
      return fd;
    }
    int result = fd < 0 ? fd : rings.connect(fd, cpu);
    if (result < 0) {
      throw Refusal.of(-result, attr, machine)
          .asError(
              measure == Counter.AUXILIARY
                  ? "cannot follow the command's processes"
                  : "cannot sample " + measures.get(measure).name());
    }
    layoutById.put(Ioctl.id(fd), attr.layout(measure));
    return fd;
  }

  LongObjectHashMap<SampleLayout> layoutById() {
    return layoutById;
  }

  /** Whether readings give each event's own lost samples, those at the very end included. */
  boolean countsLostSamples() {
    return (readFormat & PerfAttr.PERF_FORMAT_LOST) != 0;
  }

  /** The least of the stack that any event's samples copy. */
  int stackBytes() {
    return stackBytes;
  }

  /** Takes each record as soon as it is out of its ring. */
  void notice(ByteBuffer bytes, int at) {
    if (pins != null) {
      pins.notice(bytes, at);
    }
  }

  /** Adapts the periods if that is due, and returns how many milliseconds may pass until it is. */
  int steer() {
    if (System.nanoTime() >= nextSteeringNanos) {
      steerNow();
    }
    return nextSteeringNanos == Long.MAX_VALUE
        ? Integer.MAX_VALUE
        : (int) Math.max(1, (nextSteeringNanos - System.nanoTime()) / 1_000_000 + 1);
  }

  private synchronized void steerNow() {
    long start = System.nanoTime();
    boolean watch = false;
    for (OpenGroup group : groups) {
      if (group.isSteered() && !stopped) {
        group.steer();
        watch |= group.needsWatching();
      }
    }
    long end = System.nanoTime();
    steeringGapNanos =
        watch ? SHORTEST_STEERING_GAP_NANOS : steeringGapNanos + steeringGapNanos / 4;
    steeringGapNanos = Math.min(LONGEST_STEERING_GAP_NANOS, steeringGapNanos);
    nextSteeringNanos =
        end
            + Math.max(
                steeringGapNanos,
                Math.min(LONGEST_STEERING_GAP_NANOS, STEERING_THRIFT * (end - start)));
  }

  synchronized void disable() {
    stopped = true;
    groups.forEach(OpenGroup::disable);
    trackers.values().forEach(tracker -> tracker.setEnabled(false));
    everywhere.setEnabled(false);
  }

  /** Each tracker's reading, by processor. */
  synchronized Map<Integer, Reading> readTrackers() {
    Map<Integer, Reading> readings = new HashMap<>();
    trackers.forEach((cpu, tracker) -> readings.put(cpu, tracker.read()));
    return readings;
  }

  /** How long the command ran on any processor; 0 if all have rings. */
  synchronized long nanosEverywhere() {
    return everywhere.read().runningNanos();
  }

  /** A counter's readings, added over its processors and periods. */
  synchronized Reading read(int group, int member) {
    return groups.get(group).read(member);
  }

  synchronized void close() {
    closeEvents();
    rings.close();
  }

  private void closeEvents() {
    groups.forEach(OpenGroup::close);
    trackers.values().forEach(Copies::close);
    everywhere.close();
    if (pins != null) {
      pins.close();
    }
    groups.clear();
    trackers.clear();
  }
}
