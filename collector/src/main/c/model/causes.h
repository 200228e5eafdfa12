/* What --arrays adds: an observer that is told what the caches did with each line, and gives each
 * miss a cause. It never decides a hit, so the counts are the same with it and without.
 *
 * Cold, sharing and conflict are known at once. Stride or capacity is decided when the line is
 * evicted, by how much of it was used.
 *
 *   objects.c  variables, heap blocks, mappings and stacks
 *   shadow.c   the object at each byte, and the history of each line
 *   sites.c    the counts and strides of one instruction on one object
 *   ideal.c    the fully associative caches that tell conflicts, with owners.c
 *   sharing.c  lines that threads write in turn
 *   reuse.c    sampled reuse distances */
#ifndef CAUSES_H
#define CAUSES_H

#include "ideal.h"
#include "reuse.h"
#include "sharing.h"

/* The notes on a way of the first level that each hit needs. They have the size of a Way, so that
 * they lie at a fixed distance from theirs. */
typedef struct {
    uint64_t mask; /* of the bytes used */
    Page *page;
} WayUse;

/* The notes that only a miss needs. */
typedef struct {
    Site *fetcher;
    IdealLine *ideal;      /* NULL if the ideal level has evicted the line; no hint then leads to the way */
    uint32_t middle, last; /* its residencies further out; stale once those name another line */
    bool undecided;
} WayOrigin;

/* The notes on a line in L2 or the last level, from its fetch to its eviction. */
typedef struct {
    uint64_t line, mask;
    Site *fetcher;
    bool undecided; /* its miss is yet to be called stride or capacity */
} Residency;

typedef struct Observer {
    WayUse *uses;
    uintptr_t use_distance;
    WayOrigin *origins;
    Residency *middle;
    Ideals ideals;
    History history;
} Observer;

/* One access, while its lines are fetched. It is at most one miss in each level. */
typedef struct {
    Site *site;
    bool writes;
    bool missed_ideal;
    unsigned missed; /* a bit for each level, as in Fetch, for its lines so far */
} Observation;

extern Residency *last_residencies;
extern unsigned half_of_a_mask;

void begin_observer(Thread *thread);
void end_observer(Thread *thread);

/* Lines that are still held are judged by their use so far. */
void settle_private_levels(Thread *thread);
void settle_last_level(void);

ALWAYS_INLINE WayUse *use_of(uintptr_t use_distance, const Way *way) { return (WayUse *)((uintptr_t)way + use_distance); }

ALWAYS_INLINE WayOrigin *origin_of(const Thread *thread, const Way *way) {
    return &thread->observer->origins[way - thread->caches.first_level];
}

/* Residencies lie way by way, so that a program which streams through its memory streams through
 * ours. The gap keeps those of one set out of one set of the real processor's caches. */
static inline uint64_t residency_index(Level level, uint64_t set, uint64_t way) {
    return way * (model.geometry[level].sets + 2) + set;
}

/* Of the bytes from one offset in a line to another. */
ALWAYS_INLINE uint64_t mask_of(uint64_t first, uint64_t last, unsigned shift) {
    unsigned grain = shift > 6 ? shift - 6 : 0;
    return (2ULL << (last >> grain)) - (1ULL << (first >> grain));
}

/* Gives the site that fetched a line what became of it. */
ALWAYS_INLINE void judge(Site *fetcher, Level level, uint64_t mask, bool undecided) {
    if (RARELY(!fetcher)) return;
    unsigned used = bits_in(mask);
    fetcher->pattern.lines[level]++;
    fetcher->pattern.used[level] += used;
    fetcher->row.causes[level][used < half_of_a_mask ? STRIDE : CAPACITY] += undecided;
    if (level == LLC) fetcher->lines_held--;
}

