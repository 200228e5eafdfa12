#include "reuse.h"

#include "host.h"

enum { FIRST_SIZE = 1 << 10, KEPT_BITS = 4 };

typedef struct Sample {
    uint64_t line, mask;
    const Instruction *fetcher;
    unsigned time, call; /* the time is 0 while it is in the first level */
} Sample;

static uint64_t words_of(const History *history) { return history->size / 4; }

/* Neighbours in memory are neighbours in the table, which spares our own caches. */
static Sample *place_of(const History *history, uint64_t line) {
    uint64_t hash = mixed(line >> (SAMPLING_SHIFT + 4));
    for (uint64_t place = (hash >> 40 << 4) + (line >> SAMPLING_SHIFT) % 16;; place += (hash >> 20 & 0xffff0) + 17) {
        Sample *sample = &history->samples[place & (history->size - 1)];
        if (sample->line == line || !sample->line) return sample;
    }
}

static void add(History *history, uint64_t time, int change) {
    history->bits[time / 64] ^= 1ULL << time % 64;
    for (uint64_t node = time / 64 + 1, end = words_of(history); node < end; node += node & -node) history->tree[node] += change;
}

static uint64_t count_until(const History *history, uint64_t time) {
    uint64_t count = bits_in(history->bits[time / 64] & ((2ULL << time % 64) - 1));
    for (uint64_t node = time / 64; node; node &= node - 1) count += history->tree[node];
    return count;
}

void end_history(const History *history) {
    host_free_pages(history->samples, history->size * sizeof(Sample));
    host_free_pages(history->bits, words_of(history) * sizeof *history->bits);
    host_free_pages(history->tree, words_of(history) * sizeof *history->tree);
}

/* Numbers the times from 1 again, in a table of this size. */
static void rebuild(History *history, uint64_t size) {
    History old = *history;
    history->size = size;
    history->samples = host_allocate_pages(size * sizeof(Sample));
    history->bits = host_allocate_pages(words_of(history) * sizeof *history->bits);
    history->tree = host_allocate_pages(words_of(history) * sizeof *history->tree);
    for (const Sample *sample = old.samples; sample < old.samples + old.size; sample++) {
        if (!sample->line) continue;
        Sample *moved = place_of(history, sample->line);
        *moved = *sample;
        moved->time = count_until(&old, sample->time);
    }
    for (uint64_t time = 1; time <= old.out; time++) add(history, time, 1);
    history->now = old.out;
    end_history(&old);
}

static void count(Site *site, Reuse seen) {
    for (Reuse **link = &site->reuses, *reuse; (reuse = *link); link = &reuse->next)
        if (reuse->lines == seen.lines && reuse->previous == seen.previous && reuse->same_call == seen.same_call &&
            reuse->other_bytes == seen.other_bytes) {
            seen.samples += reuse->samples;
            *link = reuse->next;
            seen.next = site->reuses;
            *(site->reuses = reuse) = seen;
            return;
        }
    seen.next = site->reuses;
    site->reuses = host_allocate(sizeof seen);
    *site->reuses = seen;
}

void note_return(History *history, uint64_t line, uint64_t mask, Site *site, const Call *call) {
    const unsigned serial = call ? call->serial : 0;
    if (4 * history->count >= 3 * history->size) rebuild(history, greatest(FIRST_SIZE, 2 * history->size));
    Sample *sample = place_of(history, line);
    Reuse seen = {.samples = 1};
    if (sample->line) {
        uint64_t later = history->out-- - count_until(history, sample->time);
        uint64_t lines = lines_of(L1D) + (later << SAMPLING_SHIFT);
        unsigned dropped = greatest(KEPT_BITS, 64 - __builtin_clzll(lines)) - KEPT_BITS;
        add(history, sample->time, -1);
        seen.lines = lines >> dropped << dropped;
        seen.previous = sample->fetcher;
        seen.same_call = sample->call == serial;
        seen.other_bytes = sample->mask != mask;
    } else {
        history->count++;
    }
    *sample = (Sample){line, mask, instruction_of(site), 0, serial};
    count(site, seen);
}

void note_departure(History *history, uint64_t line) {
    if (history->now + 1 == 64 * words_of(history)) rebuild(history, history->size);
    add(history, place_of(history, line)->time = ++history->now, 1);
    history->out++;
}
