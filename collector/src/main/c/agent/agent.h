/* The agent: a library that jcollect preloads into the program. It gathers and writes, and leaves
 * all judgement to Java (package jcollect.collector.agent).
 *
 *   agent.c      the handshake, each thread's mapped file, fork and exit
 *   spans.c      exact totals of spans, and the timeline that places samples in them
 *   counters.c   under -count, how each thread gets its counters
 *   counts.c     and how their counts are charged to spans
 *   regions.c    jcollect.h and the Fortran module
 *   itt.c        Intel's annotations
 *   probes.c     traced routines: what happens on entry and return
 *   patches.c    how their entries are diverted
 *   signals.c    handlers that interrupt the agent, jump out of it, or have a stack of their own
 *   thunks.c     the assembly between the two
 *   simulated.c  stands in for agent.c and spans.c under the simulator
 *
 * A probe may run between any two instructions' worth of live registers, so whatever it reaches
 * uses no vector registers, and so no C library: only system_call() and now(). */
#ifndef AGENT_H
#define AGENT_H
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))
#define IN_THIS_ORDER() __atomic_signal_fence(__ATOMIC_SEQ_CST) /* as a signal handler sees it */
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

/* The numbers are those of Annotations.java, but for SAID_PAUSE and SAID_RESUME in CountFile.java.
 * A CONSTANT is no span: it tells the word at its key, in "bytes". */
typedef enum { ROUTINE, REGION, FRAME, TASK, SAID_PAUSE = 253, SAID_RESUME, CONSTANT } Kind;

enum { MAX_NAME_BYTES = 255 };

/* What annotations need. A name has a length, and no NUL. An end without a name is of the
 * innermost span of its kind. A frame may end on any thread, so its caller keeps its start. */
uint64_t now(void);
/* regions.c. Returns the name, or if it is too long a shorter one in "room" that is as distinct. */
const char *fitted(const char *name, size_t *length, char room[MAX_NAME_BYTES]);
void named_begin(Kind kind, const char *name, size_t length);
void named_end(Kind kind, const char *name, size_t length);
uint64_t frame_begin(const char *name, size_t length);
void frame_end(const char *name, size_t length, uint64_t start);
void frame_submit(const char *name, size_t length, uint64_t start, uint64_t end);
void set_paused(bool paused);
/* For the companions in ../parallel, which keep their own totals and read the clock themselves. */
EXPORTED void jcollect_mark(int kind, uint64_t place, uint64_t time, bool begins);
EXPORTED bool jcollect_is_measuring(void);
EXPORTED const uint64_t *jcollect_ticks(void); /* NULL if there are none */
bool is_observed(void);

/* The file "control", which all processes share with jcollect; see Control.java. */
typedef struct {
    uint64_t paused, pause_changed;
    uint64_t recorder;      /* its process ID */
    uint64_t answers_until; /* no process waits for it beyond this time */
    uint64_t questions, features, threads;
    uint64_t threads_seen; /* of those, the ones whose files jcollect has found */
    uint64_t blocks_taken, blocks_allowed; /* by all timelines, beyond their first */
    uint64_t tick;                         /* the time, as jcollect writes it every 2 ms or so */
} Control;

enum { RECORDING = 1, TRACING = 2, WATCHING_THE_LOADER = 4, COUNTING = 8 };

/* One thread's totals for one routine or name, which follows it in the file. Times are by
 * CLOCK_MONOTONIC, in nanoseconds. */
typedef struct {
    uint64_t size, index, kind, key, name_length;
    uint64_t calls;          /* those that have ended at a known time */
    uint64_t sum, min, max;  /* over those */
    uint64_t inside, self;   /* recursion counted once */
    uint64_t first_start, last_end, sum_of_starts, sum_of_ends;
    uint64_t nested;         /* spans that began within it */
    uint64_t bytes;
    uint64_t abandoned;      /* of the calls: left by an exception or longjmp */
    uint64_t unfinished;     /* of the calls: ended by exit */
    uint64_t untimed;        /* further calls, whose end was not seen */
    uint64_t stray;          /* ends without a beginning */
    uint64_t dropped;        /* spans that the timeline had no room for */
    int64_t open;
    uint64_t open_since; /* 0 if the parent of a fork counts that span */
    uint64_t is_listed;
    char name[];
} Site;

enum { SITE_BYTES = 16 << 20, MAX_SITES = 1 << 16 };
enum { BLOCK_EVENTS = 1 << 13, FIRST_BLOCKS = 8, MAX_BLOCKS = 512 };