/* Only the first level sees which bytes are used, so it passes them outward. */
ALWAYS_INLINE void judge_first_level(const Observer *observer, const WayOrigin *origin, uint64_t line, uint64_t mask) {
    judge(origin->fetcher, L1D, mask, origin->undecided);
    Residency *middle = &observer->middle[origin->middle], *last = &last_residencies[origin->last];
    if (middle->line == line) middle->mask |= mask;
    if (last->line == line) last->mask |= mask;
}

/* The cause is CAUSES if none is known yet. Returns whether it must wait for the line's eviction. */
ALWAYS_INLINE bool count_cause(const Observation *seen, Level level, Cause cause, bool ideal_hit) {
    if (RARELY(seen->missed >> level & 1)) return false;
    if (cause == CAUSES && !ideal_hit) return true;
    seen->site->row.causes[level][cause == CAUSES ? CONFLICT : cause]++;
    return false;
}

ALWAYS_INLINE void replace_residency(const Thread *thread, Residency *residency, Level level, Residency arriving) {
    uint64_t mask = residency->mask;
    if (~mask) {
        const Way *way = thread->caches.hint[hint_of(residency->line)];
        if (way->line == residency->line) mask |= use_of(thread->observer->use_distance, way)->mask;
    }
    judge(residency->fetcher, level, mask, residency->undecided);
    *residency = arriving;
}

ALWAYS_INLINE void observe_outer_levels(Thread *thread, const Observation *seen, const Fetch *fetch, WayOrigin *origin,
                                        Line *shadow, uint64_t line, uint64_t mask, Cause cause, bool first_use) {
    Observer *observer = thread->observer;
    if (has_level(L2)) {
        bool ideal_hit = middle_ideal_hits(&observer->ideals, &shadow->places, line);
        origin->middle = residency_index(L2, set_of(L2, line), fetch->outer_way[L2]);
        if (fetch->missed >> L2 & 1)
            replace_residency(thread, &observer->middle[origin->middle], L2,
                              (Residency){line, mask, seen->site, count_cause(seen, L2, cause, ideal_hit)});
    }
    if (!has_level(LLC)) return;
    const bool reached = fetch->missed >> L2 & 1;
    if (reached) shadow->last_way = fetch->outer_way[LLC];
    origin->last = residency_index(LLC, set_of(LLC, line), shadow->last_way);
    if (!reached) return;
    bool ideal_hit = last_ideal_hits(shadow);
    if (!(fetch->missed >> LLC & 1)) return;
    seen->site->lines_held++;
    __builtin_prefetch(&last_residencies[origin->last + 6]);
    replace_residency(thread, &last_residencies[origin->last], LLC,
                      (Residency){line, mask, seen->site, count_cause(seen, LLC, first_use ? COLD : CAUSES, ideal_hit)});
}

/* Puts a line into the ideal first level, in the place of the oldest. Returns its index. */
ALWAYS_INLINE uint32_t enter_first_ideal(Thread *thread, Observation *seen, const Way *way, uint64_t mask) {
    Observer *observer = thread->observer;
    FirstIdeal *ideal = &observer->ideals.first;
    const bool sampled = is_sampled(way->line);
    seen->site->pattern.far += !seen->missed_ideal;
    seen->missed_ideal = true;
    if (RARELY(sampled)) note_return(&observer->history, way->line, mask, seen->site, innermost_call(thread->calls));
    uint32_t index = RARELY(ideal->room) ? --ideal->room : take_oldest_of_first(ideal);
    IdealLine *held = &ideal->lines[index];
    if (RARELY(held->sampled)) note_departure(&observer->history, held->own.line);
    if (held->way && held->way != &held->own) {
        Way **hint = &thread->caches.hint[hint_of(held->own.line)];
        if (*hint == held->way) *hint = &no_way;
        origin_of(thread, held->way)->ideal = NULL;
    }
    held->own.line = way->line;
    held->sampled = sampled;
    put_in_first(ideal, index, way->used);
    return index;
}

