package jcollect.collector.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.collector.probe.ProbeRun;
import jcollect.events.profile.RankSet;
import jcollect.events.profile.SpanSite;

/** {@code -mpi}: one build for Open MPI and for the family of MPICH. */
public final class MpiProbe extends ParallelProbe {
  public MpiProbe() {
    super("mpi", "mpi_calls.h payload.h library.c requests.c payload.c mpi.c");
  }

  @Override
  Optional<String> whyNothing(ProbeRun run, TotalsFacts facts) {
    return facts.kinds.contains(SpanSite.Kind.CALL)
        ? Optional.empty()
        : Optional.of(
            "no process on this node called MPI. If the library is linked statically, link it as"
                + " a shared one; if the ranks run on other nodes, put jcollect after the"
                + " launcher: mpirun jcollect -mpi PROGRAM.");
  }

  @Override
  List<String> losses(ProbeRun run, TotalsFacts facts) {
    List<String> losses = new ArrayList<>();
    if (!facts.abortedRanks.isEmpty()) {
      losses.add("MPI_Abort was called by " + RankSet.describe(facts.abortedRanks) + ".");
    }
    if (run.commandEnded() && !facts.unfinalizedRanks.isEmpty()) {
      losses.add(
          "MPI_Finalize was never reached by "
              + RankSet.describe(facts.unfinalizedRanks)
              + ". Calls count until the process ended.");
    }
    return losses;
  }

  @Override
  List<String> warningsByMessage() {
    return List.of(
        "unknown-mpi",
        "{} is neither Open MPI nor of MPICH's family, so calls are timed without bytes or peers.",
        "wide-integers",
        "{} has Fortran integers of 8 bytes, so calls from Fortran are timed without bytes or"
            + " peers.");
  }
}
