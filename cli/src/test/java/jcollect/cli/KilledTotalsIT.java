package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** All that a run has gathered reaches the file while it runs, and so survives a kill. */
class KilledTotalsIT extends Workbench {
  /** Before the kill, waits until the file has all; it never would if any came only at the end. */
  @Test
  void regionsCallsRuntimesConstructsRemarksAndInstructions() {
    write(
        "steps.c",
        """
        #include <jcollect.h>
        #include <mpi.h>
        #include <stdio.h>
        #include <unistd.h>
        float a[4096];
        __attribute__((noinline)) void sweep(void) {
          for (int k = 0; k < 20000; k++) {
            for (int i = 0; i < 4096; i++) a[i] += k;
            __asm__ volatile("" ::: "memory");
          }
        }
        int main(void) {
          MPI_Init(0, 0);
          for (int step = 0; step < 15; step++) {
            for (int i = 0; i < 1000; i++) {
              char name[16];
              sprintf(name, "r%d", i);
              jcollect_begin(name), jcollect_end(name);
            }
            sweep();
        #pragma omp parallel num_threads(2)
            usleep(200000);
        #pragma acc parallel loop
            for (int i = 0; i < 4; i++) a[i] = i;
            MPI_Barrier(MPI_COMM_WORLD);
          }
          fclose(fopen("done", "w"));
          getchar();
        }
        """);
    output(
        """
        mpicc.mpich -O3 -g -fopenmp -fopenacc -fopt-info-vec -I$ROOT/include steps.c -o steps 2> build.log
        mkfifo in; jcollect -trace sweep -openmp -mpi -openacc -remarks build.log ./steps < in &
        exec 3> in
        until [[ -e done ]]; do sleep 0.1; done
        for try in {1..20}; do
          sleep 1
          jprof mpi -format csv 2> /dev/null | grep '^MPI_Barrier,,15,' &&
            jprof elapsed -format csv 2> /dev/null | grep '^sweep,15,' &&
            jprof remarks 2> /dev/null | grep vectorized && break
        done
        kill -9 $!
        """);
    assertEquals("15", row(table("elapsed"), "routine", "r999").get("calls"));
    assertEquals("15", row(table("elapsed"), "routine", "sweep").get("calls"));
    assertEquals("15", table("openmp").get(0).get("instances"));
    assertEquals("15", row(table("mpi"), "call", "MPI_Barrier").get("calls"));
    assertEquals("15", row(table("gpu"), "name", "acc_compute_construct").get("calls"));
    assertContains(output("jprof remarks"), "PARTIAL", "vectorized");
    assertContains(output("jprof source -asm -routine sweep"), "add");
  }
}
