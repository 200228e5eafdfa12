/* A signal may come while its thread is in the agent, as it mostly will if a short routine is
 * traced. The handler must then leave the totals alone, so its calls are put off and counted later,
 * without times; and if it never returns, the totals are repaired. */
#include "agent.h"

#include <signal.h>
#include <sys/syscall.h>

void count_missed(void) {
    uintptr_t sp;
    Thread *thread = interrupted(&sp);
    if (thread) __atomic_add_fetch(&thread->log->missed, 1, __ATOMIC_RELAXED);
}

/* It stands among the missed until it has been counted. */
void put_off_call(uint32_t routine) {
    uintptr_t sp;
    Thread *thread = interrupted(&sp);
    if (!thread) return;
    count_missed();
    for (int i = 0; i < MAX_PUT_OFF; i++) {
        uint32_t held = 0;
        __atomic_compare_exchange_n(&thread->put_off[i].routine, &held, routine + 1, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED);
        if (held == 0 || held == routine + 1) {
            __atomic_add_fetch(&thread->put_off[i].calls, 1, __ATOMIC_RELAXED);
            thread->has_put_off = true;
            return;
        }
    }
}

/* Takes the stack pointers of a longjmp. A handler's own stack may lie above the interrupted one. */
void notice_jump(uintptr_t from, uintptr_t to) {
    uintptr_t sp;
    Thread *thread = interrupted(&sp);
    if (!thread || to <= sp || (from > sp && to >= from)) return;
    uint64_t mask = block_signals();
    repair_spans(thread);
    release();
    restore_signals(mask);
}

/* The kernel is asked only if this stack pointer is above an open call, or on what was such a stack. */
void find_signal_stack(Thread *thread, uintptr_t sp) {
    const SpanStack *open = &thread->routines;
    if (place_of(thread, sp) == sp && (!open->depth || open->spans[open->depth - 1].sp >= sp)) return;
    stack_t stack;
    bool is_on_it = system_call(SYS_sigaltstack, 0, (long)&stack, 0, 0, 0, 0) == 0 && (stack.ss_flags & SS_ONSTACK);
    thread->signal_stack = is_on_it ? (uintptr_t)stack.ss_sp : 0;
    thread->signal_stack_bytes = is_on_it ? stack.ss_size : 0;
}
