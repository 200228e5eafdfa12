package jcollect.readers.perf;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import jcollect.events.base.OsText;
import jcollect.readers.recording.FileIdentity;
import org.jspecify.annotations.Nullable;

/** Decodes the kernel's records, which are the same in a ring and in {@code perf.data}. */
public final class RecordDecoder {
  static final int PERF_RECORD_MMAP = 1;
  static final int PERF_RECORD_LOST = 2;
  static final int PERF_RECORD_COMM = 3;
  public static final int PERF_RECORD_EXIT = 4;
  static final int PERF_RECORD_THROTTLE = 5;
  public static final int PERF_RECORD_FORK = 7;
  public static final int PERF_RECORD_SAMPLE = 9;
  static final int PERF_RECORD_MMAP2 = 10;
  static final int PERF_RECORD_LOST_SAMPLES = 13;
  static final int PERF_RECORD_CALLCHAIN_DEFERRED = 22;

  private static final int PERF_RECORD_MISC_CPUMODE_MASK = 7;
  private static final int PERF_RECORD_MISC_MMAP_DATA = 1 << 13;
  private static final int PERF_RECORD_MISC_COMM_EXEC = 1 << 13;
  private static final int PERF_RECORD_MISC_MMAP_BUILD_ID = 1 << 14;
  private static final int MAX_BUILD_ID_BYTES = 20;

  private final LongObjectHashMap<SampleLayout> layoutById;
  private final RecordSink sink;

  private final SampleLayout first;
  private final boolean onlyFirst;
  private final int idOffset;
  private final int idFromEnd;
  private final Sample sample = new Sample();
  private long recentId;
  private @Nullable SampleLayout recent;

  /** For our own events. */
  public RecordDecoder(LongObjectHashMap<SampleLayout> layoutById, RecordSink sink) {
    this(layoutById, new SampleLayout(-1, SampleLayout.BASIC_FIELDS, 0), false, sink);
  }

  /**
   * All events have their IDs where the first has. Records with no ID, as perf makes some up, are
   * the first's.
   */
  public RecordDecoder(
      LongObjectHashMap<SampleLayout> layoutById,
      SampleLayout first,
      boolean onlyFirst,
      RecordSink sink) {
    this.first = first;
    this.onlyFirst = onlyFirst;
    idOffset = first.idOffset();
    idFromEnd = first.idFromEnd();
    this.layoutById = layoutById;
    this.sink = sink;
  }

  /** Whether {@link #decode} has any use for records of a type. */
  public static boolean isDecoded(int type) {
    return type == PERF_RECORD_SAMPLE
        || (type >= PERF_RECORD_MMAP && type <= PERF_RECORD_THROTTLE)
        || type == PERF_RECORD_FORK
        || type == PERF_RECORD_MMAP2
        || type == PERF_RECORD_LOST_SAMPLES
        || type == PERF_RECORD_CALLCHAIN_DEFERRED;
  }

  public static int size(ByteBuffer bytes, int at) {
    return Short.toUnsignedInt(bytes.getShort(at + 6));
  }

  public long time(ByteBuffer bytes, int at) {
    if (bytes.getInt(at) == PERF_RECORD_SAMPLE) {
      SampleLayout layout = layout(bytes, at + idOffset, idOffset);
      return bytes.getLong(at + (layout == null ? first : layout).timeOffset());
    }
    int end = at + size(bytes, at);
    SampleLayout layout = layout(bytes, end - idFromEnd, idFromEnd);
    return layout == null ? 0 : bytes.getLong(end - layout.timeFromEnd());
  }

  private @Nullable SampleLayout layout(ByteBuffer bytes, int idAt, int idPlace) {
    long id = onlyFirst || idPlace < 0 ? 0 : bytes.getLong(idAt);
    if (id == 0) {
      return first;
    }
    if (id != recentId || recent == null) {
      recentId = id;
      recent = layoutById.get(id);
    }
    return recent;
  }

