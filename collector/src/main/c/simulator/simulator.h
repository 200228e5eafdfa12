/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * jcollect's cache simulator, a Valgrind tool. It links Valgrind, and so is a program of its own.
 *
 *   instrument.c  makes each block append its addresses to a trace
 *   model.c       plays the trace through the caches, and counts
 *   paths.c       keeps counts apart by call path and region, when asked
 *   data.h        lists the files that name data and explain misses, when asked
 *   output.c      writes the counts for jcollect, which does all the rest
 *   fidelity.c    makes the process behave as a native one
 *   main.c        options, threads, forks and execs
 *
 * Valgrind runs one thread at a time, so nothing here needs a lock. */
#ifndef SIMULATOR_H
#define SIMULATOR_H

#include "pub_tool_basics.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_tooliface.h"

/* The order is that of Geometry.java. A level with no sets is not simulated. */
typedef enum { L1D, L2, LLC, DTLB, L1I, ITLB, LEVELS } Level;

typedef struct {
    ULong sets, ways;
    UInt line_shift;
} Geometry;

extern Geometry geometry[LEVELS];

typedef struct {
    Addr address;
    ULong file_offset;
    UInt module;
    UShort length;
    Bool continued; /* it began in the segment before, which counted it */
} Instruction;

typedef struct {
    UInt last_byte;     /* its size, less one */
    UShort instruction; /* an index into its segment's */
    Bool writes;
} Access;

/* When calls are followed, a block that may call or return ends in a segment that has no counts.
 * In the trace, the stack pointer follows it; with --arrays, the result register too. An allocator
 * then starts with such a segment, followed by the stack pointer and three arguments. */
typedef enum { GOES_ON, JUMPS, RETURNS, CALLS, CALLS_BY_POINTER, ALLOCATES } Ending;

typedef struct Paths Paths;

/* Straight-line code between two exits of a block. It runs whole, so that one count of executions
 * serves all its instructions. In the trace, its address is followed by that of each access. */
typedef struct Segment {
    UInt first_count;
    UShort accesses, instructions;
    Instruction *instruction;
    struct Segment *older;
    struct Cell *cell; /* its counts on the path that it last ran in */
    const Paths *cell_owner;
    struct Probes *probes; /* with --arrays */
    Ending ending;
    Access access[];
} Segment;

/* A segment's counts: its executions, ACCESS_COUNTS for each access, then, if fetches are
 * simulated, FETCH_COUNTS for each instruction. A data level's misses are at its Level. */
enum { MASKED_OFF = DTLB + 1, ACCESS_COUNTS };
enum { FETCH_COUNTS = 2 };

/* The first level is nearly always hit, so its lines stay in place and carry their time of use. */
typedef struct {
    ULong line, used;
} Way;

enum { HINTS = 2048 };

typedef struct {
    Way *first_level;
    Way *hint[HINTS];     /* by a hash of a line: the way that probably holds it */
    ULong *lines[LEVELS]; /* the other levels, each set newest first; LLC is shared */
    ULong *counts;
    ULong capacity;
    Paths *paths; /* NULL unless calls or regions are followed */
    struct Data *data; /* NULL without --arrays */
    UInt number;
    Bool announced, has_counts;
} Thread;

static inline Bool simulates_fetches(void) { return geometry[L1I].sets || geometry[ITLB].sets; }

static inline UInt counts_of(const Segment *segment) {
    return 1 + ACCESS_COUNTS * segment->accesses +
           (simulates_fetches() ? FETCH_COUNTS * segment->instructions : 0);
}

static inline ULong lines_of(Level level) { return geometry[level].sets * geometry[level].ways; }

static inline ULong set_of(Level level, ULong line) {
    ULong sets = geometry[level].sets;
    return sets & (sets - 1) ? line % sets : line & (sets - 1);
}

/* The high bits are mixed in, since arrays often lie a power of two apart. */
static inline ULong hint_of(ULong line) { return (line + line / HINTS * 613) % HINTS; }

/* model.c */
enum { USUAL_LINE_SHIFT = 6 };
enum { TRACE_WORDS = 2048, MAX_BLOCK_WORDS = 8192 };
extern ULong trace[TRACE_WORDS + MAX_BLOCK_WORDS];
extern ULong *trace_end;
extern Thread *running;
extern Segment *newest_segment;
void add_segment(Segment *segment);
Thread *new_thread(UInt number);
void free_thread(Thread *thread);
void play_trace(void);
ULong *zeroed_words(ULong words);
void prefer_huge_pages(void *memory, SizeT bytes);
void free_words(ULong *memory, ULong words);
Bool misses_tlb(Addr first, Addr last);
void play_fetches(const Segment *segment, ULong *counts);

/* The files of data.h */
extern Bool explains;
extern ULong *trace_limit;
void begin_data(Thread *thread);
void end_data(Thread *thread);
void restart_data(Thread *survivor);
void add_sites(Segment *segment);
void play_explaining(void);
void settle_thread(Thread *thread);
void settle_last_level(void);
void take_sites(Bool log);
UInt allocator_at(Addr address); /* 0 for none */
Bool needs_hurry(UInt allocator);
void hurry_trace(void);
void note_resumption(ThreadId id, ULong blocks_done);
void note_system_call(const Thread *thread, UInt number, const UWord *arguments, UWord result);

/* paths.c */
typedef enum { CALL_NODE, WORKER_NODE, REGION_NODE, TRUNCATED_NODE } NodeKind;

typedef struct Node {
    struct Node *parent;
    NodeKind kind;
    UInt number, module, logged_in;
    ULong offset;
    const HChar *name;
} Node;

extern Bool follows_calls, follows_regions, is_paused;
void begin_paths(Thread *thread, Thread *creator);
void forget_creator(Thread *thread, const Thread *gone);
void end_paths(Thread *thread);
void follow(const Segment *segment, Addr sp);
ULong *counts_on_path(Segment *segment);
Bool path_of(const Segment *segment, Node **regions, Node **path);
void take_path_counts(Thread *thread, Bool log);
Bool take_request(Thread *thread, const UWord *words);

/* instrument.c */
IRSB *instrument(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word);

/* mappings.c */
typedef struct {
    Addr start, end;
    ULong file_offset, device, inode;
    const HChar *path; /* empty, with all else 0, for generated code */
} CodeMapping;

void code_mapped(Addr start, SizeT bytes, Bool readable, Bool writable, Bool executable, ULong debug_info);
void code_unmapped(Addr start, SizeT bytes);
CodeMapping code_mapping_at(Addr address);

/* fidelity.c */
void set_first_argument(const HChar *text);
void before_limit_call(UInt number, const UWord *arguments);
void after_limit_call(UInt number, const UWord *arguments, Bool failed);
void pass_on_limits(void);
void check_stack(Addr sp);

/* output.c */
void begin_log(const HChar *folder);
void locate(Instruction *instruction);
void log_thread(Thread *thread);
void log_time(void);
void log_record(UInt kind, const ULong *fields, UInt count, const HChar *text);
void announce(UInt module);
Bool is_loader(UInt module);
Bool is_openmp_runtime(UInt module);
void log_path(Node *regions, Node *path);
void log_segment(const Thread *thread, const Segment *segment, const ULong *counts);
void log_unbalanced(const HChar *name, Bool has_no_beginning);
void log_too_many_regions(void);
void log_pause(Bool paused);
void log_counts(Thread *thread);
void discard_counts(Thread *thread);
void log_illegal_instruction(Addr address);
void log_long_double(UInt module);
void log_end(void);
void flush_log(void);

#endif
