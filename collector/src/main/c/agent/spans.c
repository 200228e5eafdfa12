/* Each thread's totals by site, which are exact and take constant room, and its stacks of open spans. */
#include "timeline.h"

/* The sites must not grow into the blocks that follow them. */
static bool make_room(Thread *thread, uint64_t site_bytes) {
    return site_bytes + FILE_GROWTH_BYTES <= SITE_BYTES && file_grow(&thread->file, offsetof(Log, sites) + site_bytes);
}

/* A site is known by its kind, key and name together. Returns NULL when there is no more room. */
Site *site_of(Thread *thread, Kind kind, uint64_t key, const char *name, size_t length) {
    length = length < MAX_NAME_BYTES ? length : MAX_NAME_BYTES;
    Log *log = thread->log;
    uint32_t *place;
    for (uint64_t hash = hash_site(kind, key, name, length); *(place = &thread->site_by_hash[hash % (2 * MAX_SITES)]); hash++)
        if (is_site((Site *)(log->sites + *place - 1), kind, key, name, length)) return (Site *)(log->sites + *place - 1);
    uint64_t size = sizeof(Site) + (length + 7) / 8 * 8;
    if (thread->site_count == MAX_SITES) return NULL;
    uint64_t mask = block_signals();
    if (!make_room(thread, log->site_bytes + size)) {
        restore_signals(mask);
        return NULL;
    }
    Site *site = (Site *)(log->sites + log->site_bytes);
    site->size = size;
    site->index = thread->site_count++;
    site->kind = kind;
    site->key = key;
    site->name_length = length;
    for (size_t i = 0; i < length; i++) ((volatile char *)site->name)[i] = name[i];
    *place = log->site_bytes + 1;
    STORE(log->site_bytes, log->site_bytes + size);
    restore_signals(mask);
    return site;
}

bool span_begin(Thread *thread, SpanStack *stack, Site *site, uintptr_t sp) {
    if (!site || stack->depth == MAX_DEPTH) {
        thread->log->missed++;
        return false;
    }
    OpenSpan *span = &stack->spans[stack->depth];
    span->site = site;
    span->sp = sp;
    span->in_children = 0;
    span->begun_before = ++thread->begun;
    span->inherited = false;
    span->start = now();
    if (site->open == 0) site->open_since = span->start;
    if (++site->open == 1) mark_beginning(thread, span->start, site);
    IN_THIS_ORDER();
    stack->depth++;
    return true;
}

void span_end(Thread *thread, SpanStack *stack, uint32_t index, uint64_t time, Outcome outcome) {
    const OpenSpan *span = &stack->spans[index];
    Site *site = span->site;
    uint64_t start = span->start, length = time - start, in_children = span->in_children;
    uint64_t nested = thread->begun - span->begun_before;
    bool is_untimed = !span->inherited && outcome == UNSEEN;
    bool is_timed = !span->inherited && outcome != UNSEEN && is_wanted(start);
    if (index > 0 && outcome != UNSEEN) stack->spans[index - 1].in_children += length;
    /* Regions may overlap without nesting. Field by field, lest the compiler call memmove. */
    for (volatile OpenSpan *to = &stack->spans[index]; ++index < stack->depth; to++) {
        to->site = to[1].site, to->sp = to[1].sp, to->start = to[1].start;
        to->in_children = to[1].in_children, to->begun_before = to[1].begun_before, to->inherited = to[1].inherited;
    }
    stack->depth--;
    IN_THIS_ORDER();
    if (is_timed) {
        add_times(site, start, time);
        site->abandoned += outcome == ABANDONED;
        site->unfinished += outcome == UNFINISHED;
        site->self += length > in_children ? length - in_children : 0;
        if (site->open == 1) site->inside += length, site->nested += nested;
    }
    if (site->open == 1) mark_end(thread, time, site);
    site->untimed += is_untimed;
    IN_THIS_ORDER();
    site->calls += is_timed;
    site->open--;
}

static int64_t times_on(const SpanStack *stack, const Site *site) {
    int64_t times = 0;
    for (uint32_t i = 0; i < stack->depth; i++) times += stack->spans[i].site == site;
    return times;
}

/* After a jump out of span_begin or span_end, whose span is then open, and yet on no stack. */
void repair_spans(Thread *thread) {
    Log *log = thread->log;
    thread->owed = 0;
    for (uint64_t at = 0; at < log->site_bytes; at += ((Site *)(log->sites + at))->size) {
        Site *site = (Site *)(log->sites + at);
        if (site->open == 0) continue;
        thread->owed += site->is_listed;
        int64_t open = times_on(&thread->routines, site) + times_on(&thread->named, site);
        site->untimed += site->open > open;
        site->open = open;
        if (open == 0) mark_end(thread, now(), site);
    }
}

void end_all(Thread *thread) {
    uint64_t time = now();
    while (thread->named.depth) span_end(thread, &thread->named, thread->named.depth - 1, time, UNFINISHED);
    while (thread->routines.depth) span_end(thread, &thread->routines, thread->routines.depth - 1, time, UNFINISHED);
}

void count_put_off_calls(Thread *thread) {
    if (!thread->has_put_off) return;
    uint64_t mask = block_signals();
    for (int i = 0; i < MAX_PUT_OFF && thread->put_off[i].routine; i++) {
        Site *site = site_of(thread, ROUTINE, thread->put_off[i].routine - 1, NULL, 0);
        if (site) site->untimed += thread->put_off[i].calls, thread->log->missed -= thread->put_off[i].calls;
        thread->put_off[i].routine = thread->put_off[i].calls = 0;
    }
    thread->has_put_off = false;
    restore_signals(mask);
}
