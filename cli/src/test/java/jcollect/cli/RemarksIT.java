package jcollect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;

/** Which code a remark is placed at, on programs that real compilers build. */
class RemarksIT extends SourceBench {
  @Test
  void eachCopyOfALoopHasItsOwnRemarksWhereTheFormatTellsThemApart() {
    write(
        "k.cpp",
        """
        #define APART __attribute__((noinline))
        template <class T> APART T sum(T *v, int n) {
          T s = 0;
          for (int i = 0; i < n; i++) s += v[i];
          return s;
        }
        template <class F> void forall(int n, F f) {
          for (int i = 0; i < n; i++) f(i);
        }
        float a[9999];
        int b[9999];
        APART void scale(int n) {
          forall(n, [](int i) { a[i] *= 3; });
        }
        APART void scan(int n) {
          forall(n, [](int i) {
            a[i + 1] += a[i] / 3;
          });
        }
        int main(int c, char **) {
          scale(9000 * c);
          scan(9000 * c);
          return sum(a, 9000 * c) + sum(b, 9000 * c);
        }
        """);
    output(
        "clang++ -O2 -g -fsave-optimization-record -foptimization-record-file=k.yaml -Rpass=."
            + " -Rpass-missed=. k.cpp -o k 2>k.log; jcollect -quiet -engine simulate -event"
            + " INST_RETIRED ./k");
    List<Map<String, String>> loops =
        table("-by loop -remarks k.yaml").stream()
            .filter(row -> row.get("line").matches("4|13|16"))
            .toList();
    Map.of(
            "sum<int>",
            "vectorised",
            "sum<float>",
            "not vectorised",
            "scale",
            "vectorised",
            "scan",
            "not vectorised")
        .forEach(
            (routine, verdict) ->
                assertEquals(
                    verdict,
                    row(loops, "routine", routine).get("remarks").split("[,:;]")[0],
                    routine));
    assertEquals(
        List.of("scan", "16", row(loops, "routine", "scan").get("INST_RETIRED")),
        fields(
            table("remarks -missed -topic vec -remarks k.yaml").get(0),
            "routine",
            "loop",
            "INST_RETIRED"));
    assertTrue(number(row(table("source -routine scan"), "line", "17"), "INST_RETIRED") > 9000);
    assertContains(
        output("jprof -by loop -remarks k.log"),
        "of its copies, some vectorised",
        "its loop is at k.cpp:8");
  }

  @Test
  void anArrayStatementOnAnotherFilesArraysIsALoopIfTheCompilerSaysSo() {
    write("m.f90", "module m\n  real :: u(9999), v(9999)\nend module\n");
    write("p.f90", "use m\nv = 2\nu = 0.5 * u + sqrt(v)\nprint *, u(7)\nend\n");
    output(
        "gfortran -O3 -g -fopt-info-vec m.f90 p.f90 -o p 2>p.log; jcollect -quiet -engine simulate"
            + " -event INST_RETIRED -remarks p.log ./p");
    List<Map<String, String>> rows =
        table("-by loop").stream().filter(row -> row.get("file").endsWith("/p.f90")).toList();
    assertContains(row(rows, "line", "3").get("remarks"), "vectorised");
  }

  @Test
  void remarksOfAnotherBuildAreDoubted() {
    writeTouch("gcc -O2 -g");
    output(RECORD + "./touch");
    write("old.log", "touch.h:5:3: optimized: loop vectorized using 16 byte vectors\n");
    write("clang.log", "touch.h:7:3: remark: loop not vectorized [-Rpass-missed=loop-vectorize]\n");
    assertContains(output("jprof source -remarks old.log"), "touch.h:5", "earlier build");
    assertContains(
        output("jprof source -remarks clang.log"), "are clang's, but the code was built by GNU C");
    assertLacks(output("jprof source -remarks clang.log"), "earlier build");
  }

