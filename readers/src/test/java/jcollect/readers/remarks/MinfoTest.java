package jcollect.readers.remarks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jcollect.events.profile.Remark;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MinfoTest {
  private static final String ROUTINE = "relax:\n     20, Loop unrolled 2 times\n";

  @TempDir Path folder;

  private Reading read(String text) {
    return Reading.of(folder, text);
  }

  @Test
  void nestingGivesFilesAndRoutines() {
    assertEquals(
        List.of(
            "util.h:9 norm",
            "solve.c:20 relax",
            "solve.c:24 relax",
            "util.h:9 norm", // Although the log names solve.c.
            "solve.c:26 relax",
            "solve.c:25 relax", // Before the first line of what it is nested under.
            "edge.c:41 wrap",
            "solve.c:30 relax",
            "solve.c:31 relax",
            "solve.c:33 relax",
            "solve.c:30 relax",
            ":512", // Inlined from nobody knows where.
            "solve.c:40 relax",
            "edge.f90:7 halo"),
        withoutRepeats(read(Reading.fixture("minfo.log")).places()));
  }

  @Test
  void wordingsGiveGists() {
    assertEquals(
        """
        util.h:9 done LOOP vectorised
        solve.c:20 note LOOP versioned: in case arrays overlap
        solve.c:20 done LOOP vectorised
        solve.c:20 missed LOOP not vectorised: iterations may depend on one another
        solve.c:20 done REMAINDER unrolled completely
        solve.c:24 done STATEMENT inlined norm
        util.h:9 done LOOP unrolled 2 times
        solve.c:26 done STATEMENT inlined wrap
        solve.c:25 missed LOOP not vectorised: it may exit early
        edge.c:41 note LOOP intensity 0.50
        solve.c:30 done STATEMENT offloaded: OpenMP
        solve.c:31 done STATEMENT offloaded to a GPU
        solve.c:33 note LOOP not parallel: it runs sequentially
        :512 done LOOP unrolled 4 times
        :512 done LOOP prefetched
        solve.c:40 done LOOP interchanged
        edge.f90:7 missed LOOP not parallel: iterations depend on one another
        """,
        read(Reading.fixture("minfo.log")).digest());
  }

  /** Each gives the lines before a routine, with ~ between them, and the routine's file. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Script started                                                | ``
          $ pgcc -Minfo a.c -o b.c                                      | a.c
          mpif90 -c a.f90~mpif90 -c ../src/b.F90 -o b.o                 | ../src/b.F90
          /opt/bin/nvc++ -O3 \\~  -c "my code/a.cpp" \\~  -o a.o        | my code/a.cpp
          cd /src/heat && nvc -c a.c                                    | /src/heat/a.c
          libtool: compile:  nvc -MT a.lo -c a.c -o .libs/a.o           | a.c
          [3/9] Building C object lib/CMakeFiles/x.dir/sub/a.c.o        | sub/a.c
          [3/9] nvc -Minfo -o a.o -c /src/a.c                           | /src/a.c
          nvc -c a.c b.c                                                | ``
          nvc -c a.c~  CC       b.o                                     | ``
          nvc -c a.c~nvc -c b.c~nvc a.o b.o -o x                        | ``
          nvc -c a.c~nvc -c b.c~make[1]: Leaving directory '/src'       | ``
          nvc -c a.c~gcc -c b.c                                         | a.c
          nvc -c a.c~nvc a.o -o x                                       | a.c
          make -j8~nvc -c a.c~nvc -c b.c                                | ``
          make -j8 -Otarget~nvc -c a.c~nvc -c b.c                       | b.c
          cmake --build . -j8~[1/2] nvc -c a.c~[2/2] nvc -c b.c         | b.c
          nvc -c a.c~  #define NEGATE(x) -x \\                          | a.c
          nvc -c a.c~f:~      1, Loop nest collapsed~nvc -c b.c~      2, Loop nest collapsed | ``
          """)
  void theFileIsGivenOnlyWhereTheLogShowsIt(String before, String file) {
    List<Remark> remarks = read(before.replace('~', '\n') + "\n" + ROUTINE).remarks();
    Remark last = remarks.get(remarks.size() - 1);
    assertEquals(file + " relax", last.file() + " " + last.routine());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 5, 8})
  void shiftingChangesNothing(int columns) {
    String log = Reading.fixture("minfo.log");
    assertEquals(read(log), read(log.indent(columns)));
  }

  @Test
  void aHeaderMayLoseItsIndentAlone() {
    assertEquals(
        ":20 relax\n:21 relax\n:30 relax\n",
        read("""
        relax:
                 20, Generating Tesla code
                     21, #pragma acc loop gang
                 30, Loop is parallelizable
        """)
            .places());
  }

  @Test
  void lostIndentationLeavesDoubtfulLinesUnplaced() {
    assertEquals(
        "util.h:9 norm\nutil.h:9 norm\nutil.h:110 norm\na.c:20 relax\na.c:22 relax\n:41\n",
        read("""
        pgcc -c a.c
        norm:
        3, include "util.h"
        9, Loop not fused: no successor loop
        Loop unrolled 2 times
        110, Loop unrolled 2 times
        relax:
        20, wrap inlined, size=9 (inline) file edge.c (40)
        22, Loop unrolled 2 times
        41, Loop unrolled 2 times
        """)
            .places());
  }

  @Test
  void aScheduleShowsWhereItsKernelIs() {
    assertEquals(
        List.of(":10 f", ":14 f", ":10 f", ":14 f", ":99"),
        withoutRepeats(
            read("""
            f:
                 10, Loop is parallelizable
                     10, #pragma acc loop gang
                      14, Accelerator kernel generated
                          10, #pragma acc loop gang /* blockIdx.x */
                          14, #pragma acc loop vector(32) /* threadIdx.x */
                      99, Loop is parallelizable
            """)
                .places()));
  }

  @Test
  void wrappedRemarksAreJoinedAndOutputIsNot() {
    assertEquals(
        """
        Loop carried dependence of u prevents parallelization
        Complex loop carried dependence of v prevents parallelization
        Generating copyin(u[:n],v[:n]) [if not already present]
        Loop not vectorized/parallelized: contains call
        """,
        read("""
        f:
             10, Loop carried dependence of u prevents
        parallelization
                 Complex loop carried dependence of v prevents paralleli
        zation
             11, Generating copyin(u[:n],
        v[:n]) [if not
        already present]
             12, Loop not vectorized/parallelized: contains call
        Generating the mesh
        done
        """)
            .texts());
  }

  @Test
  void anUnknownWordingIsKeptOnlyAmongKnownOnes() {
    String unknown = "     30, Something new was done\n         And something more\n";
    assertEquals(3, read(ROUTINE + unknown).remarks().size());
    assertEquals(0, read("results:\n" + unknown).remarks().size());
  }

  private static List<String> withoutRepeats(String lines) {
    List<String> kept = new ArrayList<>();
    for (String line : lines.split("\n")) {
      if (kept.isEmpty() || !kept.get(kept.size() - 1).equals(line)) {
        kept.add(line);
      }
    }
    return kept;
  }
}
