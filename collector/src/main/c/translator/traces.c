/* Gives traces and tallies to the model. That plays for one thread at a time, so a thread whose trace is
 * full plays it in slices, by turns with what the others have traced meanwhile. */
#include "runtime.h"

#include "table.h"

/* In words. A thread by itself keeps its trace in the real caches; several must wait for the lock less often. */
enum { FIRST_ROOM = 1024, ROOM_ALONE = 4096, SLICE = 32, SLICE_WITH_CAUSES = 256, LONGEST_SLICE = 8192, HURRIED = 1 << 22 };

/* A turn is about as long as one of Valgrind's. */
enum { PLAYS_A_TURN = 16, BLOCKS_A_TURN = 1 << 20 };

enum { ALLOCATOR_WORDS = 5, MANY_SHARED = 64, CALM_TRACES = 4 };
enum { FIRST_GRANT = 64, MOST_GRANTED_INSTRUCTIONS = 1 << 19, MOST_UNTAKEN = 1 << 30, MOST_TOGETHER = 256, TAKINGS_A_DROP = 1021 };
enum { REPORT_NANOS = 1000000000, REPORT_NANOS_A_BYTE = 500, TRACES_A_LOOK_AT_THE_CLOCK = 8 };

typedef struct {
    Link link; /* the block, and how many of its instructions */
    const Segment *code;
} Beginning;

static uint64_t running[MAX_TASKS / 64], turns, next_report, full_traces;
static Table beginnings;
static const Task *resumed;

uint64_t host_thread_id(void) { return resumed->tid; }

void set_running(Task *task, bool is_running) {
    uint64_t *word = &running[task->number / 64], bit = 1ULL << task->number % 64;
    if (!is_running) task->slots.room = least(task->slots.room > 0 ? task->slots.room : 0, FIRST_ROOM);
    if (!!(*word & bit) != is_running) __atomic_fetch_xor(word, bit, __ATOMIC_RELAXED);
}

static void give_turn(Task *task) {
    resumed = task;
    task->is_resumed = true;
    model_resume(task->thread, turns += BLOCKS_A_TURN);
}

static uint64_t play(Task *task, const uint64_t *end, uint64_t words) {
    const uint64_t *start = task->played;
    task->played = model_play(task->thread, start, end, words);
    return task->played - start;
}

static uint64_t play_all(Task *task) {
    uint64_t words = 0;
    if (!task->is_resumed) give_turn(task);
    for (const uint64_t *end = task->slots.trace; task->played < end;) words += play(task, end, LONGEST_SLICE);
    return words;
}

/* The others go on tracing meanwhile, until their traces are full too. */
static void play_together(Task *self, const Segment *next) {
    Task *others[MOST_TOGETHER];
    unsigned count = 0;
    for (uint32_t word = 0; word * 64 < task_count; word++)
        for (uint64_t bits = running[word]; bits && count < MOST_TOGETHER; bits &= bits - 1)
            count += (others[count] = task_at(word * 64 + __builtin_ctzll(bits))) != self;
    const uint64_t *const end = self->slots.trace, slice = model.explains ? SLICE_WITH_CAUSES : SLICE;
    uint64_t words = 0;
    const bool has_work = self->played < end;
    const Segment *const first = has_work ? (const Segment *)*self->played : NULL;
    if (has_work) stop_clock();
    if (!self->is_resumed || self->plays++ % PLAYS_A_TURN == 0) give_turn(self);
    if (has_work) before_playing(self, next);
    while (count && self->played < end) {
        words += play(self, end, slice);
        for (unsigned i = 0; i < count; i++)
            if (others[i]->played < others[i]->slots.trace) words += play(others[i], others[i]->slots.trace, slice);
    }
    words += play_all(self);
    self->played = self->slots.trace = self->trace;
    after_playing(self, words, first);
    if (has_work) restart_clock();
}

void catch_up(Task *task) {
    lock(task);
    if (departure) go_native(task);
    play_together(task, NULL);
    if (model_awaits_result(task->thread)) task->slots.room = 0;
}

/* Threads that take turns on a processor would seldom meet in the model. So one whose trace is full lets
 * the others fill theirs: now and then, and always while they are seen to share lines. */
