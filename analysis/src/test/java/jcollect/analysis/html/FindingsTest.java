package jcollect.analysis.html;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.report.Finding;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.View;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Frame;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

class FindingsTest {
  private final ProfileReport report =
      new ProfileReport(
          Dataset.read(Shell.ROOT.resolve("test-data/promises/simulated.out").toString(), ""),
          new MetricBook(),
          View.OVERVIEW);
  private final CodeData code = new CodeData(report);

  private List<Finding> findings() {
    ThreadData threads = new ThreadData(report);
    return Findings.of(
        report, code, threads, Peers.among(threads, report.data(), report.leadingEvent()));
  }

  @Test
  void theHeaviestRoutineAndTheHottestLoopCarryTheirPlaces() {
    List<Finding> findings = findings();
    assertEquals("main", ((Finding.InRoutine) findings.get(0).target()).frame().routine());
    Frame loop = ((Finding.AtLine) findings.get(1).target()).frame();
    String line = report.data().profile().sources().get(loop.file()).lines().get(loop.line() - 1);
    assertTrue(line.contains("for ("), line);
  }

  @Test
  void aLinkIsMadeOfThePlaceAndNotOfTheWords() {
    Finding.AtLine loop = (Finding.AtLine) findings().get(1).target();
    List<Finding> findings =
        Stream.<Finding.Target>of(
                new Finding.InRoutine(loop.frame(), loop.module()),
                loop,
                new Finding.InSection("gpu"))
            .map(target -> new Finding("Topic", "The same words.", target))
            .toList();
    String html =
        new Summary(report, code, 1).write(report.full(), findings, Map.of(), List.of(), List.of());
    assertEquals(
        List.of(
            "#routines?routine=0&amp;side=1",
            "#source?routine=0&amp;file=0&amp;line=" + loop.frame().line() + "&amp;side=1",
            "#gpu?side=1"),
        Pattern.compile("<li><a href=\"([^\"]*)")
            .matcher(html)
            .results()
            .map(found -> found.group(1))
            .toList());
  }
}
