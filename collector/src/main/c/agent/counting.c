/* Under -count, each thread asks for its counters as it starts. One that gets none runs on, uncounted. */
#include "counters.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>

static uint64_t threads_created;
static PER_THREAD bool has_asked;
static PER_THREAD uint64_t programs_mask;

static void discard(Counters *counters) {
    close_descriptors(counters);
    file_close(&counters->mapping);
    free_memory(counters, sizeof *counters);
}

static Counters *new_counters(void) {
    Counters *counters = new_memory(sizeof *counters);
    if (counters) counters->number = __atomic_fetch_add(&threads_created, 1, __ATOMIC_RELAXED);
    return counters;
}

/* Gives the calling thread its counters, or discards them. */
static void start_thread(Counters *counters) {
    has_asked = true;
    if (!counters) {
        tell("no-counters", "");
        return;
    }
    bool has_file = is_answered() &&
                    (counters->file = file_create(&counters->mapping, "counts", sizeof(CountFile), offsetof(CountFile, nodes)));
    Request request = {system_call(SYS_getpid, 0, 0, 0, 0, 0, 0), system_call(SYS_gettid, 0, 0, 0, 0, 0, 0),
                       system_call(SYS_getppid, 0, 0, 0, 0, 0, 0), counters->number, (uintptr_t)counters->routine,
                       counters->mapping.created};
    if (has_file) counters->file->sequence = counters->is_in_agent = true; /* Starting is the agent's own work. */
    if (!has_file || !ask_for_counters(counters, &request)) {
        tell("no-counters", "");
        if (has_file) file_remove(&counters->mapping);
        discard(counters);
        return;
    }
    counters->is_main = request.pid == request.tid;
    STORE(counters->file->node_bytes, sizeof(Node) + 8 * counters->words);
    watch_thread(counters);
    lock_acquire(&process_lock);
    has_team |= counters->grant.has_openmp && !counters->is_main;
    counters->next = all_counters;
    STORE(all_counters, counters);
    join_open_sites(counters);
    lock_release(&process_lock);
    own_counters = counters;
    resume_charging(counters);
}

void start_counting(void) {
    uint64_t mask = block_signals();
    /* After a fork, all that there is belongs to the parent. */
    for (Counters *next, *counters = all_counters; counters; counters = next) {
        next = counters->next;
        discard(counters);
    }
    forget_sites();
    own_counters = all_counters = NULL;
    process_lock = threads_created = 0;
    has_team = false;
    is_counting = is_observed();
    if (is_counting) start_thread(new_counters());
    restore_signals(mask);
}

/* What the thread still does is charged to the node that it ends in. */
void end_counting(void) {
    uint64_t mask = block_signals();
    Counters *counters = own_counters;
    own_counters = NULL;
    if (counters) {
        lock_acquire(&process_lock);
        Counters **link = &all_counters;
        while (*link != counters) link = &(*link)->next;
        STORE(*link, counters->next);
        lock_release(&process_lock);
        discard(counters);
    }
    restore_signals(mask);
}

void enter_agent(void) {
    uint64_t mask = block_signals();
    if (!has_asked) start_thread(new_counters()); /* It was not made by pthread_create. */
    if (own_counters) stop_charging(own_counters);
    programs_mask = mask;
}

void leave_agent(void) {
    if (own_counters) resume_charging(own_counters);
    restore_signals(programs_mask);
}

static void *run_counted(void *its_counters) {
    Counters *counters = its_counters;
    void *(*routine)(void *) = counters->routine, *argument = counters->argument;
    uint64_t mask = block_signals();
    if (has_asked) /* A signal's handler was there first. */
        discard(counters);
    else
        start_thread(counters);
    restore_signals(mask);
    return routine(argument);
}

typedef int Create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

static __attribute__((noinline)) int create_counted(Create *create, pthread_t *thread, const pthread_attr_t *attributes,
                                                    void *(*routine)(void *), void *argument) {
    Counters *counters = new_counters();
    if (!counters) return create(thread, attributes, routine, argument);
    counters->routine = routine;
    counters->argument = argument;
    int error = create(thread, attributes, run_counted, counters);
    if (error) discard(counters);
    return error;
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument) {
    static Create *next;
    if (!LOAD(next)) STORE(next, (Create *)dlsym(RTLD_NEXT, "pthread_create"));
    return is_counting && is_observed() ? create_counted(next, thread, attributes, routine, argument)
                                        : next(thread, attributes, routine, argument);
}
