package jcollect.readers.imports.perfdata;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.perf.RecordDecoder;
import org.jspecify.annotations.Nullable;

/** Passes on a recording's records in the file's order, with those that zstd packed unpacked. */
final class Records implements AutoCloseable {
  private static final int PERF_RECORD_HEADER_TRACING_DATA = 66;
  private static final int PERF_RECORD_AUXTRACE = 71;
  private static final int PERF_RECORD_COMPRESSED = 81;
  private static final int PERF_RECORD_COMPRESSED2 = 83;
  private static final int HEADER_BYTES = 8;
  static final int BUFFER_BYTES = 1 << 20;
  private static final int LARGEST_RECORD_BYTES = 1 << 16;
  private static final long FREELY_UNPACKED_BYTES = 256L << 20;
  private static final int MAX_EXPANSION = 4000;
  private static final int FREELY_UNPACKED_RECORDS = 1 << 22;
  private static final int MAX_RECORDS_PER_BYTE = 4;

  private final Input input;
  private final ByteOrder order;
  private final long end;
  private final Dispatcher dispatcher;
  private @Nullable Unpacker unpacker;
  private long offset;
  private long passed;
  private boolean hasTrace;

  /** Takes where the records start and end. */
  Records(Input input, ByteOrder order, long start, long end, Dispatcher dispatcher) {
    this.input = input;
    this.order = order;
    this.end = end;
    this.dispatcher = dispatcher;
    offset = start;
  }

  /** Throws {@link Damaged} at the first record that is not whole. */
  void readAll() throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    for (boolean more = true; more; ) {
      more = readSome(buffer, BUFFER_BYTES);
    }
  }

  /** Likewise, for about so many bytes. Returns whether there are more. */
  boolean readSome(ByteBuffer buffer, int wanted) throws IOException {
    ByteBuffer bytes = buffer.order(order);
    if (offset < end) {
      if (!fill(bytes, wanted) && !fill(bytes, LARGEST_RECORD_BYTES)) {
        throw new Damaged("it ends within a record");
      }
      long start = offset;
      for (int size = wholeSize(bytes, 0);
          size > 0;
          size = wholeSize(bytes, (int) Math.min(offset - start, bytes.limit()))) {
        offset += accept(bytes, (int) (offset - start), size);
      }
    }
    if (offset > end || (offset == end && unpacker != null && unpacker.unpacked.position() > 0)) {
      throw new Damaged("it ends within a record");
    }
    return offset < end;
  }

  /** Returns whether it then starts with a whole record. */
  private boolean fill(ByteBuffer bytes, int wanted) throws IOException {
    input.read(bytes.clear().limit((int) Math.min(wanted, end - offset)), offset);
    return wholeSize(bytes.flip(), 0) > 0;
  }

  /** How much it has passed on, unpacked. */
  long bytesPassed() {
    return passed;
  }

  /** Says what ended the reading. Takes what to call the file, and what is then missing. */
  Diagnostic stoppedBy(RuntimeException damage, String file, String missing) {
    return Diagnostic.partial(
        file
            + " cannot be read beyond byte "
            + Math.min(offset, end)
            + ", or a little before: "
            + (damage instanceof Damaged
                ? damage.getMessage()
                : "a record's fields run past its end")
            + ". The rest of "
            + missing
            + " is missing.");
  }

  /** Whether it holds a hardware trace, such as Intel PT or Arm SPE. */
  boolean hasTrace() {
    return hasTrace;
  }

  /** The size of the record there; 0 if the buffer has only part of it. */
  private static int wholeSize(ByteBuffer bytes, int at) {
    int left = bytes.limit() - at;
    int size = left < HEADER_BYTES ? Integer.MAX_VALUE : RecordDecoder.size(bytes, at);
    if (size < HEADER_BYTES) {
      throw new Damaged("a record has an impossible size");
    }
    return size <= left ? size : 0;
  }

  /** Returns how far on the next record starts: two kinds have more behind them than their size. */
  private long accept(ByteBuffer bytes, int at, int size) {
    long trailing = 0;
    int type = bytes.getInt(at);
    switch (type) {
      case PERF_RECORD_COMPRESSED -> unpack(bytes.slice(at + HEADER_BYTES, size - HEADER_BYTES));
      case PERF_RECORD_COMPRESSED2 ->
          unpack(bytes.slice(at + 16, (int) Objects.checkIndex(bytes.getLong(at + 8), size - 15L)));
      case PERF_RECORD_HEADER_TRACING_DATA ->
          trailing = (Integer.toUnsignedLong(bytes.getInt(at + 8)) + 7) & -8;
      case PERF_RECORD_AUXTRACE -> {
        trailing = Objects.checkIndex(bytes.getLong(at + 8), 1L << 60);
        hasTrace = true;
      }
      default -> {
        dispatcher.record(bytes, at, type, size);
        passed += size;
      }
    }
    return size + trailing;
  }

  private void unpack(ByteBuffer packed) {
    try {
      if (unpacker == null) {
        unpacker = new Unpacker();
      }
      unpacker.accept(packed);
    } catch (ZstdException e) {
      throw new Damaged("zstd cannot unpack a record");
    } catch (LinkageError e) {
      throw new UserError(
          "cannot unpack " + input.name(),
          "zstd's native library does not load here",
          "set JCOLLECT_JAVA_OPTIONS=-Djava.io.tmpdir=FOLDER to a folder that is not mounted"
              + " noexec");
    }
  }

  @Override
  public void close() {
    if (unpacker != null) {
      unpacker.context.close();
    }
  }

  /**
   * All packed records are one zstd stream, which perf cuts without regard to the records within.
   */
  private final class Unpacker {
    final ZstdDecompressCtx context = new ZstdDecompressCtx();
    final ByteBuffer unpacked = ByteBuffer.allocateDirect(4 * LARGEST_RECORD_BYTES).order(order);
    final ByteBuffer packed = ByteBuffer.allocateDirect(1 << 16);
    long bytesLeft = FREELY_UNPACKED_BYTES;
    long recordsLeft = FREELY_UNPACKED_RECORDS;

    void accept(ByteBuffer piece) {
      packed.clear().put(piece).flip();
      bytesLeft += (long) MAX_EXPANSION * packed.remaining();
      recordsLeft += (long) MAX_RECORDS_PER_BYTE * packed.remaining();
      boolean filled = false;
      while (packed.hasRemaining() || filled) {
        context.decompressDirectByteBufferStream(unpacked, packed);
        filled = !unpacked.hasRemaining();
        unpacked.flip();
        int at = 0;
        for (int size = wholeSize(unpacked, 0); size > 0; size = wholeSize(unpacked, at)) {
          dispatcher.record(unpacked, at, unpacked.getInt(at), size);
          at += size;
          recordsLeft--;
        }
        unpacked.position(at).compact();
        bytesLeft -= at;
        passed += at;
        if (bytesLeft < 0 || recordsLeft < 0) {
          throw new UserError(
              "cannot unpack " + input.name(),
              "it grows to over "
                  + MAX_EXPANSION
                  + " times its size, or "
                  + MAX_RECORDS_PER_BYTE
                  + " records for each byte, which recordings do not",
              "if you trust it, unpack it with perf inject -i FILE -o OTHER");
        }
      }
    }
  }
}
