/* Beside each real data level stands an ideal one: fully associative and LRU, of the same size, and
 * seeing the same accesses. A miss that it would not have is a conflict.
 *
 * Nothing is searched for. A line's shadow says where each last put it, and the cache is asked whether
 * it is still there. Only one thread's places fit in the shadow; owners.c keeps the others'. */
#ifndef IDEAL_H
#define IDEAL_H

#include "shadow.h"
#include "table.h"

/* A line in the ideal first level. While the real one holds it too they share a Way, so that a hit
 * costs the ideal one nothing. */
typedef struct {
    Way *way; /* the real level's, or else its own */
    Way own;  /* its line is always right */
    uint32_t next;
    bool sampled; /* by reuse.c */
} IdealLine;

/* Each line waits in a ring, by time, at some earlier use, and moves on to its latest use when it
 * comes up as the oldest. */
typedef struct {
    IdealLine *lines;
    uint32_t *ring;
    uint64_t *taken; /* a bit for each place */
    uint64_t places, oldest, room;
} FirstIdeal;

/* A ring of lines in the order of use, with 0 where one has moved on. */
typedef struct {
    uint64_t *ring;
    uint64_t places, oldest, next, room;
} MiddleIdeal;

/* The last level is too large for a ring. Each line has the time of its latest use, and a bit is set
 * for each time that is some line's latest, so the cache holds the lines from `oldest` on. */
typedef struct {
    uint64_t *latest;
    uint64_t words, oldest, now, room;
} LastIdeal;

/* One thread's. */
typedef struct {
    FirstIdeal first;
    MiddleIdeal middle;
    /* The rest is for owners.c. */
    uint16_t id;
    bool has_user_bit;
    Table used_lines;
    struct Displaced *displaced;
    uint64_t displaced_size, displaced_count;
} Ideals;

/* owners.c */
void begin_owner(Ideals *ideals);
void end_owner(Ideals *ideals);
/* Makes a line's places those of this thread, and says whether the thread has used it before. */
bool take_ownership(Ideals *ideals, Page *page, uint64_t line);
/* Of a line that the thread's ideal caches hold. */
Places *places_of(Ideals *ideals, uint64_t line);

/* ideal.c */
extern LastIdeal last_ideal;
void begin_ideals(Ideals *ideals);
void end_ideals(Ideals *ideals);
void compact_first(FirstIdeal *ideal, uint64_t now);
void compact_middle(Ideals *ideals);
void renumber_last(void);

/* One trace can take so many times with its plain hits, each of two lines. */
enum { SPARE_TIMES = 2 * MAX_TRACE_WORDS + 128 };

static inline void keep_room_in_first(FirstIdeal *ideal, uint64_t now) {
    if (RARELY(now - ideal->oldest + SPARE_TIMES >= ideal->places)) compact_first(ideal, now);
}

static inline void put_in_first(FirstIdeal *ideal, uint32_t index, uint64_t time) {
    uint64_t place = time & (ideal->places - 1);
    ideal->ring[place] = index;
    ideal->taken[place / 64] |= 1ULL << place % 64;
}

/* Returns its index. */
static inline uint32_t take_oldest_of_first(FirstIdeal *ideal) {
    const uint64_t wrap = ideal->places - 1;
    for (uint64_t time = ideal->oldest;;) {
        uint64_t *word = &ideal->taken[(time & wrap) / 64], bits = *word;
        if (!bits) {
            time = (time | 63) + 1;
            continue;
        }
        *word = bits & (bits - 1);
        time = (time & ~63ULL) + __builtin_ctzll(bits);
        uint32_t index = ideal->ring[time & wrap];
        uint64_t used = ideal->lines[index].way->used;
        if (used == time) {
            ideal->oldest = time;
            return index;
        }
        put_in_first(ideal, index, used);
    }
}

/* These two make a line the newest, and say whether it was there. */
static inline bool middle_ideal_hits(Ideals *ideals, Places *places, uint64_t line) {
    MiddleIdeal *ideal = &ideals->middle;
    if (RARELY(ideal->next - ideal->oldest == ideal->places)) compact_middle(ideals);
    uint64_t *const ring = ideal->ring, wrap = ideal->places - 1;
    bool hit = ring[places->middle] == line;
    if (hit) {
        ring[places->middle] = 0;
    } else if (RARELY(ideal->room)) {
        ideal->room--;
    } else {
        uint64_t oldest = ideal->oldest;
        while (!ring[oldest & wrap]) oldest++;
        ring[oldest & wrap] = 0;
        ideal->oldest = oldest + 1;
    }
    ring[places->middle = ideal->next++ & wrap] = line;
    return hit;
}

static inline bool last_ideal_hits(Line *line) {
    LastIdeal *ideal = &last_ideal;
    if (RARELY(ideal->now >= 64 * ideal->words)) renumber_last();
    uint64_t *const latest = ideal->latest, time = line->last_time, now = ideal->now++;
    bool hit = time >= ideal->oldest;
    if (hit) {
        latest[time / 64] &= ~(1ULL << time % 64);
    } else if (RARELY(ideal->room)) {
        ideal->room--;
    } else {
        uint64_t word = ideal->oldest / 64;
        while (!latest[word]) word++;
        ideal->oldest = 64 * word + __builtin_ctzll(latest[word]) + 1;
        latest[word] &= latest[word] - 1;
    }
    latest[now / 64] |= 1ULL << now % 64;
    line->last_time = now;
    return hit;
}

#endif
