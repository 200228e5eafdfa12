package jcollect.readers.remarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import jcollect.events.base.OsText;
import org.jspecify.annotations.Nullable;

/** A job's log as plain lines, without colours and stamps, for readers of what else it holds. */
public final class LogLines {
  private final Lines lines;
  private long number;
  private long firstCut;

  /** Takes the log's bytes, and whether they are UTF-16. */
  public LogLines(InputStream in, boolean wide) {
    lines =
        new Lines(
            wide ? new Inputs.Recoded(new InputStreamReader(in, StandardCharsets.UTF_16)) : in);
  }

  /** The next line, with no blanks at either end; null after the last. */
  public @Nullable String next() throws IOException {
    Line line = lines.next();
    if (line == null) {
      return null;
    }
    number++;
    firstCut = firstCut == 0 && lines.wasCut() ? number : firstCut;
    return lines.wasAscii()
        ? new String(line.bytes, line.start, line.end - line.start, StandardCharsets.ISO_8859_1)
        : OsText.decode(line.bytes, line.start, line.end - line.start);
  }

  /** The number of the first line that was too long to be read whole, or 0. */
  public long firstCut() {
    return firstCut;
  }

  /** Of the line last returned, from 1. */
  public long number() {
    return number;
  }
}
