package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.profile.Profile;
import jcollect.events.store.ProfileReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Estimates from windows, against a simulation of every access. */
@EnabledOnOs(architectures = "amd64")
class WindowsIT extends Workbench {
  private static final String SMALL = " -cache L1D=16K:4,L2=128K:8,LLC=1M:16 ";

  /** The first gap comes after a twentieth of the run. */
  private static final String WINDOWS =
      "JCOLLECT_WINDOWS=10000000,7,15000000 jcollect -quiet -engine windows" + SMALL;

  private static final String WHOLE = "jcollect -quiet -engine simulate -o whole.out" + SMALL;

  @Test
  void instructionsAreExactAndMissesLieInTheirIntervals() {
    compile("seasons");
    assertEquals(output(WHOLE + "./seasons 80"), output(WINDOWS + "./seasons 80"));
    List<Map<String, String>> whole = table("whole.out");
    List<Map<String, String>> windows = table("");
    for (String routine : List.of("stream", "columns", "scattered", "arithmetic")) {
      Map<String, String> truth = row(whole, "routine", routine);
      Map<String, String> estimate = row(windows, "routine", routine);
      String[] exact = {"INST_RETIRED", "FP_OPS", "L1D_REFS"};
      assertEquals(fields(truth, exact), fields(estimate, exact));
      assertEquals("simulated, sampled", estimate.get("basis"));
      for (String event : List.of("L1D_MISSES", "LLC_MISSES")) {
        double expected = number(truth, event);
        assertEquals(expected, number(estimate, event), 0.1 * expected + 200, routine + event);
        assertTrue(
            number(estimate, event + "_low") < number(estimate, event + "_high") || expected < 200);
      }
    }
    for (Map<String, String> row : table("-top 0")) {
      String high = row.get("LLC_MISS_RATE_high");
      assertTrue(
          high.isEmpty() || Double.parseDouble(high) <= Math.max(1, number(row, "LLC_MISS_RATE")),
          row::toString);
    }
    assertFalse(windows.get(0).containsKey("INST_RETIRED_low"));
    assertContains(output("jprof"), "estimated from windows", "Instructions are counted exactly");
    assertContains(output("jprof compare whole.out jprof.out"), "simulated, sampled");
    assertContains(
        run("jprof compare whole.out jprof.out -fail-over LLC_MISSES=5").expect(2).err(),
        "-engine simulate");
  }

  /**
   * So few accesses reach a new line that the last level takes long to warm, and most windows are
   * short. One routine's data fits that level, until the run's last third.
   */
  @Test
  void onlyAWarmLastLevelIsBelieved() {
    write(
        "dwell.c",
        """
        volatile char bytes[4 << 20];
        static inline void dwell(int size) {
          for (int line = 0; line < size; line += 64)
            for (int i = 0; i < 200; i++) bytes[line + i % 64];
        }
        __attribute__((noipa)) void small(int size) { dwell(size); }
        __attribute__((noipa)) void growing(int size) { dwell(size); }
        int main(void) {
          for (int round = 0; round < 200; round++) small(400 << 10);
          for (int round = 0; round < 640; round++) growing(400 << 10);
          for (int round = 0; round < 32; round++) growing(4000 << 10);
        }
        """);
    output(
        "gcc -O2 -g dwell.c -o dwell; JCOLLECT_WINDOWS=0,7,100000000 jcollect -quiet -engine"
            + " windows"
            + SMALL
            + "./dwell");
    List<Map<String, String>> rows = table("-inline outermost");
    Map<String, String> small = row(rows, "routine", "small");
    assertEquals(200 * 6400, number(small, "L2_MISSES"), 0.03 * 200 * 6400);
    assertEquals(0, number(small, "LLC_MISSES"), 0.03 * 200 * 6400);
    Map<String, String> growing = row(rows, "routine", "growing");
    assertEquals(960 * 6400, number(growing, "L2_MISSES"), 0.03 * 960 * 6400);
    assertEquals(32 * 64000, number(growing, "LLC_MISSES"), 0.15 * 32 * 64000);
  }

