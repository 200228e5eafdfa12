package jcollect.events.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32C;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import jcollect.events.base.UserError;
import org.jspecify.annotations.Nullable;

/** The framing of the file: a header, then typed, checked, deflated chunks. */
final class Chunks {
  static final int VERSION = 1;
  static final int MAX_PAYLOAD_BYTES = 64 << 20;

  private static final byte[] MAGIC = {(byte) 0x89, 'J', 'P', 'R', 'O', 'F', '\r', '\n'};
  private static final int FILE_HEADER_BYTES = MAGIC.length + 4;
  private static final int CHUNK_HEADER_BYTES = 20;
  private static final int CHECKED_HEADER_BYTES = 16;

  private Chunks() {}

  static void writeFileHeader(OutputStream out) throws IOException {
    out.write(little(new byte[FILE_HEADER_BYTES]).put(MAGIC).putInt(VERSION).array());
  }

  static boolean startsWithMagic(InputStream in) throws IOException {
    return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
  }

  static void write(OutputStream out, String tag, byte[] payload) throws IOException {
    out.write(encode(tag, payload, 0));
  }

  /** A whole chunk, with zeros after its deflated payload if it would have fewer bytes. */
  static byte[] encode(String tag, byte[] payload, int leastBytes) {
    Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
    deflater.setInput(payload);
    deflater.finish();
    int mostBytes = CHUNK_HEADER_BYTES + payload.length + payload.length / 100 + 64;
    byte[] chunk = new byte[Math.max(leastBytes, mostBytes)];
    int stored = deflater.deflate(chunk, CHUNK_HEADER_BYTES, chunk.length - CHUNK_HEADER_BYTES);
    deflater.end();
    stored = Math.max(stored, leastBytes - CHUNK_HEADER_BYTES);
    ByteBuffer header = little(chunk).put(tag.getBytes(StandardCharsets.US_ASCII));
    header.putInt(stored).putInt(payload.length).putInt(crc(chunk, CHUNK_HEADER_BYTES, stored));
    // The header has its own check, or a damaged length would pass for a torn tail.
    header.putInt(crc(chunk, 0, CHECKED_HEADER_BYTES));
    return Arrays.copyOf(chunk, CHUNK_HEADER_BYTES + stored);
  }

  private static int crc(byte[] bytes, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }

  private static ByteBuffer little(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** A chunk that passed its checks. */
  record Chunk(String tag, Decoder payload) {}

  /** Reads chunks in order. */
  static final class Input {
    private final InputStream in;
    private long chunkOffset;
    private long nextOffset = FILE_HEADER_BYTES;

    Input(InputStream in, String name) throws IOException {
      this.in = in;
      byte[] header = in.readNBytes(FILE_HEADER_BYTES);
      if (header.length < FILE_HEADER_BYTES
          || !Arrays.equals(header, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
        throw NotAProfile.explain(name, header);
      }
      int version = little(header).getInt(MAGIC.length);
      if (version != VERSION) {
        throw newerFormat(name, "its format is version " + Integer.toUnsignedString(version));
      }
    }

    /** Where the chunk last asked for starts. */
    long offset() {
      return chunkOffset;
    }

    /** Where it ends. */
    long endOffset() {
      return nextOffset;
    }

    /** The next chunk, or null at the end of the file or at a chunk that was never finished. */
    @Nullable Chunk next() throws IOException {
      chunkOffset = nextOffset;
      byte[] bytes = in.readNBytes(CHUNK_HEADER_BYTES);
      if (bytes.length < CHUNK_HEADER_BYTES) {
        return null;
      }
      ByteBuffer header = little(bytes);
      if (header.getInt(CHECKED_HEADER_BYTES) != crc(bytes, 0, CHECKED_HEADER_BYTES)) {
        if (isZero(bytes) && restIsZero()) {
          return null; // What a file system leaves when the machine dies during a write.
        }
        throw new Damage("a chunk's header fails its checksum");
      }
      int stored = header.getInt(4);
      int size = header.getInt(8);
      if (size < 0 || size > MAX_PAYLOAD_BYTES || stored < 0 || stored > 2 * MAX_PAYLOAD_BYTES) {
        throw new Damage("a chunk is over the limit of 64 MiB");
      }
      byte[] deflated = in.readNBytes(stored);
      if (deflated.length < stored) {
        return null;
      }
      String tag = new String(bytes, 0, 4, StandardCharsets.ISO_8859_1);
      boolean torn = header.getInt(12) != crc(deflated, 0, stored);
      if (torn && !tag.equals(ChunkType.CHECKPOINT.tag())) { // Those are written over.
        throw new Damage("a chunk fails its checksum");
      }
      nextOffset += CHUNK_HEADER_BYTES + stored;
      return new Chunk(tag, new Decoder(torn || size == 0 ? new byte[0] : inflate(deflated, size)));
    }

    private boolean restIsZero() throws IOException {
      byte[] block;
      do {
        block = in.readNBytes(1 << 16);
      } while (block.length > 0 && isZero(block));
      return block.length == 0;
    }

    private static boolean isZero(byte[] bytes) {
      return Arrays.equals(bytes, new byte[bytes.length]);
    }

    private static byte[] inflate(byte[] deflated, int size) {
      Inflater inflater = new Inflater(true);
      try {
        inflater.setInput(deflated);
        byte[] payload = new byte[size];
        if (inflater.inflate(payload) != size) {
          throw new Damage("a chunk is shorter than its header says");
        }
        return payload;
      } catch (DataFormatException e) {
        throw new Damage("a chunk does not inflate");
      } finally {
        inflater.end();
      }
    }
  }

  static UserError newerFormat(String name, String observed) {
    return new UserError(
        name + " comes from a newer jcollect, or is damaged",
        observed + ", and this jprof reads format version " + VERSION,
        "read it with the jprof that came with the jcollect that recorded it");
  }
}
