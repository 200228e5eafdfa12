package jcollect.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcollect.catalog.EventCode;
import jcollect.launch.Inheritance;
import jcollect.linux.Jna;
import jcollect.linux.Libc;
import jcollect.perf.Kernel;
import jcollect.perf.LinuxKernel;
import jcollect.perf.PerfAttr;
import jcollect.perf.Reading;

/**
 * Runs jcollect on a kernel that has another processor's counters. Processes, rings and records are
 * the real kernel's: cycles and instructions become its clock, and the last level's references and
 * misses become breakpoints on the variables of {@code counted.c}.
 *
 * <p>Properties under {@code fake.}: {@code misses} and {@code references} (a config, and an
 * address), {@code dead} (a config), {@code multiplexed}, {@code precision} (the best granted),
 * {@code watchdog} (no group runs), {@code old} (an old kernel, whose times enabled are too low),
 * {@code errno}, {@code root}.
 */
public final class FakeProcessor implements Kernel {
  private static final int PERF_TYPE_BREAKPOINT = 5;
  private static final int HW_BREAKPOINT_W = 2;
  private static final EventCode CLOCK = new EventCode(EventCode.PERF_TYPE_SOFTWARE, 0);
  private static final EventCode NOTHING = new EventCode(EventCode.PERF_TYPE_SOFTWARE, 9);

  private final Kernel real = new LinuxKernel();
  private final Map<Integer, Double> runningShare = new ConcurrentHashMap<>();

  public static void main(String[] arguments) {
    Inheritance inheritance = Inheritance.ofThisProcess();
    Console console = new Console("jcollect", inheritance.environment());
    Path root = Path.of(System.getProperty("fake.root"));
    Runtime.getRuntime()
        .exit(
            new Jcollect(console, inheritance, new FakeProcessor(), root).run(List.of(arguments)));
  }

  @Override
  public int open(PerfAttr attr, int cpu, int groupFd) {
    if (Integer.getInteger("fake.errno") != null) {
      return -Integer.getInteger("fake.errno");
    }
    if (Boolean.getBoolean("fake.old")
        && ((attr.readFormat() & PerfAttr.PERF_FORMAT_LOST) != 0
            || (attr.flags() & PerfAttr.BUILD_ID) != 0)) {
      return -Libc.EINVAL;
    }
    if (attr.precision() > Integer.getInteger("fake.precision", 3)) {
      return -Libc.EOPNOTSUPP;
    }
    boolean software = attr.code().isSoftware();
    int fd = software ? real.open(attr, cpu, groupFd) : openInstead(attr, cpu, groupFd);
    runningShare.put(
        fd, !software && cpu != ANY_CPU && Boolean.getBoolean("fake.multiplexed") ? 0.5 : 1);
    if (groupFd != NO_GROUP && Boolean.getBoolean("fake.watchdog")) {
      runningShare.put(groupFd, 0.0);
      runningShare.put(fd, 0.0);
    }
    if (!software && cpu != ANY_CPU) {
      log(
          cpu
              + " "
              + attr.code().describe()
              + " precise="
              + attr.precision()
              + (groupFd == NO_GROUP ? " leader" : " member"));
    }
    return fd;
  }

  private int openInstead(PerfAttr attr, int cpu, int groupFd) {
    String config = Long.toHexString(attr.code().config());
    long flags = attr.flags() & ~(3L << PerfAttr.PRECISE_IP_SHIFT);
    for (String variable : List.of("fake.misses", "fake.references")) {
      String[] setting = System.getProperty(variable).split("@");
      if (cpu != ANY_CPU && setting[0].equals(config)) {
        EventCode watch = new EventCode(PERF_TYPE_BREAKPOINT, 0, Long.parseLong(setting[1], 16), 8);
        byte[] bytes =
            new PerfAttr(watch, 1, attr.sampleType(), attr.readFormat(), flags & ~PerfAttr.FREQ, 0)
                .bytes();
        bytes[52] = HW_BREAKPOINT_W;
        long fd = Libc.syscall(Jna.isArm() ? 241 : 298, bytes, 0, cpu, groupFd, 8);
        return fd < 0 ? -Libc.errno() : (int) fd;
      }
    }
    EventCode code = config.equals(System.getProperty("fake.dead")) ? NOTHING : CLOCK;
    return real.open(
        new PerfAttr(code, attr.sampling(), attr.sampleType(), attr.readFormat(), flags, 0),
        cpu,
        groupFd);
  }

  @Override
  public Reading read(int fd) {
    Reading reading = real.read(fd);
    double share = runningShare.get(fd);
    return new Reading(
        share == 0 ? 0 : reading.count(),
        Boolean.getBoolean("fake.old")
            ? (long) (share * reading.runningNanos())
            : reading.enabledNanos(),
        (long) (share * reading.runningNanos()),
        reading.lostSamples());
  }

  private static void log(String line) {
    try {
      Files.writeString(
          Path.of("opened"), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
