package jcollect.collector.perf;

import java.util.BitSet;
import java.util.List;
import jcollect.collector.launch.Command;
import jcollect.collector.linux.Libc;
import jcollect.collector.linux.Scheduler;
import jcollect.collector.machine.Machine;
import jcollect.collector.record.Launcher;
import jcollect.events.base.Environment;
import jcollect.events.profile.SystemPaths;

/**
 * Which processors get a ring, and how large it may be.
 *
 * <p>Rings are locked memory. A user may lock {@code perf_event_mlock_kb} for each online
 * processor, over all processes; beyond that, each process has its {@code ulimit -l}. Every new
 * thread also inherits each event of each processor, at about 2 microseconds apiece. So on a large
 * node, a rank keeps to the processors that its launcher bound it to.
 *
 * @param bytesPerRing with its control page
 */
public record RingBudget(BitSet cpus, long bytesPerRing) {
  private static final int SMALL_NODE_CPUS = 16;
  private static final long ROOMY_RING_BYTES = 64 << 10;
  private static final long USUAL_MLOCK_KB = 516;

  /** Slurm's is a list such as "64(x2),32", whose first number is the largest as a rule. */
  private static final List<String> LOCAL_RANKS =
      List.of(
          "OMPI_COMM_WORLD_LOCAL_SIZE",
          "MPI_LOCALNRANKS",
          "MV2_COMM_WORLD_LOCAL_SIZE",
          "PALS_LOCAL_SIZE",
          "SLURM_STEP_TASKS_PER_NODE");

  /** This collector's share. Takes whether the command is known to be a wrapper. */
  public static RingBudget of(Machine machine, Command command, boolean isWrapper) {
    long[] limit = new long[2];
    Libc.getrlimit(Libc.RLIMIT_MEMLOCK, limit);
    boolean mayRebind =
        isWrapper || SystemPaths.isSystem(command.path()) || !command.head().startsWith("\177ELF");
    return of(machine, command.environment(), Scheduler.affinity(), limit[0], mayRebind);
  }

  /**
   * Works out one collector's share.
   *
   * @param affinity the processors on which the command starts
   * @param lockLimitBytes {@code ulimit -l}; negative for no limit
   * @param mayRebind whether the command is a wrapper, which may move the program elsewhere
   */
  static RingBudget of(
      Machine machine,
      Environment environment,
      BitSet affinity,
      long lockLimitBytes,
      boolean mayRebind) {
    int ranks = localRanks(environment, machine.onlineCpus());
    long ofUser =
        1024 * machine.setting("perf_event_mlock_kb", USUAL_MLOCK_KB) * machine.onlineCpus();
    boolean unlimited =
        lockLimitBytes < 0
            || machine.isPrivileged()
            || machine.setting("perf_event_paranoid", 0) < 0;
    // The user's allowance is spent first, so ranks cannot count on a share of it and their own
    // too.
    long bytes =
        unlimited
            ? Long.MAX_VALUE
            : ranks == 1 ? ofUser + lockLimitBytes : Math.max(ofUser / ranks, lockLimitBytes);
    BitSet cpus = machine.cpus();
    boolean wide =
        ranks == 1
            || cpus.cardinality() <= SMALL_NODE_CPUS
            || (mayRebind && bytes / cpus.cardinality() > ROOMY_RING_BYTES);
    if (!wide && cpus.intersects(affinity)) {
      cpus.and(affinity);
    }
    return new RingBudget(cpus, bytes / cpus.cardinality());
  }

  private static int localRanks(Environment environment, int onlineCpus) {
    Launcher launcher = Launcher.of(environment);
    if (!launcher.isParallel()) {
      return 1;
    }
    for (String variable : LOCAL_RANKS) {
      String number = environment.get(variable).orElse("").replaceFirst("\\D.*", "");
      if (number.matches("[1-9][0-9]{0,5}")) {
        return Integer.parseInt(number);
      }
    }
    return launcher.size() == 0 ? onlineCpus : Math.min(launcher.size(), onlineCpus);
  }
}