  /**
   * Neither filling takes enough instructions to draw a window. The slow reader keeps meeting lines
   * that are new to the model, but which the second has left in the last level.
   */
  @Test
  void memoryThatIsFilledBetweenWindowsMissesThereAndNotLater() {
    write(
        "fill.c",
        """
        char bytes[8 << 20], kept[3 << 20];
        volatile long words[1 << 18];
        __attribute__((noipa)) void fill(char *at, long n) { __asm__ volatile("rep stosb" : "+D"(at), "+c"(n) : "a"(1) : "memory"); }
        __attribute__((noipa)) void loop(void) { for (int i = 0; i < 1 << 18; i += 4) words[i] = i; }
        __attribute__((noipa)) void spin(void) { for (volatile int i = 0; i < 100000000; i++) {} }
        __attribute__((noipa)) void creep(volatile char *at) {
          for (int line = 0; line < sizeof kept; line += 64)
            for (int i = 0; i < 4000; i++) at[line + i % 64];
        }
        int main(void) {
          spin(), fill(bytes, sizeof bytes), loop();
          spin(), fill(kept, sizeof kept), creep(kept);
        }
        """);
    output(
        "gcc -O2 -g fill.c -o fill; JCOLLECT_WINDOWS=0,7,200000000 jcollect -quiet -engine windows"
            + " -cache L1D=16K:4,L2=128K:8,LLC=6M:12 ./fill");
    List<Map<String, String>> rows = table("-top 0");
    assertEquals(11 << 14, number(row(rows, "routine", "fill"), "LLC_MISSES"), 0.05 * (11 << 14));
    assertEquals(1 << 15, number(row(rows, "routine", "loop"), "LLC_MISSES"), 0.05 * (1 << 15));
    Map<String, String> creep = row(rows, "routine", "creep");
    assertEquals(3 << 14, number(creep, "L2_MISSES"), 0.05 * (3 << 14));
    assertEquals(0, number(creep, "LLC_MISSES"), 0.15 * (3 << 14));
  }

  /**
   * Both arrays fit the last level, so each has 32,768 lines that miss it once, and never again.
   */
  @ParameterizedTest
  @ValueSource(strings = {"-O2", "-O3 -march=native"})
  void aHotLoopsFirstPassOverNewMemoryLiesInItsInterval(String flags) {
    output(
        "gcc -g "
            + flags
            + " $W/seasons.c -o seasons; JCOLLECT_WINDOWS=0,7,100000000 jcollect -quiet -engine"
            + " windows -cache L1D=16K:4,L2=128K:8,LLC=12M:12 ./seasons 600");
    List<Map<String, String>> rows = table("-top 0");
    for (String routine : List.of("stream", "columns")) {
      Map<String, String> row = row(rows, "routine", routine);
      assertTrue(number(row, "LLC_MISSES_low") <= 1 << 15, row.toString());
      assertTrue(number(row, "LLC_MISSES_high") >= 1 << 15, row.toString());
      assertTrue(number(row, "LLC_MISSES_high") <= 1 << 18, row.toString());
    }
    assertEquals(0, number(row(rows, "routine", "arithmetic"), "LLC_MISSES_high"), 1000);
  }

  /** One walk has too small a part of the run for a window, and the other even for a glimpse. */
  @Test
  void briefCodeIsGlimpsedOrElseHasNoBound() {
    write(
        "late.c",
        """
        volatile char bytes[1 << 20];
        #define WALK(name, rounds) __attribute__((noipa)) void name(void) { \\
          for (int round = 0; round < rounds; round++) for (int i = 0; i < sizeof bytes; i += 64) bytes[i]++; }
        WALK(first, 1) WALK(brief, 60)
        __attribute__((noipa)) void briefer(void) {
          for (long i = 0, n; n = 1 << 16, i < 100000; i++) { volatile char *at = bytes; __asm__ volatile("rep stosb" : "+D"(at), "+c"(n) : "a"(1) : "memory"); }
        }
        int main(void) {
          first();
          for (long i = 0; i < 1500000000; i++) __asm__ volatile("nop");
          brief(), briefer();
        }
        """);
    output(
        "gcc -O2 -g late.c -o late; JCOLLECT_WINDOWS=0,7,99000000000 jcollect -time -dcache -quiet"
            + " -engine windows"
            + SMALL
            + "./late");
    assertEquals(60 << 14, number(row(table("-top 0"), "routine", "brief"), "L1D_MISSES"), 1 << 14);
    assertEquals("unknown", table("bounds -by routine -routine briefer").get(0).get("bound"));
  }

