/* short_threads: the main thread takes 5 page faults in each step, 10,000 in each routine.
 * Between the steps of among_threads(), it starts a thread that ends at once.
 *
 * With a period of more than 5, a thread that ends with its creator's count takes all the samples. */
#include <pthread.h>
#include <sys/mman.h>
#include "truth.h"

enum { PAGE = 4096, FAULTS = 5, STEPS = 2000 };

static volatile char *memory;

#define STEP(value) \
    for (long page = 0; page < FAULTS; page++) memory[page * PAGE] = (value); \
    madvise((void *)memory, FAULTS * PAGE, MADV_DONTNEED);

static void *nothing(void *result) { return result; }

NOINLINE void alone(void) {
    for (int step = 0; step < STEPS; step++) { STEP(1) }
}

NOINLINE void among_threads(void) {
    for (int step = 0; step < STEPS; step++) {
        pthread_t thread;
        pthread_create(&thread, 0, nothing, 0);
        pthread_join(thread, 0);
        STEP(2)
    }
}

int main(void) {
    memory = mmap(0, FAULTS * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    alone();
    sleep_ms(1500); /* A collector on an old kernel must first hear of this process. */
    among_threads();
    return 0;
}
