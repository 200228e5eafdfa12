package jcollect.cli;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcollect.cli.output.Console;
import jcollect.cli.record.Jcollect;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.linux.Jna;
import jcollect.collector.linux.Scheduler;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.LinuxKernel;
import jcollect.collector.perf.Reading;
import jcollect.events.catalog.EventCode;
import jcollect.readers.perf.PerfAttr;

/**
 * Runs jcollect on counters that really are enabled for longer than they run, also as the agent
 * reads them. A hardware event counts page faults, on just one processor: the second for a hybrid's
 * small cores, and otherwise the first. A memory controller passes one line in every microsecond.
 */
public final class PartTimeCounters implements Kernel {
  private static final int ATOM_TYPE = 10;
  private static final EventCode CLOCK = new EventCode(EventCode.PERF_TYPE_SOFTWARE, 0);
  private static final EventCode FAULTS = new EventCode(EventCode.PERF_TYPE_SOFTWARE, 2);

  private final Kernel real = new LinuxKernel();
  private final Map<Integer, Boolean> isController = new ConcurrentHashMap<>();
  private final int[] processors;

  private PartTimeCounters() {
    Jna.load();
    processors = Scheduler.affinity().stream().toArray();
  }

  public static void main(String[] arguments) {
    Inheritance inheritance = Inheritance.ofThisProcess();
    Console console = new Console("jcollect", inheritance.environment());
    Jcollect jcollect = new Jcollect(console, inheritance, new PartTimeCounters(), Path.of("root"));
    Runtime.getRuntime().exit(jcollect.run(List.of(arguments)));
  }

  static String command() {
    return FakeProcessor.command("")
        .replace(FakeProcessor.class.getName(), PartTimeCounters.class.getName());
  }

  @Override
  public BitSet cpuset() {
    return BitSet.valueOf(new long[] {3});
  }

  @Override
  public int openOn(int tid, PerfAttr attr, int cpu, int groupFd) {
    EventCode code = attr.code();
    boolean trial = tid == 0 && (attr.flags() & PerfAttr.INHERIT) == 0;
    boolean small = code.type() == ATOM_TYPE || code.config() >>> 32 == ATOM_TYPE;
    int fd;
    if (code.isSoftware()) {
      fd = real.openOn(tid, attr, cpu, groupFd);
    } else if (tid < 0) {
      fd = real.open(PerfAttr.dummy(), ANY_CPU, NO_GROUP);
    } else {
      PerfAttr instead =
          new PerfAttr(trial ? CLOCK : FAULTS, 0, 0, attr.readFormat(), attr.flags(), 0, 0);
      int only = processors[small ? 1 : 0];
      fd = real.openOn(tid, instead, trial ? ANY_CPU : only, groupFd);
    }
    isController.put(fd, tid < 0);
    return fd;
  }

  @Override
  public Reading read(int fd) {
    long now = System.nanoTime();
    return isController.get(fd) ? new Reading(now / 1000, now, now, 0) : real.read(fd);
  }
}
