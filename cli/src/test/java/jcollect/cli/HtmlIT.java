package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.store.ProfileReader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page, in real browsers. What is done there is in {@code src/test/js/scenarios.js}. */
class HtmlIT extends Workbench {
  private static final String BROWSE = "node $ROOT/cli/src/test/js/scenarios.js ";
  private static final String MARKUP = "</script><img src=x onerror=alert(1)>";

  private static Pages pages;

  @BeforeAll
  static void shareRecordings(@TempDir Path shared) {
    pages = new Pages(shared);
  }

  private void browse(String scenario) {
    output(BROWSE + scenario);
  }

  @Test
  void everyLinkOfEveryViewLandsWhereItSays() {
    pages.article().timed().arrays().hybrid().openMp().runtimes().shell(BROWSE + "links");
  }

  @Test
  void backAndAReloadRestoreEachOfSomeRandomStates() {
    pages.article().arrays().hybrid().shell(BROWSE + "states");
  }

  @Test
  void itWorksInFirefoxToo() {
    pages.arrays().hybrid().shell("PAGE_BROWSER=firefox " + BROWSE + "glance");
  }

  @Test
  void theArticlesPathLeadsFromResidToTheComparisonAndKeepsItsPlace() {
    pages.article().shell(BROWSE + "article places metrics sides mangled narrow");
    assertTrue(Long.parseLong(pages.shell("stat -c %s article.html").strip()) < 500_000);
  }

  @Test
  void timeBoundsTheRooflineAndAdviceHaveTheFiguresOfTheCommandLine() {
    pages.shell(
        """
        cat >slots <<END
         Performance counter stats for './a':

             1,000,000      slots
               500,000      topdown-retiring
               100,000      topdown-bad-spec
               150,000      topdown-fe-bound
               250,000      topdown-be-bound

           1.0 seconds time elapsed
        END
        """);
    pages.jprof("html slots -o slots.html");
    pages.windows().article().arrays().shell(BROWSE + "summary roofline topDown memory");
  }

  @Test
  void rangesRegionsRanksAndTheGpuHaveTheirViews() {
    pages.timed().hybrid().openMp().runtimes();
    pages.shell(BROWSE + "timeline part regions waits runtimes kernels");
  }

  /** None can leave before all have entered, however busy the machine is. */
  @Test
  void ranksOfOneHostLeaveACollectiveTogether() {
    pages.hybrid().jprof("export hybrid.out -to trace -o trace.json");
    String trace = pages.shell("cat trace.json");
    Collection<List<long[]>> ranks = RankClocksTest.spans(trace, "MPI_Allreduce").values();
    assertEquals(List.of(4, 4, 4, 4), ranks.stream().map(List::size).toList());
    for (int round = 0; round < 4; round++) {
      int nth = round;
      long lastIn = ranks.stream().mapToLong(own -> own.get(nth)[0]).max().orElseThrow();
      long firstOut = ranks.stream().mapToLong(own -> own.get(nth)[1]).min().orElseThrow();
      assertTrue(firstOut > lastIn - 100, firstOut + " us is before " + lastIn);
    }
    assertContains(trace, "rank 3: late", "(OpenMP 1): parallel");
    assertFalse(trace.contains("another clock"));
    Map<String, Long> ofAll = new TreeMap<>();
    for (SpanTotal total :
        ProfileReader.read(
                pages.shell("echo $PWD").strip() + "/hybrid.out/rank-1.jprof", none -> {})
            .spans()
            .totals()) {
      if (total.site().kind() == SpanSite.Kind.CALL
          && total.site().name().matches("MPI_(Allreduce|Barrier)")) {
        ofAll.merge(total.site().name(), total.get(Amount.CALLS_OF_ALL_RANKS), Long::sum);
      }
    }
    assertEquals(Map.of("MPI_Allreduce", 4L, "MPI_Barrier", 0L), ofAll);
  }

  @Test
  void hardwareEventsOfOtherMachinesHaveATimeline() {
    String data = Witnesses.shared("perf-data/");
    pages.jprof(
        "html " + data + "/aarch64-cache-3events.data -o counters.html",
        "html " + data + "/skx-pebs-loadlat.data -o loads.html");
    pages.shell("DATA=" + data + " " + BROWSE + "counters");
  }

  @Test
  void eachInstanceOfATemplateHasItsOwnRemarks() {
    write(
        "k.cpp",
        """
        template <class T> __attribute__((noinline)) T sum(T *v, int n) {
          T s = 0;
          for (int i = 0; i < n; i++) s += v[i];
          return s;
        }
        float a[999999];
        int b[999999];
        int main(int c, char **) { return sum(a, 999999 * c) + sum(b, 999999 * c); }
        """);
    output(
        "clang++ -O2 -g -fsave-optimization-record -foptimization-record-file=k.yaml k.cpp -o k;"
            + " jcollect -engine simulate -event INST_RETIRED -remarks k.yaml ./k; jprof html");
    browse("copies");
  }

