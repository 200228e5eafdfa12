package jcollect.collector.record;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.collector.launch.Inheritance;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.output.ArrayTask;
import jcollect.events.profile.Host;
import jcollect.events.profile.JobRank;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Run;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.recording.Recording;

/**
 * Begins profiles, with what is known of a run before it starts.
 *
 * @param remarkFiles the logs, reports and folders that {@code -remarks} named
 */
public record Recorder(
    String version,
    Inheritance inheritance,
    Host host,
    boolean keepSource,
    List<String> remarkFiles,
    Listener listener) {

  /** Only these are stored: the rest of an environment may hold secrets. */
  private static final List<String> KEPT_VARIABLES =
      List.of(
          "OMP_",
          "GOMP_",
          "KMP_",
          "MKL_NUM_THREADS=",
          "OPENBLAS_NUM_THREADS=",
          "BLIS_NUM_THREADS=",
          "GLIBC_TUNABLES=",
          "SLURM_JOB_ID=",
          "SLURM_CPUS_PER_TASK=",
          "PBS_JOBID=");

  /**
   * Writes the start of a profile, or throws if it cannot.
   *
   * @param measures the plan's own, then those of any other engine that will run
   * @param repeats how many native runs are to come; 0 for the plan's one run
   */
  public OpenProfile open(Subject subject, Plan plan, List<Measure> measures, int repeats) {
    Run run =
        new Run(
            version,
            subject.command().arguments(),
            OsText.workingFolder(),
            subject.filter().program(),
            System.currentTimeMillis(),
            host,
            plan.sets(),
            plan.lead(),
            keptVariables(subject.command().environment()),
            plan.engine().changedVariables(),
            plan.engine().simulation(),
            repeats,
            "",
            false,
            plan.roofs());
    ProfileWriter writer =
        new ProfileWriter(subject.output().open(repeats > 0), run, measures, plan.metrics());
    if (writer.failure().isPresent()) {
      throw subject.output().unwritable(writer.failure().get());
    }
    subject.output().channel().ifPresent(writer::keepCheckpointsIn);
    Launcher launcher = Launcher.of(subject.command().environment());
    Optional<JobRank> rank = Optional.empty();
    if (launcher.isParallel()) {
      rank =
          Optional.of(
              new JobRank(
                  launcher.rank(), launcher.size(), Launcher.job(subject.command().environment())));
      writer.add(rank.get());
      writer.flush();
    }
    plan.notes().forEach(writer::add);
    Recording recording =
        new Recording(writer, subject.filter()::matches, run.startEpochMillis(), keepSource);
    return new OpenProfile(subject.output(), recording, rank, remarkFiles, listener);
  }

  /** The same, with other logs to store. */
  public Recorder reading(List<String> otherRemarkFiles) {
    return new Recorder(version, inheritance, host, keepSource, otherRemarkFiles, listener);
  }

  private static List<String> keptVariables(Environment environment) {
    List<String> kept = new ArrayList<>();
    for (String entry : environment.entries()) {
      for (String prefix : KEPT_VARIABLES) {
        if (entry.startsWith(prefix)) {
          kept.add(entry);
        }
      }
    }
    ArrayTask.entriesIn(environment.entries()).stream()
        .filter(entry -> !kept.contains(entry))
        .forEach(kept::add);
    return kept;
  }
}
