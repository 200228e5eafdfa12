package jcollect.collector.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import jcollect.collector.agent.Extension;
import jcollect.events.profile.SpanSite;

/**
 * What the agent does for its companions: it puts their regions and calls on its timeline, which
 * places the samples, and sees when processes end.
 */
public final class RuntimeMarks implements Extension {
  private final String option;
  private final Map<Integer, List<Long>> endsByPid = new HashMap<>();

  public RuntimeMarks(String option) {
    this.option = option;
  }

  @Override
  public String option() {
    return option;
  }

  /** The site is known by its place's number until {@link Places} names it. */
  @Override
  public Optional<SpanSite> site(int kind, long key, String name) {
    return SpanSite.Kind.ofMark(kind).map(known -> SpanSite.named(known, Long.toHexString(key)));
  }

  @Override
  public synchronized void processEnded(int pid, long timeNanos) {
    endsByPid.computeIfAbsent(pid, key -> new ArrayList<>()).add(timeNanos);
  }

  /** When the program ended that a process was running at some time, if it has. */
  synchronized OptionalLong endOf(int pid, long aliveNanos) {
    return endsByPid.getOrDefault(pid, List.of()).stream()
        .mapToLong(Long::longValue)
        .filter(end -> end >= aliveNanos)
        .min();
  }
}
