/* A collector for Intel's Instrumentation and Tracing Technology. The part that programs link
 * loads the library that INTEL_LIBITTNOTIFY64 names and, finding __itt_api_version there, looks up
 * each call by its name. Calls that are not here do nothing. */
#include "annotations.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The layouts are the interface's. A program may have made some itself, before loading us. */
typedef struct Domain {
    volatile int enabled;
    const char *name;
    void *wide_name;
    int extra1;
    void *extra2;
    struct Domain *next;
} Domain;

typedef struct Handle {
    const char *name;
    void *wide_name;
    int extra1;
    void *extra2;
    struct Handle *next;
} Handle;

typedef struct {
    unsigned long long words[3];
} Id;

enum { BUCKETS = 4096, MAX_OPEN_FRAMES = 1024, MAX_EVENTS = 1 << 16 };

typedef struct {
    const char *text;
    size_t length;
    char room[MAX_NAME_BYTES];
} Label;

static void fit(Label *label, const char *name) {
    label->length = strlen(name);
    label->text = fitted(name, &label->length, label->room);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Domain *domains[BUCKETS];
static Handle *handles[BUCKETS];
static struct {
    const Domain *domain;
    Id id;
    uint64_t start;
} frames[MAX_OPEN_FRAMES];
static unsigned open_frames;

static unsigned bucket_of(const char *name) {
    unsigned hash = 0;
    while (*name) hash = hash * 33 + (unsigned char)*name++;
    return hash % BUCKETS;
}

static void take_lock(void) { pthread_mutex_lock(&lock); }
static void drop_lock(void) { pthread_mutex_unlock(&lock); }

/* The parent counts the frames that were open. */
static void forked(void) {
    open_frames = 0;
    drop_lock();
}

__attribute__((constructor)) static void guard_forks(void) { pthread_atfork(take_lock, drop_lock, forked); }

EXPORTED const char *__itt_api_version(void) { return "jcollect"; }

EXPORTED Domain *__itt_domain_create(const char *name) {
    static Domain disabled;
    if (!name) return &disabled;
    take_lock();
    Domain **first = &domains[bucket_of(name)], *domain = *first;
    while (domain && strcmp(domain->name, name) != 0) domain = domain->next;
    if (!domain && (domain = calloc(1, sizeof *domain + strlen(name) + 1))) {
        domain->name = strcpy((char *)(domain + 1), name);
        domain->enabled = !strstr(name, "$omp$"); /* libomp's own, one for each parallel region */
        domain->next = *first;
        *first = domain;
    }
    drop_lock();
    return domain ? domain : &disabled;
}

EXPORTED Handle *__itt_string_handle_create(const char *name) {
    if (!name) return NULL;
    take_lock();
    Handle **first = &handles[bucket_of(name)], *handle = *first;
    while (handle && strcmp(handle->name, name) != 0) handle = handle->next;
    if (!handle && (handle = calloc(1, sizeof *handle + strlen(name) + 1))) {
        handle->name = strcpy((char *)(handle + 1), name);
        handle->next = *first;
        *first = handle;
    }
    drop_lock();
    return handle;
}

static unsigned find_frame(const Domain *domain, const Id *id) {
    unsigned i = 0;
    while (i < open_frames && (frames[i].domain != domain || memcmp(&frames[i].id, id, sizeof *id) != 0)) i++;
    return i;
}

/* A second beginning of a frame that is open is ignored, as the interface says. */
EXPORTED void __itt_frame_begin_v3(const Domain *domain, const Id *id) {
    static const Id none;
    if (!domain || !domain->name) return;
    Label label;
    fit(&label, domain->name);
    take_lock();
    unsigned i = find_frame(domain, id ? id : &none);
    if (i == MAX_OPEN_FRAMES) tell("too-many-frames", "");
    if (i == open_frames && i < MAX_OPEN_FRAMES) {
        frames[open_frames++].domain = domain;
        frames[i].id = id ? *id : none;
        frames[i].start = frame_begin(label.text, label.length);
    }
    drop_lock();
}

EXPORTED void __itt_frame_end_v3(const Domain *domain, const Id *id) {
    static const Id none;
    if (!domain || !domain->name) return;
    Label label;
    fit(&label, domain->name);
    take_lock();
    unsigned i = find_frame(domain, id ? id : &none);
    frame_end(label.text, label.length, i < open_frames ? frames[i].start : 0);
    if (i < open_frames) frames[i] = frames[--open_frames];
    drop_lock();
}

EXPORTED unsigned long long __itt_get_timestamp(void) { return now(); }

EXPORTED void __itt_frame_submit_v3(const Domain *domain, const Id *id, uint64_t start, uint64_t end) {
    (void)id;
    if (!domain || !domain->name) return;
    Label label;
    fit(&label, domain->name);
    frame_submit(label.text, label.length, start, end == ~0ULL ? now() : end);
}

static void mark_task(void (*how)(Kind, const char *, size_t), const char *name) {
    Label label;
    fit(&label, name);
    how(TASK, label.text, label.length);
}

/* A task without a name goes by its domain's. */
EXPORTED void __itt_task_begin(const Domain *domain, Id id, Id parent, const Handle *handle) {
    (void)id, (void)parent;
    const char *name = handle && handle->name ? handle->name : domain && domain->name ? domain->name : "";
    mark_task(named_begin, name);
}

EXPORTED void __itt_task_begin_fn(const Domain *domain, Id id, Id parent, void *function) {
    (void)function;
    __itt_task_begin(domain, id, parent, NULL);
}

EXPORTED void __itt_task_end(const Domain *domain) {
    (void)domain;
    named_end(TASK, NULL, 0);
}

/* The older interface: an event is a number, and its spans are tasks. */
static const Handle *events[MAX_EVENTS];
static int event_count = 1;

EXPORTED int __itt_event_create(const char *name, int length) {
    char *whole = name && length >= 0 ? strndup(name, length) : NULL;
    Handle *handle = __itt_string_handle_create(whole);
    free(whole);
    if (!handle) return 0;
    take_lock();
    if (!handle->extra1 && event_count < MAX_EVENTS) events[handle->extra1 = event_count++] = handle;
    int event = handle->extra1;
    drop_lock();
    if (!event) tell("too-many-events", "");
    return event;
}

EXPORTED int __itt_event_start(int event) {
    if (event > 0 && event < MAX_EVENTS && events[event]) mark_task(named_begin, events[event]->name);
    return 0;
}

EXPORTED int __itt_event_end(int event) {
    if (event > 0 && event < MAX_EVENTS && events[event]) mark_task(named_end, events[event]->name);
    return 0;
}

EXPORTED void __itt_pause(void) { set_paused(true); }
EXPORTED void __itt_resume(void) { set_paused(false); }
EXPORTED void __itt_detach(void) { set_paused(true); }
