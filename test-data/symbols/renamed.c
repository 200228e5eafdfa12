/* What compilers and linkers do to C's names. TypedNamesIT finds each routine by its own number,
 * a factor that no other code holds. */
#define KEEP __attribute__((noinline))
#define LOOP(factor) for (int i = 0; i < n; i++) v = v * factor + i

volatile int v;

#ifdef __x86_64__
__attribute__((target_clones("avx2", "arch=haswell", "sse4.2", "default")))
#endif
void cloned(int n) { LOOP(7000001); }

#pragma omp declare simd notinbranch
KEEP int vectorised(int x) { return x * x + 7000003; }

static KEEP void specialised(int n, int unused) { (void)unused; LOOP(7000005); }

KEEP void real(int n) { LOOP(7000007); }
void nickname(int) __attribute__((weak, alias("real")));

static void chosen(int n) { LOOP(7000009); }
void (*chooser(void))(int) { return chosen; }
void indirect(int) __attribute__((ifunc("chooser")));

void labelled(int) __asm__("relabelled");
KEEP void labelled(int n) { LOOP(7000011); }

KEEP void parallel(int n) {
#pragma omp parallel for
    LOOP(7000013);
}

int main(int n, char **arguments) {
    (void)arguments;
    cloned(n), specialised(n, 1), nickname(n), indirect(n), labelled(n), parallel(n);
    return vectorised(n);
}
