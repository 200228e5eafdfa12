#include "log.h"

#include <string.h>

#include "bits.h"
#include "host.h"

enum { BUFFER_WORDS = 1 << 14, MAX_TEXT_BYTES = 4096 };

typedef struct {
    uint64_t device, inode;
    char *path;
    unsigned logged_in;
    bool is_loader, is_openmp_runtime;
} Module;

unsigned log_number;

static uint64_t buffer[BUFFER_WORDS];
static unsigned buffered;
static Module *modules;
static uint32_t module_count;

void restart_log(void) {
    buffered = 0;
    log_number++;
}

void flush_log(void) {
    if (buffered) host_write_log(buffer, buffered * sizeof *buffer);
    buffered = 0;
}

void log_record(RecordKind kind, const uint64_t *fields, unsigned count, const char *text) {
    size_t length = text ? least(strlen(text), MAX_TEXT_BYTES) : 0;
    unsigned words = 1 + count + (text ? length / sizeof *buffer + 1 : 0);
    if (buffered + words > BUFFER_WORDS) flush_log();
    uint64_t *record = buffer + buffered;
    record[words - 1] = 0; /* the text's end */
    record[0] = kind | words << 8;
    for (unsigned i = 0; i < count; i++) record[1 + i] = fields[i];
    if (text) memcpy(record + 1 + count, text, length);
    buffered += words;
}

char *copy_text(const char *text, size_t length) { return memcpy(host_allocate(length + 1), text, length); }

static bool is_module(uint32_t number, const char *path, uint64_t device, uint64_t inode) {
    return modules[number].inode == inode && modules[number].device == device && strcmp(modules[number].path, path) == 0;
}

static void add_module(const char *path, uint64_t device, uint64_t inode) {
    if ((module_count & (module_count - 1)) == 0) { /* a power of two, so the table is full */
        Module *old = modules;
        modules = host_allocate((2 * module_count + 1) * sizeof *modules);
        for (uint32_t i = 0; i < module_count; i++) modules[i] = old[i];
        host_free(old);
    }
    const char *name = strrchr(path, '/');
    modules[module_count++] = (Module){
        .device = device,
        .inode = inode,
        .path = copy_text(path, strlen(path)),
        .is_loader = name && strstr(name, "/ld-"),
        .is_openmp_runtime =
            strstr(path, "/libgomp") || strstr(path, "/libomp") || strstr(path, "/libiomp") || strstr(path, "/libnvomp")};
}

uint32_t model_module(const char *path, uint64_t device, uint64_t inode) {
    static uint32_t recent;
    if (recent < module_count && is_module(recent, path, device, inode)) return recent;
    for (recent = 0; recent < module_count && !is_module(recent, path, device, inode);) recent++;
    if (recent == module_count) add_module(path, device, inode);
    return recent;
}

void log_module(uint32_t module) {
    if (modules[module].logged_in == log_number) return;
    modules[module].logged_in = log_number;
    log_record(MODULE_RECORD, (uint64_t[]){module, modules[module].inode}, 2, modules[module].path);
}

bool is_loader(uint32_t module) { return modules[module].is_loader; }

bool is_openmp_runtime(uint32_t module) { return modules[module].is_openmp_runtime; }
