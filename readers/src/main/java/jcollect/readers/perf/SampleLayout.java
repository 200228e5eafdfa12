package jcollect.readers.perf;

/**
 * Where the fields lie in one event's records; see {@code PERF_RECORD_SAMPLE} in
 * perf_event_open(2).
 *
 * @param fixedPeriod the weight of a sample that does not carry its own
 * @param sampleIdAll whether its other records end in some of a sample's fields
 */
public record SampleLayout(
    int measure,
    long sampleType,
    long fixedPeriod,
    long readFormat,
    long branchType,
    long userRegisters,
    boolean sampleIdAll) {
  public static final long PERF_SAMPLE_IP = 1;
  public static final long PERF_SAMPLE_TID = 1 << 1;
  public static final long PERF_SAMPLE_TIME = 1 << 2;
  public static final long PERF_SAMPLE_ADDR = 1 << 3;
  public static final long PERF_SAMPLE_READ = 1 << 4;
  public static final long PERF_SAMPLE_CALLCHAIN = 1 << 5;
  public static final long PERF_SAMPLE_ID = 1 << 6;
  public static final long PERF_SAMPLE_CPU = 1 << 7;
  public static final long PERF_SAMPLE_PERIOD = 1 << 8;
  public static final long PERF_SAMPLE_STREAM_ID = 1 << 9;
  public static final long PERF_SAMPLE_RAW = 1 << 10;
  public static final long PERF_SAMPLE_BRANCH_STACK = 1 << 11;
  public static final long PERF_SAMPLE_REGS_USER = 1 << 12;
  public static final long PERF_SAMPLE_STACK_USER = 1 << 13;
  public static final long PERF_SAMPLE_WEIGHT = 1 << 14;
  public static final long PERF_SAMPLE_DATA_SRC = 1 << 15;
  public static final long PERF_SAMPLE_IDENTIFIER = 1 << 16;
  public static final long PERF_SAMPLE_WEIGHT_STRUCT = 1 << 24;

  /** What our own events record, so that these fields lie at fixed offsets. */
  public static final long BASIC_FIELDS =
      PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;

  private static final int IDENTIFIER_OFFSET = 8;
  public static final int IP_OFFSET = 16;

  static final long TRAILING = PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;

  /** One of our own events. */
  public SampleLayout(int measure, long sampleType, long fixedPeriod) {
    this(measure, sampleType, fixedPeriod, 0, 0, 0, true);
  }

  /** Where a sample has its counter's ID; -1 if it has none. */
  int idOffset() {
    return has(PERF_SAMPLE_IDENTIFIER)
        ? IDENTIFIER_OFFSET
        : has(PERF_SAMPLE_ID)
            ? 8 + bytesOf(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
            : -1;
  }

  /** How far from the end of any other record that ID lies; -1 if it has none. */
  int idFromEnd() {
    return !sampleIdAll
        ? -1
        : has(PERF_SAMPLE_IDENTIFIER) ? 8 : has(PERF_SAMPLE_ID) ? bytesOf(TRAILING) : -1;
  }

  int timeOffset() {
    return 8 + bytesOf(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID);
  }

  private boolean has(long field) {
    return (sampleType & field) != 0;
  }

  private int bytesOf(long fields) {
    return 8 * Long.bitCount(sampleType & fields);
  }

  /** How far from the end of any other record its time lies. */
  int timeFromEnd() {
    return 8 + bytesOf(TRAILING | PERF_SAMPLE_IDENTIFIER);
  }
}
