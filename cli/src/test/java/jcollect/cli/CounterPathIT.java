package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jcollect.events.profile.Profile;
import jcollect.events.store.ProfileReader;
import jcollect.testing.Csv;
import jcollect.testing.FakeSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What real processors, old kernels and crowded nodes do to sampling. */
class CounterPathIT extends Workbench {
  private static final String SKYLAKE = "intel 0x55";
  private static final String ZEN_4 = "amd 25 0x11";

  private FakeSystem system;

  private String on(String processor, String properties) {
    system = FakeSystem.of(folder.resolve("root"), processor);
    return FakeProcessor.command(properties);
  }

  private List<String> openedOn(int cpu) {
    return output("sed -n 's/^" + cpu + " //p' opened").lines().toList();
  }

  /** Its routine {@code main} fills a static array of 4,096 pages, and then computes for 0.3 s. */
  private void compileFiller() {
    write(
        "fill.c",
        """
        #include <sys/mman.h>
        #include "truth.h"
        _Alignas(4096) volatile char table[1 << 24];
        int main(void) {
          madvise((void *)table, sizeof table, MADV_NOHUGEPAGE);
          for (int i = 0; i < 1 << 24; i += 4096) table[i] = 1;
          while (clock_ms(CLOCK_THREAD_CPUTIME_ID) < 300) for (volatile int i = 0; i < 200000; i++) {}
        }
        """);
    output("gcc -O1 -g -I$W fill.c -o fill");
  }

  @ParameterizedTest
  @ValueSource(strings = {SKYLAKE, "intel 0x8f", "hybrid 0x97", ZEN_4, "arm 0x41 0xd4f"})
  void theMainJobRunsOnEachKindOfProcessor(String processor) {
    output(
        "cp $W/mgrid.f90 .; gfortran -cpp -O3 -march=native -g -fopenmp mgrid.f90 -o mgrid; echo"
            + " '127 30' > mgrid.in");
    write("run.sh", "OMP_NUM_THREADS=1 /usr/bin/time ./mgrid < mgrid.in\n");
    assertLacks(
        run(on(processor, "") + "-dcache -exe ./mgrid ./run.sh").expect(0).err(),
        "simulat",
        "not counted");
    Map<String, String> resid = row(table(""), "routine", "resid");
    assertEquals("sampled", resid.get("basis"));
    assertTrue(number(resid, "LLC_MISSES_share") > 0.1, resid.toString());
    // All fake events follow the clock: both of the pair at one pace, and cycles 60 times as fast.
    assertEquals(1, number(resid, "LLC_MISSES") / number(resid, "LLC_REFS"), 0.3);
    assertEquals(60, number(resid, "CPU_CLK_UNHALTED") / number(resid, "LLC_MISSES"), 18);
    assertContains(output("jprof"), "resid", "LLC_MISS_RATE");
  }

  @ParameterizedTest
  @CsvSource({"-Dnothing, 2", "-Dfake.silent=8d1, 0", "-Dfake.stuck=8d1, 0"})
  void anEventThatIsSilentWhenPreciseIsOpenedPlainly(String fault, int precision) {
    compileFiller();
    run(on(SKYLAKE, fault) + "-event L1D_MISSES,LLC_MISSES -interval 0.2 ./fill").expect(0);
    assertEquals(
        List.of("r8d1 precise=" + precision + " leader", "r412e precise=0 leader"), openedOn(0));
    Map<String, String> main = row(table(""), "routine", "main");
    assertTrue(
        number(main, "L1D_MISSES_samples") > 100 && number(main, "LLC_MISSES_samples") > 100,
        main.toString());
  }

  @Test
  void withStacksNoPrecisionIsAskedFor() {
    run(on(SKYLAKE, "") + "-stacks -event L1D_MISSES true").expect(0);
    assertEquals(List.of("r8d1 precise=0 leader"), openedOn(0));
  }

  @Test
  void countersWithoutInterruptsAreCounted() {
    compileFiller();
    String jcollect = on(SKYLAKE, "-Dfake.noInterrupts=true");
    assertContains(run(jcollect + "-dcache ./fill").expect(0).err(), "gives no samples", "totals");
    Map<String, String> total = table("-by total").get(0);
    assertEquals("counted", total.get("basis"));
    assertTrue(number(total, "LLC_MISSES") >= 0.05 * 0.29e9, total.toString());
  }

