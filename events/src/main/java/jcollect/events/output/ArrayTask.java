package jcollect.events.output;

import java.util.List;
import java.util.Optional;

/**
 * The task of a scheduler's job array. Its tasks often share a folder, and each keeps a profile.
 */
public final class ArrayTask {
  /** The variables for the job and for the index: Slurm's, PBS Pro's, Torque's, LSF's and SGE's. */
  private static final List<String> VARIABLES =
      List.of(
          "SLURM_ARRAY_JOB_ID", "SLURM_ARRAY_TASK_ID",
          "PBS_ARRAY_ID", "PBS_ARRAY_INDEX",
          "PBS_JOBID", "PBS_ARRAYID",
          "LSB_JOBID", "LSB_JOBINDEX",
          "JOB_ID", "SGE_TASK_ID");

  private ArrayTask() {}

  /** Of an environment's entries, the two that name its task; none outside an array. */
  public static List<String> entriesIn(List<String> environment) {
    for (int i = 0; i < VARIABLES.size(); i += 2) {
      Optional<String> job = numeric(environment, VARIABLES.get(i));
      Optional<String> index = numeric(environment, VARIABLES.get(i + 1));
      // LSF gives the index 0 to a job that is no array.
      if (job.isPresent() && index.isPresent() && !index.get().equals("LSB_JOBINDEX=0")) {
        return List.of(job.get(), index.get());
      }
    }
    return List.of();
  }

  /** Such as 100_2, as Slurm would write it; empty outside an array. */
  public static String nameIn(List<String> environment) {
    List<String> entries = entriesIn(environment);
    return entries.isEmpty() ? "" : digits(entries.get(0)) + "_" + digits(entries.get(1));
  }

  private static Optional<String> numeric(List<String> environment, String variable) {
    for (String entry : environment) {
      if (entry.startsWith(variable + "=") && !digits(entry).isEmpty()) {
        return Optional.of(entry);
      }
    }
    return Optional.empty();
  }

  /** PBS follows the number with brackets and its server's name. */
  private static String digits(String entry) {
    return entry.substring(entry.indexOf('=') + 1).replaceFirst("(?s)\\D.*", "");
  }
}
