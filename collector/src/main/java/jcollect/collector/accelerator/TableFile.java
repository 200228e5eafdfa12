package jcollect.collector.accelerator;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import jcollect.events.base.OsText;
import jcollect.events.profile.LaunchShape;
import jcollect.events.profile.SpanTimes;

/** One probe's table for one process, laid out as in table.h. */
final class TableFile {
  static final long ON_HOST = -2;

  private static final int MAX_ROWS = 1 << 14;
  private static final int MAX_SPANS = 100_000;
  private static final int TEXT_BYTES = 4 << 20;
  private static final int HEADER_WORDS = 16;
  private static final int ROW_WORDS = 32;
  private static final int SPAN_WORDS = 3;
  private static final int SPANS_AT = HEADER_WORDS + MAX_ROWS * ROW_WORDS;
  private static final int TEXTS_AT = SPANS_AT + MAX_SPANS * SPAN_WORDS;

  /** The words of {@code Table} before its rows. */
  enum Header {
    PID(0),
    PROGRAM(1),
    PROBLEM(2),
    ROW_COUNT(3),
    SPAN_COUNT(4),
    TEXT_BYTES(5),
    MISSED(6),
    DROPPED(7),
    FINISHED(8),
    CUT(9);

    private final int word;

    Header(int word) {
      this.word = word;
    }
  }

  /** The fields of {@code Row}, by their first words. */
  enum Field {
    KIND(0),
    NAME(1),
    DETAIL(2),
    ROUTINE(3),
    FILE(4),
    LINE(5),
    OFFSET(6),
    DEVICE(7),
    STREAM(8),
    ORIGIN(9),
    ON_DEVICE(10),
    ON_HOST(14),
    SELF(18),
    BYTES(19),
    GRID(20),
    BLOCK(26);

    private final int word;

    Field(int word) {
      this.word = word;
    }
  }

  /** One kernel or transfer, by the monotonic clock. */
  record Instance(int row, long startNanos, long endNanos) {}

  private final ByteBuffer header;
  private final int firstSpan;
  private final ByteBuffer rows;
  private final ByteBuffer spans;
  private final ByteBuffer texts;

  /** The probe may be writing. It adds what is referred to first, so that is read last. */
  private TableFile(FileChannel file, int firstSpan) throws IOException {
    this.firstSpan = firstSpan;
    header = part(file, 0, 8 * HEADER_WORDS);
    spans =
        part(file, SPANS_AT + firstSpan * SPAN_WORDS, 8 * SPAN_WORDS * (spanCount() - firstSpan));
    rows = part(file, HEADER_WORDS, 8 * ROW_WORDS * usedNow(file, Header.ROW_COUNT, MAX_ROWS));
    texts = part(file, TEXTS_AT, usedNow(file, Header.TEXT_BYTES, TEXT_BYTES));
  }

  private static int usedNow(FileChannel file, Header count, int most) throws IOException {
    return (int) Math.max(0, Math.min(most, part(file, count.word, 8).getLong(0)));
  }

  private static ByteBuffer part(FileChannel file, int word, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.nativeOrder());
    while (bytes.hasRemaining()) {
      if (file.read(bytes, 8L * word + bytes.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes;
  }

  /** With the spans from that one on. Absent if the probe has only begun to make it. */
  static Optional<TableFile> read(Path path, int firstSpan) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      return file.size() >= 8 * TEXTS_AT + TEXT_BYTES && part(file, 0, 8).getLong(0) > 0
          ? Optional.of(new TableFile(file, firstSpan))
          : Optional.empty();
    }
  }

  long get(Header word) {
    return header.getLong(8 * word.word);
  }

  int spanCount() {
    return (int) Math.max(firstSpan, Math.min(MAX_SPANS, get(Header.SPAN_COUNT)));
  }

  String text(Header word) {
    return textAt(get(word));
  }

  int rowCount() {
    return rows.limit() / (8 * ROW_WORDS);
  }

  long get(int row, Field field) {
    return word(row, field, 0);
  }

  private long word(int row, Field field, int within) {
    return rows.getLong(8 * (row * ROW_WORDS + field.word + within));
  }

  String text(int row, Field field) {
    return textAt(get(row, field));
  }

  /** Unknown unless every call was timed. */
  SpanTimes times(int row, Field field, long calls) {
    return get(row, field) == calls
        ? new SpanTimes(word(row, field, 1), word(row, field, 2), word(row, field, 3))
        : SpanTimes.NONE;
  }

  LaunchShape shape(int row, Field field) {
    long[] ends = IntStream.range(0, 6).mapToLong(i -> Math.max(0, word(row, field, i))).toArray();
    return new LaunchShape(ends[0], ends[1], ends[2], ends[3], ends[4], ends[5]);
  }

  List<Instance> timeline() {
    List<Instance> all = new ArrayList<>();
    for (int at = 0; at < spans.limit(); at += 8 * SPAN_WORDS) {
      long row = spans.getLong(at);
      if (row >= 0 && row < rowCount() && spans.getLong(at + 16) >= spans.getLong(at + 8)) {
        all.add(new Instance((int) row, spans.getLong(at + 8), spans.getLong(at + 16)));
      }
    }
    return all;
  }

  private String textAt(long offset) {
    int start = offset > 0 && offset < texts.limit() ? (int) offset : 0;
    return OsText.terminated(texts, start, texts.limit());
  }
}