  /** The second loop has the hottest line, but the first has more in all. */
  @Test
  void theHottestSpotIsInTheHottestLoopThoughItsWorkIsInlined() {
    write(
        "k.c",
        """
        volatile int v;
        static inline __attribute__((always_inline)) void step(void) {
          v = v = v = v = v = v = v = v = v = v = 1;
          v = v = v = v = v = v = v = v = v = v = 2;
        }
        int main(void) {
          for (int i = 0; i < 1000000; i++)
            step();
          for (int i = 0; i < 1000000; i++)
            v = v = v = v = v = v = v = v = v = v = v = v = v = v = v = 3;
        }
        """);
    output("gcc -O1 -g k.c -o k; jcollect -engine simulate -event INST_RETIRED ./k; jprof html");
    browse("inlined");
  }

  @Test
  void markupStaysTextAndWhatIsMissingIsSaid() {
    write(
        "plain.c",
        "#include <string.h>\n#include <stdlib.h>\n"
            + "int main(void) { volatile char *p = malloc(1 << 22);\n"
            + "  for (int i = 0; i < 1 << 22; i += 4096) p[i] = 1; /* "
            + MARKUP
            + " */\n}\n");
    write("log", "<b>.c:4:3: optimized: loop vectorized using 16 byte vectors " + MARKUP + "\n");
    write("foreign", "events: Ir\nfl=a.c\nfn=" + MARKUP + "\n1 100\n");
    write(
        "counts",
        """
        Performance counter stats for 'a':

        1,000      cycles      (50.00%)

        1.0 seconds time elapsed
        """);
    output("jprof html counts -o totals.html");
    String faults = "jcollect -event PAGE_FAULTS:1 ";
    output(
        "mv plain.c '<b>.c'; gcc -O1 -g '<b>.c' -o g; gcc -O1 '<b>.c' -o bare; "
            + faults
            + "-remarks log ./g '"
            + MARKUP
            + "'; jprof html -o markup.html;"
            + faults
            + "-no-source ./g; jprof html -o no-source.html; "
            + faults
            + "./bare; jprof html -o no-lines.html; head -c -9 jprof.out >torn; jprof html torn -o"
            + " torn.html; jprof html foreign -o foreign.html; jcollect -event PAGE_FAULTS:1000000"
            + " true; jprof html -o empty.html");
    browse("oddities");
  }

  @Test
  void whatWasNotSampledHasNoCodeNoThreadAndNoTime() {
    write(
        "brief.c",
        """
        #include <pthread.h>
        #include <sys/mman.h>
        static void *touch(void *pages) {
          volatile char *p = mmap(0, (long)pages * 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
          for (long i = 0; i < (long)pages; i++) p[i * 4096] = 1;
          return 0;
        }
        int main(void) {
          pthread_t t;
          for (int i = 0; i < 300; i++) {
            pthread_create(&t, 0, touch, (void *)(i < 3 ? 400L : 20L));
            pthread_join(t, 0);
          }
        }
        """);
    output(
        "gcc -O1 -g -pthread brief.c -o brief; jcollect -event PAGE_FAULTS:1000000 -o none.out"
            + " ./brief; jcollect -stacks -event PAGE_FAULTS:199 ./brief; jprof html; jprof html"
            + " none.out -o none.html; jprof compare none.out jprof.out -format html >compare.html;"
            + " jprof -from 0 -to 1000 -format json >range.json");
    browse("unsampled");
  }

  @Test
  void aLargeProfileIsThinnedAndKeepsItsLayout() throws IOException {
    LargeProfile.write(folder.resolve("jprof.out"), 1_200_000);
    output("jprof html");
    assertTrue(Files.size(folder.resolve("jprof.html")) < 15_000_000);
    browse("large");
  }

  @Test
  void openHandsThePageToTheBrowserAndNoProfileIsDisplaced() {
    write("browser", "#!/bin/sh\necho \"$1\" >opening; mv opening opened\n");
    run("BROWSER=$PWD/browser jprof -open -o a.prof sh -c 'exit 3'").expect(3);
    assertTrue(
        output("for _ in $(seq 600); do [ -f opened ] || sleep 0.1; done; cat opened")
            .matches("file:///.*/a.prof.html\n"));
    assertContains(
        run("env -u BROWSER -u DISPLAY -u WAYLAND_DISPLAY jprof -open a.prof").expect(0).err(),
        "wrote jprof.html",
        "no browser or display");
    assertContains(
        run("cp a.prof b.prof; jprof html a.prof -o b.prof").expect(2).err(), "it is a profile");
    assertContains(run("jprof html a.prof -top 3").expect(2).err(), "cannot use -top");
  }
}
