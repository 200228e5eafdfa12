/* Something for every probe at once, in known amounts: each of 5 steps is a region with one call of
 * fill, one parallel region, one OpenACC construct, and an MPI_Allreduce of 8 bytes. The 1,024 pages
 * of one block are first touched in fill. Last, a child of fork has a region, a call and a
 * construct, and touches as many pages of a block of its own. */
#include "jcollect.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STEPS = 5, PAGES = 1024, LENGTH = PAGES * 512 };

__attribute__((noipa)) void fill(double *cells, double value) {
    for (int i = 0; i < LENGTH; i++) cells[i] = value;
}

__attribute__((noipa)) static double in_parallel(const double *cells) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(2)
    for (int i = 0; i < LENGTH; i++) sum += cells[i];
    return sum;
}

__attribute__((noipa)) static void on_device(double *cells) {
#pragma acc parallel loop copy(cells[0 : 8])
    for (int i = 0; i < 8; i++) cells[i] += 1;
}

int main(int count, char **arguments) {
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    double *cells = aligned_alloc(4096, LENGTH * sizeof *cells), total = 0; /* BLOCK */
    MPI_Init(&count, &arguments);
    for (int step = 0; step < STEPS; step++) {
        jcollect_begin("step");
        fill(cells, step);
        on_device(cells);
        double own = in_parallel(cells), all;
        MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        total += all;
        jcollect_end("step");
    }
    MPI_Finalize();
    if (fork() == 0) {
        jcollect_begin("step");
        fill(calloc(LENGTH, sizeof *cells), 0);
        on_device(cells);
        jcollect_end("step");
        _exit(0);
    }
    wait(NULL);
    printf("%.0f\n", total);
}
