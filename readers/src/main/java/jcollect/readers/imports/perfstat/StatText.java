package jcollect.readers.imports.perfstat;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.text.TextLines;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.imports.table.Figures;
import org.jspecify.annotations.Nullable;

/** Finds the runs of {@code perf stat} in a text, among whatever else it holds. */
final class StatText {
  static final String HEADING = "Performance counter stats for ";
  private static final int MAX_RUNS = 10_000;
  private static final Pattern SECONDS =
      Pattern.compile(
          "(\\d{1,9}[.,]\\d{1,12})(?: +\\+- +\\S+)? +seconds +(time elapsed|user|sys)\\b.*");

  private final String file;
  private final List<Block> blocks = new ArrayList<>();
  private @Nullable Block block;
  private String margin = "";
  private boolean marksStarts;

  /** A line before any run that seems to be a count, but cannot be read; or 0. */
  private long strayLine;

  final Optional<Diagnostic> cut;

  StatText(Input input) throws IOException {
    file = input.name();
    TextLines lines = input.lines();
    while (lines.advance()) {
      lines.dropEscapes();
      String line = lines.text(lines.start(), lines.end());
      accept(lines.wasPlain() ? line : plain(line), lines);
    }
    cut = lines.cut();
  }

  /** The runs in order; none if it is not perf's output. */
  List<CountedRun> runs() {
    List<Block> found = blocks.stream().filter(each -> !each.isEmpty()).toList();
    if (found.isEmpty() && strayLine > 0) {
      throw new UserError(
          "cannot read " + file + " at line " + strayLine,
          "it looks like a count of perf stat's, but is not laid out as perf writes them",
          "give the file as perf wrote it, with one count on each line");
    }
    // Beside whole runs, stray lines are the program's own, or the intervals that a summary adds
    // up.
    List<Block> whole = found.stream().filter(Block::isHeaded).toList();
    List<Block> certain = found.stream().filter(Block::isCertain).toList();
    List<Block> kept = !whole.isEmpty() ? whole : !certain.isEmpty() ? certain : found;
    Set<DecimalMark> marks =
        kept.stream().flatMap(each -> each.mark().stream()).collect(Collectors.toSet());
    return kept.stream()
        .map(each -> each.settle(marks.size() == 1 ? marks.stream().findFirst() : Optional.empty()))
        .toList();
  }

  /** Whether there is any sign of perf. */
  boolean isPerfs() {
    return strayLine > 0 || blocks.stream().anyMatch(each -> each.isHeaded() || !each.isEmpty());
  }

  private void accept(String whole, TextLines lines) {
    int heading = whole.indexOf(HEADING);
    if (heading >= 0) {
      margin = whole.substring(0, heading).strip().replaceFirst("^[\\d.,]*$", "");
      begin(whole.substring(heading + HEADING.length()).strip());
      return;
    }
    String line = unquoted(whole);
    if (line.startsWith("# started on ")) {
      marksStarts = true;
      block = null;
      return;
    }
    Block current = block;
    if (takeRatios(whole, line, lines)) {
      return;
    }
    Matcher seconds = current != null && line.contains(" seconds ") ? SECONDS.matcher(line) : null;
    if (current != null && seconds != null && seconds.matches()) {
      current.addTime(
          List.of("time elapsed", "user", "sys").indexOf(seconds.group(2)), seconds.group(1));
      return;
    }
    boolean within = current != null && !current.hasElapsed();
    if (!within && !RowSigns.mayBeginRun(line)) {
      return;
    }
    StatRow row = StatRow.parse(line, current != null && within && current.isHeaded()).orElse(null);
    // Among separated lines, one that only resembles the human form is a damaged one.
    boolean misfit =
        row != null
            && current != null
            && !current.isHeaded()
            && current.isCertain()
            && !row.certain()
            && !row.isKnown();
    if ((row == null || misfit) && !lines.wasUnended()) {
      row = takeOther(line, lines.number(), within ? current : null);
    }
    if (row == null) {
      if (current != null && !StatRow.strayPercent(line).isEmpty()) {
        current.amendPercent(StatRow.strayPercent(line));
      } else if (current != null && line.contains("Topdown")) {
        current.endRow();
      } else if (current != null
          && !current.hasElapsed()
          && lines.wasUnended()
          && line.matches("[\\d{<].*")) {
        current.markCutShort();
      }
      return;
    }
    if (current != null
        && !current.isHeaded()
        && current.isCertain()
        && !row.certain()
        && lines.wasUnended()) {
      current.markCutShort(); // The start of a separated line looks like an old, short one.
      return;
    }
    boolean open =
        current != null
            && !current.hasElapsed()
            && (current.table() == null || current.isHeaded())
            && (current.isHeaded() || current.isCertain() == row.certain());
    if (current == null
        || !open
        || ((!marksStarts || !row.time().isEmpty()) && current.isFollowedBy(row))) {
      if (!row.certain() && !row.isKnown()) {
        return;
      }
      current = begin(null);
    }
    if (lines.wasUnended() && !row.certain() && !row.isKnown()) {
      current.markCutShort(); // Its name may be half of one.
    } else {
      current.add(row, line, lines.number());
    }
  }

