package jcollect.events.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import jcollect.events.base.OsText;
import jcollect.events.profile.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Splits text into lines, in bounded memory. LF, CR, and any run of CRs before an LF each end one.
 *
 * <p>{@link #next} gives a line as a string. Readers that pass over most of a large log call {@link
 * #advance} instead, and look at the line's bytes where they lie.
 */
public final class TextLines {
  /** The rest of a longer line is dropped. */
  public static final int MAX_LINE_BYTES = 1 << 20;

  private static final int BLOCK_BYTES = 1 << 16;
  private static final int ESCAPE = 0x1b;
  private static final int BELL = 7;

  private final InputStream in;

  /** Holds the current line from start to end, and unread bytes from position to limit. */
  private byte[] buffer = new byte[BLOCK_BYTES];

  private int start;
  private int end;
  private int position;
  private int limit;
  private long number;
  private long firstCut;
  private long pendingBlankLines;
  private boolean afterReturn;
  private boolean unended;
  private boolean plain;

  /** Takes what {@link Utf8#of} gives. */
  public TextLines(InputStream utf8) {
    in = utf8;
  }

  /** The next line, without its ending; null after the last. */
  public @Nullable String next() throws IOException {
    return advance() ? text(start, end) : null;
  }

  /** Moves to the next line; false after the last. */
  public boolean advance() throws IOException {
    if (afterReturn) {
      finishEnding();
    }
    plain = true;
    if (pendingBlankLines > 0) {
      pendingBlankLines--;
      start = position;
      end = position;
      number++;
      return true;
    }
    int length = scan(0);
    while (position + length == limit) {
      length = cutToLimit(length);
      limit = position + length;
      if (!fill()) {
        break;
      }
      length = scan(length);
    }
    int stop = position + length;
    if (stop == limit && length == 0) {
      return false;
    }
    start = position;
    end = start + cutToLimit(length);
    unended = stop == limit;
    afterReturn = !unended && buffer[stop] == '\r';
    position = unended ? stop : stop + 1;
    number++;
    return true;
  }

  /** The length of the line at the position, as far as the buffer goes. */
  private int scan(int knownLength) {
    byte[] bytes = buffer;
    int at = position + knownLength;
    for (int stop = limit; at < stop; at++) {
      byte b = bytes[at];
      if (b < ' ') {
        if (b == '\n' || b == '\r') {
          break;
        }
        plain &= b == '\t';
      }
    }
    return at - position;
  }

  private int cutToLimit(int length) {
    if (length > MAX_LINE_BYTES && firstCut == 0) {
      firstCut = number + 1;
    }
    return Math.min(length, MAX_LINE_BYTES);
  }

  /** Further CRs belong to the same ending if an LF follows them, and else end blank lines. */
  private void finishEnding() throws IOException {
    afterReturn = false;
    while ((position < limit || fill()) && buffer[position] == '\r') {
      position++;
      pendingBlankLines++;
    }
    if (position < limit && buffer[position] == '\n') {
      position++;
      pendingBlankLines = 0;
    }
  }

  private boolean fill() throws IOException {
    if (position > 0) {
      System.arraycopy(buffer, position, buffer, 0, limit - position);
      limit -= position;
      position = 0;
    }
    if (limit == buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(2 * limit, MAX_LINE_BYTES + BLOCK_BYTES));
    }
    int count = in.read(buffer, limit, buffer.length - limit);
    limit += Math.max(count, 0);
    return count >= 0;
  }

  /** Takes a terminal's colours, links and other escapes out of the current line. */
  public void dropEscapes() {
    if (plain) {
      return;
    }
    int out = start;
    int at = start;
    while (at < end) {
      if (buffer[at] == ESCAPE) {
        at = afterEscape(at + 1);
      } else {
        buffer[out++] = buffer[at++];
      }
    }
    end = out;
  }

  /** ECMA-48: a control sequence, a command string such as a link, or a short escape. */
  private int afterEscape(int from) {
    int kind = from < end ? buffer[from] : 0;
    int at = from + 1;
    if (kind == '[') {
      while (at < end && buffer[at] >= ' ' && buffer[at] < '@') {
        at++;
      }
      return at + 1;
    }
    if (kind == ']') {
      while (at < end && buffer[at] != BELL && buffer[at] != ESCAPE) {
        at++;
      }
      return at < end && buffer[at] == BELL ? at + 1 : at;
    }
    return kind == '(' ? at + 1 : at;
  }

  /** The buffer that holds the current line, which the caller may change, until the next. */
  public byte[] bytes() {
    return buffer;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** A part of the current line. Bytes that are not UTF-8 are kept, as {@link OsText} tells. */
  public String text(int from, int to) {
    return plain
        ? new String(buffer, from, to - from, StandardCharsets.ISO_8859_1)
        : OsText.decode(buffer, from, to - from);
  }

  /** Some kilobytes around the current line, a character for each byte. */
  public String surroundings() {
    return new String(buffer, 0, limit, StandardCharsets.ISO_8859_1);
  }

  /** Of the current line, from 1. */
  public long number() {
    return number;
  }

  /** Whether the text stopped within the current line. */
  public boolean wasUnended() {
    return unended;
  }

  /** Whether the current line came as ASCII, with no controls but tabs. */
  public boolean wasPlain() {
    return plain;
  }

  /** Says so if a line so far was too long. */
  public Optional<Diagnostic> cut() {
    return firstCut == 0
        ? Optional.empty()
        : Optional.of(
            Diagnostic.warning(
                "Line " + firstCut + " is over the limit of 1 MiB, and was read only that far."));
  }
}
