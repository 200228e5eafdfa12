#include "probe.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

long system_call(long number, long a, long b, long c, long d, long e, long f) {
#ifdef __x86_64__
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c,
                     x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
#endif
}

void *new_memory(size_t bytes) {
    long address = system_call(SYS_mmap, 0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return address < 0 ? NULL : (void *)address;
}

void free_memory(void *memory, size_t bytes) {
    if (memory) system_call(SYS_munmap, (long)memory, bytes, 0, 0, 0, 0);
}

void sleep_for(long nanos) {
    struct timespec length = {0, nanos};
    system_call(SYS_nanosleep, (long)&length, 0, 0, 0, 0, 0);
}

uint64_t block_signals(void) {
    uint64_t faults = 1U << (SIGSEGV - 1) | 1U << (SIGBUS - 1) | 1U << (SIGSYS - 1) | 1U << (SIGTRAP - 1);
    uint64_t all = ~faults, former = 0; /* A fault that is blocked kills, whatever its handler. */
    system_call(SYS_rt_sigprocmask, SIG_BLOCK, (long)&all, (long)&former, sizeof all, 0, 0);
    return former;
}

void restore_signals(uint64_t mask) { system_call(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask, 0, 0); }

char *append_text(char *at, const char *text) {
    while ((*at = *text++)) at++;
    return at;
}

char *append_hex(char *at, uint64_t number) {
    *at++ = '-';
    int shift = 60;
    while (shift && !(number >> shift)) shift -= 4;
    for (; shift >= 0; shift -= 4) *at++ = "0123456789abcdef"[number >> shift & 15];
    *at = '\0';
    return at;
}
