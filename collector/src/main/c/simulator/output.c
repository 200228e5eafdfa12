/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * One log for each process image, which SimulatorLog.java reads as it grows. A record is a word
 * with its kind and, above the low byte, its length in words; then its fields; then perhaps a
 * NUL-terminated text. The file is open only during a write, so the program never meets it. */
#include "simulator.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vki.h"

extern Int VG_(cl_exec_fd);

typedef enum {
    PROCESS = 1, MODULE, THREAD, TIME, COUNTS, ILLEGAL, LONG_DOUBLE, END, NODE, PATH, UNBALANCED, TOO_MANY, PAUSE
} Kind;

/* The fields of a COUNTS record. */
enum { THREAD_NUMBER, MODULE_NUMBER, FILE_OFFSET, EXECUTIONS, REFERENCES, MISSES, FIELDS = MISSES + LEVELS };

enum { BUFFER_WORDS = 1 << 14, FILE_SIZE_LIMIT = 1 /* RLIMIT_FSIZE */ };

typedef struct {
    ULong device, inode;
    HChar *path; /* empty for code that has no file */
    Bool announced, is_openmp_runtime, has_long_double;
} Module;

static HChar log_file[VKI_PATH_MAX], settings_path[VKI_PATH_MAX];
static ULong buffer[BUFFER_WORDS];
static UInt buffered;
static Bool broken;
static Module *modules;
static UInt module_count;
static UInt logs_begun;

/* A background job may outlive jcollect, which removes this file as it ends. */
static Bool recording_goes_on(void) {
    struct vg_stat status;
    return !sr_isError(VG_(stat)(settings_path, &status));
}

/* After a write that fails nothing more is written: the missing END tells jcollect. */
void flush_log(void) {
    if (buffered && !broken && recording_goes_on()) {
        Int bytes = buffered * sizeof(ULong);
        Int fd = VG_(fd_open)(log_file, VKI_O_WRONLY | VKI_O_APPEND | VKI_O_CREAT, 0600);
        struct vki_rlimit limit; /* A write at this limit would give the program SIGXFSZ. */
        VG_(getrlimit)(FILE_SIZE_LIMIT, &limit);
        broken = fd < 0 || (ULong)VG_(lseek)(fd, 0, VKI_SEEK_END) >= limit.rlim_cur || VG_(write)(fd, buffer, bytes) != bytes;
        if (fd >= 0) VG_(close)(fd);
    }
    buffered = 0;
}

static void put(Kind kind, const ULong *fields, UInt count, const HChar *text) {
    UInt text_words = text ? VG_(strnlen)(text, VKI_PATH_MAX) / sizeof(ULong) + 1 : 0;
    UInt words = 1 + count + text_words;
    if (buffered + words > BUFFER_WORDS) flush_log();
    buffer[buffered] = kind | words << 8;
    VG_(memcpy)(buffer + buffered + 1, fields, count * sizeof(ULong));
    if (text) VG_(strncpy)((HChar *)(buffer + buffered + 1 + count), text, text_words * sizeof(ULong));
    buffered += words;
}

void log_record(UInt kind, const ULong *fields, UInt count, const HChar *text) { put(kind, fields, count, text); }

