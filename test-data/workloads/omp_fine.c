/* Usage: omp_fine chunks|locks|critical|tasks|stuck|doacross COUNT
 *
 * COUNT constructs with next to no work in them. Prints their result and the CPU seconds.
 * With "stuck", thread 1 then waits for a lock until thread 0 kills the process, half a second later.
 * With "doacross", it waits as long for thread 0's iteration. */
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "truth.h"

static long sum;
static omp_lock_t lock;

NOINLINE void chunks(long count) {
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
    for (long i = 0; i < count; i++) sum += i;
}

static void add_locked(long i) {
    omp_set_lock(&lock);
    sum += i;
    omp_unset_lock(&lock);
}

NOINLINE void locks(long count) {
#pragma omp parallel for
    for (long i = 0; i < count; i++) add_locked(i);
}

NOINLINE void critical(long count) {
#pragma omp parallel for
    for (long i = 0; i < count; i++) {
#pragma omp critical
        sum += i;
    }
}

NOINLINE void tasks(long count) {
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < count; i++) {
#pragma omp task
        __atomic_add_fetch(&sum, i, __ATOMIC_RELAXED);
    }
}

NOINLINE void stuck(long count) {
    static int stage;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        while (__atomic_load_n(&stage, __ATOMIC_ACQUIRE) == 0) sleep_ms(1);
        sleep_ms(500);
        raise(SIGKILL);
    } else {
        for (long i = 0; i < count; i++) add_locked(i);
        omp_set_lock(&lock);
        __atomic_store_n(&stage, 1, __ATOMIC_RELEASE);
        omp_set_lock(&lock);
    }
}

NOINLINE void doacross(long count) {
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(2)
    for (long i = 0; i < count; i++) {
#pragma omp ordered depend(sink : i - 1)
        if (i == 0) sleep_ms(500);
        sum += i;
#pragma omp ordered depend(source)
    }
}

#define RUN(name) if (strcmp(argv[1], #name) == 0) name(atol(argv[2]))

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    omp_init_lock(&lock);
    RUN(chunks); RUN(locks); RUN(critical); RUN(tasks); RUN(stuck); RUN(doacross);
    printf("%ld %f\n", sum, clock_ms(CLOCK_PROCESS_CPUTIME_ID) / 1e3);
    return 0;
}
