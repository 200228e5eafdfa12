package jcollect.collector.simulate;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import jcollect.events.base.OsText;

/** One record of the cache model's log, where it lies. {@code log.h} gives each kind's fields. */
record LogRecord(ByteBuffer bytes, int start) {
  private static final Kind[] KINDS = Kind.values();

  /** In the order of {@code RecordKind} in {@code log.h}. */
  enum Kind {
    PROCESS,
    COLUMN,
    MODULE,
    THREAD,
    TIME,
    COUNTS,
    END,
    NODE,
    PATH,
    UNBALANCED,
    TOO_MANY_REGIONS,
    PAUSE,
    OBJECT,
    TOO_MANY_OBJECTS,
    REUSE,
    SITE,
    ILLEGAL,
    LONG_DOUBLE,
    WINDOW,
    WEIGHT,
    UNTRACED,
    SKIMMED
  }

  /** Passes on each whole record in a buffer, and returns how many bytes those are. */
  static int readAll(ByteBuffer bytes, Consumer<LogRecord> reader) {
    int at = 0;
    while (at + Long.BYTES <= bytes.limit()) {
      LogRecord record = new LogRecord(bytes, at);
      if (record.end() <= at || record.end() > bytes.limit()) {
        break; // The rest of it is yet to be written.
      }
      reader.accept(record);
      at = record.end();
    }
    return at;
  }

  Kind kind() {
    return KINDS[bytes.get(start)];
  }

  /** A field past the record's end is 0: a row of counts leaves out its last zeros. */
  long field(int index) {
    int at = offset(index);
    return at < end() ? bytes.getLong(at) : 0;
  }

  String textAfter(int fields) {
    return OsText.terminated(bytes, offset(fields), end());
  }

  private int offset(int field) {
    return start + Long.BYTES * (1 + field);
  }

  private int end() {
    return start + Long.BYTES * (bytes.getInt(start) >>> 8);
  }
}
