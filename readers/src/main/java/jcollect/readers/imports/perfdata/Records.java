package jcollect.readers.imports.perfdata;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import jcollect.events.base.UserError;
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
  private static final int BUFFER_BYTES = 1 << 20;
  private static final long FREELY_UNPACKED_BYTES = 256L << 20;
  private static final int MAX_EXPANSION = 4000;
  private static final int FREELY_UNPACKED_RECORDS = 1 << 22;
  private static final int MAX_RECORDS_PER_BYTE = 4;

  private final Input input;
  private final Container container;
  private final Dispatcher dispatcher;
  private @Nullable Unpacker unpacker;
  private long offset;
  private boolean hasTrace;

  Records(Input input, Container container, Dispatcher dispatcher) {
    this.input = input;
    this.container = container;
    this.dispatcher = dispatcher;
    offset = container.recordsStart;
  }

  /** Throws {@link Damaged} at the first record that is not whole. */
  void readAll() throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES).order(container.order);
    while (offset < container.recordsEnd) {
      input.read(
          bytes.clear().limit((int) Math.min(BUFFER_BYTES, container.recordsEnd - offset)), offset);
      bytes.flip();
      if (wholeSize(bytes, 0) == 0) {
        throw new Damaged("it ends within a record");
      }
      long start = offset;
      for (int size = wholeSize(bytes, 0);
          size > 0;
          size = wholeSize(bytes, (int) Math.min(offset - start, bytes.limit()))) {
        offset += accept(bytes, (int) (offset - start), size);
      }
    }
    if (offset > container.recordsEnd || (unpacker != null && unpacker.unpacked.position() > 0)) {
      throw new Damaged("it ends within a record");
    }
  }

  /** Where in the file the record being read starts. */
  long offset() {
    return Math.min(offset, container.recordsEnd);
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
      default -> dispatcher.record(bytes, at, type, size);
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
    final ByteBuffer unpacked = ByteBuffer.allocateDirect(BUFFER_BYTES).order(container.order);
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
