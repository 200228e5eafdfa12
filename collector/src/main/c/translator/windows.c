/* When to trace. A run is traced whole at first. After that it is only counted, but for windows.
 * Estimates.java makes counts for the whole run of what they measure.
 *
 *   a long one:   skim until the last level is warm | warm, measure | skim | warm, measure | ...
 *   a short one:  skim until L2 is warm | warm, measure
 *
 * Long windows are dear, and so few. Short ones between them see more of the run, but only for the nearer levels.
 *
 * The run is cut into parts, each with one window near its middle. They go by instructions, so that slow
 * code is met no more often than quick code. Code that runs for long without having been measured gets a
 * stretch, or a window, of its own. Those are dear, so code that has never been played first gets a glimpse:
 * a warming stretch alone, with caches that may be cold. It comes at once for code that fills new memory,
 * which is brief, and may yet have most of the last level's misses.
 *
 * The ranks of a job wait for one another, and so would each wait through the windows of all. They keep
 * in step instead: the time of day says when a window starts, and when it may measure. */
#include "runtime.h"

#include <time.h>

/* Work, where a word of a trace is 1. */
enum { WORK_OF_A_MISS = 8 };

/* A line that an earlier window has left in the last level may give a false hit, and one that the gap has
 * brought a false miss. So it is warm once it has been filled afresh, or once hardly a new line is met. */
enum { LEAST_WORDS_A_LINE = 4, MOST_WORDS_A_LINE = 512, MOST_UNSKIMMED_WORDS_A_LINE = 192, QUIET_WORDS_A_LINE = 2000, FEW_NEW_LINES = 16 };

/* A stretch, with what puts a thread's own levels in order before it. */
enum { STRETCH_WORDS = 1 << 20, LEAST_WARMING_WORDS = 1 << 18, WARMING_WORDS_A_LINE = 48, FILLS_OF_L2 = 4 };

/* So many words of the last level's warming earn one more stretch, or short window. Where nothing is skimmed,
 * they earn a longer stretch. */
enum { SKIMMED_A_STRETCH = 12 << 20, MOST_STRETCHES = 12, SKIMMED_A_SHORT_WINDOW = 6 << 20, PLAYED_A_STRETCH = 2 << 20 };

/* A window is planned by those before it. Where it meets far more misses than they did, a phase ends after so many. */
enum { MOST_MISSES_A_PHASE = 4 << 20 };

/* A window also stands for its own length: roughly so many instructions for each word until it is warm. */
enum { INSTRUCTIONS_A_WINDOW_WORD = 3 };

enum { FIRST_GAP = 1 << 27, LEAST_UNSEEN = 1 << 21, UNSEEN_SHARE = 256, UNPLAYED_SHARE = 4096, STRANGE_WORDS = 1 << 19, STRANGE_WORDS_A_NEW_LINE = 64 };

/* What counts as filling: so many bytes are new, at no fewer than one for so many instructions. */
enum { LEAST_FILLED_BYTES = 1 << 15, MOST_INSTRUCTIONS_A_FILLED_BYTE = 16, LEAST_FILLING_GRANT = 1 << 12 };

/* Of the time between them, windows take about this many hundredths; after so many long ones, ever less. */
enum { COST_PERCENT = 35, FULL_COST_WINDOWS = 64, LEAST_COST_PERCENT = 3, STEERING_PERCENT = 15, GLIMPSING_PERCENT = 4 };

/* In step, each period has one window, which warms for a part of it. */
enum { LEAST_PERIOD_NANOS = 1000000000, PERIOD_NANOS_A_LINE = 4000, PARTS_OF_A_PERIOD = 6 };

typedef enum { WHOLE, GAP, SKIMMING, WARMING, MEASURING } Phase;

static uint64_t whole_work = UINT64_MAX, seed, fixed_gap;
static uint64_t keeps_step, next_period;
static volatile Phase phase;
static uint64_t phase_words, misses_at_start, long_windows, short_ones_left, began_nanos;

/* In instructions that were only counted. */
static uint64_t counted, unseen, unplayed, next_window, part, part_end, gap_start;

/* The time that is left for what is not drawn. */
static int64_t steering_nanos = 1000000000, glimpsing_nanos = 500000000;

/* Of the latest few. */
static uint64_t long_nanos, short_nanos, gap_nanos, gap_instructions, usual_warm_words;

/* Its places are in words from its start. */
static struct Window {
    uint64_t words, warm_words; /* since when the last level has been warm, or 0 */
    uint64_t next_check, met_before[3];
    bool is_drawn, is_long, is_glimpse;
    Weights weights;
    uint64_t stretches_left, stretch_words, next_stretch, between_stretches, not_before_nanos;
    uint64_t strange_words, met_so_far;
    uint64_t steered_at_nanos; /* 0 but in a stretch for strange code */
} window;

