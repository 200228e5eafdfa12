#include "timing.h"

#include "counts.h"

/* In words of a trace. A stretch starts with an empty core, so its first words only fill that. */
enum { FIRST_WORDS = 1 << 18, WARMING_WORDS = 384, TIMED_WORDS = 1536, IDEAL_WORDS = 384, MEAN_GAP_WORDS = 81920 };
enum { CROWD = 8, OBSERVATIONS = 256, WAITING_CYCLES = 8 /* a load that hits takes fewer */ };

/* After so long a store is in the cache, and has nothing to hand to a load. */
enum { STORE_CYCLES = 64 };

/* Where all threads together are at a link's limit, a write-back takes as much of it as a fetch. */
static void share_links(Timing *timing, unsigned busy_threads) {
    for (unsigned source = L2; source < SOURCES; source++) {
        const uint64_t shared = model.memory.shared_line[source] * least(busy_threads, model.memory.cores);
        const uint64_t line = timing->line[source] = greatest(model.memory.line[source], shared);
        /* A line that is prefetched by itself holds a buffer for its whole latency, as an exposed one does. */
        timing->apart[source] = greatest(line, model.memory.latency[source] / model.memory.buffers);
        if (source < PEER) timing->write_back[source - 1] = greatest(model.memory.write_back[source - 1] + line, 2 * shared) - line;
    }
}

/* The threads of a crowd mostly run what others have been timed in already. */
void begin_timing(Timing *timing, unsigned earlier_threads) {
    timing->stretch = model.core.cycle ? TIMED : UNTIMED;
    timing->words_left = model.core.cycle ? (earlier_threads < CROWD ? FIRST_WORDS : TIMED_WORDS) : INT64_MAX;
    share_links(timing, 1);
}

/* The gaps vary, lest they keep step with a loop. */
void begin_next_stretch(Timing *timing, unsigned busy_threads) {
    timing->stretch = (timing->stretch + 1) % (TIMED + 1);
    if (timing->stretch == UNTIMED) {
        timing->random = mixed(timing->random + 1);
        timing->words_left = MEAN_GAP_WORDS / 2 + (timing->random >> 32) % MEAN_GAP_WORDS;
    } else if (timing->stretch == IDEAL_WARMING) {
        timing->words_left = WARMING_WORDS;
        timing->core.last = NULL;
    } else if (timing->stretch == WARMING) {
        timing->words_left = WARMING_WORDS;
        share_links(timing, busy_threads);
    } else {
        timing->words_left = timing->stretch == IDEAL ? IDEAL_WORDS : TIMED_WORDS;
    }
}

void estimate_rates(Segment *segment) {
    segment->ideal.value = segment->core.value = segment->instructions * 2 * model.core.slot;
    for (unsigned i = 0; i < segment->accesses; i++) segment->waiting[i].value = 1 << (SHARE_SHIFT - 1);
}

static void observe(Rate *rate, uint64_t amount, uint64_t weight) {
    rate->sum += amount;
    rate->weight += weight;
    rate->value = least(UINT32_MAX, rate->sum / rate->weight);
    if (++rate->observations < OBSERVATIONS) return;
    rate->observations /= 2;
    rate->sum /= 2;
    rate->weight /= 2;
}

ALWAYS_INLINE uint64_t turns_for(const Execution *execution, unsigned bytes) {
    return USUALLY(bytes <= execution->bytes) ? 1 : (bytes + execution->bytes - 1) / execution->bytes;
}

/* Returns when an operation can start. It takes its turns in the order of dispatch, also if it must
 * wait for its operands: others would fill the gap that it leaves. */
ALWAYS_INLINE uint64_t start_on_unit(Core *core, const Execution *execution, uint64_t turns, uint64_t ready) {
    const uint64_t free = greatest(core->units[execution->unit], core->dispatched);
    core->units[execution->unit] = free + turns * execution->occupancy;
    return greatest(free, ready);
}

/* Takes the next of several like things for a while. Returns when that ends. */
ALWAYS_INLINE uint64_t hold_one(uint64_t *things, unsigned *next, uint64_t count, uint64_t ready, uint64_t duration) {
    uint64_t *free = &things[*next];
    *next = *next + 1 < count ? *next + 1 : 0;
    return *free = greatest(*free, ready) + duration;
}

