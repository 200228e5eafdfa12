package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Map;
import jcollect.testing.Csv;
import jcollect.testing.FakeSystem;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

/** {@code -count}, with page faults, whose number is known. */
class CountIT extends Workbench {
  private static final String COUNT = "jcollect -count -event PAGE_FAULTS ";

  /** Talks to a program that runs the case "prompted". */
  private static final String ASK =
      """
      mkfifo in out; open() { exec 3>in 4<out; }; ask() { echo $1 >&3; read -r said <&4; }
      await() { until "$@"; do ((SECONDS < 120)); sleep 0.1; done; }
      """;

  private void compileSpans() {
    compile("counted_spans", "-fopenmp -Wl,-z,now -I$ROOT/include -ldl");
  }

  private static double faults(List<Map<String, String>> rows, String routine) {
    return number(row(rows, "routine", routine), "PAGE_FAULTS");
  }

  private double total(String options) {
    return number(table("-by total " + options).get(0), "PAGE_FAULTS");
  }

  /** A process's first touches of its own code and stack vary a little. */
  private static void assertJustOver(double least, double value) {
    assertTrue(value >= least && value <= least + 400, value + " for " + least);
  }

  @Test
  void aTracedRoutineHasExactlyItsFaults() {
    compile("phases", "-fopenmp");
    String said = run(COUNT + "-trace touch ./phases").expect(0).err();
    assertEquals(
        List.of("1", "1000", "counted"),
        fields(row(table("elapsed"), "routine", "touch"), "calls", "PAGE_FAULTS", "events_basis"));
    assertEquals(
        List.of("1000", "1", "counted"),
        fields(table("-region touch").get(0), "PAGE_FAULTS", "PAGE_FAULTS_coverage", "basis"));
    assertEquals(
        List.of("1000", "counted"),
        fields(row(table("-by routine"), "routine", "touch"), "PAGE_FAULTS", "basis"));
    assertContains(said, "Totals (counted)", "touch", "1,000");
    assertContains(output("jprof"), "Totals (counted)", "Threads (counted)", "touch", "1,000");
  }

  @Test
  void totalsTakeInThreadsAndChildrenWithNothingInTheProgram() {
    compileSpans();
    output(
        COUNT
            + "-time -o all.out sh -c './counted_spans family; test -z \"$LD_PRELOAD\"';"
            + COUNT
            + "-o none.out sh -c './counted_spans; test -z \"$LD_PRELOAD\"'");
    double added = total("all.out") - total("none.out");
    assertEquals(10_000 + 200, added, 220, "what is touched, and one more process's loading");
    assertContains(output("jprof all.out"), "In user and kernel code", "no process or thread");
  }

  @Test
  void spansMayOverlapAndRepeatAndGetNoneOfTheAgentsFaults() {
    compileSpans();
    output(COUNT + "-trace idle ./counted_spans nesting");
    List<Map<String, String>> rows = table("elapsed");
    assertEquals(
        List.of(300.0, 600.0, 5000.0, 0.0, 0.0),
        List.of("a", "b", "many", "calm", "idle").stream().map(n -> faults(rows, n)).toList());
    assertJustOver(5700, total(""));
  }

  @Test
  void workersCountTowardTheMainThreadsSpansUnlessTheyBeginThemToo() {
    compileSpans();
    output(COUNT + "-openmp -trace team ./counted_spans threads");
    List<Map<String, String>> rows = table("elapsed");
    assertJustOver(4000, faults(rows, "outer"));
    assertJustOver(6000, faults(rows, "team"));
    assertEquals(800, faults(rows, "own"), 8);
    assertEquals(1000, total("-region outer -thread 3"), 20);
    assertContains(output("jprof openmp"), "team");
  }

  @Test
  void aFrameIsTheWholeProcesssAndMayEndOnAnotherThread() {
    compileSpans();
    output(COUNT + "-itt ./counted_spans frames");
    assertJustOver(1000, faults(table("elapsed"), "frame"));
  }

  @Test
  void signalsJumpsAndForksLeaveTheProgramAsItWas() {
    output("g++ -O2 -g -pthread $W/interrupted.cpp -o a -ldl");
    String trace = "-trace tick,vectors,thrower,quitter,spawner,replacer,raiser,handler,afterwards";
    String modes = "sh -c 'for mode in calls altstack alarms escapes; do ./a $mode; done'";
    assertEquals(output(modes), output(COUNT + trace + " " + modes));
    assertEquals(
        List.of("10", "counted"),
        fields(row(table("elapsed"), "routine", "afterwards"), "calls", "events_basis"));
  }

