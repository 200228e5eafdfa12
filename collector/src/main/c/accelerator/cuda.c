/* CUPTI's activity API. The driver loads this through CUDA_INJECTION64_PATH when CUDA starts. Nothing
 * of ours runs in a launch: CUPTI fills buffers, which are summed here as they come back.
 *
 * The build names the newest record types that the headers have: KERNEL_RECORD and so on. */
#include "table.h"

#include <cupti.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_BUFFER_BYTES = 8 << 10, MOST_BUFFER_BYTES = 1 << 20, FLUSH_NANOS = 250000000 };
enum { SLOTS = 1 << 18, DEVICES = 64 };

/* A call and the work that it queued share a correlation ID, and either may come back first. */
typedef struct {
    uint32_t id;
    enum { EMPTY, CALL, WORK, MATCHED } state;
    Row *row;
    uint64_t start, end;
    uint64_t idle; /* of a kernel: for how long before it its device ran none */
} Slot;

static Slot slots[SLOTS];
static uint32_t awaited_calls[MAX_ROWS]; /* by row of a graph's later node: the ID of the call that launched it */
static pid_t owner;
static uint64_t clock_offset;

/* The host's time is the work's, and whatever of the call lay outside it. A launch behind running
 * kernels delays nothing, though with a full queue its call lasts as long as one of them. */
static void match(const Slot *call, const Slot *work) {
    uint64_t from = call->start > work->start ? call->start : work->start;
    uint64_t to = call->end < work->end ? call->end : work->end;
    uint64_t outside = call->end - call->start - (to > from ? to - from : 0);
    add_time(&work->row->on_host, work->end - work->start + (outside < work->idle ? outside : work->idle));
    if (!work->row->origin) work->row->origin = call->row->name;
}

static void correlate(const Table *table, Slot record) {
    Slot *slot = &slots[record.id % SLOTS];
    if (slot->id != record.id || slot->state == EMPTY) {
        *slot = record;
    } else if (record.state == WORK && slot->state != CALL) {
        add_time(&record.row->on_host, record.end - record.start); /* A graph's launch is its first node's. */
        if (!record.row->origin) awaited_calls[record.row - table->rows] = record.id;
    } else if (record.state == WORK) {
        match(slot, &record);
        slot->state = MATCHED;
    } else if (slot->state == WORK) {
        match(&record, slot);
        *slot = record;
        slot->state = MATCHED;
    } else if (slot->state == CALL && record.start < slot->start) {
        *slot = record; /* The runtime's call, around the driver's. */
    }
}

static void name_graphs_calls(Table *table) {
    for (uint64_t i = 0; i < table->row_count; i++) {
        const Slot *call = &slots[awaited_calls[i] % SLOTS];
        if (!table->rows[i].origin && awaited_calls[i] && call->id == awaited_calls[i] && call->state == MATCHED)
            table->rows[i].origin = call->row->name;
    }
}

/* Kernels come back nearly in order. Of one that does not, it is unknown. */
static uint64_t idle_before(uint32_t device, uint64_t start, uint64_t end) {
    static Span latest[DEVICES];
    Span *last = &latest[device % DEVICES];
    bool in_order = end >= last->start;
    uint64_t idle = !in_order ? UINT64_MAX : start > last->end ? start - last->end : 0;
    if (!in_order || end > last->end) *last = (Span){0, start, end};
    return idle;
}

static Row *add_work(Table *table, Kind kind, const char *name, uint32_t device, uint32_t stream, uint32_t id,
                     uint64_t start, uint64_t end) {
    if (start == 0 || end < start) {
        table->dropped++;
        return NULL;
    }
    Row *row = row_of(&(Key){.kind = kind, .name = name, .offset = UNKNOWN, .device = device, .stream = stream});
    if (!row) return NULL;
    add_time(&row->on_device, end - start);
    if (table->span_count < MAX_SPANS) {
        table->spans[table->span_count] = (Span){row - table->rows, start + clock_offset, end + clock_offset};
        __atomic_store_n(&table->span_count, table->span_count + 1, __ATOMIC_RELEASE);
    }
    correlate(table, (Slot){id, WORK, row, start, end, kind == KERNEL ? idle_before(device, start, end) : UINT64_MAX});
    return row;
}

static void add_kernel(Table *table, const KERNEL_RECORD *k) {
    Row *row = add_work(table, KERNEL, k->name, k->deviceId, k->streamId, k->correlationId, k->start, k->end);
    if (!row) return;
    add_shape(row->grid, k->gridX, k->gridY, k->gridZ);
    add_shape(row->block, k->blockX, k->blockY, k->blockZ);
}

