package jcollect.readers.imports.gpulog;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import jcollect.readers.imports.table.Cells;
import jcollect.readers.imports.table.Figures;
import jcollect.readers.imports.table.Words;
import org.jspecify.annotations.Nullable;

/** The header of one of nvprof's tables, which tells how to split its rows. */
final class Columns {
  private static final int LONGEST_HEADER = 1000;
  private static final Words NAME = new Words("Name");
  private static final Words TIMES = new Words("Time", "Duration");
  private static final Pattern INITIAL = Pattern.compile("\\b[a-z]");
  private static final List<String> SUMMARY_NAMES =
      List.of("Type", "Time(%)", "Time", "Calls", "Avg", "Min", "Max", "Name");
  private static final Pattern TEXT_NAME =
      Pattern.compile(
          "(?:Grid|Block|Avg|Min|Max|Total|Src|Dst|Unified|Virtual)"
              + " (?:Size|Time|Dev|Ctx|Memory|Address)|\\S+");

  /** What a table's rows are. */
  enum Layout {
    SUMMARY,
    UNIFIED_MEMORY,
    GPU_TRACE,
    API_TRACE
  }

  private final List<String> names;
  private final Layout layout;
  private final char delimiter;
  private final boolean typed;
  private final double[] units;
  private final Cells cells;

  private Columns(List<String> names, Layout layout, char delimiter) {
    this.names = names;
    this.layout = layout;
    this.delimiter = delimiter;
    typed = names.get(0).equals("Type");
    units = new double[names.size()];
    Arrays.fill(units, -1);
    cells = new Cells(names.size());
  }

  /** Null unless the line is such a header. */
  static @Nullable Columns of(String text) {
    if (text.length() > LONGEST_HEADER || !NAME.anyIn(text) || !TIMES.anyIn(text)) {
      return null;
    }
    char delimiter = Cells.delimiterOf(text);
    List<String> names =
        delimiter == ' '
            ? TEXT_NAME.matcher(text).results().map(MatchResult::group).toList()
            : Cells.names(text, delimiter).stream().map(Columns::asNvprofSpellsIt).toList();
    Layout layout =
        names.containsAll(List.of("Time(%)", "Time", "Calls", "Min", "Max"))
            ? Layout.SUMMARY
            : names.containsAll(List.of("Count", "Total Size", "Total Time"))
                ? Layout.UNIFIED_MEMORY
                : !names.containsAll(List.of("Start", "Duration"))
                    ? null
                    : names.contains("Stream") ? Layout.GPU_TRACE : Layout.API_TRACE;
    if (delimiter == ' ' && layout == Layout.SUMMARY) {
      // In text every summary has these columns, whatever has run into its header.
      return new Columns(SUMMARY_NAMES, layout, delimiter);
    }
    return layout != null && names.contains("Name") ? new Columns(names, layout, delimiter) : null;
  }

  private static String asNvprofSpellsIt(String name) {
    String plain = name.toLowerCase(Locale.ROOT);
    return INITIAL.matcher(plain).replaceAll(letter -> letter.group().toUpperCase(Locale.ROOT));
  }

  Layout layout() {
    return layout;
  }

  boolean isCsv() {
    return delimiter != ' ';
  }

  /** -1 if there is none of that name. */
  int index(String name) {
    return names.indexOf(name);
  }

  /** Nanoseconds or bytes; -1 if the row has none there, or there is no such column. */
  double amount(Cells row, int column) {
    return column < 0 ? -1 : row.amount(column, units[column]);
  }

  /** Takes the row of units that stands under a CSV header, and returns whether this was it. */
  boolean takeUnits(Cells row) {
    if (unit(row.get(Math.max(index("Time"), index("Duration")))) < 0) {
      return false;
    }
    Arrays.setAll(units, column -> unit(row.get(column)));
    return true;
  }

  private static double unit(String cell) {
    return Figures.unit(Figures.bytes(cell), 0, cell.length());
  }

  /** A cell for each column, valid until the next call; null if the line has too few. */
  @Nullable Cells split(String text) {
    if (delimiter == ' ') {
      return cells.splitText(text, typed, layout == Layout.GPU_TRACE) ? cells : null;
    }
    // A row that starts with an empty cell has lost it with its blanks, if tabs part the cells.
    String line = text.charAt(0) == '%' ? "\t" + text : text;
    return cells.splitCsv(line, delimiter) < 3 ? null : cells;
  }
}
