/* libgomp has no tools interface, so we stand in front of the calls that gcc makes to it. All
 * their arguments are integers or pointers. Where a runtime with OMPT answers to these names,
 * they are only passed on. */
#include "teams.h"

#include <string.h>

#define TAKES_0 void
#define TAKES_1 Word a
#define TAKES_2 TAKES_1, Word b
#define TAKES_3 TAKES_2, Word c
#define TAKES_4 TAKES_3, Word d
#define TAKES_5 TAKES_4, Word e
#define TAKES_6 TAKES_5, Word f
#define TAKES_7 TAKES_6, Word g
#define TAKES_8 TAKES_7, Word h
#define TAKES_9 TAKES_8, Word i
#define TAKES_10 TAKES_9, Word j
#define TAKES_16 TAKES_10, Word k, Word l, Word m, Word n, Word o, Word p
#define GIVES_0
#define GIVES_1 a
#define GIVES_2 a, b
#define GIVES_3 a, b, c
#define GIVES_4 a, b, c, d
#define GIVES_5 a, b, c, d, e
#define GIVES_6 a, b, c, d, e, f
#define GIVES_7 a, b, c, d, e, f, g
#define GIVES_8 a, b, c, d, e, f, g, h
#define GIVES_9 a, b, c, d, e, f, g, h, i
#define GIVES_10 a, b, c, d, e, f, g, h, i, j
#define GIVES_16 GIVES_10, k, l, m, n, o, p

/* A name, and how many arguments follow the body and its data. */
#define REGIONS(X)                                                                                            \
    X(GOMP_parallel, 2) X(GOMP_parallel_reductions, 2) X(GOMP_parallel_sections, 3)                           \
    X(GOMP_parallel_loop_static, 6) X(GOMP_parallel_loop_dynamic, 6) X(GOMP_parallel_loop_guided, 6)          \
    X(GOMP_parallel_loop_nonmonotonic_dynamic, 6) X(GOMP_parallel_loop_nonmonotonic_guided, 6)                \
    X(GOMP_parallel_loop_runtime, 5) X(GOMP_parallel_loop_nonmonotonic_runtime, 5)                            \
    X(GOMP_parallel_loop_maybe_nonmonotonic_runtime, 5)

/* Before gcc 4.9, the first thread called the body itself, and then GOMP_parallel_end. */
#define SPLIT_REGIONS(X)                                                                                      \
    X(GOMP_parallel_start, 1) X(GOMP_parallel_sections_start, 2) X(GOMP_parallel_loop_static_start, 5)        \
    X(GOMP_parallel_loop_dynamic_start, 5) X(GOMP_parallel_loop_guided_start, 5)                              \
    X(GOMP_parallel_loop_runtime_start, 4)

/* A name, and how many arguments follow the body. Later versions of GOMP_task only added some. */
#define TASKS(X) X(GOMP_task, 9) X(GOMP_taskloop, 10) X(GOMP_taskloop_ull, 10)

