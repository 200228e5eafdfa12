package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code nsys stats} and {@code ncu} print. The right values are worked out on paper. */
class NsightTest {
  private static final String TIMES = "category,routine,calls,total,min,max,bytes,basis";
  private static final List<String> SYSTEMS =
      List.of(
          "api||100|0.075|0.0007|0.0008||traced",
          "kernel|relax|200|0.06|0.00029|0.00031||traced",
          "api||3|0.022|0.0021|0.015||traced",
          "kernel|norm<double>|100|0.02|0.00019|0.00025||traced",
          "transfer||2|0.008|0.0039|0.0041|80000000|traced",
          "api||300|0.003|0.000004|0.00009||traced",
          "transfer||1|0.002|0.002|0.002|40000000|traced");

  private static final String RATES =
      "routine,calls,total,bytes,grid,l1_hit_rate,l2_hit_rate,basis";

  /** relax has 20% and 50% for 300 us, and 60% and 90% for 100 us. */
  private static final List<String> COMPUTE =
      List.of(
          "norm<double>|1|0.0012|960000000|1024|0|0.25|traced",
          "relax|2|0.0004|170000000|1024|0.3|0.6|traced");

  private final Pasted jprof;

  NsightTest(@TempDir Path folder) {
    jprof = new Pasted(folder);
  }

  private static String log(String name) throws IOException {
    return Pasted.fixture("gpu/" + name + ".log");
  }

  private static String german(String text) {
    return text.replaceAll("(?<=\\d),(?=\\d)", "~")
        .replaceAll("(?<=\\d)\\.(?=\\d)", ",")
        .replace('~', '.');
  }

  @ParameterizedTest
  @ValueSource(strings = {"nsys", "nsys-csv", "nsys-2019"})
  void everyLayoutOfTheSummariesGivesTheSameRows(String name) throws IOException {
    assertEquals(SYSTEMS, jprof.rows("step 1\n" + log(name) + "real 0m9.0s\n", "gpu @", TIMES));
    assertLacks(jprof.said(log(name) + "real 0m9.0s\n", "gpu @"), "poll", "Where the time went");
  }

  @Test
  void summariesAreReadAsPeoplePasteThem() throws IOException {
    String text = log("nsys");
    for (String pasted :
        List.of(
            german(text),
            german(text).replaceAll("(?<=\\d)\\.(?=\\d)", "\u202f"),
            text.replaceAll(" +", " "),
            text.replaceAll("(?m)^", "> ").replace("\n", "\r\n"),
            text.replaceAll("(?m)^ +([\\dT-].*)$", "|  $1  |")
                .replaceAll("(?<=[^| ])  +(?=[^| ])", " | "),
            log("nsys-csv").replaceAll(",(?! )", ";").replaceAll("(?<=\\d)\\.", ","))) {
      assertEquals(SYSTEMS, jprof.rows(pasted, "gpu @", TIMES), pasted);
    }
  }

