/* A front end of the cache model for tests. It plays commands from standard input, and writes the
 * model's log to standard output. Each command is a letter and four numbers:
 *
 *   l LEVEL SETS WAYS LINE_SHIFT   a level; these come first
 *   x 0 0 0 0                      explain misses
 *   r THREAD PLACE ADDRESS BYTES   a load by the instruction at that place; w is a store */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "host.h"
#include "model.h"

enum { THREADS = 128, PLACES = 16, MAX_BYTES = 256, TURN_BLOCKS = 1000 };

static Thread *threads[THREADS], *running;
static uint64_t trace[MAX_TRACE_WORDS], *trace_end = trace;

void *host_allocate(size_t bytes) { return calloc(1, bytes); }
void host_free(void *memory) { free(memory); }
void *host_allocate_pages(size_t bytes) { return calloc(1, bytes); }
void host_free_pages(void *memory, size_t bytes) { (void)bytes, free(memory); }
void host_prefer_huge_pages(void *memory, size_t bytes) { (void)memory, (void)bytes; }
void host_fail(const char *reason) { fputs(reason, stderr), exit(1); }
void host_write_log(const void *records, size_t bytes) { fwrite(records, 1, bytes, stdout); }
bool host_is_readable(uint64_t address, size_t bytes) { return (void)address, (void)bytes, false; }
uint64_t host_thread_id(void) { return 0; }
uint64_t host_now_nanos(void) { return 0; }

static void play(void) {
    if (running) model_play(running, trace, trace_end);
    trace_end = trace;
}

static void switch_to(uint64_t number) {
    static uint64_t blocks_done, begun;
    if (!running) model_begin_log(1, "replay");
    while (begun <= number) threads[begun++] = model_begin_thread(NULL);
    play();
    model_resume(running = threads[number], blocks_done += TURN_BLOCKS);
}

static const Segment *segment_of(uint64_t place, uint64_t bytes, bool writes) {
    static const Segment *segments[PLACES][MAX_BYTES][2];
    const Segment **segment = &segments[place][bytes - 1][writes];
    if (*segment) return *segment;
    Instruction instruction = {.address = 4096 + 4 * place, .file_offset = place, .module = model_module("", 0, 0), .length = 4};
    return *segment = model_add_code(&instruction, 1, &(Access){.last_byte = bytes - 1, .writes = writes}, 1);
}

int main(void) {
    char letter;
    uint64_t a, b, c, d;
    while (scanf(" %c %" SCNu64 " %" SCNu64 " %" SCNu64 " %" SCNu64, &letter, &a, &b, &c, &d) == 5) {
        if (letter == 'l') {
            model.geometry[a] = (Geometry){b, c, d};
        } else if (letter == 'x') {
            model.explains = true;
        } else {
            if (!running || running != threads[a]) switch_to(a);
            if (trace_end == trace + MAX_TRACE_WORDS) play();
            *trace_end++ = (uintptr_t)segment_of(b, d, letter == 'w');
            *trace_end++ = c;
        }
    }
    play();
    model_finish();
    return 0;
}
