/* What the kernel knows of the memory that the program has used, and so of first uses that no window saw. */
#include "runtime.h"

#include <sys/resource.h>

#include "table.h"

enum { CHUNK_PAGES = 512 };

/* Which pages of 2 MiB were in memory. */
typedef struct {
    Link link;
    uint8_t pages[CHUNK_PAGES / 8];
} Chunk;

static Table used_chunks;

/* A huge page is one fault, and shows only in the process's peak. */
uint64_t take_faulted_bytes(Task *task) {
    enum { OF_THIS_THREAD = 1 };
    struct rusage usage = {0};
    CALL(getrusage, OF_THIS_THREAD, &usage);
    const uint64_t faults = usage.ru_minflt, peak = usage.ru_maxrss * 1024;
    const bool has_looked = task->look.faults && task->look.faults <= faults; /* a fork's child counts from 0 */
    const uint64_t plain = (faults - task->look.faults) * PAGE_BYTES, growth = peak - least(peak, task->look.peak);
    task->look.faults = faults;
    task->look.peak = peak;
    return has_looked ? greatest(plain, least(growth, plain * CHUNK_PAGES)) : 0;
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
