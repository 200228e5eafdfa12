# shellcheck shell=bash disable=SC2016,SC2154 # The expressions are awk's; scripts/bench sets $root.
# Bounds, headroom and advice against the clock. Run jcollect -measure-machine first.

# Prints a view as CSV in which no field has a comma.
plain_csv() { jprof "$@" -format csv 2>/dev/null | sed -E ':a; s/^(([^"]*"[^"]*")*[^"]*"[^",]*),/\1;/; ta'; }

cache_kib() { jprof -format json "$1" | tr -d ' \n' | grep -oE "\"name\":\"$2\",\"bytes\":[0-9]+" | awk -F: 'NR == 1 { print $3 / 1024 }'; }

bench_bounds() {
  gcc -O3 -march=native -fopenmp -g "$root/test-data/faults/limits.c" -o limits
  jcollect -quiet -dcache -engine windows true 2>/dev/null
  local sizes=("$(cache_kib jprof.out L2)" "$(cache_kib jprof.out LLC)" 40000000) threads
  for threads in '' threads; do
    seconds jcollect -dcache -engine simulate -repeat 3 -interval 0.1 ./limits "${sizes[@]}" $threads >/dev/null
    plain_csv bounds -by routine -top 0 >bounds.csv
    by_name bounds.csv '
      { time[$1] = $(at["time"]); room[$1] = $(at["headroom"]); kind = $(at["kind"]); sub(/.* /, "", kind)
        found[$1] = $(at["bound"]) "_" $(at["level"]) kind "_" }
      END { for (name in time) if ((name "_twin") in time) print name, index(name, found[name]) == 1, time[name] / time[name "_twin"] / room[name], found[name] }'
  done >rounds
  awk '{ right += $2 } !$2 { print "  " $1 " is called " $4 } END { printf "%d of %d loops have the bound of their name\n", right, NR }' rounds
  report "the gain of a twin / the headroom" "<= 1" rounds '$3'
}

bench_bounds_speed() {
  gfortran -cpp -O3 -march=native -g "$root/test-data/workloads/mgrid.f90" -o mgrid
  echo '127 2' | jcollect -quiet -arrays -engine windows ./mgrid >output 2>&1
  for _ in $(seq 7); do echo "$(seconds jprof) $(seconds jprof bounds) $(seconds jprof advise)"; done >rounds
  report "jprof bounds / jprof" "<= 2" rounds '$2 / $1'
  report "jprof advise / jprof" "<= 2" rounds '$3 / $1'
  XDG_CACHE_HOME=$PWD/cache seconds jcollect -measure-machine >rounds
  report "-measure-machine, with its build, s" "< 10" rounds '$1'
}

# Each line of the file $BENCH_PROGRAMS is a command; without it, one of our own serves.
bench_first_routine() {
  if [[ -z ${BENCH_PROGRAMS:-} ]]; then
    gcc -O3 -march=native -g "$root/test-data/workloads/seasons.c" -o seasons
    echo './seasons 500' >commands
  fi
  local command words
  while read -r -u 3 command; do
    eval "words=($command)"
    seconds jcollect -dcache "${words[@]}" >/dev/null
    plain_csv >default.csv
    seconds jcollect -time "${words[@]}" >/dev/null
    plain_csv >time.csv
    by_name default.csv time.csv '
      file == 1 && !first { first = $1 }
      file == 2 { most = most ? most : $(at["CPU_TIME"]); own += $1 == first ? $(at["CPU_TIME"]) : 0 }
      END { print own / most, first }'
  done 3<"${BENCH_PROGRAMS:-commands}" >rounds
  awk '$1 < 0.9 { print "  " $2 " has " $1 " of the first one'"'"'s time" } { near += $1 >= 0.9 }
    END { printf "in %d of %d programs the first routine is within a tenth of the first by -time\n", near, NR }' rounds
}
