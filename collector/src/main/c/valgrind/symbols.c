/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * A module's variables and allocators are read when its code first runs. Nothing is put into the
 * program, so its counts are those of a plain run, and it may be static. */
#include "tool.h"

#include <elf.h>

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_vki.h"

enum { MAX_ENTRIES = 256, MAX_TABLE_BYTES = 1 << 30 };

typedef struct {
    Int fd;
    ULong bytes;
    UInt module;
    Addr bias;
} File;

static struct { Addr start, end; } *met;
static struct { Addr address; Allocator allocator; } entries[MAX_ENTRIES];
static UInt met_count, entry_count;

static Bool starts_with(const HChar *text, const HChar *start) {
    return VG_(strncmp)(text, start, VG_(strlen)(start)) == 0;
}

static Allocator allocator_named(const HChar *name) {
    static const struct { const HChar *name; Allocator allocator; } known[] = {
        {"malloc", MALLOC}, {"valloc", MALLOC}, {"pvalloc", MALLOC}, {"calloc", CALLOC}, {"realloc", REALLOC},
        {"memalign", MEMALIGN}, {"aligned_alloc", MEMALIGN}, {"posix_memalign", POSIX_MEMALIGN}, {"free", FREE},
        /* These are no allocators: placement new and delete. */
        {"_ZnwmPv", NO_ALLOCATOR}, {"_ZnamPv", NO_ALLOCATOR}, {"_ZdlPvS_", NO_ALLOCATOR}, {"_ZdaPvS_", NO_ALLOCATOR}};
    for (UInt i = 0; i < sizeof known / sizeof *known; i++)
        if (*name == *known[i].name && VG_(strcmp)(name, known[i].name) == 0) return known[i].allocator;
    if (*name != '_' || VG_(strchr)(name, '.')) return NO_ALLOCATOR;
    return starts_with(name, "_Znwm") || starts_with(name, "_Znam")     ? MALLOC
           : starts_with(name, "_ZdlPv") || starts_with(name, "_ZdaPv") ? FREE
                                                                        : NO_ALLOCATOR;
}

/* NULL, or so many bytes and a NUL. */
static void *read_part(const File *file, ULong offset, ULong bytes) {
    if (offset > file->bytes || bytes > file->bytes - offset || bytes > MAX_TABLE_BYTES) return NULL;
    HChar *part = VG_(calloc)("jcollect.elf", 1, bytes + 1);
    if (VG_(lseek)(file->fd, offset, VKI_SEEK_SET) >= 0 && VG_(read)(file->fd, part, bytes) == (Int)bytes) return part;
    VG_(free)(part);
    return NULL;
}

static void take_symbol(const File *file, const Elf64_Sym *symbol, const HChar *name) {
    Addr address = file->bias + symbol->st_value;
    UInt type = ELF64_ST_TYPE(symbol->st_info);
    if (type == STT_OBJECT && symbol->st_size && VG_(am_is_valid_for_client)(address, symbol->st_size, 0)) {
        model_add_variable(name, file->module, symbol->st_value, address, symbol->st_size);
    } else if (type == STT_FUNC && entry_count < MAX_ENTRIES) {
        entries[entry_count].address = address;
        entries[entry_count].allocator = allocator_named(name);
        entry_count += entries[entry_count].allocator != NO_ALLOCATOR;
    }
}

static void read_symbols(const File *file, const Elf64_Shdr *table, const Elf64_Shdr *strings) {
    Elf64_Sym *symbols = read_part(file, table->sh_offset, table->sh_size);
    HChar *names = read_part(file, strings->sh_offset, strings->sh_size);
    for (ULong i = 0; symbols && names && i < table->sh_size / sizeof *symbols; i++)
        if (symbols[i].st_shndx != SHN_UNDEF && symbols[i].st_shndx != SHN_ABS && symbols[i].st_name < strings->sh_size)
            take_symbol(file, &symbols[i], names + symbols[i].st_name);
    if (symbols) VG_(free)(symbols);
    if (names) VG_(free)(names);
}

static void read_sections(const File *file, const Elf64_Ehdr *header) {
    Elf64_Shdr *sections = read_part(file, header->e_shoff, header->e_shnum * sizeof *sections);
    if (!sections) return;
    const Elf64_Shdr *table = NULL;
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++)
        if (section->sh_type == SHT_SYMTAB || (section->sh_type == SHT_DYNSYM && !table)) table = section;
    if (table && table->sh_link < header->e_shnum) read_symbols(file, table, &sections[table->sh_link]);
    VG_(free)(sections);
}

/* Data that no symbol covers goes by its segment. */
static Bool read_segments(File *file, const Elf64_Ehdr *header, const Instruction *code) {
    Elf64_Phdr *segments = read_part(file, header->e_phoff, header->e_phnum * sizeof *segments);
    if (!segments) return False;
    Bool placed = False;
    for (const Elf64_Phdr *s = segments; s < segments + header->e_phnum; s++)
        if (s->p_type == PT_LOAD && code->file_offset - s->p_offset < s->p_filesz) {
            file->bias = code->address - (code->file_offset - s->p_offset + s->p_vaddr);
            placed = True;
        }
    for (const Elf64_Phdr *s = segments; placed && s < segments + header->e_phnum; s++) {
        Addr start = file->bias + s->p_vaddr;
        if (s->p_type == PT_LOAD && VG_(am_is_valid_for_client)(start, s->p_memsz, 0))
            model_add_variable("", file->module, s->p_vaddr, start, s->p_memsz);
    }
    VG_(free)(segments);
    return placed;
}

static void meet(Addr address) {
    for (UInt i = 0; i < met_count; i++)
        if (address >= met[i].start && address <= met[i].end) return;
    const NSegment *mapping = VG_(am_find_nsegment)(address);
    const HChar *path = mapping && mapping->kind == SkFileC ? VG_(am_get_filename)(mapping) : NULL;
    if (!path) return;
    met = VG_(realloc)("jcollect.met", met, (met_count + 1) * sizeof *met);
    met[met_count].start = mapping->start;
    met[met_count++].end = mapping->end;
    ULong inode = mapping->ino;
    Instruction code = {.address = address};
    locate(&code);
    File file = {.fd = VG_(fd_open)(path, VKI_O_RDONLY, 0), .module = code.module};
    struct vg_stat status;
    if (file.fd < 0) return;
    if (VG_(fstat)(file.fd, &status) == 0 && status.ino == inode) file.bytes = status.size;
    Elf64_Ehdr *header = read_part(&file, 0, sizeof *header);
    if (header && VG_(memcmp)(header->e_ident, ELFMAG "\2", SELFMAG + 1) == 0 && read_segments(&file, header, &code))
        read_sections(&file, header);
    if (header) VG_(free)(header);
    VG_(close)(file.fd);
}

Allocator allocator_at(Addr address) {
    meet(address);
    for (UInt i = 0; i < entry_count; i++)
        if (entries[i].address == address) return entries[i].allocator;
    return NO_ALLOCATOR;
}

void forget_modules(Addr start, Addr end) {
    for (UInt i = met_count; i-- > 0;)
        if (met[i].start >= start && met[i].start < end) met[i] = met[--met_count];
    for (UInt i = entry_count; i-- > 0;)
        if (entries[i].address >= start && entries[i].address < end) entries[i] = entries[--entry_count];
}
