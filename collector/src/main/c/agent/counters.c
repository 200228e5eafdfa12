/* Under -count, each thread asks jcollect for counters as it starts. jcollect opens them, keeps
 * them, and passes copies over a socket. A thread that gets none runs on, uncounted. */
#include "counters.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>

#define PERF_EVENT_IOC_ID 0x80082407L

enum { GROWTH_BYTES = 16 << 10, HIGH_DESCRIPTOR = 4096 };
enum { SPINS = 200, NAP_NANOS = 50000, MOST_NAPS = 100000, LOOK_NANOS = 20000000, MOST_LOOKS = 1500 };

/* The words of CounterServer.Request. The first thread of a process or program has number 0. */
typedef struct {
    uint64_t pid, tid, parent_pid, number, routine, file_time;
} Request;

bool is_counting, has_team;
PER_THREAD Counters *own_counters;
Counters *all_counters;
uint32_t process_lock;

static uint64_t threads_created;
static PER_THREAD bool has_asked;
static PER_THREAD uint64_t programs_mask;

static void nap(long nanos) {
    struct timespec length = {0, nanos};
    system_call(SYS_nanosleep, (long)&length, 0, 0, 0, 0, 0);
}

/* No holder waits for anything or takes a signal. One that has died all the same, as a child of
 * vfork may, must not hang the program. */
void lock_acquire(uint32_t *lock) {
    for (int tries = 0; LOAD(*lock) || __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE); tries++) {
        if (tries == SPINS + MOST_NAPS) {
            tell("counts-unsplit", "-");
            return;
        }
        if (tries >= SPINS) nap(NAP_NANOS);
    }
}

void lock_release(uint32_t *lock) { STORE(*lock, 0); }

/* The program may have closed a descriptor, and got its number again for something of its own. */
static bool is_ours(const Counters *counters, uint64_t group) {
    uint64_t id = 0;
    return system_call(SYS_ioctl, counters->descriptors[group], PERF_EVENT_IOC_ID, (long)&id, 0, 0, 0) == 0 &&
           id == counters->grant.group[group].id;
}

static void close_descriptors(const Counters *counters) {
    for (uint64_t i = 0; i < counters->grant.groups; i++)
        if (is_ours(counters, i)) system_call(SYS_close, counters->descriptors[i], 0, 0, 0, 0, 0);
}

bool read_counters(Counters *counters, uint64_t *into) {
    bool has_read = !counters->is_lost;
    for (uint64_t i = 0; i < counters->grant.groups && has_read; i++) has_read = is_ours(counters, i);
    for (uint64_t i = 0; i < counters->grant.groups && has_read; into += counters->grant.group[i++].words) {
        long bytes = 8 * counters->grant.group[i].words;
        has_read = system_call(SYS_read, counters->descriptors[i], (long)into, bytes, 0, 0, 0) == bytes;
    }
    if (!has_read && !counters->is_lost) tell("counters-closed", "-");
    counters->is_lost = !has_read;
    return has_read;
}

bool grow_count_file(Counters *counters, uint64_t node_bytes) {
    uint64_t needed = offsetof(CountFile, nodes) + node_bytes, size = (needed + GROWTH_BYTES) & ~4095ULL;
    void *mapping = counters->file;
    if (needed > counters->file_bytes && size <= sizeof(CountFile) &&
        extend_file(counters->path, &mapping, sizeof(CountFile), counters->file_bytes, size))
        counters->file_bytes = size;
    counters->file = mapping;
    return needed <= counters->file_bytes;
}

static long set_descriptor_limit(const struct rlimit *wanted, struct rlimit *former) {
    return system_call(SYS_prlimit64, 0, RLIMIT_NOFILE, (long)wanted, (long)former, 0, 0);
}

/* Moves the descriptors out of the program's way. A low limit, which a hundred threads' counters
 * would use up, is raised for the moment, so that they lie beyond it. */
