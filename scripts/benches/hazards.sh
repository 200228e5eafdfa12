# shellcheck shell=bash disable=SC2016 # The expressions are awk's.

# Two programs that do nothing. One also has 50 MB of copies of the assembler's code, all of which must be read.
bench_look() {
  objcopy -O binary -j .text "$(realpath "$(command -v as)")" code
  printf '.rept %d\n.incbin "code"\n.endr\n' $((50000000 / $(stat -c %s code) + 1)) >code.s
  echo 'int main(void) {}' >main.c
  gcc main.c -o small
  gcc -Wa,--noexecstack main.c code.s -o large
  for _ in $(seq "${BENCH_ROUNDS:-11}"); do
    echo "$(seconds jcollect -engine valgrind ./small) $(seconds jcollect -engine valgrind ./large)"
    jprof | grep SIMULATED >output
  done >rounds
  report "examining 50 MB of code before simulating, s" "< 0.2" rounds '$2 - $1'
  report "  the run with it / the run without" "" rounds '$2 / $1'
}