static const char *copy_name(unsigned kind) {
    static const char *const names[] = {
        [CUPTI_ACTIVITY_MEMCPY_KIND_HTOD] = "[CUDA memcpy HtoD]", [CUPTI_ACTIVITY_MEMCPY_KIND_DTOH] = "[CUDA memcpy DtoH]",
        [CUPTI_ACTIVITY_MEMCPY_KIND_HTOA] = "[CUDA memcpy HtoA]", [CUPTI_ACTIVITY_MEMCPY_KIND_ATOH] = "[CUDA memcpy AtoH]",
        [CUPTI_ACTIVITY_MEMCPY_KIND_ATOA] = "[CUDA memcpy AtoA]", [CUPTI_ACTIVITY_MEMCPY_KIND_ATOD] = "[CUDA memcpy AtoD]",
        [CUPTI_ACTIVITY_MEMCPY_KIND_DTOA] = "[CUDA memcpy DtoA]", [CUPTI_ACTIVITY_MEMCPY_KIND_DTOD] = "[CUDA memcpy DtoD]",
        [CUPTI_ACTIVITY_MEMCPY_KIND_HTOH] = "[CUDA memcpy HtoH]", [CUPTI_ACTIVITY_MEMCPY_KIND_PTOP] = "[CUDA memcpy PtoP]"};
    return kind < sizeof names / sizeof *names && names[kind] ? names[kind] : "[CUDA memcpy]";
}

static void add_call(Table *table, const CUpti_ActivityAPI *call) {
    if (call->start == 0 || call->end < call->start) {
        table->dropped++;
        return;
    }
    const char *full = NULL;
    CUpti_CallbackDomain domain = call->kind == CUPTI_ACTIVITY_KIND_DRIVER ? CUPTI_CB_DOMAIN_DRIVER_API : CUPTI_CB_DOMAIN_RUNTIME_API;
    if (cuptiGetCallbackName(domain, call->cbid, &full) != CUPTI_SUCCESS || !full) full = "[unknown call]";
    char name[128] = "";
    size_t length = strcspn(full, "_"); /* cudaMalloc_v3020, cuMemAlloc_v2, cudaMemcpy_ptds_v7000 */
    memcpy(name, full, length < sizeof name ? length : sizeof name - 1);
    Row *row = row_of(&(Key){.kind = API, .name = name, .offset = UNKNOWN, .device = UNKNOWN, .stream = UNKNOWN});
    if (!row) return;
    add_time(&row->on_host, call->end - call->start);
    correlate(table, (Slot){call->correlationId, CALL, row, call->start, call->end, 0});
}

#define ADD_TRANSFER(name, record, id)                                                                                 \
    do {                                                                                                               \
        Row *row = add_work(table, TRANSFER, name, (record)->deviceId, (record)->streamId, id, (record)->start,        \
                            (record)->end);                                                                            \
        if (row) row->bytes += (record)->bytes;                                                                        \
    } while (0)

static void add_record(Table *table, const CUpti_Activity *record) {
    const MEMCPY_RECORD *copy = (const MEMCPY_RECORD *)record;
    const PEER_RECORD *peer = (const PEER_RECORD *)record;
    const MEMSET_RECORD *set = (const MEMSET_RECORD *)record;
    switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_KERNEL:
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: add_kernel(table, (const KERNEL_RECORD *)record); break;
    case CUPTI_ACTIVITY_KIND_MEMCPY:
        ADD_TRANSFER(copy_name(copy->copyKind), copy, copy->runtimeCorrelationId ? copy->runtimeCorrelationId : copy->correlationId);
        break;
    case CUPTI_ACTIVITY_KIND_MEMCPY2: ADD_TRANSFER(copy_name(CUPTI_ACTIVITY_MEMCPY_KIND_PTOP), peer, peer->correlationId); break;
    case CUPTI_ACTIVITY_KIND_MEMSET: ADD_TRANSFER("[CUDA memset]", set, set->correlationId); break;
    case CUPTI_ACTIVITY_KIND_DRIVER:
    case CUPTI_ACTIVITY_KIND_RUNTIME: add_call(table, (const CUpti_ActivityAPI *)record); break;
    default: break;
    }
}

/* CUPTI keeps a buffer for as long as one of its records is unfinished, which with a busy device is
 * until the buffer is full. So a buffer is about as large as fills between two flushes. A record
 * that gets no buffer is counted as dropped. */
