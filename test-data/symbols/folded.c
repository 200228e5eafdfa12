/* Pairs of identical routines, which gcc -O2 or a linker's --icf folds. See renamed.c. */
#include <stdio.h>
#define KEEP __attribute__((noinline))
#define LONG_BODY(factor)                                                                                              \
    for (int i = 0; i < n; i++) v = v * factor + i;                                                                    \
    for (int i = 0; i < n; i++) printf("%d %d", v, i), printf("%d", v / 7), printf("%x", v % 11);                      \
    for (int i = 0; i < n; i++) printf("%d, %d", v, i), printf("%d,", v / 13), printf("%x,", v % 17)

volatile int v;

static KEEP void local_a(int n) { for (int i = 0; i < n; i++) v = v * 7000001 + i; }
static KEEP void local_b(int n) { for (int i = 0; i < n; i++) v = v * 7000001 + i; }

void global_a(int n) { LONG_BODY(7000003); }
void global_b(int n) { LONG_BODY(7000003); }

static KEEP void cloned_a(int n) { for (int i = 0; i < n; i++) v = v * 7000005 + i; }
static KEEP void cloned_b(int m) { for (int k = 0; k < m; k++) v = v * 7000005 + k; /* the same */ }
static KEEP void never_run(int n) { for (int i = 0; i < n; i++) v = v * 7000009 + i; }

KEEP void alone(int n) { LONG_BODY(7000007); }
KEEP void forwarding(int n) { alone(n); }

int main(int n, char **arguments) {
    (void)arguments;
    int off = 0;
    if (off) never_run(n);
    local_a(n), local_b(n + 1), global_a(n), global_b(n), cloned_a(4096), cloned_b(4096), forwarding(n);
}
