package jcollect.analysis.views;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;

/**
 * A view as the page shows it: a tab that is made of reports' tables.
 *
 * @param id its name in links
 * @param summary sentences that stand above the panels
 */
public record Section(
    String id, String title, List<String> summary, List<Panel> panels, List<Diagnostic> caveats) {

  /** How a table is shown. */
  public enum Shape {
    TABLE,
    /** Closed until it is asked for. */
    FOLDED,
    /** Its bars are parts of a whole. A row opens the rows of its site in the second table. */
    STACKED,
    /** One row, whose parts make one bar. */
    WHOLE,
    /** Stacked, with a choice among the values of its first column. */
    CHOICE,
    /** Lines of code, and footnotes that say what to do about them. */
    ADVICE,
    /** The panel's text is a unified diff, and the footnotes say what it leaves out. */
    PATCH,
    /** Its footnotes are the lines of some commands. */
    COMMANDS,
    /** Sender, receiver, then what passed between them. */
    MATRIX,
    /** A size in bytes, then curves. The second table has a name and a size for each mark. */
    CURVE
  }

  /** A table, with the second one, the place in the source or the text that its shape may want. */
  public record Panel(
      Shape shape, Table table, Optional<Table> more, Optional<Frame> place, String text) {
    Panel(Shape shape, Table table, Optional<Table> more) {
      this(shape, table, more, Optional.empty(), "");
    }

    public static Panel of(Shape shape, Table table) {
      return new Panel(shape, table, Optional.empty());
    }

    Panel titled(String title) {
      return new Panel(shape, table.titled(title), more, place, text);
    }
  }

  /** The report's tables as people read them. */
  public static Section of(String id, String title, Report report) {
    return new Section(
        id,
        title,
        report.summary(),
        report.tables().get().stream().map(table -> Panel.of(Shape.TABLE, table)).toList(),
        report.caveats());
  }

  public Section with(List<Panel> more) {
    return new Section(
        id, title, summary, Stream.concat(panels.stream(), more.stream()).toList(), caveats);
  }

  /**
   * Panels of a report's tables that have rows: the others are sentences, or say there are none.
   */
  static List<Panel> panels(Shape shape, Report report) {
    return panels(shape, report.tables().get());
  }

  static List<Panel> panels(Shape shape, List<Table> tables) {
    return tables.stream()
        .filter(table -> !table.rows().isEmpty())
        .map(table -> Panel.of(shape, table))
        .toList();
  }

  public Section withoutCaveats(List<Diagnostic> known) {
    List<Diagnostic> own = caveats.stream().filter(caveat -> !known.contains(caveat)).toList();
    return new Section(id, title, summary, panels, own);
  }
}
