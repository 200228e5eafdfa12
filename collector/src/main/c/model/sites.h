/* A site is one access of one thread, on one call path, to one object. When misses are explained,
 * accesses are counted by site, with the pattern of their addresses. */
#ifndef SITES_H
#define SITES_H

#include "paths.h"
#include "shadow.h"
#include "table.h"

/* What is set to zero each time that it is logged. */
typedef struct {
    uint64_t references;           /* without those that are still in the row */
    uint64_t breaks, outer_breaks; /* steps that were not the stride; and not the outer stride */
    uint64_t far;                  /* misses of the ideal first level */
    uint64_t false_writes, true_writes;
    uint64_t lines[DATA_LEVELS], used[DATA_LEVELS]; /* lines fetched and since evicted; the bits of their masks */
} Pattern;

/* The stride is the step from one access to the next that has the majority, if any has. The outer
 * stride is that between the starts of runs of such steps. */
typedef struct Site {
    Link link; /* the access, the context and the object */
    unsigned object, thread;
    uint64_t last;
    int64_t stride;
    Row row;
    Pattern pattern;
    int64_t votes, outer_stride, outer_votes; /* row.references is yet to be added to the votes */
    uint64_t run_start, lowest, highest;
    Segment *segment;
    unsigned access;
    unsigned lines_held; /* it must stay while the last level names it */
    Path path;
    bool ended;
    struct Reuse *reuses;
} Site;

/* Sampled accesses of a site that found their lines this far down the stack of recent ones. */
typedef struct Reuse {
    struct Reuse *next;
    const Instruction *previous; /* what fetched the line before; NULL at its first use */
    uint64_t lines, samples;
    bool same_call, other_bytes;
} Reuse;

/* One of a segment's accesses, with the site that last counted it. */
typedef struct {
    Site *site;
    uint64_t mask; /* of its bytes, were it at the start of a 64-byte line */
} RecentSite;

typedef struct SegmentSites {
    const void *context; /* that of these sites: their thread, or its counts for a call path */
    RecentSite of[];
} SegmentSites;

void change_context(Segment *segment, const void *context);
Site *find_site(const Thread *thread, Segment *segment, unsigned access, unsigned object, uint64_t address);
void break_stride(Site *site, uint64_t address);

/* Logs, or discards, what has been counted since the last time; perhaps the patterns too. Those of
 * threads that have ended always go. */
void take_sites(bool log, bool with_patterns);

/* NULL ends those of every thread. */
void end_sites(const Thread *thread);

static inline const Instruction *instruction_of(const Site *site) {
    return &site->segment->instruction[site->segment->access[site->access].instruction];
}

ALWAYS_INLINE RecentSite *sites_in_context(Segment *segment, const void *context) {
    if (RARELY(!segment->sites || segment->sites->context != context)) change_context(segment, context);
    return segment->sites->of;
}

/* Returns the site that has counted it. */
ALWAYS_INLINE Site *count_reference(const Thread *thread, Segment *segment, RecentSite *recent, const Page *page,
                                    uint64_t address) {
    Site *site = recent->site;
    unsigned object = object_in(page, address);
    if (RARELY(site->object != object)) site = find_site(thread, segment, recent - segment->sites->of, object, address);
    site->row.references++;
    if (RARELY((int64_t)(address - site->last) != site->stride)) break_stride(site, address);
    site->last = address;
    return site;
}

#endif