/* Takes "windows=WORK,SEED,GAP,STEP": the work for which the run is traced whole; the mean gap, or 0 to
 * go by the clock; and whether to keep in step with other processes. */
bool set_windows(const char *setting) {
    uint64_t *numbers[] = {&whole_work, &seed, &fixed_gap, &keeps_step};
    while (*setting != '=') setting++;
    for (unsigned i = 0; i < sizeof numbers / sizeof *numbers; i++)
        for (*numbers[i] = 0, setting++; *setting >= '0' && *setting <= '9'; setting++) *numbers[i] = 10 * *numbers[i] + *setting - '0';
    return true;
}

CopyKind copy_due(void) { return phase == GAP ? COUNTING : TRACING; }

static uint64_t blend(uint64_t usual, uint64_t latest) { return usual ? (3 * usual + latest) / 4 : latest; }

static void begin_phase(Phase next) {
    const Fidelity fidelity = next == MEASURING ? (window.is_long ? MEASURES : MEASURES_NEAR) : next == SKIMMING && !model.explains ? SKIMS : WARMS;
    model_set_fidelity(fidelity, window.is_drawn && !window.steered_at_nanos ? window.weights : (Weights){1, 1});
    phase = next;
    phase_words = 0;
    misses_at_start = model_traffic.first;
}

static bool is_dear(void) { return model_traffic.first - misses_at_start >= MOST_MISSES_A_PHASE; }

/* ---- Gaps ---- */

static uint64_t period_nanos(void) { return greatest(LEAST_PERIOD_NANOS, PERIOD_NANOS_A_LINE * lines_of(LLC)); }

static uint64_t start_in(uint64_t period) { return period * period_nanos() + (mixed(period) >> 16) % (period_nanos() / 2); }

/* For each long one. */
static uint64_t short_windows(void) { return model.explains || keeps_step ? 0 : usual_warm_words / SKIMMED_A_SHORT_WINDOW; }

static uint64_t part_nanos(void) {
    const uint64_t mean = (long_nanos + (short_nanos || !short_windows() ? short_windows() * short_nanos : long_nanos)) / (1 + short_windows());
    return mean * 100 / greatest(LEAST_COST_PERCENT, COST_PERCENT * FULL_COST_WINDOWS / greatest(FULL_COST_WINDOWS, long_windows));
}

static uint64_t next_part(void) {
    return fixed_gap ? fixed_gap : !long_nanos ? FIRST_GAP : greatest(STRETCH_WORDS, (gap_instructions << 10) / gap_nanos * part_nanos() >> 10);
}

static void draw_window(void) {
    if (keeps_step) {
        const uint64_t now = nanos_by(CLOCK_REALTIME), period = now / period_nanos();
        next_period = start_in(period) > now ? period : period + 1;
        next_window = UINT64_MAX;
        return;
    }
    part = next_part();
    seed = mixed(seed + 1);
    seed ^= seed >> 29;
    next_window = greatest(part_end, counted) + part / 4 + (seed >> 8) % (part / 2 + 1);
    part_end = greatest(part_end, counted) + part;
}

static void restart_gap(void) {
    began_nanos = host_now_nanos();
    gap_start = counted;
}

static void take_gap(void) {
    const uint64_t nanos = host_now_nanos() - began_nanos;
    gap_nanos += nanos + 1 - gap_nanos / 2;
    gap_instructions += counted - gap_start - gap_instructions / 2;
    steering_nanos += nanos * STEERING_PERCENT / 100;
    glimpsing_nanos += nanos * GLIMPSING_PERCENT / 100;
    restart_gap();
}

static void begin_gap(void) {
    const bool was_drawn = phase == WHOLE || window.is_drawn;
    const uint64_t nanos = host_now_nanos() - began_nanos;
    uint64_t *usual_nanos = window.is_long ? &long_nanos : &short_nanos;
    if (window.is_drawn) *usual_nanos = blend(*usual_nanos, nanos);
    if (window.is_long) usual_warm_words = blend(usual_warm_words, window.warm_words);
    if (!was_drawn) *(window.is_glimpse ? &glimpsing_nanos : &steering_nanos) -= nanos;
    if (phase == WHOLE && whole_work) note_used_pages(false);
    begin_phase(GAP);
    note_measured_code();
    if (was_drawn) draw_window();
    restart_gap();
    unseen = window.is_glimpse ? unseen : 0;
    unplayed = 0;
}

/* A program that has slowed down would go long without a window, and just where it probably misses most. */
static void shorten_slow_part(Task *task) {
    if (fixed_gap || keeps_step || !long_nanos || host_now_nanos() - began_nanos < 2 * part_nanos()) return;
    lock(task);
    if (departure || phase != GAP || host_now_nanos() - began_nanos < 2 * part_nanos()) return;
    take_gap();
    part_end = counted;
    draw_window();
}

