package jcollect.analysis.render;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import jcollect.events.base.OsText;

/** Makes users' text safe to print, and fits it to a width. */
public final class Printable {
  private static final int LONGEST_NAME = 120;
  private static final String ELLIPSIS = "...";

  private Printable() {}

  /** Spells out whatever could steer a terminal, reorder a line, or is not text at all. */
  public static String of(String text) {
    int plain = 0;
    while (plain < text.length() && text.charAt(plain) >= ' ' && text.charAt(plain) <= '~') {
      plain++;
    }
    if (plain == text.length()) {
      return text;
    }
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      int type = Character.getType(c);
      if (c == '\t') {
        safe.append(' ');
      } else if (type == Character.CONTROL || OsText.isEscapedByte(c)) {
        safe.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else if (type == Character.FORMAT
          || type == Character.SURROGATE
          || type == Character.LINE_SEPARATOR
          || type == Character.PARAGRAPH_SEPARATOR) {
        safe.append("\\u{").append(Integer.toHexString(c)).append('}');
      } else {
        safe.appendCodePoint(c);
      }
    }
    return safe.toString();
  }

  /** A word as it must be typed at a shell. */
  public static String shellWord(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** The columns that printable text takes on a terminal. */
  public static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      width += width(text.codePointAt(i));
    }
    return width;
  }

  private static int width(int c) {
    if (c < 0x300) {
      return 1;
    }
    if (Character.getType(c) == Character.NON_SPACING_MARK) {
      return 0;
    }
    boolean wide =
        (c >= 0x2e80 && c <= 0xa4cf)
            || (c >= 0xac00 && c <= 0xd7a3)
            || (c >= 0xf900 && c <= 0xfaff)
            || (c >= 0xff00 && c <= 0xff60)
            || (c >= 0x1f300 && c <= 0x3fffd);
    return wide ? 2 : 1;
  }

  /** Cuts out the middle: both ends of a path or a C++ name matter. */
  static String abridge(String text, int width) {
    if (width(text) <= width) {
      return text;
    }
    int room = Math.max(0, width - ELLIPSIS.length());
    String end =
        new StringBuilder(prefix(new StringBuilder(text).reverse().toString(), room / 2))
            .reverse()
            .toString();
    return prefix(text, room - width(end)) + ELLIPSIS + end;
  }

  public static String clip(String text, int width) {
    return width(text) <= width ? text : prefix(text, width - ELLIPSIS.length()) + ELLIPSIS;
  }

  /** Breaks at spaces, and inside a word only if it is longer than a line. */
  static List<String> wrap(String text, int width) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    int used = 0;
    for (String word : text.split(" ")) {
      if (used > 0 && used + 1 + width(word) > width) {
        lines.add(line.toString());
        line.setLength(0);
        used = 0;
      }
      line.append(used > 0 ? " " : "");
      used += used > 0 ? 1 : 0;
      for (int c : word.codePoints().toArray()) {
        if (used > 0 && used + width(c) > width) {
          lines.add(line.toString());
          line.setLength(0);
          used = 0;
        }
        line.appendCodePoint(c);
        used += width(c);
      }
    }
    lines.add(line.toString());
    return lines;
  }

  static String prefix(String text, int width) {
    int end = 0;
    int used = 0;
    while (end < text.length() && used + width(text.codePointAt(end)) <= width) {
      used += width(text.codePointAt(end));
      end += Character.charCount(text.codePointAt(end));
    }
    return text.substring(0, end);
  }

  /** A name that fits in a sentence. */
  public static String brief(String name) {
    return name.length() > LONGEST_NAME
        ? name.substring(0, name.offsetByCodePoints(0, name.codePointCount(0, LONGEST_NAME) - 1))
            + "..."
        : name;
  }
}
