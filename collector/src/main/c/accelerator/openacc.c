/* The OpenACC profiling interface, loaded through ACC_PROFLIB. The structures are those of the
 * specification's chapter 5, declared here because only some compilers have acc_prof.h. */
#include "table.h"

#include <string.h>
#include <unwind.h>

typedef struct {
    int event, valid_bytes, version, device_type, device_number, thread;
    long async, async_queue;
    const char *file, *routine;
    int line, end_line;
} ProfInfo;

typedef struct {
    int event, valid_bytes, construct, implicit;
    void *tool_info;
    const char *name; /* of the kernel or the variable */
    size_t sizes[3];  /* bytes; or gangs, workers and vector length */
} EventInfo;

typedef void (*Callback)(const ProfInfo *, const EventInfo *, const void *);
typedef void (*Register)(int event, Callback callback, int how);

/* Each end is one more than its start. */
enum { INIT = 1, ENTER_DATA = 10, EXIT_DATA = 12, UPDATE = 14, COMPUTE = 16, LAUNCH = 18, UPLOAD = 20, DOWNLOAD = 22, WAIT = 24 };
enum { DATA_CONSTRUCT = 3, HOST_DATA_CONSTRUCT = 6, DEVICE_HOST = 2 };
enum { MAX_DEPTH = 16, MAX_DATA_DEPTH = 64, MAX_FRAMES = 32 };

static const char *const names[] = {
    [INIT] = "acc_device_init", [ENTER_DATA] = "acc_enter_data",     [EXIT_DATA] = "acc_exit_data",
    [UPDATE] = "acc_update",    [COMPUTE] = "acc_compute_construct", [LAUNCH] = "acc_enqueue_launch",
    [UPLOAD] = "acc_enqueue_upload", [DOWNLOAD] = "acc_enqueue_download", [WAIT] = "acc_wait"};

/* libgomp calls a kernels construct parallel, so the two are not told apart. */
static const char *const directives[] = {"compute",   "compute", "loop",    "data", "enter data", "exit data",
                                         "host_data", "atomic",  "declare", "init", "shutdown",   "set",
                                         "update",    "routine", "wait",    "runtime call", "compute"};

typedef struct {
    const char *routine, *file;
    int64_t line, offset;
} Place;

typedef struct {
    int event;
    Place place;
    uint64_t start, in_children;
} Open;

static __thread Open open_events[MAX_DEPTH];
static __thread Place open_regions[MAX_DATA_DEPTH];
static __thread unsigned depth, too_deep, data_depth;
static Segment runtime;

typedef struct {
    int frames;
    bool seen_runtime;
    Place place;
} Search;

/* Seeks the first frame beyond the runtime's. */
static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *argument) {
    Search *search = argument;
    uintptr_t address = _Unwind_GetIP(frame) - 1; /* A return address may belong to the next line. */
    Segment at;
    if (find_segment((const void *)address, &at)) {
        bool in_runtime = (runtime.module && at.module_base == runtime.module_base) || strstr(at.module, "libgomp-plugin");
        if (in_runtime && !*at.module) return _URC_END_OF_STACK; /* Linked in: no frame can be told from it. */
        if (!in_runtime && search->seen_runtime) search->place = (Place){NULL, at.module, 0, address - at.start + at.file_offset};
        search->seen_runtime |= in_runtime;
    }
    return search->place.file || ++search->frames >= MAX_FRAMES ? _URC_END_OF_STACK : _URC_NO_REASON;
}

/* libgomp gives no line, so the place is the call into it. */
static Place find_place(const ProfInfo *info, const EventInfo *event) {
    if (info->valid_bytes >= (int)offsetof(ProfInfo, end_line) && info->line > 0 && info->file)
        return (Place){info->routine, info->file, info->line, UNKNOWN};
    if (depth > 0) return open_events[depth - 1].place;
    bool is_region = !event->implicit && (event->construct == DATA_CONSTRUCT || event->construct == HOST_DATA_CONSTRUCT);
    /* gcc gives a data region's end no line of its own, and may make it a tail call. */
    if (is_region && info->event == EXIT_DATA && data_depth > 0 && --data_depth < MAX_DATA_DEPTH)
        return open_regions[data_depth];
    Search search = {.place = {.offset = UNKNOWN}};
    _Unwind_Backtrace(visit, &search);
    if (is_region && info->event == ENTER_DATA && data_depth++ < MAX_DATA_DEPTH) open_regions[data_depth - 1] = search.place;
    return search.place;
}

static void started(const ProfInfo *info, const EventInfo *event, const void *api) {
    (void)api;
    if (depth == MAX_DEPTH) {
        too_deep++;
        return;
    }
    Place place = find_place(info, event);
    open_events[depth++] = (Open){info->event, place, now(), 0};
}

static void count(const Open *open, const ProfInfo *info, const EventInfo *event, uint64_t nanos) {
    bool moves = (open->event == UPLOAD || open->event == DOWNLOAD) && event->valid_bytes >= (int)offsetof(EventInfo, sizes[1]);
    bool launches = open->event == LAUNCH && event->valid_bytes >= (int)sizeof *event;
    const Place *at = &open->place;
    int64_t device = info->device_type == DEVICE_HOST ? ON_HOST : open->event == INIT || info->device_number < 0 ? UNKNOWN : info->device_number;
    Key key = {OPENACC, names[open->event], moves || launches ? event->name : NULL, at->routine, at->file, at->line, at->offset, device, UNKNOWN};
    Row *row = row_of(&key);
    if (!row) return;
    if (!row->on_host.count && open->event != INIT && (unsigned)event->construct < sizeof directives / sizeof *directives)
        row->origin = add_text(directives[event->construct]);
    add_time(&row->on_host, nanos);
    row->self += nanos > open->in_children ? nanos - open->in_children : 0;
    if (moves) row->bytes += event->sizes[0];
    if (launches) {
        add_shape(row->grid, event->sizes[0], 1, 1);
        add_shape(row->block, event->sizes[2], event->sizes[1] ? event->sizes[1] : 1, 1);
    }
}

static void ended(const ProfInfo *info, const EventInfo *event, const void *api) {
    (void)api;
    uint64_t time = now();
    unsigned index = too_deep ? 0 : depth;
    too_deep -= too_deep > 0;
    while (index > 0 && open_events[index - 1].event != info->event - 1) index--;
    Table *table = lock_table();
    if (index > 0) {
        depth = index - 1;
        uint64_t nanos = time - open_events[depth].start;
        if (depth > 0) open_events[depth - 1].in_children += nanos;
        if (table) count(&open_events[depth], info, event, nanos);
    } else if (table) {
        table->missed++;
    }
    if (table) unlock_table();
}

/* The only upload that libgomp reports is that of a kernel's arguments, never the program's data. */
EXPORTED void acc_register_library(Register add, Register remove, void *lookup) {
    (void)remove, (void)lookup;
    int last = find_segment((const void *)add, &runtime) && strstr(runtime.module, "libgomp") ? LAUNCH : WAIT;
    for (int event = INIT; event <= last; event++) {
        if (!names[event]) continue;
        add(event, started, 0);
        add(event + 1, ended, 0);
    }
}
