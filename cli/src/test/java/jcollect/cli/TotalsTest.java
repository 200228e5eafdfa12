package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

class TotalsTest {
  private static String jprof(String options) {
    return InProcess.jprof(
            List.of((Shell.ROOT + "/test-data/promises/sampled.out;" + options).split(";")))
        .out();
  }

  @Test
  void theTotalsOfAWholeRunHaveTheKernelsTime() {
    JsonObject report = JsonParser.parseString(jprof("-by=total;-format=json")).getAsJsonObject();
    assertEquals(
        report.getAsJsonObject("run").get("system_time"),
        report.getAsJsonArray("rows").get(0).getAsJsonObject().get("SYSTEM_TIME"));
    assertContains(jprof("-top=1"), "SYSTEM_TIME, which the kernel spent", "6.88 ms");
    assertLacks(jprof("-thread=0") + jprof("-by=total;-routine=main"), "SYSTEM_TIME");
  }
}
