/* A program may ask whether it has OpenMP or MPI, by a weak reference or by dlsym. Our names would
 * answer yes, and it would go on to call nothing. So where no other module has a name, the weak
 * references that the loader bound to ours are cleared, and dlsym does not find it.
 *
 * This runs before constructors, the sanitizers' too, so it reads the modules' tables itself. */
#include "totals.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#ifdef __x86_64__
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

typedef struct {
    Word base;
    const ElfW(Sym) *symbols;
    const char *names;
    const uint32_t *gnu_hash, *hash;
    const ElfW(Rela) *relocations;
    size_t relocation_bytes, relative_count;
} Tables;

static Tables tables_of(Word base, const ElfW(Dyn) *entry) {
    Tables tables = {base, NULL, NULL, NULL, NULL, NULL, 0, 0};
    for (; entry && entry->d_tag != DT_NULL; entry++) {
        /* The loader has added the base, unless the section is read-only. */
        const void *at = (const void *)(entry->d_un.d_ptr + (entry->d_un.d_ptr < base ? base : 0));
        if (entry->d_tag == DT_SYMTAB) tables.symbols = at;
        if (entry->d_tag == DT_STRTAB) tables.names = at;
        if (entry->d_tag == DT_GNU_HASH) tables.gnu_hash = at;
        if (entry->d_tag == DT_HASH) tables.hash = at;
        if (entry->d_tag == DT_RELA) tables.relocations = at;
        if (entry->d_tag == DT_RELASZ) tables.relocation_bytes = entry->d_un.d_val;
        if (entry->d_tag == DT_RELACOUNT) tables.relative_count = entry->d_un.d_val;
    }
    return tables;
}

static const ElfW(Phdr) *segment_of(const struct dl_phdr_info *module, uint32_t type) {
    for (int i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == type) return &module->dlpi_phdr[i];
    return NULL;
}

static Tables tables_in(const struct dl_phdr_info *module) {
    const ElfW(Phdr) *dynamic = segment_of(module, PT_DYNAMIC);
    return tables_of(module->dlpi_addr, dynamic ? (const ElfW(Dyn) *)(module->dlpi_addr + dynamic->p_vaddr) : NULL);
}

static bool is_same(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

static Word address_if(const Tables *tables, uint32_t index, const char *name) {
    const ElfW(Sym) *symbol = &tables->symbols[index];
    return symbol->st_shndx != SHN_UNDEF && is_same(tables->names + symbol->st_name, name) ? tables->base + symbol->st_value : 0;
}

/* 0 if the module does not define that name. */
static Word definition(const Tables *tables, const char *name) {
    const uint32_t *table = tables->gnu_hash;
    Word found = 0;
    if (table && table[0]) { /* Counts of buckets, of symbols left out, and of the filter's words. */
        const uint32_t *buckets = table + 4 + 2 * table[2], *chains = buckets + table[0];
        uint32_t hash = 5381;
        for (const char *at = name; *at; at++) hash = hash * 33 + (unsigned char)*at;
        for (uint32_t i = buckets[hash % table[0]]; i && !found; i = chains[i - table[1]] & 1 ? 0 : i + 1)
            found = address_if(tables, i, name);
    }
    for (uint32_t i = 0; !table && tables->hash && i < tables->hash[1] && !found; i++) found = address_if(tables, i, name);
    return found;
}

typedef struct {
    const char *name;
    bool counts; /* whether the modules do that the search has reached */
    Word found;
} Search;

static int look_in(struct dl_phdr_info *module, size_t size, void *argument) {
    (void)size;
    Search *search = argument;
    Tables tables = tables_in(module);
    bool is_own = module->dlpi_addr == (Word)&__ehdr_start;
    if (search->counts && !is_own) search->found = definition(&tables, search->name);
    search->counts |= is_own;
    return search->found != 0;
}

static Word other_definition(const char *name, bool only_after_ours) {
    Search search = {name, !only_after_ours, 0};
    dl_iterate_phdr(look_in, &search);
    return search.found;
}

/* 0 unless we stand in front of a runtime's function of that name. */
static Word own_definition(const char *name) {
    Tables own = tables_of((Word)&__ehdr_start, _DYNAMIC);
    bool is_offered = is_same(name, "ompt_start_tool") || is_same(name, "__gmon_start__");
    return is_offered || is_same(name, "dlsym") || is_same(name, "dlclose") ? 0 : definition(&own, name);
}

static void clear(const struct dl_phdr_info *module, Word *slot) {
    const ElfW(Phdr) *sealed = segment_of(module, PT_GNU_RELRO);
    Word page_bytes = getauxval(AT_PAGESZ), page = (Word)slot & -page_bytes;
    Word start = sealed ? module->dlpi_addr + sealed->p_vaddr : 0;
    bool is_sealed = sealed && page >= (start & -page_bytes) && page < ((start + sealed->p_memsz) & -page_bytes);
    bool is_data = false;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum; segment++)
        is_data |= segment->p_type == PT_LOAD && segment->p_flags & PF_W && (Word)slot - module->dlpi_addr - segment->p_vaddr < segment->p_memsz;
    if (!is_data || (is_sealed && mprotect((void *)page, page_bytes, PROT_READ | PROT_WRITE) != 0)) return;
    *slot = 0;
    if (is_sealed) mprotect((void *)page, page_bytes, PROT_READ);
}

