/* The data caches: write-back and write-allocate. Each thread has its own, but for the last level,
 * which a process shares.
 *
 * This is the only place that decides what hits and what is evicted. A line comes in when it is first
 * used, also one that a prefetch would have fetched sooner: prefetch.h only says which misses those
 * are. A line keeps its way while it is held, so that an observer (causes.h) can keep notes on it. */
#ifndef CACHE_H
#define CACHE_H

#include "paging.h"

enum { HINTS = 2048 };

#define NO_LINE UINT64_MAX

/* The first level is nearly always hit, so its lines carry their time of use. */
typedef struct {
    union {
        struct {
            uint64_t line, dirty_line; /* the second is NO_LINE until the line is written */
        };
        uint64_t line_for[2]; /* a read, and a write: one test tells that there is nothing more to do */
    };
    uint64_t used;
} Way;

typedef struct Caches {
    Way *hint[HINTS]; /* by a hash of a line: the way that probably holds it */
    uint32_t tally[HINTS]; /* by the same hash: how many lines the first level has. Most misses need no search */
    Way *first_level;
    uint64_t now;
    Sets *middle;
    struct Peer *peer; /* for coherence.c, once the process has had two threads */
} Caches;

/* The lines that each level has written outward, and a bit for each that wrote a dirty one. */
typedef struct {
    uint64_t *counts;
    unsigned dirty;
} WriteBacks;

/* What the other threads had to do with a line. */
typedef struct {
    bool share_page;
    bool had_line;  /* and have passed it on: it was dirty, or the last level only holds victims */
    bool took_line; /* a write of theirs had taken it from this thread */
} Peers;

/* What happened to one line of an access. */
typedef struct {
    unsigned missed; /* how many data levels, and so where it came from; an L2 that is not there is missed */
    Way *way;        /* where the first level now holds it */
    uint64_t evicted_line, evicted_used; /* what that way held before a miss */
    uint64_t middle_set;                 /* where L2 holds it, if L2 was reached */
    unsigned middle_way;
    Peers peers;
} Fetch;

extern Way no_way; /* a hint that matches no line */
extern Sets *last_level;

/* Called before a line leaves the first level otherwise than by a miss in its set; or NULL. */
extern void (*before_drop)(Caches *caches, Way *way);

/* cache.c */
void begin_caches(Caches *caches);
/* Leaves a thread's own levels without a line. */
void empty_caches(Caches *caches);
void end_caches(Caches *caches);
enum { HAD_IT = 2 };
/* Take a line out of a thread's own levels, or make it clean there. They return HAD_IT and DIRTY. */
unsigned drop_line(Caches *caches, uint64_t line, WriteBacks *written);
unsigned clean_line(Caches *caches, uint64_t line, WriteBacks *written);
/* A non-temporal write, which leaves no copy. */
void write_around(Caches *caches, uint64_t line, WriteBacks *written);

/* coherence.c */
void begin_peer(Caches *caches);
void end_peer(Caches *caches);
/* Called before a thread reads a line that its first level lacks, or writes one that is not dirty there. */
Peers snoop(Caches *caches, uint64_t line, bool writes, WriteBacks *written);
/* Returns DIRTY if any thread had changed it. */
unsigned drop_everywhere(Caches *caches, uint64_t line, WriteBacks *written);

/* The high bits are mixed in, since arrays often lie a power of two apart. */
ALWAYS_INLINE uint64_t hint_of(uint64_t line) { return ((uint32_t)line + (uint32_t)(line / HINTS) * 613) % HINTS; }

ALWAYS_INLINE Way *first_set(const Caches *caches, uint64_t line) {
    return caches->first_level + set_of(L1D, line) * geometry_of(L1D)->ways;
}

ALWAYS_INLINE uint64_t index_in(Level level, uint64_t line, uint64_t physical) {
    return set_of(level, geometry_of(level)->is_physical ? physical : line);
}

/* The last level's table is too large for the real processor's caches. */
ALWAYS_INLINE void prefetch_last_set(uint64_t index) {
    const Group *set = set_at(LLC, last_level, index);
    __builtin_prefetch(set);
    __builtin_prefetch(set + 1);
    __builtin_prefetch(set + 2);
}

