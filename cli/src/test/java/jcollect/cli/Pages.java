package jcollect.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jcollect.testing.Shell;

/**
 * Pages of each kind of profile, beside the reports that they must agree with. Each kind is
 * recorded once, for whichever tests ask for it.
 */
final class Pages {
  private static final String THREADS = "export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive; ";
  private static final String SMALL = " -cache L2=128K:8,LLC=1M:16 ";

  private final Path folder;
  private final Set<String> made = new HashSet<>();

  Pages(Path folder) {
    this.folder = folder;
  }

  String shell(String script) {
    return Shell.output(folder, THREADS + script);
  }

  /** Runs commands of jprof in this JVM. One that ends in {@code >FILE} has its output saved. */
  void jprof(String... commands) {
    for (String command : commands) {
      String[] parts = command.split(" >", -1);
      InProcess result = InProcess.jprofIn(folder, List.of(parts[0].split(" ", -1)));
      assertEquals(0, result.status(), command + ": " + result.err());
      try {
        if (parts.length > 1) {
          Files.writeString(folder.resolve(parts[1]), result.out());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Pages once(String kind, Runnable make) {
    if (!made.contains(kind)) {
      make.run();
      made.add(kind);
    }
    return this;
  }

  private void build(String name, String flags) {
    once(
        "binary " + name,
        () ->
            shell(
                "gfortran -cpp -O3 -g -fopenmp $W/mgrid.f90 -fopt-info-vec-all="
                    + name
                    + ".log -o "
                    + name
                    + " "
                    + flags));
  }

  /** mgrid before and after tiling: simulated, with stacks, remarks and native repeats. */
  Pages article() {
    return once(
        "article",
        () -> {
          build("before", "");
          build("after", "-DTILED");
          shell(
              "echo 63 2 >in; jcollect -dcache -stacks -engine simulate"
                  + SMALL
                  + "-repeat 3 -remarks before.log -remarks after.log -before ./before -after"
                  + " ./after <in");
          jprof(
              "html before.out -sort LLC_MISSES -o article.html",
              "html before.out -sort L2_MISS_RATE -o sorted.html",
              "compare -format html -by loop -o compare.html",
              "calls before.out -format html >calls.html",
              "before.out -sort LLC_MISSES -format json >routines.json",
              "before.out -by thread -routine resid -format json >threads.json",
              "compare -by total -format json >changes.json",
              "roofline before.out after.out -format json >rooflines.json");
        });
  }

  /** mgrid by the clock, with regions and a traced routine; and a part of that. */
  Pages timed() {
    return once(
        "timed",
        () -> {
          build("before", "");
          shell(
              "echo 127 6 | jcollect -o timed.out -stacks -elapsed -openmp -trace resid ./before");
          jprof(
              "html timed.out -o timed.html",
              "html timed.out -from 0.001 -to 900 -o part.html",
              "timed.out -format json >whole.json",
              "openmp timed.out -by region,thread -format json >regions.json");
        });
  }

  /** mgrid, estimated from windows. */
  Pages windows() {
    return once(
        "windows",
        () -> {
          build("before", "");
          shell(
              "echo 63 8 | JCOLLECT_WINDOWS=10000000,7,15000000 jcollect -o windows.out -dcache"
                  + " -engine windows"
                  + SMALL
                  + "./before");
          jprof(
              "html windows.out -o windows.html",
              "windows.out -format json >windows.json",
              "windows.out -by total -format json >windows-total.json",
              "bounds windows.out -format json >bounds.json",
              "roofline windows.out -format json >roofline.json");
        });
  }

  Pages arrays() {
    return once(
        "arrays",
        () -> {
          // The patch needs a compiler, and so an environment.
          shell(
              "cp $W/transpose.c $W/truth.h .; gcc -O2 -g transpose.c -o transpose; jcollect -o"
                  + " arrays.out -arrays -engine simulate"
                  + SMALL
                  + "./transpose 512 1; jprof html arrays.out -o arrays.html; jprof advise"
                  + " arrays.out -patch >advised.patch");
          jprof(
              "arrays.out -by array -format json >arrays.json",
              "reuse arrays.out -format json >reuse.json");
        });
  }

  /** Four ranks of two threads, each rank with a jcollect of its own. */
  Pages hybrid() {
    return once(
        "hybrid",
        () -> {
          shell(
              "mpicc.mpich -O2 -g -fopenmp $W/late_thread.c -o late; mpirun.mpich -n 4 jcollect"
                  + " -quiet -mpi -openmp -stacks -o hybrid.out ./late");
          jprof(
              "html hybrid.out -o hybrid.html",
              "openmp hybrid.out -by region,rank,thread -format json >teams.json",
              "mpi hybrid.out -by line -format json >calls.json");
        });
  }

  /** omp_truth.c on both runtimes, and a simulated team of 48. */
  Pages openMp() {
    return once(
        "openmp",
        () -> {
          shell(
              """
              for compiler in gcc clang; do
                $compiler -O2 -g -fopenmp $W/omp_truth.c -o $compiler-truth
                jcollect -openmp -o $compiler.out ./$compiler-truth
              done
              printf 'int a[48];\\nint main(void) {\\n#pragma omp parallel for num_threads(48)\\nfor (int i = 0; i < 48; i++) a[i] = i;\\n}' >team.c
              gcc -O1 -g -fopenmp team.c -o team; jcollect -openmp -engine simulate -event INST_RETIRED -o team.out ./team
              """);
          for (String name : List.of("gcc", "clang")) {
            jprof(
                "html " + name + ".out -o " + name + ".html",
                "openmp " + name + ".out -by wait -format json >" + name + ".json");
          }
          jprof("html team.out -o team.html");
        });
  }

  /** Ranks behind one jcollect, ranks on two hosts, and the GPU as recorded and as logged. */
  Pages runtimes() {
    return once(
        "runtimes",
        () -> {
          shell(
              "mpicc.mpich -O2 -g $W/mpi_bytes.c -o bytes; jcollect -mpi -o ranks.out mpirun.mpich"
                  + " -n 3 ./bytes; gcc -O2 -g -fopenacc $W/acc_truth.c -o acc; jcollect -openacc"
                  + " -o gpu.out ./acc; cp $ROOT/test-data/gpu/{timing-2013.log,jacobi.c} .");
          try {
            new SkewedRanks(true, true).write(folder.resolve("skewed"));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          jprof(
              "html ranks.out -o mpi.html",
              "mpi ranks.out -by peer -format json >peers.json",
              "html gpu.out -o gpu.html",
              "html timing-2013.log -I . -o log.html",
              "gpu timing-2013.log -format json >log.json",
              "html skewed -o skewed.html");
        });
  }
}
