#include "table.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static MappedFile file;
static Table *table;
static bool has_tried;
static int callers_errno;
static uint32_t row_by_hash[2 * MAX_ROWS]; /* indexes, plus one */

/* The parent's file must not be written, and the thread that held the lock may be gone. */
static void forked(void) {
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (table) {
        file_close(&file);
        memset(row_by_hash, 0, sizeof row_by_hash);
    }
    table = NULL;
    has_tried = false;
}

__attribute__((constructor)) static void begin(void) { probe_start(environ, (Handlers){forked, NULL}); }

static void create_table(void) {
    table = file_create(&file, PROBE_NAME, sizeof *table, sizeof *table);
    if (!table) {
        if (is_observed()) tell("no-room-" PROBE_NAME, "");
        return;
    }
    char program[4096];
    read_program(program, sizeof program);
    table->text_bytes = 1;
    table->program = add_text(program);
    table->pid = getpid();
}

Table *lock_table(void) {
    pthread_mutex_lock(&mutex);
    callers_errno = errno;
    if (!has_tried) create_table();
    has_tried = true;
    Table *locked = table;
    if (!locked) unlock_table();
    return locked;
}

void unlock_table(void) {
    errno = callers_errno;
    pthread_mutex_unlock(&mutex);
}

int64_t add_text(const char *text) {
    size_t length = text ? strnlen(text, MAX_TEXT) : 0;
    uint64_t at = table->text_bytes;
    if (length == 0 || at + length + 1 > TEXT_BYTES) return 0;
    memcpy(table->texts + at, text, length);
    table->cut += text[length] != '\0';
    table->text_bytes += length + 1;
    return at;
}

static uint64_t mix(uint64_t hash, const char *text) {
    size_t length = text ? strnlen(text, MAX_TEXT) : 0, at = 0;
    for (uint64_t word; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    for (; at < length; at++) hash = hash * 33 + (unsigned char)text[at];
    return hash;
}

static bool is_text(int64_t stored, const char *text) {
    return strncmp(table->texts + stored, text ? text : "", MAX_TEXT) == 0;
}

static bool is_row(const Row *row, const Key *key) {
    return row->kind == key->kind && row->line == key->line && row->offset == key->offset &&
           row->device == key->device && row->stream == key->stream && is_text(row->name, key->name) &&
           is_text(row->detail, key->detail) && is_text(row->routine, key->routine) && is_text(row->file, key->file);
}

Row *row_of(const Key *key) {
    uint64_t hash = ((key->line * 8191ULL + key->offset) * 8191 + key->device) * 8191 + key->stream;
    hash = scatter(mix(mix(mix(hash, key->name), key->detail), key->routine));
    uint32_t *place;
    for (; *(place = &row_by_hash[hash % (2 * MAX_ROWS)]); hash++)
        if (is_row(&table->rows[*place - 1], key)) return &table->rows[*place - 1];
    if (table->row_count == MAX_ROWS || table->text_bytes + 5 * (MAX_TEXT + 1) > TEXT_BYTES) {
        table->missed++;
        return NULL;
    }
    Row *row = &table->rows[table->row_count];
    *row = (Row){.kind = key->kind, .line = key->line, .offset = key->offset, .device = key->device, .stream = key->stream};
    row->name = add_text(key->name);
    row->detail = add_text(key->detail);
    row->routine = add_text(key->routine);
    row->file = add_text(key->file);
    *place = table->row_count + 1;
    STORE(table->row_count, *place);
    return row;
}

void add_time(Times *times, uint64_t nanos) {
    if (times->count == 0 || nanos < times->min) times->min = nanos;
    if (nanos > times->max) times->max = nanos;
    times->sum += nanos;
    times->count++;
}

void add_shape(uint64_t shape[3][2], uint64_t x, uint64_t y, uint64_t z) {
    uint64_t extents[] = {x, y, z};
    for (int i = 0; i < 3; i++) {
        if (shape[i][0] == 0 || extents[i] < shape[i][0]) shape[i][0] = extents[i];
        if (extents[i] > shape[i][1]) shape[i][1] = extents[i];
    }
}
