package jcollect.collector.record;

import java.util.List;
import java.util.Optional;
import jcollect.events.base.Environment;

/**
 * Our place in a parallel job, as mpirun or srun tells it.
 *
 * @param size 0 if it does not say
 */
public record Launcher(int rank, int size) {
  /** Each launcher's rank and size. One that runs within Slurm comes before Slurm's own. */
  private static final List<String> VARIABLES =
      List.of(
          "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
          "PMIX_RANK", "SLURM_STEP_NUM_TASKS",
          "PMI_RANK", "PMI_SIZE",
          "PALS_RANKID", "PMI_SIZE",
          "SLURM_PROCID", "SLURM_STEP_NUM_TASKS");

  private static final List<String> JOB_VARIABLES =
      List.of(
          "PMIX_NAMESPACE", "PALS_APID", "PMI_JOBID", "SLURM_JOB_ID", "SLURM_STEP_ID", "PBS_JOBID");
  private static final int MAX_ANCESTORS = 8;

  /** Outside a launcher, the one process is rank 0 of 1. */
  public static Launcher of(Environment environment) {
    for (int i = 0; i < VARIABLES.size(); i += 2) {
      int rank = number(environment, VARIABLES.get(i));
      if (rank >= 0) {
        int size = number(environment, VARIABLES.get(i + 1));
        // A batch script has SLURM_PROCID too, but is no step.
        boolean script = size < 0 && rank == 0 && VARIABLES.get(i).startsWith("SLURM");
        return new Launcher(rank, script ? 1 : size > rank ? size : 0);
      }
    }
    return new Launcher(0, 1);
  }

  private static int number(Environment environment, String variable) {
    String text = environment.get(variable).orElse("");
    return !text.isEmpty() && text.matches("[0-9]{1,8}") ? Integer.parseInt(text) : -1;
  }

  public boolean isParallel() {
    return size != 1;
  }

  /** What all ranks of this launch agree on, and no other launch has; empty if there is nothing. */
  static String job(Environment environment) {
    StringBuilder job = new StringBuilder(hydraPort());
    JOB_VARIABLES.forEach(
        name -> environment.get(name).ifPresent(value -> job.append(' ').append(value)));
    return job.toString().strip();
  }

  /** MPICH's launcher names the job only in the arguments of the proxy that starts the ranks. */
  private static String hydraPort() {
    Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
    for (int i = 0; i < MAX_ANCESTORS && ancestor.isPresent(); i++) {
      List<String> words = List.of(ancestor.get().info().arguments().orElse(new String[0]));
      int at = words.indexOf("--control-port");
      if (at >= 0 && at + 1 < words.size()) {
        return words.get(at + 1);
      }
      ancestor = ancestor.get().parent();
    }
    return "";
  }
}
