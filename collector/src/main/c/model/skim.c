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

static size_t sieve_bytes(void) { return sizeof(Sieve) + (sizeof(uint64_t) << sieve_bits()); }

void begin_sieve(Thread *thread) {
    empty_caches(&thread->caches);
    thread->sieve = host_allocate_pages(sieve_bytes());
}

void end_sieve(Thread *thread) {
    Sieve *sieve = thread->sieve;
    WriteBacks uncounted = {(uint64_t[DATA_LEVELS]){0}, 0};
    if (!sieve) return;
    for (unsigned i = 0; i < WAITING_SWAPS; i++) finish_swap(thread, sieve->swaps[(sieve->next_swap + i) % WAITING_SWAPS]);
    for (const uint64_t *word = sieve->words; word < sieve->words + (1ULL << sieve_bits()); word++)
        if (*word) fetch_line(&thread->caches, *word >> 1, NULL, *word & DIRTY, &uncounted);
    host_free_pages(sieve, sieve_bytes());
    thread->sieve = NULL;
}

const uint64_t *skim_any(Thread *thread, const uint64_t *trace, const uint64_t *stop) { return skim(thread, trace, stop); }

bool model_is_filled(void) { return !has_stale_lines; }
