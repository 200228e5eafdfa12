/* What jcollect has found in the process's map of memory, and in its files. ProcessMap.java answers. */
#include "runtime.h"

#include <string.h>
#include <sys/resource.h>

#include "table.h"

enum { MOST_ALLOCATORS = 256, MOST_STACK_BYTES = 1 << 30, CHUNK_PAGES = 512 };

typedef struct {
    uint64_t is_found, is_restartable, start, end, file_offset, inode, can_change;
    char path[];
} Found;

typedef struct {
    uint64_t allocator, address_in_file, address, bytes, name_words;
    char name[];
} Symbol;

/* Which pages of 2 MiB were in memory. */
typedef struct {
    Link link;
    uint8_t pages[CHUNK_PAGES / 8];
} Chunk;

static Mapping *mappings, *with_symbols;
static struct {
    uint64_t address, allocator;
} allocators[MOST_ALLOCATORS];
static unsigned allocator_count;
static Table used_chunks;

static Mapping *find(Mapping *list, uint64_t address) {
    while (list && address - list->start >= list->end - list->start) list = list->next;
    return list;
}

static Mapping *add(Mapping **list, Mapping mapping) {
    mapping.next = *list;
    return *list = memcpy(host_allocate(sizeof mapping), &mapping, sizeof mapping);
}

/* They come in batches. */
static void read_symbols(const Mapping *mapping) {
    for (uint64_t done = 0, count = 1; count; done += count) {
        letter[0] = done;
        ask(SYMBOLS);
        count = letter[0];
        const Symbol *symbol = (const Symbol *)(letter + 1);
        for (uint64_t i = 0; i < count; i++, symbol = (const Symbol *)(symbol->name + 8 * symbol->name_words)) {
            if (!symbol->allocator) model_add_variable(symbol->name, mapping->module, symbol->address_in_file, symbol->address, symbol->bytes);
            if (!symbol->allocator || allocator_count == MOST_ALLOCATORS) continue;
            allocators[allocator_count].address = symbol->address;
            allocators[allocator_count++].allocator = symbol->allocator;
        }
    }
}

const Mapping *mapping_at(uint64_t address) {
    const Mapping *mapping = find(mappings, address);
    if (mapping) return mapping;
    letter[0] = CALL(gettid);
    letter[1] = address;
    ask(MAPPING);
    const Found *found = (const Found *)letter;
    if (!found->is_found || found->is_restartable) depart(found->is_found ? RESTARTABLE : NOT_CODE);
    mapping = add(&mappings, (Mapping){NULL, found->start, found->end, found->file_offset, model_module(found->path, 0, found->inode),
                                       found->can_change});
    if (model.explains && found->inode && !find(with_symbols, address)) read_symbols(add(&with_symbols, *mapping));
    return mapping;
}

static void remove_within(Mapping **list, uint64_t start, uint64_t end) {
    while (*list) {
        Mapping *mapping = *list;
        if (mapping->start >= end || mapping->end <= start) {
            list = &mapping->next;
            continue;
        }
        *list = mapping->next;
        host_free(mapping);
    }
}

void forget_mappings(uint64_t start, uint64_t bytes, bool is_unmapped) {
    remove_within(&mappings, start, start + bytes);
    if (!is_unmapped) return;
    remove_within(&with_symbols, start, start + bytes);
    for (unsigned i = allocator_count; i-- > 0;)
        if (allocators[i].address - start < bytes) allocators[i] = allocators[--allocator_count];
}

unsigned list_allocators(uint64_t start, uint64_t end, uint64_t *words) {
    unsigned count = 0;
    for (unsigned i = 0; i < allocator_count; i++)
        if (allocators[i].address - start < end - start) {
            words[count++] = allocators[i].address;
            words[count++] = allocators[i].allocator;
        }
    return count;
}

typedef struct {
    uint64_t start, end, is_anonymous;
} Range;

/* The program's writable memory. */
static const Range *data_ranges(const Range **end) {
    letter[0] = CALL(gettid);
    letter[1] = HEAP_START;
    letter[2] = RUNTIME_END;
    ask(DATA_RANGES);
    *end = (const Range *)(letter + 1) + letter[0];
    return (const Range *)(letter + 1);
}

void meet_process(Task *task) {
    if (!model.explains && !model.has_huge_pages_unasked) return;
    const uint64_t sp = task->slots.registers[STACK_POINTER];
    struct rlimit stack = {0};
    CALL(prlimit64, 0, RLIMIT_STACK, NULL, &stack);
    for (const Range *end, *range = data_ranges(&end); range < end; range++) {
        const bool is_stack = range->start <= sp && sp < range->end;
        if (is_stack && model.explains) model_add_stack(task->thread, range->end - least(stack.rlim_cur, MOST_STACK_BYTES), range->end, sp);
        if (!is_stack && range->is_anonymous && model.has_huge_pages_unasked) model_set_huge_pages(range->start, range->end - range->start, true);
    }
}

/* A huge page is one fault, and shows only in the peak. */
uint64_t faulted_bytes(void) {
    enum { OF_THIS_THREAD = 1 };
    struct rusage usage = {0};
    CALL(getrusage, OF_THIS_THREAD, &usage);
    return usage.ru_minflt * PAGE_BYTES + usage.ru_maxrss * 1024;
}

/* Lists the first `room` pages that are new, and returns how many there are in all. */
static uint64_t take_new_pages(uint64_t *pages, uint64_t room) {
    static uint8_t resident[64 * CHUNK_PAGES];
    uint64_t found = 0;
    for (const Range *end, *range = data_ranges(&end); range < end; range++)
        for (uint64_t page = range->start / PAGE_BYTES, count; (count = least(sizeof resident, range->end / PAGE_BYTES - page)); page += count) {
            if (CALL(mincore, page * PAGE_BYTES, count * PAGE_BYTES, resident) != 0) continue;
            Chunk *chunk = NULL;
            for (uint64_t at = page; at < page + count; at++) {
                if (!(resident[at - page] & 1)) continue;
                if (!chunk || chunk->link.key[0] != at / CHUNK_PAGES) chunk = table_intern(&used_chunks, at / CHUNK_PAGES, 0, 0, sizeof *chunk);
                if (chunk->pages[at % CHUNK_PAGES / 8] >> at % 8 & 1) continue;
                chunk->pages[at % CHUNK_PAGES / 8] |= 1 << at % 8;
                if (found++ < room) pages[found - 1] = at;
            }
        }
    return found;
}

/* Of much more than the last level holds, there is no telling which pages came last. */
void note_used_pages(bool was_missed) {
    const uint64_t room = (lines_of(LLC) << geometry_of(LLC)->line_shift) * 3 / 2 / PAGE_BYTES + 1;
    uint64_t *pages = host_allocate_pages(room * sizeof *pages);
    const uint64_t count = take_new_pages(pages, room);
    for (uint64_t i = 0; was_missed && count <= room && i < count; i++) model_assume_written(pages[i] * PAGE_BYTES, PAGE_BYTES);
    host_free_pages(pages, room * sizeof *pages);
}

bool host_was_used(uint64_t address) {
    const uint64_t page = address / PAGE_BYTES;
    const Chunk *chunk = used_chunks.count ? table_find(&used_chunks, page / CHUNK_PAGES, 0, 0) : NULL;
    return chunk && chunk->pages[page % CHUNK_PAGES / 8] >> page % 8 & 1;
}

const Mapping *known_mapping(uint64_t address) { return find(mappings, address); }
