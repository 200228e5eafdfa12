/* Diverts the entries of traced routines, in memory only, before any thread can run them.
 *
 * jcollect decides what is safe: for each module it writes a plan (Patch.java) with the bytes that
 * it expects, and the instructions that do their work elsewhere. A module without a plan is asked
 * about, and the wait ends as soon as jcollect is gone or silent. */
#include "agent.h"
#include "thunks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

enum { RELATIVE_32, ABSOLUTE_64, ARM_BRANCH, ARM_PAGE };
enum { MAX_MODULES = 4096, THUNK_BYTES = 128, NAME_BYTES = 64, POLL_NANOS = 200000 };
enum { REHEARSALS = 8, CALLS_A_REHEARSAL = 64 };

typedef struct {
    uint64_t address, island, tag, original_bytes, moved_bytes, fixup_count;
    unsigned char original[24], moved[64];
    struct {
        uint64_t kind, offset, relative_to, target;
    } fixups[6];
} Patch;

typedef struct {
    uintptr_t bias, start, end, path_hash;
    unsigned char *thunks;
    size_t thunk_bytes;
    bool present;
} Module;

static Module modules[MAX_MODULES];
static unsigned module_count;
static bool has_given_up;

#ifdef __x86_64__
enum { JUMP_BYTES = 5, REACH = 0x7ff00000 };

static bool has_shadow_stack(void) {
    uint64_t pointer = 0;
    __asm__ volatile(".byte 0xf3, 0x48, 0x0f, 0x1e, 0xc8" : "+a"(pointer)); /* rdssp, or else a no-op */
    return pointer != 0;
}

/* lea -128(%rsp),%rsp; push $tag; call *thunk(%rip); lea 136(%rsp),%rsp */
static size_t write_prologue(unsigned char *code, uint32_t tag) {
    memcpy(code, "\x48\x8d\x64\x24\x80\x68....\xff\x15\x68\0\0\0\x48\x8d\xa4\x24\x88\0\0", 24);
    memcpy(code + 6, &tag, 4);
    return 24;
}

static void write_jump(unsigned char *at, const unsigned char *to) {
    int32_t distance = to - (at + 5);
    unsigned char jump[5] = {0xe9};
    memcpy(jump + 1, &distance, 4);
    for (int i = 0; i < 5; i++) ((volatile unsigned char *)at)[i] = jump[i];
}
#else
enum { JUMP_BYTES = 4, REACH = 0x07f00000 };

static bool has_shadow_stack(void) {
    uint64_t status = 0;
    return system_call(SYS_prctl, 74 /* PR_GET_SHADOW_STACK_STATUS */, (long)&status, 0, 0, 0, 0) == 0 && (status & 1);
}

static size_t write_prologue(unsigned char *code, uint32_t tag) {
    uint32_t words[] = {
        0xa9be47f0,                          /* stp x16, x17, [sp, -32]! */
        0xf9000bfe,                          /* str x30, [sp, 16] */
        0x52800010 | (tag & 0xffff) << 5,  /* movz w16 */
        0x72a00010 | (tag >> 16) << 5,     /* movk w16, lsl 16 */
        0x58000011 | (120 - 16) / 4 << 5,    /* ldr x17, thunk */
        0xd63f0220,                          /* blr x17 */
        0xf9400bfe,                          /* ldr x30, [sp, 16] */
        0xa8c247f0,                          /* ldp x16, x17, [sp], 32 */
    };
    memcpy(code, words, sizeof words);
    return sizeof words;
}

static void write_jump(unsigned char *at, const unsigned char *to) {
    *(volatile uint32_t *)at = 0x14000000 | ((to - at) / 4 & 0x3ffffff);
}
#endif

static bool fix(unsigned char *code, const Patch *patch, uintptr_t bias) {
    for (uint64_t i = 0; i < patch->fixup_count; i++) {
        unsigned char *at = code + patch->fixups[i].offset;
        uint64_t target = bias + patch->fixups[i].target, from = (uintptr_t)code + patch->fixups[i].relative_to;
        int64_t distance = target - from, pages = (int64_t)(target >> 12) - (int64_t)(from >> 12);
        uint32_t word;
        memcpy(&word, at, 4);
        switch (patch->fixups[i].kind) {
        case ABSOLUTE_64:
            memcpy(at, &target, 8);
            continue;
        case ARM_PAGE:
            if (llabs(pages) >= 1 << 20) return false;
            word |= (pages & 3) << 29 | (pages >> 2 & 0x7ffff) << 5;
            break;
        default:
            if (llabs(distance) >= REACH) return false;
            word = patch->fixups[i].kind == RELATIVE_32 ? (uint32_t)distance : word | (distance / 4 & 0x3ffffff);
        }
        memcpy(at, &word, 4);
    }
    return true;
}

