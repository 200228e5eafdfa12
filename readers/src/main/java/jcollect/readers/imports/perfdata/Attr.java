package jcollect.readers.imports.perfdata;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcollect.events.catalog.EventCode;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Scope;
import jcollect.readers.imports.meaning.Meaning;
import jcollect.readers.imports.meaning.PerfNames;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.SampleLayout;

/** One event of a recording: its {@code perf_event_attr}, of any size, and what perf called it. */
final class Attr {
  static final int SMALLEST_BYTES = 64;
  private static final int KNOWN_BYTES = 96;
  private static final int PERF_TYPE_TRACEPOINT = 2;
  private static final int PERF_TYPE_BREAKPOINT = 5;
  private static final int PERF_COUNT_SW_DUMMY = 9;
  private static final long WRITE_BACKWARD = 1 << 27;
  private static final long EXCLUDE_HOST = 1 << 19;
  private static final long EXCLUDE_GUEST = 1 << 20;

  final EventCode code;
  final SampleLayout layout;
  private final long sampling;
  private final long flags;
  private String name = "";

  /** Fields that an old file lacks are 0, and those that a new one adds are left unread. */
  Attr(ByteBuffer stored, int index) {
    ByteBuffer attr = ByteBuffer.allocate(KNOWN_BYTES).order(stored.order());
    attr.put(0, stored, 0, Math.min(KNOWN_BYTES, stored.limit()));
    code = new EventCode(attr.getInt(0), attr.getLong(8), attr.getLong(56), attr.getLong(64));
    sampling = attr.getLong(16) & Long.MAX_VALUE;
    // They are bit fields, which a big-endian compiler lays out from the top.
    flags =
        stored.order() == ByteOrder.BIG_ENDIAN ? Long.reverse(attr.getLong(40)) : attr.getLong(40);
    layout =
        new SampleLayout(
            index,
            attr.getLong(24),
            has(PerfAttr.FREQ) ? 1 : sampling,
            attr.getLong(32),
            attr.getLong(72),
            attr.getLong(80),
            has(PerfAttr.SAMPLE_ID_ALL));
  }

  boolean has(long flag) {
    return (flags & flag) != 0;
  }

  boolean records(long sampleField) {
    return (layout.sampleType() & sampleField) != 0;
  }

  void setName(String recorded) {
    name = recorded;
  }

  /** As recorded; else as perf would make it up. */
  String name() {
    if (!name.isEmpty()) {
      return name;
    }
    boolean narrowed = has(PerfAttr.EXCLUDE_USER | PerfAttr.EXCLUDE_KERNEL | PerfAttr.EXCLUDE_HV);
    String modifiers =
        (narrowed
                ? unless(PerfAttr.EXCLUDE_KERNEL, "k")
                    + unless(PerfAttr.EXCLUDE_USER, "u")
                    + unless(PerfAttr.EXCLUDE_HV, "h")
                : "")
            + "p".repeat(precise());
    if (has(EXCLUDE_HOST) || has(EXCLUDE_GUEST) == !modifiers.isEmpty()) {
      modifiers += unless(EXCLUDE_HOST, "H") + unless(EXCLUDE_GUEST, "G");
    }
    return PerfNames.nameOf(plainCode()) + (modifiers.isEmpty() ? "" : ":" + modifiers);
  }

  /** On hybrid processors, the top half of a generic event's number is the PMU's type. */
  EventCode plainCode() {
    return code.isGeneric() ? new EventCode(code.type(), code.config() & 0xffff_ffffL) : code;
  }

  /** The type of the PMU that counts it; 0 where the kernel chooses. */
  int pmuType() {
    return code.isGeneric() ? (int) (code.config() >>> 32) : code.type();
  }

  /** perf opens one that counts nothing, to learn of mappings. */
  boolean isDummy() {
    return code.isSoftware() && code.config() == PERF_COUNT_SW_DUMMY;
  }

  /** Whether new samples took the place of old ones, as under {@code --overwrite}. */
  boolean overwrites() {
    return has(WRITE_BACKWARD) && !isDummy();
  }

  boolean needsCounter() {
    return !code.isSoftware()
        && code.type() != PERF_TYPE_TRACEPOINT
        && code.type() != PERF_TYPE_BREAKPOINT;
  }

  /** Whether its samples are weighed in its own events, and not merely counted. */
  boolean hasWeights() {
    return !has(PerfAttr.FREQ)
        || records(SampleLayout.PERF_SAMPLE_PERIOD | SampleLayout.PERF_SAMPLE_READ);
  }

  Scope scope() {
    return has(PerfAttr.EXCLUDE_KERNEL)
        ? Scope.USER
        : has(PerfAttr.EXCLUDE_USER) ? Scope.KERNEL : Scope.BOTH;
  }

  Measure measure(String column, Meaning meaning) {
    boolean steered = has(PerfAttr.FREQ);
    return meaning.sampled(
        column,
        scope(),
        steered ? 0 : sampling,
        steered ? sampling : 0,
        needsCounter() ? precise() : Measure.NO_SKID);
  }

  private int precise() {
    return (int) (flags >> PerfAttr.PRECISE_IP_SHIFT) & 3;
  }

  private String unless(long excluded, String letter) {
    return has(excluded) ? "" : letter;
  }
}
