package jcollect.readers.imports.perfstat;

import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.events.base.Decimals;
import jcollect.readers.imports.meaning.EventName;
import jcollect.readers.imports.meaning.PerfNames;

/**
 * A line of {@code perf stat -x} that a spreadsheet or an editor has saved again: with quotes,
 * padding, grouped digits, or without the zeros after a decimal mark.
 */
final class SavedRow {
  private static final int FEWEST_CELLS = 5;
  private static final String REAL = "\\d{1,20}(?:[.,]\\d{1,12})?(?:[eE][-+]?\\d{1,2})?";
  private static final Pattern AMOUNT = Pattern.compile("\\d[\\d.,' ]*+(?:[eE][-+]?\\d+)?%?");
  private static final List<Pattern> MARKS =
      Stream.of("\t", ";", ",")
          .map(mark -> Pattern.compile(mark + "(?=(?:[^\"]*+\"[^\"]*+\")*+[^\"]*+$)"))
          .toList();

  private final List<String> cells;

  /** The place of the event's name; -1 if no cell could be one. */
  private final int event;

  SavedRow(String line) {
    String start = line.substring(0, Math.min(line.length(), StatRow.MAX_LENGTH));
    String text = Normalizer.normalize(start, Normalizer.Form.NFKC);
    cells =
        MARKS.stream()
            .map(mark -> Stream.of(mark.split(text, -1)).map(SavedRow::unquoted).toList())
            .filter(split -> split.size() >= FEWEST_CELLS)
            .findFirst()
            .orElse(List.of());
    int at = 2;
    while (at < cells.size() && !isEvent(at)) {
      at++;
    }
    event = at < cells.size() ? at : -1;
  }

  private static String unquoted(String cell) {
    String text = cell.strip();
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
        ? text.substring(1, text.length() - 1).strip()
        : text;
  }

  private boolean isEvent(int at) {
    return cells.get(at).matches(StatRow.EVENT_START + "\\S*")
        && !cells.get(at).matches("(?i)(?:" + StatRow.UNITS + ")\\W*|" + REAL)
        && (AMOUNT.matcher(cell(at + 1)).matches() || AMOUNT.matcher(cell(at + 2)).matches());
  }

  private String cell(int at) {
    return at < cells.size() ? cells.get(at) : "";
  }

  /** Whether it has the shape of perf's lines, whatever its cells hold. */
  boolean hasShape() {
    return event >= 0;
  }

  /** Whether it also names one of the events that perf has everywhere. */
  boolean isKnown() {
    return hasShape() && PerfNames.codeOf(EventName.parse(cell(event)).bare()).isPresent();
  }

  /** Empty if a cell is not what belongs there. A count with an exponent has lost digits. */
  Optional<StatRow> read() {
    if (!hasShape()) {
      return Optional.empty();
    }
    String count = cell(event - 2);
    String unit = cell(event - 1);
    boolean timed = event > 2 && cell(0).matches(REAL);
    String place = event > (timed ? 3 : 2) ? cell(timed ? 1 : 0) : "";
    String spread = cell(event + 1).matches(REAL + "%") ? cell(event + 1) : "";
    int times = event + (spread.isEmpty() ? 1 : 2);
    String percent = cell(times + 1);
    boolean whole =
        count.matches(StatRow.ABSENT + "|\\d[\\d.,' ]*")
            && unit.matches("(?i)|" + StatRow.UNITS)
            && place.matches("|CPU\\d+|[SN]\\d.*|.+-\\d+")
            && AMOUNT.matcher(cell(times)).matches()
            && percent.matches(REAL)
            && Decimals.value(percent) <= 100;
    return whole
        ? Optional.of(
            new StatRow(
                timed ? cell(0) : "",
                place,
                count.replaceFirst("[.,]0$", ""),
                unit,
                cell(event),
                "",
                percent,
                spread.replace("%", ""),
                true))
        : Optional.empty();
  }
}
