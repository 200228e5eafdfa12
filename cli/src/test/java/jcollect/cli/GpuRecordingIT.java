package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jcollect.events.profile.Profile;
import jcollect.events.store.ProfileReader;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * {@code -openacc} and {@code -cuda}, on gcc's runtime, on stand-ins, and on a GPU if there is one.
 */
class GpuRecordingIT extends GpuBench {
  private static final String WARNINGS = "-O2 -g -Wall -Wextra -Werror ";
  private static final String TOOLKIT = "${CUDA_HOME:-/usr/local/cuda}";
  private static final String STANDIN =
      "export CUDA_HOME=" + TOOLKIT + " CUPTI_HOME=$PWD/standin XDG_CACHE_HOME=$PWD/cache; ";

  private void needsToolkit() {
    assumeTrue(
        run("compgen -G \""
                    + TOOLKIT
                    + "/include/cupti.h\" || test -e "
                    + TOOLKIT
                    + "/extras/CUPTI")
                .status()
            == 0,
        "there is no CUDA toolkit with CUPTI");
  }

  private void buildStandIn() {
    needsToolkit();
    output(
        String.format(
            Locale.ROOT,
            """
            T=%s; C=$T; [[ -e $C/include/cupti.h ]] || C=$T/extras/CUPTI
            mkdir -p standin/lib; mkdir standin/include; cp -r $C/include/{cupti*,generated_*,Open*} standin/include; cd standin/lib
            newest() { grep -oE "CUpti_Activity$1[0-9]+;" $C/include/cupti_activity.h | tr -d ';' | sort -V | tail -1; }
            flags="%s -isystem $C/include -isystem $T/include -DKERNEL_RECORD=$(newest Kernel) -DMEMCPY_RECORD=$(newest Memcpy)
              -DPEER_RECORD=$(newest MemcpyPtoP) -DMEMSET_RECORD=$(newest Memset)"
            gcc $flags -shared -fPIC -DREAL_CUPTI=\\"$(ls $C/lib*/libcupti.so | tail -1)\\" %3$sstandin_cupti.c -o libcupti.so -ldl
            gcc $flags %3$spretend_cuda.c $PWD/libcupti.so -o ../../pretend -ldl
            gcc $flags -fsyntax-only -I$ROOT/collector/src/main/c/probe $ROOT/collector/src/main/c/accelerator/cuda.c
            """,
            TOOLKIT,
            WARNINGS,
            FIXTURES));
  }