  /** Passes one record on. Kinds that we have no use for are skipped. */
  public void decode(ByteBuffer bytes, int at) {
    int misc = bytes.getShort(at + 4);
    int pid = bytes.getInt(at + 8);
    switch (bytes.getInt(at)) {
      case PERF_RECORD_SAMPLE -> sample(bytes, at);
      case PERF_RECORD_MMAP, PERF_RECORD_MMAP2 -> mapping(bytes, at, misc);
      case PERF_RECORD_COMM -> {
        if ((misc & PERF_RECORD_MISC_COMM_EXEC) != 0) {
          sink.execed(pid, string(bytes, at, 16));
        } else {
          sink.named(pid, bytes.getInt(at + 12), string(bytes, at, 16));
        }
      }
      case PERF_RECORD_FORK -> sink.forked(pid, bytes.getInt(at + 16), bytes.getInt(at + 12));
      case PERF_RECORD_EXIT -> sink.exited(pid, bytes.getInt(at + 16));
      case PERF_RECORD_LOST -> sink.lost(bytes.getLong(at + 16));
      case PERF_RECORD_LOST_SAMPLES -> {
        SampleLayout layout = layout(bytes, at + size(bytes, at) - idFromEnd, idFromEnd);
        sink.lostSamples(
            Math.max(0, (layout == null ? first : layout).measure()), bytes.getLong(at + 8));
      }
      case PERF_RECORD_CALLCHAIN_DEFERRED -> {
        long[] chain =
            new long[(int) Objects.checkIndex(bytes.getLong(at + 16), size(bytes, at) / 8 - 2)];
        Arrays.setAll(chain, i -> bytes.getLong(at + 24 + 8 * i));
        sink.deferredChain(bytes.getLong(at + 8), chain);
      }
      case PERF_RECORD_THROTTLE -> {
        SampleLayout layout = layout(bytes, at + 16, 16);
        if (layout != null && layout.measure() >= 0) {
          sink.throttled(layout.measure());
        }
      }
      default -> {}
    }
  }

  /** Passes on a sample that was {@linkplain Sample#pack packed}. */
  void decode(SampleLayout layout, long[] words, int at) {
    sample.unpack(layout, words, at);
    sink.sample(sample);
  }

  /** Reads a sample that can be {@linkplain Sample#pack packed}; null for any other record. */
  @Nullable Sample readIfPlain(ByteBuffer bytes, int at, int type, int size) {
    SampleLayout layout =
        type == PERF_RECORD_SAMPLE ? layout(bytes, at + idOffset, idOffset) : null;
    if (layout == null || layout.measure() < 0 || !Sample.isPlain(layout)) {
      return null;
    }
    sample.read(bytes, at, size, layout);
    return sample;
  }

  private void sample(ByteBuffer bytes, int at) {
    SampleLayout layout = layout(bytes, at + idOffset, idOffset);
    if (layout == null || layout.measure() < 0) {
      sink.unknownSample();
    } else {
      sample.read(bytes, at, size(bytes, at), layout);
      sink.sample(sample);
    }
  }

  private void mapping(ByteBuffer bytes, int at, int misc) {
    String buildId = "";
    long inode = 0;
    boolean old = bytes.getInt(at) == PERF_RECORD_MMAP;
    if (!old && (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0) {
      int length = Math.min(Byte.toUnsignedInt(bytes.get(at + 40)), MAX_BUILD_ID_BYTES);
      byte[] id = new byte[length];
      bytes.get(at + 44, id);
      buildId = HexFormat.of().formatHex(id);
    } else if (!old) {
      inode = bytes.getLong(at + 48);
    }
    int pid = bytes.getInt(at + 8);
    long start = bytes.getLong(at + 16);
    long length = bytes.getLong(at + 24);
    long offset = bytes.getLong(at + 32);
    String name = string(bytes, at, old ? 40 : 72);
    int mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (mode == Sample.PERF_RECORD_MISC_KERNEL) {
      sink.kernelMapped(start, length, offset, name, buildId);
    } else if ((misc & PERF_RECORD_MISC_MMAP_DATA) != 0) {
      sink.dataMapped(pid, start, length, offset, name);
    } else if (mode <= Sample.PERF_RECORD_MISC_USER) {
      sink.mapped(pid, start, length, offset, FileIdentity.of(name, buildId, inode));
    }
  }

  private static String string(ByteBuffer bytes, int at, int offset) {
    return OsText.terminated(bytes, at + offset, at + size(bytes, at));
  }
}
