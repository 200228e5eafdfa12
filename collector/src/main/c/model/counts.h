/* What the model counts, and where.
 *
 * To add a measure, name it in one of these lists and count it in access.h or counts.c. The log names its
 * columns, so a line `NAME.simulated` in the catalogue's events.properties is all that Java needs. */
#ifndef COUNTS_H
#define COUNTS_H

#include "bits.h"
#include "timing.h"

/* The counters of the data levels stand side by side, in the levels' order. A miss is counted in the
 * outermost level that it missed, and log_row adds it to those before. MODEL_TIME is counted in
 * picoseconds, and logged in nanoseconds. UNSURE is for windows: accesses whose fate in the last level was
 * settled before theirs began, or between windows, lines that may have been new. */
#define ACCESS_COUNTERS(X)                                            \
    X(MODEL_TIME) X(L1D_MISSES) X(L2_MISSES) X(LLC_MISSES)            \
    X(L1D_EXPOSED_MISSES) X(L2_EXPOSED_MISSES) X(LLC_EXPOSED_MISSES)  \
    X(L1D_WRITEBACKS) X(L2_WRITEBACKS) X(LLC_WRITEBACKS)            \
    X(L2_REFS) X(DTLB_MISSES) X(SHARING_MISSES) X(UNSURE)
#define FETCH_COUNTERS(X) X(L1I_MISSES) X(ITLB_MISSES)
#define ARITHMETIC_COUNTERS(X) X(FP_OPS) X(FP_INST_X1) X(FP_INST_X2) X(FP_INST_X4) X(FP_INST_X8) X(FP_INST_X16)

/* In the order of Cause.java. With --arrays, each is a column for each data level. */
#define MISS_CAUSES(X) X(COLD) X(SHARING) X(CONFLICT) X(STRIDE) X(CAPACITY) X(WALK)

#define ENUMERATOR(name) name,
enum { ACCESS_COUNTERS(ENUMERATOR) ACCESS_COLUMNS, NO_REFERENCE = ACCESS_COLUMNS, ACCESS_COUNTS };
enum { FETCH_COUNTERS(ENUMERATOR) FETCH_COUNTS };
enum { ARITHMETIC_COUNTERS(ENUMERATOR) ARITHMETIC_COUNTS };
typedef enum { MISS_CAUSES(ENUMERATOR) CAUSES } Cause;

/* The columns of the log, for one instruction. */
typedef struct {
    uint64_t executions, references;
    uint64_t turns; /* its executions, and the further lines of a string instruction */
    uint64_t ideal_nanos;
    uint64_t access[ACCESS_COLUMNS], fetch[FETCH_COUNTS], arithmetic[ARITHMETIC_COUNTS];
    uint64_t causes[DATA_LEVELS][CAUSES];
} Row;

/* What play.c needs of an access to see that it is a plain hit. */
typedef struct {
    uint32_t reach; /* its last byte; or beyond any line, for a kind that always has more to do */
    uint16_t slot;  /* of the stride prefetcher */
    bool writes;
    uint8_t skimmed; /* not of this access: the segment's first tests list those that skimming looks at */
} HitTest;

typedef enum { CODE, TRANSFER, ALLOCATION } SegmentKind;

struct Segment {
    uint32_t first_count; /* in a thread's counts */
    uint16_t accesses, instructions;
    uint16_t skimmed_accesses;
    SegmentKind kind : 8;
    Fidelity best_fidelity : 8;
    union {
        Transfer transfer;
        Allocator allocator;
    };
    Rate core;     /* the time of one execution, without its misses */
    Rate ideal;    /* the same, if it had none */
    Rate *waiting; /* for each access: the share of its unloaded cost that is waited for */
    Access *access;
    Instruction *instruction;
    struct Segment *older;
    struct PathCounts *path_counts; /* those of the path that it last ran in */
    const struct Paths *path_owner;
    struct SegmentSites *sites; /* with --arrays */
    HitTest test[];
};

/* A thread's counts of all code, when no paths are kept apart. */
typedef struct {
    uint64_t *words;
    uint64_t capacity;
} Counts;

static inline bool simulates_fetches(void) { return has_level(L1I) || has_level(ITLB); }

static inline bool is_prefetch(AccessKind kind) { return kind >= PREFETCH; }
static inline bool is_string(AccessKind kind) { return kind == STRING_READ || kind == STRING_WRITE; }
static inline bool only_writes(AccessKind kind) { return (1 << WRITE | 1 << STREAMING_WRITE | 1 << STRING_WRITE) >> kind & 1; }
static inline bool writes(AccessKind kind) { return only_writes(kind) || kind == UPDATE; }

/* A segment's counts are these, then ACCESS_COUNTS for each access and, if fetches are simulated,
 * FETCH_COUNTS for each instruction. The functions give their indexes. */
enum { EXECUTIONS, CORE_TIME, IDEAL_TIME, UNTRACED, SKIMMED, FILLED, SEGMENT_COUNTS };

static inline bool has_run(const uint64_t *counts) { return counts[EXECUTIONS] | counts[UNTRACED] | counts[SKIMMED] | counts[FILLED]; }

static inline unsigned counts_of_access(unsigned access) { return SEGMENT_COUNTS + ACCESS_COUNTS * access; }

static inline unsigned counts_of_fetch(const Segment *segment, unsigned instruction) {
    return counts_of_access(segment->accesses) + FETCH_COUNTS * instruction;
}

static inline unsigned count_words(const Segment *segment) {
    return counts_of_fetch(segment, simulates_fetches() ? segment->instructions : 0);
}

/* Makes room for all code that has been added. */
void reserve_counts(Counts *counts);
void free_counts(Counts *counts);

extern Fidelity fidelity;

/* Of the lines that a window has met, a bit stands for one in so many. */
enum { MET_SAMPLE_SHIFT = 5, MET_BITS = 1 << 20 };
extern uint64_t *lines_met;
void forget_lines_met(void);

/* Whether the last level may still have lines from before the window. */
extern bool has_stale_lines;

/* For a line that a thread's own caches lack. Returns for how many new lines it stands. */
ALWAYS_INLINE unsigned note_outer_use(uint64_t line) {
    if (USUALLY(mixed(line) >> (64 - MET_SAMPLE_SHIFT))) return 0;
    const uint64_t bit = (mixed(line) >> 39) % MET_BITS;
    const unsigned lines = (~lines_met[bit / 64] >> bit % 64 & 1) << MET_SAMPLE_SHIFT;
    lines_met[bit / 64] |= 1ULL << bit % 64;
    model_traffic.met += lines;
    has_stale_lines = 2 * model_traffic.met < 3 * (lines_of(LLC) + lines_of(L2));
    return lines;
}

void log_columns(void);

/* The object is -1 for counts that are not kept apart by data. */
void log_row(unsigned thread, const Instruction *instruction, int64_t object, const Row *row);

/* Takes an equal share of a time for each of so many rows. What is left over stays for the next log,
 * so that the sums do not depend on when logs are written. */
uint64_t take_nanos(uint64_t *picos, unsigned rows);

/* These log counts, or discard them, and take them away. */
void take_segment_counts(unsigned thread, Segment *segment, uint64_t *counts, bool log);
void take_counts(unsigned thread, const Counts *counts, bool log);

#endif
