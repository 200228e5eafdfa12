/* A thread gets its file when it first has something to record. */
#include "totals.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* libgomp starts new threads for every nested team, so beyond this many, files are handed on. */
enum { FILES_BEFORE_REUSE = 256, CLEARED_BYTES = 64 };

PER_THREAD Totals *current_totals;
static PER_THREAD bool has_failed;

static uint64_t process_began;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static Totals *spares;
static unsigned files;

Row *row_of(Totals *totals, Kind kind, uint64_t place, uint64_t index, const char *name) {
    TotalsFile *file = totals->file;
    uint32_t *slot;
    for (uint64_t hash = scatter(place + (index << 8) + kind); *(slot = &totals->by_hash[hash % (2 * MAX_ROWS)]); hash++) {
        Row *row = &file->rows[*slot - 1];
        if (row->place == place && row->index == index && row->kind == kind) return row;
    }
    if (file->count == MAX_ROWS || !file_grow(&totals->mapping, offsetof(TotalsFile, rows) + (file->count + 1) * sizeof(Row))) {
        file->missed++;
        return NULL;
    }
    Row *row = &file->rows[file->count];
    row->kind = kind;
    row->place = place;
    row->index = index;
    memcpy(row->name, name, strnlen(name, sizeof row->name - 1));
    *slot = file->count + 1;
    STORE(file->count, file->count + 1);
    return row;
}

static void thread_exits(void *unused) {
    (void)unused;
    Totals *totals = current_totals;
    if (!totals) return;
    current_totals = NULL;
    pthread_mutex_lock(&spares_lock);
    totals->next_spare = spares;
    spares = totals;
    pthread_mutex_unlock(&spares_lock);
}

/* The calls that the fork was made within go on, and are not recorded. */
static void forked(void) {
    if (current_totals) file_disown(&current_totals->mapping);
    current_totals = spares = NULL;
    pthread_mutex_init(&spares_lock, NULL);
    files = 0;
    process_began = now();
}

static void start(void) {
    probe_start(environ, (Handlers){forked, thread_exits});
    process_began = now();
}

/* Another library's constructor may have come first, and opened a region. */
__attribute__((constructor)) static void begin(void) { pthread_once(&once, start); }

static Totals *spare_totals(void) {
    pthread_mutex_lock(&spares_lock);
    Totals *totals = files >= FILES_BEFORE_REUSE ? spares : NULL;
    if (totals) spares = totals->next_spare;
    files += !totals;
    pthread_mutex_unlock(&spares_lock);
    if (totals) {
        memset(totals->room, 0, CLEARED_BYTES);
        totals->file->unmarked++;
    }
    return totals;
}

static Totals *new_totals(void) {
    size_t own_bytes = (sizeof(Totals) + 4095) & ~4095UL;
    Totals *totals = new_memory(own_bytes + ROOM_BYTES);
    if (!totals || !(totals->file = file_create(&totals->mapping, "totals", sizeof(TotalsFile), offsetof(TotalsFile, rows)))) {
        if (is_observed()) tell("no-room-" PROBE_NAME, "");
        free_memory(totals, own_bytes + ROOM_BYTES);
        return NULL;
    }
    totals->room = (char *)totals + own_bytes;
    TotalsFile *file = totals->file;
    file->pid = getpid();
    file->tid = syscall(SYS_gettid);
    file->created = totals->mapping.created;
    file->process_began = process_began;
    read_program(file->program, sizeof file->program);
    STORE(file->ready, 1);
    return totals;
}

Totals *open_totals(void) {
    if (has_failed) return NULL;
    int error = errno;
    pthread_once(&once, start);
    Totals *totals = control ? spare_totals() : NULL;
    if (control && !totals) totals = new_totals();
    if (totals) watch_thread(totals);
    has_failed = !totals;
    errno = error;
    return current_totals = totals;
}
