package jcollect.analysis.report;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import jcollect.analysis.render.Numbers;
import jcollect.events.base.OsText;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;

/** Why a profile that is whole may yet lack some of the program's work. */
public final class MissingWork {
  /** These have a daemon start the program, which is then no descendant of ours. */
  private static final Set<String> REMOTE_LAUNCHERS = Set.of("srun", "aprun", "jsrun");

  private MissingWork() {}

  /** Whether a signal ended the run. A series counts only the runs that finished. */
  public static boolean wasCutShort(Profile profile) {
    return profile.run().repeats() == 0 && profile.ending().orElse(Ending.UNKNOWN).signal() != 0;
  }

  /** The warnings that every view must show. */
  public static List<Diagnostic> of(Profile profile) {
    return Stream.concat(byEnding(profile).stream(), byLauncher(profile).stream()).toList();
  }

  /** A series says for itself why it stopped, and leaves that run out. */
  private static List<Diagnostic> byEnding(Profile profile) {
    Ending ending = profile.ending().orElse(Ending.UNKNOWN);
    if (!ending.isFailure() || profile.run().repeats() > 0) {
      return List.of();
    }
    String how = ending.describe() + " after " + Numbers.seconds(ending.wallNanos() / 1e9);
    return List.of(
        Diagnostic.warning(
            wasCutShort(profile)
                ? "The run was cut short: "
                    + how
                    + ". What the program would have done later, perhaps its hottest loop, is not"
                    + " here."
                : "The run may have been cut short: it failed, with " + how + "."));
  }

  public static List<Diagnostic> byLauncher(Profile profile) {
    for (ProcessImage process : profile.processes()) {
      String name = OsText.baseName(process.program());
      if (REMOTE_LAUNCHERS.contains(name)) {
        return List.of(
            Diagnostic.warning(
                "What "
                    + name
                    + " started is not in this profile, since a daemon ran it. Put jcollect after"
                    + " the launcher: "
                    + name
                    + " jcollect PROGRAM."));
      }
    }
    return List.of();
  }
}
