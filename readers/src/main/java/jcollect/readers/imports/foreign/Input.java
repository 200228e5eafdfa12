package jcollect.readers.imports.foreign;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import org.jspecify.annotations.Nullable;

/**
 * A file, a pipe or standard input, with any gzip undone, which can be read again and at any
 * position. What is not a plain file is copied to a nameless one, as far as it is asked for.
 */
public final class Input implements AutoCloseable {
  public static final String STANDARD_INPUT = "-";
  private static final int HEAD_BYTES = 1 << 16;
  private static final long FREELY_UNPACKED_BYTES = 64L << 20;
  private static final int MAX_EXPANSION = 300;

  private final String name;
  private final FileChannel channel;
  private final long modifiedMillis;
  private final long storedBytes;
  private final String head;
  private @Nullable InputStream rest;
  private @Nullable Counting packed;
  private boolean cutShort;
  private long excerptBytes = Long.MAX_VALUE;
  private long skippedBytes;

  /** Takes the file's name, or {@link #STANDARD_INPUT}. */
  public Input(String file, Environment environment) throws IOException {
    boolean standard = file.equals(STANDARD_INPUT);
    name = standard ? "standard input" : file;
    boolean regular = !standard && Files.isRegularFile(OsText.path(file));
    modifiedMillis =
        regular ? Files.getLastModifiedTime(OsText.path(file)).toMillis() : Long.MAX_VALUE;
    storedBytes = regular ? Files.size(OsText.path(file)) : 0;
    PushbackInputStream in =
        new PushbackInputStream(standard ? System.in : Files.newInputStream(OsText.path(file)), 2);
    byte[] magic = in.readNBytes(2);
    in.unread(magic);
    boolean gzip = Arrays.equals(magic, new byte[] {0x1f, (byte) 0x8b});
    if (regular && !gzip) {
      in.close();
      channel = FileChannel.open(OsText.path(file));
    } else {
      packed = gzip ? new Counting(in) : null;
      rest = packed != null ? new GZIPInputStream(packed, HEAD_BYTES) : in;
      channel = temporaryFile(environment);
    }
    ByteBuffer first = ByteBuffer.allocate(HEAD_BYTES);
    read(first, 0);
    head = new String(first.array(), 0, first.position(), StandardCharsets.ISO_8859_1);
  }

  private Input(Input whole, int endBytes) {
    name = whole.name;
    channel = whole.channel;
    modifiedMillis = whole.modifiedMillis;
    storedBytes = 0;
    head = whole.head;
    excerptBytes = whole.packed == null ? 2L * endBytes : endBytes;
    skippedBytes = whole.packed == null ? (whole.storedBytes - excerptBytes) & -2 : 0;
  }

  /** The size of the file as it is stored; 0 for a pipe. */
  public long storedBytes() {
    return storedBytes;
  }

  /**
   * So many bytes from each end of a larger file; of a gzipped one, only from its start. It serves
   * for {@link #stream}, and is closed with the whole.
   */
  public Input ends(int bytes) throws IOException {
    copyUpTo(bytes);
    return new Input(this, bytes);
  }

  /** An empty file that is gone once it is closed, or the process ends. */
  static FileChannel temporaryFile(Environment environment) throws IOException {
    String folder =
        environment
            .get("TMPDIR")
            .filter(given -> Files.isDirectory(OsText.path(given)))
            .orElse(System.getProperty("java.io.tmpdir"));
    return FileChannel.open(
        Files.createTempFile(OsText.path(folder), "jprof", ""),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** For messages. */
  public String name() {
    return name;
  }

  /** Up to the first 64 KiB, one character for each byte. */
  public String head() {
    return head;
  }

  /** Whether the head could be text. Ranks that append to one file over NFS leave NULs in it. */
  public boolean isText() {
    return head.indexOf(0) < 0 || isWide() || head.chars().noneMatch(c -> c > 0 && c < 7);
  }

  /** Whether it starts with UTF-16's byte-order mark. */
  public boolean isWide() {
    return head.startsWith("\377\376") || head.startsWith("\376\377");
  }

  /** When the file was last written; {@link Long#MAX_VALUE} for a pipe. */
  public long modifiedMillis() {
    return modifiedMillis;
  }

  public boolean isPipe() {
    return modifiedMillis == Long.MAX_VALUE;
  }

  /** Whether its gzip stream has been seen to stop early. */
  public boolean wasCutShort() {
    return cutShort;
  }

  public long size() throws IOException {
    copyUpTo(Long.MAX_VALUE);
    return channel.size();
  }

  /** Fills the buffer from a position, or as far as the input goes. */
  public void read(ByteBuffer to, long position) throws IOException {
    copyUpTo(position + to.remaining());
    long at = position;
    int count = 0;
    while (to.hasRemaining() && count >= 0) {
      at += count;
      count = channel.read(to, at);
    }
  }

  /** All of it, from the start. It need not be closed. */
  public InputStream stream() {
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        boolean first = position < excerptBytes / 2;
        long left = (first ? excerptBytes / 2 : excerptBytes) - position;
        ByteBuffer to = ByteBuffer.wrap(bytes, offset, (int) Math.min(length, left));
        Input.this.read(to, first ? position : position + skippedBytes);
        int count = to.position() - offset;
        position += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  /** Its lines, from the start. */
  public TextLines lines() {
    return new TextLines(stream(), isWide());
  }

  private synchronized void copyUpTo(long size) throws IOException {
    byte[] block = new byte[rest == null ? 0 : HEAD_BYTES];
    while (rest != null && channel.position() < size) {
      int count = -1;
      try {
        count = rest.read(block);
      } catch (EOFException e) {
        cutShort = true;
      } catch (ZipException e) {
        throw new UserError(
            name + " is damaged", "gzip cannot unpack it: " + e.getMessage(), "copy it again");
      }
      if (count < 0) {
        rest.close();
        rest = null;
      } else if (packed != null
          && channel.position() > FREELY_UNPACKED_BYTES + MAX_EXPANSION * packed.count) {
        throw new UserError(
            "cannot unpack " + name,
            "it grows to over " + MAX_EXPANSION + " times its size, which profiles do not",
            "if you trust it, unpack it with gunzip");
      }
      for (ByteBuffer bytes = ByteBuffer.wrap(block, 0, Math.max(0, count));
          bytes.hasRemaining(); ) {
        channel.write(bytes);
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      if (rest != null) {
        rest.close();
      }
    }
  }

  private static final class Counting extends FilterInputStream {
    long count;

    Counting(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int read = in.read(bytes, offset, length);
      count += Math.max(0, read);
      return read;
    }

    /** GZIPInputStream looks for a further member only if this is positive. */
    @Override
    public int available() {
      return 1;
    }
  }
}
