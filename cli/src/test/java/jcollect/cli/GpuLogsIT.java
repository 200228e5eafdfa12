package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcollect.testing.Csv;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs of the accelerator's runtime, nvprof and PGPROF, as users meet them. */
class GpuLogsIT extends GpuBench {
  private static final String SHARED = "$ROOT/../shared/";
  private static final String TIMING = FIXTURES + "timing-2015.log";

  private static void needsRealLogs() {
    assumeTrue(Files.isDirectory(Shell.ROOT.resolve("../shared/data")), "../shared/data is absent");
  }

  @Test
  void timingDataGivesEachFigureAndExplainsIt() {
    List<Map<String, String>> rows = table("gpu " + TIMING);
    assertEquals(
        "kernel main 100 0.052 0.05 0.002 0.0001 0.0005 0.0009 8-64x2 128",
        said(
            rows.get(0),
            "category routine calls elapsed device_time launch_overhead min avg max grid block"));
    assertEquals(
        "19 0.000001 - -", said(row(rows, "name", "copyout"), "line device_time bytes bandwidth"));
    output("(cat " + TIMING + "; printf '\\nreal\\t0m1,000s\\n') > job.log");
    String text =
        prose("jprof gpu job.log -I " + FIXTURES + " -remarks " + FIXTURES + "jacobi.minfo");
    assertContains(text, "time(us), 51,841 in all, is not the run's time");
    assertContains(text, "the rest: host code, start-up, allocation 944,099 94.4%");
    assertContains(text, "min, avg and max are for one launch");
    assertContains(text, "The grid varies for main:12 (8-64x2).");
    assertContains(text, "Launch overhead dominates main:16 (85.7%). Merge");
    assertContains(text, "the transfers alone");
    assertContains(text, "main:16 18 for (int i = 1; i < N - 1; i++) a[i] = b[i];");
    assertContains(text, "18: offloaded: gang");
    assertContains(text, "compute region jacobi.c:12 main 100 50,340");
    assertContains(text, "The log cannot tell which regions lie within others");
    assertLacks(text, "warning");
    assertContains(prose("jprof gpu job.log -I " + FIXTURES), "main:16 18 for (");
  }