static int clear_weak_references(struct dl_phdr_info *module, size_t size, void *old_modules) {
    (void)size;
    if ((*(long long *)old_modules)-- > 0) return 0;
    Tables tables = tables_in(module);
    for (size_t i = tables.relative_count; i < tables.relocation_bytes / sizeof *tables.relocations; i++) {
        const ElfW(Sym) *symbol = &tables.symbols[ELF64_R_SYM(tables.relocations[i].r_info)];
        if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || symbol->st_shndx != SHN_UNDEF) continue;
        const char *name = tables.names + symbol->st_name;
        Word ours = own_definition(name), *slot = (Word *)(tables.base + tables.relocations[i].r_offset);
        if (ours && *slot == ours && !other_definition(name, false)) clear(module, slot);
    }
    return 0;
}

typedef struct {
    long long modules, ever_added;
} Census;

static int count_module(struct dl_phdr_info *module, size_t size, void *argument) {
    (void)size;
    Census *census = argument;
    *census = (Census){census->modules + 1, module->dlpi_adds};
    return 0;
}

/* New modules are the last in the loader's list. Its lock is held, or there is only one thread. */
__attribute__((constructor)) static void look_at_new_modules(void) {
    static long long seen;
    int error = errno;
    Census census = {0, 0};
    dl_iterate_phdr(count_module, &census);
    long long old_modules = census.modules - (census.ever_added - seen);
    if (census.ever_added != seen) dl_iterate_phdr(clear_weak_references, &old_modules);
    seen = census.ever_added;
    errno = error;
}

/* The C library's crti.o makes each module call this, if it is defined, before its constructors. */
EXPORTED void __gmon_start__(void) {
    static Word next = (Word)ABSENT;
    if (next == (Word)ABSENT) next = other_definition("__gmon_start__", true);
    look_at_new_modules();
    if (next) ((void (*)(void))next)();
}

typedef void *LookUp(void *, const char *);

/* dlvsym passes over the other probe, which has no versions. */
static LookUp *next_dlsym(void) {
    static LookUp *next;
    if (!LOAD(next)) STORE(next, (LookUp *)((LookUp *)dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC))(RTLD_NEXT, "dlsym"));
    return next;
}

/* Looks beyond us, where it fails as it would have without us, dlerror and all. */
static __attribute__((noinline)) void *fail_to_find(const char *name) {
    void *volatile nothing = next_dlsym()(RTLD_NEXT, name);
    return nothing;
}

/* dlsym goes by its caller's address, so this must end in a tail call. */
EXPORTED void *dlsym(void *handle, const char *name) {
    if (own_definition(name) && !other_definition(name, false)) return fail_to_find(name);
    return next_dlsym()(handle, name);
}
