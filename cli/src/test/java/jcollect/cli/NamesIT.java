package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Typed names, from the command line to the counts. A pass over 8 MiB misses 131,072 times. */
class NamesIT extends Workbench {
  private static final int PASS = 131_072;
  private static final String SIMULATE =
      "jcollect -quiet -engine simulate -dcache -cache L1D=32K:8,L2=256K:8,LLC=1M:16 ";

  private void assertPasses(int passes, String options) {
    assertEquals(
        passes * PASS,
        table(options).stream().mapToDouble(row -> number(row, "LLC_MISSES")).sum(),
        200,
        options);
  }

  @Test
  void foldedRoutinesAreOneRowThatEitherNameFindsInEveryView() {
    write(
        "fold.c",
        """
        #include <stdlib.h>
        #define SUM(name) static __attribute__((noinline)) long name(volatile long *a) { \\
          long s = 0; for (long i = 0; i < 1 << 20; i += 8) s += a[i]; return s; }
        SUM(sum_never)
        SUM(sum_hot)
        int main(int count, char **words) {
          long *a = calloc(1 << 20, 8), s = count > 5 ? sum_never(a) : 0;
          for (int k = 0; k < 5; k++) s += sum_hot(a);
          return s;
        }
        """);
    String both = "sum_hot | sum_never";
    output("gcc -O2 -g fold.c -o fold; " + SIMULATE + "-stacks ./fold");
    assertPasses(5, "-by routine -routine sum_hot");
    assertEquals(both, table("-by routine -routine sum_never").get(0).get("routine"));
    assertContains(output("jprof 2>&1"), "Several routines share the code of " + both);
    assertContains(output("jprof calls -mode bottom-up -routine sum_hot"), both, "main");
    assertContains(output("jprof source -routine sum_hot"), "SUM(");

    output("gcc -O2 -g -fno-ipa-icf fold.c -o apart; " + SIMULATE + "-o apart.out ./apart");
    List<Map<String, String>> compared = table("compare -routine sum_hot jprof.out apart.out");
    assertEquals(
        List.of(both), compared.stream().map(row -> row.get("routine")).distinct().toList());

    output("jcollect -quiet -o traced.out -trace sum_hot ./fold");
    assertEquals(
        "5", row(table("elapsed -routine sum_hot traced.out"), "routine", both).get("calls"));
  }

  @Test
  void anInstructionWithoutALineCountsTowardItsLoopAndNoLine() {
    write(
        "columns.c",
        """
        #include <stdlib.h>
        __attribute__((noinline)) double columns(double (*a)[1024], const char *sign) {
          double s = 0;
          for (int j = 0; j < 1024; j++)
            for (int i = 0; i < 1024; i++) {
              if (sign[i])
                s += a[i][j];
              else
                s -= a[i][j];
            }
          return s;
        }
        int main(void) { return columns(calloc(1024, 8192), calloc(1024, 1)); }
        """);
    output("clang -O2 -g columns.c -o columns; " + SIMULATE + "./columns");
    List<Map<String, String>> loops = table("-by loop -routine columns");
    assertEquals(1 << 20, number(row(loops, "line", "5"), "LLC_MISSES"), 5000);
    assertEquals(1 << 20, number(row(loops, "line", "4"), "LLC_MISSES_inclusive"), 5000);
    assertEquals("", table("-by line -routine columns").get(0).get("line"));
  }

  @Test
  void assemblyWithoutASizeHasItsCounts() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs an x86-64 processor");
    write(
        "kernel.s",
        """
        .globl kernel
        .type kernel, @function
        kernel: xor %ecx, %ecx
        .Lagain: mov (%rdi,%rcx,8), %rax
        add $8, %rcx
        cmp $1048576, %rcx
        jb .Lagain
        ret
        .section .note.GNU-stack, "", @progbits
        """);
    write(
        "main.c",
        "#include <stdlib.h>\n"
            + "int kernel(void *); int main() { return kernel(calloc(8, 1 << 20)); }");
    output("gcc -O2 -g main.c kernel.s -o program; " + SIMULATE + "./program");
    assertPasses(1, "-by routine -routine kernel");
    assertFalse(output("jprof 2>&1").contains("stripped"));
    assertContains(output("jcollect -trace kernel ./program 2>&1 || :"), ".size kernel, .-kernel");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-Csymbol-mangling-version=v0"})
  void rustMethodsGoByTheirTypeOrTrait(String option) {
    output("rustc -O " + option + " $ROOT/test-data/symbols/mesh.rs; " + SIMULATE + "./mesh");
    assertPasses(3, "-by routine -inline outermost -routine sweep");
    assertPasses(1, "-by routine -routine '<Mesh as Norm>::norm'");
    assertEquals(
        List.of("mesh::grid::Mesh::norm", "<mesh::grid::Mesh as mesh::grid::Norm>::norm"),
        fields(
            table("-by routine -routine crate::grid::Mesh::norm").get(0), "routine", "full_name"));
    output("jcollect -quiet -trace Mesh::sweep ./mesh");
    assertEquals("3", row(table("elapsed"), "routine", "mesh::grid::Mesh::sweep").get("calls"));
  }

  @Test
  void aFortranEntrysCodeIsItsSubroutinesAndEitherNameFindsIt() {
    write(
        "entry.f90",
        """
        subroutine setup(a, n, s)
          real(8) a(n), s
          s = 0
        entry advance(a, n, s)
          do i = 1, n, 8
            s = s + a(i)
          end do
        end
        program main
          real(8), allocatable :: a(:)
          real(8) :: s = 0
          allocate(a(2**20), source=1d0)
          call advance(a, size(a), s)
          print *, s
        end
        """);
    output("gfortran -O2 -g -fno-inline entry.f90 -o entry; " + SIMULATE + "./entry");
    assertEquals(PASS, number(row(table("-by routine"), "routine", "setup"), "LLC_MISSES"), 200);
    assertPasses(1, "-by routine -routine ADVANCE");
  }

  @Test
  void traceTakesTheNamesOfTheSource() {
    output("gfortran -O2 -g -fno-inline $ROOT/test-data/symbols/renamed.f90 -o f");
    output(
        "jcollect -quiet -trace solver::exported,outer_one::inner,Heat,solver::helper,setup ./f");
    for (String routine : List.of("exported", "inner", "heat", "helper", "setup")) {
      assertEquals("1", row(table("elapsed"), "routine", routine).get("calls"), routine);
    }
    output("gcc -O2 -g $ROOT/test-data/symbols/renamed.c -o c");
    output("jcollect -quiet -trace cloned,labelled ./c || :");
    for (String routine : List.of("cloned", "labelled")) {
      assertEquals("1", row(table("elapsed"), "routine", routine).get("calls"), routine);
    }
  }
}
