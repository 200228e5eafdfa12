/* The tools interface of OpenMP 5. Headers differ between versions and gcc has none, so the few
 * numbers that we need, which the standard fixes, stand here. */
#include "teams.h"

#include <stdlib.h>

typedef union {
    uint64_t value;
    void *ptr;
} Data;

typedef void (*Callback)(void);

enum { PARALLEL_BEGIN = 3, PARALLEL_END = 4, TASK_SCHEDULE = 6, IMPLICIT_TASK = 7, SYNC_REGION_WAIT = 16 };
enum { MUTEX_ACQUIRE = 26, MUTEX_ACQUIRED = 27, REDUCTION_CALLBACK = 31 };
enum { SCOPE_BEGIN = 1, TASK_INITIAL = 1, PARALLEL_LEAGUE = 0x40000000, SET_SOMETIMES = 3 };
enum { SYNC_TASKWAIT = 5, SYNC_TASKGROUP, SYNC_REDUCTION, SYNC_END_OF_PARALLEL = 9 };
enum { MUTEX_LOCK = 1, MUTEX_NEST_LOCK = 3, MUTEX_CRITICAL = 5, MUTEX_ATOMIC, MUTEX_ORDERED };
enum { TASK_EARLY_FULFILL = 5, TASK_LATE_FULFILL };

static const Activity WORKING = {WORK, NULL};

static void parallel_begin(Data *task, const void *frame, Data *parallel, unsigned threads, int flags, const void *caller) {
    (void)task, (void)frame, (void)threads;
    const void *code = next_body ? next_body : caller ? (const char *)caller - 1 : NULL;
    next_body = NULL;
    Team *team = parallel->ptr = push_team();
    if (team) team_begin(team, flags & PARALLEL_LEAGUE ? NULL : code);
}

static void parallel_end(Data *parallel, Data *task, int flags, const void *caller) {
    (void)parallel, (void)task, (void)flags, (void)caller;
    if (top_team()) team_end(top_team());
    pop_team();
}

/* A worker's end is reported only at the next fork, when it has long been in the barrier. */
static void implicit_task(int endpoint, Data *parallel, Data *task, unsigned size, unsigned number, int flags) {
    (void)task;
    if (flags & TASK_INITIAL) return;
    if (endpoint == SCOPE_BEGIN)
        member_begin(number == 0 ? top_team() : parallel ? parallel->ptr : NULL, number, size);
    else
        member_end();
}

static void sync_wait(int kind, int endpoint, Data *parallel, Data *task, const void *caller) {
    (void)task;
    Member *self = member();
    if (!self) return;
    bool for_tasks = kind == SYNC_TASKWAIT || kind == SYNC_TASKGROUP, is_barrier = !for_tasks && kind != SYNC_REDUCTION;
    State state = is_barrier ? BARRIER : for_tasks ? OTHER_SYNC : REDUCTION;
    if (endpoint == SCOPE_BEGIN) {
        Cause cause = kind == SYNC_END_OF_PARALLEL ? NOTHING : is_barrier ? FOR_BARRIER : for_tasks ? FOR_TASKS : NOTHING;
        enter(self, state, cause, caller);
    } else if (!is_barrier || (parallel && kind != SYNC_END_OF_PARALLEL)) { /* A region's last has no team. */
        if (is_barrier) barrier_passed(self);
        resume(self, state, WORKING);
    }
}

static void reduction(int kind, int endpoint, Data *parallel, Data *task, const void *caller) {
    (void)kind, (void)parallel, (void)task, (void)caller;
    Member *self = member();
    if (self && endpoint == SCOPE_BEGIN)
        self->before_reduction = pass(self, (Activity){REDUCTION, NULL});
    else if (self && self->activity.state == REDUCTION)
        pass(self, self->before_reduction);
}

/* libomp reports omp_test_lock like omp_set_lock, and no end if it fails. So a wait for a lock that
 * gomp.c has not seen begin, as with a static runtime, is added only once it is over. */
