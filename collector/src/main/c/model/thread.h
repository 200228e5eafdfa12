/* All that the model keeps for one thread. */
#ifndef THREAD_H
#define THREAD_H

#include "counts.h"
#include "prefetch.h"

enum { COMBINING_BUFFERS = 8 };

/* The instruction cache, or its TLB. */
typedef struct {
    Sets *sets;
    uint64_t latest_line; /* which needs no second look */
} FetchLevel;

struct Thread {
    Caches caches; /* first, so that they lead to their thread */
    Tlbs tlbs;
    Prefetchers prefetchers;
    uint64_t combining[COMBINING_BUFFERS]; /* the lines of its latest non-temporal writes */
    unsigned next_combining;
    FetchLevel code, code_pages;
    Timing timing;
    Counts counts;
    bool is_tuned;                 /* whether tuned.c serves it */
    struct Sieve *sieve;           /* while it skims */
    struct Calls *calls;           /* when calls are followed or misses explained */
    struct Paths *paths;           /* when calls or regions are followed */
    struct Regions *regions;       /* likewise */
    struct Observer *observer;     /* when misses are explained */
    struct Allocation *allocation; /* likewise */
    Thread *creator;               /* NULL once that has ended */
    Thread *next;
    unsigned number, logged_in;
    uint16_t latest_turn;
    bool is_missing_far; /* its latest miss went to the last level, away from those before it */
    bool has_counts;
};

extern unsigned threads_alive;

/* Threads run in turns. These count the turns, and give the number of the thread that has this one. */
extern uint16_t turn;
extern unsigned whose_turn;

/* How many would be running side by side: those that have had a turn in the latest round. */
unsigned busy_threads(void);

#endif
