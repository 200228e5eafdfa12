/* The agent's life. JCOLLECT_AGENT names a private folder, in which each thread that has anything
 * to say gets a file. No descriptor stays open but those of -count, and every failure leaves the
 * program to run on. */
#include "agent.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

#define VARIABLE "JCOLLECT_AGENT="

enum { GROWTH_BYTES = 16 << 10, MAX_UNSEEN_FILES = 2048, MAX_UNSEEN_FILES_IN_SILENCE = 256 };

Control *control;
char folder[3072];
uint64_t cost_picos;

static int (*vdso_clock)(clockid_t, struct timespec *);
static pthread_key_t at_thread_exit;
static bool has_key;
static PER_THREAD Thread *current;
static PER_THREAD volatile bool has_failed;
static PER_THREAD volatile uintptr_t busy; /* an address in the frame that has acquired the thread */

/* Returns the error number negated, and leaves errno alone. */
long system_call(long number, long a, long b, long c, long d, long e, long f) {
#ifdef __x86_64__
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c,
                     x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
#endif
}

uint64_t now(void) {
    struct timespec time;
    if (vdso_clock)
        vdso_clock(CLOCK_MONOTONIC, &time);
    else
        system_call(SYS_clock_gettime, CLOCK_MONOTONIC, (long)&time, 0, 0, 0, 0);
    return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

/* The C library's clock_gettime may itself be traced, or replaced by another preload. */
static void find_clock(void) {
    const char *image = (const char *)getauxval(AT_SYSINFO_EHDR);
    if (!image) return;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        const Elf64_Sym *symbols = (const Elf64_Sym *)(image + table->sh_offset);
        for (size_t i = 0; table->sh_type == SHT_DYNSYM && i < table->sh_size / sizeof *symbols; i++) {
            const char *name = image + sections[table->sh_link].sh_offset + symbols[i].st_name;
            if (strcmp(name, "__vdso_clock_gettime") == 0 || strcmp(name, "__kernel_clock_gettime") == 0)
                vdso_clock = (int (*)(clockid_t, struct timespec *))(
                    (uintptr_t)image + symbols[i].st_value - table->sh_addr + table->sh_offset);
        }
    }
}

char *append_text(char *at, const char *text) {
    while ((*at = *text++)) at++;
    return at;
}

char *append_hex(char *at, uint64_t number) {
    *at++ = '-';
    int shift = 60;
    while (shift && !(number >> shift)) shift -= 4;
    for (; shift >= 0; shift -= 4) *at++ = "0123456789abcdef"[number >> shift & 15];
    *at = '\0';
    return at;
}

/* A message is a link whose name says what happened, and whose target to what. The first stands. */
void tell(const char *what, const char *about) {
    char path[sizeof folder + 128];
    append_text(append_text(append_text(path, folder), "/"), what);
    system_call(SYS_symlinkat, (long)about, AT_FDCWD, (long)path, 0, 0, 0);
}

void *map(size_t bytes, int flags, long fd) {
    long address = system_call(SYS_mmap, 0, bytes, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE, fd, 0);
    return address < 0 ? NULL : (void *)address;
}

void unmap(void *memory, size_t bytes) {
    if (memory) system_call(SYS_munmap, (long)memory, bytes, 0, 0, 0, 0);
}

/* A full disk would raise SIGBUS in a mapped hole, and a size limit SIGXFSZ. */
static bool allocate(long fd, uint64_t from, uint64_t to) {
    static const char zeros[4096];
    struct rlimit limit;
    if (system_call(SYS_prlimit64, 0, RLIMIT_FSIZE, 0, (long)&limit, 0, 0) == 0 && limit.rlim_cur < to) return false;
    if (system_call(SYS_fallocate, fd, 0, from, to - from, 0, 0) == 0) return true;
    for (; from < to; from += sizeof zeros)
        if (system_call(SYS_pwrite64, fd, (long)zeros, sizeof zeros, from, 0, 0) != sizeof zeros) return false;
    return true;
}

