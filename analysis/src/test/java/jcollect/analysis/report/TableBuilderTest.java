package jcollect.analysis.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.stream.Collectors;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Table;
import jcollect.events.base.UserError;
import org.junit.jupiter.api.Test;

/** The one builder of tables. */
class TableBuilderTest {
  private record Line(String name, double share) {}

  private static final List<Line> LINES =
      List.of(new Line("b", Double.NaN), new Line("c", 0.25), new Line("a", 0.5));

  private static TableBuilder<Line> columns(boolean forPeople) {
    return new TableBuilder<Line>(forPeople).key("name", Line::name).share("share", Line::share);
  }

  private static String order(String column) {
    return columns(false).sorted(LINES, column).stream()
        .map(Line::name)
        .collect(Collectors.joining());
  }

  @Test
  void keysSortUpwardAndFiguresDownward() {
    assertEquals(List.of("bca", "abc", "acb"), List.of(order(""), order("name"), order("SHARE")));
    assertEquals(
        "cannot sort by 'shar'", assertThrows(UserError.class, () -> order("shar")).problem());
  }

  @Test
  void peopleGetWordsAndAreToldOfFurtherRows() {
    Table table = columns(true).build("", LINES, 2, "");
    assertEquals(
        List.of(List.of(Cell.of("b"), Cell.MISSING), List.of(Cell.of("c"), Cell.of("25.0%", 0.25))),
        table.rows());
    assertEquals(List.of("1 more row; -top 0 shows all."), table.footnotes());
  }

  @Test
  void programsGetNumbersAlone() {
    Table table = columns(false).build("", LINES, 2);
    assertEquals(List.of(Cell.of("c"), new Cell.Real(0.25)), table.rows().get(1));
    assertEquals(List.of(), table.footnotes());
  }
}
