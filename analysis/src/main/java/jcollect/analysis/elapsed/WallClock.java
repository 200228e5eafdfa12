package jcollect.analysis.elapsed;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import jcollect.analysis.calls.Paths;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Context;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SampleBatch;

/**
 * Estimates for each routine the time in which at least one thread was inside it.
 *
 * <p>A thread's samples, of CPU time and of the time off and in the kernel, add up to its life, and
 * are laid end to end. At each tick of the sampling period, the routines on any thread's stack are
 * counted. Threads are sampled at different moments, so their visits to a very short routine look
 * independent even if they are simultaneous. An OpenMP worker therefore counts only while the
 * thread that opened its region is seen inside that.
 */
final class WallClock implements Consumer<SampleBatch> {
  /** No sample is written later than this after its time. */
  private static final long DISORDER_NANOS = 10_000_000_000L;

  private static final int SLACK_PERIODS = 4;
  private static final int MOST_TICKS_OF_A_SAMPLE = 1 << 20;

  private final Dataset data;
  private final Paths paths;
  private final int timer;
  private final long period;
  private final long[] laidUpTo;
  private final TreeMap<Long, IntArrayList> stacksByTick = new TreeMap<>();
  private final Tally inside;
  private final Tally running;
  private final Tally innermost;
  private long countedUpTo = -1;
  private long stamp;
  private int run;

  /** For each routine, the ticks at which it was seen. */
  private final class Tally {
    final long[] ticks = new long[paths.routines().size()];
    final long[] routineStamps = new long[ticks.length];
    final long[] nodeStamps = new long[paths.nodes()];

    void countPath(int node) {
      for (int at = node; at != Paths.ROOT && nodeStamps[at] != stamp; at = paths.parent(at)) {
        nodeStamps[at] = stamp;
        count(paths.routineOf(at));
      }
    }

    void count(int routine) {
      ticks[routine] += routineStamps[routine] == stamp ? 0 : 1;
      routineStamps[routine] = stamp;
    }
  }

  /** Nanoseconds over all runs: with any thread inside, with any running there, and innermost. */
  record Times(long inside, long running, long self) {
    static final Times NONE = new Times(0, 0, 0);

    Times plus(Times other) {
      return new Times(inside + other.inside, running + other.running, self + other.self);
    }

    Times atLeast(Times other) {
      return new Times(
          Math.max(inside, other.inside),
          Math.max(running, other.running),
          Math.max(self, other.self));
    }
  }

  WallClock(Dataset data, Paths paths) {
    this.data = data;
    this.paths = paths;
    timer = Measure.timerAmong(data.measures());
    period = data.measures().get(timer).period();
    laidUpTo = new long[data.profile().contexts().size()];
    inside = new Tally();
    running = new Tally();
    innermost = new Tally();
  }

  @Override
  public void accept(SampleBatch batch) {
    Profile profile = data.profile();
    for (int row = 0; row < batch.size(); row++) {
      Measure measure = profile.measures().get(batch.measure(row));
      int context = batch.context(row);
      if ((batch.measure(row) == timer || measure.isThreadClock())
          && context < laidUpTo.length
          && batch.stack(row) < profile.stacks().size()
          && data.includes(context)) {
        int ownRun = data.runs().ofProcess(profile.contexts().get(context).process());
        if (ownRun != run) {
          countUpTo(Long.MAX_VALUE);
          countedUpTo = -1;
          run = ownRun;
        }
        boolean off = measure.name().equals(Measure.OFF_CPU_TIME);
        lay(
            context,
            1000 * batch.timeMicros(row),
            batch.weight(row),
            2 * batch.stack(row) + (off ? 0 : 1));
      }
    }
    if (!stacksByTick.isEmpty()) {
      countUpTo(stacksByTick.lastKey() - DISORDER_NANOS / period);
    }
  }

  private void lay(int context, long end, long length, int entry) {
    boolean follows =
        laidUpTo[context] > 0 && end - length - laidUpTo[context] < SLACK_PERIODS * period;
    long start = follows ? laidUpTo[context] : Math.max(0, end - length);
    laidUpTo[context] = start + length;
    long first = Math.max((start + period / 2) / period, countedUpTo + 1);
    long last = Math.min((start + length + period / 2) / period, first + MOST_TICKS_OF_A_SAMPLE);
    for (long tick = first; tick < last; tick++) {
      IntArrayList entries = stacksByTick.computeIfAbsent(tick, key -> new IntArrayList());
      if (entries.isEmpty() || entries.get(entries.size() - 1) != entry) {
        entries.add(entry);
      }
    }
  }

  private void countUpTo(long lastTick) {
    while (!stacksByTick.isEmpty() && stacksByTick.firstKey() <= lastTick) {
      countedUpTo = stacksByTick.firstKey();
      int[] entries = requireNonNull(stacksByTick.remove(countedUpTo)).toArray();
      stamp++;
      for (boolean workers : new boolean[] {false, true}) {
        for (int entry : entries) {
          int opener = paths.openerOf(entry / 2);
          int node = paths.nodeOf(entry / 2);
          if (node != Paths.ROOT
              && (opener == Paths.NONE
                  ? !workers
                  : workers && inside.nodeStamps[opener] == stamp)) {
            inside.countPath(node);
            innermost.count(paths.routineOf(node));
            running.countPath(entry % 2 == 1 ? node : Paths.ROOT);
          }
        }
      }
    }
  }

  /** By routine, once all samples have been taken. No thread's own time can exceed that of all. */
  List<Times> times() {
    countUpTo(Long.MAX_VALUE);
    Map<Long, Times> longestByRun = new HashMap<>();
    byThread()
        .forEach(
            (key, times) -> {
              Context context = data.profile().contexts().get((int) (key >>> 32));
              long ownRun = data.runs().ofProcess(context.process());
              longestByRun.merge((ownRun << 32) | key.intValue(), times, Times::atLeast);
            });
    List<Times> times = new ArrayList<>(Collections.nCopies(paths.routines().size(), Times.NONE));
    longestByRun.forEach(
        (key, own) -> times.set(key.intValue(), times.get(key.intValue()).plus(own)));
    for (int i = 0; i < times.size(); i++) {
      times.set(
          i,
          times
              .get(i)
              .atLeast(
                  new Times(
                      period * inside.ticks[i],
                      period * running.ticks[i],
                      period * innermost.ticks[i])));
    }
    return times;
  }

  /** By a context's index in the high half of the key, and a routine's in the low. */
  Map<Long, Times> byThread() {
    Map<Long, Times> times = new HashMap<>();
    int offCpu = data.findMeasure(Measure.OFF_CPU_TIME).orElseThrow();
    int system = data.findMeasure(Measure.SYSTEM_TIME).orElse(-1);
    for (int cell = 0; cell < data.cells(); cell++) {
      long context = data.context(cell);
      int node = paths.nodeOf(data.stack(cell));
      if (data.includes((int) context)) {
        Counts counts = data.newCounts();
        data.add(cell, counts);
        long on = counts.weight(timer) + (system < 0 ? 0 : counts.weight(system));
        long all = on + counts.weight(offCpu);
        paths.forEachRoutine(
            node,
            routine ->
                times.merge(
                    (context << 32) | routine,
                    new Times(all, on, routine == paths.routineOf(node) ? all : 0),
                    Times::plus));
      }
    }
    return times;
  }
}
