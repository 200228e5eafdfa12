package jcollect.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcollect.cli.output.Console;
import jcollect.cli.record.Jcollect;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.linux.Jna;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Scheduler;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.LinuxKernel;
import jcollect.collector.perf.Reading;
import jcollect.events.base.Host;
import jcollect.events.catalog.CpuId;
import jcollect.events.catalog.EventCode;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.SampleLayout;

/**
 * Runs jcollect on a kernel that has another processor's counters. Processes, rings and records are
 * the real kernel's, and a hardware event becomes its clock, at a likely rate. Precision behaves as
 * the drivers of Linux 6.12 have it for the processor under {@code fake.root}.
 *
 * <p>Other properties under {@code fake.}, where events are named by their config in hexadecimal:
 *
 * <ul>
 *   <li>{@code misses}, {@code references}: EVENT@ADDRESS counts the writes to a variable
 *   <li>{@code faults}: this event counts page faults, each as {@code weight} (1) events
 *   <li>{@code dead} events read 0; {@code absent} ones do not open; {@code silent} ones give no
 *       samples when precise, and {@code stuck} ones no count either
 *   <li>{@code noInterrupts}; {@code multiplexed}; {@code watchdog} (no group runs); {@code
 *       precision} (the best granted); {@code errno} (for everything)
 *   <li>{@code old}: Linux 4.18, whose times enabled are too low
 *   <li>{@code cpus}: the size of the cpuset, which is folded onto the real one
 * </ul>
 */
public final class FakeProcessor implements Kernel {
  static final int IBS_TYPE = 11;

  private static final int PERF_TYPE_BREAKPOINT = 5;
  private static final int HW_BREAKPOINT_W = 2;
  private static final long PERF_SAMPLE_REGS_INTR = 1 << 18;
  private static final int PERF_REG_X86_CS = 10;
  private static final EventCode CLOCK = new EventCode(EventCode.PERF_TYPE_SOFTWARE, 0);
  private static final EventCode FAULTS = new EventCode(EventCode.PERF_TYPE_SOFTWARE, 2);
  private static final EventCode NOTHING = new EventCode(EventCode.PERF_TYPE_SOFTWARE, 9);

  /** Haswell, Broadwell and Skylake servers, and the event selects that have PEBS there. */
  private static final Set<Integer> BEFORE_ICE_LAKE = Set.of(0x3f, 0x4f, 0x55);

  private static final Set<Long> PEBS =
      Set.of(0xc0L, 0xc2L, 0xc4L, 0xc5L, 0xcdL, 0xd0L, 0xd1L, 0xd2L, 0xd3L);

  private final Kernel real = new LinuxKernel();
  private final Map<Integer, Double> runningShare = new ConcurrentHashMap<>();
  private final Map<Integer, Double> eventsPerCount = new ConcurrentHashMap<>();
  private final int[] realCpus;
  private final CpuId id;

  private FakeProcessor(Path root) {
    Jna.load();
    realCpus = Scheduler.cpuset().stream().toArray();
    id = new Machine(root, new BitSet()).id();
  }

  public static void main(String[] arguments) {
    Inheritance inheritance = Inheritance.ofThisProcess();
    Console console = new Console("jcollect", inheritance.environment());
    Path root = Path.of(System.getProperty("fake.root"));
    Runtime.getRuntime()
        .exit(
            new Jcollect(console, inheritance, new FakeProcessor(root), root)
                .run(List.of(arguments)));
  }

  /** The command line, up to jcollect's own arguments, for a system in the folder "root". */
  static String command(String properties) {
    return "java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xlog:disable"
        + " -XX:SharedArchiveFile=$ROOT/cli/target/app/jcollect.jsa -cp"
        + " $ROOT/cli/target/app/jcollect.jar:"
        + FakeProcessor.class.getProtectionDomain().getCodeSource().getLocation().getPath()
        + " -Dfake.root=root "
        + properties
        + " "
        + FakeProcessor.class.getName()
        + " ";
  }

  @Override
  public BitSet cpuset() {
    BitSet cpus = new BitSet();
    cpus.set(0, Integer.getInteger("fake.cpus", 0));
    return cpus.isEmpty() ? real.cpuset() : cpus;
  }

  @Override
  public int openOn(int tid, PerfAttr attr, int cpu, int groupFd) {
    boolean software = attr.code().isSoftware();
    int errno = refusal(attr);
    if (errno != 0) {
      return -errno;
    }
    boolean trial = tid == 0 && (attr.flags() & PerfAttr.INHERIT) == 0;
    boolean pin =
        tid != 0
            && attr.period() == 0
            && attr.flags() == PerfAttr.dummy().with(PerfAttr.DISABLED).flags()
            && Boolean.getBoolean("fake.old");
    int fd =
        software
            ? openReal(tid, attr, cpu, groupFd)
            : openInstead(tid, attr, cpu, groupFd, trial || pin);
    runningShare.put(fd, !software && !trial && Boolean.getBoolean("fake.multiplexed") ? 0.5 : 1);
    if (software) {
      eventsPerCount.put(fd, 1.0);
    }
    if (groupFd != NO_GROUP && Boolean.getBoolean("fake.watchdog")) {
      runningShare.put(groupFd, 0.0);
      runningShare.put(fd, 0.0);
    }
    boolean rung =
        groupFd == NO_GROUP && attr.period() > 0 && (attr.flags() & PerfAttr.ENABLE_ON_EXEC) == 0;
    if (!software && !trial && !pin) {
      log(
          rung ? "rungs" : "opened",
          cpu
              + " "
              + attr.code().describe()
              + " precise="
              + attr.precision()
              + (groupFd == NO_GROUP ? " leader" : " member"));
    }
    return fd;
  }

