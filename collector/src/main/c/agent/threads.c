/* A thread gets its file when it first has something to record. */
#include "timeline.h"

#include <sys/syscall.h>

enum { MAX_UNSEEN_FILES = 2048, MAX_UNSEEN_FILES_IN_SILENCE = 256 };

uint64_t cost_picos;
PER_THREAD Thread *current_thread;
static PER_THREAD volatile bool has_failed;
static PER_THREAD volatile uintptr_t busy; /* an address in the frame that has acquired the thread */

void discard_thread(Thread *thread) {
    file_close(&thread->file);
    free_memory(thread, sizeof *thread);
}

/* Files take memory until jcollect removes them, which it cannot do if it is stopped or killed. */
static bool is_too_far_ahead(void) {
    uint64_t seen = LOAD(control->threads_seen), unseen = LOAD(control->threads) - seen;
    return unseen >= MAX_UNSEEN_FILES || (unseen >= MAX_UNSEEN_FILES_IN_SILENCE && !is_answered());
}

static Thread *new_thread(void) {
    if (is_too_far_ahead()) {
        tell("too-far-ahead", "");
        return NULL;
    }
    Thread *thread = new_memory(sizeof *thread);
    if (!thread || !(thread->log = file_create(&thread->file, "thread", sizeof(Log), offsetof(Log, sites)))) {
        if (is_observed()) tell("no-room-" PROBE_NAME, "");
        free_memory(thread, sizeof *thread);
        return NULL;
    }
    thread->log->pid = system_call(SYS_getpid, 0, 0, 0, 0, 0, 0);
    thread->log->tid = system_call(SYS_gettid, 0, 0, 0, 0, 0, 0);
    thread->log->cost_picos = cost_picos;
    for (; thread->turns < FIRST_BLOCKS; thread->turns++) thread->log->block_of[thread->turns] = thread->turns;
    announce_state(thread);
    STORE(thread->log->ready, 1);
    __atomic_add_fetch(&control->threads, 1, __ATOMIC_RELEASE);
    watch_thread(thread);
    return thread;
}

Thread *acquire(void) {
    if (busy || !is_observed()) return NULL;
    if (is_counting) enter_agent();
    if (!current_thread && !has_failed) {
        uint64_t mask = block_signals();
        if (!current_thread) has_failed = !(current_thread = new_thread());
        restore_signals(mask);
    }
    if (current_thread) busy = (uintptr_t)__builtin_frame_address(0);
    IN_THIS_ORDER();
    if (is_counting && !current_thread) leave_agent();
    return current_thread;
}

void release(void) {
    if (current_thread && current_thread->has_put_off) count_put_off_calls(current_thread);
    IN_THIS_ORDER();
    busy = 0;
    if (is_counting) leave_agent();
}

Thread *interrupted(uintptr_t *sp) {
    *sp = busy;
    return busy && is_observed() ? current_thread : NULL;
}