  @Test
  void afterItsDurationTheCommandRunsOnUndisturbed() {
    compileSpans();
    String script = "sh -c 'sleep 1; ./counted_spans again 2>&1'";
    assertEquals("", output(COUNT + "-regions -duration 1ms " + script));
    assertContains(output("jprof"), "at the end of -duration");
  }

  @Test
  void exeKeepsToItsProcessesThroughForkExecAndShortThreads() {
    compileSpans();
    output(
        "cp counted_spans other;"
            + COUNT
            + "-exe ./counted_spans sh -c './other again; ./counted_spans family'");
    List<Map<String, String>> rows = table("elapsed");
    assertJustOver(3000, faults(rows, "parent"));
    assertEquals(3000, faults(rows, "again"));
    assertJustOver(10_000, total(""));
    assertJustOver(3000, total("-exe other"));
    assertEquals(20, total("-thread 200"), 3);
  }

  @Test
  void theProgramsPausesHoldForItsThreadsAndChildren() {
    compileSpans();
    output(COUNT + "./counted_spans pauses");
    assertJustOver(3000, total(""));
    output(COUNT + "-start-paused ./counted_spans pauses");
    assertJustOver(2000, total(""));
    assertContains(run(COUNT + "-delay 1h true").expect(0).err(), "not counted", "Nothing was");
  }

  /** Each word takes effect before jcollect complains of the next. */
  @Test
  void controlLeavesOutItsPausesWithTheAgentAndOnARunningProcess() {
    compileSpans();
    String dialogue =
        """
        n=0; say() { n=$((n+1)); printf '%s\\nsync%d\\n' $1 $n > ctl; await grep -q sync$n err; }
        ask 9000; say resume; ask 1000; say pause; ask 9000; say resume; ask 500
        echo stop > ctl; exec 3>&-; wait
        """;
    String options = "-start-paused -control ctl ";
    String program = "./counted_spans prompted <in >out ";
    output(ASK + "mkfifo ctl;" + COUNT + options + program + "2>err & open;" + dialogue);
    assertJustOver(1500, total(""));
    assertJustOver(1500, faults(table("elapsed"), "asked"));
    output(
        "rm in out err;"
            + ASK
            + program
            + "& open; ask 1; touch err;"
            + COUNT
            + options
            + "-pid $! 2>>err 3>&- &"
            + dialogue);
    assertJustOver(1500, total(""));
  }

  @Test
  void nothingIsLostWhenTheProgramIsKilledAndLittleWhenJcollectIs() {
    compileSpans();
    run(COUNT + "./counted_spans killed").expect(137);
    assertEquals(4000, faults(table("elapsed"), "doomed"), 10);
    String dialogue =
        """
        & open; ask 3000
        written() { [[ $(jprof -format csv 2> /dev/null) == *total,3???,* ]]; }; await written
        kill -9 $!; ask 1; echo $said; exec 3>&-
        """;
    assertEquals(
        "done\n", output(ASK + COUNT + "./counted_spans prompted <in >out 2>err " + dialogue));
    assertEquals("counted, partial", table("").get(0).get("basis"));
    assertEquals(3000, faults(table("elapsed"), "asked"), 50);
  }

  @Test
  void theProgramKeepsItsDescriptorsAndItsInput() {
    compileSpans();
    Shell.Result result =
        run("ulimit -Sn 64; echo hello | " + COUNT + "./counted_spans descriptors").expect(0);
    assertEquals("limit 64, first 3\nhello\n", result.out());
    assertContains(result.err(), "closed the descriptors of its counters", "partial");
    assertJustOver(1000, total(""));
  }

  @Test
  void whatTheAgentDoesNotReachIsSaid() {
    compile("countdown", "-static");
    String said = run(COUNT + "-regions sh -c './countdown 1000000000; true'").expect(0).err();
    assertContains(said, "The counts lack", "static");
    assertContains(run(COUNT + "-exe ./countdown ./countdown 1").expect(125).err(), "statically");
  }

