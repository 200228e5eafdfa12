/* Usage: past_limits WHAT COUNT
 *
 * Makes COUNT of something that jcollect has a limit on. It stands in for libittnotify, and for an
 * OpenACC runtime, itself. */
#include <dlfcn.h>
#include <jcollect.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int count;
static char text[8192];

#define EACH(i) for (int i = 0; i < count; i++)

static const char *numbered(int i) { return sprintf(text, "%d", i), text; }

static void region(const char *name) { jcollect_begin(name), jcollect_end(name); }

static void names(void) { EACH(i) region(numbered(i)); }

static void instances(void) { EACH(i) region("one"); }

static void nested(void) {
    EACH(i) jcollect_begin("deep");
    EACH(i) jcollect_end("deep");
}

static void long_names(void) {
    memset(text, 'x', count), region(text);
    text[count - 1] = 'y', region(text);
}

static void *visit(void *unused) { return region("visit"), unused; }

static void start_unseen(int delay_micros) {
    pthread_t thread;
    kill(getppid(), SIGSTOP);
    usleep(delay_micros);
    EACH(i) pthread_create(&thread, NULL, visit, NULL), pthread_join(thread, NULL);
    kill(getppid(), SIGCONT);
}

/* jcollect's promise to answer lasts three seconds. */
static void threads(void) { start_unseen(3200000); }

static void early_threads(void) { start_unseen(0); }

static void *found_in(const char *variable, const char *name) { return dlsym(dlopen(getenv(variable), RTLD_NOW), name); }

#define ITT(name) ((void *(*)(const void *, long))found_in("INTEL_LIBITTNOTIFY64", "__itt_" #name))

static void frames(void) {
    void *domain = ITT(domain_create)("frames", 0);
    EACH(i) ITT(frame_begin_v3)(domain, (long)(long[3]){i});
    EACH(i) ITT(frame_end_v3)(domain, (long)(long[3]){i});
}

static void events(void) { EACH(i) numbered(i), ITT(event_create)(text, strlen(text)); }

static void teams(void) {
    if (count-- == 0) return;
#pragma omp parallel num_threads(1)
    teams();
}

void GOMP_task(void *body, void *data, void *copy, long bytes, long alignment, _Bool deferred, unsigned flags, void *depend, int priority, void *detach);

#ifdef __x86_64__
#define RETURN_BYTES 1
#else
#define RETURN_BYTES 4
#endif
extern char returns[];
__asm__(".pushsection .text\n .balign 4\nreturns: .rept 131073\n ret\n .endr\n .popsection");

static void tasks(void) {
#pragma omp parallel num_threads(1)
    EACH(i) GOMP_task(returns + RETURN_BYTES * i, NULL, NULL, 0, 1, 0, 0, NULL, 0, NULL);
}

void GOMP_parallel(void *body, void *data, unsigned threads, unsigned flags);

static void bodies(void) { EACH(i) GOMP_parallel(returns + RETURN_BYTES * i, NULL, 1, 0); }

/* The start of acc_prof_info, and the events of a compute construct. */
typedef struct {
    int event, valid_bytes, version, device_type, device_number, thread;
    long async, async_queue;
    const char *file, *routine;
    int line, end_line;
} Info;

enum { START = 16, END };
static void (*callbacks[32])(const Info *, const void *, const void *);

static void add(int event, void *callback) { callbacks[event] = callback; }

static void fire(int event, const char *routine, int line) {
    if (!callbacks[event]) ((void (*)(void *, void *, void *))found_in("ACC_PROFLIB", "acc_register_library"))(add, NULL, NULL);
    callbacks[event](&(Info){event, sizeof(Info), .file = "none.c", .routine = routine, .line = line}, (long[8]){0}, NULL);
}

static void constructs(void) { EACH(i) fire(START, "r", i + 1), fire(END, "r", i + 1); }

static void inner_constructs(void) {
    EACH(i) fire(START, "r", 1);
    EACH(i) fire(END, "r", 1);
}

static void long_construct(void) { memset(text, 'x', count), fire(START, text, 1), fire(END, text, 1); }

static void long_constructs(void) {
    memset(text, 'x', 3999);
    EACH(i) text[sprintf(text, "%d", i)] = 'x', fire(START, text, 1), fire(END, text, 1);
}

#define RUN(name) if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    count = atoi(argv[2]);
    RUN(names); RUN(instances); RUN(nested); RUN(long_names); RUN(threads); RUN(frames); RUN(events);
    RUN(teams); RUN(tasks); RUN(constructs); RUN(inner_constructs); RUN(long_construct);
    RUN(early_threads); RUN(bodies); RUN(long_constructs);
    return 0;
}
