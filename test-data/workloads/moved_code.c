/* Code that does not lie in a mapping of its file. Built with -DLIBRARY, it is the library.
 *
 *   own      sweep() of the program runs from a copy at its own address, as on huge pages
 *   library  the same for sweep() of ./moved.so
 *   reused   ./moved.so is unloaded, and generated code takes its place
 *   late     generated code, which /tmp/perf-PID.map names only at exit; prints that file's name
 *
 * The second argument is the number of passes. A pass of sweep() reads 131,072 lines. After
 * them it waits for the end of its input. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WORDS = 1 << 20, PAGE = 4096 };
typedef long Sweep(const volatile long *);

__attribute__((noinline, aligned(PAGE), section("hot"))) long sweep(const volatile long *a) {
    long sum = 0;
    for (long i = 0; i < WORDS; i += 8) sum += a[i];
    return sum;
}

#ifndef LIBRARY
static Sweep *place(void *at, const char *code, size_t shift) {
    char *page = mmap(at, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
    memcpy(page + shift, code, PAGE - shift);
    __builtin___clear_cache(page, page + PAGE);
    mprotect(page, PAGE, PROT_READ | PROT_EXEC);
    return (Sweep *)(page + shift);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    const char *mode = arguments[1];
    int late = !strcmp(mode, "late"), reused = !strcmp(mode, "reused");
    void *library = reused || !strcmp(mode, "library") ? dlopen("./moved.so", RTLD_NOW) : NULL;
    void *original = library ? dlsym(library, "sweep") : (void *)sweep;
    char code[PAGE];
    memcpy(code, original, PAGE);
    if (reused) dlclose(library);
    Sweep *volatile run = place(late ? NULL : original, code, reused ? 16 : 0);
    long *a = memset(malloc(WORDS * sizeof *a), 1, WORDS * sizeof *a);
    for (int pass = atoi(arguments[2]); pass > 0; pass--) run(a);
    getchar();
    if (late) {
        char name[64];
        sprintf(name, "/tmp/perf-%d.map", getpid());
        fprintf(fopen(name, "w"), "%lx %x generated sweep\n", (unsigned long)run, PAGE);
        puts(name);
    }
}
#endif
