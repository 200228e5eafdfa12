/* Usage: pretend_cuda LAUNCHES [idle|rival|drop|kill|fork|queue|slow|stay]
 *
 * scale<float>: LAUNCHES launches on device 0, stream 7. Launch i runs 2 + i % 3 us, after a call of
 * 5 us, with a grid of 1 + i % 4. main_12_gpu: one launch of 1 ms on device 1, inside a blocking call
 * that is 30 us longer. A graph of two 10 us nodes, launched in 8 us. 4,000 bytes in 2 us to the
 * device, 1,000 back, 500 between devices, and a memset of 64. Prints "done". */
#include <cupti.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void standin_record(const void *record, size_t size);
extern size_t standin_dropped;
extern int standin_subscribers;

static uint64_t clock_nanos;
static uint32_t id;

#define RECORD(type, ...) standin_record(&(type){__VA_ARGS__}, sizeof(type))
#define FOR(nanos) .start = clock_nanos, .end = clock_nanos + (nanos), .correlationId = id

static void call(CUpti_ActivityKind kind, CUpti_CallbackId which, uint64_t nanos) {
    id++;
    RECORD(CUpti_ActivityAPI, .kind = kind, .cbid = which, FOR(nanos));
    clock_nanos += nanos;
}

static void kernel(const char *name, uint32_t device, int grid, uint64_t nanos) {
    RECORD(KERNEL_RECORD, .kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .name = name, .deviceId = device, .streamId = 7,
           .gridX = grid, .gridY = 2, .gridZ = 1, .blockX = 128, .blockY = 1, .blockZ = 1, FOR(nanos));
    clock_nanos += nanos;
}

/* As on a real device: the first launch loads the code, and a graph's nodes come back before its call. */
static void start_slowly(long launches) {
    for (long i = 0; i < launches; i++) {
        call(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000, i ? 5000 : 4000000);
        kernel("loaded", 0, 1, 12000);
    }
    id++;
    kernel("first_node", 0, 1, 10000);
    kernel("second_node", 0, 1, 10000);
    id--;
    clock_nanos -= 28000;
    call(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_RUNTIME_TRACE_CBID_cudaGraphLaunch_v10000, 8000);
}

static void work(long launches) {
    for (long i = 0; i < launches; i++) {
        call(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000, 5000);
        kernel("_Z5scaleIfEvPT_i", 0, 1 + i % 4, 2000 + 1000 * (i % 3));
    }
    call(CUPTI_ACTIVITY_KIND_DRIVER, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, 1030000);
    clock_nanos -= 1010000;
    kernel("main_12_gpu", 1, 8, 1000000);
    call(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_RUNTIME_TRACE_CBID_cudaGraphLaunch_v10000, 8000);
    kernel("node", 0, 1, 10000);
    kernel("node", 0, 1, 10000);
    call(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_RUNTIME_TRACE_CBID_cudaMemcpy_v3020, 9000);
    RECORD(MEMCPY_RECORD, .kind = CUPTI_ACTIVITY_KIND_MEMCPY, .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, .bytes = 4000, FOR(2000));
    call(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_RUNTIME_TRACE_CBID_cudaMemcpy_v3020, 9000);
    RECORD(MEMCPY_RECORD, .kind = CUPTI_ACTIVITY_KIND_MEMCPY, .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, .bytes = 1000, FOR(1000));
    RECORD(PEER_RECORD, .kind = CUPTI_ACTIVITY_KIND_MEMCPY2, .bytes = 500, FOR(1000));
    RECORD(MEMSET_RECORD, .kind = CUPTI_ACTIVITY_KIND_MEMSET, .bytes = 64, FOR(500));
}

/* Kernels of 1 ms, 1 us apart. The queue holds two, so each later call waits until one has ended. */
static void fill_queue(long launches) {
    uint64_t start = clock_nanos;
    for (long i = 0; i < launches; i++) {
        clock_nanos = start + (i < 3 ? 5000 * i : 1001000 * (i - 2));
        call(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000, i < 3 ? 5000 : 1001000);
        clock_nanos = start + 5000 + 1001000 * i;
        kernel("queued", 0, 1, 1000000);
    }
}

int main(int count, char **arguments) {
    const char *how = count > 2 ? arguments[2] : "", *library = getenv("CUDA_INJECTION64_PATH");
    standin_subscribers = strcmp(how, "rival") == 0;
    int (*inject)(void) = library ? (int (*)(void))dlsym(dlopen(library, RTLD_NOW), "InitializeInjection") : NULL;
    if (inject && !inject()) return 1;
    cuptiGetTimestamp(&clock_nanos);
    call(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_RUNTIME_TRACE_CBID_cudaGetDeviceCount_v3020, 700);
    if (strcmp(how, "queue") == 0) fill_queue(atol(arguments[1]));
    else if (strcmp(how, "slow") == 0) start_slowly(atol(arguments[1]));
    else if (strcmp(how, "idle") != 0) work(atol(arguments[1]));
    if (strcmp(how, "drop") == 0) {
        standin_dropped = 41;
        RECORD(KERNEL_RECORD, .kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .name = "unfinished");
    }
    if (strcmp(how, "fork") == 0 && fork() == 0) exit(0);
    wait(NULL);
    puts("done");
    fflush(stdout);
    if (strcmp(how, "stay") == 0) getchar();
    return strcmp(how, "kill") == 0 ? raise(SIGKILL) : 0;
}
