/* An argument that the standard lets a rank leave meaningless is never looked at: asking the
 * library about it would end the program. */
#include "payload.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* The amounts of a SIZE, and of a PEER. */
enum { SIZE_BYTES };
enum { SENT, WAITED, FETCHED };

enum { MPICH_COMM_WORLD = 0x44000000, MPICH_STATUS_IGNORE = 1, VERSION_BYTES = 16384 };
enum { MPICH_PROC_NULL = -1, OPEN_MPI_PROC_NULL = -2 };

static enum { UNKNOWN, OPEN_MPI, MPICH } family;
static Word world;
static void *helpers[FIRST_CALL];
static uint64_t groups_freed;

#define ASK(name, ...) ((int (*)(Word, Word, Word, Word, Word))helpers[ID_##name])(__VA_ARGS__)
#define ASK_ABOUT(name, handle, answer) ASK(name, handle, (Word)(answer), 0, 0, 0)

/* The program may have its own copy of a library's variable, which then is the one in use. */
static void *variable(int id, const void *user) {
    void *found = dlsym(RTLD_DEFAULT, IMPORTS[id]);
    if (!found) dlerror();
    return found ? found : optional_import(id, user);
}

static bool is_of_mpich(void) {
    static const char *const KIN[] = {"MPICH", "Intel(R) MPI", "MVAPICH", "ParaStation"};
    char *version = calloc(1, VERSION_BYTES);
    int length;
    bool found = false;
    if (version && ASK_ABOUT(PMPI_Get_library_version, (Word)version, &length) == 0)
        for (size_t i = 0; i < sizeof KIN / sizeof *KIN; i++) found |= strstr(version, KIN[i]) != NULL;
    free(version);
    /* The standard ABI of MPI 5 has other handles. */
    return found && !strstr(module_path(helpers[ID_PMPI_Comm_rank]), "libmpi_abi");
}

bool meet_library(const void *user, int *rank, int *size) {
    for (int id = 0; id < FIRST_CALL; id++) {
        helpers[id] = id >= ID_ompi_mpi_comm_world ? variable(id, user) : optional_import(id, user);
        if (!helpers[id] && (id <= ID_PMPI_Type_size_x || id == ID_PMPI_Get_library_version)) return false;
    }
    world = helpers[ID_ompi_mpi_comm_world] ? (Word)helpers[ID_ompi_mpi_comm_world] : MPICH_COMM_WORLD;
    family = helpers[ID_ompi_mpi_comm_world] ? OPEN_MPI : is_of_mpich() ? MPICH : UNKNOWN;
    return family != UNKNOWN && ASK_ABOUT(PMPI_Comm_rank, world, rank) == 0 && ASK_ABOUT(PMPI_Comm_size, world, size) == 0;
}

int fortran_integer_bytes(void) {
    int64_t size = 0;
    if (family == OPEN_MPI && helpers[ID_ompi_mpi_integer]) ASK_ABOUT(PMPI_Type_size_x, (Word)helpers[ID_ompi_mpi_integer], &size);
    return size;
}

int integer(const Call *call, int place) {
    Word argument = call->arguments[place - 1];
    return call->is_fortran ? *(const int *)argument : (int)argument;
}

static Word from_fortran(int converter, int handle) {
    return family == OPEN_MPI ? ((Word (*)(int))helpers[converter])(handle) : (uint32_t)handle;
}

static Word handle(const Call *call, int place, int converter) {
    if (call->is_fortran || family == MPICH) return from_fortran(converter, integer(call, place));
    return call->arguments[place - 1];
}

Word request(const Call *call, int place, int index) {
    Word array = call->arguments[place - 1];
    if (call->is_fortran || family == MPICH) return from_fortran(ID_PMPI_Request_f2c, ((const int *)array)[index]);
    return ((const Word *)array)[index];
}

static int64_t bytes_of(const Call *call, int64_t count, int type_place) {
    int64_t size = 0;
    if (count > 0) ASK_ABOUT(PMPI_Type_size_x, handle(call, type_place, ID_PMPI_Type_f2c), &size);
    return count > 0 && size > 0 ? count * size : 0;
}

/* Takes the places of a count and a type. */
static int64_t bytes_at(const Call *call, const uint8_t *at) {
    Word count = call->arguments[at[0] - 1];
    return bytes_of(call, !call->is_large ? integer(call, at[0]) : call->is_fortran ? *(const int64_t *)count : (int64_t)count, at[1]);
}

