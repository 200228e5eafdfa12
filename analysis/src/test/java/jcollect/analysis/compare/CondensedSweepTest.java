package jcollect.analysis.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jcollect.analysis.query.Condenser;
import jcollect.analysis.render.Forms;
import jcollect.analysis.render.Report;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CondensedSweepTest {
  private static Side side(String name, long scale) {
    Made made = Made.sampled(name, 0);
    for (int line = 1; line <= 10; line++) {
      for (int column = 1; column <= 3; column++) {
        made.count(scale * line, new Frame("solve", "solve", "a.c", "a.c", line, column));
        made.count(
            column, Made.at("norm", "a.h", 5), new Frame("main", "main", "a.c", "a.c", 20, column));
      }
    }
    return made.spans(made.site(SpanSite.Kind.TEAM, "solve", Made.at("solve", "a.c", 7)), 1, scale)
        .side();
  }

  /** The site of the region keeps an instruction of its own. */
  @ParameterizedTest
  @CsvSource({"routine,3", "file,3", "line,12", "region,3"})
  void aSweepIsTheSameFromFewerInstructions(String key, int instructions) {
    CompareView asked = Made.asking(key);
    List<Side> whole = List.of(side("a", 30), side("b", 20), side("c", 21));
    Condenser condenser = new Condenser(asked.view().by());
    List<Side> small =
        whole.stream()
            .map(
                side ->
                    new Side(
                        side.name(),
                        new ProfileReport(
                            condenser.condense(side.data()), new MetricBook(), View.OVERVIEW)))
            .toList();
    assertEquals(34, whole.get(0).profile().locations().size());
    assertEquals(instructions, small.get(0).profile().locations().size());
    Report expected = Sweep.of(whole, asked);
    Report actual = Sweep.of(small, asked);
    assertTrue(Made.text(actual).contains(key.equals("file") ? "a.c" : "solve"));
    assertEquals(Made.text(expected), Made.text(actual));
    assertEquals(Forms.csv(expected.data().get()), Forms.csv(actual.data().get()));
  }
}
