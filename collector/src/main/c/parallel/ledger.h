/* The agent's two companions, which stand between a program and its OpenMP or MPI library. They
 * are libraries of their own, so that those names are taken over only when that was asked for.
 * They keep sums and leave all judgement to Java (package jcollect.ledger).
 *
 *   ledger.c   each thread's accounts, in a mapped file that survives exec and SIGKILL
 *   modules.c  where an address lies, and which function its module meant to call
 *   absent.c   hides our names from a program that asks whether it has such a library
 *   teams.c    what each thread of an OpenMP team is doing
 *   gomp.c     libgomp, by interposition
 *   ompt.c     libomp and its kin, by their tools interface
 *   mpi.c      the calls of mpi_calls.h, in every language binding
 *   payload.c  how many bytes such a call moved, and to whom
 *   requests.c the same, where a later call starts or completes it */
#ifndef LEDGER_H
#define LEDGER_H
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define ADD(place, value) __atomic_fetch_add(&(place), value, __ATOMIC_RELAXED)
#define CALLER __builtin_return_address(0)

typedef uintptr_t Word;

/* LedgerFile.java has the same order, and says what each amount is. */
typedef enum { RUNTIME, TEAM, MEMBER, WAIT, RANK, CALL, SIZE, PEER, IN_MPI } Kind;

typedef struct {
    uint64_t kind, place, index, count;
    uint64_t since, running; /* unless since is 0, that amount has been growing since then */
    uint64_t untimed_since, untimed; /* likewise, but this one has been growing in its place */
    uint64_t amounts[11];
    char name[32];
} Account;

enum { MAX_ACCOUNTS = 1 << 17, KNOWN_PLACES = 512, ROOM_BYTES = 192 << 10 };

typedef struct {
    uint64_t ready, pid, tid, created, process_began, count;
    uint64_t missed;   /* regions and calls that are in no account */
    uint64_t unmarked; /* threads that took this file over, and are not on the timeline */
    char program[4032];
    Account accounts[MAX_ACCOUNTS]; /* the file grows into this */
} Page;

typedef struct Ledger {
    Page *page;
    void *room; /* ROOM_BYTES for the companion's own use; its first words are 0 in a new thread */
    struct Ledger *next_spare;
    uint64_t file_bytes;
    struct {
        Word address;
        uint64_t place, closings;
    } places[KNOWN_PLACES];
    char path[4096];
    uint32_t by_hash[2 * MAX_ACCOUNTS]; /* indexes of accounts, plus one */
} Ledger;

static inline uint64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static inline uint64_t scatter(uint64_t key) { return key * 0x9e3779b97f4a7c15 >> 32; }

/* ledger.c */
extern PER_THREAD Ledger *current_ledger;
Ledger *open_ledger(void);
/* NULL if the thread can have none. */
static inline Ledger *own_ledger(void) { return current_ledger ? current_ledger : open_ledger(); }
/* Opens the account if need be; NULL if there is no room. */
Account *account_of(Ledger *ledger, Kind kind, uint64_t place, uint64_t index, const char *name);
void tell(const char *what, const char *about);
/* The number that stands for this text, which Java can look up. */
uint64_t place_named(const char *text);

/* The agent's, or its stand-in's under the simulator. The kinds are those of Marks.java. */
enum { MARK_OF_REGION = 32, MARK_OF_CALL };
extern void jcollect_mark(int kind, uint64_t place, uint64_t time, bool begins) __attribute__((weak)) EXPORTED;
extern bool jcollect_is_measuring(void) __attribute__((weak)) EXPORTED;
extern const uint64_t *jcollect_ticks(void) __attribute__((weak)) EXPORTED;

static inline bool is_measuring(void) { return !jcollect_is_measuring || jcollect_is_measuring(); }

static inline void mark(const Ledger *ledger, int kind, uint64_t place, uint64_t time, bool begins) {
    if (jcollect_mark && !ledger->page->unmarked) jcollect_mark(kind, place, time, begins);
}

/* modules.c. Each companion lists the names that it looks up. */
enum { MAX_IMPORTS = 2560 };
#define ABSENT ((void *)1)
extern const char COMPANION[];
extern const char *const IMPORTS[];
extern void *global_imports[MAX_IMPORTS];
/* The place of an instruction; 0 if it is in no file. */
uint64_t place_of(Ledger *ledger, const void *address);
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

#endif