  @Test
  void aShortRunIsSimulatedWhole() {
    compile("seasons");
    output(WHOLE + "./seasons 2; jcollect -quiet -engine windows" + SMALL + "./seasons 2");
    assertEquals(table("-by routine whole.out"), table("-by routine"));
    assertEquals("simulated", table("").get(0).get("basis"));
  }

  /** Warming does not last from one sweep to the next, so L2 must keep what it had. */
  @Test
  void dataThatFitsL2AndIsSeldomUsedDoesNotMissIt() {
    write(
        "seldom.c",
        """
        volatile char pieces[3][512 << 10];
        __attribute__((noipa)) void sweep(void) {
          for (int piece = 0; piece < 3; piece++)
            for (int i = 0; i < 24 << 10; i += 64) pieces[piece][i + 7000 * piece]++;
        }
        int main(void) {
          for (int round = 0; round < 600; round++) {
            sweep();
            for (volatile int i = 0; i < 150000; i++) {}
          }
        }
        """);
    output("gcc -O2 -g seldom.c -o seldom; " + WHOLE + "./seldom; " + WINDOWS + "./seldom");

    Map<String, String> truth = row(table("whole.out -top 0"), "routine", "sweep");
    assertEquals(
        number(truth, "L2_MISSES"),
        number(row(table("-top 0"), "routine", "sweep"), "L2_MISSES"),
        0.02 * number(truth, "L1D_MISSES"));
  }

  /** A line that was used between windows is not cold in one, and paths share out exact counts. */
  @Test
  void arraysCausesAndCallsAreEstimatedToo() {
    compile("seasons");
    output(WINDOWS + "-arrays -stacks ./seasons 80");
    Map<String, String> grid = row(table("-by array"), "array", "grid");
    assertEquals(80.0 * 512 * 512, number(grid, "L1D_MISSES"), 0.05 * 80 * 512 * 512);
    assertEquals(512 * 64, number(grid, "L1D_COLD"), 0.2 * 512 * 64);
    assertEquals(
        number(row(table(""), "routine", "columns"), "INST_RETIRED"),
        CallRows.sum(table("calls"), "main;columns", "INST_RETIRED_self"));
    assertContains(output("jprof advise"), "columns", "Interchange");
  }

  /** Time in the copies is the program's routines', and a fork's child has its parent's copies. */
  @Test
  void timeAndMissesComeFromOneRun() {
    write(
        "timed.c",
        """
        #include <sys/wait.h>
        #include <unistd.h>
        __attribute__((noinline)) long chain(long x) { for (long i = 0; i < 100000000; i++) x = x * x + 1; return x; }
        int main(int count, char **words) {
          volatile long x = chain(count);
          return fork() ? wait(0) < 0 : chain(x) == 7;
        }
        """);
    output(
        "gcc -O2 -g timed.c -o timed; jcollect -quiet -engine windows -time -dcache -stacks"
            + " ./timed");
    List<Map<String, String>> processes = table("-by process -routine chain");
    assertEquals(2, processes.size());
    for (Map<String, String> process : processes) {
      assertEquals(4e8, number(process, "INST_RETIRED"), 10);
      assertTrue(number(process, "CPU_TIME") > 0.02, process::toString);
    }
    Map<String, String> chain = row(table(""), "routine", "chain");
    assertTrue(number(chain, "CPU_TIME_share") > 0.8, chain::toString);
    assertEquals(
        number(chain, "CPU_TIME"),
        CallRows.sum(table("calls"), "main;chain", "CPU_TIME_self"),
        0.01);
    assertContains(output("jprof; jprof html -o page.html"), "CPU_TIME is measured");
    assertContains(
        run("jcollect -engine simulate -time -dcache ./timed").expect(125).err(),
        "-engine windows");
  }

  /** Only the gaps are sampled, and these are so short that much of the loop runs in windows. */
  @ParameterizedTest
  @ValueSource(strings = {"sha1", "none"})
  void timeIsRaisedForTheWindows(String buildId) {
    compile("seasons", "-Wl,--build-id=" + buildId);
    output(
        "JCOLLECT_WINDOWS=0,7,15000000 jcollect -quiet -time -dcache -engine windows"
            + SMALL
            + "./seasons 150");
    Map<String, String> columns = row(table(""), "routine", "columns");
    assertTrue(
        number(columns, "CPU_TIME") > 1.05e-3 * number(columns, "CPU_TIME_samples"),
        columns::toString);
    Profile profile = ProfileReader.read(folder.resolve("jprof.out").toString(), batch -> {});
    assertEquals(
        1, profile.modules().stream().filter(module -> module.path().endsWith("/seasons")).count());
  }

