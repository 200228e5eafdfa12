/* Runs each routine of sequences.bin, which RandomCode.java writes, from a state that is given by its
 * number, and prints a hash of the registers, flags and memory that it leaves. An instruction that faults
 * is passed over, and its place and registers are hashed too. A timer keeps interrupting.
 *
 * Usage: sequences [writable] */
#define _GNU_SOURCE
#include <cpuid.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

/* The file has the code, then for each of its bytes the length of the instruction that starts there. */
enum { ROUTINES = 256, ROUTINE_BYTES = 1024, CODE_BYTES = ROUTINES * ROUTINE_BYTES, DATA_BYTES = 1 << 14, REPEATS = 20 };

#define CODE ((uint8_t *)0x200000000)
#define DATA (CODE + 2 * CODE_BYTES)

/* Routines keep R15 for the middle of the data, and leave the stack pointer as they found it. */
static struct {
    uint64_t flags, registers[14];
    uint8_t extended[2688] __attribute__((aligned(64)));
} state __attribute__((used));

static uint64_t hash;

static void mix(const void *bytes, size_t count) {
    for (size_t i = 0; i < count / 8; i++) hash = (hash ^ hash >> 29 ^ ((const uint64_t *)bytes)[i]) * 0x9e3779b97f4a7c15;
}

static void fill(void *bytes, size_t count) {
    for (size_t i = 0; i < count / 8; i++) mix(&i, 8), ((uint64_t *)bytes)[i] = hash;
}

/* Where XSAVE keeps the masks and the wider and further vectors. Without AVX-512 they have no bytes. */
static struct { unsigned bytes, start; } wide[3];

void run(const uint8_t *routine, uint8_t *middle);
#define EACH(instruction) ".set at, 8\n.irp r, rax,rcx,rdx,rbx,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14\n" instruction "\n.set at, at + 8\n.endr\n"
#define STATE(instruction) "mov $0xe7, %eax; xor %edx, %edx; " instruction " state+128(%rip)\n"
__asm__("run: push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; push %rdi; mov %rsi, %r15\n"
        STATE("xrstor") EACH("mov state+at(%rip), %\\r") "push state(%rip); popf; call *(%rsp); pushf; pop state(%rip); cld\n"
        EACH("mov %\\r, state+at(%rip)") STATE("xsave")
        "fninit; pop %rdi; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret");

static void pass_over(int number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const uint64_t facts[] = {number, (uint64_t)info->si_addr, registers[REG_RIP]};
    mix(facts, sizeof facts);
    mix(registers, REG_RSP * sizeof *registers);
    registers[REG_RIP] += ((uint8_t *)registers[REG_RIP])[CODE_BYTES];
    registers[REG_EFL] &= ~0x8d5;
}

static void do_nothing(int number) { (void)number; }

int main(int count, char **arguments) {
    (void)arguments;
    const int fixed = MAP_PRIVATE | MAP_FIXED;
    mmap(CODE, 2 * CODE_BYTES, PROT_READ | PROT_EXEC | (count > 1 ? PROT_WRITE : 0), fixed, open("sequences.bin", O_RDONLY), 0);
    mmap(DATA, DATA_BYTES, PROT_READ | PROT_WRITE, fixed | MAP_ANONYMOUS, -1, 0);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (int i = 0; i < 4; i++) sigaction(faults[i], &(struct sigaction){.sa_sigaction = pass_over, .sa_flags = SA_SIGINFO}, NULL);
    for (unsigned i = 0, unused; i < 3 && __builtin_cpu_supports("avx512f"); i++) __cpuid_count(13, 5 + i, wide[i].bytes, wide[i].start, unused, unused);
    signal(SIGALRM, do_nothing);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (int routine = 0; routine < ROUTINES; routine++) {
        hash = routine + 1;
        fill(DATA, DATA_BYTES);
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            memset(&state, 0, sizeof state);
            fill(&state, sizeof state.flags + sizeof state.registers);
            state.flags &= 0x8d5;
            *(uint32_t *)(state.extended + 24) = 0x1f80;
            fill(state.extended + 160, 256), fill(state.extended + 576, 256);
            for (int i = 0; i < 3; i++) fill(state.extended + wide[i].start, wide[i].bytes);
            state.extended[512] = wide[0].bytes ? 0xe6 : 6;
            run(CODE + routine * ROUTINE_BYTES, DATA + DATA_BYTES / 2);
            mix(&state, sizeof state.flags + sizeof state.registers);
            mix(state.extended, 8), mix(state.extended + 24, 8), mix(state.extended + 160, 256), mix(state.extended + 576, 256);
            for (int i = 0; i < 3; i++) mix(state.extended + wide[i].start, wide[i].bytes);
        }
        mix(DATA, DATA_BYTES);
        printf("%d %016lx\n", routine, hash);
    }
}
