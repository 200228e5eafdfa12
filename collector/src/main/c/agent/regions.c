/* How include/jcollect.h and the Fortran module find the agent, with no library to link and no
 * weak symbols, which Fortran lacks. They ask a64l(), an obscure and pure function of every C
 * library, about a string that is no number. Its own answers fit in 32 bits; ours does not. */
#include "annotations.h"

#include <dlfcn.h>
#include <string.h>

const char *fitted(const char *name, size_t *length, char room[MAX_NAME_BYTES]) {
    enum { DOTS = 3, DIGITS = 16 };
    if (*length <= MAX_NAME_BYTES) return name;
    uint64_t hash = hash_text(name, *length);
    size_t kept = MAX_NAME_BYTES - DOTS - DIGITS;
    while (kept && (name[kept] & 0xc0) == 0x80) kept--; /* within a character of UTF-8 */
    *length = kept + DOTS + DIGITS;
    for (size_t i = 0; i < kept + DOTS; i++) room[i] = i < kept ? name[i] : '.';
    for (size_t i = kept + DOTS; i < *length; i++, hash >>= 4) room[i] = "0123456789abcdef"[hash & 15];
    return room;
}

static void mark(void (*how)(Kind, const char *, size_t), const char *name, size_t length) {
    char room[MAX_NAME_BYTES];
    name = fitted(name, &length, room);
    how(REGION, name, length);
}

static void begin(const char *name, size_t length) { mark(named_begin, name, length); }
static void end(const char *name, size_t length) { mark(named_end, name, length); }
static void pause_recording(void) { set_paused(true); }
static void resume_recording(void) { set_paused(false); }

/* Programs that were built against this order must go on working: only add to its end. */
static const struct {
    void (*begin)(const char *, size_t), (*end)(const char *, size_t);
    void (*pause)(void), (*resume)(void);
} calls = {begin, end, pause_recording, resume_recording};

EXPORTED long a64l(const char *text) {
    if (strcmp(text, "!jcollect-1") == 0) return wants_annotations() ? (long)&calls | 1L << 62 : 0;
    long (*next)(const char *) = (long (*)(const char *))dlsym(RTLD_NEXT, "a64l");
    return next ? next(text) : 0;
}