  @Test
  void withoutTheLastLevelTheOutermostThatCountsIsSampled() {
    compileFiller();
    assertContains(
        run(on("intel 0x8f", "-Dfake.absent=412e,4f2e -Dfake.dead=2724,e724") + "-dcache ./fill")
            .expect(0)
            .err(),
        "LLC_MISSES cannot be counted",
        "L1D is the outermost",
        "-engine simulate");
    Map<String, String> main = row(table(""), "routine", "main");
    assertEquals("sampled", main.get("basis"));
    assertTrue(
        number(main, "L1D_MISSES") > 0 && number(main, "CPU_CLK_UNHALTED") > 0, main.toString());
    assertFalse(main.containsKey("LLC_MISSES"));
  }

  @Test
  void arraysComeFromTheLoadEventThatHasAddresses() {
    compileFiller();
    run(on(SKYLAKE, "-Dfake.faults=20d1 -Dfake.weight=100000") + "-arrays ./fill").expect(0);
    assertEquals("r20d1 precise=2 leader", openedOn(0).get(0));
    Map<String, String> array = row(table("-by array"), "array", "table");
    assertEquals("sampled", array.get("basis"));
    assertEquals(4096, number(array, "LLC_LOAD_MISSES_samples"), 2);
  }

  @Test
  void onAmdArraysComeFromIbsOrElseAreSimulated() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "the fake needs an x86 register");
    compileFiller();
    String jcollect = on(ZEN_4, "-Dfake.faults=80000 -Dfake.weight=1000000");
    assertContains(
        run(jcollect + "-arrays true").expect(0).err(), "simulating", "address of its data");
    assertContains(
        run(jcollect + "-arrays -engine hardware touch ran").expect(125).err(),
        "cannot use -arrays");
    system.pmu("ibs_op", FakeProcessor.IBS_TYPE, "", "0-7");
    run("test ! -e ran && " + jcollect + "-arrays ./fill").expect(0);
    Map<String, String> first = table("-by array").get(0);
    assertEquals(List.of("table", "sampled"), fields(first, "array", "basis"));
    assertEquals(4096, number(first, "L1D_LOAD_MISSES_samples"), 2);
  }

  /** The shell execs the program after the period has been shortened for its own rare faults. */
  @Test
  void aQuietPhaseBetweenBurstsGetsItsOwnWeight() {
    compile("bursts");
    run("taskset -c 0 "
            + on(SKYLAKE, "-Dfake.faults=412e")
            + "-dcache bash -c 'for ((i = 0; i < 100000; i++)); do :; done; ./bursts; :'")
        .expect(0);
    List<Map<String, String>> rows = table("-metric N=1*LLC_MISSES");
    Map.of("heavy", 300_000.0, "light", 30_000.0)
        .forEach(
            (routine, truth) -> {
              Map<String, String> row = row(rows, "routine", routine);
              assertEquals(truth, number(row, "LLC_MISSES"), 0.05 * truth, routine);
              assertTrue(
                  number(row, "N_low") < truth && truth < number(row, "N_high"), row.toString());
            });
    assertEquals(
        125 * 3300, number(table("-by total").get(0), "LLC_MISSES_counted"), 0.02 * 125 * 3300);
  }

  @ParameterizedTest
  @CsvSource({"false, taskset -c 0", "true, taskset -c 0", "true, ''"})
  void shortThreadsLeaveTheirCreatorItsSamples(boolean oldKernel, String pinned) {
    compile("short_threads", "-pthread");
    run(on(SKYLAKE, "-Dfake.old=" + oldKernel)
            + "-event PAGE_FAULTS:47 sh -c '"
            + pinned
            + " ./short_threads; :'")
        .expect(0);
    assertEquals(10_000, number(row(table(""), "routine", "among_threads"), "PAGE_FAULTS"), 500);
  }

  @Test
  void aBoundRankOnALargeNodeWatchesItsOwnProcessorAndSaysIfItLeft() {
    compileFiller();
    String rank =
        "PMI_RANK=0 PMI_SIZE=256 taskset -c 0 "
            + on("intel 0x8f", "-Dfake.cpus=256")
            + "-dcache -o p%r ";
    assertLacks(run(rank + "./fill").expect(0).err(), "not counted");
    assertEquals("0\n", output("cut -d' ' -f1 opened rungs | sort -u"));
    assertTrue(number(row(table("p0"), "routine", "main"), "LLC_MISSES_share") > 0.5);
    assertContains(
        run("cp \"$(command -v taskset)\" move; " + rank + "./move -c 1 ./fill").expect(0).err(),
        "not counted on other processors",
        "bind it before");
  }

  /** Another process of the user holds all of the allowance. */
  @Test
  void withLockedMemorySpentEveryProgramStillRuns() {
    write(
        "hog.c",
        """
        #include <linux/perf_event.h>
        #include <sys/mman.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int main(int count, char **words) {
          struct perf_event_attr attr = {.type = 1, .size = sizeof attr, .config = 9, .exclude_kernel = 1};
          long page = getpagesize();
          for (long pages = 64; pages > 0; pages /= 2)
            while (mmap(0, (pages + 1) * page, PROT_READ, MAP_SHARED, syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0), 0) != MAP_FAILED) {}
          return fork() ? wait(0) < 0 : execvp(words[1], words + 1);
        }
        """);
    compileFiller();
    output("gcc -w -include sys/wait.h hog.c -o hog");
    assumeTrue(
        !output("cat /proc/sys/kernel/perf_event_paranoid").startsWith("-"),
        "this kernel has no limit");
    // A user of its own, so that other tests keep their allowance.
    String user = unprivileged().replace("65534", "65533");
    assertContains(
        run("ulimit -l 0; "
                + user
                + "./hog jcollect -stacks -event PAGE_FAULTS sh -c './fill; echo finished"
                + " >&2'")
            .expect(0)
            .err(),
        "locked memory",
        "finished");
    Map<String, String> total = table("-by total").get(0);
    assertEquals("counted", total.get("basis"));
    assertEquals(4096, number(total, "PAGE_FAULTS"), 400);
  }

  /** Each program waits until all have started. */
  @Test
  void sixtyFourCollectorsOfOneUserAllRunTheirPrograms() {
    write("wait.sh", "#!/bin/sh\n: > started.$1; read -r _ < gate; echo $1\n");
    String user = unprivileged().replace("65534", "65532");
    String said =
        output(
            "ulimit -l 0; mkfifo -m 666 gate; exec 3<> gate; for i in $(seq 64); do "
                + user
                + "jcollect -quiet -o p$i ./wait.sh $i 2> /dev/null || { : > started.$i; echo"
                + " failed; } & done; until [ $(ls | grep -c ^started) = 64 ]; do sleep 0.2; done;"
                + " yes '' | head -64 >&3 || :; wait");
    assertEquals(
        IntStream.rangeClosed(1, 64).mapToObj(Integer::toString).sorted().toList(),
        said.lines().sorted().toList());
    for (int i = 1; i <= 64; i++) {
      Profile profile = ProfileReader.read(folder.resolve("p" + i).toString(), batch -> {});
      assertEquals(0, profile.ending().orElseThrow().exitStatus());
      assertTrue(profile.totals().get(0).count() > 0);
    }
  }

  @Test
  void checkEventsProvesSamplingToo() {
    List<Map<String, String>> rows = Csv.rows(output("jcollect -check-events -format csv"));
    Map<String, String> faults = row(rows, "event", "PAGE_FAULTS");
    assertEquals("agrees", faults.get("sampling"));
    assertEquals(2001, number(faults, "weight"), 80);
    assertEquals(number(faults, "samples"), number(faults, "in_place"), 2);
    String dead =
        "-Dfake.noInterrupts=true -Dfake.absent=81d0,8d1,e724,2724,4f2e,412e,383,283,e08,e85,20d1";
    assertEquals(
        "no samples",
        row(
                Csv.rows(output(on(SKYLAKE, dead) + "-check-events -format csv")),
                "event",
                "INST_RETIRED")
            .get("sampling"));
  }
}