  private int refusal(PerfAttr attr) {
    if (Integer.getInteger("fake.errno") != null) {
      return Integer.getInteger("fake.errno");
    }
    if (Boolean.getBoolean("fake.old")
        && ((attr.readFormat() & PerfAttr.PERF_FORMAT_LOST) != 0
            || (attr.flags() & PerfAttr.BUILD_ID) != 0
            || ((attr.flags() & PerfAttr.INHERIT) != 0
                && attr.hasField(SampleLayout.PERF_SAMPLE_READ)))) {
      return Libc.EINVAL;
    }
    if (attr.code().type() == IBS_TYPE) { // Linux 6.12 cannot leave the kernel out.
      return attr.period() == 0
              || attr.period() % 16 != 0
              || (attr.flags() & PerfAttr.EXCLUDE_KERNEL) != 0
          ? Libc.EINVAL
          : 0;
    }
    if (attr.precision() > Integer.getInteger("fake.precision", id.isAmd() ? 0 : 3)) {
      return Libc.EOPNOTSUPP;
    }
    return !attr.code().isSoftware() && isNamed("fake.absent", attr) ? Libc.ENOENT : 0;
  }

  private int openInstead(int tid, PerfAttr attr, int cpu, int groupFd, boolean trial) {
    boolean precise = attr.precision() > 0;
    boolean lacksPebs =
        id.vendor().equals(CpuId.INTEL)
            && BEFORE_ICE_LAKE.contains(id.model())
            && !attr.code().isGeneric()
            && !PEBS.contains(attr.code().config() & 0xff);
    boolean samples =
        attr.period() > 0
            && !Boolean.getBoolean("fake.noInterrupts")
            && !(precise && (lacksPebs || isNamed("fake.silent", attr)));
    EventCode code = CLOCK;
    double weight =
        attr.code().type() == EventCode.PERF_TYPE_HARDWARE
            ? 3
            : attr.code().type() == IBS_TYPE ? 1 : 0.05;
    if (isNamed("fake.dead", attr) || (precise && isNamed("fake.stuck", attr))) {
      code = NOTHING;
    } else if (!trial && isNamed("fake.faults", attr)) {
      code = FAULTS;
      weight = Integer.getInteger("fake.weight", 1);
    }
    for (String variable : List.of("fake.misses", "fake.references")) {
      String[] setting = System.getProperty(variable, "").split("@");
      if (!trial && !code.equals(NOTHING) && setting[0].equals(config(attr))) {
        code = new EventCode(PERF_TYPE_BREAKPOINT, 0, Long.parseLong(setting[1], 16), 8);
        weight = 1;
      }
    }
    long period = samples ? Math.max(1, Math.round(attr.period() / weight)) : 0;
    PerfAttr instead =
        new PerfAttr(
            code,
            period,
            attr.sampleType(),
            attr.readFormat(),
            attr.withPrecision(0).flags(),
            0,
            attr.stackBytes());
    int fd = openReal(tid, instead, cpu, groupFd);
    eventsPerCount.put(fd, weight);
    return fd;
  }

  private int openReal(int tid, PerfAttr attr, int cpu, int groupFd) {
    ByteBuffer bytes = ByteBuffer.wrap(attr.bytes()).order(ByteOrder.nativeOrder());
    if (attr.code().type() == PERF_TYPE_BREAKPOINT) {
      bytes.putInt(52, HW_BREAKPOINT_W);
    }
    if (attr.hasField(SampleLayout.PERF_SAMPLE_DATA_SRC)) {
      // In the source's place ends the code segment, whose bits say "a load that L1 did not serve".
      bytes.putLong(
          24, attr.sampleType() ^ SampleLayout.PERF_SAMPLE_DATA_SRC ^ PERF_SAMPLE_REGS_INTR);
      bytes.putLong(96, 1 << PERF_REG_X86_CS);
    }
    boolean folded = cpu != ANY_CPU && Integer.getInteger("fake.cpus") != null;
    if (folded && cpu >= realCpus.length && attr.code().type() == EventCode.PERF_TYPE_SOFTWARE) {
      // No thread ever runs there: it is inherited like any other, and never starts.
      bytes.putLong(8, NOTHING.config());
      bytes.putLong(40, attr.flags() & ~PerfAttr.ENABLE_ON_EXEC);
    }
    long fd =
        Libc.syscall(
            Host.isArm() ? 241 : 298,
            bytes.array(),
            tid,
            folded ? realCpus[cpu % realCpus.length] : cpu,
            groupFd,
            8);
    return fd < 0 ? -Libc.errno() : (int) fd;
  }

  private static boolean isNamed(String property, PerfAttr attr) {
    return List.of(System.getProperty(property, "").split(",")).contains(config(attr));
  }

  private static String config(PerfAttr attr) {
    return Long.toHexString(attr.code().config());
  }

  @Override
  public Reading read(int fd) {
    Reading reading = real.read(fd);
    double share = runningShare.get(fd);
    return new Reading(
        share == 0 ? 0 : Math.round(reading.count() * eventsPerCount.get(fd)),
        Boolean.getBoolean("fake.old")
            ? (long) (share * reading.runningNanos())
            : reading.enabledNanos(),
        (long) (share * reading.runningNanos()),
        reading.lostSamples());
  }

  private static void log(String file, String line) {
    try {
      Files.writeString(
          Path.of(file), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
