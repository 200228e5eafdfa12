# shellcheck shell=bash disable=SC2016,SC2154 # Sourced by scripts/bench; the expressions are awk's.

bench_stacks() {
  gfortran -cpp -O3 -g -fopenmp "$root/test-data/workloads/mgrid.f90" -o mgrid
  echo "127 ${BENCH_CYCLES:-400}" >in
  export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
  for _ in $(seq "${BENCH_ROUNDS:-3}"); do
    echo "$(seconds jcollect ./mgrid <in) $(seconds /usr/bin/time -f '%U %S' -o cpu jcollect -stacks ./mgrid <in)" \
      "$(seconds perf record -F 1000 -e cpu-clock:u --call-graph dwarf ./mgrid <in)" \
      "$(stat -c %s jprof.out perf.data | xargs) $(seconds jprof calls) $(seconds perf report --stdio --children)" \
      "$(field user_time) $(field system_time) $(<cpu)"
  done >rounds
  report "mgrid: jcollect -stacks / jcollect, start to finish" "<= 1.05" rounds '$2 / $1'
  report "  CPU time of jcollect -stacks and mgrid / mgrid's" "" rounds '($10 + $11) / ($8 + $9)'
  report "  perf's file with --call-graph dwarf / ours" ">= 100" rounds '$5 / $4'
  report "  perf report / jprof calls" ">= 2" rounds '$7 / $6'
  seconds jcollect -stacks -interval 0.1 ./mgrid <in >/dev/null
  seconds perf record -F 10000 -m 4M -e cpu-clock:u --call-graph dwarf ./mgrid <in >/dev/null
  for _ in 1 2 3; do echo "$(seconds jprof calls) $(seconds perf report --stdio --children)"; done >rounds
  report "  the same at ten times the samples" ">= 5" rounds '$2 / $1'
  unset OMP_NUM_THREADS OMP_WAIT_POLICY
}

# The programs time themselves, by their CPU clocks.
bench_spans() {
  g++ -O2 -g "$root/test-data/workloads/unwind.cpp" -o unwind
  gcc -O2 -g -fopenmp -I"$root/include" "$root/test-data/workloads/regions.c" -o regions
  for _ in $(seq "${BENCH_ROUNDS:-3}"); do
    { ./unwind; jcollect -trace tiny ./unwind; ./regions many 5000000; jcollect ./regions many 5000000; } 2>/dev/null |
      cut -d' ' -f1 | xargs
  done >rounds
  report "a traced call less a plain one, ns" "<= 20000" rounds '$2 - $1'
  report "a region under jcollect, ns" "<= 100" rounds '$4'
  report "  without jcollect, ns" "" rounds '$3'
}
