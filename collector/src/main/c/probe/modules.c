#include "probe.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The address that is sought comes in as the segment's start. */
static int look_in(struct dl_phdr_info *module, size_t size, void *argument) {
    (void)size;
    Segment *found = argument;
    for (const ElfW(Phdr) *each = module->dlpi_phdr; each < module->dlpi_phdr + module->dlpi_phnum; each++) {
        uintptr_t start = module->dlpi_addr + each->p_vaddr;
        if (each->p_type == PT_LOAD && found->start - start < each->p_memsz) {
            *found = (Segment){module->dlpi_name, module->dlpi_addr, start, each->p_memsz, each->p_offset};
            return 1;
        }
    }
    return 0;
}

bool find_segment(const void *address, Segment *segment) {
    segment->start = (uintptr_t)address;
    return dl_iterate_phdr(look_in, segment);
}

uint64_t place_named(const char *text) {
    uint64_t place = hash_text(text, strlen(text));
    char name[32];
    append_hex(append_text(name, "place"), place);
    tell(name, text);
    return place;
}

/* An instruction's text is its offset in its file, that file's inode, and its path. */
uint64_t place_at(const void *address) {
    Segment segment;
    if (!find_segment(address, &segment)) return 0;
    int error = errno;
    char *path = realpath(*segment.module ? segment.module : "/proc/self/exe", NULL), *text = NULL;
    struct stat file = {0};
    if (path) stat(path, &file);
    uint64_t place = 0;
    if (asprintf(&text, "%lx %lx %s", (uintptr_t)address - segment.start + segment.file_offset,
                 (unsigned long)file.st_ino, path ? path : segment.module) > 0) {
        place = place_named(text);
        free(text);
    }
    free(path);
    errno = error;
    return place;
}
