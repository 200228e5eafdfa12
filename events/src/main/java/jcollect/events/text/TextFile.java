package jcollect.events.text;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import jcollect.events.base.OsText;

/** Reads a small file that a person wrote, whole. */
public final class TextFile {
  private TextFile() {}

  /**
   * The text, with no byte-order marks, and with plain line feeds. It may be in any encoding that
   * docs/events.md lists for definitions.
   */
  public static String read(Path file, int maxBytes) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(maxBytes + 1);
    }
    StringBuilder text = new StringBuilder();
    try (InputStream in = Utf8.of(new ByteArrayInputStream(bytes), unmarked(bytes))) {
      TextLines lines = new TextLines(in);
      for (String line = lines.next(); line != null; line = lines.next()) {
        text.append(lines.wasPlain() ? line : withWindows1252(line));
        text.append(lines.wasUnended() ? "" : "\n");
      }
      if (bytes.length > maxBytes || lines.cut().isPresent()) {
        throw new IOException("it is over the limit of " + maxBytes + " bytes");
      }
    }
    return text.toString().replace("\ufeff", "");
  }

  /** RFC 4627, section 3: UTF-16 shows in the zero half of a first character that is ASCII. */
  private static Charset unmarked(byte[] bytes) {
    if (bytes.length < 2 || (bytes[0] == 0) == (bytes[1] == 0)) {
      return StandardCharsets.UTF_8;
    }
    return bytes[0] == 0 ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
  }

  /** Gives each byte that was not UTF-8 its meaning in Windows-1252. */
  private static String withWindows1252(String line) {
    Charset windows = Charset.forName("windows-1252");
    StringBuilder text = new StringBuilder();
    for (int c : line.codePoints().toArray()) {
      text.append(
          OsText.isEscapedByte(c)
              ? new String(new byte[] {(byte) c}, windows)
              : Character.toString(c));
    }
    return text.toString();
  }
}