/* A thread's file. Being mapped, it survives exec and SIGKILL. */
typedef struct {
    uint64_t ready, pid, tid, head, site_bytes, ended;
    uint64_t missed;     /* spans that are in no total */
    uint64_t cost_picos; /* of tracing one call */
    uint64_t more_blocks;
    uint64_t unused[7];
    uint64_t tail; /* jcollect's, on a cache line of its own */
    uint64_t rest_of_page[512 - 17];
    uint64_t block_of[MAX_BLOCKS]; /* which block holds each BLOCK_EVENTS of the timeline, in turn */
    uint64_t first[FIRST_BLOCKS][BLOCK_EVENTS];
    char sites[SITE_BYTES]; /* the file grows into this, and into the next */
    uint64_t more[MAX_BLOCKS - FIRST_BLOCKS][BLOCK_EVENTS];
} Log;

typedef struct {
    Site *site;
    uintptr_t sp; /* of a routine: it has been left once the stack pointer is back here */
    uint64_t start, in_children, begun_before;
    bool inherited; /* from the parent of a fork, which counts it */
} OpenSpan;

enum { MAX_DEPTH = 1 << 15, MAX_PUT_OFF = 256 };

typedef struct {
    uint32_t depth;
    uint32_t too_deep; /* named spans that found no room */
    OpenSpan spans[MAX_DEPTH];
} SpanStack;

typedef struct {
    Log *log;
    uint64_t file_bytes, begun;
    uint64_t turns; /* block_of is filled in up to here */
    uint64_t owed; /* events that the timeline must keep room for */
    uint32_t site_count;
    bool rehearsing, has_put_off, cannot_grow;
    uintptr_t signal_stack, signal_stack_bytes; /* while a handler runs on it */
    struct {
        uint32_t routine, calls; /* the routine's number, plus one */
    } put_off[MAX_PUT_OFF];
    char path[4096];
    uint32_t site_by_hash[2 * MAX_SITES]; /* offsets into log->sites, plus one */
    SpanStack routines, named;            /* regions and routines need not nest in one another */
} Thread;

typedef enum { RETURNED, ABANDONED, UNFINISHED, UNSEEN } Outcome;

/* agent.c */
extern Control *control;
extern char folder[];
extern uint64_t cost_picos;
long system_call(long number, long a, long b, long c, long d, long e, long f);
char *append_text(char *at, const char *text);
char *append_hex(char *at, uint64_t number);
void tell(const char *what, const char *about);
/* The calling thread, until release(); NULL if it has no file, or was interrupted in the agent. */
Thread *acquire(void);
void release(void);
/* The calling thread, if a signal has interrupted it in the agent; and how deep its stack was. */
Thread *interrupted(uintptr_t *sp);
bool is_answered(void);
void *map(size_t bytes, int flags, long fd);
void unmap(void *memory, size_t bytes);
/* Makes a file in the folder longer. If nothing is mapped yet, it creates and maps the file. */
bool extend_file(const char *path, void **mapping, size_t mapped_bytes, uint64_t from, uint64_t to);
void watch_for_exit(void *anything);
bool make_room(Thread *thread, uint64_t site_bytes);
bool grow_timeline(Thread *thread);

/* counters.c and counts.c */
extern bool is_counting;
void start_counting(void); /* in a new program, or the child of a fork */
void end_counting(void);   /* of the calling thread */
void enter_agent(void);    /* Signals stay blocked until leave_agent. */
void leave_agent(void);
void count_span(const Site *site, bool begins);
void count_pause(bool paused);

/* spans.c */
static inline uint64_t hash_site(uint64_t kind, uint64_t key, const char *name, size_t length) {
    uint64_t hash = key + kind;
    for (size_t i = 0; i < length; i++) hash = hash * 33 + (unsigned char)name[i];
    return hash * 0x9e3779b97f4a7c15 >> 32;
}

Site *site_of(Thread *thread, Kind kind, uint64_t key, const char *name, size_t length);
bool span_begin(Thread *thread, SpanStack *stack, Site *site, uintptr_t sp);
void span_end(Thread *thread, SpanStack *stack, uint32_t index, uint64_t time, Outcome outcome);
void end_all(Thread *thread);
void announce_state(Thread *thread);
void repair_spans(Thread *thread);

/* signals.c */
uint64_t block_signals(void);
void restore_signals(uint64_t mask);
void count_missed(void);
void put_off_call(uint32_t routine);
void catch_up(Thread *thread);
void notice_jump(uintptr_t from, uintptr_t to);
void find_signal_stack(Thread *thread, uintptr_t sp);

/* A stack pointer, renumbered so that a handler's own stack lies below the one that it interrupts. */
static inline uintptr_t place_of(const Thread *thread, uintptr_t sp) {
    return sp - thread->signal_stack < thread->signal_stack_bytes ? sp - thread->signal_stack : sp;
}

/* probes.c and patches.c; the numbers are those of Probe.java. */
typedef enum { TIME_IT, INSTRUMENTED, CATCH, LONG_JUMP, LOADER, MINDS_ITS_CALLER } Action;
enum { ACTION_SHIFT = 28 };
void start_tracing(void);
void prepare_probes(void);
void measure_cost(void);
void patch_modules(void);
void watch_instrumented(uintptr_t address, uint32_t routine);
void forget_instrumented(uintptr_t start, uintptr_t end);

#endif
