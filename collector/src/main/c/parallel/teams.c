#include "teams.h"

#include <stdio.h>

/* The amounts of a TEAM. */
enum { ELAPSED, BUSIEST, NESTED };

/* The amounts of a RUNTIME. */
enum { LIFE, CLOCK_NANOS };

/* Below this, telling the team would cost more than the imbalance that it could show. */
enum { WORTH_TELLING_NANOS = 2000, MAX_NESTING = 256 };

/* A thread may time a change every so often, which costs it about 1%, and save up for so many. */
enum { NANOS_A_CHANGE = 4000, CHANGES_SAVED = 1024 };

/* A shorter wait within a stretch of work is not worth its room on the timeline. */
enum { WORTH_MARKING_NANOS = 50000 };

typedef struct {
    unsigned depth, team_depth;
    bool has_runtime;
    Member members[MAX_NESTING];
    Team teams[MAX_NESTING];
} Nest;

_Static_assert(sizeof(Nest) <= ROOM_BYTES, "a thread's teams fit in its room");

Owner owner;
PER_THREAD Member *innermost_member;
const uint64_t *ticks;
static char runtime_name[32];

bool claim(Owner kind, const char *runtime) {
    Owner before = NOBODY;
    if (__atomic_compare_exchange_n(&owner, &before, kind, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        snprintf(runtime_name, sizeof runtime_name, "%s", runtime);
    return before == NOBODY || before == kind;
}

static Nest *own_nest(void) { return current_totals ? current_totals->room : NULL; }

static Member *innermost(Nest *nest) {
    return nest && nest->depth - 1 < MAX_NESTING ? &nest->members[nest->depth - 1] : NULL;
}

static Member *find_innermost(Nest *nest) {
    Member *self = innermost(nest);
    return innermost_member = self && self->row ? self : NULL;
}

Team *push_team(void) {
    if (!own_totals()) return NULL;
    own_nest()->team_depth++;
    current_totals->file->missed += !top_team();
    return top_team();
}

Team *top_team(void) {
    Nest *nest = own_nest();
    return nest && nest->team_depth - 1 < MAX_NESTING ? &nest->teams[nest->team_depth - 1] : NULL;
}

void pop_team(void) {
    Nest *nest = own_nest();
    if (nest && nest->team_depth) nest->team_depth--;
}

static void set_mark(Member *self, bool wanted, uint64_t time) {
    if (!self || !self->row || self->is_marked == wanted) return;
    if (wanted) self->marked_at = time;
    mark(self->totals, MARK_OF_REGION, self->row->place, time < self->marked_at ? self->marked_at : time, self->is_marked = wanted);
}

/* Only when it ends is a wait known to be long. A simulator, which has no ticks, takes no marks of the past. */
static void mark_wait(const Member *self, uint64_t time) {
    bool has_waited = self->timed.state == LOCK || self->timed.state == OTHER_SYNC;
    if (!has_waited || time - self->since < WORTH_MARKING_NANOS || self->is_estimating || !ticks) return;
    mark(self->totals, MARK_OF_WAIT, self->row->place, self->since, true);
    mark(self->totals, MARK_OF_WAIT, self->row->place, time, false);
}

static void tell_team(Member *self) {
    if (self->leads || self->busy < WORTH_TELLING_NANOS) return;
    uint64_t *busiest = &self->team->busiest[self->barriers % 2], seen = 0;
    while (seen < self->busy && !__atomic_compare_exchange_n(busiest, &seen, self->busy, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
}

/* The amounts may go below 0 for a while. Barriers have none: they are what is left. */
static void sample_state(Member *self) {
    uint64_t tick = LOAD(*ticks), length = tick - self->tick, *amounts = self->row->amounts;
    amounts[UNTIMED_CHANGES] += self->untimed_changes - self->changes_added;
    self->changes_added = self->untimed_changes;
    if (length == 0) return;
    if (self->activity.wait) self->activity.wait->amounts[0] += length;
    if (self->timed.wait) self->timed.wait->amounts[0] -= length;
    if (self->activity.state != self->timed.state) {
        amounts[self->activity.state] += length;
        if (self->timed.state == BARRIER) amounts[BUSY] += length;
        else amounts[self->timed.state] -= length;
    }
    self->is_estimating = (self->untimed_changes - self->changes_at_tick) * NANOS_A_CHANGE >= length;
    self->changes_at_tick = self->untimed_changes;
    self->row->untimed_since = self->tick = tick;
}

Activity change(Member *self, Activity activity, uint64_t time) {
    if (self->is_estimating) sample_state(self);
    Activity was = self->activity, before = self->timed;
    Row *row = self->row;
    uint64_t length = time - self->since;
    row->amounts[CHANGES]++;
    if (before.wait) before.wait->amounts[0] += length;
    if (before.state != BARRIER) {
        row->amounts[before.state] += length;
        row->amounts[BUSY] += length;
        self->busy += length;
        if (activity.state == BARRIER) tell_team(self);
    }
    mark_wait(self, time);
    self->activity = self->timed = activity;
    self->since = time;
    row->running = row->untimed = activity.state;
    row->untimed_since = self->is_estimating ? self->tick : 0;
    row->since = activity.state == BARRIER ? 0 : time;
    set_mark(self, activity.state != BARRIER, time);
    return was;
}

Activity pass_slowly(Member *self, Activity activity) {
    if (self->is_estimating) sample_state(self);
    if (!needs_clock(self, activity)) {
        if (!self->is_marked) set_mark(self, true, now()); /* for all the tasks within this barrier */
        return pass_untimed(self, activity);
    }
    uint64_t time = now(), saved = time - CHANGES_SAVED * NANOS_A_CHANGE;
    Activity before = change(self, activity, time);
    self->paid_until = (self->paid_until > saved ? self->paid_until : saved) + NANOS_A_CHANGE;
    if (self->paid_until > time && activity.state == WORK && ticks && !self->is_estimating) {
        self->is_estimating = true;
        self->changes_at_tick = self->untimed_changes - CHANGES_SAVED;
        self->row->untimed_since = self->tick = LOAD(*ticks);
    }
    return before;
}

void sample_call(Member *self, State state, Row *wait, unsigned calls) {
    uint64_t tick = self->tick, *amounts = self->row->amounts;
    State timed = self->timed.state;
    pass_slowly(self, pass_untimed(self, (Activity){state, wait}));
    uint64_t in_the_others = timed == BARRIER ? 0 : (calls - 1) * (self->tick - tick);
    amounts[state] += in_the_others;
    amounts[timed] -= in_the_others;
}

Row *find_wait(Member *self, Cause cause, const void *caller) {
    static const char *const NAMES[] = {"", "barrier", "lock", "critical", "ordered", "tasks", "atomic"};
    /* After a tail call, all that is known is the region. */
    uint64_t place = is_ours(caller) ? self->row->place : place_of(self->totals, (const char *)caller - 1);
    return row_of(self->totals, WAIT, place, cause, NAMES[cause]);
}

void barrier_passed(Member *self) {
    if (self->leads && self->team->row) {
        uint64_t *busiest = &self->team->busiest[self->barriers % 2], others = LOAD(*busiest);
        self->team->row->amounts[BUSIEST] += others > self->busy ? others : self->busy;
        if (others) STORE(*busiest, 0);
    }
    self->barriers++;
    self->busy = 0;
}

/* The best of a few tries leaves out any preemption. */
static uint64_t cost_of_clock(void) {
    enum { TRIES = 4, READINGS = 8 };
    uint64_t least = UINT64_MAX;
    for (int try = 0; try < TRIES; try++) {
        uint64_t start = now(), end = start;
        for (int i = 0; i < READINGS; i++) end = now();
        if (end - start < least) least = end - start;
    }
    return least / READINGS;
}

static bool open_runtime_row(Totals *totals) {
    Row *row = row_of(totals, RUNTIME, 0, owner, runtime_name);
    if (jcollect_ticks) ticks = jcollect_ticks();
    if (row && !row->amounts[CLOCK_NANOS]) row->amounts[CLOCK_NANOS] = cost_of_clock();
    return row;
}

void team_begin(Team *team, const void *code) {
    Totals *totals = own_totals();
    Nest *nest = own_nest();
    if (nest && !nest->has_runtime) nest->has_runtime = open_runtime_row(totals);
    team->depth = nest ? nest->depth : 0;
    team->row = NULL;
    if (team->busiest[0] | team->busiest[1]) team->busiest[0] = team->busiest[1] = 0;
    team->place = totals && code && is_measuring() ? place_of(totals, code) : 0;
    team->start = now();
}

static void open_team_row(Totals *totals, Team *team, unsigned size) {
    Row *row = team->row = row_of(totals, TEAM, team->place, 2 * size + (team->depth > 0), "");
    if (!row) return;
    row->count++;
    row->amounts[NESTED] = team->depth > 0;
    team->outer_since = row->since;
    row->since = team->start;
}

void member_begin(Team *team, unsigned number, unsigned size) {
    Totals *totals = own_totals();
    if (!totals) return;
    Nest *nest = totals->room;
    if (number != 0 && nest->depth) { /* A worker's part in its last team ended unseen. */
        set_mark(nest->members, false, nest->members->tick);
        nest->depth = 0;
    }
    Member *outer = innermost(nest);
    nest->depth++;
    Member *self = innermost(nest);
    totals->file->missed += !self;
    if (self) self->row = team && team->place ? row_of(totals, MEMBER, team->place, number, "") : NULL;
    if (!find_innermost(nest)) return;
    if (number == 0) open_team_row(totals, team, size);
    uint64_t time = now();
    self->row->count++;
    self->row->amounts[number == 0 ? OVERHEAD : IDLE] += time - team->start;
    self->totals = totals;
    self->team = team;
    self->activity = self->timed = (Activity){BARRIER, NULL};
    self->busy = self->barriers = 0;
    self->leads = number == 0;
    self->is_marked = false;
    set_mark(outer, false, time);
    change(self, (Activity){WORK, NULL}, time);
}

void member_end(void) {
    Member *self = member();
    if (self && self->activity.state != BARRIER) change(self, (Activity){BARRIER, NULL}, now());
}

void team_end(Team *team) {
    uint64_t time = now();
    Nest *nest = own_nest();
    if (!nest || nest->depth <= team->depth) return; /* The child of a fork. */
    nest->depth = team->depth + 1;
    Member *self = find_innermost(nest);
    if (self && self->is_estimating) sample_state(self);
    if (self) barrier_passed(self);
    set_mark(self, false, time);
    nest->depth--;
    if (team->row) {
        team->row->amounts[ELAPSED] += time - team->start;
        team->row->since = team->outer_since;
    }
    Member *outer = find_innermost(nest);
    if (outer) set_mark(outer, outer->activity.state != BARRIER, time);
}
