# shellcheck shell=bash disable=SC2016,SC2154 # The expressions are awk's; scripts/bench sets $root.
# jcollect -tune and jprof advise -patch.

# A product of about a second, against gcc alone and against Polly; then the tuned one, again and again.
bench_tune() {
  needs clang:clang patch:patch
  mkdir -p tuning && cd tuning || return
  cp "$root/test-data/workloads/product.c" .
  local build='gcc -O3 -march=native -g product.c -o product' size empty=0 tries=${BENCH_TRIES:-20}
  gcc -O3 -march=native product.c -o plain
  clang -O3 -march=native -mllvm -polly product.c -o polly
  size=$(awk "BEGIN { printf \"%d\", 900 / $(seconds ./plain 900) ^ (1 / 3) }")
  seconds jcollect -tune -build "$build" ./product "$size" >rounds
  report "tuning a product that runs for a second, s" "<= 180" rounds '$1'
  patch -s -p1 <tune.patch
  $build
  for _ in $(seq 7); do echo "$(seconds ./plain "$size") $(seconds ./polly "$size") $(seconds ./product "$size")"; done >rounds
  report "  gcc alone / tuned" "> 1" rounds '$1 / $3'
  report "  Polly / tuned" "> 1" rounds '$2 / $3'
  for _ in $(seq "$tries"); do
    seconds jcollect -tune -build "$build" ./product "$size" >/dev/null
    [[ -s tune.patch ]] || empty=$((empty + 1))
  done
  echo "tuning it again gives an empty patch in $empty of $tries tries"
  cd ..
}

bench_patch() {
  mkdir -p patching && cd patching || return
  {
    seq 1660 | sed 's/.*/double other&(double *v, int n) {\n    double s = 0;\n    for (int i = 0; i < n; i++)\n        s += v[i] * &;\n    return s;\n}/'
    cat "$root/test-data/workloads/product.c"
  } >long.c
  gcc -O2 -g long.c -o long
  seconds jcollect -arrays -engine simulate ./long 300 >/dev/null
  jprof advise -patch 2>/dev/null | grep -q '^+++'
  for _ in $(seq 7); do seconds jprof advise -patch; done >rounds
  report "jprof advise -patch on $(wc -l <long.c) lines, s" "< 2" rounds '$1'
  cd ..
}
