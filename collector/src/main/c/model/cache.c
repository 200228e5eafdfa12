#include "cache.h"

#include "host.h"

Way no_way = {.line = NO_LINE};

static uint64_t *new_sets(Level level) {
    static uint64_t *shared;
    size_t bytes = lines_of(level) * sizeof(uint64_t);
    if (level != LLC) return host_allocate_pages(bytes);
    if (!shared) host_prefer_huge_pages(shared = host_allocate_pages(bytes), bytes);
    return shared;
}

void begin_caches(Caches *caches) {
    caches->first_level = host_allocate(lines_of(L1D) * sizeof(Way));
    for (uint64_t i = 0; i < lines_of(L1D); i++) caches->first_level[i] = no_way;
    for (unsigned i = 0; i < HINTS; i++) caches->hint[i] = &no_way;
    for (Level level = L2; level < LEVELS; level++)
        if (has_level(level)) caches->sets[level] = new_sets(level);
}

void end_caches(Caches *caches) {
    host_free(caches->first_level);
    for (Level level = L2; level < LEVELS; level++)
        if (level != LLC) host_free_pages(caches->sets[level], lines_of(level) * sizeof(uint64_t));
}

/* For the line that has just been put first in a set that was not full. */
unsigned first_unused_way(const uint64_t *set, uint64_t ways) {
    unsigned way = 0;
    while (way + 1 < ways && set[way + 1]) way++;
    return way;
}
