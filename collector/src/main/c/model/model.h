/* The cache model: it takes traces of addresses, and logs counts for each instruction.
 *
 * It knows nothing of where a trace comes from. A front end (the translator, Valgrind's, or the tests'
 * replay) calls what is declared here, one call at a time, and supplies what host.h declares.
 *
 *   settings.h   the processor to model
 *   play.h       plays a trace: the loop, and all that hits. access.h has the rest of an access
 *   cache.h      the data caches, built of sets.h: what hits, what is evicted and what is written back
 *   skim.h       warms the last level quickly, for windows
 *   coherence.c  keeps the threads' own caches in step
 *   paging.h     the TLBs, page sizes, and where pages lie in physical memory
 *   memory.c     follows the program's system calls on its memory
 *   prefetch.h   which misses a prefetch had covered
 *   timing.c     what it all costs in time, with branches.c
 *   counts.c     the counters, and the log's columns (counts.h)
 *   threads.c    the life of threads and processes
 *   paths.c      call stacks; keeps counts apart by call path and region (open_regions.c), when asked
 *   causes.h     watches the caches to explain their misses, when asked; it lists its own files
 *   log.c        the records that SimulatorLog.java reads */
#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "settings.h"

/* ---- Code. A trace is a row of words: a segment's address, then the words that it takes. ---- */

enum { MAX_TRACE_WORDS = 10240, MAX_SEGMENT_ITEMS = 256 /* instructions, or accesses */ };

/* Registers have any numbers from 1 to REGISTERS, and 0 fills the lists. The flags are one. The stack
 * pointer is none, since processors keep it up to date for free. */
enum { REGISTERS = 64 };

/* What an instruction does, apart from its accesses. */
typedef struct {
    uint8_t operation; /* an Operation */
    uint8_t vector_bytes; /* 0 unless it works on vector registers, be it on one number */
    uint8_t lanes, flops; /* of floating-point arithmetic; a fused multiply-add has two flops a lane */
    uint8_t address[2], source[4], result[2];
} Work;

typedef struct {
    uint64_t address, file_offset;
    uint32_t module;
    uint16_t length;
    bool continued; /* it began in the segment before, which counted it */
    Work work;
} Instruction;

typedef enum {
    READ,
    WRITE,
    UPDATE,         /* a read and a write of one place */
    STREAMING_WRITE, /* non-temporal */
    STRING_READ,    /* a string instruction has one for each line, which reaches to that line's end */
    STRING_WRITE,
    PREFETCH,       /* the program's own; it is no reference */
    OUTER_PREFETCH, /* one that stops short of the first level */
} AccessKind;

typedef struct {
    uint32_t last_byte;   /* its size, less one */
    uint16_t instruction; /* an index into its segment's */
    uint8_t kind;         /* an AccessKind */
} Access;

typedef struct Segment Segment;
typedef enum { JUMPS = 1, RETURNS, CALLS, CALLS_BY_POINTER } Transfer;
typedef enum { NO_ALLOCATOR, MALLOC, CALLOC, REALLOC, MEMALIGN, POSIX_MEMALIGN, FREE } Allocator;

/* Returns the number of the file that holds code; the path is empty for generated code. */
uint32_t model_module(const char *path, uint64_t device, uint64_t inode);

/* Straight-line code that runs whole, so that one count of executions serves all its instructions.
 * Takes one word for each access: its address, or 0 if a mask switched it off. */
const Segment *model_add_code(const Instruction *instruction, unsigned instructions, const Access *access,
                              unsigned accesses);

/* The first instructions of some code, for when a signal has cut it short. */
const Segment *model_add_beginning(const Segment *code, unsigned instructions);

unsigned model_words_of(const Segment *code);

/* An instruction that may enter or leave a routine; needed when calls are followed or misses are
 * explained. Takes the stack pointer after it, its target and, when misses are explained, the result
 * register.
 *
 * A frame is known by its caller's stack pointer, and has ended once a transfer gives one that is no
 * lower. So the stack pointer of a call is given without any return address that it pushed. */
const Segment *model_add_transfer(Transfer transfer, const Instruction *instruction);

