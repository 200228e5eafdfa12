package jcollect.analysis.listing;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ShortPaths;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.base.Names;
import jcollect.events.profile.Remark;

/** The remarks of logs, in their order. It keeps only as many as people will be shown. */
public final class RemarkList implements Consumer<Remark> {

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

  /** The columns of CSV and JSON, given a row's remark and the routine that it is in. */
  public static <T> TableBuilder<T> columns(
      Function<T, Remark> remark, Function<T, String> routine) {
    return new TableBuilder<T>(false)
        .key("file", remark.andThen(Remark::file))
        .line("line", row -> remark.apply(row).line())
        .key("routine", routine)
        .key("compiler", remark.andThen(Remark::compiler))
        .key("kind", row -> remark.apply(row).kind().word())
        .key("text", remark.andThen(Remark::text))
        .line("column", row -> remark.apply(row).column())
        .key("topic", row -> remark.apply(row).topic().word())
        .key("gist", row -> remark.apply(row).gist().text());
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
    List<Remark> rows = List.copyOf(times.keySet());
    Function<String, String> shortName = ShortPaths.of(rows.stream().map(Remark::file).toList());
    TableBuilder<Remark> table = new TableBuilder<>(true);
    table.key("line", remark -> position(shortName.apply(remark.file()), remark.line()));
    if (rows.stream().anyMatch(remark -> !remark.routine().isEmpty())) {
      table.key("routine", Remark::routine);
    }
    table.key("kind", remark -> remark.kind().word());
    table.add(
        "text",
        Column.Role.PROSE,
        remark -> Cell.of(repeated(remark.text(), times.getOrDefault(remark, 1))));
    Set<String> compilers =
        rows.stream().map(Remark::compiler).collect(Collectors.toCollection(TreeSet::new));
    return table.build(
        "Remarks" + (compilers.isEmpty() ? "" : " of " + Names.list(compilers, "and")),
        rows,
        footnotes(rows.isEmpty(), beyond, minor, most == MAX_ROWS));
  }

  static String position(String file, int line) {
    return (file.isEmpty() ? "(unknown file)" : file) + (line == 0 ? "" : ":" + line);
  }

  static String repeated(String text, long times) {
    return text + (times > 1 ? " (" + times + " times)" : "");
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
