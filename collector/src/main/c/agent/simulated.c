/* Under the simulator, annotations become Valgrind client requests; see valgrind/main.c. */
#include "annotations.h"

#include "valgrind.h"

enum { BEGIN = VG_USERREQ_TOOL_BASE('J', 'C'), END, PAUSE };

bool wants_annotations(void) { return RUNNING_ON_VALGRIND; }

/* What goes past the agent's limits is reported by the simulator, as too many names or as unbalanced. */
void tell(const char *what, const char *about) { (void)what, (void)about; }

uint64_t now(void) { return 1; }

void named_begin(Kind kind, const char *name, size_t length) {
    VALGRIND_DO_CLIENT_REQUEST_STMT(BEGIN, kind, name, length, 0, 0);
}

void named_end(Kind kind, const char *name, size_t length) {
    VALGRIND_DO_CLIENT_REQUEST_STMT(END, kind, name, length, 0, 0);
}

uint64_t frame_begin(const char *name, size_t length) {
    named_begin(FRAME, name, length);
    return now();
}

void frame_end(const char *name, size_t length, uint64_t start) {
    (void)start;
    named_end(FRAME, name, length);
}

/* It is over, and there is no clock by which to place it. */
void frame_submit(const char *name, size_t length, uint64_t start, uint64_t end) {
    (void)name, (void)length, (void)start, (void)end;
}

void set_paused(bool paused) { VALGRIND_DO_CLIENT_REQUEST_STMT(PAUSE, paused, 0, 0, 0, 0); }

void jcollect_mark(int kind, uint64_t place, uint64_t time, bool begins) {
    (void)time;
    char name[16], *start = name + sizeof name;
    do *--start = "0123456789abcdef"[place & 15];
    while (place >>= 4);
    (begins ? named_begin : named_end)(kind, start, name + sizeof name - start);
}

bool jcollect_is_measuring(void) { return wants_annotations(); }
