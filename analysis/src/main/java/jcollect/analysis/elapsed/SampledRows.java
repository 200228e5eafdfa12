package jcollect.analysis.elapsed;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import jcollect.analysis.calls.CallTree;
import jcollect.analysis.calls.Paths;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Inlining;
import jcollect.events.profile.Context;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.SpanSite;
import org.jspecify.annotations.Nullable;

/** The rows of {@code -elapsed}: every routine that was on a stack. */
final class SampledRows {
  private final Dataset data;
  private final Paths paths;
  private final WallClock clock;
  private final double nanosOfAllRuns;
  final CallTree tree;

  /** Takes a way to have the dataset's samples once more, with their times. */
  SampledRows(Dataset data, Inlining inlining, Consumer<Consumer<SampleBatch>> samples) {
    this.data = data;
    paths = new Paths(data, inlining, false);
    tree = new CallTree(data, paths);
    clock = new WallClock(data, paths);
    samples.accept(clock);
    nanosOfAllRuns = 1e9 * Math.max(1, data.runs().nativeCount());
  }

  List<ElapsedRow> byRoutine() {
    Map<Paths.Routine, Counts> counts = new HashMap<>();
    tree.flat(new BitSet()).forEach(branch -> counts.put(branch.routine(), branch.inclusive()));
    Map<Integer, Set<Integer>> threads = new HashMap<>();
    for (long key : clock.byThread().keySet()) {
      threads
          .computeIfAbsent((int) key, routine -> new HashSet<>())
          .add(data.runs().representative((int) (key >>> 32)));
    }
    List<WallClock.Times> times = clock.times();
    List<ElapsedRow> rows = new ArrayList<>();
    threads.forEach(
        (routine, own) ->
            rows.add(
                row(
                    routine,
                    null,
                    own.size(),
                    times.get(routine),
                    requireNonNull(counts.get(paths.routines().get(routine))))));
    return rows;
  }

  List<ElapsedRow> byThread() {
    Map<Long, WallClock.Times> times = new TreeMap<>();
    clock
        .byThread()
        .forEach(
            (key, own) ->
                times.merge(key((int) (key >>> 32), key.intValue()), own, WallClock.Times::plus));
    Map<Long, Counts> counts = new HashMap<>();
    for (int i = 0; i < data.cells(); i++) {
      int cell = i;
      if (data.includes(data.context(cell))) {
        paths.forEachRoutine(
            paths.nodeOf(data.stack(cell)),
            routine ->
                data.add(
                    cell,
                    counts.computeIfAbsent(
                        key(data.context(cell), routine), k -> data.newCounts())));
      }
    }
    List<ElapsedRow> rows = new ArrayList<>();
    times.forEach(
        (key, own) ->
            rows.add(
                row(
                    key.intValue(),
                    data.profile().contexts().get((int) (key >>> 32)),
                    1,
                    own,
                    requireNonNull(counts.get(key)))));
    return rows;
  }

  private long key(int context, int routine) {
    return ((long) data.runs().representative(context) << 32) | routine;
  }

  private ElapsedRow row(
      int index, @Nullable Context thread, int threads, WallClock.Times times, Counts counts) {
    Paths.Routine routine = paths.routines().get(index);
    // Whole periods can add up to a little more than the time that there was.
    double wall =
        data.profile().ending().map(end -> end.wallNanos() / 1e9).orElse(Double.MAX_VALUE);
    double elapsed = Math.min(wall, times.inside() / nanosOfAllRuns);
    return new ElapsedRow(
        new SpanSite(
            SpanSite.Kind.ROUTINE,
            routine.name(),
            routine.fullName(),
            routine.file(),
            routine.module()),
        thread,
        null,
        threads,
        elapsed,
        Math.min(elapsed, times.self() / nanosOfAllRuns),
        Math.max(0, elapsed - times.running() / nanosOfAllRuns),
        false,
        Double.NaN,
        Double.NaN,
        counts);
  }
}
