package jcollect.events.profile;

/**
 * The place in a parallel job of a profile that one rank recorded, as its launcher gave it.
 *
 * @param size how many ranks the job has, or 0 where the launcher does not say
 * @param job what tells this job from others, or empty
 */
public record JobRank(int rank, long size, String job) {}
