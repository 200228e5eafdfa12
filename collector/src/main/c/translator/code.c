/* The cache of copies. jcollect translates a unit at a time: the blocks that can be reached from one
 * address without a call. It keeps nothing of a process, so a fork's child simply goes on.
 *
 * Nothing is freed, since other threads may be in it. A block that is discarded leads to its successor. */
#include "runtime.h"

#include <string.h>
#include <sys/auxv.h>

#include "table.h"

/* The cache starts with a table of pads for each copy, by a target's low 16 bits. */
enum { PAD_TABLE_ENTRIES = 1 << 16, PADS_AT = COPIES * PAD_TABLE_ENTRIES * 8, CODE_AT = 64 << 20, CACHE_BYTES = 1 << 30 };
enum { HASH_SHIFT = 18, WINDOW_PAGES = 3, UNIT_ALIGNMENT = 16, NO_BLOCK = 0 };

/* UnitRequest.java reads this, and the allocators that follow it. */
typedef struct {
    uint64_t address, start, bytes; /* the last two are of the code that follows */
    uint64_t traces, follows_calls, explains, can_change;
    uint64_t pad_table, code_address, first_block, first_link, allocator_words;
    uint8_t code[WINDOW_PAGES * PAGE_BYTES], is_known[WINDOW_PAGES * PAGE_BYTES / 8];
    uint64_t allocators[];
} UnitRequest;

/* Unit.java writes this; then the code, the marks, the exits and the blocks, each in whole words. */
typedef struct {
    uint32_t code_bytes, marks, exits, blocks;
} UnitHead;

typedef struct {
    uint64_t target;
    uint32_t site; /* of a jump's distance */
    uint8_t copy;
} Exit;

/* Its accesses follow, and then its instructions. */
typedef struct {
    uint64_t address;
    uint16_t entry, code_site, transfer_site, allocator_site; /* a site takes a segment's address; 0 is none */
    uint16_t words;
    uint8_t instructions, accesses, turns, transfer, allocator, element_bytes; /* the last is of a string instruction */
} Description;

typedef struct {
    Work work;
    uint8_t length;
} Described;

typedef struct {
    uint64_t address;
    const Mark *marks;
    uint32_t offset, mark_count, first_block;
} Unit;

typedef struct {
    Link link;
    uint32_t first_block;
    uint8_t starts[COPIES][PAGE_BYTES / 8], is_measured[PAGE_BYTES / 8], is_played[PAGE_BYTES / 8];
} CodePage;

#define TABLE(number) {(uint8_t *)TABLES_START + ((uint64_t)number << 30), .most = 1 << 30}

static Area block_area = TABLE(0), exit_area = TABLE(1), unit_area = TABLE(2), mark_area = TABLE(3), pad_area, code_area;
static uint8_t *cache;
static uint32_t hashed[1 << HASH_SHIFT], unit_count;
static Table pages;

Block *const blocks = (Block *)TABLES_START;
uint32_t block_count;

static uint8_t **pad_table(CopyKind copy) { return (uint8_t **)cache + copy * PAD_TABLE_ENTRIES; }

void forget_pads(void) {
    for (unsigned i = 0; i < COPIES * PAD_TABLE_ENTRIES; i++) pad_table(0)[i] = cache + PADS_AT;
}

/* Just below a program that can lie anywhere, its copies reach its data as it does itself. */
bool begin_code(void) {
    const uint64_t below_program = (getauxval(AT_PHDR) & -(uint64_t)CODE_AT) - CACHE_BYTES;
    const bool is_near = below_program > RUNTIME_END && below_program < RUNTIME_END + (4ULL << 40);
    cache = (uint8_t *)(is_near ? below_program : TABLES_START + (4ULL << 30));
    pad_area = (Area){cache + PADS_AT, PAD_BYTES, PAGE_BYTES, CODE_AT - PADS_AT, true};
    code_area = (Area){cache + CODE_AT, .most = CACHE_BYTES - CODE_AT, .is_code = true};
    if (!map_at((uint64_t)cache, PADS_AT, false) || !map_at((uint64_t)pad_area.start, PAGE_BYTES, true)) return false;
    write_miss(pad_area.start);
    forget_pads();
    return true;
}

bool overlaps_runtime(uint64_t start, uint64_t bytes) {
    return (start < RUNTIME_END && start + bytes > HEAP_START) || (start < (uint64_t)cache + CACHE_BYTES && start + bytes > (uint64_t)cache);
}

