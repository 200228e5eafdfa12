/* Plays a trace through the caches, and counts. Nearly all of the model's time is spent here, most of
 * it on accesses that hit the first level. There is one loop; the compiler makes a copy of it for each
 * common case, without the tests that the case does not need. */
#include "causes.h"
#include "objects.h"

enum { USUAL_LINE_SHIFT = 6 };

/* What is known of a copy at compile time, as flags. */
enum {
    GENERAL = 1,  /* lines may have any size; there may be TLBs, fetches and paths */
    EXPLAINS = 2, /* the observer is told */
    THREADED = 4, /* the observer must watch for sharing */
};

ALWAYS_INLINE unsigned line_shift(unsigned mode) {
    return mode & GENERAL ? model.geometry[L1D].line_shift : USUAL_LINE_SHIFT;
}

ALWAYS_INLINE bool is_threaded(unsigned mode) { return (mode & THREADED) && (!(mode & GENERAL) || threads_alive > 1); }

/* An access that spans lines fetches them all, but is one reference and at most one miss a level. */
ALWAYS_INLINE void access_lines(Thread *thread, uint64_t first, uint64_t last, uint64_t *counts, Observation *seen,
                                unsigned mode) {
    const unsigned shift = line_shift(mode);
    const uint64_t within = (1ULL << shift) - 1;
    for (uint64_t at = first; at && at <= last; at = (at | within) + 1) {
        if (mode & EXPLAINS) keep_room_in_first(&thread->observer->ideals.first, thread->caches.now);
        Fetch fetch = fetch_line(&thread->caches, at >> shift);
        if (mode & EXPLAINS)
            observe_fetch(thread, seen, &fetch, at >> shift, mask_of(at & within, least(last, at | within) & within, shift),
                          shift, is_threaded(mode));
        seen->missed |= fetch.missed;
    }
    counts[L1D_MISSES] += seen->missed >> L1D & 1;
    counts[L2_MISSES] += seen->missed >> L2 & 1;
    counts[LLC_MISSES] += seen->missed >> LLC & 1;
}

NEVER_INLINE void count_access(Thread *thread, uint64_t first, uint64_t last, uint64_t *counts) {
    if (first == 0)
        counts[MASKED_OFF]++;
    else
        access_lines(thread, first, last, counts, &(Observation){0}, GENERAL);
}

ALWAYS_INLINE void explain_access(Thread *thread, Segment *segment, unsigned index, const uint64_t *address,
                                  const uint64_t *trace_end, unsigned mode) {
    if (RARELY(*address == 0)) return; /* masked off */
    look_ahead(thread, segment, address, trace_end, line_shift(mode));
    const Access *access = &segment->access[index];
    Site *site = count_reference(thread, segment, &segment->sites->of[index], page_at(*address), *address);
    access_lines(thread, *address, *address + access->last_byte, site->row.access,
                 &(Observation){.site = site, .writes = access->writes}, mode);
}

NEVER_INLINE void explain_alone(Thread *thread, Segment *segment, unsigned index, const uint64_t *address,
                                const uint64_t *trace_end) {
    explain_access(thread, segment, index, address, trace_end, EXPLAINS);
}

NEVER_INLINE void explain_in_general(Thread *thread, Segment *segment, unsigned index, const uint64_t *address,
                                     const uint64_t *trace_end) {
    explain_access(thread, segment, index, address, trace_end, EXPLAINS | GENERAL | THREADED);
}

static void translate_data(const Thread *thread, const Segment *segment, const uint64_t *addresses, uint64_t *counts) {
    for (unsigned i = 0; i < segment->accesses; i++) {
        if (!addresses[i]) continue;
        uint64_t *own = model.explains ? segment->sites->of[i].site->row.access : counts + counts_of_access(i);
        if (misses_any(&thread->caches, DTLB, addresses[i], addresses[i] + segment->access[i].last_byte)) own[DTLB_MISSES]++;
    }
}

static void fetch_instructions(const Thread *thread, const Segment *segment, uint64_t *counts) {
    for (unsigned i = 0; i < segment->instructions; i++) {
        const Instruction *instruction = &segment->instruction[i];
        if (instruction->continued) continue;
        uint64_t first = instruction->address, last = first + instruction->length - 1;
        uint64_t *own = counts + counts_of_fetch(segment, i);
        if (has_level(L1I) && misses_any(&thread->caches, L1I, first, last)) own[L1I_MISSES]++;
        if (has_level(ITLB) && misses_any(&thread->caches, ITLB, first, last)) own[ITLB_MISSES]++;
    }
}

