/* What the model counts, and where.
 *
 * To add a measure, name it in one of these two lists and count it in play.c. The log names its
 * columns, so a line `NAME.simulated` in the catalogue's events.properties is all that Java needs.
 * A name that starts with a level's makes that level simulated. */
#ifndef COUNTS_H
#define COUNTS_H

#include "cache.h"

#define ACCESS_COUNTERS(X) X(L1D_MISSES) X(L2_MISSES) X(LLC_MISSES) X(DTLB_MISSES)
#define FETCH_COUNTERS(X) X(L1I_MISSES) X(ITLB_MISSES)

/* In the order of Cause.java. With --arrays, each is a column for each data level. */
#define MISS_CAUSES(X) X(COLD) X(SHARING) X(CONFLICT) X(STRIDE) X(CAPACITY)

#define ENUMERATOR(name) name,
enum { ACCESS_COUNTERS(ENUMERATOR) ACCESS_COLUMNS, MASKED_OFF = ACCESS_COLUMNS, ACCESS_COUNTS };
enum { FETCH_COUNTERS(ENUMERATOR) FETCH_COUNTS };
typedef enum { MISS_CAUSES(ENUMERATOR) CAUSES } Cause;

/* The columns of the log, for one instruction. */
typedef struct {
    uint64_t executions, references;
    uint64_t access[ACCESS_COLUMNS], fetch[FETCH_COUNTS];
    uint64_t causes[DATA_LEVELS][CAUSES];
} Row;

typedef enum { CODE, TRANSFER, ALLOCATION } SegmentKind;

struct Segment {
    uint32_t first_count; /* in a thread's counts */
    uint16_t accesses, instructions;
    SegmentKind kind;
    union {
        Transfer transfer;
        Allocator allocator;
    };
    Instruction *instruction;
    struct Segment *older;
    struct PathCounts *path_counts; /* those of the path that it last ran in */
    const struct Paths *path_owner;
    struct SegmentSites *sites; /* with --arrays */
    Access access[];
};

/* A thread's counts of all code, when no paths are kept apart. */
typedef struct {
    uint64_t *words;
    uint64_t capacity;
} Counts;

static inline bool simulates_fetches(void) { return has_level(L1I) || has_level(ITLB); }

/* A segment's counts are its executions, ACCESS_COUNTS for each access and, if fetches are simulated,
 * FETCH_COUNTS for each instruction. These give their indexes. */
static inline unsigned counts_of_access(unsigned access) { return 1 + ACCESS_COUNTS * access; }

static inline unsigned counts_of_fetch(const Segment *segment, unsigned instruction) {
    return counts_of_access(segment->accesses) + FETCH_COUNTS * instruction;
}

static inline unsigned count_words(const Segment *segment) {
    return counts_of_fetch(segment, simulates_fetches() ? segment->instructions : 0);
}

/* Makes room for all code that has been added. */
void reserve_counts(Counts *counts);
void free_counts(Counts *counts);

void log_columns(void);

/* The object is -1 for counts that are not kept apart by data. */
void log_row(unsigned thread, const Instruction *instruction, int64_t object, const Row *row);

/* These log counts, or discard them, and leave zeros. */
void take_segment_counts(unsigned thread, const Segment *segment, uint64_t *counts, bool log);
void take_counts(unsigned thread, const Counts *counts, bool log);

#endif
