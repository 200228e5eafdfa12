/* family: takes a known number of page faults in a thread, a forked child, and a library that is
 * loaded, unloaded and replaced by another; and reads the clock, which runs in the vDSO.
 *
 * build: gcc -O2 -g -pthread family.c -o family -ldl
 *        gcc -O2 -g -shared -fPIC -DPLUGIN=first family.c -o first.so   (and likewise second)
 *
 *   in_thread 300    in_child 400    first 500    second 600
 *
 * The same numbers are cache misses too, since each page is written once. */
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include "truth.h"

static inline __attribute__((always_inline)) void touch(long pages) {
    long size = pages * 4096, pad = 4L << 20; /* as in stride.c */
    volatile char *p = mmap(0, pad + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)p, pad + size, MADV_NOHUGEPAGE);
    for (long i = 0; i < size; i += 4096) p[pad + i] = 1; /* ORACLE */
}

#ifdef PLUGIN
void PLUGIN(long pages) { touch(pages); }
#else
NOINLINE void *in_thread(void *result) { touch(300); return result; }
NOINLINE void in_child(void) { touch(400); }

static void call(const char *file, const char *name, long pages) {
    void *library = dlopen(file, RTLD_NOW);
    ((void (*)(long))dlsym(library, name))(pages);
    dlclose(library);
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, in_thread, 0);
    pthread_join(thread, 0);
    if (fork() == 0) {
        in_child();
        _exit(0);
    }
    wait(0);
    call("./first.so", "first", 500);
    call("./second.so", "second", 600);
    return clock_ms(CLOCK_MONOTONIC) < 0;
}
#endif
