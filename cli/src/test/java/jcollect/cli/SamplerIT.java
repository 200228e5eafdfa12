package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import jcollect.events.base.OsText;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

class SamplerIT extends Workbench {
  @Test
  void aThousandFaultsLandOnTheStoringLineWithoutRoot() {
    compile("phases", "-fopenmp");
    output(unprivileged() + "jcollect -event PAGE_FAULTS:1 ./phases");
    assertEquals(
        List.of("touch", lineOf("phases.c", "p[i] = 1"), "1000"),
        fields(table("-by line").get(0), "routine", "line", "PAGE_FAULTS"));
    Map<String, String> total = table("-by total").get(0);
    assertEquals(total.get("PAGE_FAULTS_counted"), total.get("PAGE_FAULTS"));
  }

  @Test
  void aLongerPeriodTakesFewerSamplesOfMoreWeight() {
    compile("phases", "-fopenmp");
    output("taskset -c 0 jcollect -time -event PAGE_FAULTS:10 ./phases");
    assertEquals(
        List.of("1000", "100"),
        fields(row(table(""), "routine", "touch"), "PAGE_FAULTS", "PAGE_FAULTS_samples"));
  }

  @Test
  void threadsChildrenAndReloadedLibrariesGetTheirOwn() {
    compileFamily();
    output("jcollect -event PAGE_FAULTS:1 -exe family sh -c './family; ls'");
    List<Map<String, String>> rows = table("-by line,thread -top 4");
    assertEquals(
        List.of("600 0 second.so", "500 0 first.so", "400 0 family", "300 1 family"),
        rows.stream()
            .map(
                row ->
                    row.get("PAGE_FAULTS")
                        + " "
                        + row.get("thread")
                        + " "
                        + OsText.baseName(row.get("module")))
            .toList());
    assertNotEquals(rows.get(0).get("pid"), rows.get(2).get("pid"));
    assertEquals(
        List.of("second", "first", "in_child", "in_thread"),
        table("-inline outermost -top 4").stream().map(row -> row.get("routine")).toList());
    assertTrue(number(row(table("-by module"), "module", "[vdso]"), "PAGE_FAULTS") > 0);
    assertEquals(2, table("-by process").size());
    assertEquals("ls", table("-by process -exe ls").get(0).get("process"));
  }

  @Test
  void sampledTimeAgreesWithTheProgramsOwnClock() {
    write(
        "burn.c",
        "#include \"truth.h\"\n"
            + "int main(void) { while (clock_ms(CLOCK_THREAD_CPUTIME_ID) < 800) for (volatile int i"
            + " = 0; i < 500000; i++) {} }");
    output("gcc -O2 -g -I$W burn.c -o burn; jcollect -interval 0,5 ./burn");
    Map<String, String> main = table("").get(0);
    assertEquals("main", main.get("routine"));
    // A virtual machine's stolen time counts for the sampler's clock, but not for the thread's.
    assertTrue(number(main, "CPU_TIME") > 0.6, main.toString());
    assertTrue(number(main, "CPU_TIME") <= number(table("-by total").get(0), "CPU_TIME_counted"));
    assertEquals(number(main, "CPU_TIME_samples") * 0.0005, number(main, "CPU_TIME"), 1e-9);
  }

  /** The program stops the collector while it takes more faults than a ring can hold. */
  @Test
  void lostSamplesAreCountedAndLabelled() {
    write(
        "flood.c",
        """
        #include <signal.h>
        #include <sys/mman.h>
        #include <unistd.h>
        int main(void) {
          char *page = mmap(0, 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
          kill(getppid(), SIGSTOP);
          for (int i = 0; i < 300000; i++) { *(volatile char *)page = 1; madvise(page, 4096, MADV_DONTNEED); }
          kill(getppid(), SIGCONT);
        }
        """);
    assertContains(
        run("gcc -O1 flood.c -o flood; jcollect -event PAGE_FAULTS:1 ./flood").expect(0).err(),
        "were lost to full buffers");
    Map<String, String> total = table("-by total").get(0);
    assertTrue(number(total, "PAGE_FAULTS") >= 300_000, total.toString());
    List<Map<String, String>> rows = table("");
    assertTrue(
        number(row(rows, "routine", "[not sampled]"), "PAGE_FAULTS_share") > 0.5, rows.toString());
    assertEquals(total.get("PAGE_FAULTS_counted"), total.get("PAGE_FAULTS"));
  }