/* For a line that the real first level lacked, or the ideal one. */
ALWAYS_INLINE void observe_arrival(Thread *thread, Observation *seen, const Fetch *fetch, WayOrigin *origin,
                                   uint64_t line, uint64_t mask, unsigned shift, bool threaded) {
    Ideals *ideals = &thread->observer->ideals;
    Page *page = use_of(thread->observer->use_distance, fetch->way)->page = page_at(line << shift);
    Line *shadow = line_in(page, line, shift);
    bool first_use = !shadow->owner, new_to_thread = first_use;
    if (first_use)
        shadow->owner = ideals->id;
    else if (RARELY(shadow->owner != ideals->id))
        new_to_thread = !take_ownership(ideals, page, line);
    bool ideal_hit = ideals->first.lines[shadow->places.first].own.line == line;
    if (!ideal_hit) shadow->places.first = enter_first_ideal(thread, seen, fetch->way, mask);
    origin->ideal = &ideals->first.lines[shadow->places.first];
    origin->ideal->way = fetch->way;
    if (!fetch->missed) return;
    Cause cause = new_to_thread ? COLD : threaded && is_shared(page, line, seen->writes) ? SHARING : CAUSES;
    origin->fetcher = seen->site;
    origin->undecided = count_cause(seen, L1D, cause, ideal_hit);
    observe_outer_levels(thread, seen, fetch, origin, shadow, line, mask, cause, first_use);
}

/* Some bytes of a line that both first levels hold. `shared` says that they are written, and that
 * there are other threads. */
ALWAYS_INLINE void observe_use(WayUse *use, uint64_t line, uint64_t mask, Site *site, bool shared) {
    use->mask |= mask;
    if (shared) note_write(sharing_of(use->page, line), mask, site);
}

/* Called after each fetch_line, with the bytes that the access has in that line. */
ALWAYS_INLINE void observe_fetch(Thread *thread, Observation *seen, const Fetch *fetch, uint64_t line, uint64_t mask,
                                 unsigned shift, bool threaded) {
    WayUse *use = use_of(thread->observer->use_distance, fetch->way);
    WayOrigin *origin = origin_of(thread, fetch->way);
    if (fetch->missed) {
        judge_first_level(thread->observer, origin, fetch->evicted.line, use->mask);
        use->mask = 0;
        if (origin->ideal) {
            origin->ideal->own.used = fetch->evicted.used;
            origin->ideal->way = &origin->ideal->own;
        }
    }
    if (fetch->missed || !origin->ideal) observe_arrival(thread, seen, fetch, origin, line, mask, shift, threaded);
    observe_use(use, line, mask, seen->site, threaded && seen->writes);
}

/* The real processor's caches do not hold what we know of a large program's lines. The trace tells
 * which it will want a few turns of a loop from now. */
ALWAYS_INLINE void look_ahead(const Thread *thread, const Segment *segment, const uint64_t *address,
                              const uint64_t *trace_end, unsigned shift) {
    enum { TURNS_AHEAD = 3, NEAR_BYTES = 512 };
    const uint64_t step = TURNS_AHEAD * (segment->accesses + 1);
    if (address + 2 * step >= trace_end || address[step] - *address + NEAR_BYTES < 2 * NEAR_BYTES) return;
    const uint64_t soon = address[step] >> shift, later = address[2 * step] >> shift;
    Page *page = recent_page(later << shift);
    if (!page) return;
    __builtin_prefetch(page);
    __builtin_prefetch(line_in(page, later, shift));
    prefetch_last_set(&thread->caches, later);
    page = recent_page(soon << shift);
    if (!page || !has_level(LLC)) return;
    uint64_t set = set_of(LLC, soon), victim = next_victim(outer_set(&thread->caches, LLC, soon), LLC);
    __builtin_prefetch(&last_residencies[residency_index(LLC, set, line_in(page, soon, shift)->last_way)]);
    __builtin_prefetch(&last_residencies[residency_index(LLC, set, victim)]);
}

#endif