static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    static uint64_t last_asked, last_bytes = LEAST_BUFFER_BYTES;
    uint64_t time = now(), lasted = time - __atomic_exchange_n(&last_asked, time, __ATOMIC_RELAXED);
    uint64_t bytes = __atomic_load_n(&last_bytes, __ATOMIC_RELAXED);
    if (lasted < FLUSH_NANOS / 4 && bytes < MOST_BUFFER_BYTES) bytes *= 2;
    for (; lasted > FLUSH_NANOS && bytes > LEAST_BUFFER_BYTES; lasted /= 2) bytes /= 2;
    __atomic_store_n(&last_bytes, bytes, __ATOMIC_RELAXED);
    *buffer = malloc(bytes);
    *size = *buffer ? bytes : 0;
    *most_records = 0;
}

/* CUPTI's clock is not the samples'. The closest of a few readings leaves out any preemption. */
static void find_clock_offset(void) {
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < 3; i++) {
        uint64_t before = now(), theirs;
        if (cuptiGetTimestamp(&theirs) != CUPTI_SUCCESS) return;
        uint64_t width = now() - before;
        if (width < narrowest) narrowest = width, clock_offset = before + width / 2 - theirs;
    }
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t valid) {
    (void)size;
    Table *table = getpid() == owner ? lock_table() : NULL;
    if (table) {
        find_clock_offset();
        CUpti_Activity *record = NULL;
        while (valid > 0 && cuptiActivityGetNextRecord(buffer, valid, &record) == CUPTI_SUCCESS) add_record(table, record);
        name_graphs_calls(table);
        size_t dropped = 0;
        if (cuptiActivityGetNumDroppedRecords(context, stream, &dropped) == CUPTI_SUCCESS) table->dropped += dropped;
        unlock_table();
    }
    free(buffer);
}

static pthread_mutex_t flushing = PTHREAD_MUTEX_INITIALIZER;
static bool is_finishing;

/* cuptiActivityFlushPeriod would return only full buffers (cupti_activity.h). */
static void *keep_flushing(void *unused) {
    for (bool goes_on = true; goes_on;) {
        usleep(FLUSH_NANOS / 1000);
        pthread_mutex_lock(&flushing);
        goes_on = !is_finishing;
        if (goes_on) cuptiActivityFlushAll(0);
        pthread_mutex_unlock(&flushing);
    }
    return unused;
}

/* The thread must take none of the program's signals. */
static void start_flushing(void) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, keep_flushing, NULL) == 0) pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* A forked child has no CUDA of its own to flush. */
static void finish(void) {
    if (getpid() != owner) return;
    pthread_mutex_lock(&flushing);
    is_finishing = true;
    pthread_mutex_unlock(&flushing);
    bool flushed = cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) == CUPTI_SUCCESS;
    size_t dropped = 0;
    if (cuptiActivityGetNumDroppedRecords(NULL, 0, &dropped) != CUPTI_SUCCESS) dropped = 0;
    Table *table = lock_table();
    if (!table) return;
    table->dropped += dropped;
    table->finished = flushed;
    unlock_table();
}

static void CUPTIAPI ignore(void *data, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *about) {
    (void)data, (void)domain, (void)id, (void)about;
}

/* CUPTI serves one tool. Subscribing is how to learn of another, before its buffers are taken from it. */
static CUptiResult start(void) {
    static const CUpti_ActivityKind kinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                               CUPTI_ACTIVITY_KIND_MEMCPY2,           CUPTI_ACTIVITY_KIND_MEMSET,
                                               CUPTI_ACTIVITY_KIND_DRIVER,            CUPTI_ACTIVITY_KIND_RUNTIME};
    CUpti_SubscriberHandle subscriber;
    CUptiResult result = cuptiSubscribe(&subscriber, ignore, NULL);
    if (result == CUPTI_SUCCESS) result = cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
    if (result != CUPTI_SUCCESS) return result;
    atexit(finish);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds && result == CUPTI_SUCCESS; i++) result = cuptiActivityEnable(kinds[i]);
    if (result == CUPTI_SUCCESS) start_flushing();
    return result;
}

/* Returns 1 whatever happens, so that CUDA starts. */
EXPORTED int InitializeInjection(void) {
    if (owner || !lock_table()) return 1;
    unlock_table();
    owner = getpid();
    CUptiResult result = start();
    const char *problem = "an unknown error";
    if (result == CUPTI_SUCCESS) return 1;
    cuptiGetResultString(result, &problem);
    Table *table = lock_table();
    table->problem = add_text(problem);
    unlock_table();
    return 1;
}
