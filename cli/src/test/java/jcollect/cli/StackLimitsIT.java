package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;

/** A stack beyond one of the limits counts as truncated, and is never given wrong callers. */
class StackLimitsIT extends Workbench {
  private static final String SIMULATE = "jcollect -quiet -engine simulate -dcache -stacks ";
  private static final String DEEP =
      """
      #include <stdlib.h>
      volatile long sum;
      void leaf(long n) { while (n--) sum += n; }
      void middle(long n) { leaf(n); }
      void down(int depth, long n) { if (depth) down(depth - 1, n); else middle(n); }
      int main(int count, char **words) { down(atoi(words[1]), atol(words[2])); }
      """;

  private void assertTruncated(String routine) {
    String callers = output("jprof calls -mode bottom-up -routine " + routine + " -format csv");
    assertContains(callers, "[truncated]");
    assertFalse(callers.contains("main"), callers);
  }

  @Test
  void tooManyFrames() {
    write("deep.c", DEEP);
    output("gcc -g deep.c -o deep; jcollect -quiet -stack-bytes 65000 ./deep 1100 100000000");
    assertTruncated("leaf");
    assertContains(output("jprof calls -mode bottom-up 2>&1"), "over 1024 frames");
    output(SIMULATE + "./deep 4200 1000");
    assertTruncated("leaf");
    assertContains(output("jprof calls -mode bottom-up 2>&1"), "4,096 frames");
  }

  @Test
  void tooManyRememberedStates() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs an x86-64 processor");
    write(
        "rules.s",
        """
        .macro routine name, states
        .globl \\name; .type \\name, @function
        \\name: .cfi_startproc
        push $0; .cfi_def_cfa_offset 16
        .rept \\states; .cfi_escape 0x0a; .endr
        mov $200000000, %ecx; 1: dec %ecx; jnz 1b; pop %rax; ret
        .cfi_endproc; .size \\name, .-\\name
        .endm
        routine beyond, 257
        routine within, 256
        .section .note.GNU-stack, "", @progbits
        """);
    write("main.c", "void beyond(), within(); int main() { beyond(); within(); }");
    output("gcc main.c rules.s -o rules; jcollect -quiet -stacks ./rules");
    assertTruncated("beyond");
    assertContains(output("jprof calls -mode bottom-up -routine within -format csv"), "main");
  }

  /** Each level calls the next from two places, so the last is reached on 131,072 paths. */
  @Test
  void aSimulatorOfManyPathsKeepsToItsMemoryAndStillFindsTheHotOnes() {
    StringBuilder source =
        new StringBuilder(
            """
            volatile long x;
            #define APART __attribute__((noipa)) void
            APART f17(void) { x++; }
            """);
    for (int level = 16; level >= 0; level--) {
      source.append(
          "APART f"
              + level
              + "(void) { f"
              + (level + 1)
              + "(); x++; f"
              + (level + 1)
              + "(); x++; }\n");
    }
    write(
        "paths.c",
        source
            + """
            APART hot(void) { for (int i = 0; i < 10000000; i++) x++; }
            APART solve(void) { hot(); x++; }
            int main(void) { f0(); solve(); }
            """);
    output(
        "gcc -O2 -g paths.c -o paths; jcollect -quiet -arrays -stacks -engine simulate -cache"
            + " LLC=1M:16 -exe paths /usr/bin/time -f %M -o peak ./paths");

    assertTrue(Long.parseLong(output("cat peak").strip()) < 300_000);
    assertEquals(4 << 17, number(row(table("-top 0"), "routine", "f17"), "INST_RETIRED"));
    assertContains(output("COLUMNS=500 jprof 2>&1"), "Some stacks count as truncated");
    double hot = CallRows.sum(table("calls"), "(.*;)?main;solve;hot", "L1D_REFS");
    assertEquals(20_000_000, hot, 100_000);
  }
}