/* For a segment that is not code. Returns how many words it takes. */
ALWAYS_INLINE unsigned play_event(Thread *thread, const Segment *segment, const uint64_t *words, unsigned mode) {
    if (segment->kind == ALLOCATION) {
        enter_allocator(thread, segment->allocator, words);
        return 4;
    }
    if ((mode & EXPLAINS) && thread->allocation->allocator && words[0] >= thread->allocation->sp)
        leave_allocator(thread->allocation, segment->transfer, words[2]);
    follow_transfer(thread, segment, words[0], words[1]);
    return mode & EXPLAINS ? 3 : 2;
}

ALWAYS_INLINE void play(Thread *thread, const uint64_t *next, const uint64_t *const end, unsigned mode) {
    const unsigned shift = line_shift(mode);
    const uint64_t within = (1ULL << shift) - 1;
    const bool by_path = (mode & GENERAL) && thread->paths, threaded = is_threaded(mode);
    const uintptr_t use_distance = mode & EXPLAINS ? thread->observer->use_distance : 0;
    Way *const *const hint = thread->caches.hint;
    uint64_t *const all_counts = thread->counts.words, now = thread->caches.now;
    while (next < end) {
        Segment *segment = (Segment *)*next++;
        if ((mode & (GENERAL | EXPLAINS)) && RARELY(segment->kind != CODE)) {
            next += play_event(thread, segment, next, mode);
            continue;
        }
        uint64_t *counts = by_path ? counts_on_path(thread, segment) : all_counts + segment->first_count;
        RecentSite *sites = mode & EXPLAINS ? sites_in_context(segment, by_path ? (const void *)counts : thread) : NULL;
        const uint64_t accesses = segment->accesses;
        counts[0]++;
        for (uint64_t i = 0; i < accesses; i++) {
            const Access *access = &segment->access[i];
            const uint64_t address = next[i], line = address >> shift, offset = address & within;
            const uint64_t reach = offset + access->last_byte;
            const bool shared = threaded && access->writes;
            Way *way = hint[hint_of(line)], *second;
            if (USUALLY(way->line == line && reach <= within)) {
                way->used = ++now;
                if (!(mode & EXPLAINS)) continue;
                WayUse *use = use_of(use_distance, way);
                Site *site = count_reference(thread, segment, &sites[i], use->page, address);
                observe_use(use, line, mode & GENERAL ? mask_of(offset, reach, shift) : sites[i].mask << offset, site, shared);
            } else if (way->line == line && reach >> shift == 1 && (second = hint[hint_of(line + 1)])->line == line + 1) {
                way->used = ++now;
                second->used = ++now;
                if (!(mode & EXPLAINS)) continue;
                Site *site = count_reference(thread, segment, &sites[i], use_of(use_distance, way)->page, address);
                observe_use(use_of(use_distance, way), line, mask_of(offset, within, shift), site, shared);
                observe_use(use_of(use_distance, second), line + 1, mask_of(0, reach & within, shift), site, shared);
            } else {
                thread->caches.now = now;
                if (mode & EXPLAINS)
                    (mode == EXPLAINS ? explain_alone : explain_in_general)(thread, segment, i, next + i, end);
                else
                    count_access(thread, address, address + access->last_byte, counts + counts_of_access(i));
                now = thread->caches.now;
            }
        }
        if ((mode & GENERAL) && has_level(DTLB)) translate_data(thread, segment, next, counts);
        if ((mode & GENERAL) && simulates_fetches()) fetch_instructions(thread, segment, counts);
        next += accesses;
    }
    thread->caches.now = now;
}

#define COPY(name, mode) \
    NEVER_INLINE __attribute__((aligned(64))) void name(Thread *thread, const uint64_t *trace, const uint64_t *end) { \
        play(thread, trace, end, mode); \
    }

COPY(play_plainly, 0)
COPY(play_in_general, GENERAL)
COPY(play_explaining, EXPLAINS)
COPY(play_explaining_threads, EXPLAINS | THREADED)
COPY(play_explaining_in_general, EXPLAINS | THREADED | GENERAL)

void model_play(Thread *thread, const uint64_t *trace, const uint64_t *end) {
    bool general = model.geometry[L1D].line_shift != USUAL_LINE_SHIFT || thread->paths || has_level(DTLB) || simulates_fetches();
    if (!thread->paths) reserve_counts(&thread->counts);
    thread->has_counts = true;
    if (!model.explains) {
        (general ? play_in_general : play_plainly)(thread, trace, end);
        return;
    }
    keep_room_in_first(&thread->observer->ideals.first, thread->caches.now);
    (general ? play_explaining_in_general : threads_alive > 1 ? play_explaining_threads : play_explaining)(thread, trace, end);
}
