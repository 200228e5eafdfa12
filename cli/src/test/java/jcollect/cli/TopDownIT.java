package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import jcollect.testing.FakeSystem;
import org.junit.jupiter.api.Test;

/** {@code -topdown}, from the option to the report. The shares are worked out on paper. */
class TopDownIT extends Workbench {
  private static final String PMUS = "sys/bus/event_source/devices/";
  private static final String SIBLINGS =
      "sys/devices/system/cpu/cpu0/topology/thread_siblings_list";
  private static final String SKYLAKE =
      "hardware:0=100,r10e=130,r2c2=120,r19c=20,r10d=5,r23c=2,r13c=4,r140014a3=45,r40004a3=50,r2a6=5,r4a6=50,r40a6=5";

  private FakeSystem system(String processor) {
    return FakeSystem.of(folder.resolve("root"), processor);
  }

  private static void withSlots(FakeSystem system, String pmu) {
    system.put(PMUS + pmu + "/events/slots", "event=0x00,umask=0x4");
    Map.of(
            "retiring",
            0x80,
            "bad-spec",
            0x81,
            "fe-bound",
            0x82,
            "be-bound",
            0x83,
            "mem-bound",
            0x87)
        .forEach(
            (name, mask) ->
                system.put(PMUS + pmu + "/events/topdown-" + name, "event=0x00,umask=" + mask));
  }

  private static String jcollect(int counters, String weights) {
    return "java -XX:TieredStopAtLevel=1 -cp $ROOT/cli/target/jcollect.jar:"
        + FakePipeline.class.getProtectionDomain().getCodeSource().getLocation().getPath()
        + " -Dfake.counters="
        + counters
        + " -Dfake.weights="
        + weights
        + " "
        + FakePipeline.class.getName()
        + " ";
  }

  /** Returns the closing summary, as one line. */
  private String record(int counters, String weights) {
    return run(jcollect(counters, weights) + "-topdown true")
        .expect(0)
        .err()
        .replaceAll("\\s+", " ");
  }

  private List<String> groups() {
    return output("cat groups").strip().lines().toList();
  }

  /** Takes names and percentages by turns. */
  private Map<String, String> assertShares(String expected) {
    Map<String, String> total = table("-by total").get(0);
    String[] words = expected.split(" ");
    for (int i = 0; i < words.length; i += 2) {
      assertEquals(Double.parseDouble(words[i + 1]), 100 * number(total, words[i]), 0.01, words[i]);
    }
    assertEquals("counted", total.get("basis"));
    return total;
  }

  /** Alone for half of the time, the thread has 300 of the 400 slots. */
  @Test
  void skylakeNeedsNoPrivilegeWithHyperThreading() {
    system("intel 0x55").put(SIBLINGS, "0,1");
    String summary = record(4, SKYLAKE);
    assertShares(
        "RETIRING 40 BAD_SPECULATION 10 FRONTEND_BOUND 6.667 BACKEND_BOUND 43.333 MEMORY_BOUND"
            + " 27.083 CORE_BOUND 16.25");
    assertEquals(3, groups().size());
    assertEquals("hardware:0 r2c2 r10e r10d r19c", groups().get(0));
    String meaning = "40.0% did useful work, 10.0% were lost to wrong predictions";
    assertContains(summary, meaning, "27.1% for caches and memory", "jcollect -dcache");
    assertContains(output("jprof").replaceAll("\\s+", " "), meaning);
  }

  @Test
  void aSplitThatCannotBeCountedIsLeftOutAndADeadShareRefused() {
    system("intel 0x55");
    assertContains(
        record(4, SKYLAKE.replace("r140014a3", "r1")),
        "CYCLE_ACTIVITY.STALLS_MEM_ANY is not counted",
        "57.5% for data");
    assertFalse(assertShares("RETIRING 30 BACKEND_BOUND 57.5").containsKey("MEMORY_BOUND"));
    assertContains(
        run(jcollect(4, SKYLAKE.replace("r19c", "r1")) + "-topdown touch ran").expect(125).err(),
        "cannot count IDQ_UOPS_NOT_DELIVERED.CORE",
        "dead");
    output("test ! -e ran");
  }

  /** At 2 instructions a cycle, cycles with two operations count as stalled: 40 / (35 + 25 + 5). */
  @Test
  void ivyBridgeSplitsTheBackEndByIntelsThresholds() {
    system("intel 0x3e");
    record(
        4,
        "hardware:0=100,hardware:1=200,r10e=200,r2c2=200,r19c=20,r100030d=5,r60006a3=35,r8a2=5,r40004a3=35,r15e=9,r10001b1=65,r20001b1=55,r30001b1=40,r400019c=4");
    assertShares(
        "RETIRING 50 BAD_SPECULATION 5 FRONTEND_BOUND 5 BACKEND_BOUND 40 MEMORY_BOUND 24.615");
  }

