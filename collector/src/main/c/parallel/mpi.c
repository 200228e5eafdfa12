/* Stands in front of the MPI library, or of another tool that does. Every argument of these calls
 * is an integer or a pointer, so all are passed on as the same 14 words. */
#include "payload.h"

#include <string.h>

/* The amounts of a RANK. */
enum { BETWEEN_INIT_AND_FINALIZE, STAGE };
enum { RUNNING, FINALIZED, ABORTED };

#define AS_ID(Name, ...) CALL_##Name,
#define AS_SIGNATURE(Name, name, count, role, ...) {"MPI_" #Name, count, (role) & ~LATER, (role) & LATER, {__VA_ARGS__}},
#define AS_TEXT(name) #name,

/* A call's symbols: C's, then Fortran's. Those from FIRST_LARGE on, and the second, take counts of 64
 * bits. The standard's names for those have _c, and MPICH's _large. */
#define SYMBOLS(X, Name, name)                                                                                \
    X(MPI_##Name) X(MPI_##Name##_c) X(mpi_##name##_) X(mpi_##name##__) X(mpi_##name)                          \
    X(mpi_##name##_f08_) X(mpi_##name##_f08ts_) X(mpi_##name##_c_f08_) X(mpi_##name##_c_f08ts_)               \
    X(mpi_##name##_f08_large_) X(mpi_##name##_f08ts_large_)
enum { LARGE_IN_C = 1, FIRST_IN_FORTRAN, FIRST_LARGE = 7, BINDINGS = 11 };
#define AS_TEXTS(Name, name, ...) SYMBOLS(AS_TEXT, Name, name)

enum { MPI_CALLS(AS_ID) CALL_COUNT };
_Static_assert(FIRST_CALL + BINDINGS * CALL_COUNT <= MAX_IMPORTS, "every name has its place");

const char *const IMPORTS[] = {MPI_HELPERS(AS_TEXT) MPI_CALLS(AS_TEXTS)};
static const Signature SIGNATURES[] = {MPI_CALLS(AS_SIGNATURE)};

static uint64_t marks[CALL_COUNT];
static Row *rank_row, *inside_row;
static bool has_wide_integers;
/* One binding calls another, and a library may call itself. Only the program's call counts. */
static PER_THREAD bool is_within;

#define WORDS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, Word n

static inline Word pass_on(void *function, const Word *w) {
    return ((Word (*)(WORDS))function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13]);
}

/* How many threads are in a call; above that, the low bits of the time since when any or none is. */
static _Alignas(64) uint64_t inside;
enum { THREAD_BITS = 16 };
static const uint64_t TIME_MASK = UINT64_MAX >> THREAD_BITS;

/* Sums the time in which at least one thread is in a call. Threads may get here out of order. */
static void count_inside(uint64_t time, int step) {
    uint64_t seen = LOAD(inside), wanted, passed;
    bool turns;
    do {
        passed = (time - (seen >> THREAD_BITS)) & TIME_MASK;
        if (passed > TIME_MASK - (TIME_MASK >> 6)) passed = 0;
        turns = (uint16_t)seen == (step < 0);
        wanted = seen + step + (turns ? passed << THREAD_BITS : 0);
        if (turns && step < 0) inside_row->since = 0;
    } while (!__atomic_compare_exchange_n(&inside, &seen, wanted, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
    if (turns && step > 0) inside_row->since = time;
    if (turns && step < 0) ADD(inside_row->amounts[NANOS], passed);
}

static void initialised(Totals *totals, const void *init, const void *caller) {
    int rank = -1, size = 0;
    if (!identify_library(caller, &rank, &size)) tell("unknown-mpi", module_path(init));
    has_wide_integers = strstr(module_path(init), "ilp64") || fortran_integer_bytes() == 8;
    if (has_wide_integers) tell("wide-integers", module_path(init));
    inside_row = row_of(totals, IN_MPI, 0, 0, "");
    inside = (now() & TIME_MASK) << THREAD_BITS;
    rank_row = row_of(totals, RANK, 0, rank, "");
    if (!rank_row) return;
    rank_row->count = size;
    rank_row->since = now();
}

static void ending(uint64_t stage, uint64_t time) {
    if (!rank_row || !rank_row->since) return;
    rank_row->amounts[BETWEEN_INIT_AND_FINALIZE] = time - rank_row->since;
    rank_row->since = 0;
    rank_row->amounts[STAGE] = stage;
}

/* mpi_f08 lets a caller leave the error argument out; then it is lent one. */
static bool has_succeeded(const Call *call, Word result) {
    const int *error = (const int *)call->arguments[call->signature->count];
    return call->is_fortran ? *error == 0 : (int)result == 0;
}

/* No rank leaves such a call before all have entered it, so it tells how their clocks differ. */
static bool has_met_all(const Call *call, int id, Word result) {
    bool meets = id == CALL_Barrier || id == CALL_Allreduce || id == CALL_Allgather || id == CALL_Alltoall;
    return meets && rank_row && has_succeeded(call, result) && (uint64_t)ranks_in_call(call) == rank_row->count;
}

static void add_call(Row *row, uint64_t nanos, int64_t bytes) {
    uint64_t *amounts = row->amounts;
    if (row->count++ == 0 || nanos < amounts[LEAST]) amounts[LEAST] = nanos;
    if (nanos > amounts[MOST]) amounts[MOST] = nanos;
    amounts[NANOS] += nanos;
    if (bytes > 0) ADD(amounts[BYTES], bytes);
    amounts[CALLS_WITH_BYTES] += bytes >= 0;
    row->since = 0;
}

static inline Word follow(int id, int binding, Word *arguments, const void *caller) {
    void *real = import(FIRST_CALL + BINDINGS * id + binding, caller);
    Totals *totals = is_within ? NULL : own_totals();
    if (!totals) return pass_on(real, arguments);
    is_within = true;
    Call call;
    call.signature = &SIGNATURES[id];
    call.is_fortran = binding >= FIRST_IN_FORTRAN;
    call.is_large = binding == LARGE_IN_C || binding >= FIRST_LARGE;
    call.arguments = arguments;
    call.totals = totals;
    call.awaited = NULL;
    Role role = call.signature->role;
    bool is_readable = !call.is_fortran || !has_wide_integers;
    Word error_code = 0;
    if (call.is_fortran && (role >= AWAIT || id == CALL_Barrier) && !arguments[call.signature->count])
        arguments[call.signature->count] = (Word)&error_code;
    Row *row = is_measuring() ? row_of(totals, CALL, place_of(totals, (const char *)caller - 1), id, call.signature->name) : NULL;
    call.row = row;
    bool is_marked = row && role != POLL && role != TEST;
    if (is_marked && !marks[id]) marks[id] = place_named(call.signature->name);
    bool communicates = row && inside_row && role != INIT && role != FINALIZE && role != ABORT;
    if (is_readable) before_call(&call);

    uint64_t start = now();
    if (row) row->since = start;
    if (communicates) count_inside(start, 1);
    if (is_marked) mark(totals, MARK_OF_CALL, marks[id], start, true);
    if (role == FINALIZE || role == ABORT) ending(role == ABORT ? ABORTED : FINALIZED, start);
    Word result = pass_on(real, arguments);
    uint64_t end = now();
    if (communicates) count_inside(end, -1);
    if (is_marked) mark(totals, MARK_OF_CALL, marks[id], end, false);

    call.nanos = end - start;
    if (call.awaited) after_completion(&call, has_succeeded(&call, result));
    bool has_payload = is_readable && role >= SEND_LATER && (row || role < SEND || call.signature->is_persistent) && has_succeeded(&call, result);
    int64_t bytes = has_payload ? after_call(&call) : -1;
    if (row) add_call(row, call.nanos, bytes);
    if (row && is_readable) row->amounts[OF_ALL_RANKS] += has_met_all(&call, id, result);
    if (role == INIT && (call.is_fortran || (int)result == 0)) initialised(totals, real, caller);
    is_within = false;
    return result;
}

/* Each symbol is a stub that jumps here with its number, in the one kind of register that is free. */
__attribute__((used)) Word enter_call(WORDS, double number) {
    Word arguments[MAX_ARGUMENTS] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n};
    return follow((int)number / BINDINGS, (int)number % BINDINGS, arguments, CALLER);
}

#ifdef __x86_64__
#define JUMP "endbr64\n mov $number, %eax\n cvtsi2sd %eax, %xmm0\n jmp enter_call\n"
#else
#define JUMP "hint 34\n mov w9, number\n scvtf d0, w9\n b enter_call\n" /* bti c */
#endif
#define STUB(symbol) "stub " #symbol "\n"
#define STUBS(Name, name, ...) SYMBOLS(STUB, Name, name)
__asm__(".macro stub symbol\n .globl \\symbol\n .type \\symbol, %function\n\\symbol:\n" JUMP
        ".size \\symbol, . - \\symbol\n .set number, number + 1\n .endm\n"
        ".pushsection .text\n .balign 4\n .set number, 0\n .cfi_startproc\n" MPI_CALLS(STUBS) ".cfi_endproc\n .popsection\n");
