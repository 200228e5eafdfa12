/* What jcollect has found in the process's map of memory, and in its files. ProcessMap.java answers. */
#include "runtime.h"

#include <string.h>
#include <sys/resource.h>

enum { MOST_ALLOCATORS = 256, MOST_STACK_BYTES = 1 << 30 };

typedef struct {
    uint64_t is_found, is_restartable, start, end, file_offset, inode, can_change;
    char path[];
} Found;

typedef struct {
    uint64_t allocator, address_in_file, address, bytes, name_words;
    char name[];
} Symbol;

static Mapping *mappings, *with_symbols;
static struct {
    uint64_t address, allocator;
} allocators[MOST_ALLOCATORS];
static unsigned allocator_count;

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

const Range *data_ranges(const Range **end) {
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

const Mapping *known_mapping(uint64_t address) { return find(mappings, address); }
