/* Regions and routines with exactly known page faults, for -count. The argument picks a case, and
 * each case's comment gives what it must show. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include "jcollect.h"
#include "truth.h"

NOINLINE void touch(long pages) {
    volatile char *p = mmap(0, pages * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)p, pages * 4096, MADV_NOHUGEPAGE);
    for (long i = 0; i < pages; i++) p[i * 4096] = 1;
    munmap((void *)p, pages * 4096);
}

NOINLINE void idle(void) { __asm__ volatile(""); }

static void in_region(const char *name, long pages) {
    jcollect_begin(name);
    touch(pages);
    jcollect_end(name);
}

/* a 300 and b 600, which overlap; many 5,000 in as many calls; calm 0, around 10,000 calls. */
static void nesting(void) {
    jcollect_begin("a");
    touch(100);
    jcollect_begin("b");
    touch(200);
    jcollect_end("a");
    touch(400);
    jcollect_end("b");
    for (int i = 0; i < 5000; i++) in_region("many", 1);
    jcollect_begin("calm");
    for (int i = 0; i < 10000; i++) idle();
    jcollect_end("calm");
}

NOINLINE void team(long pages) {
#pragma omp parallel num_threads(4)
    touch(pages);
}

/* outer 1,000 in each of four threads, and the making of three; own 200 in each; team 1,500 in each. */
static void threads(void) {
    jcollect_begin("outer");
    team(1000);
    jcollect_end("outer");
#pragma omp parallel num_threads(4)
    in_region("own", 0);
#pragma omp parallel num_threads(4)
    for (int i = 0; i < 200; i++) {
        in_region("own", 1);
        touch(1);
    }
    team(500);
}

static void *short_life(void *unused) {
    touch(20);
    return unused;
}

/* parent 1,000 in the parent and 2,000 in its child; again 3,000 after the child's exec; 20 in each
 * of 200 threads. */
static void family(char *self) {
    jcollect_begin("parent");
    touch(1000);
    if (fork() == 0) {
        touch(2000);
        jcollect_end("parent");
        execl(self, self, "again", (char *)0);
    }
    jcollect_end("parent");
    wait(0);
    for (int i = 0; i < 200; i++) {
        pthread_t thread;
        pthread_create(&thread, 0, short_life, 0);
        pthread_join(thread, 0);
    }
}

/* Running: 3,000 outside the pause. Started paused: 2,000. */
static void pauses(void) {
    touch(1000);
    jcollect_pause();
    team(10000);
    if (system("exec ./counted_spans again") != 0) exit(1);
    jcollect_resume();
    in_region("resumed", 2000);
}

/* Takes over every descriptor that is open, and must then read all of its own input. */
static void descriptors(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    printf("limit %ld, first %d\n", (long)limit.rlim_cur, dup(0));
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    for (int fd = 3; fd < 5000; fd++)
        if (fcntl(fd, F_GETFD) >= 0) dup2(0, fd);
    in_region("late", 1000);
    for (int c; (c = getchar()) != EOF;) putchar(c);
}

static void move_to(int nth, const cpu_set_t *allowed) {
    cpu_set_t one;
    CPU_ZERO(&one);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, allowed) && nth-- == 0) CPU_SET(cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
}

/* first 3,000 on the first processor, second 5,000 on the second, and both around them. */
static void processors(void) {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    move_to(0, &allowed);
    jcollect_begin("both");
    in_region("first", 3000);
    move_to(1, &allowed);
    in_region("second", 5000);
    jcollect_end("both");
}

static void (*frame_end)(void *domain, void *id);

static void *end_elsewhere(void *domain) {
    touch(700);
    frame_end(domain, 0);
    touch(5000);
    return 0;
}

/* A frame of VTune's that another thread ends: 1,000. */
static void frames(void) {
    void *(*create)(const char *) = dlsym(RTLD_DEFAULT, "__itt_domain_create");
    void (*frame_begin)(void *domain, void *id) = dlsym(RTLD_DEFAULT, "__itt_frame_begin_v3");
    frame_end = dlsym(RTLD_DEFAULT, "__itt_frame_end_v3");
    void *domain = create("frame");
    pthread_t thread;
    frame_begin(domain, 0);
    touch(300);
    pthread_create(&thread, 0, end_elsewhere, domain);
    pthread_join(thread, 0);
    touch(5000);
}

/* For each line of input, touches that many pages in the region "asked", and says so. */
static void prompted(void) {
    jcollect_begin("asked");
    for (long pages; scanf("%ld", &pages) == 1; fflush(stdout)) {
        touch(pages);
        puts("done");
    }
    jcollect_end("asked");
}

int main(int count, char **arguments) {
    const char *which = count > 1 ? arguments[1] : "";
    touch(1);
    in_region("warm", 1);
    if (strcmp(which, "nesting") == 0) nesting();
    if (strcmp(which, "threads") == 0) threads();
    if (strcmp(which, "family") == 0) family(arguments[0]);
    if (strcmp(which, "again") == 0) in_region("again", 3000);
    if (strcmp(which, "pauses") == 0) pauses();
    if (strcmp(which, "descriptors") == 0) descriptors();
    if (strcmp(which, "processors") == 0) processors();
    if (strcmp(which, "frames") == 0) frames();
    if (strcmp(which, "prompted") == 0) prompted();
    if (strcmp(which, "killed") == 0) { /* doomed 4,000 */
        jcollect_begin("doomed");
        touch(4000);
        raise(SIGKILL);
    }
    return 0;
}