ALWAYS_INLINE Event *event_at(Event *events, uint64_t place) { return &events[mixed(place) >> 56]; }

/* Returns when a line is in the first level. A prefetcher runs ahead of the program, so the link
 * may have started on it up to one latency of memory ago. */
static uint64_t arrival_of(Core *core, const Cost *cost, uint64_t line, uint64_t start) {
    const uint64_t lead = least(core->dispatched, model.memory.latency[MEMORY]);
    core->link = greatest(core->link, core->dispatched - lead) + cost->link;
    if (cost->hidden == NOT_AHEAD) start = greatest(start, core->retired);
    if (cost->walk) start = hold_one(core->walkers, &core->next_walker, model.memory.walkers, start, cost->walk);
    if (cost->latency) start = hold_one(core->buffers, &core->next_buffer, model.memory.buffers, start, cost->latency);
    const Event *request = event_at(core->requests, line);
    if (cost->hidden && cost->hidden != NOT_AHEAD && request->place == line) start = greatest(start, request->time + cost->hidden);
    return (*event_at(core->arrivals, line) = (Event){line, greatest(start, core->link)}).time;
}

/* Returns when it has its data, or has a line to write to. */
ALWAYS_INLINE uint64_t time_access(Core *core, const Access *access, const Cost *cost, uint64_t address, bool is_vector,
                                   uint64_t ready) {
    const unsigned shift = geometry_of(L1D)->line_shift, bytes = access->last_byte + 1;
    const uint64_t line = address >> shift, straddles = (address + access->last_byte) >> shift != line;
    const Execution *load = &model.execution[LOAD + is_vector], *store = &model.execution[STORE + is_vector];
    if (only_writes(access->kind)) {
        ready = start_on_unit(core, store, turns_for(store, bytes) + straddles, ready);
    } else {
        if (access->kind == UPDATE) start_on_unit(core, store, 1, ready);
        ready = start_on_unit(core, load, turns_for(load, bytes) + straddles, ready);
        if (model.memory.loads_hold_link) core->link += turns_for(load, bytes) * load->occupancy;
    }
    if (RARELY(is_prefetch(access->kind))) {
        *event_at(core->requests, line) = (Event){line, ready};
        return 0;
    }
    const Event *arrival = event_at(core->arrivals, line), *write = event_at(core->writes, address);
    if (unloaded(*cost))
        ready = arrival_of(core, cost, line, ready);
    else if (arrival->place == line) /* the model has it already, but it is still on its way */
        ready = greatest(ready, arrival->time);
    if (only_writes(access->kind)) return ready;
    /* A store can hand its data only to a load that lies within it. Any other waits until it has retired. */
    const Write *latest = &core->last_writes[mixed(line) >> 56];
    const uint64_t last = address + access->last_byte;
    if (RARELY(latest->first <= last && address <= latest->last && (address < latest->first || latest->last < last)))
        return greatest(ready + load->latency, latest->time + model.core.failed_forwarding);
    const bool is_forwarded = write->place == address && write->time + STORE_CYCLES * model.core.cycle >= core->dispatched;
    return is_forwarded ? greatest(ready, write->time) + store->latency : ready + load->latency;
}

ALWAYS_INLINE void note_write(Core *core, const Access *access, uint64_t address, uint64_t done) {
    *event_at(core->writes, address) = (Event){address, done};
    core->last_writes[mixed(address >> geometry_of(L1D)->line_shift) >> 56] =
        (Write){address, address + access->last_byte, greatest(done, core->retired)};
}

/* A core follows one jump a cycle, and starts afresh after one that it guessed wrongly. */
static void arrive_at(Core *core, uint64_t address) {
    const Instruction *last = core->last;
    if (!last) return;
    if (last->work.operation == BRANCH && !predicts(&core->predictor, last->address, address))
        core->dispatched = greatest(core->dispatched, core->last_done + model.core.misprediction);
    else if (address != last->address + last->length)
        core->last_jump = core->dispatched = greatest(core->dispatched, core->last_jump + model.core.cycle);
}

