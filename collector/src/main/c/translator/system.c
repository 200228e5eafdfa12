/* Memory, the lock, and what the model needs (host.h), made of system calls alone. */
#include "runtime.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/mman.h>
#include <string.h>
#include <time.h>

enum { GRAIN = 16, LARGEST_SMALL = 1 << 15, SMALL_ARENA_BYTES = 1 << 20, AREA_STEP = 1 << 18, HUGE_PAGE_BYTES = 1 << 21 };
enum { FIXED_NOREPLACE = 0x100000, MOST_TRIES = 1 << 16, SPINS = 200, SPINS_WHILE_COUNTING = 50000 };

/* These stand in for the C library's, here alone. The compiler must not see loops that it knows. */
__asm__(".hidden memcpy, memmove, memset, strlen, strcmp, strrchr, strstr");
#define OPAQUE(pointer) __asm__("" : "+r"(pointer))

void *memcpy(void *into, const void *from, size_t bytes) {
    void *at = into;
    __asm__ volatile("rep movsb" : "+D"(at), "+S"(from), "+c"(bytes) : : "memory");
    return into;
}

void *memmove(void *into, const void *from, size_t bytes) {
    if ((uintptr_t)into - (uintptr_t)from >= bytes) return memcpy(into, from, bytes);
    for (char *at = into; bytes--; at[bytes] = ((const char *)from)[bytes]) OPAQUE(at);
    return into;
}

void *memset(void *into, int byte, size_t bytes) {
    void *at = into;
    __asm__ volatile("rep stosb" : "+D"(at), "+c"(bytes) : "a"(byte) : "memory");
    return into;
}

size_t strlen(const char *text) {
    const char *end = text;
    for (; *end; end++) OPAQUE(end);
    return end - text;
}

int strcmp(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return (unsigned char)*a - (unsigned char)*b;
}

char *strrchr(const char *text, int wanted) {
    const char *found = NULL;
    for (; *text; text++) found = *text == wanted ? text : found;
    return (char *)found;
}

char *strstr(const char *text, const char *part) {
    for (size_t same = 0; part[same]; same = text[same] == part[same] ? same + 1 : (text++, 0))
        if (!text[same]) return NULL;
    return (char *)text;
}

static uint64_t rounded_up(uint64_t value, uint64_t grain) { return (value + grain - 1) & -grain; }

/* Returns 0, or the error number negated. An old kernel takes the address for a hint. */
static long try_to_map(uint64_t start, uint64_t bytes, bool is_code) {
    const long at = CALL(mmap, start, bytes, PROT_READ | PROT_WRITE | (is_code ? PROT_EXEC : 0),
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | FIXED_NOREPLACE, -1, 0);
    if (at >= 0 && (uint64_t)at != start) CALL(munmap, at, bytes);
    return at < 0 ? at : (uint64_t)at == start ? 0 : -EEXIST;
}

bool map_at(uint64_t start, uint64_t bytes, bool is_code) { return try_to_map(start, bytes, is_code) == 0; }

void *extend(Area *area, uint64_t bytes) {
    const uint64_t needed = rounded_up(area->used + bytes, AREA_STEP);
    if (needed > area->most) depart(TOO_LARGE);
    if (needed > area->mapped && !map_at((uint64_t)area->start + area->mapped, needed - area->mapped, area->is_code)) give_up(NO_MEMORY);
    area->mapped = greatest(area->mapped, needed);
    return area->start + (area->used += bytes) - bytes;
}

void *host_allocate_pages(size_t bytes) {
    static uint64_t next = HEAP_START;
    bytes = rounded_up(bytes ? bytes : 1, PAGE_BYTES);
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        if (bytes >= HUGE_PAGE_BYTES) next = rounded_up(next, HUGE_PAGE_BYTES);
        if (next + bytes > TASKS_START) next = HEAP_START;
        const long result = try_to_map(next, bytes, false);
        if (!result) return (void *)((next += bytes) - bytes);
        if (result != -EEXIST) break;
        next += HUGE_PAGE_BYTES;
    }
    give_up(NO_MEMORY);
}

void host_free_pages(void *memory, size_t bytes) {
    if (memory) CALL(munmap, memory, rounded_up(bytes ? bytes : 1, PAGE_BYTES));
}

void host_prefer_huge_pages(void *memory, size_t bytes) { CALL(madvise, memory, bytes, MADV_HUGEPAGE); }

typedef struct Header {
    uint64_t bytes;
    struct Header *next_free;
} Header;