static bool protect(const void *start, size_t bytes, int rights) {
    uintptr_t first = (uintptr_t)start & -getauxval(AT_PAGESZ);
    return system_call(SYS_mprotect, first, (uintptr_t)start + bytes - first, rights, 0, 0, 0) == 0;
}

/* Below the module, since the heap grows above a program. */
static unsigned char *map_near(uintptr_t address, size_t bytes) {
    for (uintptr_t distance = bytes + 65536; distance < address && distance < REACH; distance += distance / 8 + 65536) {
        uintptr_t wanted = (address - distance) & ~(uintptr_t)65535;
        long got = system_call(SYS_mmap, wanted, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (got == (long)wanted) return (unsigned char *)got;
        if (got > 0) system_call(SYS_munmap, got, bytes, 0, 0, 0, 0);
    }
    return NULL;
}

static void report(const char *what, const Patch *patch, const char *path) {
    char name[NAME_BYTES];
    append_hex(append_text(name, what), patch->tag);
    tell(name, path);
}

static bool build_thunk(unsigned char *thunk, const Patch *patch, uintptr_t bias) {
    const unsigned char *entry = (const unsigned char *)(bias + patch->address);
    void (*target)(void) = entry_thunk;
    unsigned char *moved = thunk + write_prologue(thunk, patch->tag);
    memcpy(thunk + THUNK_BYTES - sizeof target, &target, sizeof target);
    memcpy(moved, patch->moved, patch->moved_bytes);
    return memcmp(entry, patch->original, patch->original_bytes) == 0 && llabs(entry - thunk) < REACH &&
           fix(moved, patch, bias);
}

/* The jump goes in at the entry; or in some padding, with a short one from the entry to there. */
static void divert(const Patch *patch, uintptr_t bias, const unsigned char *thunk, const char *path) {
    unsigned char *entry = (unsigned char *)(bias + patch->address);
    unsigned char *jump = patch->island ? (unsigned char *)(bias + patch->island) : entry;
    unsigned char *first = jump < entry ? jump : entry;
    size_t bytes = jump < entry ? entry + 2 - jump : jump + JUMP_BYTES - entry;
    if (!*thunk) {
        report("differs", patch, path);
    } else if (!protect(first, bytes, PROT_READ | PROT_WRITE | PROT_EXEC)) {
        report("forbidden", patch, path);
    } else {
        write_jump(jump, thunk);
        if (patch->island) memcpy(entry, (unsigned char[]){0xeb, jump - (entry + 2)}, 2);
        __builtin___clear_cache((char *)first, (char *)first + bytes);
        protect(first, bytes, PROT_READ | PROT_EXEC);
    }
}

static bool is_diverted(const Patch *patch) {
    Action action = patch->tag >> ACTION_SHIFT;
    return action != INSTRUMENTED && (action != LOADER || (control->features & WATCHING_THE_LOADER));
}

/* By the fastest of a few rounds of calls to an empty routine, which leave no trace. */
static void measure_cost(void) {
    Thread *thread = cost_picos ? NULL : acquire();
    if (!thread) return;
    thread->rehearsing = true;
    release();
    uint64_t best = ~0ULL;
    for (int round = 0; round < REHEARSALS; round++) {
        uint64_t start = now();
        for (int call = 0; call < CALLS_A_REHEARSAL; call++) rehearsed_routine();
        uint64_t length = now() - start;
        best = length < best ? length : best;
    }
    thread->rehearsing = false;
    thread->log->cost_picos = cost_picos = 1 + 1000 * best / CALLS_A_REHEARSAL;
}

static void carry_out(Module *module, const Patch *patches, size_t count, const char *path) {
    size_t diverted = 0;
    for (const Patch *patch = patches; patch < patches + count; patch++) {
        diverted += is_diverted(patch);
        if (patch->tag >> ACTION_SHIFT <= INSTRUMENTED) measure_cost();
        if (patch->tag >> ACTION_SHIFT == INSTRUMENTED)
            watch_instrumented(module->bias + patch->address, patch->tag & ((1 << ACTION_SHIFT) - 1));
    }
    if (!diverted) return;
    module->thunk_bytes = diverted * THUNK_BYTES;
    unsigned char *thunk = module->thunks = map_near(module->start, module->thunk_bytes);
    for (const Patch *patch = patches; thunk && patch < patches + count; patch++)
        if (is_diverted(patch)) {
            if (!build_thunk(thunk, patch, module->bias)) *thunk = 0;
            thunk += THUNK_BYTES;
        }
    bool runnable = thunk && protect(module->thunks, module->thunk_bytes, PROT_READ | PROT_EXEC);
    if (runnable) __builtin___clear_cache((char *)module->thunks, (char *)thunk);
    thunk = module->thunks;
    for (const Patch *patch = patches; patch < patches + count; patch++)
        if (is_diverted(patch) && !runnable) {
            report(module->thunks ? "forbidden" : "no-space", patch, path);
        } else if (is_diverted(patch)) {
            divert(patch, module->bias, thunk, path);
            thunk += THUNK_BYTES;
        }
}

static void follow_plan(Module *module, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return;
    char question[NAME_BYTES], plan[PATH_MAX];
    append_hex(append_hex(append_hex(append_text(question, "ask"), status.st_ino), status.st_size), status.st_mtime);
    append_text(path_in_folder(plan, "plan"), question + strlen("ask"));
    long fd;
    for (bool asked = false; (fd = system_call(SYS_openat, AT_FDCWD, (long)plan, O_RDONLY | O_CLOEXEC, 0, 0, 0)) < 0;
         asked = true) {
        if (fd != -ENOENT || has_given_up || !is_answered()) {
            has_given_up = true;
            tell("unanswered", path);
            return;
        }
        if (!asked) tell(question, path);
        if (!asked) __atomic_add_fetch(&control->questions, 1, __ATOMIC_RELEASE);
        sleep_for(POLL_NANOS);
    }
    long bytes = system_call(SYS_lseek, fd, 0, SEEK_END, 0, 0, 0);
    long patches = bytes > 0 ? system_call(SYS_mmap, 0, bytes, PROT_READ, MAP_PRIVATE, fd, 0) : -1;
    system_call(SYS_close, fd, 0, 0, 0, 0, 0);
    if (patches < 0) return;
    carry_out(module, (const Patch *)patches, bytes / sizeof(Patch), path);
    system_call(SYS_munmap, patches, bytes, 0, 0, 0, 0);
}

static int visit(struct dl_phdr_info *info, size_t size, void *unused) {
    (void)size, (void)unused;
    Module found = {.bias = info->dlpi_addr, .start = ~(uintptr_t)0, .present = true};
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD) {
            uintptr_t start = found.bias + segment->p_vaddr;
            found.start = start < found.start ? start : found.start;
            found.end = start + segment->p_memsz;
        }
    for (const char *at = info->dlpi_name; *at; at++) found.path_hash = 33 * found.path_hash + *at;
    for (Module *known = modules; known < modules + module_count; known++)
        if (known->start == found.start && known->path_hash == found.path_hash) {
            known->present = true;
            return 0;
        }
    if (module_count == MAX_MODULES) {
        tell("too-many-modules", "");
        return 0;
    }
    modules[module_count++] = found;
    char path[PATH_MAX];
    bool is_ours = (uintptr_t)modules - found.start < found.end - found.start;
    if (!is_ours && found.start != getauxval(AT_SYSINFO_EHDR) &&
        realpath(*info->dlpi_name ? info->dlpi_name : "/proc/self/exe", path))
        follow_plan(&modules[module_count - 1], path);
    return 0;
}

/* Called at the start, and by the loader, under its lock, whenever its list changes. */
static void patch_modules(void) {
    int saved_errno = errno;
    for (unsigned i = 0; i < module_count; i++) modules[i].present = false;
    dl_iterate_phdr(visit, NULL);
    for (Module *module = modules + module_count; module-- > modules;)
        if (!module->present) {
            forget_instrumented(module->start, module->end);
            free_memory(module->thunks, module->thunk_bytes);
            *module = modules[--module_count];
        }
    errno = saved_errno;
}

void start_tracing(void) {
    if (has_shadow_stack()) {
        tell("shadow-stack", "");
        return;
    }
    prepare_calls(return_stubs, patch_modules);
    patch_modules();
}
