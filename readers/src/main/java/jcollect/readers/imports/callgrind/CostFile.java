package jcollect.readers.imports.callgrind;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.text.TextLines;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.imports.table.Figures;
import org.jspecify.annotations.Nullable;

/**
 * A parsed file; see "Callgrind Format Specification" in Valgrind's manual. Its parts are added up.
 */
final class CostFile {
  /** What starts the comments in which our own export keeps what the format cannot. */
  static final String OWN = "# jcollect ";

  /**
   * Stands for what callgrind's summary counts beyond its rows, as callgrind_annotate's total does.
   */
  private static final String UNLISTED = "[in no routine]";

  private static final int MAX_EVENTS = 256;
  private static final int MAX_CELLS = 40_000_000;
  private static final int SAFE_DIGITS = 18;
  private static final int CELLS_OF_A_ROW = 12;

  final Map<List<String>, Procedure> functions = new LinkedHashMap<>();
  final Map<String, String> header = new HashMap<>();
  final Map<String, String> eventNames = new HashMap<>();
  final List<String> descriptions = new ArrayList<>();
  final List<String> ownLines = new ArrayList<>();
  final List<Diagnostic> diagnostics = new ArrayList<>();
  List<String> events = List.of();

  private final String name;
  private final TextLines lines;

  /** By kind, as {@code fl}, and then by number, as {@code (12)}. */
  private final Map<String, Map<String, String>> compressed = new HashMap<>();

  private final Map<String, String> state = new HashMap<>();

  private long[] sums = new long[0];
  private long[] unlisted = new long[0];
  private long @Nullable [] summary;
  private long[] position = new long[1];
  private int lineColumn;
  private @Nullable Procedure function;
  private @Nullable Procedure callee;
  private boolean jumping;
  private boolean closed;
  private long cells;
  private int parts;
  private String lineFile = "";

  /** The current line, of which numbers are read where they lie, from {@code at} to {@code end}. */
  private byte[] bytes = {};

  private int at;
  private int end;

  CostFile(Input input) throws IOException {
    name = input.name();
    lines = input.lines();
    while (lines.advance()) {
      bytes = lines.bytes();
      at = lines.start();
      end = lines.end();
      if (at < end && startsCosts(bytes[at]) && !lines.wasUnended()) {
        costs();
        continue;
      }
      String line = lines.text(at, end);
      boolean closing = line.startsWith("totals:") || line.startsWith("summary:");
      if (lines.wasUnended() && !closing) {
        closed = false;
      } else if (!line.isBlank()) {
        accept(line);
      }
    }
    if (events.isEmpty()) {
      throw new UserError(
          name + " holds nothing",
          "it is cut short before its 'events:' line",
          "copy it again, or record again");
    }
    boolean promised = isValgrinds() || !ownLines.isEmpty() || lines.wasUnended();
    if (!closed && promised) {
      diagnostics.add(
          Diagnostic.partial(
              "The file stops before its totals, at line "
                  + lines.number()
                  + ": it is cut short, and routines are missing."));
    }
    if (closed && diagnostics.isEmpty() && Arrays.stream(unlisted).anyMatch(cost -> cost > 0)) {
      function("", "", UNLISTED)
          .own
          .put(
              new Procedure.Line("", 0),
              Arrays.stream(unlisted).map(cost -> Math.max(0, cost)).toArray());
    }
    lines.cut().ifPresent(diagnostics::add);
    if (parts > 1) {
      diagnostics.add(Diagnostic.note("The file's " + parts + " dumps are added up."));
    }
  }

  /** Cachegrind names no creator, and closes with its summary. */
  boolean isValgrinds() {
    return header
        .getOrDefault("creator", events.contains("Ir") ? "cachegrind" : "")
        .matches("(?:call|cache)grind.*|calltree.*");
  }

  private static boolean startsCosts(byte first) {
    return (first >= '0' && first <= '9') || first == '+' || first == '-' || first == '*';
  }

  private void accept(String line) {
    char first = line.charAt(0);
    if (first == '#' && line.startsWith(OWN + "routine: ") && function != null) {
      function.routine = line.substring(line.indexOf(':') + 2);
    } else if (first == '#' && line.startsWith(OWN)) {
      keep(ownLines, line.substring(OWN.length()));
    } else if (first != '#') {
      int key = 0;
      while (key < line.length() && isLetter(line.charAt(key))) {
        key++;
      }
      if (key > 0 && line.startsWith("=", key)) {
        specification(line.substring(0, key), line.substring(key + 1).strip());
      } else if (key > 0 && line.startsWith(":", key)) {
        at += key + 1;
        headerLine(line.substring(0, key), line.substring(key + 1).strip());
      } else if (!header.containsKey("cmd") || !events.isEmpty()) {
        // Only the command can hold a line break.
        if (!line.startsWith("====")) {
          throw damaged("the format has no such line");
        }
      }
    }
  }

