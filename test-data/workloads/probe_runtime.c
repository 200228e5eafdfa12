/* Uses the probes' runtime as a probe would, in the way that its argument names. For RuntimeTest. */
#include "probe.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CAPACITY = 1 << 20 };

static MappedFile file;

static void forked(void) { file_disown(&file); }

static void thread_exits(void *name) { tell("exited", name); }

static void *watched(void *name) {
    watch_thread(name);
    return NULL;
}

static void fill(void) {
    uint64_t bytes = 8;
    for (; file_grow(&file, bytes); bytes += 8) ((uint64_t *)file.memory)[bytes / 8 - 1] = bytes;
    printf("%lu\n", bytes - 8);
}

static uint64_t library_clock(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

int main(int count, char **arguments) {
    const char *how = count > 1 ? arguments[1] : "";
    if (!probe_start(environ, (Handlers){forked, thread_exits})) return puts("alone") < 0;
    errno = EDOM;
    char *text = file_create(&file, "text", CAPACITY, 8);
    tell("said", "first");
    tell("said", "second");
    if (errno != EDOM) return 2;
    if (!text) return puts("no file") < 0;
    strcpy(text, "parent");
    if (strcmp(how, "fill") == 0) fill();
    if (strcmp(how, "die") == 0) raise(SIGKILL);
    if (strcmp(how, "fork") == 0) {
        if (fork() == 0) _exit(!strcpy(text, "child"));
        int status = -1;
        wait(&status);
        return status != 0;
    }
    if (strcmp(how, "thread") == 0) {
        pthread_t thread;
        return pthread_create(&thread, NULL, watched, "worker") || pthread_join(thread, NULL);
    }
    if (strcmp(how, "clock") == 0) {
        uint64_t before = library_clock(), ours = now();
        puts(before <= ours && ours <= library_clock() ? "between" : "outside");
    }
    if (strcmp(how, "place") == 0) printf("%lx %lx\n", place_at((void *)fill), place_at(&count));
    return 0;
}
