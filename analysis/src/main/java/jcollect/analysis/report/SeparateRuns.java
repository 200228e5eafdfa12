package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.JsonForm;
import jcollect.analysis.render.Printable;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.events.profile.Diagnostic;

/** The reports on runs that share a file, but must not be added up. */
public final class SeparateRuns {
  private SeparateRuns() {}

  /** One report, headed by its place in the file. */
  public static Report headed(Report report, String file, int index, int count) {
    String heading =
        "Run "
            + (index + 1)
            + " of "
            + count
            + ", which other views take as "
            + Printable.shellWord(file + "#" + (index + 1))
            + ".";
    List<Diagnostic> caveats = new ArrayList<>(report.caveats());
    if (index == count - 1) {
      caveats.add(
          Diagnostic.note(
              "To set the runs side by side: jprof compare " + Printable.shellWord(file)));
    }
    return new Report(
        List.of(heading), report.facts(), report.tables(), caveats, report.about(), report.data());
  }

  /** For CSV and JSON: the rows of all, each with its run. A column that a run lacks is empty. */
  public static Report joined(List<Report> reports, List<String> commands) {
    List<Table> tables = reports.stream().map(report -> report.data().get()).toList();
    Map<String, Column> columns = new LinkedHashMap<>();
    Stream.of("run", "command")
        .forEach(name -> columns.put(name, Column.of(name, Column.Role.KEY)));
    tables.forEach(
        table -> table.columns().forEach(column -> columns.putIfAbsent(column.name(), column)));
    List<List<Cell>> rows = new ArrayList<>();
    for (int run = 0; run < tables.size(); run++) {
      for (List<Cell> row : tables.get(run).rows()) {
        Map<String, Cell> cells =
            new HashMap<>(
                Map.of("run", new Cell.Whole(run + 1L), "command", Cell.of(commands.get(run))));
        for (int i = 0; i < row.size(); i++) {
          cells.put(tables.get(run).columns().get(i).name(), row.get(i));
        }
        rows.add(
            columns.keySet().stream().map(name -> cells.getOrDefault(name, Cell.MISSING)).toList());
      }
    }
    return new Report(
        Map.of(),
        List::of,
        reports.stream().flatMap(report -> report.caveats().stream()).distinct().toList(),
        JsonForm.object("runs", reports.stream().map(Report::about).toList()),
        () -> new Table("", List.copyOf(columns.values()), rows, List.of()));
  }
}
