package jcollect.collector.agent;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import jcollect.collector.record.Later;
import jcollect.collector.record.Pauses;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanCover;
import jcollect.events.profile.SpanSite;

/** Which spans are open at the moment that the timeline has reached, and how long each has been. */
final class OpenSpans {
  /** A run's timeline lists this many instances; its totals have them all. */
  static final int MAX_LISTED = 100_000;

  private final Later later;
  private final Pauses pauses;
  private final long startNanos;
  private final Map<SpanSite, InRun> sites = new LinkedHashMap<>();
  private final Map<Integer, OfProcess> processes = new HashMap<>();
  private int listed;

  /** A site, over all threads of the run. */
  private static final class InRun {
    final SpanSite site;
    final IntSupplier context;
    final int order;
    int open;
    long since;
    int openedBy;
    long covered;
    long unlisted;
    boolean changed;

    InRun(SpanSite site, IntSupplier context, int order) {
      this.site = site;
      this.context = context;
      this.order = order;
    }
  }

  /** A site in one process. */
  private static final class InProcess {
    final InRun run;
    final OfProcess process;
    final IntObjectHashMap<InThread> threads = new IntObjectHashMap<>();
    int open;
    long since;

    InProcess(InRun run, OfProcess process) {
      this.run = run;
      this.process = process;
    }
  }

  /** A site in one thread. */
  static final class InThread {
    private final InProcess shared;
    private final IntSupplier context;
    private boolean open;
    private long since;

    private InThread(InProcess shared, IntSupplier context) {
      this.shared = shared;
      this.context = context;
    }

    SpanSite site() {
      return shared.run.site;
    }

    /** A frame belongs to its process, and may end on another thread than it began on. */
    boolean isFrame() {
      return site().kind() == SpanSite.Kind.FRAME;
    }
  }

  private static final class OfProcess {
    final int pid;
    final Map<SpanSite, InProcess> sites = new HashMap<>();
    final List<InProcess> open = new ArrayList<>();

    OfProcess(int pid) {
      this.pid = pid;
    }
  }

  OpenSpans(Later later, Pauses pauses, long startNanos) {
    this.later = later;
    this.pauses = pauses;
    this.startNanos = startNanos;
  }

  InThread of(SpanSite site, int pid, int tid, IntSupplier context) {
    InRun run = sites.computeIfAbsent(site, key -> new InRun(site, context, sites.size()));
    OfProcess process = processes.computeIfAbsent(pid, OfProcess::new);
    InProcess shared = process.sites.computeIfAbsent(site, key -> new InProcess(run, process));
    InThread own = new InThread(shared, context);
    shared.threads.put(tid, own);
    return own;
  }

  Set<SpanSite> sites() {
    return sites.keySet();
  }

  void enter(InThread own, long timeNanos) {
    if (own.open) {
      return;
    }
    own.open = !own.isFrame();
    own.since = timeNanos;
    InProcess shared = own.shared;
    if (shared.open++ == 0) {
      shared.since = timeNanos;
      shared.process.open.add(shared);
      if (shared.run.open++ == 0) {
        shared.run.since = timeNanos;
        shared.run.openedBy = shared.process.pid;
      }
    }
  }

  void leave(InThread own, long timeNanos) {
    InProcess shared = own.shared;
    boolean frame = own.isFrame();
    if (frame ? shared.open == 0 : !own.open) {
      return;
    }
    own.open = false;
    long since = frame ? shared.since : own.since;
    if (!pauses.isPausedSince(shared.process.pid, since)) {
      list(own, since, Math.max(since, timeNanos));
    }
    if (--shared.open == 0) {
      close(shared, timeNanos);
    }
  }

  private void close(InProcess shared, long timeNanos) {
    List<InProcess> open = shared.process.open;
    open.remove(open.lastIndexOf(shared));
    InRun run = shared.run;
    if (--run.open == 0 && !pauses.isPausedSince(shared.process.pid, run.since)) {
      run.covered += Math.max(0, timeNanos - run.since);
      run.changed = true;
    }
  }

  private void list(InThread own, long start, long end) {
    if (listed == MAX_LISTED) {
      own.shared.run.unlisted++;
      own.shared.run.changed = true;
      return;
    }
    listed++;
    later.write(
        (recording, contexts) ->
            recording
                .writer()
                .add(
                    new Span(
                        recording.paths().site(own.site()),
                        own.context.getAsInt(),
                        start - startNanos,
                        end - startNanos)));
  }

  void threadEnded(InThread own, int tid, long timeNanos) {
    if (!own.isFrame()) {
      leave(own, timeNanos);
    }
    own.shared.threads.remove(tid);
  }

  /** Returns the frames that were still open, with their starts. */
  Map<SpanSite, Long> processEnded(int pid, long timeNanos) {
    Map<SpanSite, Long> unfinished = new HashMap<>();
    OfProcess process = processes.remove(pid);
    while (process != null && !process.open.isEmpty()) {
      InProcess shared = process.open.get(0);
      unfinished.put(shared.run.site, shared.since);
      close(shared, timeNanos);
    }
    return unfinished;
  }

  /**
   * The spans that a thread's sample falls within: its own, and those of others that it is taken to
   * work for. Regions and frames are phases of the whole process. A routine or task that the main
   * thread is in takes in the other threads only where they may be its OpenMP team. A thread that
   * has entered a site itself works for no one else's.
   */
  List<SpanSite> within(int pid, int tid, boolean hasOpenMp) {
    OfProcess process = processes.get(pid);
    if (process == null || process.open.isEmpty()) {
      return List.of();
    }
    List<InRun> found = new ArrayList<>();
    for (InProcess shared : process.open) {
      InThread own = shared.threads.get(tid);
      InThread main = shared.threads.get(pid);
      SpanSite.Kind kind = shared.run.site.kind();
      boolean worksForIt = kind == SpanSite.Kind.REGION || (hasOpenMp && main != null && main.open);
      if (kind == SpanSite.Kind.FRAME
          || (own == null
              ? worksForIt && kind.family() != SpanSite.Family.RUNTIME_MARK
              : own.open)) {
        found.add(shared.run);
      }
    }
    found.sort(Comparator.comparingInt(run -> run.order));
    return found.stream().map(run -> run.site).toList();
  }

  void writeCovers(long timeNanos) {
    for (InRun run : sites.values()) {
      boolean growing = run.open > 0 && !pauses.isPausedSince(run.openedBy, run.since);
      long covered = run.covered + (growing ? Math.max(0, timeNanos - run.since) : 0);
      long unlisted = run.unlisted;
      if (run.changed || growing) {
        later.write(
            (recording, contexts) ->
                recording
                    .writer()
                    .add(
                        new SpanCover(
                            recording.paths().site(run.site),
                            run.context.getAsInt(),
                            covered,
                            unlisted)));
      }
      run.changed = false;
    }
  }
}