static bool move_descriptors(Counters *counters, const int *received) {
    struct rlimit limit = {0, 0}, meanwhile = {0, 0};
    set_descriptor_limit(NULL, &limit);
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    bool is_raised = limit.rlim_cur <= HIGH_DESCRIPTOR && 2 * limit.rlim_cur <= limit.rlim_max &&
                     set_descriptor_limit(&raised, &limit) == 0;
    long lowest = is_raised ? limit.rlim_cur : limit.rlim_cur / 4 * 3;
    bool are_moved = true;
    for (uint64_t i = 0; i < counters->grant.groups; i++) {
        counters->descriptors[i] =
            system_call(SYS_fcntl, received[i], F_DUPFD_CLOEXEC, lowest < HIGH_DESCRIPTOR ? lowest : HIGH_DESCRIPTOR, 0, 0, 0);
        are_moved &= counters->descriptors[i] >= 0;
    }
    if (is_raised && set_descriptor_limit(&limit, &meanwhile) == 0 && meanwhile.rlim_cur != raised.rlim_cur)
        set_descriptor_limit(&meanwhile, NULL); /* Another thread has just set it. */
    return are_moved;
}

static bool receive(Counters *counters, long socket) {
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(MAX_GROUPS * sizeof(int))];
    } rights;
    struct iovec text = {&counters->grant, sizeof counters->grant};
    struct msghdr message = {NULL, 0, &text, 1, &rights, sizeof rights, 0};
    long bytes = system_call(SYS_recvmsg, socket, (long)&message, MSG_CMSG_CLOEXEC, 0, 0, 0);
    uint64_t count = bytes > 0 && message.msg_controllen ? (rights.header.cmsg_len - CMSG_LEN(0)) / sizeof(int) : 0;
    const int *received = (const int *)CMSG_DATA(&rights.header);
    bool is_whole = count > 0 && count == counters->grant.groups;
    if (is_whole) {
        lock_acquire(&process_lock);
        is_whole = move_descriptors(counters, received);
        lock_release(&process_lock);
    }
    for (uint64_t i = 0; i < count; i++) system_call(SYS_close, received[i], 0, 0, 0, 0, 0);
    for (uint64_t i = 0; i < count && is_whole; i++) counters->words += counters->grant.group[i].words;
    return is_whole;
}

/* Waits only while jcollect keeps promising an answer. */
static bool ask(Counters *counters, const Request *request) {
    struct sockaddr_un address;
    address.sun_family = AF_UNIX;
    char *end = append_text(append_text(address.sun_path, folder), "/counters"); /* jcollect has seen that it fits. */
    long socket = system_call(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, 0, 0, 0);
    if (socket < 0) return false;
    long result = -EAGAIN;
    for (int looks = 0; result == -EAGAIN && looks < MOST_LOOKS && is_answered(); looks++) {
        if (looks) nap(LOOK_NANOS / 10);
        result = system_call(SYS_connect, socket, (long)&address, end + 1 - (char *)&address, 0, 0, 0);
    }
    bool is_sent = result == 0 && system_call(SYS_sendto, socket, (long)request, sizeof *request, MSG_NOSIGNAL, 0, 0) > 0;
    struct pollfd answer = {socket, POLLIN, 0};
    for (int looks = 0; is_sent && !answer.revents && looks < MOST_LOOKS && is_answered(); looks++) {
        struct timespec patience = {0, LOOK_NANOS};
        system_call(SYS_ppoll, (long)&answer, 1, (long)&patience, 0, 0, 0);
    }
    bool is_granted = is_sent && receive(counters, socket);
    system_call(SYS_close, socket, 0, 0, 0, 0, 0);
    return is_granted;
}

static void discard(Counters *counters) {
    close_descriptors(counters);
    unmap(counters->file, sizeof(CountFile));
    unmap(counters, sizeof *counters);
}