  /** Returns whether the line is the header or a row of {@code --metric-only}. */
  private boolean takeRatios(String whole, String text, TextLines lines) {
    Block open = block != null && !block.hasElapsed() ? block : null;
    if (text.isEmpty() || (open != null && open.isHeaded() && open.hasCounts())) {
      return false;
    }
    RatioTable table = open == null || open.hasCounts() ? null : open.table();
    if (table == null && Figures.isDigit(text, 0)) {
      return false;
    }
    // Its indentation tells under which name a number stands.
    String line = whole.stripTrailing();
    if (!margin.isEmpty() || line.indexOf('>') >= 0) {
      line = " ".repeat(Math.max(0, line.length() - text.length())) + text;
    }
    if (table != null && table.isBefore(line)) {
      table = table.again();
      begin(null).setTable(table);
    }
    if (table != null && table.take(line, lines.number(), lines.wasUnended())) {
      return true;
    }
    boolean first = open != null && open.isHeaded() && (table == null || table.isEmpty());
    RatioTable header = RatioTable.of(line, first && !text.contains("<not "));
    if (header == null) {
      return false;
    }
    if (table == null || !table.isRepeatedBy(header)) {
      boolean unused = open != null && !open.hasCounts() && (table == null || table.isEmpty());
      (unused ? requireNonNull(open) : begin(null)).setTable(header);
      if (text.startsWith("{")) {
        header.take(line, lines.number(), false); // In JSON a row is its own header.
      }
    }
    return true;
  }

  /** Takes a line that is not as perf writes its counts, and returns the count if it is one. */
  private @Nullable StatRow takeOther(String line, long number, @Nullable Block open) {
    boolean next = open != null && open.reaches(number);
    boolean unread =
        line.contains("\"counter-value\"")
            || (line.contains("\"event\"") && line.contains("pcnt-running"));
    if (open != null && open.isHeaded()) {
      unread = StatRow.seemsCount(line);
    } else if (!unread && (next || RowSigns.mayBeginRun(line))) {
      SavedRow saved = new SavedRow(line);
      unread =
          saved.isKnown() || (next && (saved.hasShape() || line.length() > StatRow.MAX_LENGTH));
      if (unread && saved.read().isPresent()) {
        return saved.read().get();
      }
    }
    if (open == null) {
      strayLine = unread && strayLine == 0 ? number : strayLine;
    } else if (unread) {
      open.addUnread(number);
    } else {
      open.addRatio(line, number);
    }
    return null;
  }

  private Block begin(@Nullable String heading) {
    if (blocks.size() == MAX_RUNS) {
      throw new UserError("cannot read " + file, "it holds over " + MAX_RUNS + " runs", "split it");
    }
    Block begun = new Block(file, heading);
    if (heading == null && strayLine > 0) {
      begun.addUnread(strayLine);
    }
    strayLine = 0;
    blocks.add(begun);
    block = begun;
    return begun;
  }

  /** Without what mail, a comment or a CI log put before every line. Digits there may vary. */
  private String unquoted(String line) {
    String text = line.strip();
    int at = 0;
    while (at < margin.length()
        && at < text.length()
        && (margin.charAt(at) == text.charAt(at)
            || (Character.isDigit(margin.charAt(at)) && Character.isDigit(text.charAt(at))))) {
      at++;
    }
    at = at == margin.length() ? at : 0;
    while (at < text.length() && (text.charAt(at) == '>' || text.charAt(at) == ' ')) {
      at++;
    }
    return text.substring(at);
  }

  /** French groups digits by no-break spaces, and Swiss by apostrophes. */
  private static String plain(String line) {
    char[] chars = line.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      chars[i] =
          switch (chars[i]) {
            case 0xa0, 0xdca0, 0x202f, 0x2009 -> ' ';
            case 0x2019 -> '\'';
            default -> chars[i];
          };
    }
    return new String(chars);
  }
}
