package jcollect.analysis.export;

import java.io.FilterWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.HexFormat;

/** Escapes, in JSON, the characters beyond ASCII that could steer a terminal. */
final class EscapingWriter extends FilterWriter {
  EscapingWriter(Writer out) {
    super(out);
  }

  private static boolean isUnsafe(int c) {
    return c > '~' && (Character.isISOControl(c) || Character.getType(c) == Character.FORMAT);
  }

  @Override
  public void write(int c) throws IOException {
    if (isUnsafe(c)) {
      out.write("\\u" + HexFormat.of().toHexDigits((char) c));
    } else {
      out.write(c);
    }
  }

  @Override
  public void write(char[] chars, int offset, int length) throws IOException {
    write(new String(chars, offset, length), 0, length);
  }

  @Override
  public void write(String text, int offset, int length) throws IOException {
    int done = offset;
    for (int at = offset; at < offset + length; at++) {
      if (isUnsafe(text.charAt(at))) {
        out.write(text, done, at - done);
        write(text.charAt(at));
        done = at + 1;
      }
    }
    out.write(text, done, offset + length - done);
  }
}
