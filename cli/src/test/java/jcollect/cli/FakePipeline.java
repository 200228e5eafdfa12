package jcollect.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcollect.cli.output.Console;
import jcollect.cli.record.Jcollect;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.linux.Libc;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.LinuxKernel;
import jcollect.collector.perf.Reading;
import jcollect.events.catalog.EventCode;
import jcollect.readers.perf.PerfAttr;

/**
 * Runs jcollect on a kernel whose counters stand in exact ratios: each is the command's page faults
 * times a weight. It refuses what Linux 6.12 refuses of top-down events.
 *
 * <p>{@code fake.weights} has CODE=WEIGHT for each event, as jcollect describes codes, with no
 * spaces; any other reads 0. {@code fake.counters} is how many general ones a group may take.
 */
public final class FakePipeline implements Kernel {
  private static final long SLOTS = 0x400;
  private static final long ANY_THREAD = 1 << 21;

  private final Kernel real = new LinuxKernel();
  private final Map<String, Long> weights = new HashMap<>();
  private final Map<Integer, EventCode> codes = new ConcurrentHashMap<>();
  private final Map<Integer, Integer> taken = new ConcurrentHashMap<>();

  private FakePipeline() {
    for (String pair : System.getProperty("fake.weights").split(",")) {
      weights.put(pair.split("=")[0], Long.parseLong(pair.split("=")[1]));
    }
  }

  public static void main(String[] arguments) {
    Inheritance inheritance = Inheritance.ofThisProcess();
    Console console = new Console("jcollect", inheritance.environment());
    Runtime.getRuntime()
        .exit(
            new Jcollect(console, inheritance, new FakePipeline(), Path.of("root"))
                .run(List.of(arguments)));
  }

  @Override
  public int open(PerfAttr attr, int cpu, int groupFd) {
    return openOn(0, attr, cpu, groupFd);
  }

  @Override
  public int openOn(int tid, PerfAttr attr, int cpu, int groupFd) {
    EventCode code = attr.code();
    boolean raw = code.type() == EventCode.PERF_TYPE_RAW;
    boolean metric = raw && (code.config() & 0xf8ff) == 0x8000;
    boolean general = !code.isSoftware() && !code.isGeneric() && !metric && code.config() != SLOTS;
    int counters = (groupFd == NO_GROUP ? 0 : taken.get(groupFd)) + (general ? 1 : 0);
    if (raw && (code.config() & ANY_THREAD) != 0) {
      return -Libc.EACCES;
    }
    if (counters > Integer.getInteger("fake.counters")
        || (metric && (groupFd == NO_GROUP || codes.get(groupFd).config() != SLOTS))) {
      return -Libc.EINVAL;
    }
    // The trial's thread need not fault, so there the clock stands in.
    boolean trial = tid == 0 && (attr.flags() & PerfAttr.INHERIT) == 0;
    EventCode instead =
        code.isSoftware() ? code : new EventCode(EventCode.PERF_TYPE_SOFTWARE, trial ? 0 : 2);
    // A hybrid chip's event counts only while the thread is on its kind: here, one processor each.
    long pmu = code.isGeneric() ? code.config() >> 32 : code.type();
    boolean bound =
        !trial
            && !code.isSoftware()
            && Files.exists(Path.of("root/sys/bus/event_source/devices/cpu_atom"));
    int fd =
        real.openOn(
            tid,
            new PerfAttr(instead, 0, attr.sampleType(), attr.readFormat(), attr.flags(), 0, 0),
            bound ? (pmu == EventCode.PERF_TYPE_RAW ? 0 : 1) : cpu,
            groupFd);
    codes.put(fd, code);
    taken.put(groupFd == NO_GROUP ? fd : groupFd, counters);
    if (!trial && !code.isSoftware()) {
      log((groupFd == NO_GROUP ? "\n" : " ") + name(code));
    }
    return fd;
  }

  @Override
  public Reading read(int fd) {
    Reading reading = real.read(fd);
    EventCode code = codes.get(fd);
    return code.isSoftware()
        ? reading
        : new Reading(
            reading.count() * weights.getOrDefault(name(code), 0L),
            reading.enabledNanos(),
            reading.runningNanos(),
            0);
  }

  private static String name(EventCode code) {
    return code.describe().replace(" ", "");
  }

  private static void log(String text) {
    try {
      Files.writeString(
          Path.of("groups"), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
