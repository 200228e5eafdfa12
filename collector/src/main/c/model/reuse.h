/* Reuse distances, for each thread: how many other lines it used between two uses of one.
 *
 * The ideal first level is the top of the thread's stack of recent lines, and is exact. The rest is
 * sampled: a line gets a time as it drops out of that level, and on its return a Fenwick tree, over
 * the words of a bit for each time, counts those that dropped out later and are still out. */
#ifndef REUSE_H
#define REUSE_H

#include "sites.h"

/* Zeros are an empty one. */
typedef struct {
    struct Sample *samples;
    uint64_t *bits;
    uint32_t *tree;
    uint64_t size, count, now, out; /* there are as many words of bits as places in the table, over four */
} History;

/* One line of every aligned sixteen is followed, which is exact for a dense array. */
enum { SAMPLING_SHIFT = 4 };

static inline bool is_sampled(uint64_t line) {
    uint64_t hash = mixed(line >> SAMPLING_SHIFT);
    return mixed(hash ^ hash >> 29) >> (64 - SAMPLING_SHIFT) == (line & ((1 << SAMPLING_SHIFT) - 1));
}

/* A sampled line enters the ideal first level, or leaves it. */
void note_return(History *history, uint64_t line, uint64_t mask, Site *site, const Call *call);
void note_departure(History *history, uint64_t line);

void end_history(const History *history);

#endif
