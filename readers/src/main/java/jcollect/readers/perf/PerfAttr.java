package jcollect.readers.perf;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcollect.events.base.Host;
import jcollect.events.catalog.EventCode;
import jcollect.events.profile.Scope;

/**
 * A {@code perf_event_attr}.
 *
 * @param period events between samples; 0 only counts
 */
public record PerfAttr(
    EventCode code,
    long period,
    long sampleType,
    long readFormat,
    long flags,
    int wakeupBytes,
    int stackBytes) {

  /** An event whose samples copy no stack. */
  public PerfAttr(
      EventCode code, long period, long sampleType, long readFormat, long flags, int wakeupBytes) {
    this(code, period, sampleType, readFormat, flags, wakeupBytes, 0);
  }

  public static final long DISABLED = 1;
  public static final long INHERIT = 1 << 1;
  public static final long EXCLUDE_USER = 1 << 4;
  public static final long EXCLUDE_KERNEL = 1 << 5;
  public static final long EXCLUDE_HV = 1 << 6;
  public static final long MMAP = 1 << 8;
  public static final long COMM = 1 << 9;
  public static final long FREQ = 1 << 10;
  public static final long ENABLE_ON_EXEC = 1 << 12;
  public static final long TASK = 1 << 13;
  public static final long WATERMARK = 1 << 14;
  public static final int PRECISE_IP_SHIFT = 15;
  public static final long SAMPLE_ID_ALL = 1 << 18;
  public static final long MMAP2 = 1 << 23;
  public static final long COMM_EXEC = 1 << 24;
  public static final long USE_CLOCKID = 1 << 25;
  public static final long CONTEXT_SWITCH = 1 << 26;
  public static final long BUILD_ID = 1L << 34;

  public static final long PERF_FORMAT_TOTAL_TIMES = 3;
  public static final long PERF_FORMAT_LOST = 1 << 4;

  private static final EventCode PERF_COUNT_SW_DUMMY =
      new EventCode(EventCode.PERF_TYPE_SOFTWARE, 9);
  private static final int PERF_ATTR_SIZE_VER5 = 112;
  private static final int CLOCK_MONOTONIC = 1;

  /** The general registers, the stack pointer and the program counter. */
  private static final long X86_REGISTERS = 0xff_01ff;

  private static final long ARM_REGISTERS = (1L << 33) - 1;

  /** An event that only counts. */
  public static PerfAttr counting(EventCode code, Scope scope) {
    long excluded =
        switch (scope) {
          case USER -> EXCLUDE_KERNEL | EXCLUDE_HV;
          case KERNEL -> EXCLUDE_USER | EXCLUDE_HV;
          case BOTH -> 0;
        };
    return new PerfAttr(code, 0, 0, PERF_FORMAT_TOTAL_TIMES, excluded, 0);
  }

  /** An event that counts nothing, for its ring, its records or its clock. */
  public static PerfAttr dummy() {
    return counting(PERF_COUNT_SW_DUMMY, Scope.USER);
  }

  /**
   * This event, sampled at a fixed period. Its samples do not carry that: asked to report it, the
   * kernel would sample a software event at every occurrence.
   */
  public PerfAttr sampled(long everyEvents) {
    return new PerfAttr(
        code,
        everyEvents,
        sampleType | SampleLayout.BASIC_FIELDS,
        readFormat,
        flags | SAMPLE_ID_ALL | USE_CLOCKID,
        wakeupBytes,
        stackBytes);
  }

  public PerfAttr wakingAt(int bytes) {
    return new PerfAttr(code, period, sampleType, readFormat, flags | WATERMARK, bytes, stackBytes);
  }

  public PerfAttr with(long moreFlags) {
    return new PerfAttr(
        code, period, sampleType, readFormat, flags | moreFlags, wakeupBytes, stackBytes);
  }

  /** This event, on another's clock, as all of a group must be. */
  public PerfAttr clockedAs(PerfAttr other) {
    return with(other.flags & USE_CLOCKID);
  }

  public PerfAttr withPrecision(int level) {
    long others = flags & ~(3L << PRECISE_IP_SHIFT);
    return new PerfAttr(
        code,
        period,
        sampleType,
        readFormat,
        others | (long) level << PRECISE_IP_SHIFT,
        wakeupBytes,
        stackBytes);
  }

  public int precision() {
    return (int) (flags >> PRECISE_IP_SHIFT) & 3;
  }

  public PerfAttr withReadFormat(long format) {
    return new PerfAttr(code, period, sampleType, format, flags, wakeupBytes, stackBytes);
  }

  /** This event, with the user's registers and so much of the stack in each sample. */
  public PerfAttr withStack(int bytes) {
    long fields =
        sampleType | SampleLayout.PERF_SAMPLE_REGS_USER | SampleLayout.PERF_SAMPLE_STACK_USER;
    return new PerfAttr(code, period, fields, readFormat, flags, wakeupBytes, bytes);
  }

  /** This event, with more of {@link SampleLayout}'s fields in each sample. */
  public PerfAttr withFields(long fields) {
    return new PerfAttr(
        code, period, sampleType | fields, readFormat, flags, wakeupBytes, stackBytes);
  }

  public boolean hasField(long field) {
    return (sampleType & field) != 0;
  }

  /** Where the fields lie in this event's records. */
  public SampleLayout layout(int measure) {
    return new SampleLayout(measure, sampleType, period, readFormat, 0, userRegisters(), true);
  }

  private long userRegisters() {
    return !hasField(SampleLayout.PERF_SAMPLE_REGS_USER)
        ? 0
        : Host.isArm() ? ARM_REGISTERS : X86_REGISTERS;
  }

  public byte[] bytes() {
    ByteBuffer attr = ByteBuffer.allocate(PERF_ATTR_SIZE_VER5).order(ByteOrder.nativeOrder());
    attr.putInt(code.type()).putInt(PERF_ATTR_SIZE_VER5).putLong(code.config());
    attr.putLong(period).putLong(sampleType).putLong(readFormat).putLong(flags);
    attr.putInt(wakeupBytes).putInt(0).putLong(code.config1()).putLong(code.config2());
    attr.putLong(80, userRegisters()).putInt(88, stackBytes);
    return attr.putInt(92, (flags & USE_CLOCKID) != 0 ? CLOCK_MONOTONIC : 0).array();
  }
}
