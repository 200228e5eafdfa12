/* An access that is more than a plain hit in the first level: its translation, its lines,
 * its counts and its cost. access.c and tuned.c each compile a copy. */
#ifndef ACCESS_H
#define ACCESS_H

#include "causes.h"
#include "host.h"

ALWAYS_INLINE unsigned source_of(const Fetch *fetch) { return RARELY(fetch->peers.had_line) && fetch->missed > L2 ? PEER : fetch->missed; }

ALWAYS_INLINE void count_miss(uint64_t *counts, unsigned levels) {
    if (levels) counts[levels - 1]++;
}

/* A walk may start at L2, and then does not miss L1D. */
ALWAYS_INLINE void count_walk(uint64_t *counts, unsigned levels) {
    count_miss(counts, levels);
    counts[L1D] -= levels && SHAPE.walks_from == L2;
}

/* Reads a page's entry through the caches, as the walker does; the tables above it are taken to be at
 * hand. Hardware counts its misses with the access's own, and so does this. Returns how many levels it
 * missed, as in Fetch. */
NEVER_INLINE unsigned walk(Thread *thread, const Translation *page, uint64_t *counts, Site *site) {
    if (SHAPE.walks_from > L2) return 0;
    const uint64_t line = table_entry_of(page) >> geometry_of(L1D)->line_shift;
    WriteBacks written = {counts + L1D_WRITEBACKS, 0};
    Fetch fetch = {0};
    if (SHAPE.walks_from == L1D)
        fetch = fetch_line(&thread->caches, line, find_in_first(&thread->caches, line), false, &written);
    else
        fetch_outer(&thread->caches, line, &fetch, &written);
    if (site) observe_walk(thread, &fetch, site);
    counts[L2_REFS] += SHAPE.walks_from == L2;
    count_walk(counts + L1D_MISSES, fetch.missed);
    return fetch.missed;
}

NEVER_INLINE void request_line(Prefetchers *prefetchers, uint64_t line, unsigned level) {
    if (!prefetchers->requests) prefetchers->requests = host_allocate(REQUESTS * sizeof(Request));
    *request_for(prefetchers, line) = (Request){line, prefetchers->misses, level};
}

/* A few buffers gather such writes, so that a line goes out once. Returns whether this one starts a line. */
NEVER_INLINE bool write_streaming(Thread *thread, uint64_t line, WriteBacks *written) {
    for (unsigned i = 0; i < COMBINING_BUFFERS; i++)
        if (thread->combining[i] == line) return false;
    thread->combining[thread->next_combining++ % COMBINING_BUFFERS] = line;
    write_around(&thread->caches, line, written);
    return true;
}

ALWAYS_INLINE void add_miss(Cost *cost, const Timing *timing, unsigned source, Cover cover) {
    const uint64_t *latency = model.memory.latency;
    uint64_t link = cover.is_apart ? timing->apart[source] : timing->line[source];
    if (cover.level == MEMORY) {
        cost->latency += latency[source];
    } else {
        if (cover.by_program) cost->hidden = cost->walk + latency[source];
        if (RARELY(cost->walk)) link = greatest(link, cost->walk / (uint32_t)model.memory.walkers);
        cost->walk = 0;
        if (cover.level != L1D) cost->latency += latency[least(source, cover.level)];
    }
    cost->link += link;
}

ALWAYS_INLINE void charge(Timing *timing, const Segment *segment, unsigned index, Cost cost, unsigned dirty, uint64_t *counts) {
    for (; dirty; dirty &= dirty - 1) cost.link += timing->write_back[__builtin_ctz(dirty)];
    if (RARELY(timing->stretch >= WARMING))
        timing->cost[index] = cost;
    else
        counts[MODEL_TIME] += unloaded(cost) * segment->waiting[index].value >> SHARE_SHIFT;
}

/* An access that spans lines fetches them all, but is one reference and at most one miss a level.
 * The site is NULL unless misses are explained.
 *
 * It starts at `at`, in the first line that is still to do. An easy one has just that line to do, reads
 * or writes it, and has its page in the first TLB's hint. */