bool extend_file(const char *path, void **mapping, size_t mapped_bytes, uint64_t from, uint64_t to) {
    int flags = O_RDWR | O_CLOEXEC | (*mapping ? 0 : O_CREAT | O_EXCL);
    long fd = system_call(SYS_openat, AT_FDCWD, (long)path, flags, 0600, 0, 0);
    if (fd < 0) return false;
    bool done = allocate(fd, from, to) && (*mapping || (*mapping = map(mapped_bytes, MAP_SHARED, fd)));
    system_call(SYS_close, fd, 0, 0, 0, 0, 0);
    return done;
}

static bool extend_log(Thread *thread, uint64_t from, uint64_t to) {
    void *mapping = thread->log;
    bool done = extend_file(thread->path, &mapping, sizeof(Log), from, to);
    thread->log = mapping;
    return done;
}

bool make_room(Thread *thread, uint64_t site_bytes) {
    uint64_t needed = offsetof(Log, sites) + site_bytes, size = (needed + GROWTH_BYTES) & ~4095ULL;
    if (needed > thread->file_bytes && size <= offsetof(Log, more) && extend_log(thread, thread->file_bytes, size))
        thread->file_bytes = size;
    return needed <= thread->file_bytes;
}

/* Gives the timeline's next turn a new block. */
bool grow_timeline(Thread *thread) {
    if (thread->cannot_grow || LOAD(control->blocks_taken) >= LOAD(control->blocks_allowed)) return false;
    Log *log = thread->log;
    uint64_t mask = block_signals(), from = offsetof(Log, more) + log->more_blocks * sizeof *log->more;
    thread->cannot_grow = from >= sizeof *log || !extend_log(thread, from, from + sizeof *log->more);
    if (!thread->cannot_grow) {
        __atomic_add_fetch(&control->blocks_taken, 1, __ATOMIC_RELAXED);
        log->block_of[thread->turns++ % MAX_BLOCKS] = FIRST_BLOCKS + log->more_blocks++;
    }
    restore_signals(mask);
    return !thread->cannot_grow;
}

static void discard(Thread *thread) {
    unmap(thread->log, sizeof(Log));
    unmap(thread, sizeof *thread);
}

bool is_answered(void) {
    return is_observed() && now() < LOAD(control->answers_until) &&
           system_call(SYS_kill, control->recorder, 0, 0, 0, 0, 0) != -ESRCH;
}

/* Files take memory until jcollect removes them, which it cannot do if it is stopped or killed. */
static bool is_too_far_ahead(void) {
    uint64_t seen = LOAD(control->threads_seen), unseen = LOAD(control->threads) - seen;
    return unseen >= MAX_UNSEEN_FILES || (unseen >= MAX_UNSEEN_FILES_IN_SILENCE && !is_answered());
}

void watch_for_exit(void *anything) {
    if (has_key) pthread_setspecific(at_thread_exit, anything); /* One of the first keys: a plain store. */
}