static void let_others_trace(const Task *self) {
    static uint64_t shared_before, calm_traces;
    const bool shares = model_traffic.shared - shared_before >= MANY_SHARED;
    shared_before = model_traffic.shared;
    calm_traces = shares ? 0 : calm_traces + 1;
    if (calm_traces > CALM_TRACES && calm_traces % (4 * CALM_TRACES)) return;
    for (uint32_t word = 0; word * 64 < task_count; word++)
        for (uint64_t bits = running[word]; bits; bits &= bits - 1) {
            const Task *other = task_at(word * 64 + __builtin_ctzll(bits));
            if (other == self || other->slots.trace - other->played >= TRACE_WORDS / 2) continue;
            CALL(sched_yield);
            return;
        }
}

/* posix_memalign leaves its result in memory, so until it returns each block is played at once. Its first
 * block asks for more room than there ever is, and so comes here. */
void play_full_trace(Task *task, const Block *next) {
    if (task_count > 1 && task->slots.trace - task->played >= TRACE_WORDS / 2) let_others_trace(task);
    lock(task);
    if (departure) go_native(task);
    play_together(task, next->code);
    set_running(task, true);
    task->slots.room = next->allocator == POSIX_MEMALIGN  ? HURRIED + next->words + ALLOCATOR_WORDS
                       : model_awaits_result(task->thread) ? next->words + (next->allocator ? ALLOCATOR_WORDS : 0)
                       : task_count == 1                   ? ROOM_ALONE
                                                           : TRACE_WORDS;
    if (full_traces++ % TRACES_A_LOOK_AT_THE_CLOCK == 0) report_if_due(task);
}

/* Returns where some words may go. The runtime's own take room as a copy's do. */
static uint64_t *room_for(Task *task, int32_t words) {
    if (task->slots.room < words || task->slots.room >= HURRIED) play_full_trace(task, &(Block){.words = words});
    task->slots.room -= words;
    return task->slots.trace;
}

static void append(Task *task, const Segment *segment, const uint64_t *addresses, unsigned count) {
    uint64_t *words = room_for(task, 1 + count);
    words[0] = (uint64_t)segment;
    for (unsigned i = 0; i < count; i++) words[1 + i] = addresses[i];
    __atomic_store_n(&task->slots.trace, words + 1 + count, __ATOMIC_RELEASE);
}

/* It is one instruction, and then one access for each line. Its source is as far along as its target. */
void trace_string(Task *task, const Block *block, bool is_whole) {
    const uint64_t line_bytes = 1ULL << geometry_of(L1D)->line_shift, *registers = task->slots.registers;
    const uint64_t start = task->slots.string_start, end = registers[STRING_TARGET];
    const bool goes_up = end >= start;
    const uint64_t step = goes_up ? line_bytes : -line_bytes, bytes = goes_up ? end - start : start - end;
    uint64_t at[2] = {registers[STRING_SOURCE] - (end - start), start}, left[2];
    for (unsigned i = 0; i < 2; i++) {
        const uint64_t lowest = goes_up ? at[i] : at[i] + block->element_bytes - bytes;
        left[i] = bytes ? (lowest + bytes - 1) / line_bytes - lowest / line_bytes + 1 : 0;
    }
    if (is_whole) append(task, block->code, NULL, 0);
    const unsigned first = 2 - block->string_operands;
    while (left[first] || left[1]) {
        if (copy_due() == COUNTING) {
            catch_up(task);
            model_count(task->thread, block->lines, left[1]);
            return;
        }
        append(task, block->lines, (uint64_t[]){left[0] ? at[0] : 0, left[1] ? at[1] : 0} + first, block->string_operands);
        for (unsigned i = 0; i < 2; i++) {
            at[i] = (at[i] + step) & -line_bytes;
            left[i] -= left[i] > 0;
        }
    }
}

