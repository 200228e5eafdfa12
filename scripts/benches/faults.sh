# shellcheck shell=bash disable=SC2016,SC2154 # Sourced by scripts/bench; the expressions are awk's.

# missing SECONDS prints by how much the last sample in jprof.out falls short of that moment.
missing() {
  jprof export -to trace -o - 2>/dev/null | grep -o '"ph":"E"[^}]*"ts":[0-9.]*' | sed 's/.*://' | sort -g |
    awk -v moment="$1" '{ last = $1 } END { print moment - last / 1e6 }'
}

# Kills the collector four seconds into mgrid, then at BENCH_KILLS seeded moments; then sends each
# scheduler's signal to it and to its group. Only the first run goes on to its checksum, unless
# BENCH_WHOLE is set.
bench_kills() {
  gfortran -cpp -O3 -g -fopenmp "$root/test-data/workloads/mgrid.f90" -o mgrid
  echo '127 900' >in
  local moment whole=1 how
  RANDOM=1
  for moment in 4 $(for _ in $(seq "${BENCH_KILLS:-50}"); do echo $((2 + RANDOM % 3)).$((RANDOM % 10))$((RANDOM % 10)); done); do
    strike KILL alone "$moment" "$whole"
    jprof -format csv 2>/dev/null | grep '^resid,.*partial' >/dev/null || { echo "bench: no partial resid after $moment s" >&2; exit 1; }
    whole=${BENCH_WHOLE:-}
  done >rounds
  report "seconds missing after kill -9, at $(wc -l <rounds) moments" "<= 2" rounds '$1'
  for signal in HUP INT QUIT TERM USR1 USR2 XCPU; do
    for how in alone group; do strike "$signal" "$how" 1.5 ""; done
  done >rounds
  strike KILL group 2.9 "" >>rounds
  report "seconds missing after each scheduler's signal" "<= 2" rounds '$1'
}

# strike SIGNAL alone|group SECONDS WHOLE signals a recording of mgrid, and prints what is missing.
strike() {
  local age
  age=$(python3 - "$@" <<'END'
import os, resource, signal, subprocess, sys, time
number, group, moment, whole = signal.Signals['SIG' + sys.argv[1]], sys.argv[2] == 'group', float(sys.argv[3]), sys.argv[4]
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
for each in signal.SIGINT, signal.SIGQUIT, signal.SIGHUP:
    signal.signal(each, signal.SIG_DFL)
job = subprocess.Popen(['jcollect', '-quiet', './mgrid'], stdin=open('in'), stdout=subprocess.PIPE,
                       stderr=subprocess.DEVNULL, start_new_session=True)
while not (found := subprocess.run(['pgrep', '-x', '-P', str(job.pid), 'mgrid'], capture_output=True).stdout):
    time.sleep(0.02)
born = int(open(f'/proc/{int(found)}/stat').read().split()[21]) / os.sysconf('SC_CLK_TCK')
age = lambda: time.clock_gettime(time.CLOCK_BOOTTIME) - born
time.sleep(max(0, moment - age()))
print(age())
(os.killpg if group else os.kill)(job.pid, number)
job.wait()
if whole:
    assert b'checksum' in job.stdout.read().lower(), 'mgrid printed no checksum'
elif number == signal.SIGKILL and not group:
    os.kill(int(found), signal.SIGKILL)
END
  )
  missing "$age"
}

# BENCH_SECONDS (600) at 20,000 samples a second on each processor, spread over 40,000 lines of code.
bench_endurance() {
  awk 'BEGIN {
    print "#include <stdlib.h>\n#include <time.h>\ntypedef unsigned long word;"
    for (f = 0; f < 2000; f++) {
      print "static word f" f "(word x) {"
      for (line = 0; line < 20; line++) print "x = x * x + " f * 20 + line ";"
      print "return x; }"
    }
    printf "word (*all[])(word) = {"
    for (f = 0; f < 2000; f++) printf "f%d,", f
    print "};\nint main(int n, char **words) { word x = n; for (long end = time(0) + atol(words[1]); time(0) < end;)"
    print "for (int i = 0; i < 200000; i++) x = all[i % 2000](x); return x == 1; }"
  }' >wide.c
  gcc -O1 -g wide.c -o wide
  /usr/bin/time -f %M -o peak jcollect -quiet -interval 0.05 \
    sh -c "for i in \$(seq $(nproc)); do ./wide ${BENCH_SECONDS:-600} & done; wait"
  jprof -by total -format csv >output 2>notes
  echo "$(<peak) $(field samples) $(field lost_samples) $(field user_time) $(field system_time) $(grep -c 'lost\|throttl' notes)" >rounds
  report "${BENCH_SECONDS:-600} s at 20 kHz a CPU: peak memory, MB" "< 150" rounds '$1 / 1024'
  report "  samples lost, or discarded by the kernel" "" rounds '$3'
  report "  warnings of full buffers or throttling" "0" rounds '$6'
  report "  samples for each second of CPU time" "20000" rounds '$2 / ($4 + $5)'
}
