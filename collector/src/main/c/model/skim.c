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

static size_t sieve_bytes(void) { return sizeof(Sieve) + sizeof(uint64_t) * ((1ULL << sieve_bits()) + lines_of(L2)); }

static uint64_t *earlier_words(Sieve *sieve) { return sieve->words + (1ULL << sieve_bits()); }

static bool is_nearly_full(const Sieve *sieve) {
    enum { LEAST_EIGHTHS = 7 };
    uint64_t held = 0;
    for (uint64_t i = 0; i < 1ULL << sieve_bits(); i++) held += sieve->words[i] != 0;
    return 8 * held >= (uint64_t)LEAST_EIGHTHS << sieve_bits();
}

void begin_sieve(Thread *thread) {
    thread->sieve = host_allocate_pages(sieve_bytes());
    const uint64_t ways = geometry_of(L2)->ways;
    for (uint64_t set = 0; has_level(L2) && set < geometry_of(L2)->sets; set++)
        memcpy(earlier_words(thread->sieve) + set * ways, words_in(L2, set_at(L2, thread->caches.middle, set)), ways * sizeof(uint64_t));
    empty_caches(&thread->caches);
}

static void put_back(Thread *thread, uint64_t line, bool is_dirty) {
    WriteBacks uncounted = {(uint64_t[DATA_LEVELS]){0}, 0};
    fetch_line(&thread->caches, line, find_in_first(&thread->caches, line), is_dirty, &uncounted);
}

void end_sieve(Thread *thread) {
    Sieve *sieve = thread->sieve;
    if (!sieve) return;
    for (unsigned i = 0; i < WAITING_SWAPS; i++) finish_swap(thread, sieve->swaps[(sieve->next_swap + i) % WAITING_SWAPS]);
    if (!is_nearly_full(sieve))
        for (const uint64_t *word = earlier_words(sieve); word < earlier_words(sieve) + lines_of(L2); word++)
            if (*word) put_back(thread, *word >> 1, false);
    for (const uint64_t *word = sieve->words; word < earlier_words(sieve); word++)
        if (*word) put_back(thread, *word >> 1, *word & DIRTY);
    host_free_pages(sieve, sieve_bytes());
    thread->sieve = NULL;
}

const uint64_t *skim_any(Thread *thread, const uint64_t *trace, const uint64_t *stop) { return skim(thread, trace, stop); }

bool model_is_filled(void) { return !has_stale_lines; }
