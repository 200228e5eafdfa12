package jcollect.events.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Lossless text for arguments, variables and paths, which on Linux are bytes in no set encoding.
 *
 * <p>Valid UTF-8 decodes as usual, and any other byte b becomes the lone surrogate U+DC00 + b. The
 * JDK's own conversions depend on the locale and lose such bytes, so names cross only here.
 */
public final class OsText {
  private static final int ESCAPE = 0xdc00;
  private static final Path PROCESS_FOLDER = Path.of("/proc/self/cwd");
  private static final boolean LINUX = "Linux".equals(System.getProperty("os.name"));

  private OsText() {}

  public static String decode(byte[] bytes) {
    return decode(bytes, 0, bytes.length);
  }

  public static String decode(byte[] bytes, int offset, int length) {
    String plain = new String(bytes, offset, length, UTF_8);
    if (plain.indexOf(0xfffd) < 0) {
      return plain;
    }
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
    CharBuffer out = CharBuffer.allocate(length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (ESCAPE + (in.get() & 0xff)));
    }
    return out.flip().toString();
  }

  /** A C string: the text from an index up to a NUL, or up to the limit. */
  public static String terminated(ByteBuffer bytes, int from, int limit) {
    int end = from;
    while (end < limit && bytes.get(end) != 0) {
      end++;
    }
    byte[] text = new byte[end - from];
    bytes.get(from, text);
    return decode(text);
  }

  public static byte[] encode(String text) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(text.length());
    int done = 0;
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      if (isEscapedByte(text.codePointAt(i))) {
        out.writeBytes(text.substring(done, i).getBytes(UTF_8));
        out.write(text.charAt(i) - ESCAPE);
        done = i + 1;
      }
    }
    out.writeBytes(text.substring(done).getBytes(UTF_8));
    return out.toByteArray();
  }

  /** Whether a code point stands for a byte that was not UTF-8; the byte is its low eight bits. */
  public static boolean isEscapedByte(int codePoint) {
    return codePoint >= ESCAPE + 0x80 && codePoint <= ESCAPE + 0xff;
  }

  /** Splits NUL-terminated strings, as {@code /proc} gives arguments and environments. */
  public static List<String> splitAtNuls(byte[] bytes) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == 0) {
        parts.add(decode(bytes, start, i - start));
        start = i + 1;
      }
    }
    return parts;
  }

  /** The absolute path with exactly this name's bytes. */
  public static Path path(String name) {
    if (!LINUX) {
      return Path.of(name).toAbsolutePath();
    }
    String absolute = name.startsWith("/") ? name : workingFolder() + "/" + name;
    if (isPlain(absolute)) {
      return Path.of(absolute);
    }
    // A file URI is the one way into a Path that does not pass through the locale's charset.
    StringBuilder uri = new StringBuilder("file://");
    for (byte b : encode(absolute.replace('\0', '?').replaceAll("/+", "/"))) {
      uri.append(b == '/' ? "/" : "%" + HexFormat.of().toHexDigits(b));
    }
    return Path.of(URI.create(uri.toString()));
  }

  /**
   * The inverse of {@link #path}, for an absolute path. Its separator is a slash, on Windows too.
   */
  public static String name(Path path) {
    String plain = path.toString();
    if (!LINUX || isPlain(plain)) {
      return plain.replace(File.separatorChar, '/');
    }
    String uri = path.toUri().getRawPath();
    int end = uri.endsWith("/") ? uri.length() - 1 : uri.length();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int at = 0;
    while (at < end) {
      boolean escaped = uri.charAt(at) == '%';
      out.write(escaped ? HexFormat.fromHexDigits(uri, at + 1, at + 3) : uri.charAt(at));
      at += escaped ? 3 : 1;
    }
    return decode(out.toByteArray());
  }

  /** What follows the last slash. */
  public static String baseName(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  public static String workingFolder() {
    try {
      return name(Files.readSymbolicLink(PROCESS_FOLDER));
    } catch (IOException noProc) {
      return Path.of("").toAbsolutePath().toString();
    }
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == 0 || c > 126 || c == '?') {
        return false;
      }
    }
    return true;
  }
}
