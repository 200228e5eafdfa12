package jcollect.readers.imports.callgrind;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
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
  private static final Set<String> FILE_KEYS = Set.of("fl", "fi", "fe", "cfi", "cfl", "jfi");

  final Map<List<String>, Procedure> functions = new LinkedHashMap<>();
  final Map<String, String> header = new HashMap<>();
  final Map<String, String> eventNames = new HashMap<>();
  final List<String> descriptions = new ArrayList<>();
  final List<String> ownLines = new ArrayList<>();
  final List<Diagnostic> diagnostics = new ArrayList<>();
  List<String> events = List.of();

  private final String name;
  private final TextLines lines;
  private final Map<String, String> compressed = new HashMap<>();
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
  private String text = "";

  /** A byte for each character of the text. */
  private byte[] bytes = {};

  private int at;

  CostFile(Input input) throws IOException {
    name = input.name();
    lines = input.lines();
    for (String line = lines.next(); line != null; line = lines.next()) {
      text = line;
      bytes = Figures.bytes(line);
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

  private void accept(String line) {
    char first = line.charAt(0);
    if ((first >= '0' && first <= '9') || first == '+' || first == '-' || first == '*') {
      costs();
    } else if (line.startsWith(OWN + "routine: ") && function != null) {
      function.routine = line.substring(line.indexOf(':') + 2);
    } else if (line.startsWith(OWN)) {
      keep(ownLines, line.substring(OWN.length()));
    } else if (first != '#') {
      int end = 0;
      while (end < line.length() && Character.isLetter(line.charAt(end))) {
        end++;
      }
      if (end > 0 && line.startsWith("=", end)) {
        specification(line.substring(0, end), line.substring(end + 1).strip());
      } else if (end > 0 && line.startsWith(":", end)) {
        at = end + 1;
        headerLine(line.substring(0, end), line.substring(end + 1).strip());
      } else if (!header.containsKey("cmd") || !events.isEmpty()) {
        // Only the command can hold a line break.
        if (!line.startsWith("====")) {
          throw damaged("the format has no such line");
        }
      }
    }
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
                state.getOrDefault("cfi", state.getOrDefault("fi", "")),
                state.getOrDefault("cfn", ""));
        state.keySet().removeAll(Set.of("cob", "cfi"));
      }
      case "jump", "jcnd" -> jumping = true;
      case "fn" -> {
        function =
            function(
                state.getOrDefault("ob", ""), state.getOrDefault("fl", ""), expand("fn", value));
      }
      case "fl" -> {
        state.put("fl", expand(key, value));
        state.put("fi", requireNonNull(state.get("fl")));
      }
      case "fi", "fe" -> state.put("fi", expand(key, value));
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
    String id =
        (FILE_KEYS.contains(key) ? "fl" : key.substring(key.length() - 2))
            + value.substring(1, close);
    String given = value.substring(close + 1).strip();
    if (!given.isEmpty()) {
      charge(given.length() / 8);
      compressed.put(id, given);
    }
    String known = compressed.get(id);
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
    return functions.computeIfAbsent(
        List.of(object, file, called),
        key -> {
          charge(2 * CELLS_OF_A_ROW + called.length() / 8);
          return new Procedure(object, file, called);
        });
  }

  private void costs() {
    Procedure in = function;
    if (in == null || events.isEmpty()) {
      throw damaged("costs come before any 'events:' and 'fn=' lines");
    }
    at = 0;
    for (int i = 0; i < position.length; i++) {
      skipBlanks();
      char sign = at < text.length() ? text.charAt(at) : ' ';
      at += sign == '*' || sign == '+' || sign == '-' ? 1 : 0;
      position[i] =
          sign == '*'
              ? position[i]
              : sign == '+'
                  ? position[i] + number()
                  : sign == '-' ? position[i] - number() : number();
    }
    long number = lineColumn < 0 ? 0 : position[lineColumn];
    Procedure.Line line =
        new Procedure.Line(
            state.getOrDefault("fi", ""),
            number < 0 || number > Integer.MAX_VALUE ? 0 : (int) number);
    if (callee != null) {
      readCosts(
          in.calls.computeIfAbsent(new Procedure.Call(line, callee), key -> newRow()),
          new long[events.size()]);
    } else if (!jumping || !text.substring(at).isBlank()) {
      readCosts(in.own.computeIfAbsent(line, key -> newRow()), sums);
    }
    callee = null;
    jumping = false;
    closed = false;
  }

  private long[] newRow() {
    charge(events.size());
    return new long[events.size()];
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
    for (int i = 0; skipBlanks(); i++) {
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
      long value = (none && text.charAt(at - 1) == '.') ? 0 : number();
      if (none && value != 0 && diagnostics.isEmpty()) {
        diagnostics.add(
            Diagnostic.warning("Negative amounts of " + events.get(i) + " are left out."));
      }
      row[i] = Math.addExact(row[i], none ? 0 : value);
      totals[i] = Math.addExact(totals[i], none ? 0 : value);
    }
  }

  private boolean skipBlanks() {
    while (at < bytes.length && (bytes[at] & 0xff) <= ' ') {
      at++;
    }
    return at < bytes.length;
  }

  private long number() {
    long value = 0;
    int end = at;
    for (; end < bytes.length && bytes[end] >= '0' && bytes[end] <= '9'; end++) {
      value = 10 * value + bytes[end] - '0';
    }
    if (end == at || end - at > SAFE_DIGITS || (end < bytes.length && bytes[end] != ' ')) {
      return anyNumber();
    }
    at = end;
    return value;
  }

  private long anyNumber() {
    boolean hex = text.startsWith("0x", at);
    int start = at + (hex ? 2 : 0);
    at = start;
    while (at < text.length() && text.charAt(at) > ' ') {
      at++;
    }
    try {
      if (start == at || Character.digit(text.charAt(start), 16) < 0) {
        throw damaged("a number is missing");
      }
      return hex
          ? Long.parseUnsignedLong(text, start, at, 16)
          : Long.parseLong(text, start, at, 10);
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
        .at(text, 0);
  }
}
