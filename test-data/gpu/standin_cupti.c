/* What needs a driver is ours. The rest goes to the library that REAL_CUPTI names at compile time. */
#define _GNU_SOURCE
#include <cupti.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* As CUPTI does, it fills separate buffers with the host's calls and with the device's work. */
static struct {
    uint8_t *bytes;
    size_t size, used;
} buffers[2];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static char enabled[CUPTI_ACTIVITY_KIND_COUNT];
size_t standin_dropped;
int standin_subscribers;

#define FORWARD(name, ...)                                                                                             \
    static __typeof__(name) *real;                                                                                     \
    if (!real) real = dlsym(dlopen(REAL_CUPTI, RTLD_NOW | RTLD_DEEPBIND), #name);                                      \
    return real(__VA_ARGS__)

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t valid, CUpti_Activity **record) {
    FORWARD(cuptiActivityGetNextRecord, buffer, valid, record);
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char **name) {
    FORWARD(cuptiGetCallbackName, domain, id, name);
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **text) { FORWARD(cuptiGetResultString, result, text); }

CUptiResult cuptiGetTimestamp(uint64_t *nanos) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    *nanos = time.tv_sec * 1000000000ULL + time.tv_nsec;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback, void *data) {
    (void)handle, (void)callback, (void)data;
    return standin_subscribers++ ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED : CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc give, CUpti_BuffersCallbackCompleteFunc take) {
    request = give;
    complete = take;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    enabled[kind] = 1;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream, size_t *dropped) {
    (void)context, (void)stream;
    *dropped = standin_dropped;
    standin_dropped = 0;
    return CUPTI_SUCCESS;
}

static void hand_over(int which) {
    if (buffers[which].bytes) complete(NULL, 0, buffers[which].bytes, buffers[which].size, buffers[which].used);
    memset(&buffers[which], 0, sizeof *buffers);
}

CUptiResult cuptiActivityFlushAll(uint32_t flags) {
    (void)flags;
    pthread_mutex_lock(&lock);
    hand_over(0);
    hand_over(1);
    pthread_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}

void standin_record(const void *record, size_t size) {
    CUpti_ActivityKind kind = ((const CUpti_Activity *)record)->kind;
    int which = kind == CUPTI_ACTIVITY_KIND_RUNTIME || kind == CUPTI_ACTIVITY_KIND_DRIVER;
    if (!enabled[kind]) return;
    pthread_mutex_lock(&lock);
    if (buffers[which].used + size > buffers[which].size) {
        size_t most;
        hand_over(which);
        request(&buffers[which].bytes, &buffers[which].size, &most);
    }
    memcpy(buffers[which].bytes + buffers[which].used, record, size);
    buffers[which].used += size;
    pthread_mutex_unlock(&lock);
}
