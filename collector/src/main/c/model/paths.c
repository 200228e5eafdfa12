/* A shadow stack follows calls, and is cut back by the stack pointer, so that exceptions and longjmp
 * need no more care than returns. */
#include "paths.h"

#include "host.h"
#include "log.h"
#include "sites.h"
#include "table.h"

enum { MAX_NODES = 1 << 21 };

/* For the counts of code on call paths. */
enum { FREE_BYTES = 96 << 20, FREE_BYTES_A_THREAD = 1 << 20, BYTES_A_HALVING = 4 << 20 };

typedef struct {
    Link link; /* the parent, and what is added to it */
    Node *node;
} Edge;

typedef struct PathCounts {
    Link link; /* the regions, the calls and the segment */
    uint64_t counts[];
} PathCounts;

typedef struct Paths {
    Table counts;
    Node *regions, *calls;
    uint64_t regions_version, bytes;
} Paths;

static Table edges;
static unsigned node_count;
static uint64_t counts_bytes, draws;
static Node truncated = {.kind = TRUNCATED_NODE, .number = 1};
static Node pause; /* stands for the regions while the run is paused */

static bool calls_routine(const Node *path, uint64_t callee) {
    while (path && path->callee != callee) path = path->parent;
    return path;
}

/* Recursion would make paths without number. So a call that is on the path already leads back to where
 * it led before, provided that no routine drops off the path, which would lose it inclusive counts. */
static Node *earlier_call(Node *parent, uint32_t module, uint64_t offset, uint64_t callee) {
    Node *earlier = parent;
    while (earlier && (earlier->callee != callee || earlier->module != module || earlier->offset != offset))
        earlier = earlier->parent;
    for (const Node *dropped = parent; earlier && dropped != earlier; dropped = dropped->parent)
        if (dropped->kind == CALL_NODE && !calls_routine(earlier, dropped->callee)) return NULL;
    return earlier;
}

Node *child_node(Node *parent, NodeKind kind, uint32_t module, uint64_t offset, uint64_t callee) {
    if (node_count >= MAX_NODES && parent == &truncated) return parent;
    Edge *edge = table_intern(&edges, (uintptr_t)parent, (uint64_t)kind << 32 | module, offset + mixed(callee), sizeof *edge);
    if (!edge->node && kind == CALL_NODE) edge->node = earlier_call(parent, module, offset, callee);
    if (!edge->node && node_count >= MAX_NODES && kind != REGION_NODE) edge->node = &truncated;
    if (!edge->node) {
        edge->node = host_allocate(sizeof(Node));
        *edge->node = (Node){.parent = parent, .kind = kind, .module = module, .offset = offset, .callee = callee,
                             .number = ++node_count + 1};
    }
    return edge->node;
}

void begin_paths(Thread *thread) {
    thread->paths = host_allocate(sizeof(Paths));
    begin_regions(thread);
}

static Segment *segment_of(const PathCounts *counts) { return (Segment *)counts->link.key[2]; }

void end_paths(Thread *thread) {
    end_regions(thread);
    FOR_EACH(PathCounts, counts, &thread->paths->counts) segment_of(counts)->path_counts = NULL;
    counts_bytes -= thread->paths->bytes;
    table_free(&thread->paths->counts);
    host_free(thread->paths);
}

/* Where an OpenMP worker's creator went into the runtime, if it is there now. */
static Node *entry_into_runtime(const Thread *creator) {
    const Calls *calls = creator->calls;
    for (unsigned i = 1; i < calls->depth; i++)
        if (calls->call[i].from_runtime && !calls->call[i - 1].from_runtime &&
            (!creator->creator || calls->call[i - 1].under_creator || !innermost_call(calls)->under_creator))
            return calls->call[i - 1].path;
    return NULL;
}

static void extend_path(const Thread *thread, const Call *caller, Call *call, Transfer transfer, uint64_t target) {
    Node *above = caller ? caller->path : NULL;
    call->from_runtime = is_openmp_runtime(call->site->module);
    call->under_creator = caller && caller->under_creator;
    /* A worker calls its region's body through a pointer. */
    if (call->from_runtime && !call->under_creator && transfer == CALLS_BY_POINTER && thread->creator) {
        Node *entry = entry_into_runtime(thread->creator);
        call->under_creator = entry != NULL;
        if (entry) above = child_node(entry, WORKER_NODE, 0, 0, 0);
    }
    /* The last place stands for all deeper calls, whose callers are not known. */
    call->path = thread->calls->depth == MAX_DEPTH
                     ? &truncated
                     : child_node(above, CALL_NODE, call->site->module, call->site->file_offset, target);
}

