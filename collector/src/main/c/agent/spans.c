/* Totals are exact, and take constant room. The timeline is a ring of blocks that jcollect empties
 * as it goes. If that falls behind, the program does not wait: the ring grows, and when it can grow
 * no more, spans are left out, the briefest first. */
#include "agent.h"

/* An event is the low bits of the time, an operation, and a site's index or a state. */
enum { ENTER, LEAVE, STATE, INDEX_BITS = 20, TIME_SHIFT = INDEX_BITS + 2 };
enum { PAUSED, RESUMED };
enum { ROOM_FOR_THE_REST = 1024, ROOM_FOR_LONG_SPANS = 2 * BLOCK_EVENTS, BRIEF_NANOS = 20000, MANY_CALLS = 64 };

static uint64_t own_pause, own_pause_changed;

/* The later word holds: the program's, or jcollect's. */
static bool is_paused(uint64_t *since) {
    bool own = own_pause_changed > control->pause_changed;
    *since = own ? own_pause_changed : control->pause_changed;
    return own ? own_pause : control->paused;
}

/* The next turn gets the oldest block if jcollect has emptied it, and otherwise a new one. */
static bool add_turn(Thread *thread) {
    Log *log = thread->log;
    uint64_t oldest = thread->turns - FIRST_BLOCKS - log->more_blocks;
    if (LOAD(log->tail) / BLOCK_EVENTS <= oldest) return grow_timeline(thread);
    log->block_of[thread->turns % MAX_BLOCKS] = log->block_of[oldest % MAX_BLOCKS];
    IN_THIS_ORDER();
    thread->turns++;
    return true;
}

static inline bool has_room(Thread *thread, uint64_t events) {
    while (thread->log->head + thread->owed + events > thread->turns * BLOCK_EVENTS)
        if (!add_turn(thread)) return false;
    return true;
}

static void put(Thread *thread, uint64_t time, uint64_t operation, uint64_t index) {
    Log *log = thread->log;
    uint64_t block = log->block_of[log->head / BLOCK_EVENTS % MAX_BLOCKS];
    uint64_t *events = block < FIRST_BLOCKS ? log->first[block] : log->more[block - FIRST_BLOCKS];
    events[log->head % BLOCK_EVENTS] = time << TIME_SHIFT | operation << INDEX_BITS | index;
    STORE(log->head, log->head + 1);
}

/* Room for its end is set aside at once. */
static inline void mark_beginning(Thread *thread, uint64_t time, Site *site) {
    bool brief = site->calls > MANY_CALLS && site->sum < BRIEF_NANOS * site->calls;
    site->is_listed = !thread->rehearsing && has_room(thread, brief ? ROOM_FOR_LONG_SPANS : ROOM_FOR_THE_REST);
    site->dropped += !site->is_listed;
    thread->owed += site->is_listed;
    if (site->is_listed) put(thread, time, ENTER, site->index);
    if (is_counting && !thread->rehearsing) count_span(site, true);
}

static inline void mark_end(Thread *thread, uint64_t time, Site *site) {
    thread->owed -= site->is_listed;
    if (site->is_listed) put(thread, time, LEAVE, site->index);
    if (is_counting && !thread->rehearsing) count_span(site, false);
}

void announce_state(Thread *thread) {
    if (own_pause_changed > control->pause_changed && has_room(thread, 1))
        put(thread, now(), STATE, own_pause ? PAUSED : RESUMED);
}

void set_paused(bool paused) {
    Thread *thread = acquire();
    if (!thread) return;
    uint64_t since;
    if (is_paused(&since) != paused) {
        own_pause = paused;
        own_pause_changed = now();
        if (!has_room(thread, 1)) tell("pauses-lost", "-");
        announce_state(thread);
        if (is_counting) count_pause(paused);
    }
    release();
}

static bool is_site(const Site *site, Kind kind, uint64_t key, const char *name, size_t length) {
    if (site->key != key || site->kind != kind || site->name_length != length) return false;
    for (size_t i = 0; i < length; i++)
        if (site->name[i] != name[i]) return false;
    return true;
}

