/* SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Mends where Valgrind's process differs from a native one: its argv[0], its limits on descriptors
 * and on the stack, the room for its mappings, and FMA. The __wrap_ functions replace calls inside
 * Valgrind's core; SimulatorBuild.java names them to the linker. */
#include "tool.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

/* Parts of the core that its public headers leave out. */
extern Word VG_(clo_main_stacksize);
extern struct vki_rlimit VG_(client_rlimit_stack);
extern Addr VG_(clstk_end);
extern Int VG_(fd_soft_limit), VG_(fd_hard_limit);
extern SysRes VG_(am_mmap_anon_float_client)(SizeT bytes, Int protection);

typedef struct {
    enum { FIXED, HINTED, ANYWHERE } kind;
    Addr start, bytes;
} MapRequest;

/* Valgrind manages 128 GiB of addresses: the program's, then its own, and the main stack on top. */
static const Addr PROGRAMS_END = 48ULL << 30, FAR_AWAY = 1ULL << 40;
static const ULong LARGEST_STACK_BYTES = 56ULL << 30;
enum { VALGRINDS_DESCRIPTORS = 12 };

static struct vki_rlimit descriptors; /* as the program should see them */
static Int first_reserved;            /* fd_hard_limit, while a call is let past it; or 0 */

void __real_vgPlain_split_up_argv(Int count, HChar **arguments);

/* Called before Valgrind takes descriptors or makes the stack, which it would stop at 16 MB.
 * Room is left for the hard limit, since the program may raise the soft one. */
void __wrap_vgPlain_split_up_argv(Int count, HChar **arguments) {
    struct vki_rlimit stack;
    if (VG_(getrlimit)(VKI_RLIMIT_STACK, &stack) == 0)
        VG_(clo_main_stacksize) = VG_MIN(stack.rlim_max, LARGEST_STACK_BYTES);
    VG_(getrlimit)(VKI_RLIMIT_NOFILE, &descriptors);
    __real_vgPlain_split_up_argv(count, arguments);
}

const NSegment *__real_vgPlain_am_extend_into_adjacent_reservation_client(Addr address, SSizeT change, Bool *overflows);

const NSegment *__wrap_vgPlain_am_extend_into_adjacent_reservation_client(Addr address, SSizeT change, Bool *overflows) {
    const NSegment *stack = VG_(am_find_nsegment)(address);
    if (change < 0 && stack && VG_(clstk_end) - stack->start - change > VG_(client_rlimit_stack).rlim_cur) {
        *overflows = True;
        return NULL;
    }
    return __real_vgPlain_am_extend_into_adjacent_reservation_client(address, change, overflows);
}

Addr __real_vgPlain_am_get_advisory(const MapRequest *request, Bool for_program, Bool *found);

/* What does not fit in the program's part goes beyond Valgrind's addresses, where it takes hints. */
Addr __wrap_vgPlain_am_get_advisory(const MapRequest *request, Bool for_program, Bool *found) {
    Addr advised = __real_vgPlain_am_get_advisory(request, for_program, found);
    if (!for_program || request->kind == FIXED || request->bytes == 0 ||
        (*found && (advised == request->start || advised + request->bytes <= PROGRAMS_END)))
        return advised;
    for (const NSegment *gap = VG_(am_find_nsegment)(FAR_AWAY); gap && gap->end + 1;
         gap = VG_(am_find_nsegment)(gap->end + 1)) {
        Addr start = VG_MAX(gap->start, FAR_AWAY);
        if (gap->kind == SkResvn && gap->end - start >= request->bytes - 1) {
            *found = True;
            return start;
        }
    }
    return advised;
}

/* For mremap and shmat. */
Addr __wrap_vgPlain_am_get_advisory_client_simple(Addr start, SizeT bytes, Bool *found) {
    return __wrap_vgPlain_am_get_advisory(&(MapRequest){start ? FIXED : ANYWHERE, start, bytes}, True, found);
}

/* Called as the main thread ends, which a stack beyond the largest makes it do. */
void check_stack(Addr sp) {
    if (VG_(client_rlimit_stack).rlim_cur > LARGEST_STACK_BYTES && sp > PROGRAMS_END &&
        sp <= VG_(clstk_end) - LARGEST_STACK_BYTES + VKI_PAGE_SIZE)
        VG_(umsg)("--main-stacksize is too low\n");
}

void __real_vgModuleLocal_am_barf_toolow(const HChar *table);

