#include "probe.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>

static pthread_key_t at_thread_exit;
static bool has_key;

bool probe_start(char **environment, Handlers handlers) {
    find_clock();
    if (!open_folder(environment)) return false;
    has_key = handlers.thread_exits && pthread_key_create(&at_thread_exit, handlers.thread_exits) == 0;
    if (handlers.forked) pthread_atfork(NULL, NULL, handlers.forked);
    tell("loaded-" PROBE_NAME, "");
    return true;
}

void watch_thread(void *value) {
    if (has_key) pthread_setspecific(at_thread_exit, value); /* For one of the first keys, a plain store. */
}

void read_program(char *path, size_t bytes) {
    long length = system_call(SYS_readlinkat, AT_FDCWD, (long)"/proc/self/exe", (long)path, bytes - 1, 0, 0);
    path[length < 0 ? 0 : length] = '\0';
}
