package jcollect.readers.remarks;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import jcollect.events.profile.Remark;
import jcollect.events.profile.Remark.Kind;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What real compilers say today. Each one's records are a witness for its text. */
class CompilersIT {
  private static final String RPASS = " -Rpass=. -Rpass-missed=. -Rpass-analysis=. ";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"", "-fopenmp"})
  void theStencilsFailuresBelongToItsOuterLoops(String openMp) throws IOException {
    Shell.output(
        folder,
        "cp $W/mgrid.f90 .; gfortran -cpp -O3 -g -c mgrid.f90 -fopt-info-all=build.log"
            + " -fsave-optimization-record "
            + openMp);
    Reading text = Reading.of(folder.resolve("build.log"));
    List<String> source = Files.readAllLines(folder.resolve("mgrid.f90"));
    int stencil = lineOf(source, "r(i,j,k) = v(i,j,k) - centre");
    assertEquals("vectorised, 16-byte vectors", text.gistsAt("mgrid.f90", stencil - 1).get(0));
    List<Remark> failures =
        text.remarks().stream()
            .filter(r -> r.line() > stencil - 10 && r.line() < stencil + 6)
            .filter(r -> r.gist().text().startsWith("not vectorised"))
            .toList();
    assertEquals(2, failures.size());
    assertTrue(failures.stream().allMatch(r -> r.subject() == Remark.Subject.OUTER_LOOP));
    assertEquals(stencil - 3, failures.get(1).line(), "the reason is moved to its loop");
    assertFalse(text.gistsAt("mgrid.f90", stencil - 1).contains("unrolled completely"));

    Reading records = Reading.of(folder.resolve("mgrid.f90.opt-record.json.gz"));
    assertLinesMatch(
        text.digest().lines().map(line -> line.replaceFirst("gcc tells only .*", ".+")),
        records.digest().lines());
    assertEquals("resid", records.at("mgrid.f90", stencil - 1).get(0).routine());
    assertTrue(text.digest().lines().count() * 5 < text.remarks().size(), "most is chatter");
  }

  @Test
  void recordsTellWhatStoppedTheWidestVectors() throws IOException {
    Files.writeString(
        folder.resolve("scan.c"),
        """
        void scan(double *p, int n) {
          for (int i = 1; i < n; i++)
            p[i] += p[i - 1] * 0.5;
        }
        """);
    Shell.output(folder, "gcc -O3 -g -c scan.c -fsave-optimization-record");
    assertEquals(
        List.of("not vectorised: iterations may depend on one another"),
        Reading.of(folder.resolve("scan.c.opt-record.json.gz")).gistsAt("scan.c", 2));
  }

  @Test
  void gccOnCxxAmongWarningsAndColours() throws IOException {
    copySources();
    Shell.output(
        folder,
        "g++ -O3 -Wshadow -fdiagnostics-color=always -c loops.cpp -fopt-info-all"
            + " -fsave-optimization-record 2> build.log");
    Reading text = Reading.of(folder.resolve("build.log"));
    assertContains(Files.readString(folder.resolve("build.log")), "shadowed declaration");
    assertLacks(text.texts(), "shadowed");
    assertEquals(
        List.of("vectorised, 16-byte vectors", "versioned: in case arrays overlap"),
        text.gistsAt("loops.h", line("loops.h", "// scaled")).subList(0, 2));
    assertEquals(
        List.of("not vectorised: it has a call"),
        text.gistsAt("loops.cpp", line("loops.cpp", "// calling")));
    assertContains(
        text.digest(), "inlined grid::scale", "not inlined report: its body is not available");
    Reading records = Reading.of(folder.resolve("loops.cpp.opt-record.json.gz"));
    assertEquals(text.digest(), records.digest());
    assertContains(records.places(), "loops.h:" + line("loops.h", "// scaled") + " grid::scale");
    filteringChangesNothingElse("build.log");
    filteringChangesNothingElse("loops.cpp.opt-record.json.gz");
  }

  @Test
  void clangOnCxxAmongWarningsAndColours() throws IOException {
    copySources();
    Shell.output(
        folder,
        "clang++ -O3 -g -Wshadow -fcolor-diagnostics -c loops.cpp -fsave-optimization-record"
            + RPASS
            + "2> build.log");
    Reading text = Reading.of(folder.resolve("build.log"));
    assertLacks(text.texts(), "previous declaration", "[-R");
    assertContains(
        String.join("\n", text.gistsAt("loops.h", line("loops.h", "// scaled"))),
        "vectorised, 4 wide");
    int calling = line("loops.cpp", "// calling");
    assertTrue(
        text.at("loops.cpp", calling).stream()
            .anyMatch(
                r ->
                    r.kind() == Kind.MISSED
                        && r.gist().text().equals("not vectorised: it has a call")));
    assertLacks(String.join("\n", text.gistsAt("loops.cpp", calling + 1)), "not vectorised");
    assertContains(text.digest(), "inlined grid::scale");

    Reading records = Reading.of(folder.resolve("loops.opt.yaml"));
    // The text leaves out calls to routines that have no body.
    assertEquals(text.digest(), records.digest().replaceAll(".*its body is not available\n", ""));
    assertContains(records.places(), "loops.cpp:" + calling + " grid::Field::announce");
    assertEquals(
        Files.readAllLines(folder.resolve("loops.opt.yaml")).stream()
            .filter(l -> l.startsWith("--- !"))
            .count(),
        records.remarks().size());
    filteringChangesNothingElse("build.log");
    filteringChangesNothingElse("loops.opt.yaml");
  }

  @Test
  void aBuildTreeIsSearchedForReportsAlone() throws IOException {
    copySources();
    Shell.output(
        folder,
        """
        mkdir -p out/deep .git
        g++ -O3 -c loops.cpp -o out/deep/loops.o -fopt-info-vec-optimized=out/deep/report
        cp out/deep/report .git/; cp out/deep/report quoted.c; ln -s .. out/up; mkfifo out/pipe
        ar rc out/lib.a out/deep/loops.o; tar czf out/all.tgz out/deep
        """);
    Reading tree = Reading.of(folder);
    assertFalse(tree.remarks().isEmpty());
    assertEquals(Reading.of(folder.resolve("out/deep/report")), tree);
  }

  @Test
  void mangledNamesAgreeWithCxxfilt() {
    String library = "$(g++ -print-file-name=libstdc++.so)";
    List<String> rows =
        Shell.output(
                folder,
                "nm -D --defined-only --without-symbol-versions "
                    + library
                    + " | awk '$2 ~ /[TW]/ && $3 ~ /^_Z(N|St)/ {print $3}' > symbols;"
                    + " c++filt -p -i < symbols | paste symbols -")
            .lines()
            .toList();
    assertTrue(rows.size() > 1000);
    List<String> wrong = new ArrayList<>();
    for (String row : rows) {
      String[] cells = row.split("\t");
      String expected = cells[1].replaceAll("\\[abi:\\w+\\]", "");
      for (int i = 0; i < 10; i++) {
        expected = expected.replaceAll("(?<=[\\w ])(?<!operator) ?<[^<>]*>", "");
      }
      String name = RoutineNames.of(cells[0]);
      // Brackets in operators defeat the above; abbreviated classes are spelt out in constructors.
      boolean excused = expected.contains("operator") || cells[0].matches("_ZNS[sdio][CD].*");
      if (!name.equals(expected) && !excused) {
        wrong.add(name + " for " + row);
      }
    }
    assertEquals(List.of(), wrong.stream().limit(10).toList());
  }

  private void filteringChangesNothingElse(String name) {
    Reading all = Reading.of(folder.resolve(name));
    for (String suffix : List.of("loops.h", "loops.cpp")) {
      Reading some = Reading.of(folder.resolve(name), file -> file.endsWith(suffix));
      assertEquals(
          all.remarks().stream().filter(r -> r.file().endsWith(suffix)).toList(), some.remarks());
      assertEquals(all.remarks().size(), some.found().remarks());
    }
  }

  private void copySources() {
    Shell.output(folder, "cp $ROOT/test-data/remarks/loops.* .");
  }

  private static int line(String fixture, String mark) {
    return lineOf(Reading.fixture(fixture).lines().toList(), mark);
  }

  private static int lineOf(List<String> source, String mark) {
    return 1
        + IntStream.range(0, source.size())
            .filter(i -> source.get(i).contains(mark))
            .findFirst()
            .orElseThrow();
  }
}
