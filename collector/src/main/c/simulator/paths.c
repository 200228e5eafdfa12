/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Call paths and named regions, when they are asked for. Each thread then counts a segment apart for
 * each path and each set of regions that it runs in.
 *
 * A shadow stack follows calls, and is cut back by the stack pointer, so that exceptions and longjmp
 * need no more care than returns. */
#include "simulator.h"

#include "pub_tool_clreq.h"

enum { MAX_NODES = 1 << 21, MAX_DEPTH = 4096, MAX_NAMES = 4096, MAX_OPEN = 256, MAX_NAME_BYTES = 255 };

/* Those of agent/agent.h and agent/simulated.c. */
enum { REGION = 1, FRAME, TASK, FIRST_MARK_OF_A_RUNTIME = 32 };
enum { BEGIN = VG_USERREQ_TOOL_BASE('J', 'C'), END, PAUSE };

typedef struct Link {
    struct Link *next;
    ULong key[3];
} Link;

typedef struct {
    Link **buckets;
    ULong size, count;
} Table;

typedef struct {
    Link link; /* the parent, and what is added to it */
    Node *node;
} Edge;

typedef struct Cell {
    Link link; /* the regions, the path and the segment */
    ULong counts[];
} Cell;

typedef struct {
    Addr sp; /* the caller's */
    Node *node;
    Bool from_runtime, borrowed;
} Call;

typedef struct {
    UInt kind, open;
    HChar *text;
} Name;

struct Paths {
    Table cells;
    Node *node, *marks;
    ULong marks_version;
    Thread *creator;
    UInt depth, open_count;
    UShort open[MAX_OPEN];
    UChar entered[MAX_NAMES / 8];
    Call calls[MAX_DEPTH];
};

Bool follows_calls, follows_regions, is_paused;

static Table edges;
static UInt node_count;
static Node truncated = {.kind = TRUNCATED_NODE, .number = 1};
static Name names[MAX_NAMES];
static UInt name_count;
static ULong marks_version = 1;
static Thread *first_thread;

static Link **bucket_of(const Table *table, const ULong key[3]) {
    ULong hash = ((key[0] * 31 + key[1]) * 0x9e3779b97f4a7c15ULL + key[2]) * 0x9e3779b97f4a7c15ULL;
    return &table->buckets[(hash >> 32) & (table->size - 1)];
}

static void insert(Table *table, Link *link) {
    Link **bucket = bucket_of(table, link->key);
    link->next = *bucket;
    *bucket = link;
}

/* What is not there yet is made, and is zeros but for its key. */
static void *find(Table *table, ULong a, ULong b, ULong c, SizeT bytes) {
    if (table->count >= table->size) {
        Table old = *table;
        table->size = VG_MAX(1024, 4 * old.size);
        table->buckets = VG_(calloc)("jcollect.table", table->size, sizeof(Link *));
        for (ULong i = 0; i < old.size; i++)
            for (Link *link = old.buckets[i], *next; link; link = next) next = link->next, insert(table, link);
        if (old.buckets) VG_(free)(old.buckets);
    }
    Link *link = *bucket_of(table, (ULong[]){a, b, c});
    while (link && (link->key[0] != a || link->key[1] != b || link->key[2] != c)) link = link->next;
    if (!link) {
        link = VG_(calloc)("jcollect.entry", 1, bytes);
        link->key[0] = a, link->key[1] = b, link->key[2] = c;
        insert(table, link);
        table->count++;
    }
    return link;
}

/* A call that is on the path already leads back to where it led before, or recursion would make
 * paths without number. */
static Node *child(Node *parent, NodeKind kind, UInt module, ULong offset) {
    if (node_count >= MAX_NODES && parent == &truncated) return parent;
    Edge *edge = find(&edges, (Addr)parent, (ULong)kind << 32 | module, offset, sizeof *edge);
    for (Node *above = edge->node ? NULL : parent; above; above = above->parent)
        if (kind == CALL_NODE && above->kind == kind && above->module == module && above->offset == offset)
            edge->node = above;
    if (!edge->node && node_count >= MAX_NODES && kind != REGION_NODE) edge->node = &truncated;
    if (!edge->node) {
        edge->node = VG_(malloc)("jcollect.node", sizeof(Node));
        *edge->node = (Node){.parent = parent, .kind = kind, .module = module, .offset = offset,
                             .name = kind == REGION_NODE ? names[offset].text : NULL, .number = ++node_count + 1};
    }
    return edge->node;
}