static Thread *new_thread(void) {
    if (is_too_far_ahead()) {
        tell("too-far-ahead", "-");
        return NULL;
    }
    Thread *thread = map(sizeof *thread, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    long tid = system_call(SYS_gettid, 0, 0, 0, 0, 0, 0);
    if (thread) append_hex(append_hex(append_text(append_text(thread->path, folder), "/thread"), tid), now());
    if (!thread || !make_room(thread, 0)) {
        tell("no-room", "-");
        if (thread) system_call(SYS_unlinkat, AT_FDCWD, (long)thread->path, 0, 0, 0, 0);
        if (thread) discard(thread);
        return NULL;
    }
    thread->log->pid = system_call(SYS_getpid, 0, 0, 0, 0, 0, 0);
    thread->log->tid = tid;
    thread->log->cost_picos = cost_picos;
    for (; thread->turns < FIRST_BLOCKS; thread->turns++) thread->log->block_of[thread->turns] = thread->turns;
    announce_state(thread);
    STORE(thread->log->ready, 1);
    __atomic_add_fetch(&control->threads, 1, __ATOMIC_RELEASE);
    watch_for_exit(thread);
    return thread;
}

bool is_observed(void) { return control && (control->features & RECORDING); }

Thread *acquire(void) {
    if (busy || !is_observed()) return NULL;
    if (is_counting) enter_agent();
    if (!current && !has_failed) {
        uint64_t mask = block_signals();
        if (!current) has_failed = !(current = new_thread());
        restore_signals(mask);
    }
    if (current) busy = (uintptr_t)__builtin_frame_address(0);
    IN_THIS_ORDER();
    if (is_counting && !current) leave_agent();
    return current;
}

void release(void) {
    if (current && current->has_put_off) catch_up(current);
    IN_THIS_ORDER();
    busy = 0;
    if (is_counting) leave_agent();
}

Thread *interrupted(uintptr_t *sp) {
    *sp = busy;
    return busy && is_observed() ? current : NULL;
}

static void end_thread(void) {
    notice_jump(0, UINTPTR_MAX); /* It may have been cancelled in the agent. */
    Thread *thread = current ? acquire() : NULL;
    if (!thread) return;
    end_all(thread);
    catch_up(thread);
    STORE(thread->log->ended, now());
    current = NULL;
    IN_THIS_ORDER();
    discard(thread);
    release();
}

static void thread_exits(void *unused) {
    (void)unused;
    end_thread();
    if (is_counting) end_counting();
}

static void inherit(Thread *thread, SpanStack *stack, const SpanStack *parents) {
    for (const OpenSpan *span = parents->spans; span < parents->spans + parents->depth; span++) {
        const Site *old = span->site;
        Site *site = site_of(thread, old->kind, old->key, old->name, old->name_length);
        if (!span_begin(thread, stack, site, span->sp)) return;
        stack->spans[stack->depth - 1].inherited = true;
        site->open_since = 0;
    }
}

/* The parent's file is still mapped, and must not be written. */
static void forked(void) {
    if (is_counting) start_counting();
    Thread *parent = current;
    if (!parent) return;
    if (busy) { /* From a signal handler: what it interrupted goes on, into memory of no account. */
        system_call(SYS_mmap, (long)parent->log, sizeof(Log), PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
        return;
    }
    current = NULL;
    Thread *thread = parent->routines.depth + parent->named.depth ? acquire() : NULL;
    if (thread) {
        inherit(thread, &thread->routines, &parent->routines);
        inherit(thread, &thread->named, &parent->named);
        release();
    }
    discard(parent);
}

/* Linked with -z initfirst, this runs before the C library has set environ, and before any other
 * library has started a thread. */
__attribute__((constructor)) static void begin(int count, char **arguments, char **environment) {
    (void)count, (void)arguments;
    for (char **entry = environment; entry && *entry; entry++)
        if (strncmp(*entry, VARIABLE, strlen(VARIABLE)) == 0 && strlen(*entry) < sizeof folder)
            append_text(folder, *entry + strlen(VARIABLE));
    char path[sizeof folder + 16];
    append_text(append_text(path, folder), "/control");
    long fd = *folder ? system_call(SYS_openat, AT_FDCWD, (long)path, O_RDWR | O_CLOEXEC, 0, 0, 0) : -1;
    if (fd < 0) return;
    /* Plans hold code. A daemon may outlive our folder, and another user then take its name. */
    struct stat status;
    if (system_call(SYS_fstat, fd, (long)&status, 0, 0, 0, 0) == 0 &&
        (status.st_uid == 0 || status.st_uid == system_call(SYS_geteuid, 0, 0, 0, 0, 0, 0)))
        control = map(sizeof *control, MAP_SHARED, fd);
    system_call(SYS_close, fd, 0, 0, 0, 0, 0);
    if (!control) return;
    find_clock();
    now(); /* Its pages are touched here, and not within a span. */
    has_key = pthread_key_create(&at_thread_exit, thread_exits) == 0;
    pthread_atfork(NULL, NULL, forked);
    tell("loaded", "-");
    if (control->features & COUNTING) start_counting();
    if (control->features & TRACING) start_tracing();
}

__attribute__((destructor)) static void finish(void) {
    Thread *thread = current ? acquire() : NULL;
    if (!thread) return;
    end_all(thread);
    release();
}