static void mutex_acquire(int kind, unsigned hint, unsigned implementation, uint64_t id, const void *caller) {
    (void)hint, (void)implementation, (void)id;
    Member *self = member();
    Cause cause = kind == MUTEX_CRITICAL ? FOR_CRITICAL : kind == MUTEX_ATOMIC ? FOR_ATOMIC : FOR_ORDERED;
    if (self && kind >= MUTEX_CRITICAL)
        self->before_mutex = enter(self, kind == MUTEX_ATOMIC ? ATOMIC : LOCK, cause, caller);
    else if (self && self->activity.state == WORK)
        pass(self, WORKING);
}

static void mutex_acquired(int kind, uint64_t id, const void *caller) {
    (void)id;
    Member *self = member();
    if (!self) return;
    if ((kind == MUTEX_LOCK || kind == MUTEX_NEST_LOCK) && self->activity.state == WORK) {
        self->activity = waiting(self, LOCK, FOR_LOCK, caller);
        if (!self->is_estimating) self->timed = self->activity;
        resume(self, LOCK, WORKING);
    } else if (kind >= MUTEX_CRITICAL && (self->activity.state == LOCK || self->activity.state == ATOMIC)) {
        resume(self, LOCK, self->before_mutex);
    }
}

/* A task that is set aside keeps its state in the low bits of its wait's address. */
static void task_schedule(Data *prior, int status, Data *next) {
    Member *self = member();
    if (!self || !next || status == TASK_EARLY_FULFILL || status == TASK_LATE_FULFILL) return;
    Activity activity = {next->value & 7, (Row *)(next->value & ~7ULL)};
    /* An untied task may come from another thread. */
    if ((Word)activity.wait - (Word)self->totals->file >= sizeof(TotalsFile)) activity.wait = NULL;
    next->value = 0;
    Activity before = pass(self, activity);
    if (prior && prior != next) prior->value = (Word)before.wait | before.state;
}

static int initialize(void *(*look_up)(const char *), int device, Data *tool) {
    (void)device, (void)tool;
    static const struct {
        int event;
        Callback callback;
    } CALLBACKS[] = {
        {PARALLEL_BEGIN, (Callback)parallel_begin}, {PARALLEL_END, (Callback)parallel_end},
        {IMPLICIT_TASK, (Callback)implicit_task},   {SYNC_REGION_WAIT, (Callback)sync_wait},
        {TASK_SCHEDULE, (Callback)task_schedule},   {MUTEX_ACQUIRE, (Callback)mutex_acquire},
        {MUTEX_ACQUIRED, (Callback)mutex_acquired}, {REDUCTION_CALLBACK, (Callback)reduction},
    };
    int (*set)(int, Callback) = (int (*)(int, Callback))look_up("ompt_set_callback");
    for (size_t i = 0; set && i < sizeof CALLBACKS / sizeof *CALLBACKS; i++)
        if (set(CALLBACKS[i].event, CALLBACKS[i].callback) < SET_SOMETIMES && CALLBACKS[i].event != REDUCTION_CALLBACK)
            tell("ompt-lacking", "");
    tell("ompt", "");
    if (getenv("OMP_TOOL_LIBRARIES")) tell("other-tool", getenv("OMP_TOOL_LIBRARIES"));
    return set != NULL;
}

static void finalize(Data *tool) { (void)tool; }

EXPORTED void *ompt_start_tool(unsigned version, const char *runtime) {
    (void)version;
    static struct {
        int (*initialize)(void *(*)(const char *), int, Data *);
        void (*finalize)(Data *);
        Data data;
    } tool = {initialize, finalize, {0}};
    static bool is_taken;
    own_totals();
    if (!is_taken && claim(OMPT, runtime ? runtime : "OMPT")) {
        is_taken = true;
        return &tool;
    }
    tell("other-runtime", runtime ? runtime : "");
    return NULL;
}
