package jcollect.analysis.html;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.events.profile.Diagnostic;

/**
 * A view that is made of other reports' tables.
 *
 * @param id its name in links
 * @param findings sentences for the page's summary, which link here unless they name a line
 */
public record Section(
    String id,
    String title,
    List<String> summary,
    List<Panel> panels,
    List<Diagnostic> caveats,
    List<Finding> findings) {

  /** How a table is shown. */
  public enum Shape {
    TABLE,
    /** Closed until it is asked for. */
    FOLDED,
    /** Its columns of seconds are parts of a whole. A row opens its rows in the second table. */
    STACKED,
    /** One row, whose parts make one bar. */
    WHOLE,
    /** Stacked, with a choice among the values of its first column. */
    CHOICE,
    /** Lines of code, and footnotes that say what to do about them. */
    ADVICE,
    /** Sender, receiver, then what passed between them. */
    MATRIX,
    /** A size in bytes, then curves. The second table has a name and a size for each mark. */
    CURVE
  }

  /** A table, with the second one that its shape may want. */
  public record Panel(Shape shape, Table table, Optional<Table> more) {
    public static Panel of(Shape shape, Table table) {
      return new Panel(shape, table, Optional.empty());
    }

    Panel titled(String title) {
      return new Panel(
          shape, new Table(title, table.columns(), table.rows(), table.footnotes()), more);
    }
  }

  /** The report's tables as people read them. */
  public static Section of(String id, String title, Report report) {
    return new Section(
        id,
        title,
        report.summary(),
        report.tables().get().stream().map(table -> Panel.of(Shape.TABLE, table)).toList(),
        report.caveats(),
        List.of());
  }

  public Section with(List<Panel> more) {
    return new Section(
        id,
        title,
        summary,
        Stream.concat(panels.stream(), more.stream()).toList(),
        caveats,
        findings);
  }

  public Section finding(List<Finding> found) {
    return new Section(id, title, summary, panels, caveats, found);
  }

  Section withoutCaveats(List<Diagnostic> known) {
    List<Diagnostic> own = caveats.stream().filter(caveat -> !known.contains(caveat)).toList();
    return new Section(id, title, summary, panels, own, findings);
  }
}
