package jcollect.collector.probe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * When processes ended or went on to other programs, which cuts off what was open in their files.
 */
public final class ProcessEnds {
  private final Map<Integer, List<Long>> endsByPid = new HashMap<>();

  ProcessEnds() {}

  synchronized void add(int pid, long timeNanos) {
    endsByPid.computeIfAbsent(pid, key -> new ArrayList<>()).add(timeNanos);
  }

  /** When the program ended that a process was running at some time, if it has. */
  public synchronized OptionalLong after(int pid, long aliveNanos) {
    return endsByPid.getOrDefault(pid, List.of()).stream()
        .mapToLong(Long::longValue)
        .filter(end -> end >= aliveNanos)
        .min();
  }
}
