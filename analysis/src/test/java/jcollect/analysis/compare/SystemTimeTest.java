package jcollect.analysis.compare;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcollect.analysis.verdict.Outcome;
import jcollect.events.profile.Ending;
import org.junit.jupiter.api.Test;

class SystemTimeTest {
  private static final long MILLI = 1_000_000;

  /** Five runs, whose median has these times. */
  private static Side series(long userMillis, long systemMillis) {
    Made made = Made.sampled("./a", 5);
    for (int run = -2; run <= 2; run++) {
      made.count(100, Made.at("f", "a.c", 1))
          .endRun(new Ending(0, 0, 900 * MILLI, userMillis * MILLI, (systemMillis + run) * MILLI));
    }
    return made.side();
  }

  @Test
  void aChangeInTheKernelsWorkIsShownAndCanBeGated() {
    assertContains(
        Made.text(new CompareReport(series(180, 620), series(120, 40), Made.asking("")).full()),
        "CPU time, with the system's, fell by 80.0%",
        "from 800 ms to 160 ms; system time went from 620 ms to 40.0 ms",
        "SYSTEM_TIME 620 ms 40.0 ms -93.5%");
    assertEquals(
        Outcome.FAILED,
        new CompareReport(series(120, 40), series(120, 620), Made.asking("", "gate:SYSTEM_TIME=10"))
            .outcome());
  }
}
