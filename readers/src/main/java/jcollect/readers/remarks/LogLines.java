package jcollect.readers.remarks;

import java.io.IOException;
import jcollect.events.text.TextLines;
import org.jspecify.annotations.Nullable;

/** A build's or job's lines, without the colours and stamps that terminals and CI services add. */
public final class LogLines {
  private static final int TAB_STOP = 8;

  private final TextLines lines;
  private final Line line = new Line();

  public LogLines(TextLines lines) {
    this.lines = lines;
  }

  /** The next line, with no blanks at either end; null after the last. */
  public @Nullable String next() throws IOException {
    return nextInPlace() == null ? null : lines.text(line.start, line.end);
  }

  /** The next line, valid until the next call; null after the last. */
  @Nullable Line nextInPlace() throws IOException {
    if (!lines.advance()) {
      return null;
    }
    lines.dropEscapes();
    byte[] bytes = lines.bytes();
    line.bytes = bytes;
    line.start = lines.start();
    line.end = lines.end();
    if (!lines.wasPlain()) {
      dropInvisibles();
    }
    line.end = line.trimBlanks(line.start, line.end);
    int indent = 0;
    int at = Stamps.skip(line);
    for (; at < line.end && (bytes[at] == ' ' || bytes[at] == '\t'); at++) {
      indent += bytes[at] == ' ' ? 1 : TAB_STOP - indent % TAB_STOP;
    }
    line.start = at;
    line.indent = indent;
    return line;
  }

  /** Whether any of these words stands near the current line, before or after it. */
  boolean isNear(String... words) {
    String near = lines.surroundings();
    for (String word : words) {
      if (near.contains(word)) {
        return true;
      }
    }
    return false;
  }

  /** Removes controls and the byte-order marks of joined files, and makes fixed spaces plain. */
  private void dropInvisibles() {
    byte[] bytes = line.bytes;
    int out = line.start;
    int at = line.start;
    while (at < line.end) {
      int b = bytes[at] & 0xff;
      if (b == 0xc2 && line.at(at + 1) == (byte) 0xa0) {
        bytes[out++] = ' ';
        at += 2;
      } else if (b == 0xef && line.at(at + 1) == (byte) 0xbb && line.at(at + 2) == (byte) 0xbf) {
        at += 3;
      } else if (b < ' ' && b != '\t') {
        at++;
      } else {
        bytes[out++] = bytes[at++];
      }
    }
    line.end = out;
  }
}