void follow_transfer(Thread *thread, const Segment *segment, uint64_t sp, uint64_t target) {
    Calls *calls = thread->calls;
    while (calls->depth && calls->call[calls->depth - 1].sp <= sp) calls->depth--;
    if (segment->transfer >= CALLS && calls->depth < MAX_DEPTH) {
        const Call *caller = innermost_call(calls);
        Call *call = &calls->call[calls->depth++];
        *call = (Call){.sp = sp, .site = segment->instruction, .serial = ++calls->serial};
        if (model.follows_calls) extend_path(thread, caller, call, segment->transfer, target);
    }
    if (model.follows_calls) thread->paths->calls = calls->depth ? innermost_call(calls)->path : NULL;
}

/* An interpreter or a compiler runs its code on millions of paths, most of them once. So beyond some room, an execution earns
 * its path new counts only by a chance, which falls as they grow. Hot paths soon have theirs. */
static bool earns_counts(void) {
    const uint64_t room = FREE_BYTES + (uint64_t)FREE_BYTES_A_THREAD * threads_alive;
    return counts_bytes < room || !(mixed(++draws) >> (63 - least(62, (counts_bytes - room) / BYTES_A_HALVING)));
}

static PathCounts *find_counts(Paths *paths, const Segment *segment) {
    PathCounts *counts = table_find(&paths->counts, (uintptr_t)paths->regions, (uintptr_t)paths->calls, (uintptr_t)segment);
    if (counts) return counts;
    const Node *calls = !paths->calls || earns_counts() ? paths->calls : &truncated;
    const uint64_t bytes = sizeof *counts + count_words(segment) * sizeof(uint64_t);
    counts = table_intern(&paths->counts, (uintptr_t)paths->regions, (uintptr_t)calls, (uintptr_t)segment, bytes);
    const uint64_t added = calls != paths->calls || !calls ? 0 : bytes + model.explains * segment->accesses * sizeof(Site);
    paths->bytes += added;
    counts_bytes += added;
    return counts;
}

uint64_t *counts_on_path(Thread *thread, Segment *segment) {
    Paths *paths = thread->paths;
    if (RARELY(paths->regions_version != regions_version)) {
        paths->regions_version = regions_version;
        paths->regions = model.is_paused ? &pause : regions_of(thread);
    }
    PathCounts *counts = segment->path_counts;
    if (!counts || segment->path_owner != paths || counts->link.key[0] != (uintptr_t)paths->regions ||
        counts->link.key[1] != (uintptr_t)paths->calls) {
        segment->path_counts = counts = find_counts(paths, segment);
        segment->path_owner = paths;
    }
    return counts->counts;
}

uint64_t *counts_without_calls(Thread *thread, Segment *segment) {
    Node *const calls = thread->paths->calls;
    thread->paths->calls = NULL;
    uint64_t *counts = counts_on_path(thread, segment);
    thread->paths->calls = calls;
    return counts;
}

static Path path_in(const PathCounts *counts) {
    Node *regions = (Node *)counts->link.key[0];
    return (Path){regions, (Node *)counts->link.key[1], regions == &pause};
}

Path path_of(const Segment *segment) { return path_in(segment->path_counts); }

/* A node's parent may follow it in the log, though not the path that needs them. */
static uint64_t log_nodes(Node *innermost) {
    for (Node *node = innermost; node && node->logged_in != log_number; node = node->parent) {
        node->logged_in = log_number;
        if (node->kind == CALL_NODE) log_module(node->module);
        uint64_t parent = node->parent ? node->parent->number : 0;
        log_record(NODE_RECORD, (uint64_t[]){node->number, parent, node->kind, node->module, node->offset}, 5,
                   node->name ? node->name : "");
    }
    return innermost ? innermost->number : 0;
}

void log_path(const Path *path) {
    log_record(PATH_RECORD, (uint64_t[]){log_nodes(path->regions), log_nodes(path->calls)}, 2, NULL);
}

void take_path_counts(Thread *thread, bool log) {
    FOR_EACH(PathCounts, counts, &thread->paths->counts) {
        if (!has_run(counts->counts)) continue;
        Path path = path_in(counts);
        if (log && !path.paused) log_path(&path);
        take_segment_counts(thread->number, segment_of(counts), counts->counts, log && !path.paused);
    }
}
