/* An argument that the standard lets a rank leave meaningless is never looked at: asking the
 * library about it would end the program. */
#include "payload.h"

/* The amounts of a SIZE, and of a PEER. */
enum { SIZE_BYTES };
enum { SENT, WAITED, FETCHED };

enum { MPICH_PROC_NULL = -1, OPEN_MPI_PROC_NULL = -2 };

static uint64_t groups_freed;

static Word handle(const Call *call, int place, int converter) {
    if (call->is_fortran || family == MPICH) return from_fortran(converter, integer(call, place));
    return call->arguments[place - 1];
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
    _Static_assert(KNOWN * sizeof(struct Known) <= ROOM_BYTES / 2, "they fit in a thread's room, beside its requests");
    if (within == world) return rank;
    struct Known *known = (struct Known *)call->totals->room + (scatter(within) + rank) % KNOWN;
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

static Row *peer_row(const Call *call, int peer) {
    return peer < 0 ? NULL : row_of(call->totals, PEER, 0, peer, "");
}

/* Class n of sizes is from 2^(n-1) bytes to just under twice that. */
static int64_t add_message(const Call *call, int peer, int amount, int64_t bytes) {
    Row *size = row_of(call->totals, SIZE, 0, bytes ? 64 - __builtin_clzll(bytes) : 0, "");
    Row *to = peer_row(call, peer);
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
    Row *to = bytes >= 0 && call->signature->role == SEND ? peer_row(call, peer) : NULL;
    if (to) to->amounts[WAITED] += call->nanos;
    return bytes < 0 ? 0 : add_message(call, peer, amount, bytes);
}

static int64_t started(const Call *call) {
    int place = call->signature->count, count = place == 1 ? 1 : integer(call, 1);
    int64_t bytes = 0;
    bool knows_any = false;
    for (int i = 0; i < count; i++) {
        const Request *known = persistent_request(request(call, place, i));
        if (!known) continue;
        knows_any = true;
        if (known->receives) expect(call, known->handle);
        if (known->bytes >= 0) bytes += known->peer == COLLECTIVE_PEER ? known->bytes : add_message(call, known->peer, SENT, known->bytes);
    }
    return knows_any ? bytes : -1;
}

static int64_t received(const Call *call, int status_place, int communicator_place) {
    Word status = call->arguments[status_place - 1];
    int source = source_of((const int *)status);
    if (source >= 0 && communicator_place) {
        Row *from = peer_row(call, world_rank(call, handle(call, communicator_place, ID_PMPI_Comm_f2c), false, source));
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
        ADD(call->row->amounts[UNCOUNTED], 1);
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

int ranks_in_call(const Call *call) {
    if (family == UNKNOWN) return 0;
    int size = 0;
    Word communicator = handle(call, call->signature->count, ID_PMPI_Comm_f2c);
    if (!is_inter(communicator)) ASK_ABOUT(PMPI_Comm_size, communicator, &size);
    return size;
}

int64_t after_call(Call *call) {
    int64_t bytes = moved(call);
    if (!call->signature->is_persistent || family == UNKNOWN) return bytes;
    if (bytes >= 0) remember_persistent(call, bytes, COLLECTIVE_PEER, false);
    return -1;
}
