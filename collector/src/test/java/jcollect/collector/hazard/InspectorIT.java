package jcollect.collector.hazard;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jcollect.events.base.Environment;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectorIT {
  private static final String SAFE = "safe";

  @TempDir Path folder;
  private boolean hasWideVectors;

  private String verdict(String file, String text, String build) throws IOException {
    Files.writeString(folder.resolve(file), text + "\n");
    Shell.output(folder, build + " -o p");
    return new Inspector(0x58000000L, hasWideVectors)
        .ofProgram(
            folder.resolve("p"),
            List.of("./given.so"),
            new Environment(List.of()),
            folder.toString())
        .map(Hazard::cause)
        .orElse(SAFE);
  }

  private String ofInstructions(String target, String instructions) throws IOException {
    return verdict(
        "p.s",
        ".globl _start\n_start: .cfi_startproc\n" + instructions + "\nret\n.cfi_endproc",
        target + "-linux-gnu-gcc -nostdlib -static p.s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fldt 8(%rsp)                               | long double
          fldz; faddl (%rdi); fstpl (%r9)            | long double
          .fill 131070, 1, 0x90; fldt 8(%rsp)        | long double
          .fill 5000000, 1, 0x90; cpuid              | cpuid
          ldmxcsr (%rdi)                             | rounding modes
          vldmxcsr (%r8)                             | rounding modes
          vstmxcsr -4(%rsp)                          | flags
          vaddpd %ymm17, %ymm1, %ymm2                | AVX-512
          sha256rnds2 %xmm1, %xmm9                   | SHA
          vaesenc %ymm1, %ymm2, %ymm3                | VAES
          vpclmulqdq $0, %ymm1, %ymm2, %ymm3         | VPCLMULQDQ
          gf2p8affineqb $0, %xmm1, %xmm2             | GFNI
          {vex} vpdpbusd %ymm1, %ymm2, %ymm3         | AVX-VNNI
          extrq $1, $2, %xmm0                        | SSE4a
          movntsd %xmm0, (%rdi)                      | SSE4a
          tilezero %tmm0                             | AMX
          clwb (%rdi)                                | cache control
          rdpid %rax                                 | RDPID
          rdfsbase %rax                              | FSGSBASE
          vprotd $1, %xmm1, %xmm2                    | XOP
          xor %ebx, %ebx; jle .+2; mov $0xa20f, %eax | safe
          movabs $0x90909090242cdb90, %rax           | safe
          vaesenc %xmm1, %xmm2, %xmm3; mfence; rdtscp; rdrand %eax; xgetbv | safe
          """)
  void x86InstructionsAreToldFromOperandsThatLookLikeThem(String code, String expected)
      throws IOException {
    assertContains(ofInstructions("x86_64", code), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ptrue p0.d                    | SVE
          ld1d z0.d, p0/z, [x0]         | SVE
          msr fpcr, x3                  | rounding modes
          mrs x0, fpsr                  | flags
          mrs x0, midr_el1              | cpuid
          ldapr x0, [x1]                | RCpc
          ldapur w0, [x1, 4]            | RCpc
          retaa                         | pointer authentication
          fjcvtzs w0, d1                | FJCVTZS
          frint32z d0, d1               | FRINT32
          eor3 v0.16b, v1.16b, v2.16b, v3.16b | SHA3
          udot v0.4s, v1.16b, v2.16b    | dot product
          sdot v0.4s, v1.16b, v2.4b[1]  | dot product
          smmla v0.4s, v1.16b, v2.16b   | matrix product
          fcmla v0.2d, v1.2d, v2.2d, 90 | complex
          fcmla v0.4s, v1.4s, v2.s[1], 0 | complex
          fmul v0.8h, v1.8h, v2.8h      | half-precision
          fdiv h0, h1, h2               | half-precision
          fmadd h0, h1, h2, h3          | half-precision
          mrs x0, fpcr; mrs x0, tpidr_el0; paciasp; casal x0, x1, [x2]; fmla v0.2d, v1.2d, v2.2d; fcvt s0, h1 | safe
          """)
  void arm64InstructionsAreKnownByTheirEncodings(String code, String expected) throws IOException {
    assertContains(ofInstructions("aarch64", ".arch armv8.6-a+sve+sha3+fp16\n" + code), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          printf("%g", exp(c) + (double)((__float128)c / 3))  |         | safe
          printf("%g", exp(c) * sin(c) + atof(*v))            | -static | safe
          volatile long double x = c; x *= x                  | -static | long double (in main
          fesetround(FE_UPWARD)                               |         | it calls fesetround
          fesetround(FE_UPWARD)                               | -static | fesetround in main
          printf("%g", tgamma(c))                             |         | it calls tgamma
          return __builtin_cpu_is("amd")                      |         | cpuid
          return __builtin_cpu_is("amd")                      | -static | cpuid
          sbrk(c)                                             |         | it calls sbrk
          return c                                            | -Ofast  | flush-to-zero
          return c                                            | -Ofast -s -static | flush-to-zero
          static char big[1500000000]; return scanf("%s", big) |        | static data
          """)
  void ownCodeIsToldFromTheRuntimes(String body, String flags, String expected) throws IOException {
    String text = "int main(int c, char **v) { " + body + "; }";
    String build =
        "x86_64-linux-gnu-gcc -O2 -w -include stdio.h -include stdlib.h -include math.h"
            + " -include fenv.h -include unistd.h p.c -lm ";
    assertContains(verdict("p.c", text, build + (flags == null ? "" : flags)), expected);
  }

  @Test
  void ordinaryStaticProgramsForArm64AreSafe() throws IOException {
    assertEquals(
        SAFE,
        verdict(
            "p.c",
            "#include <stdio.h>\nint main(int c) { long double x = c; printf(\"%Lg\", x / 3); }",
            "aarch64-linux-gnu-gcc -O2 -w -static p.c"));
  }

  @Test
  void fortranIsSafeUnlessItTraps() throws IOException {
    String text = "real(8) :: a(40, 40)\ncall random_number(a)\nprint *, sum(matmul(a, a))\nend";
    assertEquals(SAFE, verdict("p.f90", text, "gfortran -O2 -static-libgfortran p.f90"));
    assertContains(verdict("p.f90", text, "gfortran -ffpe-trap=zero p.f90"), "_gfortran_set_fpe");
  }

  /** libstdc++ works out how many random bits a double needs in long double, and exactly. */
  @Test
  void randomNumbersOfTheCppLibraryAreSafe() throws IOException {
    String text =
        """
        #include <random>
        int main(int c, char **) {
          std::mt19937 bits(c);
          double sum = 0;
          while (c--) sum += std::uniform_real_distribution<>()(bits);
          return sum;
        }\
        """;
    assertEquals(SAFE, verdict("p.cpp", text, "clang++ -O2 -g p.cpp"));
  }

  @Test
  void codeThatIsChosenAtRunTimeIsSafeUnlessAllOfItIsWide() throws IOException {
    String text =
        """
        __attribute__((target_clones("avx512f", "default"))) void scale(double *a, int n) { while (n--) a[n] *= 3; }
        int main(int c, char **v) { while (c--) ((double *)v)[c] += 1; }\
        """;
    hasWideVectors = true;
    assertEquals(SAFE, verdict("p.c", text, "x86_64-linux-gnu-gcc -O3 p.c"));
    assertContains(
        verdict("p.c", text, "x86_64-linux-gnu-gcc -O3 -mavx512f p.c"), "AVX-512 instructions");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          libown.so      | fldt (%rdi)                   | libown.so computes in x87
          libown.so      | sha1msg1 %xmm0, %xmm1         | libown.so has an instruction
          libown.so      | sha1msg1 %xmm0, %xmm1; cpuid  | safe
          libopenblas.so | fldt (%rdi)                   | safe
          """)
  void ownLibrariesAreExaminedUnlessTheyChoose(String name, String code, String expected)
      throws IOException {
    Files.writeString(folder.resolve("l.s"), ".globl f\nf: " + code + "\nret\n");
    String build =
        "gcc -shared -z noexecstack l.s -o NAME && gcc -w p.c -L. -l:NAME -Wl,-rpath,'$ORIGIN'"
            .replace("NAME", name);
    assertContains(verdict("p.c", "int main(void) { f(); }", build), expected);
  }

  @ParameterizedTest
  @CsvSource({"given.so, v[1]", "named.so, '\"named.so\"'"})
  void aPluginIsFoundInArgumentsAndText(String name, String expression) throws IOException {
    Files.writeString(folder.resolve("l.s"), "fldt (%rdi)\nret\n");
    assertContains(
        verdict(
            "p.c",
            "#include <dlfcn.h>\nint main(int c, char **v) { dlopen(" + expression + ", 1); }",
            "gcc -shared -z noexecstack l.s -o " + name + " && gcc p.c -ldl"),
        name + " computes in x87");
  }
}