  @Test
  void aRunWithACountButNoSampleIsCalledTooShort() {
    assertContains(
        run("jcollect -event PAGE_FAULTS:1000000 true").expect(0).err(),
        "too short to sample",
        "[not sampled]");
  }

  @Test
  void workInThreadsShorterThanTheIntervalIsAWarning() {
    write(
        "brief.c",
        """
        #include <pthread.h>
        #include "truth.h"
        static void *work(void *result) { while (clock_ms(CLOCK_THREAD_CPUTIME_ID) < 1) for (volatile int i = 0; i < 20000; i++) {} return result; }
        int main(void) { for (pthread_t i = 0, t; i < 1500; i++) { pthread_create(&t, 0, work, 0); pthread_join(t, 0); } for (volatile long i = 0; i < 200000000; i++) {} }
        """);
    String said =
        run("gcc -I$W -pthread brief.c -o brief; jcollect -interval 20 ./brief").expect(0).err();
    assertContains(said, "warning: Samples account for", "shorter than the interval");
    assertLacks(said, "Run it for longer");
    assertEquals(
        List.of("[not sampled]", "0"), fields(table("").get(0), "routine", "CPU_TIME_samples"));
    assertContains(output("jprof"), "1 process, 1,501 threads", "over 1,501 threads");
    assertLacks(
        output("jprof -from 0 -to 1000 -format csv; jprof -thread 0 -format csv"), "[not sampled]");
  }

  @Test
  void withoutDebugInformationThereAreRoutinesAndAdvice() {
    assertContains(
        run("gcc -O2 -fopenmp $W/phases.c -o phases; jcollect -event PAGE_FAULTS ./phases")
            .expect(0)
            .err(),
        "add -g");
    assertEquals(
        List.of("touch", "", ""), fields(table("-by line").get(0), "routine", "file", "line"));
  }

  @Test
  void sourceCanBeKeptOutAndAnEditedOneIsFlagged() {
    compile("phases", "-fopenmp");
    assertLacks(output("jcollect -no-source -event PAGE_FAULTS ./phases; jprof"), "p[i] = 1");
    assertContains(
        output("touch -d '1 hour ago' phases; jcollect -event PAGE_FAULTS ./phases; jprof"),
        "p[i] = 1",
        "Edited after the build");
  }

  @Test
  void aBinaryReplacedDuringTheRunNeverLendsItsNames() {
    compile("stride");
    compile("transpose");
    output(
        "cp transpose p; jcollect -event PAGE_FAULTS sh -c 'kill -STOP $PPID; ./p 512 1; rm p; cp"
            + " stride p; kill -CONT $PPID'");
    String report = output("jprof -exe p");
    assertLacks(report, "stride.c", "walk");
    assertTrue(report.contains("rebuilt or replaced") || report.contains("transpose.c"), report);
  }

  @Test
  void aKilledCollectorLeavesTheProgramRunningAndAPartialProfile() {
    compile("phases", "-fopenmp");
    write(
        "run.sh",
        """
        ./phases
        until env -i $ROOT/bin/jprof 2>&1 | grep -q '^touch'; do sleep 0.2; done
        kill -9 $PPID
        sleep 0.2; echo finished
        """);
    assertEquals("finished\n", run("jcollect -event PAGE_FAULTS -exe phases ./run.sh | cat").out());
    assertEquals(
        List.of("touch", "sampled, partial"), fields(table("").get(0), "routine", "basis"));
  }

  @Test
  void aFileThatCannotGrowStopsTheRecordingNotTheProgram() {
    compile("transpose");
    Shell.Result result =
        run("ulimit -f 2; jcollect -event PAGE_FAULTS sh -c './transpose 2048 1; sleep 1.5; echo"
                + " last; exit 4' 2> >(cat >&2) | cat; exit ${PIPESTATUS[0]}")
            .expect(4);
    assertContains(result.out(), "checksum", "last");
    assertContains(output("jprof"), "PARTIAL");
  }

  @Test
  void aProgramThatMayBeRunButNotReadIsExplained() {
    compile("stride");
    String user = unprivileged();
    assertContains(
        run("chmod 111 stride; " + user + "jcollect ./stride 1 64 1").expect(0).err(),
        "run it but not read it");
  }
}
