/* What the translator's files share. One lock guards the model and all that is changed here, but for a
 * thread's own task. Counting threads go without it. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include "x86.h"

#include "host.h"
#include "model.h"

#define CALL_WITH(name, a, b, c, d, e, f, ...) system_call(__NR_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define CALL(...) CALL_WITH(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define NO_RETURN __attribute__((noreturn))
#define ALL_SIGNALS UINT64_MAX

enum { PAGE_BYTES = 4096, PATH_BYTES = 4096, MAX_TASKS = 1 << 15, MAX_BLOCKS = 1 << 22 };

/* The runtime's memory, where the kernel puts nothing of the program's. */
#define HEAP_START 0x4c0000000000ULL
#define TASKS_START 0x500000000000ULL
#define TABLES_START 0x540000000000ULL
#define RUNTIME_END 0x540200000000ULL

typedef enum { COUNTING, TRACING, COPIES } CopyKind;

/* Why a thread enters the runtime. The low bits of its slot have a link's number, or a block's. In the
 * order of Reason.java. */
typedef enum { AFRESH, LINK, TALLY, FULL, SYSTEM_CALL, STRING, REQUEST, CHANGED, UNKNOWN, INTERRUPTED } Reason;
enum { REASON_SHIFT = 28 };

/* Why a process goes back to its own code. In the order of Departure.java. */
typedef enum {
    STAYS, ABANDONED, UNKNOWN_INSTRUCTION, NOT_CODE, OWN_SEGMENT, SANDBOX, ODD_CLONE, RESTARTABLE, SINGLE_STEPS, NO_MEMORY,
    TOO_LARGE, FAULT,
} Departure;

/* Straight-line code, in one of its copies. */
typedef struct Block {
    uint64_t address;
    const Segment *code, *lines; /* the second is for each line of a string instruction */
    uint32_t entry, pad_site, forwarder; /* offsets in the cache; the last two are 0 until it needs them */
    uint32_t next_of_hash, next_of_page; /* numbers of blocks */
    uint16_t bytes, words;               /* of the program's code; and of the trace that it commits at its end */
    uint8_t instructions, turns;         /* a small loop counts several turns at once */
    uint8_t string_operands, element_bytes, allocator, copy;
    bool is_discarded, is_measured, is_played;
} Block;

/* How to make the program's state from a place in a copy, and from there on until the next mark. */
typedef struct {
    uint16_t offset;
    int16_t address; /* from that of its unit */
    uint16_t block;
    uint8_t done, refund; /* the block's instructions that have run; turns that are counted, and have not */
    uint8_t spilled[SPILLS], flags;
} Mark;
enum { ENTERS_RUNTIME = 1, HAS_PUSHED = 2, IS_COMMITTED = 4, IS_IN_STRING = 8, AT_TARGET = 16 };

/* A thread's count of a block is what it has been granted less what is left. */
typedef union {
    struct {
        union {
            struct {
                int32_t left;
                uint32_t granted;
            };
            volatile uint64_t both;
        };
        uint32_t taken, next; /* what the model has been told; the block that it met before */
    };
    struct {
        volatile int64_t bytes; /* a string instruction has a second tally */
        int64_t bytes_taken;
    };
} Tally;

enum { STACK_BYTES = 96 << 10, TRACE_WORDS = 1 << 15, TALLIES_AT = 1 << 19, TASK_SHIFT = 27 };

typedef struct Task {
    Slots slots;
    Thread *thread;
    volatile uint32_t is_in_use;
    uint32_t number, tid, plays, own_takings, doubts_spinning;
    struct {
        uint64_t faults, peak, counted;
        const Segment *code;
    } look; /* the latest for new memory, and what was running then */
    volatile uint32_t latest_tally;
    bool is_translated, is_resumed, blocks_signals, has_logged_for_call;
    bool is_ending; /* by its held signal, even if the log cannot be finished */
    uint64_t mask; /* the program's, while all are blocked */
    const uint64_t *played;
    struct Task *volatile next_waiting;
    volatile uint32_t waits;
    struct {
        uint64_t number, flags, stack; /* of the call that it is in; the last two of a clone */
    } call;
    stack_t alternate; /* the program's; the kernel has this task's stack instead */
    uint64_t handler_mask, fault_pc;
    uint32_t cut_block;
    Mark cut; /* where a signal came */
    HeldSignal held;
    uint8_t stack[STACK_BYTES] __attribute__((aligned(64)));
    uint64_t trace[TRACE_WORDS + 2 * MAX_SEGMENT_ITEMS];
} Task;

