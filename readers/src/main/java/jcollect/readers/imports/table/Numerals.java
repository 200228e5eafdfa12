package jcollect.readers.imports.table;

import java.nio.charset.StandardCharsets;

/**
 * Reads one tool's numbers in whichever locale it or a spreadsheet wrote them. Each number that
 * shows its decimal mark settles the later ones that do not, such as {@code 1,234}.
 */
public final class Numerals {
  private static final int LONGEST = 40;
  private static final int GROUP = 3;
  private static final int EXACT_DIGITS = 18;

  /** A point, a comma, or 0 while no number has shown which. */
  private int mark;

  private double step;

  /** Of a column that has no fractions, so that {@code 1.234} is thousands. NaN if it is none. */
  public double whole(byte[] text, int from, int to) {
    return read(text, from, to, true);
  }

  /** Of a column that has fractions. NaN if it is no number. */
  public double real(byte[] text, int from, int to) {
    return read(text, from, to, false);
  }

  /** What the last digit of the latest number stands for, and so how far it is rounded. */
  public double step() {
    return step;
  }

  private double read(byte[] text, int from, int to, boolean whole) {
    boolean negative = from < to && text[from] == '-';
    int start = negative ? from + 1 : from;
    if (start >= to || to - start > LONGEST || text[start] < '0' || text[start] > '9') {
      return Double.NaN;
    }
    long first = 0;
    int at = start;
    for (int stop = Math.min(to, start + EXACT_DIGITS), digit;
        at < stop && (digit = text[at] - '0') >= 0 && digit <= 9;
        at++) {
      first = 10 * first + digit;
    }
    if (at == to) {
      step = 1;
      return (double) (negative ? -first : first);
    }
    double digits = (double) first;
    int run = at - start;
    int separator = 0;
    int earlier = 0;
    for (; at < to; at++) {
      int c = text[at];
      if (c >= '0' && c <= '9') {
        digits = 10 * digits + (c - '0');
        run++;
      } else if (c == 'e' || c == 'E') {
        break;
      } else if (!isSeparator(c)
          || run == 0
          || (separator != 0
              && (run > GROUP || run < 2 || (earlier != 0 && earlier != separator)))) {
        return Double.NaN;
      } else {
        // Groups are of three digits; in India, of two before the last.
        earlier = separator;
        separator = c;
        run = 0;
      }
    }
    boolean canBeMark = (separator == '.' || separator == ',') && separator != earlier;
    boolean canGroup =
        run == GROUP
            && at == to
            && text[start] != '0'
            && (earlier == 0 ? at - start <= 2 * GROUP + 1 : earlier == separator);
    if (run == 0 || (separator != 0 && !canBeMark && !canGroup)) {
      return Double.NaN;
    }
    if (canBeMark && !canGroup) {
      mark = separator;
    }
    boolean fraction = canBeMark && (!canGroup || (!whole && (mark == 0 || mark == separator)));
    double divisor = 1;
    for (int place = 0; fraction && place < run; place++) {
      divisor *= 10;
    }
    double scale = at < to ? Math.pow(10, exponent(text, at + 1, to)) : 1;
    step = scale / divisor;
    return (negative ? -digits : digits) * scale / divisor;
  }

  /** {@link Figures#bytes} makes a narrow space and a curly apostrophe a question mark. */
  private static boolean isSeparator(int c) {
    return c == '.' || c == ',' || c == ' ' || c == '\'' || c == '?' || c == (byte) 0xa0;
  }

  private static double exponent(byte[] text, int from, int to) {
    String digits = new String(text, from, to - from, StandardCharsets.ISO_8859_1);
    try {
      return digits.length() > 3 ? Double.NaN : Integer.parseInt(digits);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }
}
