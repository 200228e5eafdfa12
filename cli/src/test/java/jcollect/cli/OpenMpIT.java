package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpenMpIT extends Workbench {
  private static final List<String> PARTS =
      List.of(
          "work", "barrier", "lock", "other_sync", "reduction", "atomic", "other_overhead", "idle");
  private static final String TWO = "export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive; ";

  private void build(String compiler, String source) {
    output(
        compiler
            + (source.endsWith(".c") ? "" : " -cpp")
            + " -O2 -g -fopenmp $W/"
            + source
            + " -o program 2> /dev/null");
  }

  private static List<Map<String, String>> where(
      List<Map<String, String>> rows, String column, String value) {
    return rows.stream().filter(row -> value.equals(row.get(column))).toList();
  }

  private static double sum(List<Map<String, String>> rows, String column) {
    return rows.stream().mapToDouble(row -> number(row, column)).sum();
  }

  private static void assertPartsAddUp(List<Map<String, String>> rows) {
    assertFalse(rows.isEmpty());
    for (Map<String, String> row : rows) {
      double sum =
          PARTS.stream()
              .filter(part -> !row.get(part).isEmpty())
              .mapToDouble(part -> number(row, part))
              .sum();
      assertEquals(number(row, "elapsed"), sum, 1e-6, row::toString);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "clang"})
  void timesAreThoseThatTheProgramMeasured(String compiler) {
    build(compiler, "omp_timed.c");
    List<String> measured = output(TWO + "jcollect -openmp ./program").lines().toList();
    List<Map<String, String>> threads = table("openmp -by region,thread");
    assertEquals(9, measured.size());
    for (String line : measured) {
      String[] words = line.split(" ", -1);
      double seconds = Double.parseDouble(words[3]);
      Map<String, String> thread = row(where(threads, "routine", words[0]), "thread", words[1]);
      assertEquals(seconds, number(thread, words[2]), Math.max(0.03, seconds / 10), line);
    }
    List<Map<String, String>> regions = table("openmp");
    assertPartsAddUp(threads);
    assertPartsAddUp(regions);
    // Each of four turns would be 75 ms shorter, which the threads' equal totals do not show.
    assertTrue(number(row(regions, "routine", "alternating"), "saving") > 0.2, regions::toString);
    assertContains(
        output("jprof openmp").replaceAll("\\s+", " "),
        "not measured",
        "A contended lock",
        "the lock in locked (omp_timed.c:" + lineOf("omp_timed.c", "CONTENDED") + ")");
  }

  /** Load can only lengthen a sleep, so the designed times are floors. */
  @ParameterizedTest
  @CsvSource({"gcc,omp_truth.c,8", "clang,omp_truth.c,8", "gfortran,omp_truth.f90,2"})
  void theTruthWorkloadsGiveTheirTables(String compiler, String source, int regionCount) {
    build(compiler, source);
    output(TWO + "jcollect -openmp ./program");
    assertEquals(regionCount, table("openmp").size());
    List<Map<String, String>> threads = table("openmp -by region,thread");
    assertPartsAddUp(threads);
    List<Map<String, String>> imbalance = where(threads, "line", lineOf(source, "omp parallel"));
    assertEquals(List.of("4", "2"), fields(row(imbalance, "thread", "1"), "instances", "threads"));
    assertTrue(number(row(imbalance, "thread", "0"), "work") >= 0.3);
    assertTrue(number(row(imbalance, "thread", "1"), "work") >= 0.1);
    assertEquals("2", row(table("openmp -by wait"), "wait", "lock").get("count"));
    Map<String, String> total = table("openmp -by total").get(0);
    assertEquals(
        number(total, "profile_time"), number(total, "elapsed") + number(total, "outside"), 1e-6);
    if (source.endsWith(".c")) {
      assertTrue(sum(where(threads, "routine", "tasks"), "work") >= 0.16);
      assertTrue(number(total, "outside") >= 0.1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "clang"})
  void everyConstructComputesWhatItDidAlone(String compiler) {
    build(compiler, "omp_timed.c");
    assertEquals(
        output(TWO + "./program constructs"),
        output(TWO + "jcollect -openmp -stacks ./program constructs"));
    assertEquals(7, sum(table("openmp"), "instances"));
    assertPartsAddUp(table("openmp -by region,thread"));
  }

  @Test
  void countsSurviveForkExecAndKill() {
    build("gcc", "omp_timed.c");
    output("OMP_NUM_THREADS=1 jcollect -openmp ./program fork");
    assertEquals("4123", row(table("openmp"), "routine", "empty").get("instances"));
    run(TWO + "jcollect -openmp ./program kill").expect(137);
    assertEquals("7", row(table("openmp"), "routine", "empty").get("instances"));
    assertTrue(
        number(row(where(table("openmp -by thread"), "routine", "main"), "thread", "0"), "work")
            >= 0.3);
    assertContains(output("jprof openmp"), "PARTIAL", "ended inside a parallel region");
  }

  @Test
  void millionsOfInstancesAreCountedExactlyInASmallFile() {
    build("clang", "omp_timed.c");
    output(
        "OMP_NUM_THREADS=1 jcollect -openmp ./program 10000000; test $(stat -c %s jprof.out) -lt"
            + " 2000000");
    assertEquals("10000000", table("openmp").get(0).get("instances"));
  }

  @Test
  void pluginsKeepTheirOwnRuntimesAndASecondIsReported() {
    write(
        "plugin.c",
        """
        #include <omp.h>
        int count(void) {
            int sum = 0;
        #pragma omp parallel num_threads(2)
        #pragma omp critical
            sum += omp_get_thread_num() + 1;
            return sum;
        }
        __attribute__((constructor)) static void early(void) { count(); }
        """);
    write(
        "host.c",
        """
        #include <dlfcn.h>
        #include <stdio.h>
        int main(int argc, char **argv) {
            for (int i = 1; i < argc; i++) printf("%d", ((int (*)(void))dlsym(dlopen(argv[i], RTLD_NOW), "count"))());
        }
        """);
    output(
        "gcc host.c -o host -ldl; echo 'int x;' | gcc -xc -shared - -o own.so; for cc in gcc clang;"
            + " do $cc -O2 -g -fopenmp -shared -fPIC plugin.c -o $cc.so; done");
    for (String order : List.of("./gcc.so ./clang.so", "./clang.so ./gcc.so")) {
      Shell.Result result =
          run("LD_PRELOAD=$PWD/own.so jcollect -openmp ./host " + order).expect(0);
      assertEquals("33", result.out());
      assertContains(result.err(), "Two OpenMP runtimes");
      assertEquals(2, sum(table("openmp"), "instances"));
    }
    assertContains(output("LD_PRELOAD=$PWD/own.so jcollect -openmp printenv LD_PRELOAD"), "own.so");
  }

  @Test
  void simulatedMissesBelongToRegionsAndThreadsAndWaitsAreLeftOut() {
    build("gfortran", "mgrid.f90");
    output(TWO + "echo 31 2 | jcollect -openmp -dcache -engine simulate ./program");
    List<Map<String, String>> threads = table("openmp -by region,thread -routine resid");
    assertEquals(2, threads.size());
    for (Map<String, String> thread : threads) {
      assertTrue(number(thread, "L1D_MISSES") > 10_000, thread::toString);
      assertEquals(List.of("", "", "simulated"), fields(thread, "elapsed", "barrier", "basis"));
    }
    double byAddress = number(row(table(""), "routine", "resid"), "L1D_MISSES");
    assertEquals(byAddress, sum(threads, "L1D_MISSES"), byAddress / 20);
    assertContains(output("jprof openmp"), "meaningless", "[waiting in the runtime]");
  }

  @Test
  void regionsAreComparedAcrossAnEditThatMovesThem() {
    output(
        TWO
            + "cp $W/omp_timed.c $W/truth.h .; gcc -O2 -g -fopenmp omp_timed.c -o program; jcollect"
            + " -openmp -repeat 5 -o before.out ./program 10; sed -i '1i\\\\' omp_timed.c; gcc -O2"
            + " -g -fopenmp omp_timed.c -o program; jcollect -openmp -repeat 5 -o after.out"
            + " ./program 30");
    Map<String, String> change = row(table("compare -by region"), "measure", "instances");
    assertEquals(
        List.of("10", "30", "higher", "repeats"),
        fields(change, "before", "after", "verdict", "evidence"));
    assertEquals(number(change, "line_before") + 1, number(change, "line_after"));
    assertContains(output("jprof compare"), "OpenMP regions: elapsed");
    run("jprof compare -by region -fail-over instances=100").expect(1);
    run("jprof compare -by region -fail-over instances=300").expect(0);
  }

  @Test
  void whatCannotBeFollowedGetsAMessageAndNoTable() {
    assertContains(
        run("jcollect -openmp -mpi true").expect(0).err(),
        "opened no parallel region",
        "called MPI");
    assertContains(run("jprof openmp").expect(2).err(), "-fopenmp");
    assertContains(run("jprof mpi").expect(2).err(), "has no MPI calls");
    assertContains(run("jcollect true; jprof openmp").expect(2).err(), "recorded without -openmp");
    assertContains(run("jprof -by rank").expect(2).err(), "cannot tell ranks apart");
    output("gcc -static -fopenmp $W/omp_timed.c -o static 2> /dev/null");
    assertContains(
        run("jcollect -openmp ./static 1").expect(125).err(), "-openmp", "linked statically");
    assertContains(run("jcollect -openmp sh -c 'exec ./static 1'").expect(0).err(), "saw nothing");
    build("clang", "omp_timed.c");
    assertContains(
        run("OMP_TOOL=disabled jcollect -openmp ./program 1").expect(0).err(), "OMP_TOOL");
    assertContains(
        run("chmod u+s program; jcollect -mpi ./program 1").expect(125).err(), "-mpi", "setuid");
  }
}
