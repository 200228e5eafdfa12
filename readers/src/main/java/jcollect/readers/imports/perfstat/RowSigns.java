package jcollect.readers.imports.perfstat;

import java.nio.charset.StandardCharsets;
import jcollect.readers.imports.meaning.PerfNames;

/**
 * What a line must have to be a row at all. Any text is searched for rows, and {@link StatRow}'s
 * patterns are too slow for every line of a large one.
 */
final class RowSigns {
  private static final String MARKS = ",;\t|: ";

  /** Of a thread, before its ID. */
  private static final int LONGEST_NAME = 32;

  private static final int DIGITS_OF_A_TIME = 9;

  private RowSigns() {}

  /** With no heading, a run begins at a line that only perf writes, or with one of its events. */
  static boolean mayBeginRun(String line) {
    byte[] bytes = line.getBytes(StandardCharsets.ISO_8859_1);
    int point = afterDigits(bytes, 0);
    if (line.contains("counter-value")
        || (point > 0 && afterDigits(bytes, point + 1) == point + 1 + DIGITS_OF_A_TIME)
        || hasRunTime(bytes)) {
      return true;
    }
    for (int start = 0, end; start < bytes.length; start = end + 1) {
      for (end = start; end < bytes.length && isInName(bytes[end]); ) {
        end++;
      }
      if (end - start > 1
          && bytes[start] >= 'A'
          && (PerfNames.codeOf(line.substring(start, end)).isPresent()
              || line.startsWith("raw 0x", start))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isInName(byte c) {
    return c == '-' || Character.isLetterOrDigit(c);
  }

  private static int afterDigits(byte[] line, int from) {
    int at = from;
    while (isDigit(line, at)) {
      at++;
    }
    return at;
  }

  /** Whether it has a field such as {@code 100.00} after one of digits, as under {@code -x}. */
  static boolean hasRunTime(byte[] line) {
    for (int point = line.length - 3; point > 0; point--) {
      byte c = line[point];
      if ((c == '.' || c == ',') && !isDigit(line, point + 3) && isDigit(line, point + 2)) {
        int second = beforeDigits(line, point);
        int first = beforeDigits(line, second);
        if (first > 0
            && first < second - 1
            && line[first] == line[second]
            && MARKS.indexOf(line[first]) >= 0) {
          return hasLetter(line, first);
        }
      }
    }
    return false;
  }

  /** Whether it starts with a count or a place, and has a word. */
  static boolean startsWithCount(byte[] line) {
    byte first = line[0];
    boolean starts =
        isDigit(line, 0)
            || first == '<'
            || ((first == 'S' || first == 'N') && isDigit(line, 1))
            || (first == 'C' && isDigit(line, 3));
    int end = Math.min(line.length, LONGEST_NAME + 1);
    for (int dash = 1; !starts && dash < end; dash++) {
      starts = line[dash] == '-' && isDigit(line, dash + 1) && isThenCount(line, dash + 1);
    }
    return starts && hasWord(line);
  }

  private static boolean isThenCount(byte[] line, int from) {
    int at = afterDigits(line, from);
    int gap = at;
    while (at < line.length && line[at] <= ' ') {
      at++;
    }
    return at > gap && (isDigit(line, at) || (at < line.length && line[at] == '<'));
  }

  private static boolean hasWord(byte[] line) {
    for (int at = 1; at < line.length; at++) {
      if (line[at] >= 'A' && (line[at - 1] <= ' ' || isInCode(line, at))) {
        return true;
      }
    }
    return false;
  }

  /** As in 0x1234 or 4k_alias; but not in 1e5, of which a program's output may be full. */
  private static boolean isInCode(byte[] line, int at) {
    return (line[at] | 0x20) != 'e' && (line[at] | 0x20) != 'd' && isDigit(line, at - 1);
  }

  private static boolean hasLetter(byte[] line, int before) {
    for (int at = 0; at < before; at++) {
      if (line[at] >= 'A' || line[at] == '/') {
        return true;
      }
    }
    return false;
  }

  private static int beforeDigits(byte[] line, int end) {
    int at = end - 1;
    while (at >= 0 && isDigit(line, at)) {
      at--;
    }
    return at;
  }

  private static boolean isDigit(byte[] line, int at) {
    return at < line.length && line[at] >= '0' && line[at] <= '9';
  }
}