  private static boolean isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c != '=' && Character.isLetter(c));
  }

  private void headerLine(String key, String value) {
    switch (key) {
      case "events" -> declare(List.of(value.split("\\s+")));
      case "positions" -> {
        List<String> columns = List.of(value.split("\\s+"));
        if (!Set.of("instr", "bb", "line").containsAll(columns) || columns.size() > 3) {
          throw damaged("positions are instr, bb or line");
        }
        position = new long[columns.size()];
        lineColumn = columns.indexOf("line");
      }
      case "desc" -> keep(descriptions, value);
      case "event" -> {
        if (value.contains(":")) {
          charge(value.length() / 8);
          eventNames.put(
              value.substring(0, value.indexOf(':')).strip(),
              value.substring(value.indexOf(':') + 1).strip());
        }
      }
      case "totals", "summary" -> {
        // Callgrind's summary comes first, and may be 0 or include what was not dumped.
        if (key.equals("totals") || (function != null && !header.containsKey("creator"))) {
          checkTotals();
        } else if (isValgrinds() && header.containsKey("creator") && !events.isEmpty()) {
          long[] stated = new long[events.size()];
          readCosts(stated, new long[stated.length]);
          summary = Arrays.stream(stated).anyMatch(cost -> cost > 0) ? stated : null;
        }
      }
      case "creator", "cmd", "pid", "thread" ->
          header.merge(
              key, value, (old, other) -> old.equals(other) || key.startsWith("c") ? old : "");
      default -> {}
    }
  }

  private void declare(List<String> names) {
    if (names.size() > MAX_EVENTS
        || names.contains("")
        || Set.copyOf(names).size() < names.size()) {
      throw damaged("it must name from 1 to " + MAX_EVENTS + " different events");
    }
    if (!events.isEmpty() && !events.equals(names)) {
      throw damaged("its dumps have different events");
    }
    events = names;
    sums = new long[names.size()];
    unlisted = Arrays.copyOf(unlisted, names.size());
    function = null;
    closed = false;
    parts++;
  }

  private void checkTotals() {
    long[] stated = new long[events.size()];
    readCosts(stated, new long[stated.length]);
    closed = true;
    for (int i = 0; i < stated.length; i++) {
      if (stated[i] != sums[i] && diagnostics.isEmpty()) {
        diagnostics.add(
            Diagnostic.partial(
                "Line "
                    + lines.number()
                    + " gives a total of "
                    + stated[i]
                    + " "
                    + events.get(i)
                    + ", but the rows add up to "
                    + sums[i]
                    + ": the file is damaged or cut short."));
      }
    }
    for (int i = 0; summary != null && i < summary.length; i++) {
      unlisted[i] = Math.addExact(unlisted[i], summary[i] - sums[i]);
    }
    summary = null;
    Arrays.fill(sums, 0);
  }

  private void specification(String key, String value) {
    switch (key) {
      case "calls" -> {
        callee =
            function(
                state.getOrDefault("cob", state.getOrDefault("ob", "")),
                state.getOrDefault("cfi", lineFile),
                state.getOrDefault("cfn", ""));
        state.remove("cob");
        state.remove("cfi");
      }
      case "jump", "jcnd" -> jumping = true;
      case "fn" -> {
        function =
            function(
                state.getOrDefault("ob", ""), state.getOrDefault("fl", ""), expand("fn", value));
      }
      case "fl" -> {
        lineFile = expand(key, value);
        state.put("fl", lineFile);
      }
      case "fi", "fe" -> lineFile = expand(key, value);
      case "cfl", "cfi" -> state.put("cfi", expand(key, value));
      case "ob", "cob", "cfn", "jfi", "jfn", "frfn" -> state.put(key, expand(key, value));
      case "rec" -> {}
      default -> throw damaged("the format has no '" + key + "='");
    }
  }

  /** Reads {@code (12) name}, which defines a number, {@code (12)} or a plain name. */
  private String expand(String key, String value) {
    int close = value.indexOf(')');
    if (close < 2 || value.charAt(0) != '(' || !isNumber(value, 1, close)) {
      return value;
    }
    Map<String, String> names =
        compressed.computeIfAbsent(
            key.endsWith("fn") ? "fn" : key.endsWith("ob") ? "ob" : "fl", kind -> new HashMap<>());
    String id = value.substring(0, close + 1);
    String given = value.substring(close + 1).strip();
    if (!given.isEmpty()) {
      charge(given.length() / 8);
      names.put(id, given);
    }
    String known = names.get(id);
    // Early versions of callgrind leave some objects undefined.
    if (known == null && !key.endsWith("ob")) {
      throw damaged("it uses the name " + value + " before defining it");
    }
    return known == null ? "" : known;
  }

  private static boolean isNumber(String text, int from, int to) {
    int end = from;
    while (end < to && Figures.isDigit(text, end)) {
      end++;
    }
    return end == to;
  }

  private Procedure function(String object, String file, String called) {
    List<String> key = List.of(object, file, called);
    Procedure known = functions.get(key);
    if (known == null) {
      charge(2 * CELLS_OF_A_ROW + called.length() / 8);
      known = new Procedure(object, file, called);
      functions.put(key, known);
    }
    return known;
  }

  private void costs() {
    Procedure in = function;
    if (in == null || events.isEmpty()) {
      throw damaged("costs come before any 'events:' and 'fn=' lines");
    }
    for (int i = 0; i < position.length; i++) {
      int sign = skipBlanks() ? bytes[at] : ' ';
      at += sign == '*' || sign == '+' || sign == '-' ? 1 : 0;
      position[i] =
          sign == '*'
              ? position[i]
              : sign == '+'
                  ? position[i] + number()
                  : sign == '-' ? position[i] - number() : number();
    }
    long number = lineColumn < 0 ? 0 : position[lineColumn];
    int line = number < 0 || number > Integer.MAX_VALUE ? 0 : (int) number;
    if (callee != null) {
      readCosts(
          rowIn(in.calls, new Procedure.Call(new Procedure.Line(lineFile, line), callee)),
          new long[events.size()]);
    } else if (!jumping || skipBlanks()) {
      readCosts(rowIn(in.own, new Procedure.Line(lineFile, line)), sums);
    }
    callee = null;
    jumping = false;
    closed = false;
  }

  /** Without a lambda, which the quick compiler is slow to make. */
  private <K> long[] rowIn(Map<K, long[]> rows, K key) {
    long[] row = rows.get(key);
    if (row == null) {
      charge(events.size());
      row = new long[events.size()];
      rows.put(key, row);
    }
    return row;
  }

  private void charge(int words) {
    cells += words + CELLS_OF_A_ROW;
    if (cells > MAX_CELLS) {
      throw new UserError(
          "cannot read " + name,
          "its different lines, calls and names take over " + ((8L * MAX_CELLS) >> 20) + " MiB",
          "record with fewer --separate-callers, or part of the run");
    }
  }

  private void readCosts(long[] row, long[] totals) {
    for (int i = readPlainCosts(row, totals); skipBlanks(); i++) {
      if (i == row.length) {
        throw damaged("it has more counts than there are events");
      }
      if (bytes[at] == '-' && isValgrinds()) {
        throw new UserError(
            "cannot read " + name + " at line " + lines.number(),
            "a count is negative, as in the output of cg_diff",
            "give both of its inputs to jprof compare");
      }
      // Old cachegrind writes a dot for 0, and PHP's profiler negative amounts of memory.
      boolean none = bytes[at] == '.' || bytes[at] == '-';
      at += none ? 1 : 0;
      long value = (none && bytes[at - 1] == '.') ? 0 : number();
      if (none && value != 0 && diagnostics.isEmpty()) {
        diagnostics.add(
            Diagnostic.warning("Negative amounts of " + events.get(i) + " are left out."));
      }
      row[i] = Math.addExact(row[i], none ? 0 : value);
      totals[i] = Math.addExact(totals[i], none ? 0 : value);
    }
  }

  /** Takes the leading counts that are a blank and a few digits, and returns how many. */
  private int readPlainCosts(long[] row, long[] totals) {
    byte[] text = bytes;
    int stop = end;
    int next = at;
    int column = 0;
    for (; column < row.length && next < stop && text[next] == ' '; column++) {
      int digit = next + 1;
      long value = 0;
      for (; digit < stop && text[digit] >= '0' && text[digit] <= '9'; digit++) {
        value = 10 * value + text[digit] - '0';
      }
      if (digit == next + 1
          || digit - next > SAFE_DIGITS
          || (digit < stop && text[digit] != ' ')
          || ((row[column] + value) | (totals[column] + value)) < 0) {
        break;
      }
      row[column] += value;
      totals[column] += value;
      next = digit;
    }
    at = next;
    return column;
  }

  private boolean skipBlanks() {
    int next = at;
    while (next < end && (bytes[next] & 0xff) <= ' ') {
      next++;
    }
    at = next;
    return next < end;
  }

  private long number() {
    long value = 0;
    int next = at;
    for (; next < end && bytes[next] >= '0' && bytes[next] <= '9'; next++) {
      value = 10 * value + bytes[next] - '0';
    }
    if (next == at || next - at > SAFE_DIGITS || (next < end && bytes[next] != ' ')) {
      return anyNumber();
    }
    at = next;
    return value;
  }

  private long anyNumber() {
    int from = at;
    while (at < end && (bytes[at] & 0xff) > ' ') {
      at++;
    }
    String text = new String(bytes, from, at - from, StandardCharsets.ISO_8859_1);
    boolean hex = text.startsWith("0x");
    int start = hex ? 2 : 0;
    try {
      if (start == text.length() || Character.digit(text.charAt(start), 16) < 0) {
        throw damaged("a number is missing");
      }
      return hex
          ? Long.parseUnsignedLong(text, start, text.length(), 16)
          : Long.parseLong(text, start, text.length(), 10);
    } catch (NumberFormatException e) {
      throw damaged("a number is malformed, or passes 63 bits");
    }
  }

  private void keep(List<String> list, String line) {
    charge(line.length() / 8);
    list.add(line);
  }

  private UserError damaged(String observed) {
    return new UserError(
            name + " is damaged at line " + lines.number(),
            observed,
            "copy it again, or record again; the lines before it (head -n) open as a partial"
                + " profile")
        .at(lines.text(lines.start(), end), 0);
  }
}
