/* A tree of regions, chunks and pages. A part that does not exist yet has its one object in its
 * parent, so that memory which is only reserved costs next to nothing. A heap block's first grain is
 * marked, and the block ends at the next mark or other object: no table of blocks is needed. */
#include "shadow.h"

#include "host.h"

enum { CHUNK_SHIFT = 21, REGION_SHIFT = 34, ADDRESS_BITS = 48, HEAP_GRAIN_SHIFT = 3 };
enum { PAGES = 1 << (CHUNK_SHIFT - SHADOW_SHIFT), CHUNKS = 1 << (REGION_SHIFT - CHUNK_SHIFT) };
enum { REGIONS = 1 << (ADDRESS_BITS - REGION_SHIFT), ARENA_WORDS = 1 << 21 };

typedef struct {
    Page *pages[PAGES];
    uint16_t objects[PAGES];
} Chunk;

typedef struct {
    Chunk *chunks[CHUNKS];
    uint16_t objects[CHUNKS];
} Region;

Page *newest_page, *recent_pages[RECENT_PAGES];
uint64_t page_count;

static Region *regions[REGIONS];

static void *take(uint64_t bytes) {
    static uint64_t *next, *end;
    uint64_t words = (bytes + 31) / 32 * 4;
    if (!next || next + words > end) {
        end = (next = host_allocate_pages(ARENA_WORDS * sizeof *next)) + ARENA_WORDS;
        host_prefer_huge_pages(next, ARENA_WORDS * sizeof *next);
    }
    return (next += words) - words;
}

static unsigned chunk_index(uint64_t address) { return (address >> CHUNK_SHIFT) % CHUNKS; }
static unsigned page_index(uint64_t address) { return (address >> SHADOW_SHIFT) % PAGES; }

static void fill(uint16_t *objects, unsigned count, unsigned object) {
    for (unsigned i = 0; i < count; i++) objects[i] = object;
}

static inline Region *region_at(uint64_t address) {
    Region **region = &regions[(address >> REGION_SHIFT) % REGIONS];
    if (RARELY(!*region)) *region = take(sizeof(Region));
    return *region;
}

static inline Chunk *chunk_at(uint64_t address) {
    Region *region = region_at(address);
    Chunk **chunk = &region->chunks[chunk_index(address)];
    if (RARELY(!*chunk)) {
        *chunk = take(sizeof(Chunk));
        fill((*chunk)->objects, PAGES, region->objects[chunk_index(address)]);
    }
    return *chunk;
}

Page *find_page(uint64_t address) {
    Chunk *chunk = chunk_at(address);
    Page *page = chunk->pages[page_index(address)];
    if (RARELY(!page)) {
        page = chunk->pages[page_index(address)] = take(sizeof(Page) + lines_in_page() * sizeof(Line));
        page->whole = chunk->objects[page_index(address)];
        page->objects = &page->whole;
        page->shift = SHADOW_SHIFT;
        page->number = address >> SHADOW_SHIFT;
        page->older = newest_page;
        newest_page = page;
        page_count++;
    }
    return recent_pages[(address >> SHADOW_SHIFT) % RECENT_PAGES] = page;
}

void begin_sharing(Page *page) { page->sharing = take(lines_in_page() * sizeof(Sharing)); }

/* The entry that stands for an address, and the logarithm of how many bytes it stands for. */
static uint16_t *entry_at(uint64_t address, unsigned *shift) {
    Region *region = region_at(address);
    Chunk *chunk = region->chunks[chunk_index(address)];
    Page *page = chunk ? chunk->pages[page_index(address)] : NULL;
    *shift = page ? page->shift : chunk ? SHADOW_SHIFT : CHUNK_SHIFT;
    return page    ? &page->objects[address % SHADOW_BYTES >> page->shift]
           : chunk ? &chunk->objects[page_index(address)]
                   : &region->objects[chunk_index(address)];
}

unsigned object_at(uint64_t address) {
    unsigned shift;
    return *entry_at(address, &shift) & (BLOCK_START - 1);
}

static Page *refined(uint64_t address, unsigned shift) {
    Page *page = page_at(address);
    if (page->shift > shift) {
        uint16_t *objects = take((SHADOW_BYTES >> shift) * sizeof(uint16_t));
        for (unsigned i = 0; i < (unsigned)SHADOW_BYTES >> shift; i++)
            objects[i] = page->objects[i << shift >> page->shift] & (BLOCK_START - 1);
        page->objects = objects;
        page->shift = shift;
    }
    return page;
}

void paint(uint64_t start, uint64_t end, unsigned object, unsigned grain_shift) {
    while (start < end) {
        unsigned shift;
        uint16_t *entry = entry_at(start, &shift);
        uint64_t bytes = 1ULL << shift;
        if (shift < SHADOW_SHIFT && shift <= grain_shift) {
            uint64_t stop = least(end, (start | (SHADOW_BYTES - 1)) + 1);
            fill(entry, ((stop - 1) >> shift) - (start >> shift) + 1, object);
            start = stop;
        } else if (start % bytes == 0 && end - start >= bytes) {
            *entry = object;
            start += bytes;
        } else if (shift == CHUNK_SHIFT) {
            chunk_at(start);
        } else {
            refined(start, grain_shift);
        }
    }
}

void paint_block(uint64_t start, uint64_t bytes, unsigned object) {
    Page *first = refined(start, HEAP_GRAIN_SHIFT);
    paint(start, start + bytes, object, HEAP_GRAIN_SHIFT);
    first->objects[start % SHADOW_BYTES >> first->shift] = object | BLOCK_START;
}

void erase_block(uint64_t start) {
    unsigned shift;
    uint16_t *entry = entry_at(start, &shift);
    unsigned object = *entry ^ BLOCK_START;
    if (object == 0 || object >= BLOCK_START) return;
    do {
        *entry++ = 0;
        start = ((start >> shift) + 1) << shift;
        if (start % SHADOW_BYTES == 0) entry = entry_at(start, &shift);
    } while (*entry == object);
}