static Header *free_lists[LARGEST_SMALL / GRAIN + 1];

void *host_allocate(size_t bytes) {
    static uint8_t *next, *end;
    bytes = rounded_up(bytes + sizeof(Header), GRAIN);
    Header *header = bytes > LARGEST_SMALL ? host_allocate_pages(bytes) : free_lists[bytes / GRAIN];
    if (header && bytes <= LARGEST_SMALL) {
        free_lists[bytes / GRAIN] = header->next_free;
        memset(header, 0, bytes);
    } else if (!header) {
        if ((size_t)(end - next) < bytes) end = (next = host_allocate_pages(SMALL_ARENA_BYTES)) + SMALL_ARENA_BYTES;
        header = (Header *)((next += bytes) - bytes);
    }
    header->bytes = bytes;
    return header + 1;
}

void host_free(void *memory) {
    if (!memory) return;
    Header *header = (Header *)memory - 1;
    if (header->bytes > LARGEST_SMALL) {
        host_free_pages(header, header->bytes);
        return;
    }
    header->next_free = free_lists[header->bytes / GRAIN];
    free_lists[header->bytes / GRAIN] = header;
}

void host_fail(const char *reason) { (void)reason, give_up(TOO_LARGE); }

/* The kernel reads a set of signals before it finds that there is no such way to use it. */
static bool can_read(uint64_t address) { return address && CALL(rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) == -EINVAL; }

/* Of a large range it asks only whether it is mapped, which touches none of it. */
bool host_is_readable(uint64_t address, size_t bytes) {
    if (bytes > PAGE_BYTES) return CALL(msync, address & -PAGE_BYTES, bytes + address % PAGE_BYTES, MS_ASYNC) == 0;
    const uint64_t last = (address + bytes - 1) & -sizeof(uint64_t);
    return can_read(address & -sizeof(uint64_t)) && (last / PAGE_BYTES == address / PAGE_BYTES || can_read(last));
}

bool copy_from_program(void *into, uint64_t address, size_t bytes) {
    return host_is_readable(address, bytes) && memcpy(into, (const void *)address, bytes);
}

uint64_t nanos_by(int clock) {
    struct timespec time = {0};
    CALL(clock_gettime, clock, &time);
    return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

uint64_t host_now_nanos(void) { return nanos_by(CLOCK_MONOTONIC); }

/* probe/clock.c reads it. Twice the time that the clock has stood still; or, while it does, one more than
 * twice the time that it shows. */
__attribute__((visibility("default"))) volatile uint64_t jcollect_simulator_clock;

bool hides_own_time;

static unsigned stops;

void stop_clock(void) {
    if (hides_own_time && !stops++) jcollect_simulator_clock = 2 * host_now_nanos() - jcollect_simulator_clock + 1;
}

void restart_clock(void) {
    if (!hides_own_time || --stops) return;
    jcollect_simulator_clock = 2 * host_now_nanos() - (jcollect_simulator_clock - 1);
    post_own_time(jcollect_simulator_clock / 2);
}

/* Threads get the lock in the order in which they came, or one that traces would keep it for ever. */
static Task *volatile holder, *volatile last_waiting;

/* It is held for long only while traces are played. */
void lock(Task *task) {
    if (holder == task) return;
    task->next_waiting = NULL;
    task->waits = true;
    Task *before = __atomic_exchange_n(&last_waiting, task, __ATOMIC_ACQ_REL);
    if (before) __atomic_store_n(&before->next_waiting, task, __ATOMIC_RELEASE);
    for (unsigned spins = 0; before && __atomic_load_n(&task->waits, __ATOMIC_ACQUIRE); spins++)
        if (spins > (copy_due() == COUNTING ? SPINS_WHILE_COUNTING : SPINS)) CALL(futex, &task->waits, FUTEX_WAIT_PRIVATE, true);
    holder = task;
}

void unlock(Task *task) {
    if (holder != task) return;
    while (stops) restart_clock(); /* it is leaving in the midst of some work */
    holder = NULL;
    Task *last = task;
    if (__atomic_compare_exchange_n(&last_waiting, &last, NULL, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) return;
    while (!task->next_waiting) CALL(sched_yield);
    Task *next = task->next_waiting;
    __atomic_store_n(&next->waits, false, __ATOMIC_RELEASE);
    CALL(futex, &next->waits, FUTEX_WAKE_PRIVATE, 1);
}

/* In a fork's child, where those that were waiting are gone. */
void keep_lock_alone(Task *task) {
    holder = last_waiting = task;
    task->next_waiting = NULL;
}
