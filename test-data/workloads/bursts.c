/* bursts: page faults in phases of very different rates.
 *
 *   routine  faults   pace
 *   heavy    300,000  as fast as they come, 3,000 at a time
 *   light    30,000   300 in about 20 ms
 *
 * Some rounds of the same, under another name, come first. */
#include <sys/mman.h>
#include "truth.h"

enum { PAGE = 4096, HEAVY = 3000, LIGHT = 300, ROUNDS = 100, FIRST_ROUNDS = 25 };

static volatile char *memory;

#define TOUCH(first, pages, pause_ms) \
    for (long page = (first); page < (first) + (pages); page++) { \
        memory[page * PAGE] = 1; \
        if ((pause_ms) > 0) pause_for(pause_ms); \
    }

static NOINLINE void pause_for(double ms) {
    for (double end = clock_ms(CLOCK_THREAD_CPUTIME_ID) + ms; clock_ms(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (volatile int i = 0; i < 2000; i++) {}
}

NOINLINE void heavy(void) { TOUCH(0, HEAVY, 0) }
NOINLINE void light(void) { TOUCH(HEAVY, LIGHT, 20.0 / LIGHT) }
NOINLINE void first_round(void) { TOUCH(0, HEAVY, 0) TOUCH(HEAVY, LIGHT, 20.0 / LIGHT) }

int main(void) {
    long bytes = (HEAVY + LIGHT) * (long)PAGE;
    memory = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, bytes, MADV_NOHUGEPAGE);
    for (int round = -FIRST_ROUNDS; round < ROUNDS; round++) {
        if (round < 0) {
            first_round();
        } else {
            heavy();
            light();
        }
        madvise((void *)memory, bytes, MADV_DONTNEED);
    }
    return 0;
}
