/* A sieve's beginning and end, and the count of the lines that a window has met. */
#include "skim.h"

#include <string.h>

#include "host.h"

uint64_t *lines_met;
bool has_stale_lines;

void forget_lines_met(void) {
    if (!lines_met) lines_met = host_allocate_pages(MET_BITS / 8);
    memset(lines_met, 0, MET_BITS / 8);
    model_traffic.met = 0;
    has_stale_lines = true;
}

enum { EXACT_AGES = 8, AGES = 24 };

static uint64_t sieve_words(void) { return 3ULL << sieve_bits(); }

static size_t sieve_bytes(void) { return sizeof(Sieve) + sizeof(uint64_t) * sieve_words(); }

void begin_sieve(Thread *thread) {
    thread->sieve = host_allocate_pages(sieve_bytes());
    for (uint64_t set = 0; has_level(L2) && set < geometry_of(L2)->sets; set++)
        for (unsigned way = 0; way < geometry_of(L2)->ways; way++) {
            const uint64_t line = words_in(L2, set_at(L2, thread->caches.middle, set))[way] >> 1;
            if (line) *spare_for(thread->sieve, line, sieve_bits()) = line << 1;
        }
    empty_caches(&thread->caches);
}

/* In epochs; beyond the first few, in doublings. */
static unsigned age_of(const Sieve *sieve, uint64_t word) {
    const int epochs = (sieve->epoch >> EPOCH_SHIFT) - (word >> EPOCH_SHIFT);
    return epochs < EXACT_AGES ? epochs : EXACT_AGES + 63 - __builtin_clzll(epochs / EXACT_AGES);
}

/* The sieve's own lines all go back, since a victim cache lacks them; and spares until L2 is full. */
static void put_back(Thread *thread, const Sieve *sieve) {
    WriteBacks uncounted = {(uint64_t[DATA_LEVELS]){0}, 0};
    uint64_t of_age[AGES] = {0}, younger = 0;
    for (uint64_t i = 0; i < sieve_words(); i++) of_age[age_of(sieve, sieve->words[i])] += sieve->words[i] != 0;
    for (unsigned age = 0; age < AGES; age++) younger += of_age[age];
    for (unsigned age = AGES; age--;) {
        younger -= of_age[age];
        const uint64_t words = !of_age[age] ? 0 : younger < lines_of(L2) ? sieve_words() : 1ULL << sieve_bits();
        for (const uint64_t *word = sieve->words; word < sieve->words + words; word++)
            if (*word && age_of(sieve, *word) == age)
                fetch_line(&thread->caches, sieved_line(*word), find_in_first(&thread->caches, sieved_line(*word)), *word & DIRTY, &uncounted);
    }
}

void end_sieve(Thread *thread) {
    Sieve *sieve = thread->sieve;
    if (!sieve) return;
    for (unsigned i = 0; i < WAITING_SWAPS; i++) finish_swap(thread, sieve->swaps[(sieve->next_swap + i) % WAITING_SWAPS]);
    put_back(thread, sieve);
    host_free_pages(sieve, sieve_bytes());
    thread->sieve = NULL;
}

const uint64_t *skim_any(Thread *thread, const uint64_t *trace, const uint64_t *stop) { return skim(thread, trace, stop); }

bool model_is_filled(void) { return !has_stale_lines; }
