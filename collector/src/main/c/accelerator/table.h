/* What the OpenACC and CUDA probes gather: exact totals in constant room, and the first spans. Each
 * has one mapped file in each process, which TableFile.java reads. */
#ifndef TABLE_H
#define TABLE_H
#include "probe.h"

typedef enum { KERNEL, TRANSFER, API, OPENACC } Kind;
enum { UNKNOWN = -1, ON_HOST = -2 };
enum { MAX_ROWS = 1 << 14, MAX_SPANS = 100000, TEXT_BYTES = 4 << 20, MAX_TEXT = 4000 };

/* What tells rows apart. A place is a line of a file, or an offset in the module that "file" names. */
typedef struct {
    Kind kind;
    const char *name, *detail, *routine, *file;
    int64_t line, offset, device, stream;
} Key;

/* Nanoseconds. */
typedef struct {
    uint64_t count, sum, min, max;
} Times;

typedef struct {
    int64_t kind, name, detail, routine, file; /* texts are offsets */
    int64_t line, offset, device, stream;
    int64_t origin; /* a text too: the first launching call, or the directive */
    Times on_device, on_host;
    uint64_t self, bytes;
    uint64_t grid[3][2], block[3][2]; /* the least and greatest of each dimension */
} Row;

/* By CLOCK_MONOTONIC, as the samples are. */
typedef struct {
    uint64_t row, start, end;
} Span;

typedef struct {
    uint64_t pid, program, problem; /* the last two are texts */
    uint64_t row_count, span_count, text_bytes;
    uint64_t missed;  /* events that found no row */
    uint64_t dropped; /* records that CUPTI lost, or could not time */
    uint64_t finished;
    uint64_t cut;     /* texts that were longer than MAX_TEXT */
    uint64_t unused[6];
    Row rows[MAX_ROWS];
    Span spans[MAX_SPANS];
    char texts[TEXT_BYTES];
} Table;

/* The process's table, which is the caller's alone until unlock_table(); NULL if it has none. */
Table *lock_table(void);
void unlock_table(void);

/* These need the table locked. A text that finds no room is empty; a row, NULL. */
int64_t add_text(const char *text);
Row *row_of(const Key *key);
void add_time(Times *times, uint64_t nanos);
void add_shape(uint64_t shape[3][2], uint64_t x, uint64_t y, uint64_t z);

#endif
