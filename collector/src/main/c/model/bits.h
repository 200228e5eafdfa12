/* Small arithmetic that the model's files share. */
#ifndef BITS_H
#define BITS_H

#include <stdbool.h>
#include <stdint.h>

#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))

static inline uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t greatest(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* Fibonacci hashing: the high bits of the result are well mixed. */
static inline uint64_t mixed(uint64_t value) { return value * 0x9e3779b97f4a7c15ULL; }

/* One build serves every node of a cluster, so x86's instruction is looked for at run time. */
extern bool has_popcount;

static inline unsigned bits_in(uint64_t word) {
#ifdef __x86_64__
    if (USUALLY(has_popcount)) {
        __asm__ volatile("popcnt %0, %0" : "+r"(word) : : "cc");
        return word;
    }
#endif
    word -= word >> 1 & 0x5555555555555555ULL;
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL);
    return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fULL) * 0x0101010101010101ULL >> 56;
}

#endif
