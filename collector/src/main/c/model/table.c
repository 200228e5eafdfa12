#include "table.h"

#include "bits.h"
#include "host.h"

enum { FIRST_SIZE = 1024, GROWTH = 4 };

static Link **bucket_of(const Table *table, uint64_t a, uint64_t b, uint64_t c) {
    return &table->buckets[(mixed(mixed(a * 31 + b) + c) >> 32) & (table->size - 1)];
}

static void insert(Table *table, Link *link) {
    Link **bucket = bucket_of(table, link->key[0], link->key[1], link->key[2]);
    link->next = *bucket;
    *bucket = link;
}

static void grow(Table *table) {
    Table old = *table;
    table->size = greatest(FIRST_SIZE, GROWTH * old.size);
    table->buckets = host_allocate(table->size * sizeof(Link *));
    for (uint64_t i = 0; i < old.size; i++)
        for (Link *link = old.buckets[i], *next; link; link = next) {
            next = link->next;
            insert(table, link);
        }
    host_free(old.buckets);
}

void *table_find(const Table *table, uint64_t a, uint64_t b, uint64_t c) {
    Link *link = table->size ? *bucket_of(table, a, b, c) : NULL;
    while (link && (link->key[0] != a || link->key[1] != b || link->key[2] != c)) link = link->next;
    return link;
}

void *table_intern(Table *table, uint64_t a, uint64_t b, uint64_t c, size_t bytes) {
    Link *link = table_find(table, a, b, c);
    if (link) return link;
    if (table->count++ >= table->size) grow(table);
    link = host_allocate(bytes);
    *link = (Link){.key = {a, b, c}};
    insert(table, link);
    return link;
}

void table_remove(Table *table, Link **pointer) {
    Link *link = *pointer;
    *pointer = link->next;
    table->count--;
    host_free(link);
}

void table_free(Table *table) {
    for (uint64_t i = 0; i < table->size; i++)
        while (table->buckets[i]) table_remove(table, &table->buckets[i]);
    host_free(table->buckets);
    *table = (Table){0};
}