const uint8_t *entry_of(const Block *block) { return cache + block->entry; }

static uint32_t *bucket_of(uint64_t address) { return &hashed[mixed(address) >> (64 - HASH_SHIFT)]; }

/* The word that has the block's number, or NO_BLOCK. */
static uint32_t *place_of(uint64_t address, CopyKind copy, uint32_t *number) {
    uint32_t *place = bucket_of(address);
    while ((*number = __atomic_load_n(place, __ATOMIC_ACQUIRE)) && (blocks[*number].address != address || blocks[*number].copy != copy))
        place = &blocks[*number].next_of_hash;
    return place;
}

static Block *find(uint64_t address, CopyKind copy) {
    uint32_t number;
    place_of(address, copy, &number);
    return number && !blocks[number].is_discarded ? &blocks[number] : NULL;
}

static CodePage *page_of(uint64_t address) { return table_intern(&pages, address / PAGE_BYTES, 0, 0, sizeof(CodePage)); }

static void set_bit(uint8_t *bits, uint64_t address, bool value) {
    uint8_t *byte = &bits[address % PAGE_BYTES / 8];
    *byte = (*byte & ~(1 << address % 8)) | value << address % 8;
}

static uint64_t whole_words(uint64_t bytes) { return (bytes + 7) & -8; }

static uint8_t *add_unit(uint64_t address, uint64_t bytes, const Mark *marks, uint32_t mark_count) {
    uint8_t *code = extend(&code_area, (bytes + UNIT_ALIGNMENT - 1) & -UNIT_ALIGNMENT);
    const Mark *kept = memcpy(extend(&mark_area, mark_count * sizeof *marks), marks, mark_count * sizeof *marks);
    *(Unit *)extend(&unit_area, sizeof(Unit)) = (Unit){address, kept, code - cache, mark_count, block_count};
    __atomic_store_n(&unit_count, unit_count + 1, __ATOMIC_RELEASE);
    return code;
}

static void put_segment(uint8_t *code, uint16_t site, const Segment *segment) { memcpy(code + site, &segment, sizeof segment); }

static Block *new_block(void) {
    if (block_count == MAX_BLOCKS) depart(TOO_LARGE);
    block_count++;
    return extend(&block_area, sizeof(Block));
}

static void add_segments(Block *block, const Description *description, const Mapping *mapping, uint8_t *code) {
    const Access *access = (const Access *)(description + 1);
    const Described *described = (const Described *)(access + description->accesses);
    Instruction instruction[MAX_SEGMENT_ITEMS];
    for (unsigned i = 0; i < block->instructions; block->bytes += described[i++].length) {
        const uint64_t address = block->address + block->bytes;
        instruction[i] = (Instruction){address, address - mapping->start + mapping->file_offset, mapping->module, described[i].length,
                                       false, described[i].work};
    }
    if (!block->instructions) return;
    block->code = model_add_code(instruction, block->instructions, access, block->element_bytes ? 0 : description->accesses);
    if (description->code_site) put_segment(code, description->code_site, block->code);
    if (description->allocator_site) put_segment(code, description->allocator_site, model_add_allocator(description->allocator));
    if (description->transfer_site)
        put_segment(code, description->transfer_site, model_add_transfer(description->transfer, &instruction[block->instructions - 1]));
    if (!block->element_bytes) return;
    instruction->continued = true;
    instruction->work = (Work){.vector_bytes = 16};
    block->lines = model_add_code(instruction, 1, access, block->string_operands = description->accesses);
    new_block(); /* for its second tally */
}

/* From now on threads may run it. It takes over from a discarded one. */
static void publish(Block *block) {
    CodePage *page = page_of(block->address);
    set_bit(page->starts[block->copy], block->address, true);
    block->next_of_page = page->first_block;
    page->first_block = block - blocks;
    uint32_t old, *place = place_of(block->address, block->copy, &old);
    if (old) {
        block->next_of_hash = blocks[old].next_of_hash;
        if ((block->pad_site = blocks[old].pad_site)) point_jump(cache + block->pad_site, entry_of(block));
        if ((block->forwarder = blocks[old].forwarder)) point_jump(cache + block->forwarder + 1, entry_of(block));
    }
    __atomic_store_n(place, block - blocks, __ATOMIC_RELEASE);
}

