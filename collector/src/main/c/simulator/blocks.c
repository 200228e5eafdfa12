/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The program's objects. All blocks that one chain of calls allocates are one object, and jcollect
 * decides which call of the chain names it. */
#include "data.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_machine.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

/* As the table of objects fills, chains are cut shorter and small variables are left out. */
enum { MAX_CHAIN = 16, SHORT_CHAIN = 3, CROWDED = MAX_OBJECTS / 4, SMALL_BYTES = 1024 };
enum { MAX_DEPTH = 4096, BUCKETS = 1 << 14, NAMED_STACKS = 1024 };

typedef struct Object {
    ObjectKind kind;
    UInt number, depth, module;
    ULong offset; /* a variable's address in its file, or a stack's thread */
    ULong largest, total, blocks;
    HChar *name;
    Bool changed;
    struct Object *chain;
    const Instruction *calls[];
} Object;

typedef struct {
    Addr sp;
    const Instruction *site;
    UInt serial;
} Call;

typedef struct Calls {
    Allocator pending; /* the outermost that has not returned */
    Addr pending_sp, argument[3];
    UInt pending_object, depth, serial;
    Bool has_stack;
    Call calls[MAX_DEPTH];
} Calls;

ULong *trace_limit = trace + TRACE_WORDS;

static Object *objects[MAX_OBJECTS], *buckets[BUCKETS];
static UInt object_count = 1, static_count;
static Bool overflowed, shortened;

Calls *begin_calls(void) { return VG_(calloc)("jcollect.calls", 1, sizeof(Calls)); }

void end_calls(Calls *calls) { VG_(free)(calls); }

static Object *new_object(ObjectKind kind, UInt depth) {
    overflowed |= object_count == MAX_OBJECTS;
    if (overflowed) return NULL;
    Object *object = VG_(calloc)("jcollect.object", 1, sizeof *object + depth * sizeof *object->calls);
    object->kind = kind;
    object->depth = depth;
    object->number = object_count;
    return objects[object_count++] = object;
}

static UInt grow(Object *object, SizeT bytes) {
    if (!object) return 0;
    object->largest = VG_MAX(object->largest, bytes);
    object->total += bytes;
    object->blocks++;
    object->changed = True;
    return object->number;
}

UInt add_static(const HChar *name, UInt module, Addr address_in_file, SizeT bytes) {
    Object *object = static_count < CROWDED || bytes >= SMALL_BYTES ? new_object(STATIC, 0) : NULL;
    if (!object) return 0;
    static_count++;
    object->name = VG_(strdup)("jcollect.symbol", name);
    object->module = module;
    object->offset = address_in_file;
    return grow(object, bytes);
}

/* A call that recursion repeats is taken once. */
static Object *object_of_chain(ObjectKind kind, const Calls *calls) {
    const Instruction *chain[MAX_CHAIN];
    UInt depth = 0, most = object_count < MAX_OBJECTS - CROWDED ? MAX_CHAIN : SHORT_CHAIN;
    shortened |= most == SHORT_CHAIN;
    ULong hash = kind;
    for (UInt i = calls->depth; i-- > 0 && depth < most && calls->depth - i <= 2 * MAX_CHAIN;) {
        UInt same = 0;
        while (same < depth && chain[same]->address != calls->calls[i].site->address) same++;
        if (same < depth) continue;
        chain[depth++] = calls->calls[i].site;
        hash = mixed(hash + calls->calls[i].site->address);
    }
    Object **bucket = &buckets[(hash >> 40) % BUCKETS], *object;
    for (object = *bucket; object; object = object->chain) {
        UInt same = 0;
        if (object->kind != kind || object->depth != depth) continue;
        while (same < depth && object->calls[same]->address == chain[same]->address &&
               object->calls[same]->module == chain[same]->module)
            same++;
        if (same == depth) return object;
    }
    if ((object = new_object(kind, depth))) {
        VG_(memcpy)(object->calls, chain, depth * sizeof *chain);
        object->chain = *bucket;
        *bucket = object;
    }
    return object;
}

void enter_allocator(Allocator allocator, const ULong *words) {
    Calls *calls = running->data->calls;
    if (calls->pending) return;
    if (allocator == FREE) {
        erase_block(words[1]);
        return;
    }
    calls->pending = allocator;
    calls->pending_sp = words[0];
    for (UInt i = 0; i < 3; i++) calls->argument[i] = words[1 + i];
    const Object *object = object_of_chain(HEAP, calls);
    calls->pending_object = object ? object->number : 0;
    /* Another thread may be given the old block before realloc returns. */
    if (allocator == REALLOC) erase_block(words[1]);
}

/* posix_memalign leaves its result in memory, so until it returns each block's trace is played at
 * once. This is called as the program enters it. */
void hurry_trace(void) {
    play_trace();
    trace_limit = trace;
}

Bool needs_hurry(UInt allocator) { return allocator == POSIX_MEMALIGN; }