/* A site is known by its kind, key and name together. Returns NULL when there is no more room. */
Site *site_of(Thread *thread, Kind kind, uint64_t key, const char *name, size_t length) {
    length = length < MAX_NAME_BYTES ? length : MAX_NAME_BYTES;
    Log *log = thread->log;
    uint32_t *place;
    for (uint64_t hash = hash_site(kind, key, name, length); *(place = &thread->site_by_hash[hash % (2 * MAX_SITES)]); hash++)
        if (is_site((Site *)(log->sites + *place - 1), kind, key, name, length)) return (Site *)(log->sites + *place - 1);
    uint64_t size = sizeof(Site) + (length + 7) / 8 * 8;
    if (thread->site_count == MAX_SITES) return NULL;
    uint64_t mask = block_signals();
    if (!make_room(thread, log->site_bytes + size)) {
        restore_signals(mask);
        return NULL;
    }
    Site *site = (Site *)(log->sites + log->site_bytes);
    site->size = size;
    site->index = thread->site_count++;
    site->kind = kind;
    site->key = key;
    site->name_length = length;
    for (size_t i = 0; i < length; i++) ((volatile char *)site->name)[i] = name[i];
    *place = log->site_bytes + 1;
    STORE(log->site_bytes, log->site_bytes + size);
    restore_signals(mask);
    return site;
}

bool span_begin(Thread *thread, SpanStack *stack, Site *site, uintptr_t sp) {
    if (!site || stack->depth == MAX_DEPTH) {
        thread->log->missed++;
        return false;
    }
    OpenSpan *span = &stack->spans[stack->depth];
    span->site = site;
    span->sp = sp;
    span->in_children = 0;
    span->begun_before = ++thread->begun;
    span->inherited = false;
    span->start = now();
    if (site->open == 0) site->open_since = span->start;
    if (++site->open == 1) mark_beginning(thread, span->start, site);
    IN_THIS_ORDER();
    stack->depth++;
    return true;
}

/* A span that lies wholly within a pause is left out. */
static inline bool is_wanted(uint64_t start) {
    uint64_t since;
    return !is_paused(&since) || since > start;
}

static inline void count(Site *site, uint64_t start, uint64_t end) {
    uint64_t length = end - start;
    if (site->calls == 0 || length < site->min) site->min = length;
    if (site->calls == 0 || start < site->first_start) site->first_start = start;
    if (length > site->max) site->max = length;
    site->sum += length;
    site->last_end = end;
    site->sum_of_starts += start;
    site->sum_of_ends += end;
}

void span_end(Thread *thread, SpanStack *stack, uint32_t index, uint64_t time, Outcome outcome) {
    const OpenSpan *span = &stack->spans[index];
    Site *site = span->site;
    uint64_t start = span->start, length = time - start, in_children = span->in_children;
    uint64_t nested = thread->begun - span->begun_before;
    bool is_untimed = !span->inherited && outcome == UNSEEN;
    bool is_timed = !span->inherited && outcome != UNSEEN && is_wanted(start);
    if (index > 0 && outcome != UNSEEN) stack->spans[index - 1].in_children += length;
    /* Regions may overlap without nesting. Field by field, lest the compiler call memmove. */
    for (volatile OpenSpan *to = &stack->spans[index]; ++index < stack->depth; to++) {
        to->site = to[1].site, to->sp = to[1].sp, to->start = to[1].start;
        to->in_children = to[1].in_children, to->begun_before = to[1].begun_before, to->inherited = to[1].inherited;
    }
    stack->depth--;
    IN_THIS_ORDER();
    if (is_timed) {
        count(site, start, time);
        site->abandoned += outcome == ABANDONED;
        site->unfinished += outcome == UNFINISHED;
        site->self += length > in_children ? length - in_children : 0;
        if (site->open == 1) site->inside += length, site->nested += nested;
    }
    if (site->open == 1) mark_end(thread, time, site);
    site->untimed += is_untimed;
    IN_THIS_ORDER();
    site->calls += is_timed;
    site->open--;
}

static int64_t times_on(const SpanStack *stack, const Site *site) {
    int64_t times = 0;
    for (uint32_t i = 0; i < stack->depth; i++) times += stack->spans[i].site == site;
    return times;
}

