package jcollect.perf;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.sun.jna.Pointer;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.base.UserError;
import jcollect.catalog.EventCode;
import jcollect.launch.RunningProcess;
import jcollect.linux.Libc;
import jcollect.linux.Poll;
import jcollect.machine.Machine;
import jcollect.profile.Measure;
import jcollect.profile.Scope;

/**
 * The descriptors and rings of a recording. Inherited events cannot share a ring across processors,
 * so each processor has its own copy of every event, and one ring for them all.
 */
final class OpenEvents {
  private static final long PERF_EVENT_IOC_ENABLE = 0x2400;
  private static final long PERF_EVENT_IOC_DISABLE = 0x2401;
  private static final long PERF_EVENT_IOC_SET_OUTPUT = 0x2405;
  private static final long PERF_EVENT_IOC_ID = 0x8008_2407L;
  private static final EventCode PERF_COUNT_SW_DUMMY =
      new EventCode(EventCode.PERF_TYPE_SOFTWARE, 9);
  private static final long FOLLOW_CHILD = PerfAttr.INHERIT;
  private static final long START_AT_EXEC = PerfAttr.DISABLED | PerfAttr.ENABLE_ON_EXEC;
  private static final long TRACK_PROCESSES =
      PerfAttr.MMAP | PerfAttr.MMAP2 | PerfAttr.COMM | PerfAttr.COMM_EXEC | PerfAttr.TASK;

  private static final int OWN_THREAD = 0;
  private static final int ATTEMPTS_TO_ATTACH = 8;

  /** Stacks beyond the copy are read when a sample is, so that should be soon. */
  private static final int CLOSE_WAKEUP_BYTES = 256 << 10;

  private static final int FEWEST_STACKS_IN_A_RING = 16;

  private final Kernel kernel;
  private final Machine machine;
  private final List<Measure> measures;
  private final int pageBytes = Libc.getpagesize();

  /** For each processor, an event that owns the ring, reports maps and forks, and always runs. */
  private final Map<Integer, Integer> trackers = new TreeMap<>();

  private final IdentityHashMap<Counter, IntArrayList> descriptors = new IdentityHashMap<>();
  private final LongObjectHashMap<SampleLayout> layoutById = new LongObjectHashMap<>();
  private final LongArrayList mappings = new LongArrayList();
  private final List<Ring> rings = new ArrayList<>();
  private int ringBytes;
  private long readFormat = PerfAttr.PERF_FORMAT_TOTAL_TIMES | PerfAttr.PERF_FORMAT_LOST;
  private long buildIds = PerfAttr.BUILD_ID;
  private long switches;
  private int wakeupBytes = Integer.MAX_VALUE;
  private int stackBytes;

  /** When attached, each thread has trackers, by processor, and ours only own the rings. */
  private final Map<Integer, IntArrayList> attachedTrackers = new TreeMap<>();

  OpenEvents(Kernel kernel, Machine machine, List<Measure> measures) {
    this.kernel = kernel;
    this.machine = machine;
    this.measures = measures;
  }

  /** Before opening: wake the reader early, and perhaps tell it of every context switch. */
  void followClosely(boolean withSwitches) {
    wakeupBytes = CLOSE_WAKEUP_BYTES;
    switches = withSwitches ? PerfAttr.CONTEXT_SWITCH : 0;
  }

  /** Opens everything on the calling thread, to start at its child's exec. */
  void open(List<List<Counter>> groups, int wantedRingBytes) {
    openRings(wantedRingBytes, FOLLOW_CHILD | START_AT_EXEC);
    openCounters(groups, OWN_THREAD, START_AT_EXEC);
  }

