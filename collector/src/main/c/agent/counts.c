/* Charges each thread's counts to the set of spans that is open, exactly and in constant room.
 *
 * A thread reads its counters as it enters the agent, and again as it leaves, so what the agent
 * does between is charged to nothing. Some spans take in other threads, by the rule that
 * OpenSpans.within has for samples; whoever opens or closes such a span reads their counters too. */
#include "counters.h"

/* A site, as all threads of the process know it. */
typedef struct {
    uint64_t kind, key, name_length;
    uint32_t openers; /* the threads that are in it, and take others in with them */
    char name[MAX_NAME_BYTES];
} SharedSite;

static struct {
    uint32_t count, latest_word; /* the latter plus one */
    uint32_t by_hash[2 * MAX_SITES];
    SharedSite sites[MAX_SITES];
} *shared;

void forget_sites(void) {
    free_memory(shared, sizeof *shared);
    shared = NULL;
}

static bool contains(const SiteSet set, uint32_t site) { return set[site / 64] >> site % 64 & 1; }

static void set_member(SiteSet set, uint32_t site, bool is_member) {
    set[site / 64] = (set[site / 64] & ~(1ULL << site % 64)) | (uint64_t)is_member << site % 64;
}

static void copy_name(volatile char *to, const char *name, size_t length) {
    for (size_t i = 0; i < length; i++) to[i] = name[i];
}

/* Returns the site's number plus one, or 0 if there is no room. Under the process's lock. */
static uint32_t number_of(uint64_t kind, uint64_t key, const char *name, size_t length) {
    if (!shared && !(shared = new_memory(sizeof *shared))) return 0;
    uint32_t *place;
    for (uint64_t hash = hash_site(kind, key, name, length); *(place = &shared->by_hash[hash % (2 * MAX_SITES)]); hash++) {
        const SharedSite *site = &shared->sites[*place - 1];
        size_t same = 0;
        while (same < length && site->name[same] == name[same]) same++;
        if (site->kind == kind && site->key == key && site->name_length == length && same == length) return *place;
    }
    if (shared->count == MAX_SITES) return 0;
    SharedSite *site = &shared->sites[shared->count];
    site->kind = kind;
    site->key = key;
    site->name_length = length;
    copy_name(site->name, name, length);
    return *place = ++shared->count;
}

static Node *node_at(const Counters *counters, uint64_t offset) { return (Node *)(counters->file->nodes + offset); }

