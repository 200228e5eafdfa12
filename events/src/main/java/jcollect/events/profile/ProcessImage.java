package jcollect.events.profile;

/**
 * A process while it runs one program: an {@code exec} begins another.
 *
 * @param program the executable's path, or the kernel's short name for it where that is unknown
 * @param selected false for the wrapper's other commands under {@code -exe}
 * @param rank in its parallel job, or -1; a reader finds it in the {@link JobRank} or in MPI's
 *     totals
 */
public record ProcessImage(int pid, String program, boolean selected, int rank) {
  /** One that is no rank, or not yet known to be. */
  public ProcessImage(int pid, String program, boolean selected) {
    this(pid, program, selected, -1);
  }

  /** Whether it is no process, and only holds what was counted but not sampled. */
  public boolean isUnsampled() {
    return ModuleKind.of(program) == ModuleKind.NOT_SAMPLED;
  }

  public ProcessImage ofRank(int number) {
    return new ProcessImage(pid, program, selected, number);
  }
}
