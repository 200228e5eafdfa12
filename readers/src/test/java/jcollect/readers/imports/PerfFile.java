package jcollect.readers.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Builds a perf.data from bytes, as perf.data-file-format.txt lays it out. */
final class PerfFile {
  static final int PID = 7;
  static final long BASIC = 0x1_0107; // IDENTIFIER, IP, TID, TIME and PERIOD.
  static final int KERNEL = 1;
  static final int USER = 2;
  private static final int ATTR_BYTES = 112;

  private final ByteOrder order;
  private final List<byte[]> attrs = new ArrayList<>();
  private final Map<Integer, byte[]> features = new TreeMap<>();
  final ByteArrayOutputStream records = new ByteArrayOutputStream();

  PerfFile(ByteOrder order) {
    this.order = order;
  }

  PerfFile() {
    this(ByteOrder.LITTLE_ENDIAN);
  }

  /** Its counter's ID is its number, from 1. */
  PerfFile event(int type, long config, long sampleType) {
    return event(type, config, sampleType, 0);
  }

  PerfFile event(int type, long config, long sampleType, long moreFlags) {
    long flags =
        moreFlags | (1 << 18) | (1 << 20) | (1 << 24); // sample_id_all, exclude_guest, comm_exec
    attrs.add(
        Arrays.copyOf(
            bytes(
                type,
                ATTR_BYTES,
                config,
                1000L,
                sampleType,
                0L,
                order == ByteOrder.BIG_ENDIAN ? Long.reverse(flags) : flags),
            ATTR_BYTES));
    return this;
  }

  PerfFile feature(int number, Object... fields) {
    features.put(number, bytes(fields));
    return this;
  }

  PerfFile cpuid(String text) {
    return feature(9, bytes(text).length, text);
  }

  PerfFile record(int type, int misc, Object... fields) {
    byte[] body = bytes(fields);
    records.writeBytes(bytes(type, (short) misc, (short) (8 + body.length), body));
    return this;
  }

  PerfFile map(int mode, long time, long start, long length, long offset, String name) {
    return record(1, mode, PID, PID, start, length, offset, name, PID, PID, time, 1L);
  }

  PerfFile sample(long event, int mode, long time, long address, long period, Object... more) {
    return record(9, mode, event, address, PID, PID, time, period, bytes(more));
  }

  byte[] asFile() {
    long table = 104 + 8L * attrs.size();
    long data = table + (ATTR_BYTES + 16L) * attrs.size();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    long bits = features.keySet().stream().mapToLong(number -> 1L << number).sum();
    out.writeBytes(
        bytes(
            0x32454c4946524550L,
            104L,
            ATTR_BYTES + 16L,
            table,
            data - table,
            data,
            (long) records.size(),
            0L,
            0L,
            bits,
            0L,
            0L,
            0L));
    LongStream.rangeClosed(1, attrs.size()).forEach(id -> out.writeBytes(bytes(id)));
    for (int i = 0; i < attrs.size(); i++) {
      out.writeBytes(bytes(attrs.get(i), 104L + 8L * i, 8L));
    }
    out.writeBytes(records.toByteArray());
    long at = out.size() + 16L * features.size();
    for (byte[] feature : features.values()) {
      out.writeBytes(bytes(at, (long) feature.length));
      at += feature.length;
    }
    features.values().forEach(out::writeBytes);
    return out.toByteArray();
  }

  byte[] asPipe() {
    PerfFile start = new PerfFile(order);
    for (int i = 0; i < attrs.size(); i++) {
      start.record(64, 0, attrs.get(i), i + 1L);
    }
    features.forEach((number, content) -> start.record(80, 0, (long) number, content));
    return bytes(0x32454c4946524550L, 16L, start.records.toByteArray(), records.toByteArray());
  }

  /** Text is ended by NULs, up to a multiple of 8 bytes. */
  byte[] bytes(Object... fields) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Object field : fields) {
      ByteBuffer number = ByteBuffer.allocate(8).order(order);
      if (field instanceof String text) {
        out.writeBytes(Arrays.copyOf(text.getBytes(UTF_8), (text.length() + 8) & -8));
      } else if (field instanceof byte[] block) {
        out.writeBytes(block);
      } else if (field instanceof Long value) {
        number.putLong(value);
      } else if (field instanceof Integer value) {
        number.putInt(value);
      } else {
        number.putShort((Short) field);
      }
      out.write(number.array(), 0, number.position());
    }
    return out.toByteArray();
  }
}
