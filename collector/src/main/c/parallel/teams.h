/* The time of an OpenMP team, whichever runtime reports it.
 *
 * Each thread adds to its own rows only. No worker is told when a region's last barrier ends,
 * so barriers are not summed here: they are what is left of the team's elapsed time.
 *
 * Reading the clock costs more than a chunk, a lock or a task need. A thread that goes through those
 * too often stops timing them, and only looks whether jcollect's tick has changed meanwhile. If so,
 * the whole of that tick is moved to what the thread was doing: a sample of its state. */
#ifndef TEAMS_H
#define TEAMS_H
#include "totals.h"

/* The amounts of a MEMBER. BUSY is all from WORK to OVERHEAD, but for starting the team. */
typedef enum { WORK, BARRIER, LOCK, OTHER_SYNC, REDUCTION, ATOMIC, OVERHEAD, IDLE, BUSY } State;

/* After them: how often the thread went from one state to another, with and without the clock. */
enum { CHANGES = BUSY + 1, UNTIMED_CHANGES };

/* What a WAIT is for. */
typedef enum { NOTHING, FOR_BARRIER, FOR_LOCK, FOR_CRITICAL, FOR_ORDERED, FOR_TASKS, FOR_ATOMIC } Cause;

typedef enum { NOBODY, GOMP, OMPT } Owner;

typedef struct {
    State state;
    Row *wait;
} Activity;

/* One instance of a region. It is its first thread's, and the others see it until they join. */
typedef struct {
    void *first_word; /* libgomp looks for task reductions at the start of a region's data */
    void (*body)(void *);
    void *data;
    int (*thread_number)(void);
    uint64_t place, start; /* the place is 0 if this instance is not followed */
    /* The most that any thread was busy since the last barrier; barriers use the two in turn. */
    _Alignas(64) uint64_t busiest[2];
    _Alignas(64) Row *row;
    uint64_t outer_since;
    unsigned depth;
} Team;

enum { KNOWN_WAITS = 8 };

/* A thread's part in a team. */
typedef struct {
    Totals *totals;
    Team *team;
    Row *row;
    Activity activity, before_mutex, before_reduction;
    Activity timed; /* what the time from "since" on is added to; it differs only while estimating */
    uint64_t since, busy, marked_at;
    uint64_t paid_until; /* each timed change uses up some of the future */
    uint64_t tick, untimed_changes, changes_at_tick, changes_added;
    unsigned barriers;
    bool leads, is_marked, is_estimating;
    struct KnownWait {
        const void *caller;
        Row *member, *wait;
    } waits[KNOWN_WAITS];
} Member;

/* A process is followed through one kind of runtime only. Returns whether it is this one. */
extern Owner owner;
bool claim(Owner kind, const char *runtime);

void team_begin(Team *team, const void *code);
void team_end(Team *team);
/* For a team that must outlive the call that begins it. NULL if they are nested too deep. */
Team *push_team(void);
Team *top_team(void);
void pop_team(void);

/* The size matters for thread 0 only. */
void member_begin(Team *team, unsigned number, unsigned size);
void member_end(void);
extern PER_THREAD Member *innermost_member;
extern const uint64_t *ticks;

/* The calling thread's innermost; NULL if that is not followed. */
static inline Member *member(void) { return current_totals ? innermost_member : NULL; }

Row *find_wait(Member *self, Cause cause, const void *caller);

/* The caller is a return address, or NULL. */
static inline Activity waiting(Member *self, State state, Cause cause, const void *caller) {
    if (cause == NOTHING || !caller) return (Activity){state, NULL};
    struct KnownWait *known = &self->waits[scatter((Word)caller) % KNOWN_WAITS];
    if (known->caller != caller || known->member != self->row || !known->wait || known->wait->index != cause)
        *known = (struct KnownWait){caller, self->row, find_wait(self, cause, caller)};
    return (Activity){state, known->wait};
}

/* Each of these returns what the thread was doing. This one is for the ends of barriers and regions. */
Activity change(Member *self, Activity activity, uint64_t time);
Activity pass_slowly(Member *self, Activity activity);

static inline Activity pass_untimed(Member *self, Activity activity) {
    Activity before = self->activity;
    self->activity = activity;
    self->row->untimed = activity.state;
    self->untimed_changes++;
    return before;
}

/* No worker sees the end of a region's last barrier, so the clock must stop when it goes back there. */
static inline bool needs_clock(const Member *self, Activity activity) {
    return !self->is_estimating || (activity.state == BARRIER && self->timed.state != BARRIER);
}

static inline bool is_quick(const Member *self) { return self->is_estimating && self->is_marked && LOAD(*ticks) == self->tick; }

/* A change that is timed only if the thread can afford it. */
static inline Activity pass(Member *self, Activity activity) {
    return is_quick(self) && !needs_clock(self, activity) ? pass_untimed(self, activity) : pass_slowly(self, activity);
}

void sample_call(Member *self, State state, Row *wait, unsigned calls);

/* For a call that began while is_quick, and ran no tasks. Stores before it would delay the runtime's
 * atomic instructions, and so seem to be the runtime's cost. It stands for so many calls. */
static inline void passed_through(Member *self, State state, Cause cause, const void *caller, unsigned calls) {
    bool has_ticked = LOAD(*ticks) != self->tick;
    if (state == LOCK) self->row->untimed = self->activity.state;
    Row *wait = waiting(self, state, cause, caller).wait;
    if (wait) wait->count++;
    self->untimed_changes += 2 * calls;
    if (__builtin_expect(has_ticked, 0)) sample_call(self, state, wait, calls);
}

/* Begins a call of the runtime. */
static inline Activity enter(Member *self, State state, Cause cause, const void *caller) {
    Activity activity = waiting(self, state, cause, caller);
    return state == BARRIER ? change(self, activity, now()) : pass(self, activity);
}

/* Ends one, and counts its wait. */
static inline void resume(Member *self, State state, Activity before) {
    Row *wait = (state == BARRIER ? change(self, before, now()) : pass(self, before)).wait;
    if (wait) wait->count++;
}

void barrier_passed(Member *self);

/* gomp.c: the body of the region that a runtime with OMPT is about to begin, if that was seen. */
extern PER_THREAD const void *next_body;

#endif
