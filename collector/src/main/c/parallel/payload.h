/* One MPI call in flight. There is no mpi.h here: one build serves Open MPI, whose handles are
 * pointers, and the MPICH family, whose handles are integers. */
#ifndef PAYLOAD_H
#define PAYLOAD_H
#include "totals.h"
#include "mpi_calls.h"

/* The roles from AWAIT on need to know whether the call succeeded, and those from SEND on move a
 * known number of bytes. POLL and TEST are too brief for the timeline. */
typedef enum {
    PLAIN, POLL, INIT, FINALIZE, ABORT, FREE_GROUP, FREE_REQUEST, AWAIT, TEST, SEND_LATER, RECEIVE_LATER,
    SEND, START, RECEIVE, POST, EXCHANGE, POST_EXCHANGE, ALIKE, TO_ALL, ROOTED, ROOTED_V, OWN_V, SUM_V, ONE_SIDED, FETCH
} Role;

/* Added to the role of a collective that only makes a persistent request. */
enum { LATER = 64 };

/* The amounts of a CALL. Any thread may complete a receive, and so add to its BYTES and UNCOUNTED. */
enum { NANOS, LEAST, MOST, BYTES, CALLS_WITH_BYTES, UNCOUNTED, OF_ALL_RANKS };

typedef struct {
    const char *name;
    uint8_t count, role, is_persistent, at[4];
} Signature;

/* MPI_Rget_accumulate has 13, and Fortran adds one for the error. */
enum { MAX_ARGUMENTS = 14 };

/* One of the requests of a wait or a test. Only a receive has a poster. */
typedef struct {
    Word request;
    Row *poster;
} Awaited;

typedef struct {
    const Signature *signature;
    bool is_fortran, is_large, is_allocated;
    Word *arguments;
    Totals *totals;
    Row *row; /* NULL during a pause */
    Awaited *awaited; /* NULL unless it waits for a receive; statuses to lend follow these */
    uint64_t nanos;
    _Alignas(8) int status[16]; /* lent to a caller that wants none */
} Call;

#define AS_HELPER_ID(name) ID_##name,
enum { MPI_HELPERS(AS_HELPER_ID) FIRST_CALL };

#pragma GCC visibility push(hidden)

/* library.c */
typedef enum { UNKNOWN, OPEN_MPI, MPICH } Family;
enum { MPICH_STATUS_IGNORE = 1 };
extern Family family;
extern Word world;
extern void *helpers[FIRST_CALL];

#define ASK(name, ...) ((int (*)(Word, Word, Word, Word, Word))helpers[ID_##name])(__VA_ARGS__)
#define ASK_ABOUT(name, handle, answer) ASK(name, handle, (Word)(answer), 0, 0, 0)

/* After MPI_Init. Returns false if the library's handles are of no known kind. */
bool identify_library(const void *user, int *rank, int *size);
/* 0 if that is unknown. */
int fortran_integer_bytes(void);

/* Arguments go by their place, from 1. A request is given as C has it. */
static inline int integer(const Call *call, int place) {
    Word argument = call->arguments[place - 1];
    return call->is_fortran ? *(const int *)argument : (int)argument;
}

static inline Word from_fortran(int converter, int handle) {
    return family == OPEN_MPI ? ((Word (*)(int))helpers[converter])(handle) : (uint32_t)handle;
}

static inline Word request(const Call *call, int place, int index) {
    Word array = call->arguments[place - 1];
    if (call->is_fortran || family == MPICH) return from_fortran(ID_PMPI_Request_f2c, ((const int *)array)[index]);
    return ((const Word *)array)[index];
}

/* Each family lays a status out in one way, in C and in Fortran. */
static inline int source_of(const int *status) { return status[family == OPEN_MPI ? 0 : 2]; }

static inline int64_t status_bytes(Word statuses, int index) {
    const int *status = (const int *)statuses + (size_t)index * (family == OPEN_MPI ? 6 : 5);
    bool is_cancelled = family == OPEN_MPI ? status[3] : status[1] & 1;
    if (source_of(status) < 0 || is_cancelled) return 0;
    return family == OPEN_MPI ? (uint32_t)status[4] | (int64_t)status[5] << 32
                              : (uint32_t)status[0] | (int64_t)((uint32_t)status[1] >> 1) << 32;
}

static inline bool is_ignored(const Call *call, Word status) {
    if (!call->is_fortran) return status == (family == MPICH ? MPICH_STATUS_IGNORE : 0);
    for (int id = ID_MPI_F_STATUS_IGNORE; id <= ID_MPI_F08_STATUSES_IGNORE; id++)
        if (helpers[id] && status == *(const Word *)helpers[id]) return true;
    return false;
}

/* requests.c */
enum { COLLECTIVE_PEER = INT32_MIN };

/* What is known of a handle. Only the thread that holds the request writes here. */
typedef struct Request {
    struct Request *below[4];
    Word handle;
    Row *poster; /* of a receive under way */
    int64_t bytes;   /* that each start of a persistent one moves; -1 if none */
    int peer;
    bool is_persistent, receives;
} Request;

void expect(const Call *call, Word request);
void before_completion(Call *call);
void after_completion(Call *call, bool has_succeeded);
void remember_persistent(const Call *call, int64_t bytes, int peer, bool receives);
void forget_request(Word request);
/* NULL unless it is known, and persistent. */
const Request *persistent_request(Word handle);

/* payload.c */
void before_call(Call *call);
/* After a call that succeeded, and so had valid arguments. Returns its bytes, or -1 if unknown. */
int64_t after_call(Call *call);
/* Likewise: how many ranks the communicator has that is its last argument, or 0. */
int ranks_in_call(const Call *call);

#pragma GCC visibility pop
#endif