static Counters *new_counters(void) {
    Counters *counters = map(sizeof *counters, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (counters) counters->number = __atomic_fetch_add(&threads_created, 1, __ATOMIC_RELAXED);
    return counters;
}

/* Gives the calling thread its counters, or discards them. */
static void start_thread(Counters *counters) {
    has_asked = true;
    if (!counters) {
        tell("no-counters", "-");
        return;
    }
    Request request = {system_call(SYS_getpid, 0, 0, 0, 0, 0, 0), system_call(SYS_gettid, 0, 0, 0, 0, 0, 0),
                       system_call(SYS_getppid, 0, 0, 0, 0, 0, 0), counters->number, (uintptr_t)counters->routine, now()};
    append_hex(append_hex(append_text(append_text(counters->path, folder), "/counts"), request.tid), request.file_time);
    bool has_file = is_answered() && grow_count_file(counters, 0);
    if (has_file) counters->file->sequence = counters->is_in_agent = true; /* Starting is the agent's own work. */
    if (!has_file || !ask(counters, &request)) {
        tell("no-counters", "-");
        system_call(SYS_unlinkat, AT_FDCWD, (long)counters->path, 0, 0, 0, 0);
        discard(counters);
        return;
    }
    counters->is_main = request.pid == request.tid;
    STORE(counters->file->node_bytes, sizeof(Node) + 8 * counters->words);
    watch_for_exit(counters);
    lock_acquire(&process_lock);
    has_team |= counters->grant.has_openmp && !counters->is_main;
    counters->next = all_counters;
    STORE(all_counters, counters);
    join_open_sites(counters);
    lock_release(&process_lock);
    own_counters = counters;
    resume_charging(counters);
}

void start_counting(void) {
    uint64_t mask = block_signals();
    /* After a fork, all that there is belongs to the parent. */
    for (Counters *next, *counters = all_counters; counters; counters = next) {
        next = counters->next;
        discard(counters);
    }
    forget_sites();
    own_counters = all_counters = NULL;
    process_lock = threads_created = 0;
    has_team = false;
    is_counting = is_observed();
    if (is_counting) start_thread(new_counters());
    restore_signals(mask);
}

/* What the thread still does is charged to the node that it ends in. */
void end_counting(void) {
    uint64_t mask = block_signals();
    Counters *counters = own_counters;
    own_counters = NULL;
    if (counters) {
        lock_acquire(&process_lock);
        Counters **link = &all_counters;
        while (*link != counters) link = &(*link)->next;
        STORE(*link, counters->next);
        lock_release(&process_lock);
        discard(counters);
    }
    restore_signals(mask);
}

void enter_agent(void) {
    uint64_t mask = block_signals();
    if (!has_asked) start_thread(new_counters()); /* It was not made by pthread_create. */
    if (own_counters) stop_charging(own_counters);
    programs_mask = mask;
}

void leave_agent(void) {
    if (own_counters) resume_charging(own_counters);
    restore_signals(programs_mask);
}

static void *run_counted(void *its_counters) {
    Counters *counters = its_counters;
    void *(*routine)(void *) = counters->routine, *argument = counters->argument;
    uint64_t mask = block_signals();
    if (has_asked) /* A signal's handler was there first. */
        discard(counters);
    else
        start_thread(counters);
    restore_signals(mask);
    return routine(argument);
}

typedef int Create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

static __attribute__((noinline)) int create_counted(Create *create, pthread_t *thread, const pthread_attr_t *attributes,
                                                    void *(*routine)(void *), void *argument) {
    Counters *counters = new_counters();
    if (!counters) return create(thread, attributes, routine, argument);
    counters->routine = routine;
    counters->argument = argument;
    int error = create(thread, attributes, run_counted, counters);
    if (error) discard(counters);
    return error;
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument) {
    static Create *next;
    if (!LOAD(next)) STORE(next, (Create *)dlsym(RTLD_NEXT, "pthread_create"));
    return is_counting && is_observed() ? create_counted(next, thread, attributes, routine, argument)
                                        : next(thread, attributes, routine, argument);
}
