package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jcollect.analysis.parse.Edit;
import jcollect.analysis.parse.Unit;
import jcollect.analysis.rewrite.Change;
import jcollect.analysis.rewrite.Proposals;
import jcollect.testing.Csv;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * {@code jcollect -tune} and {@code jprof advise -patch}, from the command line to the patched
 * program.
 */
class TuneIT extends Workbench {
  private static final String LISTING =
      "find . ! -name tune.patch ! -type d -printf '%p %s %T@\\n' | sort";

  /**
   * Its slow order sleeps, so that load cannot hide the gain. It does not show in the source, which
   * is all that a search reads.
   */
  private void writeProject() {
    output(
        "mkdir -p 'my work/src' tmp; cd 'my work'; sed 's/$/\\r"
            + "/' $W/product.c >src/product.c; echo 330 >size");
    write(
        "my work/build.sh",
        "gcc -O2 -g '"
            + folder
            + "/my work/src/product.c' -o '"
            + folder
            + "/my work/product'\n"
            + "grep -A1 'int j = 0' src/product.c | grep -c 'int k = 0' >slow || :\n");
    write(
        "my work/run.sh",
        "#!/bin/sh\n./product $(cat) >>results\ndate +%N\n[ $(cat slow) = 0 ] || sleep 0.6\n");
  }

  @Test
  void aSearchEndsInAPatchAndLeavesTheFolderAsItWas() {
    writeProject();
    String before = output("cd 'my work'; " + LISTING);

    Shell.Result result =
        run("cd 'my work'; BROWSER=true TMPDIR=$PWD/../tmp jcollect -tune -format csv -open -build"
                + " 'sh build.sh' ./run.sh <size")
            .expect(0);
    write("candidates.json", new Gson().toJson(Csv.rows(result.out())));
    output("mv 'my work/tune.html' .; node $ROOT/cli/src/test/js/scenarios.js tuning");

    Map<String, String> kept =
        Csv.rows(result.out()).stream()
            .filter(row -> row.get("outcome").equals("kept"))
            .findFirst()
            .orElseThrow();
    assertEquals(
        List.of("multiply", "src/product.c", "interchange"),
        fields(kept, "routine", "file", "remedy"));
    assertTrue(
        number(kept, "low") <= number(kept, "high") && number(kept, "high") < 0, kept::toString);
    assertContains(kept.get("detail"), "`c`, `a` and `b` do not overlap", "not proved");
    assertFalse(result.err().contains("shows no result"), result.err());
    assertEquals(before, output("cd 'my work'; " + LISTING));
    assertEquals("", output("ls tmp"));
    assertEquals(
        output("gcc -O2 $W/product.c; ./a.out 51") + "0\n0\n",
        output(
            "cd 'my work'; patch -s -p1 --binary <tune.patch; sh build.sh; ./product 51; cat slow;"
                + " grep -cv $'\\r"
                + "$' src/product.c || :"));
  }

  @Test
  void aKilledSearchLeavesNoProcessAndNoCopy() {
    writeProject();
    String before = output("cd 'my work'; " + LISTING);
    for (String signal : List.of("INT", "KILL")) {
      output(
          "cd 'my work'; mkfifo ../fifo; set -m\n"
              + "TMPDIR=$PWD/../tmp jcollect -tune -build 'sh build.sh' sh -c 'echo $$ >"
              + folder
              + "/fifo; exec sleep 500' 2>../err & search=$!\n"
              + "read -r sleeper <../fifo; kill -"
              + signal
              + " $search; wait $search || :\n"
              + "while [ -e /proc/$sleeper/cwd ] || [ -n \"$(ls ../tmp)\" ]; do sleep 0.1; done; rm"
              + " ../fifo");
      assertEquals(before, output("cd 'my work'; " + LISTING));
    }
  }

  @Test
  void whatCannotBeTunedIsExplained() {
    output("mkdir work; cd work; cp $W/product.c .; echo mine >mine.patch");
    Map<String, String> words =
        Map.of(
            "-tune ./product 9", "-tune, -build and a COMMAND together",
            "-tune -dcache -build make ./product", "cannot use -dcache with -tune",
            "-tune -patch mine.patch -build make ./product", "mine.patch",
            "-tune -build 'gcc nothing.c' ./product", "nothing.c: No such file",
            "-tune -build true ./product", "it writes no file",
            "-tune -build 'gcc product.c' ./product 9", "./product: No such file",
            "-tune -check false -build 'gcc product.c' ./a.out 9", "cannot use -check");
    words.forEach(
        (options, cause) ->
            assertContains(run("cd work; jcollect " + options).expect(125).err(), cause));
    assertEquals("mine.patch\nproduct.c\n", output("ls work"));

    assertContains(
        output("cd work; jcollect -tune -build 'gcc -O2 product.c' sh -c './a.out 500 >/dev/null'"),
        "shows no result",
        "build it with -g",
        "tune.patch is empty");
  }

  @Test
  void adviceBecomesAPatchOnlyWhereItIsSafe() {
    String record = "jcollect -quiet -arrays -engine simulate " + CACHES;
    compile("product");
    String right = output(record + "./product 200");

    String patch = output("jprof advise -patch | tee advice.patch");

    assertContains(patch, "run j, k as k, j", "That was seen in a run");
    assertEquals(right, output("patch -s -p1 <advice.patch; gcc -O2 product.c; ./a.out 200"));
    assertContains(run("jprof advise -patch").expect(0).err(), "has changed since");

    output(
        "sed 's/multiply(n, c, a, b)/multiply(n, c, a, c)/' $W/product.c >product.c; gcc -O2 -g"
            + " product.c");
    Shell.Result overlapping =
        run(record + "./a.out 200 >/dev/null; jprof advise -patch").expect(0);
    assertEquals("", overlapping.out());
    assertContains(overlapping.err(), "may overlap");
  }

  @ParameterizedTest
  @CsvSource({"pad, c", "pad, f90", "separate, c", "separate, f90", "prefetch, c"})
  void aChangeOfLayoutKeepsTheResults(String remedy, String ending) {
    String name = "layouts." + ending;
    String build =
        Parsed.compiler(name)
            + (ending.equals("c")
                ? "-fsanitize=undefined -fno-sanitize-recover "
                : "-fcheck=bounds ");
    String right = output("cp $ROOT/test-data/traps/" + name + " .; " + build + name + "; ./a.out");
    Unit unit = Parsed.unit(folder.resolve(name));
    Function<String, Change> marked =
        mark ->
            new Proposals(unit, unit.lines.lineAt(unit.lines.text.indexOf(mark)))
                .layouts(true).stream()
                    .filter(change -> change.remedy().equals(remedy))
                    .findFirst()
                    .orElseThrow();

    String changed = Edit.apply(unit.lines.text, marked.apply("may " + remedy).edits());

    assertNotEquals(unit.lines.text, changed);
    write(name, changed);
    assertEquals(right, output(build + name + "; ./a.out"), changed);
    if (!remedy.equals("prefetch")) {
      assertFalse(marked.apply("must not " + remedy).isLegal());
    }
  }
}
