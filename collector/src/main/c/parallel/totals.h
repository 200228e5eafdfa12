/* The probes that stand between a program and its OpenMP or MPI library (package
 * jcollect.collector.parallel). Each is a library of its own, so that those names are taken over
 * only when that was asked for. Their layers, lowest first:
 *
 *   totals.c    each thread's rows, in a mapped file
 *   imports.c   which function a module meant to call, and the places of its calls
 *   absent.c    hides our names from a program that asks whether it has such a library
 *
 *   teams.c     what each thread of an OpenMP team is doing
 *   gomp.c      libgomp, by interposition
 *   ompt.c      libomp and its kin, by their tools interface
 *
 *   library.c   which family the MPI library is of, and how to read its arguments
 *   requests.c  what is known of each request, until a later call starts or completes it
 *   payload.c   how many bytes a call moved, and to whom
 *   mpi.c       the calls of mpi_calls.h, in every language binding */
#ifndef TOTALS_H
#define TOTALS_H
#include "probe.h"

#pragma GCC visibility push(hidden)

#define CALLER __builtin_return_address(0)

typedef uintptr_t Word;

/* TotalsFile.java has the same order, and says what each amount is. */
typedef enum { RUNTIME, TEAM, MEMBER, WAIT, RANK, CALL, SIZE, PEER, IN_MPI } Kind;

typedef struct {
    uint64_t kind, place, index, count;
    uint64_t since, running; /* unless since is 0, that amount has been growing since then */
    uint64_t untimed_since, untimed; /* likewise, but this one has been growing in its place */
    uint64_t amounts[11];
    char name[32];
} Row;

enum { MAX_ROWS = 1 << 17, KNOWN_PLACES = 512, ROOM_BYTES = 192 << 10 };

typedef struct {
    uint64_t ready, pid, tid, created, process_began, count;
    uint64_t missed;   /* regions and calls that are in no row */
    uint64_t unmarked; /* threads that took this file over, and are not on the timeline */
    char program[4032];
    Row rows[MAX_ROWS]; /* the file grows into this */
} TotalsFile;

typedef struct Totals {
    TotalsFile *file;
    void *room; /* ROOM_BYTES for the probe's own use; its first words are 0 in a new thread */
    struct Totals *next_spare;
    struct {
        Word address;
        uint64_t place, closings;
    } places[KNOWN_PLACES];
    MappedFile mapping;
    uint32_t by_hash[2 * MAX_ROWS]; /* indexes of rows, plus one */
} Totals;

/* totals.c */
extern PER_THREAD Totals *current_totals;
Totals *open_totals(void);
/* NULL if the thread can have none. */
static inline Totals *own_totals(void) { return current_totals ? current_totals : open_totals(); }
/* Opens the row if need be; NULL if there is no room. */
Row *row_of(Totals *totals, Kind kind, uint64_t place, uint64_t index, const char *name);

/* The agent's, or its stand-in's under the simulator. The kinds are those of SpanSite.Kind.ofMark. */
enum { MARK_OF_REGION = 32, MARK_OF_CALL, MARK_OF_WAIT };
extern void jcollect_mark(int kind, uint64_t place, uint64_t time, bool begins) __attribute__((weak)) EXPORTED;
extern bool jcollect_is_measuring(void) __attribute__((weak)) EXPORTED;
extern const uint64_t *jcollect_ticks(void) __attribute__((weak)) EXPORTED;

static inline bool is_measuring(void) { return !jcollect_is_measuring || jcollect_is_measuring(); }

static inline void mark(const Totals *totals, int kind, uint64_t place, uint64_t time, bool begins) {
    if (jcollect_mark && !totals->file->unmarked) jcollect_mark(kind, place, time, begins);
}

/* imports.c. Each probe lists the names that it looks up. */
enum { MAX_IMPORTS = 2560 };
#define ABSENT ((void *)1)
extern const char *const IMPORTS[];
extern void *global_imports[MAX_IMPORTS];
/* The place of an instruction; 0 if it is in no file. */
uint64_t place_of(Totals *totals, const void *address);
/* What the code at an address would have reached by that name without us; NULL if nothing. */
void *find_import(int id, const void *user);
/* Looks up the first so many now, so that the user's threads need not take the loader's lock. */
void prepare_imports(int count, const void *user);
/* Where to look when a tail call has hidden the user. */
extern PER_THREAD const void *likely_user;
const char *module_path(const void *address);
bool is_ours(const void *address);
__attribute__((noreturn)) void die_without(int id);

static inline void *optional_import(int id, const void *user) {
    void *function = LOAD(global_imports[id]);
    return (Word)function > (Word)ABSENT ? function : find_import(id, user);
}

static inline void *import(int id, const void *user) {
    void *function = optional_import(id, user);
    if (!function) die_without(id);
    return function;
}

#pragma GCC visibility pop
#endif
