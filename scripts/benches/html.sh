# shellcheck shell=bash disable=SC2016,SC2154 # Sourced by scripts/bench; the expressions are awk's.

# A made-up profile of a million samples, 10,000 routines and 256 threads.
bench_html() {
  needs chromium:chromium npm:npm
  [[ -d $root/node_modules ]] || (cd "$root" && npm ci --silent --ignore-scripts)
  java -cp "$root/cli/target/app/jcollect.jar" "$root/cli/src/test/java/jcollect/cli/LargeProfile.java" jprof.out 1000000
  for _ in $(seq "${BENCH_ROUNDS:-3}"); do
    echo "$(seconds jprof) $(seconds jprof html) $(stat -c %s jprof.html)" \
      "$(node "$root/cli/src/test/js/speed.js" jprof.html | awk 'NR == 1 { open = $1 } NR > 1 && $1 > most { most = $1 } END { print open, most }')"
  done >rounds
  report "jprof html / jprof" "<= 3" rounds '$2 / $1'
  report "  the page, MB" "< 15" rounds '$3 / 1e6'
  report "  opening it, ms of CPU" "< 2000" rounds '$4'
  report "  its slowest interaction, ms of CPU" "< 100" rounds '$5'
}
