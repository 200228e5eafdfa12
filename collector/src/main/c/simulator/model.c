/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The caches: LRU, write-allocate and non-inclusive, with no prefetching and no coherence. An
 * access that spans two lines fetches both, but is one reference and at most one miss a level. */
#include "simulator.h"

#include "pub_tool_aspacemgr.h"

Geometry geometry[LEVELS];
ULong trace[TRACE_WORDS + MAX_BLOCK_WORDS];
ULong *trace_end = trace;
Thread *running;
Segment *newest_segment;

static ULong counts_needed;
static ULong *shared_lines;

/* Fresh pages cost nothing until they are written, and most threads write few. */
static ULong *zeroed_words(ULong words) {
    SizeT bytes = VG_ROUNDUP(words * sizeof(ULong), 65536);
    ULong *memory = VG_(am_shadow_alloc)(bytes);
    tl_assert2(memory, "out of memory");
    return memory;
}

static void free_words(ULong *memory, ULong words) {
    if (memory) VG_(am_munmap_valgrind)((Addr)memory, VG_ROUNDUP(words * sizeof(ULong), 65536));
}

static ULong lines_of(Level level) { return geometry[level].sets * geometry[level].ways; }

void add_segment(Segment *segment) {
    segment->first_count = counts_needed;
    counts_needed += counts_of(segment);
    tl_assert2(counts_needed >> 32 == 0, "the program has too much code to simulate");
    segment->older = newest_segment;
    newest_segment = segment;
}

Thread *new_thread(UInt number) {
    Thread *thread = VG_(calloc)("jcollect.thread", 1, sizeof *thread);
    thread->number = number;
    if (!shared_lines && lines_of(LLC)) shared_lines = zeroed_words(lines_of(LLC));
    for (Level level = L1D; level < LEVELS; level++)
        if (lines_of(level))
            thread->lines[level] = level == LLC ? shared_lines : zeroed_words(lines_of(level));
    /* Line 0 marks an empty way below, but here it must not match a masked-off access. */
    VG_(memset)(thread->lines[L1D], 0xff, lines_of(L1D) * sizeof(ULong));
    return thread;
}

void free_thread(Thread *thread) {
    for (Level level = L1D; level < LEVELS; level++)
        if (level != LLC) free_words(thread->lines[level], lines_of(level));
    free_words(thread->counts, thread->capacity);
    VG_(free)(thread);
}

static void make_room(Thread *thread) {
    ULong capacity = 2 * counts_needed;
    ULong *counts = zeroed_words(capacity);
    for (ULong i = 0; i < thread->capacity; i++)
        if (thread->counts[i]) counts[i] = thread->counts[i];
    free_words(thread->counts, thread->capacity);
    thread->counts = counts;
    thread->capacity = capacity;
}

/* Makes a line the newest of its set, and returns whether it had to be fetched. */
static inline Bool misses(Level level, ULong line) {
    ULong sets = geometry[level].sets, ways = geometry[level].ways;
    ULong *set = running->lines[level] + ways * (sets & (sets - 1) ? line % sets : line & (sets - 1));
    ULong moving = line;
    for (ULong way = 0; way < ways; way++) {
        ULong held = set[way];
        set[way] = moving;
        if (held == line) return False;
        moving = held;
    }
    return True;
}

static inline Bool any_misses(Level level, Addr first, Addr last) {
    UInt shift = geometry[level].line_shift;
    Bool missed = False;
    for (ULong line = first >> shift; line <= last >> shift; line++) missed |= misses(level, line);
    return missed;
}

static __attribute__((noinline)) void access_data(Addr first, Addr last, ULong *counts) {
    if (first == 0) {
        counts[MASKED_OFF]++;
        return;
    }
    UInt shift = geometry[L1D].line_shift;
    Bool missed_l1 = False, missed_l2 = False, missed_llc = False;
    for (ULong line = first >> shift; line <= last >> shift; line++) {
        if (!misses(L1D, line)) continue;
        missed_l1 = True;
        if (geometry[L2].sets && !misses(L2, line)) continue;
        missed_l2 = True;
        if (geometry[LLC].sets) missed_llc |= misses(LLC, line);
    }
    if (missed_l1) {
        counts[L1D]++;
        counts[L2] += missed_l2;
        counts[LLC] += missed_llc;
    }
}

static void translate_data(const Segment *segment, const ULong *addresses, ULong *counts) {
    for (UInt i = 0; i < segment->accesses; i++)
        if (addresses[i] && any_misses(DTLB, addresses[i], addresses[i] + segment->access[i].last_byte))
            counts[1 + ACCESS_COUNTS * i + DTLB]++;
}

static void fetch(const Segment *segment, ULong *counts) {
    counts += 1 + ACCESS_COUNTS * segment->accesses;
    for (UInt i = 0; i < segment->instructions; i++) {
        const Instruction *instruction = &segment->instruction[i];
        if (instruction->continued) continue;
        Addr first = instruction->address, last = first + instruction->length - 1;
        for (Level level = L1I; level <= ITLB; level++)
            if (geometry[level].sets && any_misses(level, first, last))
                counts[FETCH_COUNTS * i + level - L1I]++;
    }
}

/* Nearly all the simulator's time is spent here. Most accesses hit their set's newest line, which
 * changes nothing. The arguments are constants in each copy that the compiler makes. */
static inline __attribute__((always_inline)) void play(Bool sets_are_a_power_of_two, Bool extras) {
    const ULong *newest = running->lines[L1D];
    const ULong sets = geometry[L1D].sets, ways = geometry[L1D].ways;
    const UInt shift = geometry[L1D].line_shift;
    ULong *const all_counts = running->counts;
    const ULong *const end = trace_end;
    for (const ULong *next = trace; next < end;) {
        const Segment *segment = (const Segment *)*next++;
        ULong *counts = all_counts + segment->first_count;
        ULong accesses = segment->accesses;
        counts[0]++;
        for (ULong i = 0; i < accesses; i++) {
            Addr first = next[i], last = first + segment->access[i].last_byte;
            ULong line = first >> shift;
            ULong set = sets_are_a_power_of_two ? line & (sets - 1) : line % sets;
            if (UNLIKELY((newest[set * ways] ^ line) | ((last >> shift) ^ line)))
                access_data(first, last, counts + 1 + ACCESS_COUNTS * i);
        }
        if (extras && geometry[DTLB].sets) translate_data(segment, next, counts);
        if (extras && simulates_fetches()) fetch(segment, counts);
        next += accesses;
    }
}

void play_trace(void) {
    if (trace_end == trace) return;
    if (running->capacity < counts_needed) make_room(running);
    Bool extras = geometry[DTLB].sets || simulates_fetches();
    if (geometry[L1D].sets & (geometry[L1D].sets - 1))
        play(False, extras);
    else if (extras)
        play(True, True);
    else
        play(True, False);
    running->has_counts = True;
    trace_end = trace;
}
