package jcollect.readers.binary.elf;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Expands compressed sections. Debug sections go outside the Java heap. */
final class Inflation {
  private static final int ELFCOMPRESS_ZLIB = 1;
  private static final int ELFCOMPRESS_ZSTD = 2;
  private static final int ZLIB_MAGIC = 0x42494c5a;
  private static final int CHUNK_BYTES = 1 << 18;

  /** Deflate can do no better, and real debug sections stay far below it with zstd too. */
  private static final long MAX_RATIO = 1032;

  /** Larger sections go to a file, whose pages the kernel can take back. */
  private static final int MAX_MEMORY_BYTES = 32 << 20;

  private static final int MAX_XZ_BYTES = 128 << 20;

  private Inflation() {}

  /** A section with SHF_COMPRESSED. */
  static Arriving standard(String name, Cursor in, int wordSize, boolean aside) {
    int method = (int) in.unsigned(wordSize);
    long size = in.unsigned(wordSize);
    in.skip(wordSize);
    return expand(name, in, method, size, aside);
  }

  /** A {@code .zdebug} section. */
  static Arriving gnu(String name, Cursor in, boolean aside) {
    if (in.s32() != ZLIB_MAGIC) {
      throw in.malformed("no ZLIB header");
    }
    return expand(name, in, ELFCOMPRESS_ZLIB, Long.reverseBytes(in.u64()), aside);
  }

  /** MiniDebugInfo, which is small and does not state its size. */
  static ByteBuffer xz(String name, Cursor in) {
    try (InputStream stream = new XZInputStream(new Copying(in), MAX_XZ_BYTES >> 10)) {
      byte[] bytes = stream.readNBytes(MAX_XZ_BYTES);
      if (stream.read() >= 0) {
        throw new Malformed(name + " expands to more than 128 MiB");
      }
      return ByteBuffer.wrap(bytes);
    } catch (IOException e) {
      throw new Malformed(name + " does not expand: " + e.getMessage());
    }
  }

  /** With {@code aside}, another thread does it if the section is large. */
  private static Arriving expand(String name, Cursor in, int method, long size, boolean aside) {
    if (method != ELFCOMPRESS_ZLIB && method != ELFCOMPRESS_ZSTD) {
      throw new Malformed(name + " is compressed by the unknown method " + method);
    }
    if (size < 0 || size > Integer.MAX_VALUE || size > MAX_RATIO * in.remaining() + CHUNK_BYTES) {
      throw new Malformed(name + " claims to expand to " + Long.toUnsignedString(size) + " bytes");
    }
    FileChannel scratch = size > MAX_MEMORY_BYTES ? scratchFile(size) : null;
    ByteBuffer out = room(name, scratch, size);
    Arriving arriving = new Arriving(new Cursor(name, out));
    Runnable work = () -> fill(name, in, method, scratch, out, arriving);
    if (aside && size > MAX_MEMORY_BYTES) {
      Thread thread = new Thread(work, "inflation");
      thread.setDaemon(true);
      thread.start();
    } else {
      work.run();
    }
    return arriving;
  }

  private static ByteBuffer room(String name, @Nullable FileChannel scratch, long size) {
    try {
      return scratch == null
          ? ByteBuffer.allocateDirect((int) size)
          : scratch.map(FileChannel.MapMode.READ_WRITE, 0, size);
    } catch (OutOfMemoryError | IOException e) {
      IOUtils.closeQuietly(scratch);
      throw noRoom(name);
    }
  }

  private static Malformed noRoom(String name) {
    return new Malformed(
        "neither memory nor the temporary folder has room to expand " + name,
        "free space in " + System.getProperty("java.io.tmpdir"));
  }

  /** A file is written, since a full disk would be a fault in its mapping. */
  private static void fill(
      String name,
      Cursor in,
      int method,
      @Nullable FileChannel scratch,
      ByteBuffer out,
      Arriving arriving) {
    Malformed failure = new Malformed(name + " changed while it was expanded");
    try (scratch;
        InputStream stream =
            method == ELFCOMPRESS_ZLIB ? new Zlib(new Copying(in)) : Zstd.open(new Copying(in))) {
      Sink sink = scratch == null ? out::put : Channels.newOutputStream(scratch)::write;
      copy(stream, sink, out.capacity(), arriving);
      MappedFaults.deliver();
      failure = null;
    } catch (OutOfMemoryError e) {
      failure = noRoom(name);
    } catch (IOException | InternalError e) {
      failure = new Malformed(name + " does not expand: " + e.getMessage());
    } catch (LinkageError e) {
      failure =
          new Malformed(
              name + " needs the zstd library, which does not load: " + e.getMessage(),
              "compress it with zlib instead");
    } finally {
      arriving.end(failure);
    }
  }

  private static void copy(InputStream in, Sink out, long size, Arriving arriving)
      throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    long left = size;
    for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
      left -= count;
      if (left < 0) {
        throw new IOException("it is longer than its header says");
      }
      out.write(chunk, 0, count);
      arriving.add(count);
    }
    if (left > 0) {
      throw new IOException("it is shorter than its header says");
    }
  }

  /** A file with no name; null unless it would leave the measured program ample space. */
  private static @Nullable FileChannel scratchFile(long size) {
    try {
      Path folder = Path.of(System.getProperty("java.io.tmpdir"));
      if (folder.toFile().getUsableSpace() < 10 * size) {
        return null;
      }
      // On Unix, DELETE_ON_CLOSE unlinks the file at once.
      return FileChannel.open(
          Files.createTempFile(folder, "jcollect", ".dwarf"), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException | InvalidPathException unusable) {
      return null;
    }
  }

  private interface Sink {
    void write(byte[] bytes, int offset, int length) throws IOException;
  }

  /** The usual stream, with a larger input buffer than its 512 bytes. */
  private static final class Zlib extends InflaterInputStream {
    Zlib(InputStream in) {
      super(in);
      buf = new byte[CHUNK_BYTES];
    }
  }

  /** A class of its own, so that zstd's classes load only for files that need them. */
  private static final class Zstd {
    static InputStream open(InputStream in) throws IOException {
      return new ZstdInputStreamNoFinalizer(in);
    }
  }

  /** Keeps mapped memory away from native code; see {@link Image}. */
  private static final class Copying extends InputStream {
    private final Cursor in;

    Copying(Cursor in) {
      this.in = in;
    }

    @Override
    public int read() {
      return in.hasMore() ? in.u8() : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      if (!in.hasMore()) {
        return -1;
      }
      int count = Math.min(length, in.remaining());
      System.arraycopy(in.bytes(count), 0, into, offset, count);
      return count;
    }
  }
}
