package jcollect.readers.perf;

import java.nio.ByteBuffer;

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

  public static final int IDENTIFIER_OFFSET = 8;
  public static final int IP_OFFSET = 16;
  public static final int PID_OFFSET = 24;
  static final int TIME_OFFSET = 32;

  static final long TRAILING = PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;

  private static final long PERF_MEM_OP_LOAD = 2;
  private static final long PERF_MEM_LVL_L1_OR_LFB = (0x08 | 0x10) << 5;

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

  /**
   * Whether one of our own samples counts. AMD's IBS samples every kind of operation, in the kernel
   * too, and tells where its data came from; of those we keep user code's loads that missed L1D.
   */
  public boolean isWanted(ByteBuffer bytes, int at) {
    if (!has(PERF_SAMPLE_DATA_SRC)) {
      return true;
    }
    long source = bytes.getLong(at + RecordDecoder.size(bytes, at) - 8);
    return (source & PERF_MEM_OP_LOAD) != 0
        && (source & PERF_MEM_LVL_L1_OR_LFB) == 0
        && !RecordDecoder.isInKernel(bytes.getShort(at + 4));
  }

  /** The address of the data that was touched; 0 if there is none. */
  public long dataAddress(ByteBuffer bytes, int at) {
    return (sampleType & PERF_SAMPLE_ADDR) == 0 ? 0 : bytes.getLong(at + TIME_OFFSET + 8);
  }

  /** How far from the end of any other record its time lies. */
  int timeFromEnd() {
    return 8 + bytesOf(TRAILING | PERF_SAMPLE_IDENTIFIER);
  }

  /** Where the user's registers start, in a sample that has no call chain or raw data. */
  public int registersOffset() {
    return TIME_OFFSET
        + 8
        + 8 * Long.bitCount(sampleType & (PERF_SAMPLE_ADDR | TRAILING | PERF_SAMPLE_PERIOD));
  }
}
