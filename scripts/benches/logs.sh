# shellcheck shell=bash disable=SC2016,SC2154 # The expressions are awk's; scripts/bench sets $root.
# Reading large files of Nsight, LIKWID, perf and callgrind. The speeds include the JVM's start.

# repeated FILE FIRST LAST TIMES prints the lines before FIRST, and then those up to LAST so many times.
repeated() {
  awk -v first="$2" -v last="$3" -v times="$4" 'NR < first; NR >= first && NR <= last { body = body $0 "\n" }
    END { for (i = 0; i < times; i++) printf "%s", body }' "$1"
}

# reading WHAT BYTES ARGUMENT... runs jprof in a heap of 256 MB.
reading() {
  for _ in $(seq "${BENCH_ROUNDS:-3}"); do
    JCOLLECT_JAVA_OPTIONS=-Xmx256m seconds /usr/bin/time -f "$2 %U %S %M" -o used jprof "${@:3}" >/dev/null
    cat used
  done >rounds
  report "$1, MB for each second of CPU time" ">= 50" rounds '$1 / 1e6 / ($2 + $3)'
  report "  peak memory, MB" "" rounds '$4 / 1024'
}

reading_log() {
  cat >log
  reading "$1" "$(stat -c %s log)" "${2:-log}" -by "${3:-total}"
  rm log
}

bench_nsight() {
  local gpu=$root/test-data/gpu
  repeated "$gpu/nsys-trace.log" 5 7 300000 | reading_log "nsys's trace in text"
  repeated "$gpu/nsys-trace-csv.log" 2 4 600000 | reading_log "nsys's trace in CSV"
  repeated "$gpu/ncu.log" 8 1000 30000 | reading_log "ncu's text"
  repeated "$gpu/ncu-csv.log" 8 1000 30000 | reading_log "ncu's CSV"
  # A real raw page has hundreds of metrics.
  awk 'NR == 1 { for (i = 0; i < 500; i++) $0 = $0 ",\"sm__inst_" i ".sum\"" }
    NR > 1 { for (i = 0; i < 500; i++) $0 = $0 (NR == 2 ? ",\"inst\"" : ",\"1,234,567\"") } 1' "$gpu/ncu-raw-csv.log" >raw
  repeated raw 3 5 10000 | reading_log "ncu's raw CSV"
}

# Many runs on 128 threads; and intervals on many cores.
bench_tables() {
  local form
  for form in txt csv; do
    awk -v OFS="$([[ $form == txt ]] && echo '|' || echo ,)" 'BEGIN { FS = OFS }
      $0 ~ /HWThread|^[|]? *(RDTSC|call|[A-Z][A-Z_2]+ *[|,](FIX| *FIX| *PMC| *MBOX)|Runtime|CPI|L2 |Memory)/ && !/STAT/ {
        sub(/,+$/, ""); last = NF - (OFS == "|"); cell = $last
        for (i = 5; i < 131; i++) $last = $last OFS (cell ~ /HWThread/ ? "HWThread " i : cell)
      } 1' "$root/test-data/likwid/markers.$form" >wide
    repeated wide 1 1000 2500 | reading_log "LIKWID's $form" 'log#1'
  done
  {
    head -1 "$root/test-data/fuzz/ratios-cores.txt"
    awk 'BEGIN { for (i = 64; i < 2e6; i++) printf "%16.9f S0-C%-3d %9d %19.1f%% %19.1f%% %19.1f%% %19.1f%%\n", int(i / 64), i % 64, 2, i % 40, 5, 15, 80 - i % 40 }'
  } | reading_log "perf stat --topdown -I"
}

# The files of our own recordings, with their rows repeated.
bench_thread_files() {
  local seeds=$root/test-data/fuzz file ring
  mkdir rings costs
  cp "$seeds/perf-threads/data" rings/
  python3 - "$seeds/perf-threads/data.1" <<'END'
import struct, sys
data, at = open(sys.argv[1], "rb").read(), 0
while struct.unpack_from("<I", data, at)[0] != 9:
    at += struct.unpack_from("<H", data, at + 6)[0]
sample = bytearray(data[at:at + struct.unpack_from("<H", data, at + 6)[0]])
start = struct.unpack_from("<Q", sample, 24)[0]
for ring in range(64):
    with open(f"rings/data.{ring}", "wb") as out:
        out.write(data[:at] if ring == 0 else b"")
        for i in range(50000):
            struct.pack_into("<Q", sample, 24, start + 1000 * i + ring)
            out.write(sample)
END
  reading "perf record --threads, 64 files" "$(cat rings/* | wc -c)" rings -by routine
  file=$(echo "$seeds"/callgrind-threads/*-02)
  for ring in $(seq -w 64); do
    awk '/^(summary|totals):/ { next } /^fn=/ { body = 1 } 1; body { sub(/\) .*/, ")"); rows = rows $0 "\n" }
      END { for (i = 0; i < 1000; i++) printf "%s", rows }' "$file" >"costs/callgrind.out.1-$ring"
  done
  reading "callgrind's threads, 64 files" "$(cat costs/* | wc -c)" costs -by routine
}
