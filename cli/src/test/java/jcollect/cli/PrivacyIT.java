package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What gets into a file that is made to be shared, and who may read that file. */
class PrivacyIT extends Workbench {
  private static final String TOUCH =
      """
      static volatile char p[1 << 20];
      int main(void) { for (int i = 0; i < 1 << 20; i += 4096) p[i] = 1; }
      """;
  private static final String RECORD = "umask 022; jcollect -quiet -event PAGE_FAULTS:1 ";

  private String jprof(String words) {
    InProcess result =
        InProcess.jprof(new ArrayList<>(List.of(words.replace("@", folder + "/").split(" "))));
    assertEquals(0, result.status(), result.err());
    return (result.out() + result.err()).replaceAll("\\s+", " ");
  }

  private void nameInCallgrindFile(String... files) {
    StringBuilder text = new StringBuilder("# callgrind format\nevents: Ir\n");
    for (String file : files) {
      text.append("fl=" + folder + "/" + file + "\nfn=solve\n1 1000\n");
    }
    write("cg.out", text.toString());
  }

  @Test
  void onlyWhatIsPlausiblySourceIsEmbeddedAndItIsListed() {
    output(
        "echo 'solve MOCK-SECRET' | tee notes.txt id_key .c settings.py; ln -s notes.txt link.c;"
            + " printf 'solve MOCK-SECRET\\0' > data.c; echo 'void solve(void) {}' > real.c");
    nameInCallgrindFile("notes.txt", "id_key", ".c", "settings.py", "link.c", "data.c", "real.c");
    for (String search : List.of("", " -I @")) {
      String shown = jprof("source @cg.out -all -top 0 -format csv" + search);
      assertContains(shown, "void solve", "does not look like source code");
      assertLacks(shown, "MOCK-SECRET");
    }
    assertContains(jprof("html @cg.out -o @page"), "holds the text of " + folder + "/real.c;");
    assertContains(
        output("cat page"),
        "Source text in this page</h2><ul class=\"caveats\"><li><span>"
            + folder
            + "/real.c</span></li></ul>");
    assertLacks(jprof("html @cg.out -no-source -o @page"), "holds the text");
    assertContains(jprof("source @cg.out -file notes.txt -I @notes.txt"), "MOCK-SECRET");
  }

  @Test
  void aPrivateSourceMustHoldARoutineThatIsSaidToBeInIt() {
    output(
        "umask 077; echo '#define KEY MOCK-SECRET' > keys.h; echo 'void solve(void) {}' > own.c");
    nameInCallgrindFile("keys.h", "own.c");
    String shown = jprof("source @cg.out -all -top 0 -format csv");
    assertContains(shown, "void solve", "keys.h is not stored: it is private");
    assertLacks(shown, "MOCK-SECRET");
  }

  @Test
  void aBinarysLineDirectiveCannotPullInAnotherFile() {
    output(
        "printf 'main\\n"
            + "MOCK-SECRET\\n"
            + "' > notes.txt; umask 077; yes MOCK-SECRET | sed 3q > keys.h || :");
    for (String other : List.of("notes.txt", "keys.h")) {
      write("f.c", "#line 1 \"" + folder + "/" + other + "\"\n" + TOUCH);
      output("gcc -g f.c -o f; " + RECORD + "./f");
      String shown = jprof("source @jprof.out -all");
      assertContains(shown, other + " is not stored");
      assertLacks(shown, "MOCK-SECRET");
    }
  }

  @Test
  void noOutputIsMoreOpenThanWhatWentIntoIt() {
    write("a.c", TOUCH);
    output("umask 022; chmod 644 a.c; mkdir -m 700 closed; cp a.c closed; touch log");
    output("umask 022; gcc -g a.c -o a; gcc -g closed/a.c -o b");
    String script =
        """
        record() { %s "$@" 2> /dev/null; }
        record -o open ./a; jprof html open -o open.html
        jcollect -dcache -engine simulate -o simulated ./a 2> /dev/null
        record -o in-closed ./b; record -o closed/within ./b
        chmod 640 a.c; record -o group ./a; jprof export group -to folded -o group.txt
        chmod 600 a.c; record -o private ./a; record -no-source -o bare ./a
        jprof compare open private -format html -o pair.html; jprof html bare -I . -o found.html
        chmod 644 a.c; chmod 600 log; record -remarks log -o logged ./a
        chmod 700 a; record -no-source -o of-binary ./a; chmod 755 a
        chmod 600 open; record -o open ./a
        stat -c '%%n %%a' open.html simulated in-closed closed/within group group.txt private bare pair.html \
          found.html logged of-binary open | xargs
        """;
    assertEquals(
        "open.html 644 simulated 644 in-closed 600 closed/within 644 group 640 group.txt 640"
            + " private 600 bare 644 pair.html 600 found.html 600 logged 600 of-binary 600 open"
            + " 600\n",
        output(script.replace("%s", RECORD).replace("%%", "%")));
  }

  @Test
  void secretsInArgumentsReachNoReport() {
    output(RECORD + "true --password=MOCK-1 --token MOCK-2; " + RECORD + "-o other true 3");
    for (String view :
        List.of(
            "",
            "-format json ",
            "-format markdown ",
            "html -o @page ",
            "advise ",
            "compare -format markdown @other ",
            "export -to callgrind -o @export ")) {
      String shown = jprof(view + "@jprof.out") + output("cat page export 2> /dev/null || :");
      assertContains(shown.replace("\\", ""), "--password=***");
      assertLacks(shown, "MOCK");
    }
  }
}
