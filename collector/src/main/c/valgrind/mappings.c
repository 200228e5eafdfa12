/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Where files' code was mapped. Loaders for huge pages replace code by a copy in nameless memory at
 * the same address, and such a copy is still the file's code. */
#include "tool.h"

#include "pub_tool_aspacemgr.h"

typedef struct {
    Addr start, end;
    ULong file_offset, device, inode;
    const HChar *path; /* empty, with all else 0, for generated code */
} CodeMapping;

static CodeMapping *loaded;
static UInt loaded_count;

static Bool file_mapping_at(Addr address, CodeMapping *found) {
    const NSegment *segment = VG_(am_find_nsegment)(address);
    const HChar *path = segment && segment->kind == SkFileC ? VG_(am_get_filename)(segment) : NULL;
    if (path) *found = (CodeMapping){segment->start, segment->end + 1, segment->offset, segment->dev, segment->ino, path};
    return path != NULL;
}

void code_mapped(Addr start, SizeT bytes, Bool readable, Bool writable, Bool executable, ULong debug_info) {
    (void)bytes, (void)readable, (void)debug_info;
    CodeMapping mapping;
    if (!executable || writable || !file_mapping_at(start, &mapping)) return;
    mapping.path = VG_(strdup)("jcollect.path", mapping.path);
    loaded = VG_(realloc)("jcollect.loaded", loaded, (loaded_count + 1) * sizeof *loaded);
    loaded[loaded_count++] = mapping;
}

/* Unloading a library unmaps all of its code. The program, which comes first, is never unloaded. */
void code_unmapped(Addr start, SizeT bytes) {
    UInt kept = 0;
    for (UInt i = 0; i < loaded_count; i++)
        if (i > 0 && loaded[i].start >= start && loaded[i].end <= start + bytes)
            VG_(free)((void *)loaded[i].path);
        else
            loaded[kept++] = loaded[i];
    loaded_count = kept;
}

static CodeMapping code_mapping_at(Addr address) {
    CodeMapping now = {.path = ""};
    Bool has_file = file_mapping_at(address, &now);
    for (UInt i = 0; i < loaded_count; i++)
        if (address >= loaded[i].start && address < loaded[i].end)
            return has_file && now.inode == loaded[i].inode ? now : loaded[i];
    return now;
}

/* This is done at translation, so a library that later takes the same address is another module. */
const HChar *locate(Instruction *instruction) {
    CodeMapping mapping = code_mapping_at(instruction->address);
    instruction->module = model_module(mapping.path, mapping.device, mapping.inode);
    instruction->file_offset = instruction->address - mapping.start + mapping.file_offset;
    return mapping.path;
}
