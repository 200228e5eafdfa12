/* Between the program and calls.c. Compilers rely on what a routine of their own leaves alone,
 * whatever the calling convention says, so every general register and the flags are kept.
 *
 * Each return stub holds the distance to its entry of real_returns, from which its call frame
 * information computes the caller. Its frame is said to be 8 bytes, although it has none: libgcc
 * tells frames apart by that address, and would take the stub for the frame that catches. */
#include "agent.h"
#include "thunks.h"

#define QUOTED(text) #text
#define NUMBER(name) QUOTED(name)
#define ROUTINE_NAMED(name) ".globl " #name "\n .hidden " #name "\n .type " #name ", %function\n" #name ":\n"
#define END_OF(name) ".cfi_endproc\n .size " #name ", . - " #name "\n"

/* DW_OP_plus_uconst 8, dup, deref, plus, deref */
#define FROM_STUB_TO_CALLER "0x23, 8, 0x12, 0x06, 0x22, 0x06\n"

#ifdef __x86_64__

#define SAVE                                                                                                  \
    "push %rbp\n .cfi_adjust_cfa_offset 8\n .cfi_rel_offset %rbp, 0\n mov %rsp, %rbp\n"                       \
    ".cfi_def_cfa_register %rbp\n pushfq\n"                                                                   \
    ".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n push %\\r\n .endr\n and $-16, %rsp\n"
#define RESTORE                                                                                               \
    "lea -80(%rbp), %rsp\n .irp r, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax\n pop %\\r\n .endr\n popfq\n"    \
    "pop %rbp\n .cfi_def_cfa_register %rsp\n .cfi_adjust_cfa_offset -8\n .cfi_restore %rbp\n ret\n"

__asm__(".text\n"
        /* On the stack: our return address, the tag, the red zone, the routine's return address. */
        ROUTINE_NAMED(entry_thunk) ".cfi_startproc\n .cfi_def_cfa_offset 152\n" SAVE
        "mov %rdi, %rcx\n mov 16(%rbp), %edi\n lea 152(%rbp), %rsi\n lea 160(%rbp), %rdx\n"
        "call call_entered\n" RESTORE END_OF(entry_thunk)

        ROUTINE_NAMED(return_thunk) ".cfi_startproc\n" SAVE
        "mov 8(%rbp), %rdi\n lea 16(%rbp), %rsi\n call call_left\n mov %rax, 8(%rbp)\n" RESTORE END_OF(return_thunk)

        ROUTINE_NAMED(rehearsed_routine) ".cfi_startproc\n lea -128(%rsp), %rsp\n .cfi_def_cfa_offset 136\n"
        "push $" NUMBER(REHEARSED) "\n .cfi_def_cfa_offset 144\n call entry_thunk\n lea 136(%rsp), %rsp\n"
        ".cfi_def_cfa_offset 8\n ret\n" END_OF(rehearsed_routine)

        /* Unwinders look up the byte before a return address. */
        ".balign 16\n .cfi_startproc\n .cfi_escape 0x14, 7, 1\n" /* rsp = CFA - 8 */
        ".cfi_escape 0x16, 16, 11, 0x80, 0, 0x09, 0xf0, 0x1a, " FROM_STUB_TO_CALLER /* rip & -16 */
        ".fill 16, 1, 0xcc\n" ROUTINE_NAMED(return_stubs)
        ".set place, 0\n .rept " NUMBER(STUBS) "\n call return_thunk\n .fill 3, 1, 0xcc\n"
        ".quad real_returns + place - .\n .set place, place + 8\n .endr\n" END_OF(return_stubs));

#else

#define PAIRS(op)                                                                                             \
    op " x0, x1, [sp, 16]\n" op " x2, x3, [sp, 32]\n" op " x4, x5, [sp, 48]\n" op " x6, x7, [sp, 64]\n"       \
    op " x8, x9, [sp, 80]\n" op " x10, x11, [sp, 96]\n" op " x12, x13, [sp, 112]\n"                           \
    op " x14, x15, [sp, 128]\n" op " x16, x17, [sp, 144]\n"
#define SAVE                                                                                                  \
    "stp x29, x30, [sp, -176]!\n .cfi_adjust_cfa_offset 176\n .cfi_rel_offset x29, 0\n" PAIRS("stp")          \
    "mrs x9, nzcv\n stp x18, x9, [sp, 160]\n"
#define RESTORE                                                                                               \
    "ldp x18, x9, [sp, 160]\n msr nzcv, x9\n" PAIRS("ldp")                                                    \
    "ldp x29, x30, [sp], 176\n .cfi_adjust_cfa_offset -176\n .cfi_restore x29\n"

__asm__(".text\n .balign 4\n"
        /* The tag is in w16. On the stack: x16, x17, and the routine's return address. */
        ROUTINE_NAMED(entry_thunk) ".cfi_startproc\n .cfi_def_cfa_offset 32\n .cfi_offset x30, -16\n" SAVE
        "mov x3, x0\n mov w0, w16\n add x1, sp, 192\n add x2, sp, 208\n bl call_entered\n" RESTORE "ret\n"
        END_OF(entry_thunk)

        ROUTINE_NAMED(return_thunk) ".cfi_startproc\n" SAVE ".cfi_rel_offset x30, 8\n"
        "mov x0, x30\n add x1, sp, 176\n bl call_left\n str x0, [sp, 8]\n" RESTORE ".cfi_restore x30\n ret\n"
        END_OF(return_thunk)

        ROUTINE_NAMED(rehearsed_routine) ".cfi_startproc\n stp x16, x17, [sp, -32]!\n .cfi_def_cfa_offset 32\n"
        "str x30, [sp, 16]\n .cfi_offset x30, -16\n mov w16, " NUMBER(REHEARSED) "\n bl entry_thunk\n"
        "ldr x30, [sp, 16]\n ldp x16, x17, [sp], 32\n .cfi_def_cfa_offset 0\n .cfi_restore x30\n ret\n"
        END_OF(rehearsed_routine)

        ".balign 16\n .cfi_startproc\n .cfi_def_cfa_offset 8\n .cfi_escape 0x14, 31, 1\n" /* sp = CFA - 8 */
        /* x30 without its low bits or an authentication code */
        ".cfi_escape 0x16, 30, 18, 0x8e, 0, 0x0e, 0xf0, 0xff, 0xff, 0xff, 0xff, 0xff, 0, 0, 0x1a, " FROM_STUB_TO_CALLER
        ".rept 4\n brk 0\n .endr\n" ROUTINE_NAMED(return_stubs)
        ".set place, 0\n .rept " NUMBER(STUBS) "\n bl return_thunk\n brk 0\n"
        ".quad real_returns + place - .\n .set place, place + 8\n .endr\n" END_OF(return_stubs));

#endif