static void step(uint64_t *sequence) {
    __atomic_thread_fence(__ATOMIC_RELEASE);
    __atomic_store_n(sequence, *sequence + 1, __ATOMIC_RELAXED);
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

/* Charges the current node, and leaves the file's sequence odd. */
static void settle(Counters *counters) {
    CountFile *file = counters->file;
    step(&file->sequence);
    if (!read_counters(counters, counters->reading)) return;
    Node *node = node_at(counters, file->current);
    step(&node->sequence);
    for (uint64_t i = 0; i < counters->words; i++) {
        node->counts[i] += counters->reading[i] - file->last[i];
        file->last[i] = counters->reading[i];
    }
    step(&node->sequence);
}

void stop_charging(Counters *counters) {
    lock_acquire(&counters->lock);
    if (!counters->is_in_agent) settle(counters);
    counters->is_in_agent = true;
    lock_release(&counters->lock);
}

void resume_charging(Counters *counters) {
    lock_acquire(&counters->lock);
    if (counters->is_in_agent) {
        if (!read_counters(counters, counters->file->last)) counters->file->current = 0;
        step(&counters->file->sequence);
    }
    counters->is_in_agent = false;
    lock_release(&counters->lock);
}

/* Moves to the node that has one site more, if there is room for it. */
static void descend(Counters *counters, uint32_t number) {
    CountFile *file = counters->file;
    uint32_t *place;
    for (uint64_t hash = hash_site(0, file->current * MAX_SITES + number, NULL, 0);
         *(place = &counters->node_by_hash[hash % (2 * MAX_NODES)]); hash++)
        if (node_at(counters, *place)->parent == file->current && node_at(counters, *place)->site == number) break;
    if (!*place) {
        const SharedSite *site = &shared->sites[number];
        uint64_t end = file->node_bytes + sizeof(Node) + 8 * counters->words + (site->name_length + 7) / 8 * 8;
        if (counters->node_count == MAX_NODES || !file_grow(&counters->mapping, offsetof(CountFile, nodes) + end)) {
            tell("counts-unsplit", "");
            return;
        }
        Node *node = node_at(counters, *place = file->node_bytes);
        node->parent = file->current;
        node->site = number;
        node->kind = site->kind;
        node->key = site->key;
        node->name_length = site->name_length;
        copy_name((char *)(node->counts + counters->words), site->name, site->name_length);
        counters->node_count++;
        STORE(file->node_bytes, end);
    }
    file->current = *place;
    set_member(counters->charged, number, true);
}

/* Moves to the node that lacks one site, which need not be the innermost. */
static void ascend(Counters *counters, uint32_t number) {
    uint32_t count = 0;
    do {
        const Node *node = node_at(counters, counters->file->current);
        counters->inner_sites[count] = node->site;
        set_member(counters->charged, node->site, false);
        counters->file->current = node->parent;
    } while (counters->inner_sites[count++] != number);
    for (count--; count > 0; count--) descend(counters, counters->inner_sites[count - 1]);
}

static bool is_of_process(uint64_t kind) { return kind == FRAME || kind == SAID_PAUSE || kind == SAID_RESUME; }

static bool belongs_to(const Counters *counters, uint32_t number) {
    const SharedSite *site = &shared->sites[number];
    if (contains(counters->begun, number)) return contains(counters->open, number);
    return LOAD(site->openers) > 0 && (site->kind == REGION || is_of_process(site->kind) || counters->grant.has_openmp);
}

/* Brings a thread's node up to date with one site. */
static void update(Counters *counters, uint32_t number) {
    lock_acquire(&counters->lock);
    bool belongs = belongs_to(counters, number);
    if (belongs != contains(counters->charged, number) && !counters->is_lost) {
        if (!counters->is_in_agent) settle(counters);
        (belongs ? descend : ascend)(counters, number);
        if (counters->is_lost) counters->file->current = 0;
        if (!counters->is_in_agent) step(&counters->file->sequence);
    }
    lock_release(&counters->lock);
}

/* Under the process's lock, as are the next two. */
void join_open_sites(Counters *counters) {
    for (uint32_t number = 0; shared && number < shared->count; number++)
        if (LOAD(shared->sites[number].openers)) update(counters, number);
}

static void update_all(uint32_t number) {
    uint64_t start = all_counters->next ? now() : 0;
    for (Counters *counters = all_counters; counters; counters = counters->next)
        if (!contains(counters->begun, number)) update(counters, number);
    if (start) own_counters->file->nanos_reading_others += now() - start;
}

static void open_for_process(uint32_t number, bool begins) {
    uint32_t *openers = &shared->sites[number].openers;
    if (begins ? ++*openers == 1 : *openers > 0 && --*openers == 0) update_all(number);
}

static void open_for_thread(Counters *own, uint32_t number, bool begins) {
    if (contains(own->open, number) == begins) return;
    lock_acquire(&own->lock);
    set_member(own->begun, number, true);
    set_member(own->open, number, begins);
    lock_release(&own->lock);
    update(own, number);
    SharedSite *site = &shared->sites[number];
    bool takes_in_others = site->kind == REGION || (own->is_main && (site->kind == ROUTINE || site->kind == TASK));
    if (takes_in_others && __atomic_add_fetch(&site->openers, begins ? 1 : -1, __ATOMIC_SEQ_CST) == begins &&
        (site->kind == REGION || LOAD(has_team))) {
        lock_acquire(&process_lock);
        update_all(number);
        lock_release(&process_lock);
    }
}

void count_span(const Site *site, bool begins) {
    Counters *own = own_counters;
    if (!own) return;
    uint32_t *known = &own->site_numbers[site->index];
    if (!*known || site->kind == FRAME) {
        lock_acquire(&process_lock);
        if (!*known) *known = number_of(site->kind, site->key, site->name, site->name_length);
        if (*known && site->kind == FRAME) open_for_process(*known - 1, begins);
        lock_release(&process_lock);
    }
    if (!*known)
        tell("counts-unsplit", "");
    else if (site->kind != FRAME)
        open_for_thread(own, *known - 1, begins);
}

/* The program's word is a span of the whole process, until its next. The key tells which of
 * jcollect's words it overrules. */
void count_pause(bool paused) {
    if (!own_counters) return;
    lock_acquire(&process_lock);
    uint32_t word = number_of(paused ? SAID_PAUSE : SAID_RESUME, control->pause_changed, "", 0);
    if (word) {
        open_for_process(word - 1, true);
        if (shared->latest_word) open_for_process(shared->latest_word - 1, false);
        shared->latest_word = word;
    } else {
        tell("counts-unsplit", "");
    }
    lock_release(&process_lock);
}
