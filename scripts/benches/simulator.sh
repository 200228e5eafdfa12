# shellcheck shell=bash disable=SC2016,SC2154 # The expressions are awk's; scripts/bench sets $root.
# The simulator's front ends, start to finish, and its windows against every access.

callgrind() { valgrind --tool=callgrind --cache-sim=yes --dump-instr=yes "$@"; }

bench_simulator() {
  local flags target
  echo '127 3' >in
  for flags in -O3 '-O3 -mavx2 -mfma'; do
    # shellcheck disable=SC2086
    gfortran -cpp $flags -g "$root/test-data/workloads/mgrid.f90" -o mgrid
    for _ in $(seq "${BENCH_ROUNDS:-3}"); do
      echo "$(seconds ./mgrid <in) $(seconds jcollect -engine simulate ./mgrid <in)" \
        "$(seconds jcollect -engine valgrind ./mgrid <in) $(seconds callgrind ./mgrid <in)"
    done >rounds
    [[ $flags == -O3 ]] && target=5 || target=10
    report "mgrid, $flags: callgrind / -engine simulate" ">= $target" rounds '$4 / $2'
    report "  callgrind / -engine valgrind" "" rounds '$4 / $3'
    report "  -engine simulate / native" "" rounds '$2 / $1'
  done
  for _ in $(seq 5); do echo "$(seconds jcollect -time true) $(seconds jcollect -engine windows true)"; done >rounds
  report "starting a small program, beyond -time, s" "< 1" rounds '$2 - $1'
}

bench_large_code() {
  gcc -E "$root/collector/src/main/c/model/counts.c" >counts.i
  local compiler=("$(gcc -print-prog-name=cc1)" -quiet -O2 counts.i)
  echo "$(seconds jcollect -engine windows "${compiler[@]}") $(seconds callgrind "${compiler[@]}")" >rounds
  report "a compiler's run: -engine windows / callgrind" "<= 1" rounds '$1 / $2'
}

bench_windows() {
  gfortran -cpp -O3 -march=native -g "$root/test-data/workloads/mgrid.f90" -o mgrid
  echo '255 4' >in
  awk "BEGIN { printf \"255 %d\\n\", 20 * 4 / $(seconds ./mgrid <in) }" >in.long
  for _ in $(seq "${BENCH_ROUNDS:-3}"); do
    echo "$(seconds ./mgrid <in.long) $(seconds jcollect -engine windows ./mgrid <in.long)" \
      "$(seconds jcollect -engine windows -arrays ./mgrid <in.long)"
  done >rounds
  report "a 20 s mgrid: -engine windows / native" "<= 2" rounds '$2 / $1'
  report "  with -arrays" "<= 3" rounds '$3 / $1'
}

# The program prints its own peak, which has the translator's in it.
bench_simulator_memory() {
  cat >crowd.c <<'END'
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
static pthread_barrier_t all;
static long turns;
static void *work(void *sum) {
    volatile long own[512] = {0};
    pthread_barrier_wait(&all);
    for (long i = 0; i < turns; i++) own[i & 511] += i;
    pthread_barrier_wait(&all);
    return sum;
}
int main(int count, char **arguments) {
    pthread_t thread[2000];
    struct rusage usage;
    turns = atol(arguments[2]);
    pthread_barrier_init(&all, NULL, count = atoi(arguments[1]));
    for (int i = 0; i < count; i++) pthread_create(thread + i, NULL, work, NULL);
    for (int i = 0; i < count; i++) pthread_join(thread[i], NULL);
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss / 1024);
}
END
  gcc -O2 -pthread crowd.c -o crowd
  local threads turns
  while read -r threads turns; do
    echo "$(./crowd "$threads" 1) $(jcollect -quiet -engine windows ./crowd "$threads" "$turns" 2>/dev/null </dev/null)" >rounds
    report "$threads threads of $turns turns: MB beyond the program's" "<= $((200 + 2 * threads))" rounds '$2 - $1'
  done <<<$'1 300000000\n1 3000000000\n2000 100000'
}

# Lists the commands in the file $BENCH_PROGRAMS; without it, our own programs serve.
long_commands() {
  if [[ ${BENCH_PROGRAMS:-} ]]; then
    cp "$BENCH_PROGRAMS" commands
  else
    gfortran -cpp -O3 -march=native -g "$root/test-data/workloads/mgrid.f90" -o mgrid
    gcc -O3 -march=native -g "$root/test-data/workloads/seasons.c" -o seasons
    echo '255 40' >in
    printf '%s\n' "sh -c './mgrid <in'" './seasons 8000' >commands
  fi
}

