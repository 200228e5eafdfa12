/* The caches and TLBs: LRU, write-allocate and non-inclusive, with no prefetching and no coherence.
 * Each thread has its own, but for the last level, which a process shares.
 *
 * This is the only place that decides what hits and what is evicted. A line keeps its way while it is
 * held, so that an observer (causes.h) can keep notes on it in tables of its own. */
#ifndef CACHE_H
#define CACHE_H

#include "bits.h"
#include "model.h"

enum { DATA_LEVELS = LLC + 1, HINTS = 2048, WAY_BITS = 16, WAY_MASK = (1 << WAY_BITS) - 1 };

#define NO_LINE UINT64_MAX

/* The first level is nearly always hit, so its lines stay in place and carry their time of use. */
typedef struct {
    uint64_t line, used;
} Way;

typedef struct {
    Way *hint[HINTS]; /* by a hash of a line: the way that probably holds it */
    Way *first_level;
    uint64_t now;
    /* The other levels. A set is sorted newest first. Each word is a line above the number of its
     * way, or 0 while the set is not full. */
    uint64_t *sets[LEVELS];
} Caches;

/* What happened to one line of an access. */
typedef struct {
    unsigned missed; /* a bit for each data level; a level that is not there is missed */
    Way *way;        /* where the first level now holds it */
    Way evicted;     /* what that way held before a miss */
    unsigned outer_way[DATA_LEVELS]; /* in each further level that was reached */
} Fetch;

/* A hint that matches no line. */
extern Way no_way;

void begin_caches(Caches *caches);
void end_caches(Caches *caches);
unsigned first_unused_way(const uint64_t *set, uint64_t ways);

static inline bool has_level(Level level) { return model.geometry[level].sets; }

static inline uint64_t lines_of(Level level) { return model.geometry[level].sets * model.geometry[level].ways; }

static inline uint64_t set_of(Level level, uint64_t line) {
    uint64_t sets = model.geometry[level].sets;
    return sets & (sets - 1) ? line % sets : line & (sets - 1);
}

static inline uint64_t *outer_set(const Caches *caches, Level level, uint64_t line) {
    return caches->sets[level] + model.geometry[level].ways * set_of(level, line);
}

/* The high bits are mixed in, since arrays often lie a power of two apart. */
static inline uint64_t hint_of(uint64_t line) { return (line + line / HINTS * 613) % HINTS; }

/* The way that the next miss in a full set will take. */
static inline unsigned next_victim(const uint64_t *set, Level level) {
    return set[model.geometry[level].ways - 1] & WAY_MASK;
}

/* Makes a line the newest of its set. Returns whether it had to be fetched, and gives its way. */
ALWAYS_INLINE bool misses_outer(const Caches *caches, Level level, uint64_t line, unsigned *way) {
    const uint64_t ways = model.geometry[level].ways, key = line << WAY_BITS;
    uint64_t *const set = outer_set(caches, level, line), moving = key;
    for (uint64_t place = 0; place < ways; place++) {
        uint64_t held = set[place];
        set[place] = moving;
        if ((held ^ key) <= WAY_MASK) {
            *way = (set[0] = held) & WAY_MASK;
            return false;
        }
        moving = held;
    }
    *way = USUALLY(moving) ? moving & WAY_MASK : first_unused_way(set, ways);
    set[0] = key | *way;
    return true;
}

/* For a TLB or the instruction cache. Bytes that span lines fetch them all, but miss at most once. */
static inline bool misses_any(const Caches *caches, Level level, uint64_t first, uint64_t last) {
    unsigned shift = model.geometry[level].line_shift, way;
    bool missed = false;
    for (uint64_t line = first >> shift; line <= last >> shift; line++) missed |= misses_outer(caches, level, line, &way);
    return missed;
}

/* The way that holds a line, or else the oldest of its set. */
ALWAYS_INLINE Way *search_first_level(const Caches *caches, uint64_t line) {
    const uint64_t ways = model.geometry[L1D].ways;
    Way *way = caches->first_level + set_of(L1D, line) * ways, *const end = way + ways, *chosen = way;
    for (uint64_t oldest = UINT64_MAX; way < end; way++) {
        if (RARELY(way->line == line)) return way;
        chosen = way->used < oldest ? way : chosen;
        oldest = way->used < oldest ? way->used : oldest;
    }
    return chosen;
}

/* The last level's table is too large for the real processor's caches. */
ALWAYS_INLINE void prefetch_last_set(const Caches *caches, uint64_t line) {
    if (!has_level(LLC)) return;
    const uint64_t *set = outer_set(caches, LLC, line);
    __builtin_prefetch(set);
    __builtin_prefetch(set + model.geometry[LLC].ways - 1);
}

/* Brings a line of data into every level, as far as the first that has it. */
ALWAYS_INLINE Fetch fetch_line(Caches *caches, uint64_t line) {
    Way **hint = &caches->hint[hint_of(line)];
    if ((*hint)->line != line) *hint = search_first_level(caches, line);
    Fetch fetch = {.way = *hint, .evicted = **hint};
    *fetch.way = (Way){line, ++caches->now};
    if (fetch.evicted.line == line) return fetch;
    prefetch_last_set(caches, line + 1); /* programs often walk up through memory */
    fetch.missed = 1 << L1D;
    if (has_level(L2) && !misses_outer(caches, L2, line, &fetch.outer_way[L2])) return fetch;
    fetch.missed |= 1 << L2;
    if (has_level(LLC) && misses_outer(caches, LLC, line, &fetch.outer_way[LLC])) fetch.missed |= 1 << LLC;
    return fetch;
}

#endif
