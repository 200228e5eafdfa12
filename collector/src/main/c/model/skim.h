/* Warms the last level at a fraction of the price of playing. A sieve stands in for a thread's own caches:
 * it has as many lines as they do, each with one possible place, and nothing is counted or timed behind it.
 * Afterwards its lines go back into those caches, which a short stretch of playing then puts in order.
 * Unless they are enough to fill L2, so do the lines that L2 had before: little has pushed those out.
 *
 * skim.c and tuned.c each compile a copy. */
#ifndef SKIM_H
#define SKIM_H

#include "play.h"

enum { WAITING_SWAPS = 8 };

/* A line that has entered the sieve, and the word that has left it. Words are as in sets.h. */
typedef struct {
    uint64_t line, evicted;
} Swap;

typedef struct Sieve {
    unsigned next_swap;
    Swap swaps[WAITING_SWAPS]; /* they wait while the real processor fetches their sets */
    uint64_t words[];          /* its own, and then one for each way of L2, as that was before */
} Sieve;

/* Skims the segments that start before `stop`, and returns where the next starts. */
typedef const uint64_t *Skim(Thread *thread, const uint64_t *trace, const uint64_t *stop);

/* skim.c */
Skim skim_any;
void begin_sieve(Thread *thread);
void end_sieve(Thread *thread);

/* tuned.c */
Skim skim_tuned;

ALWAYS_INLINE unsigned sieve_bits(void) { return 63 - __builtin_clzll(greatest(2, lines_of(has_level(L2) ? L2 : L1D))); }

/* Neighbours stay together, for the real processor's caches. */
ALWAYS_INLINE uint64_t *place_in(Sieve *sieve, uint64_t line, unsigned bits) { return &sieve->words[(line + (line >> bits) * 613) & ((1ULL << bits) - 1)]; }

ALWAYS_INLINE void finish_swap(Thread *thread, Swap swap) {
    WriteBacks uncounted = {(uint64_t[DATA_LEVELS]){0}, 0};
    if (!swap.line) return;
    uint64_t *word = place_in(thread->sieve, swap.line, sieve_bits());
    const unsigned dirty = fetch_from_last(&thread->caches, swap.line, physical_of(swap.line), &(Fetch){0}, &uncounted);
    if (*word >> 1 == swap.line) *word |= dirty;
    if (swap.evicted && (geometry_of(LLC)->inclusion == VICTIM || swap.evicted & DIRTY)) give_to_last_level(&thread->caches, swap.evicted, &uncounted);
}

NEVER_INLINE void enter_sieve(Thread *thread, uint64_t address, uint64_t *word, bool writes) {
    Sieve *sieve = thread->sieve;
    const Swap swap = {address >> geometry_of(L1D)->line_shift, *word};
    if (RARELY(!swap.line)) return;
    *word = swap.line << 1 | writes;
    if (swap.evicted >> 1 == swap.line) return;
    prefetch_last_set(set_of(LLC, physical_of(swap.line)));
    if (geometry_of(LLC)->inclusion == VICTIM || swap.evicted & DIRTY) prefetch_last_set(set_of(LLC, physical_of(swap.evicted >> 1)));
    if (has_stale_lines) note_outer_use(swap.line);
    use_translation(&thread->tlbs, translate(&thread->tlbs, address, &(TlbOutcome){0}));
    Swap *oldest = &sieve->swaps[sieve->next_swap++ % WAITING_SWAPS];
    finish_swap(thread, *oldest);
    *oldest = swap;
}

/* Of an access that spans lines, only the first is seen. */
ALWAYS_INLINE const uint64_t *skim(Thread *thread, const uint64_t *next, const uint64_t *const stop) {
    Sieve *const sieve = thread->sieve;
    uint64_t *const all_counts = thread->counts.words;
    const unsigned bits = sieve_bits();
    const bool by_path = thread->paths;
    while (next < stop) {
        Segment *segment = (Segment *)*next++;
        if (RARELY(by_path) && segment->kind != CODE) {
            next += play_event(thread, segment, next, GENERAL);
            continue;
        }
        (RARELY(by_path) ? counts_without_calls(thread, segment) : all_counts + segment->first_count)[SKIMMED]++;
        for (const HitTest *test = segment->test, *const end = test + segment->skimmed_accesses; test < end; test++) {
            const uint64_t address = next[test->skimmed], line = address >> geometry_of(L1D)->line_shift;
            const bool writes = segment->test[test->skimmed].writes;
            uint64_t *word = place_in(sieve, line, bits);
            if (RARELY((*word | !writes) != (line << 1 | DIRTY))) enter_sieve(thread, address, word, writes);
        }
        next += segment->accesses;
    }
    return next;
}

#endif
