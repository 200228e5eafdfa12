/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * The tool's life: options, threads, forks and execs. The __wrap_ functions replace calls inside
 * Valgrind's core; SimulatorBuild.java names them to the linker. */
#include "simulator.h"

#ifdef VGA_amd64
#include <cpuid.h>
#endif

#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_machine.h"
#include "pub_tool_options.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

/* Parts of the core that its public headers leave out. */
extern void VG_(discard_translations)(Addr start, ULong bytes, const HChar *who);
extern SysRes VG_(do_syscall)(UWord number, UWord a, UWord b, UWord c, UWord d, UWord e, UWord f, UWord g, UWord h);

#include "gate.h"

#define FIRST_ARGUMENT "--argv0"

enum { BLOCKS_BETWEEN_LOOKS_AT_THE_CLOCK = 1 << 20, FIRST_REPORT_MILLIS = 1000 };

Bool has_popcount;

static const HChar *folder, *first_argument;
static HChar *const *next_environment; /* of the exec that is under way */
static Thread **threads; /* by ThreadId */
static UInt threads_created;

static void log_all_counts(void) {
    play_trace();
    log_time();
    for (ThreadId id = 0; id < VG_N_THREADS; id++)
        if (threads[id]) log_counts(threads[id]);
    if (explains) take_sites(True);
}

/* Each report repeats every busy instruction, so they thin out as the run goes on. */
static void report_now_and_then(ULong blocks_done) {
    static ULong next_look;
    static UInt next_report = FIRST_REPORT_MILLIS;
    if (blocks_done < next_look) return;
    next_look = blocks_done + BLOCKS_BETWEEN_LOOKS_AT_THE_CLOCK;
    UInt now = VG_(read_millisecond_timer)();
    if (now < next_report) return;
    next_report = now + VG_MAX(FIRST_REPORT_MILLIS, now / 32);
    log_all_counts();
    flush_log();
}

static void thread_created(ThreadId parent, ThreadId child) {
    threads[child] = new_thread(threads_created++);
    if (follows_calls || follows_regions) begin_paths(threads[child], threads[parent]);
}

static void forget_thread(ThreadId id) {
    for (ThreadId other = 0; other < VG_N_THREADS && threads[id]->paths; other++)
        if (threads[other]) forget_creator(threads[other], threads[id]);
    free_thread(threads[id]);
    threads[id] = NULL;
}

static Bool client_request(ThreadId id, UWord *words, UWord *result) {
    *result = 0;
    return take_request(threads[id], words);
}

static void thread_resumes(ThreadId id, ULong blocks_done) {
    running = threads[id];
    if (explains) note_resumption(id, blocks_done);
    if (!running->announced) log_thread(running);
}

static void thread_pauses(ThreadId id, ULong blocks_done) {
    (void)id;
    play_trace();
    report_now_and_then(blocks_done);
}

static void thread_exits(ThreadId id) {
    if (!threads[id]) return;
    if (id == 1) check_stack(VG_(get_SP)(id));
    log_time();
    log_counts(threads[id]);
    forget_thread(id);
    if (explains) take_sites(True);
}

/* The child keeps a copy of the caches, but none of the counts. */
static void forked(ThreadId survivor) {
    for (ThreadId id = 0; id < VG_N_THREADS; id++)
        if (threads[id] && id != survivor) forget_thread(id);
    begin_log(folder);
    discard_counts(threads[survivor]);
    if (explains) restart_data(threads[survivor]);
    threads[survivor]->number = 0;
    threads_created = 1;
    log_thread(threads[survivor]);
}

static void finish(Int status) {
    (void)status;
    play_trace();
    for (ThreadId id = 0; explains && id < VG_N_THREADS; id++)
        if (threads[id]) settle_thread(threads[id]);
    if (explains) settle_last_level();
    log_all_counts();
    log_end();
    flush_log();
}

/* Keeping every register exact at every access is slow, and matters only to a program that goes on
 * after a fault: a garbage collector, say. Its handler needs the faulting address, so SA_SIGINFO. */
static void before_system_call(ThreadId id, UInt number, UWord *arguments, UInt count) {
    (void)id, (void)count;
    before_limit_call(number, arguments);
    if (number == __NR_execve || number == __NR_execveat)
        next_environment = (HChar *const *)arguments[number == __NR_execve ? 2 : 3];
    if (number != __NR_rt_sigaction || (arguments[0] != VKI_SIGSEGV && arguments[0] != VKI_SIGBUS) ||
        VG_(clo_px_file_backed) == VexRegUpdAllregsAtMemAccess)
        return;
    const vki_sigaction_toK_t *action = (const vki_sigaction_toK_t *)arguments[1];
    if (VG_(am_is_valid_for_client)(arguments[1], sizeof *action, VKI_PROT_READ) &&
        (action->sa_flags & VKI_SA_SIGINFO)) {
        VG_(clo_px_file_backed) = VexRegUpdAllregsAtMemAccess;
        VG_(discard_translations)(0x1000, ~0xfffULL, "jcollect");
    }
}

