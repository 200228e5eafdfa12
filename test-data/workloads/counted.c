/* counted: stands for a program with known cache behaviour, on a fake processor whose "references"
 * and "misses" are hardware breakpoints on the two variables below.
 *
 * build: gcc -O1 -g -no-pie -pthread counted.c -o counted
 *
 *   routine    thread  references  misses
 *   streaming  0       1,000       900
 *   resident   1       2,000       100
 *   rare       0       10          10 */
#include <pthread.h>
#include "truth.h"

volatile long references, misses;

#define ACCESS(count, missing) \
    for (int i = 0; i < (count); i++) { references = i; if (i < (missing)) misses = i; }

NOINLINE void streaming(void) { ACCESS(1000, 900) }
NOINLINE void *resident(void *result) { ACCESS(2000, 100) return result; }
NOINLINE void rare(void) { ACCESS(10, 10) }

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, resident, 0);
    streaming();
    rare();
    pthread_join(thread, 0);
    while (clock_ms(CLOCK_THREAD_CPUTIME_ID) < 300) spin_ms(5);
    return 0;
}
