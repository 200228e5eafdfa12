package jcollect.collector.parallel;

import jcollect.collector.probe.ProbeRun;
import jcollect.events.base.Names;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;

/** {@code -openmp}: by interposition with libgomp, and through OMPT with other runtimes. */
public final class OpenMpProbe extends ParallelProbe {
  public OpenMpProbe() {
    super("openmp", "teams.h teams.c gomp.c ompt.c");
  }

  @Override
  public boolean needsAttention() {
    return true;
  }

  @Override
  void warnOfOwn(ProbeRun run, TotalsFacts facts) {
    if (!facts.kinds.contains(SpanSite.Kind.TEAM)) {
      run.say(Diagnostic.sawNothing("-openmp", whyNothing(run)));
    } else if (run.commandEnded() && !facts.programsInRegions.isEmpty()) {
      run.say(
          Diagnostic.partial(
              Names.some(facts.programsInRegions, 3)
                  + " ended inside a parallel region. That instance counts until then."));
    } else if (run.wasKilled()) {
      run.say(
          Diagnostic.partial("The program was ended by a signal. Its regions count until then."));
    }
    run.sayIfTold(
        "other-runtime",
        Diagnostic.warning(
            "Two OpenMP runtimes ran in one process, and only the first to start is followed: the"
                + " regions of {} count as serial time. Their threads also compete, so link all"
                + " parts against one runtime."));
    run.sayIfTold(
        "second-libgomp",
        Diagnostic.warning(
            "Two OpenMP runtimes ran in one process: libgomp, and another copy in {}. Both are"
                + " followed, but their threads compete: link all parts against one."));
    run.sayIfTold(
        "other-tool",
        Diagnostic.warning(
            "OpenMP takes one tool, so OMP_TOOL_LIBRARIES={} was not started. Leave out -openmp to"
                + " use it."));
    run.sayIfTold(
        "ompt-lacking",
        Diagnostic.warning(
            "The OpenMP runtime does not report all its waits, so some may count as work."));
    run.sayIfTold(
        "too-many-tasks",
        Diagnostic.warning(
            "Only the first 4,096 task constructs are followed. The others count as whatever their"
                + " thread was waiting in."));
  }

  private static String whyNothing(ProbeRun run) {
    String runtime = run.messages().get("forked");
    return runtime != null && !run.messages().containsKey("ompt")
        ? runtime
            + " ran regions but started no tool. Unset OMP_TOOL, or use a runtime that was"
            + " built with OMPT."
        : "the program opened no parallel region. Build it with -fopenmp, and link the"
            + " runtime as a shared library.";
  }
}
