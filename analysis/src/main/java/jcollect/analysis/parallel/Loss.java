package jcollect.analysis.parallel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.Positions;
import jcollect.events.profile.SpanSite;

/**
 * One way in which threads fail to work.
 *
 * @param seconds the wall-clock time that would go if it were mended entirely
 */
record Loss(double seconds, String sentence) {
  private static final double LITTLE_WORK_SECONDS = 50e-6;

  /** A sleeping thread wakes in tens of microseconds; one that takes far longer had no core. */
  private static final double SLOW_START_SECONDS = 250e-6;

  /** The first instance also creates the threads. */
  private static final int MANY = 20;

  private static final double NEGLIGIBLE = 0.02;

  /** The largest, in a sentence. Takes the waits, longest first. */
  static String largest(Overview overview, List<RegionRow> regions, List<WaitRow> waits) {
    if (overview.threads() == 1) {
      return "Every region ran on one thread. Set OMP_NUM_THREADS, and check that the launcher"
          + " gives each process more than one core.";
    }
    double whole =
        Double.isNaN(overview.profileTime()) ? overview.inside() : overview.profileTime();
    List<RegionRow> outer = regions.stream().filter(row -> !row.isNested()).toList();
    // What the agent costs is no fault of the runtime or the program.
    ToDoubleFunction<RegionRow> friction =
        row ->
            Math.max(
                0,
                row.spent(ThreadState.BARRIER, ThreadState.IDLE, ThreadState.OTHER_OVERHEAD)
                    - row.saving()
                    - row.agentsTime(overview.agentCost()));
    Predicate<RegionRow> small =
        row -> row.spent(ThreadState.WORK) < LITTLE_WORK_SECONDS * row.instances();
    Predicate<RegionRow> starved =
        row -> row.instances() >= MANY && startSeconds(row) > SLOW_START_SECONDS;
    List<RegionRow> prompt = outer.stream().filter(starved.negate()).toList();
    List<Loss> losses = new ArrayList<>();
    if (!Double.isNaN(overview.outside())) {
      losses.add(serial(overview));
    }
    add(
        losses,
        outer,
        RegionRow::saving,
        (all, worst) ->
            "Imbalance: perfect balance would save "
                + part(all, whole)
                + ", "
                + Numbers.seconds(worst.saving())
                + " of it in "
                + Positions.withRoutine(worst.frame())
                + ". Share its work out more evenly, or try schedule(dynamic).");
    add(
        losses,
        regions,
        row ->
            Math.max(
                0,
                row.spent(ThreadState.LOCK, ThreadState.ATOMIC)
                    - row.agentsTime(overview.agentCost())),
        (all, worst) ->
            "A contended lock: threads wait "
                + part(all, whole)
                + " on average, "
                + waits.stream()
                    .filter(WaitRow::isForLock)
                    .findFirst()
                    .map(
                        wait ->
                            "most for the "
                                + wait.what()
                                + " in "
                                + Positions.withRoutine(wait.frame()))
                    .orElse("most in " + Positions.withRoutine(worst.frame()))
                + ". Hold it for less, or give each thread its own data.");
    add(
        losses,
        outer.stream().filter(starved).toList(),
        friction,
        (all, worst) ->
            "Threads lack cores: waiting for them to run costs "
                + part(all, whole)
                + ", most in "
                + Positions.withRoutine(worst.frame())
                + ", where a thread takes "
                + Numbers.seconds(startSeconds(worst))
                + " to start. Check for other work on the node, and that the launcher gives each"
                + " thread a core (mpirun --map-by slot:PE=N, srun -c N).");
    add(
        losses,
        prompt.stream().filter(small).toList(),
        friction,
        (all, worst) ->
            "Regions too small: starting and ending them costs "
                + part(all, whole)
                + ", most in "
                + Positions.withRoutine(worst.frame())
                + ", whose "
                + Numbers.of(Math.round(worst.instances()), "instance")
                + " give a thread "
                + Numbers.seconds(worst.spent(ThreadState.WORK) / worst.instances())
                + " of work each. Merge them, or make an outer loop parallel.");
    add(
        losses,
        prompt.stream().filter(small.negate()).toList(),
        row ->
            friction.applyAsDouble(row) + row.spent(ThreadState.OTHER_SYNC, ThreadState.REDUCTION),
        (all, worst) ->
            "The runtime: waking threads, barriers, tasks and sharing out work cost "
                + part(all, whole)
                + ", most in "
                + Positions.withRoutine(worst.frame())
                + ". Check that each thread has a core to itself, and try larger chunks or tasks.");
    Loss most = Collections.max(losses, Comparator.comparingDouble(Loss::seconds));
    return most.seconds() < NEGLIGIBLE * whole
        ? "None costs over 2% of the run: the threads are at work, so look at their cache misses."
        : most.sentence();
  }

  /** Only workers are idle, but a row's time is the mean over all its threads. */
  private static double startSeconds(RegionRow row) {
    return row.spent(ThreadState.IDLE)
        * row.threads()
        / Math.max(1, row.threads() - 1)
        / row.instances();
  }

  private static Loss serial(Overview overview) {
    double saved = overview.idleOutside() / overview.threads();
    return new Loss(
        saved,
        "Serial time: "
            + part(overview.outside(), overview.profileTime())
            + " is outside parallel regions, and sharing it among "
            + overview.threads()
            + " threads would save "
            + Numbers.seconds(saved)
            + (RuntimeNotes.has(overview.spans.profile(), SpanSite.Kind.CALL)
                ? ". It includes the time in MPI: see jprof mpi."
                : ". To see what runs then, record with -elapsed."));
  }

  private static void add(
      List<Loss> losses,
      List<RegionRow> rows,
      ToDoubleFunction<RegionRow> cost,
      BiFunction<Double, RegionRow, String> words) {
    double all = rows.stream().mapToDouble(cost).sum();
    rows.stream()
        .max(Comparator.comparingDouble(cost))
        .ifPresent(worst -> losses.add(new Loss(all, words.apply(all, worst))));
  }

  private static String part(double seconds, double whole) {
    return Numbers.seconds(seconds) + " (" + Numbers.percent(whole > 0 ? seconds / whole : 0) + ")";
  }
}
