/* What happens when a traced routine is entered and left.
 *
 * On entry its return address is swapped for that of a stub, which stands for that one address for
 * good, and has call frame information that leads to it. So where the program goes never depends
 * on our bookkeeping: exceptions, longjmp, coroutines and backtraces pass as they did before. At
 * worst a call is left untimed, and counted as such. */
#include "agent.h"
#include "thunks.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <sys/auxv.h>

enum { INSTRUMENTED_PLACES = 1 << 18, FORGOTTEN = 1 };

uintptr_t real_returns[STUBS];

static struct {
    uintptr_t address;
    uint32_t routine;
} instrumented[INSTRUMENTED_PLACES];
static unsigned instrumented_count;
static uintptr_t first_stub, pointer_guard;
static void (*when_modules_change)(void);
static bool reads_jump_buffers;

static uint64_t hash_of(uintptr_t address) { return address * 0x9e3779b97f4a7c15 >> 40; }

static bool is_stub(uintptr_t address) { return address - first_stub < STUBS * STUB_BYTES; }

static uintptr_t real_return(uintptr_t in_stub) { return real_returns[(in_stub - first_stub) / STUB_BYTES]; }

/* jcollect unwinds through a stub by two words of ours, perhaps after the process has gone. */
static void publish(Thread *thread, const uintptr_t *word) {
    Site *site = site_of(thread, CONSTANT, (uintptr_t)word, NULL, 0);
    if (site) site->bytes = *word;
}

/* Returns 0 when all that are near its place stand for other addresses. */
static uintptr_t stub_for(Thread *thread, uintptr_t address) {
    for (uint64_t i = hash_of(address), last = i + 256; i < last && address; i++) {
        uintptr_t held = LOAD(real_returns[i % STUBS]);
        uintptr_t stub = first_stub + i % STUBS * STUB_BYTES;
        if (!held && __atomic_compare_exchange_n(&real_returns[i % STUBS], &held, address, false, __ATOMIC_ACQ_REL,
                                                 __ATOMIC_ACQUIRE)) {
            publish(thread, (const uintptr_t *)(stub + 8));
            publish(thread, &real_returns[i % STUBS]);
            return stub;
        }
        if (held == address) return stub;
    }
    return 0;
}

static void end_down_to(Thread *thread, uintptr_t sp, Outcome outcome) {
    SpanStack *stack = &thread->routines;
    for (uint64_t time = 0; stack->depth && stack->spans[stack->depth - 1].sp <= sp;)
        span_end(thread, stack, stack->depth - 1, time ? time : (time = now()), outcome);
}

static void time_call(Thread *thread, uint32_t routine, uintptr_t *return_address, uintptr_t sp) {
    SpanStack *stack = &thread->routines;
    Site *site = site_of(thread, ROUTINE, routine, NULL, 0);
    /* After a tail call from a traced routine the stub is there already, and ends both. */
    bool by_a_jump = is_stub(*return_address);
    end_down_to(thread, sp - by_a_jump, UNSEEN);
    const OpenSpan *top = stack->depth ? &stack->spans[stack->depth - 1] : NULL;
    if (by_a_jump && top && top->site == site && top->sp == sp) return; /* a loop that starts at the entry */
    uintptr_t stub = by_a_jump ? *return_address : stub_for(thread, *return_address);
    if (site && (!stub || stack->depth == MAX_DEPTH))
        site->untimed++;
    else if (span_begin(thread, stack, site, sp))
        *return_address = stub;
}

/* glibc keeps the stack pointer in a jmp_buf mangled with a secret of the process. */
static uintptr_t sp_in(const uintptr_t *buffer) {
#ifdef __x86_64__
    return (buffer[6] >> 17 | buffer[6] << 47) ^ pointer_guard;
#else
    return buffer[13] ^ pointer_guard;
#endif
}

void prepare_calls(const char *stubs, void (*modules_changed)(void)) {
    first_stub = (uintptr_t)stubs;
    when_modules_change = modules_changed;
#ifdef __x86_64__
    __asm__("mov %%fs:0x30, %0" : "=r"(pointer_guard));
#else
    __builtin_memcpy(&pointer_guard, (const char *)getauxval(AT_RANDOM) + 8, sizeof pointer_guard);
#endif
    jmp_buf trial;
    if (_setjmp(trial) == 0) reads_jump_buffers = (uintptr_t)trial - sp_in((const uintptr_t *)trial) < 4096;
}

/* The tag is an action and a routine's number. The stack pointer is the caller's, as it will be
 * after the return. */
