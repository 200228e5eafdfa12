/* The probe of -arrays in a sampled program: it tells jcollect of each large block and each
 * thread's stack, through one ring that all processes share (see HeapRing.java). It never waits:
 * where the ring is full, it says so and goes on. */
#include "probe.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

enum { SMALLEST_BYTES = 4096, MAX_CALLS = 18, EVENTS = 1 << 16, FILTER_SHIFT = 20 };

typedef enum { ALLOCATED = 1, MAPPED, STACK, FREED, UNMAPPED } Kind;

typedef struct {
    uint64_t ready; /* its place in the ring's whole sequence, plus one */
    uint64_t time, address, bytes;
    uint32_t pid, tid, kind, depth;
    uint64_t calls[MAX_CALLS];
} Event;

typedef struct {
    uint64_t head, lost, unused[6];
    uint64_t tail, rest[15];
    Event events[EVENTS];
} Ring;

static Ring *ring;
static PER_THREAD volatile bool busy, resolving, allocating;

/* By a hash of its address: whether a block may have been told of. Small frees then cost one load. */
static uint8_t told[1 << FILTER_SHIFT];

static uint8_t *told_of(const void *block) { return &told[(uintptr_t)block * 0x9e3779b97f4a7c15ULL >> (64 - FILTER_SHIFT)]; }

/* dlsym may itself allocate, and copes with a failure. */
static void *resolve(void **known, const char *name) {
    if (!resolving) {
        resolving = true;
        *known = dlsym(RTLD_NEXT, name);
        resolving = false;
    }
    return *known;
}

#define NEXT(name, type, ...)   \
    static void *known;         \
    type (*next)(__VA_ARGS__) = __builtin_expect(known != NULL, 1) ? known : resolve(&known, name)

/* What an allocator maps is no block of its caller's. */
#define WITHIN(call)                  \
    __extension__({                   \
        allocating = true;            \
        __typeof__(call) made = call; \
        allocating = false;           \
        made;                         \
    })