static bool is_inter(Word communicator) {
    int answer = 0;
    if (communicator != world) ASK_ABOUT(PMPI_Comm_test_inter, communicator, &answer);
    return answer;
}

/* A rank of a communicator or a window, in MPI_COMM_WORLD; negative if it is not in it. */
static int world_rank(const Call *call, Word within, bool is_window, int rank) {
    enum { KNOWN = 1024 };
    struct Known {
        Word within;
        uint64_t groups_freed;
        int rank, in_world;
    };
    _Static_assert(KNOWN * sizeof(struct Known) <= ROOM_BYTES / 2, "they fit beside the ledger and its requests");
    if (within == world) return rank;
    struct Known *known = (struct Known *)call->ledger->room + (scatter(within) + rank) % KNOWN;
    if (known->within != within || known->rank != rank || known->groups_freed != LOAD(groups_freed)) {
        *known = (struct Known){within, LOAD(groups_freed), rank, -1};
        Word group = 0, all = 0;
        if (is_window)
            ASK_ABOUT(PMPI_Win_get_group, within, &group);
        else if (is_inter(within))
            ASK_ABOUT(PMPI_Comm_remote_group, within, &group);
        else
            ASK_ABOUT(PMPI_Comm_group, within, &group);
        ASK_ABOUT(PMPI_Comm_group, world, &all);
        ASK(PMPI_Group_translate_ranks, group, 1, (Word)&rank, all, (Word)&known->in_world);
        ASK_ABOUT(PMPI_Group_free, (Word)&group, 0);
        ASK_ABOUT(PMPI_Group_free, (Word)&all, 0);
    }
    return known->in_world;
}

static Account *peer_account(const Call *call, int peer) {
    return peer < 0 ? NULL : account_of(call->ledger, PEER, 0, peer, "");
}

/* Class n of sizes is from 2^(n-1) bytes to just under twice that. */
static int64_t book_message(const Call *call, int peer, int amount, int64_t bytes) {
    Account *size = account_of(call->ledger, SIZE, 0, bytes ? 64 - __builtin_clzll(bytes) : 0, "");
    Account *to = peer_account(call, peer);
    if (size) size->count++, size->amounts[SIZE_BYTES] += bytes;
    if (to) to->count += amount == SENT, to->amounts[amount] += bytes;
    return bytes;
}

/* A negative destination is MPI_PROC_NULL. Returns -1 for that, and otherwise the bytes. */
static int64_t outgoing(const Call *call, bool is_window, int *peer) {
    const uint8_t *at = call->signature->at;
    if (integer(call, at[2]) < 0) return -1;
    *peer = world_rank(call, handle(call, at[3], is_window ? ID_PMPI_Win_f2c : ID_PMPI_Comm_f2c), is_window, integer(call, at[2]));
    return bytes_at(call, at);
}

static int64_t sent(const Call *call, bool is_window, int amount) {
    int peer;
    int64_t bytes = outgoing(call, is_window, &peer);
    /* A long message is not sent until its receiver is ready. */
    Account *to = bytes >= 0 && call->signature->role == SEND ? peer_account(call, peer) : NULL;
    if (to) to->amounts[WAITED] += call->nanos;
    return bytes < 0 ? 0 : book_message(call, peer, amount, bytes);
}

int64_t book_send(const Call *call, int peer, int64_t bytes) { return book_message(call, peer, SENT, bytes); }

/* Each family lays a status out in one way, in C and in Fortran. */
static int source_of(const int *status) { return status[family == OPEN_MPI ? 0 : 2]; }

int64_t status_bytes(Word statuses, int index) {
    const int *status = (const int *)statuses + (size_t)index * (family == OPEN_MPI ? 6 : 5);
    bool is_cancelled = family == OPEN_MPI ? status[3] : status[1] & 1;
    if (source_of(status) < 0 || is_cancelled) return 0;
    return family == OPEN_MPI ? (uint32_t)status[4] | (int64_t)status[5] << 32
                              : (uint32_t)status[0] | (int64_t)((uint32_t)status[1] >> 1) << 32;
}

static int64_t received(const Call *call, int status_place, int communicator_place) {
    Word status = call->arguments[status_place - 1];
    int source = source_of((const int *)status);
    if (source >= 0 && communicator_place) {
        Account *from = peer_account(call, world_rank(call, handle(call, communicator_place, ID_PMPI_Comm_f2c), false, source));
        if (from) from->amounts[WAITED] += call->nanos;
    }
    return status_bytes(status, 0);
}