/* Valgrind says this on stderr alone, where jcollect would not learn of it. */
void __wrap_vgModuleLocal_am_barf_toolow(const HChar *table) {
    VG_(umsg)("%s is too low\n", table);
    __real_vgModuleLocal_am_barf_toolow(table);
}

/* Older Valgrinds work out a fused multiply-add in software: slowly, and with some zeros wrong. */
#ifdef VGA_amd64
#define FUSES __attribute__((target("fma")))
#else
#define FUSES
#endif

FUSES void __wrap_h_generic_calc_MAddF64(Double *sum, Double *a, Double *b, Double *c) { *sum = __builtin_fma(*a, *b, *c); }

FUSES void __wrap_h_generic_calc_MAddF32(Float *sum, Float *a, Float *b, Float *c) { *sum = __builtin_fmaf(*a, *b, *c); }

/* The arguments stand just before the environment. */
void set_first_argument(const HChar *text) {
    HChar **first = VG_(client_envp) - VG_(sizeXA)(VG_(args_for_client)) - 2;
    if (VG_(strcmp)(*first, text) == 0) return;
    SysRes page = VG_(am_mmap_anon_float_client)(VG_(strlen)(text) + 1, VKI_PROT_READ | VKI_PROT_WRITE);
    if (!sr_isError(page)) *first = VG_(strcpy)((HChar *)sr_Res(page), text);
}

/* The limit on descriptors that a call sets (which is 0) or gets (1); NULL if it does not. */
static struct vki_rlimit *descriptor_limit_in(UInt number, const UWord *arguments, UInt which) {
    UWord address = 0;
    if (number == __NR_prlimit64 && (!(Int)arguments[0] || (Int)arguments[0] == VG_(getpid)()) &&
        (Int)arguments[1] == VKI_RLIMIT_NOFILE)
        address = arguments[2 + which];
    if (number == (which ? __NR_getrlimit : __NR_setrlimit) && (Int)arguments[0] == VKI_RLIMIT_NOFILE)
        address = arguments[1];
    return address && VG_(am_is_valid_for_client)(address, sizeof descriptors, which ? VKI_PROT_WRITE : VKI_PROT_READ)
               ? (struct vki_rlimit *)address
               : NULL;
}

/* Valgrind keeps the limits to itself, where the next program would miss them. */
void pass_on_limits(void) {
    struct vki_rlimit real;
    VG_(getrlimit)(VKI_RLIMIT_NOFILE, &real);
    real.rlim_cur = descriptors.rlim_cur;
    VG_(setrlimit)(VKI_RLIMIT_NOFILE, &real);
    VG_(setrlimit)(VKI_RLIMIT_STACK, &VG_(client_rlimit_stack));
}

/* Leaves room for Valgrind's descriptors above the program's. */
static void fit_descriptors(void) {
    struct vki_rlimit real;
    VG_(getrlimit)(VKI_RLIMIT_NOFILE, &real);
    real.rlim_cur = VG_MIN(real.rlim_max, VG_MAX(descriptors.rlim_cur, (ULong)VG_(fd_hard_limit)) + VALGRINDS_DESCRIPTORS);
    VG_(setrlimit)(VKI_RLIMIT_NOFILE, &real);
    VG_(fd_hard_limit) = real.rlim_cur - VALGRINDS_DESCRIPTORS;
    VG_(fd_soft_limit) = VG_MIN(descriptors.rlim_cur, (ULong)VG_(fd_hard_limit));
}

static struct vki_rlimit asked;

/* Valgrind refuses any hard limit but its own, which is the soft one that it started with. */
void before_limit_call(UInt number, const UWord *arguments) {
    const struct vki_rlimit *limit = descriptor_limit_in(number, arguments, 0);
    if (!limit || limit->rlim_max > descriptors.rlim_max) return;
    asked = *limit;
    first_reserved = VG_(fd_hard_limit);
    VG_(fd_hard_limit) = asked.rlim_max;
}

void after_limit_call(UInt number, const UWord *arguments, Bool failed) {
    struct vki_rlimit *limit = failed ? NULL : descriptor_limit_in(number, arguments, 1);
    if (limit) *limit = descriptors;
    if (first_reserved) {
        VG_(fd_hard_limit) = first_reserved;
        if (!failed) descriptors = asked;
    }
    if (first_reserved || number == __NR_execve || number == __NR_execveat) fit_descriptors();
    first_reserved = 0;
}
