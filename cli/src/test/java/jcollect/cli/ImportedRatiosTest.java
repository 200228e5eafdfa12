package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jcollect.testing.Csv;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ratios that recent versions of perf print without their counts, and impossible ones. */
class ImportedRatiosTest {
  private static final String DETAILED =
      """
       Performance counter stats for './solver':

                2,000.00 msec task-clock          #      1.0 CPUs  CPUs_utilized
             500,000,000      L1-dcache-load-misses #   12.5 %  l1d_miss_rate      (50.00%)
              90,000,000      LLC-loads           #     40.0 %  llc_miss_rate      (50.00%)
                   1,000      dTLB-loads          #      nan %  dtlb_miss_rate
                              TopdownL1           #     61.0 %  tma_backend_bound
                                                  #     30.0 percent of slots  retiring (25.00%)

             2.001000000 seconds time elapsed
      """;

  @TempDir Path folder;

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private String report(String text, String... options) throws IOException {
    List<String> words = new ArrayList<>(List.of(file("input", text)));
    words.addAll(List.of(options));
    InProcess result = InProcess.jprof(words);
    assertEquals(0, result.status(), result.err());
    return result.out();
  }

  private Map<String, String> totals(String text) throws IOException {
    return Csv.rows(report(text, "-by", "total", "-format", "csv")).get(0);
  }

  @Test
  void perfsOwnRatiosAreShownAsItPrintedThem() throws IOException {
    for (String text :
        List.of(
            DETAILED,
            DETAILED.replaceAll(" +", " "),
            DETAILED.replace(",", " ").replaceAll("(?<=\\d)\\.", ","))) {
      Map<String, String> totals = totals(text);
      assertEquals("0.125", totals.get("L1D_LOAD_MISS_RATE"));
      assertEquals("0.4", totals.get("LLC_LOAD_MISS_RATE"));
      assertEquals("0.61", totals.get("PERF_TMA_BACKEND_BOUND"));
      assertEquals("0.25", totals.get("perf_tma_backend_bound_ppm_coverage"));
      assertEquals("0.3", totals.get("PERF_RETIRING"));
      assertFalse(totals.containsKey("DTLB_LOAD_MISS_RATE"));
    }
    assertContains(report(DETAILED), "12.5%", "As perf printed it");
    assertLacks(report(DETAILED), "125,000", "UTILIZED");
  }

  @Test
  void countsComeBeforeARoundedRatio() throws IOException {
    String both = DETAILED.replace("\n\n   ", "\n 36,036,000   LLC-load-misses\n\n   ");
    assertEquals("0.4004", totals(both).get("LLC_LOAD_MISS_RATE"));
  }

  @Test
  void intervalsAreWeighedByTheirCountsOrLeftOut() throws IOException {
    String separated =
        """
        1.000000000,100,,L1-dcache-load-misses,9,100.00,10.0,%  l1d_miss_rate
        1.000000000,100,,LLC-loads,9,100.00,10.0,%  llc_miss_rate
        1.000000000,,,,,,20.0,%  tma_retiring
        2.000000000,500,,L1-dcache-load-misses,9,100.00,50.0,%  l1d_miss_rate
        2.000000000,300,,LLC-loads,9,100.00,50.0,%  llc_miss_rate
        2.000000000,,,,,,40.0,%  tma_retiring
        """;
    assertEquals("0.3", totals(separated).get("L1D_LOAD_MISS_RATE")); // 600 of 1,000 + 1,000
    assertEquals("0.4", totals(separated).get("LLC_LOAD_MISS_RATE")); // 10 + 150 of 400
    assertContains(report(separated), "tma_retiring cannot be shown");
  }

  @Test
  void eachKindOfCoreKeepsItsOwnRatio() throws IOException {
    Map<String, String> totals =
        totals(
            """
            {"counter-value" : "90.000000", "unit" : "", "event" : "cpu_core/LLC-loads/", "event-runtime" : 75, "pcnt-running" : 75.00, "metric-value" : "40.0", "metric-unit" : "%  llc_miss_rate"}
            {"counter-value" : "10.000000", "unit" : "", "event" : "cpu_atom/LLC-loads/", "event-runtime" : 25, "pcnt-running" : 25.00, "metric-value" : "5.0", "metric-unit" : "%  llc_miss_rate"}
            """);
    assertEquals("0.4", totals.get("LLC_LOAD_MISS_RATE_CPU_CORE"));
    assertEquals("0.05", totals.get("LLC_LOAD_MISS_RATE_CPU_ATOM"));
  }

  @Test
  void repeatsOfAPrintedRatioAreCompared() throws IOException {
    StringBuilder before = new StringBuilder();
    StringBuilder after = new StringBuilder();
    for (int run = 0; run < 7; run++) {
      before.append(DETAILED.replace("40.0 %", "40." + run + " %"));
      after.append(DETAILED.replace("40.0 %", "20." + run + " %"));
    }
    String old = file("before", before.toString());
    String now = file("after", after.toString());
    Map<String, String> row =
        Csv.rows(InProcess.jprof(List.of("compare", old, now, "-format", "csv")).out()).stream()
            .filter(each -> each.get("measure").equals("LLC_LOAD_MISS_RATE"))
            .findFirst()
            .orElseThrow();
    assertEquals(
        List.of("0.403", "0.203", "lower"),
        List.of(row.get("before"), row.get("after"), row.get("verdict")));
  }

  @Test
  void aCountedRatioBeyondItsBoundIsQuestionedAndKept() throws IOException {
    String text = "1000,,cache-references,9,100.00,,\n3000,,cache-misses,9,50.00,,\n";
    assertContains(
        report(text, "-cpu", "skylake"),
        "warning: LLC_MISS_RATE is 300%",
        "cannot exceed 100%",
        "cache-misses had a counter for only part");
    assertEquals("3", totals(text).get("CACHE_MISS_RATE"));
    assertLacks(report(text.replace("3000", "1000")), "impossible");
    assertContains(report(DETAILED.replace("12.5", "125.0")), "L1D_LOAD_MISS_RATE is 125%");
    assertContains(
        report("10,,cycles,9,100.00,,\n400,,instructions,9,100.00,,\n"),
        "IPC is 40.0",
        "cannot exceed 16");
    assertContains(
        report(text, "-definitions", definitions()), "SERVED is -200%", "cannot be negative");
  }

  private String definitions() throws IOException {
    return file("own.toml", "[metric.SERVED]\nformula = \"1 - CACHE_MISS_RATE\"\nunit = \"%\"\n");
  }

  @Test
  void soIsASimulatedOneInOneRoutine() throws IOException {
    assertContains(
        report(
            """
            # callgrind format
            creator: callgrind-3.19.0
            events: Ir Bc Bcm Bi Bim
            fn=sound
            1 9000 1000 10
            fn=odd
            2 50 10 20
            totals: 9050 1010 30
            """),
        "BRANCH_MISS_RATE is 200% in a row of odd");
  }
}