static void install(uint64_t address, const Mapping *mapping, CopyKind copy) {
    const UnitHead head = *(const UnitHead *)letter;
    const uint8_t *const bytes = (const uint8_t *)letter + sizeof head, *const marks = bytes + whole_words(head.code_bytes);
    const Exit *const given_exits = (const Exit *)(marks + whole_words(head.marks * sizeof(Mark)));
    const uint32_t first_block = block_count;
    if (!head.blocks) depart(FAULT);
    uint8_t *const code = memcpy(add_unit(address, head.code_bytes, (const Mark *)marks, head.marks), bytes, head.code_bytes);
    Exit *const exits = extend(&exit_area, head.exits * sizeof *exits);
    for (uint32_t i = 0; i < head.exits; i++) {
        exits[i] = (Exit){given_exits[i].target, code - cache + given_exits[i].site, copy};
        const Block *target = find(exits[i].target, copy);
        if (target) point_jump(cache + exits[i].site, entry_of(target));
    }
    const Description *description = (const Description *)(given_exits + head.exits);
    for (uint32_t i = 0; i < head.blocks; i++) {
        Block *block = new_block();
        *block = (Block){.address = description->address, .entry = code - cache + description->entry, .words = description->words,
                         .element_bytes = description->element_bytes, .instructions = description->instructions,
                         .turns = description->turns, .allocator = description->allocator, .copy = copy};
        add_segments(block, description, mapping, code);
        description = (const Description *)((const uint8_t *)(description + 1) + description->accesses * sizeof(Access) +
                                            whole_words(description->instructions * sizeof(Described)));
    }
    if (copy == COUNTING) make_room_for_tallies();
    for (uint32_t number = first_block; number < block_count; number++)
        if (blocks[number].entry) publish(&blocks[number]);
}

/* jcollect gets the address's page and its neighbours. A file may end before its mapping does. */
static void translate(uint64_t address, CopyKind copy) {
    const Mapping *mapping = mapping_at(address);
    const uint64_t page = address & -PAGE_BYTES;
    if (!host_is_readable(page, 1)) depart(NOT_CODE);
    if (!block_count) new_block();
    const uint64_t start = page > mapping->start && host_is_readable(page - PAGE_BYTES, 1) ? page - PAGE_BYTES : page;
    const uint64_t end = page + (page + PAGE_BYTES < mapping->end && host_is_readable(page + PAGE_BYTES, 1) ? 2 : 1) * PAGE_BYTES;
    UnitRequest *request = (UnitRequest *)letter;
    const uint64_t head[] = {address, start, end - start, copy == TRACING, model.follows_calls || model.explains, model.explains,
                             mapping->can_change, (uint64_t)pad_table(copy), (uint64_t)code_area.start + code_area.used, block_count,
                             exit_area.used / sizeof(Exit), list_allocators(start, end, request->allocators)};
    memcpy(request, head, sizeof head);
    memcpy(request->code, (const void *)start, end - start);
    for (uint64_t at = start; at < end; at += PAGE_BYTES)
        memcpy(request->is_known + (at - start) / 8, page_of(at)->starts[copy], PAGE_BYTES / 8);
    ask(TRANSLATE);
    install(address, mapping, copy);
}

Block *block_at(Task *task, uint64_t address, CopyKind copy) {
    Block *block = find(address, copy);
    if (block) return block;
    lock(task);
    if (departure) go_native(task);
    if (!find(address, copy)) translate(address, copy);
    return find(address, copy);
}

void follow_link(Task *task, uint32_t link, CopyKind copy) {
    const Exit *exit = (const Exit *)exit_area.start + link;
    task->slots.target = exit->target;
    if (exit->copy != copy || departure) return;
    lock(task);
    point_jump(cache + exit->site, entry_of(block_at(task, exit->target, copy)));
}

void add_pad(Task *task, Block *block) {
    if (block->pad_site) return;
    lock(task);
    if (block->pad_site || block->is_discarded || departure) return;
    uint8_t **first = &pad_table(block->copy)[block->address % PAD_TABLE_ENTRIES], *pad = extend(&pad_area, PAD_BYTES);
    block->pad_site = write_pad(pad, block->address, *first) - cache;
    point_jump(cache + block->pad_site, entry_of(block));
    __atomic_store_n(first, pad, __ATOMIC_RELEASE);
}

