# shellcheck shell=bash disable=SC2016,SC2154 # The expressions are awk's; scripts/bench sets $root.

# usage COMMAND... prints the CPU seconds of all its processes, and the peak KB of the largest.
usage() {
  /usr/bin/time -f '%U %S %M' -o usage "$@" <in >output 2>&1 || { cat output >&2; exit 1; }
  awk '{ print $1 + $2, $3 }' usage
}

bench_arrays() {
  local workloads=$root/test-data/workloads command words count target
  gfortran -cpp -O3 -g -fopenmp "$workloads/mgrid.f90" -o mgrid
  gcc -O2 -g "$workloads/small_blocks.c" -o small_blocks
  gcc -O2 -g "$workloads/transpose.c" -o transpose
  echo '127 3' >in
  export OMP_NUM_THREADS=1
  for command in ./mgrid './small_blocks 10000000' './transpose 2048 4'; do
    read -r -a words <<<"$command"
    count=3
    [[ $command == ./small* ]] && count=1 # It takes callgrind half a minute.
    for _ in $(seq "${BENCH_ROUNDS:-$count}"); do
      echo "$(usage "${words[@]}") $(usage jcollect -quiet -arrays -engine "${BENCH_ENGINE:-simulate}" "${words[@]}")" \
        "$(usage valgrind --tool=callgrind --cache-sim=yes "${words[@]}")"
    done >rounds
    [[ $command == ./transpose* ]] && target=0.5 || target=1
    report "$command: -arrays / callgrind, CPU time" "<= $target" rounds '$3 / $5'
    report "  peak memory / (twice its own + 200 MB)" "<= 1" rounds '$4 / (2 * $2 + 200000)'
  done
  unset OMP_NUM_THREADS
}
