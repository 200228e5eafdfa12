/* Prints what Valgrind, left to itself, gets wrong; then runs itself once more, by another name. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int use_stack(long bytes) {
    volatile char block[bytes];
    for (long at = bytes - 1; at > 0; at -= 4096) block[at] = 1;
    return 0;
}

static void limits(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    printf("descriptors %ld %ld\n", (long)limit.rlim_cur, (long)limit.rlim_max);
    limit.rlim_cur += 300;
    int status = setrlimit(RLIMIT_NOFILE, &limit);
    printf("raised %d, %d\n", status, fcntl(1, F_DUPFD, limit.rlim_cur - 1));

    getrlimit(RLIMIT_STACK, &limit);
    fflush(stdout);
    if (fork() == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        _exit(use_stack(2 * limit.rlim_cur));
    }
    wait(&status);
    printf("beyond the stack's limit: signal %d\n", WTERMSIG(status));
    limit.rlim_cur *= 3;
    setrlimit(RLIMIT_STACK, &limit);
    use_stack(limit.rlim_cur / 3 * 2);
}

static void reserve(void) {
    char *space = mmap(0, 200L << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    space = mremap(space, 200L << 30, 300L << 30, MREMAP_MAYMOVE);
    printf("reserved %d\n", mprotect(space + (250L << 30), 4096, PROT_READ | PROT_WRITE));
    space[250L << 30] = 1;
}

/* One instruction, whose zero has a sign. */
__attribute__((noipa, target("fma"))) double fuse(double sum, double a, double b) {
    return __builtin_fma(-a, b, sum);
}

int main(int count, char **arguments) {
    puts(arguments[0]);
    limits();
    reserve();
    for (int signs = 0; signs < 4; signs++) printf("%g\n", fuse(signs & 2 ? 0.0 : -0.0, signs & 1 ? 2 : -2, 0));
    fflush(stdout);
    if (count == 1) execl("./process", "second", "last", (char *)0);
}
