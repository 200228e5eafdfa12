package jcollect.readers.imports.foreign;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.zip.ZipException;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.text.GzipStream;
import jcollect.events.text.TextLines;
import jcollect.events.text.Utf8;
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
  private final boolean gzip;
  private @Nullable InputStream rest;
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
    gzip = new String(magic, StandardCharsets.ISO_8859_1).equals(GzipStream.MAGIC);
    if (regular && !gzip) {
      in.close();
      channel = FileChannel.open(OsText.path(file));
    } else {
      rest =
          gzip ? new GzipStream(in, packed -> FREELY_UNPACKED_BYTES + MAX_EXPANSION * packed) : in;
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
    gzip = whole.gzip;
    excerptBytes = gzip ? endBytes : 2L * endBytes;
    skippedBytes = gzip ? 0 : (whole.storedBytes - excerptBytes) & -2;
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

  /** The head as UTF-8, if it is text; still one character for each byte. */
  public String textHead() {
    InputStream bytes = new ByteArrayInputStream(head.getBytes(StandardCharsets.ISO_8859_1));
    try {
      return new String(Utf8.of(bytes).readAllBytes(), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the head could be text. Ranks that append to one file over NFS leave NULs in it. */
  public boolean isText() {
    String text = head.indexOf(0) < 0 ? head : textHead();
    return text.indexOf(0) < 0 || text.chars().noneMatch(c -> c > 0 && c < 7);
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

  /** Its text as UTF-8, from the start. It need not be closed. */
  public InputStream text() throws IOException {
    return Utf8.of(stream());
  }

  /** Its lines, from the start. */
  public TextLines lines() throws IOException {
    return new TextLines(text());
  }

  private synchronized void copyUpTo(long size) throws IOException {
    byte[] block = new byte[rest == null ? 0 : HEAD_BYTES];
    while (rest != null && channel.position() < size) {
      int count = -1;
      try {
        count = rest.read(block);
      } catch (EOFException e) {
        cutShort = true;
      } catch (GzipStream.TooLarge e) {
        throw new UserError(
            "cannot unpack " + name,
            "it grows to over " + MAX_EXPANSION + " times its size, which profiles do not",
            "if you trust it, unpack it with gunzip");
      } catch (ZipException e) {
        throw new UserError(
            name + " is damaged", "gzip cannot unpack it: " + e.getMessage(), "copy it again");
      }
      if (count < 0) {
        rest.close();
        rest = null;
      }
      Channels.newOutputStream(channel).write(block, 0, Math.max(0, count));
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
}