  /**
   * Opens everything on each thread of a running process. A thread that appears meanwhile may or
   * may not have inherited, and would be missed or counted twice; so then we start over.
   */
  void attach(RunningProcess process, List<List<Counter>> groups, int wantedRingBytes) {
    for (int attempt = 1; ; attempt++) {
      openRings(wantedRingBytes, PerfAttr.DISABLED);
      List<Integer> threads = process.threads();
      for (int tid : threads) {
        for (int cpu : trackers.keySet()) {
          int fd = openTracker(tid, cpu, FOLLOW_CHILD | PerfAttr.DISABLED);
          if (fd >= 0) {
            attachedTrackers.computeIfAbsent(cpu, key -> new IntArrayList()).add(fd);
            Libc.ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, requireNonNull(trackers.get(cpu)));
          }
        }
        openCounters(groups, tid, PerfAttr.DISABLED);
      }
      if (descriptors.isEmpty()) {
        throw new UserError(
            "cannot attach to process " + process.pid(),
            "it has just ended",
            "start it under jcollect");
      }
      if (new HashSet<>(threads).containsAll(process.threads())) {
        break;
      }
      close();
      if (attempt == ATTEMPTS_TO_ATTACH) {
        throw new UserError(
            "cannot attach to process " + process.pid(),
            "it makes new threads faster than they can be caught",
            "try again, or start it under jcollect");
      }
    }
    attachedTrackers
        .values()
        .forEach(fds -> Arrays.stream(fds.toArray()).forEach(fd -> setEnabled(fd, true)));
    descriptors
        .values()
        .forEach(fds -> Arrays.stream(fds.toArray()).forEach(fd -> setEnabled(fd, true)));
  }

  private void openRings(int wantedRingBytes, long flags) {
    ringBytes = Math.max(wantedRingBytes, pageBytes);
    while (!tryRings(flags)) {
      // Locked memory is rationed by user, and other ranks may have taken theirs.
      close();
      ringBytes /= 2;
      if (ringBytes < pageBytes) {
        throw new UserError(
            "cannot map the sample buffers",
            "your allowance of locked memory is used up",
            "run fewer collectors at once, or raise ulimit -l or kernel.perf_event_mlock_kb");
      }
    }
  }

  private void openCounters(List<List<Counter>> groups, int tid, long start) {
    for (List<Counter> group : groups) {
      for (int cpu : group.get(0).cpus().stream().toArray()) {
        int leader = Kernel.NO_GROUP;
        for (Counter counter : group) {
          int fd = openCounter(counter, tid, cpu, leader, start);
          if (fd < 0) {
            return;
          }
          leader = leader == Kernel.NO_GROUP ? fd : leader;
        }
      }
    }
  }

  private boolean tryRings(long flags) {
    for (int cpu : machine.cpus().stream().toArray()) {
      int fd = openTracker(OWN_THREAD, cpu, flags);
      trackers.put(cpu, fd);

      int bytes = pageBytes + ringBytes;
      long address = Libc.mmap(0, bytes, Libc.PROT_READ | Libc.PROT_WRITE, Libc.MAP_SHARED, fd, 0);
      if (address == Libc.MAP_FAILED) {
        return false;
      }
      mappings.add(address);
      rings.add(new Ring(new Pointer(address).getByteBuffer(0, bytes), pageBytes));
    }
    return true;
  }

  /** Returns a negative number if the thread has gone, as does {@link #openCounter}. */
  private int openTracker(int tid, int cpu, long start) {
    PerfAttr base = PerfAttr.counting(PERF_COUNT_SW_DUMMY, Scope.USER).sampled(1, 0);
    while (true) {
      long flags = base.flags() | start | switches | TRACK_PROCESSES | PerfAttr.WATERMARK;
      PerfAttr attr =
          new PerfAttr(
              base.code(),
              1,
              base.sampleType(),
              readFormat,
              flags | buildIds,
              Math.min(ringBytes / 4, wakeupBytes));
      int fd = open(tid, attr, cpu, Kernel.NO_GROUP);
      if (fd == -Libc.EINVAL && countsLostSamples()) {
        readFormat = PerfAttr.PERF_FORMAT_TOTAL_TIMES; // Before Linux 6.0.
      } else if (fd == -Libc.EINVAL && buildIds != 0) {
        buildIds = 0; // Before Linux 5.12.
      } else if (fd == -Libc.ESRCH) {
        return fd;
      } else {
        layoutById.put(
            id(checked(fd, attr, "cannot follow the command's processes")),
            new SampleLayout(-1, SampleLayout.BASIC_FIELDS, 0));
        return fd;
      }
    }
  }

  private int open(int tid, PerfAttr attr, int cpu, int leader) {
    return tid == OWN_THREAD
        ? kernel.open(attr, cpu, leader)
        : kernel.openOn(tid, attr, cpu, leader);
  }

  private int openCounter(Counter counter, int tid, int cpu, int leader, long start) {
    // A member is left enabled: it runs when its leader does.
    long flags = FOLLOW_CHILD | (leader == Kernel.NO_GROUP ? start : 0);
    PerfAttr attr = counter.attr().with(flags).withReadFormat(readFormat);
    if (attr.stackBytes() > 0) {
      attr = attr.withStack(Math.min(attr.stackBytes(), ringBytes / FEWEST_STACKS_IN_A_RING));
      stackBytes = stackBytes == 0 ? attr.stackBytes() : Math.min(stackBytes, attr.stackBytes());
    }
    String problem =
        "cannot sample "
            + (counter.measure() == Counter.AUXILIARY
                ? attr.code().describe()
                : measures.get(counter.measure()).name());
    int fd = open(tid, attr, cpu, leader);
    if (fd == -Libc.ESRCH) {
      return fd;
    }
    checked(fd, attr, problem);
    descriptors.computeIfAbsent(counter, c -> new IntArrayList()).add(fd);
    if (Libc.ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, requireNonNull(trackers.get(cpu))) != 0) {
      checked(-Libc.errno(), attr, problem);
    }
    layoutById.put(id(fd), new SampleLayout(counter.measure(), attr.sampleType(), attr.sampling()));
    return fd;
  }

  private int checked(int fd, PerfAttr attr, String problem) {
    if (fd < 0) {
      Refusal refusal = Refusal.of(-fd, attr, machine);
      throw new UserError(problem, refusal.cause(), refusal.remedy());
    }
    return fd;
  }

  private static long id(int fd) {
    long[] id = new long[1];
    Libc.ioctl(fd, PERF_EVENT_IOC_ID, id);
    return id[0];
  }

  static void setEnabled(int fd, boolean enabled) {
    Libc.ioctl(fd, enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
  }

  LongObjectHashMap<SampleLayout> layoutById() {
    return layoutById;
  }

  /** Whether readings give each event's own lost samples, those at the very end included. */
  boolean countsLostSamples() {
    return (readFormat & PerfAttr.PERF_FORMAT_LOST) != 0;
  }

  /** Wakes when a ring is a quarter full, or another descriptor stirs. */
  Poll poll(int... otherFds) {
    IntArrayList fds = IntArrayList.from(otherFds);
    trackers.values().forEach(fds::add);
    return new Poll(fds.toArray());
  }

  List<Ring> rings() {
    return rings;
  }

  /** The least of the stack that any event's samples copy. */
  int stackBytes() {
    return stackBytes;
  }

  void drainTo(ByteArrayOutputStream out) {
    for (Ring ring : rings) {
      ring.drainTo(out);
    }
  }

  void disable() {
    for (int fd : all().toArray()) {
      setEnabled(fd, false);
    }
  }

  /** Each tracker's reading, by processor. */
  Map<Integer, Reading> readTrackers() {
    Map<Integer, Reading> readings = new HashMap<>();
    trackers.forEach(
        (cpu, fd) ->
            readings.put(cpu, sum(attachedTrackers.getOrDefault(cpu, IntArrayList.from(fd)))));
    return readings;
  }

  /** A counter's readings, added over its processors. */
  Reading read(Counter counter) {
    return sum(descriptors.getOrDefault(counter, new IntArrayList()));
  }

  private Reading sum(IntArrayList fds) {
    long count = 0;
    long enabled = 0;
    long running = 0;
    long lost = 0;
    for (int fd : fds.toArray()) {
      Reading reading = kernel.read(fd);
      count += reading.count();
      enabled = Math.max(enabled, reading.enabledNanos());
      running += reading.runningNanos();
      lost += reading.lostSamples();
    }
    return new Reading(count, enabled, running, lost);
  }

  void close() {
    for (long address : mappings.toArray()) {
      Libc.munmap(address, pageBytes + ringBytes);
    }
    for (int fd : all().toArray()) {
      Libc.close(fd);
    }
    mappings.clear();
    rings.clear();
    trackers.clear();
    attachedTrackers.clear();
    descriptors.clear();
  }

  private IntArrayList all() {
    IntArrayList fds = new IntArrayList();
    descriptors.values().forEach(fds::addAll);
    attachedTrackers.values().forEach(fds::addAll);
    trackers.values().forEach(fds::add);
    return fds;
  }
}
