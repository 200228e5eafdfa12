package jcollect.analysis.source;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import jcollect.events.profile.SourceText;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

class OutlineTest {

  static Outline outline(String name, String text, int... compiled) {
    BitSet lines = new BitSet();
    Arrays.stream(compiled).forEach(lines::set);
    return Outline.of(name, new SourceText(name, text, false).lines(), lines);
  }

  /** Each loop as first-last, behind a dot for each loop around it. */
  private static String loops(Outline outline) {
    return outline.loops().stream()
        .map(loop -> ".".repeat(loop.depth() - 1) + loop.line() + "-" + loop.lastLine())
        .collect(Collectors.joining(" "));
  }

  static String routines(Outline outline) {
    return outline.routines().stream()
        .map(r -> r.name() + ":" + r.line() + "-" + r.lastLine())
        .collect(Collectors.joining(" "));
  }

  @Test
  void macrosAndLibraryCallsThatLoopCountAndDoOnceDoesNot() {
    Outline outline =
        outline(
            "a.cpp",
            """
            void f() {
              FOR_EACH_CELL(c, mesh) {
                use(c);
              }
              do {
                once();
              } while (0);
              Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) {
                OMP_SIMD
                for (int j = 0; j < m; j++)
                  x(i, j) = 0;
              });
              format(a); forward(b);
            #pragma omp parallel for \\
                schedule(static)
              for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)
                y[i] += j;
            }
            """);
    assertEquals("2-4 8-12 .10-11 16-17", loops(outline));
    assertEquals(16, outline.loopAt(14).orElseThrow().line());
    assertEquals(Optional.empty(), outline.loopAt(13));
  }

  @Test
  void theBranchThatHasCodeDecidesTheNest() throws IOException {
    String mgrid = Files.readString(Shell.WORKLOADS.resolve("mgrid.f90"));
    assertContains(loops(outline("mgrid.f90", mgrid, 77, 85)), " 76-88 .77-87 ..79-86 102-109 ");
    assertContains(loops(outline("mgrid.f90", mgrid, 85)), " 76-88 .77-87 ..79-86 102-109 ");
    assertContains(
        loops(outline("mgrid.f90", mgrid, 73, 85)), " 71-90 .72-88 ..73-87 ...79-86 102-109 ");
    String transpose = Files.readString(Shell.WORKLOADS.resolve("transpose.c"));
    assertEquals("22-24 .23-24 37-37 39-42 45-45", loops(outline("transpose.c", transpose, 24)));
    assertEquals(
        "16-20 .17-20 ..18-20 ...19-20 37-37 39-42 45-45",
        loops(outline("transpose.c", transpose, 20)));
  }

  @Test
  void freeFormFortran() {
    Outline outline =
        outline(
            "a.F90",
            """
            module m
              type t
                real :: field(9), scale
              end type
              real, dimension(9) :: a, b
              interface
                subroutine elsewhere(x)
                end subroutine
              end interface
            contains
              pure real(kind=8) function f(s) result(r)
                character(9) :: text
                real :: b, do10i
                outer: DO i = 1, &  ! end do
                  ! a comment between
                  & 9
                  text(1:3) = 'end do ! &
                    &do i = 1, 2'
                  do 10 j = 1, 2; do10i = 1.5
            10    continue
                  a = 0
                  b = 0
                  if (i > 2) s%field = &
                    1
                  s%scale = sum(a)
                  s%scale = a(1)
                end do outer
                do while (r < 1)
                  do concurrent (i = 1:3)
                    other(:, i) = 1
                  enddo
                end do
                where (a > 0)
                  a = 1
                end where
                forall (i = 1:9) a(i) = i
                do
                  exit
                end do
              end function
              subroutine g
                b = 0
              end subroutine g
            end module
            """);
    assertEquals(
        "14-27 .19-20 .21-21 .23-24 .25-25 28-32 .29-31 ..30-30 33-35 .34-34 36-36 37-39 42-42",
        loops(outline));
    assertEquals("f:11-40 g:41-43", routines(outline));
  }

  @Test
  void fixedFormFortranUnderAnyName() {
    String text =
        String.join(
            "\n",
            "      DOUBLE PRECISION FUNCTION DOT(N, X)",
            "C     DO 99 I = 1, N",
            "*$OMP PARALLEL DO",
            "      DO 20 J = 1,",
            "     $   N",
            "         DO 20, I=1,N" + " ".repeat(51) + "DOT00060",
            "         DO 30 I = 1.5",
            "   20 X(I) = X(I) +",
            "c     between",
            "     1  2",
            "\tD O40K=1,N",
            "\t  DO WHILE (K .GT.",
            "\t1   0)",
            "\t  END DO",
            "40\tEND DO",
            "      END");
    for (String name : List.of("dot.f", "DOT.FOR", "dot.inc")) {
      Outline outline = outline(name, text);
      assertEquals("4-10 .6-10 11-15 .12-14", loops(outline), name);
      assertEquals("dot:1-16", routines(outline));
      assertEquals(4, outline.loopAt(3).orElseThrow().line());
    }
    assertEquals("2-3", loops(outline("free.f", "program p\ndo i = 1, 2\nend do\nend\n")));
  }
}
