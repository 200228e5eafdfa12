package jcollect.readers.imports.table;

import static java.util.Objects.requireNonNullElse;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.LaunchShape;

/** One row of a table, as places in its line, since a trace has millions. The next replaces it. */
public final class Cells {
  private static final int MOST_COLUMNS = 20_000;

  private final int[] starts;
  private final int[] ends;
  private final Map<Character, CsvParser> parsers = new HashMap<>();
  private String text = "";
  private byte[] characters = new byte[0];

  public Cells(int count) {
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
    return clearFrom(column);
  }

  /** What parts the names in a header; a blank if it is aligned text. */
  public static char delimiterOf(String header) {
    return header.startsWith("|")
        ? '|'
        : header.contains(";")
            ? ';'
            : header.contains("\t") && (!header.contains("  ") || header.contains(","))
                ? '\t'
                : header.contains(",") ? ',' : ' ';
  }

  /** The cells of a header in CSV, with their blanks and letters made plain. */
  public static List<String> names(String header, char delimiter) {
    String plain = header;
    int most = 1;
    for (int at = 0; at < plain.length(); at++) {
      if (plain.charAt(at) > '~') {
        plain = Normalizer.normalize(header, Normalizer.Form.NFKC);
        break;
      }
    }
    for (int at = plain.indexOf(delimiter); at >= 0; at = plain.indexOf(delimiter, at + 1)) {
      most++;
    }
    Cells cells = new Cells(most);
    String[] names = new String[cells.splitCsv(plain, delimiter)];
    for (int column = 0; column < names.length; column++) {
      names[column] = cells.get(column).strip();
    }
    return List.of(names);
  }

  /**
   * Takes any CSV, or a row within a frame of bars. Returns its number of cells; 0 if it is none.
   */
  public int splitCsv(String line, char delimiter) {
    if (delimiter == '|') {
      return splitFramed(line);
    }
    int count = splitPlainCsv(line, delimiter);
    if (count >= 0) {
      return count;
    }
    try {
      String[] parsed = parsers.computeIfAbsent(delimiter, Cells::parser).parseLine(line);
      fill(requireNonNullElse(parsed, new String[0]));
      return parsed == null ? 0 : parsed.length;
    } catch (TextParsingException otherText) {
      return 0;
    }
  }

  private static CsvParser parser(char delimiter) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.getFormat().setComment('\0');
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns(MOST_COLUMNS);
    settings.setInputBufferSize(1 << 12);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.setReadInputOnSeparateThread(false);
    return new CsvParser(settings);
  }

  /** Only cells that a bar closes count, so a row that is cut short has too few. */
  private int splitFramed(String line) {
    byte[] bytes = begin(line);
    int column = 0;
    for (int start = 1, end;
        line.startsWith("|") && (end = line.indexOf('|', start)) > 0;
        column++) {
      setTrimmed(bytes, column, start, end);
      start = end + 1;
    }
    return clearFrom(column);
  }

  /** Takes text whose cells are two blanks or a tab apart, and returns their number. */
  public int splitWide(String line) {
    byte[] bytes = begin(line);
    int column = 0;
    for (int at = 0, length = line.length(); at < length; column++) {
      int start = at;
      while (at < length && bytes[at] != '\t' && !(bytes[at] == ' ' && isBlank(bytes[at + 1]))) {
        at++;
      }
      setTrimmed(bytes, column, start, at);
      while (at < length && isBlank(bytes[at])) {
        at++;
      }
    }
    return clearFrom(column);
  }

  /**
   * Takes aligned text that has lost its indentation, and where its columns end. The first is
   * aligned to the right, and the last is the rest of the line. Returns false if it does not fit.
   */
  public boolean splitAt(String line, int[] columnEnds) {
    byte[] bytes = begin(line);
    int shift = columnEnds[0] - line.indexOf("  ");
    int start = 0;
    for (int column = 0; column < starts.length - 1; column++) {
      int end = columnEnds[column] - shift;
      if (end < start || end >= line.length() || !isBlank(bytes[end])) {
        return false;
      }
      setTrimmed(bytes, column, start, end);
      start = end;
    }
    setTrimmed(bytes, starts.length - 1, start, line.length());
    return true;
  }

  private void setTrimmed(byte[] bytes, int column, int from, int to) {
    int start = from;
    int end = to;
    while (start < end && isBlank(bytes[start])) {
      start++;
    }
    while (end > start && isBlank(bytes[end - 1])) {
      end--;
    }
    if (column < starts.length) {
      set(column, start, end);
    }
  }

  /** Empties the cells that a row lacks, and returns how many it has. */
  private int clearFrom(int count) {
    for (int rest = count; rest < starts.length; rest++) {
      set(rest, 0, 0);
    }
    return count;
  }

  /** Takes cells that are already apart. Any that are missing are empty. */
  private void fill(String[] cells) {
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
  public boolean splitText(String line, boolean typed, boolean wideGaps) {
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
  public String get(int column) {
    return column < 0 ? "" : text.substring(starts[column], ends[column]);
  }

  public boolean is(int column, String other) {
    return column < 0
        ? other.isEmpty()
        : ends[column] - starts[column] == other.length() && text.startsWith(other, starts[column]);
  }

  /** Here and in the next two, what is no number in any locale, or no column, gives NaN. */
  public double whole(int column, Numerals numerals) {
    return has(column) ? numerals.whole(characters, starts[column], ends[column]) : Double.NaN;
  }

  public double real(int column, Numerals numerals) {
    return has(column) ? numerals.real(characters, starts[column], ends[column]) : Double.NaN;
  }

  /** Of a number with or without its sign, %. */
  public double percent(int column, Numerals numerals) {
    return has(column) && ends[column] > starts[column] && characters[ends[column] - 1] == '%'
        ? numerals.real(characters, starts[column], ends[column] - 1)
        : real(column, numerals);
  }

  private boolean has(int column) {
    return column >= 0 && column < starts.length;
  }

  /** Here and below, what is no number gives -1. */
  public long plainWhole(int column) {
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

  public double amount(int column, double columnUnit) {
    return Figures.amount(characters, starts[column], ends[column], columnUnit);
  }

  /** Of a cell such as {@code (8 2 1)}. */
  public LaunchShape shape(int column) {
    return Figures.shape(characters, starts[column] + 1, ends[column] - 1);
  }
}
