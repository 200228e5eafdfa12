/* A library that came by dlopen has its own dependencies, which RTLD_NEXT does not see; and two
 * such libraries may each bring a runtime. So names are looked up on behalf of their user. */
#include "totals.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A segment of code. These are never freed, and the list only grows at its head. */
typedef struct Module {
    struct Module *next;
    Word start, size;
    uint64_t closings; /* it was still there after this many */
    bool is_prepared;
    void *imports[MAX_IMPORTS];
    char name[]; /* the loader's; empty for the program */
} Module;

void *global_imports[MAX_IMPORTS];
PER_THREAD const void *likely_user;
static Module *modules;
static uint64_t closings;

/* Afterwards, an address may be another library's. */
EXPORTED int dlclose(void *handle) {
    static int (*next)(void *);
    if (!LOAD(next)) STORE(next, (int (*)(void *))dlsym(RTLD_NEXT, "dlclose"));
    int result = next(handle);
    __atomic_add_fetch(&closings, 1, __ATOMIC_RELEASE);
    return result;
}

static Module *module_for(const char *name, Word start, const ElfW(Phdr) *segment) {
    for (Module *old = LOAD(modules); old; old = old->next)
        if (old->start == start && old->size == segment->p_memsz && strcmp(old->name, name) == 0) return old;
    Module *module = calloc(1, sizeof *module + strlen(name) + 1);
    if (!module) return NULL;
    module->start = start;
    module->size = segment->p_memsz;
    strcpy(module->name, name);
    module->next = LOAD(modules);
    while (!__atomic_compare_exchange_n(&modules, &module->next, module, false, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE)) {}
    return module;
}

/* Takes an address, or 0 for all; a module that holds it ends the search. */
static int note_module(struct dl_phdr_info *object, size_t size, void *address) {
    (void)size;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        Word start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
        if (address && (Word)address - start >= segment->p_memsz) continue;
        Module *module = module_for(object->dlpi_name, start, segment);
        if (module) STORE(module->closings, LOAD(closings) + 1);
        if (address) return 1;
    }
    return 0;
}

static bool is_loaded(const Module *module) { return LOAD(module->closings) == LOAD(closings) + 1; }

static Module *module_of(const void *address) {
    static PER_THREAD Module *recent;
    if (recent && (Word)address - recent->start < recent->size && is_loaded(recent)) return recent;
    for (int tries = 0; address && tries < 3; tries++) {
        for (Module *module = LOAD(modules); module; module = module->next)
            if ((Word)address - module->start < module->size && is_loaded(module)) return recent = module;
        if (!dl_iterate_phdr(note_module, (void *)address)) break;
    }
    return NULL;
}

bool is_ours(const void *address) {
    static const Module *known;
    const Module *own = LOAD(known);
    if (!own) STORE(known, own = module_of((void *)is_ours));
    return own && (Word)address - own->start < own->size;
}

const char *module_path(const void *address) {
    const Module *module = module_of(address);
    return module ? module->name : "";
}

uint64_t place_of(Totals *totals, const void *address) {
    enum { WAYS = 4 };
    __typeof__(&totals->places[0]) set = &totals->places[scatter((Word)address) % (KNOWN_PLACES / WAYS) * WAYS];
    uint64_t closed = LOAD(closings);
    for (int way = 0; way < WAYS; way++)
        if (set[way].address == (Word)address && set[way].closings == closed) return set[way].place;
    memmove(set + 1, set, (WAYS - 1) * sizeof *set);
    set->address = (Word)address;
    set->closings = closed;
    return set->place = place_at(address);
}

/* libgomp has two versions of its lock routines, and older C libraries would give the older. */
static void *look_up(void *handle, int id) {
    const char *name = IMPORTS[id];
    void *found = strncmp(name, "omp_set_", 8) == 0 ? dlvsym(handle, name, "OMP_3.0") : NULL;
    if (!found) found = dlsym(handle, name);
    if (!found) dlerror();
    return is_ours(found) ? NULL : found;
}

static void *import_of(Module *module, int id) {
    if (!module || !*module->name) return NULL;
    if (!LOAD(module->imports[id])) {
        void *handle = dlopen(module->name, RTLD_LAZY | RTLD_NOLOAD);
        void *found = handle ? look_up(handle, id) : NULL;
        /* What we go on calling must stay where it is. */
        if (found && *module_path(found)) dlopen(module_path(found), RTLD_LAZY | RTLD_NOLOAD);
        int (*let_go)(void *) = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
        if (handle) let_go(handle);
        STORE(module->imports[id], found ? found : ABSENT);
    }
    return module->imports[id] == ABSENT ? NULL : module->imports[id];
}

static void *global_import(int id) {
    if (!LOAD(global_imports[id])) {
        void *found = look_up(RTLD_NEXT, id);
        STORE(global_imports[id], found ? found : ABSENT);
    }
    return global_imports[id] == ABSENT ? NULL : global_imports[id];
}

void *find_import(int id, const void *user) {
    int error = errno;
    void *found = global_import(id);
    if (!found && !is_ours(user)) found = import_of(module_of(user), id);
    if (!found) found = import_of(module_of(likely_user), id);
    if (!found) found = look_up(RTLD_NEXT, id);
    if (!found) dl_iterate_phdr(note_module, NULL);
    for (Module *module = LOAD(modules); module && !found; module = module->next)
        if (is_loaded(module)) found = import_of(module, id);
    errno = error;
    return found;
}

void prepare_imports(int count, const void *user) {
    Module *module = module_of(user);
    if (!module || LOAD(module->is_prepared)) return;
    int error = errno;
    for (int id = 0; id < count; id++)
        if (!global_import(id)) import_of(module, id);
    STORE(module->is_prepared, true);
    errno = error;
}

/* As the loader would have ended it. */
void die_without(int id) {
    dprintf(STDERR_FILENO, "jcollect: the program called %s, which none of its libraries has\n", IMPORTS[id]);
    _exit(127);
}
