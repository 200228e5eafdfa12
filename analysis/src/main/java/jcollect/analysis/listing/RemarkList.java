package jcollect.analysis.listing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ShortPaths;
import jcollect.events.base.Names;
import jcollect.events.profile.Remark;

/** The remarks of logs, in their order. It keeps only as many as people will be shown. */
public final class RemarkList implements Consumer<Remark> {
  /** The columns of CSV and JSON. */
  public static final List<Column> COLUMNS =
      Stream.of("file", "line", "routine", "compiler", "kind", "text", "column", "topic", "gist")
          .map(name -> Column.of(name, Column.Role.KEY))
          .toList();

  static final int USUAL_ROWS = 200;
  private static final int MAX_ROWS = 50_000;

  private final RemarkFilter filter;
  private final int most;
  private final Map<Remark, Integer> times = new LinkedHashMap<>();
  private long beyond;
  private long minor;

  /** Takes how many rows to show, or 0 for all. */
  public RemarkList(RemarkFilter filter, OptionalInt top) {
    this.filter = filter;
    int asked = top.orElse(filter.all() ? 0 : USUAL_ROWS);
    most = asked == 0 ? MAX_ROWS : Math.min(asked, MAX_ROWS);
  }

  public static List<Cell> cells(Remark remark, String routine) {
    return List.of(
        Cell.of(remark.file()),
        Cell.ofLine(remark.line()),
        Cell.of(routine),
        Cell.of(remark.compiler()),
        Cell.of(remark.kind().word()),
        Cell.of(remark.text()),
        Cell.ofLine(remark.column()),
        Cell.of(remark.topic().word()),
        Cell.of(remark.gist().text()));
  }

  @Override
  public void accept(Remark remark) {
    if (!filter.shows(remark)) {
      minor++;
    } else if (times.size() < most) {
      times.merge(remark, 1, Integer::sum);
    } else {
      beyond++;
    }
  }

  public Table table() {
    boolean routines = times.keySet().stream().anyMatch(remark -> !remark.routine().isEmpty());
    List<Column> columns = new ArrayList<>(List.of(Column.of("line", Column.Role.KEY)));
    if (routines) {
      columns.add(Column.of("routine", Column.Role.KEY));
    }
    Collections.addAll(
        columns, Column.of("kind", Column.Role.KEY), Column.of("text", Column.Role.PROSE));
    Function<String, String> shortName =
        ShortPaths.of(times.keySet().stream().map(Remark::file).toList());
    List<List<Cell>> rows = new ArrayList<>();
    times.forEach(
        (remark, count) -> {
          List<Cell> row =
              new ArrayList<>(List.of(position(shortName.apply(remark.file()), remark.line())));
          if (routines) {
            row.add(Cell.of(remark.routine()));
          }
          Collections.addAll(
              row,
              Cell.of(remark.kind().word()),
              Cell.of(remark.text() + (count > 1 ? " (" + count + " times)" : "")));
          rows.add(row);
        });
    Set<String> compilers =
        times.keySet().stream()
            .map(Remark::compiler)
            .collect(Collectors.toCollection(TreeSet::new));
    return new Table(
        "Remarks" + (compilers.isEmpty() ? "" : " of " + Names.list(compilers, "and")),
        columns,
        rows,
        footnotes(rows.isEmpty(), beyond, minor, most == MAX_ROWS));
  }

  static Cell position(String file, int line) {
    return Cell.of((file.isEmpty() ? "(unknown file)" : file) + (line == 0 ? "" : ":" + line));
  }

  static List<String> footnotes(boolean none, long beyond, long minor, boolean atLimit) {
    List<String> notes = new ArrayList<>(none ? List.of("There are none to show.") : List.of());
    if (beyond > 0) {
      notes.add(
          Numbers.whole(beyond)
              + " more"
              + (atLimit
                  ? ", beyond the limit of 50,000 rows; -format csv has all."
                  : "; -top 0 shows all."));
    }
    if (minor > 0) {
      notes.add("-all adds " + Numbers.of(minor, "remark") + " of the compiler's working.");
    }
    return notes;
  }
}
