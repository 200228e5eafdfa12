# shellcheck shell=bash disable=SC2016,SC2154 # The expressions are awk's; scripts/bench sets root.
# Reading perf.data, beside perf and llvm-symbolizer.

# cost COMMAND... prints its wall time and its peak memory in MB.
cost() {
  local start=$EPOCHREALTIME
  /usr/bin/time -f %M -o cost.txt "$@" >output 2>&1 || [[ $1 == timeout ]] || { cat output >&2; exit 1; }
  tail -1 cost.txt | awk "{ print $EPOCHREALTIME - $start, \$1 / 1024 }"
}

# Prints how many samples jprof finds in a recording.
samples_in() {
  jprof "$1" -by total -format json | sed -n 's/^ *"samples": \([0-9]*\),/\1/p'
}

bench_import() {
  gfortran -cpp -O3 -g "$root/test-data/workloads/mgrid.f90" -o mgrid
  # Ten seconds of the timer's shortest period; the kernel may throttle it, so runs are added.
  local iterations=100 count=0 limit=${PERF_LIMIT:-120}
  while ((count < 1000000)); do
    ((count == 0)) || iterations=$((iterations * 1050000 / count))
    echo "127 $iterations" | perf record -q -N -e cpu-clock:u -c 10000 -o one.data ./mgrid >/dev/null
    count=$(samples_in one.data)
  done
  # Ten million are the same samples ten times over, in the form of a pipe.
  perf inject -i one.data -o - >one.pipe
  python3 - <<'END'
import struct
data = open("one.pipe", "rb").read()
at, again = 16, bytearray()
while at < len(data):
    kind, _, size = struct.unpack_from("<IHH", data, at)
    if kind in (9, 68):
        again += data[at:at + size]
    at += size
with open("ten.pipe", "wb") as out:
    out.write(data)
    for _ in range(9):
        out.write(again)
END
  for _ in 1 2 3 4 5; do
    echo "$(cost perf report -i one.data --stdio --sort sym) $(cost jprof one.data -by routine)" \
      "$(cost jprof one.data -by line) $(cost jprof one.pipe -by line) $(cost jprof ten.pipe -by line)"
  done >rounds
  report "$count samples: jprof -by routine / perf report --sort sym" "<= 1" rounds '$3 / $1'
  report "  jprof's seconds" "" rounds '$3'
  local start=$SECONDS
  cost timeout "$limit" perf report -i one.data --stdio --sort srcline >slow
  ((SECONDS - start < limit)) || echo "perf was stopped after $limit s, so the next figure is a lower bound"
  report "  perf report --sort srcline / jprof -by line" ">= 50" rounds "$(cut -d' ' -f1 slow) / \$5"
  report "$(samples_in ten.pipe) samples / $count, time" "<= 11" rounds '$9 / $7'
  report "  peak memory, MB" "<= 512" rounds '$10'
  for _ in 1 2 3; do
    echo "$(cost perf report -i - --stdio --sort sym <ten.pipe) $(cost jprof ten.pipe -by routine)"
  done >rounds
  report "  of those: jprof -by routine / perf report --sort sym" "<= 1" rounds '$3 / $1'
}

# The binary is the JVM's own library, whose debug file has 156 MB. JDK names another JDK, and
# SYMFS a root under which its debug files lie.
bench_lines() {
  local jdk=${JDK:-/usr/lib/jvm/java-17-openjdk-$(dpkg --print-architecture)} symfs=${SYMFS:-/} id debug
  needs llvm-symbolizer:llvm
  id=$(readelf -n "$jdk/lib/server/libjvm.so" | sed -n 's/.*Build ID: //p')
  debug=usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
  echo 'class Work { public static void main(String[] a) { var m = new java.util.HashMap<Integer, String>();
    for (int i = 0; i < 3000000; i++) m.put(i % 200000, "x" + i); } }' >Work.java
  perf record -q -N -e cpu-clock:u -c 200000 -o java.data "$jdk/bin/java" Work.java
  perf script -i java.data -F ip,dso --show-mmap-events | python3 -c '
import re, sys
found = set()
for line in (line for line in sys.stdin if "libjvm" in line):
    mapped = re.search(r"\[(\w+)\(\w+\) @ (\w+)", line)
    if mapped:
        base = int(mapped[1], 16) - int(mapped[2], 16)
    else:
        found.add(int(line.split()[0], 16) - base)
print("\n".join(map(hex, sorted(found))))' >addresses
  for _ in 1 2 3; do
    echo "$(cost llvm-symbolizer "--obj=$symfs/$debug" <addresses) $(cost jprof java.data -symfs "$symfs" -by line)" \
      "$(cost llvm-symbolizer --no-inlines "--obj=$symfs/$debug" <addresses) $(cost jprof java.data -symfs "$symfs" -by line -no-inline)"
  done >rounds
  report "$(wc -l <addresses) addresses, $(($(stat -Lc %s "$symfs/$debug") / 1000000)) MB: jprof / llvm-symbolizer, time" "<= 0.5" rounds '$3 / $1'
  report "  peak memory" "< 0.25" rounds '$4 / $2'
  report "  neither reading inlined calls, time" "< 0.25" rounds '$7 / $5'
  report "  the same, peak memory" "< 0.25" rounds '$8 / $6'
}

refuse() {
  ! jprof "$1"
}

# Files of 2 GB that are no profiles. The peer is the refusal of a tiny one.
bench_refusal() {
  local kind
  echo hello >tiny
  for kind in zeros random core archive text; do
    case $kind in
      zeros) truncate -s 2G large ;;
      random) head -c 2G /dev/urandom >large ;;
      core) cp /bin/sh large && truncate -s 2G large ;;
      archive) truncate -s 2G member && tar cf large member ;;
      text) head -c 2G < <(yes "120  1.234567e-05 iter, residual of step-7 is 0.50") >large ;;
    esac
    for _ in $(seq 5); do
      echo "$(seconds refuse tiny) $(seconds refuse large)"
    done >rounds
    rm -f large member
    report "refusing 2 GB of $kind, seconds" "< 1" rounds '$2'
    report "  / refusing 6 bytes" "" rounds '$2 / $1'
  done
}
