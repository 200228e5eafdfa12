# shellcheck shell=bash disable=SC2016,SC2154 # The expressions are awk's; scripts/bench sets $root.

# wide NAME LINES builds a program of 1,000 routines of 110 lines, with so many comment lines on top.
wide() {
  awk -v top="$2" 'BEGIN {
    for (i = 0; i < top; i++) print "// a comment"
    print "#include <time.h>\nvolatile unsigned long x = 1;"
    for (f = 0; f < 1000; f++) {
      print "void f" f "(void) {"
      for (i = 0; i < 110; i++) print "  x = x * " 2 * i + 3 " + " f ";"
      print "}"
    }
    print "int main(void) {\n  while (clock() < 21 * CLOCKS_PER_SEC) for (int i = 0; i < 100; i++) {"
    for (f = 0; f < 1000; f++) print "    f" f "();"
    print "  }\n}" }' >"$1.c"
  gcc -O0 -g "$1.c" -o "$1"
}

# Each profile has about a million samples, on over 100,000 lines; the second's lines are shifted.
bench_compare() {
  local side
  wide before 0
  wide after 7
  for side in before after; do
    jcollect -quiet -interval 0.02 -o "$side.out" "./$side" 2>output
    cp "$side" program # perf diff pairs symbols only within binaries of one name.
    mkdir -p "in-$side" && mv program "in-$side/"
    perf record -q -N -e cpu-clock:u -c 20000 -o "$side.data" "in-$side/program"
  done
  for _ in $(seq 7); do
    echo "$(seconds jprof before.out) $(seconds jprof compare) $(seconds perf diff -s symbol before.data after.data)" \
      "$(seconds jprof before.out -by line) $(seconds jprof compare -by line)"
  done >rounds
  report "compare / report of one, by routine" "<= 2.5" rounds '$2 / $1'
  report "compare / report of one, by line" "<= 2.5" rounds '$5 / $4'
  report "compare by routine / perf diff by symbol" "< 1" rounds '$2 / $3'
  jprof before.out -by line -format csv 2>output | awk -F, 'NR > 1 { n += $8 } END { print NR - 1, n }' >rounds
  report "  lines in one profile" "" rounds '$1'
  report "  samples in one profile" "" rounds '$2'
}

bench_alarms() {
  gcc -O2 -g "$root/test-data/workloads/transpose.c" -o transpose
  for _ in $(seq 40); do
    jcollect -quiet -format csv -before './transpose 1024 4' -after './transpose 1024 4' >routines 2>output
    jprof compare -by total -format csv >totals 2>output
    echo "$(grep -cE 'WALL_TIME.*,(lower|higher),' totals) $(grep -cE 'CPU_TIME.*,(lower|higher),' totals) $(grep -cE -m1 ',(lower|higher),' routines)"
  done | awk '{ a += $1; b += $2; c += $3 } END { print a, b, c }' >rounds
  report "false alarms in 40 comparisons: wall time" "about 2" rounds '$1'
  report "  CPU time" "about 2" rounds '$2'
  report "  any routine" "about 2" rounds '$3'
}

# Fifty copies each of two profiles like those above.
bench_sweep() {
  local side copy
  wide before 0
  wide after 7
  for side in before after; do
    jcollect -quiet -interval 0.02 -o "$side.out" "./$side" 2>output
    for copy in $(seq 50); do ln "$side.out" "sweep-$copy-$side.out"; done
  done
  /usr/bin/time -o rounds -f '%M %U %S' jprof compare sweep-*.out >output
  report "sweep of 100 profiles by routine: peak memory, MB" "< 1000" rounds '$1 / 1024'
  report "  CPU seconds for each" "" rounds '($2 + $3) / 100'
}
