package jcollect.readers.imports.perfdata;

import java.nio.ByteBuffer;
import java.util.Set;
import java.util.TreeSet;
import jcollect.readers.perf.PerfAttr;
import jcollect.readers.perf.RecordDecoder;
import jcollect.readers.perf.RecordSorter;
import jcollect.readers.perf.SampleLayout;
import org.jspecify.annotations.Nullable;

/** Takes perf's own records, and sends the kernel's to the decoder in order of time. */
final class Dispatcher {
  private static final int PERF_RECORD_LOST_SAMPLES = 13;
  private static final int LAST_KERNEL_RECORD = 22;
  private static final int PERF_RECORD_HEADER_ATTR = 64;
  private static final int PERF_RECORD_HEADER_BUILD_ID = 67;
  private static final int PERF_RECORD_FINISHED_ROUND = 68;
  private static final int PERF_RECORD_STAT = 76;
  private static final int PERF_RECORD_EVENT_UPDATE = 78;
  private static final int PERF_RECORD_HEADER_FEATURE = 80;
  private static final int LAST_PERF_RECORD = 84;
  private static final int PERF_EVENT_UPDATE_NAME = 2;

  /** simpleperf numbers its own records from here. */
  private static final int FIRST_ANDROID_RECORD = 32768;

  final StatRecords counts = new StatRecords();
  private final Header header;
  private final Replay sink;
  private final Set<Integer> unknownTypes = new TreeSet<>();
  private @Nullable RecordDecoder decoder;
  private @Nullable RecordSorter sorter;

  Dispatcher(Header header, Replay sink) {
    this.header = header;
    this.sink = sink;
  }

  /** Takes one record, whose bytes are reused afterwards. */
  void record(ByteBuffer bytes, int at, int type, int size) {
    if (type <= 0 || type > LAST_KERNEL_RECORD) {
      perfsOwn(type, bytes.slice(at, size).order(bytes.order()));
    } else if (type == PERF_RECORD_LOST_SAMPLES) {
      sink.losses.addSamples(bytes.slice(at, size).order(bytes.order()), header);
    } else if (RecordDecoder.isDecoded(type)) {
      RecordDecoder to = decoder == null ? begin() : decoder;
      if (sorter == null) {
        to.decode(bytes, at);
      } else {
        sorter.add(bytes, at, type, size);
      }
    }
  }

  /** Passes on the records that still wait for their turn. */
  void finish() {
    if (sorter != null) {
      sorter.endRound(true);
    }
  }

  /** The time of the latest of the kernel's records, where they are sorted. */
  long latestNanos() {
    return sorter == null ? Long.MIN_VALUE : sorter.latestNanos();
  }

  void releaseUpTo(long nanos) {
    if (sorter != null) {
      sorter.releaseUpTo(nanos);
    }
  }

  Set<Integer> unknownTypes() {
    return unknownTypes;
  }

  private RecordDecoder begin() {
    if (header.attrs.isEmpty()) {
      throw new Damaged("its records come before any event is described");
    }
    RecordDecoder begun =
        new RecordDecoder(
            header.layoutById, header.attrs.get(0).layout, header.attrs.size() == 1, sink);
    decoder = begun;
    if (header.attrs.stream()
        .allMatch(
            attr ->
                attr.has(PerfAttr.SAMPLE_ID_ALL) && attr.records(SampleLayout.PERF_SAMPLE_TIME))) {
      sorter = new RecordSorter(begun);
    }
    return begun;
  }

  private void perfsOwn(int type, ByteBuffer record) {
    switch (type) {
      case PERF_RECORD_FINISHED_ROUND -> {
        if (sorter != null) {
          sorter.endRound(false);
        }
      }
      case PERF_RECORD_HEADER_ATTR -> {
        finish();
        decoder = null;
        sorter = null;
        header.addEvent(
            Header.take(record.position(8), Math.max(Attr.SMALLEST_BYTES, record.getInt(12))),
            record);
      }
      case PERF_RECORD_HEADER_BUILD_ID -> header.addBuildId(record);
      case PERF_RECORD_HEADER_FEATURE -> {
        ByteBuffer content = Header.take(record.position(16), record.remaining());
        if (content.hasRemaining()) {
          header.addFeature((int) record.getLong(8), content);
        }
      }
      case PERF_RECORD_EVENT_UPDATE -> {
        SampleLayout layout = header.layoutById.get(record.getLong(16));
        if (record.getLong(8) == PERF_EVENT_UPDATE_NAME && layout != null) {
          header.attrs.get(layout.measure()).setName(Header.terminated(record.position(24)));
        }
      }
      case PERF_RECORD_STAT -> counts.add(record, header);
      default -> {
        if (type <= 0 || type >= 2 * FIRST_ANDROID_RECORD) {
          throw new Damaged("a record has an impossible type");
        }
        if (type < PERF_RECORD_HEADER_ATTR
            || (type > LAST_PERF_RECORD && type < FIRST_ANDROID_RECORD)) {
          unknownTypes.add(type);
        }
      }
    }
  }
}
