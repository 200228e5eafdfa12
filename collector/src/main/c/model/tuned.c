/* Copies of access.h, play.h and skim.h that are compiled for one shape, whose numbers the build gives as
 * TUNED_SHAPE. They give the same counts as the others, and a miss takes half the instructions. */
#define SHAPE (*tuned_shape())
#include "bits.h"
ALWAYS_INLINE const struct Shape *tuned_shape(void);

#include "access.h"
#include "skim.h"

#pragma GCC diagnostic ignored "-Wmissing-braces"

ALWAYS_INLINE const Shape *tuned_shape(void) {
    static const Shape shape = {TUNED_SHAPE};
    return &shape;
}

bool is_tuned_shape(void) {
    for (size_t i = 0; i < sizeof(Shape) / sizeof(uint64_t); i++)
        if (((const uint64_t *)&model.shape)[i] != ((const uint64_t *)tuned_shape())[i]) return false;
    return true;
}

__attribute__((noinline)) void count_tuned(Thread *thread, Segment *segment, unsigned index, const uint64_t *address, const uint64_t *trace_end,
                                           uint64_t *counts) {
    finish_access(thread, segment, index, address, trace_end, counts, false);
}

void explain_tuned(Thread *thread, Segment *segment, unsigned index, const uint64_t *address, const uint64_t *trace_end,
                   uint64_t *counts) {
    finish_access(thread, segment, index, address, trace_end, counts, true);
}

/* A stream of vectors often enters a line with an access that starts in the one before. */
ALWAYS_INLINE void finish(Thread *thread, Segment *segment, unsigned index, const uint64_t *word, const uint64_t *trace_end,
                          uint64_t *counts) {
    const uint64_t address = *word, line = address >> USUAL_LINE_SHIFT, last = address + segment->test[index].reach;
    const uint64_t at = greatest(address, last >> USUAL_LINE_SHIFT << USUAL_LINE_SHIFT);
    Way *first = at == address ? NULL : thread->caches.hint[hint_of(line)];
    if (RARELY(thread->is_missing_far || !translates(*translation_hint(&thread->tlbs, at), at) ||
               (first && (last >> USUAL_LINE_SHIFT != line + 1 || first->line_for[segment->test[index].writes] != line)))) {
        count_tuned(thread, segment, index, word, trace_end, counts);
        return;
    }
    if (first) first->used = ++thread->caches.now;
    access_lines(thread, segment, index, address, at, counts, NULL, true);
}

const uint64_t *play_tuned(Thread *thread, const uint64_t *trace, const uint64_t *stop, const uint64_t *end) {
    return play(thread, trace, stop, end, 0, finish);
}

const uint64_t *skim_tuned(Thread *thread, const uint64_t *trace, const uint64_t *stop) { return skim(thread, trace, stop); }
