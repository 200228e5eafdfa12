package jcollect.analysis.compare;

import static jcollect.analysis.compare.Made.at;
import static jcollect.analysis.compare.Made.text;
import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcollect.analysis.elapsed.ElapsedReport;
import jcollect.analysis.elapsed.Part;
import jcollect.analysis.render.Forms;
import jcollect.analysis.render.Report;
import jcollect.events.profile.SpanSite;
import jcollect.testing.Csv;
import org.junit.jupiter.api.Test;

class UnknownTimesTest {
  @Test
  void elapsedShowsNoLeastOrGreatestForATotalWithoutThem() {
    Made made = Made.sampled("/p", 0).count(100, at("main", "/a.c", 1));
    made.spans(SpanSite.named(SpanSite.Kind.ROUTINE, "f"), 4, 1000);
    ElapsedReport.Choice all = new ElapsedReport.Choice(Part.WHOLE, false, "", "");
    Report report = new ElapsedReport(made.side().report(), all, samples -> {}).report();
    Map<String, String> row = Csv.rows(Forms.csv(report.data().get())).get(0);
    assertEquals(List.of("", "0.25", ""), Stream.of("min", "avg", "max").map(row::get).toList());
    assertContains(text(report), "250 ms");
    assertLacks(text(report), "-1 ns");
  }
}
