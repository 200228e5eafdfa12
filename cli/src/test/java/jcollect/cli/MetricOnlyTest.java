package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code perf stat --metric-only} and {@code --topdown}, which print ratios and no counts. */
class MetricOnlyTest {
  private static final String HEADING = "\n Performance counter stats for './solver':\n\n";
  private static final String END = "\n       2.001000000 seconds time elapsed\n";
  private static final String SHARES = "PERF_TMA_RETIRING,PERF_TMA_BACKEND_BOUND";

  private final Pasted jprof;

  MetricOnlyTest(@TempDir Path folder) {
    jprof = new Pasted(folder);
  }

  @Test
  void oldAndNewNamesOfTopDownAreTheSameColumns() throws IOException {
    for (String text :
        List.of(
            Pasted.fixture("fuzz/ratios-topdown.txt"),
            Pasted.fixture("fuzz/ratios-topdown.txt")
                .replaceAll("(?<=\\d)\\.", ",")
                .replaceAll("(?m)^", "> "),
            HEADING
                + "  retiring      bad speculation       frontend bound\n"
                + "backend bound\n"
                + "  30.0%   2.5%   6.5%\n"
                + "61.0%\n"
                + END,
            "retiring,bad speculation,frontend bound,backend bound,\n30.0,2.5,6.5,61.0,\n",
            "%  tma_retiring;%  tma_backend_bound;\n30,0;61,0;\n",
            "{\"%  tma_retiring\" : \"30.0\", \"%  tma_backend_bound\" : \"61.0\"}\n",
            """
            {"unit" : "%  tma_retiring"}{"unit" : "%  tma_backend_bound"}
            {"metric-value" : "30.0"}{"metric-value" : "61.0"}
            """)) {
      assertEquals(List.of("0.3|0.61"), jprof.rows(text, "@", SHARES), text);
      assertLacks(jprof.said(text, "@"), "partial", "_ppm");
    }
  }

  @Test
  void theUsualRatiosGetTheUsualNames() throws IOException {
    assertEquals(
        List.of("1.5|0.0225"),
        jprof.rows(Pasted.fixture("fuzz/ratios.csv"), "@", "IPC,BRANCH_MISS_RATE"));
  }

  @Test
  void aNumberBelongsToTheNameAboveIt() throws IOException {
    String text =
        HEADING
            + "                 GHz       insn per cycle branch-misses of all branches\n"
            + "                                     1.50                         2.25%\n"
            + END;
    assertEquals(List.of("1.5|0.0225"), jprof.rows(text, "@", "IPC,BRANCH_MISS_RATE"));
    assertLacks(jprof.said(text, "@"), "GHZ");
    assertContains(jprof.said(text.replaceAll(" +", " "), "@"), "no counts, nor ratios");
  }

  @Test
  void severalRowsGiveAMeanThatIsCalledOne() throws IOException {
    String cores = Pasted.fixture("fuzz/ratios-cores.txt");
    assertEquals(List.of("0.25"), jprof.rows(cores, "@", "MEAN_PERF_TMA_RETIRING"));
    assertEquals(
        List.of("0.35", "0.15"), jprof.rows(cores, "@ -by process", "MEAN_PERF_TMA_RETIRING"));
    assertEquals(
        List.of("1|0.3"),
        jprof.rows(Pasted.fixture("fuzz/ratios.json"), "@", "MEAN_IPC,MEAN_PERF_TMA_RETIRING"));
    assertContains(
        jprof.said(cores.substring(0, cores.length() - 30), "@"), "partial", "is left out");
  }

  @Test
  void runsOfOneCommandAreRepeats() throws IOException {
    String run = Pasted.fixture("fuzz/ratios-topdown.txt");
    assertEquals(List.of("0.35|0.61"), jprof.rows(run + run.replace("30.0", "40.0"), "@", SHARES));
  }

  @Test
  void aProgramsOwnTableIsNotTakenForPerfs() throws IOException {
    assertContains(
        jprof.said("  time  energy  steps per cycle\n  1.5  2.5  3  4  5\n", "@"),
        "is not a jcollect profile");
  }
}