static inline Task *task_at(uint64_t number) { return (Task *)(TASKS_START + (number << TASK_SHIFT)); }
static inline Tally *tally_of(const Task *task, uint32_t block) { return (Tally *)((char *)task + TALLIES_AT) + block; }

/* ---- system.c ---- */

/* Memory that grows in place, so that it can be read without the lock. */
typedef struct {
    uint8_t *start;
    uint64_t used, mapped, most;
    bool is_code;
} Area;

bool map_at(uint64_t start, uint64_t bytes, bool is_code);
void *extend(Area *area, uint64_t bytes);
bool copy_from_program(void *into, uint64_t address, size_t bytes);
uint64_t nanos_by(int clock);

/* A thread may take it again while it has it, and gives it up as it leaves the runtime. */
void lock(Task *task);
void unlock(Task *task);
void keep_lock_alone(Task *task);

/* Around the runtime's longer work, which it does with the lock. Probes' clocks stand still meanwhile. */
extern bool hides_own_time;
void stop_clock(void);
void restart_clock(void);

/* ---- dispatch.c ---- */

extern volatile Departure departure;

NO_RETURN void dispatch(Task *task);

/* Goes on at the target, in the copy that is due. */
NO_RETURN void resume(Task *task);

/* All threads go back to their own code, this one at once. */
NO_RETURN void depart(Departure why);

/* The same, if the model may be in the midst of a change. Its last counts are lost. */
NO_RETURN void give_up(Departure why);

/* Logs all that is left. The process may go on. */
void finish_log(Task *task);
void finish_log_for_call(Task *task);

/* ---- code.c ---- */

extern Block *const blocks;
extern uint32_t block_count;

bool begin_code(void);
bool overlaps_runtime(uint64_t start, uint64_t bytes);
const uint8_t *entry_of(const Block *block);

/* Translates it if need be. */
Block *block_at(Task *task, uint64_t address, CopyKind copy);

/* For a link's stub, which the thread has come to. Sets its target. */
void follow_link(Task *task, uint32_t link, CopyKind copy);

/* Lets indirect branches find the block. */
void add_pad(Task *task, Block *block);

void discard_block(Block *block);
void discard_code(uint64_t start, uint64_t bytes);

/* Makes every indirect branch enter the runtime. */
void forget_pads(void);

/* Returns false unless the context is in a copy. Then it gets the program's registers, and the task
 * gets its target and its cut. */
bool recover(Task *task, Context *context);

/* Marks the code that windows have measured or played so far. */
void note_measured_code(void);

/* Tells a counting block whether windows have measured its code, or at least played it. */
void recall_windows(Block *block);

/* ---- mappings.c ---- */

typedef struct Mapping {
    struct Mapping *next;
    uint64_t start, end, file_offset;
    uint32_t module;
    bool can_change; /* without a system call of this process */
} Mapping;

/* For the program's static data and its first stack. */
void meet_process(Task *task);

/* Departs unless there is code at the address. */
const Mapping *mapping_at(uint64_t address);
const Mapping *known_mapping(uint64_t address);
void forget_mappings(uint64_t start, uint64_t bytes, bool is_unmapped);

/* Writes the address and the kind of each allocator that starts in a range. Returns the words. */
unsigned list_allocators(uint64_t start, uint64_t end, uint64_t *words);

typedef struct {
    uint64_t start, end, is_anonymous;
} Range;

/* The program's writable memory. */
const Range *data_ranges(const Range **end);

