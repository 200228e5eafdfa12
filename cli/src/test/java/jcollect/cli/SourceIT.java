package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import jcollect.analysis.listing.Disassembler;
import jcollect.cli.jprof.Objdump;
import jcollect.events.base.Environment;
import jcollect.events.profile.MachineCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Listings of source, loops and instructions, on programs that real compilers build. */
class SourceIT extends SourceBench {
  /** Were resid inlined, a sample of its first line would count toward the loop that calls it. */
  @Test
  void mgridsStencilIsShownAsVectorisedAfterLogAndSourceAreGone() {
    output(
        "cp $W/mgrid.f90 .; gfortran -cpp -O3 -g -fopenmp -fno-inline -fopt-info-vec-all=build.log"
            + " mgrid.f90 -o mgrid; objdump -d --no-show-raw-insn mgrid >dump; echo 63 100 |"
            + " OMP_WAIT_POLICY=passive OMP_NUM_THREADS=2 jcollect -remarks build.log ./mgrid; rm"
            + " mgrid mgrid.f90 build.log");
    String source = output("jprof source -routine resid");
    assertTrue(source.lines().count() < 120, source);
    assertContains(source, "r(i,j,k) = v(i,j,k) - centre", "GNU Fortran", "-O3");
    assertContains(under(source, "do i = 1, n"), ">> vectorised, 16-byte vectors", "two versions");
    assertLacks(source, "not vectorised", "jj", "warning", "copies");
    assertEquals(source, output("jprof source"));
    assertContains(
        output("jprof source -all"), "gcc missed: not vectorized: multiple nested loops", "jj = 1");

    List<Map<String, String>> loops = table("-by loop -routine resid");
    assertEquals(List.of("79", "86", "3"), fields(loops.get(0), "line", "end_line", "depth"));
    double all = loops.stream().mapToDouble(row -> number(row, "CPU_TIME")).sum();
    assertEquals(number(row(table(""), "routine", "resid"), "CPU_TIME"), all, 1e-9);
    assertTrue(number(loops.get(0), "CPU_TIME") > 0.8 * all, loops::toString);
    assertEquals(
        loops.stream()
            .filter(row -> !row.get("line").isEmpty())
            .mapToDouble(row -> number(row, "CPU_TIME"))
            .sum(),
        number(row(loops, "line", "76"), "CPU_TIME_inclusive"),
        1e-9);

    assertEquals(
        List.of("resid", "79"), fields(table("remarks -kind done").get(0), "routine", "loop"));
    assertContains(output("jprof remarks -missed"), "interp", "mgrid.f90:151", "not vectorised");
    assertLacks(output("jprof remarks -missed"), "resid");
    assertEquals(
        number(row(table("-by thread -routine resid"), "thread", "1"), "CPU_TIME"),
        table("source -routine resid -thread 1").stream()
            .mapToDouble(row -> number(row, "CPU_TIME"))
            .sum(),
        1e-9);

    List<Map<String, String>> instructions = table("source -asm -routine resid");
    assertEquals(
        all, instructions.stream().mapToDouble(row -> number(row, "CPU_TIME")).sum(), 1e-9);
    Map<String, String> objdump = new HashMap<>();
    output("cat dump")
        .lines()
        .map(line -> line.strip().split(":\t"))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> objdump.put("0x" + parts[0], parts[1]));
    instructions.forEach(row -> assertTrue(objdump.containsKey(row.get("address")), row::toString));
    List<Map<String, String>> sums =
        instructions.stream().filter(row -> row.get("instruction").startsWith("addpd %")).toList();
    assertFalse(sums.isEmpty() && output("uname -m").startsWith("x86"));
    sums.forEach(
        row ->
            assertEquals(
                objdump.get(row.get("address")).replaceAll(" +", " "), row.get("instruction")));
    assertContains(output("jprof source -asm"), ">> mgrid.f90:85: + u(i-1,j-1,k+1)");
  }

  /** gcc 16 places the scalar loop after a vector one at its early exit. */
  @Test
  void aVectorisedLoopIsNotCalledUnrolledCompletelyForItsEpilogue() {
    output(
        """
        cat >find.c <<'END'
        int a[1 << 16];
        int main(int argc, char **argv) {
          for (long n = 0; n < 3000; n++)
            for (long i = 0; i < 1 << 16; i++)
              if (((volatile int *)a)[i] == argc) return 1;
        }
        END
        cat >build.log <<'END'
        find.c:4:24: optimized: loop vectorized using 32 byte vectors and unroll factor 8
        find.c:4:24: optimized: loop with 15 iterations completely unrolled
        find.c:5:10: optimized: loop with 7 iterations completely unrolled
        END
        gcc -O1 -g find.c -o find; jcollect -remarks build.log ./find
        """);
    assertEquals("vectorised, 32-byte vectors", row(table("-by loop"), "line", "4").get("remarks"));
    assertLacks(output("jprof remarks -format csv"), "unrolled completely");
  }

  @Test
  void aHotLoopInAHeaderMeetsClangsRemarks() {
    output("mkdir inc");
    write(
        "inc/grid.h",
        """
        #include <stddef.h>
        #include <vector>
        template <class T> struct Grid {
          std::vector<T> a, b;
          T &at(size_t i) { return a[i]; }
          __attribute__((noinline)) void relax(T w) {
            size_t n = a.size();
            for (size_t i = 0; i < n; i++) {
              at(i) = at(i) * w +
                      b[i];
            }
          }
        };
        """);
    write(
        "main.cpp",
        """
        #include "grid.h"
        int main(int c, char **) {
          Grid<float> g{std::vector<float>(4096), std::vector<float>(4096, 1)};
          for (int i = 0; i < 300000; i++) g.relax(0.5f * c);
          return g.a[7] < 0;
        }
        """);
    output(
        "clang++ -O2 -g -Iinc -Rpass=. -Rpass-missed=. -Rpass-analysis=. -fsave-optimization-record"
            + " -foptimization-record-file=main.opt.yaml main.cpp -o main 2>build.log; jcollect"
            + " -remarks build.log ./main; jcollect -o bare.out ./main; rm -r inc main.cpp"
            + " build.log");
    for (String profile : List.of("jprof.out", "bare.out -remarks main.opt.yaml")) {
      String source = output("jprof source " + profile);
      assertContains(source, "Grid<float>::relax, in ", "/inc/grid.h", "clang version");
      assertContains(under(source, "for (size_t i"), ">> vectorised, 4 wide");
      assertTrue(source.lines().count() < 120, source);
      assertLacks(source, "without optimisation");
    }
    Map<String, String> hottest = table("-by loop").get(0);
    assertEquals(
        List.of("Grid<float>::relax", "8", "11"), fields(hottest, "routine", "line", "end_line"));
    assertContains(output("jprof source bare.out"), "no compiler remarks", "-Rpass=.");
  }

  @Test
  void aSourceThatIsNotWhatWasCompiledIsFlaggedAndAMissingOneIsAskedFor() {
    writeTouch("clang -O2 -gdwarf-5");
    output("touch -d '1 hour' touch.h; " + RECORD + "./touch");
    assertLacks(output("jprof source"), "warning");
    output(
        "mkdir -p kept/src; cp touch.h kept/src; sed -i 1i// touch.h; touch -d '1 hour ago'"
            + " touch.h; "
            + RECORD
            + "./touch");
    assertContains(output("jprof source"), "checksum", "touch.h");
    output("mv touch.h kept; " + RECORD + "./touch");
    String bare = output("jprof source");
    assertContains(bare, "-I", "lacks the text");
    assertTrue(bare.lines().anyMatch(line -> line.matches(" *1,000 .* 8")), bare);
    assertContains(output("jprof -by loop"), "-I");
    String found = output("jprof source -I kept");
    assertContains(found, "8      ((volatile char *)pages)");
    assertLacks(found, "warning");
    assertContains(run("jprof source -I nowhere").expect(2).err(), "no such folder");

    writeTouch("gcc -O2 -g");
    output("touch -d '1 hour' touch.h; " + RECORD + "./touch");
    assertContains(output("jprof source"), "Edited after the build");
  }

  @ParameterizedTest
  @ValueSource(strings = {"touch -d '1 hour ago' old", "touch old"})
  void anOldBinaryThatRunsAfterTheEditIsNotComparedByTheNewText(String dating) {
    writeTouch("gcc -O2 -g");
    output(
        "mkdir kept; cp touch.[ch] kept; cp touch old; printf '\\n"
            + "%.0s' {1..9} | cat - kept/touch.h >touch.h; gcc -O2 -g touch.c -o touch;"
            + dating
            + ";"
            + RECORD
            + "-o before.out ./old;"
            + RECORD
            + "-o after.out ./touch");
    assertContains(output("jprof source before.out"), "touch.h", "Rebuild, and record again");
    String compare = "compare -by line -routine touch -sort PAGE_FAULTS";
    assertEquals(
        List.of("block", "1000", "1000"),
        fields(row(table(compare), "routine", "touch"), "match", "before", "after"));
    assertContains(output("jprof " + compare), "lacks touch.h as it was compiled");
    assertEquals(
        List.of("both", "8", "17"),
        fields(
            row(table(compare + " -I kept -I ."), "routine", "touch"),
            "match",
            "line_before",
            "line_after"));
  }

  @Test
  void anyBytesInASourceShowAsText() {
    writeTouch("gcc -O2 -g");
    output(
        "LC_ALL=C sed -i 's/one byte/caf\\xe9 \\x1b[2J ``` <b>/; s/$/\\r"
            + "/' touch.h; gcc -O2 -g touch.c -o touch; "
            + RECORD
            + "./touch");
    for (String format : List.of("text", "markdown", "csv", "json")) {
      String source = output("jprof source -format " + format);
      assertContains(source, "caf\\", "x1b[2J", "volatile");
      assertFalse(source.contains("\033") || source.contains("\r"), source);
    }
    assertContains(output("jprof source -format markdown"), "\n````text\n");
    assertTrue(output("COLUMNS=72 jprof source").lines().allMatch(line -> line.length() <= 72));
  }

  @Test
  void hotCodeBuiltWithoutOptimisationIsWarnedOf() {
    for (String build :
        List.of(
            "gcc -g",
            "gcc -O2 -O0 -g",
            "clang -g",
            "gcc -O0 -O1 -g",
            "clang -O1 -gdwarf-4",
            "gcc -O2 -g -gno-record-gcc-switches")) {
      writeTouch(build);
      output(RECORD + "./touch");
      assertEquals(
          !build.matches(".*-O[12] -g.*"),
          output("jprof").contains("built without optimisation"),
          build);
    }
  }

  @Test
  void armInstructionsAreReadThroughObjdump() {
    // subs x0, x0, #1; b.ne back to it; ret
    ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex("000400f1e1ffff54c0035fd6"));
    MachineCode code = new MachineCode(0, 0x40, 0x400040, "arm64", bytes, List.of());
    List<Disassembler.Instruction> read =
        new Objdump(new Environment(List.of("PATH=/usr/bin"))).read(code);
    assertEquals(
        List.of("subs", "b.ne", "ret"),
        read.stream().map(each -> each.text().split(" ")[0]).toList());
    assertEquals(List.of(-1, 0, -1), read.stream().map(Disassembler.Instruction::target).toList());
    assertEquals(List.of(), new Objdump(new Environment(List.of("PATH=/nowhere"))).read(code));
  }
}
