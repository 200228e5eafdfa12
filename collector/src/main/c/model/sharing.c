#include "sharing.h"

enum { TURN_BLOCKS = 50000, MOST_HANDOVERS = 7, WRITERS = 1 << 13 };

uint16_t turn = 1;

static unsigned whose_turn;

void note_turn(const Thread *thread, uint64_t blocks_done) {
    static uint64_t began;
    if (whose_turn == thread->number && blocks_done - began < TURN_BLOCKS) return;
    whose_turn = thread->number;
    began = blocks_done;
    turn = turn == UINT16_MAX ? 1 : turn + 1;
}

static bool was_just_anothers(const Sharing *line) {
    return line->mine && line->writer != whose_turn % WRITERS && (uint16_t)(turn - line->turn) <= 2 * threads_alive;
}

void hand_over(Sharing *line) {
    bool contended = was_just_anothers(line);
    line->theirs = contended ? line->mine : 0;
    line->handovers = contended ? least(MOST_HANDOVERS, line->handovers + 1) : line->handovers / 2u;
    line->mine = 0;
    line->writer = whose_turn % WRITERS;
    line->turn = turn;
}

bool is_shared(const Page *page, uint64_t line, bool writes) {
    const Sharing *sharing = page->sharing ? &page->sharing[line & (lines_in_page() - 1)] : NULL;
    return sharing && was_just_anothers(sharing) && (writes || sharing->theirs);
}
