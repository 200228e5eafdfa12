/* The program's system calls. Most go to the kernel as they are, from outside the runtime, so that a
 * signal meets them as it would natively. */
#include "runtime.h"

#include <asm/prctl.h>
#include <linux/futex.h>
#include <linux/mman.h>
#include <linux/prctl.h>

enum { CLONE3 = 435, PKEY_MPROTECT = 329, SYSCALL_USER_DISPATCH = 59, SHADOW_STACK_ENABLE = 0x5001, SHM_REMAP = 040000 };

static NO_RETURN void pass_on(Task *task) {
    set_running(task, false);
    task->slots.destination = (uint64_t)make_system_call;
    unlock(task);
    unblock_signals(task);
    leave_runtime();
}

static NO_RETURN void finish(Task *task, long result) {
    finish_system_call(&task->slots, result);
    resume(task);
}

static long make(uint64_t number, const uint64_t *a) { return system_call(number, a[0], a[1], a[2], a[3], a[4], a[5]); }

static void before_change(uint64_t start, uint64_t bytes, bool is_unmapped) {
    if (overlaps_runtime(start, bytes)) depart(NO_MEMORY);
    discard_code(start, bytes);
    forget_mappings(start, bytes, is_unmapped);
}

/* The lock is held throughout, so that no thread translates what is going. Only a call that may wait
 * for pages is made without it. */
static NO_RETURN void change_memory(Task *task, uint64_t number, const uint64_t *a) {
    catch_up(task);
    if (number == __NR_munmap || number == __NR_mremap || (number == __NR_mmap && (a[3] & MAP_FIXED))) before_change(a[0], a[1], true);
    if (number == __NR_mprotect || number == PKEY_MPROTECT || (number == __NR_madvise && (int)a[2] == MADV_DONTNEED))
        before_change(a[0], a[1], false);
    if (number == __NR_mremap && (a[3] & MREMAP_FIXED)) before_change(a[4], a[2], true);
    if (number == __NR_madvise || (number == __NR_mmap && (a[3] & (MAP_POPULATE | MAP_LOCKED)))) unlock(task);
    const long result = make(number, a);
    finish_system_call(&task->slots, result);
    catch_up(task);
    model_follow_call(task->thread, number, a, result);
    resume(task);
}

/* The size of a System V segment is not known here, and it is seldom code. */
static void before_detaching(Task *task, uint64_t start) {
    catch_up(task);
    const Mapping *mapping = known_mapping(start);
    if (mapping) before_change(start, mapping->end - start, true);
}

/* OpenMP's threads are told to sleep at once, since their spinning would be counted. Waking one takes longer than a short parallel
 * region, above all in a virtual machine. So they spin here instead, unseen, for as long as that mostly spares them the sleep. */
static void spin_before_sleep(Task *task, const uint64_t *a) {
    enum { SPIN_NANOS = 200000, COST_OF_A_FAILURE = 4, MOST_DOUBT = 64 };
    const int operation = a[1] & FUTEX_CMD_MASK;
    if ((operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET) || a[3] || copy_due() != COUNTING) return;
    if (task->doubts_spinning >= MOST_DOUBT) {
        task->doubts_spinning--;
        return;
    }
    unlock(task);
    uint32_t word;
    for (const uint64_t end = host_now_nanos() + SPIN_NANOS; !task->slots.has_signal && host_now_nanos() < end;)
        if (!copy_from_program(&word, a[0], sizeof word) || word != (uint32_t)a[2]) {
            task->doubts_spinning -= task->doubts_spinning > 0;
            return;
        }
    task->doubts_spinning += task->doubts_spinning + COST_OF_A_FAILURE < MOST_DOUBT ? COST_OF_A_FAILURE : MOST_DOUBT;
}

void handle_system_call(Task *task) {
    const uint64_t number = task->call.number = (uint32_t)task->slots.registers[CALL_NUMBER];
    uint64_t a[6];
    system_call_arguments(&task->slots, a);
    if (task->slots.trace != task->played) catch_up(task);
    if (number == __NR_futex) spin_before_sleep(task, a);
    while (is_dying && !task->slots.has_signal) unlock(task), CALL(sched_yield);
    switch (number) {
    case __NR_rt_sigaction:
    case __NR_sigaltstack:
    case __NR_rt_sigreturn:
    case __NR_clone:
    case CLONE3:
    case __NR_fork:
    case __NR_vfork:
    case __NR_exit:
    case __NR_exit_group:
        block_signals(task);
    }
    if (task->slots.has_signal) resume(task);
    switch (number) {
    case __NR_rt_sigaction: finish(task, change_action(task, a));
    case __NR_sigaltstack: finish(task, change_alternate_stack(task, a));
    case __NR_rt_sigreturn: return_from_handler(task);
    case __NR_clone:
    case CLONE3:
    case __NR_fork:
    case __NR_vfork: handle_clone(task, number, a);
    case __NR_exit: end_task(task, a[0]);
    case __NR_exit_group: finish_log(task), finish(task, make(number, a));
    case __NR_execve:
    case __NR_execveat: finish_log_for_call(task); break;
    case __NR_kill: before_kill(task, a); break;
    case __NR_mmap:
    case __NR_munmap:
    case __NR_mremap:
    case __NR_mprotect:
    case PKEY_MPROTECT:
    case __NR_madvise: change_memory(task, number, a);
    case __NR_shmdt: before_detaching(task, a[0]); break;
    case __NR_shmat:
        if (a[2] & SHM_REMAP) before_detaching(task, a[1]);
        break;
    case __NR_arch_prctl:
        if (a[0] == ARCH_SET_GS || a[0] == ARCH_GET_GS || a[0] == SHADOW_STACK_ENABLE) depart(OWN_SEGMENT);
        if (a[0] == ARCH_SET_FS) task->slots.thread_pointer = a[1];
        break;
    case __NR_prctl:
        if ((int)a[0] == PR_SET_SECCOMP || (int)a[0] == SYSCALL_USER_DISPATCH) depart(SANDBOX);
        if ((int)a[0] == PR_SET_THP_DISABLE) change_memory(task, number, a);
        break;
    case __NR_seccomp:
    case __NR_chroot:
    case __NR_pivot_root: depart(SANDBOX);
    }
    pass_on(task);
}
