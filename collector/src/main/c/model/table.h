/* A hash table with keys of three words. An entry is any struct that starts with a Link. */
#ifndef TABLE_H
#define TABLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct Link {
    struct Link *next;
    uint64_t key[3];
} Link;

/* Zeros are an empty one. */
typedef struct {
    Link **buckets;
    uint64_t size, count;
} Table;

/* Returns NULL if there is no such entry. */
void *table_find(const Table *table, uint64_t a, uint64_t b, uint64_t c);

/* An entry that is not there yet is made, of so many bytes, and is zeros but for its key. */
void *table_intern(Table *table, uint64_t a, uint64_t b, uint64_t c, size_t bytes);

/* Frees the entry that a bucket, or another entry, points to. */
void table_remove(Table *table, Link **pointer);

void table_free(Table *table);

#define FOR_EACH(Type, entry, table)                                    \
    for (uint64_t bucket = 0; bucket < (table)->size; bucket++)         \
        for (Type *entry = (Type *)(table)->buckets[bucket]; entry; entry = (Type *)entry->link.next)

#endif