static ULong now_nanos(void) {
    struct vki_timespec time;
    VG_(clock_gettime)(&time, VKI_CLOCK_MONOTONIC);
    return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

void begin_log(const HChar *folder) {
    HChar link[64], program[VKI_PATH_MAX];
    VG_(sprintf)(link, "/proc/self/fd/%d", VG_(cl_exec_fd));
    SSizeT length = VG_(readlink)(link, program, sizeof program - 1);
    if (length > 0) program[length] = '\0';
    ULong pid = VG_(getpid)();
    VG_(snprintf)(log_file, sizeof log_file, "%s/%020llu-%llu.counts", folder, now_nanos(), pid);
    VG_(snprintf)(settings_path, sizeof settings_path, "%s/settings", folder);
    buffered = 0;
    broken = False;
    logs_begun++;
    for (UInt i = 0; i < module_count; i++) modules[i].announced = False;
    put(PROCESS, &pid, 1, length > 0 ? program : VG_(args_the_exename));
    flush_log();
}

static Bool is_module(const Module *module, const CodeMapping *mapping) {
    return VG_(strcmp)(module->path, mapping->path) == 0 && module->inode == mapping->inode &&
           module->device == mapping->device;
}

/* This is done at translation, so a library that later takes the same address is another module. */
void locate(Instruction *instruction) {
    static UInt recent;
    CodeMapping mapping = code_mapping_at(instruction->address);
    const HChar *path = mapping.path;
    if (recent >= module_count || !is_module(&modules[recent], &mapping))
        for (recent = 0; recent < module_count && !is_module(&modules[recent], &mapping);) recent++;
    if (recent == module_count) {
        modules = VG_(realloc)("jcollect.modules", modules, ++module_count * sizeof *modules);
        modules[recent] = (Module){.device = mapping.device,
                                   .inode = mapping.inode,
                                   .path = VG_(strdup)("jcollect.path", path),
                                   .is_openmp_runtime = VG_(strstr)(path, "/libgomp") || VG_(strstr)(path, "/libomp") ||
                                                        VG_(strstr)(path, "/libiomp") || VG_(strstr)(path, "/libnvomp")};
    }
    instruction->module = recent;
    instruction->file_offset = instruction->address - mapping.start + mapping.file_offset;
}

void announce(UInt module) {
    if (modules[module].announced) return;
    modules[module].announced = True;
    put(MODULE, (ULong[]){module, modules[module].inode}, 2, modules[module].path);
}

/* Called on the thread itself. */
void log_thread(Thread *thread) {
    thread->announced = True;
    put(THREAD, (ULong[]){thread->number, VG_(gettid)()}, 2, NULL);
}

void log_time(void) { put(TIME, (ULong[]){now_nanos()}, 1, NULL); }

Bool is_openmp_runtime(UInt module) { return modules[module].is_openmp_runtime; }

Bool is_loader(UInt module) { return VG_(strncmp)(VG_(basename)(modules[module].path), "ld-", 3) == 0; }

/* A node's parent may follow it in the log, though not the path that needs them. */
static ULong log_nodes(Node *innermost) {
    for (Node *node = innermost; node && node->logged_in != logs_begun; node = node->parent) {
        node->logged_in = logs_begun;
        if (node->kind == CALL_NODE) announce(node->module);
        put(NODE, (ULong[]){node->number, node->parent ? node->parent->number : 0, node->kind, node->module, node->offset},
            5, node->name ? node->name : "");
    }
    return innermost ? innermost->number : 0;
}

void log_path(Node *regions, Node *path) { put(PATH, (ULong[]){log_nodes(regions), log_nodes(path)}, 2, NULL); }

void log_unbalanced(const HChar *name, Bool has_no_beginning) {
    static UInt told;
    if (told++ < 100) put(UNBALANCED, (ULong[]){has_no_beginning}, 1, name);
}

void log_too_many_regions(void) {
    static UInt told_in;
    if (told_in != logs_begun) put(TOO_MANY, NULL, 0, NULL);
    told_in = logs_begun;
}

void log_pause(Bool paused) {
    static UInt told_in[2];
    if (told_in[paused] != logs_begun) put(PAUSE, (ULong[]){paused}, 1, NULL);
    told_in[paused] = logs_begun;
}

void log_segment(const Thread *thread, const Segment *segment, const ULong *counts) {
    const ULong *fetches = counts + 1 + ACCESS_COUNTS * segment->accesses;
    UInt next = 0;
    for (UInt i = 0; i < segment->instructions; i++) {
        const Instruction *instruction = &segment->instruction[i];
        ULong row[FIELDS] = {thread->number, instruction->module, instruction->file_offset};
        row[EXECUTIONS] = instruction->continued ? 0 : counts[0];
        for (; next < segment->accesses && segment->access[next].instruction == i; next++) {
            const ULong *access = counts + 1 + ACCESS_COUNTS * next;
            if (explains) continue; /* sites.c has these, by object */
            row[REFERENCES] += counts[0] - access[MASKED_OFF];
            for (Level level = L1D; level <= DTLB; level++) row[MISSES + level] += access[level];
        }
        for (Level level = L1I; level <= ITLB && simulates_fetches(); level++)
            row[MISSES + level] = fetches[FETCH_COUNTS * i + level - L1I];
        announce(instruction->module);
        put(COUNTS, row, FIELDS, NULL);
    }
}

static void take_counts(Thread *thread, Bool log) {
    if (!thread->has_counts) return;
    if (thread->paths) take_path_counts(thread, log);
    for (const Segment *segment = thread->paths ? NULL : newest_segment; segment; segment = segment->older) {
        ULong *counts = thread->counts + segment->first_count;
        if (segment->first_count >= thread->capacity || counts[0] == 0) continue;
        if (log) log_segment(thread, segment, counts);
        VG_(memset)(counts, 0, counts_of(segment) * sizeof(ULong));
    }
    thread->has_counts = False;
}

/* Logs what has been counted since the last time. */
void log_counts(Thread *thread) { take_counts(thread, True); }

void discard_counts(Thread *thread) { take_counts(thread, False); }

void log_illegal_instruction(Addr address) {
    Instruction instruction = {.address = address};
    locate(&instruction);
    announce(instruction.module);
    ULong bytes = 0;
    for (UInt i = 0; i < sizeof bytes && VG_(am_is_valid_for_client)(address + i, 1, VKI_PROT_READ); i++)
        ((UChar *)&bytes)[i] = ((const UChar *)address)[i];
    put(ILLEGAL, (ULong[]){instruction.module, instruction.file_offset, bytes}, 3, NULL);
}

void log_long_double(UInt module) {
    if (!modules[module].has_long_double) put(LONG_DOUBLE, NULL, 0, modules[module].path);
    modules[module].has_long_double = True;
}

void log_end(void) { put(END, NULL, 0, NULL); }
