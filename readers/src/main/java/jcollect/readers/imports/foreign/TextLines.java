package jcollect.readers.imports.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import jcollect.events.base.OsText;
import jcollect.events.profile.Diagnostic;
import org.jspecify.annotations.Nullable;

/** A text's lines in bounded memory, however an editor or a terminal saved them. */
public final class TextLines {
  /** The rest of a longer line is dropped. */
  public static final int MAX_LINE_BYTES = 1 << 20;

  private final InputStream in;
  private final @Nullable Reader wide;
  private byte[] block = new byte[1 << 16];
  private byte[] line = new byte[256];
  private int at;
  private int end;
  private long number;
  private boolean unended;
  private boolean plain;
  private boolean afterReturn;
  private long firstCut;

  TextLines(InputStream in, boolean isWide) {
    this.in = in;
    wide = isWide ? new InputStreamReader(in, StandardCharsets.UTF_16) : null;
  }

  /** The next line, without its ending; null after the last. */
  public @Nullable String next() throws IOException {
    int length = 0;
    boolean ended = false;
    plain = true;
    while (!ended && (at < end || fill())) {
      // CR, LF and any run of CRs before one LF each end a line.
      while (afterReturn && at < end && (block[at] == '\r' || block[at] == '\n')) {
        afterReturn = block[at++] == '\r';
      }
      afterReturn &= at == end;
      int stop = at;
      byte[] bytes = block;
      for (int limit = end; stop < limit; stop++) {
        if (bytes[stop] < ' ') {
          if (bytes[stop] == '\n' || bytes[stop] == '\r') {
            break;
          }
          plain &= bytes[stop] == '\t';
        }
      }
      int kept = Math.min(stop - at, MAX_LINE_BYTES - length);
      if (length + kept > line.length) {
        line = Arrays.copyOf(line, 2 * (length + kept));
      }
      System.arraycopy(block, at, line, length, kept);
      length += kept;
      firstCut = firstCut == 0 && kept < stop - at ? number + 1 : firstCut;
      ended = stop < end;
      afterReturn = ended ? bytes[stop] == '\r' : afterReturn;
      at = ended ? stop + 1 : stop;
    }
    if (!ended && length == 0) {
      return null;
    }
    unended = !ended;
    String text =
        plain
            ? new String(line, 0, length, StandardCharsets.ISO_8859_1)
            : OsText.decode(line, 0, length);
    return ++number == 1 && text.startsWith("\ufeff") ? text.substring(1) : text;
  }

  /** Says so if a line was too long. */
  public Optional<Diagnostic> cut() {
    return cut(firstCut);
  }

  /** Takes the number of the first line that was too long, or 0. */
  public static Optional<Diagnostic> cut(long line) {
    return line == 0
        ? Optional.empty()
        : Optional.of(
            Diagnostic.warning(
                "Line " + line + " is over the limit of 1 MiB, and was read only that far."));
  }

  /** Of the line last returned, from 1. */
  public long number() {
    return number;
  }

  /** Whether the text stopped within the line last returned. */
  public boolean wasUnended() {
    return unended;
  }

  /** Whether the line last returned is ASCII, without escapes. */
  public boolean wasPlain() {
    return plain;
  }

  private boolean fill() throws IOException {
    at = 0;
    if (wide == null) {
      end = Math.max(0, in.read(block));
    } else {
      char[] chars = new char[1 << 14];
      block = new String(chars, 0, Math.max(0, wide.read(chars))).getBytes(UTF_8);
      end = block.length;
    }
    return end > 0;
  }
}