void count_cut_block(Task *task) {
    const Mark cut = task->cut;
    if (!cut.done && !cut.refund && !(cut.flags & (IS_COMMITTED | IS_IN_STRING))) return;
    const Block *block = &blocks[task->cut_block];
    lock(task);
    if (departure) go_native(task);
    if (cut.refund) tally_of(task, task->cut_block)->left += cut.refund;
    if (cut.flags & IS_IN_STRING) trace_string(task, block, false);
    /* Another thread may have played what was committed. The last instruction then counts twice. */
    if (cut.flags & IS_COMMITTED) {
        const uint64_t words = block->words;
        if (task->slots.trace - task->played >= (int64_t)words)
            task->slots.trace -= words;
        else if (block->copy == TRACING)
            return;
    }
    if (!cut.done) return;
    Beginning *beginning = table_intern(&beginnings, task->cut_block, cut.done, 0, sizeof *beginning);
    if (!beginning->code) beginning->code = model_add_beginning(block->code, cut.done);
    if (block->copy == TRACING) {
        *task->slots.trace = (uint64_t)beginning->code;
        task->slots.trace += 1 + model_words_of(beginning->code);
    } else {
        catch_up(task);
        model_count(task->thread, beginning->code, 1);
    }
}

/* The block has counted a turn that it had not been granted, and will start again. */
void renew_tally(Task *task, uint32_t number) {
    Block *block = &blocks[number];
    Tally *tally = tally_of(task, number);
    const uint32_t most = MOST_GRANTED_INSTRUCTIONS / block->instructions;
    const bool is_new = !tally->next;
    const uint32_t grant = is_new ? FIRST_GRANT : least(most, 3ULL * tally->granted + FIRST_GRANT);
    tally->both = (uint64_t)(tally->granted + grant) << 32 | (uint32_t)(tally->left + block->turns + grant);
    if (is_new) {
        tally->next = task->latest_tally ? task->latest_tally : number;
        __atomic_store_n(&task->latest_tally, number, __ATOMIC_RELEASE);
    }
    if (tally->granted - tally->taken >= MOST_UNTAKEN) {
        catch_up(task);
        take_tallies(task, true);
    }
    after_counting(task, block, (uint64_t)grant * block->instructions);
}

/* Its thread may be running. What a refund has yet to take back is made up for the next time. */
void take_tallies(Task *task, bool keep) {
    for (uint32_t number = task->latest_tally, last = 0; number != last; last = number, number = tally_of(task, number)->next) {
        Tally *tally = tally_of(task, number);
        const Block *block = &blocks[number];
        const uint64_t both = tally->both;
        const int32_t executions = (uint32_t)(both >> 32) - (uint32_t)both - tally->taken;
        if (executions <= 0) continue;
        tally->taken += executions;
        if (keep && !task->is_resumed) give_turn(task);
        if (keep) model_count(task->thread, block->code, executions);
        if (!block->lines) continue;
        const int64_t bytes = tally[1].bytes - tally[1].bytes_taken;
        tally[1].bytes_taken += bytes;
        if (keep && bytes) model_count(task->thread, block->lines, ((bytes < 0 ? -bytes : bytes) >> geometry_of(L1D)->line_shift) + executions / 2);
    }
}

/* A block that has not run since its tally was last taken leaves the list, and comes back as a new one. */
static void drop_idle_tallies(Task *task) {
    uint32_t kept = 0;
    for (uint32_t number = task->latest_tally, last = 0, next; number != last; last = number, number = next) {
        Tally *tally = tally_of(task, number);
        next = tally->next;
        if (tally->granted - tally->left == tally->taken) {
            *tally = (Tally){0};
        } else {
            tally->next = kept ? kept : number;
            kept = number;
        }
    }
    task->latest_tally = kept;
}

void take_own(Task *task) {
    catch_up(task);
    if (++task->own_takings % TAKINGS_A_DROP == 0) drop_idle_tallies(task);
    take_tallies(task, true);
}

void take_everything(void) {
    EACH_TASK(task) {
        if (!task->thread) continue;
        if (task->slots.trace != task->played) play_all(task);
        take_tallies(task, true);
    }
}

/* A kill then loses little, and a process finds out that jcollect has gone. Large code reports less often. */
void report_if_due(Task *task) {
    const uint64_t now = host_now_nanos();
    if (!next_report) next_report = now + REPORT_NANOS;
    if (now < next_report) return;
    lock(task);
    if (departure || now < next_report) return;
    report_counts();
}

void report_counts(void) {
    const uint64_t now = host_now_nanos(), before = bytes_logged;
    next_report = UINT64_MAX;
    stop_clock();
    EACH_TASK(other) take_tallies(other, true);
    model_report();
    restart_clock();
    next_report = now + REPORT_NANOS + (bytes_logged - before) * REPORT_NANOS_A_BYTE;
}
