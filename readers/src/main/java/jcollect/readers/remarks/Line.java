package jcollect.readers.remarks;

import jcollect.events.base.OsText;

/** One line of a log, as a window on bytes that the next line replaces. Indices are absolute. */
final class Line {
  private static final int MAX_DIGITS = 9;

  byte[] bytes = new byte[0];

  /** The first byte that is not blank. */
  int start;

  /** After the last byte that is not blank. */
  int end;

  /** The column of {@link #start}, from 0. */
  int indent;

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  /** The value of a text that is a small decimal number, or else 0. */
  static int number(String text) {
    boolean valid = !text.isEmpty() && text.length() <= MAX_DIGITS;
    return valid && text.chars().allMatch(Line::isDigit) ? Integer.parseInt(text) : 0;
  }

  boolean isBlank() {
    return start == end;
  }

  /** The byte there, or 0 outside the line. */
  int at(int index) {
    return index >= start && index < end ? bytes[index] : 0;
  }

  boolean is(String ascii) {
    return end - start == ascii.length() && has(start, ascii);
  }

  boolean startsWith(String ascii) {
    return has(start, ascii);
  }

  boolean endsWith(String ascii) {
    return has(end - ascii.length(), ascii);
  }

  boolean has(int index, String ascii) {
    // Small enough to be compiled in line; most calls end here.
    return index >= start
        && index < end
        && bytes[index] == ascii.charAt(0)
        && hasRest(index, ascii);
  }

  private boolean hasRest(int index, String ascii) {
    int length = ascii.length();
    if (index > end - length) {
      return false;
    }
    for (int i = 1; i < length; i++) {
      if (bytes[index + i] != ascii.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** The first such byte at or after an index, or -1. */
  int find(char c, int from) {
    byte[] all = bytes;
    for (int i = from, stop = end; i < stop; i++) {
      if (all[i] == c) {
        return i;
      }
    }
    return -1;
  }

  int find(String ascii, int from) {
    char first = ascii.charAt(0);
    int found = find(first, from);
    while (found >= 0 && !has(found, ascii)) {
      found = find(first, found + 1);
    }
    return found;
  }

  int findLast(char c) {
    for (int i = end - 1; i >= start; i--) {
      if (bytes[i] == c) {
        return i;
      }
    }
    return -1;
  }

  int skipBlanks(int from) {
    int i = from;
    while (i < end && (bytes[i] == ' ' || bytes[i] == '\t')) {
      i++;
    }
    return i;
  }

  /** Where the blanks begin that stand before an index. */
  int trimBlanks(int from, int to) {
    int i = to;
    while (i > from && (bytes[i - 1] == ' ' || bytes[i - 1] == '\t')) {
      i--;
    }
    return i;
  }

  /** After the digits there; a run too long for a line number is not passed. */
  int skipDigits(int from) {
    int i = from;
    while (i < end && isDigit(bytes[i])) {
      i++;
    }
    return i - from > MAX_DIGITS ? from : i;
  }

  /** The value of the digits there, or 0. */
  int number(int from) {
    int value = 0;
    for (int i = from, stop = skipDigits(from); i < stop; i++) {
      value = 10 * value + bytes[i] - '0';
    }
    return value;
  }

  String text(int from, int to) {
    return OsText.decode(bytes, from, Math.min(to - from, TextCache.MAX_TEXT_BYTES));
  }

  String text() {
    return text(start, end);
  }
}
