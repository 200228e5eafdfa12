/* A small program with an inlined call, a stub, an alias and a routine that nothing calls.
 * build: gcc -O2 -g small.c -o small */
#ifdef FREESTANDING
#define puts(text) 0
#else
#include <stdio.h>
#endif

volatile int sink;

static inline int twice(int x) {
    return 2 * x + sink; /* TWICE */
}

#define TEN(s) s s s s s s s s s s

/* Long enough that, discarded and left at address 0, it would cover the live code. */
void unused(void) {
    TEN(TEN(TEN(sink = twice(sink);)))
}

__attribute__((noinline)) int __my_work(int n) {
    return twice(n) + 1; /* WORK */
}
int work(int n) __attribute__((weak, alias("__my_work")));

__attribute__((noinline)) static int private_(int n) {
    return n * sink; /* PRIVATE */
}

int main(int argc, char **argv) {
    (void)argv;
    return puts("small") + work(argc) + private_(argc);
}
