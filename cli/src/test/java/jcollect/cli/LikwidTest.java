package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** LIKWID's tables and CSV. The right values are worked out on paper. */
class LikwidTest {
  private static final String REGIONS =
      "routine,calls,elapsed,L2_RQSTS_MISS,CAS_COUNT_RD,LIKWID_L2_MISS_RATIO,LIKWID_L2_HIT_RATIO,LIKWID_MEMORY_READ_BANDWIDTH";

  /** The threads' miss ratios in solve are 0.33 and 0.70: their mean is not the region's. */
  private static final List<String> BY_REGION =
      List.of(
          "solve|20|2|370000000|50000000|0.37||1600000000",
          "norm|20|0.5|9000000|10000000|0.09||1280000000");

  private final Pasted jprof;

  LikwidTest(@TempDir Path folder) {
    jprof = new Pasted(folder);
  }

  private static String text(String name) throws IOException {
    return Pasted.fixture("likwid/" + name);
  }

  @Test
  void everyFormGivesTheSameRegions() throws IOException {
    String csv = text("markers.csv");
    for (String form :
        List.of(
            text("markers.txt"),
            text("markers.txt").replaceAll("(?m)^", "> ").replace("HWThread", "Core"),
            text("markers.txt")
                .replaceAll("Region (\\w+), Group 1: L2MEM", "Group 1: L2MEM\nRegion: $1"),
            csv,
            csv.replaceAll("(?m),+$", ""),
            csv.replace(',', ';').replace('.', ','))) {
      assertEquals(BY_REGION, jprof.rows(form, "elapsed @", REGIONS), form);
      assertLacks(jprof.said(form, "@"), "partial", "STRUCT");
    }
  }

  @Test
  void aRatioWithoutAFormulaIsKnownOnlyForOneThread() throws IOException {
    assertEquals(
        List.of("solve|0|0.6667", "solve|4|0.3", "norm|0|0.89", "norm|4|0.9567"),
        jprof.rows(
            text("markers.txt"), "elapsed @ -by thread", "routine,thread,LIKWID_L2_HIT_RATIO"));
  }

  @Test
  void volumesAddUpOverRegionsAndRatesDoNot() throws IOException {
    String columns = "LIKWID_MEMORY_READ_DATA_VOLUME,LIKWID_MEMORY_READ_BANDWIDTH";
    assertEquals(List.of("3840000000|"), jprof.rows(text("markers.txt"), "@", columns));
    assertEquals(
        List.of("640000000|1280000000"),
        jprof.rows(text("markers.txt"), "@ -region norm", columns));
    assertContains(
        jprof.said(text("markers.txt"), "@"),
        "Sum of the regions",
        "within the marked regions",
        "(skylake)");
  }

  @Test
  void aRateIsNotDividedByTheCalls() throws IOException {
    assertContains(
        jprof.said(text("markers.txt"), "compare @ @ -region solve -per solve"),
        "L2_RQSTS_MISS 18.5M",
        "LIKWID_MEMORY_READ_DATA_VOLUME 160M",
        "LIKWID_MEMORY_READ_BANDWIDTH 1.60GB/s 1.60GB/s 0% unsure");
  }

  @Test
  void withoutMarkersItIsTheWholeRun() throws IOException {
    assertEquals(
        List.of("0.625|0.37"), jprof.rows(text("whole.txt"), "@", "IPC,LIKWID_L2_MISS_RATIO"));
    assertContains(jprof.said(text("whole.txt"), "@"), "after 2.00 s", "over the whole run");
  }

  @Test
  void ranksAreProcesses() throws IOException {
    assertEquals(
        List.of("300000000", "70000000"),
        jprof.rows(text("mpirun.txt"), "@ -by process", "L2_RQSTS_MISS"));
  }

  @Test
  void sumsAloneKeepOnlyWhatAddsUp() throws IOException {
    String sums = text("whole.txt").replaceAll("(?m)^.*\n\\|.*HWThread.*\n(?:.+\n)+", "");
    assertEquals(
        List.of("370000000|1600000000"),
        jprof.rows(sums, "@", "L2_RQSTS_MISS,LIKWID_MEMORY_READ_BANDWIDTH"));
    assertLacks(jprof.said(sums, "@"), "MISS_RATIO");
  }

  @Test
  void runsAndGroupsStayApart() throws IOException {
    for (String name : List.of("markers.txt", "markers.csv")) {
      assertEquals(BY_REGION, jprof.rows(text(name) + text(name), "elapsed @#2", REGIONS));
    }
    String whole = text("whole.txt");
    String second =
        whole.substring(whole.indexOf("Group 1")).replace("Group 1: L2MEM", "Group 2: OTHER");
    assertContains(jprof.said(whole + second, "@#2"), "LIKWID (OTHER)", "took turns");
  }

  @Test
  void whatWasNotCountedIsUnknownAndNotZero() throws IOException {
    String text =
        """
        | Event | Counter | HWThread 0 |
        | RETIRED_INSTRUCTIONS | PMC0 | 500 |
        | DRAM_CHANNEL_0 | DFC0 | - |
        +---+
        | Metric | HWThread 0 |
        | L3|MEM bandwidth [MBytes/s] | 0 |
        +---+
        """;
    assertEquals(
        List.of("500||"),
        jprof.rows(text, "@", "RETIRED_INSTRUCTIONS,DRAM_CHANNEL_0,LIKWID_L3_MEM_BANDWIDTH"));
  }

  @Test
  void aCutWithinATableIsPartial() throws IOException {
    for (String name : List.of("markers.txt", "markers.csv")) {
      String text = text(name);
      for (int cut : List.of(text.indexOf("300000000") + 4, text.indexOf("L2_RQSTS_MISS"))) {
        String said = jprof.said(text.substring(0, cut), "@");
        assertContains(said, "partial", "cut short");
        assertLacks(said, "L2_RQSTS_MISS");
      }
    }
  }

  @Test
  void itCanBeNamedBesideAGpusTables() throws IOException {
    String both = Pasted.fixture("gpu/nsys.log") + text("markers.txt");
    assertContains(jprof.said(both, "gpu @"), "#likwid");
    assertEquals(BY_REGION, jprof.rows(both, "elapsed @#likwid", REGIONS));
  }

  @Test
  void aRowWithTooManyCellsIsLeftOut() throws IOException {
    assertContains(
        jprof.said(text("whole.txt").replace("L2 hit ratio", "a | b | c | d"), "@"),
        "partial",
        "no whole row");
  }
}
