/* MPI with OpenMP, two threads a rank. The region's body only calls a routine, and in the last rank
 * OpenMP's thread 1 has four times the work of any other. A thread of the program's own comes before
 * OpenMP's, as an MPI library's may, so that thread 1 of the team is not the process's. */
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include "truth.h"

static void *idle(void *nothing) { return nothing; }

NOINLINE void work(double ms) {
    double end = clock_ms(CLOCK_THREAD_CPUTIME_ID) + ms;
    while (clock_ms(CLOCK_THREAD_CPUTIME_ID) < end)
        for (volatile int i = 0; i < 100000; i++) {}
}

NOINLINE double step(int is_last) {
    double done = 0;
#pragma omp parallel num_threads(2) reduction(+ : done) /* REGION */
    {
        work(is_last && omp_get_thread_num() == 1 ? 40 : 10);
        done++;
    }
    return done;
}

int main(int argc, char **argv) {
    int rank, size, provided;
    pthread_t own;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    pthread_create(&own, NULL, idle, NULL);
    pthread_join(own, NULL);
    for (int i = 0; i < 4; i++) {
        double done = step(rank == size - 1), all;
        MPI_Allreduce(&done, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); /* CALL */
    }
    MPI_Barrier(MPI_COMM_SELF);
    return MPI_Finalize();
}