/* ---- pages.c ---- */

/* Notes which pages the program has used so far. Those that are new go into the last level, if the model has missed their filling. */
void note_used_pages(bool was_missed);

/* About the memory that the calling thread has touched for the first time since it last asked. */
uint64_t take_faulted_bytes(Task *task);

/* ---- mailbox.c ---- */

/* In the order of Mailbox.Question. */
typedef enum { TRANSLATE = 1, MAPPING, SYMBOLS, DATA_RANGES, LOG, DEPARTS } Question;

/* A question's words, and then its answer's. */
extern uint64_t *letter;
extern uint64_t bytes_logged;

/* Asks jcollect to take this process. It opens files, so there must be no other thread. */
bool open_mailbox(const char *folder, const char *program, char *const environment[]);
bool reopen_mailbox(void);

/* Tells jcollect for how long the probes' clocks have stood still. */
void post_own_time(uint64_t nanos);

/* Gives up if jcollect has gone. */
void ask(Question question);

/* ---- traces.c ---- */

/* Gives the model its turn on this thread, after all that the thread has traced. */
void catch_up(Task *task);

/* Plays the thread's trace, with what others have traced meanwhile, and gives it room for more. */
void play_full_trace(Task *task, const Block *next);

/* A thread that is not running has no trace. */
void set_running(Task *task, bool is_running);

void trace_string(Task *task, const Block *block, bool is_whole);

/* Counts the part of a block that ran before a signal. */
void count_cut_block(Task *task);

void renew_tally(Task *task, uint32_t block);
void take_tallies(Task *task, bool keep);

/* The calling thread's trace and tallies, for when that is done often. */
void take_own(Task *task);

/* The traces and tallies of all threads. */
void take_everything(void);

void report_if_due(Task *task);
void report_counts(void);

/* ---- windows.c ---- */

bool set_windows(const char *setting);
void begin_windows(void);
CopyKind copy_due(void);

/* Takes the code that the thread is about to run, or NULL. */
void before_playing(Task *task, const Segment *next);

/* Takes one of the segments that were played, or NULL. */
void after_playing(Task *task, uint64_t words, const Segment *sample);

/* Takes the instructions that a block has run since it was last heard of. */
void after_counting(Task *task, Block *block, uint64_t instructions);

/* ---- calls.c ---- */

/* The target is the call's instruction. */
NO_RETURN void handle_system_call(Task *task);

/* ---- tasks.c ---- */

extern volatile uint32_t task_count;

#define EACH_TASK(task) \
    for (Task *task = task_at(0); task < task_at(task_count); task = (Task *)((char *)task + (1ULL << TASK_SHIFT))) \
        if (task->is_translated)

/* NULL if there is no room. */
Task *new_task(void);

/* Makes the calling thread the task's. */
void adopt(Task *task);

bool is_task(uint64_t address);
void make_room_for_tallies(void);
NO_RETURN void begin_child(Task *task, uint64_t stack_pointer);
NO_RETURN void handle_clone(Task *task, uint64_t number, const uint64_t *arguments);
NO_RETURN void end_task(Task *task, long status);

/* The thread goes on at its target, in the program's own code. */
NO_RETURN void go_native(Task *task);

/* ---- signals.c ---- */

/* A signal is about to end the process. */
extern volatile bool is_dying;

void begin_signals(void);

/* Gives the kernel the program's own handlers. */
void end_signals(void);

/* Until the thread leaves the runtime. One may have been held already. */
void block_signals(Task *task);
void unblock_signals(Task *task);

/* Returns only in a native thread, with the handler that is to run. */
uint64_t take_signal(int number, Frame *frame, const Context *given);
NO_RETURN void deliver_signal(Task *task);
NO_RETURN void end_by_signal(Task *task);

long change_action(Task *task, const uint64_t *arguments);
long change_alternate_stack(Task *task, const uint64_t *arguments);
NO_RETURN void return_from_handler(Task *task);
void before_kill(Task *task, const uint64_t *arguments);

#endif