/* The start of an allocator, when misses are explained. Takes its caller's stack pointer, and its
 * first three arguments. */
const Segment *model_add_allocator(Allocator allocator);

/* ---- Threads and processes ---- */

typedef struct Thread Thread;

/* Starts the log of a process image, or of a fork's child. */
void model_begin_log(uint64_t pid, const char *program);

/* The creator is NULL for the first thread. */
Thread *model_begin_thread(Thread *creator);

/* Called on a thread as it starts to run again, with how many blocks of code all threads have run. */
void model_resume(Thread *thread, uint64_t blocks_done);

/* Plays the segments that start in the first so many words, and returns where the next starts. */
const uint64_t *model_play(Thread *thread, const uint64_t *trace, const uint64_t *end, uint64_t words);

/* Logs what has been counted since the last time. A front end calls it every second, so that a kill
 * loses little. */
void model_report(void);

void model_end_thread(Thread *thread);

/* In a fork's child, which keeps a copy of the caches, but one thread and none of the counts. */
void model_keep_only(Thread *survivor);

/* Logs all that is left. The process may go on, as after an exec that failed. */
void model_finish(void);

/* ---- Windows, for a front end that traces only parts of the run ---- */

/* The lines that all threads have fetched into the first level, and their sharing misses. Also about how many
 * different lines have been sought in the last level since the window began, until it is filled. */
extern struct Traffic {
    uint64_t first, shared, met;
} model_traffic;

/* Counts executions that were not traced. They have no call path. */
void model_count(Thread *thread, const Segment *code, uint64_t executions);

/* Counts lines of new memory that the code may have been the first to use, while it was not measured. */
void model_count_filling(Thread *thread, const Segment *code, uint64_t lines);

/* What playing does. With a cold last level, only the counts of the nearer ones are right. Warming is the whole
 * model, with counts that are not to be trusted. Skimming warms the last level and the TLBs, and counts only
 * executions; misses cannot be explained after it. */
typedef enum { MEASURES, MEASURES_NEAR, WARMS, SKIMS } Fidelity;

/* For how many times as much of the run some counts stand: those of the nearer levels, and of the last. */
typedef struct {
    uint64_t near, far;
} Weights;

/* The caches have missed a part of the run. Takes whether the last level is to be warmed. */
void model_begin_window(bool is_long);

/* Puts memory that was filled unseen into the last level, so that its next use is no false miss. */
void model_assume_written(uint64_t start, uint64_t bytes);

/* Whether so many lines have been met that the last level has none left from before the window. */
bool model_is_filled(void);

void model_set_fidelity(Fidelity next, Weights weights);

/* The best with which a segment has been played often, as of the latest report. */
Fidelity model_best_fidelity(const Segment *code);

/* ---- Memory ---- */

/* Says whether memory has huge pages from now on. A range has only those that lie wholly within it. */
void model_set_huge_pages(uint64_t start, uint64_t bytes, bool huge);

bool model_has_huge_pages(uint64_t start, uint64_t bytes);

/* Takes any system call, and its result or its error number negated. */
void model_follow_call(Thread *thread, uint64_t number, const uint64_t *arguments, int64_t result);

/* ---- Regions, when they are followed. The kinds are those of the annotations. ---- */

/* Whether the work of other threads may count toward one of this kind. */
bool model_region_concerns_others(unsigned kind);

void model_begin_region(Thread *thread, unsigned kind, const char *name, size_t length);

/* Without a name, ends the innermost task. */
void model_end_region(Thread *thread, unsigned kind, const char *name, size_t length);

void model_pause(bool paused);

/* ---- Data, when misses are explained ---- */

void model_add_variable(const char *symbol, uint32_t module, uint64_t address_in_file, uint64_t address,
                        uint64_t bytes);
void model_add_stack(Thread *thread, uint64_t bottom, uint64_t top, uint64_t sp);

/* Whether the thread is inside posix_memalign, which leaves its result in memory. Its return must
 * then be played before the program can overwrite that. */
bool model_awaits_result(const Thread *thread);

#endif
