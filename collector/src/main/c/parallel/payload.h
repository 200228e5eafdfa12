/* One MPI call in flight. There is no mpi.h here: one build serves Open MPI, whose handles are
 * pointers, and the MPICH family, whose handles are integers. */
#ifndef PAYLOAD_H
#define PAYLOAD_H
#include "ledger.h"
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
enum { NANOS, LEAST, MOST, BYTES, CALLS_WITH_BYTES, UNCOUNTED };

typedef struct {
    const char *name;
    uint8_t count, role, is_persistent, at[4];
} Signature;

/* MPI_Rget_accumulate has 13, and Fortran adds one for the error. */
enum { MAX_ARGUMENTS = 14 };

/* One of the requests of a wait or a test. Only a receive has a poster. */
typedef struct {
    Word request;
    Account *poster;
} Awaited;

typedef struct {
    const Signature *signature;
    bool is_fortran, is_large, is_allocated;
    Word *arguments;
    Ledger *ledger;
    Account *account; /* NULL during a pause */
    Awaited *awaited; /* NULL unless it waits for a receive; statuses to lend follow these */
    uint64_t nanos;
    _Alignas(8) int status[16]; /* lent to a caller that wants none */
} Call;

#define AS_HELPER_ID(name) ID_##name,
enum { MPI_HELPERS(AS_HELPER_ID) FIRST_CALL };

/* payload.c. After MPI_Init. Returns false if the library's handles are of no known kind. */
bool meet_library(const void *user, int *rank, int *size);
/* 0 if that is unknown. */
int fortran_integer_bytes(void);
void before_call(Call *call);
/* After a call that succeeded, and so had valid arguments. Returns its bytes, or -1 if unknown. */
int64_t after_call(Call *call);
/* Arguments go by their place, from 1. A request is given as C has it. */
int integer(const Call *call, int place);
Word request(const Call *call, int place, int index);
bool is_ignored(const Call *call, Word status);
int64_t status_bytes(Word statuses, int index);
int64_t book_send(const Call *call, int peer, int64_t bytes);

/* requests.c */
enum { COLLECTIVE_PEER = INT32_MIN };
void expect(const Call *call, Word request);
void before_completion(Call *call);
void after_completion(Call *call, bool has_succeeded);
void remember_persistent(const Call *call, int64_t bytes, int peer, bool receives);
void forget_request(Word request);
int64_t started(const Call *call);

#endif
