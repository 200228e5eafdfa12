/* What counters.c, counts.c and counting.c share. They work only under -count, and with signals blocked. */
#ifndef COUNTERS_H
#define COUNTERS_H
#include "agent.h"

/* The numbers are those of CountFile.java and CounterServer.java. */
enum { MAX_GROUPS = 200, MAX_WORDS = 1016, NODE_BYTES = 8 << 20, MAX_NODES = 1 << 16 };

/* A thread's counts while just one set of spans was open: that of the parent node, and one more.
 * The root, at offset 0, stands for no span. The counts are the growth of each word of a reading,
 * and the site's name follows them. */
typedef struct {
    uint64_t sequence; /* odd while the counts are being changed */
    uint64_t parent, site, kind, key, name_length;
    uint64_t counts[];
} Node;

/* A thread's file. What it has counted since "last" belongs to the current node, and jcollect adds
 * that by reading the same counters: so nothing is lost to SIGKILL or exec. */
typedef struct {
    uint64_t sequence; /* odd while that does not hold, as when the thread is in the agent */
    uint64_t current, node_bytes;
    uint64_t nanos_reading_others;
    uint64_t unused[4];
    uint64_t last[MAX_WORDS];
    char nodes[NODE_BYTES]; /* the file grows into this */
} CountFile;

/* The words of CounterServer.Request. The first thread of a process or program has number 0. */
typedef struct {
    uint64_t pid, tid, parent_pid, number, routine, file_time;
} Request;

/* jcollect's answer to a thread, which comes with the descriptor of each group's leader. */
typedef struct {
    uint64_t has_openmp, groups;
    struct {
        uint64_t id, words;
    } group[MAX_GROUPS];
} Grant;

typedef uint64_t SiteSet[MAX_SITES / 64];

/* One thread's counters. Other threads read them too, holding the lock. */
typedef struct Counters {
    struct Counters *next;
    uint32_t lock;
    bool is_main, is_in_agent, is_lost;
    void *(*routine)(void *), *argument; /* what the thread was created to run */
    uint64_t number;                     /* in order of creation */
    CountFile *file;
    uint64_t words, node_count;
    int descriptors[MAX_GROUPS];
    Grant grant;
    uint64_t reading[MAX_WORDS];
    MappedFile mapping;
    SiteSet begun;                        /* the sites that it has ever begun itself */
    SiteSet open;                         /* those that it is in now */
    SiteSet charged;                      /* those of the current node, some of them other threads' */
    uint32_t site_numbers[MAX_SITES];     /* by Site.index: the process's number for it, plus one */
    uint32_t inner_sites[MAX_SITES];      /* scratch */
    uint32_t node_by_hash[2 * MAX_NODES]; /* offsets into file->nodes */
} Counters;

/* counters.c */
extern PER_THREAD Counters *own_counters;
extern Counters *all_counters;
extern uint32_t process_lock; /* for that list and the table of sites; taken before a thread's */
extern bool has_team;
void lock_acquire(uint32_t *lock);
void lock_release(uint32_t *lock);
bool read_counters(Counters *counters, uint64_t *into);
bool ask_for_counters(Counters *counters, const Request *request);
void close_descriptors(const Counters *counters);

/* counts.c */
void stop_charging(Counters *counters);
void resume_charging(Counters *counters);
void join_open_sites(Counters *counters);
void forget_sites(void);

#endif
