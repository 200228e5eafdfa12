package jcollect.collector.perf;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jcollect.readers.perf.PerfAttr;

/**
 * Counters that start as one group, at their longest periods. Most runs stay so. If one of them
 * turns out rare, the group is closed, and each member goes on alone, on its own {@link
 * PeriodLadder}.
 *
 * <p>The group is not simply the first rung, since it starts at an exec: every later exec would
 * start it again, beside the rung in use.
 */
final class OpenGroup {
  private final List<Member> members = new ArrayList<>();
  private final BitSet cpus;
  private final boolean steered;
  private boolean together = true;

  /** Opens one event on one processor. Returns a negative number if its thread has gone. */
  interface Opener {
    int open(Counter counter, int cpu, int leaderFd, long flags);
  }

  private static final class Member {
    final Counter counter;
    final Copies grouped;
    final PeriodLadder ladder;
    final Copies[] rungs;
    int rung;
    boolean justMoved;

    Member(Kernel kernel, Counter counter, PeriodLadder ladder, int rungCount) {
      this.counter = counter;
      this.ladder = ladder;
      grouped = new Copies(kernel);
      rungs = new Copies[rungCount];
      for (int i = 0; i < rungCount; i++) {
        rungs[i] = new Copies(kernel);
      }
    }

    Reading lastSum() {
      Reading sum = grouped.last();
      for (Copies each : rungs) {
        sum = sum.plus(each.last());
      }
      return sum;
    }
  }

  /** With fewer than two rungs, the periods stay as they are. */
  OpenGroup(
      Kernel kernel, List<Counter> counters, BitSet watched, int mostRungs, long intervalNanos) {
    cpus = (BitSet) counters.get(0).cpus().clone();
    cpus.and(watched);
    steered = mostRungs > 1 && ladders(counters) > 0;
    for (Counter counter : counters) {
      PeriodLadder ladder =
          new PeriodLadder(
              counter.attr().period(),
              steered && counter.period() != Counter.Period.FIXED ? mostRungs : 1,
              intervalNanos);
      members.add(new Member(kernel, counter, ladder, steered ? ladder.rungs() : 0));
    }
  }

  /** How many of a group's counters could be steered. None can leave a leader that it needs. */
  static int ladders(List<Counter> group) {
    int ladders = 0;
    for (Counter counter : group) {
      ladders += counter.period() == Counter.Period.FIXED ? 0 : 1;
    }
    return group.get(0).measure() == Counter.AUXILIARY ? 0 : ladders;
  }

  /** Opens everything on one thread. Takes the flags that say when the group starts. */
  void open(Opener opener, long start) {
    for (int cpu = cpus.nextSetBit(0); cpu >= 0; cpu = cpus.nextSetBit(cpu + 1)) {
      int leader = Kernel.NO_GROUP;
      for (Member member : members) {
        // A member is left enabled: it runs when its leader does.
        int fd = opener.open(member.counter, cpu, leader, leader == Kernel.NO_GROUP ? start : 0);
        if (fd < 0) {
          return;
        }
        member.grouped.add(fd);
        leader = leader == Kernel.NO_GROUP ? fd : leader;
        for (int rung = 0; rung < member.rungs.length; rung++) {
          Counter alone =
              member.counter.with(member.counter.attr().sampled(member.ladder.period(rung)));
          fd = opener.open(alone, cpu, Kernel.NO_GROUP, PerfAttr.DISABLED);
          if (fd < 0) {
            return;
          }
          member.rungs[rung].add(fd);
        }
      }
    }
  }

  /** For a group that does not start at an exec. */
  void start() {
    members.get(0).grouped.setEnabled(true);
  }

  boolean isSteered() {
    return steered;
  }

  /** Whether some period is so short that a busy phase would bring a flood of samples. */
  boolean needsWatching() {
    for (Member member : members) {
      if (member.rung > 0 || member.justMoved) {
        return true;
      }
    }
    return false;
  }

  /** Reads the counters, and moves each to the rung that suits its rate. */
  void steer() {
    boolean anyRare = false;
    for (Member member : members) {
      if (member.justMoved) {
        settle(member);
      }
      int from = member.rung;
      if (member.ladder.rungs() > 1) {
        member.rung = member.ladder.observe(read(member));
      }
      anyRare |= member.rung > 0;
      if (!together && member.rung != from) {
        member.rungs[from].handOverTo(member.rungs[member.rung]);
        member.justMoved = true;
      }
    }
    if (together && anyRare) {
      dissolve();
    }
  }

  private void dissolve() {
    Copies[] successors = new Copies[members.size()];
    for (int i = 0; i < successors.length; i++) {
      successors[i] = members.get(i).rungs[members.get(i).rung];
      members.get(i).justMoved = true;
    }
    members.get(0).grouped.handOverTo(successors);
    members.forEach(member -> member.grouped.read());
    // Last the leader: closing it would set its members going, each as a group of one.
    for (int i = members.size() - 1; i >= 0; i--) {
      members.get(i).grouped.close();
    }
    together = false;
  }

  /** A thread that was being created during a move may have inherited the old state. */
  private static void settle(Member member) {
    for (int rung = 0; rung < member.rungs.length; rung++) {
      member.rungs[rung].setEnabled(rung == member.rung);
      member.rungs[rung].read();
    }
    member.justMoved = false;
  }

  private Reading read(Member member) {
    if (member.justMoved) {
      for (Copies each : member.rungs) {
        each.read();
      }
    } else {
      (together ? member.grouped : member.rungs[member.rung]).read();
    }
    return member.lastSum();
  }

  /** The reading of the counter at an index, over all its rungs. */
  Reading read(int index) {
    return read(members.get(index));
  }

  void disable() {
    members.get(0).grouped.setEnabled(false);
    for (Member member : members) {
      for (Copies each : member.rungs) {
        each.setEnabled(false);
      }
    }
  }

  void close() {
    for (int i = members.size() - 1; i >= 0; i--) {
      members.get(i).grouped.close();
      for (Copies each : members.get(i).rungs) {
        each.close();
      }
    }
  }
}
