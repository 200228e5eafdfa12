# shellcheck shell=bash disable=SC2016,SC2154 # Sourced by scripts/bench; the expressions are awk's.

# What a new thread costs under -dcache on a fake node of 256 processors. The inherited events are the real kernel's.
bench_threads() {
  cat >threads.c <<'END'
#include <pthread.h>
#include <stdio.h>
#include "truth.h"
static void *nothing(void *result) { return result; }
int main(void) {
    double start = clock_ms(CLOCK_MONOTONIC);
    for (pthread_t i = 0, thread; i < 1000; i++) pthread_create(&thread, 0, nothing, 0), pthread_join(thread, 0);
    printf("%f\n", clock_ms(CLOCK_MONOTONIC) - start);
}
END
  gcc -O2 -pthread -I"$root/test-data/workloads" threads.c -o threads
  local pmu=root/sys/bus/event_source/devices/cpu
  mkdir -p root/proc "$pmu"
  echo 4 >"$pmu/type"
  printf 'processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 143\n' >root/proc/cpuinfo
  javac -cp "$root/cli/target/jcollect.jar" -d fake "$root/cli/src/test/java/jcollect/cli/FakeProcessor.java"
  local fake=(taskset -c 0 java -cp "$root/cli/target/jcollect.jar:fake" -Dfake.root=root -Dfake.cpus=256
    jcollect.cli.FakeProcessor -quiet -dcache -o threads-%p.out ./threads)
  for _ in $(seq 5); do
    echo "$(taskset -c 0 ./threads) $(PMI_RANK=0 PMI_SIZE=256 "${fake[@]}" 2>notes) $("${fake[@]}" 2>notes)"
  done >rounds
  report "a new thread, unobserved, microseconds" "" rounds '$1'
  report "  in one of 256 bound ranks" "" rounds '$2'
  report "  in a process that may use all 256 processors" "" rounds '$3'
  report "  the rank's / that process's" "< 0.1" rounds '$2 / $3'
}