void call_entered(uint32_t tag, uintptr_t *return_address, uintptr_t sp, const void *first_argument) {
    Action action = tag >> ACTION_SHIFT;
    if (action == LOADER) {
        when_modules_change();
        return;
    }
    if (action == MINDS_ITS_CALLER) { /* Tail calls have led here: it must see who really called. */
        if (!is_stub(*return_address)) return;
        *return_address = real_return(*return_address);
    }
    if (action == LONG_JUMP && !reads_jump_buffers) return;
    uintptr_t to = action == LONG_JUMP ? sp_in(first_argument) : sp;
    if (action == LONG_JUMP) notice_jump(sp, to);
    Thread *thread = action == TIME_IT || cost_picos ? acquire() : NULL;
    if (!thread) {
        if (action == TIME_IT) put_off_call(tag);
        return;
    }
    find_signal_stack(thread, sp);
    if (action == TIME_IT)
        time_call(thread, tag, return_address, place_of(thread, sp));
    else
        end_down_to(thread, place_of(thread, to), action == MINDS_ITS_CALLER ? UNSEEN : ABANDONED);
    release();
}

/* Returns where the program goes on. */
uintptr_t call_left(uintptr_t in_stub, uintptr_t sp) {
    Thread *thread = acquire();
    if (thread) {
        end_down_to(thread, place_of(thread, sp) - 1, UNSEEN);
        end_down_to(thread, place_of(thread, sp), RETURNED);
        release();
    }
    return real_return(in_stub);
}

typedef void Hook(void *function, void *caller);
EXPORTED Hook __cyg_profile_func_enter, __cyg_profile_func_exit;
static Hook our_enter __attribute__((alias("__cyg_profile_func_enter")));

/* Called under the loader's lock. */
void watch_instrumented(uintptr_t address, uint32_t routine) {
    Hook *volatile in_force = __cyg_profile_func_enter;
    if (in_force != our_enter) {
        char name[64];
        append_hex(append_text(name, "own-hooks"), routine);
        tell(name, "");
        return;
    }
    if (instrumented_count == INSTRUMENTED_PLACES / 2) {
        tell("too-many-instrumented", "");
        return;
    }
    uint64_t i = hash_of(address);
    while (instrumented[i % INSTRUMENTED_PLACES].address > FORGOTTEN) i++;
    instrumented_count += instrumented[i % INSTRUMENTED_PLACES].address == 0;
    instrumented[i % INSTRUMENTED_PLACES].routine = routine;
    STORE(instrumented[i % INSTRUMENTED_PLACES].address, address);
}

void forget_instrumented(uintptr_t start, uintptr_t end) {
    for (unsigned i = 0; instrumented_count && i < INSTRUMENTED_PLACES; i++)
        if (instrumented[i].address >= start && instrumented[i].address < end) instrumented[i].address = FORGOTTEN;
}

static bool is_instrumented(const void *function, uint32_t *routine) {
    uintptr_t held;
    for (uint64_t i = hash_of((uintptr_t)function); (held = LOAD(instrumented[i % INSTRUMENTED_PLACES].address)); i++)
        if (held == (uintptr_t)function) {
            *routine = instrumented[i % INSTRUMENTED_PLACES].routine;
            return true;
        }
    return false;
}

/* The hook that ours hides: the C library's, which does nothing, or one that the program relies on. */
static Hook *hidden_hook(Hook **known, const char *name) {
    static PER_THREAD volatile bool seeking; /* dlsym may call an instrumented malloc. */
    if (!LOAD(*known) && !seeking) {
        seeking = true;
        STORE(*known, (Hook *)dlsym(RTLD_NEXT, name));
        seeking = false;
    }
    return *known;
}

static void enter_instrumented(uint32_t routine, uintptr_t sp) {
    Thread *thread = acquire();
    if (!thread) {
        put_off_call(routine);
        return;
    }
    find_signal_stack(thread, sp);
    /* This is the routine's own stack pointer, so it has been left only above that. */
    span_begin(thread, &thread->routines, site_of(thread, ROUTINE, routine, NULL, 0), place_of(thread, sp) + 1);
    release();
}

static void leave_instrumented(uint32_t routine) {
    Thread *thread = acquire();
    if (!thread) return;
    uint64_t time = now();
    SpanStack *stack = &thread->routines;
    uint32_t depth = stack->depth;
    while (depth && stack->spans[depth - 1].site->key != routine) depth--;
    while (depth && stack->depth >= depth)
        span_end(thread, stack, stack->depth - 1, time, stack->depth == depth ? RETURNED : UNSEEN);
    release();
}

void __cyg_profile_func_enter(void *function, void *caller) {
    static Hook *known;
    Hook *hidden = hidden_hook(&known, "__cyg_profile_func_enter");
    uint32_t routine;
    if (instrumented_count && is_instrumented(function, &routine)) enter_instrumented(routine, CALLERS_SP());
    if (hidden) hidden(function, caller);
}

void __cyg_profile_func_exit(void *function, void *caller) {
    static Hook *known;
    uint32_t routine;
    if (instrumented_count && is_instrumented(function, &routine)) leave_instrumented(routine);
    Hook *hidden = hidden_hook(&known, "__cyg_profile_func_exit");
    if (hidden) hidden(function, caller);
}