# routines_of NAME ARGUMENT... records, writes the table by routine to NAME.csv, and prints the run's wall time.
routines_of() {
  seconds jcollect "${@:2}"
  plain_csv -inline outermost -top 0 >"$1.csv"
}

# A row is a routine and a level of whose misses that has 5%. All of it takes about 30 times as long as the commands.
bench_windows_accuracy() {
  long_commands
  local command words
  : >all
  while read -r -u 3 command; do
    eval "words=($command)"
    routines_of whole -engine simulate "${words[@]}" >/dev/null
    routines_of windows -engine windows "${words[@]}" >/dev/null
    routines_of both -engine windows -time -dcache "${words[@]}" >/dev/null
    by_name whole.csv windows.csv both.csv '
      { instructions[file] += $(at["INST_RETIRED"])
        for (l = split("L1D_MISSES L2_MISSES LLC_MISSES", level, " "); l; l--) {
          if (file == 1 && $(at[level[l] "_share"]) >= 0.05) truth[$1, l] = $(at[level[l]])
          if (file > 1 && ($1, l) in truth) {
            t = truth[$1, l]
            print file == 2 ? "-dcache" : "-time", 100 * ($(at[level[l]]) / t - 1), $(at[level[l] "_low"]) <= t && t <= $(at[level[l] "_high"]), level[l], $1
          } } }
      END { print 1e6 * (instructions[2] / instructions[1] - 1) >"instructions" }' | tee -a all >own
    echo "${command:0:36}: instructions differ by $(<instructions) in a million"
    awk '$2 * $2 > 100 || !$3 { printf "  with %s, %s of %.40s: %+.0f%%, %s its interval\n", $1, $4, $5, $2, $3 ? "within" : "outside" }' own
  done 3<commands
  awk '{ rows[$1]++; near[$1] += $2 * $2 <= 100; covered[$1] += $3 } END {
    for (way in rows) printf "with %s: of %d counts, %d within 10%% and %d in their intervals\n", way, rows[way], near[way], covered[way] }' all
}

# The times of the routines that have 5% of a level's misses and take over 0.1 s, from pairs of runs.
bench_windows_times() {
  long_commands
  local command words routine
  while read -r -u 3 command; do
    eval "words=($command)"
    : >ratios
    for _ in $(seq "${BENCH_ROUNDS:-3}"); do
      echo "$(routines_of time -time "${words[@]}") $(routines_of both -engine windows -time -dcache "${words[@]}")"
      by_name time.csv both.csv '
        file == 1 { time[$1] = $(at["CPU_TIME"]) }
        file == 2 && time[$1] > 0.1 && ($(at["L1D_MISSES_share"]) >= 0.05 || $(at["L2_MISSES_share"]) >= 0.05 || $(at["LLC_MISSES_share"]) >= 0.05) {
          print $(at["CPU_TIME"]) / time[$1] "\t" $1 }' >>ratios
    done >rounds
    report "${command:0:36}: with windows / -time" "<= 4" rounds '$2 / $1'
    cut -f2 ratios | sort -u | while read -r routine; do
      awk -F '\t' -v name="$routine" '$2 == name' ratios >own
      report "  the time of ${routine:0:40}" "1 +- .15" own '$1'
    done
  done 3<commands
}

# Intervals should cover the truth in 95% of trials. The last level is about as large as the program's data.
bench_windows_coverage() {
  gcc -O3 -march=native -g "$root/test-data/workloads/seasons.c" -o seasons
  local seed run=(-cache LLC=4M:16 ./seasons 200)
  seconds jcollect -engine simulate "${run[@]}" >/dev/null
  plain_csv >whole.csv
  for seed in $(seq 20); do
    JCOLLECT_WINDOWS=10000000,$seed,40000000 seconds jcollect -engine windows "${run[@]}" >/dev/null
    plain_csv >windows.csv
    by_name whole.csv windows.csv '{ for (l = split("L1D_MISSES L2_MISSES LLC_MISSES", level, " "); l; l--) {
      if (file == 1 && $(at[level[l] "_share"]) >= 0.05) truth[$1, l] = $(at[level[l]])
      if (file == 2 && ($1, l) in truth) print $(at[level[l] "_low"]) <= truth[$1, l] && truth[$1, l] <= $(at[level[l] "_high"]) } }'
  done | awk '{ covered += $1 } END { printf "in 20 seeded runs, %d of %d intervals cover the count of -engine simulate\n", covered, NR }'
}
