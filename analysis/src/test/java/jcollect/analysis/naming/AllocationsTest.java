package jcollect.analysis.naming;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.BitSet;
import java.util.List;
import jcollect.analysis.source.Outline;
import jcollect.events.profile.Frame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bar ends a line, and the allocator is called at the mark @. */
class AllocationsTest {
  private static Allocation at(String file, String text, boolean hasColumn) {
    String before = text.substring(0, text.indexOf('@'));
    int line = before.split("\\|", -1).length;
    int column = hasColumn ? before.length() - before.lastIndexOf('|') : 0;
    Outline outline =
        Outline.of(file, List.of(text.replace("@", "").split("\\|", -1)), new BitSet());
    return Allocations.of(outline, file).at(new Frame("f", "f", file, file, line, column));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "double *a = (double *)|/* why */|@malloc(n); # a",
        "rows = @new double*[n]; # rows",
        "this->grid[k].u = static_cast<T *>(@calloc(n, 8)); # grid.u",
        "if (!(p->v = @malloc(n))) return; # p->v",
        "@posix_memalign((void **)&m.data, 64, n); # m.data",
        "@std::vector<std::pair<int, int>> v(n), w(2 * n, {0, 0}); # v w",
        "mesh.@x.resize(n); # mesh.x",
        "double *a = n ? @malloc(n) : nullptr; # a",
        "int n = atoi(argv[1]), *a = @new int[n]; # a",
        "@GRID_ALLOC(u, double, n); # u",
        "@copy = other.values; # copy",
        "run([&] {|@v.reserve(n);|}); # v",
        "@use(new double[n]); # ''"
      })
  void targetsInCpp(String statement, String targets) {
    assertEquals(
        targets, String.join(" ", at("a.cpp", "void f() {|" + statement + "|}", false).targets()));
  }

  @Test
  void aColumnTellsTheStatementsOfALineApart() {
    String text = "void f() {|a = malloc(n); new = @malloc(n);|}";
    assertEquals(List.of("new"), at("a.c", text, true).targets());
    assertEquals(List.of("a", "new"), at("a.c", text, false).targets());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "static void *|f(int n)|{|void *p = @malloc(n);|return (void *)p;|} # true # -1",
        "void f(int n,|double **out) {|*out = @malloc(n);|} # false # 1",
        "void f(struct grid *g) {|g->u = @malloc(n);|} # false # 0",
        "void f(double *p) {|p = @malloc(n);|} # false # -1",
        "int f() {|void *p = @malloc(n);|return use(p);|} # false # -1"
      })
  void memoryGoesToACallerByAResultOrAParameter(String routine, boolean handsOn, int parameter) {
    Allocation found = at("a.c", routine, false);
    assertEquals(List.of(handsOn, parameter), List.of(found.handsOn(), found.parameter()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "ALLOCATE(a(n), & ! both|  @g(l)%u(0:n), stat=i) # a,g%u # -1",
        "@if (.not. allocated(b)) allocate(real(8) :: B(n), source=x) # B # 1",
        "@real(8), dimension(n) :: b, work, more # work or more # -1",
        "@c = a + b # c or its temporary # -1"
      })
  void targetsInFortran(String statement, String targets, int parameter) {
    Allocation found = at("a.f90", "subroutine f(n, &|b)|" + statement + "|end", false);
    assertEquals(
        List.of(targets, parameter), List.of(String.join(",", found.targets()), found.parameter()));
  }
}
