/* The cache model: it takes traces of addresses, and logs counts for each instruction.
 *
 * It knows nothing of where a trace comes from. A front end (Valgrind's, or the tests' replay) calls
 * what is declared here, one call at a time, and supplies what host.h declares.
 *
 *   cache.h    the caches and TLBs: what hits, and what is evicted
 *   play.c     plays a trace through them
 *   counts.c   the counters, and the log's columns (counts.h)
 *   threads.c  the life of threads and processes
 *   paths.c    call stacks; keeps counts apart by call path and region (open_regions.c), when asked
 *   causes.h   watches the caches to explain their misses, when asked; it lists its own files
 *   log.c      the records that SimulatorLog.java reads */
#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The order is that of Geometry.java. A level with no sets is not simulated. */
typedef enum { L1D, L2, LLC, DTLB, L1I, ITLB, LEVELS } Level;

typedef struct {
    uint64_t sets, ways;
    unsigned line_shift;
} Geometry;

/* The front end fills this in before any call. */
extern struct ModelSettings {
    Geometry geometry[LEVELS];
    bool explains; /* name the data of each access, and the cause of each miss */
    bool follows_calls, follows_regions, is_paused;
} model;

/* ---- Code. A trace is a row of words: a segment's address, then the words that it takes. ---- */

enum { MAX_TRACE_WORDS = 10240 };

typedef struct {
    uint64_t address, file_offset;
    uint32_t module;
    uint16_t length;
    bool continued; /* it began in the segment before, which counted it */
} Instruction;

typedef struct {
    uint32_t last_byte;   /* its size, less one */
    uint16_t instruction; /* an index into its segment's */
    bool writes;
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

void model_play(Thread *thread, const uint64_t *trace, const uint64_t *end);

/* Logs what has been counted since the last time. A front end calls it every second, so that a kill
 * loses little. */
void model_report(void);

void model_end_thread(Thread *thread);

/* In a fork's child, which keeps a copy of the caches, but one thread and none of the counts. */
void model_keep_only(Thread *survivor);

/* Logs all that is left. The process may go on, as after an exec that failed. */
void model_finish(void);

/* ---- Regions, when they are followed. The kinds are those of the annotations. ---- */

void model_begin_region(Thread *thread, unsigned kind, const char *name, size_t length);

/* Without a name, ends the innermost task. */
void model_end_region(Thread *thread, unsigned kind, const char *name, size_t length);

void model_pause(bool paused);

/* ---- Data, when misses are explained ---- */

void model_add_variable(const char *symbol, uint32_t module, uint64_t address_in_file, uint64_t address,
                        uint64_t bytes);
void model_add_stack(Thread *thread, uint64_t bottom, uint64_t top, uint64_t sp);
void model_add_mapping(Thread *thread, uint64_t start, uint64_t bytes);
void model_remove_mapping(uint64_t start, uint64_t bytes);

/* Whether the thread is inside posix_memalign, which leaves its result in memory. Its return must
 * then be played before the program can overwrite that. */
bool model_awaits_result(const Thread *thread);

#endif
