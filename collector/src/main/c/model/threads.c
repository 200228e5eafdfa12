/* The life of threads and processes: when each part of the model begins, is logged and ends. */
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "host.h"
#include "log.h"
#include "skim.h"

enum { TURN_BLOCKS = 50000 };

bool has_popcount;
unsigned threads_alive, whose_turn;
uint16_t turn = 1;

static Thread *threads;
static unsigned threads_begun;

void model_begin_log(uint64_t pid, const char *program) {
#ifdef __x86_64__
    unsigned unused, features;
    has_popcount = __get_cpuid(1, &unused, &unused, &features, &unused) && (features & bit_POPCNT);
#endif
    restart_log();
    log_record(PROCESS_RECORD, &pid, 1, program);
    log_columns();
    flush_log();
}

Thread *model_begin_thread(Thread *creator) {
    Thread *thread = host_allocate(sizeof *thread);
    thread->number = threads_begun++;
    thread->creator = creator;
    begin_caches(&thread->caches);
    if (threads && !threads->caches.peer) begin_peer(&threads->caches);
    if (threads) begin_peer(&thread->caches);
    begin_tlbs(&thread->tlbs);
    thread->code.sets = new_sets(L1I);
    thread->code_pages.sets = new_sets(ITLB);
    thread->is_tuned = is_tuned_shape();
    begin_timing(&thread->timing, thread->number);
    if (model.follows_calls || model.explains) thread->calls = host_allocate(sizeof(Calls));
    if (model.follows_calls || model.follows_regions) begin_paths(thread);
    if (model.explains) {
        thread->allocation = host_allocate(sizeof(Allocation));
        begin_observer(thread);
    }
    thread->next = threads;
    threads_alive++;
    return threads = thread;
}

static void free_thread(Thread *thread) {
    Thread **link = &threads;
    while (*link != thread) link = &(*link)->next;
    *link = thread->next;
    threads_alive--;
    for (Thread *other = threads; other; other = other->next)
        if (other->creator == thread) other->creator = NULL;
    if (thread->observer) end_observer(thread);
    if (thread->paths) end_paths(thread);
    end_sieve(thread);
    end_caches(&thread->caches);
    end_tlbs(&thread->tlbs);
    free_sets(thread->code.sets, L1I);
    free_sets(thread->code_pages.sets, ITLB);
    host_free(thread->prefetchers.requests);
    free_counts(&thread->counts);
    host_free(thread->calls);
    host_free(thread->allocation);
    host_free(thread);
}

void model_set_huge_pages(uint64_t start, uint64_t bytes, bool huge) {
    if (!mark_huge_pages(start, bytes, huge)) return;
    for (Thread *thread = threads; thread; thread = thread->next) forget_translations(&thread->tlbs, start, bytes);
}

static void note_turn(Thread *thread, uint64_t blocks_done) {
    static uint64_t began;
    static unsigned resumed;
    if (resumed == thread->number && blocks_done - began < TURN_BLOCKS) return;
    resumed = thread->number;
    began = blocks_done;
    thread->latest_turn = turn = turn == UINT16_MAX ? 1 : turn + 1;
}

unsigned busy_threads(void) {
    unsigned busy = 0;
    for (const Thread *thread = threads; thread; thread = thread->next) busy += (uint16_t)(turn - thread->latest_turn) <= threads_alive;
    return busy;
}

void model_resume(Thread *thread, uint64_t blocks_done) {
    note_turn(thread, blocks_done);
    if (thread->logged_in == log_number) return;
    thread->logged_in = log_number;
    log_record(THREAD_RECORD, (uint64_t[]){thread->number, host_thread_id()}, 2, NULL);
}

static void take_thread_counts(Thread *thread, bool log) {
    if (!thread->has_counts) return;
    if (thread->paths)
        take_path_counts(thread, log);
    else
        take_counts(thread->number, &thread->counts, log);
    thread->has_counts = false;
}

static void log_time(void) { log_record(TIME_RECORD, (uint64_t[]){host_now_nanos()}, 1, NULL); }

static void log_data(bool with_patterns) {
    log_objects();
    take_sites(true, with_patterns);
}

static void report(bool with_patterns) {
    log_time();
    for (Thread *thread = threads; thread; thread = thread->next) take_thread_counts(thread, true);
    log_data(with_patterns);
    flush_log();
}

/* jcollect sums the counts, but stores each report of patterns; so those thin out as the run goes on. */
void model_report(void) {
    enum { PATTERNS_A_LENGTH = 32 };
    static unsigned reports, next_with_patterns;
    bool with_patterns = ++reports >= next_with_patterns;
    if (with_patterns) next_with_patterns = reports + 1 + reports / PATTERNS_A_LENGTH;
    report(with_patterns);
}

void model_end_thread(Thread *thread) {
    log_time();
    take_thread_counts(thread, true);
    free_thread(thread);
    log_data(false);
}

static void settle(void) {
    if (!model.explains) return;
    for (Thread *thread = threads; thread; thread = thread->next) settle_private_levels(thread);
    settle_last_level();
}

void model_begin_window(bool is_long) {
    forget_lines_met();
    log_record(WINDOW_RECORD, &(uint64_t){is_long}, 1, NULL);
}

void model_assume_written(uint64_t start, uint64_t bytes) {
    WriteBacks uncounted = {(uint64_t[DATA_LEVELS]){0}, 0};
    const unsigned shift = geometry_of(L1D)->line_shift;
    for (uint64_t line = start >> shift; threads && line < (start + bytes) >> shift; line++) {
        Group *set = last_set(physical_of(line));
        if (find_way(LLC, set, line) < 0) fill_last_level(&threads->caches, set, line << 1 | DIRTY, &uncounted);
    }
}

void model_set_fidelity(Fidelity next, Weights weights) {
    for (Thread *thread = threads; thread; thread = thread->next) end_sieve(thread);
    if (next < WARMS || fidelity < WARMS) {
        settle();
        model_report();
    }
    log_record(WEIGHT_RECORD, (uint64_t[]){next < WARMS ? weights.near : 0, next == MEASURES ? weights.far : 0}, 2, NULL);
    fidelity = next;
}

void model_keep_only(Thread *survivor) {
    for (Thread *thread = threads, *next; thread; thread = next) {
        next = thread->next;
        if (thread != survivor) free_thread(thread);
    }
    take_thread_counts(survivor, false);
    settle();
    end_sites(NULL);
    take_sites(false, true);
    survivor->number = 0;
    threads_begun = 1;
}

void model_finish(void) {
    settle();
    report(true);
    log_record(END_RECORD, NULL, 0, NULL);
    flush_log();
}