  /** The run's start is simulated whole, so time is kept only if that is a small part of it. */
  @Test
  void anUnfinishedProfileDoesNotSetItsCountsAgainstItsTime() {
    compile("seasons");
    output(
        """
        jcollect -quiet -time -dcache -engine windows ./seasons 100000000 &
        shows() { jprof "$@" early.out -format csv | grep -qE '^(stream|columns|scattered|arithmetic)'; }
        until cp jprof.out early.out && shows -sort CPU_TIME -top 1 && shows bounds; do sleep 1; done 2>/dev/null
        kill $!; wait $! || :
        """);
    assertContains(output("jprof early.out"), "The simulated counts cover less of the run");
    assertEquals("model", table("bounds early.out").get(0).get("time_basis"));
    assertLacks(output("jprof"), "cover less of the run");
  }

  @Test
  void aLongRunHasTimeUnasked() {
    compile("seasons");
    output(
        "JCOLLECT_WINDOWS=10000000,7,200000000 jcollect -quiet -engine windows"
            + SMALL
            + "./seasons 1500");

    assertTrue(number(row(table(""), "routine", "columns"), "CPU_TIME") > 0);
    output("jcollect -quiet -engine windows" + SMALL + "./seasons 2");
    assertFalse(table("").get(0).containsKey("CPU_TIME"));
  }

  /** The clock leaves out what the simulator takes, and not a sleep. */
  @Test
  void tracedRoutinesAndRegionsHaveCallsTimesAndMisses() {
    write(
        "spans.c",
        """
        #include <unistd.h>
        volatile char bytes[2][1 << 22];
        __attribute__((noipa)) void walk(int own) { for (int i = 0; i < 1 << 22; i += 64) bytes[own][i]; }
        __attribute__((noipa)) void nap(void) { usleep(100000); }
        int main(void) {
          for (int round = 0; round < 300; round++) {
        #pragma omp parallel for num_threads(2)
            for (int own = 0; own < 2; own++) walk(own);
          }
          nap();
        }
        """);
    output("gcc -O2 -g -fopenmp spans.c -o spans; " + WINDOWS + "-trace walk,nap -openmp ./spans");

    Map<String, String> walk = row(table("elapsed"), "routine", "walk");
    assertEquals(600, number(walk, "calls"));
    assertEquals(600 * 65536, number(walk, "L1D_MISSES"), 0.01 * 600 * 65536);
    assertTrue(number(row(table("elapsed"), "routine", "nap"), "elapsed") >= 0.099);
    Map<String, String> region = table("openmp").get(0);
    assertEquals(300, number(region, "instances"));
    assertTrue(number(region, "work") > 0, region::toString);
    assertContains(output("jprof export -to trace"), "\"walk\"");
  }

  @Test
  void regionsKeepTheirOwnExecutions() {
    write(
        "marked.c",
        """
        #include <jcollect.h>
        volatile char bytes[1 << 22];
        __attribute__((noinline)) void walk(void) { for (int i = 0; i < sizeof bytes; i += 64) bytes[i]; }
        int main(void) {
          for (int round = 0; round < 500; round++) {
            jcollect_begin("inner"), walk(), jcollect_end("inner");
            walk(), walk();
          }
        }
        """);
    output("gcc -O2 -g -I$ROOT/include marked.c -o marked; " + WINDOWS + "./marked");
    Map<String, String> inner = row(table("-region inner"), "routine", "walk");
    assertEquals(500 * 65537, number(inner, "L1D_REFS"));
    assertEquals(500 * 65536, number(inner, "LLC_MISSES"), 0.01 * 500 * 65536);
    assertTrue(number(inner, "LLC_MISSES_high") > number(inner, "LLC_MISSES"));
  }

  /** A sample of time has no address, so an array would seem to take none. */
  @Test
  void arraysGoByTheirMissesAndShowNoTime() {
    compile("transpose");
    output("jcollect -arrays -time ./transpose 1024 8");
    assertTrue(Set.of("a", "b").contains(table("-by array").get(0).get("array")));
    String report = output("jprof -by array");
    String table = report.substring(report.indexOf("By array"), report.indexOf("\nnote: "));
    assertFalse(table.contains("CPU_TIME"), table);
  }
}
