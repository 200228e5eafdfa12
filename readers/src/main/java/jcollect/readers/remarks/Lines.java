package jcollect.readers.remarks;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits a log into lines, without the colours and stamps that terminals and CI services add. */
final class Lines {
  /** The rest of a longer line is dropped. */
  static final int MAX_LINE_BYTES = 1 << 20;

  private static final int FIRST_BUFFER_BYTES = 1 << 16;
  private static final int ESCAPE = 0x1b;
  private static final int BELL = 7;
  private static final int TAB_STOP = 8;

  private final InputStream in;
  private final Line line = new Line();
  private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
  private int position;
  private int limit;
  private boolean afterReturn;
  private boolean dropping;
  private boolean ascii;
  private boolean cut;

  Lines(InputStream in) {
    this.in = in;
  }

  /** The next line, valid until the next call; null at the end. */
  @Nullable Line next() throws IOException {
    int scanned = 0;
    boolean decorated = false;
    while (true) {
      byte[] bytes = buffer;
      int i = position + scanned;
      for (int stop = limit; i < stop; i++) {
        byte b = bytes[i];
        if (b < ' ') {
          if (b == '\n' || b == '\r') {
            break;
          }
          decorated |= b != '\t';
        }
      }
      if (i < limit) {
        int from = position;
        boolean skipped = dropping || (afterReturn && i == from && bytes[i] == '\n');
        afterReturn = bytes[i] == '\r';
        position = i + 1;
        dropping = false;
        if (!skipped) {
          return show(from, i, decorated);
        }
        scanned = 0;
        continue;
      }
      scanned = limit - position;
      if (dropping) {
        position = limit;
        scanned = 0;
      }
      if (scanned == MAX_LINE_BYTES || !fill()) {
        dropping = true;
        cut |= scanned == MAX_LINE_BYTES;
        position = limit;
        return scanned == 0 ? null : show(limit - scanned, limit, decorated);
      }
    }
  }

  /** Whether a line so far has been too long. */
  boolean wasCut() {
    return cut;
  }

  /** True only if the current line is all ASCII. */
  boolean wasAscii() {
    return ascii;
  }

  /** Whether any of these words stands near the current line, before or after it. */
  boolean isNear(String... words) {
    String near = new String(buffer, 0, limit, StandardCharsets.ISO_8859_1);
    return Stream.of(words).anyMatch(near::contains);
  }

  private boolean fill() throws IOException {
    System.arraycopy(buffer, position, buffer, 0, limit - position);
    limit -= position;
    position = 0;
    if (limit == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * limit);
    }
    int count = in.read(buffer, limit, buffer.length - limit);
    limit += Math.max(count, 0);
    return count >= 0;
  }

  private Line show(int from, int to, boolean decorated) {
    ascii = !decorated;
    line.bytes = buffer;
    line.start = from;
    line.end = to;
    if (decorated) {
      line.end = undecorate(from, to);
    }
    line.end = line.trimBlanks(from, line.end);
    line.start = Stamps.skip(line);
    int indent = 0;
    int at = line.start;
    for (; at < line.end && (buffer[at] == ' ' || buffer[at] == '\t'); at++) {
      indent += buffer[at] == ' ' ? 1 : TAB_STOP - indent % TAB_STOP;
    }
    line.start = at;
    line.indent = indent;
    return line;
  }

  /** Removes escapes, controls and byte-order marks in place, and makes fixed spaces plain. */
  private int undecorate(int from, int to) {
    int out = from;
    int at = from;
    while (at < to) {
      int b = buffer[at] & 0xff;
      if (b == ESCAPE) {
        at = afterEscape(at + 1, to);
      } else if (b == 0xc2 && line.at(at + 1) == (byte) 0xa0) {
        buffer[out++] = ' ';
        at += 2;
      } else if (b == 0xef && line.at(at + 1) == (byte) 0xbb && line.at(at + 2) == (byte) 0xbf) {
        at += 3;
      } else if (b < ' ' && b != '\t') {
        at++;
      } else {
        buffer[out++] = buffer[at++];
      }
    }
    return out;
  }

  /** ECMA-48: a control sequence, a command string such as a link, or a short escape. */
  private int afterEscape(int from, int to) {
    int kind = line.at(from);
    int at = from + 1;
    if (kind == '[') {
      while (at < to && buffer[at] >= ' ' && buffer[at] < '@') {
        at++;
      }
      return at + 1;
    }
    if (kind == ']') {
      while (at < to && buffer[at] != BELL && buffer[at] != ESCAPE) {
        at++;
      }
      return at;
    }
    return kind == '(' ? at + 1 : at;
  }
}
