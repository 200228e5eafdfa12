/* The ideal caches' beginning and end, and what is done when their times run out. */
#include "ideal.h"

#include "host.h"

enum { FIRST_PLACES = 1 << 16, PLACES_A_LINE = 8, LEAST_WORDS = 1 << 16, MOST_WORDS = 1 << 25 };

LastIdeal last_ideal = {.oldest = 1};

static uint64_t places_for(Level level, uint64_t places) {
    while (places < PLACES_A_LINE * lines_of(level)) places *= 2;
    return places;
}

void begin_ideals(Ideals *ideals) {
    uint64_t places = places_for(L1D, FIRST_PLACES);
    ideals->first = (FirstIdeal){.lines = host_allocate_pages(lines_of(L1D) * sizeof(IdealLine)),
                                 .ring = host_allocate_pages(places * sizeof(uint32_t)),
                                 .taken = host_allocate_pages(places / 8),
                                 .places = places,
                                 .room = lines_of(L1D)};
    places = places_for(L2, 1);
    ideals->middle = (MiddleIdeal){.ring = host_allocate_pages(places * sizeof(uint64_t)), .places = places, .room = lines_of(L2)};
    if (!last_ideal.latest) last_ideal.room = lines_of(LLC);
    begin_owner(ideals);
}

void end_ideals(Ideals *ideals) {
    end_owner(ideals);
    host_free_pages(ideals->first.lines, lines_of(L1D) * sizeof(IdealLine));
    host_free_pages(ideals->first.ring, ideals->first.places * sizeof(uint32_t));
    host_free_pages(ideals->first.taken, ideals->first.places / 8);
    host_free_pages(ideals->middle.ring, ideals->middle.places * sizeof(uint64_t));
}

/* Gives its lines the latest times, in their order. Those that only the real level holds are older,
 * so the real level's order stays as it is. */
void compact_first(FirstIdeal *ideal, uint64_t now) {
    const uint64_t held = lines_of(L1D) - ideal->room;
    uint32_t newest = 0;
    for (uint64_t i = 0; i < held; i++) {
        uint32_t index = take_oldest_of_first(ideal);
        ideal->lines[index].next = newest;
        newest = index;
    }
    for (uint64_t i = 0; i < held; i++, newest = ideal->lines[newest].next)
        put_in_first(ideal, newest, ideal->lines[newest].way->used = now - i);
    ideal->oldest = now - held;
}

void compact_middle(Ideals *ideals) {
    MiddleIdeal *ideal = &ideals->middle;
    uint64_t wrap = ideal->places - 1, to = ideal->next;
    for (uint64_t from = ideal->next; from-- > ideal->oldest;) {
        uint64_t line = ideal->ring[from & wrap];
        if (!line) continue;
        ideal->ring[from & wrap] = 0;
        ideal->ring[places_of(ideals, line)->middle = --to & wrap] = line;
    }
    ideal->oldest = to;
}

/* Numbers the times from 1 again. There is then room for many uses of each line that was visited. */
void renumber_last(void) {
    LastIdeal *ideal = &last_ideal;
    const uint64_t *latest = ideal->latest;
    uint32_t *before = host_allocate((ideal->words + 1) * sizeof *before);
    before[0] = 1;
    for (uint64_t i = 0; i < ideal->words; i++) before[i + 1] = before[i] + bits_in(latest[i]);
    for (Page *page = newest_page; page; page = page->older)
        for (Line *line = page->lines; line < page->lines + lines_in_page(); line++) {
            uint64_t time = line->last_time;
            if (time)
                line->last_time =
                    time < ideal->oldest ? 0 : before[time / 64] + bits_in(latest[time / 64] & ((1ULL << time % 64) - 1));
        }
    host_free(before);
    host_free_pages(ideal->latest, ideal->words * sizeof *latest);
    ideal->words = least(MOST_WORDS, LEAST_WORDS + page_count * lines_in_page() / 2);
    ideal->latest = host_allocate_pages(ideal->words * sizeof *latest);
    for (ideal->now = ideal->oldest = 1; ideal->now <= lines_of(LLC) - ideal->room; ideal->now++)
        ideal->latest[ideal->now / 64] |= 1ULL << ideal->now % 64;
}