void begin_paths(Thread *thread, Thread *creator) {
    thread->paths = VG_(calloc)("jcollect.paths", 1, sizeof(Paths));
    thread->paths->creator = creator;
    if (!first_thread) first_thread = thread;
}

void forget_creator(Thread *thread, const Thread *gone) {
    if (thread->paths && thread->paths->creator == gone) thread->paths->creator = NULL;
}

void end_paths(Thread *thread) {
    Paths *paths = thread->paths;
    for (UInt i = 0; i < paths->open_count; i++) {
        names[paths->open[i]].open--;
        log_unbalanced(names[paths->open[i]].text, False);
    }
    marks_version++;
    for (ULong i = 0; i < paths->cells.size; i++)
        for (Link *link = paths->cells.buckets[i], *next; link; link = next) {
            next = link->next;
            ((Segment *)link->key[2])->cell = NULL;
            VG_(free)(link);
        }
    if (paths->cells.buckets) VG_(free)(paths->cells.buckets);
    if (first_thread == thread) first_thread = NULL;
    VG_(free)(paths);
}

/* Where an OpenMP worker's creator went into the runtime, if it is there now. */
static Node *opener(const Paths *creator) {
    for (UInt i = 1; i < creator->depth; i++)
        if (creator->calls[i].from_runtime && !creator->calls[i - 1].from_runtime &&
            (!creator->creator || creator->calls[i - 1].borrowed || !creator->calls[creator->depth - 1].borrowed))
            return creator->calls[i - 1].node;
    return NULL;
}

void follow(const Segment *segment, Addr sp) {
    Paths *paths = running->paths;
#ifdef VGA_amd64
    sp += segment->ending >= CALLS ? 8 : 0; /* as it was before the call pushed */
#else
    sp -= segment->ending == JUMPS; /* a routine without a frame has its caller's */
#endif
    while (paths->depth && paths->calls[paths->depth - 1].sp <= sp) paths->depth--;
    const Call *top = paths->depth ? &paths->calls[paths->depth - 1] : NULL;
    paths->node = top ? top->node : NULL;
    if (segment->ending < CALLS || paths->depth == MAX_DEPTH) return;
    const Instruction *site = segment->instruction;
    Call call = {.sp = sp, .from_runtime = is_openmp_runtime(site->module), .borrowed = top && top->borrowed};
    /* A worker calls its region's body through a pointer. */
    Node *above = call.from_runtime && !call.borrowed && segment->ending == CALLS_BY_POINTER && paths->creator
                      ? opener(paths->creator->paths)
                      : NULL;
    call.borrowed |= above != NULL;
    /* The last place stands for all deeper calls, whose callers are not known. */
    if (paths->depth == MAX_DEPTH - 1)
        call.node = &truncated;
    else
        call.node = child(above ? child(above, WORKER_NODE, 0, 0) : paths->node, CALL_NODE, site->module, site->file_offset);
    paths->node = call.node;
    paths->calls[paths->depth++] = call;
}

static UInt place_of(const Paths *paths, UInt name) {
    UInt place = paths->open_count;
    while (place && paths->open[place - 1] != name) place--;
    return place;
}

/* By the rule of OpenSpans.java. */
static void find_marks(Paths *paths) {
    paths->marks_version = marks_version;
    paths->marks = is_paused ? &truncated : NULL;
    for (UInt i = 0; i < name_count && !is_paused; i++) {
        if (!names[i].open || (names[i].kind >= FIRST_MARK_OF_A_RUNTIME && !place_of(paths, i))) continue;
        Bool works_for_it = names[i].kind == REGION || (first_thread && place_of(first_thread->paths, i));
        if (names[i].kind == FRAME || (paths->entered[i / 8] >> i % 8 & 1 ? place_of(paths, i) > 0 : works_for_it))
            paths->marks = child(paths->marks, REGION_NODE, names[i].kind, i);
    }
}

