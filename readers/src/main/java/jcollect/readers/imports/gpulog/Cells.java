package jcollect.readers.imports.gpulog;

import jcollect.events.profile.LaunchShape;

/** One row of a table, as places in its line, since a trace has millions. The next replaces it. */
final class Cells {
  private final int[] starts;
  private final int[] ends;
  private String text = "";
  private byte[] characters = new byte[0];

  Cells(int count) {
    starts = new int[count];
    ends = new int[count];
  }

  /** Takes CSV, and returns its number of cells; or -1 if it needs unquoting or trimming. */
  int splitPlainCsv(String line, char delimiter) {
    byte[] bytes = begin(line);
    int length = line.length();
    int column = 0;
    for (int at = 0; at <= length; at++, column++) {
      boolean quoted = at < length && bytes[at] == '"';
      char stop = quoted ? '"' : delimiter;
      int start = quoted ? ++at : at;
      while (at < length && bytes[at] != stop) {
        at++;
      }
      if (column < starts.length) {
        set(column, start, at);
      }
      if (quoted
          ? at == length || (++at < length && bytes[at] != delimiter)
          : at > start && (isBlank(bytes[start]) || isBlank(bytes[at - 1]))) {
        return -1;
      }
    }
    for (int rest = column; rest < starts.length; rest++) {
      set(rest, 0, 0);
    }
    return column;
  }

  /** Takes cells that are already apart. Any that are missing are empty. */
  void fill(String[] cells) {
    begin(String.join("", cells));
    for (int column = 0, at = 0; column < starts.length; column++) {
      set(column, at, at + (column < cells.length ? cells[column].length() : 0));
      at = ends[column];
    }
  }

  /**
   * Takes aligned text, whose last cell is the rest of the line. Returns false if it has too few.
   *
   * @param typed whether the first cell is a label with a colon, or absent
   * @param wideGaps whether cells may hold single spaces
   */
  boolean splitText(String line, boolean typed, boolean wideGaps) {
    byte[] bytes = begin(line);
    int column = 0;
    int at = 0;
    if (typed) {
      at = Figures.isDigit(line, 0) ? 0 : line.indexOf(':') + 1;
      set(column++, 0, Math.max(0, at - 1));
    }
    for (int length = line.length(); column < starts.length; column++) {
      while (at < length && isBlank(bytes[at])) {
        at++;
      }
      int start = at;
      for (at = column == starts.length - 1 ? length : at; at < length; at++) {
        int c = bytes[at];
        if (isBlank(c) && !(wideGaps && c == ' ' && !isBlank(bytes[at + 1]))) {
          break;
        }
      }
      if (at == start) {
        return false;
      }
      set(column, start, at);
    }
    return true;
  }

  private byte[] begin(String line) {
    text = line;
    characters = Figures.bytes(line);
    return characters;
  }

  private static boolean isBlank(int b) {
    return (b & 0xff) <= ' ';
  }

  private void set(int column, int start, int end) {
    starts[column] = start;
    ends[column] = end;
  }

  /** Here and below, a column of -1 is empty. */
  String get(int column) {
    return column < 0 ? "" : text.substring(starts[column], ends[column]);
  }

  boolean is(int column, String other) {
    return column < 0
        ? other.isEmpty()
        : ends[column] - starts[column] == other.length() && text.startsWith(other, starts[column]);
  }

  /** Here and below, what is no number gives -1. */
  long whole(int column) {
    long value = starts[column] == ends[column] ? -1 : 0;
    for (int at = starts[column]; at < ends[column]; at++) {
      int digit = characters[at] - '0';
      if (digit < 0 || digit > 9 || value > Integer.MAX_VALUE) {
        return get(column).matches(".*\\d[eE].*")
            ? Math.round(Figures.real(characters, starts[column], ends[column]))
            : Figures.whole(get(column), 0);
      }
      value = 10 * value + digit;
    }
    return value;
  }

  double amount(int column, double columnUnit) {
    return Figures.amount(characters, starts[column], ends[column], columnUnit);
  }

  /** Of a cell such as {@code (8 2 1)}. */
  LaunchShape shape(int column) {
    return Figures.shape(characters, starts[column] + 1, ends[column] - 1);
  }
}
