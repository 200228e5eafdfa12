package jcollect.events.profile;

import java.util.List;

/**
 * A named figure of a {@link SpanTotal}, with its unit and the way in which two of them combine.
 * Profiles store the names, so a name never changes. There can be at most 64.
 */
public enum Amount {
  /** How many spans there were, recursive ones too. */
  COUNT(Unit.COUNT, Rule.SUM, 0),
  /** Their lengths as the host timed them; of a kernel, that is with its launch. */
  SUM(Unit.NANOSECONDS, Rule.SUM, SpanTotal.UNKNOWN),
  MIN(Unit.NANOSECONDS, Rule.MIN, SpanTotal.UNKNOWN),
  MAX(Unit.NANOSECONDS, Rule.MAX, SpanTotal.UNKNOWN),
  /** Their time less that of the spans within. */
  SELF(Unit.NANOSECONDS, Rule.SUM, SpanTotal.UNKNOWN),
  /** Copied, or sent. */
  BYTES(Unit.BYTES, Rule.SUM, SpanTotal.UNKNOWN),

  /** The time within any of a thread's spans, so with recursion counted once. */
  INSIDE(Unit.NANOSECONDS, Rule.SUM, 0),
  /** How many other spans began within them. */
  NESTED(Unit.COUNT, Rule.SUM, 0),
  /** What recording one span cost, or 0 if that was not measured. */
  COST(Unit.PICOSECONDS, Rule.MAX, 0),
  FIRST_START(Unit.MOMENT, Rule.MIN, 0),
  LAST_END(Unit.MOMENT, Rule.MAX, 0),
  /** These two wrap around at 64 bits; their differences between threads are still right. */
  SUM_OF_STARTS(Unit.MOMENT, Rule.SUM, 0),
  SUM_OF_ENDS(Unit.MOMENT, Rule.SUM, 0),
  /** Calls that were left by an exception or longjmp, and are timed until then. */
  ABANDONED(Unit.COUNT, Rule.SUM, 0),
  /** Calls that lasted until their thread or the recording ended. */
  UNFINISHED(Unit.COUNT, Rule.SUM, 0),
  /** Calls beyond {@link #COUNT}, whose end was not seen. */
  UNTIMED(Unit.COUNT, Rule.SUM, 0),
  /** Ends that had no beginning. */
  STRAY(Unit.COUNT, Rule.SUM, 0),
  /** Calls that could not be matched with the samples. */
  UNMATCHED(Unit.COUNT, Rule.SUM, 0),

  /** What one reading of the clock costs in a process that runs OpenMP. */
  CLOCK_COST(Unit.NANOSECONDS, Rule.MAX, 0),
  /** The time of a team's busiest thread from each barrier to the next, summed. */
  BUSIEST(Unit.NANOSECONDS, Rule.SUM, 0),
  /** 1 for teams that were opened within another. */
  IS_NESTED(Unit.COUNT, Rule.MAX, 0),
  /** A team member's time in each of eight states. */
  WORK(Unit.NANOSECONDS, Rule.SUM, 0),
  BARRIER(Unit.NANOSECONDS, Rule.SUM, 0),
  LOCK(Unit.NANOSECONDS, Rule.SUM, 0),
  OTHER_SYNC(Unit.NANOSECONDS, Rule.SUM, 0),
  REDUCTION(Unit.NANOSECONDS, Rule.SUM, 0),
  ATOMIC(Unit.NANOSECONDS, Rule.SUM, 0),
  OTHER_OVERHEAD(Unit.NANOSECONDS, Rule.SUM, 0),
  IDLE(Unit.NANOSECONDS, Rule.SUM, 0),
  /** The part of those times that counts when a team's threads are compared for balance. */
  BUSY(Unit.NANOSECONDS, Rule.SUM, 0),
  /** A member's changes of state for which the clock was read. */
  TIMED_CHANGES(Unit.COUNT, Rule.SUM, 0),
  /** Those that were too frequent to time, and were sampled. */
  UNTIMED_CHANGES(Unit.COUNT, Rule.SUM, 0),

  /** How many ranks the job has; 0 until MPI_Init has returned. */
  JOB_SIZE(Unit.COUNT, Rule.MAX, 0),
  /** 1 if a rank reached MPI_Finalize, and 2 if MPI_Abort. */
  STAGE(Unit.COUNT, Rule.MAX, 0),
  /** The MPI calls that have a size, and so add to {@link #BYTES}. */
  CALLS_WITH_BYTES(Unit.COUNT, Rule.SUM, 0),
  /** Posted receives whose end, and so whose size, was never seen. */
  UNCOUNTED_RECEIVES(Unit.COUNT, Rule.SUM, 0),
  /** The MPI calls that no rank of the job leaves before all have entered. */
  CALLS_OF_ALL_RANKS(Unit.COUNT, Rule.SUM, 0),
  /** Read from a peer by one-sided calls. */
  FETCHED(Unit.BYTES, Rule.SUM, 0),

