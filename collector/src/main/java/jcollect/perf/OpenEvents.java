package jcollect.perf;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.sun.jna.Pointer;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.base.UserError;
import jcollect.catalog.EventCode;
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

  OpenEvents(Kernel kernel, Machine machine, List<Measure> measures) {
    this.kernel = kernel;
    this.machine = machine;
    this.measures = measures;
  }

  /** Opens everything on the calling thread, to start at its child's exec. */
  void open(List<List<Counter>> groups, int wantedRingBytes) {
    ringBytes = Math.max(wantedRingBytes, pageBytes);
    while (!openRings()) {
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
    for (List<Counter> group : groups) {
      for (int cpu : group.get(0).cpus().stream().toArray()) {
        int leader = Kernel.NO_GROUP;
        for (Counter counter : group) {
          int fd = openCounter(counter, cpu, leader);
          leader = leader == Kernel.NO_GROUP ? fd : leader;
        }
      }
    }
  }

  private boolean openRings() {
    for (int cpu : machine.cpus().stream().toArray()) {
      int fd = openTracker(cpu);
      trackers.put(cpu, fd);
      layoutById.put(id(fd), new SampleLayout(-1, SampleLayout.BASIC_FIELDS, 0));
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

  private int openTracker(int cpu) {
    PerfAttr base = PerfAttr.counting(PERF_COUNT_SW_DUMMY, Scope.USER).sampled(1, 0);
    while (true) {
      long flags =
          base.flags() | FOLLOW_CHILD | START_AT_EXEC | TRACK_PROCESSES | PerfAttr.WATERMARK;
      PerfAttr attr =
          new PerfAttr(
              base.code(), 1, base.sampleType(), readFormat, flags | buildIds, ringBytes / 4);
      int fd = kernel.open(attr, cpu, Kernel.NO_GROUP);
      if (fd == -Libc.EINVAL && countsLostSamples()) {
        readFormat = PerfAttr.PERF_FORMAT_TOTAL_TIMES; // Before Linux 6.0.
      } else if (fd == -Libc.EINVAL && buildIds != 0) {
        buildIds = 0; // Before Linux 5.12.
      } else {
        return checked(fd, attr, "cannot follow the command's processes");
      }
    }
  }

  private int openCounter(Counter counter, int cpu, int leader) {
    // A member is left enabled: it runs when its leader does.
    long flags = FOLLOW_CHILD | (leader == Kernel.NO_GROUP ? START_AT_EXEC : 0);
    PerfAttr attr = counter.attr().with(flags).withReadFormat(readFormat);
    String problem = "cannot sample " + measures.get(counter.measure()).name();
    int fd = checked(kernel.open(attr, cpu, leader), attr, problem);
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

  /** Wakes when a ring is a quarter full, or the other descriptor stirs. */
  Poll poll(int otherFd) {
    IntArrayList fds = IntArrayList.from(otherFd);
    trackers.values().forEach(fds::add);
    return new Poll(fds.toArray());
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
    trackers.forEach((cpu, fd) -> readings.put(cpu, kernel.read(fd)));
    return readings;
  }

  /** A counter's readings, added over its processors. */
  Reading read(Counter counter) {
    long count = 0;
    long enabled = 0;
    long running = 0;
    long lost = 0;
    for (int fd : requireNonNull(descriptors.get(counter)).toArray()) {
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
    descriptors.clear();
  }

  private IntArrayList all() {
    IntArrayList fds = new IntArrayList();
    descriptors.values().forEach(fds::addAll);
    trackers.values().forEach(fds::add);
    return fds;
  }
}
