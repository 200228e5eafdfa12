#include "counts.h"

#include <string.h>

#include "host.h"
#include "log.h"
#include "prefetch.h"

/* As in Estimates.java. */
enum { FEWEST_MEASURED = 256 };

Fidelity fidelity;

static Segment *newest_code;
static uint64_t words_needed;

/* An address without a register is a local or static scalar's, which is nearly always at hand. */
static bool may_bring_line(const Access *access, const Work *work) {
    if (is_prefetch(access->kind) || (access->kind == STREAMING_WRITE && SHAPE.has_streaming_writes)) return false;
    return is_string(access->kind) || work->address[0] || work->address[1];
}

static Segment *new_segment(SegmentKind kind, const Instruction *instruction, unsigned instructions,
                            const Access *access, unsigned accesses) {
    Segment *segment = host_allocate(sizeof *segment + accesses * (sizeof(HitTest) + sizeof(Rate) + sizeof *access) +
                                     instructions * sizeof *instruction);
    segment->kind = kind;
    segment->best_fidelity = kind == CODE ? SKIMS : MEASURES;
    segment->accesses = accesses;
    segment->instructions = instructions;
    segment->waiting = (Rate *)(segment->test + accesses);
    segment->access = (Access *)(segment->waiting + accesses);
    segment->instruction = (Instruction *)(segment->access + accesses);
    for (unsigned i = 0; i < instructions; i++) segment->instruction[i] = instruction[i];
    for (unsigned i = 0; i < accesses; i++) {
        const bool is_second = i && access[i - 1].instruction == access[i].instruction;
        segment->access[i] = access[i];
        segment->test[i] = (HitTest){.reach = access[i].kind <= UPDATE ? access[i].last_byte : INT32_MAX,
                                     .slot = (is_second ? segment->test[i - 1].slot + 1u : instruction[access[i].instruction].address) % STRIDE_SLOTS,
                                     .writes = writes(access[i].kind)};
        if (may_bring_line(&access[i], &instruction[access[i].instruction].work)) segment->test[segment->skimmed_accesses++].skimmed = i;
    }
    estimate_rates(segment);
    return segment;
}

const Segment *model_add_code(const Instruction *instruction, unsigned instructions, const Access *access,
                              unsigned accesses) {
    Segment *segment = new_segment(CODE, instruction, instructions, access, accesses);
    segment->first_count = words_needed;
    words_needed += count_words(segment);
    if (words_needed > UINT32_MAX) host_fail("the program has too much code to simulate");
    segment->older = newest_code;
    return newest_code = segment;
}

const Segment *model_add_beginning(const Segment *code, unsigned instructions) {
    unsigned accesses = 0;
    while (accesses < code->accesses && code->access[accesses].instruction < instructions) accesses++;
    return model_add_code(code->instruction, instructions, code->access, accesses);
}

unsigned model_words_of(const Segment *code) { return code->accesses; }

Fidelity model_best_fidelity(const Segment *code) { return code->best_fidelity; }

const Segment *model_add_transfer(Transfer transfer, const Instruction *instruction) {
    Segment *segment = new_segment(TRANSFER, instruction, 1, NULL, 0);
    segment->transfer = transfer;
    return segment;
}

const Segment *model_add_allocator(Allocator allocator) {
    Segment *segment = new_segment(ALLOCATION, NULL, 0, NULL, 0);
    segment->allocator = allocator;
    return segment;
}

void reserve_counts(Counts *counts) {
    if (counts->capacity >= words_needed) return;
    Counts larger = {host_allocate_pages(2 * words_needed * sizeof(uint64_t)), 2 * words_needed};
    /* Pages that would only get zeros stay unwritten, and so cost nothing. */
    for (uint64_t i = 0; i < counts->capacity; i++)
        if (counts->words[i]) larger.words[i] = counts->words[i];
    free_counts(counts);
    *counts = larger;
}

void free_counts(Counts *counts) { host_free_pages(counts->words, counts->capacity * sizeof(uint64_t)); }

#define NAME(counter) #counter,
#define L1D_NAME(cause) "L1D_" #cause,
#define L2_NAME(cause) "L2_" #cause,
#define LLC_NAME(cause) "LLC_" #cause,

static const char *const COLUMNS[] = {"INST_RETIRED", "L1D_REFS", "TURNS", "MODEL_CORE_TIME", ACCESS_COUNTERS(NAME) FETCH_COUNTERS(NAME)
                                      ARITHMETIC_COUNTERS(NAME) MISS_CAUSES(L1D_NAME) MISS_CAUSES(L2_NAME) MISS_CAUSES(LLC_NAME)};
_Static_assert(sizeof COLUMNS / sizeof *COLUMNS == sizeof(Row) / sizeof(uint64_t), "each column has a name");

void log_columns(void) {
    for (unsigned i = 0; i < sizeof COLUMNS / sizeof *COLUMNS; i++) log_record(COLUMN_RECORD, NULL, 0, COLUMNS[i]);
}

