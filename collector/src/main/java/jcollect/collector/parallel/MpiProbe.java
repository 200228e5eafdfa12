package jcollect.collector.parallel;

import jcollect.collector.probe.ProbeRun;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.RankSet;
import jcollect.events.profile.SpanSite;

/** {@code -mpi}: one build for Open MPI and for the family of MPICH. */
public final class MpiProbe extends ParallelProbe {
  public MpiProbe() {
    super("mpi", "mpi_calls.h payload.h library.c requests.c payload.c mpi.c");
  }

  @Override
  void warnOfOwn(ProbeRun run, TotalsFacts facts) {
    if (!facts.kinds.contains(SpanSite.Kind.CALL)) {
      run.say(
          Diagnostic.sawNothing(
              "-mpi",
              "no process on this node called MPI. If the library is linked"
                  + " statically, link it as a shared one; if the ranks run on other nodes, put"
                  + " jcollect after the launcher: mpirun jcollect -mpi PROGRAM."));
    }
    if (!facts.abortedRanks.isEmpty()) {
      run.say(
          Diagnostic.partial(
              "MPI_Abort was called by " + RankSet.describe(facts.abortedRanks) + "."));
    }
    if (run.commandEnded() && !facts.unfinalizedRanks.isEmpty()) {
      run.say(
          Diagnostic.partial(
              "MPI_Finalize was never reached by "
                  + RankSet.describe(facts.unfinalizedRanks)
                  + ". Calls count until the process ended."));
    }
    run.sayIfTold(
        "unknown-mpi",
        Diagnostic.warning(
            "{} is neither Open MPI nor of MPICH's family, so calls are timed without bytes or"
                + " peers."));
    run.sayIfTold(
        "wide-integers",
        Diagnostic.warning(
            "{} has Fortran integers of 8 bytes, so calls from Fortran are timed without bytes or"
                + " peers."));
  }
}