static Bool is_readable(Addr start, SizeT bytes) { return VG_(am_is_valid_for_client)(start, bytes, VKI_PROT_READ); }

static void allocator_returns(const Calls *calls, Addr result) {
    const Addr *argument = calls->argument;
    SizeT bytes = calls->pending == MALLOC           ? argument[0]
                  : calls->pending == CALLOC         ? argument[0] * argument[1]
                  : calls->pending == POSIX_MEMALIGN ? argument[2]
                                                     : argument[1];
    if (calls->pending == POSIX_MEMALIGN)
        result = (Int)result == 0 && is_readable(argument[0], sizeof(Addr)) ? *(const Addr *)argument[0] : 0;
    if (result && bytes && (bytes <= SHADOW_BYTES || is_readable(result, bytes)))
        paint_block(result, bytes, grow(objects[calls->pending_object], bytes));
}

void note_ending(const Segment *segment, Addr sp, Addr result) {
    Calls *calls = running->data->calls;
#ifdef VGA_amd64
    Bool left = sp > calls->pending_sp;
    sp += segment->ending >= CALLS ? 8 : 0;
#else
    Bool left = sp >= calls->pending_sp + (segment->ending != RETURNS);
    sp -= segment->ending == JUMPS;
#endif
    if (calls->pending && left) {
        if (segment->ending == RETURNS) allocator_returns(calls, result);
        calls->pending = NO_ALLOCATOR;
    }
    trace_limit = calls->pending == POSIX_MEMALIGN ? trace : trace + TRACE_WORDS;
    while (calls->depth && calls->calls[calls->depth - 1].sp <= sp) calls->depth--;
    if (segment->ending >= CALLS && calls->depth < MAX_DEPTH)
        calls->calls[calls->depth++] = (Call){sp, segment->instruction, ++calls->serial};
}

UInt current_call(void) {
    const Calls *calls = running->data->calls;
    return calls->depth ? calls->calls[calls->depth - 1].serial : 0;
}

static void unmap(Addr start, SizeT bytes) {
    paint(start, start + VG_PGROUNDUP(bytes), 0, SHADOW_SHIFT - 1);
    forget_modules(start, start + bytes);
}

void note_system_call(const Thread *thread, UInt number, const UWord *arguments, UWord result) {
    const Calls *calls = thread->data->calls;
    if (number == __NR_munmap || number == __NR_mremap) unmap(arguments[0], arguments[1]);
    if (number != __NR_mmap && number != __NR_mremap) return;
    SizeT bytes = arguments[number == __NR_mmap ? 1 : 2];
    unmap(result, bytes);
    if (calls->depth && !calls->pending && !is_loader(calls->calls[calls->depth - 1].site->module))
        paint(result, result + VG_PGROUNDUP(bytes), grow(object_of_chain(MAPPED, calls), bytes), SHADOW_SHIFT - 1);
}

/* Valgrind takes a new thread's stack to be all the mapping below it, of which it may be a part. */
void note_resumption(ThreadId id, ULong blocks_done) {
    Calls *calls = running->data->calls;
    trace_limit = calls->pending == POSIX_MEMALIGN ? trace : trace + TRACE_WORDS;
    note_turn(blocks_done);
    if (calls->has_stack) return;
    calls->has_stack = True;
    Addr top = VG_(thread_get_stack_max)(id) + 1, bottom = top - VG_(thread_get_stack_size)(id);
    if (running->number > 0) {
        Addr low = top = VG_(get_SP)(id);
        UInt holder = object_at(top - 1);
        while (holder && low >= bottom + SHADOW_BYTES && object_at(low - SHADOW_BYTES) == holder) low -= SHADOW_BYTES;
        bottom = low;
    }
    static Object *later;
    Object *object = running->number >= NAMED_STACKS && later ? later : new_object(STACK, 0);
    if (running->number >= NAMED_STACKS) later = object;
    if (object) object->offset = object == later ? -1ULL : running->number;
    paint(bottom, top, grow(object, top - bottom), 3);
}

void log_objects(Bool all) {
    for (UInt number = 1; number < object_count; number++) {
        Object *object = objects[number];
        if (!all && !object->changed) continue;
        object->changed = False;
        ULong fields[8 + 2 * MAX_CHAIN] = {number,          object->kind,  object->module, object->offset,
                                           object->largest, object->total, object->blocks, object->depth};
        if (object->kind == STATIC) announce(object->module);
        for (UInt i = 0; i < object->depth; i++) {
            announce(object->calls[i]->module);
            fields[8 + 2 * i] = object->calls[i]->module;
            fields[9 + 2 * i] = object->calls[i]->file_offset;
        }
        log_record(OBJECT_RECORD, fields, 8 + 2 * object->depth, object->name ? object->name : "");
    }
    if (overflowed || shortened) log_record(TOO_MANY_OBJECTS_RECORD, NULL, 0, NULL);
}