  private void addCcff(String... documents) throws IOException {
    ByteArrayOutputStream section = new ByteArrayOutputStream();
    for (String xml : documents) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (DeflaterOutputStream out = new DeflaterOutputStream(packed)) {
        out.write(xml.getBytes(UTF_8));
      }
      section.write(
          ByteBuffer.allocate(12)
              .order(ByteOrder.LITTLE_ENDIAN)
              .putInt(4)
              .putInt(packed.size())
              .putInt(0x11235813)
              .array());
      section.write("PGI\0".getBytes(UTF_8));
      section.write(Arrays.copyOf(packed.toByteArray(), (packed.size() + 3) & ~3));
    }
    Files.write(folder.resolve("section"), section.toByteArray());
    output("objcopy --add-section .CCFF=section touch");
  }

  private String ccff(String file, String units) {
    return "<ccff xmlns='http://www.pgroup.com/ccff'><s><sn>"
        + file
        + "</sn><sd>"
        + folder
        + "</sd></s>"
        + "<b><bc>PGC</bc><bv>19.10</bv><bo>pgcc -fast -Minfo=ccff</bo></b><us>"
        + units
        + "</us></ccff>";
  }

  private static String message(int line, String text) {
    return "<m><ml>" + line + "</ml><mt><![CDATA[" + text + "  ]]></mt></m>";
  }

  private String[] touchNotes() {
    return new String[] {
      ccff(
          "other.c",
          "<u><ui><un>unsampled</un></ui><ms>" + message(7, "Loop unrolled 2 times") + "</ms></u>"),
      "<ccff><broken>",
      ccff(
          "touch.c",
          "<u><ui><un>work</un></ui><ms>"
              + message(4, "Loop not vectorized/parallelized: contains call")
              + "<l><li><lv>1</lv><ll>7</ll><lsl>4</lsl><ln>touch</ln><lf>touch.h</lf></li><ms>"
              + message(7, "Loop unrolled 8 times")
              + "</ms></l>"
              + "<c><ci><cl>1</cl><cf>touch.h</cf></ci><ms>"
              + message(7, "Intensity = 3.00 <&>")
              + "</ms></c></ms></u>")
    };
  }

  @Test
  void ccffIsFoundUnaskedAndStandsBesideItsLines() throws IOException {
    writeTouch("gcc -O2 -g");
    addCcff(touchNotes());
    assertContains(run(RECORD + "./touch").expect(0).err(), "warning", "CCFF");
    assertEquals(4, table("remarks touch").size());
    output("rm touch touch.c touch.h");
    String inner = output("jprof source");
    assertContains(under(inner, "for (size_t i"), ">> unrolled 8 times; intensity 3.00");
    assertContains(inner, "pgi: Intensity = 3.00 <&>");
    assertLacks(inner, "unrolled 2");
    assertContains(
        under(output("jprof source -routine work"), "for (int round"),
        "not vectorised: it has a call");
    assertEquals(
        List.of("7", "7", "4"), table("remarks").stream().map(row -> row.get("line")).toList());
    List<Map<String, String>> loops = table("-by loop");
    assertEquals(
        List.of("touch", "7", "1000"), fields(loops.get(0), "routine", "line", "PAGE_FAULTS"));
    assertEquals(1000, number(row(loops, "line", "4"), "PAGE_FAULTS_inclusive"), 3);
    assertEquals(0, number(row(loops, "line", "4"), "PAGE_FAULTS"), 3);
  }

  @Test
  void withNoLineTableRemarksGiveARoutineItsFileAndLoops() throws IOException {
    writeTouch("gcc -O2");
    write(
        "minfo.log",
        """
        pgcc -fast -Minfo=all -c touch.c
        work:
              4, Loop not vectorized/parallelized: contains call
        """);
    output(RECORD + "-o minfo.out -remarks minfo.log ./touch");
    addCcff(touchNotes());
    output(RECORD + "./touch");
    for (String profile : List.of("jprof.out", "minfo.out")) {
      assertEquals(folder + "/touch.c", row(table(profile), "routine", "work").get("file"));
      String source = output("jprof source " + profile);
      assertContains(under(source, "for (int round"), "not vectorised");
      assertContains(source, "no line information");
      table("source " + profile).stream()
          .filter(row -> !row.get("line").isEmpty())
          .forEach(row -> assertEquals("", row.get("PAGE_FAULTS")));
    }
  }

  @Test
  void minfoThatNamesNoFileOrTheWrongOneIsPlacedByItsRoutine() {
    writeTouch("gcc -O2 -g");
    write(
        "minfo.log",
        """
        work:\r
              4, Loop interchange produces reordered loop nest: 7,4\r
              7, touch inlined, size=5 (inline) file touch.c (4)\r
                   7, Loop unrolled 4 times\r
        """);
    output(RECORD + "./touch");
    List<Map<String, String>> remarks = table("remarks -remarks minfo.log");
    assertEquals(folder + "/touch.h", row(remarks, "topic", "unrolling").get("file"));
    assertEquals(
        List.of(folder + "/touch.c", "4"),
        fields(row(remarks, "topic", "interchange"), "file", "line"));

    // Under a parallel make, another file's remarks may follow this one's command.
    write("minfo.log", "pgcc -Minfo -c touch.c\nelsewhere:\n      4, Loop unrolled 2 times\n");
    assertLacks(output("jprof source -remarks minfo.log"), "unrolled");
  }

  @Test
  void filesAreMatchedByTheLongestSuffixAndTiesAreSaid() {
    output("mkdir a b");
    write(
        "a/k.c",
        TOUCH_H.replace("static inline __attribute__((always_inline)) void touch", "void first"));
    write(
        "b/k.c",
        TOUCH_H.replace("static inline __attribute__((always_inline)) void touch", "void second"));
    write(
        "main.c",
        """
        void first(char *, long), second(char *, long);
        char x[99][4096], y[9][4096];
        int main() { first(*x, 99); second(*y, 9); }
        """);
    write(
        "build.log",
        """
        /elsewhere/a/k.c:7:3: optimized: loop unrolled 3 times
        ../b/k.c:7:3: optimized: loop vectorized using 64 byte vectors
        k.c:7:3: optimized: loop split
        cold.c:7:3: optimized: loop split
        """);
    output("gcc -O2 -g main.c a/k.c b/k.c -o two");
    assertContains(
        run(RECORD + "-remarks build.log ./two").expect(0).err(),
        "The remarks on k.c match",
        "equally");
    List<Map<String, String>> remarks = table("remarks");
    assertEquals(2, remarks.size(), remarks::toString);
    assertEquals(
        List.of(folder + "/a/k.c", "first"),
        fields(row(remarks, "topic", "unrolling"), "file", "routine"));
    assertEquals(folder + "/b/k.c", row(remarks, "topic", "vectorisation").get("file"));
    assertEquals(1, table("remarks -topic vectorization -kind done,missed").size());
    assertContains(run("jprof source -file k.c").expect(2).err(), "equally");
    assertContains(output("jprof source -file b/k.c"), "void second");
  }

  @Test
  void logsThatCannotHelpSayWhy() {
    writeTouch("gcc -O2 -g");
    write("empty.log", "gcc -O2 -c a.c\na.c:3:1: warning: unused\n");
    write("other.log", "other.c:7:3: optimized: loop split\n");
    assertContains(
        run(RECORD + "-remarks empty.log ./touch").expect(0).err(),
        "no compiler remarks",
        "-fopt-info",
        "-Rpass",
        "-Minfo");
    assertContains(output("jprof remarks empty.log"), "no compiler remarks", "-qopt-report");
    assertContains(
        output("jprof source -remarks other.log"),
        "None of the compiler's remarks is on sampled code");
    assertContains(
        run(RECORD + "-remarks gone.log touch ran").expect(125).err(), "gone.log", "no such file");
    assertFalse(Files.exists(folder.resolve("ran")));
    assertContains(run("jprof remarks gone.log").expect(2).err(), "gone.log");
    assertContains(run("jprof remarks -kind all").expect(2).err(), "done, missed or note");
    assertContains(run("jprof sorce").expect(2).err(), "did you mean source");
    assertContains(run("jprof source -thread 9").expect(2).err(), "no thread 9");
    assertEquals(
        List.of("other.c", "7", "gcc", "done", "loop split"),
        fields(table("remarks other.log").get(0), "file", "line", "compiler", "kind", "text"));
  }
}
