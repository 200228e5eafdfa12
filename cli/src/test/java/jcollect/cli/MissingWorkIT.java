package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jcollect.cli.jprof.Subcommands;
import jcollect.events.profile.Ending;
import org.junit.jupiter.api.Test;

/** A profile that lacks some of the program's work says so, wherever it is shown. */
class MissingWorkIT extends Workbench {
  private String jprof(String words) {
    List<String> all = new ArrayList<>(List.of(words.replace("@", folder + "/").split(" ")));
    InProcess result = InProcess.jprof(all);
    assertEquals(0, result.status(), words + ": " + result.err());
    return (result.out() + result.err()).replaceAll("\\s+", " ");
  }

  /** A saved profile that has something for the view, with SIGTERM put in its ending. */
  private void copyAsKilled(String saved) {
    output("cp $ROOT/test-data/promises/" + saved + " .");
    Endings.change(
        folder.resolve(saved),
        end -> new Ending(0, 15, end.wallNanos(), end.userNanos(), end.systemNanos()));
  }

  @Test
  void everyViewSaysThatARunWasCutShort() {
    copyAsKilled("simulated.out");
    copyAsKilled("ranks.out");
    write(
        "all.c",
        """
        #include <signal.h>
        volatile char p[1 << 20];
        int main(void) {
        #pragma omp parallel for
          for (int i = 0; i < 1 << 20; i += 4096) p[i] = 1;
        #pragma acc parallel loop
          for (int i = 0; i < 9; i++) p[i] = 2;
          raise(SIGTERM);
        }
        """);
    run("gcc -g -fopenmp -fopenacc all.c -o all; jcollect -event PAGE_FAULTS:1 -elapsed -openmp"
            + " -openacc -o sampled.out ./all; exit")
        .expect(143);
    Map<String, String> special =
        Map.of(
            "advise", "@simulated.out",
            "reuse", "@simulated.out",
            "mpi", "@ranks.out",
            "compare", "@sampled.out @sampled.out");
    List<String> views = new ArrayList<>(Subcommands.names());
    views.removeAll(List.of("html", "export", "import"));
    views.addAll(List.of("-top=1", "-i", "source -asm", "compare -sweep @sampled.out"));
    for (String view : views) {
      for (String format : List.of("text", "csv", "json", "markdown", "html")) {
        String words = view + " " + special.getOrDefault(view, "@sampled.out");
        boolean saved = format.equals("html") && view.startsWith("compare");
        String shown = jprof(words + " -format " + format + (saved ? " -o @page" : ""));
        assertContains(saved ? output("cat page") : shown, "cut short: ended by SIGTERM");
      }
    }
    jprof("html @sampled.out -o @page");
    assertContains(output("cat page"), "cut short: ended by SIGTERM");
    for (String to : List.of("pprof", "callgrind", "folded", "speedscope", "trace")) {
      assertContains(jprof("export @sampled.out -o @export -to " + to), "cut short");
      output("zcat -f export | grep -ai 'cut short' > /dev/null");
    }
    assertContains(jprof("compare @simulated.out @simulated.out"), "No verdict");
  }

  @Test
  void aProgramThatCatchesTheSignalOrFailsMayHaveBeenCutShortToo() {
    write("job", "#!/bin/sh\ntrap 'exit 0' TERM; touch on; while :; do sleep 0.05; done\n");
    for (String target : List.of("$!", "-$!")) {
      output(
          "rm -f on; set -m; jcollect ./job & until [ -e on ]; do sleep 0.05; done; kill -TERM -- "
              + target
              + "; wait $!");
      assertContains(jprof("advise @jprof.out"), "cut short: it got SIGTERM");
    }
    run("jcollect timeout 0.1 sleep 60").expect(124);
    assertContains(jprof("advise @jprof.out"), "cut short: it failed, with exit status 124");
    output("jcollect true");
    assertLacks(jprof("advise @jprof.out"), "cut short");
  }

  @Test
  void aLauncherWhoseDaemonStartsTheProgramIsPointedOut() {
    output("cp /bin/true srun");
    assertContains(run("jcollect sh -c './srun ./a.out'").expect(0).err(), "srun jcollect PROGRAM");
    assertContains(jprof("@jprof.out"), "srun jcollect PROGRAM");
  }
}
