package jcollect.events.profile;

/**
 * The place in a parallel job of a profile that one rank recorded, as its launcher gave it.
 *
 * @param size how many ranks the job has, or 0 where the launcher does not say
 * @param job what tells this job from others, or empty
 * @param zeroEpochNanos what its host's clock read at the time 0 of its samples and spans
 */
public record JobRank(int rank, long size, String job, long zeroEpochNanos) {
  public static final long UNKNOWN_ZERO = 0;

  /** Before the program has started. */
  public JobRank(int rank, long size, String job) {
    this(rank, size, job, UNKNOWN_ZERO);
  }

  public JobRank startedAt(long epochNanos) {
    return new JobRank(rank, size, job, epochNanos);
  }
}
