/* countdown: a loop whose instructions can be counted on paper, for arm64 and x86-64.
 *
 * usage: countdown steps
 * build: gcc -O2 -g countdown.c -o countdown
 *
 * A step is two instructions, both on the line marked ORACLE. Built with -static, the rest of the
 * program takes well under 100,000. */
#include <stdlib.h>

#ifdef __aarch64__
#define LOOP "1: subs %0, %0, 1; b.ne 1b"
#else
#define LOOP "1: dec %0; jnz 1b"
#endif

__attribute__((noinline)) static void count_down(long steps) {
    __asm__ volatile(LOOP : "+r"(steps) : : "cc"); /* ORACLE */
}

int main(int argc, char **argv) {
    if (argc != 2 || atol(argv[1]) < 1) return 2;
    count_down(atol(argv[1]));
    return 0;
}
