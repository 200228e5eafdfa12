package jcollect.readers.imports.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jcollect.events.base.Decimals;
import jcollect.events.profile.LaunchShape;

/** Numbers as the accelerator's runtime and the profilers print them. What is none gives -1. */
public final class Figures {
  private static final long LONGEST_MICROS = 1_000_000_000_000_000L;
  private static final int EXACT_DIGITS = 15;

  private Figures() {}

  public static boolean isDigit(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  /** The whole number that starts there, with any separators of thousands. */
  public static long whole(String text, int from) {
    long value = isDigit(text, from) ? 0 : -1;
    for (int at = from; at < text.length() && value >= 0; at++) {
      char c = text.charAt(at);
      if (c >= '0' && c <= '9') {
        value = value > LONGEST_MICROS / 10 ? -1 : 10 * value + c - '0';
      } else if (",.' \u202f\u2019".indexOf(c) < 0 || !isGroup(text, at + 1)) {
        break;
      }
    }
    return value;
  }

  private static boolean isGroup(String text, int at) {
    return isDigit(text, at)
        && isDigit(text, at + 1)
        && isDigit(text, at + 2)
        && !isDigit(text, at + 3);
  }

  /**
   * A byte for each character, which is far quicker to scan. Beyond Latin 1 it is a question mark.
   */
  public static byte[] bytes(String text) {
    byte[] bytes = text.getBytes(ISO_8859_1);
    return bytes.length == text.length()
        ? bytes
        : text.replaceAll("[\\x{10000}-\\x{10ffff}]", "??").getBytes(ISO_8859_1);
  }

  /** A number with a decimal point or comma, and perhaps an exponent. */
  public static double real(byte[] text, int from, int to) {
    long digits = 0;
    double scale = 0;
    for (int at = from; at < to; at++) {
      byte c = text[at];
      if (c >= '0' && c <= '9' && at - from <= EXACT_DIGITS) {
        digits = 10 * digits + c - '0';
        scale *= 10;
      } else if ((c == '.' || c == ',') && scale == 0) {
        scale = 1;
      } else {
        String number = new String(text, from, to - from, ISO_8859_1);
        return number.matches("[0-9]{1,30}([.,][0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
            ? Decimals.value(number)
            : -1;
      }
    }
    return to == from ? -1 : digits / Math.max(1, scale);
  }

  public static double percent(String cell) {
    return real(bytes(cell), 0, cell.length() - (cell.endsWith("%") ? 1 : 0));
  }

  public static double amount(String cell) {
    return amount(bytes(cell), 0, cell.length(), -1);
  }

  /** Nanoseconds or bytes, of a cell with its unit, or else in the column's. */
  public static double amount(byte[] text, int from, int to, double columnUnit) {
    int end = to;
    while (end > from && (text[end - 1] & 0xff) >= 'A') {
      end--;
    }
    double unit = end < to ? unit(text, end, to) : columnUnit;
    double value = unit < 0 || end == from ? -1 : real(text, from, end);
    return value < 0 ? -1 : value * unit;
  }

  /** How many nanoseconds or bytes the unit between two indices has. */
  public static double unit(byte[] text, int from, int to) {
    if (to <= from || to > from + 2) {
      return -1;
    }
    int prefix = to == from + 1 ? ' ' : text[from] & 0xff;
    byte base = text[to - 1];
    return switch (prefix) {
      case ' ' -> base == 's' ? 1e9 : base == 'B' ? 1 : -1;
      case 'n' -> base == 's' ? 1 : -1;
      case 'u', '\u00b5' -> base == 's' ? 1e3 : -1;
      case 'm' -> base == 's' ? 1e6 : -1;
      case 'K', 'M', 'G', 'T' -> base == 'B' ? Math.scalb(0x1p10, 10 * "KMGT".indexOf(prefix)) : -1;
      default -> -1;
    };
  }

  /**
   * One of {@code 128}, {@code 32x4094}, {@code 1-64x8} and {@code 256 1 1}, between two indices.
   */
  public static LaunchShape shape(byte[] text, int from, int to) {
    long[] ends = {1, 1, 1, 1, 1, 1};
    int at = from;
    for (int dimension = 0; dimension < 3 && at < to; dimension++, at++) {
      for (int end = 0; end < 2 && (end == 0 || (at < to && text[at] == '-')); end++) {
        at += end;
        int start = at;
        long extent = 0;
        for (; at < to && text[at] >= '0' && text[at] <= '9'; at++) {
          extent = 10 * extent + text[at] - '0';
        }
        if (at == start || at - start > EXACT_DIGITS) {
          return LaunchShape.NONE;
        }
        ends[2 * dimension + end] = extent;
        ends[2 * dimension + 1] = extent;
      }
    }
    return to <= from
        ? LaunchShape.NONE
        : new LaunchShape(ends[0], ends[1], ends[2], ends[3], ends[4], ends[5]);
  }
}