/* Programs often walk up through memory, and the lines that they push out then do too. */
ALWAYS_INLINE Group *last_set(uint64_t physical) {
    prefetch_last_set(set_of(LLC, physical) + 3);
    return set_at(LLC, last_level, set_of(LLC, physical));
}

/* Returns NULL if the first level lacks the line. */
ALWAYS_INLINE Way *find_in_first(const Caches *caches, uint64_t line) {
    if (USUALLY(!caches->tally[hint_of(line)])) return NULL;
    if (caches->hint[hint_of(line)]->line == line) return caches->hint[hint_of(line)];
    Way *const set = first_set(caches, line);
#pragma GCC unroll 12
    for (uint64_t way = 0; way < geometry_of(L1D)->ways; way++)
        if (set[way].line == line) return set + way;
    return NULL;
}

/* A way's number goes below its time, so that one minimum finds both. Eight ways are the usual. */
ALWAYS_INLINE Way *oldest_in_first(const Caches *caches, uint64_t line) {
    const uint64_t ways = geometry_of(L1D)->ways, shift = ways <= 8 ? 3 : 16;
    Way *const set = first_set(caches, line);
    uint64_t oldest = set->used << shift;
#pragma GCC unroll 12
    for (uint64_t way = 1; way < ways; way++) oldest = least(oldest, (set[way].used << shift) + way);
    return set + (oldest & ((1 << shift) - 1));
}

ALWAYS_INLINE void count_write_back(WriteBacks *written, Level level, bool dirty) {
    written->counts[level]++;
    written->dirty |= dirty << level;
}

/* Marks a level's copy as dirty, without making it any younger. Returns whether there is one. */
ALWAYS_INLINE bool write_into(Level level, Sets *sets, uint64_t line, uint64_t physical) {
    Group *set = set_at(level, sets, index_in(level, line, physical));
    const int way = find_way(level, set, line);
    if (way >= 0) words_in(level, set)[way] |= DIRTY;
    return way >= 0;
}

/* A level that no longer has the line passes it on. */
ALWAYS_INLINE void write_back_from_first(Caches *caches, uint64_t line, WriteBacks *written) {
    const uint64_t physical = physical_of(line);
    count_write_back(written, L1D, true);
    if (has_level(L2)) {
        if (USUALLY(write_into(L2, caches->middle, line, physical))) return;
        count_write_back(written, L2, true);
    }
    if (!write_into(LLC, last_level, line, physical)) count_write_back(written, LLC, true);
}

ALWAYS_INLINE void fill_last_level(Caches *caches, Group *set, uint64_t word, WriteBacks *written) {
    uint64_t evicted = replace_way(LLC, set, word, &(unsigned){0});
    if (evicted && geometry_of(LLC)->inclusion == INCLUSIVE) evicted |= drop_everywhere(caches, evicted >> 1, written);
    if (evicted & DIRTY) count_write_back(written, LLC, true);
}

/* Returns HAD_IT and DIRTY. */
ALWAYS_INLINE unsigned drop_from_first(Caches *caches, uint64_t line, WriteBacks *written) {
    Way *const way = find_in_first(caches, line);
    if (USUALLY(!way)) return 0;
    const bool dirty = way->dirty_line == line;
    if (before_drop) before_drop(caches, way);
    if (dirty) count_write_back(written, L1D, true);
    caches->tally[hint_of(line)]--;
    caches->tally[hint_of(NO_LINE)]++;
    *way = no_way;
    return HAD_IT | dirty;
}

/* For a line that the private levels have given up, or have written back and kept. A victim cache
 * cannot have it already, unless there are other threads. */
ALWAYS_INLINE void give_to_last_level(Caches *caches, uint64_t word, WriteBacks *written) {
    const bool victim = geometry_of(LLC)->inclusion == VICTIM;
    Group *set = last_set(physical_of(word >> 1));
    const int way = victim && !caches->peer ? -1 : find_way(LLC, set, word >> 1);
    if (way >= 0)
        words_in(LLC, set)[way] |= word & DIRTY;
    else if (victim)
        fill_last_level(caches, set, word, written);
    else if (word & DIRTY)
        count_write_back(written, LLC, true);
}