  @Test
  void aUnitInTheHeaderCounts() throws IOException {
    String text =
        "Time (%)  Total Time (ms)  Instances  Avg (ms)  Name\n100.0  1.250  5  0.250  k()\n";
    assertEquals(List.of("5|0.00125"), jprof.rows(text, "gpu @", "calls,total"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"nsys-trace", "nsys-trace-csv"})
  void aTraceGivesStreamsAndGrids(String name) throws IOException {
    assertEquals(
        List.of("|7|0.004|40000000|", "relax|13|0.00031||2048x2", "relax|7|0.00029||1024x2"),
        jprof.rows(log(name), "gpu @ -by stream", "routine,stream,total,bytes,grid"));
  }

  @Test
  void workThatTwoReportsTellOfCountsOnce() throws IOException {
    String both =
        """
        Time (%),Total Time (ns),Instances,Avg (ns),Name
        100.0,600000,2,300000.0,"relax(double *, const double *, int)"
        Time (%),Total Time (ns),Instances,Avg (ns),Category,Operation
        87.0,4000000,1,4000000.0,MEMORY_OPER,[CUDA memcpy Host-to-Device]
        13.0,600000,2,300000.0,CUDA_KERNEL,"relax(double *, const double *, int)"
        """;
    for (String text : List.of(both, both + log("nsys-trace-csv"), log("nsys-trace-csv") + both)) {
      assertEquals(List.of("1|0.004", "2|0.0006"), jprof.rows(text, "gpu @", "calls,total"));
    }
  }

  @Test
  void openAccConstructsHaveTheirLines() throws IOException {
    String text =
        "Time (%),Total Time (ns),Num Calls,Name\n100.0,5000,2,Compute Construct@heat.c:12\n";
    assertEquals(
        List.of("openacc|acc_compute_construct|heat.c|12"),
        jprof.rows(text, "gpu @", "category,name,file,line"));
  }

  @Test
  void aSecondRunStaysApartAndLabelledRanksAreAdded() throws IOException {
    for (String name : List.of("nsys", "ncu", "ncu-csv", "ncu-raw-csv")) {
      String text = log(name);
      List<String> once = jprof.rows(text, "gpu @", "calls");
      assertEquals(once, jprof.rows(text + text, "gpu @#2", "calls"), name);
      assertEquals(
          once.stream().map(calls -> Integer.toString(2 * Integer.parseInt(calls))).toList(),
          jprof.rows(
              text.replaceAll("(?m)^(.*)$", "[1,0]<stdout>:$1\n[1,1]<stdout>:$1"),
              "gpu @",
              "calls"),
          name);
    }
  }

  @Test
  void aMissingOrDamagedRowMakesItPartial() throws IOException {
    String text = log("nsys");
    assertContains(
        jprof.said(text.replaceAll(".*void norm.*\n", ""), "gpu @"),
        "partial",
        "only about 75% of the time");
    assertContains(
        jprof.said(text.replace("20,000,000", "2,000,000"), "gpu @"), "partial", "is left out");
    assertContains(
        jprof.said(
            text.substring(
                0, text.indexOf("Processing [heat.sqlite] with [/opt/nsys/reports/cuda_api")),
            "gpu @"),
        "no table of nsys stats on CUDA");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ncu", "ncu-2020", "ncu-csv", "ncu-raw-csv"})
  void everyLayoutOfNsightComputeGivesTheSameRates(String name) throws IOException {
    assertEquals(COMPUTE, jprof.rows(log(name), "gpu @", RATES));
    assertContains(
        jprof.said(log(name), "gpu @"), "differ by over 5 points between launches of relax");
  }

  @Test
  void metricsAreReadAsPeoplePasteThem() throws IOException {
    String text = log("ncu");
    for (String pasted :
        List.of(
            german(text), text.replaceAll(" +", " "), text.replace("int) (1024", "int)\n(1024"))) {
      assertEquals(COMPUTE, jprof.rows(pasted, "gpu @", RATES), pasted);
    }
  }

  @Test
  void aSummaryCountsItsInvocations() throws IOException {
    String csv =
        """
        "Process ID","Kernel Name","Invocations","Metric Name","Metric Unit","Minimum","Maximum","Average"
        "7","relax","200","Duration","nsecond","290,000.00","310,000.00","300,000.00"
        "7","relax","200","L2 Hit Rate","%","49.00","51.00","50.00"
        """;
    for (String text : List.of(csv, log("ncu-summary"))) {
      assertEquals(
          List.of("200|0.06|0.00029|0.00031|0.5"),
          jprof.rows(text, "gpu @", "calls,total,min,max,l2_hit_rate"));
    }
  }

  @Test
  void hitRatesAndChosenMetricsAreOrdinaryColumns() throws IOException {
    assertEquals(
        List.of("norm<double>|0.25|1000000", "relax|0.6|2000000"),
        jprof.rows(log("ncu-raw-csv"), "@", "routine,GPU_L2_HIT_RATE,lts__t_sectors.sum"));
  }

  @Test
  void aLogThatStopsEarlyIsPartialAndKeepsWholeLaunches() throws IOException {
    String text = log("ncu");
    for (String last : List.of("  void norm", "1.20\n", "    Achieved Occupancy")) {
      assertEquals(
          List.of("relax|0.0004|traced, partial"),
          jprof.rows(text.substring(0, text.lastIndexOf(last)), "gpu @", "routine,total,basis"));
    }
    assertContains(jprof.said(text.substring(0, text.indexOf("[4711]")), "@"), "ncu -i FILE");
  }
}
