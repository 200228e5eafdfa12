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
        new Summary(report, new Referents(code, new ThreadData(report)))
            .write(report.full(), Map.of(), findings, Map.of(), List.of(), List.of());
    assertEquals(
        List.of(
            "view=routines routine=0",
            "view=source routine=0 file=0 line=" + loop.frame().line(),
            "view=gpu"),
        Pattern.compile("<li><a ([^>]*)")
            .matcher(html)
            .results()
            .map(found -> found.group(1).replaceAll("data-|\"", ""))
            .toList());
  }
}