  private void buildPretendOpenAcc() {
    output(
        "cp "
            + FIXTURES
            + "jacobi.c .; gcc "
            + WARNINGS
            + FIXTURES
            + "pretend_openacc.c -o runtime -ldl -pthread");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-openacc", "-openacc -stacks -openmp -repeat 2", "-openacc -exe acc_truth sh -c"})
  void gccsConstructsAreCountedOnTheirLines(String options) {
    compile("acc_truth", "-fopenacc");
    assertContains(output("jcollect " + options + " ./acc_truth"), "4\n");
    List<Map<String, String>> rows = table("gpu");
    assertEquals(
        List.of(
            "acc_compute_construct compute 12 3 -",
            "acc_compute_construct compute 16 1 -",
            "acc_enter_data data 9 1 -",
            "acc_enter_data enter data 20 1 -",
            "acc_exit_data data 9 1 -",
            "acc_exit_data exit data 21 1 -",
            "acc_update update 18 1 -"),
        rows.stream()
            .filter(row -> !row.get("name").equals("acc_device_init"))
            .map(row -> said(row, "name origin line calls bytes"))
            .sorted()
            .toList());
    assertContains(
        prose("jprof -i jprof.out"),
        "Launches, transfers, bytes and waits: not measured",
        "CPU_TIME");
  }

  @Test
  void ranksKeepTheirOwnConstructs() {
    write(
        "ranks.c",
        """
        #include <mpi.h>
        int main(void) {
          int rank, a[4];
          MPI_Init(0, 0);
          MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          for (int k = 0; k <= rank; k++) {
        #pragma acc parallel loop
            for (int i = 0; i < 4; i++) a[i] = i;
          }
          MPI_Barrier(MPI_COMM_WORLD);
          return MPI_Finalize();
        }
        """);
    output(
        "mpicc.mpich -g -fopenacc ranks.c -o ranks; mkdir job; mpirun.mpich -np 2 jcollect -quiet"
            + " -mpi -openacc -o job/%r ./ranks");
    List<Map<String, String>> rows =
        where(table("gpu job -by rank"), "name", "acc_compute_construct");
    assertEquals(
        List.of("0 7 1", "1 7 2"),
        rows.stream().map(row -> said(row, "rank line calls")).sorted().toList());
    assertEquals("2", row(table("mpi job"), "call", "MPI_Barrier").get("calls"));
  }

  @Test
  void fortranInALibraryHasItsLinesToo() {
    write(
        "work.f90",
        """
        subroutine work(a)
         real a(9)
         !$acc data copy(a)
         !$acc parallel loop
         do i = 1, 9
          a(i) = i
         end do
         !$acc end data
        end
        """);
    write("main.f90", "real a(9)\ncall work(a)\ncall work(a)\nprint *, a(9)\nend\n");
    output(
        "gfortran -O2 -g -fopenacc -shared -fPIC work.f90 -o libwork.so; gfortran -g main.f90 -L."
            + " -lwork -Wl,-rpath,$PWD -o main; jcollect -openacc ./main");
    List<Map<String, String>> rows = table("gpu");
    assertEquals(
        "work 4 2", said(row(rows, "name", "acc_compute_construct"), "routine line calls"));
    assertEquals("work 3 2", said(row(rows, "name", "acc_exit_data"), "routine line calls"));
  }

  @Test
  void aRuntimeWithADeviceGivesLaunchesTransfersAndWaits() {
    buildPretendOpenAcc();
    output("jcollect -openacc ./runtime $PWD/jacobi.c; rm jacobi.c");
    List<Map<String, String>> rows = table("gpu");
    assertEquals(
        "main_12_gpu main 12 1000 64 128 1 - -",
        said(
            row(rows, "category", "kernel"),
            "name routine line calls grid block device elapsed device_time"));
    assertEquals("1000 800000 -", said(row(rows, "name", "copyin (a)"), "calls bytes bandwidth"));
    assertEquals("1000", row(rows, "name", "acc_wait").get("calls"));
    double selves =
        where(rows, "category", "openacc").stream().mapToDouble(row -> number(row, "self")).sum();
    assertEquals(number(row(rows, "name", "acc_compute_construct"), "elapsed"), selves, 1e-9);
    assertContains(prose("jprof gpu"), "main:12 13-16 for (int i = 1;", "Add -cuda");
  }

  @Test
  void libgompsUploadsOfArgumentsDoNotPassForTheProgramsData() {
    output(
        "gcc -shared -fPIC "
            + FIXTURES
            + "pretend_openacc.c -o libgomp.so.0 -ldl -pthread; gcc $PWD/libgomp.so.0; jcollect"
            + " -openacc ./a.out jacobi.c");
    List<Map<String, String>> rows = table("gpu");
    assertEquals("1000", row(rows, "category", "kernel").get("calls"));
    assertEquals(List.of(), where(rows, "category", "transfer"));
    assertContains(prose("jprof gpu"), "they are not measured: add -cuda");
  }

  @Test
  void launchesThatWaitForRoomInTheQueueAreNotOverhead() {
    buildStandIn();
    output(STANDIN + "jcollect -cuda ./pretend 101 queue");
    assertEquals(
        "101 0.101 0.000105",
        said(row(table("gpu"), "name", "queued"), "calls device_time launch_overhead"));
    assertContains(prose("jprof gpu"), "Launch overhead dominates no kernel");
  }

  @Test
  void whatCannotBeRecordedIsExplainedAndTheProgramRuns() {
    assertContains(
        prose("jcollect -openacc echo ran"), "ran", "-openacc saw no construct", "-fopenacc");
    assertContains(prose("jprof gpu"), "No kernels, transfers");
    assertContains(
        prose("CUPTI_HOME=$PWD jcollect -cuda echo ran"),
        "ran",
        "cannot find CUPTI",
        "set CUPTI_HOME");
    assertContains(
        prose("CUDA_INJECTION64_PATH=theirs jcollect -cuda printenv CUDA_INJECTION64_PATH"),
        "theirs",
        "another profiler is attached");
    compile("acc_truth", "-fopenacc");
    assertContains(
        prose("jcollect -openacc bash -c 'ulimit -f 100; ./acc_truth'"),
        "4 ",
        "partial: A process's accelerator work is missing");
    assertContains(
        run("jcollect -openacc -dcache -engine simulate echo ran").expect(125).err(),
        "under the simulator");
    assertContains(run("jcollect true; jprof gpu").expect(2).err(), "without -openacc or -cuda");
  }

  @Test
  void cuptisRecordsBecomeRowsOnTheSamplesClock() {
    buildStandIn();
    assertEquals(
        "done\n", output(STANDIN + "jcollect -cuda -stacks -openmp -mpi ./pretend 12 fork"));
    output("jprof html; node $ROOT/cli/src/test/js/scenarios.js streams");
    List<Map<String, String>> rows = table("gpu -by stream");
    String figures = "calls device_time launch_overhead elapsed grid device stream origin";
    assertEquals(
        "12 0.000036 0.00006 0.000096 1-4x2 0 7 cudaLaunchKernel",
        said(row(rows, "routine", "scale<float>"), figures));
    assertEquals(
        "1 0.001 0.00003 0.00103 8x2 1 7 cuLaunchKernel",
        said(row(rows, "name", "main_12_gpu"), figures));
    assertEquals(
        "2 0.00002 0.000008 0.000028 1x2 0 7 cudaGraphLaunch",
        said(row(rows, "name", "node"), figures));
    assertEquals(
        "4000 2000000000 cudaMemcpy",
        said(row(rows, "name", "[CUDA memcpy HtoD]"), "bytes bandwidth origin"));
    assertEquals(
        List.of("1000", "4000", "500", "64"),
        where(rows, "category", "transfer").stream()
            .map(row -> row.get("bytes"))
            .sorted()
            .toList());
    assertEquals("api 2 0.000018", said(row(rows, "name", "cudaMemcpy"), "category calls elapsed"));
    Profile profile = ProfileReader.read(folder.resolve("jprof.out").toString(), samples -> {});
    assertEquals(19, profile.spans().timeline().size());
    long first = profile.spans().timeline().get(0).startNanos();
    assertTrue(first > 0 && first < profile.ending().orElseThrow().wallNanos(), "at " + first);
    assertFalse(profile.isPartial());
    assertEquals(profile.processes().size(), Set.copyOf(profile.processes()).size());
  }

  @Test
  void oneSlowLaunchIsNoReasonToMergeAndEachNodeOfAGraphHasItsCall() {
    buildStandIn();
    output(STANDIN + "jcollect -cuda ./pretend 200 slow");
    List<Map<String, String>> rows = table("gpu");
    assertEquals(
        "0.0024 0.004995", said(row(rows, "name", "loaded"), "device_time launch_overhead"));
    assertEquals("cudaGraphLaunch", row(rows, "name", "second_node").get("origin"));
    assertContains(prose("jprof gpu"), "Launch overhead dominates no kernel");
  }

  @Test
  void aMillionLaunchesKeepExactTotalsInBoundedMemory() {
    buildStandIn();
    output(STANDIN + "jcollect -cuda /usr/bin/time -f %M -o peak ./pretend 1000000");
    assertEquals(
        "1000000 2.999999 5",
        said(row(table("gpu"), "routine", "scale<float>"), "calls device_time launch_overhead"));
    assertTrue(Long.parseLong(output("cat peak").strip()) < 100_000);
    assertTrue(Long.parseLong(output("stat -c %s jprof.out").strip()) < 2_000_000);
    assertContains(
        prose("jprof gpu"), "only the first 100,000", "Launch overhead dominates scale<float>");
  }

  @Test
  void cuptisTroublesGetCauseAndRemedy() {
    buildStandIn();
    assertContains(
        prose(STANDIN + "jcollect -cuda ./pretend 5 rival"),
        "done",
        "another profiler is attached",
        "Run without nsys");
    assertContains(
        prose(STANDIN + "jcollect -cuda ./pretend 5 idle"), "done", "never touched the device");
    assertContains(
        prose(STANDIN + "jcollect -cuda ./pretend 5 drop"), "partial: CUPTI dropped 42 records");
    assertContains(
        run(STANDIN + "jcollect -cuda ./pretend 50000 kill").expect(137).err(),
        "partial: The last kernels");
    assertTrue(number(row(table("gpu"), "routine", "scale<float>"), "calls") > 40_000);
  }

  /** CUPTI's own periodic flush would leave these few records in their buffer. */
  @Test
  void aPartFilledBufferReachesTheFileWhileTheProgramRuns() {
    buildStandIn();
    output(
        STANDIN
            + """
            mkfifo in; jcollect -cuda ./pretend 12 stay < in &
            exec 3> in
            for try in {1..30}; do sleep 1; jprof gpu 2> /dev/null | grep 'CUDA memset' && break; done
            kill -9 $!
            """);
    assertEquals("12", row(table("gpu"), "routine", "scale<float>").get("calls"));
  }

  private boolean hasGpu() {
    return run("nvidia-smi -L | grep -q GPU").status() == 0;
  }

  private void buildCudaTruth() {
    needsToolkit();
    output(TOOLKIT + "/bin/nvcc -O2 " + FIXTURES + "cuda_truth.cu -o cuda_truth");
  }

  @Test
  void aRealProgramEndsAsItWouldUnderTheRealCupti() {
    buildCudaTruth();
    Shell.Result alone = run("CUDA_VISIBLE_DEVICES= ./cuda_truth").expect(3);
    String said = run("CUDA_VISIBLE_DEVICES= jcollect -cuda ./cuda_truth").expect(3).err();
    assertContains(said, alone.err(), hasGpu() ? "never touched the device" : "no NVIDIA driver");
    assertLacks(said, "records nothing");
  }

  @Test
  void aGpuGivesKnownLaunchesBytesAndTheTimeOfCudaEvents() {
    assumeTrue(hasGpu(), "there is no GPU");
    buildCudaTruth();
    double events = Double.parseDouble(output("jcollect -cuda ./cuda_truth").split(" ", 2)[0]);
    List<Map<String, String>> rows = table("gpu");
    assertEquals("20 4x2 64", said(row(rows, "routine", "spin"), "calls grid block"));
    assertEquals(events, number(row(rows, "routine", "spin"), "device_time"), 0.05 * events);
    assertEquals("100", row(rows, "routine", "nothing").get("calls"));
    assertTrue(number(row(rows, "routine", "nothing"), "launch_overhead") > 0);
    assertEquals(
        List.of("4194304", "1048576", "2097152"),
        Stream.of("[CUDA memcpy HtoD]", "[CUDA memcpy DtoH]", "[CUDA memset]")
            .map(name -> row(rows, "name", name).get("bytes"))
            .toList());
  }
}
