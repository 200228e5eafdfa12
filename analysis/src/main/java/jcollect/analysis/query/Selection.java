package jcollect.analysis.query;

import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Context;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RankSet;

/** The processes, ranks and threads of a profile that are reported on. */
public final class Selection {
  private final Profile profile;
  private final Runs runs;
  private final OptionalInt thread;
  private final OptionalInt rank;
  private final BitSet processes = new BitSet();
  private final BitSet ranks = new BitSet();

  Selection(Profile profile, Runs runs, String program, OptionalInt thread, OptionalInt rank) {
    this.profile = profile;
    this.runs = runs;
    this.thread = thread;
    this.rank = rank;
    select(program);
    selectRanks();
    if (thread.isPresent() && threadCount() == 0) {
      throw new UserError(
          "no thread " + thread.getAsInt(),
          "the program had none of that number",
          "see jprof -by thread");
    }
  }

  /** The binary may be long gone, so it is known by its name alone. */
  private void select(String asked) {
    List<ProcessImage> all = profile.processes();
    boolean recorded = asked.isEmpty() || asked.equals(profile.run().program());
    String tail = "/" + asked.replaceFirst("^(\\.{0,2}/)+", "");
    for (String ending : List.of(tail, "/" + OsText.baseName(asked))) {
      for (int i = 0; i < all.size(); i++) {
        processes.set(i, recorded ? all.get(i).selected() : all.get(i).program().endsWith(ending));
        processes.set(i, processes.get(i) && runs.ofProcess(i) != Runs.UNFINISHED);
      }
      if (!processes.isEmpty() || recorded) {
        return;
      }
    }
    throw new UserError(
        "-exe " + asked + " matches no process",
        "the profile has " + programsThatRan(),
        "name one of those");
  }

  private void selectRanks() {
    BitSet all = new BitSet();
    for (int i = processes.nextSetBit(0); i >= 0; i = processes.nextSetBit(i + 1)) {
      int own = profile.processes().get(i).rank();
      processes.set(i, rank.orElse(own) == own);
      if (own >= 0) {
        all.set(own);
        ranks.set(own, processes.get(i));
      }
    }
    if (rank.isPresent() && ranks.isEmpty() && !all.isEmpty()) {
      throw new UserError(
          "no rank " + rank.getAsInt(),
          "the profile has " + RankSet.describe(all),
          "name one of those");
    } else if (rank.isPresent()) {
      requireRanks();
    }
  }

  /** Throws unless some process is known to be a rank. */
  public void requireRanks() {
    if (ranks.isEmpty()) {
      throw new UserError(
          "cannot tell ranks apart",
          "the profile knows of none",
          "record with jcollect -mpi mpirun ..., or with mpirun jcollect ...");
    }
  }

  /** The ranks that are reported on. */
  public BitSet ranks() {
    return ranks;
  }

  /** The one rank that was asked for. */
  public OptionalInt rank() {
    return rank;
  }

  /** -1 for a thread of no rank, such as the launcher's. */
  public int rankOf(Context context) {
    return profile.processes().get(context.process()).rank();
  }

  public boolean includesProcess(int process) {
    return processes.get(process);
  }

  boolean isEmpty() {
    return processes.isEmpty();
  }

  /** Whether a thread is among those reported on. */
  public boolean includes(Context context) {
    return processes.get(context.process())
        && (thread.isEmpty() || (thread.getAsInt() == context.thread() && !isUnsampled(context)));
  }

  /** Whether a context is no thread, and only holds what was counted but not sampled. */
  public boolean isUnsampled(Context context) {
    return profile.processes().get(context.process()).isUnsampled();
  }

  /** The number of the thread that is reported on, if it is not all of them. */
  public OptionalInt thread() {
    return thread;
  }

  /** In one run. */
  public int processCount() {
    int[] byRun = new int[runs.count()];
    int most = 0;
    for (int i = processes.nextSetBit(0); i >= 0; i = processes.nextSetBit(i + 1)) {
      most =
          Math.max(most, profile.processes().get(i).isUnsampled() ? 0 : ++byRun[runs.ofProcess(i)]);
    }
    return most;
  }

  /** In one run. */
  public int threadCount() {
    int[] byRun = new int[runs.count()];
    int most = 0;
    for (Context context : profile.contexts()) {
      most =
          Math.max(
              most,
              includes(context) && !isUnsampled(context)
                  ? ++byRun[runs.ofProcess(context.process())]
                  : 0);
    }
    return most;
  }

  public String programsThatRan() {
    Set<String> programs = new LinkedHashSet<>();
    for (ProcessImage process : profile.processes()) {
      if (!process.isUnsampled()) {
        programs.add(process.program());
      }
    }
    return programs.isEmpty() ? "no processes" : Names.some(programs, 12);
  }
}
