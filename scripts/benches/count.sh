# shellcheck shell=bash disable=SC2016,SC2154 # Sourced by scripts/bench; the expressions are awk's.

# The target is for the command's own time. jcollect's start and end come on top, as bench_start has them.
bench_count() {
  busy 10
  for _ in $(seq "${BENCH_ROUNDS:-3}"); do
    echo "$(seconds ./busy) $(seconds jcollect -count ./watched) $(field wall_time) $(<taken)" \
      "$(seconds jcollect -count -exe ./chain ./watched) $(field wall_time) $(<taken) $(field user_time)" \
      "$(seconds perf stat ./busy)"
  done >rounds
  report "busy: under jcollect -count / alone" "<= 1.005" rounds '$3 / $1'
  report "  with the agent (-exe)" "<= 1.005" rounds '$6 / $1'
  report "  CPU time of both / the command's, while it runs" "<= 1.005" rounds '1 + $4 / 1e9 / $8'
  report "  the same with the agent" "<= 1.005" rounds '1 + $7 / 1e9 / $8'
  report "  start to finish, without the agent" "" rounds '$2 / $1'
  report "  perf stat, start to finish" "" rounds '$9 / $1'
  gcc -O2 -g -fopenmp -I"$root/include" "$root/test-data/workloads/regions.c" -o regions
  for _ in $(seq "${BENCH_ROUNDS:-3}"); do
    jcollect -count ./regions many 200000 2>/dev/null | cut -d' ' -f1
  done >rounds
  report "a counted region, ns" "" rounds '$1'
}