static bool has_source(const Call *call) {
    int place = call->signature->at[0];
    return !place || integer(call, place) != (family == OPEN_MPI ? OPEN_MPI_PROC_NULL : MPICH_PROC_NULL);
}

static void made_persistent(const Call *call) {
    int peer = -1;
    bool sends = call->signature->role == SEND_LATER;
    int64_t bytes = sends ? outgoing(call, false, &peer) : -1;
    remember_persistent(call, bytes, peer, !sends && has_source(call));
}

/* A collective's bytes are this rank's own part. */
static int64_t shared(const Call *call) {
    const uint8_t *at = call->signature->at;
    Role role = call->signature->role;
    bool is_rooted = role == ROOTED || role == ROOTED_V;
    int root_place = (at[1] > at[3] ? at[1] : at[3]) + 1, rank = 0, size = 0;
    Word communicator = handle(call, is_rooted ? root_place + 1 : at[3], ID_PMPI_Comm_f2c);
    if (is_inter(communicator)) return -1;
    ASK_ABOUT(PMPI_Comm_rank, communicator, &rank);
    ASK_ABOUT(PMPI_Comm_size, communicator, &size);
    if (is_rooted && integer(call, root_place) != rank) return bytes_at(call, at);
    if (is_rooted) at += 2;
    if (role == ROOTED || role == TO_ALL) return bytes_at(call, at) * (role == TO_ALL ? size : 1);
    Word counts = call->arguments[at[0] - 1];
    int64_t count = 0;
    for (int i = role == SUM_V ? 0 : rank; i < (role == SUM_V ? size : rank + 1); i++)
        count += call->is_large ? ((const int64_t *)counts)[i] : ((const int *)counts)[i];
    return bytes_of(call, count, at[1]);
}

bool is_ignored(const Call *call, Word status) {
    if (!call->is_fortran) return status == (family == MPICH ? MPICH_STATUS_IGNORE : 0);
    for (int id = ID_MPI_F_STATUS_IGNORE; id <= ID_MPI_F08_STATUSES_IGNORE; id++)
        if (helpers[id] && status == *(const Word *)helpers[id]) return true;
    return false;
}

void before_call(Call *call) {
    Role role = call->signature->role;
    if (family == UNKNOWN) return;
    if (role == RECEIVE || role == EXCHANGE) {
        Word *status = &call->arguments[call->signature->count - 1];
        if (is_ignored(call, *status)) *status = (Word)call->status;
    } else if (role == FREE_GROUP) {
        __atomic_add_fetch(&groups_freed, 1, __ATOMIC_RELEASE);
    } else if (role == FREE_REQUEST && call->arguments[0]) {
        forget_request(request(call, 1, 0));
    } else if (role == AWAIT || role == TEST) {
        before_completion(call);
    }
}

static int64_t moved(Call *call) {
    const uint8_t *at = call->signature->at;
    Role role = family == UNKNOWN ? PLAIN : call->signature->role;
    /* MPICH learns Fortran's MPI_STATUS_IGNORE only in the first call from Fortran. */
    if ((role == RECEIVE || role == EXCHANGE) && is_ignored(call, call->arguments[call->signature->count - 1]))
        return role == EXCHANGE ? sent(call, false, SENT) : -1;
    switch (role) {
    case SEND: return sent(call, false, SENT);
    case ONE_SIDED: return sent(call, true, SENT);
    case FETCH: return sent(call, true, FETCHED);
    case RECEIVE: return received(call, at[0], at[1]);
    case EXCHANGE: return sent(call, false, SENT) + received(call, call->signature->count, at[3]);
    case POST_EXCHANGE: /* MPICH leaves the status of its receive as an earlier request had it. */
        ADD(call->account->amounts[UNCOUNTED], 1);
        return sent(call, false, SENT);
    case START: return started(call);
    case ALIKE: return at[2] && integer(call, at[2]) < 0 ? 0 : bytes_at(call, at);
    case TO_ALL: case ROOTED: case ROOTED_V: case OWN_V: case SUM_V: return shared(call);
    case SEND_LATER: case RECEIVE_LATER: made_persistent(call); return -1;
    case POST:
        if (has_source(call)) expect(call, request(call, call->signature->count, 0));
        return 0;
    default: return -1;
    }
}

int64_t after_call(Call *call) {
    int64_t bytes = moved(call);
    if (!call->signature->is_persistent || family == UNKNOWN) return bytes;
    if (bytes >= 0) remember_persistent(call, bytes, COLLECTIVE_PEER, false);
    return -1;
}
