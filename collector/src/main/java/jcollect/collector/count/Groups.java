package jcollect.collector.count;

import java.util.ArrayList;
import java.util.List;
import jcollect.collector.perf.Counter;

/**
 * The groups that are counted, and where their words lie in a reading. A reading is an array that
 * holds each group as {@code PERF_FORMAT_GROUP} gives it: the number of counters, the times enabled
 * and running, and then the counts.
 */
final class Groups {
  private static final int ENABLED = 1;
  private static final int RUNNING = 2;
  private static final int COUNTS = 3;

  private final List<List<Counter>> groups = new ArrayList<>();
  private final int[] starts;

  /** Software events need no counter, so they all join one group, which one call can read. */
  Groups(List<List<Counter>> planned) {
    List<Counter> software = new ArrayList<>();
    for (List<Counter> group : planned) {
      if (group.get(0).attr().code().isSoftware()) {
        software.addAll(group);
      } else {
        groups.add(group);
      }
    }
    if (!software.isEmpty()) {
      groups.add(software);
    }
    starts = new int[groups.size() + 1];
    for (int i = 0; i < groups.size(); i++) {
      starts[i + 1] = starts[i] + COUNTS + groups.get(i).size();
    }
  }

  int size() {
    return groups.size();
  }

  List<Counter> get(int group) {
    return groups.get(group);
  }

  /** The length of a reading. */
  int words() {
    return starts[groups.size()];
  }

  int words(int group) {
    return starts[group + 1] - starts[group];
  }

  int start(int group) {
    return starts[group];
  }

  int enabledAt(int group) {
    return starts[group] + ENABLED;
  }

  int runningAt(int group) {
    return starts[group] + RUNNING;
  }

  int countAt(int group, int member) {
    return starts[group] + COUNTS + member;
  }
}
