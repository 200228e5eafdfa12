/* What calls.c and patches.c share with the assembly in thunks.c. */
#ifndef THUNKS_H
#define THUNKS_H
#include <stdint.h>

#define STUBS 16384
#define STUB_BYTES 16
#define REHEARSED 0x0fffffff /* the routine that measure_cost() calls */
#define HIDDEN __attribute__((visibility("hidden")))

#if defined __clang__ && defined __aarch64__
#define CALLERS_SP() ((uintptr_t)__builtin_frame_address(0) + 16) /* its frame record is at the top */
#elif defined __aarch64__
#define CALLERS_SP() ((uintptr_t)__builtin_dwarf_cfa())
#else
#define CALLERS_SP() ((uintptr_t)__builtin_frame_address(0) + 16)
#endif

HIDDEN extern const char return_stubs[];
HIDDEN extern uintptr_t real_returns[STUBS];
HIDDEN void entry_thunk(void);
HIDDEN void rehearsed_routine(void);
HIDDEN void call_entered(uint32_t tag, uintptr_t *return_address, uintptr_t sp, const void *first_argument);
HIDDEN uintptr_t call_left(uintptr_t in_stub, uintptr_t sp);

#endif
