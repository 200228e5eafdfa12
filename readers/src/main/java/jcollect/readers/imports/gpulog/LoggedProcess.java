package jcollect.readers.imports.gpulog;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import org.jspecify.annotations.Nullable;

/** What a log holds of one process. */
final class LoggedProcess {
  final int pid;

  final Map<SpanSite, SpanTotal> totals = new LinkedHashMap<>();
  final List<Instance> timeline = new ArrayList<>();

  /** The tables that have been seen, by a word for each. */
  final Set<String> sections = new HashSet<>();

  /** Headings that neither a table has followed, nor the profiler's word that there is none. */
  int tablesDue;

  @Nullable CpuTree cpu;

  record Instance(SpanSite site, long startNanos, long endNanos) {}

  LoggedProcess(int pid) {
    this.pid = pid;
  }

  /** Only a trace names streams. Its timeline may be empty, if other processes have filled it. */
  boolean isTraced() {
    return !timeline.isEmpty()
        || totals.keySet().stream().anyMatch(site -> !site.stream().isEmpty());
  }
}