static void after_system_call(ThreadId id, UInt number, UWord *arguments, UInt count, SysRes result) {
    (void)count;
    after_limit_call(number, arguments, sr_isError(result));
    if (explains && !sr_isError(result)) note_system_call(threads[id], number, arguments, sr_Res(result));
}

static long gate_call(long number, long a, long b, long c, long d, long e) {
    SysRes result = VG_(do_syscall)(number, a, b, c, d, e, 0, 0, 0);
    return sr_isError(result) ? -(long)sr_Err(result) : (long)sr_Res(result);
}

/* Called just before each exec, which may yet fail. Usually the hook has chosen already, and the
 * program is Valgrind's launcher; but a static program has no hook. */
Bool __wrap_vgPlain_should_we_trace_this_child(const HChar *path, const HChar **arguments) {
    Bool traced = path && gate_admits(folder, path, next_environment);
    for (Word i = 0; traced && i < VG_(sizeXA)(VG_(args_for_valgrind)); i++) {
        HChar **option = VG_(indexXA)(VG_(args_for_valgrind), i);
        if (!VG_STREQN(sizeof FIRST_ARGUMENT, *option, FIRST_ARGUMENT "=")) continue;
        const HChar *first = arguments ? arguments[0] : "";
        *option = VG_(malloc)("jcollect.option", sizeof FIRST_ARGUMENT + VG_(strlen)(first) + 1);
        VG_(sprintf)(*option, FIRST_ARGUMENT "=%s", first);
    }
    finish(0);
    pass_on_limits();
    return traced;
}

/* jcollect reads symbols itself. Valgrind's reader is slow, and aborts on DWARF newer than it. */
ULong __wrap_vgPlain_di_notify_mmap(Addr address, Bool any_file, Int fd) {
    (void)address, (void)any_file, (void)fd;
    return 0;
}

/* --level=LEVEL,SETS,WAYS,LINE_SHIFT comes from jcollect, which has checked it. */
static Bool take_option(const HChar *option) {
    const HChar *value;
    if (VG_STR_CLO(option, "--folder", folder)) return True;
    if (VG_STR_CLO(option, FIRST_ARGUMENT, first_argument)) return True;
    if (VG_BOOL_CLO(option, "--arrays", explains)) return True;
    if (VG_BOOL_CLO(option, "--calls", follows_calls)) return True;
    if (VG_BOOL_CLO(option, "--regions", follows_regions)) return True;
    if (VG_BOOL_CLO(option, "--paused", is_paused)) return True;
    if (!(VG_STR_CLO(option, "--level", value))) return False;
    HChar *rest;
    ULong level = VG_(strtoull10)(value, &rest);
    if (level >= LEVELS) return False;
    geometry[level].sets = VG_(strtoull10)(rest + 1, &rest);
    geometry[level].ways = VG_(strtoull10)(rest + 1, &rest);
    geometry[level].line_shift = VG_(strtoull10)(rest + 1, &rest);
    return True;
}

static void print_usage(void) { VG_(printf)("    This tool is run by jcollect, which gives its options.\n"); }

static void start(void) {
    tl_assert2(folder && geometry[L1D].sets, "--folder and --level are missing");
    /* Chasing runs both sides of && and || ahead of the test, and would count them both. */
    VG_(clo_vex_control).guest_chase = False;
    /* An instruction that Valgrind has unrolled would seem to have a multiple of its stride. */
    if (explains) VG_(clo_vex_control).iropt_unroll_thresh = 0;
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtMemAccess;
    VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
#ifdef VGA_amd64
    UInt unused, features;
    has_popcount = __get_cpuid(1, &unused, &unused, &features, &unused) && (features & bit_POPCNT);
#endif
    threads = VG_(calloc)("jcollect.threads", VG_N_THREADS, sizeof *threads);
    if (first_argument) set_first_argument(first_argument);
    begin_log(folder);
}

static void describe(void) {
    VG_(details_name)("jcollect");
    VG_(details_version)(NULL);
    VG_(details_description)("a simulator of private and shared caches");
    VG_(details_copyright_author)("Copyright the jcollect authors, under the GNU GPL.");
    VG_(details_bug_reports_to)("the jcollect project");
    VG_(details_avg_translation_sizeB)(400);
    VG_(basic_tool_funcs)(start, instrument, finish);
    VG_(needs_command_line_options)(take_option, print_usage, print_usage);
    VG_(needs_client_requests)(client_request);
    VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
    VG_(track_new_mem_startup)(code_mapped);
    VG_(track_new_mem_mmap)(code_mapped);
    VG_(track_die_mem_munmap)(code_unmapped);
    VG_(track_pre_thread_ll_create)(thread_created);
    VG_(track_pre_thread_ll_exit)(thread_exits);
    VG_(track_start_client_code)(thread_resumes);
    VG_(track_stop_client_code)(thread_pauses);
    VG_(atfork)(NULL, NULL, forked);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
