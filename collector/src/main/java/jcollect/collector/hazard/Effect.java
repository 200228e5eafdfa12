package jcollect.collector.hazard;

/** What some code does that Valgrind does otherwise. */
enum Effect {
  LONG_DOUBLE(
      "computes in x87 long double",
      "which Valgrind rounds to 64 bits",
      "build a copy that uses double"),
  LONG_DOUBLE_WITHIN(
      "uses a routine that glibc computes in x87 long double",
      "which Valgrind rounds to 64 bits",
      "build a copy that does without"),
  FAST_MATH(
      "turns on flush-to-zero",
      "which Valgrind ignores",
      "link a copy without -ffast-math or -Ofast, which may stay among its compile flags"),
  FP_ENVIRONMENT(
      "uses rounding modes, flush-to-zero, or floating-point traps or flags",
      "which Valgrind ignores",
      "build a copy without them, and link it without -ffast-math, -Ofast or -ffpe-trap"),
  CPUID(
      "asks cpuid about the processor",
      "which Valgrind answers for another",
      "build a copy that does not ask"),
  AVX_512(
      "has AVX-512 instructions",
      "at which Valgrind raises SIGILL",
      "build a copy with -mno-avx512f, or -march=x86-64-v3"),
  SVE(
      "has SVE or SME instructions",
      "at which Valgrind raises SIGILL",
      "build a copy with -march=armv8.1-a"),
  NEWER_INSTRUCTION(
      "has an instruction",
      "that Valgrind lacks, and answers with SIGILL",
      "build a copy for an older processor: -march=x86-64-v3, or armv8.1-a"),
  KERNEL_SERVICE(
      "uses a service of the kernel",
      "that Valgrind withholds or cuts short",
      "build a copy that does without");

  private final String deed;
  private final String consequence;
  private final String remedy;

  Effect(String deed, String consequence, String remedy) {
    this.deed = deed;
    this.consequence = consequence;
    this.remedy = remedy;
  }

  /** Takes a file's name, and where or how it does this. */
  Hazard in(String file, String evidence) {
    return new Hazard(file + " " + deed + " (" + evidence + "), " + consequence, remedy, false);
  }
}
