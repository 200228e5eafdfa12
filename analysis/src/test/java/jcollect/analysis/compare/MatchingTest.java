package jcollect.analysis.compare;

import static jcollect.analysis.compare.Made.asking;
import static jcollect.analysis.compare.Made.at;
import static jcollect.analysis.compare.Made.rows;
import static jcollect.analysis.compare.Made.simulated;
import static jcollect.analysis.compare.Made.text;
import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.match.Rename;
import jcollect.analysis.stats.Interval;
import jcollect.analysis.verdict.Change;
import jcollect.analysis.verdict.Outcome;
import jcollect.events.base.UserError;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Remark;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MatchingTest {
  private static final String PLAIN =
      """
      void sweep(int n) {
        for (int t = 0; t < 9; t++) {
          for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
              b[j][i] = a[i][j];
            }
          }
          for (int i = 0; i < n; i++) {
            c[i] = 0;
          }
          tick();
        }
      }
      """;

  private static final String TILED =
      """
      /* Now in tiles. */
      void sweep(int n, int tile) {
      \tfor (int t = 0; t < 9; t++) {
          for (int jj = 0; jj < n; jj += tile)
          for (int i = 0; i < n; i++) {
            // a strip
            for (int j = jj; j < jj + tile; j++) {
              b[j][i]=a[i][j];
            }
          }
          for (int i = 0; i < n; i++) {
            c[i] = 0;
          }
          tick();
          log();
        }
      }
      """;

  private static Set<String> brief(List<Map<String, String>> rows, String... columns) {
    return rows.stream()
        .map(row -> Stream.of(columns).map(row::get).collect(Collectors.joining(" ")))
        .collect(Collectors.toSet());
  }

  private static Made plain() {
    Made made = simulated("/old/solver").source("/old/a.c", PLAIN);
    Map.of(3, 1, 4, 20, 5, 900, 9, 50, 11, 7)
        .forEach((line, weight) -> made.count(weight, at("sweep(int)", "/old/a.c", line)));
    return made;
  }

  private static Made tiled() {
    Made made = simulated("/new/build/fast").source("/new/b.c", TILED);
    Map.of(4, 2, 5, 3, 7, 30, 8, 300, 12, 50, 14, 7, 15, 4)
        .forEach((line, weight) -> made.count(weight, at("sweep(int, int)", "/new/b.c", line)));
    return made;
  }

  @Test
  void linesAreFollowedThroughRenamingShiftingAndEditing() {
    assertEquals(
        Set.of(
            "3 5 1 3 both",
            "4 7 20 30 block",
            "5 8 900 300 both",
            "9 12 50 50 both",
            "11 14 7 7 both",
            " 4 0 2 only after",
            " 15 0 4 only after"),
        brief(
            rows(plain().side(), tiled().side(), "line"),
            "line_before",
            "line_after",
            "before",
            "after",
            "match"));
    for (String key : List.of("routine", "file", "module", "thread", "process", "total")) {
      assertEquals(
          Set.of("978 396 lower exact"),
          brief(
              rows(plain().side(), tiled().side(), key), "before", "after", "verdict", "evidence"),
          key);
    }
  }

  @Test
  void aTiledNestIsOneBlockAndItsNeighboursAreNot() {
    assertEquals(
        Set.of("3 4 921 335 block", "8 11 50 50 both", "2 3 7 11 both"),
        brief(
            rows(plain().side(), tiled().side(), "loop"),
            "line_before",
            "line_after",
            "before",
            "after",
            "match"));
  }

  @Test
  void aLoopThatIsAddedAboveItsLikeIsNew() {
    String more =
        PLAIN.replace("c[i] = 0;", "d[i] = 1;\n}\nfor (int i = 0; i < n; i++) {\nc[i] = 0;");
    Side after =
        simulated("/old/solver")
            .source("/old/a.c", more)
            .count(25, at("sweep(int)", "/old/a.c", 9))
            .count(50, at("sweep(int)", "/old/a.c", 12))
            .side();
    Set<String> loops =
        brief(
            rows(plain().side(), after, "loop"),
            "line_before",
            "line_after",
            "before",
            "after",
            "match");
    assertTrue(loops.containsAll(Set.of("8 11 50 50 both", " 8 0 25 only after")), loops::toString);
  }

  @Test
  void interchangedLoopsAreOneBlock() {
    String swapped = PLAIN.replaceFirst("( +for \\(int i.*\n)( +for \\(int j.*\n)", "$2$1");
    Side after =
        simulated("/old/solver")
            .source("/old/a.c", swapped)
            .count(100, at("sweep(int)", "/old/a.c", 5))
            .side();
    assertTrue(
        brief(rows(plain().side(), after, "loop"), "line_before", "line_after", "before", "after")
            .contains("3 3 921 100"));
  }

  @Test
  void theSourceDiffHasBothCountsAndTheRemarksThatChanged() {
    Side before =
        plain()
            .remark("/old/a.c", 4, Remark.Kind.DONE, "4 wide")
            .remark("/old/a.c", 8, Remark.Kind.MISSED, "")
            .side();
    Side after =
        tiled()
            .remark("/new/b.c", 7, Remark.Kind.MISSED, "it has a call")
            .remark("/new/b.c", 11, Remark.Kind.DONE, "8 wide")
            .side();
    assertContains(
        text(new CompareReport(before, after, asking("", "source")).full()),
        "20 4 - for (int j = 0;",
        "30 7 + for (int j = jj;",
        "900 300 5 8 b[j][i]",
        "jj += tile) >> no longer vectorised: it has a call",
        "8 11 for (int i = 0; i < n; i++) { >> now vectorised, 8 wide");
    assertLacks(
        text(new CompareReport(before, tiled().side(), asking("", "source")).full()), "no longer");
  }

  @Test
  void nothingFallsByMoreThanAll() {
    Change change =
        new Change(
            1,
            0,
            Optional.of(new Interval(-2, 0)),
            1,
            Change.Verdict.UNSURE,
            Optional.of(Change.Evidence.REPEATS));
    assertEquals("-100.0% to 0%", Percent.interval(change));
  }

  @Test
  void withoutSourceLinesAreNotTakenToHaveStayed() {
    Side after = simulated("/old/solver").count(300, at("sweep(int)", "/old/a.c", 9)).side();
    assertEquals(
        Set.of("978 300 block"),
        brief(rows(plain().side(), after, "line"), "before", "after", "match"));
    assertContains(
        text(new CompareReport(plain().side(), after, asking("line")).full()),
        "a profile lacks a.c",
        "-I");
  }

  @Test
  void aRoutineKeepsItsRowWhereItIsInlinedOnOneSideOnly() {
    Frame main = at("main", "/a.cc", 9);
    Frame helper = at("helper()", "/a.cc", 2);
    Frame sort = at("std::sort<int*>(int*, int*)", "/usr/include/c++/12/algorithm", 5);
    Frame size = at("std::size()", "/usr/include/c++/12/vector", 5);
    Side before =
        simulated("/p")
            .count(10, main)
            .count(20, helper)
            .count(30, sort)
            .count(1, size, main)
            .side();
    Side after =
        simulated("/p")
            .count(10, main)
            .count(20, helper, main)
            .count(30, sort, main)
            .count(1, size, main)
            .side();
    assertEquals(
        Set.of("main 11 11", "helper 20 20", "std::sort<int*> 30 30"),
        brief(rows(before, after, "routine"), "routine", "before", "after"));
  }

  @Test
  void templateArgumentsMayChangeAndOverloadsStayApart() {
    Side before =
        simulated("/p")
            .count(8, at("tile<8>()", "/a.cc", 1))
            .count(1, at("f(int)", "/a.cc", 2))
            .count(2, at("f(long)", "/a.cc", 3))
            .side();
    Side after =
        simulated("/p")
            .count(4, at("f(long)", "/a.cc", 3))
            .count(3, at("f(int)", "/a.cc", 2))
            .count(16, at("tile<16>()", "/a.cc", 1))
            .side();
    assertEquals(
        Set.of("tile<16>() 8 16", "f(int) 1 3", "f(long) 2 4"),
        brief(rows(before, after, "routine"), "full_name", "before", "after"));
  }

  @Test
  void newAndVanishedCodeHaveTheirOwnRowsUntilRenamed() {
    Side before =
        simulated("/p").count(80, at("old", "/a.c", 1)).count(5, at("main", "/a.c", 9)).side();
    Side after =
        simulated("/p").count(60, at("fresh", "/a.c", 1)).count(5, at("main", "/a.c", 9)).side();
    assertEquals(
        Set.of("old 80 0 -1 lower", "fresh 0 60  higher", "main 5 5 0 same"),
        brief(rows(before, after, "routine"), "routine", "before", "after", "change", "verdict"));
    assertContains(
        text(new CompareReport(before, after, asking("")).full()), "unrelated programs", "-rename");
    assertEquals(
        Outcome.UNDECIDED,
        new CompareReport(before, after, asking("", "routine:old", "gate:LLC_MISSES=5")).outcome());
    assertEquals(
        Outcome.PASSED,
        new CompareReport(
                before, after, asking("", "routine:old", "rename:old=fresh", "gate:LLC_MISSES=5"))
            .outcome());
    assertEquals(
        Set.of("fresh 80 60", "main 5 5"),
        brief(rows(before, after, "routine", "rename:old=fresh"), "routine", "before", "after"));
    assertEquals(
        Set.of("80 60"),
        brief(rows(before, after, "total", "rename:old=fresh", "routine:old"), "before", "after"));
    assertContains(
        assertThrows(UserError.class, () -> rows(before, after, "routine", "rename:olde=fresh"))
            .getMessage(),
        "did you mean old");
    assertEquals(
        new Rename("V::operator==", "V::operator+="), Rename.parse("V::operator===V::operator+="));
  }

  /** A random edit of the plain text, with random counts in it and in routines that come and go. */
  private static Side random(Random random, int repeats) {
    List<String> lines = new ArrayList<>((random.nextBoolean() ? PLAIN : TILED).lines().toList());
    for (int edits = random.nextInt(4); edits > 0; edits--) {
      lines.add(
          2 + random.nextInt(lines.size() - 3),
          List.of("// note", "for (k = 0; k < 2; k++)", "x++;", "tick();").get(random.nextInt(4)));
    }
    String file = "/src" + random.nextInt(2) + "/a.c";
    Made made =
        (repeats < 0 ? simulated("/p" + random.nextInt(2)) : Made.sampled("/p", repeats))
            .source(file, String.join("\n", lines));
    int[] means = random.ints(lines.size() + 4, -100, 400).toArray();
    for (int run = 0; run < Math.max(1, repeats); run++) {
      made.count(1, at("main", "/main.c", 1));
      for (int i = 0; i < means.length; i++) {
        if (means[i] > 0) {
          made.count(
              means[i] + random.nextInt(40),
              i < lines.size()
                  ? at("sweep", file, i + 1)
                  : at("other" + (i - lines.size()), "/main.c", 5));
        }
      }
      if (repeats > 0) {
        made.endRun();
      }
    }
    return made.side();
  }

  @Property(tries = 150, seed = "5")
  void swappingMirrorsEveryVerdictAndRowsAddUp(@ForAll long seed) {
    Random random = new Random(seed);
    int repeats = new int[] {-1, 0, 3, 5, 8}[random.nextInt(5)];
    Side one = random(random, repeats);
    Side other = random(random, repeats);
    Map<String, String> total = rows(one, other, "total").get(0);
    for (String key : List.of("total", "routine", "loop", "line", "file", "module", "thread")) {
      List<Map<String, String>> forward = rows(one, other, key);
      for (String column : List.of("before", "after", "difference")) {
        double sum = forward.stream().mapToDouble(row -> Double.parseDouble(row.get(column))).sum();
        // The median of an even number of runs may end in a half, which is printed whole.
        assertEquals(
            Double.parseDouble(total.get(column)),
            sum,
            repeats == 8 ? forward.size() : 0,
            key + " " + column);
      }
      Map<String, String> mirror =
          Map.of("lower", "higher", "higher", "lower", "same", "same", "unsure", "unsure");
      assertEquals(
          forward.stream()
              .map(
                  row ->
                      row.get("before")
                          + " "
                          + row.get("after")
                          + " "
                          + row.get("line_before")
                          + " "
                          + row.get("verdict"))
              .sorted()
              .toList(),
          rows(other, one, key).stream()
              .map(
                  row ->
                      row.get("after")
                          + " "
                          + row.get("before")
                          + " "
                          + row.get("line_after")
                          + " "
                          + mirror.get(row.get("verdict")))
              .sorted()
              .toList(),
          key);
    }
  }
}
