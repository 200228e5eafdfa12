package jcollect.events.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The newer versions of totals that the log already has, and {@link PendingCounts}. Appending them
 * every second would make the file grow by their size times the length of the run. So until the log
 * can afford them, they are written over an earlier checkpoint. Two slots are used in turn, since a
 * kill may tear one.
 */
final class Checkpoint {
  private static final int MAX_BYTES = Chunks.MAX_PAYLOAD_BYTES / 2;

  private final Map<ChunkType, Map<Long, byte[]>> rows = new EnumMap<>(ChunkType.class);
  private List<Encoder> samples = List.of();
  private boolean changed;
  private long sequence;
  private long slotsOffset;
  private int slotBytes;

  /** A checkpoint as it was read. Its rows count as if the log had them at that offset. */
  record Saved(long sequence, long offset, Decoder rows) {
    static Saved read(Decoder payload) {
      return new Saved(payload.amount(), payload.amount(), payload);
    }

    void forEachRow(BiConsumer<ChunkType, Decoder> reader) {
      while (rows.hasMore()) {
        ChunkType type = ChunkType.of(rows.text());
        Decoder row = rows.row();
        if (type != null) {
          reader.accept(type, row);
        }
      }
    }
  }

  void put(ChunkType type, long key, Encoder row) {
    rows.computeIfAbsent(type, unseen -> new LinkedHashMap<>()).put(key, row.toArray());
    changed = true;
  }

  /** Takes the payloads of chunks of samples, in place of those that it had. */
  void putSamples(List<Encoder> payloads) {
    samples = payloads;
    changed |= !payloads.isEmpty();
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  /** Hands over the rows for good. */
  void drain(BiConsumer<ChunkType, Encoder> log) {
    Map<ChunkType, Map<Long, byte[]>> all = new EnumMap<>(rows);
    rows.clear();
    changed &= !samples.isEmpty();
    all.forEach((type, each) -> each.values().forEach(row -> log.accept(type, new Encoder(row))));
  }

  /** All that the rows refer to must be in the file. Returns false if they are too many. */
  boolean save(FileChannel file) throws IOException {
    if (!changed) {
      return true;
    }
    byte[] payload = payload(file.position());
    if (payload.length > MAX_BYTES) {
      return false;
    }
    String tag = ChunkType.CHECKPOINT.tag();
    byte[] chunk = Chunks.encode(tag, payload, slotBytes);
    if (chunk.length > slotBytes) {
      slotBytes = chunk.length + chunk.length / 2 + 64;
      slotsOffset = file.position();
      byte[] blank = Chunks.encode(tag, new byte[0], slotBytes);
      write(file, blank, slotsOffset);
      write(file, blank, slotsOffset + slotBytes);
      file.position(slotsOffset + 2L * slotBytes);
      return save(file);
    }
    write(file, chunk, slotsOffset + sequence++ % 2 * slotBytes);
    changed = false;
    return true;
  }

  private byte[] payload(long offset) {
    Encoder out = new Encoder();
    out.number(sequence);
    out.number(offset);
    rows.forEach(
        (type, each) -> {
          for (byte[] row : each.values()) {
            out.text(type.tag());
            out.row(new Encoder(row));
          }
        });
    for (Encoder payload : samples) {
      out.text(ChunkType.SAMPLES.tag());
      out.row(payload);
    }
    return out.toArray();
  }

  private static void write(FileChannel file, byte[] bytes, long offset) throws IOException {
    ByteBuffer rest = ByteBuffer.wrap(bytes);
    while (rest.hasRemaining()) {
      file.write(rest, offset + rest.position());
    }
  }
}