/* A victim cache takes clean lines too. */
ALWAYS_INLINE void evict_from_middle(Caches *caches, uint64_t word, WriteBacks *written) {
    if (geometry_of(L2)->inclusion == INCLUSIVE) word |= drop_from_first(caches, word >> 1, written) & DIRTY;
    if (geometry_of(LLC)->inclusion != VICTIM && !(word & DIRTY)) return;
    count_write_back(written, L2, word & DIRTY);
    give_to_last_level(caches, word, written);
}

/* Returns DIRTY if the line has moved out of the last level, and has been changed. A victim cache
 * holds what the L2s do not, and what several threads may want. */
ALWAYS_INLINE unsigned fetch_from_last(Caches *caches, uint64_t line, uint64_t physical, Fetch *fetch, WriteBacks *written) {
    const bool keeps_it = geometry_of(LLC)->inclusion != VICTIM || fetch->peers.share_page;
    Group *set = last_set(physical);
    const int way = find_way(LLC, set, line);
    if (way < 0) {
        fetch->missed += !fetch->peers.had_line;
        if (keeps_it) fill_last_level(caches, set, line << 1, written);
    } else if (keeps_it) {
        renew(LLC, set, way, true);
    } else {
        return empty_way(LLC, set, way) & DIRTY;
    }
    return 0;
}

/* For a line that has missed the first level, or does not go through it. */
ALWAYS_INLINE void fetch_outer(Caches *caches, uint64_t line, Fetch *fetch, WriteBacks *written) {
    const uint64_t physical = physical_of(line);
    Group *set = NULL;
    fetch->missed = L2;
    if (has_level(L2)) {
        set = set_at(L2, caches->middle, fetch->middle_set = index_in(L2, line, physical));
        const int way = find_way(L2, set, line);
        if (way >= 0) {
            renew(L2, set, fetch->middle_way = way, true);
            return;
        }
    }
    fetch->missed = LLC;
    const uint64_t word = line << 1 | fetch_from_last(caches, line, physical, fetch, written);
    const uint64_t evicted = set ? replace_way(L2, set, word, &fetch->middle_way) : 0;
    if (evicted) evict_from_middle(caches, evicted, written);
}

/* For two lines that will probably miss L2: the set that the later will be sought in, and the one that
 * the sooner's victim will go to. */
ALWAYS_INLINE void prefetch_outer(const Caches *caches, uint64_t soon, uint64_t later) {
    const uint64_t physical = physical_of(later);
    prefetch_last_set(set_of(LLC, physical));
    if (geometry_of(LLC)->inclusion != VICTIM) return;
    Group *set = set_at(L2, caches->middle, index_in(L2, soon, physical_of(soon)));
    const unsigned oldest = ways_with(L2, &set->youth, 0) & ((1 << least(GROUP_WAYS, geometry_of(L2)->ways)) - 1);
    if (oldest) prefetch_last_set(set_of(LLC, physical_of(words_in(L2, set)[__builtin_ctz(oldest)] >> 1)));
}

/* Brings a line into every level that is to hold it. Takes what find_in_first gives for it. */
ALWAYS_INLINE Fetch fetch_line(Caches *caches, uint64_t line, Way *held, bool writes, WriteBacks *written) {
    Way *const way = caches->hint[hint_of(line)] = held ? held : oldest_in_first(caches, line);
    Fetch fetch = {.way = way, .evicted_line = way->line, .evicted_used = way->used};
    const uint64_t dirty_line = way->dirty_line;
    if (RARELY(caches->peer) && way->line_for[writes] != line) fetch.peers = snoop(caches, line, writes, written);
    *way = (Way){.line = line, .dirty_line = writes || (held && dirty_line == line) ? line : NO_LINE, .used = ++caches->now};
    if (held) return fetch;
    caches->tally[hint_of(line)]++;
    caches->tally[hint_of(fetch.evicted_line)]--;
    if (dirty_line != NO_LINE) write_back_from_first(caches, dirty_line, written);
    fetch_outer(caches, line, &fetch, written);
    return fetch;
}

#endif