/* The zeros at a row's end are left out. */
static void log_as(RecordKind kind, unsigned thread, const Instruction *instruction, int64_t object, const Row *row) {
    enum { HEAD = 4 };
    uint64_t fields[HEAD + sizeof *row / sizeof(uint64_t)] = {thread, instruction->module, instruction->file_offset, object};
    memcpy(fields + HEAD, row, sizeof *row);
    uint64_t *const access = ((Row *)(fields + HEAD))->access;
    for (Level level = LLC; level > L1D; level--) {
        access[L1D_MISSES + level - 1] += access[L1D_MISSES + level];
        access[L1D_EXPOSED_MISSES + level - 1] += access[L1D_EXPOSED_MISSES + level];
    }
    access[L2_REFS] += access[L1D_MISSES]; /* it had only the walks that start there */
    unsigned count = sizeof fields / sizeof *fields;
    while (count > HEAD && !fields[count - 1]) count--;
    log_module(instruction->module);
    log_record(kind, fields, count, NULL);
}

void log_row(unsigned thread, const Instruction *instruction, int64_t object, const Row *row) {
    log_as(COUNTS_RECORD, thread, instruction, object, row);
}

uint64_t take_nanos(uint64_t *picos, unsigned rows) {
    const uint64_t share = *picos / (1000ULL * rows);
    *picos -= share * 1000 * rows;
    return share;
}

/* As Intel's counters do, this counts a fused multiply-add as two instructions of its width. */
static void count_arithmetic(Row *row, const Work *work) {
    if (!work->flops) return;
    row->arithmetic[FP_OPS] = row->executions * work->flops;
    row->arithmetic[least(FP_INST_X16, FP_INST_X1 + __builtin_ctz(work->lanes))] = row->executions * (work->flops / work->lanes);
}

/* What is known of an instruction from the executions of its segment alone. */
static Row row_of(const Instruction *instruction, uint64_t executions) {
    Row row = {.executions = instruction->continued ? 0 : executions, .turns = executions};
    count_arithmetic(&row, &instruction->work);
    return row;
}

static void log_unplayed(RecordKind kind, unsigned thread, const Segment *segment, uint64_t *executions) {
    for (unsigned i = 0, access = 0; *executions && i < segment->instructions; i++) {
        Row row = row_of(&segment->instruction[i], *executions);
        for (; access < segment->accesses && segment->access[access].instruction == i; access++)
            row.references += is_prefetch(segment->access[access].kind) ? 0 : row.turns;
        log_as(kind, thread, &segment->instruction[i], -1, &row);
    }
    *executions = 0;
}

/* Which of the segment's accesses it was is not known. */
static void log_filling(unsigned thread, const Segment *segment, uint64_t *lines) {
    for (unsigned i = 0; *lines && i < segment->skimmed_accesses; i++) {
        const Row row = {.access[UNSURE] = (*lines + i) / segment->skimmed_accesses};
        log_as(UNTRACED_RECORD, thread, &segment->instruction[segment->access[segment->test[i].skimmed].instruction], -1, &row);
    }
    *lines = 0;
}

/* The instructions of a segment share its time in the core equally. */
static void log_segment(unsigned thread, const Segment *segment, uint64_t *counts) {
    const uint64_t core_nanos = take_nanos(&counts[CORE_TIME], segment->instructions);
    const uint64_t ideal_nanos = take_nanos(&counts[IDEAL_TIME], segment->instructions);
    unsigned access = model.explains ? segment->accesses : 0; /* sites.c then has them, by object */
    for (unsigned i = 0; i < segment->instructions; i++) {
        Row row = row_of(&segment->instruction[i], counts[EXECUTIONS]);
        row.access[MODEL_TIME] = core_nanos;
        row.ideal_nanos = ideal_nanos;
        for (; access < segment->accesses && segment->access[access].instruction == i; access++) {
            uint64_t *own = counts + counts_of_access(access);
            row.references += counts[EXECUTIONS] - own[NO_REFERENCE];
            row.access[MODEL_TIME] += take_nanos(&own[MODEL_TIME], 1);
            for (unsigned column = MODEL_TIME + 1; column < ACCESS_COLUMNS; column++) row.access[column] += own[column];
            memset(own + MODEL_TIME + 1, 0, (ACCESS_COUNTS - MODEL_TIME - 1) * sizeof *own);
        }
        if (simulates_fetches()) {
            memcpy(row.fetch, counts + counts_of_fetch(segment, i), sizeof row.fetch);
            memset(counts + counts_of_fetch(segment, i), 0, sizeof row.fetch);
        }
        log_row(thread, &segment->instruction[i], -1, &row);
    }
    counts[EXECUTIONS] = 0;
}

void take_segment_counts(unsigned thread, Segment *segment, uint64_t *counts, bool log) {
    if (!log) memset(counts, 0, count_words(segment) * sizeof *counts);
    log_unplayed(UNTRACED_RECORD, thread, segment, &counts[UNTRACED]);
    log_unplayed(SKIMMED_RECORD, thread, segment, &counts[SKIMMED]);
    log_filling(thread, segment, &counts[FILLED]);
    if (!counts[EXECUTIONS]) return;
    if (counts[EXECUTIONS] >= FEWEST_MEASURED) segment->best_fidelity = least(segment->best_fidelity, least(fidelity, WARMS));
    log_segment(thread, segment, counts);
}

void take_counts(unsigned thread, const Counts *counts, bool log) {
    for (Segment *segment = newest_code; segment; segment = segment->older)
        if (segment->first_count < counts->capacity && has_run(counts->words + segment->first_count))
            take_segment_counts(thread, segment, counts->words + segment->first_count, log);
}
