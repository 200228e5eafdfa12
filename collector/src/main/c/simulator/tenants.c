/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * A line's shadow has room for its places in one thread's private caches: its tenant's. When another
 * thread takes it over, those places go to the old tenant's stash, if that still holds the line. So
 * a stash stays as small as its caches, however much data the threads share. */
#include "caches.h"

#include "pub_tool_hashtable.h"

enum { IDS = 1 << 16, LEAST_SIZE = 256 };

typedef struct Stashed {
    ULong line;
    Places places;
} Stashed;

/* Which of 64 lines a thread has used, where its id has no bit in their shadows. */
typedef struct Used {
    struct Used *next;
    UWord group;
    ULong lines;
} Used;

static Caches *tenants[IDS];
static VgHashTable *used[IDS];

void begin_tenant(Caches *caches) {
    static UShort latest;
    static Bool wrapped; /* from then on, a bit may be an earlier thread's */
    do latest++;
    while (!latest || tenants[latest]);
    tenants[caches->id = latest] = caches;
    wrapped |= latest == IDS - 1;
    if (latest >= 64 || wrapped) used[latest] = VG_(HT_construct)("jcollect.used");
}

void end_tenant(Caches *caches) {
    tenants[caches->id] = NULL;
    if (used[caches->id]) VG_(HT_destruct)(used[caches->id], VG_(free));
    used[caches->id] = NULL;
    if (caches->stash) VG_(free)(caches->stash);
}

static Bool holds(const Caches *caches, const Places *places, ULong line) {
    return caches->entries[places->entry].line == line ||
           (geometry[L2].sets && (caches->middle_ideal.ring[places->in_ring] == line ||
                                  caches->middle.stays[stay_of(L2, set_of(L2, line), places->way)].line == line));
}

/* Where it is, or would go. */
static Stashed *find(const Caches *caches, ULong line) {
    for (ULong place = mixed(line) >> 32;; place++) {
        Stashed *stashed = &caches->stash[place & (caches->stash_size - 1)];
        if (stashed->line == line || !stashed->line) return stashed;
    }
}

static void sweep(Caches *caches) {
    Stashed *old = caches->stash;
    caches->stashed = 0;
    for (ULong i = 0; i < caches->stash_size; i++)
        if (old[i].line && holds(caches, &old[i].places, old[i].line)) old[caches->stashed++] = old[i];
    for (caches->stash_size = LEAST_SIZE; caches->stash_size < 4 * caches->stashed;) caches->stash_size *= 2;
    caches->stash = VG_(calloc)("jcollect.stash", caches->stash_size, sizeof *old);
    for (ULong i = 0; i < caches->stashed; i++) *find(caches, old[i].line) = old[i];
    if (old) VG_(free)(old);
}

static void note_use(UShort id, Sharing *sharing, ULong line) {
    if (!used[id]) {
        sharing->users |= id < 64 ? 1ULL << id : 0;
        return;
    }
    Used *group = VG_(HT_lookup)(used[id], line / 64);
    if (!group) {
        group = VG_(calloc)("jcollect.used", 1, sizeof *group);
        group->group = line / 64;
        VG_(HT_add_node)(used[id], group);
    }
    group->lines |= 1ULL << line % 64;
}

static Bool has_used(UShort id, const Sharing *sharing, ULong line) {
    if (!used[id]) return sharing->users >> id & 1;
    const Used *group = VG_(HT_lookup)(used[id], line / 64);
    return group && group->lines >> line % 64 & 1;
}

Bool take_over(Caches *caches, Page *page, ULong line) {
    Line *shadow = &page->lines[line & (lines_in_page() - 1)];
    Caches *old = tenants[shadow->tenant];
    if (old && holds(old, &shadow->places, line)) {
        if (2 * old->stashed >= old->stash_size) sweep(old);
        Stashed *stashed = find(old, line);
        old->stashed += !stashed->line;
        *stashed = (Stashed){line, shadow->places};
    }
    Sharing *sharing = sharing_of(page, line);
    note_use(shadow->tenant, sharing, line);
    shadow->tenant = caches->id;
    Bool known = has_used(caches->id, sharing, line);
    shadow->places = known && caches->stash ? find(caches, line)->places : (Places){0};
    return known;
}

/* Of a line that the thread's caches hold. */
Places *places_of(Caches *caches, ULong line) {
    Line *shadow = &page_at(line << geometry[L1D].line_shift)->lines[line & (lines_in_page() - 1)];
    return shadow->tenant == caches->id ? &shadow->places : &find(caches, line)->places;
}
