/* A thread's counters. jcollect opens them, keeps them, and passes copies over a socket. */
#include "counters.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>

#define PERF_EVENT_IOC_ID 0x80082407L

enum { HIGH_DESCRIPTOR = 4096 };
enum { SPINS = 200, NAP_NANOS = 50000, MOST_NAPS = 100000, LOOK_NANOS = 20000000, MOST_LOOKS = 1500 };

bool is_counting, has_team;
PER_THREAD Counters *own_counters;
Counters *all_counters;
uint32_t process_lock;

/* No holder waits for anything or takes a signal. One that has died all the same, as a child of
 * vfork may, must not hang the program. */
void lock_acquire(uint32_t *lock) {
    for (int tries = 0; LOAD(*lock) || __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE); tries++) {
        if (tries == SPINS + MOST_NAPS) {
            tell("counts-unsplit", "");
            return;
        }
        if (tries >= SPINS) sleep_for(NAP_NANOS);
    }
}

void lock_release(uint32_t *lock) { STORE(*lock, 0); }

/* The program may have closed a descriptor, and got its number again for something of its own. */
static bool is_ours(const Counters *counters, uint64_t group) {
    uint64_t id = 0;
    return system_call(SYS_ioctl, counters->descriptors[group], PERF_EVENT_IOC_ID, (long)&id, 0, 0, 0) == 0 &&
           id == counters->grant.group[group].id;
}

void close_descriptors(const Counters *counters) {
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
    if (!has_read && !counters->is_lost) tell("counters-closed", "");
    counters->is_lost = !has_read;
    return has_read;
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
bool ask_for_counters(Counters *counters, const Request *request) {
    struct sockaddr_un address;
    address.sun_family = AF_UNIX;
    char *end = path_in_folder(address.sun_path, "counters"); /* jcollect has seen that it fits. */
    long socket = system_call(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, 0, 0, 0);
    if (socket < 0) return false;
    long result = -EAGAIN;
    for (int looks = 0; result == -EAGAIN && looks < MOST_LOOKS && is_answered(); looks++) {
        if (looks) sleep_for(LOOK_NANOS / 10);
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