/* Returns when its own work is done, and gives when its accesses are. A comparison and its branch
 * take one slot. */
ALWAYS_INLINE uint64_t time_instruction(Timing *timing, const Segment *segment, const Work *work, unsigned first,
                                        unsigned end, const uint64_t *addresses, uint64_t *accessed) {
    Core *const core = &timing->core;
    uint64_t *const registers = core->registers;
    const uint64_t slots = (work->operation != BRANCH) + (end - first > 1 ? end - first - 1 : 0);
    core->dispatched = greatest(core->dispatched + slots * model.core.slot, core->window[core->next_in_window]);
    uint64_t ready = greatest(greatest(registers[work->source[0]], registers[work->source[1]]),
                              greatest(registers[work->source[2]], registers[work->source[3]]));
    const uint64_t addressed = greatest(registers[work->address[0]], registers[work->address[1]]);
    for (unsigned i = first; i < end; i++) {
        if (RARELY(!addresses[i])) continue;
        const uint64_t time = time_access(core, &segment->access[i], &timing->cost[i], addresses[i], work->vector_bytes, addressed);
        *accessed = greatest(*accessed, time);
        if (!only_writes(segment->access[i].kind)) ready = greatest(ready, time);
    }
    const Execution *execution = &model.execution[work->operation];
    const uint64_t done = start_on_unit(core, execution, turns_for(execution, work->vector_bytes), ready) + execution->latency;
    registers[work->result[0]] = registers[work->result[1]] = done;
    registers[0] = 0;
    if (ready > core->dispatched + WAITING_CYCLES * model.core.cycle) {
        uint64_t *place = &core->scheduler[core->next_in_scheduler];
        core->next_in_scheduler = core->next_in_scheduler + 1 < model.core.scheduler ? core->next_in_scheduler + 1 : 0;
        core->dispatched = greatest(core->dispatched, *place);
        *place = ready;
    }
    for (unsigned i = first; i < end; i++)
        if (writes(segment->access[i].kind)) note_write(core, &segment->access[i], addresses[i], done);
    return done;
}

/* The time between two retirements is the second instruction's, and so that of its misses if it has any. */
void time_segment(Timing *timing, Segment *segment, const uint64_t *addresses, uint64_t *counts,
                  uint64_t *const *access_time) {
    Core *const core = &timing->core;
    const bool measures = timing->stretch == TIMED;
    uint64_t in_core = 0;
    if (!segment->instruction[0].continued) arrive_at(core, segment->instruction[0].address);
    for (unsigned i = 0, first = 0, end = 0; i < segment->instructions; i++, first = end) {
        uint64_t all_costs = 0, accessed = 0;
        for (; end < segment->accesses && segment->access[end].instruction == i; end++) all_costs += unloaded(timing->cost[end]);
        if (segment->instruction[i].continued && first == end) continue;
        core->last = &segment->instruction[i];
        core->last_done = time_instruction(timing, segment, &core->last->work, first, end, addresses, &accessed);
        const uint64_t retired = greatest(core->retired, greatest(core->last_done, accessed)), waited = retired - core->retired;
        core->retired = core->window[core->next_in_window] = retired;
        core->next_in_window = core->next_in_window + 1 < model.core.window ? core->next_in_window + 1 : 0;
        in_core += all_costs ? 0 : waited;
        for (unsigned k = first; all_costs && k < end; k++) {
            const uint64_t cost = unloaded(timing->cost[k]), share = waited * cost / all_costs;
            *access_time[k] += measures ? share : cost * segment->waiting[k].value >> SHARE_SHIFT;
            if (measures && cost) observe(&segment->waiting[k], share << SHARE_SHIFT, cost);
            timing->cost[k] = (Cost){0};
        }
    }
    counts[CORE_TIME] += measures ? in_core : segment->core.value;
    counts[IDEAL_TIME] += segment->ideal.value;
    if (timing->stretch == IDEAL) observe(&segment->ideal, in_core, 1);
    if (measures) observe(&segment->core, in_core, 1);
}