/* All versions of a block share one forwarder, so that code which changes often grows no chain. Its jump
 * is to a successor or to its stub, and either way the program is at the block's start. */
void discard_block(Block *block) {
    if (block->is_discarded) return;
    if (!block->forwarder) {
        const Mark marks[] = {{.spilled = {NO_REGISTER, NO_REGISTER, NO_REGISTER}}, {.offset = JUMP_BYTES, .flags = ENTERS_RUNTIME}};
        uint8_t *stub = add_unit(block->address, STUB_BYTES, marks, 2);
        const uint32_t reason = LINK << REASON_SHIFT | exit_area.used / sizeof(Exit);
        *(Exit *)extend(&exit_area, sizeof(Exit)) = (Exit){block->address, write_stub(stub, reason) - cache, block->copy};
        block->forwarder = stub - cache;
    }
    block->is_discarded = true;
    set_bit(page_of(block->address)->starts[block->copy], block->address, false);
    point_jump(cache + block->forwarder + 1, cache + block->forwarder + JUMP_BYTES);
    overwrite_with_jump(cache + block->entry, cache + block->forwarder);
}

/* A block of the page before stays unless it reaches into the range. */
static void discard_in_page(CodePage *page, uint64_t start) {
    for (uint32_t *place = &page->first_block; *place;) {
        Block *block = &blocks[*place];
        if (block->address + greatest(1, block->bytes) > start) discard_block(block);
        if (block->is_discarded)
            *place = block->next_of_page;
        else
            place = &block->next_of_page;
    }
}

void discard_code(uint64_t start, uint64_t bytes) {
    const uint64_t first = start / PAGE_BYTES - 1, count = (bytes + PAGE_BYTES - 1) / PAGE_BYTES + 1;
    if (count > pages.count) {
        FOR_EACH(CodePage, page, &pages)
            if (page->link.key[0] - first < count) discard_in_page(page, start);
        return;
    }
    for (uint64_t i = 0; i < count; i++) {
        CodePage *page = table_find(&pages, first + i, 0, 0);
        if (page) discard_in_page(page, start);
    }
}

bool recover(Task *task, Context *context) {
    const uint64_t offset = context_pc(context) - (uint64_t)cache;
    if (offset < PADS_AT + PAD_BYTES || offset >= CODE_AT + code_area.used) return false;
    task->cut = (Mark){0};
    if (offset < CODE_AT) {
        restore_after_lookup(context, &task->slots);
        return true;
    }
    const Unit *unit = (const Unit *)unit_area.start;
    for (uint32_t count = __atomic_load_n(&unit_count, __ATOMIC_ACQUIRE); count > 1; count -= count / 2)
        if (unit[count / 2].offset <= offset) unit += count / 2;
    const Mark *mark = unit->marks;
    while (mark + 1 < unit->marks + unit->mark_count && mark[1].offset <= offset - unit->offset) mark++;
    if (mark->flags & ENTERS_RUNTIME) return false;
    for (unsigned slot = SPILLS; slot-- > 0;)
        if (mark->spilled[slot] != NO_REGISTER) restore_register(context, mark->spilled[slot], task->slots.spill[slot]);
    if (mark->flags & HAS_PUSHED) undo_push(context);
    if (!(mark->flags & AT_TARGET)) task->slots.target = unit->address + mark->address;
    task->cut = *mark;
    task->cut_block = unit->first_block + mark->block;
    return true;
}

void note_measured_code(void) {
    for (Block *block = blocks + 1; block < blocks + block_count; block++) {
        if (block->copy != TRACING || block->is_measured || !block->code) continue;
        const Fidelity best = model_best_fidelity(block->code);
        if (best > WARMS || (best == WARMS && block->is_played)) continue;
        block->is_played = true;
        block->is_measured = best < WARMS;
        CodePage *page = page_of(block->address);
        for (uint64_t at = block->address; at < block->address + block->bytes; at++) {
            if (at % PAGE_BYTES == 0) page = page_of(at);
            set_bit(page->is_played, at, true);
            if (block->is_measured) set_bit(page->is_measured, at, true);
        }
    }
}

void recall_windows(Block *block) {
    const CodePage *page = page_of(block->address);
    const unsigned byte = block->address % PAGE_BYTES / 8, bit = block->address % 8;
    block->is_measured = page->is_measured[byte] >> bit & 1;
    block->is_played |= page->is_played[byte] >> bit & 1;
}
