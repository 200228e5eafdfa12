/* The copies of play.h's loop, the choice among them, and what only the general ones do. */
#include "skim.h"

struct Traffic model_traffic;

/* Bytes that span lines fetch them all, but miss at most once. */
ALWAYS_INLINE bool misses_fetch(Level level, FetchLevel *own, const Instruction *instruction) {
    const unsigned shift = geometry_of(level)->line_shift;
    bool missed = false;
    for (uint64_t line = instruction->address >> shift; line <= (instruction->address + instruction->length - 1) >> shift; line++)
        if (line != own->latest_line) missed |= misses_in(level, own->sets, own->latest_line = line);
    return missed;
}

void fetch_instructions(Thread *thread, const Segment *segment, uint64_t *counts) {
    for (unsigned i = 0; i < segment->instructions; i++) {
        const Instruction *instruction = &segment->instruction[i];
        if (instruction->continued) continue;
        uint64_t *own = counts + counts_of_fetch(segment, i);
        if (has_level(L1I) && misses_fetch(L1I, &thread->code, instruction)) own[L1I_MISSES]++;
        if (has_level(ITLB) && misses_fetch(ITLB, &thread->code_pages, instruction)) own[ITLB_MISSES]++;
    }
}

void time_execution(Thread *thread, Segment *segment, const uint64_t *addresses, uint64_t *counts) {
    uint64_t *access_time[MAX_SEGMENT_ITEMS];
    for (unsigned i = 0; i < segment->accesses; i++)
        access_time[i] = (model.explains ? segment->sites->of[i].site->row.access : counts + counts_of_access(i)) + MODEL_TIME;
    time_segment(&thread->timing, segment, addresses, counts, access_time);
}

static Finish *finish_for(const Thread *thread) { return !thread->is_tuned ? finish_any : model.explains ? explain_tuned : count_tuned; }

#define COPY(name, mode)                                                                                        \
    NEVER_INLINE __attribute__((aligned(64))) const uint64_t *name(Thread *thread, const uint64_t *trace,       \
                                                                   const uint64_t *stop, const uint64_t *end) { \
        return play(thread, trace, stop, end, mode, finish_for(thread));                                        \
    }

COPY(play_plainly, 0)
COPY(play_in_general, GENERAL)
COPY(play_explaining, EXPLAINS)
COPY(play_explaining_threads, EXPLAINS | THREADED)
COPY(play_explaining_in_general, EXPLAINS | THREADED | GENERAL)

static Copy *copy_for(const Thread *thread) {
    const bool general = geometry_of(L1D)->line_shift != USUAL_LINE_SHIFT || thread->paths || simulates_fetches() ||
                         translates_hits() || thread->timing.stretch != UNTIMED;
    if (!model.explains) return general ? play_in_general : thread->is_tuned ? play_tuned : play_plainly;
    return general ? play_explaining_in_general : threads_alive > 1 ? play_explaining_threads : play_explaining;
}

const uint64_t *model_play(Thread *thread, const uint64_t *trace, const uint64_t *end, uint64_t words) {
    const uint64_t *const stop = trace + least(end - trace, words);
    Timing *timing = &thread->timing;
    if (!thread->paths) reserve_counts(&thread->counts);
    thread->has_counts = true;
    whose_turn = thread->number;
    if (fidelity == SKIMS) {
        if (!thread->sieve) begin_sieve(thread);
        return (thread->is_tuned ? skim_tuned : skim_any)(thread, trace, stop);
    }
    if (model.explains) keep_room_in_first(&thread->observer->ideals.first, thread->caches.now);
    while (trace < stop) {
        const uint64_t *next = copy_for(thread)(thread, trace, trace + least(stop - trace, timing->words_left), end);
        timing->words_left -= next - trace;
        trace = next;
        if (timing->words_left <= 0) begin_next_stretch(timing, busy_threads());
    }
    return trace;
}

static uint64_t *unplayed_counts(Thread *thread, const Segment *code) {
    if (!thread->paths) reserve_counts(&thread->counts);
    thread->has_counts = true;
    return thread->paths ? counts_without_calls(thread, (Segment *)code) : thread->counts.words + code->first_count;
}

void model_count(Thread *thread, const Segment *code, uint64_t executions) { unplayed_counts(thread, code)[UNTRACED] += executions; }

void model_count_filling(Thread *thread, const Segment *code, uint64_t lines) {
    if (code->kind == CODE) unplayed_counts(thread, code)[FILLED] += lines;
}
