package jcollect.collector.parallel;

import java.util.List;
import java.util.Optional;
import jcollect.collector.probe.ProbeRun;
import jcollect.events.base.Names;
import jcollect.events.profile.SpanSite;

/** {@code -openmp}: by interposition with libgomp, and through OMPT with other runtimes. */
public final class OpenMpProbe extends ParallelProbe {
  public OpenMpProbe() {
    super("openmp", "teams.h teams.c gomp.c ompt.c");
  }

  @Override
  Optional<String> whyNothing(ProbeRun run, TotalsFacts facts) {
    if (facts.kinds.contains(SpanSite.Kind.TEAM)) {
      return Optional.empty();
    }
    String runtime = run.messages().get("forked");
    return Optional.of(
        runtime != null && !run.messages().containsKey("ompt")
            ? runtime
                + " ran regions but started no tool. Unset OMP_TOOL, or use a runtime that was"
                + " built with OMPT."
            : "the program opened no parallel region. Build it with -fopenmp, and link the"
                + " runtime as a shared library.");
  }

  @Override
  List<String> losses(ProbeRun run, TotalsFacts facts) {
    if (run.commandEnded() && !facts.programsInRegions.isEmpty()) {
      return List.of(
          Names.some(facts.programsInRegions, 3)
              + " ended inside a parallel region. That instance counts until then.");
    }
    return run.wasKilled() && facts.kinds.contains(SpanSite.Kind.TEAM)
        ? List.of("The program was ended by a signal. Its regions count until then.")
        : List.of();
  }

  @Override
  List<String> warningsByMessage() {
    return List.of(
        "other-runtime",
        "Two OpenMP runtimes ran in one process, and only the first to start is followed: the"
            + " regions of {} count as serial time. Their threads also compete, so link all parts"
            + " against one runtime.",
        "second-libgomp",
        "Two OpenMP runtimes ran in one process: libgomp, and another copy in {}. Both are"
            + " followed, but their threads compete: link all parts against one.",
        "other-tool",
        "OpenMP takes one tool, so OMP_TOOL_LIBRARIES={} was not started. Leave out -openmp to use"
            + " it.",
        "ompt-lacking",
        "The OpenMP runtime does not report all its waits, so some may count as work.",
        "too-many-tasks",
        "Only the first 4,096 task constructs are followed. The others count as whatever their"
            + " thread was waiting in.");
  }
}
