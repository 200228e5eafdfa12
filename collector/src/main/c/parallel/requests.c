/* Requests outlive the call that made them. A persistent send's bytes are added whenever it is
 * started. A receive's are known only when a wait or a test completes it, and are then added to
 * the call that posted it. */
#include "payload.h"

#include <stdlib.h>

/* A tree by the bits of the handles' hashes. Libraries use their handles again, so it only grows,
 * and needs no lock. */
static Request *requests;

static Request *find(Word handle, bool adds) {
    Request **link = &requests, *made = NULL;
    for (uint64_t hash = handle * 0x9e3779b97f4a7c15;; hash <<= 2) {
        Request *node = LOAD(*link);
        if (!node && adds && (made || (made = calloc(1, sizeof *made)))) {
            made->handle = handle;
            if (__atomic_compare_exchange_n(link, &node, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return made;
        }
        if (!node || node->handle == handle) {
            if (made) free(made);
            return node;
        }
        link = &node->below[hash >> 62];
    }
}

static Row *take(Word handle) {
    Request *known = find(handle, false);
    Row *poster = known ? known->poster : NULL;
    if (poster) known->poster = NULL;
    return poster;
}

static void put(Word handle, Row *poster) {
    Request *known = find(handle, true);
    if (known) known->poster = poster;
}

void expect(const Call *call, Word request) {
    ADD(call->row->amounts[UNCOUNTED], 1);
    put(request, call->row);
}

static int request_count(const Call *call) { return call->signature->at[0] == 1 ? 1 : integer(call, 1); }

static Word *status_argument(const Call *call) { return &call->arguments[call->signature->count - 1]; }

/* Once a request is complete, another thread may be given its handle. So receives leave the table
 * before the call, and those that it did not complete are put back. */
void before_completion(Call *call) {
    int place = call->signature->at[0];
    if (!LOAD(requests) || !call->arguments[place - 1]) return;
    int count = request_count(call);
    for (int i = 0; i < count; i++) {
        Word handle = request(call, place, i);
        Row *poster = take(handle);
        if (poster && !call->awaited) {
            size_t bytes = (size_t)count * (sizeof(Awaited) + sizeof call->status);
            call->awaited = bytes <= ROOM_BYTES / 2 ? (Awaited *)((char *)call->totals->room + ROOM_BYTES / 2) : malloc(bytes);
            call->is_allocated = bytes > ROOM_BYTES / 2;
            for (int earlier = 0; call->awaited && earlier < i; earlier++) call->awaited[earlier].poster = NULL;
        }
        if (call->awaited) call->awaited[i] = (Awaited){handle, poster};
    }
    if (call->awaited && is_ignored(call, *status_argument(call))) *status_argument(call) = (Word)(call->awaited + count);
}

static void count_receive(const Call *call, int index, int status_index) {
    Awaited *awaited = &call->awaited[index];
    if (awaited->poster && !is_ignored(call, *status_argument(call))) {
        ADD(awaited->poster->amounts[BYTES], status_bytes(*status_argument(call), status_index));
        ADD(awaited->poster->amounts[UNCOUNTED], -1);
    }
    awaited->poster = NULL;
}

/* Fortran counts from 1, but MPICH 4.0's mpi_f08 from 0. A completed request's handle has changed,
 * unless it is persistent, so the last such shows which. */
static int first_index(const Call *call, const int *indices, int done) {
    int last = call->is_fortran ? request_count(call) - 1 : -1;
    while (last >= 0 && call->awaited[last].request == request(call, call->signature->at[0], last)) last--;
    for (int i = 0; i < done; i++)
        if (indices[i] == 0) return 0;
    for (int i = 0; i < done; i++)
        if (last < 0 || indices[i] == last + 1) return call->is_fortran;
    return 0;
}

void after_completion(Call *call, bool has_succeeded) {
    const uint8_t *at = call->signature->at;
    const int *flag = at[1] ? (const int *)call->arguments[at[1] - 1] : NULL;
    const int *indices = at[2] ? (const int *)call->arguments[at[2] - 1] : NULL;
    int count = request_count(call);
    int done = !has_succeeded || (flag && !*flag) ? 0 : at[3] ? *(const int *)call->arguments[at[3] - 1] : indices ? 1 : count;
    int first = indices && done > 0 ? first_index(call, indices, done) : 0;
    for (int i = 0; i < done; i++) {
        int index = indices ? indices[i] - first : i;
        if (index >= 0 && index < count) count_receive(call, index, i);
    }
    for (int i = 0; i < count; i++) {
        const Awaited *awaited = &call->awaited[i];
        if (awaited->poster && awaited->request == request(call, at[0], i)) put(awaited->request, awaited->poster);
    }
    if (call->is_allocated) free(call->awaited);
}

void forget_request(Word handle) {
    Request *known = find(handle, false);
    if (known) known->poster = NULL, known->is_persistent = false;
}

void remember_persistent(const Call *call, int64_t bytes, int peer, bool receives) {
    Request *known = find(request(call, call->signature->count, 0), true);
    if (!known) return;
    known->bytes = bytes;
    known->peer = peer;
    known->receives = receives;
    known->is_persistent = true;
}

const Request *persistent_request(Word handle) {
    const Request *known = find(handle, false);
    return known && known->is_persistent ? known : NULL;
}