/* A fork's child starts again. */
void begin_windows(void) {
    counted = part_end = long_windows = short_ones_left = phase_words = 0;
    misses_at_start = model_traffic.first;
    if (phase != WHOLE) begin_phase(phase == MEASURING ? WARMING : phase);
    if (phase == GAP) draw_window(), restart_gap();
    if (phase == WHOLE && !whole_work) begin_gap();
}

/* ---- Windows ---- */

/* When and how much a window measures is settled by those before it. Were that up to its own warming, it
 * would measure most after bursts of misses. */
static void plan_long_window(void) {
    const uint64_t earned = 1 + (model.explains ? usual_warm_words / PLAYED_A_STRETCH : least(MOST_STRETCHES, usual_warm_words / SKIMMED_A_STRETCH));
    const uint64_t served = keeps_step || !short_windows() ? part : (1 + short_windows()) * next_part();
    const uint64_t own = INSTRUCTIONS_A_WINDOW_WORD * usual_warm_words;
    window.weights = (Weights){2 + (own + part) / (earned * STRETCH_WORDS), 2 + (own + served) / (earned * STRETCH_WORDS)};
    window.stretches_left = window.is_drawn && !model.explains ? earned : 1;
    window.stretch_words = (model.explains ? earned : 1) * STRETCH_WORDS;
    window.next_stretch = usual_warm_words + usual_warm_words / 8;
    window.between_stretches = usual_warm_words / (2 * earned);
    if (window.is_drawn) short_ones_left = short_windows();
}

static void begin_window(bool is_drawn) {
    if (keeps_step && is_drawn) part = counted - gap_start;
    take_gap();
    window = (struct Window){
        .is_drawn = is_drawn,
        .is_long = is_drawn ? !short_ones_left : !short_windows() || fixed_gap || steering_nanos >= (int64_t)long_nanos,
        .next_check = LEAST_WORDS_A_LINE * lines_of(LLC) / 2,
        .weights.near = 2 + 2 * part / STRETCH_WORDS,
        .stretches_left = 1,
        .stretch_words = STRETCH_WORDS / 2,
        .not_before_nanos = keeps_step && is_drawn ? start_in(next_period) + period_nanos() / PARTS_OF_A_PERIOD : 0,
    };
    if (window.is_long) {
        long_windows++;
        plan_long_window();
        report_counts(); /* estimates may be made now, of all that has run so far */
    } else if (is_drawn) {
        short_ones_left--;
    }
    if (window.is_long) note_used_pages(true);
    model_begin_window(window.is_long);
    begin_phase(SKIMMING);
}

static void begin_glimpse(void) {
    take_gap();
    window = (struct Window){.is_glimpse = true, .steered_at_nanos = began_nanos};
    if (model.explains) note_used_pages(true);
    begin_phase(WARMING);
}

/* The checks lie a quarter apart, so the latest three span a third of the window or more. A level that was warm
 * for one phase of the program may be cold for the next. */
static bool is_warm(void) {
    const uint64_t met = model_traffic.met, lines = lines_of(LLC) + lines_of(L2);
    if (model_is_filled()) return true;
    if (!window.is_long) return met >= FILLS_OF_L2 * lines_of(L2) || window.words >= MOST_WORDS_A_LINE * lines_of(L2);
    if (window.words >= window.next_check) {
        window.next_check = window.words + window.words / 4;
        window.met_before[2] = window.met_before[1];
        window.met_before[1] = window.met_before[0];
        window.met_before[0] = met;
    }
    return window.words >= LEAST_WORDS_A_LINE * lines &&
           ((met - window.met_before[2]) * FEW_NEW_LINES <= met || met * QUIET_WORDS_A_LINE < window.words ||
            window.words >= (model.explains ? MOST_UNSKIMMED_WORDS_A_LINE : MOST_WORDS_A_LINE) * lines);
}

/* Code that may never run again is at least played, even with a cold last level. */
static bool is_strange(const Segment *code) { return code && model_best_fidelity(code) > (window.warm_words ? MEASURES : WARMS); }

static void after_skimming(uint64_t words, const Segment *sample) {
    const uint64_t strangeness = words + STRANGE_WORDS_A_NEW_LINE * (model_traffic.met - window.met_so_far);
    window.met_so_far = model_traffic.met;
    window.warm_words = !is_warm() ? 0 : window.warm_words ? window.warm_words : window.words;
    if (window.is_long && window.warm_words && !usual_warm_words) { /* the first has none before it */
        usual_warm_words = window.warm_words;
        long_nanos = window.is_drawn ? host_now_nanos() - began_nanos : 0;
        plan_long_window();
    }
    if (window.warm_words && (window.words >= window.next_stretch || is_dear()) && (!window.not_before_nanos || nanos_by(CLOCK_REALTIME) >= window.not_before_nanos)) {
        begin_phase(WARMING);
    } else if (window.is_long && !model.explains && is_strange(sample) && (window.strange_words += strangeness) >= STRANGE_WORDS && (steering_nanos > 0 || fixed_gap)) {
        window.steered_at_nanos = host_now_nanos();
        begin_phase(WARMING);
    }
}