/* After a jump out of span_begin or span_end, whose span is then open, and yet on no stack. */
void repair_spans(Thread *thread) {
    Log *log = thread->log;
    thread->owed = 0;
    for (uint64_t at = 0; at < log->site_bytes; at += ((Site *)(log->sites + at))->size) {
        Site *site = (Site *)(log->sites + at);
        if (site->open == 0) continue;
        thread->owed += site->is_listed;
        int64_t open = times_on(&thread->routines, site) + times_on(&thread->named, site);
        site->untimed += site->open > open;
        site->open = open;
        if (open == 0) mark_end(thread, now(), site);
    }
}

void jcollect_mark(int kind, uint64_t place, uint64_t time, bool begins) {
    Thread *thread = acquire();
    if (!thread) return;
    Site *site = site_of(thread, kind, place, "", 0);
    if (site && begins && !site->open) {
        site->open = 1;
        site->open_since = time;
        mark_beginning(thread, time, site);
    } else if (site && !begins && site->open) {
        site->open = 0;
        count(site, site->open_since, time);
        site->self = site->inside = site->sum;
        mark_end(thread, time, site);
    }
    release();
}

bool jcollect_is_measuring(void) {
    uint64_t since;
    return is_observed() && !is_paused(&since);
}

const uint64_t *jcollect_ticks(void) { return control ? &control->tick : NULL; }

void end_all(Thread *thread) {
    uint64_t time = now();
    while (thread->named.depth) span_end(thread, &thread->named, thread->named.depth - 1, time, UNFINISHED);
    while (thread->routines.depth) span_end(thread, &thread->routines, thread->routines.depth - 1, time, UNFINISHED);
}

void named_begin(Kind kind, const char *name, size_t length) {
    Thread *thread = acquire();
    if (!thread) {
        count_missed();
        return;
    }
    thread->named.too_deep += !span_begin(thread, &thread->named, site_of(thread, kind, 0, name, length), 0);
    release();
}

static bool is_ended_by(const Site *site, Kind kind, const char *name, size_t length) {
    return name ? is_site(site, kind, 0, name, length < MAX_NAME_BYTES ? length : MAX_NAME_BYTES) : site->kind == kind;
}

void named_end(Kind kind, const char *name, size_t length) {
    Thread *thread = acquire();
    if (!thread) return;
    uint64_t time = now();
    SpanStack *stack = &thread->named;
    uint32_t index = stack->depth;
    while (index > 0 && !is_ended_by(stack->spans[index - 1].site, kind, name, length)) index--;
    if (stack->too_deep && (index == 0 || stack->depth == MAX_DEPTH)) {
        stack->too_deep--;
    } else if (index > 0) {
        span_end(thread, stack, index - 1, time, RETURNED);
    } else {
        Site *site = site_of(thread, kind, 0, name, name ? length : 0);
        *(site ? &site->stray : &thread->log->missed) += 1;
    }
    release();
}

/* Returns the start, which is odd if the timeline has it; or 0 if the frame is not followed. */
uint64_t frame_begin(const char *name, size_t length) {
    Thread *thread = acquire();
    if (!thread) return 0;
    Site *site = site_of(thread, FRAME, 0, name, length);
    uint64_t start = site ? (now() & ~1ULL) - 2 + has_room(thread, ROOM_FOR_THE_REST) : 0;
    if (start & 1) put(thread, start, ENTER, site->index);
    if (is_counting && site) count_span(site, true);
    thread->log->missed += !site;
    release();
    return start;
}

static void add_frame(const char *name, size_t length, uint64_t start, uint64_t end, bool was_begun) {
    Thread *thread = acquire();
    if (!thread) return;
    Site *site = site_of(thread, FRAME, 0, name, length);
    if (!site) {
        thread->log->missed++;
    } else if (start == 0 || end < start) {
        site->stray++;
    } else {
        if (is_wanted(start)) {
            count(site, start, end);
            site->calls++;
            site->inside += end - start;
            site->self += end - start;
        }
        if (is_counting && was_begun) count_span(site, false);
        if (was_begun && start & 1 && has_room(thread, 1))
            put(thread, end, LEAVE, site->index);
        else
            site->dropped++;
    }
    release();
}

void frame_end(const char *name, size_t length, uint64_t start) { add_frame(name, length, start, now(), true); }

/* It is over, and its samples have been placed. */
void frame_submit(const char *name, size_t length, uint64_t start, uint64_t end) {
    add_frame(name, length, start, end, false);
}
