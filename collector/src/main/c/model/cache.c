/* The caches' beginning and end, and what they seldom do. */
#include "cache.h"

#include <string.h>

#include "host.h"

Way no_way = {.line = NO_LINE, .dirty_line = NO_LINE};
Sets *last_level;
void (*before_drop)(Caches *caches, Way *way);

static uint64_t table_bytes(Level level) { return geometry_of(level)->sets * set_bytes(level); }

Sets *new_sets(Level level) { return has_level(level) ? host_allocate_pages(table_bytes(level)) : NULL; }

void free_sets(Sets *sets, Level level) { host_free_pages(sets, table_bytes(level)); }

void begin_caches(Caches *caches) {
    caches->first_level = host_allocate(lines_of(L1D) * sizeof(Way));
    for (uint64_t i = 0; i < lines_of(L1D); i++) caches->first_level[i] = no_way;
    caches->tally[hint_of(NO_LINE)] = lines_of(L1D);
    for (unsigned i = 0; i < HINTS; i++) caches->hint[i] = &no_way;
    caches->middle = new_sets(L2);
    if (!last_level) host_prefer_huge_pages(last_level = new_sets(LLC), table_bytes(LLC));
}

static void give_up_victims(Caches *caches) {
    WriteBacks uncounted = {(uint64_t[DATA_LEVELS]){0}, 0};
    for (uint64_t set = 0; geometry_of(LLC)->inclusion == VICTIM && set < geometry_of(L2)->sets; set++)
        for (unsigned way = 0; way < geometry_of(L2)->ways; way++) {
            const uint64_t word = words_in(L2, set_at(L2, caches->middle, set))[way];
            if (word) give_to_last_level(caches, word, &uncounted);
        }
}

void empty_caches(Caches *caches) {
    WriteBacks uncounted = {(uint64_t[DATA_LEVELS]){0}, 0};
    for (const Way *way = caches->first_level; way < caches->first_level + lines_of(L1D); way++)
        if (way->line != NO_LINE) drop_from_first(caches, way->line, &uncounted);
    give_up_victims(caches);
    if (has_level(L2)) memset(caches->middle, 0, table_bytes(L2));
}

/* A core outlives its thread, and other threads would still find their data in its L2. */
void end_caches(Caches *caches) {
    give_up_victims(caches);
    if (caches->peer) end_peer(caches);
    host_free(caches->first_level);
    free_sets(caches->middle, L2);
}

/* Adds what L2 has of a line to what the first level had. */
static unsigned give_up_middle(Caches *caches, uint64_t line, bool drops, unsigned had, WriteBacks *written) {
    if (!has_level(L2)) return had;
    Group *set = set_at(L2, caches->middle, index_in(L2, line, physical_of(line)));
    const int way = find_way(L2, set, line);
    if (way >= 0) {
        uint64_t *word = &words_in(L2, set)[way];
        had |= HAD_IT | (*word & DIRTY);
        *word &= ~(uint64_t)DIRTY;
        if (drops) empty_way(L2, set, way);
    }
    if (had & DIRTY) count_write_back(written, L2, true);
    return had;
}

unsigned drop_line(Caches *caches, uint64_t line, WriteBacks *written) {
    return give_up_middle(caches, line, true, drop_from_first(caches, line, written), written);
}

unsigned clean_line(Caches *caches, uint64_t line, WriteBacks *written) {
    Way *way = find_in_first(caches, line);
    const unsigned had = way ? HAD_IT | (way->dirty_line == line) : 0;
    if (had & DIRTY) {
        way->dirty_line = NO_LINE;
        count_write_back(written, L1D, true);
    }
    return give_up_middle(caches, line, false, had, written);
}

/* What was dirty goes to memory with the new bytes. */
void write_around(Caches *caches, uint64_t line, WriteBacks *written) {
    drop_everywhere(caches, line, written);
    Group *set = set_at(LLC, last_level, index_in(LLC, line, physical_of(line)));
    const int way = find_way(LLC, set, line);
    if (way >= 0) empty_way(LLC, set, way);
    count_write_back(written, LLC, false);
}