ALWAYS_INLINE void access_lines(Thread *thread, const Segment *segment, unsigned index, uint64_t address, uint64_t at,
                                uint64_t *counts, Site *site, bool is_easy) {
    const Access *access = &segment->access[index];
    const unsigned shift = geometry_of(L1D)->line_shift, slot = segment->test[index].slot;
    const uint64_t within = (1ULL << shift) - 1, previous = thread->prefetchers.last_address[slot];
    const uint64_t last = (address + access->last_byte) | (!is_easy && is_string(access->kind) ? within : 0);
    Observation seen = {.site = site, .writes = segment->test[index].writes};
    WriteBacks written = {counts + L1D_WRITEBACKS, 0};
    Cost cost = {0};
    unsigned exposed = 0;
    bool walked = false, taken = false;
    thread->prefetchers.last_address[slot] = address;
    do {
        if (site) keep_room_in_first(&thread->observer->ideals.first, thread->caches.now);
        unsigned walk_missed = 0;
        Way *held = find_in_first(&thread->caches, at >> shift);
        if (!held || translates_hits()) {
            TlbOutcome translated = FIRST_TLB_HIT;
            Translation *page = is_easy ? *translation_hint(&thread->tlbs, at) : translate(&thread->tlbs, at, &translated);
            use_translation(&thread->tlbs, page);
            if (translated == SECOND_TLB_HIT) cost.latency += model.memory.second_tlb;
            if (RARELY(translated == WALKED)) {
                walk_missed = walk(thread, page, counts, site);
                cost.walk = model.memory.walk + (walk_missed > L2 ? model.memory.latency[walk_missed] : 0);
                walked = true;
                held = held && held->line == at >> shift ? held : NULL;
            }
        }
        if (!is_easy && access->kind == STREAMING_WRITE && SHAPE.has_streaming_writes) {
            if (write_streaming(thread, at >> shift, &written)) cost.link += thread->timing.line[MEMORY];
            continue;
        }
        const Fetch fetch = fetch_line(&thread->caches, at >> shift, held, seen.writes, &written);
        if (site)
            observe_fetch(thread, &seen, &fetch, at >> shift, mask_of(at & within, least(last, at | within) & within, shift),
                          shift, threads_alive > 1);
        if (!fetch.missed) continue;
        model_traffic.first++;
        if (RARELY(has_stale_lines) && fetch.missed > L2) counts[UNSURE] += note_outer_use(at >> shift);
        Cover cover = cover_of(&thread->prefetchers, slot, address, previous, at >> shift, shift);
        add_miss(&cost, &thread->timing, source_of(&fetch), cover);
        thread->is_missing_far = (cover.is_apart || cover.level == MEMORY) && fetch.missed > L2;
        if (cover.level == MEMORY) count_walk(counts + L1D_EXPOSED_MISSES, walk_missed); /* or the prefetch walked */
        seen.missed = greatest(seen.missed, fetch.missed);
        exposed = greatest(exposed, least(fetch.missed, cover.level));
        taken |= fetch.peers.took_line;
    } while (!is_easy && (at = (at | within) + 1) && at <= last);
    count_miss(counts + L1D_MISSES, seen.missed);
    count_miss(counts + L1D_EXPOSED_MISSES, exposed);
    if (RARELY(walked)) counts[DTLB_MISSES]++;
    if (RARELY(taken)) counts[SHARING_MISSES]++, model_traffic.shared++, cost.hidden = NOT_AHEAD;
    charge(&thread->timing, segment, index, cost, written.dirty, counts);
}

/* The real processor's caches do not hold what we know of a large program's lines. The trace tells
 * which it will want a few turns of a loop from now, unless they lie side by side. */
ALWAYS_INLINE void look_ahead(const Thread *thread, const Segment *segment, const uint64_t *address, const uint64_t *trace_end) {
    enum { TURNS_AHEAD = 2, NEAR_BYTES = 512 };
    const unsigned shift = geometry_of(L1D)->line_shift;
    const uint64_t step = TURNS_AHEAD * (segment->accesses + 1);
    if (address + 2 * step >= trace_end || address[step] - *address + NEAR_BYTES < 2 * NEAR_BYTES) return;
    const uint64_t soon = address[step] >> shift, later = address[2 * step] >> shift;
    if (model.explains) prefetch_notes(soon, later, shift);
    if (thread->is_missing_far) prefetch_outer(&thread->caches, soon, later);
}

/* As Finish in play.h. */
ALWAYS_INLINE void finish_access(Thread *thread, Segment *segment, unsigned index, const uint64_t *word, const uint64_t *trace_end,
                                 uint64_t *counts, bool explains) {
    const uint64_t address = *word;
    const AccessKind kind = segment->access[index].kind;
    if (RARELY(!address || is_prefetch(kind))) {
        if (address) request_line(&thread->prefetchers, address >> geometry_of(L1D)->line_shift, kind == PREFETCH ? L1D : L2);
        if (!explains) counts[NO_REFERENCE]++;
        return;
    }
    if (explains || thread->is_missing_far) look_ahead(thread, segment, word, trace_end);
    Site *site = explains ? count_reference(thread, segment, &segment->sites->of[index], page_at(address), address) : NULL;
    if (explains && !site) __builtin_unreachable();
    access_lines(thread, segment, index, address, address, explains ? site->row.access : counts, site, false);
}

#endif