  @Test
  void sapphireRapidsCountsInOneGroupBehindSlots() {
    withSlots(system("intel 0x8f"), "cpu");
    assertLacks(
        record(8, "hardware:0=100,r8000=180,r8100=30,r8200=66,r8300=324,r8700=240,r10ad=6"),
        "warning");
    assertShares(
        "RETIRING 30 BAD_SPECULATION 6 FRONTEND_BOUND 10 BACKEND_BOUND 54 MEMORY_BOUND 40"
            + " CORE_BOUND 14");
    assertEquals(List.of("r400"), groups().stream().map(group -> group.split(" ")[0]).toList());
  }

  @Test
  void aVirtualSapphireRapidsUsesGeneralCountersAndTakesTheUsersMetric() {
    system("intel 0x8f");
    run(jcollect(8, "hardware:0=100,r1a4=600,r2c2=180,r19c=66,r2a4=324,r10a4=243,r10ad=6")
            + "-set topdown -metric 'PART=MEMORY_BOUND / BACKEND_BOUND' true")
        .expect(0);
    assertShares("RETIRING 30 BAD_SPECULATION 6 FRONTEND_BOUND 10 BACKEND_BOUND 54 PART 75");
  }

  /** With n and m faults on the two kinds, retiring is (300n + 100m) / (600n + 500m). */
  @Test
  void aHybridChipsSharesAreOfBothKindsOfCore() {
    withSlots(system("hybrid 0x97"), "cpu_core");
    String jcollect =
        jcollect(
            6,
            "hardware:17179869184=1,hardware:42949672960=1,r8000=300,r8100=60,r8200=60,r8300=180,r8700=120,"
                + "type10:0xc2=100,type10:0x73=0,type10:0x71=50,type10:0x74=350");
    run("taskset -c 0 " + jcollect + "-topdown true").expect(0);
    assertShares("RETIRING 50 BACKEND_BOUND 30 MEMORY_BOUND 20");
    assertContains(
        run("taskset -c 1 " + jcollect + "-topdown true").expect(0).err(),
        "topdown-mem-bound was not counted on cpu_atom");
    assertEquals("", assertShares("RETIRING 20 BACKEND_BOUND 70").get("MEMORY_BOUND"));

    String loop = "sh -c \"i=0; while [ \\$i -lt 20000 ]; do i=\\$((i+1)); done\"";
    run(jcollect + "-topdown sh -c 'taskset -c 0 " + loop + "; taskset -c 1 " + loop + "'")
        .expect(0);
    Map<String, String> total = table("-by total").get(0);
    double large = number(total, "topdown-bad-spec") / 60;
    double small = number(total, "CPU_CLK_UNHALTED") - large;
    assertTrue(large > 10 && small > 10, total.toString());
    assertEquals(
        (300 * large + 100 * small) / (600 * large + 500 * small), number(total, "RETIRING"), 0.01);
    assertEquals("", total.get("MEMORY_BOUND"));
  }

  @Test
  void zen4GivesTheOtherThreadItsShare() {
    system("amd 25 0x11").put(SIBLINGS, "0-1");
    assertContains(
        record(
            5,
            "hardware:0=100,rc1=150,r7aa=180,r1000001a0=60,r100001ea0=240,r1000060a0=120,r2d6=40,ra2d6=10"),
        "20.0% went to the core's other thread",
        "divisions");
    assertShares(
        "RETIRING 25 BAD_SPECULATION 5 FRONTEND_BOUND 10 BACKEND_BOUND 40 MEMORY_BOUND 10"
            + " CORE_BOUND 30");
    assertEquals(2, groups().size());
  }

  @Test
  void neoverseN2IsCorrectedUntilItsErratumWasMended() {
    String weights =
        "hardware:0=100,type8:0x3a=90,type8:0x3b=100,type8:0x3d=250,type8:0x10=1,type8:0x4005=30,type8:0x3e=";
    String shares =
        "RETIRING 18 BAD_SPECULATION 6 FRONTEND_BOUND 29 BACKEND_BOUND 47 L2_MISS_IDLE 30";
    FakeSystem system = system("arm 0x41 0xd49");
    record(6, weights + 250);
    assertShares(shares);
    assertEquals(1, groups().size());
    system.put(
        "proc/cpuinfo", "processor: 0\nCPU implementer: 0x41\nCPU part: 0xd49\nCPU revision: 3");
    record(6, weights + 150);
    assertShares(shares);
  }

  @Test
  void neoverseN1HasSharesOfCyclesUnderOtherNames() {
    system("arm 0x41 0xd0c");
    assertContains(record(6, "hardware:0=100,type8:0x23=10,type8:0x24=60"), "In 10.0% of cycles");
    assertFalse(assertShares("FRONTEND_IDLE 10 BACKEND_IDLE 60").containsKey("BACKEND_BOUND"));
  }

  @Test
  void aProcessorWithoutSharesIsRefusedBeforeTheProgramStarts() {
    system("amd 25 0x01");
    String jcollect = jcollect(6, "hardware:0=1");
    assertContains(
        run(jcollect + "-topdown touch ran").expect(125).err(),
        "cannot use -topdown",
        "AMD Zen 3",
        "-hwtime");
    output("test ! -e ran");
    assertContains(
        output(jcollect + "-list-events topdown -format csv"), "set,topdown,unavailable");
  }
}
