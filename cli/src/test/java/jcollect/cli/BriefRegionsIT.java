package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** Regions that come faster than jcollect reads them: here it is stopped while they do. */
class BriefRegionsIT extends Workbench {
  private Map<String, String> touchWithinRegion(int instances) {
    write(
        "brief.c",
        """
        #include <jcollect.h>
        #include <signal.h>
        #include <stdlib.h>
        #include <unistd.h>
        static char pages[1001][4096] __attribute__((aligned(4096)));
        void touch(int page) { pages[page + 1][0] = 1; }
        int main(int count, char **words) {
          int each = atoi(words[1]) / 1000;
          kill(getppid(), SIGSTOP);
          for (int i = 0; i < 1000 * each; i++) {
            jcollect_begin("brief");
            if (i % each == 0) touch(i / each);
            jcollect_end("brief");
          }
          kill(getppid(), SIGCONT);
        }
        """);
    output(
        "gcc -g -I$ROOT/include brief.c -o brief; jcollect -event PAGE_FAULTS:1 ./brief "
            + instances);
    return row(table("-region brief"), "routine", "touch");
  }

  @Test
  void keepAllTheirSamples() {
    Map<String, String> touch = touchWithinRegion(200_000);
    assertEquals(row(table(""), "routine", "touch").get("PAGE_FAULTS"), touch.get("PAGE_FAULTS"));
    assertEquals("sampled", touch.get("basis"));
  }

  @Test
  void beyondTheLimitAReportOnThemIsPartial() {
    assertEquals("sampled, partial", touchWithinRegion(2_500_000).get("basis"));
    assertContains(
        output("jprof -region brief | xargs -d'\\n'"), "of the 2,500,000 instances of brief");
  }
}
