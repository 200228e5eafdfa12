package jcollect.count;

import java.util.ArrayList;
import java.util.List;
import jcollect.base.UserError;
import jcollect.launch.Child;
import jcollect.launch.Command;
import jcollect.launch.Inheritance;
import jcollect.linux.Libc;
import jcollect.machine.Machine;
import jcollect.perf.Counter;
import jcollect.perf.Kernel;
import jcollect.perf.PerfAttr;
import jcollect.perf.Reading;
import jcollect.perf.Refusal;
import jcollect.profile.CacheLevel;
import jcollect.profile.CodeModule;
import jcollect.profile.Context;
import jcollect.profile.Measure;
import jcollect.profile.Total;
import jcollect.record.Engine;
import jcollect.record.FileIdentity;
import jcollect.record.Recording;

/**
 * The engine that counts events over the whole command. It needs no ring, and so no locked memory.
 */
public final class Counting implements Engine {
  private final Kernel kernel;
  private final Machine machine;
  private final List<Measure> measures;
  private final List<List<Counter>> groups;
  private final List<Opened> opened = new ArrayList<>();
  private String program = "";

  private record Opened(Counter counter, int fd) {}

  public Counting(
      Kernel kernel, Machine machine, List<Measure> measures, List<List<Counter>> groups) {
    this.kernel = kernel;
    this.machine = machine;
    this.measures = measures;
    this.groups = groups;
  }

  @Override
  public List<Measure> measures() {
    return measures;
  }

  @Override
  public List<CacheLevel> simulatedCaches() {
    return List.of();
  }

  @Override
  public List<String> changedVariables() {
    return List.of();
  }

  @Override
  public Child start(Command command, Inheritance inheritance) {
    program = command.path();
    return Child.start(command, inheritance, () -> groups.forEach(this::open));
  }

  private void open(List<Counter> group) {
    int leader = Kernel.NO_GROUP;
    for (Counter counter : group) {
      long start = leader == Kernel.NO_GROUP ? PerfAttr.DISABLED | PerfAttr.ENABLE_ON_EXEC : 0;
      PerfAttr attr = counter.attr().with(PerfAttr.INHERIT | start);
      int fd = kernel.open(attr, Kernel.ANY_CPU, leader);
      if (fd < 0) {
        Refusal refusal = Refusal.of(-fd, attr, machine);
        throw new UserError(
            "cannot count " + attr.code().describe(), refusal.cause(), refusal.remedy());
      }
      opened.add(new Opened(counter, fd));
      leader = leader == Kernel.NO_GROUP ? fd : leader;
    }
  }

  @Override
  public void collect(Child child, Recording recording) {
    child.await();
    int context =
        recording
            .writer()
            .add(new Context(recording.addProcess(child.pid(), program), 0, Context.UNKNOWN_ID));
    int stack = recording.stack(recording.code(FileIdentity.special(CodeModule.WHOLE_RUN), 0), 0);
    for (Opened each : opened) {
      int measure = each.counter().measure();
      if (measure != Counter.AUXILIARY) {
        Reading reading = kernel.read(each.fd());
        double scale = reading.enabledNanos() / (double) Math.max(1, reading.runningNanos());
        recording
            .writer()
            .addSample(measure, context, stack, 0, Math.round(reading.count() * scale), 0);
        recording
            .writer()
            .add(
                new Total(
                    measure,
                    each.counter().pmu(),
                    reading.count(),
                    reading.enabledNanos(),
                    reading.runningNanos(),
                    0,
                    0));
      }
    }
  }

  @Override
  public void close() {
    opened.forEach(each -> Libc.close(each.fd()));
    opened.clear();
  }
}