ULong *counts_on_path(Segment *segment) {
    Paths *paths = running->paths;
    if (UNLIKELY(paths->marks_version != marks_version)) find_marks(paths);
    Cell *cell = segment->cell;
    if (!cell || segment->cell_owner != paths || cell->link.key[0] != (Addr)paths->marks ||
        cell->link.key[1] != (Addr)paths->node) {
        segment->cell = cell = find(&paths->cells, (Addr)paths->marks, (Addr)paths->node, (Addr)segment,
                                    sizeof *cell + counts_of(segment) * sizeof(ULong));
        segment->cell_owner = paths;
    }
    return cell->counts;
}

/* That of the counts just given. Returns false in a pause. */
Bool path_of(const Segment *segment, Node **regions, Node **path) {
    *regions = (Node *)segment->cell->link.key[0];
    *path = (Node *)segment->cell->link.key[1];
    return *regions != &truncated;
}

void take_path_counts(Thread *thread, Bool log) {
    const Table *cells = &thread->paths->cells;
    for (ULong i = 0; i < cells->size; i++)
        for (Cell *cell = (Cell *)cells->buckets[i]; cell; cell = (Cell *)cell->link.next) {
            const Segment *segment = (const Segment *)cell->link.key[2];
            if (cell->counts[0] == 0) continue;
            if (log && cell->link.key[0] != (Addr)&truncated) { /* which stands for a pause there */
                log_path((Node *)cell->link.key[0], (Node *)cell->link.key[1]);
                log_segment(thread, segment, cell->counts);
            }
            VG_(memset)(cell->counts, 0, counts_of(segment) * sizeof(ULong));
        }
}

/* Returns MAX_NAMES when there is no more room. */
static UInt name_of(UInt kind, const HChar *given, SizeT length) {
    HChar text[MAX_NAME_BYTES + 1] = "";
    VG_(memcpy)(text, given, VG_MIN(length, MAX_NAME_BYTES));
    UInt name = 0;
    while (name < name_count && (names[name].kind != kind || VG_(strcmp)(names[name].text, text) != 0)) name++;
    if (name == name_count && name < MAX_NAMES) names[name_count++] = (Name){kind, 0, VG_(strdup)("jcollect.name", text)};
    return name;
}

static void begin(Paths *paths, UInt name) {
    if (name == MAX_NAMES || paths->open_count == MAX_OPEN) {
        log_too_many_regions();
        return;
    }
    names[name].open++;
    paths->entered[name / 8] |= 1 << name % 8;
    if (names[name].kind != FRAME) paths->open[paths->open_count++] = name;
}

static void end(Paths *paths, UInt name) {
    UInt place = name < MAX_NAMES ? place_of(paths, name) : 0;
    if (place) VG_(memmove)(paths->open + place - 1, paths->open + place, (paths->open_count-- - place) * sizeof(UShort));
    if (place || (name < MAX_NAMES && names[name].kind == FRAME && names[name].open))
        names[name].open--;
    else if (name < MAX_NAMES)
        log_unbalanced(names[name].text, True);
}

Bool take_request(Thread *thread, const UWord *words) {
    Paths *paths = thread->paths;
    if (!follows_regions || words[0] < BEGIN || words[0] > PAUSE) return False;
    play_trace();
    marks_version++;
    if (words[0] == PAUSE) {
        is_paused = words[1] != 0;
        log_pause(is_paused);
    } else if (words[0] == BEGIN) {
        begin(paths, name_of(words[1], (const HChar *)words[2], words[3]));
    } else if (words[2]) {
        end(paths, name_of(words[1], (const HChar *)words[2], words[3]));
    } else { /* the innermost task */
        UInt place = paths->open_count;
        while (place && names[paths->open[place - 1]].kind != TASK) place--;
        end(paths, place ? paths->open[place - 1] : name_of(TASK, "[no name]", 9));
    }
    return True;
}
