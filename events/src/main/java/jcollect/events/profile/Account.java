package jcollect.events.profile;

import java.util.List;

/**
 * One thread's sums for something that a parallel runtime did. Times are nanoseconds; under the
 * simulator they say nothing of the program.
 *
 * @param context the thread, or -1
 * @param site the region, as an index into {@link Spans#sites}; or -1
 * @param location the region's body or the calling instruction; or -1
 * @param amounts as its kind says; any that are missing at the end are 0
 */
public record Account(
    Kind kind,
    int context,
    int site,
    int location,
    String name,
    int index,
    long count,
    List<Long> amounts) {

  /** Of a {@link Kind#RUNTIME}, {@link Kind#TEAM}, {@link Kind#WAIT}, rank or call. */
  public static final int TIME = 0;

  /** Of a team: the busiest thread's time between barriers, summed; and 1 if it is nested. */
  public static final int BUSIEST = 1;

  public static final int NESTED = 2;

  /** Of a member, after its time in each state: how much of that it was busy. */
  public static final int BUSY = 8;

  /** Of a member: how often the agent read the clock. Of a runtime: what one reading costs. */
  public static final int CHANGES = 9;

  public static final int CLOCK = 1;

  /** Of a member: the changes of state that were too frequent to time, and were sampled. */
  public static final int UNTIMED_CHANGES = 10;

  /** Of a call. */
  public static final int LEAST = 1;

  public static final int MOST = 2;
  public static final int BYTES = 3;
  public static final int CALLS_WITH_BYTES = 4;

  /** Of a call: the receives that it posted, whose end and so whose bytes were never seen. */
  public static final int UNCOUNTED = 5;

  /** Of a rank: 1 if it reached MPI_Finalize, and 2 if MPI_Abort. */
  public static final int STAGE = 1;

  /** Of a size class or a peer: bytes sent; time in sends and receives; bytes fetched. */
  public static final int SENT = 0;

  public static final int WAITED = 1;
  public static final int FETCHED = 2;

  /** What an account is of. */
  public enum Kind {
    /** The OpenMP runtime of that name. Its time is the life of the process. */
    RUNTIME,
    /** A region's instances with {@code index} threads, as the thread that opened them saw them. */
    TEAM,
    /**
     * Thread {@code index} of a region: work, 0, lock, other synchronisation, reduction, atomic,
     * other overhead, idle. What is left of its teams' time was spent at barriers.
     */
    MEMBER,
    /** Waits for what is named, at one place in a region. */
    WAIT,
    /** Rank {@code index} of {@code count}. Its time is from MPI_Init to MPI_Finalize. */
    RANK,
    /** The named MPI call, from one place. */
    CALL,
    /** Messages whose size has {@code index} bits. */
    SIZE,
    /** Messages to rank {@code index}. */
    PEER,
    /** The time in which at least one of a rank's threads was in a call, after MPI_Init. */
    IN_MPI,
    /** The whole file is that of rank {@code index} of {@code count}, in the named job. */
    LAUNCH
  }

  /** Takes a size of 0, and an empty job, where the launcher does not say. */
  public static Account ofLaunch(int rank, int size, String job) {
    return new Account(Kind.LAUNCH, -1, -1, -1, job, rank, size, List.of());
  }

  public long amount(int which) {
    return which < amounts.size() ? amounts.get(which) : 0;
  }

  /** The same sums, filed elsewhere. */
  public Account at(int otherContext, int otherSite, int otherLocation) {
    return new Account(kind, otherContext, otherSite, otherLocation, name, index, count, amounts);
  }
}
