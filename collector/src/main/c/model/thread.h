/* All that the model keeps for one thread. */
#ifndef THREAD_H
#define THREAD_H

#include "counts.h"

struct Thread {
    Caches caches;
    Counts counts;
    struct Calls *calls;           /* when calls are followed or misses explained */
    struct Paths *paths;           /* when calls or regions are followed */
    struct Regions *regions;       /* likewise */
    struct Observer *observer;     /* when misses are explained */
    struct Allocation *allocation; /* likewise */
    Thread *creator;               /* NULL once that has ended */
    Thread *next;
    unsigned number, logged_in;
    bool has_counts;
};

extern unsigned threads_alive;

#endif