  @Test
  void repeatedRunsAreComparedAndGated() {
    compileSpans();
    output(
        "for n in 1000 1500; do echo $n | "
            + COUNT
            + "-repeat 4 -o $n.out ./counted_spans prompted; done");
    String compare = "compare -region asked 1000.out 1500.out";
    assertEquals(1000, faults(table("elapsed 1000.out"), "asked"), 30);
    assertContains(output("jprof " + compare + " -format csv"), "higher", "repeats");
    run("jprof " + compare + " -fail-over PAGE_FAULTS=20").expect(1);
    run("jprof " + compare + " -fail-over PAGE_FAULTS=80").expect(0);
  }

  @Test
  void ranksAreCountedEachByItsOwnCollector() {
    compileSpans();
    output(
        "for r in 0 1; do PMI_RANK=$r PMI_SIZE=2 PMI_JOBID=7 "
            + COUNT
            + "./counted_spans again; done");
    assertEquals(6000, faults(table("elapsed"), "again"));
    assertEquals(3000, number(row(table("-by rank -region again"), "rank", "1"), "PAGE_FAULTS"));
  }

  @Test
  void whatNeedsSamplesIsRefused() {
    for (String option : List.of("-stacks", "-elapsed", "-arrays")) {
      assertContains(
          run("jcollect -count " + option + " touch ran").expect(125).err(), option, "samples");
    }
    assertLacks(output("ls"), "ran");
    assertContains(run("jcollect -count true; jprof -from 1ms").err(), "no samples to place");
  }

  private void countOnEachProcessor(String processor) {
    assumeTrue(output("taskset -c 0,1 nproc || true").strip().equals("2"), "needs two processors");
    FakeSystem.of(folder.resolve("root"), processor);
    compileSpans();
    output(
        "taskset -c 0,1 "
            + PartTimeCounters.command()
            + "-count -hwtime -event PAGE_FAULTS ./counted_spans processors");
  }

  @Test
  void aRegionHasItsOwnCoverageAndWithoutACounterIsNotCounted() {
    countOnEachProcessor("intel 0x55");
    List<Map<String, String>> rows = table("elapsed");
    String[] columns = {"INST_RETIRED", "INST_RETIRED_coverage", "IPC", "PAGE_FAULTS"};
    assertEquals(List.of("3000", "1", "1", "3000"), fields(row(rows, "routine", "first"), columns));
    assertEquals(List.of("", "0", "", "5000"), fields(row(rows, "routine", "second"), columns));
    Map<String, String> both = row(rows, "routine", "both");
    assertTrue(number(both, "INST_RETIRED") > 3000 && number(both, "INST_RETIRED_coverage") < 1);
    assertContains(output("jprof"), "only part of the run", "coverage");
    assertContains(output("jprof -region second"), "not counted");
  }

  @Test
  void aHybridsKindsOfCoreAreAddedUpUnscaled() {
    countOnEachProcessor("hybrid 0x97");
    List<Map<String, String>> rows = table("elapsed");
    assertEquals(3000, number(row(rows, "routine", "first"), "INST_RETIRED"));
    assertEquals(5000, number(row(rows, "routine", "second"), "INST_RETIRED"));
    assertEquals(8000, number(row(rows, "routine", "both"), "INST_RETIRED"), 40);
  }

  @Test
  void memoryTrafficIsTheWholeSocketsAndNoRegions() {
    String pmu = "sys/bus/event_source/devices/amd_umc_0/";
    FakeSystem.of(folder.resolve("root"), "amd 25 0x11")
        .put(pmu + "type", "12")
        .put(pmu + "cpumask", "0-1")
        .put(pmu + "format/event", "config:0-7")
        .put(pmu + "format/rdwrmask", "config:8-9")
        .put("sys/devices/system/cpu/cpu1/topology/physical_package_id", "1");
    compileSpans();
    String said =
        run(PartTimeCounters.command()
                + "-count -event PAGE_FAULTS -exe ./counted_spans sh -c './counted_spans; sleep 1'")
            .expect(0)
            .err();
    Map<String, String> total = Csv.rows(output("jprof -format csv")).get(0);
    assertEquals(4 * 64e6, number(total, "SOCKET_BANDWIDTH"), 64e6);
    assertEquals(
        number(total, "SOCKET_BYTES"),
        number(total, "SOCKET_READ_BYTES") + number(total, "SOCKET_WRITE_BYTES"));
    assertEquals("", table("-region warm").get(0).get("SOCKET_BYTES"));
    assertEquals("", row(table("elapsed"), "routine", "warm").get("SOCKET_BANDWIDTH"));
    assertContains(said, "SOCKET_BANDWIDTH", "whole sockets");
    assertContains(output("jprof"), "whatever else ran", "socket 1 had");
  }
}
