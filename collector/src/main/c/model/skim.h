/* Warms the last level at a fraction of the price of playing. A sieve stands in for a thread's own caches:
 * it has as many lines as they do, each with one possible place, and nothing is counted or timed behind it.
 * Afterwards its lines go back into those caches, which a short stretch of playing then puts in order.
 *
 * L2 would have kept many lines that lose their one place in the sieve, and perhaps those that it had before.
 * So these are remembered as spares, each line has the epoch of its latest use, and the latest of all go back.
 *
 * skim.c and tuned.c each compile a copy. */
#ifndef SKIM_H
#define SKIM_H

#include "play.h"

enum { WAITING_SWAPS = 8, EPOCH_SHIFT = 48, EPOCHS_A_FILLING = 4 };

#define WITHOUT_EPOCH ((1ULL << EPOCH_SHIFT) - 1)

/* A line that has entered the sieve, and the word that has left it. Words are as in sets.h. */
typedef struct {
    uint64_t line, evicted;
} Swap;

typedef struct Sieve {
    uint64_t next_swap, epoch; /* the second is shifted, as in words */
    Swap swaps[WAITING_SWAPS]; /* they wait while the real processor fetches their sets */
    uint64_t words[];          /* its own, and then twice as many spares; each is below its epoch */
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

ALWAYS_INLINE uint64_t *spare_for(Sieve *sieve, uint64_t line, unsigned bits) {
    return &sieve->words[(1ULL << bits) + ((line + (mixed(line >> 6) >> 32)) & ((2ULL << bits) - 1))];
}

ALWAYS_INLINE uint64_t sieved_line(uint64_t word) { return (word & WITHOUT_EPOCH) >> 1; }

ALWAYS_INLINE void finish_swap(Thread *thread, Swap swap) {
    WriteBacks uncounted = {(uint64_t[DATA_LEVELS]){0}, 0};
    if (!swap.line) return;
    uint64_t *word = place_in(thread->sieve, swap.line, sieve_bits());
    const unsigned dirty = fetch_from_last(&thread->caches, swap.line, physical_of(swap.line), &(Fetch){0}, &uncounted);
    if (sieved_line(*word) == swap.line) *word |= dirty;
    if (swap.evicted && (geometry_of(LLC)->inclusion == VICTIM || swap.evicted & DIRTY)) give_to_last_level(&thread->caches, swap.evicted, &uncounted);
}

NEVER_INLINE void enter_sieve(Thread *thread, uint64_t address, uint64_t *word, bool writes) {
    Sieve *sieve = thread->sieve;
    const Swap swap = {sieved_line(address >> geometry_of(L1D)->line_shift << 1), *word & WITHOUT_EPOCH}; /* no address may reach the epoch */
    const bool is_there = swap.evicted >> 1 == swap.line;
    if (RARELY(!swap.line)) return;
    if (!is_there) {
        uint64_t *own = spare_for(sieve, swap.line, sieve_bits()), *spare = spare_for(sieve, swap.evicted >> 1, sieve_bits());
        *own = sieved_line(*own) == swap.line ? 0 : *own;
        *spare = greatest(*spare, *word & ~(uint64_t)DIRTY);
    }
    *word = sieve->epoch | swap.line << 1 | writes | (is_there & swap.evicted);
    if (is_there) return;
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
    const uint64_t epoch = sieve->epoch = least(UINT16_MAX, 1 + (sieve->next_swap * EPOCHS_A_FILLING >> bits)) << EPOCH_SHIFT;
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
            if (RARELY((*word | !writes) != (line << 1 | epoch | DIRTY))) enter_sieve(thread, address, word, writes);
        }
        next += segment->accesses;
    }
    return next;
}

#endif
