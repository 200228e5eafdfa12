package jcollect.record;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.base.OsText;
import jcollect.base.UserError;
import jcollect.launch.Child;
import jcollect.launch.Command;
import jcollect.launch.Inheritance;
import jcollect.profile.Diagnostic;
import jcollect.profile.Ending;
import jcollect.profile.Host;
import jcollect.profile.Run;
import jcollect.store.ProfileWriter;

/** Records one run of a command. Once the command has started, nothing here can stop it. */
public final class Recorder {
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

  private final Inheritance inheritance;
  private final Host host;
  private final ProgramFilter filter;
  private final boolean keepSource;
  private final Listener listener;

  /** How the command ended, and the name of its profile if it still has one. */
  public record Outcome(Ending ending, Optional<String> file) {}

  public Recorder(
      Inheritance inheritance,
      Host host,
      ProgramFilter filter,
      boolean keepSource,
      Listener listener) {
    this.inheritance = inheritance;
    this.host = host;
    this.filter = filter;
    this.keepSource = keepSource;
    this.listener = listener;
  }

  public Outcome record(Command command, Plan plan, OutputFile output, String version) {
    Engine engine = plan.engine();
    Run run =
        new Run(
            version,
            command.arguments(),
            OsText.workingFolder(),
            filter.program(),
            System.currentTimeMillis(),
            host,
            plan.sets(),
            plan.lead(),
            keptVariables(),
            engine.changedVariables(),
            engine.simulatedCaches());
    ProfileWriter writer =
        new ProfileWriter(output.stream(), run, engine.measures(), plan.metrics());
    if (writer.failure().isPresent()) {
      throw output.unwritable(writer.failure().get());
    }
    plan.notes().forEach(writer::add);
    Recording recording = new Recording(writer, filter, run.startEpochMillis(), keepSource);
    Child child = engine.start(command, inheritance);
    String file = output.commit(listener);
    try {
      engine.collect(child, recording);
    } catch (RuntimeException | Error e) {
      Diagnostic stopped =
          Diagnostic.partial("Recording stopped early, through a fault in jcollect: " + e);
      listener.say(stopped);
      writer.add(stopped);
    }
    boolean written = recording.flush() || warnOfFailure(writer, file);
    Ending ending = child.await();
    writer.finish(ending);
    if (written && writer.failure().isPresent()) {
      warnOfFailure(writer, file);
    }
    if (file.equals(output.name()) && output.wasDisplaced()) {
      listener.say(
          Diagnostic.warning(
              file
                  + " was replaced or removed during the run; if by another jcollect, this profile"
                  + " may be "
                  + file
                  + ".old. Give each run its own -o, such as -o jprof.%p.out."));
      return new Outcome(ending, Optional.empty());
    }
    return new Outcome(ending, Optional.of(file));
  }

  private boolean warnOfFailure(ProfileWriter writer, String file) {
    listener.say(
        Diagnostic.warning(
            "Cannot write "
                + file
                + " any more: "
                + UserError.reason(writer.failure().orElseThrow())
                + ". The command is not affected, and what was written opens as a partial"
                + " profile."));
    return false;
  }

  private List<String> keptVariables() {
    List<String> kept = new ArrayList<>();
    for (String entry : inheritance.environment().entries()) {
      for (String prefix : KEPT_VARIABLES) {
        if (entry.startsWith(prefix)) {
          kept.add(entry);
        }
      }
    }
    return kept;
  }
}
