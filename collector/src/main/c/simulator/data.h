/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * What --arrays adds: which data each access touches, and why it misses.
 *
 *   shadow.c   what is known of each byte and line of the program's memory
 *   symbols.c  static variables and allocators, from ELF symbol tables
 *   blocks.c   heap blocks, mappings and stacks, and the calls that made them
 *   causes.c   plays the trace in model.c's place, with the same misses, and gives each a cause
 *   ideal.c    the fully associative caches that tell conflicts, with caches.h
 *   tenants.c  where the private caches hold a line that several threads use
 *   sharing.c  lines that threads write in turn
 *   reuse.c    sampled reuse distances
 *   sites.c    the counts of one instruction on one object, and their records in the log */
#ifndef DATA_H
#define DATA_H

#include "simulator.h"

enum { CACHES = LLC + 1 };

/* The orders are those of Cause.java and DataObject.java. */
typedef enum { COLD, SHARING, CONFLICT, STRIDE, CAPACITY, CAUSES } Cause;
typedef enum { UNEXPLAINED, STATIC, HEAP, MAPPED, STACK } ObjectKind;

/* Records of the log, beside those of output.c. SimulatedData.java reads them. */
enum { OBJECT_RECORD = 32, SITE_RECORD, REUSE_RECORD, TOO_MANY_OBJECTS_RECORD };

static inline ULong mixed(ULong value) { return value * 0x9e3779b97f4a7c15ULL; }

/* Whether x86's instruction is there is known only as the tool starts. */
extern Bool has_popcount;

static inline UInt bits_in(ULong word) {
#ifdef VGA_amd64
    if (LIKELY(has_popcount)) {
        __asm__ volatile("popcnt %0, %0" : "+r"(word) : : "cc");
        return word;
    }
#endif
    word -= word >> 1 & 0x5555555555555555ULL;
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL);
    return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fULL) * 0x0101010101010101ULL >> 56;
}

/* shadow.c. A mask has a bit for each byte of a line, or for each 64th of a longer one. */
enum { SHADOW_SHIFT = 12, SHADOW_BYTES = 1 << SHADOW_SHIFT };
enum { BLOCK_START = 1 << 15, MAX_OBJECTS = BLOCK_START, RECENT_PAGES = 1 << 16 };

/* Where one thread's private caches last put a line. See caches.h. */
typedef struct __attribute__((packed, aligned(2))) {
    UInt entry, in_ring;
    UShort way;
} Places;

typedef struct {
    UInt last_time; /* in the ideal last level */
    Places places;
    UShort tenant; /* whose those are; 0 until the line is used */
    UShort last_way;
} Line;

/* What only a program with threads needs of a line. */
typedef struct __attribute__((packed, aligned(4))) {
    ULong users;        /* a bit for each earlier tenant whose id is below 64 */
    ULong mine, theirs; /* masks of what its latest writer wrote in this turn, and the one before */
    UShort turn;
    UShort writer : 13, handovers : 3;
} Sharing;

typedef struct Page {
    UShort *objects; /* one for each 2^shift bytes */
    UInt shift;
    UShort whole; /* where objects points while the page has only one */
    Addr number;
    struct Page *older;
    Sharing *sharing; /* for each line, or NULL */
    Line lines[];
} Page;

extern Page *newest_page;
extern ULong page_count;
extern Page *recent_pages[RECENT_PAGES];
Page *find_page(Addr address);
void begin_sharing(Page *page);
void paint(Addr start, Addr end, UInt object, UInt grain_shift);
void paint_block(Addr start, SizeT bytes, UInt object);
void erase_block(Addr start);
UInt object_at(Addr address);

static inline UInt lines_in_page(void) { return SHADOW_BYTES >> geometry[L1D].line_shift; }

static inline Page *page_at(Addr address) {
    Page *page = recent_pages[(address >> SHADOW_SHIFT) % RECENT_PAGES];
    return LIKELY(page && page->number == address >> SHADOW_SHIFT) ? page : find_page(address);
}

static inline Sharing *sharing_of(Page *page, ULong line) {
    if (UNLIKELY(!page->sharing)) begin_sharing(page);
    return &page->sharing[line & (lines_in_page() - 1)];
}