static void end_stretch(void) {
    if (!window.steered_at_nanos) {
        window.stretches_left--;
        window.next_stretch = window.words + window.between_stretches;
    } else if (!window.is_glimpse) {
        const uint64_t nanos = host_now_nanos() - window.steered_at_nanos;
        steering_nanos -= nanos;
        began_nanos += nanos;
    }
    if (window.steered_at_nanos && phase == WARMING) model_report();
    window.steered_at_nanos = window.strange_words = 0;
    window.met_so_far = model_traffic.met;
    if (window.stretches_left)
        begin_phase(SKIMMING);
    else
        begin_gap();
}

/* A loop may miss the last level only in its first pass over new memory, which is too brief to be measured. So new pages are put
 * down to the code that ran at the looks before and after them. Other code may have touched them, so this only widens intervals. */
static void note_filling(Task *task, const Segment *code, uint64_t bytes) {
    const Segment *before = task->look.code;
    const uint64_t lines = bytes >> geometry_of(LLC)->line_shift;
    if (lines && before) model_count_filling(task->thread, before, lines);
    if (lines && code && code != before) model_count_filling(task->thread, code, lines);
    task->look.code = code ? code : before;
}

void before_playing(Task *task, const Segment *next) {
    if (phase != WHOLE) note_filling(task, next, phase == MEASURING ? 0 : take_faulted_bytes(task));
}

void after_playing(Task *task, uint64_t words, const Segment *sample) {
    phase_words += words;
    window.words += words;
    switch (phase) {
    case WHOLE:
        if (phase_words + WORK_OF_A_MISS * (model_traffic.first - misses_at_start) >= whole_work) begin_gap();
        break;
    case SKIMMING: after_skimming(words, sample); break;
    case WARMING:
        if (phase_words < greatest(LEAST_WARMING_WORDS, WARMING_WORDS_A_LINE * lines_of(L2))) break;
        if (window.warm_words)
            begin_phase(MEASURING);
        else
            end_stretch();
        break;
    case MEASURING:
        if (phase_words >= window.stretch_words || is_dear()) end_stretch();
        break;
    case GAP: break;
    }
    if (sample && phase != WHOLE) take_faulted_bytes(task); /* those were the model's own */
}

static bool is_filling(Task *task, const Block *block, uint64_t now) {
    const uint64_t filled = take_faulted_bytes(task), instructions = now - task->look.counted;
    const bool is_dense = filled && filled * MOST_INSTRUCTIONS_A_FILLED_BYTE >= instructions;
    task->look.counted = now;
    if (is_dense) lock(task);
    note_filling(task, block->code, is_dense && !departure ? filled : 0);
    return is_dense && filled >= LEAST_FILLED_BYTES;
}

void after_counting(Task *task, Block *block, uint64_t instructions) {
    enum { BETWEEN_LOOKS_AT_THE_CLOCK = 24 };
    const uint64_t now = __atomic_add_fetch(&counted, instructions, __ATOMIC_RELAXED);
    if ((now ^ (now - instructions)) >> BETWEEN_LOOKS_AT_THE_CLOCK) {
        report_if_due(task);
        shorten_slow_part(task);
        if (keeps_step && nanos_by(CLOCK_REALTIME) >= start_in(next_period)) next_window = 0;
    }
    const bool fills = instructions >= LEAST_FILLING_GRANT && is_filling(task, block, now) && !block->is_played;
    if (block->is_measured && now < next_window) return;
    if (now < next_window && instructions < LEAST_UNSEEN / 64 && !fills) return;
    lock(task);
    if (departure || phase != GAP) return;
    recall_windows(block);
    unseen += block->is_measured ? 0 : instructions;
    unplayed += block->is_played ? 0 : instructions;
    if (now >= next_window || (unseen >= greatest(LEAST_UNSEEN, now / UNSEEN_SHARE) && (steering_nanos > 0 || fixed_gap))) {
        begin_window(now >= next_window);
    } else if (!block->is_played && (fills || unplayed >= greatest(LEAST_UNSEEN, now / UNPLAYED_SHARE)) && (glimpsing_nanos > 0 || fixed_gap)) {
        block->is_played = true;
        begin_glimpse();
    }
    if (phase != GAP) take_faulted_bytes(task); /* those were the model's own */
}
