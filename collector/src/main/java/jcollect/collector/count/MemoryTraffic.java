package jcollect.collector.count;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import jcollect.collector.linux.Libc;
import jcollect.collector.machine.Machine;
import jcollect.collector.machine.Pmu;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Reading;
import jcollect.events.base.UserError;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.MemoryController;
import jcollect.events.catalog.MemoryController.Direction;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Total;
import jcollect.events.profile.Unit;
import jcollect.readers.perf.PerfAttr;

/**
 * The bytes that pass the memory controllers. They are the whole socket's, whoever causes them, so
 * they have totals for each socket, and no row in any process, thread or span.
 */
public final class MemoryTraffic implements AutoCloseable {
  private static final int EVERY_THREAD = -1;
  private static final String ABSENT = "Memory bandwidth is not measured: ";

  private final Kernel kernel;
  private final List<Channel> channels;
  private final List<Direction> directions = new ArrayList<>();
  private String whyAbsent;
  private boolean paused;
  private long readAtNanos;
  private long measuredNanos;

  /** One event of one controller, with its sums over the time that was measured. */
  private static final class Channel {
    final MemoryController.Event event;
    final EventCode code;
    final int cpu;
    final int socket;
    int fd = -1;
    Reading last = new Reading(0, 0, 0, 0);
    long count;
    long enabledNanos;
    long runningNanos;

    Channel(MemoryController.Event event, EventCode code, int cpu, int socket) {
      this.event = event;
      this.code = code;
      this.cpu = cpu;
      this.socket = socket;
    }
  }

  private MemoryTraffic(Kernel kernel, List<Channel> channels, String whyAbsent) {
    this.kernel = kernel;
    this.channels = channels;
    this.whyAbsent = whyAbsent;
    if (!channels.isEmpty()) {
      boolean apart = channels.get(0).event.direction() != Direction.BOTH;
      directions.addAll(apart ? List.of(Direction.values()) : List.of(Direction.BOTH));
    }
  }

  /** Measures nothing, and says nothing of it. */
  public static MemoryTraffic none(Kernel kernel) {
    return new MemoryTraffic(kernel, List.of(), "");
  }

  /** Finds this machine's controllers, and tries whether we may count them. */
  public static MemoryTraffic of(Kernel kernel, Machine machine, boolean isOneOfManyRanks) {
    List<Channel> channels = find(machine);
    if (channels.isEmpty()) {
      return none(kernel);
    }
    MemoryTraffic traffic = new MemoryTraffic(kernel, channels, "");
    String why = traffic.open();
    traffic.close();
    if (why.isEmpty() && isOneOfManyRanks) {
      why = "each rank would count the same sockets. Put jcollect before the launcher.";
    }
    return why.isEmpty() ? traffic : new MemoryTraffic(kernel, List.of(), why);
  }

  private static List<Channel> find(Machine machine) {
    List<Pmu> uncore = new ArrayList<>();
    for (Pmu pmu : machine.pmus()) {
      if (pmu.isUncore()) {
        uncore.add(pmu);
      }
    }
    String family = machine.kinds().get(0).family().id();
    for (MemoryController kind :
        uncore.isEmpty() ? List.<MemoryController>of() : MemoryController.all()) {
      if (kind.families().isEmpty() || kind.families().contains(family)) {
        List<Channel> channels = channelsOf(kind, uncore);
        if (!channels.isEmpty()) {
          return channels;
        }
      }
    }
    return List.of();
  }

  private static List<Channel> channelsOf(MemoryController kind, List<Pmu> pmus) {
    List<Channel> channels = new ArrayList<>();
    try {
      for (Pmu pmu : pmus) {
        for (MemoryController.Event event :
            pmu.name().matches(kind.pmu()) ? kind.events() : List.<MemoryController.Event>of()) {
          EventSpec spec = EventSpec.parse(pmu.name() + "/" + event.terms() + "/");
          EventCode code = pmu.encode(spec, spec.terms());
          pmu.socketByCpu()
              .forEach((cpu, socket) -> channels.add(new Channel(event, code, cpu, socket)));
        }
      }
    } catch (UserError lacksSuchAnEvent) {
      return List.of();
    }
    return channels;
  }

  /** Returns why not, or empty text. */
  private String open() {
    for (Channel channel : channels) {
      // These PMUs refuse to tell user code from the kernel's.
      PerfAttr attr = PerfAttr.counting(channel.code, Scope.BOTH);
      channel.fd = kernel.openOn(EVERY_THREAD, attr, channel.cpu, Kernel.NO_GROUP);
      int errno = -channel.fd;
      if (errno > 0) {
        close();
        return errno == Libc.EACCES || errno == Libc.EPERM
            ? "the memory controllers' counters are the whole socket's, and need CAP_PERFMON or"
                + " sysctl kernel.perf_event_paranoid=0."
            : "the kernel refuses the memory controllers' counters (" + Libc.reason(errno) + ").";
      }
    }
    return "";
  }