  /** The lengths of kernels and transfers, as the device timed them. */
  DEVICE_SUM(Unit.NANOSECONDS, Rule.SUM, SpanTotal.UNKNOWN),
  DEVICE_MIN(Unit.NANOSECONDS, Rule.MIN, SpanTotal.UNKNOWN),
  DEVICE_MAX(Unit.NANOSECONDS, Rule.MAX, SpanTotal.UNKNOWN),
  /** The ranges of a kernel's grid and block: see {@link LaunchShape}. */
  GRID_MIN_X(Unit.COUNT, Rule.MIN, SpanTotal.UNKNOWN),
  GRID_MAX_X(Unit.COUNT, Rule.MAX, SpanTotal.UNKNOWN),
  GRID_MIN_Y(Unit.COUNT, Rule.MIN, SpanTotal.UNKNOWN),
  GRID_MAX_Y(Unit.COUNT, Rule.MAX, SpanTotal.UNKNOWN),
  GRID_MIN_Z(Unit.COUNT, Rule.MIN, SpanTotal.UNKNOWN),
  GRID_MAX_Z(Unit.COUNT, Rule.MAX, SpanTotal.UNKNOWN),
  BLOCK_MIN_X(Unit.COUNT, Rule.MIN, SpanTotal.UNKNOWN),
  BLOCK_MAX_X(Unit.COUNT, Rule.MAX, SpanTotal.UNKNOWN),
  BLOCK_MIN_Y(Unit.COUNT, Rule.MIN, SpanTotal.UNKNOWN),
  BLOCK_MAX_Y(Unit.COUNT, Rule.MAX, SpanTotal.UNKNOWN),
  BLOCK_MIN_Z(Unit.COUNT, Rule.MIN, SpanTotal.UNKNOWN),
  BLOCK_MAX_Z(Unit.COUNT, Rule.MAX, SpanTotal.UNKNOWN),
  /** What a kernel's launches count for in the mean of their percentages: their time, if known. */
  WEIGHT(Unit.COUNT, Rule.SUM, SpanTotal.UNKNOWN),
  /** Nsight Compute's percentages: each launch's in {@link #PARTS}, times its weight. */
  L1_HIT_RATE(Unit.COUNT, Rule.SUM, SpanTotal.UNKNOWN),
  L2_HIT_RATE(Unit.COUNT, Rule.SUM, SpanTotal.UNKNOWN),
  MEMORY_BUSY(Unit.COUNT, Rule.SUM, SpanTotal.UNKNOWN),
  COMPUTE_BUSY(Unit.COUNT, Rule.SUM, SpanTotal.UNKNOWN),
  OCCUPANCY(Unit.COUNT, Rule.SUM, SpanTotal.UNKNOWN);

  /** What stands for 100% in a weighted percentage. */
  public static final int PARTS = 10_000;

  /** What a value of 1 stands for. */
  public enum Unit {
    COUNT,
    BYTES,
    NANOSECONDS,
    PICOSECONDS,
    /** Nanoseconds from the start of the run. It alone can be negative, and is never unknown. */
    MOMENT
  }

  private enum Rule {
    SUM,
    MIN,
    MAX
  }

  private final Unit unit;
  private final Rule rule;
  private final long absent;

  Amount(Unit unit, Rule rule, long absent) {
    this.unit = unit;
    this.rule = rule;
    this.absent = absent;
  }

  /**
   * The amounts that follow the count in a total of OpenMP or MPI, as the probes' C files number
   * them. Earlier releases saved them in this order, so a new one goes last.
   */
  public static List<Amount> numberedFor(SpanSite.Kind kind) {
    return switch (kind) {
      case RUNTIME -> List.of(SUM, CLOCK_COST);
      case TEAM -> List.of(SUM, BUSIEST, IS_NESTED);
      case MEMBER ->
          List.of(
              WORK,
              BARRIER,
              LOCK,
              OTHER_SYNC,
              REDUCTION,
              ATOMIC,
              OTHER_OVERHEAD,
              IDLE,
              BUSY,
              TIMED_CHANGES,
              UNTIMED_CHANGES);
      case RANK -> List.of(SUM, STAGE);
      case CALL ->
          List.of(SUM, MIN, MAX, BYTES, CALLS_WITH_BYTES, UNCOUNTED_RECEIVES, CALLS_OF_ALL_RANKS);
      case SIZE -> List.of(BYTES);
      case PEER -> List.of(BYTES, SUM, FETCHED);
      default -> List.of(SUM);
    };
  }

  /** What the count of such a total stands for. */
  public static Amount countedBy(SpanSite.Kind kind) {
    return kind == SpanSite.Kind.RANK ? JOB_SIZE : COUNT;
  }

  public Unit unit() {
    return unit;
  }

  /** Its value in a total that does not give it: 0 or {@link SpanTotal#UNKNOWN}. */
  public long absent() {
    return absent;
  }

  /** Whether it adds up, so that the mean over runs or ranks is the sum divided by their number. */
  public boolean isAdditive() {
    return rule == Rule.SUM;
  }

  public boolean isKnown(long value) {
    return value >= 0 || unit == Unit.MOMENT;
  }

  /** Makes any negative value unknown, unless it is a moment. */
  long checked(long value) {
    return isKnown(value) ? value : SpanTotal.UNKNOWN;
  }

  /** The value for two totals together. It is unknown if either is, or if a sum passes 63 bits. */
  public long combine(long one, long other) {
    if (!isKnown(one) || !isKnown(other)) {
      return SpanTotal.UNKNOWN;
    }
    return rule == Rule.SUM
        ? checked(one + other)
        : rule == Rule.MAX ? Math.max(one, other) : Math.min(one, other);
  }

  /** The same, given the totals' counts: one without spans has no say in a minimum. */
  long combine(long one, long oneCount, long other, long otherCount) {
    long both = combine(one, other);
    return rule != Rule.MIN || (oneCount == 0) == (otherCount == 0) || !isKnown(both)
        ? both
        : oneCount == 0 ? other : one;
  }
}
