package jcollect.readers.remarks;

import java.util.Arrays;

/** Finds {@code file:line:column} or {@code file(line,column)} in a line. It is used over again. */
final class Position {
  private static final int MAX_FILE_BYTES = 4096;

  private final TextCache<String> names;
  private byte[] fileBytes = new byte[0];

  String file = "";
  int line;
  int column;

  /** The index after the position. */
  int end;

  Position(TextCache<String> names) {
    this.names = names;
  }

  void clear(int newEnd) {
    fileBytes = new byte[0];
    file = "";
    line = 0;
    column = 0;
    end = newEnd;
  }

  /** Whether a position starts at this index. A file's name may hold spaces, but no quotes. */
  boolean read(Line text, int from) {
    byte[] bytes = text.bytes;
    int stop = Math.min(text.end - 1, from + MAX_FILE_BYTES);
    for (int i = from; i < stop; i++) {
      byte b = bytes[i];
      if (b == ':' || b == '(') {
        if (Line.isDigit(bytes[i + 1]) && (b == ':' ? colons(text, i) : brackets(text, i))) {
          name(text, from, text.trimBlanks(from, i));
          return true;
        }
        if (b == ':' && bytes[i + 1] == ' ') {
          return false;
        }
      } else if (b == '"' || b == '|') {
        return false;
      }
    }
    return false;
  }

  private boolean colons(Line text, int colon) {
    int after = text.skipDigits(colon + 1);
    if (text.at(after) != ':') {
      return false;
    }
    line = text.number(colon + 1);
    int afterColumn = text.skipDigits(after + 1);
    boolean hasColumn = afterColumn > after + 1 && text.at(afterColumn) == ':';
    column = hasColumn ? text.number(after + 1) : 0;
    end = hasColumn ? afterColumn : after;
    return true;
  }

  /** {@code (12)}, {@code (12,3)}, {@code (12, 3)} or a range, {@code (12:3-14:9)}. */
  private boolean brackets(Line text, int open) {
    int at = text.skipDigits(open + 1);
    int columnAt = text.at(at) == ',' || text.at(at) == ':' ? text.skipBlanks(at + 1) : at;
    at = text.skipDigits(columnAt);
    if (text.at(at) == '-') {
      at = text.skipDigits(text.skipDigits(at + 1) + 1);
    }
    if (text.at(at) != ')' || (text.at(at + 1) != 0 && ": ".indexOf(text.at(at + 1)) < 0)) {
      return false;
    }
    line = text.number(open + 1);
    column = text.number(columnAt);
    end = at + 1;
    return true;
  }

  private void name(Line text, int from, int to) {
    if (!Arrays.equals(fileBytes, 0, fileBytes.length, text.bytes, from, to)) {
      fileBytes = Arrays.copyOfRange(text.bytes, from, to);
      file = text.has(from, "<unknown>") ? "" : names.get(text.bytes, from, to);
    }
  }
}