static _Unwind_Reason_Code add_call(struct _Unwind_Context *context, void *given) {
    Event *event = given;
    event->calls[event->depth++] = _Unwind_GetIP(context) - 1;
    return event->depth == MAX_CALLS ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void publish(const Event *event) {
    uint64_t place = __atomic_load_n(&ring->head, __ATOMIC_RELAXED);
    do {
        if ((int64_t)(place - LOAD(ring->tail)) >= EVENTS) {
            STORE(ring->lost, event->time);
            return;
        }
    } while (!__atomic_compare_exchange_n(&ring->head, &place, place + 1, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    ring->events[place % EVENTS] = *event;
    STORE(ring->events[place % EVENTS].ready, place + 1);
}

static __attribute__((noinline)) void report(Kind kind, const void *address, size_t bytes) {
    if (!ring || busy || !is_observed()) return;
    busy = true;
    int error = errno;
    Event event = {.address = (uintptr_t)address, .bytes = bytes, .pid = getpid(), .kind = kind};
    if (kind == STACK) event.tid = syscall(SYS_gettid);
    if (kind == ALLOCATED || kind == MAPPED) _Unwind_Backtrace(add_call, &event);
    event.time = now();
    publish(&event);
    errno = error;
    busy = false;
}

static inline void *allocated(void *block, size_t bytes) {
    if (bytes >= SMALLEST_BYTES && block) {
        *told_of(block) = 1;
        report(ALLOCATED, block, bytes);
    }
    return block;
}

static inline void freeing(const void *block) {
    if (*told_of(block) && block) report(FREED, block, 0);
}

EXPORTED void *malloc(size_t bytes) {
    NEXT("malloc", void *, size_t);
    return next ? allocated(WITHIN(next(bytes)), bytes) : NULL;
}

EXPORTED void *calloc(size_t count, size_t size) {
    NEXT("calloc", void *, size_t, size_t);
    return next ? allocated(WITHIN(next(count, size)), count * size) : NULL;
}

EXPORTED void *realloc(void *block, size_t bytes) {
    NEXT("realloc", void *, void *, size_t);
    freeing(block);
    return next ? allocated(WITHIN(next(block, bytes)), bytes) : NULL;
}

EXPORTED void *memalign(size_t alignment, size_t bytes) {
    NEXT("memalign", void *, size_t, size_t);
    return next ? allocated(WITHIN(next(alignment, bytes)), bytes) : NULL;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t bytes) {
    NEXT("aligned_alloc", void *, size_t, size_t);
    return next ? allocated(WITHIN(next(alignment, bytes)), bytes) : NULL;
}

EXPORTED void *valloc(size_t bytes) {
    NEXT("valloc", void *, size_t);
    return next ? allocated(WITHIN(next(bytes)), bytes) : NULL;
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t bytes) {
    NEXT("posix_memalign", int, void **, size_t, size_t);
    int error = next ? WITHIN(next(block, alignment, bytes)) : ENOMEM;
    if (!error) allocated(*block, bytes);
    return error;
}

EXPORTED void free(void *block) {
    NEXT("free", void, void *);
    freeing(block);
    if (next) next(block);
}

/* An allocator may map memory while it holds its locks, or before it is ready to serve dlsym. Until
 * this library's start, these therefore go straight to the kernel. */
static void *(*next_mmap)(void *, size_t, int, int, int, off_t);
static int (*next_munmap)(void *, size_t);
static void *(*next_mremap)(void *, size_t, size_t, int, ...);

EXPORTED void *mmap(void *hint, size_t bytes, int protection, int flags, int fd, off_t offset) {
    void *start = next_mmap ? next_mmap(hint, bytes, protection, flags, fd, offset)
                            : (void *)syscall(SYS_mmap, hint, bytes, protection, flags, fd, offset);
    if (start != MAP_FAILED && !allocating) report(MAPPED, start, bytes);
    return start;
}

EXPORTED void *mmap64(void *, size_t, int, int, int, off64_t) __attribute__((alias("mmap")));

EXPORTED int munmap(void *start, size_t bytes) {
    report(UNMAPPED, start, bytes);
    return next_munmap ? next_munmap(start, bytes) : syscall(SYS_munmap, start, bytes);
}

EXPORTED void *mremap(void *old, size_t old_bytes, size_t bytes, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    void *hint = va_arg(rest, void *); /* The kernel reads it only if the flags say so. */
    va_end(rest);
    report(UNMAPPED, old, old_bytes);
    void *start = next_mremap ? next_mremap(old, old_bytes, bytes, flags, hint)
                              : (void *)syscall(SYS_mremap, old, old_bytes, bytes, flags, hint);
    if (start != MAP_FAILED && !allocating) report(MAPPED, start, bytes);
    return start;
}

typedef struct {
    void *(*routine)(void *);
    void *argument;
} Start;

static void *start_thread(void *given) {
    Start start = *(Start *)given;
    free(given);
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *bottom;
        size_t bytes;
        /* Above this frame lie the thread's own variables. */
        if (pthread_attr_getstack(&attributes, &bottom, &bytes) == 0)
            report(STACK, bottom, (char *)__builtin_frame_address(0) - (char *)bottom);
        pthread_attr_destroy(&attributes);
    }
    return start.routine(start.argument);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument) {
    NEXT("pthread_create", int, pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    if (!next) return EAGAIN;
    Start *start = ring ? malloc(sizeof *start) : NULL;
    if (!start) return next(thread, attributes, routine, argument);
    *start = (Start){routine, argument};
    int error = next(thread, attributes, start_thread, start);
    if (error) free(start);
    return error;
}

/* The kernel keeps at least this much free for the main stack, unless its limit is lower. */
static const size_t LARGEST_STACK_BYTES = 1ULL << 36;

__attribute__((constructor)) static void begin(int count, char **arguments, char **environment) {
    (void)count;
    int error = errno;
    next_mmap = dlsym(RTLD_NEXT, "mmap");
    next_munmap = dlsym(RTLD_NEXT, "munmap");
    next_mremap = dlsym(RTLD_NEXT, "mremap");
    struct rlimit limit;
    if (probe_start(environment, (Handlers){NULL, NULL}) && (ring = map_shared("heap", sizeof *ring)) &&
        getrlimit(RLIMIT_STACK, &limit) == 0) {
        size_t bytes = limit.rlim_cur < LARGEST_STACK_BYTES ? limit.rlim_cur : LARGEST_STACK_BYTES;
        report(STACK, (char *)arguments - bytes, bytes);
    }
    errno = error;
}
