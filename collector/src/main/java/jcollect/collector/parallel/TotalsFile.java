package jcollect.collector.parallel;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.events.base.OsText;
import jcollect.events.profile.SpanSite;

/**
 * One thread's file as it stood at one moment: {@code TotalsFile} in totals.h.
 *
 * @param createdNanos like every time here, by CLOCK_MONOTONIC
 */
record TotalsFile(
    int pid,
    int tid,
    long createdNanos,
    long processBeganNanos,
    long missed,
    long unmarkedThreads,
    String program,
    List<Entry> entries) {
  private static final int PROGRAM_AT = 64;
  private static final int HEADER_BYTES = 4096;
  private static final int AMOUNTS = 11;
  private static final int AMOUNTS_AT = 8;
  private static final int NAME_AT = 8 * (AMOUNTS_AT + AMOUNTS);
  private static final int ENTRY_BYTES = NAME_AT + 32;

  /** In the order of {@code Kind} in totals.h. */
  private static final List<SpanSite.Kind> KINDS =
      List.of(
          SpanSite.Kind.RUNTIME,
          SpanSite.Kind.TEAM,
          SpanSite.Kind.MEMBER,
          SpanSite.Kind.WAIT,
          SpanSite.Kind.RANK,
          SpanSite.Kind.CALL,
          SpanSite.Kind.SIZE,
          SpanSite.Kind.PEER,
          SpanSite.Kind.IN_MPI);

  /**
   * {@code Row} in totals.h. Unless {@code since} is 0, amount {@code running} is growing.
   * Estimated amounts may be negative.
   */
  record Entry(
      SpanSite.Kind kind,
      long place,
      long index,
      long count,
      long since,
      int running,
      long untimedSince,
      int untimed,
      List<Long> amounts,
      String name) {}

  /** Empty while its thread is still making it. */
  static Optional<TotalsFile> read(Path path) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.nativeOrder());
    if (bytes.limit() < HEADER_BYTES || bytes.getLong(0) == 0) {
      return Optional.empty();
    }

    List<Entry> entries = new ArrayList<>();
    for (int at = HEADER_BYTES;
        entries.size() < bytes.getLong(40) && at + ENTRY_BYTES <= bytes.limit();
        at += ENTRY_BYTES) {
      List<Long> amounts = new ArrayList<>();
      for (int i = 0; i < AMOUNTS; i++) {
        amounts.add(bytes.getLong(at + 8 * (AMOUNTS_AT + i)));
      }
      // The program can write anywhere in its own memory, so nothing here is trusted as an index.
      entries.add(
          new Entry(
              KINDS.get(Math.floorMod(bytes.getLong(at), KINDS.size())),
              bytes.getLong(at + 8),
              bytes.getLong(at + 16),
              Math.max(0, bytes.getLong(at + 24)),
              bytes.getLong(at + 32),
              Math.floorMod(bytes.getLong(at + 40), AMOUNTS),
              bytes.getLong(at + 48),
              Math.floorMod(bytes.getLong(at + 56), AMOUNTS),
              amounts,
              OsText.terminated(bytes, at + NAME_AT, at + ENTRY_BYTES)));
    }
    return Optional.of(
        new TotalsFile(
            (int) bytes.getLong(8),
            (int) bytes.getLong(16),
            bytes.getLong(24),
            bytes.getLong(32),
            bytes.getLong(48),
            bytes.getLong(56),
            OsText.terminated(bytes, PROGRAM_AT, HEADER_BYTES),
            entries));
  }
}