#define SCHEDULE(X, name, count, state)                                                                       \
    X(GOMP_loop_##name##_start, count, OVERHEAD, NOTHING) X(GOMP_loop_##name##_next, 2, state, NOTHING)
#define SCHEDULES(X, prefix, chunked, unchunked)                                                              \
    SCHEDULE(X, prefix##static, chunked, OVERHEAD) SCHEDULE(X, prefix##dynamic, chunked, OVERHEAD)            \
    SCHEDULE(X, prefix##guided, chunked, OVERHEAD) SCHEDULE(X, prefix##runtime, unchunked, OVERHEAD)          \
    SCHEDULE(X, prefix##nonmonotonic_dynamic, chunked, OVERHEAD)                                              \
    SCHEDULE(X, prefix##nonmonotonic_guided, chunked, OVERHEAD)                                               \
    SCHEDULE(X, prefix##nonmonotonic_runtime, unchunked, OVERHEAD)                                            \
    SCHEDULE(X, prefix##maybe_nonmonotonic_runtime, unchunked, OVERHEAD)                                      \
    SCHEDULE(X, prefix##ordered_static, chunked, LOCK) SCHEDULE(X, prefix##ordered_dynamic, chunked, LOCK)    \
    SCHEDULE(X, prefix##ordered_guided, chunked, LOCK) SCHEDULE(X, prefix##ordered_runtime, unchunked, LOCK)

#define DOACROSS(X, prefix)                                                                                   \
    X(GOMP_loop_##prefix##doacross_static_start, 5, OVERHEAD, NOTHING)                                        \
    X(GOMP_loop_##prefix##doacross_dynamic_start, 5, OVERHEAD, NOTHING)                                       \
    X(GOMP_loop_##prefix##doacross_guided_start, 5, OVERHEAD, NOTHING)                                        \
    X(GOMP_loop_##prefix##doacross_runtime_start, 4, OVERHEAD, NOTHING)                                       \
    X(GOMP_loop_##prefix##doacross_start, 8, OVERHEAD, NOTHING)                                               \
    X(GOMP_doacross_##prefix##wait, 16, LOCK, FOR_ORDERED) /* one for each loop of the nest */

/* Version GOMP_6.0.2 may yet change, so these pass on all that registers can hold. Its other
 * calls only tell tools where constructs begin and end, and wait for nothing. */
#define NEWEST(X)                                                                                             \
    X(GOMP_barrier_ext, 6, BARRIER, FOR_BARRIER) X(GOMP_barrier_cancel_ext, 6, BARRIER, FOR_BARRIER)          \
    X(GOMP_reduction_start, 6, REDUCTION, NOTHING) X(GOMP_single_start_with_end, 6, OVERHEAD, NOTHING)        \
    X(GOMP_scope_start_with_end, 6, OVERHEAD, NOTHING)

/* A name, its arguments, the state of a thread within it, and what it waits for. */
#define OTHERS(X)                                                                                             \
    X(GOMP_barrier, 0, BARRIER, FOR_BARRIER) X(GOMP_barrier_cancel, 0, BARRIER, FOR_BARRIER)                  \
    X(GOMP_loop_end, 0, BARRIER, FOR_BARRIER) X(GOMP_loop_end_cancel, 0, BARRIER, FOR_BARRIER)                \
    X(GOMP_sections_end, 0, BARRIER, FOR_BARRIER) X(GOMP_sections_end_cancel, 0, BARRIER, FOR_BARRIER)        \
    X(GOMP_single_copy_start, 0, BARRIER, NOTHING) X(GOMP_single_copy_end, 1, BARRIER, NOTHING)               \
    X(GOMP_workshare_task_reduction_unregister, 1, BARRIER, NOTHING)                                          \
    X(GOMP_critical_start, 0, LOCK, FOR_CRITICAL) X(GOMP_critical_name_start, 1, LOCK, FOR_CRITICAL)          \
    X(GOMP_ordered_start, 0, LOCK, FOR_ORDERED) X(GOMP_atomic_start, 0, ATOMIC, FOR_ATOMIC)                   \
    X(omp_set_lock, 1, LOCK, FOR_LOCK) X(omp_set_lock_, 1, LOCK, FOR_LOCK)                                    \
    X(omp_set_nest_lock, 1, LOCK, FOR_LOCK) X(omp_set_nest_lock_, 1, LOCK, FOR_LOCK)                          \
    X(GOMP_taskwait, 0, OTHER_SYNC, FOR_TASKS) X(GOMP_taskwait_depend, 1, OTHER_SYNC, FOR_TASKS)              \
    X(GOMP_taskgroup_end, 0, OTHER_SYNC, FOR_TASKS) X(GOMP_single_start, 0, OVERHEAD, NOTHING)                \
    X(GOMP_sections_start, 1, OVERHEAD, NOTHING) X(GOMP_sections2_start, 3, OVERHEAD, NOTHING)                \
    X(GOMP_sections_next, 0, OVERHEAD, NOTHING) X(GOMP_loop_start, 9, OVERHEAD, NOTHING)                      \
    X(GOMP_loop_ull_start, 10, OVERHEAD, NOTHING) X(GOMP_loop_ordered_start, 9, OVERHEAD, NOTHING)            \
    X(GOMP_loop_ull_ordered_start, 10, OVERHEAD, NOTHING) X(GOMP_scope_start, 1, OVERHEAD, NOTHING)           \
    X(GOMP_taskwait_depend_nowait, 1, OVERHEAD, NOTHING) SCHEDULES(X, , 6, 5) SCHEDULES(X, ull_, 7, 6)        \
    DOACROSS(X, ) DOACROSS(X, ull_) NEWEST(X)

#define HELPERS(X) X(GOMP_parallel_end, 0) X(omp_get_thread_num, 0) X(omp_get_num_threads, 0) X(__kmpc_fork_call, 0)
#define ALL(X) REGIONS(X) SPLIT_REGIONS(X) TASKS(X) OTHERS(X) HELPERS(X)
#define AS_ID(name, ...) ID_##name,
#define AS_TEXT(name, ...) #name,

enum { ALL(AS_ID) IMPORT_COUNT };
const char *const IMPORTS[] = {ALL(AS_TEXT)};

PER_THREAD const void *next_body;
static PER_THREAD int (*team_size)(void);

static Member *own_member(void) { return owner == GOMP ? member() : NULL; }

static bool answers_ompt(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    void *fork_call = global_imports[ID___kmpc_fork_call];
    return strncmp(name, "libomp", 6) == 0 || strncmp(name, "libiomp", 7) == 0 ||
           ((Word)fork_call > (Word)ABSENT && strcmp(module_path(fork_call), path) == 0);
}

/* Whether regions that this function of a runtime begins are followed here. */
static bool is_followed(const void *begin, const void *body) {
    static PER_THREAD const void *known;
    static PER_THREAD bool answer;
    prepare_imports(IMPORT_COUNT, body);
    if (begin != known) {
        static const char *first;
        const char *path = module_path(known = begin);
        answer = !answers_ompt(path) && claim(GOMP, "libgomp");
        if (!answer && !answers_ompt(path)) tell("other-runtime", path);
        if (answer && first && strcmp(first, path) != 0) tell("second-libgomp", path);
        if (answer && !first) first = path;
    }
    if (!answer) next_body = body;
    return answer;
}

static void join(Team *team) {
    unsigned number = team->thread_number();
    likely_user = (const void *)team->body;
    member_begin(team, number, number == 0 ? team_size() : 0);
}

static void run_body(void *argument) {
    Team *team = argument;
    join(team);
    team->body(team->data);
    member_end();
}

static void begin(Team *team, void (*body)(void *), void *data) {
    team->body = body;
    team->data = data;
    team->thread_number = (int (*)(void))import(ID_omp_get_thread_num, (void *)body);
    team_size = (int (*)(void))import(ID_omp_get_num_threads, (void *)body);
    team_begin(team, (void *)body);
}

#define REGION(name, count)                                                                                   \
    EXPORTED Word name(void (*body)(void *), void *data, TAKES_##count) {                                     \
        Word (*real)(void (*)(void *), void *, TAKES_##count) = import(ID_##name, (void *)body);              \
        if (!is_followed((void *)real, (void *)body)) return real(body, data, GIVES_##count);                 \
        Team team;                                                                                            \
        team.busiest[0] = team.busiest[1] = 0;                                                                \
        if (ID_##name == ID_GOMP_parallel_reductions) team.first_word = *(void **)data;                       \
        begin(&team, body, data);                                                                             \
        Word result = real(run_body, &team, GIVES_##count);                                                   \
        team_end(&team);                                                                                      \
        return result;                                                                                        \
    }
REGIONS(REGION)

#define SPLIT_REGION(name, count)                                                                             \
    EXPORTED void name(void (*body)(void *), void *data, TAKES_##count) {                                     \
        void (*real)(void (*)(void *), void *, TAKES_##count) = import(ID_##name, (void *)body);              \
        Team *team = is_followed((void *)real, (void *)body) ? push_team() : NULL;                            \
        if (team) begin(team, body, data);                                                                    \
        real(team ? run_body : body, team ? team : data, GIVES_##count);                                      \
        if (team) join(team);                                                                                 \
    }
SPLIT_REGIONS(SPLIT_REGION)

EXPORTED void GOMP_parallel_end(void) {
    void (*real)(void) = import(ID_GOMP_parallel_end, CALLER);
    /* Some builds of libgomp end their own GOMP_parallel through this name. */
    bool is_ours = owner == GOMP && module_path(CALLER) != module_path((void *)real);
    Team *team = is_ours ? top_team() : NULL;
    if (team) member_end();
    real();
    if (team) team_end(team);
    if (is_ours) pop_team();
}

/* OMPT does not tell a wait for a lock from a test, so those waits are followed here in any case. */
static inline Member *follower(Cause cause) { return cause == FOR_LOCK ? member() : own_member(); }

static PER_THREAD const void *last_caller;

/* Asking for the next chunk takes a few nanoseconds and is not counted, so one call stands for several. */
enum { CHUNKS_A_LOOK = 8 };
#define IS_FOR_A_CHUNK(count, state) (count == 2 && state == OVERHEAD)
static PER_THREAD unsigned chunks_to_skip;

static __attribute__((noinline)) Activity begin_call(Member *self, State state, Cause cause, const void *caller) {
    return self ? enter(self, state, cause, caller) : (Activity){WORK, NULL};
}

static __attribute__((noinline)) Word end_call(Member *self, State state, Cause cause, Activity before, Word result) {
    if (self && cause == FOR_BARRIER) barrier_passed(self);
    if (self) resume(self, state, before);
    return result;
}

/* A tail call with 16 arguments would write over the frame of a caller that has passed fewer. */
#define OTHER(name, count, state, cause)                                                                      \
    static __attribute__((noinline)) Word follow_##name(TAKES_##count) {                                      \
        const void *caller = last_caller;                                                                     \
        Word (*real)(TAKES_##count) = import(ID_##name, caller);                                              \
        Member *self = follower(cause);                                                                       \
        if (!self && count < 16) return real(GIVES_##count);                                                  \
        Activity before = begin_call(self, state, cause, caller);                                             \
        return end_call(self, state, cause, before, real(GIVES_##count));                                     \
    }                                                                                                         \
    static inline __attribute__((always_inline)) Word watch_##name(TAKES_##count) {                           \
        Word (*real)(TAKES_##count) = LOAD(global_imports[ID_##name]);                                        \
        unsigned calls = IS_FOR_A_CHUNK(count, state) ? CHUNKS_A_LOOK : 1;                                    \
        Member *self = state == BARRIER || state == OTHER_SYNC ? NULL : own_member();                         \
        if (!self || !is_quick(self) || (Word)real <= (Word)ABSENT) {                                         \
            last_caller = CALLER;                                                                             \
            Word result = follow_##name(GIVES_##count);                                                       \
            if (count == 16) __asm__ volatile("");                                                            \
            return result;                                                                                    \
        }                                                                                                     \
        if (state == LOCK) self->row->untimed = LOCK; /* It may never end. */                             \
        Word result = real(GIVES_##count);                                                                    \
        passed_through(self, state, cause, CALLER, calls);                                                    \
        if (calls > 1) chunks_to_skip = calls - 1;                                                            \
        return result;                                                                                        \
    }                                                                                                         \
    static __attribute__((noinline)) Word watch_chunk_##name(TAKES_##count) { /* by a tail call, for CALLER */\
        return watch_##name(GIVES_##count);                                                                   \
    }                                                                                                         \
    EXPORTED Word name(TAKES_##count) {                                                                       \
        if (!IS_FOR_A_CHUNK(count, state)) return watch_##name(GIVES_##count);                                \
        Word (*real)(TAKES_##count) = LOAD(global_imports[ID_##name]);                                        \
        if (!chunks_to_skip || (Word)real <= (Word)ABSENT) return watch_chunk_##name(GIVES_##count);          \
        chunks_to_skip--;                                                                                     \
        return real(GIVES_##count);                                                                           \
    }
OTHERS(OTHER)

/* A task is work, wherever it runs. libgomp copies a task's data and writes into it, so nothing
 * can be added there: each body gets a stand-in of its own, which knows it by its slot. */
enum { TASK_BODIES = 4096, STAND_IN_BYTES = 16 };
static void (*task_bodies[TASK_BODIES])(void *);
extern const char task_stand_ins[] __attribute__((visibility("hidden")));

__attribute__((used)) void run_task(void *data, unsigned slot) {
    Member *self = own_member();
    Activity before = self ? pass(self, (Activity){WORK, NULL}) : (Activity){WORK, NULL};
    task_bodies[slot](data);
    if (self) pass(self, before);
}

static void *stand_in_for(void (*body)(void *)) {
    for (unsigned tries = 0, slot = scatter((Word)body); tries < TASK_BODIES; tries++, slot++) {
        void (**place)(void *) = &task_bodies[slot % TASK_BODIES], (*seen)(void *) = LOAD(*place);
        if (seen == body || (!seen && (__atomic_compare_exchange_n(place, &seen, body, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) || seen == body)))
            return (void *)(task_stand_ins + slot % TASK_BODIES * STAND_IN_BYTES);
    }
    tell("too-many-tasks", "");
    return (void *)body;
}

/* Never a tail call, since an older caller has passed fewer arguments than we pass on. */
#define TASK(name, count)                                                                                     \
    EXPORTED void name(void (*body)(void *), TAKES_##count) {                                                 \
        void (*real)(void *, TAKES_##count) = import(ID_##name, (void *)body);                                \
        Member *self = own_member();                                                                          \
        Activity before = {ID_##name == ID_GOMP_task ? OVERHEAD : OTHER_SYNC, NULL};                          \
        if (self) before = pass(self, before);                                                                \
        real(self ? stand_in_for(body) : (void *)body, GIVES_##count);                                        \
        if (self) pass(self, before);                                                                         \
        __asm__ volatile("");                                                                                 \
    }
TASKS(TASK)

/* OMPT gives only a return address, which is wrong after a tail call, so the body is taken from
 * the call that clang makes. That has any number of arguments, and is passed on by a jump. */
__attribute__((used)) void *note_fork(const void *body) {
    static bool has_told;
    if (!has_told) tell("forked", module_path(import(ID___kmpc_fork_call, body)));
    has_told = true;
    next_body = body;
    return import(ID___kmpc_fork_call, body);
}

#define FORK_CALL ".globl __kmpc_fork_call\n .type __kmpc_fork_call, %function\n__kmpc_fork_call:\n .cfi_startproc\n"
#define STAND_INS                                                                                             \
    ".cfi_endproc\n .size __kmpc_fork_call, . - __kmpc_fork_call\n"                                           \
    ".balign 16\n .globl task_stand_ins\n .hidden task_stand_ins\ntask_stand_ins:\n .cfi_startproc\n"         \
    ".set slot, 0\n .rept 4096\n"
#define END_OF_STAND_INS ".balign 16\n .set slot, slot + 1\n .endr\n .cfi_endproc\n .popsection\n"

#ifdef __x86_64__
__asm__(".pushsection .text\n" FORK_CALL "endbr64\n"
        ".irp r, rax, rdi, rsi, rdx, rcx, r8, r9\n push %\\r\n .cfi_adjust_cfa_offset 8\n .endr\n"
        "mov %rdx, %rdi\n call note_fork\n mov %rax, %r11\n"
        ".irp r, r9, r8, rcx, rdx, rsi, rdi, rax\n pop %\\r\n .cfi_adjust_cfa_offset -8\n .endr\n jmp *%r11\n"
        STAND_INS "endbr64\n mov $slot, %esi\n jmp run_task\n" END_OF_STAND_INS);
#else
#define ARGUMENTS(op) op " x0, x1, [sp, 16]\n" op " x2, x3, [sp, 32]\n" op " x4, x5, [sp, 48]\n" op " x6, x7, [sp, 64]\n"
__asm__(".pushsection .text\n .balign 4\n" FORK_CALL "hint 34\n" /* bti c */
        "stp x29, x30, [sp, -80]!\n .cfi_def_cfa_offset 80\n .cfi_offset x30, -72\n" ARGUMENTS("stp")
        "mov x0, x2\n bl note_fork\n mov x16, x0\n" ARGUMENTS("ldp")
        "ldp x29, x30, [sp], 80\n .cfi_def_cfa_offset 0\n .cfi_restore x30\n br x16\n"
        STAND_INS "hint 34\n mov w1, slot\n b run_task\n" END_OF_STAND_INS);
#endif
