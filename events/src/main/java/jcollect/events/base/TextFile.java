package jcollect.events.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads small text files as editors on any system save them. */
public final class TextFile {
  private static final char BYTE_ORDER_MARK = 0xfeff;

  private TextFile() {}

  /** The text, with no byte-order mark, and with every line ended by a plain line feed. */
  public static String read(Path file, int maxBytes) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(maxBytes + 1);
    }
    if (bytes.length > maxBytes) {
      throw new IOException("it is over the limit of " + maxBytes + " bytes");
    }
    String text = decode(bytes).replace("\r\n", "\n").replace('\r', '\n');
    return text.replace(String.valueOf(BYTE_ORDER_MARK), "");
  }

  private static String decode(byte[] bytes) {
    if (bytes.length >= 2) {
      // UTF-16 shows in its byte-order mark, or in the zero half of a first, ASCII character.
      if ((bytes[0] == (byte) 0xff && bytes[1] == (byte) 0xfe)
          || (bytes[0] != 0 && bytes[1] == 0)) {
        return new String(bytes, StandardCharsets.UTF_16LE);
      }
      if ((bytes[0] == (byte) 0xfe && bytes[1] == (byte) 0xff)
          || (bytes[0] == 0 && bytes[1] != 0)) {
        return new String(bytes, StandardCharsets.UTF_16BE);
      }
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUtf8) {
      return new String(bytes, Charset.forName("windows-1252"));
    }
  }
}