  /** The bytes of each direction, and then the time in which they were counted. */
  List<Measure> measures() {
    List<Measure> measures = new ArrayList<>();
    for (Direction direction : directions) {
      measures.add(
          switch (direction) {
            case READ ->
                measure("READ_BYTES", Unit.EVENTS, "Read from memory by the whole sockets.");
            case WRITE ->
                measure("WRITE_BYTES", Unit.EVENTS, "Written to it by the whole sockets.");
            case BOTH -> measure("BYTES", Unit.EVENTS, "Read or written by the whole sockets.");
          });
    }
    if (!measures.isEmpty()) {
      measures.add(measure("TIME", Unit.NANOSECONDS, "The wall-clock time of those bytes."));
    }
    return measures;
  }

  /** The metrics that go with an engine's measures. */
  public static List<Metric> metrics(List<Measure> measures) {
    return measures.get(measures.size() - 1).isOfSockets()
        ? List.of(
            new Metric(
                "SOCKET_BANDWIDTH",
                "SOCKET_BYTES / SOCKET_TIME",
                "Memory bandwidth of the whole sockets.",
                "B/s",
                true))
        : List.of();
  }

  private static Measure measure(String ending, Unit unit, String about) {
    String name = Measure.OF_SOCKETS + ending;
    return new Measure(
        name, name, "", unit, Basis.COUNTED, Scope.BOTH, 0, 0, Measure.NO_SKID, about, "");
  }

  void start(boolean startPaused) {
    whyAbsent = channels.isEmpty() ? whyAbsent : open();
    paused = true;
    setPaused(startPaused);
  }

  void setPaused(boolean pause) {
    read();
    paused = pause;
  }

  private void read() {
    long now = System.nanoTime();
    measuredNanos += paused ? 0 : now - readAtNanos;
    readAtNanos = now;
    for (Channel channel : channels) {
      Reading reading = channel.fd < 0 ? channel.last : kernel.read(channel.fd);
      if (!paused) {
        channel.count += reading.count() - channel.last.count();
        channel.enabledNanos += reading.enabledNanos() - channel.last.enabledNanos();
        channel.runningNanos += reading.runningNanos() - channel.last.runningNanos();
      }
      channel.last = reading;
    }
  }

  /** Reads the counters. Takes the index that the first of {@link #measures} has in the profile. */
  List<Total> totals(int firstMeasure) {
    read();
    List<Total> totals = new ArrayList<>();
    for (int i = 0; i < directions.size(); i++) {
      totals.addAll(totalsOf(firstMeasure + i, directions.get(i)));
    }
    if (!totals.isEmpty()) {
      long running = measuredNanos > 0 ? 1 : 0;
      totals.add(new Total(firstMeasure + directions.size(), "", measuredNanos, 1, running));
    }
    return totals;
  }

  /**
   * A socket's total has the times that scale it to the sum of its channels' own estimates. If any
   * channel never ran, or all read 0, as dead counters do, it is not counted.
   */
  private List<Total> totalsOf(int measure, Direction direction) {
    Map<Integer, double[]> countedAndScaled = new TreeMap<>();
    boolean allRan = true;
    boolean anyMoved = false;
    for (Channel channel : channels) {
      anyMoved |= channel.count > 0;
      if (direction == Direction.BOTH || direction == channel.event.direction()) {
        double bytes = (double) channel.count * channel.event.bytes();
        double[] sums = countedAndScaled.computeIfAbsent(channel.socket, key -> new double[2]);
        sums[0] += bytes;
        sums[1] += bytes * channel.enabledNanos / Math.max(1, channel.runningNanos);
        allRan &= channel.runningNanos > 0;
      }
    }
    List<Total> totals = new ArrayList<>();
    for (Map.Entry<Integer, double[]> socket : countedAndScaled.entrySet()) {
      double[] sums = socket.getValue();
      long enabled = Math.max(1, measuredNanos);
      long running = Math.round(enabled * (sums[1] == 0 ? 1 : sums[0] / sums[1]));
      String name = "socket " + socket.getKey();
      totals.add(
          new Total(measure, name, (long) sums[0], enabled, allRan && anyMoved ? running : 0));
    }
    return totals;
  }

  /** Why a machine that has such counters gave no traffic. */
  Optional<Diagnostic> explain() {
    return whyAbsent.isEmpty()
        ? Optional.empty()
        : Optional.of(Diagnostic.note(ABSENT + whyAbsent));
  }

  @Override
  public void close() {
    for (Channel channel : channels) {
      if (channel.fd >= 0) {
        Libc.close(channel.fd);
      }
      channel.fd = -1;
    }
  }
}
