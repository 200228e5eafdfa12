package jcollect.collector.count;

import com.carrotsearch.hppc.IntArrayList;
import java.util.List;
import jcollect.collector.linux.Libc;
import jcollect.collector.perf.Counter;
import jcollect.collector.perf.Ioctl;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Reading;
import jcollect.collector.perf.Refusal;
import jcollect.events.base.UserError;
import jcollect.readers.perf.PerfAttr;

/** All the groups, opened on one thread. They follow it to any processor, and need no ring. */
final class CounterSet implements AutoCloseable {
  private static final long PERF_FORMAT_GROUP = 8;
  private static final int OWN_THREAD = 0;

  private final Kernel kernel;
  private final Groups groups;
  private final boolean inherited;
  private final IntArrayList descriptors = new IntArrayList();
  private final IntArrayList leaders = new IntArrayList();

  /** The kernel would not open a counter. */
  static final class Refused extends Exception {
    private static final long serialVersionUID = 1;

    private final transient Counter counter;
    final int errno;

    Refused(Counter counter, int errno) {
      super(Libc.reason(errno));
      this.counter = counter;
      this.errno = errno;
    }

    UserError explained(CountSetup setup) {
      Refusal refusal = Refusal.of(errno, counter.attr(), setup.machine());
      int measure = counter.measure();
      return new UserError(
          "cannot count "
              + (measure == Counter.AUXILIARY
                  ? counter.attr().code().describe()
                  : setup.measures().get(measure).name()),
          refusal.cause(),
          refusal.remedy());
    }
  }

  private CounterSet(Kernel kernel, Groups groups, int tid, long flags) throws Refused {
    this.kernel = kernel;
    this.groups = groups;
    inherited = (flags & PerfAttr.INHERIT) != 0;
    for (int i = 0; i < groups.size(); i++) {
      int leader = Kernel.NO_GROUP;
      for (Counter counter : groups.get(i)) {
        // A member is left enabled: it runs when its leader does.
        PerfAttr attr =
            counter
                .attr()
                .with(
                    leader == Kernel.NO_GROUP
                        ? flags | PerfAttr.DISABLED
                        : flags & PerfAttr.INHERIT)
                .withReadFormat(
                    PerfAttr.PERF_FORMAT_TOTAL_TIMES | (inherited ? 0 : PERF_FORMAT_GROUP));
        int fd = kernel.openOn(tid, attr, Kernel.ANY_CPU, leader);
        if (fd < 0) {
          close();
          throw new Refused(counter, -fd);
        }
        descriptors.add(fd);
        leader = leader == Kernel.NO_GROUP ? fd : leader;
      }
      leaders.add(leader);
    }
  }

  /**
   * For the command that the calling thread is about to spawn, from its exec, and all it starts.
   */
  static CounterSet ofChild(CountSetup setup, Groups groups) {
    try {
      return new CounterSet(
          setup.kernel(), groups, OWN_THREAD, PerfAttr.INHERIT | PerfAttr.ENABLE_ON_EXEC);
    } catch (Refused e) {
      throw e.explained(setup);
    }
  }

  /** For a running thread, and all that it goes on to start. It has yet to be enabled. */
  static CounterSet ofThreadAndChildren(Kernel kernel, Groups groups, int tid) throws Refused {
    return new CounterSet(kernel, groups, tid, PerfAttr.INHERIT);
  }

  /** For a running thread alone, each group to be read in one call. It has yet to be enabled. */
  static CounterSet ofThread(Kernel kernel, Groups groups, int tid) throws Refused {
    return new CounterSet(kernel, groups, tid, 0);
  }

  /** It does nothing once another thread has closed the set. */
  synchronized void setEnabled(boolean enabled) {
    for (int leader : leaders.toArray()) {
      Ioctl.setEnabled(leader, enabled);
    }
  }

  synchronized boolean isClosed() {
    return leaders.isEmpty();
  }

  int[] leaders() {
    return leaders.toArray();
  }

  /** The kernel's number for a group's leader, which no other event has. */
  long id(int group) {
    return Ioctl.id(leaders.get(group));
  }

  /** A reading, as {@link Groups} lays it out. It can be had after the threads have gone. */
  long[] read() {
    long[] reading = new long[groups.words()];
    int next = 0;
    for (int i = 0; i < groups.size(); i++) {
      List<Counter> group = groups.get(i);
      if (inherited) {
        for (int member = 0; member < group.size(); member++) {
          Reading one = kernel.read(descriptors.get(next++));
          reading[groups.countAt(i, member)] = one.count();
          if (member == 0) {
            reading[groups.enabledAt(i)] = one.enabledNanos();
            reading[groups.runningAt(i)] = one.runningNanos();
          }
        }
      } else {
        long[] words = new long[groups.words(i)];
        if (Libc.read(leaders.get(i), words, 8L * words.length) < 0) {
          throw new IllegalStateException("cannot read a counter: " + Libc.reason(Libc.errno()));
        }
        System.arraycopy(words, 0, reading, groups.start(i), words.length);
      }
    }
    return reading;
  }

  /** The program may hold the leaders too, so they are stopped first. */
  @Override
  public synchronized void close() {
    setEnabled(false);
    for (int fd : descriptors.toArray()) {
      Libc.close(fd);
    }
    descriptors.clear();
    leaders.clear();
  }
}