static inline UInt object_in(const Page *page, Addr address) {
    return page->objects[(address & (SHADOW_BYTES - 1)) >> page->shift] & (BLOCK_START - 1);
}

/* symbols.c */
typedef enum { NO_ALLOCATOR, MALLOC, CALLOC, REALLOC, MEMALIGN, POSIX_MEMALIGN, FREE } Allocator;
void forget_modules(Addr start, Addr end);

/* blocks.c */
UInt add_static(const HChar *name, UInt module, Addr address_in_file, SizeT bytes);
void enter_allocator(Allocator allocator, const ULong *words);
void note_ending(const Segment *segment, Addr sp, Addr result);
UInt current_call(void);
void log_objects(Bool all);

/* sites.c */
typedef struct {
    ULong references, tlb_misses, misses[CACHES], causes[CACHES][CAUSES];
    ULong lines[CACHES], used[CACHES]; /* those fetched and judged, and the bits of their masks */
    ULong breaks, outer_breaks;        /* steps that were not the stride; and not the outer stride */
    ULong far;                         /* misses of a fully associative first level */
    ULong false_writes, true_writes;
} Tally;

/* The stride is the step from one access to the next that has the majority, if any has. The outer
 * stride is that between the starts of runs of such steps. */
typedef struct Site {
    const void *context; /* its thread, or that thread's cell for a call path */
    UInt object, thread;
    Addr last;
    Long stride;
    Tally tally;
    Long votes, outer_stride, outer_votes; /* tally.references is yet to be added to the votes */
    Addr run_start, lowest, highest;
    Segment *segment;
    UInt access;
    UInt lines_held; /* it must stay while the last level names it */
    Node *regions, *path;
    Bool paused, ended;
    struct Reuse *reuses;
    struct Site *chain;
} Site;

/* Sampled accesses of a site that found their lines this far down the stack of recent ones. */
typedef struct Reuse {
    struct Reuse *next;
    const Instruction *previous; /* what fetched the line before; NULL at its first use */
    ULong lines, samples;
    Bool same_call, other_bytes;
} Reuse;

/* One of a segment's accesses, with the site that last counted it. */
typedef struct {
    Site *site;
    ULong mask; /* of its bytes, were it at the start of a 64-byte line */
    UInt last_byte;
    Bool writes;
} Probe;

typedef struct Probes {
    const void *context; /* that of their sites */
    Probe of[];
} Probes;

void change_context(Segment *segment, const void *context);
Site *find_site(Segment *segment, Probe *probe, UInt object, Addr address);
void break_stride(Site *site, Addr address);
void end_sites(const Thread *thread);

static inline const Instruction *instruction_of(const Site *site) {
    return &site->segment->instruction[site->segment->access[site->access].instruction];
}

/* sharing.c */
extern UInt threads_alive;
extern UShort turn;
void note_turn(ULong blocks_done);
void hand_over(Sharing *line);
Bool is_shared(const Page *page, ULong line, Bool writes);

static inline void note_write(Sharing *line, ULong mask, Site *site) {
    if (UNLIKELY(line->turn != turn)) hand_over(line);
    if (UNLIKELY(line->theirs)) {
        site->tally.false_writes += !(mask & line->theirs);
        site->tally.true_writes += (mask & line->theirs & line->mine) && line->handovers > 2;
    }
    line->mine |= mask;
}

/* reuse.c. One line of every aligned sixteen is followed, which is exact for a dense array. */
enum { SAMPLING_SHIFT = 4 };
typedef struct History History;
void end_history(History *history);
void note_return(ULong line, ULong mask, Site *site);
void note_departure(ULong line);

static inline Bool is_sampled(ULong line) {
    ULong hash = mixed(line >> SAMPLING_SHIFT);
    return mixed(hash ^ hash >> 29) >> (64 - SAMPLING_SHIFT) == (line & ((1 << SAMPLING_SHIFT) - 1));
}

/* What a thread has for all this. */
struct Data {
    struct Caches *caches;
    struct Calls *calls;
    History *history;
};

void end_calls(struct Calls *calls);
struct Calls *begin_calls(void);

#endif
