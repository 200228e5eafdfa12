package jcollect.analysis.nest;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import jcollect.analysis.source.Outline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each verdict here was worked out on paper. The innermost loop is on the line marked with @. */
class NestTest {
  private static Nest nest(String file, String text, String mark) {
    List<String> lines = List.of(text.split("\\|", -1));
    int line =
        IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).contains(mark))
                .findFirst()
                .orElseThrow()
            + 1;
    List<String> code = lines.stream().map(each -> each.replaceAll("[@~]", "")).toList();
    return new Nest(Outline.of(file, code, new BitSet()), file, line);
  }

  private static Nest inC(String body) {
    return nest(
        "a.c",
        "void f() {|for (int i = 1; i < n; i++)|@for (int j = 1; j < m; j++) {|" + body + "|}|}",
        "@");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "a[j][i] = b[j][i] + 1; # ALLOWED",
        "a[j][i] = a[j - 1][i] + a[j][i - 1] + a[j - 1][i - 1]; # ALLOWED",
        "a[j][i] = a[j + 1][i - 1]; # FORBIDDEN",
        "a[j * n + i] = a[(j + 1) * n + i - 1]; # FORBIDDEN",
        "a[(size_t)j * n + i] += a[j * n + i - n]; # ALLOWED",
        "a[j * 512 + i] = a[(j + 1) * 512 + i - 1]; # UNSURE",
        "x[i] = 0.5 * x[i] + a[j][i]; # ALLOWED",
        "s += a[j][i]; # ALLOWED",
        "s = 0.5 * s + a[j][i]; # FORBIDDEN",
        "double t = a[j][i]; b[j][i] = t * t; /* a[j][i] = a[j + 1][i - 1]; */ # ALLOWED",
        "a[i][j] = a[j][i]; # FORBIDDEN",
        "a[j][i] = a[j + m][i - 1]; # ALLOWED",
        "a[j][i] = a[j + far][i - 1]; # UNSURE",
        "a[p[j]][q[i]] = i; # UNSURE",
        "a[j][i] = rand(); # UNSURE",
        "new[j][i] = (REAL)(i * j) + old[j + 1][i - 1]; # ALLOWED",
        "(*a)[j][i] = (*a)[j + 1][i - 1]; # FORBIDDEN",
        "a[j][i] = BEHIND(j, i); # UNSURE",
        "a[j][i] = LARGER(a[j][i], 0); # ALLOWED",
        "a[j][i] = *(&a[j][i] + m - 1); # UNSURE",
        "s = b[j][i] + s - a[j][i]; # ALLOWED",
        "s = a[j][i] - s; # FORBIDDEN",
        "*out++ = a[j][i]; # UNSURE",
        "if (a[j][i] < 0) break; # UNSURE",
        "a[j][i] = sqrt(fabs(a[j][i])); # ALLOWED"
      })
  void interchangeInC(String body, Crossing.Verdict verdict) {
    assertEquals(verdict, new Crossing(inC(body), 0, 1).verdict());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "double &cell = a[j][i]; cell = a[j + 1][i - 1]; # FORBIDDEN",
        "const auto &up = a[j - 1][i]; a[j][i] = up; # ALLOWED",
        "auto &row = a[j + 1]; auto &cell = row[i - 1]; a[j][i] = cell; # FORBIDDEN",
        "{ auto &x = a[j + 1][i - 1]; } a[j][i] = x; # ALLOWED",
        "this->a[j][i] = std::max<double>(b[j][i], 0) + this->a[j + 1][i - 1]; # FORBIDDEN"
      })
  void interchangeInCpp(String body, Crossing.Verdict verdict) {
    String text =
        "void f() {|for (std::size_t i = 1; i < n; ++i)|@for (auto j = 1; j < m; j += 1) {|"
            + body
            + "|}|}";
    assertEquals(verdict, new Crossing(nest("a.cpp", text, "@"), 0, 1).verdict());
  }

  @Test
  void fortransSignsAndFunctionsAreNoPartOfItsElements() {
    Nest nest =
        nest(
            "a.f90",
            "subroutine f|do i = 1, n|@do j = 1, m|g%a(i, j) = -g%a(i - 1, j + 1) + sqrt(b(i,"
                + " j))|end do|end do|end",
            "@");
    assertEquals(
        List.of("g%a(i - 1, j + 1)", "b(i, j)", "g%a(i, j)"),
        nest.elements().stream().map(Reference::text).toList());
    assertEquals(Crossing.Verdict.FORBIDDEN, new Crossing(nest, 0, 1).verdict());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "float a[9][9]; # 4",
        "struct cell { char kind; double x, y; int n; };|static struct cell (*a)[9]; # 32",
        "typedef struct { float x, y, z; } point;|point **a; # 12",
        "struct cell { double x[4]; } a[9][9]; # -1",
        "real a[9][9]; # -1"
      })
  void anElementsSizeIsKnownFromAPlainDeclaration(String declaration, int bytes) {
    Nest nest =
        nest("a.c", declaration + "|void f() {|@for (j = 0; j < 9; j++)|s += a[j][0];|}", "@");
    assertEquals(bytes, nest.bytesOf(nest.elements().get(0)).orElse(-1));
  }

  /** In a factorisation, the bounds tell the columns that are finished from those that are not. */
  @ParameterizedTest
  @CsvSource({"0, i, j, FORBIDDEN", "i, n, i, ALLOWED"})
  void boundsSettleWhatSubscriptsCannot(
      String from, String to, String last, Crossing.Verdict verdict) {
    String text =
        "void f() {|for (i = 0; i < n; i++)|for (j = "
            + from
            + "; j < "
            + to
            + "; j++) {|@for (k = 0; k < "
            + last
            + "; k++)|a[i][j] -= a[i][k] * a[k][j];|a[i][j] /= 2;|}|}";
    assertEquals(verdict, new Crossing(nest("a.c", text, "@"), 0, 1).verdict());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      value = {
        "BEHIND a[j + 1][i - 1] @ a[j][i] = BEHIND; @ FORBIDDEN",
        "AT(r, c) a[(r) * n + (c)] /* by rows */ @ AT(j, i) = AT(j + 1, i - 1); @ FORBIDDEN",
        "AT(r, c) a[(r) * n + (c)] @ AT(j, i) = AT(j - 1, i); @ ALLOWED",
        "SET(v) do { a[0][0] = v; } while (0) @ SET(b[j][i]); @ FORBIDDEN",
        "AGAIN(v) AGAIN(v) @ a[j][i] = AGAIN(1); @ UNSURE"
      })
  void theFilesOwnMacrosAreSpelledOut(String macro, String body, Crossing.Verdict verdict) {
    String text =
        "#define "
            + macro
            + "|void f() {|for (i = 1; i < n; i++)|@for (j = 1; j < m; j++)|"
            + body
            + "|}";
    assertEquals(verdict, new Crossing(nest("a.c", text, "@"), 0, 1).verdict());
  }

  @Test
  void aLoopThatCountsDownTurnsTheDependence() {
    String nest =
        "subroutine f|do I = n, 1, -1|@do j = 1, m|A(i, J) = a(i + 1, &|  j SIGN 1)|end do|end"
            + " do|end";
    assertEquals(
        Crossing.Verdict.ALLOWED,
        new Crossing(nest("a.f90", nest.replace("SIGN", "-"), "@"), 0, 1).verdict());
    assertEquals(
        Crossing.Verdict.FORBIDDEN,
        new Crossing(nest("a.f90", nest.replace("SIGN", "+"), "@"), 0, 1).verdict());
  }

  @Test
  void anImperfectNestSaysWhatMustMove() {
    Nest nest =
        nest(
            "a.f",
            "      subroutine f|      do 30 j = 1, n|      do 20 i = 1, n|      s = 0|@      do 10"
                + " k = 1, i|c     a(1,1) = 0|      s = s + a(i,k)|     &  * b(k,j)|   10 continue|"
                + "      c(i,j) = s|   20 continue|   30 continue|      end",
            "@");
    Crossing crossing = new Crossing(nest, 0, 1);
    assertEquals(
        List.of(Crossing.Verdict.ALLOWED, Set.of(4), Set.of(10), List.of("s")),
        List.of(
            crossing.verdict(), crossing.linesBefore(), crossing.linesAfter(), crossing.scalars()));
    assertEquals(List.of("a"), nest.stridedBy(0).stream().map(Reference::name).toList());
    assertEquals(OptionalInt.of(1), nest.alongRows());
    assertTrue(nest.boundsVary(0, 1));
    assertEquals(
        "do 20 i = ii, min(ii + 15, n)", nest.header(1).orElseThrow().withinTile("ii", 16));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "b[i] = a[i]; # ; # c[k] = b[k]; # true",
        "b[i] = a[i]; # s = 0; # s += b[k] + b[k - 1]; # true",
        "b[i] = a[i]; # ; # c[k] = b[k + 1]; # false",
        "b[i] = a[i - 1]; # ; # a[k] = b[k]; # false",
        "b[i] = a[i]; # ; # c[k] = b[n - k]; # false",
        "b[i] = a[i]; # t = clock(); # c[k] = b[k]; # false",
        "s += a[i]; # ; # a[k] /= s; # false",
        "s += a[i]; # r = 1 / s; # a[k] *= r; # false",
        "a[i] *= r; # r = 2; # a[k] *= r; # false"
      })
  void fusion(String first, String between, String second, boolean possible) {
    String text =
        "void f() {|for (t = 0; t < 9; t++) {|@for (i = 1; i < n; i++)|"
            + first
            + "|"
            + between
            + "|~for (k = 1; k < n; k++)|"
            + second
            + "|}|}";
    assertEquals(possible, Fusion.of(nest("a.c", text, "@"), nest("a.c", text, "~")).isPresent());
  }

  @Test
  void noCutOfANestIsFatal() {
    String body =
        "if (a[j][(i)] >= 0) { double x = 1, *y = &b[i * (n + j)].z; c->d[j] = x ? y[0] : -1; }"
            + " else s++;";
    for (int end = 0; end <= body.length(); end++) {
      Nest nest = inC(body.substring(0, end) + "; a[j][i] = a[j + 1][i - 1];");
      nest.alongRows();
      assertTrue(
          nest.depths() == 1 || new Crossing(nest, 0, 1).verdict() != Crossing.Verdict.ALLOWED,
          body.substring(0, end));
    }
  }
}
