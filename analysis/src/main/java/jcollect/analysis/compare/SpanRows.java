package jcollect.analysis.compare;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import jcollect.analysis.match.MatchedSpans;
import jcollect.analysis.query.SpanRuns;
import jcollect.analysis.render.Cell;
import jcollect.analysis.report.Positions;
import jcollect.events.base.OsText;
import jcollect.events.profile.Frame;

/** Regions, calls or kernels in matched rows; or their total. */
final class SpanRows implements MatchedRows<MatchedSpans> {
  private final SpanComparison comparison;
  private final SpanKind kind;
  private final List<MatchedSpans> all;
  private final boolean total;
  private final int last;

  SpanRows(SpanComparison comparison, SpanKind kind, List<MatchedSpans> all, boolean total) {
    this.comparison = comparison;
    this.kind = kind;
    this.all = all;
    this.total = total;
    last = comparison.sides.size() - 1;
  }

  @Override
  public List<MatchedSpans> all() {
    return all;
  }

  @Override
  public boolean isTotal() {
    return total;
  }

  @Override
  public String title(String quantity) {
    return kind.hasEvents() ? quantity + " by " + kind.word() : kind.title + ": " + quantity;
  }

  @Override
  public boolean isOn(int side, MatchedSpans row) {
    return row.isOn(side);
  }

  @Override
  public String name(MatchedSpans row) {
    String routine = comparison.asked.view().routine();
    return !total ? row.label() : routine.isEmpty() && !kind.hasEvents() ? kind.title : routine;
  }

  @Override
  public boolean isOwn(MatchedSpans row) {
    return true;
  }

  @Override
  public Optional<Function<MatchedSpans, Cell>> sortKey(String word) {
    String column = word.toLowerCase(Locale.ROOT);
    Map<String, Function<MatchedSpans, Cell>> keys = keysForPrograms();
    return column.equals("routine") || column.equals(kind.word())
        ? keys.values().stream().findFirst()
        : Optional.ofNullable(keys.get(column.equals("line") ? "line_after" : column));
  }

  @Override
  public Map<String, Function<MatchedSpans, Cell>> keysForPeople(List<MatchedSpans> shown) {
    Map<String, Function<MatchedSpans, Cell>> cells = new LinkedHashMap<>();
    switch (kind) {
      case SPAN -> {
        cells.put("routine", row -> Cell.of(distinctName(row, shown)));
        cells.put("kind", row -> Cell.of(row.latest().site().kind().word()));
      }
      case REGION -> {
        cells.put("routine", row -> Cell.of(place(row).routine()));
        cells.put("line", row -> Cell.of(Positions.of(place(row))));
      }
      case CALL -> cells.put("call", row -> Cell.of(place(row).routine()));
      case KERNEL ->
          cells.put(
              "kernel",
              row ->
                  Cell.of(
                      labelBefore(row)
                              .filter(old -> !old.equals(row.label()))
                              .map(old -> old + " -> ")
                              .orElse("")
                          + row.label()));
    }
    return withRank(cells);
  }

  /** A routine or kernel that one side lacks may only not have been traced, or be renamed. */
  @Override
  public String note(MatchedSpans row) {
    return match(row) == Match.BOTH || kind.isOfRanks() ? "" : match(row).word();
  }

  @Override
  public Map<String, Function<MatchedSpans, Cell>> keysForPrograms() {
    Map<String, Function<MatchedSpans, Cell>> cells = new LinkedHashMap<>();
    switch (kind) {
      case SPAN -> {
        cells.put("routine", row -> Cell.of(place(row).routine()));
        cells.put("kind", row -> Cell.of(row.latest().site().kind().word()));
        cells.put("file", row -> Cell.of(place(row).file()));
        cells.put("full_name", row -> Cell.of(place(row).fullName()));
      }
      case REGION -> {
        cells.put("routine", row -> Cell.of(place(row).routine()));
        cells.put("file", row -> Cell.of(place(row).file()));
        cells.put("line_before", row -> line(row, 0));
        cells.put("line_after", row -> line(row, last));
      }
      case CALL -> cells.put("call", row -> Cell.of(place(row).routine()));
      case KERNEL -> {
        cells.put("kernel", row -> Cell.of(row.label()));
        cells.put("file", row -> Cell.MISSING);
        cells.put("module", row -> Cell.of("[GPU]"));
        cells.put("full_name", row -> Cell.of(row.label()));
        cells.put("routine_before", row -> Cell.of(labelBefore(row).orElse("")));
        cells.put("match", row -> Cell.of(match(row).word()));
      }
    }
    return withRank(cells);
  }

  @Override
  public Map<String, Function<MatchedSpans, Cell>> details() {
    Map<String, Function<MatchedSpans, Cell>> cells = new LinkedHashMap<>();
    if (!keysForPrograms().containsKey("match")) {
      cells.put("match", row -> Cell.of(match(row).word()));
    }
    return cells;
  }

  private Map<String, Function<MatchedSpans, Cell>> withRank(
      Map<String, Function<MatchedSpans, Cell>> cells) {
    if (comparison.isByRank()) {
      cells.put("rank", row -> Cell.ofNumber(row.latest().rank()));
    }
    return cells;
  }

  /** Overloads go by their full names, and static routines of one name by their files. */
  private static String distinctName(MatchedSpans row, List<MatchedSpans> shown) {
    Frame own = place(row);
    List<Frame> namesakes =
        shown.stream()
            .filter(other -> other.latest().site().kind() == row.latest().site().kind())
            .map(SpanRows::place)
            .filter(other -> other.routine().equals(own.routine()))
            .toList();
    if (namesakes.size() <= 1) {
      return own.routine();
    }
    return namesakes.stream().filter(other -> other.fullName().equals(own.fullName())).count() == 1
        ? own.fullName()
        : own.fullName() + " (" + OsText.baseName(own.file()) + ")";
  }

  private Match match(MatchedSpans row) {
    return Match.of(row.isOn(0), row.isOn(last));
  }

  private static Frame place(MatchedSpans row) {
    return row.latest().place();
  }

  private static Optional<String> labelBefore(MatchedSpans row) {
    return row.on(0).map(row::labelAs);
  }

  private static Cell line(MatchedSpans row, int side) {
    return Cell.ofLine(row.on(side).map(SpanRuns::place).map(Frame::line).orElse(0));
  }
}