  @Test
  void olderLayoutsAndSeveralDevices() {
    List<Map<String, String>> old = table("gpu " + FIXTURES + "timing-2012.log");
    assertEquals(
        "step 50 0.005 - 16x16",
        said(kernel(old, 32), "routine calls device_time launch_overhead grid"));
    assertEquals(
        "heat 0.0015 -",
        said(row(where(old, "category", "transfer"), "line", "8"), "routine device_time calls"));
    String log = FIXTURES + "timing-2013.log";
    assertEquals(
        "20 0.008 0.00029 0.00051 4x125-250",
        said(kernel(table("gpu " + log), 13), "calls device_time min max grid"));
    List<Map<String, String>> apart = table("gpu -by device " + log);
    assertEquals("0.003", kernel(where(apart, "device", "1"), 13).get("device_time"));
    assertEquals("20 0", said(row(apart, "name", "copyin"), "calls device"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[1,%d]<stderr>:", "[%d] ", "%d: "})
  void labelledRanksAreUntangled(String label) {
    output(
        "for r in 0 1; do sed \"s/^/$(printf '"
            + label
            + "' $r)/\" "
            + TIMING
            + " > $r; done; paste -d '\\n' 0 1 > job.log");
    assertEquals("200 0.1", said(kernel(table("gpu job.log"), 12), "calls device_time"));
    assertEquals(
        "100", kernel(where(table("gpu -by rank job.log"), "process", "1"), 12).get("calls"));
  }

  @Test
  void ranksAddUpAndRunsStayApart() {
    output(
        "T="
            + TIMING
            + "; cat $T $T > ranks; (cat $T; echo next run; cat $T) > runs; paste -d '\\n"
            + "' $T $T > mixed");
    assertEquals("200", kernel(table("gpu ranks"), 12).get("calls"));
    assertEquals("100", kernel(where(table("gpu runs"), "run", "2"), 12).get("calls"));
    String refusal = run("jprof gpu mixed").expect(2).err();
    assertContains(refusal, "cannot read mixed at line 5", "interleaved", "srun --label");
  }

  @Test
  void aTableWhoseHeaderIsDamagedIsReadOrMissed() {
    String log = FIXTURES + "nvprof.log";
    output("sed '4s/$/done/' " + log + " >joined.log; sed 4d " + log + " >headless.log");
    assertEquals(table("gpu " + log), table("gpu joined.log"));
    assertLacks(output("jprof " + log), "lacks the results");
    assertContains(output("jprof headless.log"), "lacks the results", "partial");
  }

  @Test
  void profilerTablesAgreeInTextAndCsv() {
    List<Map<String, String>> rows = table("gpu " + FIXTURES + "nvprof.log");
    assertEquals(rows, table("gpu " + FIXTURES + "nvprof-csv.log"));
    assertEquals(
        "main jacobi.c 12 100 0.003 - -",
        said(
            row(rows, "name", "main_12_gpu"),
            "routine file line calls device_time elapsed launch_overhead"));
    assertEquals(
        "api 0.02 0.0000009 0.0015 0.01",
        said(row(rows, "name", "cuLaunchKernel"), "category elapsed min max share"));
    assertEquals("2", row(rows, "name", "void fill<float, int=4>(float*, int)").get("calls"));
    List<Map<String, String>> trace = table("gpu " + FIXTURES + "nvprof-trace.log");
    assertEquals(trace, table("gpu " + FIXTURES + "nvprof-trace-csv.log"));
    assertEquals("2097152 8388608000", said(row(trace, "category", "transfer"), "bytes bandwidth"));
    assertEquals(
        "2 0.00008 8-64x2", said(row(trace, "category", "kernel"), "calls device_time grid"));
    assertContains(
        output("jprof export -to trace -o t.json " + FIXTURES + "nvprof-trace.log; cat t.json"),
        "GPU 1 stream 14");
  }

  @Test
  void pgprofsCategoriesAreAllPrinted() {
    String log = FIXTURES + "nvprof.log";
    assertContains(
        prose("jprof -i " + log),
        "GPU kernels (",
        "CUDA API (",
        "OpenACC (",
        "Calls, bottom-up",
        "cuInit 3.00 s 75.0%");
    assertLacks(prose("jprof --cpu-profiling off -i " + log), "cuInit");
    assertLacks(prose("jprof --cpu-profiling on -i " + log), "GPU kernels");
    List<Map<String, String>> tree = table("calls " + log);
    assertEquals("0 main", said(row(tree, "CPU_TIME", "4"), "depth routine"));
    assertEquals("1 2", said(row(tree, "routine", "prepare"), "depth CPU_TIME"));
  }

  @Test
  void logsAreOrdinaryProfiles() {
    output(
        "cat "
            + FIXTURES
            + "jacobi.minfo "
            + TIMING
            + " > job.log; jprof import job.log -I "
            + FIXTURES
            + " -o saved.out");
    assertEquals(table("gpu job.log"), table("gpu saved.out"));
    assertContains(
        prose("jprof source saved.out"),
        "b[i] = (a[i - 1] + a[i + 1]) / 2;",
        "offloaded",
        "(traced)");
    assertContains(prose("jprof calls saved.out"), "[kernels] 50.6 ms");
    assertContains(
        prose("jprof gpu saved.out -format json"),
        "\"host\": null",
        "\"exit_status\": null",
        "\"basis\": \"traced\"");
    output(
        "sed 's/16:/26:/; s/total=300 max=4 min=2 avg=3/total=900 max=9 min=9 avg=9/;"
            + " s/51,841/52,441/' "
            + TIMING
            + " > after.log");
    List<Map<String, String>> moved =
        where(table("compare -by kernel job.log after.log"), "kernel", "main:16>26");
    assertEquals(
        "0.0003 0.0009 higher", said(row(moved, "measure", "KERNEL_TIME"), "before after verdict"));
  }

  @Test
  void theLogThatPuzzledItsUser() {
    needsRealLogs();
    String log = SHARED + "background/pgi-acc-time.txt";
    assertEquals(
        "kernel 76 1000 0.680216 - -",
        said(
            table("gpu " + log).get(0), "category line calls elapsed device_time launch_overhead"));
    String text = prose("jprof gpu " + log);
    assertContains(
        text,
        "CUPTI was missing",
        "97,667, therefore leaves the kernels out",
        "launch overhead is unknown",
        "LD_LIBRARY_PATH");
    assertContains(
        text,
        "device times of 14,329, which leaves 83,338 us unexplained",
        "the run (real) 3,864,000");
    assertLacks(text, "partial");
  }

  /** Each file's rows were counted, and its heaviest kernel read, in the file itself. */
  @ParameterizedTest
  @CsvSource({
    "acc-time/comd-v04, 30, ljForce 200 101 1.111196 1.109267",
    "acc-time/comd-v06, 30, ljForce 200 101 1.117979 1.116045",
    "acc-time/hello-cmake-with-minfo, 7, main 33 1 0.044625 0.044613",
    "acc-time/laplace-fortran-reduction, 11, calcnext 58 1000 2.454466 2.398959",
    "acc-time/mcmc-no-cupti-copy, 12, matvecmul 120 30001 0.752822 -",
    "acc-time/mcmc-no-cupti-parloops, 11, matvecmul 120 30001 0.870492 -",
    "acc-time/miniweather-fortran-pbs, 39, semi_discrete_step 257 924 0.087935 0.07357",
    "acc-time/old-2012-sincos, 4, sincos 15 1 - 0.003575",
    "nvprof/fwi-dependency-analysis, 11, compute_component_scell_BR 905 450 - 2.29883",
    "nvprof/fwi-gpu-summary, 9, compute_component_scell_TR 653 300 - 0.50212",
    "nvprof/ncar-unified-memory, 28, openacc_matrix_add 10 1 - 0.0036996"
  })
  void realLogsGiveTheirKernels(String file, int count, String kernel) {
    needsRealLogs();
    Shell.Result result =
        run("jprof gpu -format csv " + SHARED + "data/" + file + ".txt").expect(0);
    List<Map<String, String>> rows = Csv.rows(result.out());
    assertEquals(count, rows.size());
    assertContains(
        where(rows, "category", "kernel").stream()
            .map(row -> said(row, "routine line calls elapsed device_time"))
            .toList()
            .toString(),
        kernel);
    assertLacks(result.err(), "partial");
    assertLacks(result.err(), "does not add up");
  }

  @Test
  void realLogsOfOtherShapes() {
    needsRealLogs();
    String data = SHARED + "data/";
    assertEquals(
        "bs<float> 24 1",
        said(
            table("gpu " + data + "acc-time/omp-target-mangled.txt").get(0), "routine line calls"));
    assertEquals(List.of(), table("gpu " + data + "nvprof/thrust-empty.txt"));
    List<Map<String, String>> thrust =
        table("gpu " + data + "nvprof/thrust-long-template-names.txt");
    assertEquals(
        List.of(2, 3, 22),
        Stream.of("kernel", "transfer", "api")
            .map(kind -> where(thrust, "category", kind).size())
            .toList());
    assertEquals(
        "1 8112",
        said(
            row(table("calls " + data + "nvprof/cg-cpu-top-down-2015.txt"), "routine", "matvec"),
            "depth CPU_SHARE"));
    assertContains(
        prose("jprof " + data + "nvprof/fwi-cpu-bottom-up-threshold.txt"), "IDX [CPU] 212 s 20.0%");
    List<Map<String, String>> tree = table("calls " + data + "nvprof/fwi-cpu-bottom-up-tree.txt");
    assertEquals("0 0.050002", said(row(tree, "routine", "safe_fclose"), "depth CPU_TIME"));
    assertEquals("3", row(tree, "routine", "_IO_file_close").get("depth"));
  }

  @Test
  void realLogsCompareByRoutineAndKernel() {
    needsRealLogs();
    String both = SHARED + "data/acc-time/comd-v0[46].txt";
    List<Map<String, String>> routine = where(table("compare " + both), "routine", "updateGPU");
    assertEquals(
        "0.129979 higher", said(row(routine, "measure", "TRANSFER_TIME"), "before verdict"));
    List<Map<String, String>> kernel =
        where(table("compare -by kernel " + both), "kernel", "ljForce:200");
    assertEquals("1.109267 unsure", said(row(kernel, "measure", "KERNEL_TIME"), "before verdict"));
  }
}
